"""The frame that forecast_panel returns. With series apart, it holds their Forecasters' numbers."""

import datetime as dt

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from numpy.testing import assert_array_equal
from pandas.testing import assert_frame_equal

import analogon as an
from support.panels import one_by_one, panel, split


def assert_same(found, expected):
    assert list(found["ds"]) == list(expected.index)
    assert_array_equal(found.iloc[:, 3:-1], expected)
    assert set(found["error"]) == {""}


@pytest.mark.parametrize(
    "settings",
    [
        {},
        {"season": 12, "horizon": 5, "quantiles": (0.9, 0.1)},
        {"experts": "nearest", "rule": an.rules.Exponential(), "horizon": 2, "max_history": 20},
    ],
)
def test_it_equals_a_forecaster_for_each_series(settings):
    frame = panel().drop([20, 21, 70])
    frame.loc[[30, 100], "y"] = np.nan
    before = frame.copy()
    assert_same(an.forecast_panel(frame, share=False, **settings), one_by_one(frame, **settings))
    assert_frame_equal(frame, before)


def test_the_layout_of_the_result():
    frame = panel(2).set_axis(["store", "date", "sales", "price"], axis=1)
    found = an.forecast_panel(
        frame, id="store", time="date", target="sales", horizon=2, quantiles=(0.05, 0.95)
    )
    assert list(found) == ["store", "date", "ahead", "mean", "q0.05", "q0.95", "error"]
    assert list(found["store"]) == ["s0", "s0", "s1", "s1"]
    assert list(found["ahead"]) == [1, 2, 1, 2]
    assert list(found["date"]) == list(pd.to_datetime(["2023-05-01", "2023-06-01"] * 2))
    assert found.index.equals(pd.RangeIndex(4))


def test_the_season_comes_from_the_dates():
    past, coming = split(panel(rows=72).assign(y=lambda f: f.y + 4 * f.price), 12)
    errors = an.forecast_panel(past, horizon=12)["mean"] - coming["y"].to_numpy()
    assert errors.std() < 2.5  # 6.4 without the season


def test_the_order_of_rows_and_columns_and_the_index_change_nothing():
    frame = panel()
    expected = an.forecast_panel(frame, horizon=2)
    for form in (
        frame.sample(frac=1, random_state=0).iloc[:, ::-1],
        frame.set_axis([7] * len(frame)),
        frame.set_index("unique_id"),
        frame.set_index(["unique_id", "ds"]),
        frame.astype({"y": "Float64"}),
    ):
        assert_frame_equal(an.forecast_panel(form, horizon=2), expected)


@pytest.mark.parametrize("library", [pl.from_pandas, lambda f: pl.from_pandas(f).lazy(), pa.table])
def test_other_libraries_get_the_same_in_kind(library):
    past, future = (part.reset_index(drop=True) for part in split(panel(), 3))
    expected = an.forecast_panel(past, future=future, horizon=3, quantiles=0.5)
    found = an.forecast_panel(library(past), future=library(future), horizon=3, quantiles=0.5)
    assert isinstance(found, pa.Table if library is pa.table else pl.DataFrame)
    assert_frame_equal(found.to_pandas(), expected)


TIMES = {
    "days": pd.date_range("2024-02-01", periods=33),
    "seconds as the unit": pd.date_range("2024-02-01", periods=33, unit="s"),
    "business days": pd.bdate_range("2024-02-01", periods=33),
    "month ends": pd.date_range("2020-01-31", periods=33, freq="ME"),
    "days across a clock change": pd.date_range("2024-03-01", periods=33, tz="Europe/Rome"),
    "quarters": pd.period_range("2010Q1", periods=33, freq="Q"),
    "years": pd.Index(range(1990, 2023)),
}


@pytest.mark.parametrize("kind", TIMES)
def test_times_go_on_in_their_own_type(kind):
    frame = pd.DataFrame({"unique_id": 1, "ds": TIMES[kind], "y": np.arange(33.0)})
    newcomer = frame[29:30].assign(unique_id=2)
    found = an.forecast_panel(pd.concat([frame[:30], newcomer]), horizon=3)
    assert found["ds"].dtype == frame["ds"].dtype
    assert list(found["ds"]) == list(TIMES[kind][30:]) * 2
    if kind not in ("quarters", "seconds as the unit"):
        polars = pl.from_pandas(frame)
        assert an.forecast_panel(polars[:30], horizon=3)["ds"].equals(polars["ds"][30:])


def test_dates_may_be_text_or_days():
    frame = pl.from_pandas(panel(1)).with_columns(pl.col("ds").dt.date())
    found = an.forecast_panel(frame)
    assert found["ds"].to_list() == [dt.date(2023, 5, 1)]
    text = an.forecast_panel(frame.with_columns(pl.col("ds").cast(pl.String)))
    assert text.with_columns(pl.col("ds").dt.date()).equals(found)


@pytest.mark.parametrize("library", [pd.DataFrame, pl.DataFrame])
def test_irregular_times_get_forecasts_without_dates(library):
    times = [1, 2, 3, 4, 5, 1, 4, 9, 11, 30]
    frame = library({"unique_id": [1] * 5 + [2] * 5, "ds": times, "y": [3.0] * 10})
    found = pl.DataFrame(an.forecast_panel(frame))
    assert found["ds"].to_list() == [6, None]
    assert found["mean"].to_list() == pytest.approx([3, 3])


def test_several_id_columns_keep_their_types_and_are_sorted():
    frame = panel(4)
    number = frame["unique_id"].str[1].astype(int)
    frame = frame.assign(
        store=10 - number // 2, item=pd.Categorical(np.where(number % 2, "b", "=a"))
    )
    found = an.forecast_panel(frame, id=["store", "item"])
    assert found[["store", "item"]].values.tolist() == [[9, "=a"], [9, "b"], [10, "=a"], [10, "b"]]
    assert found["item"].dtype == frame["item"].dtype
    assert_array_equal(found["mean"], an.forecast_panel(frame)["mean"][[2, 3, 0, 1]])


def test_future_inputs_are_matched_by_series_date_and_name_and_they_help():
    frame = panel(rows=90).assign(other=lambda f: np.cos(f.index))
    past, future = split(frame, 6)
    everything = frame.sample(frac=1, random_state=0).iloc[:, ::-1]
    found = an.forecast_panel(past, future=everything.assign(y=1e9), horizon=6, share=False)
    assert_same(found, one_by_one(past, future, ["price", "other"], horizon=6))
    shared = an.forecast_panel(past, future=everything.assign(y=1e9), horizon=6)
    blind = an.forecast_panel(past, horizon=6)
    errors = [(each["mean"] - future["y"].to_numpy()).std() for each in (found, shared, blind)]
    assert max(errors[:2]) < 0.7 * errors[2]


def test_inputs_picks_columns_and_past_only_ones_are_never_read_ahead():
    past, future = split(panel().assign(visits=lambda f: f.y + 1, region="north"), 2)
    settings = {"horizon": 2, "past_only": "visits"}
    found = an.forecast_panel(past, future=future, inputs="price", **settings)
    known = future.drop(columns="visits")
    assert_same(found, one_by_one(past, known, ["price", "visits"], **settings))
    assert_same(an.forecast_panel(past, **settings), one_by_one(past, None, ["visits"], **settings))


def test_a_future_without_ids_serves_every_series():
    past, future = split(panel().assign(price=lambda f: f.ds.dt.month % 5), 2)
    shared = future[["ds", "price"]].drop_duplicates()
    expected = an.forecast_panel(past, future=future, horizon=2)
    assert_frame_equal(an.forecast_panel(past, future=shared, horizon=2), expected)


def test_units_do_not_matter_and_constant_series_stay_constant():
    frame = panel(1)
    parts = [frame.assign(unique_id=i, y=y) for i, y in enumerate([frame.y, frame.y * 1e12, 7, 0])]
    means = an.forecast_panel(pd.concat(parts))["mean"]
    assert list(means[1:]) == pytest.approx([means[0] * 1e12, 7, 0], rel=1e-3)


def test_ids_of_mixed_kinds_are_sorted_by_kind():
    ids = ["a", dt.date(2020, 1, 1), 2.5, 1]
    frame = pd.DataFrame({"unique_id": ids, "ds": 0, "y": 1.0})
    assert list(an.forecast_panel(frame)["unique_id"]) == [1, 2.5, ids[1], "a"]


def test_a_panel_shows_its_settings_and_what_it_holds():
    frame = panel().assign(offer=lambda rows: np.where(rows["price"] > 0, "none", "deal"))
    model = an.Panel(inputs=["price", "offer"]).fit(frame)
    assert (model.settings.inputs, model.categorical_inputs) == (("price", "offer"), ("offer",))
    own = frame[frame["unique_id"] == "s1"].tail(3)
    history = model.history("s1", 3)
    np.testing.assert_array_equal(history.values, own["y"])
    np.testing.assert_array_equal(history.times, own["ds"])
    assert model.last_times["s1"] == history.times[-1]
