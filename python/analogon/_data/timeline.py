"""The times of a model's rows. The calendar itself is inferred in the core."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from analogon import _core
from analogon._data.errors import REFIT, REFIT_LATER, InputError, Message
from analogon._data.inputs import Floats, Integers
from analogon._data.outputs import Layout
from analogon._data.timestamps import Clock, Timestamps

TOO_OLD = _core.timeline.TOO_OLD
BETWEEN = _core.timeline.BETWEEN
TOO_FAR = _core.timeline.TOO_FAR
with_undated = _core.timeline.with_undated  # see place_undated in time/timeline.hpp
_NO_TIME = np.iinfo(np.int64).min


def differing(sent: Floats, kept: Floats) -> NDArray[np.bool_]:
    """Where values that are sent again have changed."""
    return (sent != kept) & ~(np.isnan(sent) & np.isnan(kept))  # type: ignore[no-any-return]


class Timeline:
    """A model's timeline, which its core owns, and the kind of time that it counts."""

    def __init__(self, clock: Clock, core: "_core.timeline.Timeline") -> None:
        core.expect(clock.dates)
        self.clock, self.core = clock, core

    def check(self, clock: Clock) -> None:
        """Refuses another kind of time."""
        if clock.kind != self.clock.kind:
            fault = f"holds {clock.kind}, but this model has had {self.clock.kind}"
            raise InputError("time", Message(fault, "; give the same kind, or ", REFIT))

    def too_far(self, instant: int) -> InputError:
        """The error for an absurd gap."""
        gap = "comes after a gap far beyond the span of the times before it; correct it, or "
        return InputError("time", Message(f"{self.clock.text(instant)} {gap}", REFIT_LATER))

    def plan(self, timestamps: Timestamps, first: int, end: int) -> Integers:
        """The row of each time, or TOO_OLD or BETWEEN. It changes nothing until a commit."""
        self.check(timestamps.clock)
        rows = self.core.plan(timestamps.instants, timestamps.local_times, first, end)
        if rows[-1] == TOO_FAR:
            self.core.close(first, end)
            raise self.too_far(timestamps.instants[np.argmax(rows == TOO_FAR)])
        return rows

    def times_of(self, rows: Any) -> list[Any]:
        """The time of each row as an int or a datetime; None where it has none or is not kept."""
        instants = self.core.instants_of(np.asarray(rows, np.int64).ravel()).tolist()
        return [None if instant == _NO_TIME else self.clock.value(instant) for instant in instants]

    def array_of(self, rows: Integers) -> NDArray[Any]:
        """The time of each row as in `Clock.array`; NaT or NaN where it has none."""
        instants = self.core.instants_of(rows)
        if not self.clock.dates:
            return np.where(instants == _NO_TIME, np.nan, instants)
        return self.clock.array(instants)

    def upcoming(self, end: int, count: int) -> Integers | None:
        """The instants of `count` rows from row `end` on; None without a regular calendar."""
        times, on_local_clock = self.core.upcoming(end, count)
        if len(times) < count:
            return None
        return self.clock.instants(times) if on_local_clock else times

    def layout(self, instants: Integers, library: Any) -> Layout:
        """The rows of a forecast for these instants, in the kind of `library`."""
        times = self.clock.in_kind(instants, library)
        return Layout(library, times if hasattr(library, "Index") else None, times)

    def seasons(self) -> tuple[int, ...]:
        """The seasons that the calendar suggests, such as (24, 168) for hours. Shortest first."""
        return tuple(self.core.seasons().tolist())

    @staticmethod
    def following(timestamps: Timestamps, count: int) -> Integers | None:
        """The `count` instants after these rising ones; None without a regular calendar."""
        timeline = Timeline(timestamps.clock, _core.timeline.Timeline(False))  # one without gaps
        timeline.plan(timestamps, 0, 0)
        timeline.core.close(0, len(timestamps))
        return timeline.upcoming(len(timestamps), count)
