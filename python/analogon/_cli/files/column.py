"""One column of a file, and where its cells came from."""

from dataclasses import dataclass

import numpy as np
import polars as pl
from numpy.typing import NDArray

from analogon._data.errors import InputError
from analogon._data.inputs import Integers

PADDING = " \t\n\r\0\xa0\u202f\u3000\u200b\ufeff"


def threaded(cells: pl.Series, result: pl.Expr) -> pl.Series:
    """An expression of `pl.first()` on all threads, where a Series' own methods use one."""
    return cells.to_frame().lazy().select(result).collect(engine="streaming").to_series()


def matches(cells: pl.Series, pattern: str) -> pl.Series:
    """Whether each cell holds the pattern. An empty one does not."""
    return threaded(cells, pl.first().str.contains(pattern).fill_null(False))


def trimmed(cells: pl.Series) -> pl.Series:
    """Text without its padding, and null where that is all it has."""
    bare = pl.first().str.strip_chars(PADDING).replace("", None)
    if cells.dtype != pl.String or not threaded(cells, bare.ne_missing(pl.first()).any()).item():
        return cells
    return threaded(cells, bare)


@dataclass(frozen=True, eq=False)
class Column:
    """Cells are text, or in a Parquet file of any type."""

    source: str
    name: str
    cells: pl.Series
    rows: Integers  # as a spreadsheet numbers them
    series: Integers | int = 0  # the one that each row belongs to

    def error(self, at: int, advice: str) -> InputError:
        """The error for one cell. `advice` follows its value."""
        value = self.cells[int(at)]
        shown = "empty" if value is None else f"{value!r:.60}"
        return InputError(self.source, f"is {shown}{advice}", self.rows[at], self.name)

    def refuse(self, bad: pl.Series | NDArray[np.bool_], advice: str) -> None:
        """Raises an error that names the first bad cell, if there is one."""
        if bad.any():
            flags = bad.fill_null(False).to_numpy() if isinstance(bad, pl.Series) else bad
            more = f" (the first of {flags.sum():,} such cells)" if flags.sum() > 1 else ""
            raise self.error(int(flags.argmax()), f"{more}; {advice}")
