"""One column of a file, and where its cells came from."""

from dataclasses import dataclass

import numpy as np
import polars as pl
from numpy.typing import NDArray

from analogon._data.inputs import Integers


class CellError(ValueError):
    """A cell cannot be read."""


@dataclass(frozen=True, eq=False)
class Column:
    """Cells are text, or in a Parquet file of any type."""

    source: str
    name: str
    cells: pl.Series
    rows: Integers  # as a spreadsheet numbers them
    named: bool = True  # False where the header has no name for it

    def cell(self, at: int) -> str:
        """Where a cell is and what it holds, for a message."""
        value = self.cells[int(at)]
        shown = "empty" if value is None else f"{value!r:.60}"
        return f"{self.source}, row {self.rows[at]}, column {self.name!r}, is {shown}"

    def refuse(self, bad: pl.Series | NDArray[np.bool_], advice: str) -> None:
        """Raises an error that names the first bad cell, if there is one."""
        flags = bad.fill_null(False).to_numpy() if isinstance(bad, pl.Series) else bad
        if count := np.count_nonzero(flags):
            more = f" (the first of {count:,} such cells)" if count > 1 else ""
            raise CellError(f"{self.cell(int(flags.argmax()))}{more}; {advice}")
