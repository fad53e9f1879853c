"""Finds the times of a frame: in its index, or in a column of dates."""

import datetime as dt
import re
from typing import Any

import narwhals as nw

from analogon._data.date_patterns import DATE_IN_DIGITS, TIME_LABEL

_TIME_NAMES = frozenset(("year", "date", "time", "timestamp", "period"))


def is_date(cell: Any) -> bool:
    """Text counts if it is shaped like a date: an error is better than rows in the wrong order."""
    if isinstance(cell, str):
        return re.match(DATE_IN_DIGITS, cell) is not None
    return isinstance(cell, dt.date) or type(cell).__name__ == "Period"


def _looks_like_time(index: Any) -> bool:
    if index.dtype.kind in "iuf":
        return index.dtype.kind != "f" and str(index.name).lower() in _TIME_NAMES
    if index.dtype.kind in "mM" or index.inferred_type in ("datetime", "date", "period"):
        return True
    return bool(len(index)) and (_names_a_time(index[0]) or _names_a_time(index[-1]))


def _names_a_time(label: Any) -> bool:
    label = getattr(label, "left", label)  # of an interval
    if isinstance(label, str) and re.match(TIME_LABEL, label.strip()):
        return True
    return is_date(label) or isinstance(label, dt.time | dt.timedelta)


def date_index(index: Any) -> Any:
    """The times in an index. Those that cannot be read are refused later, where order matters."""
    if index is None:
        return None
    if index.nlevels == 1:
        return index if _looks_like_time(index) else None
    levels = [index.get_level_values(level) for level in range(index.nlevels)]
    timed = list(filter(_looks_like_time, levels))
    if not timed:
        return None
    # A level of years or days that repeat needs the others, such as the month, to order the rows.
    telling = [level for level in timed if level.is_unique] or timed
    return telling[0] if telling[0].is_unique or telling[0].dtype.kind == "M" else index


def holds_dates(frame: Any, name: str, dtype: Any, labels: bool) -> bool:
    """Whether a column has a type of dates, or starts with one. Among `labels`, text is text."""
    if dtype.is_numeric() or dtype in (nw.Date, nw.Datetime):
        return not dtype.is_numeric()
    return not labels and any(map(is_date, frame.get_column(name)[:1].to_list()))
