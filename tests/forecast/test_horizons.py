"""Forecasts several rows ahead, and their quantiles."""

from itertools import pairwise

import numpy as np
import pandas as pd
import polars as pl
import pytest

import analogon as an
from support.series import driven, mse, seasonal
from support.subject import assert_same

LEVELS = (0.05, 0.5, 0.95)
EXPERTS = ["auto", "fast", "partition", "nearest"]


def eventful(rows):
    """A season to find, gaps, an early wild value, and a level that leaves and returns."""
    y, X = driven(rows, 0)
    y[[3, 70]] = 1e7
    y[[20, 21, 50]] = np.nan
    y[100:120] += 1e5
    X[60, 0] = np.nan
    return y, X


@pytest.mark.parametrize("inputs", [False, True])
@pytest.mark.parametrize("experts", EXPERTS)
def test_a_backtest_holds_what_forecast_said_at_each_origin(experts, inputs):
    y, X = eventful(160)
    settings = {"horizon": 4, "quantiles": LEVELS, "past_only": [1] if inputs else None}
    run = an.Forecaster(experts, **settings).run(y, X if inputs else None)
    live = an.Forecaster(experts, **settings)
    for origin in range(1, len(y) - 4):
        live.update(y[origin - 1], X[origin - 1] if inputs else None)
        forecast = live.forecast(X[origin : origin + 4, :1] if inputs else None)
        for step in range(1, 5):
            assert forecast.mean[step - 1] == run.ahead(step)[origin + step - 1]
            assert_same(forecast.quantiles[step - 1], run.quantiles(step)[origin + step - 1])


@pytest.mark.parametrize("experts", EXPERTS)
def test_nothing_after_the_origin_counts_but_the_inputs_known_ahead(experts):
    def backtest(y, X):
        return an.Forecaster(experts, horizon=5, quantiles=LEVELS, past_only=[1]).run(y, X)

    (y, X), cut = driven(140, 0), 90
    edited_y, edited_X = y.copy(), X.copy()
    edited_y[cut:] *= -3
    edited_X[cut:, 1] += 2
    first, second = backtest(y, X), backtest(edited_y, edited_X)
    for step in range(1, 6):
        assert_same(second.ahead(step)[: cut + step], first.ahead(step)[: cut + step])
        assert_same(second.quantiles(step)[: cut + step], first.quantiles(step)[: cut + step])
        assert not np.array_equal(second.ahead(step)[cut + step :], first.ahead(step)[cut + step :])


def test_ahead_is_nan_only_where_no_forecast_was_made():
    y = seasonal(60, 0)
    model = an.Forecaster(horizon=6)
    assert np.flatnonzero(np.isnan(model.run(y[:30]).ahead(6))).tolist() == [0, 1, 2, 3, 4]
    assert np.isfinite(model.run(y[30:]).ahead(6)).all()


def test_each_horizon_comes_near_its_own_optimum():
    shocks = np.random.default_rng(0).normal(size=4000)
    y = shocks.copy()
    for t in range(1, len(y)):
        y[t] += 0.8 * y[t - 1]
    run = an.Forecaster(horizon=8).run(y)
    for step in (1, 3, 8):
        assert mse(y, run.ahead(step)) < 1.05 * mse(y, 0.8**step * np.roll(y, step))


@pytest.mark.parametrize("experts", ["auto", "fast"])
def test_a_trend_and_a_growing_season_go_on(experts):
    t = np.arange(132)
    y = (100 + 3 * t) * (1 + 0.2 * np.sin(2 * np.pi * t / 12))
    forecast = an.Forecaster(experts, season=12, horizon=12).fit(y[:120]).forecast()
    np.testing.assert_allclose(forecast.mean, y[120:], rtol=0.02)


@pytest.mark.parametrize("unit", ["MS", "ME", "QS", "W-FRI", "B", "D", "h", "15min"])
def test_forecasts_carry_their_dates(unit):
    dates = pd.date_range("2019-01-01", periods=66, freq=unit)
    model = an.Forecaster(horizon=6, quantiles=(0.9, 0.1)).fit(
        pd.Series(seasonal(60, 0), dates[:60])
    )
    forecast = model.forecast()
    assert forecast.mean.index.tolist() == forecast.quantiles.index.tolist() == dates[60:].tolist()
    assert (forecast.quantiles[0.1] < forecast.quantiles[0.9]).all()
    assert_same(model.forecast(horizon=2).mean, forecast.mean[:2])


def test_a_polars_series_gets_a_polars_forecast():
    dates = pl.date_range(pl.date(2020, 1, 1), pl.date(2020, 2, 12), eager=True)
    forecast = an.Forecaster(horizon=3).fit(pl.Series(seasonal(40, 0)), time=dates[:40]).forecast()
    assert isinstance(forecast.mean, pl.Series)
    assert pl.Series(forecast.times).cast(pl.Date).to_list() == dates[40:].to_list()


@pytest.mark.parametrize("experts", ["auto", "fast"])
def test_counts_get_no_negative_forecast_until_they_go_well_below_zero(experts):
    y = np.random.default_rng(0).poisson(0.3 + 3 * (np.arange(400) % 7 == 0)).astype(float)
    y[200], y[300] = -1, -9  # one small return lifts no floor
    run = an.Forecaster(experts, horizon=3, quantiles=(0.01, 0.99)).run(y)
    assert run.ahead(3)[2:303].min() >= 0
    assert run.quantiles(3)[2:303].min() == 0
    assert run.quantiles(3)[303, 0] < 0


def test_a_series_that_dies_away_is_not_forecast_below_zero():
    forecast = an.Forecaster(horizon=12, quantiles=LEVELS).fit(0.8 ** np.arange(15)).forecast()
    assert min(forecast.mean.min(), forecast.quantiles.min()) >= 0


@pytest.mark.parametrize("seed", range(5))
def test_the_first_cycle_does_not_blow_up_the_intervals(seed):
    year = np.array([10, 10, 12, 11, 10, 12, 11, 10, 12, 14, 25, 60])
    y = np.tile(year, 3) * np.random.default_rng(seed).normal(1, 0.03, 36)
    forecast = an.Forecaster(season=12, horizon=12, quantiles=LEVELS).fit(y).forecast()
    assert forecast.quantiles.max() < 80


def awkward_noise(kind, n):
    random = np.random.default_rng(1)
    return {
        "normal": random.normal(size=n),
        "heavy tails": random.standard_t(2, n),
        "skewed": random.lognormal(size=n),
        "growing": random.normal(size=n) * np.geomspace(1, 100, n),
        "bursts": random.normal(size=n) * np.where(np.arange(n) // 150 % 2, 10, 1),
        "random walk": random.normal(size=n).cumsum(),
    }[kind]


@pytest.mark.parametrize("experts", ["auto", "fast"])
@pytest.mark.parametrize(
    "kind", ["normal", "heavy tails", "skewed", "growing", "bursts", "random walk"]
)
def test_quantiles_are_calibrated_and_never_cross(kind, experts):
    y, levels = awkward_noise(kind, 4000), (0.05, 0.49, 0.5, 0.95)
    run = an.Forecaster(experts, horizon=6, quantiles=levels).run(y)
    for step in (1, 6):
        quantiles = run.quantiles(step)[step:]
        assert (np.diff(quantiles) >= 0).all()
        below = (y[step:, None] < quantiles)[2000:].mean(axis=0)
        np.testing.assert_allclose(below, levels, atol=0.03)
        assert 0.87 <= run.coverage(step) <= 0.93


def test_an_interval_widens_with_the_horizon_and_across_a_gap():
    def widths(y):
        quantiles = an.Forecaster(horizon=9, quantiles=(0.05, 0.95)).fit(y).forecast().quantiles
        return np.ptp(quantiles, axis=1)

    y = awkward_noise("random walk", 1000)
    assert all(1.2 * near < far for near, far in pairwise(widths(y)[[0, 3, 8]]))
    assert widths(np.append(y, np.full(15, np.nan)))[0] > 3 * widths(y)[0]
