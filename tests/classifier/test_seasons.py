"""Seasons: given, taken from the dates, and found."""

import copy

import numpy as np
import pandas as pd
import pytest

import analogon as an
from support.damage import relearnt
from support.subject import state


def noisy(clean, share=0.4):
    random, clean = np.random.default_rng(0), np.asarray(clean, int)
    return np.where(random.random(len(clean)) < share, random.integers(3, size=len(clean)), clean)


def pattern(phases):
    return np.random.default_rng(1).integers(3, size=400)[np.asarray(phases)]


def mistakes(clean, time=None, **settings):
    model = an.Classifier(experts="fast", **settings)
    return model, model.run(noisy(clean), time=time).predictions != clean


def test_an_uncommon_period_is_found_unless_there_is_said_to_be_none():
    clean = pattern(np.arange(4000) % 37)
    model, wrong = mistakes(clean)
    assert model.seasons == (37,)
    assert wrong[2000:].mean() < 0.03
    assert mistakes(clean, season=1)[0].seasons == ()


def test_a_season_need_not_be_whole():
    clean = ((np.arange(3000) + 0.5) / 29.53 % 1 * 3).astype(int)
    model, wrong = mistakes(clean, season=29.53)
    assert 29.53 in model.seasons
    assert wrong[1000:].mean() < 0.05
    assert an.Classifier(season=[168.0, 24]).seasons == (24, 168)


@pytest.mark.parametrize("season", [0, 0.5, np.nan, np.inf, True, "7", [7, None], range(2, 20)])
def test_a_bad_season_is_refused(season):
    with pytest.raises(ValueError, match="season is"):
        an.Classifier(season=season)


def test_a_season_needs_experts_that_use_it():
    with pytest.raises(ValueError, match="no seasonal expert"):
        an.Classifier(experts="partition", season=7)


@pytest.mark.parametrize("start", ["2021-01-01", "2021-08-06"])
def test_the_hour_follows_the_local_clock(start):
    times = pd.date_range(start, periods=2400, freq="h", tz="Europe/Paris")
    model, wrong = mistakes(pattern(times.hour), times)
    assert model.seasons == (24, 168)
    assert wrong[2060:].mean() < 0.03


def test_the_weekday_survives_stray_days_and_weekends_that_open():
    old = pd.bdate_range("2021-01-04", periods=500).union(pd.to_datetime(["2022-10-01"]))
    times = old.append(pd.date_range("2022-12-05", periods=103))
    model, wrong = mistakes(pattern(times.day_of_week), times)
    assert model.seasons == (7,)
    assert wrong[times.day_of_week < 5][450:].mean() < 0.1


def test_the_day_of_the_month_comes_from_the_date():
    times = pd.date_range("2015-01-01", periods=2500)
    assert mistakes(pattern(times.day), times)[1][1500:].mean() < 0.05


def test_a_batch_a_stream_and_a_resumed_model_agree_through_changes():
    days = pd.bdate_range("2020-01-06", periods=300, tz="Europe/Paris")
    hours = pd.date_range("2021-03-10", periods=900, freq="h", tz="Europe/Paris")
    times = days.append(hours).delete([50, 700, 701])
    y = noisy(pattern(times.hour + times.day_of_week))
    batch, stream = an.Classifier(experts="fast"), an.Classifier(experts="fast")
    expected = batch.run(y, time=times).probabilities
    for row, (label, time) in enumerate(zip(y.tolist(), times, strict=True)):
        if row > 20:
            assert stream.predict_proba(time=time).tolist() == expected[row].tolist()
        stream.update(label, time=time)
        stream = copy.copy(stream) if row % 7 == 0 else stream
    assert state(stream) == state(batch) == state(relearnt(batch))
