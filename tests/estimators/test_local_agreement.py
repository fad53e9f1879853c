"""The local estimators against brute force, scikit-learn and statsmodels."""

from functools import cache

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn import neighbors
from statsmodels.nonparametric.kernel_regression import KernelReg

from support.estimators import KINDS, LOCAL, METHODS, answer, make, problem
from support.local_twins import weights

SHAPES = {
    "line": lambda rng, n: rng.normal(size=(n, 1)),
    "cloud": lambda rng, n: rng.normal(size=(n, 3)),
    "wide": lambda rng, n: rng.normal(size=(n, 19)) / 3,
    "grid": lambda rng, n: rng.integers(0, 8, (n, 3)) / 10,
    "few points": lambda rng, n: rng.integers(0, 2, (n, 2)) * 1.0,
    "one-hot": lambda rng, n: np.eye(40)[rng.integers(0, 40, (n, 2))].sum(axis=1),
    "mostly zero": lambda rng, n: rng.normal(size=(n, 7)) * (rng.random((n, 7)) < 0.02),
    "far clusters": lambda rng, n: rng.normal(size=(n, 12)) + 1e5 * rng.integers(0, 2, (n, 1)),
    "wild values": lambda rng, n: (
        rng.normal(size=(n, 12)) * np.where(rng.random((n, 1)) < 0.01, 1e3, 1)
    ),
}


def table(shape):
    return np.split(SHAPES[shape](np.random.default_rng(1), 1070), [1001])


@cache  # the instruction sets share them
def plain_weights(method, size, shape):
    return weights(method, size, *table(shape))


@pytest.mark.parametrize("shape", SHAPES)
@pytest.mark.parametrize("method", METHODS)
def test_every_method_equals_brute_force(method, shape, each_instruction_set):
    rng = np.random.default_rng(2)
    X, queries = table(shape)
    y = rng.normal(size=len(X))
    for size, classes in zip(
        (1, 7, 150) if method == "neighbors" else (0.1, 0.5, 2), (3, 20, 2), strict=True
    ):
        expected = plain_weights(method, size, shape)
        assert_allclose(make(method, size=size).fit(X, y).predict(queries), expected @ y, atol=1e-8)
        labels = rng.integers(0, classes, len(X))
        model = make(method, "Classifier", size).fit(X, labels)
        shares = model.predict_proba(queries)
        assert_allclose(shares, expected @ np.eye(classes)[labels], atol=1e-8)
        assert_array_equal(model.predict(queries), shares.argmax(axis=1))


@pytest.mark.parametrize("scale", [1e-40, 1, 1e40])
def test_the_single_precision_screen_loses_no_neighbour(scale, each_instruction_set):
    rng = np.random.default_rng(2)
    # Groups whose members differ by less than a float can tell, and queries too far out for one.
    X = np.repeat(rng.normal(size=(150, 24)), 6, axis=0) + 1e-8 * rng.normal(size=(900, 24))
    queries = np.vstack([X[::30] + 1e-8, rng.normal(size=(30, 24)), 1e45 * X[:2]])
    X, queries, y = X * scale, queries * scale, rng.normal(size=900)
    found = make("neighbors", size=3).fit(X, y).predict(queries)
    assert_allclose(found, weights("neighbors", 3, X, queries) @ y, atol=1e-12)


@pytest.mark.parametrize("columns", [2, 8, 32])
@pytest.mark.parametrize("kind", KINDS)
def test_neighbours_equal_scikit_learn(kind, columns):
    X, y = problem(5000, kind, columns)
    queries = problem(200, kind, columns, seed=1)[0]
    ours = make("neighbors", kind, 10).fit(X, y)
    theirs = getattr(neighbors, "KNeighbors" + kind)(10).fit(X, y)
    assert_allclose(answer(ours, queries), answer(theirs, queries), atol=1e-12)
    assert_allclose(ours.predict(queries), theirs.predict(queries), atol=1e-12)


@pytest.mark.parametrize("kind", KINDS)
def test_the_box_kernel_equals_scikit_learns_radius_neighbours(kind):
    X, y = problem(1000, kind)
    theirs = getattr(neighbors, "RadiusNeighbors" + kind)(radius=0.3).fit(X, y)
    ours = make("box", kind, 0.3).fit(X, y)
    assert_allclose(answer(ours, X[:100] / 2), answer(theirs, X[:100] / 2), atol=1e-12)


def test_the_gaussian_kernel_equals_statsmodels():
    X, y = problem(600)
    theirs = KernelReg(y, X, "cc", reg_type="lc", bw=[0.2, 0.2], rng=0).fit(X[:50] / 2)[0]
    assert_allclose(make("gaussian", size=0.2).fit(X, y).predict(X[:50] / 2), theirs, atol=1e-12)


LINES = {
    "even": lambda rng, n: rng.uniform(0, 9, n),
    "unix times": lambda rng, n: 1.7e9 + rng.uniform(0, 9, n),
    "heavy tails": lambda rng, n: rng.standard_t(2, n),
    "a crowd and a few": lambda rng, n: np.where(rng.random(n) < 0.001, 4, 0) + rng.random(n),
    "ties": lambda rng, n: rng.normal(size=n).round(2),
    "as coarse as the bandwidth": lambda rng, n: 2.0**51 + rng.integers(0, 400, n) / 2,
}


@pytest.mark.parametrize("shape", LINES)
def test_the_series_for_one_column_equals_brute_force_near_and_far(shape):
    rng = np.random.default_rng(4)
    X, y = LINES[shape](rng, 20_000)[:, None], rng.normal(size=20_000)
    queries = np.median(X) + np.linspace(-9, 9, 41)[:, None]
    expected = weights("gaussian", 0.4, X, queries)
    model = make("gaussian", size=0.4).fit(X[:19_000], y[:19_000])
    found = model.partial_fit(X[19_000:], y[19_000:]).predict(queries)
    assert_allclose(found, expected @ y, atol=1e-12, rtol=0)
    labels = rng.integers(0, 3, 20_000)
    shares = make("gaussian", "Classifier", 0.4).fit(X, labels).predict_proba(queries)
    assert_allclose(shares, expected @ np.eye(3)[labels], atol=1e-12, rtol=0)


@pytest.mark.parametrize("kind", KINDS)
def test_leaving_a_row_out_of_the_series_chooses_the_same_bandwidth(kind):
    X, y = problem(3000, kind)
    line = X[:, :1].round(3)
    chosen = make("gaussian", kind).fit(line, y).bandwidth_
    # A constant column is left out of the distances, but rules out the series.
    assert chosen == make("gaussian", kind).fit(np.hstack([line, 0 * line]), y).bandwidth_


@pytest.mark.parametrize("given", [True, False])
@pytest.mark.parametrize(("method", "kind"), LOCAL)
def test_ties_do_not_depend_on_the_order_of_columns_or_rows(method, kind, given):
    rng = np.random.default_rng(3)
    X, queries = np.split(rng.integers(0, 4, (800, 6)) / 10, [700])
    y = (X[:, 0] * 10 + rng.integers(0, 2, 700)).round()
    size = (4 if method == "neighbors" else 0.3) if given else None
    model = make(method, kind, size).fit(X, y)
    rows, columns = rng.permutation(700), rng.permutation(6)
    shuffled = make(method, kind, size).fit(X[rows][:, columns], y[rows])
    assert_allclose(answer(shuffled, queries[:, columns]), answer(model, queries), atol=1e-12)
    assert_allclose(shuffled.predict(queries[:, columns]), model.predict(queries), atol=1e-12)


def test_tied_rows_share_the_last_place_and_the_first_class_wins():
    X = [[0.0], [-1.0], [1.0]]
    assert make("neighbors", size=2).fit(X, [0, 2, 6]).predict([[0]]) == [2]
    assert make("neighbors", "Classifier", 1).fit(X[1:], ["b", "a"]).predict([[0]]) == ["a"]


@pytest.mark.parametrize("method", METHODS[1:])
def test_an_empty_neighbourhood_gets_the_nearest_rows(method):
    model = make(method, size=0.1).fit([[0.0], [0.0], [5.0]], [1, 3, 7])
    assert_allclose(model.predict([[-1e6], [2.0], [4.0], [1e6]]), [2, 2, 7, 7])


@pytest.mark.parametrize("columns", [2, 10, 30])
@pytest.mark.parametrize("method", METHODS)
def test_threads_and_batches_do_not_change_a_bit(method, columns):
    X, y = problem(1500, columns=columns)
    queries = problem(200, columns=columns, seed=1)[0]
    model = make(method, n_jobs=1).fit(X, y)
    expected = model.predict(queries)
    assert_array_equal(make(method, n_jobs=3).fit(X, y).predict(queries), expected)
    assert_array_equal([model.predict(query[None])[0] for query in queries], expected)


@pytest.mark.parametrize("decimals", [1, 9])
@pytest.mark.parametrize(("method", "kind"), LOCAL)
def test_the_chosen_size_is_best_by_plain_leave_one_out(method, kind, decimals):
    X, y = problem(300, kind)
    X = X.round(decimals) * [1, 100]
    model = make(method, kind).fit(X, y)
    assert_allclose(model.scale_, 1 / X.std(axis=0))
    scaled = (X - np.sort(X, axis=0)[150]) / X.std(axis=0)

    def loss(size):
        offset = size / 2 if method == "partition" else 0
        found = weights(method, size, scaled + offset, scaled + offset, leave_one_out=True)
        return np.mean((found @ y - y) ** 2)

    if method == "neighbors":
        chosen, others = model.n_neighbors_, [1, 2, 3, 5, 8, 12, 17, 24, 35, 50]
    else:  # the search tries every doubling from the least bandwidth
        least = (0.05 if method == "gaussian" else 0.125) * (np.log(300) / 300) ** 0.5
        chosen, others = model.bandwidth_, least * 2 ** np.arange(8)
    assert loss(chosen) <= min(map(loss, others)) + 1e-9
