"""Lower and upper values at a set of points."""

from typing import Any, NamedTuple

import numpy as np

from analogon._core import gp
from analogon._data.errors import InputError
from analogon._data.inputs import Floats
from analogon._data.outputs import Layout
from analogon._gp.inputs import check_number, read_noise, read_values


class Bounds(NamedTuple):
    """The least and the greatest value over all the priors."""

    lower: Any
    upper: Any


class Posterior:
    """What a model says at some points. Each query is cheap: the algebra is already done.

    With `observation=True` a query is about a new y and not about the curve. Its noise is the
    model's there (the mean, if each row had its own) unless `noise=` gives one, or one for each
    point. For a model with subjects, it is the y of a new subject.
    """

    def __init__(self, core: gp.Posterior, size: int, layout: Layout) -> None:
        self._core, self._size, self._layout = core, size, layout

    def _bounds(self, values: Floats) -> Bounds:
        return Bounds(
            self._layout.series(values[0], "lower"), self._layout.series(values[1], "upper")
        )

    def _target(self, observation: bool, noise: Any) -> tuple[bool, Floats]:
        if noise is not None and not observation:
            raise InputError("noise", "is given, but observation is False; give observation=True")
        return bool(observation), read_noise(noise, self._size)

    def _middle(self) -> Floats:
        lower, upper = self._core.mean()
        return np.asarray(lower + (upper - lower) / 2)

    def mean(self, name: Any = "mean") -> Any:
        """One central estimate: the middle of the bounds on the mean."""
        return self._layout.series(self._middle(), name)

    def mean_bounds(self) -> Bounds:
        """The lower and upper posterior mean. The gap between them is the imprecision."""
        return self._bounds(self._core.mean())

    def variance_bounds(self, observation: bool = False, *, noise: Any = None) -> Bounds:
        """The lower and upper posterior variance."""
        return self._bounds(self._core.variance(*self._target(observation, noise)))

    def interval(
        self, level: float = 0.95, observation: bool = False, *, noise: Any = None
    ) -> Bounds:
        """The least interval that holds the central credible interval of every prior."""
        level = check_number(level, "level", 0, 1, "a share between 0 and 1, such as 0.95")
        return self._bounds(self._core.interval(level, *self._target(observation, noise)))

    def probability_above(
        self, threshold: Any, observation: bool = False, *, noise: Any = None
    ) -> Bounds:
        """The lower and upper probability of exceeding a threshold, or one for each point."""
        thresholds = read_values(threshold, "threshold", self._size).values
        return self._bounds(
            self._core.probability_above(thresholds, *self._target(observation, noise))
        )

    def __repr__(self) -> str:
        return f"Posterior at {self._size:,} points"
