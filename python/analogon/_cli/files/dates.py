"""Dates as people and spreadsheets write them. A doubt is settled by the file or by an option."""

import datetime as dt
from itertools import product
from typing import Any
from zoneinfo import ZoneInfo

import numpy as np
import polars as pl

from analogon._cli.files.column import Column, threaded
from analogon._cli.files.spelling import Spelling
from analogon._data import date_patterns as patterns
from analogon._data.errors import InputError
from analogon._data.inputs import Floats, Integers
from analogon._data.timestamps import DATES, ZONED, Clock, Timestamps

DAY = 86_400_000_000  # microseconds
_EARLIEST, _LATEST = np.array(["0100", "9000"], "M8[us]").view(np.int64)
_ADVICE = "give a date such as 2024-03-31 or 2024-03-31 14:30, spelled alike in every row"
_CLOCK = (
    r"(?<hour>[0-9]{1,2}):(?<minute>[0-5][0-9])(?::(?<second>[0-5][0-9](?:\.[0-9]+)?))?"
    r" ?(?<half>[ap]m)? ?(?<zone>z|utc|gmt|[+-][01][0-9](?::?[0-5][0-9])?)?$"
)
_END_OF_RANGE = patterns.END_OF_RANGE + "$"
_QUARTERS = {"q-1": "jan", "q-2": "apr", "q-3": "jul", "q-4": "oct"}

# The format of each shape, where Y is four digits, n one or two, and b the name of a month. Each
# is parsed with "-1" added, which stands for the day where there is none.
_FORMATS = {"Y-n-n": "%Y-%m-%d-1", "Y-b-n": "%Y-%b-%d-1", "Y-j": "%Y-j-%j-1"}
_FORMATS |= {"n-b-Y": "%d-%b-%Y-1", "n-b-n": "%d-%b-%y-1"}
_FORMATS |= {"b-n-Y": "%b-%d-%Y-1", "b-n-n": "%b-%d-%y-1"}
_FORMATS |= {"Y-n": "%Y-%m-%d", "Y-b": "%Y-%b-%d", "Y-m-n": "%Y-m-%m-%d", "Y-w-n": "%G-w-%V-%u"}
_FORMATS |= {"n-Y": "%m-%Y-%d", "b-Y": "%b-%Y-%d", "b-n": "%b-%y-%d"}
_ORDERS = {
    "dmy": _FORMATS | {"n-n-Y": "%d-%m-%Y-1", "n-n-n": "%d-%m-%y-1"},
    "mdy": _FORMATS | {"n-n-Y": "%m-%d-%Y-1", "n-n-n": "%m-%d-%y-1"},
    "ymd": _FORMATS | {"n-n-Y": "none", "n-n-n": "%y-%m-%d-1"},
}
_FIRST = {"dmy": "day first", "mdy": "month first", "ymd": "year first"}
_ISO = {7: "%Y-%m", 10: "%Y-%m-%d", 16: "%Y-%m-%d %H:%M", 19: "%Y-%m-%d %H:%M:%S"}


def _split(cells: pl.Series) -> tuple[pl.Series, pl.Series]:
    """The day and the time of day of each cell, in lower case. Each has few distinct values."""
    text = cells.str.to_lowercase().str.replace_all("\u202f", " ", literal=True)  # before AM
    text = text.str.replace(_END_OF_RANGE, "")
    clocks = text.str.extract(patterns.TIME_OF_DAY, 0).fill_null("")
    return text.str.strip_suffix(clocks), clocks


def _fields(days: pl.Series) -> pl.Series:
    """Days as numbers and three-letter months, joined by hyphens."""
    for pattern, replacement in (
        (f"^{patterns.WEEKDAY}|[日.]$", ""),
        (r"([0-9])(st|nd|rd|th)\b", "${1}"),
        (r"^([0-9]{4})([0-9]{2})([0-9]{2})?$", "${1}-${2}-${3}"),
        (rf"({patterns.MONTHS})(?:{patterns.MONTH_ENDINGS})?|([qwmj])", "-${1}${2}-"),
        (patterns.GAP + "+", "-"),
    ):
        days = days.str.replace_all(pattern, replacement)
    return days.str.strip_chars("-").str.replace_many(_QUARTERS)


def _shapes(fields: pl.Series) -> pl.Series:
    shapes = fields.str.replace_all(patterns.MONTHS, "b").str.replace("-j-[0-9]+", "-j")
    return shapes.str.replace_all("[0-9]{4}", "Y").str.replace_all("[0-9]{1,2}", "n")


def is_date(cells: pl.Series) -> pl.Series:
    """Whether each cell has the shape of a date. One mark between digits makes a number."""
    number = cells.str.contains(r"^[-+]|^[0-9]+([. ][0-9]+)?-?$|^[0-9. ]+,[0-9]+-?$")
    return cells.str.replace_all("\u202f", " ").str.contains(patterns.DATE) & ~number


def is_clock(cells: pl.Series) -> pl.Series:
    """Whether each cell is a time of day alone."""
    return cells.str.replace(_END_OF_RANGE, "").str.contains(f"(?i)^{_CLOCK}")


def _in_centuries(dates: pl.Series) -> pl.Series:
    """Two-digit years, placed so that they span the least time and end within ten years of now."""
    years = dates.dt.year().to_numpy() % 100
    seen = np.unique(years[~np.isnan(years)])
    last = int(seen[np.argmax(np.diff(seen, append=seen[0] + 100))])
    latest = dt.date.today().year + 10
    final = latest - (latest - last) % 100
    shifts = pl.Series(final - (last - years) % 100) - dates.dt.year()
    return dates.dt.offset_by(shifts.cast(pl.Int64, strict=False).cast(pl.String) + "y")


def _epidemic_weeks(fields: pl.Series) -> pl.Series:
    """The Sunday that begins each week, where week 1 holds January 4."""
    years, weeks = fields.str.head(4), fields.str.slice(7).cast(pl.Int32)
    fourth = (years + "-01-04").str.to_date()
    sundays = (fourth.cast(pl.Int32) - fourth.dt.weekday() % 7 + 7 * (weeks - 1)).cast(pl.Date)
    return sundays.set((sundays + dt.timedelta(3)).dt.year() != years.cast(pl.Int32), None)


def _read_as(fields: pl.Series, shapes: pl.Series, order: str, notes: list[str]) -> pl.Series:
    """The dates, with null where that order makes none."""
    dates = fields.clear(len(fields)).cast(pl.Date)
    for shape in shapes.unique():
        own = (fields + "-1").set(shapes != shape, None)
        own = own.str.to_date(_ORDERS[order][shape], strict=False)
        if shape == "Y-w-n" and own.has_nulls():
            notes.append("These are no ISO weeks, so they are read as epidemiological ones.")
            own = _epidemic_weeks(fields)
        dates = dates.fill_null(_in_centuries(own) if "Y" not in shape and own.count() else own)
    return dates


def _distinct(cells: pl.Series) -> tuple[pl.Series, Integers]:
    """In the order in which they appear, and the place of each cell among them."""
    distinct = cells.unique(maintain_order=True)
    return distinct, cells.replace_strict(distinct, pl.Series(np.arange(len(distinct)))).to_numpy()


def _days(column: Column, cells: pl.Series, order: str | None, notes: list[str]) -> Integers:
    """The midnight that begins each cell's day."""
    days, places = _distinct(cells)
    shapes, slashed = _shapes(fields := _fields(days)), days.str.contains("/", literal=True)
    daily = shapes.str.count_matches("[Ybn]") == 3  # only days may be spelled in several ways
    alike = (shapes == shapes.mode().min()) | (daily & (daily.sum() * 2 > len(days)))
    column.refuse((~alike | ~shapes.is_in([*_ORDERS["dmy"]])).to_numpy()[places], _ADVICE)
    pointed = days.str.contains(r"[0-9]\. ?[0-9]").all()  # nobody writes the month first so
    orders = [order] if order else ["dmy"] if pointed else list(_ORDERS)
    tried = {o: _read_as(fields, shapes, o, notes) for o in orders}
    # A spreadsheet respells with slashes the dates that it can read, in its own order.
    pairs = product(orders, orders) if slashed.n_unique() > 1 else zip(orders, orders, strict=True)
    ranked = sorted(pairs, key=lambda pair: pair[0] != pair[1])
    readings = {(a, b): tried[a].zip_with(slashed, tried[b]) for a, b in ranked}
    closest = min(readings, key=lambda pair: readings[pair].null_count())
    advice = f"read with the {_FIRST[closest[0]]} that is no date; correct it"
    column.refuse(readings[closest].is_null().to_numpy()[places], advice)
    readings = {pair: dates for pair, dates in readings.items() if not dates.has_nulls()}

    # Short years can be mistaken for days, so like mixed spellings they are trusted only in order.
    mixed, short = (shapes + slashed.cast(pl.String)).n_unique() > 1, "Y" not in shapes[0]
    ordered = [p for p, d in readings.items() if d.is_sorted() or d.is_sorted(descending=True)]
    if mixed and not ordered and order is None:
        column.refuse(((shapes != shapes[0]) | (slashed != slashed[0])).to_numpy()[places], _ADVICE)
    kept = ((mixed or short) and ordered) or list(readings)
    # The first of each month is not the first twelve days of each January.
    monthly = [p for p in kept if (d := readings[p].dt).day().n_unique() == 1 < d.year().n_unique()]
    dates = readings[(kept := monthly or kept)[0]]
    yearless = not ordered or dates.dt.month().n_unique() == 1 < len(days)
    if shapes[0] == "b-n" and yearless and not order:  # Mar 24 may as well be a day
        raise column.error(0, "; give the year in four digits, or --date-order mdy if that is one")
    if rivals := [pair for pair in kept if not readings[pair].equals(dates)]:
        at = int((dates != readings[rivals[-1]]).arg_max() or 0)
        options = {f"--date-order {o} for {tried[o][at]}": 0 for o, b in kept if o == b}
        fault = f", which is ambiguous; give {' or '.join(options) or 'all dates one spelling'}"
        raise column.error(int(np.argmax(places == at)), fault)
    if mixed or short or shapes[0] == "n-n-Y":
        example = f"{column.cells[-1]!r} is {dates[int(places[-1])]}"
        notes.append(f"Dates are read so that {example} (see --date-order).")
    return _ticks(dates)[places]


def _clocks(column: Column, cells: pl.Series) -> tuple[Integers, Integers | None]:
    """Each cell's time of day, and its offset from UTC if the cells have one."""
    clocks, places = _distinct(cells)
    parts = clocks.str.extract_groups(f"^[t ,]+{_CLOCK}").struct.unnest()
    hour, minute, second = parts[:, :3].cast(pl.Float64).fill_null(0).to_numpy().T
    halves, afternoon = parts["half"].is_not_null().to_numpy(), parts["half"].eq_missing("pm")
    unread = (parts["hour"].is_null() & (clocks != "")).to_numpy()
    column.refuse((unread | (hour + minute / 60 > np.where(halves, 12.99, 24)))[places], _ADVICE)
    hour = np.where(halves, hour % 12 + 12 * afternoon.to_numpy(), hour)
    ticks = np.rint((hour * 3600 + minute * 60 + second) * 1e6).astype(np.int64)[places]
    if not (zones := parts["zone"].str.replace("z|utc|gmt", "+00")).count():
        return ticks, None
    column.refuse(zones.is_null()[places], "other rows have an offset from UTC; give every row one")
    return ticks, -_ticks(("1970-01-01 00:00" + zones).str.to_datetime("%F %R%#z"))[places]


def read_clocks(column: Column) -> Floats:
    """Times of day with no date, in microseconds."""
    ticks, offsets = _clocks(column, _split(" " + column.cells)[1])
    return (ticks if offsets is None else ticks - offsets).astype(np.float64)


def _iso(cells: pl.Series) -> pl.Series | None:
    """The common spellings, in one pass."""
    form = _ISO.get(length := len(cells[0]))
    if form is None or cells[0][4] != "-" or (cells.str.len_bytes() != length).any():
        return None
    form = form.replace(" ", "T") if "T" in cells[0] else form
    read = pl.first().str.to_datetime(form, time_unit="us", strict=False, cache=len(form) < 9)
    return None if (times := threaded(cells, read)).null_count() else times


def _ticks(times: pl.Series) -> Integers:
    return times.dt.epoch("us").to_numpy()


def timestamps_of(column: Column, times: pl.Series, zone: str | None) -> Timestamps:
    """The timestamps of datetimes. Local times are taken to be in `zone`, if one is given."""
    own: Any = getattr(times.dtype, "time_zone", None)
    if zone is not None:
        try:
            times.head(0).dt.replace_time_zone(ZoneInfo(zone).key)
        except (KeyError, ValueError, OSError, pl.exceptions.ComputeError):
            raise InputError("--time-zone", f"is {zone!r}; give one such as Europe/Paris") from None
        times = times.dt.convert_time_zone(zone) if own else _localised(column, times, zone)
    instants = _ticks(times)
    local = _ticks(times.dt.replace_time_zone(None)) if zone or own else instants
    column.refuse((local < _EARLIEST) | (local >= _LATEST), "give a date in the years 100 to 8999")
    return Timestamps(instants, local, Clock(ZONED, zone or own) if zone or own else DATES)


def _localised(column: Column, times: pl.Series, zone: str) -> pl.Series:
    """Of the hour that comes twice in autumn, the first in the file's direction is the earlier."""
    keys = pl.DataFrame({"time": times, "series": column.series}).to_struct()
    first = keys.is_first_distinct() if times[0] <= times[-1] else keys.is_last_distinct()
    which = first.replace_strict({True: "earliest", False: "latest"})
    local = times.dt.replace_time_zone(zone, ambiguous=which, non_existent="null")
    column.refuse(local.is_null(), f"clocks in {zone} skip that time; check --time-zone")
    return local


def read_dates(column: Column, spelling: Spelling, notes: list[str]) -> Timestamps:
    """A column of dates, with at least one cell and none missing."""
    cells, zone = column.cells, spelling.time_zone
    column.refuse(cells.is_null(), "give it a date, or remove the row")
    cells = cells.cast(pl.Datetime) if cells.dtype == pl.Date else cells
    if (times := _iso(cells) if cells.dtype == pl.String else cells) is not None:
        return timestamps_of(column, times, zone)
    days, clocks = _split(cells)
    ticks, offsets = _clocks(column, clocks)
    local_times = _days(column, days, spelling.date_order, notes) + ticks
    if offsets is None:
        return timestamps_of(column, pl.Series(local_times).cast(pl.Datetime("us")), zone)
    instants = local_times - offsets
    universal = timestamps_of(column, pl.Series(instants).cast(pl.Datetime("us", "UTC")), zone)
    latest = int(offsets[np.argmax(instants)]) // 1_000_000
    return universal if zone else Timestamps(instants, local_times, Clock(ZONED, latest))
