"""pandas, polars and Arrow objects, read through narwhals.

Plain numbers go round it: on a live step's one row, its queries take 30 to 100 times as long.
"""

import sys
from collections.abc import Hashable, Mapping, Sequence
from dataclasses import replace
from typing import Any

import narwhals as nw
import numpy as np
from numpy.typing import NDArray

from analogon._data.data import Data, check_distinct, is_categorical, library_of
from analogon._data.errors import InputError
from analogon._data.time_columns import date_index, holds_dates, is_date

_FLOAT = np.dtype(np.float64)


def _values(part: Any, dtypes: Sequence[Any], labels: bool) -> NDArray[Any]:
    """The cells of a frame or series: floats where all are numbers, and objects otherwise."""
    native = part.to_native()
    numeric = not labels and all(dtype.is_numeric() or dtype == nw.Boolean for dtype in dtypes)
    values: NDArray[Any]
    if part.implementation.is_pandas_like() and numeric:
        values = native.to_numpy(np.float64, na_value=np.nan)
    elif part.implementation.is_pandas_like():
        # Categories that are integers would pass through floats beside a missing value.
        columns = [native] if native.ndim == 1 else [column for _, column in native.items()]
        cells = [
            np.fromiter(c, object, len(c)) if is_categorical(c) else c.to_numpy(object)
            for c in columns
        ]
        values = cells[0] if native.ndim == 1 else np.stack(cells, 1)
    elif isinstance(part, nw.Series):
        values = (
            part.cast(nw.Float64).to_numpy() if numeric else np.fromiter(part.to_list(), object)
        )
    elif numeric:
        values = part.select(nw.all().cast(nw.Float64)).to_numpy()
    else:
        values = np.stack([_values(c, [c.dtype], True) for c in part.iter_columns()], 1)
    return values


def _categorical(schema: Mapping[Any, Any]) -> tuple[Hashable, ...]:
    return tuple(name for name, dtype in schema.items() if dtype in (nw.Categorical, nw.Enum))


def read_frame(given: Any, argument: str, labels: bool) -> Data:
    """A frame or series. A date index, or else a frame's one column of dates, gives its times."""
    if hasattr(given, "axes") and given.ndim == 2:  # only pandas allows a name twice
        check_distinct(names := tuple(given.columns.tolist()), argument)
        if set(given.dtypes.tolist()) == {_FLOAT}:  # spares 10 us a column
            library, index = sys.modules["pandas"], given.index
            return Data(argument, given.to_numpy(), names, library, index, date_index(index))
    elif (polars := sys.modules.get("polars")) and type(given) is polars.DataFrame:
        floats = set(map(type, given.dtypes)) == {polars.Float64}
        if floats:  # spares a query
            return Data(argument, given.to_numpy(), tuple(given.columns), polars)
    part = nw.from_native(given, allow_series=True)
    if isinstance(part, nw.LazyFrame):
        part = part.collect()
    library, index = part.__native_namespace__(), nw.maybe_get_index(part)
    times = date_index(index)
    if isinstance(part, nw.Series):
        name = None if part.name in (None, "") else (part.name,)
        values, kinds = _values(part, [part.dtype], labels), {name[0] if name else 0: part.dtype}
        return Data(argument, values, name, library, index, times, None, _categorical(kinds))

    schema = dict(part.schema)
    dated = [name for name, dtype in schema.items() if holds_dates(part, name, dtype, labels)]
    time_column = dated[0] if times is None and len(dated) == 1 else None
    if time_column is not None:
        times = part.get_column(time_column).to_native()
        part = part.drop([time_column])
        del schema[time_column]
    values = _values(part, list(schema.values()), labels) if schema else np.empty((len(given), 0))
    return Data(
        argument, values, tuple(schema), library, index, times, time_column, _categorical(schema)
    )


def joined(columns: Mapping[Any, Any], argument: str) -> Any:
    """pandas series that all carry dates, as one frame matched by date; or else None."""
    if not all(part.ndim == 1 and date_index(part.index) is not None for part in columns.values()):
        return None
    try:
        return sys.modules["pandas"].DataFrame(dict(columns))
    except (TypeError, ValueError) as error:
        raise InputError(
            argument,
            f"holds series whose dates cannot be matched ({error}); give each date "
            "once, and all of one kind",
        ) from None


def read_frame_row(given: Any, argument: str, labels: bool) -> Data:
    """A one-row frame, or a series taken as a row: a pandas one is named by its index."""
    library = library_of(given)
    if library == "pandas" and given.ndim == 1:
        return _pandas_row(given, argument, labels)
    if library == "polars" and not labels and (row := _polars_row(given, argument)):
        return row
    data = read_frame(given, argument, labels)
    if data.values.ndim == 1:
        return replace(data, values=data.values[np.newaxis], names=None)
    if data.times is None or len(data.values) != 1:
        return data
    if data.times is data.index:
        return replace(data, times=[data.times[0]])
    return replace(data, times=[nw.from_native(data.times, series_only=True).to_list()[0]])


def _pandas_row(series: Any, argument: str, labels: bool) -> Data:
    pandas, index, name = sys.modules["pandas"], series.index, series.name
    plain = series.dtype == _FLOAT and not labels
    values = series.to_numpy() if plain else read_frame(series, argument, labels).values
    numbered = isinstance(index, pandas.RangeIndex) and (index.start, index.step) == (0, 1)
    names = None if numbered else tuple(index.tolist())
    times = [name] if is_date(name) else None
    if names and not times and values.dtype == object and not labels:
        places = [place for place, cell in enumerate(values) if is_date(cell)]
        if len(places) == 1:  # a row of a frame that has a column of dates
            times, values = [values[places[0]]], np.delete(values, places)
            names = names[: places[0]] + names[places[0] + 1 :]
    return Data(argument, values[np.newaxis], names, pandas, None, times)


def _polars_row(frame: Any, argument: str) -> Data | None:
    """One row of plain numbers and at most one date, without the cost of a query; or else None."""
    polars = sys.modules["polars"]
    if not isinstance(frame, polars.DataFrame) or frame.height != 1:
        return None
    names, cells = frame.columns, list(frame.row(0))
    dtypes: list[Any] = list(map(type, frame.dtypes))
    time_column, times = None, None
    for kind in polars.Date, polars.Datetime:
        if times is None and kind in dtypes:
            place = dtypes.index(kind)
            time_column, times = names.pop(place), [cells.pop(place)]
            del dtypes[place]
    if not all(kind.is_numeric() or kind is polars.Boolean for kind in set(dtypes)):
        return None
    values = np.array([cells], np.float64)
    return Data(argument, values, tuple(names), polars, None, times, time_column)


def _series(given: Any) -> Any:
    if type(given).__module__.startswith("pyarrow") and not hasattr(given, "chunks"):
        given = sys.modules["pyarrow"].chunked_array([given])  # narwhals takes no plain array
    return nw.from_native(given, series_only=True)


def local_and_universal(times: Any) -> tuple[NDArray[Any], NDArray[Any] | None, str | None]:
    """The local readings of a series of times; in a time zone also UTC and the zone's name."""
    series = _series(times)
    zone = getattr(series.dtype, "time_zone", None)
    if zone is None:
        return series.to_numpy(), None, None
    universal = series.dt.convert_time_zone("UTC").dt.replace_time_zone(None)
    return series.dt.replace_time_zone(None).to_numpy(), universal.to_numpy(), zone


def take(series: Any, rows: NDArray[Any]) -> Any:
    """Those rows of a series."""
    return _series(series)[rows].to_native()
