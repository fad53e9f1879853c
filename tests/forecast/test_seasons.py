"""Seasons that are given, taken from the dates, or found in the past."""

import numpy as np
import pandas as pd
import pytest

import analogon as an
from support.series import mse, seasonal


def patterned(n, *periods, seed=0):
    """A random shape for each period, in noise of variance 1."""
    random = np.random.default_rng(seed)
    shapes = [2 * random.normal(size=period)[np.arange(n) % period] for period in periods]
    return sum(shapes) + random.normal(size=n)


@pytest.mark.parametrize("experts", ["auto", "fast"])
@pytest.mark.parametrize("period", [4, 7, 12, 52, 169])
def test_a_season_is_found_and_serves_as_well_as_a_given_one(period, experts):
    y = patterned(max(20 * period, 400), period)
    model = an.Forecaster(experts)
    found = model.run(y).rmse()
    assert model.seasons[-1] == period
    assert found < 1.03 * an.Forecaster(experts, season=period).run(y).rmse()


def test_several_seasons_at_once():
    y = patterned(168 * 30, 24, 168)
    given, searched = an.Forecaster(season=(24, 168)), an.Forecaster()
    assert mse(y, given.run(y).predictions) < 1.2
    assert mse(y, searched.run(y).predictions) < 1.2
    assert searched.seasons == (24, 168)


@pytest.mark.parametrize(
    ("unit", "rows", "seasons"),
    [("MS", 40, (12,)), ("QS", 30, (4,)), ("D", 40, (7,)), ("B", 40, (5,)), ("h", 800, (24, 168))],
)
def test_the_dates_suggest_seasons(unit, rows, seasons):
    y = pd.Series(patterned(rows, 1), pd.date_range("2001-01-01", periods=rows, freq=unit))
    assert an.Forecaster().fit(y).seasons == seasons
    assert an.Forecaster(season=9).fit(y).seasons == (9,)
    assert an.Forecaster(season=1).fit(y).seasons == ()


def test_noise_and_random_walks_rarely_get_a_season():
    noise = np.random.default_rng(0).normal(size=(40, 500))
    found = [an.Forecaster("fast").fit(y).seasons for y in (*noise, *noise.cumsum(axis=1))]
    assert sum(map(bool, found)) <= 2


def test_a_wrong_season_costs_little():
    y = seasonal(1000, 0)
    assert an.Forecaster(season=12).run(y).rmse() < 1.05 * an.Forecaster(season=7).run(y).rmse()


@pytest.mark.parametrize("experts", ["auto", "fast"])
def test_seasons_stay_aligned_across_gaps(experts):
    y = patterned(600, 12)
    gappy = y.copy()
    gappy[400:431] = gappy[::17] = np.nan
    predictions = an.Forecaster(experts, season=12).run(gappy).predictions
    assert np.isfinite(predictions).all()
    assert mse(y[400:443], predictions[400:443], 0) < 2  # a season out of step would give 9
