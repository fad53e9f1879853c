"""What a cell looks like. This finds headers and picks columns; reading is stricter."""

from enum import IntEnum

import numpy as np
import polars as pl
from numpy.typing import NDArray

from analogon._cli.files import dates, numbers


class Kind(IntEnum):
    """Of a cell, or of most cells of a column."""

    EMPTY = 0
    MISSING = 1
    WORD = 2
    NUMBER = 3
    DATE = 4
    CLOCK = 5


def kinds_of(cells: pl.Series) -> NDArray[np.int8]:
    """The kind of each cell of text."""
    kinds = np.where(cells.is_null().to_numpy(), Kind.EMPTY, Kind.NUMBER).astype(np.int8)
    plain = cells.is_null() | cells.cast(pl.Float64, strict=False).is_finite().fill_null(False)
    if len(others := np.flatnonzero(~plain.to_numpy())):
        rest = cells.gather(others)
        tests = {
            Kind.MISSING: numbers.is_missing(rest),
            Kind.CLOCK: dates.is_clock(rest),
            Kind.DATE: dates.is_date(rest),
            Kind.NUMBER: numbers.is_number(rest),
        }
        kinds[others] = np.select([test.to_numpy() for test in tests.values()], [*tests], Kind.WORD)
    return kinds


def column_kind(cells: pl.Series) -> Kind:
    """The commonest kind of the cells that hold something, so that one bad cell hides no column."""
    if cells.dtype.is_numeric():
        return Kind.NUMBER
    if cells.dtype in (pl.Date, pl.Datetime):
        return Kind.DATE
    if cells.dtype != pl.String:
        return Kind.WORD
    filled = cells.drop_nulls() if cells.has_nulls() else cells
    sample = filled.gather_every(len(filled) // 50 + 1)
    if len(sample) and np.isfinite(sample.cast(pl.Float64, strict=False).to_numpy()).all():
        return Kind.NUMBER
    kinds = kinds_of(sample)
    if not (kinds >= Kind.WORD).any():
        kinds = kinds_of(filled.unique())
    counts = np.bincount(kinds, minlength=len(Kind))
    commonest = max((Kind.DATE, Kind.NUMBER, Kind.CLOCK, Kind.WORD), key=lambda kind: counts[kind])
    return commonest if counts[commonest] else Kind.EMPTY
