"""The results of comparing curves, and how they explain themselves."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from analogon._data.inputs import Floats
from analogon._gp.posterior import Bounds
from analogon.kernels import Kernel

if TYPE_CHECKING:
    from matplotlib.axes import Axes


@dataclass(frozen=True, eq=False)
class Curve:
    """A curve at the comparison's `points`."""

    mean: Floats  # the middle of the bounds
    mean_bounds: Bounds
    interval: Bounds  # pointwise, at level 1 - alpha


def _rounded(low: float, high: float, width: float) -> list[str]:
    """With enough digits to tell apart a hundredth of the width."""
    size = max(abs(low), abs(high))
    digits = 3 + (int(np.log10(size / width)) if size > width > 0 else 0)
    return [
        np.format_float_positional(end, digits, fractional=False, trim="-")
        if 1e-4 < size < 1e15
        else f"{end:.{digits}g}"
        for end in (low, high)
    ]


@dataclass(frozen=True, eq=False, repr=False)
class Comparison:
    """What `compare_curves` found. `print` it for a summary.

    With a set of kernels, `statistic` and `p_value` cover them all, and the other figures are those
    of the likeliest.
    """

    decision: str  #: "different", "no difference found", "undecided" or "equivalent"
    precise_decision: str  #: that of an ordinary Gaussian process
    reason: str | None  #: why it is undecided
    remedy: str | None  #: what would settle it
    statistic: Bounds  #: chi-squared, over all pairs of priors
    p_value: Bounds
    dof: int
    critical: float  #: the statistic above which equality is rejected
    alpha: float
    margin: float | None
    precise_statistic: float
    precise_p_value: float
    region: tuple[tuple[float, float], ...]  #: (low, high) for each input
    grid_size: int
    unseen: tuple[float, float]  #: for each group, the share of the region that it says nothing of
    kernel: Kernel
    noise: tuple[float, float]  #: each group's variance, on average over its rows
    outcome: str  #: "continuous", "counts" or "proportions"
    #: among the rows: "subjects" as given, "repeats" of the design, "persistence", or None
    dependence: str | None
    input_scale: Mapping[int, tuple[float, float]]  #: as `ImpreciseGP.input_scale_`
    notes: tuple[str, ...]  #: what was learnt of the rows, approximations and cautions
    names: tuple[Hashable, Hashable]
    input_names: tuple[Hashable, ...]
    target_name: Hashable
    data: tuple[tuple[Floats, Floats], tuple[Floats, Floats]]  #: each group's (X, y)
    points: Floats  #: (points, inputs): where the three curves below are given
    first: Curve
    second: Curve
    difference: Curve  #: the first less the second
    band: Bounds  #: holds the difference at all the points at once, at level 1 - alpha
    #: for inputs that stand for something else, such as dates: how the sentence writes a value
    spellings: Mapping[Hashable, Callable[[float], str]] = field(default_factory=dict)

    @property
    def differs(self) -> NDArray[np.bool_]:
        """For each of `points`, whether the interval of the difference there excludes zero."""
        lower, upper = self.difference.interval
        return np.asarray((lower > 0) | (upper < 0))

    @property
    def where(self) -> list[tuple[float, float]]:
        """For one input, the stretches (low, high) on which the curves are pointwise apart.

        Empty unless the decision is "different". With several inputs, use `differs`.
        """
        return [(low, high) for low, high, _ in self._stretches()]

    def _stretches(self) -> list[tuple[float, float, bool]]:
        if self.decision != "different" or len(self.region) > 1:
            return []
        signs, x = np.sign(self.difference.mean) * self.differs, self.points[:, 0]
        runs = np.split(np.arange(len(x)), np.flatnonzero(np.diff(signs)) + 1)
        return [(float(x[r[0]]), float(x[r[-1]]), signs[r[0]] > 0) for r in runs if signs[r[0]]]

    def _stretch(self, column: int, low: float, high: float) -> str:
        spell, side = self.spellings.get(self.input_names[column]), self.region[column]
        ends = map(spell, (low, high)) if spell else _rounded(low, high, side[1] - side[0])
        return " to ".join(dict.fromkeys(ends))

    def _place(self, lows: Floats, highs: Floats) -> str:
        names = enumerate(self.input_names)
        return ", ".join(f"{name} {self._stretch(j, lows[j], highs[j])}" for j, name in names)

    def _where_text(self) -> str:
        if stretches := self._stretches():
            shown = [
                f"{'higher' if above else 'lower'} at {self._stretch(0, low, high)}"
                for low, high, above in stretches[:4]
            ]
            more = f", and apart on {len(stretches) - 4} more stretches" * (len(stretches) > 4)
            return f"that of {self.names[0]} is {', '.join(shown)}{more}"
        return (
            f"they are apart on {self.differs.mean():.0%} of it"
            if self.differs.any()
            else "no one point shows it"
        )

    def _size_text(self) -> str:
        """The difference where its band is furthest from zero."""
        lower, upper = self.band
        at = int(np.argmax(np.maximum(lower, -upper)))
        if lower[at] <= 0 <= upper[at]:
            at = int(np.argmax(np.abs(self.difference.mean) / (upper - lower)))
        width, point = upper[at] - lower[at], self.points[at]
        size, _ = _rounded(self.difference.mean[at], self.difference.mean[at], width)
        return (
            f"At {self._place(point, point)} the difference is {size} ({100 - 100 * self.alpha:g}% "
            f"simultaneous band {' to '.join(_rounded(lower[at], upper[at], width))})."
        )

    @property
    def sentence(self) -> str:
        """The verdict in words, with the size of a difference or what would settle a doubt."""
        lows, highs = np.transpose(self.region)
        pair, place = f"{self.names[0]} and {self.names[1]}", self._place(lows, highs)
        if self.decision == "different":
            p, where = max(self.p_value.upper, 1e-300), self._where_text()
            return (
                f"The curves of {pair} differ over {place} (p at most {p:.2g}): {where}. "
                f"{self._size_text()}"
            )
        if self.decision == "undecided":
            return (
                f"The data cannot decide whether {pair} differ over {place}: {self.reason}. "
                f"{self.remedy}."
            )
        low, high = self.band.lower.min(), self.band.upper.max()
        span = " and ".join(_rounded(low, high, high - low))
        level = f"{100 - 100 * self.alpha:g}%"
        within = f"the difference is between {span} throughout, with {level} confidence"
        if self.decision == "equivalent":
            real = f", though it is not zero (p at most {max(self.p_value.upper, 1e-300):.2g})"
            return (
                f"The curves of {pair} are equivalent to within {self.margin:g} over {place}: "
                f"{within}{real if self.p_value.upper < self.alpha else ''}."
            )
        return (
            f"No difference was found between {pair} over {place} (p at least "
            f"{self.p_value.lower:.2g}), which does not show that they are equal: {within}."
        )

    def summary(self) -> str:
        """The verdict and its figures, in a few lines of text."""
        groups = zip(self.names, self.data, self.noise, strict=True)
        return "\n".join([
            self.sentence,
            f"Decision: {self.decision}, at level {self.alpha:g}",
            f"Chi-squared: {self.statistic.lower:.4g} to {self.statistic.upper:.4g}, against "
            f"{self.critical:.4g} on {self.dof} degrees of freedom",
            f"p-value: {self.p_value.lower:.3g} to {self.p_value.upper:.3g}",
            f"Precise Gaussian process: {self.precise_decision} (p = {self.precise_p_value:.3g})",
            f"Kernel: {self.kernel!r}",
            *(f"Rows of {n}: {len(y):,}, with noise variance {v:.4g}" for n, (_, y), v in groups),
            *self.notes,
        ])  # fmt: skip

    def __str__(self) -> str:
        return self.summary()

    def __repr__(self) -> str:
        return f"<Comparison: {self.decision}. {self.sentence}>"

    def plot(self, ax: Axes | None = None) -> Axes:
        """The two curves and, in a panel below, their difference; for several inputs, its map."""
        from analogon._plots.gp import draw_comparison

        return draw_comparison(self, ax)


@dataclass(frozen=True, eq=False, repr=False)
class GroupComparison:
    """What `compare_groups` found. `print` it for a summary, and index it by two groups' names."""

    #: "different" if some pair is, what all the pairs are if they agree, and otherwise "undecided"
    decision: str
    p_value: Bounds  #: that all the curves are equal: the least of the pairs' adjusted ones
    pairs: tuple[Comparison, ...]  #: with p-values and bands adjusted for their number
    notes: tuple[str, ...] = ()

    @property
    def names(self) -> tuple[Hashable, ...]:
        """Of the groups, in order."""
        return tuple(dict.fromkeys(name for pair in self.pairs for name in pair.names))

    def __getitem__(self, names: tuple[Hashable, Hashable]) -> Comparison:
        for pair in self.pairs:
            if pair.names == names:
                return pair
        raise KeyError(f"{names!r} is not a pair; give two of {self.names!r}, in that order")

    @property
    def sentence(self) -> str:
        """The verdict in words."""
        if len(self.pairs) == 1:
            return self.pairs[0].sentence
        groups = f"the {len(self.names)} groups"
        alike = [pair for pair in self.pairs if pair.decision == self.decision]
        if self.decision == "different":
            listed = ", ".join(f"{pair.names[0]} from {pair.names[1]}" for pair in alike)
            p = max(self.p_value.upper, 1e-300)
            return (
                f"The curves of {groups} are not all equal (p at most {p:.2g}, adjusted for "
                f"{len(self.pairs)} pairs). These differ: {listed}."
            )
        if self.decision == "undecided":
            return (
                f"No pair of {groups} was found to differ, but {len(alike)} of {len(self.pairs)} "
                f"pairs cannot be decided. {alike[0].sentence}"
            )
        if self.decision == "equivalent":
            return f"The curves of {groups} are all equivalent to within {alike[0].margin:g}."
        return (
            f"No difference was found among {groups} (p at least {self.p_value.lower:.2g}), which "
            "does not show that they are equal."
        )

    def summary(self) -> str:
        """The verdict, that of each pair, and the notes."""
        if len(self.pairs) == 1:
            return "\n".join([self.pairs[0].summary(), *self.notes])
        lines = [self.sentence]
        for pair in self.pairs:
            lines += ["", pair.sentence, *pair.notes]
        return "\n".join([*lines, *self.notes])

    def __str__(self) -> str:
        return self.summary()

    def __repr__(self) -> str:
        return f"<GroupComparison: {self.decision}. {self.sentence}>"

    def plot(self) -> Axes:
        """Every group's curve, over a panel for each pair's difference."""
        from analogon._plots.gp import draw_groups

        return draw_groups(self)
