"""From arguments and data to fitted core models, for one sample or for two that share kernels."""

import warnings
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from math import inf, nan
from typing import Any

import numpy as np

from analogon._core import gp
from analogon._data.inputs import Columns, Floats
from analogon._gp import lapack
from analogon._gp.inputs import NONE, check_choice, check_number, is_count, read_inputs, read_noise
from analogon._gp.priors import KINDS, Prior
from analogon.kernels import Kernel, Matern

Watcher = Callable[[int], object] | None

SOLVERS = ("auto", "dense", "state_space", "inducing")  # in the core's order
_MOST_KERNELS = 64
_MOST_INDUCING = 2000


@dataclass(frozen=True)
class Recipe:
    """The arguments that the models and the test have in common, as the user gave them."""

    kernel: Any
    optimize: Any
    units: Any
    solver: Any
    inducing: Any
    c: Any = 10.0
    length_factors: Any = None
    likelihood_margin: Any = None


@dataclass(frozen=True)
class Group:
    x: Floats
    y: Floats
    noise: Any  # as given: None, a number, or one for each row


@dataclass(frozen=True)
class Entry:
    """One kernel of the set, with the shared noise of each group."""

    kernel: Kernel
    noises: tuple[float, ...]


@dataclass(frozen=True)
class Trained:
    models: list[gp.Model]
    entries: list[Entry]
    dropped: list[Entry]
    inducing: Floats
    converged: bool

    def warn(self) -> None:
        """Of jitter, and of tuning that did not converge."""
        if jitter := max(model.jitter() for model in self.models):
            warn_of_jitter(jitter, 4)
        if not self.converged:
            from sklearn.exceptions import ConvergenceWarning

            message = "tuning stopped before it reached a maximum; try a simpler kernel"
            warnings.warn(message, ConvergenceWarning, stacklevel=3)


def _given_entries(kernel: Any, noises: tuple[float, ...], per_row: bool) -> list[Entry]:
    chosen = Matern() if kernel is None else kernel
    listed: Sequence[Any] = chosen if isinstance(chosen, list | tuple) else [chosen]
    entries = []
    for item in listed:
        paired = isinstance(item, list | tuple) and len(item) == 2 and np.ndim(item[1]) == 0
        part, noise = item if paired else (item, None)
        if not isinstance(part, Kernel):
            raise ValueError(
                f"kernel is {kernel!r}; give one from analogon.kernels, such as "
                "analogon.kernels.Matern(), or a list of kernels or of (kernel, noise) pairs"
            )
        if noise is not None and per_row:
            raise ValueError("noise is given both with a kernel and for each row; give one of them")
        own = noises if noise is None else (read_noise(noise, 1).item(),) * len(noises)
        entries.append(Entry(part, own))
    return entries


def _check_distinct(forms: list[Any]) -> None:
    """A set whose kernels all tune to one would promise a robustness that it does not have."""
    for place, form in enumerate(forms):
        if (first := forms.index(form)) < place:
            raise ValueError(
                f"kernels {first} and {place} of the set differ only in numbers that tuning moves, "
                "so they would become one; give optimize=False, or hold those numbers, as in "
                "Matern(length=2, fixed='length')"
            )


def _length_factors(given: Any) -> list[float]:
    advice = "a list of positive numbers, such as (0.5, 1, 2)"
    listed = [] if given is None else np.ravel(np.array(given, object)).tolist()
    return [check_number(factor, "length_factors", 1e-6, 1e6, advice) for factor in listed]


def _inducing_points(recipe: Recipe, samples: Sequence[gp.Sample], columns: Columns) -> Floats:
    given = recipe.inducing
    if recipe.solver != "inducing":
        if given is not None:
            raise ValueError(
                f"inducing is given, but solver is {recipe.solver!r}, which is exact; give "
                "solver='inducing' to accept an approximation"
            )
        return NONE
    if given is not None and np.ndim(given) > 0:
        return read_inputs(given, "inducing", columns).values.copy()
    count = 500 if given is None else given
    if not is_count(count, 1, _MOST_INDUCING):
        raise ValueError(
            f"inducing is {given!r}; give a count from 1 to {_MOST_INDUCING}, or the points"
        )
    return gp.spread_points(samples, int(count)).reshape(-1, columns.count)


def scaled(watcher: Watcher, start: float, end: float) -> Watcher:
    """A watcher for the part of a job from `start` to `end` percent."""
    return watcher and (lambda done: watcher(int(start + done * (end - start) / 100)))


def warn_of_jitter(jitter: float, stacklevel: int = 3) -> None:
    warnings.warn(
        f"the covariance is singular to working precision, so a jitter of {jitter:.3g} was added "
        "to the noise variance; give at least that much noise to silence this",
        stacklevel=stacklevel,
    )


def train(
    recipe: Recipe,
    groups: Sequence[Group],
    prior: Prior,
    columns: Columns,
    threads: int,
    watcher: Watcher,
) -> Trained:
    """Tunes the kernels on all the groups together, and fits a model to each."""
    optimize = check_choice(recipe.optimize, "optimize", (True, False, "kernel"))
    raw = check_choice(recipe.units, "units", ("data", "raw")) == "raw"
    solver = SOLVERS.index(check_choice(recipe.solver, "solver", SOLVERS))
    c = check_number(recipe.c, "c", 1e-100, 1e100, "a positive number, such as 10")
    factors, margin = _length_factors(recipe.length_factors), inf
    if recipe.likelihood_margin is not None:
        advice = "a positive number, such as 3, or None"
        margin = check_number(recipe.likelihood_margin, "likelihood_margin", 0, inf, advice)

    samples, noises, any_per_row = [], [], False
    for group in groups:
        noise, per_row = read_noise(group.noise, len(group.y)), np.ndim(group.noise) > 0
        any_per_row |= per_row
        noises.append(0.0 if per_row else noise.item() if noise.size else nan)
        own = noise if per_row else NONE
        samples.append(
            gp.Sample(group.x, group.y, prior.basis(group.x), own, KINDS.index(prior.kind))
        )
    given = _given_entries(recipe.kernel, tuple(noises), any_per_row)
    each = max(len(factors), 1)
    if not 1 <= len(given) * each <= _MOST_KERNELS:
        raise ValueError(f"the set has {len(given) * each} kernels; give 1 to {_MOST_KERNELS}")
    if optimize == "kernel" and np.isnan([entry.noises for entry in given]).any():
        raise ValueError("optimize is 'kernel', which holds the noise, but noise is None; give it")
    if optimize and len(given) > 1:
        held = optimize == "kernel"
        _check_distinct([(e.kernel._form(columns, raw), held and e.noises) for e in given])
    inducing = _inducing_points(recipe, samples, columns)
    method = gp.Method(solver, inducing)

    starts = [(entry.kernel._to_core(columns, raw), entry.noises) for entry in given]
    tuning = 90 if optimize else 0
    with lapack.one_thread:
        tuned = gp.tune(
            samples, starts, method, bool(optimize), optimize == "kernel", factors, threads, watcher
        )
        models = []
        for place, sample in enumerate(samples):
            choices = [(kernel, own[place]) for kernel, own, _ in tuned]
            share = (100 - tuning) / len(samples)
            part = scaled(watcher, tuning + place * share, tuning + (place + 1) * share)
            models.append(gp.Model(sample, choices, method, c, raw, threads, part))

    entries = [
        Entry(given[place // each].kernel._with(iter(kernel.numbers())), tuple(own))
        for place, (kernel, own, _) in enumerate(tuned)
    ]
    wanted = [True] * len(entries)
    if margin < inf:
        totals = likelihoods(models)
        wanted = [bool(total >= totals.max() - margin) for total in totals]
        for model in models:
            model.keep(wanted)
    converged = all(done for _, _, done in tuned)
    kept = [entry for entry, keep in zip(entries, wanted, strict=True) if keep]
    dropped = [entry for entry, keep in zip(entries, wanted, strict=True) if not keep]
    return Trained(models, kept, dropped, inducing, converged)


def likelihoods(models: Sequence[gp.Model]) -> Floats:
    """For each kernel, the restricted log likelihood of all the groups."""
    totals: Floats = np.sum([model.diagnostics()[0] for model in models], axis=0)
    return totals


def approximation(models: Sequence[gp.Model], inducing: Floats) -> str | None:
    """A sentence on the approximation in use, or None if the solver is exact."""
    if not inducing.size:
        return None
    missed = max(max(model.diagnostics()[1]) for model in models)
    return (
        f"Approximate: {len(inducing)} inducing points (FITC) miss {100 * missed:.2g}% of the "
        "prior variance at the data. The bounds do not cover the error of this approximation."
    )
