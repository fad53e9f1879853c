"""The estimators as members of scikit-learn."""

import copy
import pickle
from itertools import product
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn import config_context
from sklearn.compose import TransformedTargetRegressor
from sklearn.ensemble import StackingRegressor
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.estimator_checks import parametrize_with_checks

import analogon as an
from support.damage import JUNK
from support.estimators import EVERY, LOCAL, answer, make, problem

DEFAULTS = [getattr(an.estimators, name)() for name in an.estimators.__all__]


@parametrize_with_checks(DEFAULTS)
def test_scikit_learns_own_checks(estimator, check):
    check(estimator)


@pytest.mark.parametrize(
    ("method", "kind", "grid"),
    [
        ("neighbors", "Classifier", {"n_neighbors": [15, 150]}),
        ("gaussian", "Regressor", {"bandwidth": [0.2, 20]}),
        ("partition", "Classifier", {"bandwidth": [0.8, 50]}),
        ("polynomial", "Regressor", {"size": [5, 1]}),
    ],
)
def test_a_grid_search_over_a_pipeline_of_frames_finds_the_good_setting(method, kind, grid):
    X, y = problem(300, kind)
    frame = pd.DataFrame(X, columns=["a", "b"])
    pipeline = make_pipeline(StandardScaler().set_output(transform="pandas"), make(method, kind))
    ((name, values),) = grid.items()
    key = f"{pipeline.steps[-1][0]}__{name}"
    scoring = "roc_auc" if kind == "Classifier" else None
    search = GridSearchCV(pipeline, {key: values[::-1]}, scoring=scoring, cv=3, error_score="raise")
    assert search.fit(frame, y).best_params_ == {key: values[0]}


def test_meta_estimators_take_them_with_frames():
    X, y = problem(200)
    frame = pd.DataFrame(X, columns=["a", "b"])
    stack = StackingRegressor([("k", make("neighbors")), ("h", make("gaussian"))])
    assert stack.fit(frame, y).score(frame, y) > 0.6
    wrapped = TransformedTargetRegressor(make("gaussian"), transformer=StandardScaler())
    assert wrapped.fit(frame, y).score(frame, y) > 0.6


def test_a_sieve_ignores_the_setting_that_makes_transformers_return_frames():
    X, y = problem(100)
    expected = make("spline", size=4).fit(X, y).predict(X)
    with config_context(transform_output="pandas"):
        assert_array_equal(make("spline", size=4).fit(X, y).predict(X), expected)


@pytest.mark.parametrize(("method", "kind"), EVERY)
def test_a_pickle_or_copy_predicts_the_same(method, kind):
    X, y = problem(40, kind)
    model = make(method, kind).fit(X, y)
    for twin in (pickle.loads(pickle.dumps(model)), copy.deepcopy(model), copy.copy(model)):
        assert_array_equal(answer(twin, X / 2), answer(model, X / 2))


@pytest.mark.parametrize(("method", "kind"), LOCAL)
def test_a_resumed_stream_equals_an_unbroken_one(method, kind):
    X, y = problem(330, kind)
    model, resumed = make(method, kind), make(method, kind)
    for i in range(0, 330, 6):
        model.partial_fit(X[i : i + 6], y[i : i + 6])
        resumed = pickle.loads(pickle.dumps(resumed.partial_fit(X[i : i + 6], y[i : i + 6])))
        assert_array_equal(answer(resumed, X[:20] / 2), answer(model, X[:20] / 2))


def test_the_pickles_of_format_1_still_open():
    saved = pickle.loads((Path(__file__).parent / "format_1.pickle").read_bytes())
    assert len(saved["models"]) == len(LOCAL)
    for model, expected in zip(saved["models"], saved["answers"], strict=True):
        assert_allclose(answer(model, saved["queries"]), expected, atol=1e-12)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"format": 2}, "format 2.*upgrade"),
        ({"method": "cubic"}, "altered.*cubic"),
        ({"size": -1.0}, "altered.*out of range"),
        ({"scale": np.ones(5)}, "altered.*scaling"),
        ({"parts": []}, "altered"),
        ({"parts": [(np.ones((3, 2)), np.zeros(4))]}, "altered.*3 rows"),
        ({"parts": [(np.ones((1, 2)), np.array([9e7]))]}, "altered.*label"),
        ({"parts": [(np.ones((1, 2)), np.array([-1.0]))]}, "altered.*label"),
    ],
)
def test_an_altered_or_newer_pickle_is_refused(change, message):
    state = make("neighbors", "Classifier").fit(*problem(30, "Classifier")).__getstate__()
    state["_fitted"] |= change
    with pytest.raises(ValueError, match=message):
        make("neighbors", "Classifier").__setstate__(state)


def test_any_junk_in_a_pickle_gives_a_working_model_or_a_refusal():
    X, y = problem(30, "Classifier")
    state = make("gaussian", "Classifier").fit(X, y).__getstate__()
    refusals = 0
    for key, junk in product(state["_fitted"], [*JUNK, np.inf, np.full(2, np.nan), np.eye(2)]):
        model = make("gaussian", "Classifier")
        try:
            model.__setstate__({**state, "_fitted": {**state["_fitted"], key: junk}})
        except ValueError:
            refusals += 1
        else:
            assert_allclose(model.predict_proba(X).sum(axis=1), 1)
    assert refusals > 100
