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


@pytest.mark.parametrize("frequency", ["WOM-1MON", "WOM-3FRI"])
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


def joined(*parts):
    return parts[0].append(list(parts[1:]))


def office(start, days, opens, closes):
    hours = pd.date_range(start, periods=24 * days, freq="h")
    return hours[(hours.hour >= opens) & (hours.hour < closes) & (hours.day_of_week < 5)]


def dates(start, count, frequency, zone=None):
    return pd.date_range(start, periods=count, freq=frequency, tz=zone)


# The old times, the new ones, and how many of those it may take to follow them.
CHANGES = {
    "weekends open": (dates("2021-01-04", 500, "B"), dates("2022-12-05", 150, "D"), 14),
    "weekends close": (dates("2021-01-04", 700, "D"), dates("2022-12-05", 150, "B"), 16),
    "quarters to months": (dates("2005", 60, "QS"), dates("2020", 100, "MS"), 6),
    "quarter ends to month starts": (dates("2005", 60, "QE"), dates("2020", 100, "MS"), 6),
    "months to quarters": (dates("2005", 180, "MS"), dates("2020", 100, "QS"), 6),
    "month starts to ends": (dates("2005", 180, "MS"), dates("2020", 100, "ME"), 6),
    "days to weeks": (dates("2021-01-04", 700, "D"), dates("2022-12-05", 100, "7D"), 6),
    "weeks to business days": (dates("2021-01-04", 100, "7D"), dates("2022-12-05", 150, "B"), 16),
    "days to hours": (dates("2021-01-04", 700, "D"), dates("2022-12-05", 300, "h"), 73),
    "longer hours": (office("2021-01-04", 70, 9, 17), office("2021-03-15", 28, 7, 20), 27),
    "shorter hours": (office("2021-01-04", 70, 7, 20), office("2021-03-15", 28, 9, 17), 25),
    "nights close": (office("2021-01-04", 70, 0, 24), office("2021-03-15", 28, 9, 17), 25),
}


@pytest.mark.parametrize("change", CHANGES)
def test_coming_times_follow_the_recent_calendar(change):
    old, new, patience = CHANGES[change]
    model = fitted(joined(old, new[:patience]))
    for at in range(patience, len(new) - 20):
        assert list(upcoming(model, 20)) == list(new[at : at + 20]), at
        rows = model.n_rows
        model.update(1.0, [1.0], time=new[at])
        assert model.n_rows == rows + 1
    given = joined(old, new[:-20])
    assert list(filter(None, model._timeline.times_of(range(model.n_rows)))) == list(given)
    assert state(model) == state(fitted(given))


@pytest.mark.parametrize("stray", ["2021-01-16", "2021-01-23", "2021-05-01", "2021-05-01 10:00"])
def test_a_stray_saturday_changes_nothing(stray):
    days, stray = dates("2021-01-04", 200, "B"), pd.Timestamp(stray)
    times = days.union([stray])
    for end in range(times.get_loc(stray) + 1, 150, 3):
        model = fitted(times[:end])
        assert model.n_rows == end
        assert list(upcoming(model, 10)) == list(times[end : end + 10])


def test_holidays_and_days_absent_by_chance_do_not_close_a_day():
    days = dates("2019-09-02", 120, "B")
    assert fitted(days.drop(["2019-12-25", "2020-01-01"])).n_rows == 120
    kept = np.r_[np.ones(14, bool), np.random.default_rng(0).random(985) > 0.2, True]
    assert fitted(dates("2019-09-02", 1000, "D")[kept]).n_rows == 1000


@pytest.mark.parametrize("seconds", [(-3, 4), (0, 9), (-1, 2)])
@pytest.mark.parametrize("frequency", ["min", "10min", "h", "bh", "6h", "D", "B", "W", "MS"])
def test_jitter_leaves_a_calendar_regular(frequency, seconds):
    grid = dates("2021-01-04", 230, frequency)
    jitter = np.random.default_rng(0).integers(*seconds, 200).astype("m8[s]")
    model = fitted((grid[:200] + jitter).delete([43, 60, 61, 62, 100, 198]))
    assert model.n_rows == 200
    assert list(upcoming(model, 30)) == list(grid[200:])


def test_an_exact_odd_step_is_not_jitter():
    times = dates("2021-01-04", 40, "3601s")
    assert list(upcoming(fitted(times[:30]), 10)) == list(times[30:])


@pytest.mark.parametrize("zoned", [False, True])
@pytest.mark.parametrize("start", ["2021-01-04", "2021-06-02"])
@pytest.mark.parametrize("zone", ["Europe/London", "Europe/Paris", "America/Chicago", "Asia/Tokyo"])
def test_local_midnights_in_utc_have_no_gaps(zone, start, zoned):
    times = dates(start, 720, "B", zone).tz_convert("UTC" if zoned else None)
    model = fitted(times[:700].delete(400))
    assert model.n_rows == 700
    assert abs(upcoming(model, 20) - times[700:]).max() <= pd.Timedelta(hours=1)


@pytest.mark.parametrize(
    "times",
    [
        dates("2021-01-01", 1300, "6h").tz_localize("Europe/Paris"),
        dates("2021-01-01", 1300, "6h", "UTC").tz_convert("Europe/Paris"),
        dates("2021-01-01", 330, "D", "UTC").tz_convert("America/New_York"),
        dates("2021-01-01", 240, "B", "UTC").tz_convert("America/New_York"),
        dates("2021-01-01", 330, "D", "America/New_York"),
    ],
)
def test_coming_times_follow_the_clock_that_earlier_changes_followed(times, tmp_path):
    end = times.searchsorted(pd.Timestamp("2021-10-29", tz="UTC"))
    fitted(times[:end], max_history=16).save(tmp_path / "model")
    model = an.load(tmp_path / "model")
    assert model.n_rows == end
    assert list(upcoming(model, 20)) == list(times[end : end + 20])


def test_a_calendar_saved_without_its_habits_learns_them_from_the_times_kept():
    model = fitted(office("2021-01-04", 70, 9, 17))
    header, arrays = model._snapshot()
    older = {name: array for name, array in arrays.items() if ".habits." not in name}
    assert state(an.Combiner._restored(header, older)) == state(model)


@pytest.mark.parametrize(
    "index",
    [
        pd.MultiIndex.from_product([["shop"], dates("2024", 8, "D")]),
        pd.MultiIndex.from_product([pd.period_range("2024", periods=8, freq="Q"), ["shop"]]),
        pd.Index(range(2010, 2018), name="Year"),
        pd.CategoricalIndex(dates("2024", 8, "D")),
    ],
)
def test_times_within_an_index_order_the_rows(index):
    model = an.Classifier().fit(pd.Series(list("abcdefgh"), index)[::-1])
    assert model._classes.known == list("abcdefgh")


@pytest.mark.parametrize(
    "index",
    [
        pd.to_timedelta(range(8), "h"),
        pd.period_range("2024", periods=8, freq="Q").astype(str),
        pd.MultiIndex.from_product([[2023, 2024], range(1, 5)], names=["year", "quarter"]),
        pd.MultiIndex.from_product([["a", "b"], dates("2024", 4, "D")]),
        pd.interval_range(pd.Timestamp("2024"), periods=8),
        *(
            dates("2024", 8, "MS").strftime(spelling)
            for spelling in ("%b %Y", "%B-%y", "%m/%Y", "%YM%m", "%Y%m", "%d %b %Y", "%b %d, %Y")
        ),
        [f"Q{1 + i % 4} {2023 + i // 4}" for i in range(8)],
        [f"FY{2010 + i}" for i in range(8)],
    ],
)
def test_an_index_that_looks_like_time_is_never_passed_over(index):
    with pytest.raises(ValueError, match=r"index looks like time|MultiIndex in which times repeat"):
        an.Combiner().run(pd.Series(np.arange(8.0), index)[::-1], np.ones((8, 1)))


def test_other_labels_are_not_time():
    for names in (list("abcdefgh"), [f"market {i}" for i in range(10, 18)]):
        assert an.Classifier().fit(pd.Series(1, names))._timeline is None


@pytest.mark.parametrize("frequency", ["D", "B", "W", "MS", "SMS"])
@pytest.mark.parametrize("start", ["2024-01-01", "2014-01-01"])
def test_a_date_far_beyond_the_span_is_refused(start, frequency):
    model = fitted(pd.date_range(start, "2024-04-09", freq=frequency), max_history=16)
    before = state(model)
    with pytest.raises(ValueError, match=r"2042-04-10.*far beyond"):
        model.update(1.0, [1.0], time="2042-04-10")
    assert state(model) == before
    model.update(1.0, [1.0], time="2027-04-01")


def test_a_long_history_may_have_a_long_gap():
    assert fitted(dates("1980", 400, "MS").delete(range(240, 360)), max_history=16).n_rows == 400
    assert fitted(dates("1980", 12, "YS").delete(range(4, 11))).n_rows == 12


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
