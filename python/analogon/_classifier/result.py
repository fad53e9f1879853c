"""What a run of a Classifier returns."""

from __future__ import annotations

from collections.abc import Hashable
from functools import cached_property
from math import nan
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from analogon._classifier.classes import Classes
from analogon._data.inputs import Floats
from analogon._data.outputs import Layout

if TYPE_CHECKING:
    from matplotlib.axes import Axes


class ClassifierResult:
    """A run of a Classifier. Row t used only earlier labels.

    Attributes:
        predictions: (n,), None where no class was known yet or the period had been sent before.
        probabilities: (n, classes). A class has 0 until it is known, and a period sent before NaN.
        classes: the labels of those columns, as in `Classifier.classes`.
        times: the rows' times, or None.
        repeated: how many of the first rows the model had seen before.
        scored: how many rows had a label and were new. The scores cover those.
    """

    def __init__(
        self,
        classes: Classes,
        outcomes: Floats,  # class numbers, as are the predictions issued
        issued: Floats,
        chances: Floats,
        layout: Layout,
        repeated: int,
    ) -> None:
        self.classes: tuple[Hashable, ...] = classes.listed()
        self.predictions: Any = layout.series(classes.decode(issued), "prediction")
        self.times = layout.times
        self.repeated = repeated
        self._chances, self._layout = chances, layout
        self._rows = repeated + np.flatnonzero(~np.isnan(outcomes[repeated:]))
        self._labels = outcomes[self._rows].astype(np.intp)
        self._wrong = issued[self._rows] != self._labels
        self._given = chances[self._rows, np.argsort(classes.order())[self._labels]]
        self.scored = len(self._rows)

    @cached_property
    def probabilities(self) -> Any:
        """(n, classes): the probability of each class before the row's label was seen."""
        return self._layout.table(self._chances, self.classes)

    @property
    def error_rate(self) -> float:
        """The share of labels that were not predicted; NaN if no row had one."""
        return _mean(self._wrong)

    @property
    def log_loss(self) -> float:
        """The mean of -ln(the probability given to the label). Divide by ln 2 for bits.

        It leaves out the rows in `surprises`.
        """
        return _mean(-np.log(self._given[self._given > 0])) + 0.0

    @property
    def surprises(self) -> int:
        """How many labels had the probability 0: the first of each class that was not declared,
        and under the `Randomized` rule any for which no expert voted.
        """
        return int(np.count_nonzero(self._given == 0))

    @property
    def baselines(self) -> dict[str, float]:
        """The error rates of "last label", and of the "commonest label" of the run in hindsight."""
        commonest = np.bincount(self._labels, minlength=1).argmax()
        return {
            "last label": _mean(self._changes()),
            "commonest label": _mean(self._labels != commonest),
        }

    def _changes(self) -> NDArray[np.bool_]:
        return np.diff(self._labels, prepend=-1).astype(np.bool_)

    def _headline(self) -> str:
        rows = len(self._chances)
        text = f"{len(self.classes):,} classes, {rows:,} rows"
        text += f", {self.scored:,} scored" if self.scored < rows else ""
        return text + (f", {self.repeated:,} sent before" if self.repeated else "")

    def summary(self) -> str:
        """The scores, beside the error rates of the two baselines."""
        if not self.scored:
            return self._headline()
        left_out = f" (without {self.surprises:,} of probability 0)" if self.surprises else ""
        lines = [
            self._headline(),
            f"{'error rate':26}{self.error_rate:.4f}",
            *(f"{'  of the ' + name:26}{rate:.4f}" for name, rate in self.baselines.items()),
            f"{'log loss':26}{self.log_loss:.4f}{left_out}",
        ]
        return "\n".join(lines)

    def __repr__(self) -> str:
        scores = f", error rate {self.error_rate:.4f}, log loss {self.log_loss:.4f}"
        return f"ClassifierResult({self._headline()}{scores if self.scored else ''})"

    def plot(self, ax: Axes | None = None) -> Axes:
        """Draws the error rate over time, beside that of repeating the last label."""
        from analogon._plots.classify import errors_over_time

        mistakes = {"classifier": self._wrong, "repeating the last label": self._changes()}
        return errors_over_time(mistakes, self._rows, self.times, ax)


def _mean(values: NDArray[Any]) -> float:
    return float(values.mean()) if len(values) else nan
