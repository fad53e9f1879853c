"""Reading and checking what the Gaussian processes are given.

Some messages carry a phrase that scikit-learn's checks look for.
"""

import warnings
from collections.abc import Collection, Hashable
from dataclasses import replace
from numbers import Integral, Real
from typing import Any

import numpy as np

from analogon._data.errors import InputError
from analogon._data.inputs import Columns, Data, Floats, read_series, read_table
from analogon._data.labels import Labels

NONE: Floats = np.empty(0)
_LARGEST = 1e100
_AS_NUMBERS = "give them as numbers, such as days since the first"


class _NotNumbersError(InputError, TypeError):
    """scikit-learn expects a TypeError for cells that are not numbers."""


def _usable(data: Data, most: float = _LARGEST) -> Data:
    values = data.values
    if values.size and not -most <= values.min() <= values.max() <= most:
        data.refuse(
            ~(np.abs(values) <= most),
            f"give finite numbers of size at most {most:g}, and drop rows with NaN or inf first",
        )
    return data


def _read(reader: Any, given: Any, argument: str, *columns: Columns | None) -> Data:
    if hasattr(given, "tocsr"):
        raise InputError(argument, "is sparse; give a dense array, as from .toarray()")
    kind = getattr(getattr(given, "dtype", None), "kind", None)
    if kind == "c":
        raise ValueError(f"Complex data not supported: {argument} is complex; give real numbers")
    if kind in ("M", "m"):
        raise InputError(argument, f"holds dates or durations; {_AS_NUMBERS}")
    try:
        data: Data = reader(given, argument, *columns)
    except InputError as error:
        # The shared readers offer NaN for a missing value, which a regression cannot use.
        fault, refusal = error.fault.partition(", with NaN")[0], InputError
        if kind == "O":
            fault += " (the argument must be no string, but a number)"
            refusal = _NotNumbersError
        raise refusal(error.argument, fault, error.row, error.column) from None
    if data.time_column is not None:
        raise InputError(
            argument, f"has dates in column {data.time_column!r}; {_AS_NUMBERS}, or drop it"
        )
    return data


def read_inputs(
    given: Any, argument: str, columns: Columns | None = None, owner: str = "the model"
) -> Data:
    """Finite rows by columns, in the known order. One dimension is one input, whatever its name."""
    if type(given) is np.ndarray and given.dtype == np.float64 and given.ndim in (1, 2):
        data = Data(argument, given[:, np.newaxis] if given.ndim == 1 else given)
    else:
        given = [given] if isinstance(given, Real) else given
        named = hasattr(given, "columns") or isinstance(given, dict)
        data = _read(
            read_table, given, argument, columns if named and columns and columns.names else None
        )
    count = data.values.shape[1]
    if count == 0:
        raise InputError(
            argument,
            f"has 0 feature(s) (shape={data.values.shape}) while a minimum of 1 is "
            "required; give at least one column",
        )
    if columns is not None and count != columns.count:
        raise InputError(
            argument,
            f"has {count} features, but {owner} is expecting {columns.count} features "
            f"as input. Reshape your data to (rows, {columns.count})",
        )
    return _usable(data)


def input_names(columns: Columns) -> tuple[Hashable, ...]:
    """What to call the inputs in a sentence or on an axis."""
    numbered = ("x",) if columns.count == 1 else tuple(f"x[{j}]" for j in range(columns.count))
    return columns.names or numbered


def read_outputs(given: Any, argument: str, inputs: Data) -> Data:
    """One finite value for each row of the inputs."""
    if given is None:
        raise ValueError(f"this requires y to be passed, but the target y is None; give {argument}")
    if type(given) is np.ndarray and given.dtype == np.float64 and given.ndim == 1:
        data = Data(argument, given)
    else:
        data = _read(read_series, [given] if isinstance(given, Real) else given, argument)
    if len(data.values) != len(inputs.values):
        raise InputError(
            inputs.argument,
            f"has {len(inputs.values)} rows and {argument} has "
            f"{len(data.values)}; give one value for each row",
        )
    return _usable(data)


def warn_of_column(y: Any) -> None:
    """scikit-learn's estimators take a column as y, and say so."""
    if np.asarray(y).ndim == 2:
        from sklearn.exceptions import DataConversionWarning

        message = "A column-vector y was passed when a 1d array was expected; it is read as one."
        warnings.warn(message, DataConversionWarning, stacklevel=4)


def read_values(given: Any, argument: str, rows: int, most: float = _LARGEST) -> Data:
    """One number, or one for each row."""
    data = _read(read_series, np.reshape(given, 1) if np.ndim(given) == 0 else given, argument)
    if np.ndim(given) > 0 and len(data.values) != rows:
        raise InputError(
            argument,
            f"has {len(data.values)} values for {rows} rows; give one number, or one for each row",
        )
    return _usable(data, most)


def read_noise(given: Any, rows: int, argument: str = "noise") -> Floats:
    """One variance, or one for each row; empty for None."""
    if given is None:
        return NONE
    data = read_values(given, argument, rows, _LARGEST**2)
    data.refuse(data.values < 0, "give variances of 0 or more")
    return data.values


def read_subjects(given: Any, argument: str, rows: int, known: Labels) -> Floats:
    """The number of each row's subject. `known` takes in the new labels."""
    single = rows == 1 and isinstance(given, str | Real)
    data = read_series([given] if single else given, argument, labels=True)
    if len(data.values) != rows:
        raise InputError(
            argument, f"has {len(data.values)} labels for {rows} rows; give one for each row"
        )
    codes = known.codes(data.values)
    data.refuse(np.isnan(codes), "give every row a subject")
    return codes


def read_bounds(given: Any) -> tuple[float, float]:
    """(low, high), of which None is no bound."""
    advice = "(low, high) with low < high, and None for no bound; or None to infer them"
    if isinstance(given, list | tuple | np.ndarray) and len(given) == 2:
        low = -np.inf if given[0] is None else given[0]
        high = np.inf if given[1] is None else given[1]
        if isinstance(low, Real) and isinstance(high, Real) and float(low) < float(high):
            return float(low), float(high)
    raise InputError("bounds", f"is {given!r:.80}; give {advice}")


def read_basis(given: Any, argument: str, rows: int) -> Floats:
    """What a basis function returned, as rows by columns."""
    data = _read(read_table, np.full(rows, given) if np.ndim(given) == 0 else given, argument)
    if len(data.values) != rows:
        raise InputError(
            argument, f"returned shape {np.shape(given)} for {rows} rows; return one row for each"
        )
    return _usable(replace(data, argument=f"the result of {argument}")).values


def read_region(region: Any, columns: Columns) -> Floats:
    """A row (low, high) for each input."""
    given = region
    if isinstance(region, dict) and set(region) == set(columns.names or ()):
        given = [region[name] for name in columns.names or ()]
    try:
        sides = np.array(given, np.float64, ndmin=2)
    except (TypeError, ValueError):
        sides = NONE
    usable = sides.shape == (columns.count, 2) and (np.abs(sides) <= _LARGEST).all()
    if not usable or (sides[:, 0] > sides[:, 1]).any():
        each = f" for each of the {columns.count} inputs" if columns.count > 1 else ""
        raise InputError(
            "region", f"is {region!r}; give finite (low, high){each}, with low <= high"
        )
    return sides


def check_number(value: Any, argument: str, low: float, high: float, advice: str) -> float:
    """A number strictly between the limits."""
    if isinstance(value, bool) or not isinstance(value, Real) or not low < float(value) < high:
        raise InputError(argument, f"is {value!r}; give {advice}")
    return float(value)


def is_count(value: Any, least: int, most: int) -> bool:
    """Whether it is a whole number within the limits."""
    whole = isinstance(value, Integral) and not isinstance(value, bool)
    return whole and least <= int(value) <= most


def check_choice(value: Any, argument: str, choices: Collection[Any]) -> Any:
    """One of a few words or flags."""
    if not isinstance(value, str | bool | np.bool_) or value not in choices:
        raise InputError(argument, f"is {value!r}; give one of {', '.join(map(repr, choices))}")
    return value
