"""Times that look like numbers or codes: 20240331, 202413, 03.2024, 2023/24, Unix time."""

import re
from dataclasses import replace

import numpy as np
import polars as pl

from analogon._cli.files.column import Column
from analogon._cli.files.dates import read_dates, stamps_of
from analogon._cli.files.table import Table
from analogon._cli.words import key
from analogon._data.inputs import Floats, Integers
from analogon._data.stamps import Stamps

_EXCEL_EPOCH = 25569  # its number for 1970-01-01
_YEAR, _MONTH = "(?:19|20)[0-9]{2}", "(?:0[1-9]|1[0-2])"
_DAY_AND_CLOCK = (
    rf"^({_YEAR}{_MONTH}(?:0[1-9]|[12][0-9]|3[01]))([01][0-9]|2[0-4])([0-5][0-9])?([0-5][0-9])?$"
)


def are_compact_dates(values: Floats) -> bool:
    """Whether numbers are written as 20240331 or 202403."""
    months = values // 100 if values.min() > 1e7 else values
    in_range = (months >= 170001) & (months <= 220012) & (months % 100 >= 1) & (months % 100 <= 12)
    return bool(in_range.all() and not (values % 1).any())


def spelled_out(column: Column) -> Column | None:
    """As dates that `read_dates` takes, if all cells are as 2024033114, 202413 or 03.2024."""
    called, cells = key(column.name), column.cells
    if cells.dtype != pl.String and not cells.dtype.is_integer():
        return None

    def fits(pattern: str) -> bool:
        some, text = cells.drop_nulls().head(1).cast(pl.String), cells.cast(pl.String)
        return some.str.contains(pattern).any() and text.str.contains(pattern).all()

    if fits(_DAY_AND_CLOCK):
        day, *clock = cells.cast(pl.String).str.extract_groups(_DAY_AND_CLOCK).struct.unnest()
        spelled = day + " " + clock[0] + ":" + clock[1].fill_null("00")
        return replace(column, cells=spelled + ":" + clock[2].fill_null("00"))
    if "week" in called and fits(weeks := rf"^({_YEAR})[-/.]?([0-5][0-9])$"):
        return replace(column, cells=cells.cast(pl.String).str.replace(weeks, "${1}-W${2}"))
    if re.search("dat[eu]|mon[at]", called) and fits(rf"^({_MONTH}\.{_YEAR}|{_YEAR}\.{_MONTH})$"):
        return column
    return None


def fiscal_years(column: Column) -> Integers | None:
    """The first year of each cell, if all are as FY2024 or 2023/24."""
    cells, pattern = column.cells, rf"^(FY ?)?({_YEAR})(?:[-/](?:19|20)?([0-9]{{2}}))?$"
    if cells.dtype != pl.String or cells.has_nulls() or not re.match(pattern, cells[0]):
        return None
    mark, first, second = cells.str.extract_groups(pattern).struct.unnest()
    first, second = first.cast(pl.Int64), second.cast(pl.Int64)
    follows = ((first + 1) % 100 == second).fill_null(mark.is_not_null())
    # One cell such as 2011-12 is a month.
    plain = first.n_unique() > 1 or mark.is_not_null().all() or (second > 12).any()
    return first.to_numpy() if plain and follows.all() else None


def numbered_dates(table: Table, column: Column, values: Floats) -> Stamps | None:
    """Dates written as 20240331, as Unix time, or as a spreadsheet's count of days."""
    low, high = values.min(), values.max()
    if are_compact_dates(values):
        cells = pl.Series(values).cast(pl.Int64).cast(pl.String)
        return read_dates(replace(column, cells=cells), table.spelling, table.notes)
    rates = [rate for rate in (1, 1e3, 1e6, 1e9) if 1e8 * rate <= low <= high < 5e9 * rate]
    if rates:
        ticks, zone, how = values * (1e6 / rates[0]), "UTC", "Unix times"
    elif 3000 <= low <= high < 80_000 and re.search("dat[eu]|month|stamp", key(column.name)):
        ticks = np.rint((values - _EXCEL_EPOCH) * 86400) * 1e6
        zone, how = None, "a spreadsheet's day numbers, counted from 1900"
    else:
        return None
    table.notes.append(f"Column {column.name!r} is read as {how}.")
    times = pl.Series(np.rint(ticks).astype(np.int64)).cast(pl.Datetime("us", zone))
    return stamps_of(column, times, table.spelling.time_zone)
