"""One input as the models see it, and what tells a frame from an array."""

from collections import Counter
from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from analogon._data.errors import InputError, Message


@dataclass(frozen=True)
class Data:
    """One input, and what is needed to answer in kind."""

    argument: str  # its name, for messages
    values: NDArray[Any]
    names: tuple[Hashable, ...] | None = None  # of the columns; of a series, its one name
    library: Any = None  # the module of its frame: pandas, polars, ...
    index: Any = None  # pandas only
    times: Any = None  # its date index, or its one column of dates
    time_column: Hashable | None = None  # the name of that column
    categorical: tuple[Hashable, ...] = ()  # the columns of a categorical type

    def place(self, *position: int) -> str:
        """Where a cell is, for a message."""
        return str(self.error("", *position)).rstrip()

    def error(self, fault: str, row: int, *column: int) -> InputError:
        """The error for one cell."""
        name = None if not column else self.names[column[0]] if self.names else int(column[0])
        return InputError(self.argument, fault, row, name)

    def refuse(self, bad: NDArray[np.bool_], advice: str) -> None:
        """Raises an error that names the first cell where `bad` holds, if there is one."""
        if np.count_nonzero(bad):
            position = np.unravel_index(np.argmax(bad), bad.shape)
            value = self.values.item(position)
            raise self.error(Message(f"is {value!r}; ", advice), *map(int, position))


def is_categorical(column: Any) -> bool:
    """Whether a column has a categorical type of pandas, polars or Arrow."""
    kind = getattr(column, "dtype", getattr(column, "type", None))
    return type(kind).__name__ in ("CategoricalDtype", "Categorical", "Enum", "DictionaryType")


def library_of(given: Any) -> str | None:
    """The library of a frame or series, and None for anything else."""
    kind: Any = type(given)
    return _library_of_kind(kind)


@lru_cache
def _library_of_kind(kind: type) -> str | None:
    for base in kind.__mro__:
        library = base.__module__.partition(".")[0]
        frame = base.__name__ in ("DataFrame", "Series", "LazyFrame", "Table", "ChunkedArray")
        if frame and library in ("pandas", "polars", "pyarrow"):
            return library
    return None


def check_distinct(names: Sequence[Hashable], argument: str) -> None:
    """Refuses a column name that appears twice."""
    if len(set(names)) < len(names):
        twice = Counter(names).most_common(1)[0][0]
        raise InputError(argument, f"has the column {twice!r} twice; give each once")
