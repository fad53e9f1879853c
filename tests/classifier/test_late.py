"""Labels that come late. The battery has the checks that a Combiner shares."""

from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import analogon as an
from support.battery import refused
from support.damage import relearnt
from support.label_streams import markov, tickets, weather
from support.subject import days

STICKY = np.array([[0.97, 0.03], [0.03, 0.97]])


def lived(model, y, X, due):
    """The probabilities of the labels, where each is given after the row `due`."""
    given = []
    for t in range(len(y)):
        x = None if X is None else X[t]
        given.append(model.predict_proba(x)[y[t]])
        model.update(None, x)
        for row in np.flatnonzero(due == t):
            model.update(y[row], row=row)
    return np.array(given)


@pytest.mark.parametrize("delay", [1, 10, 200])
def test_sticky_labels_cost_about_the_entropy_at_that_distance(delay):
    y, stay = markov(6000, 0, STICKY)[0], np.linalg.matrix_power(STICKY, delay + 1)[0]
    entropy = -stay @ np.log(stay)
    assert an.Classifier([0, 1]).run(y, delay=delay).log_loss < entropy + 0.05


def test_contexts_are_learnt_at_the_distance_of_the_delay():
    """Each label repeats the one six before it, unless it is drawn afresh."""
    random = np.random.default_rng(0)
    y = random.integers(5, size=6000)
    for t in np.flatnonzero(random.random(6000) < 0.9):
        y[t] = y[t - 6] if t >= 6 else y[t]
    assert an.Classifier(range(5), season=1).run(y, delay=5).error_rate < 0.12


def test_labels_out_of_order_teach_nearly_as_much():
    random = np.random.default_rng(0)
    X = random.uniform(-1, 1, (2500, 2))
    y = (np.hypot(*X.T) < 0.8).astype(int)
    late = lived(an.Classifier([0, 1]), y, X, np.arange(2500) + random.integers(200, size=2500))
    prompt = an.Classifier([0, 1]).run(y, X).probabilities[np.arange(2500), y]
    assert -np.log(late[1250:]).mean() < 1.3 * -np.log(prompt[1250:]).mean() < 0.15


@pytest.mark.parametrize(("delay", "peer"), [(48, 0.41), (200, 0.43)])
def test_late_labels_on_elec2_beat_rivers_logistic_regression(real_data, delay, peer):
    frame = real_data("elec2")[:8000]
    assert an.Classifier().run(frame.pop("class"), frame, delay=delay).log_loss < 0.8 * peer


def test_a_class_that_is_held_back_has_no_probability():
    model = an.Classifier()
    result = model.run(["a", "b", "a", "new", "a"], delay=2)
    assert not result.probabilities[:, 2].any()
    assert (model.classes, model.predict_proba()[2]) == (("a", "b", "new"), 0)
    assert model.explain().probabilities["new"] == 0
    model = relearnt(model)
    model.update("b", delay=2)
    assert model.predict_proba()[2] > 0


def test_the_last_label_baseline_is_as_late_as_the_model():
    y = np.arange(400) // 4 % 2
    assert an.Classifier().run(y, delay=3).baselines["last label"] == 1
    assert "labels 3 late" in an.Classifier().run(y, delay=3).summary()


def test_a_label_counts_once_and_a_wrong_row_is_refused():
    y, X = weather(30, 0)
    model = an.Classifier().fit([*y[:29], None], X, time=days(30))
    refused(model, "row is 30", lambda: model.update("hail", row=30))
    refused(model, "leave out x", lambda: model.update("sun", X[0], row=29))
    refused(model, "changed", lambda: model.update("hail", X[0], time=days(30)[29]))
    refused(model, "x is None", lambda: model.update("hail", time=days(31)[30]))
    model.update("hail", row=29)
    expected = model.predict_proba(X[0])
    model.update("hail", time=days(30)[29])
    model.update("hail", row=29)
    assert_array_equal(model.predict_proba(X[0]), expected)
    refused(model, "has the label 'hail'", lambda: model.update("fog", row=29))
    short = an.Classifier(max_history=16)
    refused(short, "half of max_history", lambda: short.run(y, X, delay=9))


def test_a_label_later_than_any_other_is_still_kept():
    y, X = weather(1500, 0)
    model = an.Classifier().fit([None, *y[1:]], X)
    model.update("hail", row=0)
    assert_array_equal(relearnt(model).predict_proba(X[0]), model.predict_proba(X[0]))
    refused(relearnt(model), "has the label 'hail'", lambda: model.update("sun", row=0))


def test_a_model_saved_in_format_3_opens():
    """It holds Classifier(max_history=64) after tickets(100, 0), on days(100), with delay=3."""
    model = an.load(Path(__file__).with_name("classifier_format_3.npz"))
    y, X = tickets(110, 0)
    result = model.run(y, X, time=days(110), delay=3)
    expected = an.Classifier(max_history=64).run(y, X, delay=3)
    assert result.repeated == 100
    assert_allclose(result.probabilities[100:], expected.probabilities[100:], atol=0.2)
