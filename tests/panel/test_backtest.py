"""Rolling origins: what they forecast, what they may know, and their scores."""

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import polars as pl
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from pandas.testing import assert_frame_equal

import analogon as an
from support.panels import shops

SETTINGS = {"horizon": 7, "inputs": "offer", "quantiles": (0.1, 0.9)}
FRAME = shops(6, 120)
# One shop opens late, and so borrows its season, and one closes early.
FRAME = FRAME.drop(index=[*range(96), *range(710, 720)])


@pytest.fixture(scope="module")
def backtest():
    return an.Panel(**SETTINGS).backtest(FRAME, origins=3)


def test_it_equals_a_daily_job_that_was_given_only_the_past(backtest):
    model, found = an.Panel(**SETTINGS), backtest.forecasts
    assert list(found["origin"].unique()) == list(pd.date_range("2023-04-10", periods=3, freq="7D"))
    unknown = shops(6, 120).drop(columns="y")
    for origin, rows in found.groupby("origin"):
        made = model.update(FRAME[FRAME["ds"] <= origin]).forecast(unknown)
        expected = made[made["ds"] > origin].merge(FRAME)
        for name in "unique_id", "ds", "ahead", "y", "mean", "q0.9":
            assert_array_equal(rows[name], expected[name])


def test_later_rows_of_any_series_change_no_earlier_forecast(backtest):
    later = FRAME["ds"] > "2023-04-17"
    edited = FRAME.assign(y=FRAME["y"].mask(later, FRAME["y"] * 3 - 400))
    edited = pd.concat([edited, edited[later].assign(unique_id=lambda f: "new " + f.unique_id)])
    found = an.Panel(**SETTINGS).backtest(edited, origins=3).forecasts
    early = [
        table[table["origin"] <= "2023-04-17"].drop(columns="y").reset_index(drop=True)
        for table in (found, backtest.forecasts)
    ]
    assert_frame_equal(*early, check_exact=True)


def test_the_scores_are_their_definitions(backtest):
    rows, y = backtest.forecasts, FRAME.set_index(["unique_id", "ds"])["y"]
    last_week = y.reindex(zip(rows["unique_id"], rows["ds"] - pd.Timedelta(days=7), strict=True))
    old = (rows["unique_id"] != "shop 00").to_numpy()
    assert_array_equal(rows["naive"][old], last_week[old])

    rows = rows[rows["unique_id"] == "shop 02"]
    units = [y["shop 02"][:origin].diff(7).abs().mean() for origin in rows["origin"]]
    errors, low, high = (rows[name] - rows["y"] for name in ("mean", "q0.1", "q0.9"))
    pinball = np.maximum(0.9 * low, -0.1 * low) + np.maximum(0.1 * high, -0.9 * high)
    expected = [
        21,
        (errors.abs() / units).mean(),
        *(part.sum() / rows["y"].sum() for part in (errors.abs(), errors, pinball)),
        ((low <= 0) & (high >= 0)).mean(),
    ]
    ours, naive = backtest.scores("series").query("unique_id == 'shop 02'").to_numpy()
    assert [ours[1], naive[1]] == ["analogon", "seasonal naive"]
    assert_allclose(ours[2:].astype(float), expected)
    assert naive[4] == pytest.approx((rows["naive"] - rows["y"]).abs().sum() / rows["y"].sum())


def test_scores_by_step_origin_and_trait(backtest):
    whole = backtest.scores().set_index("model")
    assert whole["wape"].idxmin() == "analogon"
    assert f"{whole['mase'].iloc[0]:.3f}" in repr(backtest)
    scores = backtest.scores(["region", "step", "origin"])
    assert list(scores)[:4] == ["region", "origin", "ahead", "model"]
    assert len(scores) == 2 * 2 * 3 * 7
    assert scores["rows"].sum() == whole["rows"].sum()


def test_the_picture_shows_the_best_and_the_worst(backtest):
    plt.switch_backend("agg")
    titles = [ax.get_title("left") for ax in backtest.plot(2).axes]
    ratios = backtest.scores("series").pivot(index="unique_id", columns="model", values="wape")
    ranked = (ratios["analogon"] / ratios["seasonal naive"]).sort_values().index
    assert [title[:7] for title in titles] == list(ranked[[0, 1, -1, -2]])
    plt.close("all")


def test_absent_sales_are_scored_as_zeros_and_origins_may_be_dates():
    full = shops(3, 60).assign(y=lambda f: 1.0 * ((f.index % 60 % 7 == 0) | (f.index < 60)))
    found, expected = (
        an.Panel(horizon=5, absent=absent).backtest(
            pl.from_pandas(rows), ["2023-02-10", "2023-02-20"]
        )
        for rows, absent in ((full[full["y"] > 0], "zero"), (full, "gap"))
    )
    assert found.forecasts["origin"].n_unique() == 2
    assert found.forecasts.equals(expected.forecasts)


@pytest.mark.parametrize(
    ("origins", "message"),
    [(30, "give fewer origins"), (0, "origins is 0"), (["2020-01-01"], "before any outcome"),
     (["2030-01-01"], "no outcome follows"), ([5], "holds integers")],
)  # fmt: skip
def test_origins_that_cannot_be_scored_are_refused(origins, message):
    with pytest.raises(ValueError, match=message):
        an.Panel(horizon=7).backtest(FRAME, origins)
