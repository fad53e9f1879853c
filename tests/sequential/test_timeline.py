"""Calendars, against pandas' own."""

import datetime as dt
from zoneinfo import ZoneInfo

import numpy as np
import pandas as pd
import polars as pl
import pytest

import analogon as an
from support.subject import state

CALENDARS = {
    "15min": (96, 672),
    "h": (24, 168),
    "6h": (4, 28),
    "D": (7, 365),
    "3D": (),
    "B": (5, 261),
    "bh": (8, 40),
    "W": (52,),
    "4W": (13,),
    "MS": (12,),
    "ME": (12,),
    "BMS": (12,),
    "BME": (12,),
    "QS": (4,),
    "QE": (4,),
    "YS": (),
    "YE": (),
}


def fitted(times, **settings):
    return an.Combiner(**settings).fit(np.ones(len(times)), np.ones((len(times), 1)), time=times)


def upcoming(model, count, library=pd):
    timeline = model._timeline
    return timeline.layout(timeline.upcoming(model.n_rows, count), library).times


@pytest.mark.parametrize("zone", [None, "America/New_York"])
@pytest.mark.parametrize("frequency", CALENDARS)
def test_a_regular_calendar(frequency, zone):
    times = pd.date_range("1976-03-29", periods=230, freq=frequency, tz=zone)
    for end in (3, 8, 30, 200):
        assert fitted(times[:end]).n_rows == end
    kept = np.delete(np.arange(200), [43, 60, 61, 62, 100, 198])
    model = fitted(times[kept])
    assert model.n_rows == 200
    assert model._timeline.times_of([0, 43, 44, 199]) == [times[0], None, times[44], times[199]]
    assert model._timeline.seasons() == CALENDARS[frequency]
    assert list(upcoming(model, 30)) == list(times[200:])

    stream = an.Combiner()
    for time in times[kept]:
        stream.update(1.0, [1.0], time=time)
    assert state(stream) == state(model)


@pytest.mark.parametrize(
    "week", ["Sun Mon Tue Wed Thu", "Mon Tue Wed Thu Fri Sat", "Mon Wed Fri", "Tue Sat", "Sat Sun"]
)
def test_other_working_weeks(week):
    times = pd.date_range(
        "2022-01-01", periods=120, freq=pd.offsets.CustomBusinessDay(weekmask=week)
    )
    model = fitted(times[:100].delete(70))
    assert model.n_rows - fitted(times[:30]).n_rows == 70
    assert list(upcoming(model, 20)) == list(times[100:])
    assert model._timeline.seasons()[0] == len(week.split())


@pytest.mark.parametrize("day", [15, 29, 30])
def test_the_same_day_of_each_month(day):
    times = [pd.Timestamp(2019, 1, day) + pd.DateOffset(months=m) for m in range(40)]
    model = fitted(times[:10] + times[11:26])
    assert model.n_rows == 26
    assert list(upcoming(model, 14)) == times[26:]


def test_daily_stamps_at_midnight_utc_seen_from_a_zone():
    times = pd.date_range("2021-03-01", periods=60, tz="UTC").tz_convert("Europe/Paris")
    assert fitted(times.delete([26, 27, 28])).n_rows == 60


@pytest.mark.parametrize("start", ["2021-03-27", "2021-10-30"])
def test_every_spelling_of_hours_through_daylight_saving(start):
    times = pd.date_range(start, periods=60, freq="h", tz="Europe/Paris")
    given = times.delete([25, 40])
    zoned = [time.astimezone(ZoneInfo("Europe/Paris")) for time in given.to_pydatetime()]
    for spelling in (pd.Series(given), pl.Series(given), zoned, [t.isoformat() for t in given]):
        model = fitted(spelling)
        assert model.n_rows == 60
        assert upcoming(model, 1, pl)[0] == times[-1] + pd.Timedelta(hours=1)
        before = state(model)
        model.run(np.ones(58), np.ones((58, 1)), time=given.tz_convert("Asia/Tokyo"))
        assert state(model) == before


def test_every_spelling_of_days():
    times = np.delete(np.datetime64("1650-01-01") + np.arange(20), 9)
    expected = state(fitted(times))
    dates = times.tolist()
    midnights = [dt.datetime.combine(date, dt.time()) for date in dates]
    for spelling in (
        dates,
        midnights,
        times.astype(str),
        list(times),
        pl.Series(times),
        tuple(dates),
    ):
        assert state(fitted(spelling)) == expected


@pytest.mark.parametrize("frequency", ["h", "D", "W", "M", "Q", "Y"])
def test_periods_stay_periods(frequency):
    periods = pd.period_range("2001-01-01", periods=23, freq=frequency)
    model = fitted(periods[:19].delete(9))
    model.update(1.0, pd.DataFrame([[1.0]], periods[19:20]).iloc[0])
    assert upcoming(model, 3).equals(periods[20:])


def test_integers_and_year_months():
    model = fitted([1990, 1995, 2000, 2005.0, np.int32(2020)])
    assert model.n_rows == 7
    assert upcoming(model, 2, None).tolist() == [2025, 2030]
    assert model._timeline.seasons() == ()
    assert fitted([202409, 202410, 202411, 202412, 202501, 202503]).n_rows == 7
    assert fitted([202411, 202412, *range(202501, 202513)])._timeline.upcoming(14, 1) is None
    assert fitted(range(9)).n_rows == 9
    assert fitted(["2020-10", "2020-11", "2020-12", "2021-01", "2021-03"]).n_rows == 6


@pytest.mark.parametrize("seed", range(5))
@pytest.mark.parametrize(("unit", "longest"), [("s", 5000), ("D", 12)])
def test_irregular_times_are_consecutive_rows(seed, unit, longest):
    steps = np.random.default_rng(seed).integers(1, longest, 500).astype(f"m8[{unit}]")
    model = fitted(np.datetime64("2020-01-01") + steps.cumsum())
    assert model.n_rows == 500
    assert model._timeline.upcoming(500, 1) is None


@pytest.mark.parametrize("frequency", ["SMS", "WOM-3FRI"])
def test_dates_that_only_resemble_a_fixed_step_get_no_calendar(frequency):
    dates = pd.date_range("2020", periods=50, freq=frequency)
    assert an.Forecaster("fast").fit(np.ones(50), time=dates).forecast().times is None


def test_one_stray_time_does_not_break_a_calendar():
    times = pd.bdate_range("2021-01-04", periods=200)
    assert fitted(times.delete(150).union([pd.Timestamp("2021-05-01")])).n_rows == 201
    hours = pd.date_range("2021-01-04", periods=200, freq="h")
    assert fitted(hours.delete(150).union([pd.Timestamp("2021-01-06 10:17")])).n_rows == 201


def test_rows_without_a_time_stand_for_the_next_periods():
    model = fitted(pd.date_range("2021-01-01", periods=10))
    model.update(2.0, [1.0])
    model.update(2.0, [1.0], time="2021-01-11")
    assert model.n_rows == 11
    assert upcoming(model, 1)[0] == pd.Timestamp("2021-01-12")
    model.update(1.0, [1.0], time="2021-01-14")
    assert model.n_rows == 14


def test_an_absurd_gap_is_refused():
    model = fitted(pd.date_range("2024-01-01", periods=100))
    before = state(model)
    with pytest.raises(ValueError, match=r"2204-04-10.*gap"):
        model.update(1.0, [1.0], time="2204-04-10")
    with pytest.raises(ValueError, match=r"2204-04-10.*gap"):
        model.run([1, 1], [[1], [1]], time=["2024-04-10", "2204-04-10"])
    assert state(model) == before
    with pytest.raises(ValueError, match="too many for 10,000 columns"):
        an.Combiner().run(np.ones(5), np.ones((5, 10_000)), time=[0, 1, 2, 3, 15_000])


def test_max_history_bounds_the_times_kept():
    short, long = (state(fitted(np.arange(n), max_history=100))[1] for n in (1_000, 50_000))
    assert sum(map(len, short.values())) == sum(map(len, long.values()))


@pytest.mark.parametrize(
    ("times", "message"),
    [
        (["2021-01-01", "01/02/2021"], "row 1, is '01/02/2021'"),
        (["2021-01-01", None], "row 1, is None"),
        (pd.to_datetime(["2021-01-01", None]), "row 1"),
        (pd.to_datetime([None, "2021-01-01"], utc=True), "row 0"),
        (pl.Series([dt.date(2021, 1, 1), None]), "row 1"),
        (np.array([1, 10**15], "M8[D]"), "row 1"),
        ([1, 2.5], "row 1, is 2.5"),
        ([True, False], "row 0"),
        (np.array([1, 2], "m8[ns]"), "row 0"),
        (np.array([1, 2**63 - 1]), "out of range"),
        ([1, "2021-01-01"], "mixes"),
        ("2021-01-01", "one time per row"),
        ({1, 2}, "one time per row"),
        (np.array(5), "one time per row"),
    ],
)
def test_bad_times_are_named(times, message):
    with pytest.raises(ValueError, match=message):
        an.Combiner().run([1, 1], [[1], [1]], time=times)


def test_the_kind_of_time_cannot_change():
    model = fitted(["2021-01-01"])
    for time in (5, "2021-01-02T00:00Z"):
        with pytest.raises(ValueError, match="has had dates;"):
            model.update(1.0, [1.0], time=time)
