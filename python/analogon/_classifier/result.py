"""What a run of a Classifier returns."""

from __future__ import annotations

from collections.abc import Hashable
from functools import cached_property
from math import nan
from typing import TYPE_CHECKING, Any, Literal

import numpy as np
from numpy.typing import NDArray

from analogon._classifier.classes import Classes
from analogon._data.inputs import Floats
from analogon._data.outputs import Layout, printable

if TYPE_CHECKING:
    from matplotlib.axes import Axes


_LISTED = 10  # classes in a summary
_SIDES: tuple[Literal["left", "right"], ...] = ("left", "right")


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
        probabilities: Floats,
        layout: Layout,
        repeated: int,
        delay: int = 0,
    ) -> None:
        self.classes: tuple[Hashable, ...] = classes.listed()
        self.predictions: Any = layout.series(classes.decode(issued), "prediction")
        self.times = layout.times
        self.repeated = repeated
        self._probabilities, self._layout, self._delay = probabilities, layout, delay
        self._rows = repeated + np.flatnonzero(~np.isnan(outcomes[repeated:]))
        self._labels = outcomes[self._rows].astype(np.intp)
        self._wrong = issued[self._rows] != self._labels
        self._places = np.argsort(classes.order())[self._labels]  # among `classes`
        self._given = probabilities[self._rows, self._places]
        self.scored = len(self._rows)

    @cached_property
    def probabilities(self) -> Any:
        """(n, classes): the probability of each class before the row's label was seen."""
        return self._layout.table(self._probabilities, self.classes)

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
        """The error rates of the "last label" that had come, and of the run's "commonest label"."""
        return {
            "last label": _mean(self._changes()),
            "commonest label": _mean(self._uncommon()),
        }

    def _changes(self) -> NDArray[np.bool_]:
        last = np.searchsorted(self._rows, self._rows - self._delay) - 1
        return (last < 0) | (self._labels[last] != self._labels)  # type: ignore[no-any-return]

    def _uncommon(self) -> NDArray[np.bool_]:
        return self._labels != np.bincount(self._labels, minlength=1).argmax()  # type: ignore[no-any-return]

    @cached_property
    def _counts(self) -> NDArray[np.intp]:
        return np.bincount(self._places, minlength=len(self.classes))

    @cached_property
    def recall(self) -> dict[Hashable, float]:
        """For each class that occurred, the share of its rows in which it was predicted."""
        right = np.bincount(self._places, ~self._wrong, len(self.classes))
        found = np.flatnonzero(self._counts)
        return {self.classes[c]: float(right[c] / self._counts[c]) for c in found}

    @property
    def balanced_accuracy(self) -> float:
        """The mean of the recalls."""
        return _mean(np.array(list(self.recall.values())))

    def _auc_of(self, place: int) -> float:
        """Mann and Whitney's statistic, in which a tie counts half."""
        scores, own = self._probabilities[self._rows, place], self._places == place
        others = np.sort(scores[~own])
        below = sum(np.searchsorted(others, scores[own], side) for side in _SIDES)
        return float(np.mean(below)) / (2 * len(others)) if len(others) else nan

    @cached_property
    def auc(self) -> float:
        """The area under the ROC curve of each class against the rest, as a mean over the classes.

        Of two classes it is the rarer one's.
        """
        found = np.flatnonzero(self._counts)
        found = found[[self._counts[found].argmin()]] if len(found) == 2 else found
        return _mean(np.array([self._auc_of(place) for place in found.tolist()]))

    def _headline(self) -> str:
        rows = len(self._probabilities)
        text = f"{len(self.classes):,} classes, {rows:,} rows"
        text += f", labels {self._delay:,} late" if self._delay else ""
        text += f", {self.scored:,} scored" if self.scored < rows else ""
        return text + (f", {self.repeated:,} sent before" if self.repeated else "")

    def summary(self) -> str:
        """The scores, beside the error rates of the two baselines, and each class's own."""
        if not self.scored:
            return self._headline()
        left_out = f" (without {self.surprises:,} of probability 0)" if self.surprises else ""
        lines = [
            self._headline(),
            f"{'error rate':26}{self.error_rate:.4f}",
            *(f"{'  of the ' + name:26}{rate:.4f}" for name, rate in self.baselines.items()),
            f"{'log loss':26}{self.log_loss:.4f}{left_out}",
        ]
        return "\n".join(lines + (self._class_lines() if len(self.recall) > 1 else []))

    def _class_lines(self) -> list[str]:
        """The commonest classes."""
        ranked = np.argsort(-self._counts, kind="stable")[: min(len(self.recall), _LISTED)]
        lines = [
            f"{'balanced accuracy':26}{self.balanced_accuracy:.4f}",
            f"{'AUC':26}{self.auc:.4f}",
            f"{'class':26}{'share':>6}{'recall':>8}{'AUC':>8}",
        ]
        for place in ranked:
            label, share = self.classes[place], self._counts[place] / self.scored
            figures = f"{share:.4f}{self.recall[label]:8.4f}{self._auc_of(place):8.4f}"
            lines.append(f"  {printable(label):23} {figures}")
        more = len(self.recall) - len(ranked)
        return lines + ([f"  and {more:,} more"] if more else [])

    def __repr__(self) -> str:
        scores = f", error rate {self.error_rate:.4f}, log loss {self.log_loss:.4f}"
        return f"ClassifierResult({self._headline()}{scores if self.scored else ''})"

    def plot(self, ax: Axes | None = None) -> Axes:
        """Draws the error rate over time, beside those of the two baselines."""
        from analogon._plots.classify import errors_over_time

        mistakes = {
            "classifier": self._wrong,
            "last label": self._changes(),
            "commonest label": self._uncommon(),
        }
        return errors_over_time(mistakes, self._rows, self.times, ax)


def _mean(values: NDArray[Any]) -> float:
    return float(values.mean()) if len(values) else nan
