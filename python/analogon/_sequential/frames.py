"""pandas, polars and Arrow objects, in and out through narwhals."""

import datetime as dt
from collections.abc import Hashable, Sequence
from dataclasses import replace
from typing import Any

import narwhals as nw
import numpy as np
from numpy.typing import NDArray

from analogon._sequential.inputs import Data, check_distinct


def _date_index(index: Any) -> Any:
    kinds = ("datetime64", "datetime", "date", "period")
    return index if index is not None and index.inferred_type in kinds else None


def _values(part: Any, dtypes: Sequence[Any], labels: bool) -> NDArray[Any]:
    """The cells of a frame or series: floats where all are numbers, and objects otherwise."""
    native = part.to_native()
    numeric = not labels and all(dtype.is_numeric() or dtype == nw.Boolean for dtype in dtypes)
    values: NDArray[Any]
    if part.implementation.is_pandas_like():
        values = (
            native.to_numpy(np.float64, na_value=np.nan) if numeric else native.to_numpy(object)
        )
    elif isinstance(part, nw.Series):
        values = (
            part.cast(nw.Float64).to_numpy() if numeric else np.fromiter(part.to_list(), object)
        )
    elif numeric:
        values = part.select(nw.all().cast(nw.Float64)).to_numpy()
    else:
        values = np.stack([_values(c, [c.dtype], True) for c in part.iter_columns()], 1)
    return values


def read_frame(given: Any, argument: str, labels: bool) -> Data:
    """A frame or series. A date index, or else a frame's one column of dates, gives its times."""
    if hasattr(given, "axes") and given.ndim == 2:  # only pandas allows a name twice
        check_distinct(names := tuple(given.columns.tolist()), argument)
        if set(given.dtypes.tolist()) == {np.dtype(float)}:  # spares 10 us a column
            library, index = nw.get_native_namespace(given), given.index
            return Data(argument, given.to_numpy(), names, library, index, _date_index(index))
    part = nw.from_native(given, allow_series=True)
    if isinstance(part, nw.LazyFrame):
        part = part.collect()
    library, index = part.__native_namespace__(), nw.maybe_get_index(part)
    times = _date_index(index)
    if isinstance(part, nw.Series):
        name = None if part.name in (None, "") else (part.name,)
        return Data(argument, _values(part, [part.dtype], labels), name, library, index, times)

    schema = dict(part.schema)
    dated = [name for name, dtype in schema.items() if dtype in (nw.Date, nw.Datetime)]
    time_column = dated[0] if times is None and len(dated) == 1 else None
    if time_column is not None:
        times = part.get_column(time_column).to_native()
        part = part.drop([time_column])
        del schema[time_column]
    values = _values(part, list(schema.values()), labels) if schema else np.empty((len(given), 0))
    return Data(argument, values, tuple(schema), library, index, times, time_column)


def read_frame_row(given: Any, argument: str, labels: bool) -> Data:
    """A one-row frame, or a series taken as a row: a pandas one is named by its index."""
    data = read_frame(given, argument, labels)
    if data.values.ndim == 2:
        return data
    index, name = data.index, data.names and data.names[0]
    named = index is not None and not isinstance(index, data.library.RangeIndex)
    dated = isinstance(name, dt.date) or type(name).__name__ == "Period"
    return replace(
        data,
        values=data.values[np.newaxis],
        names=tuple(index) if named else None,
        index=None,
        times=data.library.Index([name]) if dated else None,
    )


def local_and_universal(times: Any) -> tuple[NDArray[Any], NDArray[Any] | None, str | None]:
    """The local readings of a series of times; in a time zone also UTC and the zone's name."""
    series = nw.from_native(times, series_only=True)
    zone = getattr(series.dtype, "time_zone", None)
    if zone is None:
        return series.to_numpy(), None, None
    universal = series.dt.convert_time_zone("UTC").dt.replace_time_zone(None)
    return series.dt.replace_time_zone(None).to_numpy(), universal.to_numpy(), zone


def take(series: Any, rows: NDArray[Any]) -> Any:
    """Those rows of a series."""
    return nw.from_native(series, series_only=True)[rows].to_native()


def new_series(library: Any, values: Any, name: Hashable, index: Any) -> Any:
    """A series of the user's library."""
    if nw.Implementation.from_native_namespace(library).is_pandas_like():
        return library.Series(values, index=index, name=name, copy=False)
    if isinstance(values, np.ndarray) and values.dtype == object:
        values = values.tolist()
        if len({type(value) for value in values} - {type(None)}) > 1 and hasattr(library, "Object"):
            return library.Series(str(name), values, dtype=library.Object)
    return nw.new_series(str(name), values, backend=library).to_native()


def new_table(
    library: Any,
    values: NDArray[Any],
    names: Sequence[Hashable],
    index: Any,
    dates: tuple[Hashable, Any] | None,
) -> Any:
    """A frame of the user's library, led by a named column of dates if there is one."""
    if nw.Implementation.from_native_namespace(library).is_pandas_like():
        table = library.DataFrame(values, index=index, columns=list(names), copy=False)
        if dates is not None:
            table.insert(0, dates[0], library.array(dates[1]))
        return table
    columns: dict[str, Any] = {} if dates is None else {str(dates[0]): dates[1]}
    columns |= {str(name): values[:, place] for place, name in enumerate(names)}
    return nw.from_dict(columns, backend=library).to_native()
