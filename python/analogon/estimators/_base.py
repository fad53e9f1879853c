"""The base of every estimator: reading and checking X, y and parameters."""

from __future__ import annotations

from collections.abc import Collection, Hashable
from numbers import Integral
from typing import Any, Generic, Protocol, TypeVar

import numpy as np
from numpy.typing import NDArray
from sklearn.base import BaseEstimator
from sklearn.exceptions import NotFittedError
from sklearn.utils import check_array, column_or_1d

from analogon._core import local
from analogon._data.errors import InputError
from analogon._data.inputs import Columns, Data, Floats, read_series, read_table

MOST_VALUES = 1_000_000_000  # in one table


def check_size(what: str, rows: int, columns: int, way_out: str) -> None:
    if rows > local.MOST_ROWS or rows * columns > MOST_VALUES:
        raise ValueError(
            f"{what} would have {rows:,} rows of {columns:,} values, and the limits are "
            f"{local.MOST_ROWS:,} rows and {MOST_VALUES:,} values; {way_out}"
        )


def check_count(name: str, value: Any, least: int, most: int) -> int | None:
    if value is None:
        return None
    if (
        isinstance(value, bool)
        or not isinstance(value, int | Integral)
        or not least <= int(value) <= most
    ):
        raise InputError(
            name,
            f"is {value!r}; give a whole number from {least} to {most:,}, "
            "or None to have it chosen",
        )
    return int(value)


def check_choice(name: str, value: object, choices: Collection[str]) -> str:
    if not isinstance(value, str) or value not in choices:
        raise InputError(name, f"is {value!r}; give one of {', '.join(map(repr, choices))}")
    return value


def _unusable(argument: str, value: float, row: int, column: Hashable = None) -> InputError:
    fault = (
        f"is {'NaN' if np.isnan(value) else value}; give finite numbers up to {local.LARGEST:g} in "
        "size, and drop or fill in missing ones first"
    )
    return InputError(argument, fault, row, column)


def one_column(y: Any, rows: int | None, argument: str = "y") -> NDArray[Any]:
    if y is None:
        raise ValueError("this estimator requires y to be passed, but the target y is None")
    if np.ma.is_masked(y):
        raise InputError(argument, "is masked; drop that row", int(np.argmax(y.mask)))
    values = np.asarray(y)
    if values.ndim != 1 or values.dtype.kind == "c":
        values = column_or_1d(values, warn=True)
    if rows is not None and len(values) != rows:
        raise InputError(argument, f"has {len(values)} values; give one for each of {rows} rows")
    return values


def read_targets(y: Any, rows: int) -> Floats:
    values = one_column(y, rows)
    if values.dtype.kind not in "fiub":
        values = read_series(values, "y").values
    targets = np.ascontiguousarray(values, dtype=np.float64)
    if (row := local.first_unusable(targets)) >= 0:
        raise _unusable("y", targets[row], row)
    return targets


def _read_frame(X: Any, known: Columns | None) -> Data:
    try:
        data = read_table(X, "X", known if known and known.names else None)
    except InputError as error:  # the sequential models take NaN, and their advice says so
        fault = error.fault.partition(", with NaN")[0]
        raise InputError(error.argument, fault, error.row, error.column) from None
    if data.time_column is not None:
        raise InputError(
            "X", "has dates; turn them into numbers, or drop it", column=data.time_column
        )
    return data


def _read_array(X: Any) -> Floats:
    """Anything but a frame, refused in the words that scikit-learn's checks require."""
    if type(X) is np.ndarray and X.ndim == 2 and X.size and X.dtype.kind in "fiub":
        return np.ascontiguousarray(X, dtype=np.float64)
    try:
        cells = np.ma.filled(X.astype(np.float64), np.nan) if np.ma.isMaskedArray(X) else X
        values: Floats = check_array(cells, dtype=np.float64, order="C", ensure_all_finite=False)
    except ValueError:
        if np.size(cells := np.asarray(X, dtype=object)) and cells.ndim == 2:
            text = np.vectorize(lambda cell: isinstance(cell, str))(cells)
            Data("X", cells).refuse(text, "give numbers")
        raise
    return values


class HasColumns(Protocol):
    @property
    def columns(self) -> Columns: ...


State = TypeVar("State", bound=HasColumns)


class Estimator(BaseEstimator, Generic[State]):  # type: ignore[misc]
    _fitted: State | None = None

    def __sklearn_is_fitted__(self) -> bool:
        return self._fitted is not None

    def _learnt(self) -> State:
        fitted = self._fitted
        if fitted is None:
            raise NotFittedError(f"this {type(self).__name__} is not fitted yet; call fit first")
        return fitted

    @property
    def n_features_in_(self) -> int:
        """The number of columns of X."""
        return self._learnt().columns.count

    @property
    def feature_names_in_(self) -> NDArray[np.object_]:
        """The names of the columns of X, if it was a data frame and they are all text."""
        names = self._learnt().columns.names
        if names is None or not all(isinstance(name, str) for name in names):
            raise AttributeError("feature_names_in_: X had no column names that are all text")
        return np.array(names, dtype=object)

    def _read(self, X: Any, known: Columns | None) -> tuple[Floats, Columns]:
        """X as finite doubles, with its columns in the known order."""
        shape: tuple[int, ...] = getattr(X, "shape", ())
        if len(shape) == 2:
            check_size("X", shape[0], shape[1], "give it in parts, or a sample of it")
        names = None
        if hasattr(type(X), "columns"):
            data = _read_frame(X, known)
            X, names = data.values, data.names
        X = _read_array(X)
        count = X.shape[1]
        if known and count != known.count:
            raise InputError(
                "X",
                f"has {count} features, but {type(self).__name__} is expecting {known.count} "
                "features as input",
            )
        if (bad := local.first_unusable(X)) >= 0:
            row, column = divmod(bad, count)
            name = names[column] if names else column
            raise _unusable("X", X[row, column], row, name)
        return X, known if known and (known.names or not names) else Columns(count, names)
