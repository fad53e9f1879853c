"""Columns of numbers that only restate the time, such as a year or a weekday."""

from collections.abc import Iterator, Sequence

import numpy as np
import polars as pl

from analogon._cli.files.kinds import Kind
from analogon._cli.files.times import Times
from analogon._cli.series import Series
from analogon._cli.words import key, listed
from analogon._data.inputs import Floats, Integers
from analogon._data.timestamps import INTEGERS

RANGES = {
    "year": (1000, 2999),
    "quarter": (1, 4),
    "month": (0, 12),
    "week": (0, 53),
    "weekofyear": (0, 53),
    "day": (0, 31),
    "dayofmonth": (1, 31),
    "dayofyear": (0, 366),
    "weekday": (0, 7),
    "dayofweek": (0, 7),
    "hour": (0, 24),
    "minute": (0, 59),
}
_FEWEST_ROWS = 5  # for a match of values to be no accident


def refuse_calendar_columns(series: Series, names: Sequence[str], role: str) -> None:
    """Raises if a column picked by default as a `role`, such as "asset", restates the time."""
    table, parts = series.table, None
    found = []
    for name in names:
        if table.kind(name) != Kind.NUMBER:
            continue
        values = table.column(name).cells.cast(pl.Float64, strict=False).to_numpy()
        known = np.isfinite(values)
        values = values[known]
        if not len(values) or (values != np.floor(values)).any():
            continue
        parts = parts or list(_parts(series.times))
        if _named_as_one(name, values) or (
            len(values) >= _FEWEST_ROWS
            and (np.ptp(values) > 0 or _named_as_one("year", values))
            and any(np.array_equal(values, part[known]) for part in parts)
        ):
            found.append(name)
    if found:
        subject, verb = ("columns", "look") if len(found) > 1 else ("column", "looks")
        raise ValueError(
            f"the {subject} {listed(found)} of {table.source} {verb} like part of the date, and "
            f"like no {role}; choose with --{role}s"
        )


def _named_as_one(name: str, values: Floats) -> bool:
    limits = RANGES.get(key(name).replace(" ", ""))
    return limits is not None and bool(limits[0] <= values.min() and values.max() <= limits[1])


def _parts(times: Times) -> Iterator[Integers]:
    """The usual ways to number each row's time or a part of it."""
    if times.timestamps.clock.kind == INTEGERS.kind:
        yield times.timestamps.local_times
        return
    clock = pl.Series(times.timestamps.local_times).cast(pl.Datetime("us")).dt
    fields = clock.year, clock.month, clock.day, clock.weekday
    year, month, day, weekday = (field().to_numpy().astype(np.int64) for field in fields)
    yield from (year, month, day, 100 * year + month, 10000 * year + 100 * month + day)
    yield from (weekday, weekday - 1, weekday % 7, weekday % 7 + 1)
    for field in (clock.quarter, clock.week, clock.ordinal_day, clock.hour, clock.minute):
        yield field().to_numpy()
