"""The battery's promises on series long enough for reviews, adapted layers and far steps."""

import pickle
from functools import partial

import numpy as np
import pandas as pd
import pytest

import analogon as an
from analogon._forecaster.grids import PRESETS
from analogon.experts import Prior
from support.series import driven, seasonal
from support.subject import assert_same, state

ROWS, HORIZON = 700, 30
DAYS = pd.date_range("2021-01-01", periods=ROWS + HORIZON)


def eventful():
    """Firsts of the month, an outlier, a gap, a new level, and two inputs."""
    y, X = driven(ROWS + HORIZON, 0)
    y[DAYS.day == 1] += 25
    y[350], y[380:385] = 1e7, np.nan
    y[560:] += 500
    return y, X


@pytest.fixture(params=[None, 300], ids=["all rows", "max_history"])
def make(request):
    settings = {"quantiles": (0.1, 0.9), "past_only": [1], "max_history": request.param}
    return partial(an.Forecaster, horizon=HORIZON, **settings)


def test_a_backtest_holds_what_a_live_and_resumed_model_said(make):
    y, X = eventful()
    run, live = make().run(y, X, time=DAYS), make()
    for origin in range(1, ROWS):
        live.update(y[origin - 1], X[origin - 1], time=DAYS[origin - 1])
        assert live.predict(X[origin]) == run.predictions[origin]
        if origin % 37 == 0:
            live = pickle.loads(pickle.dumps(live))
            forecast = live.forecast(X[origin : origin + HORIZON])
            for step in 1, 2, 12, 13, HORIZON:
                row = origin + step - 1
                assert forecast.mean[step - 1] == run.ahead(step)[row]
                assert_same(forecast.quantiles[step - 1], run.quantiles(step)[row])
    assert state(live) == state(make().fit(y[: ROWS - 1], X[: ROWS - 1], time=DAYS[: ROWS - 1]))


def test_a_backtest_in_parts_is_the_whole_whenever_it_is_asked(make):
    y, X = eventful()
    whole, model, parts = make().run(y, X, time=DAYS), make(), []
    for rows in np.array_split(np.arange(len(y)), 7):
        parts.append(model.run(y[rows], X[rows], time=DAYS[rows]))
        model = pickle.loads(pickle.dumps(model))
    assert_same(np.vstack([part.quantiles(HORIZON) for part in parts]), whole.quantiles(HORIZON))
    assert_same(np.hstack([part.surprise for part in parts]), whole.surprise)


def test_later_rows_change_no_earlier_forecast(make):
    (y, X), cut = eventful(), 500
    edited = np.where(np.arange(len(y)) < cut, y, -3 * y)
    first, second = (make().run(values, X, time=DAYS) for values in (y, edited))
    for step in 5, HORIZON:
        assert_same(second.quantiles(step)[: cut + step], first.quantiles(step)[: cut + step])
        assert second.ahead(step)[cut + step + 5] != first.ahead(step)[cut + step + 5]


def test_the_prior_goes_on_learning_from_the_series():
    """A map that the simulator does not hold."""
    y = np.full(3000, 0.3)
    for t in range(1, len(y)):
        y[t] = 3.9 * y[t - 1] * (1 - y[t - 1])
    fixed, adapted = (an.Forecaster([Prior(adapt)]).run(y).rmse() for adapt in (False, True))
    assert adapted < 0.9 * fixed
    assert fixed < 0.5 * an.Forecaster([Prior(adapt=False, nearest=False)]).run(y).rmse()


def test_the_experts_serve_a_series_that_the_prior_knows_less_well():
    y = np.sin(0.7 * np.arange(2000)) + np.sin(0.23 * np.arange(2000))
    y += 0.01 * np.random.default_rng(0).normal(size=len(y))
    mixed, alone = (
        an.Forecaster(experts, horizon=6).run(y).rmse(6)
        for experts in ("auto", PRESETS["auto"][1:])
    )
    assert mixed < 1.2 * alone


def test_a_year_ahead_takes_a_small_file(tmp_path):
    days = pd.date_range("2015-01-01", periods=2000)
    y = seasonal(2000, 0) + seasonal(2000, 1, 365.25)
    an.Forecaster(horizon=365, quantiles=(0.05, 0.95)).fit(y, time=days).save(tmp_path / "model")
    assert (tmp_path / "model").stat().st_size < 5_000_000
