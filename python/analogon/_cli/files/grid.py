"""Cells as text, before it is known which rows are names, data or notes."""

from collections.abc import Iterable, Sequence
from itertools import chain, islice

import numpy as np
import polars as pl
from numpy.typing import NDArray

from analogon._data.inputs import Integers

_ROWS_AT_ONCE = 500


class Grid:
    """Rows of any lengths, end to end in one series. Cells are trimmed, and empty ones are null."""

    def __init__(self, cells: pl.Series, lengths: NDArray[np.integer]) -> None:
        trimmed = cells.str.strip_chars(" \t\n\r\0\xa0\u202f\u3000\u200b\ufeff").to_frame()
        self._cells = trimmed.select(pl.when(pl.first() != "").then(pl.first())).to_series()
        self.lengths: Integers = lengths.astype(np.int64)
        self._starts = np.cumsum(self.lengths) - self.lengths
        # A closing False gives reduceat a place for empty rows at the end.
        filled = np.append(self._cells.is_not_null().to_numpy(), False)
        used = np.logical_or.reduceat(filled, self._starts) & (self.lengths > 0)
        self.used_rows: Integers = np.flatnonzero(used)

    @staticmethod
    def of(rows: Iterable[Sequence[str]]) -> "Grid":
        """Holds few Python strings at a time."""
        rows, cells = iter(rows), [pl.Series(dtype=pl.String)]
        lengths: list[int] = []
        while some := list(islice(rows, _ROWS_AT_ONCE)):
            lengths += map(len, some)
            cells.append(pl.Series(list(chain.from_iterable(some)), dtype=pl.String))
        return Grid(pl.concat(cells, rechunk=True), np.array(lengths))

    def at(self, rows: Integers, columns: Integers | int) -> pl.Series:
        """The cells at these places, which broadcast; null past the end of a row."""
        places = pl.Series((self._starts[rows] + columns).ravel())
        beyond = np.flatnonzero(columns >= self.lengths[rows])
        return self._cells.gather(places.scatter(beyond, None) if len(beyond) else places)

    def row(self, row: int) -> list[str | None]:
        """One row."""
        return self._cells.slice(int(self._starts[row]), int(self.lengths[row])).to_list()
