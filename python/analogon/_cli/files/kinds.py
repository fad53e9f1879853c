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


_TESTS = {Kind.MISSING: numbers.is_missing, Kind.CLOCK: dates.is_clock}
_TESTS |= {Kind.DATE: dates.is_date, Kind.NUMBER: numbers.is_number}


def kinds_of(cells: pl.Series) -> NDArray[np.int8]:
    """The kind of each cell of text. The first test that it passes counts."""
    kinds = np.where(cells.is_null().to_numpy(), Kind.EMPTY, Kind.NUMBER).astype(np.int8)
    plain = np.isfinite(cells.cast(pl.Float64, strict=False).to_numpy())
    others = np.flatnonzero(~plain & (kinds != Kind.EMPTY))
    for kind, test in _TESTS.items():
        if len(others):
            passed = test(cells.gather(others)).to_numpy()
            kinds[others], others = np.where(passed, kind, Kind.WORD), others[~passed]
    # An error such as #DIV/0! is no caption: its row stays, to be refused.
    kinds[others[cells.gather(others).str.contains("^#[A-Z/0]+[!?]$").to_numpy()]] = Kind.MISSING
    return kinds


def commonest(kinds: NDArray[np.int8]) -> NDArray[np.int8]:
    """Of the cells down each column that hold something, so that one bad cell hides no column."""
    ranked = np.array([Kind.EMPTY, Kind.NUMBER, Kind.DATE, Kind.CLOCK, Kind.WORD], np.int8)
    counts = [(kinds == kind).sum(axis=0) * (kind != Kind.EMPTY) for kind in ranked]
    return np.asarray(ranked[np.argmax(counts, axis=0)])


def column_kind(cells: pl.Series) -> Kind:
    """What most of a column's cells are."""
    if cells.dtype != pl.String:
        dated = cells.dtype in (pl.Date, pl.Datetime)
        return Kind.NUMBER if cells.dtype.is_numeric() else Kind.DATE if dated else Kind.WORD
    kinds = kinds_of(cells.drop_nulls().gather_every(cells.count() // 50 + 1))
    return Kind(int(commonest(kinds) or commonest(kinds_of(cells.unique()))))
