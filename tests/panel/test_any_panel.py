"""Random panels of awkward series: forecasts stay finite and ordered, and a panel resumes."""

import pickle

import numpy as np
import pandas as pd
import pytest
from pandas.testing import assert_frame_equal

import analogon as an
from support.series import awkward, pick


@pytest.mark.parametrize("seed", range(20))
def test_any_panel(seed):
    random = np.random.default_rng(seed)
    times = pd.date_range("2001-01-01", periods=130, freq=pick(random, ["h", "D", "B", "W", "MS"]))
    parts = []
    for number in range(pick(random, [2, 12])):
        rows = pick(random, [1, 2, 5, 30, 100, 100])
        y = np.append(awkward(random, rows)[1:], pick(random, [0, 1.5]))
        own = {"ds": times[100 - rows :], "x": awkward(random, rows + 30), "group": number % 2}
        parts.append(pd.DataFrame({"unique_id": number, "y": np.append(y, [0] * 30), **own}))
    frame = pd.concat(parts)
    model = an.Panel(
        horizon=pick(random, [1, 9, 30]),
        quantiles=(0.01, 0.5, 0.9),
        inputs=pick(random, [None, "x"]),
        season=pick(random, [None, None, 3]),
        bounds=pick(random, [None, None, (-1, 1e7)]),
    ).fit(frame[frame["ds"] < times[100]])
    found = model.forecast(frame)
    for table in found, model.totals("group", frame):
        assert np.isfinite(table.filter(regex="mean|q0")).all(axis=None)
        assert (np.diff(table.filter(like="q0")) >= 0).all()
    assert_frame_equal(pickle.loads(pickle.dumps(model)).forecast(frame), found, check_exact=True)
