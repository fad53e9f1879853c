"""What odd and bad input gets."""

import tracemalloc

import numpy as np
import pandas as pd
import polars as pl
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.exceptions import DataConversionWarning

from analogon.estimators import SieveRegressor
from support.estimators import EVERY, KINDS, METHODS, SIEVES, answer, make, problem, truth

SOME = [("neighbors", "Regressor"), ("gaussian", "Classifier"), ("polynomial", "Regressor")]
REGRESSORS = METHODS + SIEVES["Regressor"]


@pytest.mark.parametrize(("method", "kind"), SOME)
def test_every_form_of_array_gives_the_same(method, kind):
    X, y = problem(60, kind)
    X = (X * 50).round()
    expected = answer(make(method, kind).fit(X, y), X)
    frozen = X.copy()
    frozen.flags.writeable = False
    strided = np.repeat(X, 2, axis=1)[:, ::2]
    frames = pd.DataFrame(X).astype("Int64"), pl.DataFrame(X, orient="row")
    for form in (
        X.tolist(),
        X.astype(int),
        X.astype("f4"),
        np.asfortranarray(X),
        strided,
        frozen,
        *frames,
    ):
        assert_array_equal(answer(make(method, kind).fit(form, y.tolist()), form), expected)
    with pytest.warns(DataConversionWarning):
        assert_array_equal(answer(make(method, kind).fit(X, y[:, None]), X), expected)


@pytest.mark.parametrize(("method", "kind"), SOME)
def test_the_callers_arrays_are_neither_changed_nor_kept(method, kind):
    X, y = problem(60, kind)
    own_X, own_y = X.copy(), y.copy()
    model = make(method, kind).fit(own_X, own_y)
    expected = answer(model, own_X)
    assert_array_equal(own_X, X)
    assert_array_equal(own_y, y)
    own_X[:], own_y[:] = 0, 0
    assert_array_equal(answer(model, X), expected)


@pytest.mark.parametrize("frame", [pd.DataFrame, pl.DataFrame])
@pytest.mark.parametrize(("method", "kind"), SOME)
def test_columns_are_matched_by_name(method, kind, frame):
    X, y = problem(60, kind)
    a, b = X.T
    model = make(method, kind).fit(frame({"a": a, "b": b}), frame({"y": y})["y"])
    assert list(model.feature_names_in_) == ["a", "b"]
    assert_array_equal(answer(model, frame({"b": b, "a": a})), answer(model, X))
    with pytest.raises(ValueError, match=r"lacks the column 'b'; give 'a', 'b'$"):
        model.predict(frame({"a": a}))
    with pytest.raises(ValueError, match="unknown column 'c'"):
        model.predict(frame({"a": a, "b": b, "c": b}))
    with pytest.raises(ValueError, match="row 1, column 'b', is NaN"):
        model.predict(frame({"b": [1.0, None], "a": [1.0, 2.0]}))


def test_partial_fit_matches_columns_by_name():
    model = make("neighbors", size=1).fit(pd.DataFrame({"a": [0], "b": [0]}), [1])
    model.partial_fit(pl.DataFrame({"b": [0], "a": [9]}), [2])
    assert_array_equal(model.predict([[9, 0], [0, 9]]), [2, 1])


GOOD = [[0.0, 1.0], [2.0, 3.0]]


@pytest.mark.parametrize(
    ("X", "y", "message"),
    [
        ([[0, 1], [2, np.inf]], [0, 1], "X, row 1, column 1, is inf"),
        ([[0, 1], [None, 3]], [0, 1], "X, row 1, column 0, is NaN"),
        ([[0, 1e200], [2, 3]], [0, 1], r"X, row 0, column 1, is 1e\+200"),
        ([[0, 1], [2, "x"]], [0, 1], "X, row 1, column 1, is 'x'"),
        (np.ma.masked_equal(GOOD, 2), [0, 1], "X, row 1, column 0, is NaN"),
        (pd.DataFrame({"a": [1, 2], "b": ["u", "v"]}), [0, 1], "row 0, column 'b', is 'u'"),
        (pd.DataFrame({"a": [1, 2], "t": pd.date_range("2020", periods=2)}), [0, 1], "column 't'"),
        ([0, 1], [0, 1], "Reshape your data"),
        (np.empty((0, 2)), [], "0 sample"),
        (np.broadcast_to(0.0, (10**9, 2)), [0, 1], "limits are 100,000,000 rows"),
        (GOOD, [0, 1, 2], "y has 3 values; give one for each of 2 rows"),
        (GOOD, [0, np.nan], "y, row 1, is (NaN|nan)"),
        (GOOD, [0, -np.inf], "y, row 1, is -inf"),
        (GOOD, pd.Series([0, None], dtype="boolean"), "y, row 1, is "),
        (GOOD, GOOD, "y should be a 1d array"),
    ],
)
@pytest.mark.parametrize(("method", "kind"), SOME)
def test_bad_data_is_named_and_changes_nothing(method, kind, X, y, message):
    model = make(method, kind).fit(GOOD, [1, 0])
    before = answer(model, GOOD)
    for learn in (model.fit, getattr(model, "partial_fit", model.fit)):
        with pytest.raises(ValueError, match=message):
            learn(X, y)
    assert_array_equal(answer(model, GOOD), before)


@pytest.mark.parametrize(
    "y", [["a", None], ["a", np.nan], ["a", 1], [0, 0.5], pl.Series(["a", None])]
)
@pytest.mark.parametrize("method", ["neighbors", "tree"])
def test_missing_mixed_or_continuous_labels_are_refused(method, y):
    with pytest.raises(ValueError, match=r"y, row 1, is "):
        make(method, "Classifier").fit(GOOD, y)


@pytest.mark.parametrize(
    ("method", "name", "values"),
    [
        ("neighbors", "n_neighbors", [0, -1, 2.5, True, "3", 10**30]),
        ("neighbors", "n_jobs", [0, 1.5]),
        ("gaussian", "bandwidth", [0, -1.0, np.nan, np.inf, "auto", [1, 2]]),
        ("gaussian", "kernel", ["tophat", None, "partition"]),
        ("partition", "bandwidth", [0]),
        ("spline", "family", ["tree", None]),
        ("polynomial", "size", [0, 33, 1.5]),
    ],
)
def test_a_parameter_out_of_range_is_named(method, name, values):
    for value in values:
        with pytest.raises(ValueError, match=f"{name} is .*; give"):
            make(method).set_params(**{name: value}).fit(GOOD, [0, 1])


def test_jobs_past_a_limit_are_refused_before_allocating():
    with pytest.raises(ValueError, match=r"terms on 50 columns.*give a smaller size"):
        make("polynomial", size=10).fit(*problem(100, columns=50))
    with pytest.raises(ValueError, match="100001 columns"):
        make("neighbors").fit(np.zeros((1, 100_001)), [0])
    many = make("neighbors", "Classifier", 1).fit(np.zeros((20_000, 1)), np.arange(20_000))
    with pytest.raises(ValueError, match="fewer rows at a time"):
        many.predict_proba(np.zeros((100_000, 1)))


@pytest.mark.parametrize("method", REGRESSORS)
def test_units_and_offsets_do_not_matter(method):
    X, y = problem(120)
    expected = make(method).fit(X, y).predict(X / 2)
    tolerance = 0.1 if method == "network" else 1e-4  # its search amplifies rounding
    for scale, offset, unit in ([1e-12, 1e12], 0, 1e12), (1e3, 1.7e9, 1e-12):
        model = make(method).fit(X * scale + offset, y * unit)
        assert_allclose(model.predict(X / 2 * scale + offset) / unit, expected, atol=tolerance)


@pytest.mark.parametrize("where", ["X", "y"])
@pytest.mark.parametrize("method", REGRESSORS)
def test_one_wild_value_does_not_spoil_the_rest(method, where):
    X, y = problem(500)
    X[0] = 1.5
    queries = problem(200, seed=1)[0] * 0.5

    def error():
        return np.mean((make(method).fit(X, y).predict(queries) - truth(queries)) ** 2) + 0.3**2

    clean = error()
    (X if where == "X" else y)[0] *= 1e6
    assert error() < 1.2 * clean


@pytest.mark.parametrize(("method", "kind"), EVERY)
def test_one_row_and_constant_data_get_the_plain_answer(method, kind):
    queries = [[1, 2], [-1e90, 1e90]]
    assert_allclose(make(method, kind).fit([[1, 2]], [3]).predict(queries), 3)
    assert_allclose(make(method, kind).fit(problem(20)[0], [3] * 20).predict(queries), 3)
    tied = make(method, kind).fit(np.ones((20, 2)), [0] * 5 + [4] * 15)
    assert_allclose(tied.predict(queries), 3 if kind == "Regressor" else 4)
    for rows in (2, 3, 5, 6):
        X = problem(rows)[0]
        assert np.isfinite(
            answer(make(method, kind).fit(X, np.arange(rows) // (rows - 1)), queries)
        ).all()


@pytest.mark.parametrize("kind", KINDS)
def test_more_neighbours_than_rows_means_all_rows(kind):
    model = make("neighbors", kind, 50).fit([[0], [1], [2]], [0, 3, 3])
    assert model.n_neighbors_ == 3
    assert model.predict([[0]]) == (2 if kind == "Regressor" else 3)


def test_a_sieve_holds_its_basis_once():
    X = np.random.default_rng(0).normal(size=(10_000, 2))
    tracemalloc.start()
    model = SieveRegressor(size=15).fit(X, np.sin(X[:, 0] * X[:, 1]))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert model.estimator_[-1].n_features_in_ == 255
    assert peak < 1.6 * 8 * 255 * len(X)
