"""Late outcomes, sparse features and interactions, through the river adapters."""

import pickle
from pathlib import Path

import numpy as np
import pytest
from river import evaluate, feature_extraction, metrics, preprocessing, stream
from river.datasets import synth

import analogon as an
from analogon.adapters.river import Classifier, Forecaster, Regressor
from support.label_streams import weather, words

RANDOM = np.random.default_rng(0)
SPAM = (RANDOM.random(600) < 0.3).tolist()


def answers(model, rows, delay=None, method="predict_one"):
    """What the model said of each row. river's delay counts the row itself."""
    said = {}
    for i, x, y in stream.simulate_qa(rows, None, delay or 1):
        if i in said:
            model.learn_one(x, y)
        else:
            said[i] = getattr(model, method)(x)
    return list(said.values())


def late_errors(model, rows, delay=None):
    pairs = list(zip(answers(model, rows, delay), rows, strict=True))[len(rows) // 2 :]
    return np.mean([abs(said - y) for said, (_, y) in pairs])


def table(X, y):
    return [(dict(enumerate(x)), target) for x, target in zip(X.tolist(), y.tolist(), strict=True)]


@pytest.mark.parametrize("inputs", [True, False])
def test_late_labels_equal_a_run_with_that_delay(inputs):
    y, X = weather(200, 0) if inputs else (words(200, 0)[0], np.empty((200, 0)))
    classes = sorted(set(y.tolist()))
    found = answers(Classifier(classes), table(X, y), 8, "predict_proba_one")
    expected = an.Classifier(classes).run(y, X, delay=7).probabilities
    assert [list(row.values()) for row in found[8:]] == expected[8:].tolist()


@pytest.mark.parametrize("scaled", [False, True])
def test_late_outcomes_are_answered_for_the_row_asked_about(scaled):
    """The outcomes follow a cycle of seven rows, and the features are noise."""
    X, day = RANDOM.normal(size=(600, 3)), np.arange(600) % 7
    classifier, regressor = Classifier(), Regressor(season=7)
    if scaled:
        classifier, regressor = (
            preprocessing.StandardScaler() | m for m in (classifier, regressor)
        )
    assert late_errors(classifier, table(X, 1 * (day < 3)), 10) < 0.05
    assert late_errors(regressor, table(X, day + 0.1 * X[:, 0]), 10) < 0.3


@pytest.mark.parametrize("scaled", [False, True])
def test_labels_in_any_order_find_their_rows(scaled):
    X = RANDOM.normal(size=(800, 3))
    rows = table(X, 1 * (X[:, 0] > 0))
    model = preprocessing.StandardScaler() | Classifier() if scaled else Classifier()
    assert late_errors(model, rows, lambda x, y: int(abs(x[2]) * 1e6) % 50 + 1) < 0.04
    assert scaled or model.model.n_rows == 800


def test_other_questions_change_nothing_while_labels_are_prompt():
    y, X = weather(100, 0)
    asked, unasked = Classifier(), Classifier()
    for x, label in table(X, y):
        for row in ({0: 1.0, 1: 2.0}, x, x, dict(x)):
            asked.predict_one(row)
            asked.predict_proba_one(row)
        asked.learn_one(x, label)
        unasked.learn_one(x, label)
    assert asked.model.n_rows == 100
    assert asked.predict_proba_one(x) == unasked.predict_proba_one(x)


WORDS = [{"hello": 1, "prize" if spam else "meeting": 1} for spam in SPAM]
TEXTS = [" ".join([*bag, f"word{i}"]) for i, bag in enumerate(WORDS)]
TOWNS = [{"town": "Oslo" if spam else ("Rome", "Lima")[i % 2]} for i, spam in enumerate(SPAM)]


@pytest.mark.parametrize("make", [Classifier, Regressor])
@pytest.mark.parametrize(
    ("first", "rows"),
    [
        (None, WORDS),
        (None, TOWNS),
        (None, [{"text": text} for text in TEXTS]),
        (feature_extraction.BagOfWords, TEXTS),
        (lambda: preprocessing.OneHotEncoder(drop_zeros=True), TOWNS),
    ],
    ids=["dicts", "categories", "text", "BagOfWords", "OneHotEncoder"],
)
def test_an_absent_feature_is_zero(make, first, rows):
    model = make() if first is None else first() | make()
    assert late_errors(model, list(zip(rows, map(int, SPAM), strict=True))) < 0.03


def test_words_are_no_columns_and_are_explained():
    model = Classifier()
    for i, (bag, spam) in enumerate(zip(WORDS, SPAM, strict=True)):
        model.learn_one(bag | {f"word{i}": 1}, spam)
    assert model.model._columns.names == ("hello", "other features")
    assert next(iter(model.explain_one({"hello": 1, "prize": 1}).drivers)) == "prize"
    copy = pickle.loads(pickle.dumps(model))
    assert copy.predict_proba_one(WORDS[0]) == model.predict_proba_one(WORDS[0])


@pytest.mark.parametrize("inputs", [4, 10, 40])
def test_the_product_of_two_inputs_among_many_is_found(inputs):
    X = RANDOM.normal(size=(3000 if inputs < 40 else 1000, inputs))
    rows = table(X, X[:, 0] * X[:, 1] + 0.1 * RANDOM.normal(size=len(X)))
    assert evaluate.progressive_val_score(rows, Regressor("fast"), metrics.R2()).get() > 0.85


def test_planes_2d():
    rows = synth.Planes2D(seed=1).take(3000)
    assert evaluate.progressive_val_score(rows, Regressor(), metrics.MAE()).get() < 0.95


def test_near_rows_find_what_no_product_does():
    X = RANDOM.uniform(-1, 1, (2000, 2))
    y = np.sin(6 * X[:, 0] + 5 * X[:, 1])
    assert late_errors(Regressor("fast"), table(X, y)) < 0.15


def test_a_wild_target_is_soon_forgotten():
    X = RANDOM.normal(size=(800, 3))
    y = X[:, 0] * X[:, 1] + RANDOM.normal(size=800)
    clean = late_errors(Regressor(), table(X, y))
    y[200] = 1e6
    assert late_errors(Regressor(), table(X, y)) < 1.2 * clean


@pytest.mark.parametrize("max_history", [None, 64])
def test_a_pickled_regressor_goes_on_to_the_bit(max_history):
    X = RANDOM.normal(size=(200, 3))
    rows = [(x | TOWNS[i], y) for i, (x, y) in enumerate(table(X, X[:, 0] * X[:, 1]))]
    model = Regressor(max_history=max_history)
    answers(model, rows[:150])
    assert answers(pickle.loads(pickle.dumps(model)), rows[150:]) == answers(model, rows[150:])


@pytest.mark.parametrize("model", [Classifier(), Regressor("fast"), Forecaster("fast")], ids=str)
def test_river_sees_the_size_of_the_core(model):
    for x in RANDOM.normal(size=(1000, 10)).tolist():
        model.learn_one(x=dict(enumerate(x)), y=float(x[0] > 0))
    assert model._raw_memory_usage > 80_000
    assert 0.5 < model._raw_memory_usage / len(pickle.dumps(model)) < 2


def test_adapters_pickled_in_format_2_go_on():
    """Two of each. The second has learnt 80 rows of weather(100, 0) with max_history=64."""
    saved = pickle.loads(Path(__file__).with_name("river_format_2.pickle").read_bytes())
    y, X = weather(100, 0)
    labels, sums = table(X, 1 * (y == "rain"))[80:], table(X, X.sum(axis=1))[80:]
    assert [model.model.n_rows for model in saved] == [0, 80, 0, 80]
    errors = list(map(late_errors, saved, (labels, labels, sums, sums)))
    assert errors[1] < 0.25
    assert errors[3] < 0.01
    assert [model.model.n_rows for model in saved] == [20, 100, 20, 100]
