"""The frame that `forecast_panel` returns."""

from collections.abc import Sequence
from typing import Any

import narwhals as nw
import numpy as np

from analogon._data.inputs import Integers
from analogon._data.stamps import Clock
from analogon._panel.long_frame import Frame
from analogon._panel.workers import Answer

_NO_TIME = np.iinfo(np.int64).min  # NaT


def result_names(levels: Sequence[float]) -> list[str]:
    """The columns that follow the ids and the time."""
    return ["ahead", "mean", *(f"q{level}" for level in levels), "error"]


def _times(instants: Integers, clock: Clock, like: nw.Series[Any]) -> nw.Series[Any]:
    """In the type of the user's column if it holds dates, and null where there is no time."""
    library = like.__native_namespace__()
    native = clock.in_kind(instants, library)
    missing = instants == _NO_TIME
    counted = clock.kind == "integers" and missing.any()
    if like.implementation.is_pandas_like():
        native = library.Series(native)
        native = native.astype("Int64").mask(missing) if counted else native
    times: nw.Series[Any] = nw.from_native(native, series_only=True)
    if counted and not like.implementation.is_pandas_like():
        times = times.scatter(np.flatnonzero(missing).tolist(), None)
    return times.cast(like.dtype) if like.dtype.is_temporal() else times


def result_table(
    heads: Frame,
    results: Sequence[Answer | str],
    clock: Clock,
    horizon: int,
    levels: Sequence[float],
) -> Any:
    """`heads` has a row for each series: its ids, and last one of its times."""
    count = len(results)
    values = np.full((count, horizon, 1 + len(levels)), np.nan)
    instants = np.full((count, horizon), _NO_TIME)
    for place, result in enumerate(results):
        if isinstance(result, Answer):
            values[place] = result.values
            instants[place] = _NO_TIME if result.instants is None else result.instants
    errors = [result if isinstance(result, str) else "" for result in results]

    series = np.repeat(np.arange(count), horizon)
    library = heads.__native_namespace__()
    table = nw.maybe_reset_index(heads[series])
    time = table.get_column(table.columns[-1])
    columns = [
        np.tile(np.arange(1, horizon + 1), count),
        *values.reshape(count * horizon, -1).T,
        [errors[place] for place in series.tolist()],
    ]
    named = zip(result_names(levels), columns, strict=True)
    return table.with_columns(
        _times(instants.ravel(), clock, time).alias(time.name),
        *(nw.new_series(name, column, backend=library) for name, column in named),
    ).to_native()
