"""The forecast of the coming rows."""

from __future__ import annotations

import os
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from analogon import _core
from analogon._data.errors import InputError, Message
from analogon._data.inputs import Floats, read_count
from analogon._data.outputs import Layout
from analogon._data.timestamps import read_timestamps
from analogon._forecaster.arguments import read_levels
from analogon._forecaster.grids import USE_PRIOR
from analogon._forecaster.outliers import LazyOutliers, Outliers

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_LISTED = 24  # rows of a forecast in its repr
MAX_SAMPLED = 100_000_000  # numbers in one sample: 800 MB
_USUAL_LEVELS = (0.05, 0.5, 0.95)


@dataclass(frozen=True, repr=False, eq=False)
class Total:
    """The sum of the first steps of a forecast.

    Attributes:
        steps: how many are summed.
        mean: the sum of their means.
        quantiles: (levels,), of the sum. They are not the sums of the steps' quantiles.
        levels: of the quantiles, in the order asked for.
    """

    steps: int
    mean: float
    quantiles: Floats
    levels: tuple[float, ...]

    def __repr__(self) -> str:
        pairs = zip(self.levels, self.quantiles, strict=True)
        bands = "".join(f", {100 * level:g}% {value:.6g}" for level, value in pairs)
        return f"Total of {self.steps:,} step{'s' * (self.steps > 1)}: mean {self.mean:.6g}{bands}"


class Forecast:
    """The forecasts of the coming rows, in the kind of object that the model was given.

    Attributes:
        mean: (horizon,).
        quantiles: (horizon, levels). They never cross.
        levels: of the quantiles, in the order asked for.
        times: of the rows, or None unless the series has a regular calendar.
        outliers: the past rows that count as outliers, as the model judges when first asked.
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
        distributions: Floats,
        outliers: LazyOutliers,
    ) -> None:
        self._distributions, self._outliers = distributions, outliers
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

    @property
    def outliers(self) -> Outliers:
        return self._outliers.get()

    def _joint(self, call: str) -> Floats:
        if not len(self._distributions):
            raise ValueError(Message(f"{call} needs the prior; ", USE_PRIOR))
        return self._distributions

    def sample(self, count: int = 1000, seed: int | None = None) -> Floats:
        """(count, horizon): paths that the series may take, with errors correlated over the steps.

        The same `seed` gives the same paths; None gives new ones.
        """
        steps = self._joint("sample")
        count = read_count(count, "count", 1, MAX_SAMPLED // len(steps))
        seed = int.from_bytes(os.urandom(8)) if seed is None else seed
        if (
            isinstance(seed, bool)
            or not isinstance(seed, int | np.integer)
            or not 0 <= seed < 2**64
        ):
            raise InputError(
                "seed", f"is {seed!r}; give a whole number from 0 to 2**64 - 1, or None"
            )
        return _core.forecast.sample(steps, count, int(seed))

    def total(self, steps: int | None = None, *, quantiles: Any = None) -> Total:
        """The sum of the first `steps` rows, by default of all, as over a lead time.

        Its levels are `quantiles`, or else the forecast's, or else 5%, 50% and 95%.
        """
        joint = self._joint("total")
        steps = read_count(len(joint) if steps is None else steps, "steps", 1, len(joint))
        levels = read_levels(quantiles) or self.levels or _USUAL_LEVELS
        found = _core.forecast.total(joint[:steps], np.sort(levels))
        return Total(steps, float(self._mean[:steps].sum()), found[places_of(levels)], levels)

    def __repr__(self) -> str:
        count = min(len(self._mean), _LISTED)
        names = [str(step + 1) for step in range(count)]
        if self.times is not None:
            timestamps = read_timestamps(self.times)
            names = [timestamps.clock.text(instant) for instant in timestamps.instants[:count]]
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
        if self.outliers:
            lines.append(repr(self.outliers))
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
            timestamps = read_timestamps(self.times)
            after = timestamps.clock.array(timestamps.instants)
        return fan((before, history), (after, self._mean), self._quantiles, self.levels, ax)


def quantile_table(layout: Layout, table: Floats, levels: tuple[float, ...]) -> Any:
    """A column for each level, and no other, whatever the library."""
    return Layout(layout.library, layout.index).table(table, levels)


def places_of(levels: tuple[float, ...]) -> Any:
    """Where each level stands among the core's, which are sorted."""
    return slice(None) if list(levels) == sorted(levels) else np.argsort(np.argsort(levels))
