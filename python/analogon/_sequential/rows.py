"""How rows, dated or not, reach a model's core: gaps, times and periods that are sent again."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from typing import TYPE_CHECKING, Any, ClassVar, Generic, TypeVar

import numpy as np

from analogon._data.batch import Batch, Plan, plan_for
from analogon._data.errors import REFIT, REFIT_LATER, InputError, Message
from analogon._data.inputs import Columns, Data, Floats, Integers, is_null
from analogon._data.timeline import BETWEEN, TOO_FAR, TOO_OLD, Timeline, differing, with_undated
from analogon._data.timestamps import Clock, Timestamps, read_timestamp
from analogon._progress import Progress, reporting

if TYPE_CHECKING:
    from analogon._core._sequential import Sequential

MAX_ABSENT_CELLS = 100_000_000  # in the gaps of one call

Core = TypeVar("Core", bound="Sequential")


class DatedRows(Generic[Core]):
    """The part of a SequentialModel that keeps its rows and its times in step."""

    _REMEDY: ClassVar[str] = Message("correct the data and ", REFIT)  # for a changed period

    def __init__(self) -> None:
        self._core: Core | None = None
        self._columns: Columns | None = None  # known once there is a core
        self._timeline: Timeline | None = None
        self._in_run = False

    @property
    def _live(self) -> Core:
        """The core, where there must be one. A live step reads `_core`, which spares a call."""
        assert self._core is not None
        return self._core

    @property
    def _known(self) -> Columns:
        """The columns, where there must be a core."""
        assert self._columns is not None
        return self._columns

    def _recall(self, rows: Integers) -> Floats:
        raise NotImplementedError

    def _expect(self, clock: Clock, first: int, last: int) -> None:
        """Hears of rows in a time zone, between those instants, before they are learnt."""

    def _check_idle(self) -> None:
        if self._in_run:
            raise RuntimeError("a progress function may look at the model, but not teach it")

    def _check_clock(self, clock: Clock) -> None:
        self._check_idle()
        if self._timeline is not None and clock is not self._timeline.clock:
            self._timeline.check(clock)

    def _timeline_for(self, clock: Clock) -> Timeline:
        self._check_clock(clock)
        return self._timeline or Timeline(clock, self._live.timeline)

    @staticmethod
    def _zoned(timeline: Timeline, clock: Clock) -> Clock:
        """A zone that is known only by its offset follows the latest time."""
        return timeline.clock if isinstance(timeline.clock.zone, str) else clock

    def _close(self, core: Core, timeline: Timeline, clock: Clock, end: int) -> None:
        """Keeps the planned times of the rows learnt since the core had `end` rows."""
        dated = timeline.core.close(core.first_row, core.rows)
        if dated > end and clock.zone is not None:
            timeline.clock = self._zoned(timeline, clock)
        self._timeline = timeline if dated else None

    def _step(self, time: Any, values: Sequence[Any], learn: Callable[[int], object]) -> bool:
        """One row. Returns False if it was sent before, and so is ignored.

        Otherwise `learn(absent)` must give the core that many NaN rows and then the row itself, or
        refuse before it gives any. `values` are the row's numbers and arrays, as in `_recall`.
        """
        if time is None:
            learn(0)
            return True
        instant, local_time, clock = read_timestamp(time)
        timeline, core = self._timeline_for(clock), self._core
        assert core is not None
        end = core.rows
        try:
            row = timeline.core.plan_one(instant, local_time, core.first_row, end)
            if row >= end:
                if row > end:
                    self._check_gaps(row - end)
                if clock.zone is not None:
                    self._expect(self._zoned(timeline, clock), instant, instant)
                learn(row - end)
                return True
            if row == TOO_FAR:
                raise timeline.too_far(instant)
            sent = np.hstack([value for value in values if value is not None])[np.newaxis]
            timestamps = Timestamps(np.array([instant]), np.array([local_time]), clock)
            self._sent_again(np.array([row]), timestamps, sent)
            return False
        finally:
            self._close(core, timeline, clock, end)

    def _check_gaps(self, absent: int) -> None:
        if absent * self._known.count > MAX_ABSENT_CELLS:
            raise InputError(
                "time",
                Message(
                    f"leaves {absent:,} periods absent, too many for {self._known.count:,} "
                    "columns; correct it, or ",
                    REFIT_LATER,
                ),
            )

    @staticmethod
    def _time_of(time: Any, row: Data | None) -> Any:
        """`time`, or else the date that a row of a frame carries."""
        if time is not None or row is None or row.times is None:
            return time
        if is_null(row.times[0]):
            raise InputError(f"the time of {row.argument}", "is missing; give the row its date")
        return row.times[0]

    def _row_of(self, time: Any) -> tuple[int, int]:
        """The instant of a time, and the row that the timeline would give it. Changes nothing."""
        instant, local_time, clock = read_timestamp(time)
        timeline, core = self._timeline_for(clock), self._core
        assert core is not None
        first, end = core.first_row, core.rows
        row = timeline.core.plan_one(instant, local_time, first, end)
        timeline.core.close(first, end)
        if row == TOO_FAR:
            raise timeline.too_far(instant)
        return instant, row

    def _rows_until(self, time: Any) -> int:
        """The absent periods before `time`, which must not have been learnt. Changes nothing."""
        if time is None:
            return 0
        if self._timeline is None:
            read_timestamp(time)
            return 0
        instant, row = self._row_of(time)
        if row < (end := self._live.rows):
            raise InputError(
                "time",
                f"is {self._timeline.clock.text(instant)}, which the model has already "
                "passed; give a later time, or none",
            )
        return row - end

    @contextmanager
    def _running(self, batch: Batch, progress: Progress) -> Iterator[Plan]:
        """Yields what the core is to run. However the run ends, times and rows stay in step."""
        self._check_idle()
        timestamps, end, plan = batch.timestamps, self._live.rows, Plan(batch.arrays)
        timeline = self._timeline if timestamps is None else self._timeline_for(timestamps.clock)
        try:
            if timestamps is not None and timeline is not None:
                rows = timeline.plan(timestamps, self._live.first_row, end)
                repeated = int(np.count_nonzero(rows < end))
                self._check_gaps(int(rows[-1]) - end - (len(rows) - repeated - 1))
                plan = plan_for(batch.arrays, repeated, rows[repeated:] - end)
                self._timeline = timeline
            with reporting(progress, len(plan.arrays[0])) as watcher:
                if timestamps is not None and plan.repeated:
                    sent = np.column_stack([a[:repeated] for a in batch.arrays if a is not None])
                    self._sent_again(rows[:repeated], timestamps[:repeated], sent)
                if timeline and timestamps and timestamps.clock.zone is not None:
                    self._expect(
                        self._zoned(timeline, timestamps.clock), *timestamps.instants[[0, -1]]
                    )
                self._in_run = True
                yield replace(plan, watcher=watcher)
        finally:
            self._in_run = False
            if timeline is not None:
                self._close(
                    self._live, timeline, timestamps.clock if timestamps else timeline.clock, end
                )

    def _sent_again(self, rows: Integers, timestamps: Timestamps, sent: Floats) -> None:
        """Refuses periods sent again unless they are unchanged or too old to compare."""
        kept, placed = np.full(sent.shape, np.nan), with_undated(rows)
        kept[placed >= 0] = self._recall(placed[placed >= 0])
        self._refuse_changes(rows, timestamps, sent, kept)

    def _refuse_changes(
        self, rows: Integers, timestamps: Timestamps, sent: Floats, kept: Floats
    ) -> None:
        changed = differing(sent, kept)
        changed[rows == TOO_OLD] = False
        if changed.any():
            at, column = np.argwhere(changed)[0]
            absent = rows[at] == BETWEEN and np.isnan(kept[at]).all()
            before = "a gap" if absent else self._shown(kept[at, column], column)
            name = self._column_name(column - sent.shape[1] + self._known.count)
            fault = (
                f"{timestamps.clock.text(timestamps.instants[at])} was sent again with {name} "
                f"changed from {before} to {self._shown(sent[at, column], column)}; a model "
                "cannot unlearn, so "
            )
            raise InputError("time", Message(fault, self._REMEDY))

    def _shown(self, value: float, column: int) -> str:
        """A value in a column of `_recall`, for a message."""
        return repr(float(value))

    def _column_name(self, place: int) -> str:
        names = self._known.names
        return "y" if place < 0 else f"column {names[place] if names else int(place)!r}"
