"""Hands groups of rows to the core's test, and puts what it finds into words."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass, field
from math import inf, nan
from typing import Any

import numpy as np

from analogon._core import gp
from analogon._data.errors import InputError, Message, Remedy
from analogon._data.inputs import Columns, Floats
from analogon._gp import lapack
from analogon._gp.comparison import Comparison, Curve, GroupComparison
from analogon._gp.inputs import (
    NONE,
    check_choice,
    check_number,
    input_names,
    is_count,
    read_inputs,
    read_region,
)
from analogon._gp.posterior import Bounds
from analogon._gp.training import Plan, Recipe, approximation, warn_of, warp_text
from analogon._machine import thread_count
from analogon._progress import Progress, reporting

_SUBJECTS = Remedy("subjects", "subjects=")
_MOST_GRID = 2048


@dataclass(frozen=True)
class Group:
    name: Hashable
    x: Floats
    y: Floats
    noise: Any  # as given: None, a number, or one for each row
    subjects: Floats = field(default_factory=lambda: NONE)
    trials: Floats = field(default_factory=lambda: NONE)


@dataclass(frozen=True)
class Question:
    """The arguments that say what to test, as the user gave them."""

    region: Any
    margin: Any
    outcome: Any
    alpha: Any
    grid: Any = None
    eps: Any = 0.01

    def options(self, plan: Plan, columns: Columns) -> gp.StudyOptions:
        alpha = check_number(self.alpha, "alpha", 1e-15, 1, "a share between 0 and 1, such as 0.05")
        eps = check_number(self.eps, "eps", 1e-10, 1, "a share between 1e-10 and 1, such as 0.01")
        outcome = check_choice(self.outcome, "outcome", gp.OUTCOMES)
        margin = nan
        if self.margin is not None:
            advice = "a positive difference in the units of y"
            margin = check_number(self.margin, "margin", 0, inf, advice)
        listed = np.ndim(self.grid) > 0
        points = read_inputs(self.grid, "grid", columns).values if listed else NONE
        size = len(points) if listed else self.grid
        if self.grid is not None and not is_count(size, 2, _MOST_GRID):
            raise InputError(
                "grid",
                f"is {size!r} points; give 2 to {_MOST_GRID}, or None to have it refine itself",
            )
        if listed and self.region is not None:
            raise InputError("region", "and the points of grid are both given; give one of them")
        sides = NONE if self.region is None else read_region(self.region, columns)
        if listed:
            sides = np.column_stack([points.min(axis=0), points.max(axis=0)])
        return gp.StudyOptions(
            plan.options, sides.tolist(), points, 0 if listed else int(size or 0), alpha, eps,
            margin, plan.c, plan.raw, plan.margin, outcome,
        )  # fmt: skip


def _doubt(
    found: dict[str, Any], unseen: Floats, names: Sequence[Hashable], margin: float | None
) -> tuple[str | None, str | None]:
    """Why a pair is undecided, and what would settle it."""
    (low, high), absent, blind = found["p_value"], found["absent"], names[int(np.argmax(unseen))]
    units = "subjects" if found["subjects"][0] else "rows"
    growth = max(found["growth"], 1.1) if found["growth"] < 1e6 else 1e6
    return {
        "none": (None, None),
        "priors": (
            f"p ranges from {low:.2g} to {high:.2g} depending on the prior",
            f"More {units} would settle it, as would a smaller c if you accept fewer priors",
        ),
        "kernels": (
            "the kernels of the set disagree",
            f"More {units} would settle it, with likelihood_margin=3 to drop unlikely kernels",
        ),
        "absent": (
            f"{'neither group has' if all(absent) else f'{names[absent[1]]} has no'} data there",
            "Rows of both groups there would settle it, or a region where both have some",
        ),
        "unseen": (
            f"{blind} has no data near {unseen.max():.0%} of that region",
            f"Rows of {blind} there would settle it, or a region that leaves that part out",
        ),
        "strays": (
            "the gap is clear only if the noise is as modelled, and a few stray rows could "
            "explain it",
            "More rows of both groups where they part would settle it",
        ),
        "subjects": (
            f"{names[found['subjects'][0] > 1]} has one subject, which may differ for reasons of "
            "its own",
            "Three or more subjects in each group would settle it",
        ),
        "margin": (
            f"no difference was found, but one of more than {margin or 0:g} is not ruled out",
            f"About {float(f'{growth:.2g}'):,g} times as many {units} would settle it, if the "
            "estimate holds",
        ),
        "drift": (
            "these rows cannot tell a gap from errors that persist along them",
            Message(
                "Several independent runs of each group, given as ",
                _SUBJECTS,
                ", would settle it. If the rows are independent, give each a subject of its own",
            ),
        ),
    }[found["doubt"]]


def _notes(found: dict[str, Any], columns: Columns, refined: bool, asked: bool) -> tuple[str, ...]:
    """`asked` is whether the user asked for inducing points."""
    tests, (first, second, both) = found["tests"], found["subjects"]
    outcome = found["outcome"]
    notes = [
        {
            "subjects": f"Subjects: {first:,} and {second:,}"
            + (f", of which {both:,} are in both groups." if both else "."),
            "repeats": Message(
                f"The design repeats, and the repeats differ. They are taken as {first:,} "
                f"and {second:,} subjects. Give ",
                _SUBJECTS,
                " to say which rows belong together.",
            ),
            "persistence": Message(
                "Errors persist from row to row, with a correlation of "
                f"{found['persistence']:.2f}, which the test allows for. If rows come from "
                "subjects, give ",
                _SUBJECTS,
                " instead.",
            ),
        }.get(found["dependence"]),
        outcome != "continuous" and f"The variance follows the mean, as that of {outcome} does.",
        warp_text(found["warp"], columns),
        found["uneven_noise"] and "The noise changes along the curve, and is learnt.",
        approximation(found["inducing"], found["missed_variance"], asked),
        found["jitter"] and f"A jitter of {found['jitter']:.3g} was added to the noise variance.",
        len(tests) + found["dropped"] > 1
        and f"Kernels tested: {len(tests)}; dropped as unlikely: {found['dropped']}.",
        refined
        and not all(test["resolved"] for test in tests)
        and "The grid reached its limit with under four points for each degree of freedom, so a "
        "narrow difference may be missed; test a smaller region.",
        found["interpolates"]
        and found["decision"] == "different"
        and "The rows have almost no noise, so a jump in a curve can pass for a difference.",
    ]
    return tuple(note for note in notes if note)


def _curve(mean: Floats, interval: Floats) -> Curve:
    return Curve(mean[0] + (mean[1] - mean[0]) / 2, Bounds(*mean), Bounds(*interval))


def _shown(group: Group, successes: bool) -> tuple[Floats, Floats]:
    return group.x, group.y / group.trials if successes else group.y


def compare(
    groups: Sequence[Group],
    columns: Columns,
    target: Hashable,
    recipe: Recipe,
    question: Question,
    n_jobs: int | None,
    progress: Progress,
) -> GroupComparison:
    """Every pair of the groups."""
    plan = Plan(recipe, [(group.noise, len(group.y)) for group in groups], columns)
    options = question.options(plan, columns)
    x, y, subjects, trials = (
        np.concatenate([getattr(group, part) for group in groups])
        for part in ("x", "y", "subjects", "trials")
    )
    sizes = [len(group.y) for group in groups]
    numbers, noise = np.repeat(np.arange(float(len(groups))), sizes), NONE
    if any(own.size for own in plan.row_noises):
        parts = zip(plan.row_noises, sizes, strict=True)
        noise = np.concatenate([own if own.size else np.full(size, nan) for own, size in parts])
    with reporting(progress, 100) as watcher, lapack.one_thread:
        decision, p_value, findings = gp.compare_groups(
            x, y, numbers, subjects, trials, noise, options, thread_count(n_jobs), watcher
        )
    warn_of(max(f["jitter"] for f in findings), all(f["converged"] for f in findings), 4)
    successes = bool(trials.size) and bool((y == np.floor(y)).all())

    def pair(found: dict[str, Any]) -> Comparison:
        one, two = (groups[g] for g in found["groups"])
        tests = found["tests"]
        test, unseen = tests[found["likeliest"]], np.max([t["unseen"] for t in tests], axis=0)
        reason, remedy = _doubt(found, unseen, (one.name, two.name), question.margin)
        first, second, difference = (_curve(*curve) for curve in found["curves"])
        return Comparison(
            decision=found["decision"],
            precise_decision=found["precise_decision"],
            reason=reason,
            remedy=remedy,
            statistic=Bounds(
                min(t["statistic"][0] for t in tests), max(t["statistic"][1] for t in tests)
            ),
            p_value=Bounds(*found["p_value"]),
            dof=test["dof"],
            critical=test["critical"],
            alpha=float(question.alpha),
            margin=None if question.margin is None else float(question.margin),
            precise_statistic=test["precise_statistic"],
            precise_p_value=test["precise_p_value"],
            region=tuple(found["region"]),
            grid_size=test["grid_size"],
            unseen=(float(unseen[0]), float(unseen[1])),
            kernel=plan.kernel_with(found["kept"][found["likeliest"]], found["kernel"]),
            noise=tuple(found["noise"]),
            outcome=found["outcome"],
            dependence=found["dependence"] or None,
            input_scale={column: (origin, unit) for column, origin, unit in found["warp"]},
            notes=_notes(found, columns, question.grid is None, recipe.solver == "inducing"),
            names=(one.name, two.name),
            input_names=input_names(columns),
            target_name=target,
            data=(_shown(one, successes), _shown(two, successes)),
            points=found["points"],
            first=first,
            second=second,
            difference=difference,
            band=Bounds(*found["band"]),
        )

    return GroupComparison(decision, Bounds(*p_value), tuple(map(pair, findings)))
