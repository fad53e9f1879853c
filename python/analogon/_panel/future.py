"""The coming rows of each series: their times, and their inputs from a frame."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from analogon._data.errors import InputError, Message, Setting
from analogon._data.inputs import Data, Floats, Integers
from analogon._data.timeline import Timeline
from analogon._data.timestamps import Timestamps
from analogon._forecaster.future import rows_for
from analogon._panel.failures import Failures
from analogon._panel.learnt import Learnt
from analogon._panel.long_frame import LongFrame, as_frame
from analogon._panel.settings import Settings, check_has
from analogon._panel.table import NO_TIME


@dataclass(frozen=True)
class Future:
    """The arrays are by series and step. A failure is by its place in `series`."""

    series: Integers
    instants: Integers  # NO_TIME without a regular calendar
    local_times: Integers
    inputs: Floats
    failures: Failures

    def only(self, places: Integers) -> "Future":
        """The part for the series at those places, none of which has failed."""
        times = self.instants[places], self.local_times[places]
        return Future(self.series[places], *times, self.inputs[places], {})

    @property
    def usable(self) -> Integers:
        """The places of the series that have not failed."""
        return np.delete(np.arange(len(self.series)), list(self.failures))


def coming(settings: Settings, learnt: Learnt, series: Integers, steps: int) -> Future:
    """The next `steps` rows of those series, with NaN for every input."""
    firsts, places = np.unique(learnt.survey[series, 0], return_inverse=True)
    instants, local_times = np.full((2, len(firsts), steps), NO_TIME)
    for place, first in enumerate(firsts.tolist()):
        calendar = first >= 0 and Timeline(learnt.clock, learnt.core.calendar(first))
        if calendar and (times := calendar.upcoming(calendar.core.end(), steps)) is not None:
            instants[place] = times
            local_times[place] = (
                learnt.clock.local_times(times) if settings.forecaster.holidays else NO_TIME
            )
    failures = learnt.failures
    return Future(
        series,
        instants[places],
        local_times[places],
        np.full((len(series), steps, len(settings.inputs)), np.nan),
        {at: failures[own] for at, own in enumerate(series.tolist()) if own in failures},
    )


class Rows:
    """Finds the row of a frame for a key and a time."""

    def __init__(self, table: LongFrame, timestamps: Timestamps) -> None:
        self.table, self.timestamps = table, timestamps
        self._times, ranks = np.unique(timestamps.instants, return_inverse=True)
        codes = table.places * len(self._times) + ranks
        self._order = np.argsort(codes, kind="stable")
        self._codes = codes[self._order]

    def groups_of(self, learnt: Learnt, series: Integers, ids: list[int]) -> Integers:
        """The place among the frame's keys of each series, by those of its ids; -1 for none."""
        places = {key: place for place, key in enumerate(self.table.keys)}
        keys = (learnt.keys[own] for own in series.tolist())
        return np.array([places.get(key and tuple(key[at] for at in ids), -1) for key in keys])

    def find(self, groups: Integers, instants: Integers) -> Integers:
        """The frame's row for each group and step; -1 where it has none, or more than one."""
        ranks = np.searchsorted(self._times, instants).clip(max=len(self._times) - 1)
        codes = groups[:, np.newaxis] * len(self._times) + ranks
        first, end = (np.searchsorted(self._codes, codes, side) for side in ("left", "right"))
        found = (end == first + 1) & (self._times[ranks] == instants)
        return np.where(found, self._order[first.clip(max=len(self._order) - 1)], -1)

    def of_group(self, group: int) -> Integers:
        """The rows of one group, in time order."""
        first, end = np.searchsorted(self._codes, np.array([group, group + 1]) * len(self._times))
        return self._order[first:end]


def inputs_in(settings: Settings, learnt: Learnt, table: LongFrame) -> Floats:
    """A row for each of the frame's; NaN for an input that is not known ahead."""
    values = np.full((len(table.places), len(settings.inputs)), np.nan)
    for place, name in enumerate(settings.inputs):
        if settings.known_ahead(name):
            category = learnt.categories.get(place)
            values[:, place] = (
                table.labels(name, category, None) if category else table.numbers(name)
            )
    return values


def with_inputs(settings: Settings, learnt: Learnt, future: Future, given: Any) -> Future:
    """`future` with the inputs from the frame `given`, matched by id and time."""
    ahead = list(filter(settings.known_ahead, settings.inputs))
    if given is None and ahead:
        raise InputError(
            "inputs",
            Message(
                f"has {ahead[0]!r}, but future is missing; give a frame of the coming values, "
                "or name the column in ",
                Setting("past_only"),
            ),
        )
    if given is None:
        return future
    frame = as_frame(given, "future")
    check_has(frame.columns, [settings.time], "future", "time")
    check_has(frame.columns, ahead, "future", "inputs")
    if not ahead:
        return future
    ids = [place for place, name in enumerate(settings.ids) if name in frame.columns]
    table = LongFrame.grouped(frame, "future", [settings.ids[place] for place in ids])
    rows = Rows(table, table.times(settings.time))
    values = inputs_in(settings, learnt, table)
    groups = rows.groups_of(learnt, future.series, ids)
    found = rows.find(groups, future.instants)
    inputs, failures = values[found], dict(future.failures)

    # A series with an irregular calendar, a holiday or a fault is matched as a Forecaster does it.
    odd = (found < 0).any(axis=1) | np.isin(groups, list(table.faults))
    odd |= rows.timestamps.clock.kind != learnt.clock.kind
    for place in np.flatnonzero(odd).tolist():
        group, series = int(groups[place]), int(future.series[place])
        if place in failures:
            continue
        if group < 0 or group in table.faults:
            lacking = "has no row for it; give its coming inputs, with NaN where unknown"
            failures[place] = table.faults.get(group) or InputError("future", lacking)
            continue
        own, timeline = rows.of_group(group), Timeline(learnt.clock, learnt.core.calendar(series))
        try:
            inputs[place] = rows_for(
                Data("future", values[own]),
                rows.timestamps[own],
                found.shape[1],
                timeline,
                range(timeline.core.end()),
            )
        except InputError as error:  # its rows are counted within the series
            failures[place] = InputError("future", error.fault)
    return replace(future, inputs=inputs, failures=failures)
