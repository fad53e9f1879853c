"""The many ways in which a frame carries its dates and names."""

import numpy as np
import pandas as pd
import polars as pl
import pytest

import analogon as an
from support.markets import bouncing, prices_of

DATES = pd.bdate_range("2021-01-04", periods=41, name="day")
PRICES = pd.DataFrame(prices_of(bouncing(40, 3)), DATES, list("abc"))
TEXT = PRICES.set_axis(DATES.strftime("%Y-%m-%d"))
POLARS = pl.from_pandas(PRICES.reset_index())
FRAMES = {
    "text index": TEXT,
    "categorical index": PRICES.set_axis(pd.CategoricalIndex(DATES)),
    "zoned index": PRICES.tz_localize("America/New_York"),
    "column": PRICES.reset_index(),
    "text column": TEXT.reset_index(),
    "column of objects": PRICES.reset_index().assign(day=DATES.date),
    "column of periods": PRICES.to_period("D").reset_index(),
    "nullable": PRICES.convert_dtypes(),
    "polars": POLARS,
    "polars dates": POLARS.cast({"day": pl.Date}),
    "polars zoned": POLARS.with_columns(pl.col("day").dt.replace_time_zone("Asia/Tokyo")),
    "polars text": pl.from_pandas(TEXT.reset_index()),
}


def fitted(prices):
    return an.Portfolio("fast").fit(prices=prices)


@pytest.mark.parametrize("frame", FRAMES.values(), ids=FRAMES)
def test_a_table_and_its_single_rows_carry_their_dates(frame):
    expected = fitted(PRICES).wealth
    result = an.Portfolio("fast").run(prices=frame[::-1])
    assert result.final_wealth == expected
    assert result.weights.shape[0] == 40
    for last in frame[-1:], getattr(frame, "iloc", frame)[-1]:
        model = fitted(frame[:-1])
        model.update(prices=last)
        model.update(prices=last)
        assert (model.n_rows, model.wealth) == (41, expected)


def test_dates_in_another_spelling_are_refused_and_other_text_is_no_date():
    with pytest.raises(ValueError, match=r"row 0, is '04/01/2021'.*ISO 8601"):
        fitted(PRICES.set_axis(DATES.strftime("%d/%m/%Y")))
    assert fitted(PRICES.set_axis([f"1234-{row}" for row in range(41)])).n_rows == 41


def test_a_null_in_a_polars_row_is_no_quote_but_a_null_date_is_refused():
    model = fitted(POLARS[:-1])
    with pytest.raises(ValueError, match="the time of prices is missing"):
        model.update(prices=POLARS[-1].with_columns(day=pl.lit(None, pl.Date)))
    model.update(prices=POLARS[-1].with_columns(b=pl.lit(None, pl.Float64)))
    assert model.wealth == fitted(PRICES.assign(b=PRICES["b"][:-1])).wealth


def test_a_dict_of_dated_series_is_joined_by_date():
    columns = {"a": PRICES["a"][::-1], "b": PRICES["b"][10:], "c": PRICES["c"]}
    assert fitted(columns).wealth == fitted(PRICES.assign(b=columns["b"])).wealth
    with pytest.raises(ValueError, match="cannot be matched"):
        fitted({**columns, "a": PRICES["a"].tz_localize("UTC")})


def test_a_row_with_numbered_columns_in_another_order_is_matched_by_number():
    numbered = pd.DataFrame(PRICES.to_numpy())
    model = fitted(numbered[:-1])
    model.update(prices=numbered.iloc[-1, ::-1])
    assert model.wealth == fitted(numbered).wealth


def test_inputs_with_and_without_a_time_zone_are_not_matched():
    with pytest.raises(ValueError, match="the same kind"):
        an.Combiner().run(PRICES["a"].tz_localize("UTC"), PRICES)


@pytest.mark.parametrize("labels", [[1, "1"], ["day", "night"]])
def test_names_that_would_clash_in_polars_lose_no_column(labels):
    assert an.Classifier().run(labels, POLARS[:2]).probabilities.shape == (2, 3)


def test_numpy_dates_as_labels_are_saved(tmp_path):
    model = an.Classifier().fit(np.repeat(DATES.to_numpy()[:2], 3))
    model.save(tmp_path / "model")
    assert an.load(tmp_path / "model").classes == model.classes
