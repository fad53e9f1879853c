"""Why a one-step forecast is what it is."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

import numpy as np

from analogon._data.inputs import Floats, Integers
from analogon._data.outputs import printable
from analogon._data.timeline import Timeline

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_LISTED = 6  # experts, and matches, in the repr
_DRAWN = 12  # matches in the picture
_LEAST_DRAWN_ROWS = 12


@dataclass(frozen=True, repr=False, eq=False)
class ForecastExplanation:
    """The experts behind a prediction, and the past moments behind the weightiest that matches.

    Attributes:
        prediction: the sum over the experts that are awake of weight times forecast, or 0
            if that is negative and the series has never been.
        weights: by expert. They sum to 1, and in a long series some may be negative.
        forecasts: by expert; NaN for one that sleeps.
        matcher: the expert whose matches follow, or None if none draws on past moments.
        window: the rows before each moment that it compared.
        rows: the matched rows, counted from the model's first, the weightiest first.
        times: their times, or None for a series without.
        outcomes: what was observed at those rows.
        match_weights: how much each counted.
    """

    prediction: float
    weights: dict[str, float]
    forecasts: dict[str, float]
    matcher: str | None
    window: int
    rows: Integers
    times: list[Any] | None
    outcomes: Floats
    match_weights: Floats
    _stretches: Floats = field(kw_only=True)  # the present, then matches, each up to its own row

    def __repr__(self) -> str:
        ranked = sorted(self.weights, key=lambda name: -abs(self.weights[name]))
        awake = [name for name in ranked if self.forecasts[name] == self.forecasts[name]]
        width = max((len(name) for name in awake[:_LISTED]), default=0)
        lines = [f"Prediction {self.prediction:.6g}, from {len(awake)} experts"]
        lines += [
            f"  {name:{width}}  {self.weights[name]:7.1%}  {self.forecasts[name]:.6g}"
            for name in awake[:_LISTED]
        ]
        if self.matcher is not None:
            lines.append(f"{len(self.rows):,} past moments, as matched by {self.matcher}")
            for at, name in enumerate(self._moments(_LISTED)):
                lines.append(f"  {name}  {self.match_weights[at]:7.1%}  {self.outcomes[at]:.6g}")
        return "\n".join(lines)

    def _moments(self, count: int) -> list[str]:
        times = self.times or [None] * len(self.rows)
        return [
            f"row {row}" if time is None else printable(str(time).removesuffix(" 00:00:00"))
            for row, time in zip(self.rows[:count], times, strict=False)
        ]

    def plot(self, ax: Axes | None = None) -> Axes:
        """Lays the matched stretches over the present. With no matches, draws the weights."""
        from analogon._plots.forecast import precedents
        from analogon._plots.mix import weight_bars

        if self.matcher is None:
            return weight_bars({name: w for name, w in self.weights.items() if w}, ax)
        return precedents(self._stretches, self._moments(1)[0], self.prediction, ax)


def explanation_of(core: Any, inputs: Floats, timeline: Timeline | None) -> ForecastExplanation:
    """Explains the core's next row."""
    prediction, names, forecasts, weights, matcher, window, rows, counts, _ = core.explain(
        inputs[np.newaxis]
    )
    names = _distinct(names)
    order = np.lexsort((rows, -counts))
    rows = rows[order]
    lags = np.arange(-max(window, _LEAST_DRAWN_ROWS), 1)
    drawn = np.append(core.rows, rows[:_DRAWN])[:, np.newaxis] + lags
    return ForecastExplanation(
        prediction,
        dict(zip(names, weights.tolist(), strict=True)),
        dict(zip(names, forecasts.tolist(), strict=True)),
        names[matcher] if matcher >= 0 else None,
        window,
        rows,
        timeline.times_of(rows) if timeline else None,
        core.recall(rows)[:, 0],
        counts[order],
        _stretches=core.recall(drawn.ravel())[:, 0].reshape(drawn.shape),
    )


def _distinct(names: list[str]) -> list[str]:
    """Two grids of one family may have experts of one name, and the later ones are numbered."""
    seen: dict[str, int] = {}
    distinct = []
    for name in names:
        seen[name] = seen.get(name, 0) + 1
        distinct.append(name if seen[name] == 1 else f"{name} ({seen[name]})")
    return distinct
