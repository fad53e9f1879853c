"""Errors carry their place, and nulls and times survive in every container."""

import pickle

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest

import analogon as an
from analogon._data.errors import InputError
from analogon._data.inputs import read_series, read_table

DAYS = np.arange("2024-01-01", "2024-01-05", dtype="M8[D]")


def test_an_error_carries_its_argument_row_and_column():
    with pytest.raises(InputError, match=r"^X, row 1, column 'b', is inf; give") as caught:
        an.Forecaster().fit([1, 2], {"a": [1, 2], "b": [1, np.inf]})
    copy = pickle.loads(pickle.dumps(caught.value))
    assert (copy.argument, copy.row, copy.column, str(copy)) == ("X", 1, "b", str(caught.value))


@pytest.mark.parametrize("form", [pd.Series, pd.DataFrame])
def test_integer_categories_stay_apart_beside_a_missing_one(form):
    labels = [2**60, 2**60 + 1]
    given = form(pd.Categorical.from_codes([0, 1, -1], labels))
    assert read_series(given, "y", labels=True).values[:2].tolist() == labels


def test_a_list_of_masked_rows_keeps_its_masks():
    rows = list(np.ma.masked_equal([[1, 2], [-1, 4]], -1))
    np.testing.assert_array_equal(read_table(rows, "X").values, [[1, 2], [np.nan, 4]])


def test_a_masked_time_is_refused():
    with pytest.raises(InputError, match="time, row 2, is masked"):
        an.Forecaster().fit([1, 2, 3, 4], time=np.ma.array(DAYS, mask=[0, 0, 1, 0]))


def test_times_may_be_an_arrow_array():
    ahead = an.Forecaster().fit([4, 3, 2, 1], time=pa.array(DAYS[::-1].copy())).forecast()
    assert ahead.times[0] == np.datetime64("2024-01-05")


@pytest.mark.parametrize("freq", ["SMS", "SME"])
@pytest.mark.parametrize("rows", [9, 12])
def test_days_that_recur_each_month_go_on(freq, rows):
    times = pd.date_range("2023-09-01", periods=rows + 7, freq=freq)
    ahead = an.Forecaster("fast", horizon=7).fit(pd.Series(1.0, times[:rows])).forecast()
    assert list(ahead.times) == list(times[rows:])


def fields(call):
    with pytest.raises(an.InputError) as caught:
        call()
    error = pickle.loads(pickle.dumps(caught.value))
    assert str(error) == str(caught.value)
    return error.argument, error.row, error.column


def test_each_model_names_the_setting_at_fault():
    assert fields(lambda: an.Forecaster(bounds=(2, 1))) == ("bounds", None, None)
    assert fields(lambda: an.Classifier(season=-1)) == ("season", None, None)
    assert fields(lambda: an.Portfolio(kelly=2)) == ("kelly", None, None)
    assert fields(lambda: an.Panel(absent="none")) == ("absent", None, None)
    assert fields(lambda: an.Combiner(loss="cubed")) == ("loss", None, None)  # from the core


def test_an_error_of_the_core_has_the_users_row_and_column():
    prices = pd.DataFrame({"a": 1.0, "b": [1.0, 1.0, 1.0, 50.0]}, DAYS)
    assert fields(lambda: an.Portfolio().run(prices=prices)) == ("prices", 3, "b")
    assert fields(lambda: an.Portfolio().run(prices=prices[::-1])) == ("prices", 0, "b")
    model = an.Portfolio().fit(prices=prices[:2])
    assert fields(lambda: model.run(prices=prices)) == ("prices", 3, "b")
    assert fields(lambda: model.update(prices=prices.iloc[3])) == ("prices", None, "b")


def test_a_panels_failures_keep_their_fields_in_a_saved_file(tmp_path):
    frame = pd.DataFrame({"unique_id": list("aabb"), "ds": [1, 2, 1, 2], "y": [1, 2, 3, np.inf]})
    with pytest.warns(UserWarning, match="series 'b': frame, row 3, column 'y', is inf"):
        an.Panel().fit(frame).save(tmp_path / "panel")
    cause = an.load(tmp_path / "panel").failures["b"]
    assert (cause.argument, cause.row, cause.column) == ("frame", 3, "y")
