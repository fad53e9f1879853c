"""The two Gaussian processes, as scikit-learn regressors."""

from collections.abc import Sequence
from dataclasses import replace
from math import nan
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike

from analogon._data.errors import InputError
from analogon._data.inputs import Floats
from analogon._gp.base import Process
from analogon._gp.posterior import Bounds
from analogon._gp.priors import Function, Prior
from analogon._gp.training import InputScale, Kernels, NoiseShape, Optimize, Recipe, Solver, Units
from analogon._machine import thread_count
from analogon.kernels import Kernel


class ImpreciseGP(Process):
    """Regression with a set of Gaussian-process priors that is near-ignorant about the mean.

    The priors (Mangili, 2016) are GP(M h, k + (M + 1) / c h h') for every M >= 0 and h in a set H.
    Each answer is a pair (lower, upper) over them. The pair is tight among the data and opens up
    where they say little.

    Parameters
    ----------
    kernel : from `analogon.kernels`; by default a Matern 5/2 with a length for each input. A list
        of kernels, or of (kernel, noise) pairs, makes the bounds cover them all.
    noise : the variance of y about the curve: one number, one for each row, or None to learn it.
    c : how imprecise the priors are. Towards 0 they all agree.
    optimize : True tunes the kernel and a shared noise by restricted likelihood, with given numbers
        as one of the starts. "kernel" holds the noise. False holds everything that is given.
    units : "data" makes results follow any shift or scaling of y. "raw" is the paper's model.
    input_scale : "auto" reads an input that crowds at one end, such as a dose, nearly as its
        logarithm if that fits better. "linear" never does.
    noise_shape : "auto" lets the noise change along the inputs where the data show it to. "even"
        keeps one variance.
    bounds : (low, high) for y, with None for no bound. By default, ten or more values that are
        never negative have a floor at 0. Like the two above, that needs tuning and units="data".
    h : a function of X, or a list of them, as the set H. By default H is {+1, -1}.
    trend : "linear", or a function of X that returns basis columns: near-ignorance about every
        combination of them.
    length_factors : such as (0.5, 1, 2). The bounds cover the fitted lengths times each of these.
    likelihood_margin : drops the kernels of a set whose log likelihood is this far below the best.
    solver : "auto" picks "state_space" where it applies, else "dense"; both are exact. "inducing"
        approximates.
    inducing : for that solver, the number of points (by default 500) or the points themselves.
    n_jobs : threads. Results do not depend on their number.
    """

    _SAVED_AS = "ImpreciseGP"

    def __init__(
        self,
        kernel: Kernels = None,
        *,
        noise: ArrayLike | None = None,
        c: float = 10.0,
        optimize: Optimize = True,
        units: Units = "data",
        input_scale: InputScale = "auto",
        noise_shape: NoiseShape = "auto",
        bounds: tuple[float | None, float | None] | None = None,
        h: Function | Sequence[Function] | None = None,
        trend: Literal["linear"] | Function | None = None,
        length_factors: Sequence[float] | None = None,
        likelihood_margin: float | None = None,
        solver: Solver = "auto",
        inducing: int | ArrayLike | None = None,
        n_jobs: int | None = None,
    ) -> None:
        self.kernel = kernel
        self.noise = noise
        self.c = c
        self.optimize = optimize
        self.units = units
        self.input_scale = input_scale
        self.noise_shape = noise_shape
        self.bounds = bounds
        self.h = h
        self.trend = trend
        self.length_factors = length_factors
        self.likelihood_margin = likelihood_margin
        self.solver = solver
        self.inducing = inducing
        self.n_jobs = n_jobs

    def _recipe(self) -> Recipe:
        return replace(Recipe.of(self), c=nan if self.c is None else self.c)

    def _prior(self, x: Floats) -> Prior:
        return Prior.imprecise(self.h, self.trend, x)

    @property
    def dropped_kernels_(self) -> list[tuple[Kernel, float]]:
        """The kernels, each with its noise, that `likelihood_margin` left out of the bounds."""
        return [(entry.kernel, entry.noises[0]) for entry in self._state.dropped]

    def predict(self, X: Any) -> Any:
        """One central estimate: the middle of the bounds on the mean."""
        return self._posterior(X, False)._middle()

    def mean_bounds(self, X: Any) -> Bounds:
        """The lower and upper posterior mean."""
        return self._posterior(X, False).mean_bounds()

    def variance_bounds(self, X: Any, observation: bool = False, *, noise: Any = None) -> Bounds:
        """The lower and upper posterior variance of the curve, or of a new y."""
        return self.posterior(X).variance_bounds(observation, noise=noise)

    def probability_above(
        self, X: Any, threshold: Any, observation: bool = False, *, noise: Any = None
    ) -> Bounds:
        """The lower and upper probability that the curve, or a new y, exceeds the threshold."""
        return self.posterior(X).probability_above(threshold, observation, noise=noise)


class GaussianProcess(Process):
    """Regression with one Gaussian-process prior. The arguments are those of `ImpreciseGP`.

    Under `units="data"` the prior's mean is the level of y, estimated by generalised least squares.
    Under "raw" it is 0, as in scikit-learn, and the likelihood is the ordinary marginal one.
    """

    _SAVED_AS = "GaussianProcess"

    def __init__(
        self,
        kernel: Kernel | None = None,
        *,
        noise: ArrayLike | None = None,
        optimize: Optimize = True,
        units: Units = "data",
        input_scale: InputScale = "auto",
        noise_shape: NoiseShape = "auto",
        bounds: tuple[float | None, float | None] | None = None,
        solver: Solver = "auto",
        inducing: int | ArrayLike | None = None,
        n_jobs: int | None = None,
    ) -> None:
        self.kernel = kernel
        self.noise = noise
        self.optimize = optimize
        self.units = units
        self.input_scale = input_scale
        self.noise_shape = noise_shape
        self.bounds = bounds
        self.solver = solver
        self.inducing = inducing
        self.n_jobs = n_jobs

    def _recipe(self) -> Recipe:
        if isinstance(self.kernel, list | tuple):
            raise InputError(
                "kernel", f"is {self.kernel!r}; give one kernel, or use ImpreciseGP for a set"
            )
        return replace(Recipe.of(self), c=10.0)

    def _prior(self, x: Floats) -> Prior:
        return Prior("zero" if self.units == "raw" else "level")

    def predict(self, X: Any, return_std: bool = False, return_cov: bool = False) -> Any:
        """The posterior mean of the curve; with it, its standard deviation or its covariance."""
        if return_std and return_cov:
            raise InputError("return_std", "and return_cov are both True; ask for one of them")
        posterior = self._posterior(X, bool(return_std))
        if return_std:
            deviations = np.sqrt(posterior._core.variance(False, np.empty(0))[0])
            return posterior._middle(), deviations
        if return_cov:
            state = self._state
            with state as core:
                covariance = core.covariance(self._read(state, X).values, thread_count(self.n_jobs))
            return posterior._middle(), covariance
        return posterior._middle()
