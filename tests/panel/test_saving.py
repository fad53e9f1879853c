"""A saved Panel goes on as an unbroken one, and a damaged file never loads."""

import contextlib
import pickle
import warnings
from pathlib import Path

import numpy as np
import pandas as pd
import polars as pl
import pytest
from pandas.testing import assert_frame_equal

import analogon as an
from analogon._data import storage
from support import damage
from support.panels import shops, split

FRAME = shops(4, 60).assign(sky=lambda f: np.where(f.index % 3, "sun", "rain")).drop(range(52))
FRAME["ds"] = FRAME["ds"].dt.tz_localize("Europe/Rome")
PAST, COMING = split(FRAME, 4)
SETTINGS = {"horizon": 2, "quantiles": (0.9, 0.1), "inputs": ["offer", "sky"], "holidays": "IT"}


def small():
    """What the fixture holds. It is too small to adapt, which keeps the file small."""
    return an.Panel(absent="zero", **SETTINGS).fit(PAST).update(PAST, ended=["shop 03"])


@pytest.mark.parametrize("share", [True, False])
def test_saving_every_day_changes_nothing(share, tmp_path):
    frame = shops(5, 150).drop(range(110))
    past = frame[frame["ds"] < "2023-04-28"]
    settings = {"horizon": 3, "inputs": "offer", "quantiles": 0.9, "share": share}
    unbroken, resumed = (an.Panel(**settings).fit(past) for _ in range(2))
    for day in "2023-04-28", "2023-04-29", "2023-05-28":
        resumed.save(tmp_path / "panel")
        resumed = an.load(tmp_path / "panel")
        for model in unbroken, resumed:
            model.update(frame[frame["ds"] <= day])
        assert_frame_equal(resumed.forecast(frame), unbroken.forecast(frame), check_exact=True)
        assert_frame_equal(resumed.totals("region", frame), unbroken.totals("region", frame))
    for name, model in {"a": unbroken, "b": pickle.loads(pickle.dumps(resumed))}.items():
        model.save(tmp_path / name)
    assert (tmp_path / "a").read_bytes() == (tmp_path / "b").read_bytes()


def test_a_loaded_panel_answers_in_the_types_that_it_was_given(tmp_path):
    frame = pl.from_pandas(shops(2, 30)).with_columns(
        pl.col("ds").dt.date(),
        pl.col("region").cast(pl.Enum(["south", "north"])),
        store=pl.lit(7, pl.Int16),
    )
    an.Panel(id=["store", "region"]).fit(frame).save(tmp_path / "panel")
    found = an.load(tmp_path / "panel").forecast()
    assert found.schema == {**found.schema, **frame.select("store", "region", "ds").schema}


def test_an_empty_panel_keeps_its_settings(tmp_path):
    an.Panel(absent="zero", **SETTINGS).save(tmp_path / "panel")
    loaded = an.load(tmp_path / "panel").fit(PAST).update(PAST, ended=["shop 03"])
    assert_frame_equal(loaded.forecast(COMING), small().forecast(COMING))


def test_the_file_of_format_3_opens_with_its_whole_record():
    loaded = damage.relearnt(an.load(Path(__file__).with_name("panel_format_3.npz")))
    assert loaded.series == ["shop 00", "shop 01", "shop 02"]
    assert_frame_equal(loaded.forecast(COMING), small().forecast(COMING), rtol=1e-5)


def test_a_damaged_file_never_loads(tmp_path):
    damage.check_damaged_bytes(small(), tmp_path / "panel")


@pytest.mark.parametrize("cache", [True, False])
def test_any_entries_give_a_panel_or_a_refusal(cache, tmp_path):
    path, random, refusals = tmp_path / "panel", np.random.default_rng(0), 0
    small().save(path)
    header, arrays = storage.read(path)
    for altered in damage.alterations(
        header, arrays if cache else damage.without_cache(arrays), random, 150
    ):
        damage.rewrite(path, *altered)
        try:
            model = an.load(path)
        except ValueError:
            refusals += 1
            continue
        with warnings.catch_warnings(action="ignore"), contextlib.suppress(ValueError):
            model.forecast(COMING)
            model.explain("shop 00", COMING)
            model.update(COMING.groupby("unique_id").head(1)).totals("region", COMING)
    assert refusals > 50


def test_a_series_takes_little_more_than_its_values(tmp_path):
    days = pd.date_range("2020-01-01", periods=1000)
    frame = pd.DataFrame({"unique_id": np.arange(50).repeat(1000), "ds": np.tile(days, 50), "y": 1})
    an.Panel(share=False).fit(frame).save(tmp_path / "panel")
    assert (tmp_path / "panel").stat().st_size < 50 * 8500
