"""The three-way test of whether two curves differ."""

from collections.abc import Hashable, Sequence
from typing import Any, Literal

import numpy as np

from analogon._core import gp
from analogon._data.inputs import Columns, Floats
from analogon._data.outputs import Layout
from analogon._gp import lapack
from analogon._gp.comparison import Comparison, Curve
from analogon._gp.inputs import (
    NONE,
    check_number,
    input_names,
    is_count,
    read_inputs,
    read_noise,
    read_outputs,
    read_region,
)
from analogon._gp.pooling import interpolates, one_curve_is_likelier
from analogon._gp.posterior import Bounds, Posterior
from analogon._gp.priors import Prior
from analogon._gp.signs import residuals_differ
from analogon._gp.training import Group, Recipe, Trained, approximation, likelihoods, scaled, train
from analogon._machine import thread_count
from analogon._progress import Progress, reporting
from analogon.kernels import Kernel

_DECISIONS = ("no difference found", "different", "undecided")  # in the core's order
_MOST_GRID = 2048
_POOLED = "the rows have almost no noise, and one curve through all of them is likelier than two"
_UNEVEN = (
    "the gap is clear only if the noise is the same all along each curve; uneven noise or a few "
    "stray rows could explain it"
)


def _read_places(
    region: Any, grid: Any, groups: Sequence[Group], columns: Columns
) -> tuple[Floats, Floats]:
    """The sides of the region, and the points of a fixed grid if there is one."""
    points = read_inputs(grid, "grid", columns).values if np.ndim(grid) > 0 else None
    size = grid if points is None else len(points)
    if grid is not None and not is_count(size, 2, _MOST_GRID):
        raise ValueError(
            f"grid is {size!r} points; give 2 to {_MOST_GRID}, or None to have it refine itself"
        )
    if points is not None:
        if region is not None:
            raise ValueError("region and the points of grid are both given; give one of them")
        return np.column_stack([points.min(axis=0), points.max(axis=0)]), points
    sides = read_region(
        gp.common_region(groups[0].x, groups[1].x) if region is None else region, columns
    )
    return sides, NONE if grid is None else gp.grid(sides, int(grid))


def _two(given: Any, argument: str, advice: str) -> tuple[Any, Any]:
    if not isinstance(given, list | tuple | np.ndarray) or len(given) != 2:
        raise ValueError(f"{argument} is {given!r:.80}; give {advice}")
    return given[0], given[1]


def _reason(
    doubt: int, absent: Sequence[bool], unseen: Floats, p: Bounds, names: Sequence[Hashable]
) -> str | None:
    blind = int(np.argmax(unseen))
    return (
        None,
        f"p ranges from {p.lower:.2g} to {p.upper:.2g} depending on the prior",
        "the kernels of the set disagree",
        f"{'neither group has' if all(absent) else f'{names[absent[1]]} has no'} data there",
        f"{names[blind]} has no data near {unseen[blind]:.0%} of that region",
    )[doubt]


def _notes(
    trained: Trained, tests: Sequence[dict[str, Any]], refined: bool, exact: bool
) -> tuple[str, ...]:
    notes = [approximation(trained.models, trained.inducing)]
    if jitter := max(model.jitter() for model in trained.models):
        notes.append(f"A jitter of {jitter:.3g} was added to the noise variance.")
    if len(tests) + len(trained.dropped) > 1:
        notes.append(f"Kernels tested: {len(tests)}; dropped as unlikely: {len(trained.dropped)}.")
    if refined and not all(test["resolved"] for test in tests):
        notes.append(
            "The grid reached its limit with under four points for each degree of freedom, so a "
            "narrow difference may be missed; test a smaller region."
        )
    if exact:
        notes.append(
            "The rows have almost no noise, so a jump in a curve can pass for a difference."
        )
    return tuple(note for note in notes if note)


def _curve(core: gp.Posterior, size: int, alpha: float) -> Curve:
    posterior = Posterior(core, size, Layout())
    return Curve(posterior.mean(), posterior.mean_bounds(), posterior.interval(1 - alpha))


def compare_curves(
    x1: Any,
    y1: Any,
    x2: Any,
    y2: Any,
    region: Any = None,
    *,
    kernel: Kernel | Sequence[Kernel | tuple[Kernel, float]] | None = None,
    noise: Any = None,
    c: float = 10.0,
    optimize: bool | Literal["kernel"] = True,
    units: Literal["data", "raw"] = "data",
    alpha: float = 0.05,
    grid: Any = None,
    eps: float = 0.01,
    names: tuple[Hashable, Hashable] = ("group 1", "group 2"),
    length_factors: Sequence[float] | None = None,
    likelihood_margin: float | None = None,
    solver: Literal["auto", "dense", "state_space", "inducing"] = "auto",
    inducing: Any = None,
    n_jobs: int | None = None,
    progress: Progress = None,
) -> Comparison:
    """Tests whether two groups' curves differ on a region, or says that the data cannot decide.

    Each group gets an imprecise Gaussian process, and the two share one kernel. The decision is
    "different" if every pair of priors rejects equality at level `alpha`, "no difference found" if
    none does, and otherwise "undecided". Where the noise is learnt, "different" must also pass a
    check that allows for uneven noise. Rows must be independent given the curve.

    Parameters
    ----------
    region : (low, high); for several inputs a list of those, or a dict of them by name. By default,
        where both groups have data.
    noise : a variance, or a pair with one (or one for each row) for each group. By default it is
        learnt, and shared unless the groups clearly differ in it.
    grid : a number of points or the points themselves, in place of the grid that refines itself.
    eps : patterns of difference with less than this share of the largest variance are not tested.
    names : of the groups, for the summary and the picture.

    The other arguments are those of `ImpreciseGP`.
    """
    alpha = check_number(alpha, "alpha", 1e-15, 1, "a share between 0 and 1, such as 0.05")
    eps = check_number(eps, "eps", 1e-10, 1, "a share between 1e-10 and 1, such as 0.01")
    names = _two(names, "names", "a pair of names")
    shared = not isinstance(noise, list | tuple) and np.ndim(noise) == 0
    noises = (
        (noise, noise)
        if shared
        else _two(noise, "noise", "a variance, or a pair: one for each group")
    )
    first = read_inputs(x1, "x1")
    columns = Columns.after(None, first)
    inputs = first, read_inputs(x2, "x2", columns, "x1")
    outputs = read_outputs(y1, "y1", inputs[0]), read_outputs(y2, "y2", inputs[1])
    for given in inputs:
        if not len(given.values):
            raise ValueError(f"{given.argument} has no rows; give at least one for each group")
    groups = [
        Group(x.values.copy(), y.values.copy(), n)
        for x, y, n in zip(inputs, outputs, noises, strict=True)
    ]
    sides, fixed = _read_places(region, grid, groups, columns)

    recipe = Recipe(kernel, optimize, units, solver, inducing, c, length_factors, likelihood_margin)
    threads = thread_count(n_jobs)
    with reporting(progress, 100) as watcher, lapack.one_thread:
        trained = train(recipe, groups, Prior("constant"), columns, threads, scaled(watcher, 0, 60))
        trained.warn()
        one, two = trained.models
        decision, precise, doubt, absent, tests = gp.compare(
            one, two, sides, fixed, alpha, eps, bool(optimize), threads, scaled(watcher, 60, 70)
        )
        best = int(np.argmax(likelihoods(trained.models)))
        test, entry = tests[best], trained.entries[best]
        points = gp.grid(sides, max(test["grid_size"], 201 if columns.count == 1 else 1000))
        if np.ndim(grid) > 0 and columns.count > 1:
            points = fixed.copy()
        curves = [
            _curve(c, len(points), alpha) for c in gp.compared_curves(one, two, points, threads)
        ]
        variances = [
            float(read_noise(group.noise, len(group.y)).mean()) if np.ndim(group.noise) else own
            for group, own in zip(groups, entry.noises, strict=True)
        ]
        suspect = _DECISIONS[decision] == "different" and bool(optimize)
        exact = suspect and interpolates(trained, groups, variances, threads)
        learnt = optimize != "kernel" and not all(np.ndim(group.noise) for group in groups)
        overruled = None
        if exact and one_curve_is_likelier(
            trained, recipe, groups, columns, threads, scaled(watcher, 70, 85)
        ):
            overruled = _POOLED
        elif suspect and learnt and not residuals_differ(
            trained, entry.kernel, groups, sides, alpha, columns, threads, scaled(watcher, 85, 100)
        ):  # fmt: skip
            overruled = _UNEVEN

    statistic, p_value = (
        Bounds(min(t[key][0] for t in tests), max(t[key][1] for t in tests))
        for key in ("statistic", "p_value")
    )
    unseen = np.max([t["unseen"] for t in tests], axis=0)
    return Comparison(
        decision="undecided" if overruled else _DECISIONS[decision],
        precise_decision=_DECISIONS[precise],
        reason=overruled or _reason(doubt, absent, unseen, p_value, names),
        statistic=statistic,
        p_value=p_value,
        dof=test["dof"],
        critical=test["critical"],
        alpha=alpha,
        precise_statistic=test["precise_statistic"],
        precise_p_value=test["precise_p_value"],
        region=tuple((low, high) for low, high in sides.tolist()),
        grid_size=test["grid_size"],
        unseen=(float(unseen[0]), float(unseen[1])),
        kernel=entry.kernel,
        noise=(variances[0], variances[1]),
        notes=_notes(trained, tests, grid is None, exact and not overruled),
        names=names,
        input_names=input_names(columns),
        target_name=outputs[0].names[0] if outputs[0].names else "y",
        data=((groups[0].x, groups[0].y), (groups[1].x, groups[1].y)),
        points=points,
        first=curves[0],
        second=curves[1],
        difference=curves[2],
    )
