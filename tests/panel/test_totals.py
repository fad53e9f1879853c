"""Sums over a hierarchy."""

import numpy as np
import pandas as pd
import polars as pl
import pytest
from numpy.testing import assert_allclose

import analogon as an
from support.panels import shops


@pytest.mark.parametrize("share", [True, False])
def test_means_add_up_at_every_level(share):
    model = an.Panel(horizon=3, quantiles=(0.9, 0.1), share=share).fit(shops(6, 60))
    each, totals = model.forecast(), model.totals(["region", "unique_id"])
    assert list(totals)[:5] == ["level", "region", "unique_id", "ds", "ahead"]
    top, regions, leaves = (totals[totals["level"] == level] for level in range(3))
    assert top[["region", "unique_id"]].isna().all(axis=None)
    assert_allclose(top["mean"], regions.groupby("ds")["mean"].sum())
    assert_allclose(regions["mean"], leaves.groupby(["region", "ds"])["mean"].sum())
    values = ["mean", "q0.9", "q0.1"]
    assert_allclose(leaves.sort_values(["unique_id", "ds"])[values], each[values])
    assert ((totals["q0.1"] < totals["mean"]) & (totals["mean"] < totals["q0.9"])).all()


@pytest.mark.parametrize("correlation", [-0.04, 0, 0.3, 0.9])
def test_the_width_of_a_total_is_that_of_the_true_sum(correlation):
    covariance = np.where(np.eye(20), 1, correlation)
    y = np.random.default_rng(0).multivariate_normal(np.full(20, 50), covariance, 300)
    frame = pd.DataFrame({"unique_id": np.tile(range(20), 300), "ds": np.arange(300).repeat(20)})
    total = an.Panel(horizon=4, quantiles=(0.1, 0.9)).fit(frame.assign(y=y.ravel())).totals()
    assert_allclose(total["q0.9"] - total["q0.1"], 2.563 * np.sqrt(covariance.sum()), rtol=0.2)


def test_a_total_of_rare_sales_keeps_its_floor():
    frame = shops(3, 200)
    frame["y"] = 5.0 * (np.random.default_rng(0).random(len(frame)) < 0.05)
    total = an.Panel(quantiles=(0.5, 0.97)).fit(pl.from_pandas(frame)).totals()
    assert total["q0.5"][0] < 0.1 < total["mean"][0] < 3 < total["q0.97"][0]


def test_series_that_end_apart_are_not_summed_until_one_is_named_as_ended():
    frame = shops(4, 60)[:-5]
    model = an.Panel().fit(frame)
    with pytest.warns(UserWarning, match="(?s)2 of 3 totals.*'shop 03' ends at 2023-02-25"):
        assert list(model.totals("region")["mean"].isna()) == [True, False, True]
    with pytest.raises(ValueError, match="ended="):
        model.totals()
    model.update(frame, ended=["shop 03"])
    assert model.totals()["mean"][0] == pytest.approx(model.forecast()["mean"].sum())
    with pytest.raises(ValueError, match=r"by has 'offer'.*'unique_id', 'region'"):
        model.totals("offer")
