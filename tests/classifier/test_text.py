"""Text, categories and sparse inputs; and what explains and scores a prediction."""

import numpy as np
import pandas as pd
import polars as pl
import pytest
from numpy.testing import assert_array_equal
from scipy import sparse
from sklearn.metrics import balanced_accuracy_score, roc_auc_score

import analogon as an
from analogon import _core
from support.battery import refused
from support.label_streams import tickets, weather
from support.subject import days

RANDOM = np.random.default_rng(0)
SPAM = RANDOM.random(400) < 0.3
BAGS = [{"hello": 1, "prize" if spam else "meeting": 1, f"w{i}": 2} for i, spam in enumerate(SPAM)]


def late_errors(y, X):
    return np.mean((np.asarray(an.Classifier().run(y, X).predictions) != y)[len(y) // 2 :])


@pytest.mark.parametrize(
    "X",
    [
        BAGS,
        [set(bag) for bag in BAGS],
        pl.DataFrame({"words": list(map(list, BAGS))}),
        [" ".join(bag).title() + "!" for bag in BAGS],
        pl.DataFrame({"text": [" ".join(bag) for bag in BAGS], "noise": RANDOM.random(400)}),
        pd.DataFrame({"code": pd.Categorical(SPAM * 7 + np.arange(400) % 3)}),
        sparse.csr_array((np.ones(400), (np.arange(400), SPAM * 10**8)), (400, 10**9)),
    ],
    ids=["dicts", "sets", "lists", "text", "polars", "categorical", "scipy"],
)
def test_one_telling_word_is_learnt(X):
    assert late_errors(SPAM, X) == 0


def test_rows_of_sparse_inputs_equal_their_table():
    matrix = sparse.random_array((60, 50), density=0.1, rng=0, format="csr")
    for X, rows in ((BAGS[:60], BAGS), (matrix, [matrix[[t]] for t in range(60)])):
        expected = an.Classifier([False, True]).run(SPAM[:60], X).probabilities
        model = an.Classifier([False, True]).fit(SPAM[:40], X[:40])
        for t in range(40, 60):
            found = model.predict_proba(rows[t])
            assert_array_equal([*found.values()] if type(found) is dict else found, expected[t])
            model.update(SPAM[t], rows[t])


def test_a_column_that_starts_empty_may_turn_out_to_be_text():
    (y, X), times = tickets(40, 0), days(40)
    X[:10, 0] = None
    expected = an.Classifier().run(y, X).probabilities
    model = an.Classifier().fit(y[:10], X[:10], time=times[:10])
    assert_array_equal(model.predict_proba(X[10]), expected[10])
    refused(model, "hashable", lambda: model.update([], X[10], time=times[10]))
    assert_array_equal(model.run(y, X, time=times).probabilities[10:], expected[10:])


def test_categories_interact_with_each_other_and_with_numbers():
    first, second = RANDOM.integers(4, size=(2, 1500))
    size = RANDOM.normal(size=1500)
    X = {"a": np.array(list("pqrs"))[first], "b": np.array(list("pqrs"))[second], "size": size}
    assert late_errors((first + second) % 2, X) < 0.02
    assert late_errors((size > 0) == (first < 2), X) < 0.06


def test_the_units_of_a_sparse_value_do_not_matter():
    values = RANDOM.normal(size=400)
    runs = [an.Classifier().run(values > 0, [{"v": v * k} for v in values]) for k in (1, 2.0**40)]
    assert_array_equal(runs[0].probabilities, runs[1].probabilities)
    assert runs[0].error_rate < 0.05


def test_the_keys_that_saved_models_hold_never_change():
    names = ["prize", (0, "Oslo"), 3]
    assert list(map(_core.classify.key_of, names)) == [
        8142743369654030360,
        -4304818971262282966,
        -5315103885610219097,
    ]
    assert len({_core.classify.key_of(name) for name in (1, 1.0, True, np.int8(1))}) == 1


def test_bad_text_is_named():
    y, X = tickets(20, 0)
    model = an.Classifier().fit(y, X, time=days(20))
    for match, call in {
        "column 0, is 1.5; give text": lambda: model.update("hail", [1.5, "a b", 1.0]),
        "column 2, is 'wet'": lambda: model.update("hail", ["Oslo", "a b", "wet"]),
        "feature 'n', is inf": lambda: model.predict([{"n": np.inf}, "a b", 1.0]),
        "1 columns; give 3": lambda: model.predict([1.0]),
        "its text changed": lambda: model.update(y[3], ["Bern", *X[3, 1:]], time=days(4)[3]),
    }.items():
        refused(model, match, call)
    fresh = an.Classifier()
    refused(fresh, "numbers as numbers", lambda: fresh.run(y[:3], ["n/a", "1,5", "2,5"]))
    assert fresh.run(y[:3], [1.0, 2.0, 3.0]).scored == 3


def defaults(rows=6000):
    """As in ISLR's Default: 3% of the labels are true, and the balance decides."""
    random = np.random.default_rng(0)
    X = pd.DataFrame({"income": random.normal(33e3, 13e3, rows)})
    X["balance"], X["student"] = random.normal(830, 480, rows), random.choice(["No", "Yes"], rows)
    return random.random(rows) < 1 / (1 + np.exp(10.65 - 0.0055 * X.balance)), X


def test_explain_shows_the_inputs_and_rows_that_drove_a_rare_prediction():
    model = an.Classifier().fit(*defaults())
    why = model.explain({"income": 4e4, "balance": 2300, "student": "No"})
    first, second, *_ = why.drivers.items()
    assert why.prediction is True
    assert first[0] == "balance"
    assert first[1] > 5 * abs(second[1])
    assert why.followed[True] > why.followed.get(False, 0)
    assert min(moment.inputs[1] for moment in why.moments) > 1800
    assert "balance = 2300" in repr(why)
    why = model.explain({"income": 4e4, "balance": 300, "student": "No"})
    assert abs(why.drivers["student", "No"]) < 0.5 < why.drivers["balance"]


def test_explain_names_the_word_and_draws_it_as_text():
    plt = pytest.importorskip("matplotlib.pyplot")
    model = an.Classifier().fit(SPAM, {"body": [" ".join(bag) for bag in BAGS], r"$\x$": SPAM * 0})
    why = model.explain({"body": "Hello, a PRIZE for you", r"$\x$": 0})
    assert next(iter(why.drivers)) == ("body", "prize")
    assert why.followed.keys() == {True}
    ax = why.plot()
    ax.figure.canvas.draw()
    assert ax.get_yticklabels()[-1].get_text().strip() == "body: prize"
    plt.close(ax.figure)


def test_imbalanced_labels_get_the_majoritys_rate_recall_and_auc():
    plt = pytest.importorskip("matplotlib.pyplot")
    y, X = defaults(3000)
    result = an.Classifier([False, True]).run(y, X)
    assert result.auc == pytest.approx(roc_auc_score(y, result.probabilities[True]))
    assert result.balanced_accuracy == pytest.approx(balanced_accuracy_score(y, result.predictions))
    assert result.recall[True] == pytest.approx(result.predictions[y].mean())
    for figure in (y.mean(), result.auc, result.recall[True]):
        assert f"{figure:.4f}" in result.summary()
    ax = result.plot()
    assert f"commonest label: {y.mean():.1%}" in [t.get_text() for t in ax.get_legend().get_texts()]
    plt.close(ax.figure)


def test_the_auc_of_several_classes_is_the_mean_of_each_against_the_rest():
    y, X = weather(300, 0)
    result = an.Classifier(sorted(set(y))).run(y, X)
    assert result.auc == pytest.approx(roc_auc_score(y, result.probabilities, multi_class="ovr"))
