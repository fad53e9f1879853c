"""How rows reach a Forecaster's core: labels, holidays, changes of the clock and corrections."""

from collections.abc import Callable, Hashable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from math import nan
from typing import Any

import numpy as np
from numpy.typing import NDArray

from analogon import _core
from analogon._core.forecast import Forecaster as Core
from analogon._data.batch import Batch, Plan, gather
from analogon._data.clock_changes import clock_changes, years_around
from analogon._data.errors import REFIT, InputError, Message, Setting
from analogon._data.inputs import Columns, Data, Floats, Integers, read_row, read_series, read_table
from analogon._data.labels import Labels
from analogon._data.timeline import Timeline
from analogon._data.timestamps import Clock, Timestamps, read_timestamp, read_timestamps
from analogon._forecaster import categories
from analogon._forecaster.categories import Categories, Category
from analogon._forecaster.grids import USE_PRIOR
from analogon._forecaster.holidays import NO_HOLIDAY, OFFSETS, SPACINGS, Holidays, holiday_names
from analogon._forecaster.revision import Record, corrected, record_of
from analogon._progress import Progress
from analogon._sequential.base import SequentialModel
from analogon.rules import Rule

_NO_INPUTS = np.empty(0)
_HOLIDAY_PLACES = range(-len(OFFSETS), 0)


class Learner(SequentialModel[Core]):
    """The half of a Forecaster that takes rows.

    The core's inputs are the user's columns, with numbers for labels, and then the holidays'.
    """

    _REMEDY = Message(
        "give ",
        Setting("revise", True),
        " to relearn from the kept rows, or ",
        REFIT,
    )
    rule: Rule | None
    past_only: tuple[Hashable, ...] | None

    def __init__(self, holidays: Holidays | None) -> None:
        super().__init__()
        self.holidays = holidays
        self._hidden = _HOLIDAY_PLACES if holidays else range(0)
        self._categories = {place: Category(Labels([NO_HOLIDAY])) for place in self._hidden}
        self._clock_years: tuple[int, int] | None = None  # whose changes the core has been told

    @property
    def categorical_inputs(self) -> tuple[Hashable, ...]:
        """The names or positions of the columns of X that are taken as labels."""
        with self._lock:
            names = (self._columns.names or range(self._columns.count)) if self._columns else ()
            return tuple(name for place, name in enumerate(names) if place in self._categories)

    def _past_only_flags(self, columns: Columns) -> list[bool]:
        raise NotImplementedError

    def _has_prior(self) -> bool:
        raise NotImplementedError

    # One row, and many.

    def _update(self, y: float, x: Any, time: Any, revise: bool) -> None:
        self._check_idle()
        plain = not (revise or self._categories)
        if plain and x is None and self._columns is not None and not self._columns.count:
            self._learn(y, _NO_INPUTS, time)
            return
        if x is None and y != y:
            if self._core is None and self.past_only:
                raise InputError(
                    "x", "is missing; give the first row's inputs, with NaN if unknown"
                )
            x = np.full(self._known.count, nan) if self._core else None
        given = self._inputs(read_row, x, "x")
        time = self._time_of(time, given)
        if plain and given is not None and given.values.dtype.kind == "f":
            with self._taking(check_size(given)):
                self._learn(y, given.values, time)
            return
        with self._teaching():
            row = self._numbered(given)
            if revise and time is not None:
                sent = np.hstack([y, row.values if row else _NO_INPUTS])
                if self._revise(read_timestamps([time]), sent[np.newaxis]):
                    row = self._numbered(given)
            with self._taking(row):
                self._learn(y, row.values if row else _NO_INPUTS, time)

    def _learn(self, y: float, given: Floats, time: Any) -> None:
        def learn(absent: int) -> None:
            core, inputs = self._core, given
            assert core is not None
            if self.holidays:
                names = self._holidays_ahead(core.rows + absent, 1, time, needed=True)
                inputs = self._with_holidays(given[np.newaxis], names, learning=True)[0]
            if absent:
                core.check(y, inputs)
                skip(core, absent)
            core.update(y, inputs)

        self._step(time, (y, given), learn)

    @contextmanager
    def _learning(
        self, y: Any, X: Any, time: Any, progress: Progress, revise: bool = False
    ) -> Iterator[tuple[Batch, Plan, tuple[Floats, Floats]]]:
        """Yields the checked rows, and the outcomes and inputs that the core is to learn."""
        self._check_idle()
        outcomes, given = read_series(y, "y"), self._inputs(read_table, X, "X")
        check_size(outcomes, getattr(self.rule, "bound", None))
        with self._teaching():
            settled = categories.counts_of(self._categories)
            table = self._numbered(given)
            batch = gather(outcomes, table, time=time)
            if revise and batch.timestamps is not None:
                sent = np.column_stack([array for array in batch.arrays if array is not None])
                if self._revise(batch.timestamps, sent):
                    settled = categories.counts_of(self._categories)
                    batch = gather(outcomes, self._numbered(given), time=time)
            with self._taking(table), self._running(batch, progress) as plan:
                rows = len(plan.arrays[0])
                inputs = np.empty((rows, 0)) if table is None else plan.arrays[1]
                if self.holidays:
                    names = self._holidays_of(batch.timestamps, plan)
                    inputs = self._with_holidays(inputs, names, learning=True)
                # Labels were numbered as given, and the rows have since been put in time order.
                categories.renumber(inputs, self._categories, settled)
                yield batch, plan, (plan.arrays[0], inputs)

    @contextmanager
    def _teaching(self) -> Iterator[None]:
        """Takes back new labels unless a row is learnt, and a relearning if anything fails."""
        core, rows, counts = self._core, self.n_rows, categories.counts_of(self._categories)
        before = core, self._columns, self._timeline, self._categories, self._clock_years
        failed = True
        try:
            yield
            failed = False
        finally:
            relearnt = core is not None and self._core is not core
            if failed if relearnt else self.n_rows == rows:
                self._core, self._columns, self._timeline, self._categories = before[:4]
                self._clock_years = before[4] if relearnt or core is None else self._clock_years
                for place, count in counts.items():
                    self._categories[place].labels.keep_first(count)

    # Inputs.

    def _inputs(self, reader: Callable[..., Data], given: Any, argument: str) -> Data | None:
        if given is not None:
            return reader(given, argument, self._columns, raw=True)
        if self._columns is not None and self._columns.count:
            raise InputError(
                argument,
                f"is missing, and the model has learnt from {self._columns.count} "
                "columns of side information; give them, with NaN where one is unknown",
            )
        return None

    def _numbered(self, given: Data | None) -> Data | None:
        """Rows that are to be learnt, as floats. Their labels are remembered."""
        if given is None:
            return None
        found = self._new_categories(given)
        self._categories = self._categories | found if found else self._categories
        data = check_size(categories.numbered(given, self._categories, learning=True))
        if found and self._core is not None:
            self._relearn(record_of(self._core))
        return data

    def _numbered_ahead(self, given: Data) -> Data:
        """Rows that are to be forecast, as floats. The model remembers nothing of them."""
        found = self._new_categories(given)
        known = self._categories | found if found else self._categories
        data = check_size(categories.numbered(given, known, learning=False))
        if found:
            data.values[..., list(found)] = nan
        return data

    def _new_categories(self, given: Data) -> Categories:
        """The columns that turn out to hold labels. One that has had a number cannot."""
        found = categories.new_categories(given, self._categories)
        if found and (core := self._core) is not None:
            held = core.recall(np.arange(core.first_held, core.rows))[:, 1:]
            found = {at: found[at] for at in found if np.isnan(held[:, at]).all()}
        if not found:
            return found
        past_only = self._past_only_flags(Columns.after(self._columns, given))
        for place in [at for at in found if past_only[at] or not self._has_prior()]:
            # Categories that are numbers can still serve as numbers, and other values are refused.
            del found[place]
            table = replace(given, values=np.atleast_2d(given.values))
            text = np.zeros(table.values.shape, bool)
            text[:, place] = [isinstance(cell, str) for cell in table.values[:, place]]
            prior = Message("needs the prior, so ", USE_PRIOR)
            need = "must be known ahead" if past_only[place] else prior
            table.refuse(text, Message("give numbers here: a column of text ", need))
        return found

    def _recall(self, rows: Integers) -> Floats:
        """Without the holidays, whose dates a later version of their package may change."""
        return self._live.recall(rows)[:, : 1 + self._known.count]

    def _shown(self, value: float, column: int) -> str:
        if column and (category := self._categories.get(column - 1)) and value == value:
            return repr(category.labels.known[int(value)])
        return super()._shown(value, column)

    # Holidays.

    def _holidays_at(self, local_times: Integers) -> NDArray[Any]:
        assert self.holidays is not None
        earlier = self._timeline.core.latest(SPACINGS)[1] if self._timeline else local_times[:0]
        return holiday_names(self.holidays, local_times, earlier)

    def _holidays_ahead(
        self, row: int, count: int, time: Any = None, *, needed: bool = False
    ) -> NDArray[Any]:
        """Those of `count` rows from `row`, whose time may be given; None without a calendar."""
        timeline, names = self._timeline, np.full((count, len(OFFSETS)), None)
        if time is not None and count == 1:
            _, local_time, clock = read_timestamp(time)
            check_dates(clock, needed)
            return self._holidays_at(np.array([local_time])) if clock.dates else names
        check_dates(timeline.clock if timeline else None, needed and count > 0)
        if timeline is None or (instants := timeline.upcoming(row, count)) is None:
            return names
        return self._holidays_at(timeline.clock.local_times(instants))

    def _holidays_of(self, timestamps: Timestamps | None, plan: Plan) -> NDArray[Any]:
        """Those of the rows of a run; None for an absent period."""
        count = len(plan.arrays[0])
        if timestamps is None:
            return self._holidays_ahead(self._live.rows, count, needed=True)
        check_dates(timestamps.clock, True)
        names = np.full((count, len(OFFSETS)), None)
        places = slice(None) if plan.places is None else plan.places
        names[places] = self._holidays_at(timestamps.local_times[plan.repeated :])
        return names

    def _with_holidays(self, inputs: Floats, names: NDArray[Any], *, learning: bool) -> Floats:
        hidden = [self._categories[at].numbers(names[:, at], learning) for at in self._hidden]
        return np.column_stack([inputs, *hidden])

    # Changes of the clock.

    def _expect(self, clock: Clock, first: int, last: int) -> None:
        if not isinstance(clock.zone, str):
            return
        years = years_around(first, last)
        if self._clock_years is None or self._clock_years[1] < years[1]:
            years = (self._clock_years or years)[0], years[1]
            self._live.expect(clock_changes(clock.zone, *years))
            self._clock_years = years

    # Corrections.

    def _revise(self, timestamps: Timestamps, sent: Floats) -> bool:
        """Takes any changes to periods that it has learnt. Call it inside `_teaching`."""
        if self._timeline is None:
            return False
        record = corrected(self._live, self._timeline, timestamps, sent)
        if record is None:
            return False
        # A fresh fit would number the labels in the order of the corrected rows.
        self._categories = categories.restored(categories.described(self._categories))
        inputs = record.values[:, 1:]
        if self.holidays:
            local_times, dated = record.times[:, 1], record.times[:, 2] - self._live.first_held
            names = holiday_names(self.holidays, local_times, local_times[:0])
            given = inputs[dated, : self._known.count]
            inputs[dated] = self._with_holidays(given, names, learning=True)
        categories.renumber(inputs, self._categories, dict.fromkeys(self._hidden, 1))
        self._relearn(record)
        return True

    def _relearn(self, record: Record) -> None:
        """Puts a new core in place of the old, which is left as it was."""
        slots = categories.slots_for(self._categories, record.values.shape[1] - 1)
        self._core = self._live.revised(*record, slots)
        if self._timeline is not None:
            self._timeline = Timeline(self._timeline.clock, self._core.timeline)

    # Saving.

    def _facts(self) -> dict[str, Any]:
        years = self._clock_years and list(self._clock_years)
        return {"labels": categories.described(self._categories), "clock_years": years}

    def _restore_facts(self, facts: Mapping[str, Any]) -> None:
        self._categories = categories.restored(facts["labels"])
        if facts["clock_years"] is not None:
            first, last = map(int, facts["clock_years"])
            self._clock_years = first, last

    def _check_restored(self) -> None:
        places = {*self._hidden, *range(self._columns.count if self._columns else 0)}
        if not set(self._hidden) <= self._categories.keys() <= places:
            raise ValueError("its labels do not fit its columns")
        if self._categories and self._core is not None:
            held = record_of(self._core).values[:, 1:]
            for place, count in categories.counts_of(self._categories).items():
                if not (np.isin(held[:, place], range(count)) | np.isnan(held[:, place])).all():
                    raise ValueError("its rows do not fit its labels")


def check_dates(clock: Clock | None, needed: bool) -> None:
    if needed and (clock is None or not clock.dates):
        raise InputError(
            "holidays",
            Message(
                "needs the dates of the rows, and they have none; give them dates, or leave out ",
                Setting("holidays"),
            ),
        )


def check_size(data: Data, bound: float | None = None) -> Data:
    """Names the first value that the core would refuse."""
    limit = _core.forecast.LARGEST_VALUE
    advice = f"give numbers up to {limit:g} in size"
    if bound is not None:
        limit, advice = bound, f"the rule's bound is {bound:g}, so give a larger one, or none"
    if np.count_nonzero(large := np.abs(data.values) > limit):
        cells = data if data.argument != "x" else replace(data, values=np.atleast_2d(data.values))
        cells.refuse(large.reshape(cells.values.shape), advice)
    return data


def skip(core: Core, rows: int) -> None:
    """Lets that many periods pass with nothing observed."""
    core.fit(np.full(rows, nan), np.full((rows, len(core.past_only)), nan), None)
