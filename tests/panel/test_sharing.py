"""What the series of a Panel gain from each other."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

import analogon as an
from analogon.experts import Prior
from support.panels import one_by_one, panel, shops, split

DECILES = np.arange(1, 10) / 10


def pinball(forecasts, outcomes):
    errors = np.asarray(outcomes)[:, None] - forecasts.filter(like="q0").to_numpy()
    return np.maximum(DECILES * errors, (DECILES - 1) * errors).mean()


def test_a_panel_too_small_to_adapt_is_the_prior_on_each_series():
    frame, settings = panel(3, 60).drop([20, 21, 70]), {"horizon": 14, "quantiles": (0.9, 0.2)}
    found = an.forecast_panel(frame, **settings)
    assert_allclose(found.iloc[:, 3:-1], one_by_one(frame, experts=[Prior()], **settings), 0.02)


def test_many_short_series_learn_a_habit_that_the_prior_does_not_expect():
    """Each falls by a fifth after a rise, and otherwise rises slowly."""
    rng, y = np.random.default_rng(0), np.full((600, 20), 100.0)
    for t in range(2, 20):
        rose = y[:, t - 1] > 1.05 * y[:, t - 2]
        y[:, t] = y[:, t - 1] * np.where(rose, 0.8, rng.choice([1.01, 1.25], 600, p=[0.75, 0.25]))
    frame = pd.DataFrame({"unique_id": np.arange(600).repeat(20), "ds": np.tile(range(20), 600)})
    past, coming = split(frame.assign(y=y.ravel()), 1)
    shared, apart = (an.forecast_panel(past, quantiles=DECILES, share=on) for on in (True, False))
    assert pinball(shared, coming["y"]) < 0.8 * pinball(apart, coming["y"])


@pytest.mark.parametrize("rows", [1, 3, 10])
def test_a_new_product_borrows_the_season_of_its_region(rows):
    past, coming = split(shops(), 7)
    dates = past["ds"].unique()[-rows:]
    usual = np.where(dates.day_of_week > 4, np.exp(-0.5), 1)
    new = pd.DataFrame({"unique_id": "new", "region": "south", "ds": dates, "y": 500 * usual})
    model = an.Panel(horizon=7).fit(pd.concat([past, new]))
    found = model.forecast().query("unique_id == 'new'")
    assert list(found["ds"]) == list(coming["ds"].unique())
    assert_allclose(found["mean"], np.where(found["ds"].dt.day_of_week > 4, 303, 500), rtol=0.2)

    why = model.explain("new", step=2)
    assert why.time == found["ds"].iloc[1]
    assert why.prediction == found["mean"].iloc[1] == pytest.approx(sum(why.parts.values()))
    assert why.lenders
    assert all(int(name[-2:]) % 2 == 1 for name in why.lenders)
    assert next(iter(why.lenders)) in repr(why)
    assert not model.explain("shop 00").lenders


def test_without_traits_a_few_rows_tell_which_series_are_alike():
    past = shops(days=196).drop(columns="region")  # it ends on a Sunday
    new = pd.DataFrame({"unique_id": "new", "ds": past["ds"].unique()[-3:], "y": [50, 83, 80]})
    found = an.forecast_panel(pd.concat([past, new]), horizon=7).query("unique_id == 'new'")
    assert_allclose(found["mean"], [50] * 5 + [82] * 2, rtol=0.2)


def test_without_dates_the_season_that_others_show_is_lent():
    past = shops(days=196).query("region == 'north'").assign(ds=lambda f: f.index % 196)
    new = pd.DataFrame({"unique_id": "new", "ds": [193, 194, 195], "y": [50, 83, 80]})
    found = an.forecast_panel(pd.concat([past, new]), horizon=7).query("unique_id == 'new'")
    assert_allclose(found["mean"], [50] * 5 + [82] * 2, rtol=0.2)


def test_noise_is_not_lent():
    rng = np.random.default_rng(0)
    frame = panel(40, 48).assign(y=lambda f: rng.normal(100, 20, len(f)))
    new = frame.tail(3).assign(unique_id="new", y=[90, 110, 100])
    found = an.forecast_panel(pd.concat([frame, new]), horizon=12).query("unique_id == 'new'")
    assert found["mean"].std() < 5


def test_a_lender_gives_nothing_dated_after_the_borrower():
    frame = panel(4, 60)
    new = frame[frame["unique_id"] == "s0"][37:40].assign(unique_id="new")
    later = frame["ds"] > new["ds"].max()
    edited = frame.assign(y=frame["y"].mask(later, frame["y"] * frame["ds"].dt.month))
    first, second = (an.forecast_panel(pd.concat([f, new]), horizon=6)[:6] for f in (frame, edited))
    assert first.equals(second)


def test_series_of_different_frequencies_keep_their_own():
    daily = shops(4, 100)[["unique_id", "ds", "y"]]
    frame = pd.concat([daily, panel(4, 72).drop(columns="price")])
    past, coming = split(frame.reset_index(drop=True), 6)
    found = an.forecast_panel(past, horizon=6).merge(coming)
    assert len(found) == 48
    assert (found["mean"] / found["y"] - 1).abs().mean() < 0.17


def test_inputs_that_act_past_a_threshold_are_followed():
    rng = np.random.default_rng(0)
    load, wind = rng.random((2, 3100))
    y = 50 + 10 * load + 30 * ((load > 0.6) & (wind < 0.4)) + rng.normal(0, 1, 3100)
    frame = pd.DataFrame({"unique_id": 0, "ds": range(3100), "y": y, "load": load, "wind": wind})
    past, coming = split(frame, 100)
    shared, apart = (
        an.forecast_panel(past, future=coming, horizon=100, quantiles=DECILES, share=on)
        for on in (True, False)
    )
    assert pinball(shared, coming["y"]) < 0.8 * pinball(apart, coming["y"])


def test_holidays_and_labels_act_and_are_explained():
    rng, days = np.random.default_rng(0), pd.date_range("2020-01-01", "2023-07-10")
    frame = pd.DataFrame({"unique_id": np.repeat([1, 2], len(days)), "ds": np.tile(days, 2)})
    frame["sky"] = rng.choice(["sun", "rain"], len(frame))
    usual = 100 - 30 * (frame["sky"] == "rain") - 50 * (frame["ds"].dt.strftime("%m%d") == "0704")
    past, coming = split(frame.assign(y=usual + rng.normal(0, 2, len(frame))), 14)
    model = an.Panel(horizon=14, inputs="sky", holidays="US").fit(past)
    assert_allclose(model.forecast(coming)["mean"], usual[coming.index], atol=9)
    parts = model.explain(1, coming, step=8).parts
    assert parts["Independence Day"] + parts["date"] == pytest.approx(-50, abs=10)


@pytest.mark.parametrize("share", [True, False])
def test_an_explanation_is_of_the_forecast(share):
    past, coming = split(shops(2, 80), 3)
    model = an.Panel(horizon=3, inputs="offer", share=share).fit(past)
    means = [model.explain("shop 01", coming, step=step).prediction for step in (1, 2, 3)]
    assert_allclose(means, model.forecast(coming)["mean"][3:])
    with pytest.raises(ValueError, match="'shop 9', which is no series"):
        model.explain("shop 9", coming)
