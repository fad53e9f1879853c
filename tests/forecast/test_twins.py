"""The default experts against plain NumPy versions of their formulas."""

import numpy as np
import pytest

import analogon as an
from support.series import seasonal

pytestmark = pytest.mark.usefixtures("each_instruction_set")


def forecasts_of(grid, y):
    return an.Forecaster([grid]).fit(y).explain().forecasts


@pytest.mark.parametrize("relative", [False, True])
def test_the_analogue_mean(relative):
    window, count = 5, 16
    y = np.random.default_rng(0).normal(size=1500).cumsum()
    lag_weights = (0.4 if relative else 0.45) ** np.linspace(1, 0, window)

    def point(t):
        recent = y[np.arange(t - window, t).clip(0)]
        level = recent.mean() if relative else 0
        return np.append((recent - level) * lag_weights, 0.3 * level)

    rows = np.arange(3, len(y))
    distances = np.array([np.sum((point(t) - point(len(y))) ** 2) for t in rows])
    nearest = np.argsort(distances)[: count + 1]
    weights = 1 - distances[nearest] / (1.001 * distances[nearest].max())
    moved = (1 if relative else 0.5) * (y[-1] - y[rows[nearest] - 1])
    expected = np.average(y[rows[nearest]] + moved, weights=weights)

    found = forecasts_of(an.experts.Analogue(window, count, relative, candidates=None), y)
    name = f"{'relative ' * relative}analogue, window {window}, mean of {count}"
    assert found[name] == pytest.approx(expected, abs=1e-4)  # windows are kept as float32


def test_a_local_line_is_exact_where_the_series_is_linear_in_its_lags():
    y = np.sin(0.7 * np.arange(1000)) + 5
    found = forecasts_of(an.experts.Analogue(3, 64), y[:-1])
    line, mean = (found[f"analogue, window 3, {fit} 64"] for fit in ("line through", "mean of"))
    assert abs(line - y[-1]) < 0.1 * abs(mean - y[-1])


def test_the_autoregression_approaches_least_squares():
    y = np.random.default_rng(0).normal(size=6000)
    for t in range(2, len(y)):
        y[t] += 1.1 * y[t - 1] - 0.5 * y[t - 2]
    lags = np.column_stack([np.ones(len(y) - 3), y[2:-1], y[1:-2], y[:-3]])
    coefficients = np.linalg.lstsq(lags, y[3:])[0]
    found = forecasts_of(an.experts.Linear(forgetting=1), y)["linear, 2 lags"]
    assert found == pytest.approx(coefficients @ [1, y[-1], y[-2], y[-3]], abs=0.05)


def test_smoothing_approaches_the_best_smoother_of_a_noisy_walk():
    shocks = np.random.default_rng(0).normal(size=3000)
    y = shocks + 0.4 * np.append(0, shocks[:-1].cumsum())  # the best gain is 0.4
    found = an.Forecaster([an.experts.Smoothing()]).run(y).predictions
    assert np.mean((found - (y - shocks))[1500:] ** 2) < 0.01


def test_same_phase_draws_on_the_same_phase():
    model = an.Forecaster([an.experts.SamePhase(16)], season=7).fit(seasonal(1000, 0))
    assert set(model.explain().rows % 7) == {1000 % 7}
