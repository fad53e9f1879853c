"""What the precise and the imprecise process share: fitting, updating, describing and saving."""

from __future__ import annotations

from collections.abc import Mapping
from copy import copy, deepcopy
from typing import TYPE_CHECKING, Any, ClassVar, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.base import BaseEstimator, RegressorMixin
from sklearn.exceptions import NotFittedError

from analogon._core import gp
from analogon._data import labels, storage
from analogon._data.errors import InputError
from analogon._data.inputs import Columns, Data, Floats, read_row
from analogon._data.outputs import Layout
from analogon._data.savable import Savable
from analogon._gp import lapack
from analogon._gp.fitted import Fitted, from_json, to_json
from analogon._gp.inputs import (
    NONE,
    read_bounds,
    read_inputs,
    read_noise,
    read_outputs,
    read_subjects,
    warn_of_column,
)
from analogon._gp.posterior import Bounds, Posterior
from analogon._gp.priors import Prior
from analogon._gp.training import Entry, Plan, Recipe, approximation, warn_of, warp_text
from analogon._machine import thread_count
from analogon._progress import Progress, reporting
from analogon.kernels import Kernel

if TYPE_CHECKING:
    from matplotlib.axes import Axes


class Process(Savable, RegressorMixin, BaseEstimator):  # type: ignore[misc]
    #: For `check_estimator(model, expected_failed_checks=model.expected_failed_checks)`.
    expected_failed_checks: ClassVar[dict[str, str]] = {
        "check_fit1d": "a one-dimensional X is taken as one input"
    }
    _SAVED_AS: ClassVar[str]

    noise: ArrayLike | None
    bounds: tuple[float | None, float | None] | None
    n_jobs: int | None
    _fitted: Fitted | None = None

    def _recipe(self) -> Recipe:
        raise NotImplementedError

    def _prior(self, x: Floats) -> Prior:
        raise NotImplementedError

    def __sklearn_is_fitted__(self) -> bool:
        return self._fitted is not None

    @property
    def _state(self) -> Fitted:
        if (fitted := self._fitted) is None:
            raise NotFittedError(f"this {type(self).__name__} is not fitted yet; call fit first")
        return fitted

    # Learning.

    def fit(
        self, X: Any, y: Any, *, subjects: Any = None, noise: Any = None, progress: Progress = None
    ) -> Self:
        """Forgets everything, tunes the kernel and noise if `optimize`, and learns the rows.

        `subjects` has a label for each row. Each subject then has its own level, slope and smooth
        deviation, and the curve is that of their population.

        `noise` takes the place of the model's own argument. Give the variances of single rows here,
        so that cross-validation splits them with the rows. `progress` counts to 100.
        """
        inputs = read_inputs(X, "X")
        outputs = read_outputs(y, "y", inputs)
        if not len(inputs.values):
            raise InputError("X", "has no rows; give at least one")
        warn_of_column(y)
        recipe, prior, columns = (
            self._recipe(),
            self._prior(inputs.values),
            Columns.after(None, inputs),
        )
        x, known, threads = inputs.values, labels.Labels(), thread_count(self.n_jobs)
        codes = NONE if subjects is None else read_subjects(subjects, "subjects", len(x), known)
        plan = Plan(recipe, [(self.noise if noise is None else noise, len(x))], columns)
        bounds: Any = None if self.bounds is None else (*read_bounds(self.bounds), False, [])
        (own_noise,) = plan.row_noises
        sample = gp.Sample(x, outputs.values, prior.basis(x), own_noise, codes, prior.kind)
        tuning = 90 if recipe.optimize else 0
        with reporting(progress, 100) as watcher, lapack.one_thread:
            tuned, method, adaptation = gp.learn(sample, plan.options, threads, watcher)
            core = gp.Model(
                sample, [(kernel, own) for kernel, own, _ in tuned], method, plan.c, plan.raw,
                (*adaptation[:3], bounds or adaptation[3]), plan.adapts and not bounds, threads,
                watcher and (lambda done: watcher(tuning + done * (100 - tuning) // 100)),
            )  # fmt: skip
            wanted = [True] * len(tuned)
            if np.isfinite(plan.margin):
                core.keep(wanted := gp.likely_kernels(core.diagnostics()[0], plan.margin))
        entries = [
            Entry(plan.kernel_with(place, kernel.numbers()), (own,))
            for place, (kernel, own, _) in enumerate(tuned)
        ]
        converged = all(done for _, _, done in tuned)
        warn_of(core.jitter(), converged)
        self._fitted = Fitted(
            core=core,
            columns=columns,
            target=outputs.names[0] if outputs.names else None,
            subjects=known.known,
            prior=prior,
            entries=[entry for entry, keep in zip(entries, wanted, strict=True) if keep],
            dropped=[entry for entry, keep in zip(entries, wanted, strict=True) if not keep],
            solver=method.kind,
            inducing=method.inducing.reshape(-1, columns.count),
            c=plan.c,
            raw=plan.raw,
            converged=converged,
            own_noise=own_noise.size > 0,
        )
        return self

    def update(
        self, X: Any, y: Any, *, subjects: Any = None, noise: Any = None, progress: Progress = None
    ) -> Self:
        """Adds one row or several, keeping the kernel and noise as they are.

        The dense solver takes O(n^2) a row. Give `noise` if each row of the fit had its own, and
        `subjects` if the fit had them.
        """
        state = self._state
        if np.ndim(y) == 0 and (np.ndim(X) == 1 or isinstance(X, Mapping)):
            X = read_row(X, "X", state.columns).values[np.newaxis]
        inputs = self._read(state, X)
        x, outputs = inputs.values, read_outputs(y, "y", inputs).values
        if (noise is not None) != state.own_noise:
            raise InputError(
                "noise",
                "is None, but each row of the fit had its own; give the new rows' variances"
                if state.own_noise
                else "noise is given, but the model has one noise for all rows; give none",
            )
        own = NONE if noise is None else np.broadcast_to(read_noise(noise, len(x)), len(x))
        basis = state.prior.basis(x)
        with reporting(progress, 100) as watcher, state as core:
            known = labels.Labels(state.subjects)
            codes = NONE if subjects is None else read_subjects(subjects, "subjects", len(x), known)
            before = core.jitter()
            core.update(x, outputs, basis, own, codes, thread_count(self.n_jobs), watcher)
            state.subjects, jitter = known.known, core.jitter()
        warn_of(jitter if jitter > before else 0)
        return self

    # Queries.

    def _read(self, state: Fitted, X: Any) -> Data:
        return read_inputs(X, "X", state.columns, type(self).__name__)

    def _posterior(self, X: Any, variances: bool, progress: Progress = None) -> Posterior:
        state = self._state
        inputs = self._read(state, X)
        x, threads = inputs.values, thread_count(self.n_jobs)
        basis = state.prior.basis(x)
        with reporting(progress, 100) as watcher, state as core:
            found = core.posterior(x, basis, variances, threads, watcher)
        return Posterior(found, len(x), Layout(inputs.library, inputs.index))

    def posterior(self, X: Any, *, progress: Progress = None) -> Posterior:
        """Does the algebra for these points once, for any number of queries."""
        return self._posterior(X, True, progress)

    def interval(
        self, X: Any, level: float = 0.95, observation: bool = False, *, noise: Any = None
    ) -> Bounds:
        """The credible interval of the curve, or with `observation` that of a new y.

        For a set of priors it is the least interval that holds each one's central interval.
        """
        return self.posterior(X).interval(level, observation, noise=noise)

    # What was learnt.

    @property
    def n_features_in_(self) -> int:
        """The number of inputs."""
        return self._state.columns.count

    @property
    def feature_names_in_(self) -> NDArray[np.object_]:
        """The names of the inputs, if X had names and all are text."""
        names = self._state.columns.names
        if names is None or not all(isinstance(name, str) for name in names):
            raise AttributeError("feature_names_in_: X had no column names that are all text")
        return np.array(names, dtype=object)

    @property
    def n_samples_(self) -> int:
        """The rows learnt, updates included."""
        with self._state as core:
            return core.size()

    @property
    def log_likelihoods_(self) -> list[float]:
        """The restricted log likelihood of each kernel of the set."""
        with self._state as core:
            return core.diagnostics()[0]

    @property
    def log_likelihood_(self) -> float:
        """The restricted log likelihood, of the likeliest kernel if there are several."""
        return max(self.log_likelihoods_)

    @property
    def kernels_(self) -> list[tuple[Kernel, float]]:
        """Each fitted kernel of the set, with its shared noise."""
        return [(deepcopy(entry.kernel), entry.noises[0]) for entry in self._state.entries]

    @property
    def kernel_(self) -> Kernel:
        """The fitted kernel; the likeliest, if there are several."""
        return self.kernels_[int(np.argmax(self.log_likelihoods_))][0]

    @property
    def noise_(self) -> Any:
        """The typical noise variance under `kernel_`, or that of each row if those were given."""
        if not self._state.own_noise:
            return self.kernels_[int(np.argmax(self.log_likelihoods_))][1]
        with self._state as core:
            return core.rows()[3]

    def noise_at(self, X: Any) -> Floats:
        """The variance of a new y about the curve at these points, a new subject's included."""
        core = self.posterior(X)._core
        return np.asarray(core.variance(True, NONE)[1] - core.variance(False, NONE)[1])

    @property
    def input_scale_(self) -> dict[int, tuple[float, float]]:
        """By input, the (origin, unit) with which the kernel reads log(1 + |x - origin| / unit)."""
        with self._state as core:
            return {column: (origin, unit) for column, origin, unit in core.adaptation()[0]}

    @property
    def bounds_(self) -> tuple[float, float]:
        """The range, given or inferred, to which means and intervals are clipped."""
        with self._state as core:
            low, high, _, _ = core.adaptation()[3]
        return low, high

    @property
    def jitter_(self) -> float:
        """The variance added to the noise so that the covariance could be factorised; usually 0."""
        with self._state as core:
            return core.jitter()

    @property
    def solver_(self) -> str:
        """The solver in use for `kernel_`: "dense", "state_space" or "inducing"."""
        best = int(np.argmax(self.log_likelihoods_))
        with self._state as core:
            return core.solvers()[best]

    @property
    def approximation_(self) -> str | None:
        """None if the solver is exact; otherwise a sentence on how good the approximation is."""
        with self._state as core:
            missed = max(core.diagnostics()[1])
        return approximation(len(self._state.inducing), missed, not self._state.subjects)

    @property
    def converged_(self) -> bool:
        """Whether tuning, if there was any, reached a maximum."""
        return self._state.converged

    def summary(self) -> str:
        """The fit in a few lines of text."""
        state, noise, rows, inputs = self._state, self.noise_, self.n_samples_, self.n_features_in_
        shared = (
            f"variance {noise:.4g}, standard deviation {noise**0.5:.4g}"
            if np.ndim(noise) == 0
            else None
        )
        strength = "" if state.prior.kind in ("zero", "level") else f", c = {state.c:g}"
        lines = [
            f"{type(self).__name__} on {rows:,} row{'s' * (rows > 1)} of {inputs} "
            f"input{'s' * (inputs > 1)}",
            f"Prior: {state.prior}{strength}, in {'raw' if state.raw else 'data'} units",
            f"Kernel: {self.kernel_!r}",
            f"Noise: {shared or 'given for each row'}",
            f"Restricted log likelihood: {self.log_likelihood_:.6g}",
            f"Solver: {self.solver_.replace('_', ' ')}. {self.approximation_ or 'Exact.'}",
        ]
        with state as core:
            warp, profiles, _, (low, high, _, _) = core.adaptation()
        if profiles:
            lines.append("The noise changes along the curve; that above is typical.")
        if state.subjects:
            lines.append(f"Subjects: {len(state.subjects):,}, each with its own deviation.")
        if scales := warp_text(warp, state.columns):
            lines.append(scales)
        if np.isfinite([low, high]).any():
            lines.append(f"Means and intervals are kept from {low:g} to {high:g}.")
        if len(state.entries) + len(state.dropped) > 1:
            lines.append(
                f"The bounds cover {len(state.entries)} of {len(state.entries + state.dropped)} "
                f"kernels{'; the others were dropped as unlikely' if state.dropped else ''}."
            )
        if self.jitter_:
            lines.append(f"A jitter of {self.jitter_:.3g} was added to the noise variance.")
        if not state.converged:
            lines.append("Tuning stopped before it reached a maximum.")
        return "\n".join(lines)

    def plot(
        self,
        ax: Axes | None = None,
        *,
        level: float = 0.95,
        along: Any = 0,
        region: tuple[float, float] | None = None,
    ) -> Axes:
        """The curve's imprecision inside its interval, over `region` or just past the data.

        With several inputs it runs `along` one, by name or position; the rest are at their medians.
        """
        from analogon._plots.gp import draw_process

        return draw_process(self, ax, level, along, region)

    # Saving.

    def _snapshot(self) -> tuple[dict[str, Any], storage.Arrays]:
        header, arrays = self._state.snapshot()
        to_json(self._state.prior.functions)  # refuses code
        header["model"] = self._SAVED_AS
        header["settings"] = {
            name: to_json(value) for name, value in self.get_params(False).items()
        }
        return header, arrays

    @classmethod
    def _restored(cls, header: Mapping[str, Any], arrays: storage.Arrays) -> Self:
        model = cls(**{name: from_json(value) for name, value in header["settings"].items()})
        model._fitted = Fitted.restored(header, arrays, (), model.n_jobs)
        return model

    def __copy__(self) -> Self:
        """An independent model: updating one does not change the other."""
        twin = type(self).__new__(type(self))
        twin.__dict__.update({**self.__dict__, "_fitted": copy(self._fitted)})
        return twin
