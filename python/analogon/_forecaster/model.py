"""Forecasts a series of numbers."""

import sys
from collections.abc import Mapping
from importlib import import_module
from importlib.util import find_spec
from math import inf, nan
from typing import Any, Self

import numpy as np

from analogon import _core
from analogon._arguments import Experts, HolidaySource, Limits, Names, Numbers
from analogon._core.forecast import Forecaster as Core
from analogon._data.batch import Batch, Plan
from analogon._data.errors import InputError, Message
from analogon._data.inputs import (
    Columns,
    Data,
    Floats,
    read_count,
    read_number,
    read_row,
    read_table,
    row_values,
)
from analogon._data.labels import from_json, to_json
from analogon._data.outputs import Layout
from analogon._forecaster import arguments
from analogon._forecaster.categories import slots_for
from analogon._forecaster.explanation import ForecastExplanation, explanation_of
from analogon._forecaster.future import is_table, read_ahead, rows_for
from analogon._forecaster.grids import USE_PRIOR, grids_for, to_core
from analogon._forecaster.holidays import read_holidays
from analogon._forecaster.learning import Learner, skip
from analogon._forecaster.outliers import LazyOutliers, Outliers, outliers_of
from analogon._forecaster.results import Forecast, places_of
from analogon._forecaster.run import ForecastRun, PastForecasts
from analogon._progress import Progress
from analogon.experts import Grid, Prior
from analogon.rules import MLPoly, Randomized, Rule, checked_rule

MAX_RESULT_CELLS = 500_000_000  # forecasts and quantiles of one run: 4 GB
_SHOWN_ROWS = 400  # of history, that a forecast keeps for its picture
_LIBRARIES = (None, "pandas", "polars", "pyarrow")
_NO_INPUTS = np.empty(0)
_PLAIN_ROWS = (np.ndarray, list, dict)
_OPTIONS = ("season", "horizon", "quantiles", "max_history")  # saved under their own names


class Forecaster(Learner):
    """Forecasts a series from its own past and from side information, with nothing to tune.

    Args:
        experts: "auto", the most accurate; "fast", for tight loops; "partition", "kernel",
            "nearest" or "correlation", one family on its reference grid; or a list of such names
            and of grids from `analogon.experts`.
        rule: how the experts are mixed; see `analogon.rules`. The default is ML-Poly on errors
            measured in their recent size.
        season: one period in rows, or several; it need not be whole. Left out, it is taken from
            the dates; 1 says that they have none. The model also looks for seasons in the past
            data, and `seasons` gives those in use.
        horizon: how many rows ahead to forecast.
        quantiles: levels between 0 and 1, such as (0.05, 0.95) for a central 90% interval.
        past_only: the names or positions of the columns of X that are not known ahead. They are
            used only up to a forecast's origin.
        max_history: the most rows to keep, for a process that never stops. None keeps all.
        holidays: a country such as "US", a region such as "DE-BY", or a mapping or frame of dates
            and their names. The rows need dates.
        bounds: the least and the most that a forecast may be. Either may be None; the low one is
            then 0 if the series shows such a floor, and -inf frees it.

    X may hold text and categorical columns. NaN or null marks a missing outcome or input. Before
    the first outcome, every forecast is 0.

    >>> forecaster = Forecaster(season=3, horizon=3).fit([1.0, 5.0, 2.0] * 20)
    >>> forecaster.forecast().mean.round(1)
    array([1., 5., 2.])
    """

    _ALGORITHM = Core.ALGORITHM

    def __init__(
        self,
        experts: Experts = "auto",
        rule: Rule | None = None,
        *,
        season: Numbers = None,
        horizon: int = 1,
        quantiles: Numbers = None,
        past_only: Names = None,
        max_history: int | None = None,
        holidays: HolidaySource = None,
        bounds: Limits = None,
    ) -> None:
        super().__init__(read_holidays(holidays))
        self._grids = grids_for(experts)
        self.experts = experts if isinstance(experts, str) else list(self._grids)
        self.rule = None if rule is None else checked_rule(rule, MLPoly())
        self._given_seasons = given = arguments.read_seasons(season)
        self._seasons = tuple(period for period in given if period > 1)
        self.season = given[0] if len(given) == 1 else given or None
        self.horizon = read_count(horizon, "horizon", 1, _core.forecast.MAX_HORIZON)
        self._levels = arguments.read_levels(quantiles)
        self.quantiles = self._levels or None
        self.past_only = arguments.read_past_only(past_only) or None
        self.max_history = (
            None if max_history is None else read_count(max_history, "max_history", 16)
        )
        self.bounds = arguments.read_bounds(bounds)
        if self.holidays and not self._has_prior():
            raise InputError("holidays", Message("needs the prior; ", USE_PRIOR))
        if isinstance(self.rule, Randomized):
            raise InputError("rule", "is Randomized, which is for labels; give another, or none")
        self._saved_flags: list[bool] | None = None
        self._library: str | None = None  # of the last run's frames, in which forecasts are given

    @property
    def seasons(self) -> tuple[float, ...]:
        """The seasons in use: given, taken from the dates, or found in the past data."""
        with self._lock:
            whole = set(self._core.seasons() if self._core else ())
        found = whole - {int(period + 0.5) for period in self._seasons}
        return tuple(sorted({*self._seasons, *found}))

    @property
    def outliers(self) -> Outliers:
        """The kept rows that count as outliers now, as `rows`, `times` and `values`."""
        with self._lock:
            return self._outliers_from(0).get()

    def _outliers_from(self, row: int) -> LazyOutliers:
        core, timeline = self._core, self._timeline
        if core is None:
            return LazyOutliers(Outliers(np.empty(0, np.int64), None, np.empty(0)))
        rows = range(row, core.rows)

        def find() -> Outliers:
            with self._lock:
                return outliers_of(core, timeline, rows)

        return LazyOutliers(find)

    def predict(self, x: Any = None, *, time: Any = None) -> float:
        """The forecast of the next row, given its side information. Changes nothing.

        A `time` later than the next period looks across the gap, on a copy of the model.
        """
        if time is None and (forecast := self._lock.predict(x)) is not NotImplemented:
            return forecast  # type: ignore[no-any-return]
        with self._lock:
            core = self._core
            plain = x is None or (type(x) in _PLAIN_ROWS and not self._categories)
            if plain and core is not None and (time is None or not self._rows_until(time)):
                try:
                    row = _NO_INPUTS if x is None else row_values(x, "x", self._known)
                    forecast = core.predict(row)
                except ValueError:
                    pass  # the long way fills in past-only columns, or names the cause
                else:
                    if time is None:
                        self._open_shortcut()
                    return forecast
            core, inputs, _ = self._facing(x, time)
            return core.predict(inputs[0])

    def _open_shortcut(self) -> None:
        if not self._categories:
            self._live.open_shortcut(self._lock, self._known.names or ())

    def surprise(self, value: Any, x: Any = None, *, time: Any = None) -> float:
        """How likely a next value as far out as this was, on either side. Changes nothing.

        On ordinary rows it is below p a share p of the time. A slow departure lowers it too.
        """
        with self._lock:
            if not self._has_prior():
                raise ValueError(Message("surprise needs the prior; ", USE_PRIOR))
            core, inputs, _ = self._facing(x, time)
            return float(core.surprise(read_number(value, "value"), inputs[0]))

    def explain(self, x: Any = None, *, time: Any = None, step: int = 1) -> ForecastExplanation:
        """Why the forecast `step` rows ahead is what it is: its parts, and its precedents.

        `x` and `time` are as for `predict`, or else as for `forecast`, with rows up to that step.
        """
        step = read_count(step, "step", 1, self.horizon)
        with self._lock:
            if x is not None and (step > 1 or is_table(x)):
                core, inputs, table = self._coming(x, time, step, self.horizon)
                time = None
            else:
                core, inputs, table = self._facing(x, time, step)
            names = (self._columns and self._columns.names) or table.names
            holidays = self._holidays_ahead(core.rows, step, time)[-1] if self.holidays else ()
            return explanation_of(core, inputs, self._timeline, names, list(holidays))

    def _facing(self, x: Any, time: Any, count: int = 1) -> tuple[Core, Floats, Data]:
        """A core whose next row is at `time`, its inputs for `count` rows, and x as read."""
        if self._core is None:
            row = Data("x", np.empty(0)) if x is None else read_row(x, "x", raw=True)
            columns = Columns.after(None, row)
            core = self._new_core(columns, None if x is not None else [])
        else:
            core, columns = self._core, self._known
            row = read_ahead(x, "x", columns, self._past_only_flags(columns))
        row = self._numbered_ahead(row)
        time = self._time_of(time, row)
        if absent := self._rows_until(time):
            self._check_gaps(absent)
            core = self._new_core(columns)
            core.restore(self._live.state())
            skip(core, absent)
        inputs = row.values[np.newaxis].repeat(count, axis=0)
        return core, self._with_coming_holidays(core, inputs, time), row

    def _coming(self, X: Any, time: Any, count: int, most: int = 0) -> tuple[Core, Floats, Data]:
        """A core, its inputs for the next `count` rows, and X as read."""
        core, columns = self._core, self._columns
        if core is None or columns is None:
            columns = Columns(0) if X is None else Columns.after(None, read_table(X, "X", raw=True))
            core = self._new_core(columns, [False] * columns.count)
        table = read_ahead(X, "X", columns, core.past_only[: columns.count], count)
        table = self._numbered_ahead(table)
        inputs = table.values
        if X is not None or time is not None:
            kept = range(core.first_row, core.rows)
            inputs = rows_for(table, time, count, self._timeline, kept, most)
        return core, self._with_coming_holidays(core, inputs), table

    def _with_coming_holidays(self, core: Core, inputs: Floats, time: Any = None) -> Floats:
        if not self.holidays:
            return inputs
        names = self._holidays_ahead(core.rows, len(inputs), time)
        return self._with_holidays(inputs, names, learning=False)

    def forecast(self, X: Any = None, *, time: Any = None, horizon: int | None = None) -> Forecast:
        """The forecasts of the coming rows. Changes nothing.

        Args:
            X: the side information of those rows; past-only columns may be left out. If it has
                dates, the forecast's periods are picked from it.
            time: the times of the rows of X, if it does not carry them.
            horizon: fewer rows than the model's horizon.
        """
        count = read_count(self.horizon if horizon is None else horizon, "horizon", 1, self.horizon)
        with self._lock:
            core, inputs, table = self._coming(X, time, count)
            means, quantiles, distributions = core.forecast(inputs)
            shown = np.arange(max(core.first_row, core.rows - _SHOWN_ROWS), core.rows)
            return Forecast(
                means,
                quantiles[:, places_of(self._levels)],
                self._levels,
                self._layout_ahead(core.rows, count, table.library),
                history=core.recall(shown)[:, 0],
                history_times=self._timeline.array_of(shown) if self._timeline else None,
                first_row=core.rows,
                distributions=distributions,
                outliers=self._outliers_from(0),
            )

    def _layout_ahead(self, end: int, count: int, library: Any) -> Layout:
        if library is None and (name := self._library):
            library = sys.modules.get(name) or (find_spec(name) and import_module(name))
        instants = self._timeline.upcoming(end, count) if self._timeline else None
        if self._timeline is not None and instants is not None:
            return self._timeline.layout(instants, library)
        indexed = hasattr(library, "RangeIndex")
        return Layout(library, library.RangeIndex(end, end + count) if indexed else None)

    def update(self, y: Any, x: Any = None, *, time: Any = None, revise: bool = False) -> None:
        """Learns one outcome and its side information. For a missing row, `update(None)`.

        With `revise`, a changed value or a filled gap at a `time` that the model has passed is
        taken, and the model relearns from its kept rows. If that fails, it stays as it was.
        """
        try:
            if time is None and self._lock.update(y, x) is None:
                return
        except MemoryError:
            self._abandon()
            raise
        with self._lock:
            self._update(read_number(y, "y"), x, time, revise)
            if time is None:
                self._open_shortcut()

    def run(
        self,
        y: Any,
        X: Any = None,
        *,
        time: Any = None,
        progress: Progress = None,
        revise: bool = False,
    ) -> ForecastRun:
        """Predicts and then learns each row, going on from the current state.

        The forecast of row t made h rows earlier uses y up to t - h, and X up to t. With `revise`,
        changes to periods that were sent before are taken first, as by `update`.
        """
        with self._recoverable():
            with self._learning(y, X, time, progress, revise) as (batch, plan, arrays):
                first = self._live.rows
                try:
                    made = self._backtest(arrays, plan)
                finally:
                    self._note_library(batch, first)
            outliers = self._outliers_from(first)
        picking = Plan((), plan.repeated, plan.places)
        outcomes = batch.arrays[0].copy()
        return ForecastRun(outcomes, made, picking, self._levels, batch.layout, outliers)

    def _backtest(self, arrays: tuple[Floats, Floats], plan: Plan) -> PastForecasts:
        rows, levels = len(arrays[0]), len(self._levels)
        if (cells := rows * self.horizon * (1 + levels)) > MAX_RESULT_CELLS:
            raise ValueError(
                f"the result would hold {cells:,} numbers, and the limit is "
                f"{MAX_RESULT_CELLS:,}; use fit, which keeps none, or run the rows in parts"
            )
        if self._live.has_prior:
            return PastForecasts(self.horizon, self._live.backtest(*arrays, plan.watcher))
        tables = np.empty((rows, self.horizon)), np.empty((rows, self.horizon * levels))
        self._live.run(*arrays, *tables, plan.watcher)
        return PastForecasts(self.horizon, tables)

    def fit(self, y: Any, X: Any = None, *, time: Any = None, progress: Progress = None) -> Self:
        """Forgets everything, learns each row, and returns the model."""

        def learn(fresh: Self) -> None:
            with fresh._learning(y, X, time, progress) as (batch, plan, arrays):
                fresh._live.fit(*arrays, plan.watcher)
                fresh._note_library(batch, 0)

        return self._refit(learn)

    def _note_library(self, batch: Batch, rows_before: int) -> None:
        if self._live.rows > rows_before and batch.layout.library is not None:
            self._library = batch.layout.library.__name__

    # The core, and saving.

    def _has_prior(self) -> bool:
        """The published construction, which a rule with a bound asks for, leaves it out."""
        published = getattr(self.rule, "bound", None) is not None
        return not published and any(isinstance(grid, Prior) for grid in self._grids)

    def _past_only_flags(self, columns: Columns) -> list[bool]:
        if self._core is not None:
            return self._core.past_only[: columns.count]
        return self._saved_flags or arguments.past_only_flags(self.past_only or (), columns)

    def _new_core(self, columns: Columns, past_only: list[bool] | None = None) -> Core:
        if past_only is None:
            past_only = self._past_only_flags(columns)
        if len(past_only) != columns.count:
            raise ValueError("past_only does not fit the columns")
        past_only = past_only + [False] * len(self._hidden)
        low, high = self.bounds or (None, None)
        return Core(
            [to_core(grid) for grid in self._grids],
            self.rule.to_core() if self.rule else None,
            self._seasons,
            self.horizon,
            sorted(self._levels),
            past_only,
            self.max_history or 0,
            self.season is None,
            self.season != 1,
            slots_for(self._categories, len(past_only)),
            nan if low is None else low,
            inf if high is None else high,
        )

    def _settings(self) -> dict[str, Any]:
        holidays: Any = self.holidays
        if isinstance(holidays, dict):
            holidays = {day.isoformat(): name for day, name in holidays.items()}
        return {
            "preset": self.experts if isinstance(self.experts, str) else None,
            "grids": [grid.settings() for grid in self._grids],
            "rule": self.rule and self.rule.settings(),
            "season": list(self._given_seasons),
            "horizon": self.horizon,
            "quantiles": list(self._levels),
            "labels": list(self.past_only or ()),
            "max_history": self.max_history,
            "holidays": holidays,
            "bounds": self.bounds and [to_json(end) for end in self.bounds],
        }

    @classmethod
    def _from_settings(cls, settings: Mapping[str, Any]) -> Self:
        model = cls(
            [Grid.from_settings(grid) for grid in settings["grids"]],
            None if settings["rule"] is None else Rule.from_settings(settings["rule"]),
            past_only=settings["labels"],
            holidays=settings["holidays"],
            bounds=settings["bounds"] and [from_json(end) for end in settings["bounds"]],
            **{name: settings[name] for name in _OPTIONS},
        )
        if isinstance(settings["preset"], str):
            model.experts = settings["preset"]
        return model

    def _fresh(self) -> Self:
        """Without the trip through `_settings`, which takes as long as learning a short series."""
        names = (*_OPTIONS, "past_only", "holidays", "bounds")
        fresh = type(self)(self._grids, self.rule, **{name: getattr(self, name) for name in names})
        fresh.experts = self.experts
        return fresh

    def _facts(self) -> dict[str, Any]:
        past_only = self._core and self._past_only_flags(self._known)
        return {**super()._facts(), "past_only": past_only, "library": self._library}

    def _restore_facts(self, facts: Mapping[str, Any]) -> None:
        super()._restore_facts(facts)
        self._saved_flags = facts["past_only"]
        self._library = _LIBRARIES[_LIBRARIES.index(facts["library"])]
