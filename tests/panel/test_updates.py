"""New rows, new series, series that end, corrections, and tables of transactions."""

import numpy as np
import pandas as pd
import pytest
from pandas.testing import assert_frame_equal

import analogon as an
from support.panels import panel, shops, split

PAST, NEXT = split(panel(3), 1)


def fitted(**settings):
    return an.Panel(horizon=2, quantiles=0.5, **settings).fit(PAST)


@pytest.mark.parametrize("share", [True, False])
def test_rows_in_parts_or_sent_again_give_the_forecasts_of_one_fit(share):
    whole = an.forecast_panel(panel(3), horizon=2, quantiles=0.5, share=share)
    assert_frame_equal(fitted(share=share).update(NEXT).forecast(), whole)
    assert_frame_equal(fitted(share=share).update(panel(3)).update(NEXT).forecast(), whole)


def test_series_join_end_and_return():
    model = fitted().update(NEXT.assign(unique_id=["s0", "a", "s2"]), ended=["s1"])
    assert model.series == ["a", "s0", "s2"]
    assert set(model.forecast().groupby("unique_id")["ds"].first()) == {pd.Timestamp("2023-05")}
    assert model.update(PAST).series == ["a", "s0", "s2"]
    assert model.update(NEXT).series == ["a", "s0", "s1", "s2"]
    with pytest.raises(ValueError, match="ended has 's9', which is no series"):
        model.update(NEXT, ended="s9")


@pytest.mark.parametrize(
    ("rows", "cause"),
    [
        (
            PAST[45:46].assign(y=1.5),
            "2020-08-01 again with 'y' changed from .* to 1.5; give revise",
        ),
        (PAST[45:46].assign(ds=pd.Timestamp("2020-01")), "changed from a gap"),
        (NEXT[1:2].assign(ds=pd.Timestamp("2043-04")), "2043-04-01, after a gap far beyond"),
        (NEXT[1:2].assign(y=np.inf), "is inf"),
    ],
)
def test_a_series_that_refuses_its_rows_fails_alone_until_it_is_mended(rows, cause):
    bad = pd.concat([NEXT.iloc[[0, 2]], rows])
    strict = fitted(errors="raise")
    with pytest.raises(ValueError, match=f"series 's1': .*{cause}"):
        strict.update(bad)
    assert_frame_equal(strict.forecast(), fitted().forecast())

    with pytest.warns(UserWarning, match=f"(?s)1 of 3 series.*'s1': .*{cause}") as caught:
        model = fitted().update(bad)
    assert caught[0].filename == __file__
    assert list(model.failures) == ["s1"]
    with pytest.warns(UserWarning, match="1 of 3 series could not be forecast"):
        assert list(model.forecast()["mean"].isna()) == [False, False, True, True, False, False]
    assert_frame_equal(model.update(NEXT).forecast(), fitted().update(NEXT).forecast())


def test_a_correction_gives_the_panel_of_the_corrected_rows():
    frame = shops(6, 120)
    wrong = frame.assign(y=frame["y"].mask(frame.index % 50 == 3, 0)).drop(index=100)
    model = an.Panel(horizon=3).fit(wrong).update(frame, revise=True)
    assert_frame_equal(model.forecast(), an.forecast_panel(frame, horizon=3))


def test_max_history_bounds_the_rows_and_older_ones_are_ignored():
    model = an.Panel(max_history=24).fit(PAST).update(panel(3))
    assert len(model._snapshot()[1]["record.values"]) == 3 * 24
    assert_frame_equal(model.forecast(), an.forecast_panel(panel(3).groupby("unique_id").tail(24)))


@pytest.mark.parametrize(
    "times",
    [
        pd.date_range("2024-03-01", periods=70),
        pd.date_range("2024-03-01", periods=70, tz="Europe/Rome"),
        pd.date_range("2024-03-30", periods=70, freq="h", tz="Europe/Rome"),
        pd.date_range("2018-01-31", periods=70, freq="ME"),
        pd.date_range("2024-03-04", periods=70, freq="7D"),
        pd.RangeIndex(0, 350, 5),
    ],
    ids=["days", "local days", "hours", "month ends", "weeks", "integers"],
)
def test_absent_periods_are_zeros_from_a_series_first_row_to_the_panels_last(times):
    y = np.random.default_rng(0).poisson(0.4, (3, 70)).astype(float)
    y[:, 0], y[0, [59, 69]], y[1, 50:], y[:, 28:33] = 1, 2, 0, 0
    full = pd.DataFrame(
        {"unique_id": np.repeat([0, 1, 2], 70), "ds": list(times) * 3, "y": y.ravel()}
    )
    sales = full[full["y"] > 0]
    model = an.Panel(horizon=3, absent="zero").fit(sales[sales["ds"] <= times[59]])
    assert_frame_equal(model.update(sales).forecast(), an.forecast_panel(full, horizon=3))


def test_a_slip_of_the_year_does_not_fill_every_series_with_zeros():
    frame = shops(3, 100)
    slip = frame.tail(1).assign(ds=pd.Timestamp("2024-04-12"))
    with pytest.warns(UserWarning, match="'shop 02'.*2024-04-12, after a gap"):
        found = an.forecast_panel(pd.concat([frame, slip]), absent="zero")
    assert list(found["ds"][:2]) == [pd.Timestamp("2023-04-12")] * 2


def test_transactions_must_be_summed_by_period():
    times = pd.Timestamp("2024") + pd.to_timedelta([0, 7, 90_001, 500_000], "s")
    with pytest.raises(ValueError, match="round the times to a period"):
        an.Panel(absent="zero").fit(pd.DataFrame({"unique_id": 1, "ds": times, "y": 1}))
    with pytest.raises(ValueError, match=r"twice.*sum the rows of each period"):
        an.Panel(absent="zero").fit(pd.DataFrame({"unique_id": 1, "ds": times.normalize(), "y": 1}))


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: an.Panel().forecast(), "call fit first"),
        (lambda: an.Panel(absent=0), "absent is 0"),
        (lambda: an.Panel(experts="fast", share=True), "give share=False"),
        (lambda: an.Panel(traits="price").fit(PAST), "'price', which varies within the series"),
        (
            lambda: an.Panel(holidays="US").fit(PAST.assign(ds=PAST.index)),
            "holidays needs the dates",
        ),
        (lambda: fitted().update(NEXT.assign(ds=1)), "time holds integers"),
        (
            lambda: fitted().update(PAST, ended=["s0", "s1", "s2"]).forecast(),
            "every series has ended",
        ),
    ],
)
def test_a_bad_call_is_refused(call, message):
    with pytest.raises(ValueError, match=message):
        call()
