"""One column of a file, and where its cells came from."""

from dataclasses import dataclass

import numpy as np
import polars as pl
from numpy.typing import NDArray

from analogon._data.errors import InputError
from analogon._data.inputs import Integers

PADDING = " \t\n\r\0\xa0\u202f\u3000\u200b\ufeff"


def trimmed(cells: pl.Series) -> pl.Series:
    """Text without its padding, and null where that is all it has."""
    if cells.dtype != pl.String or not cells.str.contains(f"^[{PADDING}]|[{PADDING}]$|^$").any():
        return cells
    return cells.str.strip_chars(PADDING).replace("", None)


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
