"""From the user's arguments to the core's, and words for what the core did with them."""

import warnings
from collections.abc import Sequence
from dataclasses import dataclass, fields
from math import inf, nan
from typing import Any, Literal, Self

import numpy as np
from numpy.typing import ArrayLike

from analogon._core import gp
from analogon._data.errors import InputError
from analogon._data.inputs import Columns, Floats
from analogon._gp.inputs import (
    NONE,
    check_choice,
    check_number,
    input_names,
    is_count,
    read_inputs,
    read_noise,
)
from analogon.kernels import Kernel, Matern

Optimize = bool | Literal["kernel"]
Units = Literal["data", "raw"]
Solver = Literal["auto", "dense", "state_space", "inducing"]
InputScale = Literal["auto", "linear"]
NoiseShape = Literal["auto", "even"]
Kernels = Kernel | Sequence[Kernel | tuple[Kernel, float]] | None

_MOST_KERNELS = 64
_MOST_INDUCING = 2000


@dataclass(frozen=True)
class Recipe:
    """The arguments that the models and the test have in common, as the user gave them."""

    kernel: Kernels = None
    optimize: Optimize = True
    units: Units = "data"
    solver: Solver = "auto"
    inducing: int | ArrayLike | None = None
    input_scale: InputScale = "auto"
    noise_shape: NoiseShape = "auto"
    c: float | None = None  # the core's default
    length_factors: Sequence[float] | None = None
    likelihood_margin: float | None = None

    @classmethod
    def of(cls, model: object) -> Self:
        """From those of a model's arguments that it has."""
        return cls(
            **{f.name: getattr(model, f.name) for f in fields(cls) if hasattr(model, f.name)}
        )


@dataclass(frozen=True)
class Entry:
    """One kernel of the set, with the shared noise of each group."""

    kernel: Kernel
    noises: tuple[float, ...]


def _given_entries(kernel: Any, noises: tuple[float, ...], per_row: bool) -> list[Entry]:
    chosen = Matern() if kernel is None else kernel
    listed: Sequence[Any] = chosen if isinstance(chosen, list | tuple) else [chosen]
    entries = []
    for item in listed:
        paired = isinstance(item, list | tuple) and len(item) == 2 and np.ndim(item[1]) == 0
        part, noise = item if paired else (item, None)
        if not isinstance(part, Kernel):
            raise InputError(
                "kernel",
                f"is {kernel!r}; give one from analogon.kernels, such as "
                "analogon.kernels.Matern(), or a list of kernels or of (kernel, noise) pairs",
            )
        if noise is not None and per_row:
            raise InputError(
                "noise", "is given both with a kernel and for each row; give one of them"
            )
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


def _inducing(recipe: Recipe, columns: Columns) -> tuple[Floats, int]:
    """The points that were given, or how many the core should choose."""
    given: Any = recipe.inducing
    if recipe.solver != "inducing":
        if given is not None:
            raise InputError(
                "inducing",
                f"is given, but solver is {recipe.solver!r}, which is exact; give "
                "solver='inducing' to accept an approximation",
            )
        return NONE, 0
    if given is not None and np.ndim(given) > 0:
        return read_inputs(given, "inducing", columns).values, 0
    count = 500 if given is None else given
    if not is_count(count, 1, _MOST_INDUCING):
        raise InputError(
            "inducing", f"is {given!r}; give a count from 1 to {_MOST_INDUCING}, or the points"
        )
    return NONE, int(count)


class Plan:
    """A recipe, checked, for groups that each have a noise as it was given and a number of rows."""

    def __init__(self, recipe: Recipe, groups: Sequence[tuple[Any, int]], columns: Columns) -> None:
        optimize = check_choice(recipe.optimize, "optimize", (True, False, "kernel"))
        self.raw = check_choice(recipe.units, "units", ("data", "raw")) == "raw"
        #: Whether anything beside the kernel and one noise may be taken from the data.
        self.adapts = bool(optimize) and not self.raw
        solver = check_choice(recipe.solver, "solver", gp.SOLVERS)
        warps = check_choice(recipe.input_scale, "input_scale", ("auto", "linear")) == "auto"
        uneven = check_choice(recipe.noise_shape, "noise_shape", ("auto", "even")) == "auto"
        self.c, self.margin, factors = nan, inf, _length_factors(recipe.length_factors)
        if recipe.c is not None:
            self.c = check_number(recipe.c, "c", 1e-100, 1e100, "a positive number, such as 10")
        if (margin := recipe.likelihood_margin) is not None:
            advice = "a positive number, such as 3, or None"
            self.margin = check_number(margin, "likelihood_margin", 0, inf, advice)

        self.row_noises, noises = [], []
        for given, rows in groups:
            noise, per_row = read_noise(given, rows), np.ndim(given) > 0
            noises.append(0.0 if per_row else noise.item() if noise.size else nan)
            self.row_noises.append(noise if per_row else NONE)
        any_per_row = any(noise.size for noise in self.row_noises)
        self._given = entries = _given_entries(recipe.kernel, tuple(noises), any_per_row)
        self._each, held = max(len(factors), 1), optimize == "kernel"
        if not 1 <= (count := len(entries) * self._each) <= _MOST_KERNELS:
            raise InputError("kernel", f"is a set of {count} kernels; give 1 to {_MOST_KERNELS}")
        unknown = np.isnan([entry.noises for entry in entries]).any()
        if held and unknown:
            raise InputError(
                "optimize", "is 'kernel', which holds the noise, but noise is None; give it"
            )
        if optimize and len(entries) > 1:
            _check_distinct(
                [(e.kernel._form(columns, self.raw), held and e.noises) for e in entries]
            )
        points, chosen = _inducing(recipe, columns)
        self.options = gp.FitOptions(
            [(entry.kernel._to_core(columns, self.raw), entry.noises) for entry in entries],
            gp.Method(solver, points), chosen, bool(optimize), held or not (optimize or unknown),
            factors, warps and self.adapts, uneven and self.adapts,
        )  # fmt: skip

    def kernel_with(self, place: int, numbers: list[dict[str, Any]]) -> Kernel:
        """The kernel at that place of the set, with the core's numbers."""
        return self._given[place // self._each].kernel._with(iter(numbers))


def warn_of(jitter: float, converged: bool = True, stacklevel: int = 3) -> None:
    """Of jitter, and of tuning that did not converge."""
    if jitter:
        warnings.warn(
            f"the covariance is singular to working precision, so a jitter of {jitter:.3g} was "
            "added to the noise variance; give at least that much noise to silence this",
            stacklevel=stacklevel,
        )
    if not converged:
        from sklearn.exceptions import ConvergenceWarning

        message = "tuning stopped before it reached a maximum; try a simpler kernel"
        warnings.warn(message, ConvergenceWarning, stacklevel=stacklevel)


def approximation(points: int, missed: float, asked: bool) -> str | None:
    """A sentence on the inducing points, unless none was asked for and they miss nothing."""
    if not points or (not asked and missed < 1e-6):
        return None
    return (
        f"Approximate: {points} inducing points{' (FITC)' * asked} miss {100 * missed:.2g}% of "
        "the prior variance at the data. The bounds do not cover the error of this approximation."
    )


def warp_text(warp: Sequence[tuple[int, float, float]], columns: Columns) -> str | None:
    """A sentence on the inputs that are read on another scale."""
    names = input_names(columns)
    scales = []
    for column, origin, unit in warp:
        shift = f" {'-' if origin > 0 else '+'} {abs(origin):.6g}" if origin else ""
        scales.append(f"log(1 + |{names[column]}{shift}| / {unit:.3g})")
    return f"The kernel reads {', '.join(scales)}." if scales else None
