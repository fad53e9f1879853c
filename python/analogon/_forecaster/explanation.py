"""Why a forecast is what it is."""

from __future__ import annotations

from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass, field
from math import floor, log10
from typing import TYPE_CHECKING, Any, Protocol

import numpy as np

from analogon._data.errors import Message
from analogon._data.inputs import Floats, Integers
from analogon._data.outputs import moment_name, printable
from analogon._data.timeline import Timeline
from analogon._forecaster.grids import USE_PRIOR

if TYPE_CHECKING:
    from matplotlib.axes import Axes

    from analogon._core.forecast import Explained

LEVEL = "recent level"
_SUBJECTS = {"trend": "The trend", "season": "The season", "date": "The date"}
_LISTED = 5  # experts, and matches, in the repr
_DRAWN = 8  # matches in the picture
_NAMED = 3  # of those, in its legend
_LEAST_DRAWN_ROWS = 12


@dataclass(frozen=True, repr=False, eq=False)
class ForecastExplanation:
    """The parts of a forecast, the past moments that it draws on, and the experts behind it.

    Attributes:
        prediction: the sum over the experts that are awake of weight times forecast, held
            within the bounds.
        weights: by expert. They sum to 1, and in a long series some may be negative.
        forecasts: by expert; NaN for one that sleeps.
        matcher: the expert whose matches follow, or None if none draws on past moments.
        window: the rows before each moment that it compared.
        rows: the matched rows, counted from the model's first, the weightiest first.
        times: their times, or None for a series without.
        outcomes: what was observed at those rows.
        match_weights: how much each counted.
        parts: what adds up to the prediction: "recent level", "trend", "season", "date" (the day
            of the month or year), and each nearby holiday and each input by name. Empty for a
            model without the prior.
        step: how many rows ahead the prediction is.
        time: of that row, or None unless the series has a regular calendar.
        lenders: in a Panel, the other series whose season it has borrowed, and the share of each.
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
    parts: dict[str, float]
    step: int
    time: Any
    lenders: dict[Hashable, float] = field(default_factory=dict)
    _stretches: Floats = field(kw_only=True)  # the present, then matches, each up to its own row

    def __repr__(self) -> str:
        return self.summary()

    def summary(self, first_row: int = 0) -> str:
        """As text. Rows without a time are counted from `first_row`."""
        return "\n".join(
            [
                f"Prediction {self.prediction:.6g} for {self._when()}.",
                *self._part_lines(),
                *self._lender_lines(),
                *self._precedent_lines(first_row),
                *self._expert_lines(),
            ]
        )

    def _when(self) -> str:
        ahead = "the next row" if self.step == 1 else f"{self.step:,} rows ahead"
        return ahead if self.time is None else moment_name(0, self.time)

    def _spelled(self, value: float) -> str:
        """Four digits of the forecast, or more where the parts are small beside it."""
        size = max(map(abs, [self.prediction, *self.parts.values()]))
        if not 1e-3 <= size < 1e15:
            return f"{value:.4g}"
        moves = [abs(part) for name, part in self.parts.items() if name != LEVEL]
        finest = max(min(size / 100, max(moves, default=0) or size), size / 1e6)
        return f"{value:z,.{max(1 - floor(log10(finest)), 0)}f}"

    def _told_parts(self) -> dict[str, float]:
        """The level, and the other parts that do not round to nothing, the largest first."""
        ranked = sorted(self.parts.items(), key=lambda part: (part[0] != LEVEL, -abs(part[1])))
        nothing = self._spelled(0)
        return {k: v for k, v in ranked if k == LEVEL or self._spelled(v) != nothing}

    def _part_lines(self) -> Iterator[str]:
        for name, part in self._told_parts().items():
            if name == LEVEL:
                yield f"  The recent level is {self._spelled(part)}."
            else:
                verb = "adds" if part > 0 else "takes off"
                subject = _SUBJECTS.get(name) or printable(name)
                yield f"  {subject} {verb} {self._spelled(abs(part))}."

    def _lender_lines(self) -> Iterator[str]:
        if self.lenders:
            named = (f"{printable(name)} ({share:.0%})" for name, share in self.lenders.items())
            yield f"Its season is borrowed from other series, most from {', '.join(named)}."

    def _precedent_lines(self, first_row: int) -> Iterator[str]:
        if self.matcher is not None:
            yield f"Of the {len(self.rows):,} past moments that it draws on, these count most:"
        for at, name in enumerate(self._moments(_LISTED, first_row)):
            outcome, weight = self._spelled(self.outcomes[at]), self.match_weights[at]
            yield f"  At {name} it was {outcome} (weight {weight:.0%})."

    def _expert_lines(self) -> Iterator[str]:
        """They are listed only if there are no parts to tell."""
        if self.matcher is not None:
            yield f"Those moments were chosen by the expert {self.matcher!r}."
        if not self.parts:
            ranked = sorted(self.weights, key=lambda name: -abs(self.weights[name]))
            awake = [name for name in ranked if self.forecasts[name] == self.forecasts[name]]
            width = max((len(name) for name in awake[:_LISTED]), default=0)
            yield f"It is a mixture of {len(awake)} experts. The weightiest, and their forecasts:"
            for name in awake[:_LISTED]:
                yield f"  {name:{width}}  {self.weights[name]:7.1%}  {self.forecasts[name]:.6g}"

    def _moments(self, count: int, first_row: int = 0) -> list[str]:
        times = self.times or [None] * len(self.rows)
        return list(map(moment_name, self.rows[:count] + first_row, times))

    def plot(self, ax: Axes | None = None) -> Axes:
        """Draws the parts beside the precedents, and returns the axes of the precedents.

        On given axes it draws the precedents alone. With none of those it draws the parts, or
        else the experts' weights.
        """
        from analogon._plots.forecast import precedents, side_by_side
        from analogon._plots.mix import weight_bars

        if self.matcher is None:
            weights: dict[Hashable, float] = {name: w for name, w in self.weights.items() if w}
            return self.plot_parts(ax) if self.parts else weight_bars(weights, ax)
        if ax is None and self.parts:
            left, ax = side_by_side(
                f"The forecast for {self._when()} is {self._spelled(self.prediction)}"
            )
            self.plot_parts(left)
        outcomes = map(self._spelled, self.outcomes)
        names = [f"{at}: {was}" for at, was in zip(self._moments(_NAMED), outcomes, strict=False)]
        return precedents(self._stretches, names, self.prediction, self.step, ax)

    def plot_parts(self, ax: Axes | None = None) -> Axes:
        """Draws the way from the recent level to the forecast, as a waterfall."""
        from analogon._plots.forecast import waterfall

        if not self.parts:
            raise ValueError(Message("the parts need the prior; ", USE_PRIOR))
        return waterfall(self._told_parts(), self.prediction, self._spelled, ax)


class Explainable(Protocol):
    """A Forecaster's core, or one series of a Panel's."""

    @property
    def has_prior(self) -> bool: ...
    @property
    def rows(self) -> int: ...
    def explain(self, inputs: Floats, /) -> Explained: ...
    def recall(self, rows: Integers, /) -> Floats: ...


def explanation_of(
    core: Explainable,
    inputs: Floats,
    timeline: Timeline | None,
    columns: Sequence[Hashable] | None,
    holidays: Sequence[str | None],
) -> ForecastExplanation:
    """Explains the last of the core's coming rows. `holidays` name the last of its inputs."""
    prediction, names, forecasts, weights, matcher, window, rows, counts, parts = core.explain(
        inputs
    )
    names, step = _distinct(names), len(inputs)
    order = np.lexsort((rows, -counts))
    rows = rows[order]
    lags = np.arange(1 - step - max(window, _LEAST_DRAWN_ROWS), 1)
    target = core.rows + step - 1
    drawn = np.append(target, rows[:_DRAWN])[:, np.newaxis] + lags
    coming = timeline.upcoming(target, 1) if timeline else None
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
        _named_parts(parts, columns, holidays) if core.has_prior else {},
        step,
        None if timeline is None or coming is None else timeline.clock.value(int(coming[0])),
        _stretches=core.recall(drawn.ravel())[:, 0].reshape(drawn.shape),
    )


def _named_parts(
    parts: tuple[Any, ...], columns: Sequence[Hashable] | None, holidays: Sequence[str | None]
) -> dict[str, float]:
    *values, inputs = parts
    count = len(inputs) - len(holidays)
    near: dict[str, float] = {}
    for name, part in zip(holidays, inputs[count:].tolist(), strict=True):
        if name:
            near[name] = near.get(name, 0) + part
    given = map(str, columns) if columns else (f"input {place}" for place in range(count))
    names = _distinct([LEVEL, *_SUBJECTS, *near, *given])
    return dict(zip(names, [*values, *near.values(), *inputs[:count].tolist()], strict=True))


def _distinct(names: list[str]) -> list[str]:
    """Two experts, or an input and another part, may have one name. The later is numbered."""
    seen: dict[str, int] = {}
    distinct = []
    for name in names:
        seen[name] = seen.get(name, 0) + 1
        distinct.append(name if seen[name] == 1 else f"{name} ({seen[name]})")
    return distinct
