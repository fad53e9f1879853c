"""The base of every sequential model: locking, times, `fit` and the state that is saved.

A subclass keeps its numbers in `self._core`, a C++ object that it makes when the first input shows
the columns. The core has what `def_sequential` binds: `state()`, `restore(arrays)`, its `timeline`,
`rows`, the number ever learnt, and `first_row`, the oldest still kept. It refuses a bad step or
batch before changing anything.

Combiner, shortened, is the example:

    class Combiner(SequentialModel[_core.mix.Combiner]):
        _ALGORITHM = _core.mix.Combiner.ALGORITHM

        def __init__(self, rule=None):
            super().__init__()
            self.rule = checked_rule(rule, MLPoly())

        def _settings(self):                # JSON values, every default spelled out
            return {"rule": self.rule.settings()}

        @classmethod
        def _from_settings(cls, settings):  # by default cls(**settings)
            return cls(Rule.from_settings(settings["rule"]))

        def _new_core(self, columns):
            return _core.mix.Combiner(self.rule.to_core(), columns.count)

        def _recall(self, rows):            # kept rows, to compare with periods sent again
            return self._core.recall(rows)  # (len(rows), 1 + columns): as in run's gather

        def update(self, y, forecasts, *, time=None):
            with self._lock:
                if time is None and self._core is not None and type(forecasts) is np.ndarray:
                    # The hot path goes straight to the core.
                    return self._core.update(y, row_values(forecasts, "forecasts", self._columns))
                y, row = read_number(y, "y"), read_row(forecasts, "forecasts", self._columns)
                with self._taking(row):
                    self._step(time, (y, row.values), lambda absent: ...)  # NaN rows, then the row

        def run(self, y, forecasts, *, time=None, progress=None):
            with self._recoverable():       # holds the lock
                table = read_table(forecasts, "forecasts", self._columns)
                batch = gather(read_series(y, "y"), table, time=time)
                with self._taking(table), self._running(batch, progress) as plan:
                    predictions = self._core.run(*plan.arrays, plan.watcher)
            return batch.layout.series(plan.pick(predictions), "prediction")

        def fit(self, y, forecasts, *, time=None, progress=None):
            return self._refit(lambda fresh: fresh.run(y, forecasts, time=time, progress=progress))

Hold `self._lock` in every public method. Check values with `Data.refuse` before `gather`, while row
numbers are still the user's. Keep other learnt things, such as labels, with `_facts` and
`_restore_facts`. `self._timeline`, None until a time arrives, gives `seasons()`, `upcoming(...)`
and `times_of(rows)`; `_rows_until(time)` serves `predict(time=...)`. `load` finds a class by its
name in the package.
"""

import inspect
import os
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from math import inf
from typing import TYPE_CHECKING, Any, ClassVar, Generic, NoReturn, Self, TypeVar

import numpy as np

from analogon._core import Lock, allocation_limit
from analogon._data import labels, storage
from analogon._data.batch import Batch, Plan, plan_for
from analogon._data.errors import InputError, Message
from analogon._data.inputs import Columns, Data, Floats, Integers, is_null
from analogon._data.stamps import Clock, Timestamps, read_stamp, restored_clock
from analogon._data.timeline import BETWEEN, TOO_FAR, TOO_OLD, Timeline, differing, with_undated
from analogon._progress import Progress, reporting
from analogon._sequential import locks
from analogon._sequential.migration import migrated

if TYPE_CHECKING:
    from analogon._core._sequential import Sequential

MAX_COLUMNS = 100_000
MAX_ABSENT_CELLS = 100_000_000  # in the gaps of one call


Core = TypeVar("Core", bound="Sequential")


class SequentialModel(Generic[Core]):
    """A model that predicts and then learns, one row at a time."""

    _ALGORITHM: ClassVar[int]  # the core's version of its cache
    _REMEDY: ClassVar[str] = "refit it on the corrected data"  # for a period that has changed
    _lock: Lock | locks.StandIn

    def __init__(self) -> None:
        locks.protect(self)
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

    # What a subclass supplies.

    def _settings(self) -> dict[str, Any]:
        raise NotImplementedError

    @classmethod
    def _from_settings(cls, settings: Mapping[str, Any]) -> Self:
        return cls(**settings)

    def _new_core(self, columns: Columns) -> Core:
        raise NotImplementedError

    def _recall(self, rows: Integers) -> Floats:
        raise NotImplementedError

    def _facts(self) -> dict[str, Any]:
        """What was learnt outside the core, as JSON values.

        Here and in `_settings`, a list under the key "labels" may hold any labels.
        """
        return {}

    def _restore_facts(self, facts: Mapping[str, Any]) -> None:
        """Takes the untrusted `_facts()` of a saved model, before its core is made."""

    def _check_restored(self) -> None:
        """Raises a ValueError if the restored facts and core do not fit each other."""

    def _expect(self, clock: Clock, first: int, last: int) -> None:
        """Hears of rows in a time zone, between those instants, before they are learnt."""

    # Learning.

    @property
    def n_rows(self) -> int:
        """The rows learnt so far, absent periods included."""
        with self._lock:
            return 0 if self._core is None else int(self._core.rows)

    @contextmanager
    def _taking(self, table: Data | None) -> Iterator[None]:
        """Makes the core if there is none, and notes the columns, unless no row is then learnt."""
        before = self._core, self._columns
        rows = 0 if self._core is None else self._core.rows
        columns = Columns.after(self._columns, table) if table else self._columns or Columns(0)
        if self._core is None:
            if columns.count > MAX_COLUMNS:
                raise ValueError(f"there are {columns.count} columns; give at most {MAX_COLUMNS}")
            self._core = self._new_core(columns)
        self._columns = columns
        try:
            yield
        except MemoryError:
            self._abandon()
            raise
        finally:
            if self._core.rows == rows:
                self._core, self._columns = before

    def _abandon(self) -> None:
        """Memory ran out in the core, which may have learnt part of a row."""
        self._lock = locks.StandIn(self, _refuse_abandoned)

    @contextmanager
    def _recoverable(self) -> Iterator[None]:
        """Holds the lock for a run. If memory runs out, the model goes back to how it was.

        That takes a copy of its state, so it is done only where allocations are likely to fail:
        under a limit of the process. The copy is read at the next call, when there may be room.
        """
        with self._lock:
            new = self._core is None
            before = self._snapshot() if not new and allocation_limit() < inf else None

            def go_back(model: Self) -> None:
                model._core = model._timeline = None
                model._become(model._restored(*before) if before else model._fresh())

            try:
                yield
            except MemoryError:
                if new or before:
                    self._lock = locks.StandIn(self, go_back)
                raise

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
        instant, local_time, clock = read_stamp(time)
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
            stamps = Timestamps(np.array([instant]), np.array([local_time]), clock)
            self._sent_again(np.array([row]), stamps, sent)
            return False
        finally:
            self._close(core, timeline, clock, end)

    def _check_gaps(self, absent: int) -> None:
        if absent * self._known.count > MAX_ABSENT_CELLS:
            raise InputError(
                "time",
                f"leaves {absent:,} periods absent, too many for {self._known.count:,} "
                "columns; correct it, or refit on the later rows",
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
        instant, local_time, clock = read_stamp(time)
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
            read_stamp(time)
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
        stamps, end, plan = batch.stamps, self._live.rows, Plan(batch.arrays)
        timeline = self._timeline if stamps is None else self._timeline_for(stamps.clock)
        try:
            if stamps is not None and timeline is not None:
                rows = timeline.plan(stamps, self._live.first_row, end)
                repeated = int(np.count_nonzero(rows < end))
                self._check_gaps(int(rows[-1]) - end - (len(rows) - repeated - 1))
                plan = plan_for(batch.arrays, repeated, rows[repeated:] - end)
                self._timeline = timeline
            with reporting(progress, len(plan.arrays[0])) as watcher:
                if stamps is not None and plan.repeated:
                    sent = np.column_stack([a[:repeated] for a in batch.arrays if a is not None])
                    self._sent_again(rows[:repeated], stamps[:repeated], sent)
                if timeline and stamps and stamps.clock.zone is not None:
                    self._expect(self._zoned(timeline, stamps.clock), *stamps.instants[[0, -1]])
                self._in_run = True
                yield replace(plan, watcher=watcher)
        finally:
            self._in_run = False
            if timeline is not None:
                self._close(self._live, timeline, stamps.clock if stamps else timeline.clock, end)

    def _sent_again(self, rows: Integers, stamps: Timestamps, sent: Floats) -> None:
        """Refuses periods sent again unless they are unchanged or too old to compare."""
        kept, placed = np.full(sent.shape, np.nan), with_undated(rows)
        kept[placed >= 0] = self._recall(placed[placed >= 0])
        self._refuse_changes(rows, stamps, sent, kept)

    def _refuse_changes(
        self, rows: Integers, stamps: Timestamps, sent: Floats, kept: Floats
    ) -> None:
        changed = differing(sent, kept)
        changed[rows == TOO_OLD] = False
        if changed.any():
            at, column = np.argwhere(changed)[0]
            absent = rows[at] == BETWEEN and np.isnan(kept[at]).all()
            before = "a gap" if absent else self._shown(kept[at, column], column)
            name = self._column_name(column - sent.shape[1] + self._known.count)
            fault = (
                f"{stamps.clock.text(stamps.instants[at])} was sent again with {name} changed from "
                f"{before} to {self._shown(sent[at, column], column)}; a model cannot unlearn, so "
            )
            raise InputError("time", Message(fault, self._REMEDY))

    def _shown(self, value: float, column: int) -> str:
        """A value in a column of `_recall`, for a message."""
        return repr(float(value))

    def _column_name(self, place: int) -> str:
        names = self._known.names
        return "y" if place < 0 else f"column {names[place] if names else int(place)!r}"

    def _refit(self, learn: Callable[[Self], object]) -> Self:
        """Becomes a fresh model that `learn` has taught, unless that raises."""
        with self._lock:
            self._check_idle()
            fresh = self._fresh()
            learn(fresh)
            self._become(fresh)
        return self

    def _become(self, other: Self) -> None:
        self.__dict__.update({**other.__dict__, "_lock": self._lock})

    def _fresh(self) -> Self:
        """A model with the same settings that has learnt nothing."""
        return self._from_settings(self._settings())

    # Saving.

    def _snapshot(self) -> tuple[dict[str, Any], storage.Arrays]:
        with self._lock:
            header: dict[str, Any] = {
                "format": storage.FORMAT,
                "model": next(c for c in type(self).__mro__ if _is_public(c)).__name__,
                "algorithm": self._ALGORITHM,
                "settings": self._settings(),
                "facts": self._facts(),
                "columns": self._columns and self._columns.count,
                "names": self._columns and self._columns.names and list(self._columns.names),
                "clock": None,
            }
            arrays = {} if self._core is None else self._core.state()
            if self._timeline is not None and "time.dates" in arrays:
                header["clock"] = list(self._timeline.clock)
        return header, arrays

    @classmethod
    def _restored(cls, header: Mapping[str, Any], arrays: storage.Arrays) -> Self:
        header, arrays = migrated(header, arrays)
        if header["algorithm"] != cls._ALGORITHM:
            # Without its cache, the core learns the kept rows again.
            arrays = {name: a for name, a in arrays.items() if not name.startswith("cache.")}
        model = cls._from_settings(header["settings"])
        model._restore_facts(header["facts"])
        if (count := header["columns"]) is not None:
            names = tuple(header["names"]) if header["names"] else None
            valid = type(count) is int and 0 <= count <= MAX_COLUMNS
            if not valid or (names and not len(names) == len(set(names)) == count):
                raise ValueError("its columns do not fit their names")
            model._columns = Columns(count, names)
            model._core = model._new_core(model._columns)
            model._core.restore(arrays)
        if (header["clock"] is not None) != ("time.dates" in arrays):
            raise ValueError("its kind of time does not fit its times")
        if header["clock"] is not None:
            if model._core is None:
                raise ValueError("it has times, but no rows")
            model._timeline = Timeline(restored_clock(header["clock"]), model._core.timeline)
        model._check_restored()
        return model

    def _file_content(self) -> tuple[dict[str, Any], storage.Arrays]:
        header, arrays = self._snapshot()
        return storage.with_labels(header, labels.to_json), arrays

    def save(self, path: str | os.PathLike[str]) -> None:
        """Writes the model to exactly this path, atomically. `analogon.load` reads it back."""
        storage.write(path, *self._file_content())

    def __reduce__(self) -> tuple[Any, ...]:
        return _unpickle, (type(self), *self._snapshot())

    def __repr__(self) -> str:
        parts = []
        for name, parameter in inspect.signature(type(self)).parameters.items():
            value = getattr(self, name, parameter.default)
            if repr(value) != repr(parameter.default):
                parts.append(f"{name}={value!r}")
        rows = f" after {self.n_rows:,} rows" if self.n_rows else ""
        return f"{type(self).__name__}({', '.join(parts)}){rows}"


def _refuse_abandoned(model: object) -> NoReturn:
    raise RuntimeError(
        "memory ran out while this model was learning a row, so it cannot go on; "
        "load a saved model or make a new one, and set max_history to bound its size"
    )


def _is_public(model_class: type) -> bool:
    return model_class.__module__.startswith("analogon.")


def _unpickle(
    model_class: type[SequentialModel[Core]], header: Mapping[str, Any], arrays: storage.Arrays
) -> SequentialModel[Core]:
    return model_class._restored(header, arrays)
