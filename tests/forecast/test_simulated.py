"""What must hold of every forecast, on simulated series of every kind."""

import sys
from pathlib import Path

import numpy as np
import pytest

import analogon as an

sys.path.insert(0, str(Path(__file__).resolve().parents[2] / "training"))
from calendars import draw_calendar
from kinds import KINDS

LEVELS = (1e-4, 0.01, 0.1, 0.5, 0.9, 0.99, 0.9999)


@pytest.mark.parametrize("seed", range(12))
@pytest.mark.parametrize("kind", KINDS, ids=lambda kind: kind.__name__)
def test_any_forecast_is_coherent(kind, seed):
    random = np.random.default_rng([seed, 2027])
    calendar = draw_calendar(random)
    with np.errstate(all="ignore"):
        y = kind(random, calendar)[-random.choice([3, 10, 40, 150, 600]) :]
    y = y if (y % 1 == 0).all() else y / np.abs(y).max() * 100
    settings = {"season": calendar.seasons[:1] or None, "horizon": 30, "quantiles": LEVELS}
    made = an.Forecaster(**settings).fit(y).forecast()
    mean, quantiles = made.mean, made.quantiles
    assert np.isfinite(quantiles).all()
    assert (np.diff(quantiles) >= 0).all()
    intermittent = quantiles[:, 3] == 0
    assert (intermittent | ((quantiles[:, 1] <= mean) & (mean <= quantiles[:, -2]))).all()
    assert np.ptp(y) == 0 or (quantiles[:, -1] > quantiles[:, 0]).all()
    if (y % 1 == 0).all() and y.min() >= 0:
        assert min(mean.min(), quantiles.min()) >= 0

    low, high = y.min() - 0.1, y.max() + 0.1
    bounded = an.Forecaster(**settings, bounds=(low, high)).fit(y).forecast()
    for values in bounded.mean, bounded.quantiles, bounded.sample(20, seed=0):
        assert low <= values.min() <= values.max() <= high

    nudged = an.Forecaster(**settings).fit(y + 1e-10).forecast()
    slack = 0.05 * np.ptp(quantiles[:, 1:-1], axis=1) + 1e-6
    assert (np.abs(nudged.mean - mean) <= slack).all()
    assert (np.abs(nudged.quantiles - quantiles)[:, 2:-2].max(axis=1) <= slack).all()
