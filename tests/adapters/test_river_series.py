"""The river forecaster and regressor."""

import pickle

import numpy as np
import pytest
from numpy.testing import assert_array_equal
from river import checks, datasets, evaluate, linear_model, metrics, preprocessing, time_series

import analogon as an
from analogon.adapters.river import Forecaster, Regressor

RNG = np.random.default_rng(0)
X = RNG.normal(size=(84, 2))
Y = np.sin(np.arange(84)) + X[:, 0] - X[:, 1]
ROWS = [{"b": b, "a": a} for a, b in X.tolist()]


@pytest.mark.parametrize("model", [Forecaster(), Regressor()], ids=str)
def test_rivers_own_checks(model):
    assert not model._unit_test_skips()
    checks.check_estimator(model)


@pytest.mark.parametrize("hint", [1, 4])
def test_the_forecaster_gives_the_models_forecast_at_any_horizon(hint):
    model = Forecaster(season=6, horizon=hint)
    for y, x in zip(Y[:80], ROWS[:80], strict=True):
        model.learn_one(y, x)
        model.forecast(1, ROWS[:1])
    expected = an.Forecaster(season=6, horizon=4).fit(Y[:80], X[:80]).forecast(X[80:]).mean
    assert model.forecast(4, ROWS[80:]) == expected.tolist()
    assert pickle.loads(pickle.dumps(model)).forecast(2, ROWS[80:82]) == expected[:2].tolist()


def test_past_only_features_are_not_read_ahead():
    model = Forecaster(past_only="b", horizon=2)
    assert model.forecast(2) == [0, 0]
    for y, x in zip(Y[:82], ROWS[:82], strict=True):
        model.learn_one(y, x)
    expected = an.Forecaster(past_only=1, horizon=2).fit(Y[:82], X[:82]).forecast(X[82:, :1]).mean
    assert model.forecast(2, ROWS[82:]) == expected.tolist()
    assert model.forecast(1, ROWS[82:83]) == expected[:1].tolist()
    assert model.forecast(2, [{"a": x["a"]} for x in ROWS[82:]]) == expected.tolist()


def test_the_forecaster_equals_a_run():
    model, found = Forecaster(), []
    for y, x in zip(Y, ROWS, strict=True):
        found += model.forecast(1, [x])
        model.learn_one(y, x)
    assert_array_equal(found, an.Forecaster().run(Y, X).predictions)


def test_an_absent_feature_is_unknown_and_a_late_one_counts_from_then_on():
    gappy = X.copy()
    gappy[:30, 0] = gappy[50:55, 1] = np.nan
    model = Forecaster()
    for y, row in zip(Y, gappy, strict=True):
        model.learn_one(y, {name: v for name, v in zip("ab", row, strict=True) if v == v})
    expected = an.Forecaster().fit(Y, gappy).predict([1.0, 2.0])
    assert model.forecast(1, [{"a": 1, "b": 2, "never learnt": 3}]) == [expected]


def test_features_that_keep_coming_cause_few_replays_and_lose_no_value():
    table = np.random.default_rng(1).normal(size=(260, 20))
    table[np.arange(260)[:, None] < 100 + 5 * np.arange(20)] = np.nan
    y = np.nansum(table, axis=1)
    model, inner = Forecaster("fast"), []
    for outcome, row in zip(y, table, strict=True):
        model.learn_one(outcome, {f"x{j:02}": v for j, v in enumerate(row) if v == v})
        inner.append(model.model)
    assert len(set(map(id, inner))) <= 6
    expected = an.Forecaster("fast").fit(y, table).predict(table[-1])
    assert model.forecast(1, [{f"x{j:02}": v for j, v in enumerate(table[-1])}]) == [expected]


def test_a_waiting_feature_that_the_model_refuses_does_not_block_the_stream():
    model = Forecaster("fast")
    for row in range(126):
        model.learn_one(1.0, {100: {"a": 1.0}, 101: {"huge": 1e99}}.get(row, {}))
    with pytest.raises(ValueError, match="column 'huge'"):
        model.learn_one(1.0, {})
    model.learn_one(1.0, {})
    assert model.model.n_rows == 127


def test_labels_stay_labels_when_a_new_feature_makes_the_model_relearn():
    cities = np.random.default_rng(1).choice(["Rome", "Oslo", "Lima"], 150).tolist()
    y = [10.0 * (city == "Oslo") + row % 3 for row, city in enumerate(cities)]
    table = {"a": [np.nan] * 120 + [1.0] * 30, "city": cities, "sky": [None] * 125 + ["dry"] * 25}
    model = Forecaster()
    for row, outcome in enumerate(y):
        x = {name: cells[row] for name, cells in table.items()}
        model.learn_one(outcome, {k: v for k, v in x.items() if v is not None and v == v})
    assert model.forecast(1, [x]) == [an.Forecaster().fit(y, table).predict(x)]


def test_a_refused_row_changes_nothing():
    model = Regressor()
    model.learn_one({"a": 1}, 2)
    before = pickle.dumps(model)
    with pytest.raises(ValueError, match="column 'price', is '1,5'"):
        model.learn_one({"a": 1, "price": "1,5"}, 2)
    with pytest.raises(ValueError, match="y is inf"):
        model.learn_one({"a": 1, "b": 2}, np.inf)
    assert pickle.dumps(model) == before
    with pytest.raises(ValueError, match="xs has 1 rows for a horizon of 2"):
        Forecaster().forecast(2, [{}])


def test_they_hold_their_own_in_rivers_evaluations_and_pipelines():
    def forecast_error(model):
        scores = evaluate.evaluate(datasets.AirlinePassengers(), model, metrics.MAE(), horizon=12)
        return np.mean(scores.get())

    def stream_error(model):
        return evaluate.progressive_val_score(datasets.TrumpApproval(), model, metrics.MAE()).get()

    smoothing = time_series.HoltWinters(0.3, 0.1, 0.6, seasonality=12, multiplicative=True)
    assert forecast_error(Forecaster(season=12)) < 1.5 * forecast_error(smoothing)
    scaled = [
        preprocessing.StandardScaler() | m for m in (Regressor(), linear_model.LinearRegression())
    ]
    assert stream_error(scaled[0]) < stream_error(scaled[1])
