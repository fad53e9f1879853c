"""The inputs of one run: checked against each other, put in time order, and matched to rows."""

import sys
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from analogon._data.errors import InputError, Message, Row
from analogon._data.inputs import Data, Integers, check_same_order
from analogon._data.outputs import Layout
from analogon._data.timestamps import Timestamps, read_timestamps
from analogon._progress import Watcher

_ABOUT_AN_INDEX = (
    ". The index looks like time: convert it, as with pandas.to_datetime or pandas.PeriodIndex, "
    "or pass time=, or sort one series oldest first and drop it"
)


@dataclass(frozen=True)
class Batch:
    """Inputs of equal length, in time order."""

    arrays: tuple[Any, ...]  # one per input; None where the input was None
    timestamps: Timestamps | None
    layout: Layout
    order: Integers | None  # the place that each row had in the input; None if it has not moved

    def __len__(self) -> int:
        return len(self.arrays[0])

    def located(self, error: InputError, skipped: int) -> InputError:
        """An error about the rows after the first `skipped`, with the user's row and its time."""
        if error.row is None:
            return error
        row, fault = error.row + skipped, error.fault
        if self.timestamps is not None:
            fault = Message(
                f"at {self.timestamps.clock.text(self.timestamps.instants[row])}, ", fault
            )
        row = row if self.order is None else self.order[row]
        return InputError(error.argument, fault, row, error.column)


def _pick(times: Any, order: Integers | None) -> Any:
    """A copy of the times, or an index, in the given order."""
    if isinstance(times, Timestamps):
        return times if order is None else times[order]
    library = type(times).__module__.partition(".")[0]
    if library == "pandas":
        index = (
            times
            if hasattr(times, "inferred_type")
            else sys.modules["pandas"].Index(times, copy=True)
        )
        return index if order is None else index[order]
    if library in ("polars", "pyarrow"):
        from analogon._data.frames import take

        return times if order is None else take(times, order)
    return np.array(times) if order is None else np.asarray(times)[order]


def _in_time_order(times: Any, argument: str, rows: int) -> tuple[Timestamps, Integers | None]:
    ordered = hasattr(times, "__len__") and hasattr(times, "__getitem__")
    if not ordered or isinstance(times, str | Mapping) or getattr(times, "ndim", 1) == 0:
        raise InputError(argument, f"is {times!r}; give one time per row")
    if len(times) != rows:
        raise InputError(argument, f"has {len(times)} values for {rows} rows; give one per row")
    timestamps, order = read_timestamps(times, argument), None
    if not (timestamps.instants[1:] > timestamps.instants[:-1]).all():
        order = np.argsort(timestamps.instants, kind="stable")
        timestamps = timestamps[order]
        if (repeats := np.flatnonzero(timestamps.instants[1:] == timestamps.instants[:-1])).size:
            at = repeats[0]
            time = timestamps.clock.text(timestamps.instants[at])
            both = Row(argument, order[at]), " and ", Row(argument, order[at + 1])
            fault = Message(f"has {time} twice, in ", *both, "; give each time once")
            raise InputError(argument, fault)
    return timestamps, order


def gather(*inputs: Data | None, time: Any = None) -> Batch:
    """Joins inputs, the first of which is present. `time` overrides the dates that they carry.

    Inputs that each carry dates are matched by date, and the others by position.
    """
    given = [data for data in inputs if data is not None]
    rows = len(given[0].values)
    for data in given:
        if len(data.values) != rows:
            raise InputError(
                data.argument,
                f"has {len(data.values)} rows and {given[0].argument} has {rows}; "
                "give the same number",
            )
    indexes = {data.argument: data.index for data in given if data.times is None}
    check_same_order({**indexes, "time": getattr(time, "axes", [None])[0]})
    dated = [data for data in given if data.times is not None and time is None]
    times = dated[0].times if dated else time
    timestamps, order = None, None
    if times is not None and rows:
        where = f"the time of {dated[0].argument}" if dated else "time"
        try:
            timestamps, order = _in_time_order(times, where, rows)
        except InputError as error:
            if not dated or dated[0].index is None or dated[0].time_column is not None:
                raise
            raise InputError(
                error.argument,
                Message(error.fault, _ABOUT_AN_INDEX),
                error.row,
            ) from None
    orders = {id(data): order for data in given}
    for data in dated[1:] if timestamps else ():
        if data.times is not times:
            orders[id(data)] = _order_like(data, dated[0], timestamps)

    def ordered(data: Data) -> NDArray[Any]:
        return data.values if orders[id(data)] is None else data.values[orders[id(data)]]

    lead = next((data for data in (*dated, *given) if data.library is not None), given[0])
    times = None if times is None else _pick(times, order)
    index = lead.index if lead.library is not None else None
    index = index if index is None or order is None else index[order]
    if index is not None and time is not None:
        index = lead.library.Index(times)
    layout = Layout(lead.library, index, times, lead.time_column if time is None else None)
    arrays = tuple(None if data is None else ordered(data) for data in inputs)
    return Batch(arrays, timestamps, layout, order)


def _order_like(data: Data, lead: Data, timestamps: Any) -> Integers | None:
    own, order = _in_time_order(data.times, f"the time of {data.argument}", len(data.values))
    if own.clock.kind != timestamps.clock.kind:
        raise InputError(
            data.argument,
            f"has {own.clock.kind} and {lead.argument} has {timestamps.clock.kind}; "
            "give both the same kind",
        )
    if (differ := np.flatnonzero(own.instants != timestamps.instants)).size:
        raise InputError(
            data.argument,
            f"has a row for {own.clock.text(own.instants[differ[0]])} where "
            f"{lead.argument} has {timestamps.clock.text(timestamps.instants[differ[0]])}; "
            "give both the same times",
        )
    return order


@dataclass(frozen=True)
class Plan:
    """What the core is to run for a batch."""

    arrays: Sequence[Any]  # without periods sent again, and with a NaN row for each absent period
    repeated: int = 0  # the batch's first rows that the model had seen
    places: Integers | None = None  # of the other rows in `arrays`; None if there are no gaps
    watcher: Watcher = None  # for the binding's `progress`

    def pick(self, results: NDArray[Any], fill: Any = np.nan) -> NDArray[Any]:
        """From a row per row run to a row per input row. A period sent again gets `fill`."""
        picked = results if self.places is None else results[self.places]
        if not self.repeated:
            return picked
        return np.concatenate(
            [np.full((self.repeated, *picked.shape[1:]), fill, picked.dtype), picked]
        )


def plan_for(arrays: Sequence[Any], repeated: int, places: Integers | None) -> Plan:
    """Drops the first `repeated` rows and spreads the others to `places`."""
    fresh = [None if array is None else array[repeated:] for array in arrays]
    if places is None or not len(places) or places[-1] == len(places) - 1:
        return Plan(fresh, repeated)

    def spread(array: NDArray[Any]) -> NDArray[Any]:
        full = np.full((places[-1] + 1, *array.shape[1:]), np.nan)
        full[places] = array
        return full

    return Plan([None if a is None else spread(a) for a in fresh], repeated, places)
