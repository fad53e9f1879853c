"""Gaps, wild values and changes of level never poison a model."""

import numpy as np
import pytest

import analogon as an
from support.series import mse, seasonal

FAMILIES = ["auto", "fast", "partition", "kernel", "nearest", "correlation"]
presets = pytest.mark.parametrize("experts", FAMILIES[:2])


def predictions(experts, y, **settings):
    return an.Forecaster(experts, season=7, **settings).run(y).predictions


@pytest.mark.parametrize("row", [0, 1, 5, 20, 400])
@pytest.mark.parametrize("experts", FAMILIES)
def test_one_wild_value_is_forgotten_within_200_steps(experts, row):
    y = seasonal(row + 400, 0)
    wild = y.copy()
    wild[row] *= 1e6
    clean = mse(y, predictions(experts, y), row + 200)
    assert mse(y, predictions(experts, wild), row + 200) < 1.2 * clean


@presets
@pytest.mark.parametrize("factor", [3, 20, -20])
def test_a_moderate_outlier_fades_too(experts, factor):
    y = seasonal(600, 0)
    odd = y.copy()
    odd[300] *= factor
    assert mse(y, predictions(experts, odd), 350) < 1.2 * mse(y, predictions(experts, y), 350)


@presets
@pytest.mark.parametrize("shift", [30, 1e3, 1e9])
def test_a_new_level_is_followed(experts, shift):
    y = seasonal(700, 0)
    y[400:] += shift
    errors = np.abs(predictions(experts, y) - y)
    assert errors[415:].max() < max(6, 0.01 * min(shift, 1e3))
    assert np.mean(errors[600:] ** 2) < 0.6


@presets
def test_a_sensor_that_breaks_and_mends_costs_nothing_after(experts):
    y = seasonal(600, 0)
    broken = y.copy()
    broken[300:330] = -99999
    found = predictions(experts, broken)
    assert found[329] == pytest.approx(-99999)
    assert mse(y, found, 333) < 1.1 * mse(y, predictions(experts, y), 333)


@presets
def test_every_horizon_follows_a_new_level_and_its_end(experts):
    y = seasonal(420, 0)
    for shift, rows, level in (100, 404, 100), (1e4, 404, 1e4), (1e4, 406, 0):
        moved = y + shift * np.isin(np.arange(420), range(400, 405))
        model = an.Forecaster(experts, season=7, horizon=12).fit(moved[:rows])
        assert np.abs(model.forecast().mean - level - y[rows : rows + 12]).max() < 12


@presets
def test_a_trend_is_picked_up_after_a_long_gap(experts):
    y = np.arange(132.0) + np.random.default_rng(0).normal(size=132)
    y[30:130] = np.nan
    assert predictions(experts, y)[-1] == pytest.approx(131, abs=8)


@presets
def test_a_wild_value_just_after_a_new_level_is_forgotten(experts):
    y = seasonal(700, 0) + 1e4 * (np.arange(700) >= 296)
    wild = np.where(np.arange(700) == 300, 1e10, y)
    assert mse(y, predictions(experts, wild), 500) < 1.2 * mse(y, predictions(experts, y), 500)


@presets
def test_a_regular_spike_is_no_outlier(experts):
    y = np.where(np.arange(420) % 14 == 13, 1000.0, 0)
    np.testing.assert_allclose(an.Forecaster(experts).run(y).predictions[-28:], y[-28:], atol=20)


@pytest.mark.parametrize("experts", FAMILIES)
def test_forecasts_stay_finite_and_near_through_any_gap(experts):
    y = seasonal(900, 0)
    y[:5] = y[100:700] = y[800::2] = np.nan
    run = an.Forecaster(experts, horizon=3, quantiles=(0.1, 0.9)).run(y)
    assert np.abs(run.ahead(3)[30:] - 10).max() < 20
    assert np.isfinite(run.quantiles(3)[2:]).all()


@pytest.mark.parametrize("value", [0.0, 0.1, -7e15])
@pytest.mark.parametrize("experts", FAMILIES)
def test_a_constant_is_forecast_exactly(experts, value):
    forecast = an.Forecaster(experts, horizon=3, quantiles=(0.1, 0.9)).fit([value] * 70).forecast()
    assert (forecast.mean == value).all()
    assert (forecast.quantiles == value).all()


@presets
def test_a_long_constant_stretch_does_not_blunt_the_model(experts):
    y = seasonal(600, 0)
    late = predictions(experts, np.append(np.full(7000, 10.0), y))[7000:]
    assert mse(y, late) < 1.3 * mse(y, predictions(experts, y))


@pytest.mark.parametrize("season", [(7, 14), 52])
def test_no_smoother_runs_away_in_a_long_series(season):
    y = np.random.default_rng(0).normal(size=60_000)
    model = an.Forecaster("fast", season=season)
    assert np.abs(model.run(y).predictions[1000:]).max() < 2
    assert np.abs(list(model.explain().forecasts.values())).max() < 4


@presets
def test_max_history_bounds_the_state_and_keeps_the_accuracy(experts):
    y = seasonal(24_000, 0)
    model, sizes, errors = an.Forecaster(experts, season=7, max_history=400), [], []
    for piece in y.reshape(6, -1):
        errors.append(mse(piece, model.run(piece).predictions))
        sizes.append(sum(array.nbytes for array in model._snapshot()[1].values()))
    assert max(sizes) < 1.2 * sizes[0]
    assert max(errors) < 1.15 * 0.25  # the shocks' own variance
