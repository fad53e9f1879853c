"""The growing classes of functions that a sieve chooses from, built of scikit-learn's parts.

A family gives ladders of candidates, each from small to large. All see scaled columns.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from itertools import combinations, takewhile
from math import comb
from typing import Any, NamedTuple

import numpy as np
from sklearn.kernel_approximation import Nystroem
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.neural_network import MLPClassifier, MLPRegressor
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import (
    FunctionTransformer,
    PolynomialFeatures,
    SplineTransformer,
    StandardScaler,
)
from sklearn.tree import DecisionTreeClassifier

from analogon._data.inputs import Floats

HIGHEST_DEGREE = 32  # beyond it, double precision cannot tell the monomials apart


class Problem(NamedTuple):
    rows: int
    columns: int
    classes: int  # 0 for a regression
    seed: int
    size: int | None  # if it was given

    def sizes(self, first: int = 1, ratio: float = 1.4) -> Iterator[int]:
        size = first if self.size is None else self.size
        yield size
        while self.size is None:
            size = max(size + 1, round(size * ratio))
            yield size

    def linear(self, size: int, terms: int, *basis: Any) -> Candidate:
        """Least squares or logistic loss on a basis, with just enough ridge to be unique."""
        if not self.classes:
            ridge = Ridge(alpha=1e-10 * self.rows, copy_X=False)  # the basis is its own to centre
            return Candidate(size, terms, make_pipeline(*basis, ridge))
        # Newton's method needs far fewer steps, but each costs the square of the coefficients.
        solver = "newton-cholesky" if terms * self.classes <= 200 else "lbfgs"
        logistic = LogisticRegression(C=100, solver=solver, max_iter=200)
        return Candidate(size, terms, make_pipeline(*basis, logistic))


class Candidate(NamedTuple):
    size: int
    terms: int  # basis functions, hidden units or leaves
    model: Any  # not yet fitted


Ladder = Iterator[Candidate]


def polynomials(problem: Problem) -> Iterator[Ladder]:
    """All polynomials of a total degree."""
    degrees = takewhile(lambda degree: degree <= HIGHEST_DEGREE, problem.sizes(ratio=1.15))
    yield (
        problem.linear(
            degree,
            comb(problem.columns + degree, degree) - 1,
            PolynomialFeatures(degree, include_bias=False),
            StandardScaler(copy=False),
        )
        for degree in degrees
    )


def tensor_products(splines: Floats, columns: int, order: int) -> Floats:
    """The products of one spline from each of up to `order` different columns."""
    if order == 1:
        return splines
    rows, size = len(splines), splines.shape[1] // columns
    by_column = splines.reshape(rows, columns, size)
    products = np.empty((rows, _product_count(columns, size, order)))
    end = 0
    for count in range(1, order + 1):
        for *firsts, last in combinations(range(columns), count):
            block = np.ones((rows, 1))
            for other in firsts:
                block = (block[:, :, None] * by_column[:, other, None, :]).reshape(rows, -1)
            # The last factor goes straight into place, so the largest block is never held twice.
            start, end = end, end + size**count
            place = products[:, start:end].reshape(rows, -1, size)
            np.multiply(block[:, :, None], by_column[:, last, None, :], out=place)
    return products


def _product_count(columns: int, size: int, order: int) -> int:
    return sum(comb(columns, count) * size**count for count in range(1, order + 1))


def splines(problem: Problem) -> Iterator[Ladder]:
    """Splines with `size` functions a column: additive, then with pairs, up to the full product."""

    def ladder(order: int) -> Ladder:
        for size in problem.sizes():
            degree = min(size, 3)
            basis = SplineTransformer(
                size - degree + 2, degree, extrapolation="linear", include_bias=False
            )
            shape = {"columns": problem.columns, "order": order}
            products = FunctionTransformer(tensor_products, kw_args=shape)
            terms = _product_count(problem.columns, size, order)
            yield problem.linear(size, terms, basis, products)

    return map(ladder, range(1, problem.columns + 1))


def radial_bases(problem: Problem) -> Iterator[Ladder]:
    """Gaussian bumps on `size` rows drawn at random, wide or narrow for their spacing."""

    def ladder(sharpness: float) -> Ladder:
        for size in problem.sizes(first=4, ratio=1.7):
            gamma = sharpness * size ** (2 / problem.columns) / problem.columns
            basis = Nystroem(
                gamma=gamma, n_components=min(size, problem.rows), random_state=problem.seed
            )
            yield problem.linear(size, size, basis)

    return map(ladder, (0.02, 0.2))


def networks(problem: Problem) -> Iterator[Ladder]:
    """One hidden layer of `size` sigmoid units."""
    network = MLPClassifier if problem.classes else MLPRegressor
    settings = {"activation": "tanh", "solver": "lbfgs", "alpha": 0.03, "max_iter": 200}
    yield (
        Candidate(
            size, size, network(hidden_layer_sizes=(size,), random_state=problem.seed, **settings)
        )
        for size in problem.sizes(first=2, ratio=2)
    )


def trees(problem: Problem) -> Iterator[Ladder]:
    """Trees of `size` leaves, grown best first."""
    yield (
        Candidate(
            size, size, DecisionTreeClassifier(max_leaf_nodes=size, random_state=problem.seed)
        )
        for size in problem.sizes(first=2)
    )


class Family(NamedTuple):
    ladders: Callable[[Problem], Iterator[Ladder]]
    sizes: tuple[int, int]  # the least and most that may be given
    most_terms: Callable[[int], float]  # that validation tries on n rows; it is o(n / log n)
    wide: bool = True  # fitting holds a number for each row and term


def _basis_terms(rows: int) -> float:
    return min(rows / 2, 8 * rows**0.5)


FAMILIES = {
    "polynomial": Family(polynomials, (1, HIGHEST_DEGREE), _basis_terms),
    "spline": Family(splines, (1, 10_000), _basis_terms),
    "rbf": Family(radial_bases, (1, 10_000), _basis_terms),
    "network": Family(networks, (1, 10_000), lambda rows: rows**0.5),
    "tree": Family(trees, (2, 1_000_000), lambda rows: rows**0.75, wide=False),
}
