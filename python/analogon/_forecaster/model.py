"""Forecasts a series of numbers."""

import sys
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from importlib import import_module
from importlib.util import find_spec
from math import nan
from typing import Any, Self

import numpy as np

from analogon import _core
from analogon._data.batch import Batch, Plan, gather
from analogon._data.inputs import (
    Columns,
    Data,
    Floats,
    Integers,
    read_count,
    read_number,
    read_row,
    read_series,
    read_table,
    row_values,
)
from analogon._data.outputs import Layout
from analogon._forecaster import arguments
from analogon._forecaster.explanation import ForecastExplanation, explanation_of
from analogon._forecaster.future import read_ahead, rows_for
from analogon._forecaster.grids import grids_for, to_core
from analogon._forecaster.results import Forecast, places_of
from analogon._forecaster.run import ForecastRun, PastForecasts
from analogon._progress import Progress
from analogon._sequential.base import SequentialModel
from analogon.experts import Grid
from analogon.rules import MLPoly, Randomized, Rule, checked_rule

MAX_RESULT_CELLS = 500_000_000  # forecasts and quantiles of one run: 4 GB
_SHOWN_ROWS = 400  # of history, that a forecast keeps for its picture
_LIBRARIES = (None, "pandas", "polars", "pyarrow")


class Forecaster(SequentialModel):
    """Forecasts a series from its own past and from side information, with nothing to tune.

    Args:
        experts: "auto", the most accurate; "fast", for tight loops; "partition", "kernel",
            "nearest" or "correlation", one family on its reference grid; or a list of such names
            and of grids from `analogon.experts`.
        rule: how the experts are mixed; see `analogon.rules`. The default is ML-Poly on errors
            measured in their recent size.
        season: one period in rows, or several. Left out, it is taken from the dates; 1 says
            that they have none. The model also looks for seasons in the past data, and `seasons`
            gives those in use.
        horizon: how many rows ahead to forecast.
        quantiles: levels between 0 and 1, such as (0.05, 0.95) for a central 90% interval.
        past_only: the names or positions of the columns of X that are not known ahead. They are
            used only up to a forecast's origin.
        max_history: the most rows to keep, for a process that never stops. None keeps all.

    NaN or null marks a missing outcome or input. Before the first outcome, every forecast is 0.

    >>> forecaster = Forecaster(season=3, horizon=3).fit([1.0, 5.0, 2.0] * 20)
    >>> forecaster.forecast().mean.round(1)
    array([1., 5., 2.])
    """

    _ALGORITHM = _core.forecast.Forecaster.ALGORITHM

    def __init__(
        self,
        experts: Any = "auto",
        rule: Rule | None = None,
        *,
        season: Any = None,
        horizon: int = 1,
        quantiles: Any = None,
        past_only: Any = None,
        max_history: int | None = None,
    ) -> None:
        super().__init__()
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
        if isinstance(self.rule, Randomized):
            raise ValueError("rule is Randomized, which is for labels; give another, or none")
        self._saved_flags: list[bool] | None = None
        self._library: str | None = None  # of the last run's frames, in which forecasts are given

    @property
    def seasons(self) -> tuple[int, ...]:
        """The seasons in use: given, taken from the dates, or found in the past data."""
        with self._lock:
            return self._seasons if self._core is None else tuple(self._core.seasons())

    def predict(self, x: Any = None, *, time: Any = None) -> float:
        """The forecast of the next row, given its side information. Changes nothing.

        A `time` later than the next period looks across the gap, on a copy of the model.
        """
        with self._lock:
            core = self._core
            if core is not None and (time is None or not self._rows_until(time)):
                try:
                    if x is None:
                        return core.predict_plain()  # type: ignore[no-any-return]
                    if type(x) in (np.ndarray, list, dict):
                        return core.predict(row_values(x, "x", self._columns))  # type: ignore[no-any-return]
                except ValueError:
                    pass  # the long way fills in past-only columns, or names the cause
            core, row = self._facing(x, time)
            return float(core.predict(row))

    def explain(self, x: Any = None, *, time: Any = None) -> ForecastExplanation:
        """Why `predict` says what it does: the matched moments, their sequels and the weights."""
        with self._lock:
            return explanation_of(*self._facing(x, time), self._timeline)

    def _facing(self, x: Any, time: Any) -> tuple[Any, Floats]:
        """A core whose next row is the one at `time`, and that row's inputs."""
        if self._core is None:
            row = Data("x", np.empty(0)) if x is None else read_row(x, "x")
            columns = Columns.after(None, row)
            core = self._new_core(columns, None if x is not None else [])
        else:
            core, columns = self._core, self._columns
            row = read_ahead(x, "x", columns, core.past_only)
        self._check(row)
        if absent := self._rows_until(self._time_of(time, row)):
            self._check_gaps(absent)
            core = self._new_core(columns, core.past_only)
            core.restore(self._core.state())
            _skip(core, absent)
        return core, row.values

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
            if self._core is None:
                columns = Columns(0) if X is None else Columns.after(None, read_table(X, "X"))
                core = self._new_core(columns, [False] * columns.count)
            else:
                core, columns = self._core, self._columns
            table = read_ahead(X, "X", columns, core.past_only, count)
            self._check(table)
            inputs = table.values
            if X is not None or time is not None:
                inputs = rows_for(
                    table, time, count, self._timeline, range(core.first_row, core.rows)
                )
            means, quantiles, _ = core.forecast(inputs)
            shown = np.arange(max(core.first_row, core.rows - _SHOWN_ROWS), core.rows)
            return Forecast(
                means,
                quantiles[:, places_of(self._levels)],
                self._levels,
                self._layout_ahead(core.rows, count, table.library),
                history=core.recall(shown)[:, 0],
                history_times=self._timeline.array_of(shown) if self._timeline else None,
                first_row=core.rows,
            )

    def _layout_ahead(self, end: int, count: int, library: Any) -> Layout:
        if library is None and (name := self._library):
            library = sys.modules.get(name) or (find_spec(name) and import_module(name))
        instants = self._timeline.upcoming(end, count) if self._timeline else None
        if self._timeline is not None and instants is not None:
            return self._timeline.layout(instants, library)
        indexed = hasattr(library, "RangeIndex")
        return Layout(library, library.RangeIndex(end, end + count) if indexed else None)

    def update(self, y: Any, x: Any = None, *, time: Any = None) -> None:
        """Learns one outcome and its side information. For a missing row, `update(None)`."""
        with self._lock:
            core = self._core
            if time is None and core is not None and isinstance(y, float) and not self._in_run:
                try:
                    if x is None:
                        core.update_plain(y)
                        return
                    kind = type(x)  # any other row may bring a date, or the first names
                    if kind is np.ndarray or kind is list or (kind is dict and self._columns.names):
                        core.update(y, row_values(x, "x", self._columns))
                        return
                except ValueError:
                    pass  # the long way names the cause
            self._update(read_number(y, "y"), x, time)

    def _update(self, y: float, x: Any, time: Any) -> None:
        self._check_idle()
        if x is None and self._core is not None and not self._columns.count:
            self._learn(y, _NO_INPUTS, time)
            return
        if x is None and y != y:
            if self._core is None and self.past_only:
                raise ValueError("x is missing; give the first row's inputs, with NaN if unknown")
            x = np.full(self._columns.count, nan) if self._core else None
        row = self._inputs(read_row, x, "x")
        with self._taking(row):
            values = _NO_INPUTS if row is None else self._check(row).values
            self._learn(y, values, self._time_of(time, row))

    def _learn(self, y: float, inputs: Floats, time: Any) -> None:
        def learn(absent: int) -> None:
            if absent:
                self._core.check(y, inputs)
                _skip(self._core, absent)
            self._core.update(y, inputs)

        self._step(time, (y, inputs), learn)

    def run(
        self, y: Any, X: Any = None, *, time: Any = None, progress: Progress = None
    ) -> ForecastRun:
        """Predicts and then learns each row, going on from the current state.

        The forecast of row t made h rows earlier uses y up to t - h, and X up to t.
        """
        with self._lock, self._learning(y, X, time, progress) as (batch, plan, arrays):
            rows, levels = len(arrays[0]), len(self._levels)
            if (cells := rows * self.horizon * (1 + levels)) > MAX_RESULT_CELLS:
                raise ValueError(
                    f"the result would hold {cells:,} numbers, and the limit is "
                    f"{MAX_RESULT_CELLS:,}; use fit, which keeps none, or run the rows in parts"
                )
            if self._core.has_prior:
                made = PastForecasts(self.horizon, self._core.backtest(*arrays, plan.watcher))
            else:
                tables = np.empty((rows, self.horizon)), np.empty((rows, self.horizon * levels))
                self._core.run(*arrays, *tables, plan.watcher)
                made = PastForecasts(self.horizon, tables)
        picking = Plan((), plan.repeated, plan.places)
        return ForecastRun(batch.arrays[0].copy(), made, picking, self._levels, batch.layout)

    def fit(self, y: Any, X: Any = None, *, time: Any = None, progress: Progress = None) -> Self:
        """Forgets everything, learns each row, and returns the model."""
        
        def learn(fresh: Self) -> None:
            with fresh._learning(y, X, time, progress) as (_, plan, arrays):
                fresh._core.fit(*arrays, plan.watcher)

        return self._refit(learn)

    @contextmanager
    def _learning(
        self, y: Any, X: Any, time: Any, progress: Progress
    ) -> Iterator[tuple[Batch, Plan, tuple[Floats, Floats]]]:
        """Yields the checked rows, and the outcomes and inputs that the core is to learn."""
        outcomes, table = read_series(y, "y"), self._inputs(read_table, X, "X")
        self._check(outcomes, getattr(self.rule, "bound", None))
        batch = gather(outcomes, table and self._check(table), time=time)
        with self._taking(table), self._running(batch, progress) as plan:
            rows, before = len(plan.arrays[0]), self._core.rows
            inputs = np.empty((rows, 0)) if table is None else plan.arrays[1]
            try:
                yield batch, plan, (plan.arrays[0], inputs)
            finally:
                if self._core.rows > before and batch.layout.library is not None:
                    self._library = batch.layout.library.__name__

    # Inputs.

    def _inputs(self, reader: Any, given: Any, argument: str) -> Data | None:
        if given is not None:
            return reader(given, argument, self._columns)  # type: ignore[no-any-return]
        if self._columns is not None and self._columns.count:
            raise ValueError(
                f"{argument} is missing, and the model has learnt from {self._columns.count} "
                "columns of side information; give them, with NaN where one is unknown"
            )
        return None

    @staticmethod
    def _check(data: Data, bound: float | None = None) -> Data:
        """Names the first value that the core would refuse."""
        limit = _core.forecast.LARGEST_VALUE
        advice = f"give numbers up to {limit:g} in size"
        if bound is not None:
            limit, advice = bound, f"the rule's bound is {bound:g}, so give a larger one, or none"
        cells = data if data.argument != "x" else replace(data, values=data.values[np.newaxis])
        cells.refuse(np.abs(cells.values) > limit, advice)
        return data

    # Saving.

    def _new_core(self, columns: Columns, past_only: list[bool] | None = None) -> Any:
        if past_only is None:
            past_only = self._saved_flags or arguments.past_only_flags(
                self.past_only or (), columns
            )
        if len(past_only) != columns.count:
            raise ValueError("past_only does not fit the columns")
        return _core.forecast.Forecaster(
            [to_core(grid) for grid in self._grids],
            self.rule.to_core() if self.rule else None,
            self._seasons,
            self.horizon,
            sorted(self._levels),
            past_only,
            self.max_history or 0,
            self.season is None,
            self.season != 1,
            [],
            nan,
            np.inf,
        )

    def _recall(self, rows: Integers) -> Floats:
        return self._core.recall(rows)  # type: ignore[no-any-return]

    def _settings(self) -> dict[str, Any]:
        return {
            "preset": self.experts if isinstance(self.experts, str) else None,
            "grids": [grid.settings() for grid in self._grids],
            "rule": self.rule and self.rule.settings(),
            "season": list(self._given_seasons),
            "horizon": self.horizon,
            "quantiles": list(self._levels),
            "labels": list(self.past_only or ()),
            "max_history": self.max_history,
        }

    @classmethod
    def _from_settings(cls, settings: Mapping[str, Any]) -> Self:
        model = cls(
            [Grid.from_settings(grid) for grid in settings["grids"]],
            None if settings["rule"] is None else Rule.from_settings(settings["rule"]),
            past_only=settings["labels"],
            **{name: settings[name] for name in ("season", "horizon", "quantiles", "max_history")},
        )
        if isinstance(settings["preset"], str):
            model.experts = settings["preset"]
        return model

    def _fresh(self) -> Self:
        """Without the trip through `_settings`, which takes as long as learning a short series."""
        names = ("season", "horizon", "quantiles", "past_only", "max_history")
        fresh = type(self)(self._grids, self.rule, **{name: getattr(self, name) for name in names})
        fresh.experts = self.experts
        return fresh

    def _facts(self) -> dict[str, Any]:
        return {"past_only": self._core and self._core.past_only, "library": self._library}

    def _restore_facts(self, facts: Mapping[str, Any]) -> None:
        self._saved_flags = facts["past_only"]
        self._library = _LIBRARIES[_LIBRARIES.index(facts["library"])]


_NO_INPUTS = np.empty(0)


def _skip(core: Any, rows: int) -> None:
    """Lets that many periods pass with nothing observed."""
    core.fit(np.full(rows, nan), np.full((rows, len(core.past_only)), nan), None)
