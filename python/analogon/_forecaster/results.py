"""What a Forecaster returns."""

from __future__ import annotations

from functools import cached_property
from math import nan
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from analogon._data.inputs import Floats, read_count
from analogon._data.outputs import Layout
from analogon._data.stamps import read_stamps

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_LISTED = 24  # rows of a forecast in its repr


class Forecast:
    """The forecasts of the coming rows, in the kind of object that the model was given.

    Attributes:
        mean: (horizon,).
        quantiles: (horizon, levels). They never cross.
        levels: of the quantiles, in the order asked for.
        times: of the rows, or None unless the series has a regular calendar.
    """

    def __init__(
        self,
        mean: Floats,
        quantiles: Floats,
        levels: tuple[float, ...],
        layout: Layout,
        *,
        history: Floats,
        history_times: NDArray[Any] | None,
        first_row: int,
    ) -> None:
        self.levels = levels
        self.times = layout.times
        self._mean, self._quantiles, self._layout = mean, quantiles, layout
        self._history, self._history_times, self._first_row = history, history_times, first_row

    @cached_property
    def mean(self) -> Any:
        return self._layout.series(self._mean, "mean")

    @cached_property
    def quantiles(self) -> Any:
        return _quantile_table(self._layout, self._quantiles, self.levels)

    def __repr__(self) -> str:
        count = min(len(self._mean), _LISTED)
        names = [str(step + 1) for step in range(count)]
        if self.times is not None:
            stamps = read_stamps(self.times)
            names = [stamps.clock.text(instant) for instant in stamps.instants[:count]]
        width = max(5, *map(len, names))
        heads = ["mean", *(f"{100 * level:g}%" for level in self.levels)]
        table = np.column_stack([self._mean, self._quantiles])
        lines = [
            f"{'ahead' if self.times is None else 'time':{width}}"
            + "".join(f" {head:>12}" for head in heads)
        ]
        for name, row in zip(names, table, strict=False):
            lines.append(f"{name:{width}}" + "".join(f" {value:12.6g}" for value in row))
        if len(table) > count:
            lines.append(f"and {len(table) - count} more rows")
        return "\n".join(lines)

    def plot(self, ax: Axes | None = None) -> Axes:
        """Draws the recent past, the forecast, and a band for each pair of quantiles."""
        from analogon._plots.forecast import fan

        shown = min(len(self._history), max(60, 6 * len(self._mean)))
        history = self._history[len(self._history) - shown :]
        rows = self._first_row + np.arange(-shown, len(self._mean))
        before, after = rows[:shown], rows[shown:]
        if self.times is not None and self._history_times is not None:
            before = self._history_times[len(self._history) - shown :]
            stamps = read_stamps(self.times)
            after = stamps.clock.array(stamps.instants)
        return fan((before, history), (after, self._mean), self._quantiles, self.levels, ax)


class ForecastRun:
    """A run of a Forecaster. Each row's forecasts used only earlier outcomes.

    Attributes:
        predictions: (n,), one step ahead. NaN for a period that had been sent before.
        horizon: the furthest step.
        levels: of the quantiles, in the order asked for.
        times: the rows' times, or None.
        repeated: how many of the first rows the model had seen before.
    """

    def __init__(
        self,
        outcomes: Floats,
        means: Floats,  # rows by steps
        quantiles: Floats,  # rows by steps by levels
        levels: tuple[float, ...],
        layout: Layout,
        repeated: int,
    ) -> None:
        self.horizon: int = means.shape[1]
        self.levels = levels
        self.times = layout.times
        self.repeated = repeated
        self._outcomes, self._means, self._quantiles = outcomes, means, quantiles
        self._layout = layout

    @cached_property
    def predictions(self) -> Any:
        return self._layout.series(self._means[:, 0].copy(), "prediction")

    def _column(self, step: int) -> int:
        return read_count(step, "step", 1, self.horizon) - 1

    def ahead(self, step: int) -> Any:
        """(n,): the forecast of each row made `step` rows earlier; NaN where none was."""
        return self._layout.series(self._means[:, self._column(step)].copy(), f"{step} ahead")

    def quantiles(self, step: int = 1) -> Any:
        """(n, levels): the quantiles that went with `ahead(step)`."""
        table = self._quantiles[:, self._column(step)].copy()
        return _quantile_table(self._layout, table, self.levels)

    def _second_half(self, step: int) -> NDArray[np.intp]:
        scored = np.flatnonzero(~np.isnan(self._outcomes + self._means[:, self._column(step)]))
        return scored[len(scored) // 2 :]

    def rmse(self, step: int = 1) -> float:
        """The root mean squared error on the second half of the rows that can be scored."""
        rows = self._second_half(step)
        errors = self._outcomes[rows] - self._means[rows, step - 1]
        return float(np.sqrt(np.mean(errors**2))) if len(rows) else nan

    def coverage(self, step: int = 1) -> float:
        """The share of those rows that fell between the lowest and the highest quantile."""
        if len(self.levels) < 2:
            raise ValueError("coverage needs two quantiles, such as quantiles=(0.05, 0.95)")
        rows = self._second_half(step)
        y, quantiles = self._outcomes[rows], self._quantiles[rows, step - 1]
        inside = (quantiles.min(axis=1) <= y) & (y <= quantiles.max(axis=1))
        return float(inside.mean()) if len(rows) else nan

    def __repr__(self) -> str:
        text = f"{len(self._outcomes):,} rows, horizon {self.horizon}"
        text += f", {self.repeated:,} sent before" if self.repeated else ""
        if len(self._second_half(1)):
            text += f"; one step ahead on the second half: RMSE {self.rmse():.6g}"
            text += f", coverage {self.coverage():.1%}" if len(self.levels) > 1 else ""
        return f"ForecastRun({text})"

    def plot(self, ax: Axes | None = None, *, step: int = 1, rows: int = 300) -> Axes:
        """Draws the last `rows` outcomes beside the forecasts made `step` rows before them."""
        from analogon._plots.forecast import fan
        from analogon._plots.mix import positions

        count = len(self._outcomes)
        x = positions(np.arange(count), self.times if count else None)
        column, start = self._column(step), max(count - read_count(rows, "rows", 1), 0)
        informed = max(start, step)  # the first forecasts of a new model rest on nothing
        return fan(
            (x[start:], self._outcomes[start:]),
            (x[informed:], self._means[informed:, column]),
            self._quantiles[informed:, column],
            self.levels,
            ax,
        )


def _quantile_table(layout: Layout, table: Floats, levels: tuple[float, ...]) -> Any:
    """A column for each level, and no other, whatever the library."""
    return Layout(layout.library, layout.index).table(table, levels)
