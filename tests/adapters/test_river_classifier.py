"""The river classifier."""

import datetime as dt

import numpy as np
import pytest
from numpy.testing import assert_array_equal
from river import checks, datasets, evaluate, linear_model, metrics, preprocessing

import analogon as an
from analogon.adapters.river import Classifier
from support.label_streams import weather

Y, X = weather(400, 0)
ROWS = [{"b": b, "a": a} for a, b in X.tolist()]


def test_rivers_own_checks():
    assert not Classifier()._unit_test_skips()
    checks.check_estimator(Classifier())


def test_it_equals_a_run():
    model, found = Classifier(), []
    for y, x in zip(Y, ROWS, strict=True):
        found.append(model.predict_one(x | {"day": dt.date(2020, 1, 1)}))
        model.learn_one(x | {"day": dt.date(2020, 1, 1)}, y)
    assert found == an.Classifier().run(Y, X).predictions.tolist()


def test_a_late_feature_loses_none_of_its_values():
    table = np.column_stack([X, X.sum(axis=1)])
    table[:200, 1] = table[:210, 2] = 0
    model = Classifier()
    for y, row in zip(Y, table.tolist(), strict=True):
        model.learn_one({name: v for name, v in zip("abc", row, strict=True) if v}, y)
    found = model.predict_proba_one(dict(zip("abc", table[-1].tolist(), strict=True)))
    expected = an.Classifier().fit(Y, [[*row, {}] for row in table.tolist()])
    assert_array_equal(list(found.values()), expected.predict_proba([*table[-1], {}]))


def test_features_that_keep_coming_cause_few_replays():
    model, models = Classifier(experts="fast"), []
    for row, y in enumerate(Y):
        model.learn_one({row // 5 if row > 100 else 0: 1.0}, y)
        models.append(model.model._core)
    assert len(set(map(id, models))) <= 9
    assert model.model.n_rows == len(Y)


def test_a_replay_keeps_the_classes_of_dropped_rows():
    model = Classifier(max_history=16)
    for y in ["hail", *Y[:60]]:
        model.learn_one({}, y)
    model.learn_one({"a": 1.0}, "sun")
    assert "hail" in model.predict_proba_one({"a": 1.0})


def test_a_refused_row_changes_nothing():
    model = Classifier()
    model.learn_one(ROWS[0], "sun")
    for bad in ({"a": "1,5"}, {"new": [1, 2]}, {"new": np.inf}, {"a": np.inf, "b": 1.0}):
        with pytest.raises(ValueError, match=repr(next(iter(bad)))):
            model.learn_one(bad, "hail")
    assert model.model.n_rows == 1
    assert model.predict_proba_one(ROWS[1]) == {"sun": 1}


def test_it_beats_rivers_logistic_regression_under_rivers_evaluation():
    def accuracy(model):
        return evaluate.progressive_val_score(datasets.Phishing(), model, metrics.Accuracy()).get()

    peer = preprocessing.StandardScaler() | linear_model.LogisticRegression()
    assert accuracy(Classifier()) > accuracy(peer)
