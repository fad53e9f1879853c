"""The defaults on skewed columns, copied rows and discrete data."""

import pickle

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from support.estimators import LOCAL, METHODS, answer, make, problem, truth
from support.local_twins import measured, weights

SKEWS = {
    "right": lambda X: np.exp(6 * X),
    "left": lambda X: -np.exp(-6 * X),
    "both": lambda X: np.sinh(9 * X),
}
QUERIES = problem(1000, seed=1)[0]


def risk(model, queries=QUERIES):
    return np.mean((model.predict(queries) - truth(QUERIES)) ** 2) + 0.3**2


def size_of(model):
    return getattr(model, "n_neighbors_", None) or model.bandwidth_


@pytest.mark.parametrize("skew", SKEWS.values(), ids=SKEWS)
@pytest.mark.parametrize("method", [*METHODS, "rbf"])
def test_skewed_columns_cost_little(method, skew):
    X, y = problem(1000)
    assert risk(make(method).fit(skew(X), y), skew(QUERIES)) < 1.25 * risk(make(method).fit(X, y))


@pytest.mark.parametrize("method", METHODS)
def test_bent_columns_equal_brute_force_in_any_units_and_after_a_pickle(method):
    X, y = problem(300)
    X[:, 0] = np.exp(6 * X[:, 0])
    model = make(method).fit(X, y)
    assert list(model.bend_[:, 1] > 0) == [True, False]
    points = measured(X, model.bend_) + (size_of(model) / 2 if method == "partition" else 0)
    expected = weights(method, size_of(model), points, points) @ y
    assert_allclose(model.predict(X), expected, atol=1e-9)
    assert_array_equal(pickle.loads(pickle.dumps(model)).predict(X), model.predict(X))
    for other in (X * [1e-12, 1e12], X * 1e3 + 1.7e9):
        assert_allclose(make(method).fit(other, y).predict(other), expected, atol=1e-4)
    assert np.isfinite(model.predict([[-1e100, 0], [1e100, 0]])).all()


@pytest.mark.parametrize("method", ["gaussian", "partition", "spline"])
def test_a_lone_skewed_column_is_bent_too(method):
    rng = np.random.default_rng(0)
    z, queries = rng.normal(size=1000), rng.uniform(-1.5, 1.5, 200)
    model = make(method).fit(np.exp(3 * z)[:, None], np.sin(2 * z) + 0.5 * rng.normal(size=1000))
    assert model.score(np.exp(3 * queries)[:, None], np.sin(2 * queries)) > 0.9


def test_no_column_is_bent_if_that_does_not_help_or_k_is_given():
    X = np.random.default_rng(0).lognormal(size=(1000, 3))
    assert not make("neighbors").fit(X, X.sum(axis=1)).bend_.any()
    assert not make("neighbors", size=5).fit(X, np.log(X[:, 0])).bend_.any()


@pytest.mark.parametrize("knee", [-1, 1e-300, np.nan, np.inf])
def test_an_altered_bend_is_refused(knee):
    state = make("neighbors").fit(*problem(30)).__getstate__()
    state["_fitted"]["centre"][0, 2] = knee
    with pytest.raises(ValueError, match=r"altered.*knee"):
        make("neighbors").__setstate__(state)


@pytest.mark.parametrize("times", [2, 10])
@pytest.mark.parametrize(("method", "kind"), LOCAL)
def test_a_repeated_table_gives_the_same_answers(method, kind, times):
    X, y = problem(400, kind)
    stream = make(method, kind)
    for _ in range(times):
        stream.partial_fit(X, y)
    expected = answer(make(method, kind).fit(X, y), QUERIES)
    assert_allclose(answer(stream, QUERIES), expected, atol=1e-9)


@pytest.mark.parametrize(("method", "kind"), LOCAL)
def test_uneven_copies_do_not_change_the_smoothing(method, kind):
    X, y = problem(400, kind)
    rng = np.random.default_rng(1)
    rows = rng.permutation(np.repeat(np.arange(400), rng.integers(1, 4, 400)))
    expected = size_of(make(method, kind).fit(X, y))
    if method == "neighbors":
        expected = round(expected * len(rows) / 400)
    assert size_of(make(method, kind).fit(X[rows], y[rows])) == pytest.approx(expected)


def test_discrete_data_given_twice_gets_twice_the_neighbours():
    X, y = problem(500, "Classifier")
    X = X.round(1)
    once = make("neighbors", "Classifier").fit(X, y)
    twice = make("neighbors", "Classifier").fit(np.tile(X, (2, 1)), np.tile(y, 2))
    assert twice.n_neighbors_ == 2 * once.n_neighbors_


CELLS = {
    "grid": lambda rng: np.indices((5, 5, 5)).reshape(3, -1).T,
    "one-hot": lambda rng: np.eye(12)[np.indices((12, 12)).reshape(2, -1).T].reshape(144, -1),
    "scattered": lambda rng: rng.normal(size=(60, 2)),
}


@pytest.mark.parametrize("noise", [0, 0.04])
@pytest.mark.parametrize("shape", CELLS)
@pytest.mark.parametrize("method", ["neighbors", "gaussian"])
def test_rows_that_are_equal_by_chance_stay_evidence(method, shape, noise):
    rng = np.random.default_rng(0)
    cells = CELLS[shape](rng)
    labels = rng.random(len(cells)) < 0.5  # a cell says nothing of its neighbours
    rows = rng.integers(0, len(cells), 600)
    model = make(method, "Classifier").fit(cells[rows], labels[rows] ^ (rng.random(600) < noise))
    assert model.score(cells[rows], labels[rows]) > 0.95


@pytest.mark.parametrize(("family", "kind"), [("spline", "Regressor"), ("tree", "Classifier")])
def test_copies_do_not_make_a_sieve_larger(family, kind):
    X, y = problem(200, kind)
    copied = make(family, kind).fit(np.tile(X, (3, 1)), np.tile(y, 3))
    assert copied.size_ == make(family, kind).fit(X, y).size_
