"""`analogon compare`."""

from dataclasses import replace
from typing import Annotated, Any, Literal

import numpy as np
import polars as pl
from typer import Option

import analogon as an
from analogon._cli import curves
from analogon._cli.curves import Points
from analogon._cli.files.kinds import Kind
from analogon._cli.files.labels import read_labels
from analogon._cli.job import Job, Threads
from analogon._cli.report import Report
from analogon._cli.words import counted, key, listed
from analogon._gp.comparison import Comparison


def compare(
    job: Job,
    group: Annotated[
        str | None,
        Option(metavar="COLUMN", help="Each row's group; by default the column of text."),
    ] = None,
    groups: Annotated[
        str | None, Option(metavar="A,B", help="Those to compare; by default all.")
    ] = None,
    subject: curves.Subject = None,
    target: curves.CurveTarget = None,
    inputs: curves.Inputs = None,
    region: Annotated[
        list[str] | None,
        Option(metavar="LOW,HIGH", help="Once for each input; by default where both have data."),
    ] = None,
    margin: Annotated[
        float | None, Option(metavar="Y", help="Curves this close count as equivalent.")
    ] = None,
    outcome: Annotated[
        Literal["auto", "continuous", "counts", "proportions"],
        Option(metavar="KIND", help="auto (the default), continuous, counts or proportions."),
    ] = "auto",
    trials: Annotated[
        str | None, Option(metavar="COLUMN", help="Of which the target is the successes.")
    ] = None,
    alpha: Annotated[float, Option(metavar="SHARE", help="The level of the test.")] = 0.05,
    kernel: curves.KernelName = None,
    noise: curves.Noise = None,
    c: curves.Imprecision = None,
    inducing: curves.Inducing = None,
    n_jobs: Threads = None,
) -> Report:
    """Test whether the curves of groups differ, or say that the data cannot decide."""
    settings = curves.settings(kernel, noise, c, inducing)
    named = [name for name in (subject, trials) if name is not None and key(name) != "none"]
    group = _group_column(job, group, job.table.named(named))
    job.use("group", group)
    labels, names = _groups(job, group, groups)
    if trials is not None:
        job.use("trials", trials := job.table.column(trials).name)
    ids = curves.subjects(job, subject, [*([target] if target else []), *(inputs or [])], labels)
    data = Points(job, target, inputs)
    columns: dict[str, Any] = data.named(data.x) | {data.target: data.y, group: labels.to_numpy()}
    complete = data.placed & ~np.isnan(data.y)
    if ids is not None:
        columns[ids.name] = ids.to_numpy()
        complete &= ids.is_not_null().to_numpy()
    if trials is not None:
        columns[trials] = job.table.numbers(trials)
        complete &= ~np.isnan(columns[trials])
    chosen = labels.is_in(names).fill_null(False).to_numpy()
    data.skip(labels.is_null().to_numpy() | (chosen & ~complete))
    rows = np.flatnonzero(chosen & complete)
    if lacking := set(names) - set(labels.gather(rows)):
        raise ValueError(
            f"the group {min(lacking)!r} has no row with both {data.target!r} and its inputs"
        )
    sides = _region(data, region) if region else None
    with job.asking(job.table.rows[rows]):
        result = an.compare_groups(
            {name: column[rows] for name, column in columns.items()},
            list(data.inputs),
            data.target,
            group,
            subject=None if ids is None else ids.name,
            trials=trials,
            groups=names,
            region=sides,
            margin=margin,
            outcome=outcome,
            alpha=alpha,
            n_jobs=n_jobs,
            progress=job.progress,
            **settings,
        )

    spell = job.wording().spell
    pairs = tuple(
        replace(
            pair,
            spellings=data.spellings(),
            remedy=pair.remedy and spell(pair.remedy),
            notes=tuple(map(spell, pair.notes)),
        )
        for pair in result.pairs
    )
    result = replace(result, pairs=pairs)
    if len(pairs) == 1:
        job.notes += pairs[0].notes if job.json else ()
        return Report(
            text=result.summary,
            data=lambda: _figures(pairs[0]),
            table=lambda: _table(data, pairs[0], [f"mean {name}" for name in names]),
            plot=lambda: _with_dates(data, result.plot()),
        )
    return Report(
        text=result.summary,
        data=lambda: {
            "decision": result.decision,
            "sentence": result.sentence,
            "p_value": result.p_value,
            "pairs": [_figures(pair) | {"notes": pair.notes} for pair in pairs],
        },
        table=lambda: pl.concat(
            _table(data, pair, ["mean first", "mean second"]).with_columns(
                pl.lit(name).alias(f"{place} group")
                for name, place in zip(pair.names, ("first", "second"), strict=True)
            )
            for pair in pairs
        ),
        plot=lambda: _with_dates(data, result.plot()),
    )


def _with_dates(data: Points, ax: Any) -> Any:
    for panel in ax.figure.axes:
        if panel.get_xlabel():
            data.with_dates(panel, inputs=2)
    return ax


def _table(data: Points, pair: Comparison, means: list[str]) -> pl.DataFrame:
    lower, upper = pair.difference.interval
    gap = {"difference": pair.difference.mean, "lower": lower, "upper": upper}
    band = {"differs": pair.differs, "band_lower": pair.band.lower, "band_upper": pair.band.upper}
    both = dict(zip(means, (pair.first.mean, pair.second.mean), strict=True))
    return data.frame(pair.points, both | gap | band)


def _figures(pair: Comparison) -> dict[str, Any]:
    def written(name: Any, span: tuple[float, float]) -> list[Any]:
        return list(map(pair.spellings.get(name, float), span))

    figures = "decision reason remedy sentence statistic p_value dof critical alpha margin outcome"
    figures += " dependence precise_decision precise_statistic precise_p_value noise"
    return {name: getattr(pair, name) for name in figures.split()} | {
        "region": list(map(written, pair.input_names, pair.region)),
        "where": [written(pair.input_names[0], span) for span in pair.where],
        "groups": {name: len(y) for name, (_, y) in zip(pair.names, pair.data, strict=True)},
        "kernel": repr(pair.kernel),
    }


def _group_column(job: Job, option: str | None, taken: list[str]) -> str:
    table = job.table
    if option is not None:
        return table.column(option).name
    found = [name for name in table.names if key(name) == "group"] or [
        name
        for name in table.candidates([Kind.WORD], taken)
        if table.column(name).cells.drop_nulls().n_unique() > 1 and not curves.names_subjects(name)
    ]
    if len(found) != 1:
        raise ValueError(
            f"say which column of {table.source} has the groups: give --group one of "
            f"{listed(found or table.names)}"
        )
    return found[0]


def _groups(job: Job, group: str, option: str | None) -> tuple[pl.Series, list[str]]:
    """Each row's label, and the groups to compare: as given, or else in sorted order."""
    column = job.table.column(group)
    labels = read_labels(column, job.notes, keep_marks=True)
    if labels.drop_nulls().n_unique() > 2 and option is None:
        labels = read_labels(column, job.notes)
    counts = dict(labels.drop_nulls().value_counts(sort=True, name=f"{labels.name} rows").rows())
    commonest = {key(label): label for label in reversed(counts)}
    if len(counts) > 2 and len(commonest) < len(counts):
        job.notes.append("Groups that differ only in letter case or spacing are read as one.")
        labels = labels.replace({label: commonest[key(label)] for label in counts})
        counts = {label: counts[label] for label in commonest.values()}
    names = sorted(counts)
    if option is not None:
        given = [name.strip() for name in option.split(",")]
        names = [name if name in counts else commonest.get(key(name), name) for name in given]
    # Among several groups, a label with a row or two is likelier a slip than a group.
    stray = option is None and len(counts) > 2 and min(counts.values()) < 3
    if stray or not 2 <= len(set(names)) == len(names) or not set(names) <= set(counts):
        advice = "give --groups two or more of them" if len(counts) > 1 else "give two"
        rare = min(counts, key=counts.__getitem__, default=None)
        first = (
            f" ({rare!r:.60} is first in row {column.rows[labels.index_of(rare)]})"
            if len(counts) > 2
            else ""
        )
        raise ValueError(
            f"the column {group!r} has {counted(len(counts), 'group')}"
            f"{': ' * bool(counts)}{listed(sorted(counts))}{first}; {advice}"
        )
    return labels, names


def _region(data: Points, given: list[str]) -> list[list[float]]:
    sides = [
        data.values_in(side, "--region", n).tolist()
        for side, n in zip(given, data.inputs, strict=False)
    ]
    if len(given) != len(data.inputs) or any(len(side) != 2 for side in sides):
        raise ValueError(f"give --region LOW,HIGH once for each of {listed(data.inputs)}")
    return sides
