"""The forecast of the coming rows."""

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
        return quantile_table(self._layout, self._quantiles, self.levels)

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


def quantile_table(layout: Layout, table: Floats, levels: tuple[float, ...]) -> Any:
    """A column for each level, and no other, whatever the library."""
    return Layout(layout.library, layout.index).table(table, levels)


def places_of(levels: tuple[float, ...]) -> Any:
    """Where each level stands among the core's, which are sorted."""
    return slice(None) if list(levels) == sorted(levels) else np.argsort(np.argsort(levels))
