"""A backtest: the forecasts that were made of each row before it was learnt."""

from __future__ import annotations

from functools import cached_property
from math import nan
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from analogon import _core
from analogon._data.batch import Plan
from analogon._data.errors import Message
from analogon._data.inputs import Floats, read_count
from analogon._data.outputs import Layout
from analogon._forecaster.grids import USE_PRIOR
from analogon._forecaster.outliers import LazyOutliers, Outliers
from analogon._forecaster.results import places_of, quantile_table

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_Tables = tuple[Floats, Floats]  # means by row and step, and quantiles by row, step and level


class PastForecasts:
    """A run's forecasts. With a prior, the core works them out only when they are asked for."""

    def __init__(
        self,
        horizon: int,
        source: _core.forecast.Backtest | _Tables,
        surprises: Floats | None = None,
    ) -> None:
        self.horizon, self._source = horizon, source
        self._surprises = surprises if isinstance(source, tuple) else source
        self._steps: dict[int, _Tables] = {}

    @cached_property
    def _next_means(self) -> Floats:
        source = self._source
        return (source if isinstance(source, tuple) else source.forecasts(1, 1, False))[0][:, 0]

    def means(self, step: int) -> Floats:
        """(rows,). One step ahead, a long series needs no network for these."""
        return self._next_means if step == 1 else self._at(step)[0][:, 0]

    def quantiles(self, step: int) -> Floats:
        """(rows, levels), the levels in rising order."""
        return self._at(step)[1]

    def surprises(self) -> Floats | None:
        """(rows,); None without a prior."""
        if isinstance(self._surprises, _core.forecast.Backtest):
            self._surprises = self._surprises.surprises()
        return self._surprises

    def _at(self, step: int) -> _Tables:
        source = self._source
        # The steps share most of their work, so a third request works them all out at once.
        if isinstance(source, tuple) or (len(self._steps) > 1 and step not in self._steps):
            means, quantiles = self._whole()
            levels = quantiles.shape[1] // self.horizon
            return means[:, step - 1 : step], quantiles[:, (step - 1) * levels : step * levels]
        if step not in self._steps:
            self._steps[step] = source.forecasts(step, 1, True)
        return self._steps[step]

    def _whole(self) -> _Tables:
        if not isinstance(self._source, tuple):
            self._source = self._source.forecasts(1, self.horizon, True)
        return self._source

    def __reduce__(self) -> tuple[Any, ...]:
        return PastForecasts, (self.horizon, self._whole(), self.surprises())


class ForecastRun:
    """A run of a Forecaster. Each row's forecasts used only earlier outcomes.

    Attributes:
        predictions: (n,), one step ahead. NaN for a period that had been sent before.
        surprise: (n,), what `Forecaster.surprise` would have said of each row.
        outliers: the run's rows that count as outliers, as the model judges when first asked.
        horizon: the furthest step.
        levels: of the quantiles, in the order asked for.
        times: the rows' times, or None.
        repeated: how many of the first rows the model had seen before.
    """

    def __init__(
        self,
        outcomes: Floats,
        made: PastForecasts,
        plan: Plan,
        levels: tuple[float, ...],
        layout: Layout,
        outliers: LazyOutliers,
    ) -> None:
        self._outliers = outliers
        self.horizon = made.horizon
        self.levels = levels
        self.times = layout.times
        self.repeated = plan.repeated
        self._outcomes, self._made, self._plan, self._layout = outcomes, made, plan, layout

    @cached_property
    def predictions(self) -> Any:
        return self._layout.series(self._means(1).copy(), "prediction")

    @cached_property
    def surprise(self) -> Any:
        if (surprises := self._made.surprises()) is None:
            raise ValueError(Message("surprise needs the prior; ", USE_PRIOR))
        return self._layout.series(self._plan.pick(surprises).copy(), "surprise")

    @property
    def outliers(self) -> Outliers:
        return self._outliers.get()

    def _means(self, step: int) -> Floats:
        return self._plan.pick(self._made.means(read_count(step, "step", 1, self.horizon)))

    def _quantiles(self, step: int) -> Floats:
        table = self._made.quantiles(read_count(step, "step", 1, self.horizon))
        return self._plan.pick(table)[:, places_of(self.levels)]

    def ahead(self, step: int) -> Any:
        """(n,): the forecast of each row made `step` rows earlier; NaN where none was."""
        return self._layout.series(self._means(step).copy(), f"{step} ahead")

    def quantiles(self, step: int = 1) -> Any:
        """(n, levels): the quantiles that went with `ahead(step)`."""
        return quantile_table(self._layout, self._quantiles(step).copy(), self.levels)

    def _second_half(self, step: int) -> NDArray[np.intp]:
        scored = np.flatnonzero(~np.isnan(self._outcomes + self._means(step)))
        return scored[len(scored) // 2 :]

    def rmse(self, step: int = 1) -> float:
        """The root mean squared error on the second half of the rows that can be scored."""
        rows = self._second_half(step)
        errors = self._outcomes[rows] - self._means(step)[rows]
        return float(np.sqrt(np.mean(errors**2))) if len(rows) else nan

    def coverage(self, step: int = 1) -> float:
        """The share of those rows that fell between the lowest and the highest quantile."""
        if len(self.levels) < 2:
            raise ValueError("coverage needs two quantiles, such as quantiles=(0.05, 0.95)")
        rows = self._second_half(step)
        y, quantiles = self._outcomes[rows], self._quantiles(step)[rows]
        inside = (quantiles.min(axis=1) <= y) & (y <= quantiles.max(axis=1))
        return float(inside.mean()) if len(rows) else nan

    def __repr__(self) -> str:
        text = f"{len(self._outcomes):,} rows, horizon {self.horizon}"
        text += f", {self.repeated:,} sent before" if self.repeated else ""
        if len(self._second_half(1)):
            text += f"; one step ahead on the second half: RMSE {self.rmse():.6g}"
            text += f", coverage {self.coverage():.1%}" if len(self.levels) > 1 else ""
        text += f"; outliers: {len(self.outliers):,}" if self.outliers else ""
        return f"ForecastRun({text})"

    def plot(self, ax: Axes | None = None, *, step: int = 1, rows: int = 300) -> Axes:
        """Draws the last `rows` outcomes beside the forecasts made `step` rows before them."""
        from analogon._plots.forecast import fan
        from analogon._plots.mix import positions

        count = len(self._outcomes)
        x = positions(np.arange(count), self.times if count else None)
        means, start = self._means(step), max(count - read_count(rows, "rows", 1), 0)
        informed = max(start, step)  # the first forecasts of a new model rest on nothing
        return fan(
            (x[start:], self._outcomes[start:]),
            (x[informed:], means[informed:]),
            self._quantiles(step)[informed:],
            self.levels,
            ax,
        )
