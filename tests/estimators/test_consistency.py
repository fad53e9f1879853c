"""Risk falls toward the Bayes risk, and sieves compute what they say."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from sklearn.linear_model import LinearRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import PolynomialFeatures, SplineTransformer

from support.estimators import EVERY, LOCAL, METHODS, make, problem, truth


def excess_risk(method, kind, rows):
    """The risk above the Bayes risk, from the known truth."""
    queries = problem(4000, seed=99)[0]
    found = make(method, kind).fit(*problem(rows, kind, seed=rows)).predict(queries)
    if kind == "Regressor":
        return np.mean((found - truth(queries)) ** 2)
    return np.mean(np.abs(truth(queries)) * (found != (truth(queries) > 0)))


@pytest.mark.parametrize(("method", "kind"), EVERY)
def test_risk_falls_toward_the_bayes_risk(method, kind):
    sizes = (60, 1000, 16_000) if method in METHODS or method == "tree" else (60, 400, 3000)
    small, middle, large = (excess_risk(method, kind, rows) for rows in sizes)
    assert small > middle > large
    # The Bayes risks are 0.09 and 0.32.
    assert large < (0.006 if kind == "Regressor" else 0.025)


@pytest.mark.parametrize("signal", [0, 1])
def test_the_choice_keeps_the_consistency_conditions_on_pure_noise_and_on_none(signal):
    for rows in (500, 10_000):
        X, y = problem(rows)
        y = np.sin(40 * X[:, 0]) if signal else y - truth(X)
        assert int(np.log(rows) / 3) <= make("neighbors").fit(X, y).n_neighbors_ <= rows**0.8
        for method in METHODS[1:]:
            h = make(method).fit(X, y).bandwidth_ / (1 if method == "gaussian" else 2.5)
            assert 0.0499 * (np.log(rows) / rows) ** 0.5 <= h <= 3 * 2**0.5 * rows ** (-1 / 6)


@pytest.mark.parametrize(("method", "kind"), LOCAL)
def test_columns_of_noise_are_shrunk_but_never_dropped(method, kind):
    X, queries = problem(600, columns=8)[0], problem(500, columns=8, seed=1)[0]
    y, expected = np.cos(4 * X[:, 3]), np.cos(4 * queries[:, 3])
    if kind == "Classifier":
        y, expected = y > 0, expected > 0
    model = make(method, kind).fit(X, y)
    assert_allclose(model.scale_ * X.std(axis=0), np.where(np.arange(8) == 3, 1, 1 / 16))
    assert model.score(queries, expected) > 0.85


def test_a_column_that_matters_only_with_another_keeps_its_say():
    X = problem(600)[0]
    model = make("neighbors").fit(X, X[:, 0] + 3 * np.sin(3 * X[:, 0]) * np.sin(3 * X[:, 1]))
    assert_allclose(model.scale_, 1 / X.std(axis=0))


@pytest.mark.parametrize(
    ("family", "size", "basis"),
    [("polynomial", 4, PolynomialFeatures(4)), ("spline", 7, SplineTransformer(6))],
)
def test_a_sieve_of_given_size_is_plain_least_squares(family, size, basis):
    X, y = problem(300)
    X = X[:, :1]
    expected = make_pipeline(basis, LinearRegression()).fit(X, y).predict(X)
    assert_allclose(make(family, size=size).fit(X, y).predict(X), expected, atol=1e-5)


def test_validation_finds_the_degree_of_a_polynomial():
    X = problem(200)[0]
    assert make("polynomial").fit(X, X[:, 0] ** 2 * X[:, 1] - X[:, 1]).size_ == 3


def test_splines_find_an_interaction_that_no_pair_of_columns_shows():
    X = problem(500, columns=3)[0]
    assert make("spline").fit(X, X.prod(axis=1)).score(X / 2, (X / 2).prod(axis=1)) > 0.99
