"""The frames that a Panel returns, in the user's library and with the user's types."""

from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass
from importlib import import_module
from importlib.util import find_spec
from typing import Any

import narwhals as nw
import numpy as np

from analogon._data.inputs import Integers
from analogon._data.timestamps import Clock
from analogon._panel.long_frame import Frame

NO_TIME = np.iinfo(np.int64).min  # NaT
LIBRARIES = ("pandas", "polars", "pyarrow")

Kind = tuple[Hashable, ...]  # the name of a narwhals type, and its time unit or its categories
_PLAIN = ("Date", "Categorical", *(f"{u}Int{bits}" for u in ("", "U") for bits in (8, 16, 32, 64)))


def kind_of(column: nw.Series[Any]) -> Kind:
    """What is kept of a column's type."""
    dtype: Any = column.dtype
    name = type(dtype).__name__
    details = (
        dtype.categories if name == "Enum" else [dtype.time_unit] if name == "Datetime" else ()
    )
    return (name, *details)


@dataclass(frozen=True)
class Tables:
    """Makes results in the user's library, with the type (`kinds`) that each column had."""

    library: str
    kinds: Mapping[Any, Kind]

    @property
    def _backend(self) -> Any:
        """A model that was saved with a library that is absent here answers in another."""
        return import_module(next(filter(find_spec, (self.library, *LIBRARIES)), "pandas"))

    def _in_kind(self, column: nw.Series[Any], name: Any) -> nw.Series[Any]:
        kind, *details = self.kinds.get(name, ("",))
        dtype: Any = column.dtype
        if kind == "Datetime" and dtype == nw.Datetime:
            return column.cast(nw.Datetime(details[0], dtype.time_zone))  # type: ignore[arg-type]
        if kind == "Enum" and set(column.drop_nulls().to_list()) <= set(details):
            return column.cast(nw.Enum(details))  # type: ignore[arg-type]
        if column.implementation.is_pandas_like() and "Int" in str(kind) and column.null_count():
            nullable: nw.Series[Any] = nw.from_native(
                column.to_native().astype(kind), series_only=True
            )
            return nullable
        castable = kind in _PLAIN and column.null_count() < len(column)
        return column.cast(getattr(nw, str(kind))) if castable else column

    def labels(self, name: Any, cells: Sequence[Any], rows: Integers) -> nw.Series[Any]:
        """The column that has cells[i] for each i of `rows`."""
        return self._in_kind(nw.new_series(name, cells, backend=self._backend), name)[rows]

    def times(self, name: Any, instants: Integers, clock: Clock) -> nw.Series[Any]:
        """A column of times, with null where there is none."""
        if not clock.dates:
            known, places = np.unique(instants, return_inverse=True)
            return self.labels(name, [None if t == NO_TIME else t for t in known.tolist()], places)
        native = clock.in_kind(instants, library := self._backend)
        native = library.Series(native) if library.__name__ == "pandas" else native
        return self._in_kind(nw.from_native(native, series_only=True), name)

    def frame(self, columns: Mapping[Any, Any]) -> Any:
        """A frame from arrays, and from the columns that `labels` and `times` make."""
        backend = self._backend
        native = {
            name: nw.maybe_reset_index(column).to_native()
            if isinstance(column, nw.Series)
            else column
            for name, column in columns.items()
        }
        return nw.from_dict(native, backend=backend).to_native()


def tables_for(frame: Frame, names: Sequence[Any], before: Tables | None) -> Tables:
    """Takes the library and those columns' types from a frame, and keeps any other types."""
    kinds = {name: kind_of(frame.get_column(name)) for name in names if name in frame.columns}
    library = frame.__native_namespace__().__name__
    return Tables(
        library if library in LIBRARIES else "pandas", {**(before.kinds if before else {}), **kinds}
    )
