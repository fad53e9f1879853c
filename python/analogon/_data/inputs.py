"""Numbers, rows, series and tables from the user, as checked NumPy arrays.

Nulls become NaN and infinities are refused. An array returned may share memory with the caller's:
never write to it or keep it. narwhals is imported only when a frame arrives.
"""

import sys
from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from itertools import pairwise
from math import isinf, nan
from numbers import Integral, Real
from typing import Any

import numpy as np
from numpy.typing import NDArray

from analogon._data.data import Data as Data
from analogon._data.data import check_distinct, is_categorical, library_of
from analogon._data.errors import InputError

Floats = NDArray[np.float64]
Integers = NDArray[np.int64]

_FLOAT = np.dtype(np.float64)
_PLAIN = frozenset((float, np.float64))


@dataclass(frozen=True)
class Columns:
    """The columns that a model takes, fixed by its first input."""

    count: int
    names: tuple[Hashable, ...] | None = None

    @staticmethod
    def after(known: "Columns | None", data: Data) -> "Columns":
        """The columns once `data` is learnt. A model that had no names takes the first it sees."""
        if known is not None and (known.names is not None or data.names is None):
            return known
        return Columns(data.values.shape[-1], data.names)

    def named(self, error: InputError) -> InputError:
        """An error of the core, with its column's name in place of the number."""
        if not (self.names and isinstance(error.column, int)):
            return error
        return InputError(error.argument, error.fault, error.row, self.names[error.column])


def is_null(value: Any) -> bool:
    """Whether it is None, NaN, NaT, pandas' NA or a masked value."""
    pandas = sys.modules.get("pandas")
    if value is None or (pandas and value is pandas.NA):
        return True
    return type(value).__name__ == "MaskedConstant" or bool(value != value)


def _number(value: Any) -> float | None:
    if isinstance(value, Real | Decimal | np.bool_) and not isinstance(value, np.timedelta64):
        try:
            return float(value)
        except OverflowError:
            return None
    return nan if np.ndim(value) == 0 and is_null(value) else None


def read_number(value: Any, argument: str) -> float:
    """One outcome. In a hot path, skip the call when `type(value) is float`."""
    number = float(value) if isinstance(value, float | np.float32) else _number(value)
    if number is None and np.ndim(value) > 0 and np.size(value) == 1:
        number = _number(_array(value, argument).item())
    elif number is None and isinstance(value, np.ndarray) and value.ndim == 0:
        number = _number(value.item())
    if number is None or isinf(number):
        raise InputError(argument, f"is {value!r}; give one finite number, or NaN if missing")
    return number


def read_count(value: Any, argument: str, least: int, most: int = 10**15) -> int:
    """An argument that is a number of rows."""
    if isinstance(value, Integral) and not isinstance(value, bool) and least <= int(value) <= most:
        return int(value)
    raise InputError(argument, f"is {value!r}; give a whole number of rows, {least} to {most:,}")


def _array(given: Any, argument: str, labels: bool = False) -> NDArray[Any]:
    if isinstance(given, np.ndarray) and hasattr(given, "mask"):
        masked: Any = given
        return np.where(np.ma.getmaskarray(masked), np.array(None), masked.data.astype(object))
    try:
        if isinstance(given, list | tuple) and given and isinstance(given[0], np.ndarray):
            given = [_array(r, argument).tolist() if hasattr(r, "mask") else r for r in given]
        if isinstance(given, list | tuple) and (labels or np.asarray(given).dtype.kind in "US"):
            return np.array(given, object)
        return np.asarray(given)
    except ValueError:
        raise InputError(argument, "has rows of different lengths; give equal ones") from None
    except TypeError:
        raise InputError(
            argument,
            f"is a {type(given).__name__} that NumPy cannot read; give an array, or a "
            "pandas or polars frame",
        ) from None


def as_floats(data: Data) -> Data:
    """With its values as contiguous floats. Any that is no finite number or null is refused."""
    values = data.values
    if values.dtype.kind not in "fiub":
        numbers = np.frompyfunc(_number, 1, 1)(values) if values.dtype.kind == "O" else None
        bad = np.ones(values.shape, bool) if numbers is None else np.equal(numbers, np.array(None))
        data.refuse(bad, "give numbers, with NaN or null where one is missing")
        values = values if numbers is None else numbers
    if type(values) is not np.ndarray or values.dtype != _FLOAT or not values.flags.c_contiguous:
        with np.errstate(over="ignore"):
            data = replace(data, values=np.ascontiguousarray(values, np.float64))
    data.refuse(np.isinf(data.values), "give finite numbers, with NaN where one is missing")
    return data


def _as_floats_unless_text(data: Data, raw: bool) -> Data:
    return data if raw and data.values.dtype.kind in "OUT" else as_floats(data)


def check_same_order(indexes: Mapping[str, Any]) -> None:
    """Of pandas indexes, or None, by argument. pandas matches rows by label, and we by place."""
    present = [(name, index) for name, index in indexes.items() if index is not None]
    for (first, expected), (name, index) in pairwise(present):
        if (
            not index.equals(expected)
            and len(index) == len(expected)
            and index.isin(expected).all()
        ):
            raise InputError(
                name,
                f"has the index of {first} in another order; put both in time order, or "
                "give arrays to pair the rows by position",
            )


def _read(given: Any, argument: str, labels: bool) -> Data:
    if library_of(given):
        from analogon._data.frames import read_frame

        return read_frame(given, argument, labels)
    if isinstance(given, Mapping):
        if {library_of(column) for column in given.values()} == {"pandas"}:
            from analogon._data.frames import joined

            if (frame := joined(given, argument)) is not None:
                return _read(frame, argument, labels)
        columns = [_array(column, argument, labels) for column in given.values()]
        if len({column.shape for column in columns}) != 1 or columns[0].ndim != 1:
            raise InputError(argument, "is a mapping; give columns of equal length as its values")
        plain = all(column.dtype.kind in "fiub" for column in columns) and not labels
        indexes = {f"{argument}[{k!r}]": v.index for k, v in given.items() if hasattr(v, "axes")}
        check_same_order(indexes)
        values = np.stack(columns, 1, dtype=None if plain else object)
        categorical = tuple(name for name, column in given.items() if is_categorical(column))
        index = next(iter(indexes.values()), None)
        return Data(argument, values, tuple(given), index=index, categorical=categorical)
    return Data(argument, _array(given, argument, labels))


def read_series(given: Any, argument: str, *, labels: bool = False) -> Data:
    """One value per row, shape (n,). With `labels`, the values stay as they are."""
    if labels and isinstance(given, list | tuple) and any(isinstance(v, tuple) for v in given):
        return Data(argument, np.fromiter(given, object, len(given)))
    data = _read(given, argument, labels)
    shape = data.values.shape
    if len(shape) == 2 and shape[1] == 1:
        data = replace(data, values=data.values[:, 0])
    elif len(shape) != 1:
        raise InputError(argument, f"has shape {shape}; give one value per row, shape (n,)")
    return data if labels else as_floats(data)


def read_table(
    given: Any,
    argument: str,
    columns: Columns | None = None,
    *,
    labels: bool = False,
    raw: bool = False,
) -> Data:
    """Rows by columns, in the order of `columns`. One dimension is taken as one column.

    With `raw`, a table that may hold text keeps its cells as they are.
    """
    data = _read(given, argument, labels)
    if data.values.ndim == 1:
        width = columns.count if columns and not data.values.size else 1
        data = replace(data, values=data.values.reshape(len(data.values), width))
    if data.values.ndim != 2:
        raise InputError(argument, f"has shape {data.values.shape}; give (rows, columns)")
    return _in_order(data if labels else _as_floats_unless_text(data, raw), columns)


def read_row(
    given: Any,
    argument: str,
    columns: Columns | None = None,
    *,
    labels: bool = False,
    raw: bool = False,
) -> Data:
    """One row, shape (columns,), from a sequence, mapping, Series, one-row frame or number.

    A dated row of a frame has a list of that one date as its `times`.
    """
    if isinstance(given, Mapping):
        cells = _array(list(given.values()), argument, labels)
        data = Data(argument, cells[np.newaxis], tuple(given))
    elif library_of(given):
        from analogon._data.frames import read_frame_row

        data = read_frame_row(given, argument, labels)
    else:
        data = Data(argument, np.atleast_2d(_array(given, argument, labels)))
    if data.values.ndim != 2 or len(data.values) != 1:
        raise InputError(argument, f"has shape {data.values.shape}; give one row of values")
    data = _in_order(data if labels else _as_floats_unless_text(data, raw), columns)
    return replace(data, values=data.values[0])


def row_values(given: Any, argument: str, columns: Columns) -> Floats:
    """The values of `read_row`, quickly for an array, list or dict of floats.

    Infinities in those are left for the core to refuse. Names and dates are dropped, so `update`
    must use `read_row` for a frame, and for a mapping while the columns have no names.
    """
    kind = type(given)
    if kind is np.ndarray:
        if given.shape == (columns.count,) and given.dtype is _FLOAT:
            return given  # type: ignore[no-any-return]
    elif (kind is list or kind is tuple or kind is dict) and len(given) == columns.count:
        cells = [given.get(name) for name in columns.names or ()] if kind is dict else given
        if cells and _PLAIN.issuperset(map(type, cells)):
            return np.array(cells, np.float64)
    return read_row(given, argument, columns).values


def _in_order(data: Data, columns: Columns | None) -> Data:
    names, count = data.names, data.values.shape[1]
    if columns is not None and names is not None and names == columns.names:
        return data
    check_distinct(names or (), data.argument)
    if columns is None:
        return data
    if names is None or columns.names is None:
        if count != columns.count:
            raise InputError(data.argument, f"has {count} columns; give {columns.count}, as before")
        return data
    places, known = {name: place for place, name in enumerate(names)}, set(columns.names)
    faults = [f"lacks the column {name!r}" for name in columns.names if name not in places][:3]
    faults += [f"has the unknown column {name!r}" for name in names if name not in known][:3]
    if faults:
        raise InputError(data.argument, f"{' and '.join(faults)}; give {_listed(columns.names)}")
    values = np.take(data.values, [places[name] for name in columns.names], axis=1)
    return replace(data, values=values, names=columns.names)


def _listed(names: Sequence[Hashable]) -> str:
    more = f" and {len(names) - 8} more" if len(names) > 8 else ""
    return ", ".join(map(repr, names[:8])) + more
