"""One bad series is named and sinks no other; a bad call is refused."""

import numpy as np
import pandas as pd
import polars as pl
import pytest
from pandas.testing import assert_frame_equal

import analogon as an
from support.panels import panel, split

PAST, FUTURE = split(panel(3), 2)


def with_cell(frame, column, value, kind=None):
    frame = frame.astype({column: kind or frame[column].dtype})
    frame.loc[frame.index[frame["unique_id"] == "s1"][1], column] = value
    return frame


def all_but_s1(frame):
    return frame[frame["unique_id"] != "s1"]


FAULTS = {
    "row 39, column 'y', is inf": (with_cell(PAST, "y", np.inf), FUTURE),
    "row 39, column 'y', is 'n/a'": (with_cell(PAST, "y", "n/a", object), FUTURE),
    "column 'price', is -inf": (with_cell(PAST, "price", -np.inf), FUTURE),
    "2020-02-01 twice": (with_cell(PAST, "ds", pd.Timestamp("2020-02-01")), FUTURE),
    "row 39, column 'ds', is NaT": (with_cell(PAST, "ds", pd.NaT), FUTURE),
    "column 'ds', is 'soon'": (with_cell(PAST, "ds", "soon", str), FUTURE),
    "missing in every row": (PAST.assign(y=PAST.y.mask(PAST.unique_id == "s1")), FUTURE),
    "future has no row for it": (PAST, all_but_s1(FUTURE)),
    "no row for 2023-04-01": (PAST, with_cell(FUTURE, "ds", pd.Timestamp("2024-01-01"))),
    "future, row 3, column 'ds', is NaT": (PAST, with_cell(FUTURE, "ds", pd.NaT)),
}


@pytest.mark.parametrize("cause", FAULTS)
def test_a_bad_series_is_named_and_the_others_are_untouched(cause):
    past, future = FAULTS[cause]
    with pytest.warns(UserWarning, match=f"(?s)1 of 3 series.*series 's1': .*{cause}") as caught:
        found = an.forecast_panel(past, future=future, horizon=2, quantiles=0.5)
    assert caught[0].filename == __file__
    expected = an.forecast_panel(PAST, future=FUTURE, horizon=2, quantiles=0.5)
    assert_frame_equal(all_but_s1(found), all_but_s1(expected), check_dtype=False)
    failed = found[found["error"] != ""]
    assert list(failed["unique_id"]) == ["s1", "s1"]
    assert failed["error"].str.contains(cause).all()
    assert failed[["ds", "mean", "q0.5"]].isna().all(axis=None)
    with pytest.raises(ValueError, match=f"series 's1': .*{cause}"):
        an.forecast_panel(past, future=future, horizon=2, errors="raise")


@pytest.mark.parametrize("library", [pd.DataFrame, pl.DataFrame])
@pytest.mark.parametrize("ids", [["a", None, "a", None], [1.0, np.nan, 1.0, None]])
def test_rows_without_an_id_are_reported_too(library, ids):
    frame = library({"unique_id": ids, "ds": [1, 1, 2, 2], "y": [5.0] * 4})
    with pytest.warns(UserWarning, match="series None: frame, row 1, has no id"):
        found = an.forecast_panel(frame)
    assert [bool(error) for error in found["error"]] == [False, True]


def test_polars_nulls_are_gaps_or_faults():
    frame = pl.from_pandas(with_cell(with_cell(PAST, "ds", pd.NaT), "y", np.nan))
    frame[5, "y"] = None
    with pytest.warns(UserWarning, match="series 's1'.*is None"):
        found = an.forecast_panel(frame.with_columns(pl.col("ds").dt.date()))
    assert found["mean"].is_finite().to_list() == [True, False, True]
    assert found["ds"].is_null().to_list() == [False, True, False]


def test_the_warning_is_short_and_the_frame_has_every_cause():
    frame = pd.DataFrame({"unique_id": range(50), "ds": 1, "y": [1.0] + [np.inf] * 49})
    with pytest.warns(UserWarning, match="49 of 50 series") as caught:
        found = an.forecast_panel(frame)
    assert str(caught[0].message).count("\n") == 5
    assert (found["error"] != "").sum() == 49


@pytest.mark.parametrize(
    ("frame", "arguments", "message"),
    [
        (PAST.to_numpy(), {}, "frame is a ndarray; give a pandas or polars frame"),
        (PAST["y"], {}, "frame is a Series"),
        (PAST[:0], {}, "frame has no rows"),
        (PAST[["unique_id", "ds", "y", "y"]], {}, "the column 'y' twice"),
        (PAST, {"id": "store"}, "no column 'store' for id=; its columns are 'unique_id', 'ds'"),
        (PAST.assign(unique_id=[[1]] * len(PAST)), {}, "unhashable type: 'list'; give text"),
        (PAST, {"id": []}, "give each its own columns"),
        (PAST, {"target": "ds"}, "give each its own columns"),
        (PAST, {"future": FUTURE, "inputs": ["y"]}, "give each its own columns"),
        (PAST, {"past_only": "cost"}, "no column 'cost' for past_only="),
        (PAST, {"inputs": "price"}, "inputs has 'price', but future is missing"),
        (PAST, {"future": FUTURE.assign(cost=1)}, "frame has no column 'cost'"),
        (PAST, {"future": FUTURE[["price"]]}, "future has no column 'ds'"),
        (PAST, {"future": FUTURE[["ds"]], "inputs": "price"}, "future has no column 'price'"),
        (PAST, {"future": FUTURE[:0]}, "future has no rows"),
        (PAST, {"future": FUTURE, "horizon": 3}, "(?s)no series could.*'s0'.*no row for 2023-05"),
        (PAST.assign(y="many"), {}, "(?s)no series could.*'many'; give numbers"),
        (PAST.assign(ds="31/01/2020"), {}, "(?s)no series could.*'31/01/2020'; give a date"),
        (PAST.rename(columns={"ds": "ahead"}), {"time": "ahead"}, "its own column 'ahead'"),
        (PAST, {"horizon": 0}, "horizon is 0"),
        (PAST, {"quantiles": (5, 95)}, "quantiles is"),
        (PAST, {"errors": "ignore"}, "errors is 'ignore'"),
        (PAST, {"n_jobs": 0}, "n_jobs is 0"),
        (
            pd.DataFrame({"unique_id": range(600), "ds": 1, "y": 1}),
            {"horizon": 1000, "quantiles": np.arange(1, 999) / 1000},
            "give the series in parts",
        ),
    ],
)
def test_a_bad_call_is_refused(frame, arguments, message):
    with pytest.raises(ValueError, match=message):
        an.forecast_panel(frame, **arguments)
