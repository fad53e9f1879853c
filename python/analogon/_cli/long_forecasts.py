"""`analogon combine --id`: outside forecasts of many series, in one long file."""

from typing import Any

import polars as pl

import analogon as an
from analogon._cli.files.kinds import Kind
from analogon._cli.files.labels import read_labels
from analogon._cli.files.ordering import read_time, time_column, time_columns
from analogon._cli.files.times import Times
from analogon._cli.job import Job
from analogon._cli.report import Report, paragraphs, tabulated
from analogon._cli.series import TARGET_NAMES
from analogon._cli.words import key, listed
from analogon._data.errors import InputError
from analogon._data.timestamps import Timestamps


def _times(job: Job, names: list[str]) -> pl.Series:
    found = read_time(job.table, column := time_column(job.table, names)) if names else None
    if not isinstance(found, Timestamps):
        raise InputError(job.table.source, "needs dates or whole numbers as its time; give --time")
    job.used.update(names)
    return Times(column.name, found).column()


def _target(job: Job, option: str | None) -> str:
    named = [name for name in job.table.names if key(name) in TARGET_NAMES and name not in job.used]
    if option is None and len(named) != 1:
        raise InputError(
            job.table.source, f"has {listed(job.table.names)}; name the outcomes with --target"
        )
    job.use("target", target := job.table.column(option or named[0]).name)
    return target


def combined_panel(
    job: Job,
    ids: list[str],
    time: str | None,
    target: str | None,
    forecasts: list[str] | None,
    **settings: Any,
) -> Report:
    """A column named cutoff says what was known when each row was forecast."""
    if job.state is not None:
        raise InputError("--state", "does not go with --id; give the whole file each time")
    table, labelled = job.table, settings["loss"] == "zero-one"
    job.use("id", ids := table.named(ids))
    cutoffs = [table.column("cutoff").name] if table.has("cutoff") else []
    target = _target(job, target)
    times = _times(job, time_columns(table, time, [*job.used, *cutoffs]))
    job.read["time"] = times.name
    keys = [read_labels(table.column(name), job.notes, keep_marks=True).alias(name) for name in ids]
    keys += [times, *(_times(job, [name]) for name in cutoffs)]
    kinds = [table.kind(target) if labelled else Kind.NUMBER]
    names = table.named(forecasts) if forecasts else table.candidates(kinds, [*job.used])
    job.use("forecasts", names)

    def read(name: str) -> pl.Series:
        if labelled:
            return read_labels(table.column(name), job.notes).alias(name)
        return pl.Series(name, table.numbers(name), nan_to_null=True)

    frame = pl.DataFrame([*keys, read(target), *map(read, names)])
    roles: dict[str, Any] = {
        "id": ids,
        "time": times.name,
        "cutoff": next(iter(cutoffs), None),
        "target": target,
    }
    with job.asking(table.rows):
        run = an.combine_panel(frame, forecasts=names, **roles, **settings)
    answers = pl.DataFrame(keys).with_columns(
        outcome=frame[target],
        prediction=run.predictions if labelled else run.predictions.fill_nan(None),
    )
    coming = answers.filter(frame[target].is_null()).drop("outcome")
    return Report(
        text=lambda: paragraphs(run.summary(), tabulated(coming) if coming.height else None),
        data=lambda: {"predictions": coming.to_dicts(), "scores": mean_losses(run)},
        table=lambda: answers.hstack(run.weights.rename(lambda name: f"weight {name}")),
        plot=run.plot,
    )


def mean_losses(run: Any) -> dict[str, Any] | None:
    """The scores of any combiner's run, for JSON."""
    if run.loss != run.loss:
        return None
    scores = {"combiner": run.loss, "experts": run.expert_losses}
    if hasattr(run, "levels"):
        levels = {level: mean_losses(each) for level, each in run.levels.items()}
        return {"loss": "pinball", **scores, "levels": levels}
    oracles = {"best_convex": run.best_convex.loss, "equal_weights": run.equal_weights.loss}
    return {"loss": run._scoring.name, **scores, **oracles}
