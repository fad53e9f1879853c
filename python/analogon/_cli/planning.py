"""The options and findings of `analogon forecast` that go beyond the forecast's own table."""

from pathlib import Path
from typing import Any

import numpy as np
import polars as pl

from analogon import _core
from analogon._cli.files.kinds import Kind
from analogon._cli.files.labels import read_labels
from analogon._cli.files.ordering import order_by_time
from analogon._cli.files.spelling import Spelling
from analogon._cli.files.table import read_file
from analogon._cli.files.times import times_from
from analogon._cli.job import Job
from analogon._cli.report import tabulated
from analogon._cli.series import Series, dated_frame
from analogon._cli.values import numbers_in
from analogon._cli.words import counted
from analogon._data.errors import InputError
from analogon._data.inputs import Floats
from analogon._data.timestamps import read_timestamps

MOST_STEPS = _core.forecast.MAX_HORIZON
_LISTED = 20  # outliers, and alerts, in the summary


def bounds_in(given: str | None) -> list[Any] | None:
    """LOW,HIGH, of which either may be left empty."""

    def bound(part: str) -> Any:
        return None if part.strip().lower() in ("", "none") else float(part)

    return numbers_in(given, "--bounds", "0,100 or ,100", bound)


def holidays_in(job: Job, given: str | None) -> Any:
    """The code of a country or region, or the dated names in a file."""
    if given is None or not (Path(given).suffix or Path(given).is_file()):
        return given
    table = read_file(Path(given), Spelling(), job.notes)
    taken, times = order_by_time(table, None, [])
    names = table.candidates([Kind.WORD], taken)
    if times is None or len(names) != 1:
        raise InputError("--holidays", f"is {given}; give it one column of dates and one of names")
    labels = read_labels(table.column(names[0]), job.notes)
    return dict(
        zip(times.timestamps.clock.array(times.timestamps.local_times), labels, strict=True)
    )


def note_horizon(job: Job, waiting: int) -> None:
    """Says that the last rows, which have no value, are what is forecast."""
    if waiting:
        steps, rows = min(waiting, MOST_STEPS), counted(waiting, "last row")
        job.notes.append(
            f"The horizon is {steps:,}, from the {rows} with no value (see --horizon)."
        )


def inputs_in(series: Series, name: str, labelled: bool) -> Any:
    """Numbers, or labels if the column is mostly words or a saved model has it `labelled`."""
    table, notes = series.table, series.job.notes
    if not labelled:
        try:
            return table.numbers(name)
        except InputError:
            if table.kind(name) != Kind.WORD:
                raise
    # A file leaves the cell empty where there is no offer, and that must be the rows' baseline.
    labels = read_labels(table.column(name), notes, keep_marks=True)
    empty = ", and an empty cell is one of them" if labels.has_nulls() else ""
    notes.append(f"The column {name!r} is read as categories{empty}.")
    return labels.fill_null("").cast(pl.Categorical)


def outlier_table(series: Series, outliers: Any) -> pl.DataFrame:
    """Their times, or else their rows counted from 1, and their values."""
    times = pl.Series("row", outliers.rows + 1)
    if outliers.times and None not in outliers.times:
        instants = read_timestamps(outliers.times).instants
        times = times_from(series.times.name, instants, series.times.timestamps.clock).column()
    return dated_frame(times, {"value": outliers.values})


def alert_table(series: Series, rows: slice, y: Floats, run: Any, level: float) -> pl.DataFrame:
    """The rows of a run that were more surprising than the level."""
    made = (np.empty(0),) * 2 if run is None else (run.predictions, run.surprise)
    columns = {"value": y[rows], "forecast": made[0], "surprise": made[1]}
    return series.frame(rows, columns).filter(made[1] < level)


def records(table: pl.DataFrame) -> list[dict[str, Any]]:
    """For JSON, with "time" for the first column whatever the file calls it."""
    return table.rename({table.columns[0]: "time"}).to_dicts()


def listing(table: pl.DataFrame, heading: str) -> str:
    """How many rows there are under a heading, and the latest of them."""
    if table.is_empty():
        return f"{heading}: none"
    latest = f", of which the latest {_LISTED} follow" if table.height > _LISTED else ""
    return f"{heading}: {counted(table.height, 'row')}{latest}\n{tabulated(table.tail(_LISTED))}"
