"""The record is the contract, and what was learnt from it is a cache."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import analogon as an
from analogon._data import storage
from support.damage import relearnt, rewrite, without_cache
from support.label_streams import weather
from support.series import seasonal
from support.subject import days, state

TESTS = Path(__file__).parents[1]


def forecaster(times, **settings):
    """It has rows without a time, before and after those that have one."""
    y = seasonal(len(times) + 8, 0)
    model = an.Forecaster(horizon=2, quantiles=(0.1, 0.9), **settings).fit(y[:5])
    model.run(y[5:-3], time=times)
    model.run(y[-3:])
    return model


def classifier(**settings):
    return an.Classifier(**settings).fit(*weather(200, 0), time=days(200))


def in_format_1(model):
    """What a pickle of the first release held, with a learnt state that could not be read."""
    header, arrays = model._snapshot()
    del header["algorithm"], arrays["time.walls"], arrays["time.dates"]
    entries = {name.replace("record.", "core."): a for name, a in without_cache(arrays).items()}
    return header | {"format": 1}, entries | {"core.next_review": np.empty(0)}


CALENDARS = {
    "days with gaps": np.delete(days(150), [6, 7, 15, 40]),
    "few days": days(10),
    "days over a change of the clock": pd.date_range("2021-03-20", periods=150, tz="Europe/Berlin"),
    "business days far east": pd.bdate_range("2021-03-01", periods=150, tz="Asia/Tokyo"),
    "days that become months": np.r_[days(20), np.arange("2021-04", "2031-04", dtype="M8[M]")],
    "integers": np.arange(150) * 5,
}


@pytest.mark.parametrize("calendar", CALENDARS)
def test_a_forecaster_relearns_with_the_calendar_as_it_was(calendar):
    model = forecaster(CALENDARS[calendar])
    assert state(relearnt(model)) == state(model)
    assert state(an.Forecaster._restored(*in_format_1(model))) == state(model)


@pytest.mark.parametrize("make", [lambda: forecaster(days(100)), classifier])
def test_a_file_without_its_cache_gives_the_same_model(make, tmp_path):
    model, path = make(), tmp_path / "model"
    model.save(path)
    header, arrays = storage.read(path)
    assert {name.partition(".")[0] for name in arrays} == {"record", "cache", "time"}
    rewrite(path, header, without_cache(arrays))
    assert state(an.load(path)) == state(model)

    unreadable = {name: np.empty(0) for name in arrays} | without_cache(arrays)
    rewrite(path, header | {"algorithm": header["algorithm"] + 1}, unreadable)
    assert state(an.load(path)) == state(model)


def test_under_max_history_a_forecaster_relearns_the_rows_kept():
    y = seasonal(300, 0)
    model = an.Forecaster(max_history=128).fit(y, time=days(300))
    loaded, kept = relearnt(model), slice(model._core.first_row, None)
    assert loaded.seasons == (7,)
    alone = an.Forecaster().fit(y[kept], time=days(300)[kept])
    assert loaded.predict() == pytest.approx(alone.predict(), abs=0.05 * y.std())


def test_too_few_kept_dates_still_suggest_the_season():
    loaded = relearnt(an.Forecaster(max_history=16).fit(np.ones(100), time=days(100)))
    loaded.run(np.ones(30))
    assert loaded.seasons == (7,)


def test_a_class_outlives_its_rows():
    model = relearnt(an.Classifier(max_history=64).fit(["rare", *["dry", "dry", "wet"] * 100]))
    assert model.classes == ("dry", "rare", "wet")
    assert model.run(["dry", "dry", "wet"]).predictions.tolist() == ["dry", "dry", "wet"]


@pytest.mark.parametrize("cache", [True, False])
@pytest.mark.parametrize(
    ("make", "entry", "value"),
    [
        (lambda: forecaster(days(50)), "record.given.column0.values", np.inf),
        (lambda: forecaster(days(50)), "record.given.end", 59),
        (lambda: forecaster(days(50)), "time.walls", 2**62),
        (lambda: forecaster(days(50)), "time.rows", 58),
        (lambda: forecaster(days(50)), "time.dates", 0),
        (classifier, "record.history.column0.values", 3),
        (classifier, "record.history.column1.values", np.inf),
        (classifier, "record.classes", 4),
    ],
)
def test_a_damaged_record_is_refused(make, entry, value, cache, tmp_path):
    header, arrays = make()._file_content()
    arrays[entry][-1] = value
    rewrite(tmp_path / "model", header, arrays if cache else without_cache(arrays))
    with pytest.raises(ValueError, match="altered"):
        an.load(tmp_path / "model")


@pytest.mark.parametrize(
    "name", ["classifier/classifier", "sequential/combiner", "portfolio/portfolio"]
)
def test_the_files_of_formats_1_and_2_hold_the_same_model(name):
    """Each file of format 2 is that of format 1, loaded and saved."""
    first, second = (an.load(TESTS / f"{name}_format_{number}.npz") for number in (1, 2))
    assert state(second) == state(first)
