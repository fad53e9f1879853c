"""Whether the curves of two or more groups differ. The test itself is the core's."""

from collections.abc import Hashable, Sequence
from contextlib import suppress
from dataclasses import fields, replace
from typing import Any, Literal

import numpy as np

from analogon._data.errors import InputError
from analogon._data.inputs import Columns, read_series
from analogon._data.labels import Labels
from analogon._gp.comparison import Comparison, GroupComparison
from analogon._gp.inputs import read_inputs, read_outputs, read_subjects, read_values
from analogon._gp.study import Group, Question, compare
from analogon._gp.training import InputScale, NoiseShape, Recipe
from analogon._progress import Progress
from analogon.kernels import Kernel


def _two(given: Any, argument: str, advice: str) -> tuple[Any, Any]:
    if not isinstance(given, list | tuple | np.ndarray) or len(given) != 2:
        raise InputError(argument, f"is {given!r:.80}; give {advice}")
    return given[0], given[1]


def _for_each(given: Any, argument: str, advice: str) -> tuple[Any, Any]:
    """One value for both groups, or a pair."""
    shared = not isinstance(given, list | tuple) and np.ndim(given) == 0
    return (given, given) if shared else _two(given, argument, advice)


def compare_curves(
    x1: Any,
    y1: Any,
    x2: Any,
    y2: Any,
    region: Any = None,
    *,
    subjects: Any = None,
    margin: float | None = None,
    outcome: Literal["auto", "continuous", "counts", "proportions"] = "auto",
    trials: Any = None,
    kernel: Kernel | Sequence[Kernel | tuple[Kernel, float]] | None = None,
    noise: Any = None,
    c: float | None = None,
    optimize: bool | Literal["kernel"] = True,
    units: Literal["data", "raw"] = "data",
    input_scale: InputScale = "auto",
    noise_shape: NoiseShape = "auto",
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

    The decision is "different" if every prior of the set rejects equality at level `alpha`, "no
    difference found" if none does, and otherwise "undecided". The scale of the inputs, uneven noise
    and errors that persist along the rows are learnt. With `optimize=False`, and neither subjects
    nor counts, nothing is learnt and the test is that of Mangili (2016).

    Parameters
    ----------
    region : (low, high); for several inputs a list of those, or a dict of them by name. By default,
        where both groups have data.
    subjects : a pair, with a label for each row of each group. Give it whenever a subject has
        several rows. A label that is in both groups is one subject, as in a crossover.
    margin : in the units of y. The decision is "equivalent" if the band of the difference is within
        it everywhere.
    outcome : "counts" and "proportions" have a variance that follows their mean. "auto" takes
        whole numbers from 0 up, and numbers from 0 to 1, as such where that fits.
    trials : for proportions, a number, or a pair with one (or one for each row) for each group.
        Then y is the successes, or their share.
    noise : a variance, or a pair with one (or one for each row) for each group. By default it is
        learnt.
    c : how imprecise the priors are; by default 0.1, and 10 in Mangili's test.
    grid, eps : for Mangili's test, a number of points or the points themselves, in place of the
        grid that refines itself; and the share of the largest variance below which patterns of
        difference are not tested.
    names : of the groups, for the summary and the picture.

    The other arguments are those of `ImpreciseGP`.
    """
    names = _two(names, "names", "a pair of names")
    noises = _for_each(noise, "noise", "a variance, or a pair: one for each group")
    counts = _for_each(trials, "trials", "a number, or a pair: one for each group")
    labels = (
        (None, None)
        if subjects is None
        else _two(subjects, "subjects", "a pair: the label of each row, for each group")
    )
    first = read_inputs(x1, "x1")
    columns, known, groups = Columns.after(None, first), Labels(), []
    inputs = first, read_inputs(x2, "x2", columns, "x1")
    outputs = read_outputs(y1, "y1", inputs[0]), read_outputs(y2, "y2", inputs[1])
    for g, (x, y) in enumerate(zip(inputs, outputs, strict=True)):
        if not (rows := len(x.values)):
            raise InputError(x.argument, "has no rows; give at least one for each group")
        group = Group(names[g], x.values.copy(), y.values.copy(), noises[g])
        if subjects is not None:
            group = replace(group, subjects=read_subjects(labels[g], f"subjects[{g}]", rows, known))
        if trials is not None:
            own = read_values(counts[g], "trials", rows).values
            group = replace(group, trials=np.broadcast_to(own, rows))
        groups.append(group)
    recipe = Recipe(
        kernel, optimize, units, solver, inducing, input_scale, noise_shape, c, length_factors,
        likelihood_margin,
    )  # fmt: skip
    question = Question(region, margin, outcome, alpha, grid, eps)
    target = outputs[0].names[0] if outputs[0].names else "y"
    return compare(groups, columns, target, recipe, question, n_jobs, progress).pairs[0]


def _column(data: Any, name: Hashable, argument: str) -> Any:
    if not hasattr(data, "columns") and not isinstance(data, dict):
        raise InputError("data", f"is a {type(data).__name__}; give a frame, or a dict of columns")
    known = list(getattr(data, "column_names", getattr(data, "columns", data)))
    if not isinstance(name, Hashable) or name not in known:
        raise InputError(argument, f"is {name!r:.80}; give one of the columns {known!r:.300}")
    return data[name]


def _chosen(known: list[Hashable], given: Sequence[Hashable] | None) -> list[Hashable]:
    """The groups to compare: as given, or else all of them, sorted if they can be."""
    names: list[Any] = list(known if given is None else given)
    if given is None:
        with suppress(TypeError):
            names = sorted(names)
    if len(names) < 2 or len(set(names)) < len(names) or not set(names) <= set(known):
        raise ValueError(
            f"the groups to compare are {names!r:.200}, and the rows have {known!r:.200}; give two "
            "or more of those, each once"
        )
    return names


def compare_groups(
    data: Any,
    x: Hashable | list[Hashable],
    y: Hashable,
    group: Hashable,
    *,
    subject: Hashable | None = None,
    trials: Hashable | None = None,
    groups: Sequence[Hashable] | None = None,
    region: Any = None,
    margin: float | None = None,
    outcome: Literal["auto", "continuous", "counts", "proportions"] = "auto",
    alpha: float = 0.05,
    noise: float | None = None,
    n_jobs: int | None = None,
    progress: Progress = None,
    **settings: Any,
) -> GroupComparison:
    """Compares the curves of the groups in a frame: one decision, and one for each pair.

    The pairs' p-values are adjusted for their number by Holm's method, and their bands hold all at
    once. Rows with a missing value are left out, and a note counts them.

    Parameters
    ----------
    data : a pandas, polars or Arrow frame, or a dict of columns, with a row for each measurement.
    x, y, group, subject, trials : names of its columns. `x` may be a list.
    groups : those to compare, in this order; by default all.
    settings : the arguments of `ImpreciseGP` but `h`, `trend` and `bounds`.

    The other arguments are those of `compare_curves`.
    """
    if unknown := set(settings) - {field.name for field in fields(Recipe)}:
        raise TypeError(f"compare_groups() got an unexpected keyword argument {min(unknown)!r}")
    if noise is not None and np.ndim(noise) > 0:
        raise InputError("noise", "has several values; give one variance, or None to learn it")
    inputs = list(x) if isinstance(x, list) else [x]
    roles = [*(("x", name) for name in inputs), ("y", y)]
    roles += [] if trials is None else [("trials", trials)]
    numbers = np.column_stack([
        read_series(_column(data, name, role), f"data[{name!r}]").values for role, name in roles
    ])  # fmt: skip

    def coded(name: Hashable, role: str, known: Labels) -> Any:
        return known.codes(read_series(_column(data, name, role), role, labels=True).values)

    known = Labels()
    codes = coded(group, "group", known)
    subjects = np.zeros(len(codes)) if subject is None else coded(subject, "subject", Labels())
    if not len(numbers) == len(codes) == len(subjects):
        raise InputError("data", "has columns of different lengths; give equal ones")
    complete = ~np.isnan(np.column_stack([numbers, codes, subjects])).any(axis=1)
    listed, left_out = [], int(np.isnan(codes).sum())
    for name in _chosen(known.known, groups):
        member = codes == known.code(name)
        if not (rows := member & complete).any():
            raise ValueError(f"the group {name!r} has no row without a missing value")
        left_out += int((member & ~complete).sum())
        own = Group(name, numbers[rows, : len(inputs)], numbers[rows, len(inputs)], noise)
        own = own if subject is None else replace(own, subjects=subjects[rows])
        listed.append(own if trials is None else replace(own, trials=numbers[rows, -1]))
    recipe = Recipe(**settings)
    question = Question(region, margin, outcome, alpha)
    found = compare(
        listed, Columns(len(inputs), tuple(inputs)), y, recipe, question, n_jobs, progress
    )
    notes = (f"Rows left out for a missing value: {left_out:,}.",) if left_out else ()
    return replace(found, notes=notes)
