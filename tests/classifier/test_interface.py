import datetime as dt
import enum
import pickle
from pathlib import Path

import numpy as np
import pandas as pd
import polars as pl
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import analogon as an
from support.battery import refused
from support.label_streams import weather, words
from support.subject import days

FIXTURE = Path(__file__).with_name("classifier_format_1.npz")
Y, X = weather(200, 0)


class Colour(enum.Enum):
    RED = 1
    BLUE = 2


@pytest.mark.parametrize(
    "labels",
    [("b", "a"), (7, -1), (True, False), (0.5, 2.0), ((1, 2), (1, 3)), (b"x", 3), tuple(Colour)],
    ids=repr,
)
def test_any_hashable_labels_come_back_as_they_went_in(labels):
    model = an.Classifier()
    assert model.predict() is None
    assert model.predict_proba().shape == (0,)
    result = model.run(list(labels) * 20)
    assert result.predictions[0] is None
    assert result.predictions[-2:].tolist() == list(labels)
    assert type(model.predict()) is type(labels[0])
    assert set(pickle.loads(pickle.dumps(model)).classes) == set(labels)


def test_dates_as_labels_are_the_same_in_a_run_and_a_step():
    labels = np.array(["2020-01-01", "2021-01-01"] * 10, "datetime64[ns]")
    model = an.Classifier().fit(labels)
    model.update(labels[0])
    assert model.classes == tuple(labels[:2])
    assert model.predict() == labels[1]


def test_classes_are_as_declared_and_then_sorted():
    assert an.Classifier().run([1, 0, 1]).classes == (0, 1)
    assert an.Classifier(["z", "m"]).run(["b", "m", "a"]).classes == ("z", "m", "a", "b")
    assert an.Classifier({10, 9}).classes == (9, 10)
    assert an.Classifier().run(["b", 1, "a"]).classes == ("b", 1, "a")


def test_a_class_has_no_probability_before_it_is_known():
    y = Y.astype(object)
    y[150] = "hail"
    result, stepped = an.Classifier().run(y, X), an.Classifier()
    hail = result.probabilities[:, result.classes.index("hail")]
    assert not hail[:151].any()
    assert hail[151:].all()
    for t in range(len(y)):
        expected = dict(zip(result.classes, result.probabilities[t], strict=True))
        assert stepped.predict_proba(X[t]).tolist() == [expected[c] for c in stepped.classes]
        stepped.update(y[t], X[t])
    assert result.surprises == 4
    assert an.Classifier(result.classes).run(y, X).surprises == 0


def test_a_tie_goes_to_the_class_known_first():
    assert an.Classifier(["b", "a"]).predict() == "b"
    assert an.Classifier(["b", "a"]).predict_proba([1.0, 2.0]).tolist() == [0.5, 0.5]


@pytest.mark.parametrize("null", [None, np.nan, pd.NA, pd.NaT])
def test_a_missing_label_is_no_class(null):
    model = an.Classifier()
    result = model.run(["a", null, "b", "a"])
    model.update(null)
    assert (model.classes, model.n_rows, result.scored) == (("a", "b"), 5, 3)


def test_probabilities_answer_in_kind():
    frame = pd.DataFrame(X, pd.DatetimeIndex(days(200)), ["u", "v"])
    model = an.Classifier()
    result = model.run(pd.Series(Y, frame.index, "category")[:-1], frame[:-1])
    assert list(result.probabilities.columns) == ["cloud", "rain", "sun"]
    assert result.probabilities.index.equals(frame.index[:-1])
    plain = model.predict_proba(X[-1])
    assert model.predict_proba(frame.iloc[-1]).to_dict() == dict(
        zip(model.classes, plain, strict=True)
    )
    assert list(model.predict_proba({"v": X[-1, 1], "u": X[-1, 0]}).values()) == plain.tolist()
    table = an.Classifier().run(pl.Series(Y[:-1]), pl.from_pandas(frame[:-1])).probabilities
    assert table.columns == ["cloud", "rain", "sun"]
    assert_array_equal(table.to_numpy(), result.probabilities)


def test_every_form_of_a_row_is_read_alike():
    model = an.Classifier().fit(Y, {"u": X[:, 0], "v": X[:, 1]})
    row = np.array([12.0, 1.0])
    forms = [[12, True], (12.0, np.float32(1)), {"v": 1, "u": 12.0}, row[::-1].copy()[::-1]]
    for form in [*forms, row.astype(int), row.astype(">f8"), row[np.newaxis]]:
        found = model.predict_proba(form)
        assert list(found.values() if type(form) is dict else found) == list(
            model.predict_proba(row)
        )
    masked = np.ma.masked_array(row, [True, False])
    assert_array_equal(model.predict_proba(masked), model.predict_proba([None, 1]))


def test_bad_input_is_named_and_brings_no_class():
    model = an.Classifier().fit(Y, {"u": X[:, 0], "v": X[:, 1]})
    for match, call in {
        "x is None; give 2 columns": lambda: model.update("hail"),
        "x is None": model.predict,
        "X is None": lambda: model.run(["hail"]),
        "column 'v', is 'wet'": lambda: model.update("hail", {"u": 1.0, "v": "wet"}),
        "column 'u', is inf": lambda: model.predict({"u": np.inf, "v": 1.0}),
        "column 0.*1e100": lambda: model.update("sun", [1e200, 1.0]),
        "unknown column 'w'": lambda: model.predict({"u": 1.0, "w": 1.0}),
        "not hashable": lambda: model.run(np.fromiter(["hail", []], object), X[:2]),
        "y is inf": lambda: model.update(np.inf, X[0]),
        "y, row 1, is -inf": lambda: model.run([1.0, -np.inf], X[:2]),
    }.items():
        refused(model, match, call)
    plain = an.Classifier().fit(Y)
    refused(plain, "2 columns; give 0", lambda: plain.update("sun", X[0]))


@pytest.mark.parametrize(
    ("settings", "match"),
    [
        ({"classes": "ab"}, "classes is 'ab'"),
        ({"classes": 3}, "classes is 3"),
        ({"classes": ["a", "b", "a"]}, "row 2.*once"),
        ({"classes": ["a", None]}, "null"),
        ({"classes": [np.inf]}, "infinity"),
        ({"classes": range(10_001)}, "more than 10000 classes"),
        ({"classes": range(10**12)}, "more than 10000 classes"),
        ({"experts": "best"}, "experts is 'best'"),
        ({"experts": [an.experts.Pooled()]}, "a classifier takes"),
        ({"experts": an.experts.Kernel(range(1, 2000))}, "at most 10,000"),
        ({"rule": "hedge"}, "rule is 'hedge'"),
        ({"rule": an.rules.Ridge()}, "Ridge"),
        ({"rule": an.rules.Exponential(bound=1)}, "squared loss"),
        ({"max_history": 3}, "max_history is 3"),
        ({"max_history": 100.5}, "max_history is 100.5"),
    ],
)
def test_bad_settings(settings, match):
    with pytest.raises(ValueError, match=match):
        an.Classifier(**settings)


def test_limits_refuse_before_any_work():
    model = an.Classifier()
    refused(model, "10000 classes.*Forecaster", lambda: model.run(np.linspace(0, 1, 20_000)))
    refused(model, "use fit", lambda: model.run(np.arange(60_000) % 5000))
    refused(model, "at most 10000", lambda: model.update("a", np.zeros(10_001)))
    wide = an.Classifier(experts=an.experts.Nearest(10_000))
    refused(wide, "too large", lambda: wide.update("a", np.zeros(101)))


def test_a_label_in_a_period_too_old_to_compare_is_no_class():
    model, (y,) = an.Classifier(max_history=16), words(100, 0)
    model.run(y[:90], time=days(90))
    sent = y.astype(object)
    sent[[3, 95]] = "old", "new"
    result = model.run(sent, time=days(100))
    assert model.classes == result.classes == ("a", "b", "c", "d", "new")
    assert (result.repeated, result.scored) == (90, 10)
    sent[98] = "other"
    refused(model, f"from '{y[98]}' to 'other'", lambda: model.run(sent, time=days(100)))


def test_progress_sees_a_whole_model_that_knows_no_later_class():
    y, seen = [*np.resize(words(500, 0)[0], 150_000), "last"], []

    def look(done, total):
        seen.append((done == total, len(model.classes), len(model.predict_proba())))
        with pytest.raises(RuntimeError, match="progress"):
            model.update("a")

    model = an.Classifier()
    model.run(y, progress=look)
    assert set(seen) - {(True, 5, 5)} == {(False, 4, 4)}
    assert seen[-1] == (True, 5, 5)


def test_scores_and_text():
    model = an.Classifier(experts="fast")
    result = model.run(Y, X)
    given = result.probabilities[np.arange(200), np.searchsorted(result.classes, Y)]
    assert result.error_rate == np.mean(result.predictions != Y)
    assert result.log_loss == pytest.approx(-np.log(given[given > 0]).mean())
    assert result.baselines == pytest.approx(
        {
            "last label": (1 + np.sum(Y[1:] != Y[:-1])) / 200,
            "commonest label": 1 - np.unique_counts(Y).counts.max() / 200,
        }
    )
    assert f"3 classes, 200 rows, error rate {result.error_rate:.4f}" in repr(result)
    assert "without 3 of probability 0" in result.summary()
    assert repr(model) == "Classifier(experts='fast') with 3 classes after 200 rows"
    assert repr(an.Classifier().run([])) == "ClassifierResult(0 classes, 0 rows)"
    assert pickle.loads(pickle.dumps(result)).error_rate == result.error_rate


def test_explain_gives_the_moments_with_the_same_labels_before_them():
    (y,) = words(2000, 0)
    model = an.Classifier().fit(y, time=days(2000))
    why = model.explain()
    assert why.prediction == model.predict()
    assert why.matcher.startswith("same labels")
    assert why.window >= 2
    rows = [i for i in range(why.window, 2000) if (y[i - why.window : i] == y[-why.window :]).all()]
    assert [moment.row for moment in why.moments] == rows[::-1][:100]
    assert sum(why.followed.values()) == len(rows)
    latest = why.moments[0]
    assert (latest.label, latest.before[-1]) == (y[latest.row], y[-1])
    assert latest.time == dt.datetime(2021, 3, 1) + dt.timedelta(latest.row)
    mixed = sum(why.weights[name] * np.array([*p.values()]) for name, p in why.opinions.items())
    assert_allclose(mixed, model.predict_proba())


def test_explain_gives_near_rows_where_the_inputs_decide():
    points = np.random.default_rng(0).uniform(-1, 1, (3000, 2))
    why = an.Classifier().fit(np.hypot(*points.T) < 0.7, points).explain([0.1, 0.2])
    assert why.followed.keys() == {True}
    assert all(np.hypot(*np.subtract(m.inputs, (0.1, 0.2))) < 0.5 for m in why.moments)
    assert "no class" in repr(an.Classifier().explain())


@pytest.mark.filterwarnings("ignore:Glyph")
@pytest.mark.parametrize("rows", [0, 1, 60])
def test_pictures_and_text_keep_labels_as_text(rows):
    plt = pytest.importorskip("matplotlib.pyplot")
    model = an.Classifier()
    result = model.run(np.resize([r"$\bad$", "_hidden", "\x1b[2J"], rows), time=days(rows))
    assert "\x1b" not in repr(model.explain())
    for subject in (result, model.explain()):
        ax = subject.plot()
        ax.figure.canvas.draw()
        assert rows < 60 or len(ax.get_legend().get_texts()) >= 2
        plt.close(ax.figure)


def test_the_first_saved_format_still_opens_by_relearning():
    """It holds Classifier(max_history=64) after weather(100, 0), on days(100).

    The numbers are those that the first algorithm gave after relearning the rows kept.
    """
    model = an.load(FIXTURE)
    y, inputs = weather(110, 0)
    result = model.run(y, inputs, time=days(110))
    assert result.repeated == 100
    assert_allclose(result.probabilities[-1], [0.34093819, 0.097083172, 0.561978638], rtol=1e-6)
