"""Live steps go past the lock, and must still act as if they had taken it."""

import threading

import numpy as np
import pytest

import analogon as an
from analogon.adapters.river import Classifier as RiverClassifier

X = np.random.default_rng(0).normal(size=(60, 2))
Y = (X[:, 0] > 0).astype(float)
MODELS = pytest.mark.parametrize("kind", [an.Forecaster, an.Classifier])


def live(kind):
    """A model in the middle of a live loop."""
    model = kind(experts="fast")
    for y, x in zip(Y.tolist(), X, strict=True):
        model.update(y, x)
    assert model._lock.predict(X[0]) is not NotImplemented
    return model


def state(model):
    return {name: array.tobytes() for name, array in model._snapshot()[1].items()}


@MODELS
def test_a_refit_model_leaves_its_old_core(kind):
    model = live(kind).fit(1 - Y, X)
    model.update(1.0, X[0])
    assert state(model) == state(kind(experts="fast").fit([*(1 - Y), 1], [*X, X[0]]))


@MODELS
def test_a_mask_is_kept(kind):
    model, twin = live(kind), live(kind)
    model.update(1.0, np.ma.array([5.0, 7.0], mask=[True, False]))
    twin.update(1.0, [np.nan, 7.0])
    assert state(model) == state(twin)


@MODELS
@pytest.mark.parametrize("x", [[1.0, np.inf], [1.0], {"a": 1.0}, None, {}])
def test_a_bad_row_is_named_and_changes_nothing(kind, x):
    model = live(kind)
    with pytest.raises(an.InputError, match=r"^x"):
        model.update(1.0, x)
    assert state(model) == state(live(kind))


@MODELS
def test_a_step_waits_for_another_threads_call(kind):
    model = live(kind)
    stepper = threading.Thread(target=model.update, args=(1.0, X[0]))
    with model._lock:
        model.predict(X[0])
        stepper.start()
        stepper.join(0.05)
        assert model.n_rows == len(Y)
    stepper.join()
    assert model.n_rows == len(Y) + 1


def test_the_river_classifier_stops_once_memory_has_run_out(monkeypatch):
    def exhausted(*row):
        raise MemoryError

    model = RiverClassifier(experts="fast")
    model.learn_one({"a": 1.0}, "old")
    with monkeypatch.context() as patch:
        patch.setattr(model, "_append", exhausted)
        with pytest.raises(MemoryError):
            model.learn_one({"a": 1.0}, "new")
    with pytest.raises(RuntimeError, match="memory ran out"):
        model.predict_one({"a": 1.0})
