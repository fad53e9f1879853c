"""`analogon compare`."""

from dataclasses import replace
from typing import Annotated, Any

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


def compare(
    job: Job,
    group: Annotated[
        str | None,
        Option(metavar="COLUMN", help="Each row's group; by default the column of text."),
    ] = None,
    groups: Annotated[
        str | None, Option(metavar="A,B", help="The two to compare, if there are more.")
    ] = None,
    target: curves.CurveTarget = None,
    inputs: curves.Inputs = None,
    region: Annotated[
        list[str] | None,
        Option(metavar="LOW,HIGH", help="Once for each input; by default where both have data."),
    ] = None,
    alpha: Annotated[float, Option(metavar="SHARE", help="The level of the test.")] = 0.05,
    kernel: curves.KernelName = None,
    noise: curves.Noise = None,
    c: curves.Imprecision = None,
    inducing: curves.Inducing = None,
    n_jobs: Threads = None,
) -> Report:
    """Test whether the curves of two groups differ, or say that the data cannot decide."""
    settings = curves.settings(kernel, noise, c, inducing)
    group = _group_column(job, group)
    job.use("group", group)
    labels, names = _two_groups(job, group, groups)
    data = Points(job, target, inputs)
    members = [labels.eq_missing(name).to_numpy() for name in names]
    complete = data.placed & ~np.isnan(data.y)
    data.skip(labels.is_null().to_numpy() | ((members[0] | members[1]) & ~complete))
    samples: list[tuple[Any, Any]] = []
    for name, member in zip(names, members, strict=True):
        if not (rows := member & complete).any():
            raise ValueError(
                f"the group {name!r} has no row with both {data.target!r} and its inputs"
            )
        samples.append((data.named(data.x[rows]), {data.target: data.y[rows]}))
    sides = _region(data, region) if region else None
    with job.asking():
        result = an.compare_curves(
            *samples[0],
            *samples[1],
            region=sides,
            alpha=alpha,
            names=names,
            n_jobs=n_jobs,
            progress=job.progress,
            **settings,
        )

    result = replace(result, spellings=data.spellings())

    def written(name: str, span: tuple[float, float]) -> list[Any]:
        return list(map(result.spellings.get(name, float), span))

    def table() -> pl.DataFrame:
        lower, upper = result.difference.interval
        means = {
            f"mean {n}": curve.mean
            for n, curve in zip(names, (result.first, result.second), strict=True)
        }
        gap = {"difference": result.difference.mean, "lower": lower, "upper": upper}
        return data.frame(result.points, means | gap | {"differs": result.differs})

    figures = "decision reason sentence statistic p_value dof critical alpha precise_decision"
    figures += " precise_statistic precise_p_value noise"
    job.notes += result.notes if job.json else ()
    return Report(
        text=result.summary,
        data=lambda: (
            {name: getattr(result, name) for name in figures.split()}
            | {
                "region": list(map(written, data.inputs, result.region)),
                "where": [written(data.inputs[0], span) for span in result.where],
                "groups": {name: len(y) for name, (_, y) in zip(names, result.data, strict=True)},
                "kernel": repr(result.kernel),
            }
        ),
        table=table,
        plot=lambda: data.with_dates(result.plot(), inputs=2),
    )


def _group_column(job: Job, option: str | None) -> str:
    table = job.table
    if option is not None:
        return table.column(option).name
    found = [name for name in table.names if key(name) == "group"] or [
        name
        for name in table.candidates([Kind.WORD], [])
        if table.column(name).cells.drop_nulls().n_unique() > 1
    ]
    if len(found) != 1:
        raise ValueError(
            f"say which column of {table.source} has the groups: give --group one of "
            f"{listed(found or table.names)}"
        )
    return found[0]


def _two_groups(job: Job, group: str, option: str | None) -> tuple[pl.Series, tuple[str, str]]:
    """Each row's label, and the two to compare: as given, or else in sorted order."""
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
    if len(set(names)) != 2 or len(names) != 2 or not set(names) <= set(counts):
        advice = "give --groups two of them" if len(counts) > 1 else "give two"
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
    return labels, (names[0], names[1])


def _region(data: Points, given: list[str]) -> list[list[float]]:
    sides = [
        data.values_in(side, "--region", n).tolist()
        for side, n in zip(given, data.inputs, strict=False)
    ]
    if len(given) != len(data.inputs) or any(len(side) != 2 for side in sides):
        raise ValueError(f"give --region LOW,HIGH once for each of {listed(data.inputs)}")
    return sides
