"""Finds a table's time, puts its rows in that order, and writes times out again."""

import datetime as dt
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import polars as pl

from analogon._cli.files.column import Column
from analogon._cli.files.dates import DAY, read_dates, stamps_of
from analogon._cli.files.kinds import Kind
from analogon._cli.files.numbers import is_missing
from analogon._cli.files.table import Table
from analogon._cli.words import key, listed
from analogon._sequential.inputs import Floats, Integers
from analogon._sequential.stamps import INTEGERS, ZONED, Clock, Stamps

_CALENDAR = re.compile(
    r"(.* )?(date|datum|fecha|month|week|day|ds|time|zeit|epoch|timestamp|datetime|year|yr|jahr)"
    r"|.*(date|day)|date .*|t|period|step|yyyymm(dd)?"
)
_CLOCK = re.compile(r"time|hour|hr|uhrzeit|zeit|heure|hora")
_EXCEL_EPOCH = 25569  # its number for 1970-01-01


@dataclass(frozen=True)
class Times:
    """The times of some rows, in rising order."""

    name: str
    stamps: Stamps

    def __getitem__(self, rows: Any) -> "Times":
        return Times(self.name, self.stamps[rows])

    @staticmethod
    def counting(name: str, numbers: Integers) -> "Times":
        """Whole numbers as times."""
        return Times(name, Stamps(numbers, numbers, INTEGERS))

    def for_model(self) -> Any:
        """As the models' `time=` takes them."""
        instants, walls, clock = self.stamps.instants, self.stamps.walls, self.stamps.clock
        if clock.kind != ZONED:
            return clock.array(instants)
        if isinstance(clock.zone, str) or not (walls - instants).any():
            zone = clock.zone if isinstance(clock.zone, str) else "UTC"
            return pl.Series(instants).cast(pl.Datetime("us", "UTC")).dt.convert_time_zone(zone)
        offsets = (walls - instants).tolist()
        zones = {offset: dt.timezone(dt.timedelta(microseconds=offset)) for offset in set(offsets)}
        moments = zip(walls.view("M8[us]").tolist(), offsets, strict=True)
        return np.array([moment.replace(tzinfo=zones[offset]) for moment, offset in moments])

    def column(self) -> pl.Series:
        """For a table: integers, dates, datetimes, or ISO 8601 text where there is an offset."""
        walls, kind = pl.Series(self.name, self.stamps.walls), self.stamps.clock.kind
        if kind == INTEGERS.kind:
            return walls
        local = walls.cast(pl.Datetime("us"))
        if not (self.stamps.walls % DAY).any():
            return local.dt.date()
        if kind != ZONED:
            return local
        minutes = pl.Series((self.stamps.walls - self.stamps.instants) // 60_000_000)
        offsets = {m: f"{'+-'[m < 0]}{abs(m) // 60:02}:{abs(m) % 60:02}" for m in minutes.unique()}
        return local.dt.to_string("%Y-%m-%d %H:%M:%S%.f") + minutes.replace_strict(offsets)


def times_from(name: str, instants: Integers, clock: Clock) -> Times:
    """A model's own times."""
    if clock.kind != ZONED:
        return Times(name, Stamps(instants, instants, clock))
    offsets = [
        clock.value(i).utcoffset() // dt.timedelta(microseconds=1) for i in instants.tolist()
    ]
    return Times(name, Stamps(instants, instants + np.array(offsets, np.int64), clock))


def _numbered_dates(table: Table, column: Column, values: Floats) -> Stamps | None:
    """Dates written as 20240331, as Unix time, or as a spreadsheet's count of days."""
    low, high, whole = values.min(), values.max(), not (values % 1).any()
    if whole and (17000101 <= low <= high <= 22001231 or 170001 <= low <= high <= 220012):
        cells = pl.Series(values).cast(pl.Int64).cast(pl.String)
        if cells.str.contains("^[0-9]{4}(0[1-9]|1[0-2])").all():
            return read_dates(replace(column, cells=cells), table.spelling, table.notes)
    if 1e8 <= low <= high < 5e9 or 1e11 <= low <= high < 5e12:
        ticks, zone, how = values * (1e6 if high < 5e9 else 1e3), "UTC", "Unix times"
    elif 3000 <= low <= high < 80_000 and re.search("dat[eu]|month|stamp", key(column.name)):
        ticks = np.rint((values - _EXCEL_EPOCH) * 86400) * 1e6
        zone, how = None, "a spreadsheet's day numbers, counted from 1900"
    else:
        return None
    table.notes.append(f"Column {column.name!r} is read as {how}.")
    times = pl.Series(np.rint(ticks).astype(np.int64)).cast(pl.Datetime("us", zone))
    return stamps_of(column, times, table.spelling.time_zone)


def _joined(table: Table, names: Sequence[str]) -> Column:
    """A date spread over several columns, such as year and month, or date and hour."""
    parts = []
    for name in names:
        cells = table.column(name).cells.cast(pl.String).str.strip_suffix(".0")
        if table.kind(name) == Kind.NUMBER and _CLOCK.fullmatch(key(name)):
            cells += ":00"
        elif table.kind(name) == Kind.NUMBER and key(name) == "quarter":
            cells = "q" + cells
        parts.append(cells.alias(name))
    cells = pl.DataFrame(parts).select(pl.concat_str(pl.all(), separator=" ")).to_series()
    return Column(table.source, " ".join(names), cells, table.rows)


def _is_numbered_time(table: Table, name: str) -> bool:
    """Whether numbers under a name such as "year" or "t" place the rows, and are not a cycle."""
    column = table.column(name)
    values = column.cells.cast(pl.Float64, strict=False).drop_nulls().to_numpy()
    if not len(values) or len(values) < column.cells.count() / 2:
        return False
    steps = np.diff(values)
    if (steps > 0).all() or (steps < 0).all() or (np.diff(np.sort(values)) == 1).all():
        return len(values) > 1 or key(name) not in ("day", "week", "month", "period")
    # Dates and years out of order, or given twice, are still the time: that must come out.
    dated = re.search("dat[eu]|stamp|year|jahr", key(name))
    return bool(dated) and not (values % 1).any() and values.min() >= 1000


def _time_columns(table: Table, taken: Sequence[str]) -> list[str]:
    free = {key(name): name for name in table.names if name not in taken}
    clocks = [n for k, n in free.items() if _CLOCK.fullmatch(k) and table.kind(n) != Kind.DATE]
    if dated := table.candidates([Kind.DATE], taken):
        chosen = (
            dated if len(dated) == 1 else [n for n in dated if key(n) in ("date", "time", "ds")]
        )
        if len(chosen) != 1:
            raise ValueError(f"{table.source} has dates in {listed(dated)}; choose with --time")
        hours = [n for n in clocks if table.kind(n) == Kind.CLOCK or key(n) in ("hour", "hr")]
        return chosen + hours[:1]
    for parts in (
        ("year", "month", "day", "hour"),
        ("year", "month", "day"),
        ("year", "month"),
        ("year", "quarter"),
    ):
        if all(part in free for part in parts):
            return [free[part] for part in parts]
    numeric = table.candidates([Kind.NUMBER], [])
    alone = len(numeric) == 1 == len(table.columns)
    named = [n for n in numeric if n not in taken and _CALENDAR.fullmatch(key(n)) and not alone]
    return [name for name in named if _is_numbered_time(table, name)][:1]


def _drop_undated_blanks(table: Table, name: str) -> None:
    """Rows with no time and nothing but marks such as #N/A, as a formula filled down leaves."""
    if (blank := table.column(name).cells.is_null()).any():
        for column in table.columns:
            cells = column.cells
            blank &= is_missing(cells) if cells.dtype == pl.String else cells.is_null()
        if not blank.all():
            table.keep(np.flatnonzero(~blank.to_numpy()))


def _read(table: Table, names: Sequence[str]) -> tuple[Column, Stamps | Floats]:
    """Stamps, or else numbers with fractions, which can only order the rows."""
    if len(names) > 1 or table.kind(names[0]) != Kind.NUMBER:
        column = _joined(table, names) if len(names) > 1 else table.column(names[0])
        if column.cells.dtype not in (pl.String, pl.Date, pl.Datetime):
            raise ValueError(f"--time names {column.name!r}, which holds neither dates nor numbers")
        return column, read_dates(column, table.spelling, table.notes)
    column, values = table.column(names[0]), table.numbers(names[0])
    column.refuse(np.isnan(values), "give it a time, or remove the row")
    if (stamps := _numbered_dates(table, column, values)) is not None:
        return column, stamps
    if (values % 1).any() or np.abs(values).max() > 2**53:
        return column, values
    return column, Times.counting(column.name, values.astype(np.int64)).stamps


def order_by_time(
    table: Table, option: str | None, taken: Sequence[str]
) -> tuple[list[str], Times | None]:
    """Sorts the table by the columns that `option` names, or else that look like its time."""
    if option is not None and key(option) == "none" and not table.has(option):
        return [], None
    names = _time_columns(table, taken) if option is None else table.named([option])
    if not names:
        return [], None
    _drop_undated_blanks(table, names[0])
    column, found = _read(table, names)
    instants = found.instants if isinstance(found, Stamps) else found
    order = np.argsort(instants, kind="stable")
    if len(twice := np.flatnonzero(np.diff(instants[order]) == 0)):
        first, second = order[twice[0] : twice[0] + 2]
        hourly = (
            isinstance(found, Stamps) and found.clock.kind == "dates" and found.walls[first] % DAY
        )
        raise ValueError(
            f"{column.cell(second)}, and so is row {column.rows[first]}; give each time once"
            + ", or --time-zone if clocks went back" * bool(hourly)
            + ", or --time none to take the rows as they stand"
        )
    if (np.diff(order) < 0).any():
        table.notes.append("The rows were put in time order.")
        table.keep(order)
    return names, Times(column.name, found[order]) if isinstance(found, Stamps) else None
