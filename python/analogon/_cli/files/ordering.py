"""Finds the time of a table, and puts its rows in that order."""

import re
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import polars as pl

from analogon._cli.files.column import Column, matches
from analogon._cli.files.dates import DAY, is_clock, is_date, read_clocks, read_dates, timestamps_of
from analogon._cli.files.kinds import Kind
from analogon._cli.files.numbers import is_missing
from analogon._cli.files.table import Table
from analogon._cli.files.times import Times
from analogon._cli.words import counted, key, listed
from analogon._data.date_patterns import RECENT_YEAR
from analogon._data.errors import InputError
from analogon._data.inputs import Floats, Integers
from analogon._data.timestamps import DATES, Timestamps

_DATE = re.compile(r".*date|date .*|(.* )?(time ?stamp|datetime)|(.* )?datum|fecha|ds|yyyymm(dd)?")
_MOMENT = re.compile(r"time|zeit|epoch|month|monat|(fiscal )?year|yr|jahr")
COUNTERS = re.compile(r"t|step|period|day|week")
_CLOCK = re.compile(r"time|hour|hr|uhrzeit|zeit|heure|hora")
_START = re.compile(r"(.* )?(start|starting|begin|beginning|from|von)( .*)?")
_PARTS = {"yr": "year", "mo": "month", "dy": "day", "hr": "hour", "day of year": "doy"}
_SPLIT_DATES = "month day hour minute|month day hour|month day|doy hour|doy|week|month|quarter"
_MARKS = {"quarter": "q", "week": "w", "doy": "j"}  # before the number, in a joined date
_MONTH, _DAY = "(?:0[1-9]|1[0-2])", "(?:0[1-9]|[12][0-9]|3[01])"
_HOUR = rf"^({RECENT_YEAR}{_MONTH}{_DAY})[:T_]?([01][0-9]|2[0-4])"
# Dates that look like numbers: a part of the column's name, their form, and their plain spelling.
_CODES = (
    ("", rf"{_HOUR}$", "${1} ${2}:00"),
    ("", rf"{_HOUR}([0-5][0-9])$", "${1} ${2}:${3}"),
    ("", rf"{_HOUR}([0-5][0-9])([0-5][0-9])$", "${1} ${2}:${3}:${4}"),
    ("week", rf"^({RECENT_YEAR})[-/.]?([0-5][0-9])$", "${1}-W${2}"),
    ("", rf"^((?:1[7-9]|2[01])[0-9]{{2}}{_MONTH}{_DAY}?)(?:\.0)?$", "${1}"),
    ("dat[eu]|mon[at]", rf"^({_MONTH})\.({RECENT_YEAR})$", "${2}-${1}"),
    ("dat[eu]|mon[at]", rf"^({RECENT_YEAR})\.(?:({_MONTH})|1)$", "${1}-${2}"),  # 2020.1 is October
)
_LONG_PERIODS = r"(?i)^[0-9]{4}([ -]?(m?13|annual|year|total))?$", "[qQ][1-4]"
_EXCEL_EPOCH = 25569  # its number for 1970-01-01


def _decoded(column: Column) -> Column | None:
    """As dates that `read_dates` takes, if all cells are in one of the codes."""
    first = str(column.cells[int(column.cells.is_not_null().arg_max() or 0)])
    for called, code, spelled in _CODES:
        fits = re.search(called, key(column.name)) and re.match(code, first)
        if fits and (text := column.cells.cast(pl.String).str).contains(code).all():
            return replace(column, cells=text.replace(code, spelled).str.replace("-$", "-10"))
    return None


def _fiscal_years(column: Column) -> pl.Series | None:
    """The first year of each cell, if all are as FY2024 or 2023/24."""
    cells, pattern = column.cells, rf"(?i)^(FY ?)?({RECENT_YEAR})(?:[-/](?:19|20)?([0-9]{{2}}))?$"
    if cells.dtype != pl.String or cells.has_nulls() or not re.match(pattern, cells[0]):
        return None
    mark, first, second = cells.str.extract_groups(pattern).struct.unnest()
    first, second = first.cast(pl.Int64), second.cast(pl.Int64)
    follows = ((first + 1) % 100 == second).fill_null(mark.is_not_null())
    # One cell such as 2011-12 is a month.
    plain = first.n_unique() > 1 or mark.is_not_null().all() or (second > 12).any()
    return first if plain and follows.all() else None


def time_column(table: Table, names: Sequence[str]) -> Column:
    """One column, or a date spread over several, such as year and month, or date and hour."""
    if len(names) == 1:
        return table.column(names[0])
    text = pl.Series([""])
    for name in names:
        cells = table.column(name).cells.cast(pl.String).str.strip_suffix(".0")
        part = _PARTS.get(key(name), key(name)) if table.kind(name) == Kind.NUMBER else ""
        if part == "minute":
            text = text.str.strip_suffix("00") + cells.str.zfill(2)
        elif part == "year":  # which may be written once for all its rows
            text += " " + cells.forward_fill()
        else:
            text += " " + _MARKS.get(part, "") + cells + ":00" * bool(_CLOCK.fullmatch(part))
    return Column(table.source, " ".join(names), text.str.strip_chars(), table.rows)


def _is_time(table: Table, name: str) -> bool:
    """For a column of no plain dates: whether it places the rows, and is no cycle or measure."""
    dated, moment, count = (bool(n.fullmatch(key(name))) for n in (_DATE, _MOMENT, COUNTERS))
    if len(table.names) == 1 or not ((named := dated or moment or count) or name == table.names[0]):
        return False
    column, kind = table.column(name), table.kind(name)
    coded, some = _decoded(column) is not None, column.cells.drop_nulls().head(20)
    if (named and coded) or _fiscal_years(column) is not None:
        return True
    if kind == Kind.WORD and some.dtype == pl.String:  # to pass these by might run time backwards
        years = some.str.contains(rf"\b{RECENT_YEAR}(\b|\D)").all()
        years &= len(some) == some.n_unique() > 2
        return some.str.contains("[0-9]").any() if dated else years and name == table.names[0]
    if kind == Kind.CLOCK and named and is_clock(column.cells).all(ignore_nulls=False):
        steps = np.diff(read_clocks(column))  # they start again each day, and then order nothing
        return bool((steps > 0).all() or (steps < 0).all())
    values = column.cells.cast(pl.Float64, strict=False).to_numpy() if kind == Kind.NUMBER else ()
    if 2 * len(values := np.extract(np.isfinite(values), values)) <= column.cells.count():
        return False
    whole, ordered = not (values % 1).any(), abs(np.sign(np.diff(values)).sum()) == len(values) - 1
    counting, low = (np.diff(np.sort(values)) == 1).all(), values.min()
    years = whole and low >= 1000 and values.max() <= 2200
    if named:  # years out of order or given twice must come out
        telling = low >= 1000 if dated else years and moment
        return bool(telling or ((ordered or counting) and (whole or not count)))
    return bool(len(values) > 2 and ordered and ((years and counting) or coded))


def time_columns(table: Table, option: str | None, taken: Sequence[str]) -> list[str]:
    """The columns that `option` names, or else that look like the table's time."""
    if option is not None:
        return [] if key(option) == "none" and not table.has(option) else table.named([option])
    others = set(taken)
    free = {_PARTS.get(key(name), key(name)): name for name in table.names if name not in others}
    if dated := table.candidates([Kind.DATE], taken):
        plain = [name for name in dated if key(name) in ("date", "time", "ds")]
        starts = [name for name in dated if _START.fullmatch(key(name))]
        if len(chosen := dated if len(dated) == 1 else plain or starts) != 1:
            raise InputError(table.source, f"has dates in {listed(dated)}; choose with --time")
        clocks = [n for c, n in free.items() if _CLOCK.fullmatch(c) or _START.fullmatch(c)]
        hours = [n for n in clocks if table.kind(n) == Kind.CLOCK or n == free.get("hour")]
        return chosen + hours[:1]
    if "period" in free and table.kind(free["period"]) == Kind.WORD:  # M01 or Q1
        free.setdefault("month", free["period"])
    for parts in (["year", *parts.split()] for parts in _SPLIT_DATES.split("|")):
        if all(part in free for part in parts):
            return [free[part] for part in parts]
    return [name for name in free.values() if _is_time(table, name)][:1]


def _numbered(table: Table, column: Column) -> Timestamps | Floats:
    """Unix time, a spreadsheet's count of days, or plain numbers."""
    values = table.numbers(column.name, coded=False)
    column.refuse(np.isnan(values), "give it a time, or remove the row")
    low, high = values.min(), values.max()
    if rates := [rate for rate in (1, 1e3, 1e6, 1e9) if 1e8 * rate <= low <= high < 5e9 * rate]:
        ticks, zone, how = values * (1e6 / rates[0]), "UTC", "Unix times"
    elif 3000 <= low <= high < 80_000 and re.search("dat[eu]|month|stamp", key(column.name)):
        ticks = np.rint((values - _EXCEL_EPOCH) * 86400) * 1e6
        zone, how = None, "a spreadsheet's day numbers, counted from 1900"
    else:
        plain = (values % 1).any() or max(-low, high) > 2**53
        return values if plain else Times.counting("", values.astype(np.int64)).timestamps
    table.notes.append(f"Column {column.name!r} is read as {how}.")
    times = pl.Series(np.rint(ticks).astype(np.int64)).cast(pl.Datetime("us", zone))
    return timestamps_of(column, times, table.spelling.time_zone)


def read_time(table: Table, column: Column) -> Timestamps | Floats:
    """Timestamps, or else times of day or numbers with fractions, which can only order the rows."""
    kind = table.kind(column.name) if column.name in table.names else Kind.DATE
    if (years := _fiscal_years(column)) is not None:
        return Times.counting("", years.to_numpy()).timestamps
    if (spelled := _decoded(column)) is None and kind == Kind.NUMBER:
        return _numbered(table, column)
    if kind == Kind.CLOCK and is_clock(column.cells).all(ignore_nulls=False):
        return read_clocks(column)
    if spelled is None and column.cells.dtype not in (pl.String, pl.Date, pl.Datetime):
        raise InputError("--time", f"names {column.name!r}, which holds neither dates nor numbers")
    return read_dates(spelled or column, table.spelling, table.notes)


def each_time_once(table: Table, column: Column, found: Timestamps | Floats) -> Integers:
    """The rows by series and time, less exact copies. Any other time twice is an error."""
    instants = found.instants if isinstance(found, Timestamps) else found
    series = np.broadcast_to(column.series, len(instants))
    order = np.lexsort((instants, series))
    twice = np.flatnonzero((np.diff(instants[order]) == 0) & (np.diff(series[order]) == 0))
    first, again = order[twice], order[twice + 1]
    for name, cells in zip(table.names, table.cells if len(twice) else (), strict=False):
        if name not in table.unnamed and (differ := cells[first].ne_missing(cells[again])).any():
            at, advice = differ.arg_true()[0], "give each time once in a series"
            naive = isinstance(found, Timestamps) and found.clock == DATES
            if naive and instants[first[at]] % DAY:
                advice += ", or --time-zone if clocks went back"
            raise column.error(again[at], f", and so is row {table.rows[first[at]]}; {advice}")
    if len(twice):
        copies = counted(len(twice), "identical row")
        table.notes.append(f"Dropped {copies}, first row {table.rows[again.min()]}.")
    return np.delete(order, twice + 1)


def drop_untimed(table: Table, names: Sequence[str]) -> None:
    """Drops rows with no time and no value, and the years' or quarters' figures among months'."""
    if (blank := table.column(names[0]).cells.is_null()).any():
        for cells in table.cells:
            blank &= is_missing(cells) if cells.dtype == pl.String else cells.is_null()
        table.keep(np.flatnonzero(~blank | blank.all()))
    if (times := time_column(table, names).cells).dtype == pl.String:
        years, quarters = (matches(times, period).to_numpy() for period in _LONG_PERIODS)
        longer = years | (quarters & (2 * quarters.sum() < (~years).sum()))
        if 1 < longer.sum() < len(times) / 2 and is_date(times.filter(~longer)[:1]).all():
            count, first = counted(int(longer.sum()), "row"), times.filter(longer)[0]
            table.notes.append(f"Skipped {count} of longer periods, such as {first!r}.")
            table.keep(np.flatnonzero(~longer))


def order_by_time(
    table: Table, option: str | None, taken: Sequence[str]
) -> tuple[list[str], Times | None]:
    """Sorts a table of one series, and gives the names of its time and the times."""
    if not (names := time_columns(table, option, taken)):
        return [], None
    drop_untimed(table, names)
    found = read_time(table, column := time_column(table, names))
    instants = found.instants if isinstance(found, Timestamps) else found
    if not (instants[1:] > instants[:-1]).all():
        order = each_time_once(table, column, found)
        table.notes += ["The rows were put in time order."] * bool((np.diff(order) < 0).any())
        table.keep(order)
        found = found[order]
    return names, Times(column.name, found) if isinstance(found, Timestamps) else None
