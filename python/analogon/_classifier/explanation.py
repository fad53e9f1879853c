"""Why a Classifier predicts what it does."""

from __future__ import annotations

from collections import Counter
from collections.abc import Hashable, Iterable
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

import numpy as np

from analogon import _core
from analogon._classifier.classes import Classes
from analogon._classifier.text import Inputs
from analogon._data.inputs import Floats
from analogon._data.outputs import printable
from analogon._data.timeline import Timeline

if TYPE_CHECKING:
    from matplotlib.axes import Axes

MOMENTS = 100  # kept in full
CONTEXT = 12  # labels kept before a moment, at least
_LISTED = 5
_LEAST_EFFECT = 0.05  # in log odds
NEAR_IN_DRIVERS = "rows alike in the inputs that matter"


@dataclass(frozen=True)
class Moment:
    """A past row that resembles the present one."""

    row: int
    time: Any  # None if it had none
    before: tuple[Hashable, ...]  # the labels that led up to it, oldest first; None where missing
    inputs: tuple[float, ...]  # its side information; NaN in a column of text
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
        drivers: what each input adds to the log odds of the prediction, the largest first: a number
            against its recent average, and a word or category, under the key (column, token),
            against those of recent rows.
        matcher: what chose the moments: the inputs that matter, or else the expert that counts most
            among those that draw on past moments; or None.
        window: how many rows before the present one it compares.
        before: the latest labels, oldest first.
        moments: up to 100 of its matches, the closest first, or the latest where all are as close.
        followed: how many of all its matches had each label.
        inputs: the present row's columns, by name or place, in the order of a moment's.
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
    drivers: dict[Hashable, float] = field(default_factory=dict)
    inputs: dict[Hashable, float] = field(default_factory=dict)

    def __repr__(self) -> str:
        return self.summary()

    def summary(self, first_row: int = 0) -> str:
        """As text. Rows without a time are counted from `first_row`."""
        if not self.probabilities:
            return "No prediction: no class is known yet"
        lines = [
            f"Prediction {self.prediction!r}",
            "  " + ", ".join(f"{c!r} {p:.1%}" for c, p in _largest(self.probabilities)),
        ]
        if strong := self.strong_drivers():
            lines.append("Inputs, by what they add to its log odds")
            lines += [f"  {effect:+6.2f}  {name}" for name, effect in strong[:_LISTED]]
        if self.matcher is not None:
            lines += [
                f"Matches of '{self.matcher}': {sum(self.followed.values()):,}, followed by",
                "  " + ", ".join(f"{c!r} {n:,}" for c, n in _largest(self.followed)),
            ]
        for moment in self.moments[:_LISTED]:
            when = f"row {moment.row + first_row}" if moment.time is None else moment.time
            lead = "".join(f"{c!r} " for c in moment.before[len(moment.before) - self.window :])
            if self.matcher == NEAR_IN_DRIVERS:
                shown = ((list(self.inputs)[j], moment.inputs[j]) for j in self.leading_inputs())
                lead = "".join(f"{printable(name)} {value:.5g} " for name, value in shown)
            lines.append(f"  {when}: {lead}-> {moment.label!r}")
        lines.append("Weights")
        lines += [f"  {w:6.1%}  {name}" for name, w in _largest(self.weights) if w >= 0.0005]
        if self.exponents:
            lines.append("Exponents in the pool")
            lines += [f"  {power:6.2f}  {team}" for team, power in _largest(self.exponents)]
        return "\n".join(lines)

    def strong_drivers(self) -> list[tuple[str, float]]:
        """The drivers that are worth showing, each in words."""

        def named(key: Any) -> str:
            if key in self.inputs:
                return f"{key if isinstance(key, str) else f'input {key}'} = {self.inputs[key]:.5g}"
            return ": ".join(map(str, key)) if isinstance(key, tuple) else str(key)

        strong = (item for item in self.drivers.items() if abs(item[1]) >= _LEAST_EFFECT)
        return [(printable(named(key)), effect) for key, effect in strong]

    def leading_inputs(self) -> list[int]:
        """The places of the two columns of numbers that count most."""
        places = {name: place for place, name in enumerate(self.inputs)}
        return [places[name] for name in self.drivers if name in places][:2]

    def plot(self, ax: Axes | None = None) -> Axes:
        """Draws the inputs' effects where they chose the moments, and otherwise the matched
        stretches of history under the present one, with what followed.
        """
        from analogon._plots.classify import driver_bars, matched_stretches

        by_inputs = self.matcher == NEAR_IN_DRIVERS and self.strong_drivers()
        return (driver_bars if by_inputs else matched_stretches)(self, ax)


def _largest(values: dict[Any, Any]) -> list[tuple[Any, Any]]:
    return sorted(values.items(), key=lambda item: -abs(item[1]))[:_LISTED]


def _distinct(names: Iterable[str]) -> list[str]:
    """Two grids may hold the same expert."""
    seen: dict[str, None] = {}
    for name in names:
        seen[f"{name} ({len(seen)})" if name in seen else name] = None
    return list(seen)


def _drivers(
    x: Inputs, columns: list[Hashable], effects: list[float], by_key: dict[int, float]
) -> dict[Hashable, float]:
    numeric = [name for place, name in enumerate(columns) if place not in x.text.places]
    drivers = dict(zip(numeric, effects, strict=True))
    for token in x.tokens:
        placed = isinstance(token, tuple) and len(token) == 2 and token[0] in x.text.places
        name = (columns[token[0]], token[1]) if isinstance(token, tuple) and placed else token
        drivers.setdefault(name, by_key.get(_core.classify.key_of(token), 0.0))
    return dict(sorted(drivers.items(), key=lambda item: -abs(item[1])))


def explained(
    core: _core.classify.Classifier,
    x: Inputs,
    titles: tuple[Hashable, ...] | None,
    classes: Classes,
    timeline: Timeline | None,
) -> ClassifierExplanation:
    """The explanation of the core's prediction for `x`, whose columns may have `titles`."""
    if (code := core.predict_sparse(x.numbers, x.bags)) < 0:
        return ClassifierExplanation()
    found = core.explain(np.array(x.numbers), x.bags)
    (
        names,
        weights,
        probabilities,
        teams,
        exponents,
        leader,
        window,
        rows,
        effects,
        by_key,
        alike,
    ) = found
    names, listed, order = _distinct(names), classes.listed(), classes.order()
    matcher = None if leader < 0 else names[leader]
    if len(alike):
        matcher, window, rows = NEAR_IN_DRIVERS, 0, alike
    columns = list(titles or range(len(x.data.values)))

    def by_class(values: Floats) -> dict[Hashable, float]:
        padded = np.pad(values, (0, len(order) - len(values)))  # a class that is held back has 0
        return dict(zip(listed, padded[order].tolist(), strict=True))

    def before(row: int) -> tuple[Hashable, ...]:
        earlier = np.arange(row - max(window, CONTEXT), row)
        return tuple(classes.decode(core.recall(earlier)[:, 0]).tolist())

    records, first = core.recall(rows), rows[:MOMENTS].tolist()
    records[:, -1] = np.nan  # in place of the fingerprints
    records, present = x.text.widened(records), x.data.values.copy()
    present[list(x.text.places)] = np.nan
    times = [None] * len(first) if timeline is None else timeline.times_of(first)
    labels = classes.decode(records[:, 0]).tolist()
    opinions = zip(names, probabilities.reshape(len(names), -1), strict=True)
    return ClassifierExplanation(
        classes.known[code],
        by_class(core.probabilities()),
        dict(zip(names, weights.tolist(), strict=True)),
        {name: by_class(row) for name, row in opinions if not np.isnan(row[0])},
        dict(zip(_distinct(teams), exponents, strict=True)),
        matcher,
        window,
        before(core.rows),
        tuple(
            Moment(row, times[i], before(row), tuple(records[i, 1:].tolist()), labels[i])
            for i, row in enumerate(first)
        ),
        dict(Counter(labels).most_common()),
        _drivers(x, columns, effects, by_key),
        dict(zip(columns, present.tolist(), strict=True)),
    )
