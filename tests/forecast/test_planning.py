"""Holidays, text columns, bounds, totals, alerts, outliers, corrections and explanations."""

import datetime as dt
import pickle

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from numpy.testing import assert_array_equal

import analogon as an
from analogon._data.clock_changes import clock_changes
from analogon._forecaster import holidays as calendars

DAYS = pd.date_range("2021-01-01", periods=307)
RANDOM = np.random.default_rng(0)
OFFERS = RANDOM.choice(["none", "tv", "mail"], len(DAYS), p=[0.7, 0.15, 0.15]).astype(object)
EFFECTS = 40 * (OFFERS == "tv") + 15 * (OFFERS == "mail")
X = pd.DataFrame({"offer": OFFERS, "price": RANDOM.normal(size=len(DAYS))}, DAYS)
Y = pd.Series(100 + EFFECTS + 10 * (DAYS.day_of_week == 5) + RANDOM.normal(size=len(DAYS)), DAYS)


def shop(**settings):
    return an.Forecaster(horizon=7, quantiles=(0.1, 0.9), **settings)


def assert_same(first, second):
    (header, arrays), (other_header, other_arrays) = first._snapshot(), second._snapshot()
    assert header == other_header
    np.testing.assert_equal(arrays, other_arrays)


def test_a_season_need_not_be_whole():
    model = an.Forecaster(season=52.18).fit(np.sin(np.arange(300) * 2 * np.pi / 52.18))
    assert 52.18 in model.seasons
    assert 52 not in model.seasons
    assert pickle.loads(pickle.dumps(model)).season == 52.18


@pytest.mark.parametrize(
    "settings",
    [
        {"season": 1.5},
        {"season": np.nan},
        {"bounds": (1, 0)},
        {"bounds": 5},
        {"bounds": (np.nan, 1)},
        {"bounds": (np.inf, None)},
        {"holidays": "XX"},
        {"holidays": "DE-XX"},
        {"holidays": "utils"},
        {"holidays": ""},
        {"holidays": {}},
        {"holidays": {5: "fair"}},
        {"holidays": ["2020-01-01"]},
        {"holidays": "US", "experts": "fast"},
    ],
    ids=str,
)
def test_a_bad_setting_is_named(settings):
    with pytest.raises(ValueError, match=f"^{next(iter(settings))} "):
        an.Forecaster(**settings)


def test_bounds_hold_and_are_saved(tmp_path):
    model = an.Forecaster(horizon=30, quantiles=(0.01, 0.99), bounds=(-np.inf, 100))
    model.fit(np.arange(40, 95)).save(tmp_path / "model")
    loaded = an.load(tmp_path / "model")
    assert "bounds=(-inf, 100.0)" in repr(loaded)
    assert loaded.forecast().quantiles.max() <= 100
    assert loaded.forecast().sample(50, seed=0).max() <= 100


TABLES = {
    "pandas": lambda table: table,
    "categorical": lambda table: table.astype({"offer": "category"}),
    "polars": lambda table: pl.DataFrame(table.to_dict("list")),
    "arrow": lambda table: pa.table(table.to_dict("list")),
    "dict": lambda table: table.to_dict("list"),
    "objects": lambda table: table.to_numpy(object),
    "numbered": lambda table: table.assign(
        offer=pd.Categorical(table["offer"].map({"none": 7, "tv": 1, "mail": 3}))
    ),
}


@pytest.mark.parametrize("kind", TABLES)
def test_text_columns_have_an_effect_for_each_label(kind):
    future = X[300:].assign(offer=["tv", "none", "mail", "none", "none", "none", "none"])
    model = shop().fit(Y[:300].to_numpy(), TABLES[kind](X[:300]), time=DAYS[:300])
    mean = np.asarray(model.forecast(TABLES[kind](future)).mean)
    np.testing.assert_allclose(mean[:3], [140, 100, 125], atol=3)
    assert_array_equal(mean, shop().fit(Y[:300], X[:300]).forecast(future).mean)


def test_a_stream_equals_a_shuffled_batch_though_its_first_labels_are_missing(tmp_path):
    table = X[:120].copy()
    table.iloc[:3, 0] = None
    batch, stream, predictions = shop(holidays="US"), shop(holidays="US"), []
    run = batch.run(Y[:120].sample(frac=1, random_state=0), table[::-1])
    for time, row in table.iterrows():
        predictions.append(stream.predict(row.to_dict(), time=time))
        stream.update(Y[time], row.to_dict(), time=time)
        if time == DAYS[60]:
            stream.save(tmp_path / "model")
            stream = an.load(tmp_path / "model")
    assert_array_equal(predictions, run.predictions)
    np.testing.assert_equal(stream._snapshot()[1], batch._snapshot()[1])


def test_questions_and_refusals_leave_the_labels_alone():
    model, twin = (shop().fit(Y[:100], X[:100]) for _ in range(2))
    model.forecast(X[100:107].assign(offer="radio"))
    model.predict({"offer": "radio", "price": 0.0})
    with pytest.raises(
        ValueError, match=r"'offer' changed from '\w+' to 'radio'.*revise=True.*refit"
    ):
        model.run(Y[99:105], X[99:105].assign(offer="radio"))
    with pytest.raises(ValueError, match="'price', is 'dear'"):
        model.update(1.0, {"offer": "radio", "price": "dear"})
    with pytest.raises(ValueError, match=r"'offer', is 1\.0"):
        model.update(1.0, {"offer": 1.0, "price": 1.0})
    assert_same(model, twin)


@pytest.mark.parametrize("cells", [["1.5", "2"], ["n/a", "1,5"], ["12%", "3%"], ["a", 2.0]])
def test_numbers_spelled_as_text_are_no_labels(cells):
    with pytest.raises(ValueError, match="give numbers as numbers"):
        an.Forecaster().fit([1, 2], {"price": cells})


@pytest.mark.parametrize("settings", [{"experts": "fast"}, {"past_only": "offer"}], ids=str)
def test_text_needs_the_prior_and_to_be_known_ahead(settings):
    with pytest.raises(ValueError, match=r"column 'offer'.*a column of text"):
        an.Forecaster(**settings).fit(Y, X)


def thanksgiving_sales():
    days = pd.date_range("2018-01-01", "2023-11-19")
    feast = (days.month == 11) & (days.day_of_week == 3) & (days.day > 21) & (days.day < 29)
    noise = np.random.default_rng(1).normal(size=len(days))
    return pd.Series(100 - 60 * feast + 80 * np.roll(feast, 1) + noise, days)


def test_a_holiday_and_the_day_after_are_forecast_and_named():
    model = shop(holidays="US").fit(thanksgiving_sales())
    forecast, why = model.forecast(), model.explain(step=4)
    np.testing.assert_allclose(forecast.mean, [100, 100, 100, 40, 180, 100, 100], atol=8)
    assert why.prediction == forecast.mean.iloc[3]
    assert why.time == dt.datetime(2023, 11, 23)
    assert sum(why.parts.values()) == pytest.approx(why.prediction)
    assert "Thanksgiving Day takes off" in repr(why)
    for _ in range(3):
        model.update(100.0)
    assert model.predict() == pytest.approx(40, abs=8)


def test_a_week_has_the_holiday_that_falls_in_it():
    for weekday, expected in ("MON", "2023-11-20"), ("SUN", "2023-11-26"):
        weeks = pd.date_range("2023-10-01", periods=10, freq=f"W-{weekday}")
        walls = weeks.to_numpy().astype("M8[us]").view(np.int64)
        names = calendars.holiday_names("US", walls, walls[:0])[:, 0]
        assert weeks[names == "Thanksgiving Day"].tolist() == [pd.Timestamp(expected)]


def test_holidays_are_named_in_english_whatever_the_locale(monkeypatch):
    monkeypatch.setenv("LANGUAGE", "uk")
    assert calendars._published.__wrapped__("DE-BY", 2024)[dt.date(2024, 1, 6)] == "Epiphany"


def test_other_dates_of_holidays_do_not_make_a_resent_period_an_error(monkeypatch):
    model = shop(holidays="US").fit(Y[:100])
    monkeypatch.setattr(calendars, "_published", lambda code, year: {dt.date(2021, 3, 3): "New"})
    assert model.run(Y[:110]).repeated == 100


def test_dated_names_come_as_a_mapping_or_a_frame(tmp_path):
    named = {dt.date(2021, 2, 1): "fair", dt.date(2021, 5, 1): "fête"}
    columns = {"ds": list(named), "holiday": list(named.values())}
    for given in (
        named,
        pd.Series(named),
        pd.DataFrame(columns),
        pl.DataFrame(columns),
        pa.table(columns),
    ):
        assert an.Forecaster(holidays=given).holidays == named
    shop(holidays=named).fit(Y).save(tmp_path / "model")
    assert an.load(tmp_path / "model").holidays == named


def test_holidays_need_dates():
    model = shop(holidays="US")
    for call in (
        lambda: model.run([1.0, 2.0]),
        lambda: model.run([1.0, 2.0], time=[1, 2]),
        lambda: model.update(1.0),
        lambda: model.update(1.0, time=1),
    ):
        with pytest.raises(ValueError, match="holidays needs the dates"):
            call()
    assert_same(model, shop(holidays="US"))


def test_the_working_day_keeps_to_the_local_clock_across_its_change():
    hours = pd.date_range("2024-03-17", "2024-03-30 23:00", freq="h", tz="Europe/Berlin")
    noise = np.random.default_rng(0).normal(0, 0.1, len(hours))
    y = pd.Series(10 + 20 * ((hours.hour >= 8) & (hours.hour < 17)) + noise, hours)
    mean = an.Forecaster(horizon=20).fit(y).forecast().mean
    assert mean[mean > 20].index.hour.tolist() == list(range(8, 17))
    walls = np.array(["2024-03-31T02", "2024-10-27T03"], "M8[us]").view(np.int64).tolist()
    expected = [(walls[0], 3_600_000_000), (walls[1], -3_600_000_000)]
    assert clock_changes("Europe/Berlin", 2024, 2024) == expected


def test_paths_and_totals_agree_with_the_forecast():
    forecast = pickle.loads(pickle.dumps(shop().fit(Y).forecast()))
    paths, total = forecast.sample(4000, seed=0), forecast.total(6, quantiles=(0.9, 0.1))
    assert paths.shape == (4000, 7)
    assert_array_equal(paths, forecast.sample(4000, seed=0))
    assert total.mean == pytest.approx(forecast.mean[:6].sum())
    sampled = np.quantile(paths[:, :6].sum(axis=1), total.levels)
    np.testing.assert_allclose(total.quantiles, sampled, rtol=0.02)
    assert repr(forecast.total()).startswith("Total of 7 steps: mean")
    for call in (
        lambda: forecast.sample(10**12),
        lambda: forecast.total(8),
        lambda: forecast.sample(5, -1),
    ):
        with pytest.raises(ValueError, match="give a whole number"):
            call()


def test_what_needs_the_prior_says_so():
    model = an.Forecaster("fast", horizon=2)
    run, forecast = model.run(Y), model.forecast()
    for call in forecast.sample, forecast.total, lambda: run.surprise, lambda: model.surprise(1):
        with pytest.raises(ValueError, match="needs the prior; use experts='auto'"):
            call()


def test_a_run_has_the_surprises_of_a_live_loop():
    y = Y[:80].to_numpy().copy()
    y[-1] = 1000
    run, model, live = shop().run(y), shop(), []
    for value in y:
        live.append(model.surprise(value))
        model.update(value)
    for step in range(2, 8):
        run.ahead(step)
    assert_array_equal(run.surprise, live)
    assert_array_equal(pickle.loads(pickle.dumps(run)).surprise, live)
    assert live[-1] < 0.01


def test_outliers_are_reported():
    y, model = Y.copy(), shop()
    y.iloc[150] = 1e8
    run = model.run(y)
    for outliers in model.outliers, pickle.loads(pickle.dumps(run)).outliers:
        assert (outliers.rows.tolist(), outliers.times) == ([150], [DAYS[150]])
    assert "outlier: 2021-05-31 (1e+08)" in repr(model.forecast())
    assert not model.run([100.0]).outliers
    assert not shop().outliers


@pytest.mark.parametrize("absent", [[], [1], [50, 51, 52]], ids=str)
def test_a_revised_model_equals_a_fresh_fit(absent):
    y, table = Y[:100].copy(), X[:100].copy()
    y.iloc[70], table.iloc[0, 0] = 500, "typo"
    model = shop(holidays="US").fit(y.drop(DAYS[absent]), table.drop(DAYS[absent]))
    model.run(Y[:110], X[:110], revise=True)
    assert_same(model, shop(holidays="US").fit(Y[:110], X[:110]))


@pytest.mark.parametrize("max_history", [None, 40])
def test_one_gap_is_filled_by_update(max_history):
    model = shop(max_history=max_history).fit(Y[:100].drop(DAYS[90]))
    model.update(Y.iloc[90], time=DAYS[90], revise=True)
    assert model.run(Y[:101]).repeated == 100
    assert_same(model, pickle.loads(pickle.dumps(model)))
    if max_history is None:
        assert_same(model, shop().fit(Y[:101]))


def test_an_interrupted_revision_leaves_the_model_as_it_was():
    def interrupt(done, total):
        raise KeyboardInterrupt

    model, twin = (shop().fit(Y[:100], X[:100]) for _ in range(2))
    with pytest.raises(KeyboardInterrupt):
        model.run(Y + 1, X.assign(offer="radio"), revise=True, progress=interrupt)
    assert_same(model, twin)


def test_an_explanation_names_and_draws_its_parts():
    future = X[300:].assign(offer="tv").rename(columns={"price": "trend"})
    model = shop().fit(Y[:300], X[:300].rename(columns={"price": "trend"}))
    why = model.explain(future, step=3)
    assert list(why.parts) == ["recent level", "trend", "season", "date", "offer", "trend (2)"]
    assert why.parts["offer"] == pytest.approx(40, abs=3)
    assert model.explain(future).prediction == model.predict(future.iloc[0])
    try:
        parts, _ = why.plot().figure.axes
        assert parts.get_yticklabels()[1].get_text() == "offer"
        ax = model.forecast(future).plot(plt.subplots(figsize=(3.5, 2))[1])
        ax.figure.canvas.draw()
        boxes = [label.get_window_extent() for label in ax.get_xticklabels()]
        assert all(box.count_overlaps(boxes) == 1 for box in boxes)
    finally:
        plt.close("all")


def test_a_panel_takes_holidays_bounds_and_categories():
    frame = TABLES["numbered"](X).assign(y=Y, unique_id="a").rename_axis("ds").reset_index()
    settings = {"horizon": 7, "holidays": "US", "bounds": (0, 130)}
    apart, shared = (
        an.forecast_panel(frame[:300], future=frame[300:], share=share, **settings)["mean"]
        for share in (False, True)
    )
    assert_array_equal(apart, an.Forecaster(**settings).fit(Y[:300], X[:300]).forecast(X).mean)
    np.testing.assert_allclose(shared, apart, rtol=0.02)
