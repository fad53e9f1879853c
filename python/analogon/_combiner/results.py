"""What a Combiner returns."""

from __future__ import annotations

from collections.abc import Callable, Hashable
from dataclasses import dataclass
from functools import cached_property
from math import nan, sqrt
from typing import TYPE_CHECKING, Any

import numpy as np

from analogon import _core
from analogon._data.batch import plan_for
from analogon._data.inputs import Floats, Integers
from analogon._data.outputs import Layout, printable
from analogon.rules import MLPoly

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_LISTED = 10  # experts in a summary


@dataclass(frozen=True)
class Scoring:
    """A loss by name, with the level of the pinball loss."""

    name: str
    quantile: float

    def losses(self, y: Floats, forecasts: Floats) -> Floats:
        """The loss of each cell of a table of forecasts."""
        return _core.mix.losses(MLPoly().to_core(self.name, self.quantile), y, forecasts)

    def mean(self, y: Floats, predictions: Floats) -> float:
        """The mean loss of one series of predictions; NaN if it is empty."""
        return float(self.losses(y, predictions[:, np.newaxis]).mean()) if len(y) else nan


@dataclass(frozen=True)
class Replay:
    """Runs a batch again for its weights. Storing them would take longer than the run itself."""

    start: _core.mix.Combiner
    repeated: int
    places: Integers | None
    delay: int
    rows: tuple[Floats, Floats]  # outcomes and forecasts

    @cached_property
    def _all(self) -> Floats:
        plan = plan_for(self.rows, self.repeated, self.places)
        return plan.pick(self.start.run_weights(plan.arrays[0], plan.arrays[1], self.delay))

    def weights(self, columns: slice = slice(None)) -> Floats:
        """The weights of each row."""
        return self._all[:, columns]


@dataclass(frozen=True)
class Oracle:
    """A fixed way to use the experts, scored on the same rows as the combiner."""

    name: Hashable
    loss: float  # the mean
    regret: float  # the combiner's total loss less this one's; negative where the combiner won
    weights: dict[Hashable, float]


class CombinerResult:
    """A run of a Combiner. Row t used only earlier outcomes.

    Attributes:
        predictions: (n,), NaN where every expert was absent or the period had been sent before.
            For class probabilities it is (n, classes).
        names: the experts' column names, or their numbers.
        times: the rows' times, or None.
        repeated: how many of the first rows the model had seen before.

    Scores cover the rows with both an outcome and a prediction. Where an expert is absent, the
    combiner's own prediction stands in for it, so that all are scored on the same rows.
    """

    def __init__(
        self,
        predictions: Any,
        names: tuple[Hashable, ...],
        layout: Layout,
        scoring: Scoring,
        rows: tuple[Floats, Floats, Floats],  # outcomes, forecasts and predictions
        weigh: Callable[[], Floats],
        repeated: int = 0,
    ) -> None:
        self.names, self.predictions = names, predictions
        self.times, self.repeated = layout.times, repeated
        self._layout, self._scoring, self._rows, self._weigh = layout, scoring, rows, weigh

    @cached_property
    def _weights(self) -> Floats:
        return self._weigh()

    @cached_property
    def weights(self) -> Any:
        """(n, experts): the weights used for each row, 0 for an absent expert.

        Under the randomized rule they are the probabilities of the draw.
        """
        return self._layout.table(self._weights, self.names)

    def __getstate__(self) -> dict[str, Any]:
        return {**vars(self), "_weights": self._weights, "_weigh": None}

    @cached_property
    def _scored(self) -> tuple[Floats, Floats, Floats]:
        y, forecasts, predictions = self._rows
        scored = ~np.isnan(y + predictions)
        return self._rows if scored.all() else (y[scored], forecasts[scored], predictions[scored])

    def _completed(self) -> tuple[Floats, list[Hashable]]:
        """The forecasts of the experts that were ever present, with stand-ins, and their names."""
        _, forecasts, predictions = self._scored
        absent = np.isnan(forecasts)
        present = np.flatnonzero(~absent.all(axis=0))
        if not len(present):
            raise ValueError("no row has both an outcome and a forecast, so nothing can be scored")
        completed = np.where(absent, predictions[:, np.newaxis], forecasts)[:, present]
        return completed, [self.names[place] for place in present]

    def _oracle(self, name: Hashable, loss: float, weights: dict[Hashable, float]) -> Oracle:
        regret = (self.loss - loss) * len(self._scored[0])
        return Oracle(name, loss, regret, dict.fromkeys(self.names, 0.0) | weights)

    @cached_property
    def loss(self) -> float:
        """The combiner's mean loss; NaN if no row can be scored."""
        return self._scoring.mean(self._scored[0], self._scored[2])

    @cached_property
    def expert_losses(self) -> dict[Hashable, float]:
        """The mean loss of each expert that was ever present."""
        forecasts, names = self._completed()
        losses = self._scoring.losses(self._scored[0], forecasts).mean(axis=0)
        return dict(zip(names, losses.tolist(), strict=True))

    @property
    def regrets(self) -> dict[Hashable, float]:
        """The combiner's total loss less each expert's, over the rows where it was present."""
        rows = len(self._scored[0])
        return {name: (self.loss - loss) * rows for name, loss in self.expert_losses.items()}

    @cached_property
    def best_expert(self) -> Oracle:
        """The expert with the least loss in hindsight; the first, in a tie."""
        name, loss = min(self.expert_losses.items(), key=lambda item: item[1])
        return self._oracle(name, loss, {name: 1.0})

    @cached_property
    def equal_weights(self) -> Oracle:
        """The plain mean of the forecasts present. For labels, one of them picked at random."""
        y, forecasts, _ = self._scored
        weights = dict.fromkeys(self.expert_losses, 1 / len(self.expert_losses))
        if self._scoring.name == "zero_one":
            loss = float(np.nanmean(self._scoring.losses(y, forecasts), axis=1).mean())
        else:
            loss = self._scoring.mean(y, np.nanmean(forecasts, axis=1))
        return self._oracle("equal weights", loss, weights)

    @cached_property
    def best_convex(self) -> Oracle:
        """The best fixed weights in hindsight. For labels, those of the best expert."""
        if self._scoring.name == "zero_one":
            return self._oracle("best convex", self.best_expert.loss, self.best_expert.weights)
        from analogon._combiner.hindsight import best_blend

        y, (forecasts, names) = self._scored[0], self._completed()
        weights = best_blend(y, forecasts, self._scoring.name, self._scoring.quantile)
        loss = self._scoring.mean(y, forecasts @ weights)
        return self._oracle("best convex", loss, dict(zip(names, weights.tolist(), strict=True)))

    def _measure(self) -> tuple[str, Any]:
        if self._scoring.name == "squared":
            return "RMSE", sqrt
        return (
            "error rate" if self._scoring.name == "zero_one" else f"{self._scoring.name} loss",
            float,
        )

    def summary(self) -> str:
        """The combiner's score and regret against the oracles and the best experts, as a table."""
        if not len(self._scored[0]):
            return repr(self)
        measure, shown = self._measure()
        ranked = sorted(self.expert_losses.items(), key=lambda item: item[1])
        rows = [
            ("best convex mixture", self.best_convex.loss),
            ("equal weights", self.equal_weights.loss),
            (f"best expert: {printable(ranked[0][0])}", ranked[0][1]),
            *((f"expert: {printable(name)}", loss) for name, loss in ranked[1:_LISTED]),
        ]
        width = max(len(name) for name, _ in rows)
        lines = [
            self._headline(),
            f"{'':{width}}  {measure:>15}  {'regret per row':>15}",
            f"{'combiner':{width}}  {shown(self.loss):15.6g}",
            *(f"{n:{width}}  {shown(loss):15.6g}  {self.loss - loss:15.6g}" for n, loss in rows),
        ]
        if len(ranked) > _LISTED:
            lines.append(f"and {len(ranked) - _LISTED} more experts")
        return "\n".join(lines)

    def _headline(self) -> str:
        rows, scored = len(self._rows[0]), len(self._scored[0])
        text = f"{len(self.names)} experts, {rows:,} rows"
        text += f", {scored:,} scored" if scored < rows else ""
        return text + (f", {self.repeated:,} sent before" if self.repeated else "")

    def __repr__(self) -> str:
        measure, shown = self._measure()
        score = f", {measure} {shown(self.loss):.6g}" if len(self._scored[0]) else ""
        return f"CombinerResult({self._headline()}{score})"

    def plot(self, ax: Axes | None = None) -> Axes:
        """Draws the experts' weights over time."""
        from analogon._plots.mix import weights_over_time

        return weights_over_time(self._weights, self.names, self.times, ax)


@dataclass(frozen=True, repr=False)
class CombinerExplanation:
    """Each expert's weight, by name, and for a given row its forecast and the prediction."""

    weights: dict[Hashable, float]
    forecasts: dict[Hashable, Any] | None = None
    prediction: Any = None

    def __repr__(self) -> str:
        ranked = sorted(self.weights.items(), key=lambda item: -abs(item[1]))
        width = max(len(printable(name)) for name, _ in ranked[:_LISTED])
        lines = ["Weights" if self.forecasts is None else f"Prediction {self.prediction!r}"]
        for name, weight in ranked[:_LISTED]:
            line = f"  {printable(name):{width}}  {weight:7.1%}"
            if self.forecasts is not None:
                forecast = self.forecasts[name]
                line += (
                    "  absent" if forecast is None or forecast != forecast else f"  {forecast!r}"
                )
            lines.append(line)
        if len(ranked) > _LISTED:
            lines.append(f"  and {len(ranked) - _LISTED} more experts")
        return "\n".join(lines)

    def plot(self, ax: Axes | None = None) -> Axes:
        """Draws the weights as bars."""
        from analogon._plots.mix import weight_bars

        return weight_bars(self.weights, ax)
