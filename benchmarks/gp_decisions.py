"""How often `compare_curves` gives each decision, on seeded simulations at level 0.05."""

from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from scipy.special import ndtri

import analogon as an
from harness import Row, main

RUNS = 500
Curve = Callable[[np.ndarray], np.ndarray]
PAPER = {"kernel": an.kernels.SquaredExponential(1, 0.5), "noise": 0.04, "optimize": False}
CASE_B = {"first": (-2, 0), "second": (-2, 4)}


def sine(x: np.ndarray) -> np.ndarray:
    return np.sin(2 * x)


def bump(x: np.ndarray) -> np.ndarray:
    return np.exp(-((x - 1.2) ** 2) / 0.32)


def skewed(x: np.ndarray) -> np.ndarray:
    return np.exp(0.8 * ndtri((x + 2) / 4))  # log-normal, from uniform on [-2, 2]


def no_errors(random: np.random.Generator, x: np.ndarray) -> np.ndarray:
    return np.zeros_like(x)


@dataclass(frozen=True)
class Design:
    """Two groups on one curve, with `gap` added to the second. Errors are multiplied by 0.2."""

    curve: Curve = sine
    gap: Curve = np.zeros_like
    sizes: tuple[int, int] = (50, 50)
    first: tuple[float, float] = (-2, 2)
    second: tuple[float, float] = (-2, 2)
    errors: Callable[..., np.ndarray] = lambda random, x: random.normal(size=len(x))
    warp: Curve = np.positive  # applied to the uniform x

    def shares(self, **settings: object) -> tuple[Counter[str], Counter[str]]:
        """Each decision's percentage of the runs, for the imprecise and the precise test."""
        imprecise, precise = Counter(), Counter()
        for seed in range(RUNS):
            random = np.random.default_rng([7, seed])
            x1, x2 = map(random.uniform, *zip(self.first, self.second, strict=True), self.sizes)
            x1, x2 = self.warp(x1), self.warp(x2)
            y1, y2 = (self.curve(x) + 0.2 * self.errors(random, x) for x in (x1, x2))
            found = an.compare_curves(x1, y1, x2, y2 + self.gap(x2), n_jobs=1, **settings)
            imprecise[found.decision] += 100 / RUNS
            precise[found.precise_decision] += 100 / RUNS
        return imprecise, precise


def paper(data: Path) -> Iterator[Row]:
    for case, design in ("A", Design(gap=bump)), ("B", Design(gap=bump, **CASE_B)):
        for region in (-2, 0), (-2, 2):
            found = design.shares(region=region, units="raw", **PAPER)
            (decision, share), (precise, its_share) = (side.most_common(1)[0] for side in found)
            job = f"{case} on {list(region)}: {decision}"
            yield Row(job, share, f"Precise process: {precise}", its_share, unit="%")


def false_positives(data: Path) -> Iterator[Row]:
    raised, line = (lambda x: sine(x) + 20), np.positive
    for job, design, settings in (
        ("Sine + 20, the paper's fixed kernel", Design(raised), PAPER),
        ("Sine + 20", Design(raised), {}),
        ("Sine + 20, case B on [-2, 2]", Design(raised, **CASE_B), {"region": (-2, 2)}),
        ("Sine, 10 rows a group", Design(sizes=(10, 10)), {}),
        ("Flat", Design(np.zeros_like), {}),
        ("Line", Design(line), {}),
        ("Line, 12 rows a group", Design(line, sizes=(12, 12)), {}),
        ("Line, 5 rows a group", Design(line, sizes=(5, 5)), {}),
        ("Line, 10 rows against 200", Design(line, sizes=(10, 200)), {}),
        ("Sine, Student's t errors, 3 df", Design(errors=lambda r, x: r.standard_t(3, len(x))), {}),
        (
            "Sine, errors that grow 11-fold along x",
            Design(errors=lambda r, x: r.normal(0, np.exp(0.6 * x))),
            {},
        ),
        (
            "Line, skewed x, errors in proportion to x",
            Design(line, sizes=(100, 100), errors=lambda r, x: r.normal(0, x), warp=skewed),
            {},
        ),
        ("A corner, no noise", Design(np.abs, errors=no_errors), {}),
        ("A step, no noise", Design(np.sign, errors=no_errors), {}),
        ("A step of 10 noise deviations", Design(lambda x: 2.0 * (x > 0)), {}),
        (
            "Sine, 1% of rows off by 25 deviations",
            Design(errors=lambda r, x: r.normal(25 * (r.random(len(x)) < 0.01))),
            {},
        ),
    ):
        imprecise, precise = (side["different"] for side in design.shares(**settings))
        yield Row(job, imprecise, "Precise process", precise, unit="%")


def power(data: Path) -> Iterator[Row]:
    for job, design in (
        ("Sine, a bump of 1", Design(gap=bump)),
        ("Sine, a bump of 0.5", Design(gap=lambda x: bump(x) / 2)),
        ("Sine, a bump of 0.01, no noise", Design(gap=lambda x: bump(x) / 100, errors=no_errors)),
        ("Flat, a bump of 0.5", Design(np.zeros_like, lambda x: bump(x) / 2)),
        ("Flat, a shift of 0.2", Design(np.zeros_like, lambda x: 0.2)),
        ("Line, a shift of 1, 5 rows a group", Design(np.positive, np.ones_like, (5, 5))),
    ):
        imprecise, precise = (side["different"] for side in design.shares())
        yield Row(job, imprecise, "Precise process", precise, unit="%")


def rows(data: Path) -> Iterator[Row]:
    for part in (paper, false_positives, power):
        yield from part(data)


if __name__ == "__main__":
    main(rows)
