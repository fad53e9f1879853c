"""Learning in parts, from threads, after a fork and under Ctrl-C."""

import _thread
import multiprocessing
import os
import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from support.estimators import LOCAL, answer, make, problem


@pytest.mark.parametrize("columns", [2, 16])
@pytest.mark.parametrize(("method", "kind"), LOCAL)
def test_parts_of_any_size_equal_one_fit(method, kind, columns):
    X, y = problem(1500, kind, columns)
    X = X.round(1)
    size = 5 if method == "neighbors" else 0.15 * columns
    model = make(method, kind, size)
    for rows in np.split(np.arange(1500), [1, 2, 900, 1100, 1101, *range(1400, 1500, 3)]):
        model.partial_fit(X[rows], y[rows])
    assert model.n_samples_fit_ == 1500
    whole = make(method, kind, size).fit(X, y)
    assert_allclose(answer(model, X[::9] / 2), answer(whole, X[::9] / 2), atol=1e-12)


@pytest.mark.parametrize(("method", "kind"), LOCAL)
def test_tuning_follows_the_stream(method, kind):
    X, y = problem(600, kind)
    model = make(method, kind)
    for rows in np.split(np.arange(600), [1, 5, 200, 500]):
        model.partial_fit(X[rows], y[rows])
    assert_allclose(answer(model, X / 2), answer(make(method, kind).fit(X, y), X / 2), atol=1e-12)


def test_a_row_counts_at_once_even_between_tunings():
    model = make("neighbors").fit(*problem(500))
    model.partial_fit(np.full((40, 2), 9.0), np.full(40, 7.0))
    assert model.predict([[9, 9]]) == pytest.approx(7)


def test_a_parameter_changed_between_parts_is_obeyed():
    X, y = problem(100)
    model = make("neighbors", size=3).partial_fit(X[:99], y[:99])
    model.set_params(n_neighbors=9).partial_fit(X[99:], y[99:])
    assert_allclose(model.predict(X), make("neighbors", size=9).fit(X, y).predict(X))


def test_labels_may_be_declared_or_come_late():
    model = make("neighbors", "Classifier", 1).partial_fit([[0]], ["m"], classes=["m", "z"])
    model.partial_fit([[5]], ["a longer one"])
    assert list(model.classes_) == ["a longer one", "m", "z"]
    assert_array_equal(model.predict_proba([[0], [5]]), [[0, 1, 0], [1, 0, 0]])
    assert list(model.predict([[0], [2.5]])) == ["m", "a longer one"]
    with pytest.raises(ValueError, match="row 0, is 'q'; add it to `classes`"):
        model.partial_fit([[1]], ["q"], classes=["m"])
    with pytest.raises(ValueError, match="label 3, but earlier"):
        model.partial_fit([[1]], [3])
    assert model.n_samples_fit_ == 2


def test_threads_that_learn_and_predict_at_once_lose_no_row():
    X, y = problem(1200)
    model = make("neighbors", size=5).fit(X[:4], y[:4])

    def work(i):
        model.partial_fit(X[i : i + 4], y[i : i + 4])
        return model.predict(X[:70])

    with ThreadPoolExecutor(4) as pool:
        assert np.isfinite(list(pool.map(work, range(4, 1200, 4)))).all()
    assert_allclose(model.predict(X), make("neighbors", size=5).fit(X, y).predict(X), atol=1e-12)


@pytest.mark.skipif(not hasattr(os, "fork"), reason="this system cannot fork")
@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_a_forked_child_can_go_on():
    X, y = problem(2000)
    model = make("gaussian", n_jobs=2).fit(X, y)
    context = multiprocessing.get_context("fork")
    child = context.Process(target=lambda: model.partial_fit(X, y).predict(X))
    child.start()
    child.join(60)
    assert child.exitcode == 0


@pytest.fixture
def ctrl_c_soon():
    """A timer to start."""
    timer = threading.Timer(0.1, _thread.interrupt_main)
    yield timer
    timer.cancel()


@pytest.mark.parametrize(
    ("method", "call"), [("gaussian", "fit"), ("gaussian", "predict"), ("network", "fit")]
)
def test_ctrl_c_leaves_the_model_as_it_was(method, call, ctrl_c_soon):
    X, y = problem(20_000 if method == "network" else 200_000, columns=20)
    known = 30_000 if call == "predict" else 4
    model = make(method, size=1 if call == "predict" else None).fit(X[:known], y[:known])
    before = model.predict(X[:9])
    ctrl_c_soon.start()
    with pytest.raises(KeyboardInterrupt):
        model.fit(X, y) if call == "fit" else model.predict(X)
    assert_array_equal(model.predict(X[:9]), before)


@pytest.mark.parametrize("method", ["gaussian", "polynomial"])
def test_progress_rises_to_its_total(method):
    seen = []
    make(method).fit(*problem(3000), progress=lambda done, total: seen.append(done / total))
    assert seen == sorted(seen)
    assert seen[-1] == 1
