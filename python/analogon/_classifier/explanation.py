"""Why a Classifier predicts what it does."""

from __future__ import annotations

from collections import Counter
from collections.abc import Hashable, Iterable
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

import numpy as np

from analogon._classifier.classes import Classes
from analogon._data.inputs import Floats
from analogon._data.timeline import Timeline

if TYPE_CHECKING:
    from matplotlib.axes import Axes

    from analogon import _core

MOMENTS = 100  # kept in full
CONTEXT = 12  # labels kept before a moment, at least
_LISTED = 5


@dataclass(frozen=True)
class Moment:
    """A past row that resembles the present one."""

    row: int
    time: Any  # None if it had none
    before: tuple[Hashable, ...]  # the labels that led up to it, oldest first; None where missing
    inputs: tuple[float, ...]  # its side information
    label: Hashable  # what followed


@dataclass(frozen=True, repr=False)
class ClassifierExplanation:
    """A prediction and its reasons.

    Attributes:
        prediction: the label, or None if no class is known.
        probabilities: by class.
        weights: each expert's share of the mixture, 0 for one that sleeps.
        opinions: the probabilities by class of each expert that is awake.
        exponents: the expert "pool" is the product of the teams' probabilities, to these powers.
        matcher: the expert that counts most among those that draw on past moments, or None.
        window: how many rows before the present one it compares.
        before: the latest labels, oldest first.
        moments: up to 100 of its matches, the closest first, or the latest where all are as close.
        followed: how many of all its matches had each label.
    """

    prediction: Any = None
    probabilities: dict[Hashable, float] = field(default_factory=dict)
    weights: dict[str, float] = field(default_factory=dict)
    opinions: dict[str, dict[Hashable, float]] = field(default_factory=dict)
    exponents: dict[str, float] = field(default_factory=dict)
    matcher: str | None = None
    window: int = 0
    before: tuple[Hashable, ...] = ()
    moments: tuple[Moment, ...] = ()
    followed: dict[Hashable, int] = field(default_factory=dict)

    def __repr__(self) -> str:
        if not self.probabilities:
            return "No prediction: no class is known yet"
        lines = [
            f"Prediction {self.prediction!r}",
            "  " + ", ".join(f"{c!r} {p:.1%}" for c, p in _largest(self.probabilities)),
        ]
        if self.matcher is not None:
            lines += [
                f"Matches of '{self.matcher}': {sum(self.followed.values()):,}, followed by",
                "  " + ", ".join(f"{c!r} {n:,}" for c, n in _largest(self.followed)),
            ]
        for moment in self.moments[:_LISTED]:
            when = f"row {moment.row}" if moment.time is None else moment.time
            lead = "".join(f"{c!r} " for c in moment.before[len(moment.before) - self.window :])
            lines.append(f"  {when}: {lead}-> {moment.label!r}")
        lines.append("Weights")
        lines += [f"  {w:6.1%}  {name}" for name, w in _largest(self.weights) if w >= 0.0005]
        if self.exponents:
            lines.append("Exponents in the pool")
            lines += [f"  {power:6.2f}  {team}" for team, power in _largest(self.exponents)]
        return "\n".join(lines)

    def plot(self, ax: Axes | None = None) -> Axes:
        """Draws the matched stretches of history under the present one, with what followed."""
        from analogon._plots.classify import matched_stretches

        return matched_stretches(self, ax)


def _largest(values: dict[Any, Any]) -> list[tuple[Any, Any]]:
    return sorted(values.items(), key=lambda item: -abs(item[1]))[:_LISTED]


def _distinct(names: Iterable[str]) -> list[str]:
    """Two grids may hold the same expert."""
    seen: dict[str, None] = {}
    for name in names:
        seen[f"{name} ({len(seen)})" if name in seen else name] = None
    return list(seen)


def explained(
    core: _core.classify.Classifier, x: Floats, classes: Classes, timeline: Timeline | None
) -> ClassifierExplanation:
    """The explanation of the core's prediction for `x`."""
    if (code := core.predict(x, None)) is None or code < 0:
        return ClassifierExplanation()
    names, weights, chances, teams, exponents, matcher, window, rows = core.explain(x)
    names, listed, order = _distinct(names), classes.listed(), classes.order()

    def by_class(values: Floats) -> dict[Hashable, float]:
        return dict(zip(listed, values[order].tolist(), strict=True))

    def before(row: int) -> tuple[Hashable, ...]:
        earlier = np.arange(row - max(window, CONTEXT), row)
        return tuple(classes.decode(core.recall(earlier)[:, 0]).tolist())

    records, first = core.recall(rows), rows[:MOMENTS].tolist()
    times = [None] * len(first) if timeline is None else timeline.times_of(first)
    labels = classes.decode(records[:, 0]).tolist()
    opinions = zip(names, chances.reshape(len(names), -1), strict=True)
    return ClassifierExplanation(
        classes.known[code],
        by_class(core.chances()),
        dict(zip(names, weights.tolist(), strict=True)),
        {name: by_class(row) for name, row in opinions if not np.isnan(row[0])},
        dict(zip(_distinct(teams), exponents, strict=True)),
        None if matcher < 0 else names[matcher],
        window,
        before(core.rows),
        tuple(
            Moment(row, times[i], before(row), tuple(records[i, 1:].tolist()), labels[i])
            for i, row in enumerate(first)
        ),
        dict(Counter(labels).most_common()),
    )
