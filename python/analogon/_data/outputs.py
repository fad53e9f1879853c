"""Results in the kind of object that the user gave, with its names and dates."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from importlib import import_module
from typing import Any

from numpy.typing import NDArray


@dataclass(frozen=True)
class Layout:
    """The rows of a result. With no library, arrays pass through as they are.

    pandas objects carry the times as their index. A polars table leads with the column of dates if
    the input had one.
    """

    library: Any = None
    index: Any = None  # pandas only
    times: Any = None  # of the rows, as the user gave them; None if there are none
    time_column: Hashable | None = None

    def __getstate__(self) -> dict[str, Any]:
        return {**vars(self), "library": self.library and self.library.__name__}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state, library=state["library"] and import_module(state["library"]))

    def after(self, rows: int) -> "Layout":
        """Without its first rows."""
        index, times = (None if part is None else part[rows:] for part in (self.index, self.times))
        return Layout(self.library, index, times, self.time_column)

    def series(self, values: NDArray[Any], name: Hashable) -> Any:
        """One value per row."""
        if self.library is None:
            return values
        from analogon._data.new_frames import new_series

        return new_series(self.library, values, name, self.index)

    def table(self, values: NDArray[Any], names: Sequence[Hashable] | None) -> Any:
        """Rows by columns. Columns without names are numbered."""
        if self.library is None:
            return values
        from analogon._data.new_frames import new_table

        dates = None if self.time_column is None else (self.time_column, self.times)
        return new_table(self.library, values, names or range(values.shape[1]), self.index, dates)


def printable(name: Hashable) -> str:
    """A name with no control characters, which a terminal would obey."""
    return str(name) if str(name).isprintable() else repr(str(name))


def moment_name(row: int, time: Any) -> str:
    """A row's time, or its number if it has none."""
    return f"row {row}" if time is None else printable(str(time).removesuffix(" 00:00:00"))
