"""The results of runs whose forecasts are quantiles or class probabilities."""

from __future__ import annotations

from collections.abc import Hashable
from functools import cached_property, partial
from typing import TYPE_CHECKING, Any

import numpy as np

from analogon._combiner.parts import Parts
from analogon._combiner.results import CombinerResult, Replay, Scoring
from analogon._data.inputs import Floats
from analogon._data.outputs import Layout

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_Rows = tuple[Floats, Floats, Floats]  # outcomes, forecasts and predictions


def probability_result(
    parts: Parts, names: tuple[Hashable, ...], layout: Layout, rows: _Rows, replay: Replay
) -> CombinerResult:
    """The log loss needs only the probability that each expert gave to the outcome."""
    y, forecasts, predictions = rows
    cube = forecasts.reshape(len(y), len(names), len(parts.names))
    places, labels = np.arange(len(y)), np.nan_to_num(y).astype(np.intp)
    given = np.where(np.isnan(cube).all(axis=2), np.nan, np.nan_to_num(cube[places, :, labels]))
    return CombinerResult(
        layout.table(predictions.copy(), parts.titles),
        names,
        layout,
        Scoring("log", 0.5),
        (0 * y + 1, given, predictions[places, labels]),
        replay.weights,
        replay.repeated,
    )


class QuantilesResult:
    """A run of a Combiner of several quantiles.

    Attributes:
        predictions: (n, levels), rising along each row.
        levels: each level's own result, with its weights, its losses and its oracles.
        names, times, repeated: as in each of those.
    """

    def __init__(
        self, parts: Parts, names: tuple[Hashable, ...], layout: Layout, rows: _Rows, replay: Replay
    ) -> None:
        y, forecasts, predictions = rows
        count = len(parts.names)
        self.predictions: Any = layout.table(predictions.copy(), parts.titles)
        self.names, self.times, self.repeated = names, layout.times, replay.repeated
        self.levels: dict[Any, CombinerResult] = {
            level: CombinerResult(
                layout.series(predictions[:, i].copy(), parts.titles[i]),
                names,
                layout,
                Scoring("pinball", level),  # type: ignore[arg-type]
                (y, forecasts[:, i::count], predictions[:, i]),
                partial(replay.weights, slice(i * len(names), (i + 1) * len(names))),
                replay.repeated,
            )
            for i, level in enumerate(parts.names)
        }

    @cached_property
    def loss(self) -> float:
        """The combiner's pinball loss, as a mean over the rows and the levels."""
        return float(np.mean([result.loss for result in self.levels.values()]))

    @cached_property
    def expert_losses(self) -> dict[Hashable, float]:
        """The same for each expert. The combiner stands in where one is absent."""
        results = self.levels.values()
        return {
            name: float(np.mean([each.expert_losses.get(name, each.loss) for each in results]))
            for name in self.names
        }

    def summary(self) -> str:
        """Each level's pinball loss beside the oracles', and the share of outcomes below it."""
        if np.isnan(self.loss):
            return repr(self)
        titles = ("combiner", "best convex", "equal weights", "best expert", "share below")
        lines = [repr(self), "level" + "".join(f"{title:>15}" for title in titles)]
        for level, result in self.levels.items():
            y, _, predictions = result._scored
            oracles = result.best_convex, result.equal_weights, result.best_expert
            figures = result.loss, *(oracle.loss for oracle in oracles), np.mean(y <= predictions)
            lines.append(f"{level:<5g}" + "".join(f"{figure:15.6g}" for figure in figures))
        return "\n".join(lines)

    def __repr__(self) -> str:
        headline = next(iter(self.levels.values()))._headline()
        score = "" if np.isnan(self.loss) else f", mean pinball loss {self.loss:.6g}"
        return f"QuantilesResult({headline}{score})"

    def plot(self, ax: Axes | None = None) -> Axes:
        """Draws the experts' weights over time, as a mean over the levels."""
        from analogon._plots.mix import weights_over_time

        weights = np.mean([result._weights for result in self.levels.values()], axis=0)
        return weights_over_time(weights, self.names, self.times, ax)
