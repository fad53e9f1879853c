"""Finds the time of a table, and puts its rows in that order."""

import re
from collections.abc import Sequence

import numpy as np
import polars as pl

from analogon._cli.files.coded_times import (
    are_compact_dates,
    fiscal_years,
    numbered_dates,
    spelled_out,
)
from analogon._cli.files.column import CellError, Column
from analogon._cli.files.dates import DAY, is_clock, read_clocks, read_dates
from analogon._cli.files.kinds import Kind
from analogon._cli.files.numbers import is_missing
from analogon._cli.files.table import Table
from analogon._cli.files.times import Times
from analogon._cli.words import key, listed
from analogon._data.inputs import Floats
from analogon._data.stamps import Stamps

_DATE = re.compile(r".*date|date .*|(.* )?(time ?stamp|datetime)|(.* )?datum|fecha|ds|yyyymm(dd)?")
_MOMENT = re.compile(r"time|zeit|epoch|month|monat|(fiscal )?year|yr|jahr")
_COUNT = re.compile(r"t|step|period|day|week")
_CLOCK = re.compile(r"time|hour|hr|uhrzeit|zeit|heure|hora")
_SPLIT_DATES = ("year month day hour", "year month day", "year week", "year month", "year quarter")
_YEAR = r"\b(19|20)[0-9]{2}\b"
_AS_THEY_STAND = " (--time none takes the rows as they stand)"


def _joined(table: Table, names: Sequence[str]) -> Column:
    """A date spread over several columns, such as year and month, or date and hour."""
    parts: list[pl.Series] = []
    for name in names:
        cells = table.column(name).cells.cast(pl.String).str.strip_suffix(".0")
        if table.kind(name) == Kind.NUMBER and _CLOCK.fullmatch(key(name)):
            cells += ":00"
        elif table.kind(name) == Kind.NUMBER and key(name) in ("quarter", "week"):
            cells = key(name)[0] + cells
        parts.append(cells.alias(str(len(parts))))
    cells = pl.DataFrame(parts).select(pl.concat_str(pl.all(), separator=" ")).to_series()
    return Column(table.source, " ".join(names), cells, table.rows)


def _is_numbered_time(table: Table, name: str) -> bool:
    """Whether a column's numbers place the rows, and are neither a cycle nor a measurement."""
    cells, called = table.column(name).cells, key(name)
    values = cells.cast(pl.Float64, strict=False).drop_nulls().to_numpy()
    if not len(values) or len(values) < cells.count() / 2 or not np.isfinite(values).all():
        return False
    whole, steps = not (values % 1).any(), np.diff(values)
    ordered = bool((steps > 0).all() or (steps < 0).all())
    counting = bool((np.diff(np.sort(values)) == 1).all())
    years = whole and 1000 <= values.min() <= values.max() <= 2200
    if _DATE.fullmatch(called):
        return ordered or values.min() >= 1000  # out of order or given twice, which must come out
    if _MOMENT.fullmatch(called):
        return bool(ordered or counting or years or are_compact_dates(values))
    if _COUNT.fullmatch(called):
        return bool(whole and (ordered or counting))
    first = name == table.names[0] and len(values) > 2
    return bool(first and ordered and ((years and counting) or are_compact_dates(values)))


def _is_spelled_time(table: Table, name: str) -> bool:
    """Whether words are dates that cannot be read. To pass them by might run time backwards."""
    cells = table.column(name).cells
    if cells.dtype != pl.String:
        return False
    some = cells.drop_nulls().head(20)
    if _DATE.fullmatch(key(name)):
        return some.str.contains("[0-9]").any()
    distinct = len(some) > 2 and some.is_unique().all()
    return name == table.names[0] and distinct and some.str.contains(_YEAR).all()


def _all_clocks(column: Column) -> bool:
    return is_clock(column.cells).all(ignore_nulls=False) is True


def _is_time(table: Table, name: str) -> bool:
    """For a column that holds no plain dates. It must be the first, or have a fitting name."""
    named = any(pattern.fullmatch(key(name)) for pattern in (_DATE, _MOMENT, _COUNT))
    if len(table.columns) == 1 or not (named or name == table.names[0]):
        return False
    column = table.column(name)
    if (named and spelled_out(column) is not None) or fiscal_years(column) is not None:
        return True
    if table.kind(name) == Kind.CLOCK:  # they start again each day, and then order nothing
        steps = np.diff(read_clocks(column)) if named and _all_clocks(column) else np.zeros(1)
        return bool((steps > 0).all() or (steps < 0).all())
    if table.kind(name) == Kind.NUMBER:
        return _is_numbered_time(table, name)
    return table.kind(name) == Kind.WORD and _is_spelled_time(table, name)


def _time_columns(table: Table, taken: Sequence[str]) -> list[str]:
    others = set(taken)
    free = {key(name): name for name in table.names if name not in others}
    if dated := table.candidates([Kind.DATE], taken):
        plain = [name for name in dated if key(name) in ("date", "time", "ds")]
        if len(chosen := dated if len(dated) == 1 else plain) != 1:
            raise ValueError(f"{table.source} has dates in {listed(dated)}; choose with --time")
        clocks = [name for called, name in free.items() if _CLOCK.fullmatch(called)]
        hours = [n for n in clocks if table.kind(n) == Kind.CLOCK or key(n) in ("hour", "hr")]
        return chosen + hours[:1]
    for parts in _SPLIT_DATES:
        if all(part in free for part in parts.split()):
            return [free[part] for part in parts.split()]
    return [name for name in free.values() if _is_time(table, name)][:1]


def _drop_undated_blanks(table: Table, name: str) -> None:
    """Rows with no time and nothing but marks such as #N/A, as a formula filled down leaves."""
    if (blank := table.column(name).cells.is_null()).any():
        for column in table.columns:
            cells = column.cells
            blank &= is_missing(cells) if cells.dtype == pl.String else cells.is_null()
        if not blank.all():
            table.keep(np.flatnonzero(~blank.to_numpy()))


def _read(table: Table, names: Sequence[str]) -> tuple[Column, Stamps | Floats]:
    """Stamps, or else times of day or numbers with fractions, which can only order the rows."""
    if len(names) == 1:
        column = table.column(names[0])
        if (years := fiscal_years(column)) is not None:
            return column, Times.counting(column.name, years).stamps
        if (spelled := spelled_out(column)) is not None:
            return column, read_dates(spelled, table.spelling, table.notes)
        if table.kind(column.name) == Kind.CLOCK and _all_clocks(column):
            return column, read_clocks(column)
    if len(names) > 1 or table.kind(names[0]) != Kind.NUMBER:
        column = _joined(table, names) if len(names) > 1 else table.column(names[0])
        if column.cells.dtype not in (pl.String, pl.Date, pl.Datetime):
            raise ValueError(f"--time names {column.name!r}, which holds neither dates nor numbers")
        return column, read_dates(column, table.spelling, table.notes)
    column, values = table.column(names[0]), table.numbers(names[0])
    column.refuse(np.isnan(values), "give it a time, or remove the row")
    if (stamps := numbered_dates(table, column, values)) is not None:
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
    try:
        column, found = _read(table, names)
    except CellError as error:
        raise ValueError(f"{error}{_AS_THEY_STAND}") from None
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
            + _AS_THEY_STAND
        )
    if (np.diff(order) < 0).any():
        table.notes.append("The rows were put in time order.")
        table.keep(order)
    return names, Times(column.name, found[order]) if isinstance(found, Stamps) else None
