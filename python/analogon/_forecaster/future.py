"""Side information for rows that have not come yet, matched by name and by date."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from analogon._data.batch import gather
from analogon._data.errors import InputError, Message, Setting
from analogon._data.inputs import Columns, Data, Floats, Integers, read_row, read_table
from analogon._data.timeline import Timeline
from analogon._data.timestamps import Timestamps

_RECENT = 400  # rows, in which a holiday must have fallen


def read_ahead(
    given: Any, argument: str, columns: Columns, past_only: Sequence[bool], rows: int | None = None
) -> Data:
    """One row, or a table if `rows` says how many are wanted. Past-only columns may be left out.

    Text is left as it is.
    """
    known = np.flatnonzero(np.logical_not(past_only))
    names = columns.names and tuple(columns.names[place] for place in known)
    if given is None:
        if len(known):
            raise InputError(
                argument,
                Message(
                    f"is missing, and the model has learnt from {len(known)} inputs "
                    f"known ahead{f' ({names!r})' if names and len(names) < 9 else ''}; give their "
                    "values, with NaN where one is unknown, or name them in ",
                    Setting("past_only"),
                ),
            )
        return Data(
            argument, np.full((columns.count,) if rows is None else (rows, columns.count), np.nan)
        )
    reader = partial(read_row if rows is None else read_table, raw=True)
    if len(known) == columns.count:
        return reader(given, argument, columns)
    data = reader(given, argument)
    if data.values.shape[-1] != len(known):
        return reader(given, argument, columns)
    data = reader(given, argument, Columns(len(known), names))
    kind = float if data.values.dtype == float else object
    values: NDArray[Any] = np.full((*data.values.shape[:-1], columns.count), np.nan, kind)
    values[..., known] = data.values
    return replace(data, values=values, names=columns.names)


def is_table(given: Any) -> bool:
    """Whether side information is for several rows, and not for one."""
    if isinstance(given, Mapping):
        return any(np.ndim(column) > 0 for column in given.values())
    shape = (
        np.shape(np.array(given, object))
        if isinstance(given, list | tuple)
        else getattr(given, "shape", ())
    )
    return len(shape) == 2 and shape[0] > 1


def rows_for(
    table: Data, time: Any, count: int, timeline: Timeline | None, kept: range, most: int = 0
) -> Floats:
    """The inputs of the `count` rows after those `kept`. A dated table may hold other rows too.

    One without dates may go on for up to `most` rows.
    """
    batch = gather(table, time=time)
    values: Floats = batch.arrays[0]
    if batch.timestamps is not None and timeline is not None:
        timeline.check(batch.timestamps.clock)
        places = _places(table.argument, batch.timestamps, count, timeline, kept)
        values = np.where(places[:, np.newaxis] < 0, np.nan, values[places])
    if not count <= len(values) <= max(count, most):
        raise InputError(
            table.argument,
            Message(
                f"has {len(values)} rows for a forecast of {count}; give one row for "
                "each period ahead, or a shorter ",
                Setting("horizon"),
            ),
        )
    return values[:count]


def _places(
    argument: str, timestamps: Timestamps, count: int, timeline: Timeline, kept: range
) -> Integers:
    """The row of each coming period; -1 for an absent one, if the series has had gaps too."""
    wanted = timeline.upcoming(kept.stop, count)
    if wanted is None:  # with no calendar, the next rows are those after the last
        last = timeline.core.instants_of(np.array([timeline.core.end() - 1]))[0]
        return np.flatnonzero(timestamps.instants > last)[:count]
    places = np.searchsorted(timestamps.instants, wanted).clip(max=len(timestamps.instants) - 1)
    absent = timestamps.instants[places] != wanted
    if absent.any() and np.isnan(timeline.array_of(np.array(kept[-_RECENT:], int))).any():
        holidays = absent & (timestamps.instants[0] < wanted) & (wanted < timestamps.instants[-1])
        if 2 * holidays.sum() <= count:
            places[holidays], absent = -1, absent & ~holidays
    if (lacking := np.flatnonzero(absent)).size:
        text = timeline.clock.text
        raise InputError(
            argument,
            f"has no row for {text(wanted[lacking[0]])}: the forecast is for {text(wanted[0])} to "
            f"{text(wanted[-1])}, and its times run from {text(timestamps.instants[0])} to "
            f"{text(timestamps.instants[-1])}; give inputs for the forecast's periods, with NaN "
            "where they are unknown",
        )
    return places
