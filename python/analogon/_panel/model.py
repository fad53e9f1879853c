"""Forecasts many series that learn from each other."""

import warnings
from collections.abc import Hashable, Mapping
from dataclasses import replace
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from analogon import _core
from analogon._arguments import Experts, HolidaySource, Limits, Names, Numbers
from analogon._data import storage
from analogon._data.errors import InputError, Message
from analogon._data.inputs import Floats, Integers, read_count
from analogon._data.savable import Savable
from analogon._forecaster.explanation import ForecastExplanation
from analogon._forecaster.grids import USE_PRIOR
from analogon._forecaster.model import MAX_RESULT_CELLS, Forecaster
from analogon._panel.backtest import PanelBacktest, cutoffs
from analogon._panel.explanation import explained
from analogon._panel.failures import Failures, SeriesWarning, by_name, failure_lines, name_of
from analogon._panel.future import Future, coming, with_inputs
from analogon._panel.intake import taken
from analogon._panel.learnt import Learnt
from analogon._panel.long_frame import as_frame
from analogon._panel.rolling import roll
from analogon._panel.settings import Settings, can_share, listed
from analogon._panel.table import NO_TIME
from analogon._panel.totals import totals_of
from analogon._panel.workers import forecasts, workers_for
from analogon._progress import Progress, Watcher, portion, reporting
from analogon._sequential import locks
from analogon.rules import Rule

_BACKTEST_LEVELS = (0.1, 0.5, 0.9)


class History(NamedTuple):
    """Rows of one series, oldest first."""

    rows: Integers  # counted from its first
    times: NDArray[np.datetime64 | np.int64]
    values: Floats


class Panel(Savable):
    """Forecasts the series of a long frame, with a row for each series and time in any order.

    Args:
        id: the column that names the series, or a list of columns.
        time: the column of dates, ISO 8601 strings or whole numbers.
        target: the column to forecast. These three default to statsforecast's names.
        inputs: the columns of side information. `forecast` then needs their coming values.
        past_only: columns of side information that are not known ahead.
        traits: columns that are constant in a series, such as its region. They say which series
            are alike, and can be summed by. Left out, they are all such columns of labels or whole
            numbers.
        absent: what a period without a row is: a "gap", or "zero" for a table of transactions.
        share: False gives each series a `Forecaster` of its own, which every forecast fits anew.
            Left out, series share unless `experts`, `rule` or `past_only` is given.
        errors: "warn" reports a series that fails and goes on; "raise" stops at it.
        n_jobs: threads. None follows CPU affinity and OMP_NUM_THREADS. Inside
            `joblib.parallel_config`, forecasts go to that backend, such as a Dask cluster.

    `horizon`, `season`, `quantiles`, `experts`, `rule`, `max_history`, `holidays` and `bounds` are
    the Forecaster's. Results are frames of the library that the rows came in. A call that raises,
    or is interrupted, leaves the panel as it was.
    """

    _lock: _core.Lock

    def __init__(
        self,
        *,
        id: Names = "unique_id",
        time: Hashable = "ds",
        target: Hashable = "y",
        horizon: int = 1,
        season: Numbers = None,
        quantiles: Numbers = None,
        inputs: Names = None,
        past_only: Names = None,
        traits: Names = None,
        absent: str = "gap",
        share: bool | None = None,
        experts: Experts = "auto",
        rule: Rule | None = None,
        max_history: int | None = None,
        holidays: HolidaySource = None,
        bounds: Limits = None,
        errors: str = "warn",
        n_jobs: int | None = None,
    ) -> None:
        single = Forecaster(
            experts,
            rule,
            season=season,
            horizon=horizon,
            quantiles=quantiles,
            past_only=past_only,
            max_history=max_history,
            holidays=holidays,
            bounds=bounds,
        )
        settings = Settings(
            listed(id),
            time,
            target,
            tuple(dict.fromkeys((*listed(inputs), *(single.past_only or ())))),
            None if traits is None else listed(traits),
            absent,
            can_share(single) if share is None else share,
            errors,
            single,
        )
        workers_for(n_jobs)
        self._start(settings, None, n_jobs)

    def _start(self, settings: Settings, learnt: Learnt | None, n_jobs: int | None) -> None:
        locks.protect(self)
        self._settings, self._learnt, self.n_jobs = settings, learnt, n_jobs

    @property
    def settings(self) -> Settings:
        """What it was made with: `ids`, `time`, `target`, `inputs`, `traits`, `absent` and so on.

        Their `forecaster` has learnt nothing, and holds the settings of each series.
        """
        return self._settings

    @property
    def horizon(self) -> int:
        """How many periods ahead it forecasts."""
        return self._settings.forecaster.horizon

    @property
    def series(self) -> list[Hashable]:
        """The ids of the series that have not ended, sorted. Several id columns give tuples."""
        learnt = self._learnt
        return [name_of(learnt.keys[at]) for at in learnt.live.tolist()] if learnt else []

    @property
    def failures(self) -> dict[Hashable, InputError]:
        """By id, why a series did not take its latest rows. It has no forecast until it does."""
        learnt = self._learnt
        return by_name(learnt.keys, learnt.failures) if learnt else {}

    @property
    def last_times(self) -> dict[Hashable, np.datetime64 | np.int64]:
        """By id, the time of the latest row of each series, ended or not. A zone's are in UTC."""
        if (learnt := self._learnt) is None:
            return {}
        times = learnt.clock.array(learnt.survey[:, 2].copy())
        return dict(zip(map(name_of, learnt.keys), times, strict=True))

    @property
    def categorical_inputs(self) -> tuple[Hashable, ...]:
        """The inputs that are taken as labels."""
        places = self._learnt.categories if self._learnt else ()
        return tuple(name for at, name in enumerate(self._settings.inputs) if at in places)

    def history(self, series: Hashable, last: int) -> History:
        """The `last` kept rows of one series: their `rows`, `times` and `values`."""
        learnt = self._fitted()
        timeline = learnt.core.timeline(place := learnt.place_of(series, "series"))
        instants, _, rows = timeline.latest(min(timeline.end(), read_count(last, "last", 1)))
        return History(rows, learnt.clock.array(instants), learnt.core.recall(place, rows)[:, 0])

    # Learning.

    def fit(self, frame: Any, *, progress: Progress = None) -> Self:
        """Forgets everything, learns a pandas or polars frame, and returns the panel."""
        with self._lock:
            self._learnt = self._learn(None, frame, (), False, progress)
        return self

    def update(
        self, frame: Any, *, ended: Any = None, revise: bool = False, progress: Progress = None
    ) -> Self:
        """Learns new rows and new series, and returns the panel. Rows sent again are ignored.

        Args:
            ended: a list of the ids of series that have stopped. They are no longer forecast or
                summed, unless later rows come, and others still learn from them.
            revise: takes changed values and filled gaps, which otherwise fail their series.
        """
        one = isinstance(ended, str) or np.ndim(ended) == 0
        one |= isinstance(ended, tuple) and len(self._settings.ids) > 1
        names = [] if ended is None else [ended] if one else list(ended)
        with self._lock:
            before = self._fitted() if names else self._learnt
            self._learnt = self._learn(before, frame, names, revise, progress)
        return self

    def _learn(
        self, before: Learnt | None, frame: Any, ended: Any, revise: bool, progress: Progress
    ) -> Learnt:
        workers = workers_for(self.n_jobs)
        learnt, failures = taken(
            self._settings, before, as_frame(frame, "frame"), workers, ended, revise
        )
        self._report(
            learnt, failures, "did not take their rows, and `failures` gives each cause", 4
        )
        with reporting(progress, len(learnt.keys)) as watcher:
            self._train(learnt, watcher, len(learnt.keys))
        return learnt

    def _train(self, learnt: Learnt, watcher: Watcher, amount: int) -> None:
        """Tells the watcher of up to that much progress."""
        if self._settings.share:
            stage = portion(watcher, 0, amount, _core.panel.Panel.LEARNING)
            learnt.core.learn(workers_for(self.n_jobs), stage)

    def _report(self, learnt: Learnt, failures: Failures, what: str, depth: int) -> None:
        if not failures:
            return
        if self._settings.errors == "raise":
            raise ValueError(failure_lines(learnt.keys, failures, 1))
        opening = f"{len(failures):,} of {len(learnt.live):,} series {what}:\n"
        message = Message(opening, failure_lines(learnt.keys, failures))
        warnings.warn(SeriesWarning(message, by_name(learnt.keys, failures)), stacklevel=depth)

    def _fitted(self) -> Learnt:
        if (learnt := self._learnt) is None:
            raise ValueError("the panel has no rows yet; call fit first")
        return learnt

    # Forecasting.

    def _future(self, learnt: Learnt, series: Integers, given: Any, steps: int) -> Future:
        if not len(series):
            raise ValueError("every series has ended; send new rows first")
        if (cells := len(series) * steps * len(self._settings.value_names)) > MAX_RESULT_CELLS:
            raise ValueError(
                f"the result would hold {cells:,} numbers, and the limit is {MAX_RESULT_CELLS:,}; "
                "give the series in parts"
            )
        future = coming(self._settings, learnt, series, steps)
        return with_inputs(self._settings, learnt, future, given)

    def forecast(self, future: Any = None, *, progress: Progress = None) -> Any:
        """Forecasts each series from its last row on. Changes nothing.

        Args:
            future: a frame of the inputs' coming values, matched by id and time. Without an id
                column, its rows serve every series.

        Returns:
            A frame sorted by id, with `horizon` rows for every series: the id, the time (null
            without a regular calendar), `ahead` from 1, `mean`, a column such as `q0.05` for each
            quantile, and `error`. That is "" unless the series failed; then it gives the cause, the
            forecasts are NaN, and a warning names the series. If all fail, it is a ValueError.
        """
        learnt = self._fitted()
        ahead = self._future(learnt, learnt.live, future, self.horizon)
        with reporting(progress, len(ahead.series)) as watcher:
            made = forecasts(self._settings, learnt, ahead, workers_for(self.n_jobs), watcher)
        return self._table(learnt, ahead, *made)

    def _table(self, learnt: Learnt, future: Future, values: Floats, failed: Failures) -> Any:
        failures = {int(future.series[place]): cause for place, cause in failed.items()}
        if len(failures) == len(future.series):
            raise ValueError(
                Message("no series could be forecast:\n", failure_lines(learnt.keys, failures))
            )
        what = "could not be forecast; their rows hold NaN, and the column 'error' gives each cause"
        self._report(learnt, failures, what, 4)
        future.instants[list(failed)] = NO_TIME
        causes = [str(failed.get(place, "")) for place in range(len(future.series))]
        return learnt.tables.frame(
            learnt.id_columns(self._settings, np.repeat(future.series, self.horizon))
            | learnt.result_columns(self._settings, future.instants, values, causes)
        )

    def totals(self, by: Any = None, future: Any = None, *, progress: Progress = None) -> Any:
        """Forecasts the sum of all series, and the sums at each level of a hierarchy.

        `by` lists id columns or traits, from the top down. The result is like that of `forecast`,
        and starts with `level`, the number of those columns in use, and with the columns, which are
        null below it. Means add up, and quantiles allow for correlation between the series.
        """
        settings, learnt, names = self._settings, self._fitted(), listed(by)
        settings.check_free(["level", settings.time, *settings.result_names], names)
        for name in names:
            learnt.labels_of(settings.ids, name)
        if not settings.forecaster._has_prior():
            raise ValueError(Message("totals need the prior; ", USE_PRIOR))
        ahead, workers = (
            self._future(learnt, learnt.live, future, self.horizon),
            workers_for(self.n_jobs),
        )
        with reporting(progress, len(ahead.series)) as watcher:
            made = forecasts(settings, learnt, ahead, workers, watcher, whole=True)
        table, faults = totals_of(settings, learnt, ahead, made, names, workers)
        if faults[0] and (all(faults) or settings.errors == "raise"):
            raise ValueError(f"the series cannot be summed: {faults[0]}")
        if faults[0]:
            warnings.warn(
                f"{sum(map(bool, faults)):,} of {len(faults):,} totals could not be forecast; "
                f"their rows hold NaN, and the column 'error' gives each cause:\n{faults[0]}",
                stacklevel=2,
            )
        return table

    def explain(self, series: Any, future: Any = None, *, step: int = 1) -> ForecastExplanation:
        """Why one series' forecast `step` periods ahead is what it is, as for a Forecaster.

        Its `lenders` name the other series whose season it has borrowed.
        """
        learnt, step = self._fitted(), read_count(step, "step", 1, self.horizon)
        ahead = self._future(learnt, np.array([learnt.place_of(series, "series")]), future, step)
        if ahead.failures:
            raise InputError("series", Message(f"{series!r}: ", ahead.failures[0]))
        return explained(self._settings, learnt, ahead)

    def backtest(
        self, frame: Any, origins: Any = 6, *, step: int | None = None, progress: Progress = None
    ) -> PanelBacktest:
        """Fits a fresh panel up to the first origin, and forecasts and updates through the others.

        Nothing dated after an origin reaches a forecast made at it, but the inputs known ahead.
        This panel is not changed. Without `quantiles`, those at 0.1, 0.5 and 0.9 are scored.

        Args:
            origins: how many there are, the last a horizon before the end; or their times.
            step: the periods between them. Left out, it is the horizon.
        """
        settings, workers = self._settings, workers_for(self.n_jobs)
        if not settings.levels:
            single = settings.forecaster._settings() | {"quantiles": _BACKTEST_LEVELS}
            settings = replace(settings, forecaster=Forecaster._from_settings(single))
        own = ["origin", "naive", *settings.result_names]
        settings.check_free(own, (*settings.ids, settings.time, settings.target))
        step = read_count(self.horizon if step is None else step, "step", 1)
        rows = as_frame(frame, "frame")
        # The whole frame is held only to be checked, to place the origins and to be drawn.
        whole, failures = taken(replace(settings, share=False), None, rows, workers)
        self._report(whole, failures, "are left out of the backtest", 3)
        times = cutoffs(whole, origins, self.horizon, step)
        with reporting(progress, len(times)) as watcher:
            return PanelBacktest(
                settings, whole, roll(settings, whole, rows, times, workers, watcher)
            )

    # Saving.

    def _snapshot(self) -> tuple[dict[str, Any], storage.Arrays]:
        learnt = self._learnt
        header = {
            "format": storage.FORMAT,
            "model": "Panel",
            "algorithm": _core.panel.Panel.ALGORITHM,
            "settings": self._settings.described(),
            "facts": learnt.described() if learnt else {},
        }
        return header, learnt.core.state(workers_for(self.n_jobs)) if learnt else {}

    @classmethod
    def _restored(
        cls, header: Mapping[str, Any], arrays: storage.Arrays, n_jobs: int | None = None
    ) -> Self:
        storage.check_format(header)
        if header["algorithm"] != _core.panel.Panel.ALGORITHM:
            arrays = {name: a for name, a in arrays.items() if not name.startswith("cache.")}
        settings, facts = Settings.restored(header["settings"]), header["facts"]
        learnt = (
            Learnt.restored(settings, facts, arrays, workers_for(n_jobs))
            if facts or arrays
            else None
        )
        panel = cls.__new__(cls)
        panel._start(settings, learnt, n_jobs)
        return panel

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self)._restored, (*self._snapshot(), self.n_jobs)

    def __repr__(self) -> str:
        settings = self._settings
        ids = settings.ids[0] if len(settings.ids) == 1 else list(settings.ids)
        series = f" of {len(self._learnt.live):,} series" if self._learnt else ""
        return (
            f"Panel(id={ids!r}, time={settings.time!r}, target={settings.target!r}, "
            f"horizon={self.horizon}){series}"
        )
