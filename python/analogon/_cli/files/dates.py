"""Dates as people and spreadsheets write them. A doubt is settled by the file or by an option."""

import datetime as dt
from typing import Any
from zoneinfo import ZoneInfo

import numpy as np
import polars as pl

from analogon._cli.files.column import Column
from analogon._cli.files.spelling import Spelling
from analogon._data.inputs import Floats, Integers
from analogon._data.stamps import DATES, ZONED, Clock, Stamps

DAY = 86_400_000_000  # microseconds
_EARLIEST, _LATEST = np.array(["0100", "9000"], "M8[us]").view(np.int64)
_ADVICE = "give a date such as 2024-03-31 or 2024-03-31 14:30, spelled alike in every row"
_CLOCK = (
    r"(?<hour>[0-9]{1,2}):(?<minute>[0-5][0-9])(?::(?<second>[0-5][0-9](?:\.[0-9]+)?))?"
    r" ?(?<half>[ap]m)? ?(?<zone>z|utc|gmt|[+-][01][0-9](?::?[0-5][0-9])?)?$"
)
_MONTHS = "jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec"
_MONTH_ENDINGS = "uary|ruary|ch|il|ust|tember|ober|ember|e|y|t"
_QUARTERS = {"q-1": "jan", "q-2": "apr", "q-3": "jul", "q-4": "oct"}

# The readings of each shape, where Y is four digits, n one or two, and b the name of a month. Each
# is parsed with "-1" added, which stands for the day where there is none.
_READINGS = {
    "Y-n-n": {"ymd": "%Y-%m-%d-1"},
    "n-n-Y": {"dmy": "%d-%m-%Y-1", "mdy": "%m-%d-%Y-1"},
    "n-n-n": {"dmy": "%d-%m-%y-1", "mdy": "%m-%d-%y-1", "ymd": "%y-%m-%d-1"},
    "n-b-Y": {"dmy": "%d-%b-%Y-1"},
    "n-b-n": {"dmy": "%d-%b-%y-1"},
    "b-n-Y": {"mdy": "%b-%d-%Y-1"},
    "b-n-n": {"mdy": "%b-%d-%y-1"},
    "Y-b-n": {"ymd": "%Y-%b-%d-1"},
    "Y-n": {"ymd": "%Y-%m-%d"},
    "n-Y": {"mdy": "%m-%Y-%d"},
    "Y-b": {"ymd": "%Y-%b-%d"},
    "b-Y": {"mdy": "%b-%Y-%d"},
    "b-n": {"mdy": "%b-%y-%d"},
    "Y-m-n": {"ymd": "%Y-m-%m-%d"},
    "Y-w-n": {"ymd": "%G-w-%V-%u"},
}
_ORDERS = {"dmy": "day first", "mdy": "month first", "ymd": "year first"}
_ISO = {
    7: "%Y-%m",
    10: "%Y-%m-%d",
    16: "%Y-%m-%d %H:%M",
    19: "%Y-%m-%d %H:%M:%S",
}


def _split(cells: pl.Series) -> tuple[pl.Series, pl.Series]:
    """The day and the time of day of each cell, in lower case. Each has few distinct values."""
    text = cells.str.to_lowercase().str.replace_all("\u202f", " ", literal=True)  # before AM
    clocks = text.str.extract(r"[t ,]+[0-9]{1,2}:.*", 0).fill_null("")
    return text.str.strip_suffix(clocks), clocks


def _fields(days: pl.Series) -> pl.Series:
    """Days as numbers and three-letter months, joined by hyphens."""
    for pattern, replacement in (
        (r"^(mon|tue|wed|thu|fri|sat|sun)[a-z]*[., ]+|[日.]$", ""),
        (r"([0-9])(st|nd|rd|th)\b", "${1}"),
        (r"^([0-9]{4})([0-9]{2})([0-9]{2})?$", "${1}-${2}-${3}"),
        (rf"({_MONTHS})(?:{_MONTH_ENDINGS})?|([qwm])", "-${1}${2}-"),
        (r"[-/., 年月]+", "-"),
    ):
        days = days.str.replace_all(pattern, replacement)
    return days.str.strip_chars("-").str.replace_many(_QUARTERS)


def _shapes(fields: pl.Series) -> pl.Series:
    shapes = fields.str.replace_all(_MONTHS, "b").str.replace_all("[0-9]{4}", "Y")
    return shapes.str.replace_all("[0-9]{1,2}", "n")


def is_date(cells: pl.Series) -> pl.Series:
    """Whether each cell has the shape of a date. One mark between digits makes a number."""
    shaped = _shapes(_fields(_split(cells)[0])).is_in([*_READINGS])
    return (
        shaped
        & cells.str.contains("[0-9]")
        & ~cells.str.contains(r"^[-+]|^[0-9]+([. ][0-9]+)?-?$|^[0-9. ]+,[0-9]+-?$")
    )


def is_clock(cells: pl.Series) -> pl.Series:
    """Whether each cell is a time of day alone."""
    return cells.str.to_lowercase().str.contains(f"^{_CLOCK}")


def _in_centuries(dates: pl.Series) -> pl.Series:
    """Two-digit years, placed so that they span the least time and end within ten years of now."""
    years = dates.dt.year().to_numpy() % 100
    seen = np.unique(years)
    last = int(seen[np.argmax(np.diff(seen, append=seen[0] + 100))])
    latest = dt.date.today().year + 10
    final = latest - (latest - last) % 100
    shifts = pl.Series(final - (last - years) % 100) - dates.dt.year()
    return dates.dt.offset_by(shifts.cast(pl.String) + "y")


def _in_order(dates: pl.Series) -> bool:
    return dates.is_sorted() or dates.is_sorted(descending=True)


def _is_monthly(dates: pl.Series) -> bool:
    return dates.dt.day().n_unique() == 1 and dates.dt.year().n_unique() > 1


def _settled(column: Column, readings: dict[str, pl.Series], short_years: bool) -> str:
    """The one reading that the file supports."""
    first = next(iter(readings.values()))
    # Two-digit years can be mistaken for days, so rows out of order are not trusted with them.
    kept = [order for order, dates in readings.items() if not short_years or _in_order(dates)]
    if all(readings[order].equals(first) for order in kept) and kept:
        return kept[0]
    if len(kept) > 1:  # the first of each month is not the first twelve days of each January
        kept = [order for order in kept if _is_monthly(readings[order])] or kept
    if len(kept) == 1:
        return kept[0]
    orders = kept or list(readings)
    at = int((readings[orders[0]] != readings[orders[-1]]).arg_max() or 0)
    options = " or ".join(f"--date-order {order} for {readings[order][at]}" for order in orders)
    raise ValueError(f"{column.cell(at)}, which is ambiguous; give {options}")


def _days(column: Column, days: pl.Series, order: str | None, notes: list[str]) -> Integers:
    """The midnight that begins each cell's day."""
    distinct = days.unique()
    fields = days.replace_strict(distinct, _fields(distinct))
    shapes = days.replace_strict(distinct, _shapes(_fields(distinct)))
    shape = shapes.mode().min()
    column.refuse((shapes != shape) | (shape not in _READINGS), _ADVICE)
    formats = _READINGS[str(shape)]
    if order is None and len(formats) > 1 and distinct.str.contains(r"[0-9]\. ?[0-9]").all():
        order = "dmy"  # nobody writes the month first with points
    if order in formats:
        formats = {order: formats[order]}
    tried = {o: (fields + "-1").str.to_date(form, strict=False) for o, form in formats.items()}
    readings = {o: dates for o, dates in tried.items() if not dates.null_count()}
    if not readings:
        closest = min(tried, key=lambda o: tried[o].null_count())
        advice = f"read with the {_ORDERS[closest]} that is no date; correct it"
        column.refuse(
            tried[closest].is_null(),
            advice + ", or give --date-order" * (len(_READINGS[str(shape)]) > 1),
        )
    if short_years := "Y" not in str(shape):
        readings = {o: _in_centuries(dates) for o, dates in readings.items()}
    if shape == "b-n" and order is None:  # Mar 24 may as well be a day with no year
        months = readings["mdy"]
        doubtful = not _in_order(months) or (months.dt.month().n_unique() == 1 < len(distinct))
        column.refuse(
            np.full(len(days), doubtful),
            "give the year in four digits, or --date-order mdy if that number is the year",
        )
    chosen = order if order in readings else _settled(column, readings, short_years)
    dates = readings[chosen]
    if short_years or len(_READINGS[str(shape)]) > 1:
        notes.append(
            f"Dates are read with the {_ORDERS[chosen]}: {column.cells[-1]!r} is {dates[-1]} "
            "(see --date-order)."
        )
    return _ticks(dates)


def _clocks(column: Column, clocks: pl.Series) -> tuple[Integers, Integers | None]:
    """Each cell's time of day, and its offset from UTC if the cells have one."""
    distinct = clocks.unique()
    places = clocks.replace_strict(distinct, pl.Series(np.arange(len(distinct))))
    parts = distinct.str.extract_groups(f"^[t ,]+{_CLOCK}").struct.unnest()[places]
    column.refuse(parts["hour"].is_null() & (clocks != ""), _ADVICE)
    hour, minute, second = (
        parts[name].cast(pl.Float64).fill_null(0).to_numpy()
        for name in ("hour", "minute", "second")
    )
    halves, afternoon = parts["half"].is_not_null().to_numpy(), parts["half"].eq_missing("pm")
    column.refuse(hour + minute / 60 > np.where(halves, 12.99, 24), _ADVICE)
    hour = np.where(halves, hour % 12 + 12 * afternoon.to_numpy(), hour)
    ticks = np.rint((hour * 3600 + minute * 60 + second) * 1e6).astype(np.int64)
    zones = parts["zone"]
    if zones.null_count() == len(zones):
        return ticks, None
    column.refuse(zones.is_null(), "other rows have an offset from UTC; give every row one")
    seconds = {zone: _offset(zone) for zone in zones.unique()}
    return ticks, zones.replace_strict(seconds, return_dtype=pl.Int64).to_numpy() * 1_000_000


def read_clocks(column: Column) -> Floats:
    """Times of day with no date, in microseconds."""
    ticks, offsets = _clocks(column, " " + column.cells.str.to_lowercase())
    return (ticks if offsets is None else ticks - offsets).astype(np.float64)


def _offset(zone: str) -> int:
    if zone[0] not in "+-":
        return 0
    minutes = 60 * int(zone[1:3]) + int(zone[3:].lstrip(":") or 0)
    return 60 * minutes * (-1 if zone[0] == "-" else 1)


def _iso(cells: pl.Series) -> pl.Series | None:
    """The common spellings, in one pass."""
    lengths = cells.str.len_bytes()
    if (form := _ISO.get(lengths[0])) is None or lengths.n_unique() > 1 or cells[0][4:5] != "-":
        return None
    times = cells.str.to_datetime(
        form.replace(" ", "T") if "T" in cells[0] else form, time_unit="us", strict=False
    )
    return None if times.null_count() else times


def _ticks(times: pl.Series) -> Integers:
    return times.dt.epoch("us").to_numpy()


def stamps_of(column: Column, times: pl.Series, zone: str | None) -> Stamps:
    """Stamps for a column's datetimes. Local times are taken to be in `zone`, if one is given."""
    own: Any = getattr(times.dtype, "time_zone", None)
    if zone is not None:
        try:
            times.head(0).dt.replace_time_zone(ZoneInfo(zone).key)
        except (KeyError, ValueError, OSError, pl.exceptions.ComputeError):
            raise ValueError(f"--time-zone is {zone!r}; give a name such as Europe/Paris") from None
        times = times.dt.convert_time_zone(zone) if own else _localised(column, times, zone)
    walls = _ticks(times.dt.replace_time_zone(None))
    column.refuse((walls < _EARLIEST) | (walls >= _LATEST), "give a date in the years 100 to 8999")
    return Stamps(_ticks(times), walls, Clock(ZONED, zone or own) if zone or own else DATES)


def _localised(column: Column, times: pl.Series, zone: str) -> pl.Series:
    """Of the hour that comes twice in autumn, the first in the file's direction is the earlier."""
    first = times.is_first_distinct() if times[0] <= times[-1] else times.is_last_distinct()
    which = first.replace_strict({True: "earliest", False: "latest"})
    local = times.dt.replace_time_zone(zone, ambiguous=which, non_existent="null")
    column.refuse(local.is_null(), f"clocks in {zone} skip that time; check --time-zone")
    return local


def read_dates(column: Column, spelling: Spelling, notes: list[str]) -> Stamps:
    """A column of dates, with at least one cell and none missing."""
    cells, zone = column.cells, spelling.time_zone
    column.refuse(cells.is_null(), "give it a date, or remove the row")
    if cells.dtype != pl.String:
        times = cells.cast(pl.Datetime("us")) if cells.dtype == pl.Date else cells
        return stamps_of(column, times, zone)
    if (plain := _iso(cells)) is not None:
        return stamps_of(column, plain, zone)
    days, clocks = _split(cells)
    ticks, offsets = _clocks(column, clocks)
    walls = _days(column, days, spelling.date_order, notes) + ticks
    if offsets is None:
        return stamps_of(column, pl.Series(walls).cast(pl.Datetime("us")), zone)
    instants = walls - offsets
    universal = stamps_of(column, pl.Series(instants).cast(pl.Datetime("us", "UTC")), zone)
    if zone is not None:
        return universal
    return Stamps(instants, walls, Clock(ZONED, int(offsets[np.argmax(instants)]) // 1_000_000))
