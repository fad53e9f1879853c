"""A panel of outside forecasts."""

import pickle

import numpy as np
import pandas as pd
import polars as pl
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import analogon as an
from support.subject import days

EXPERTS = ["good", "fair", "poor"]


def panel(series=6, rows=30):
    """Shuffled, of very different sizes, and each starting a day after the last."""
    random, parts = np.random.default_rng(0), []
    for i in range(series):
        y = random.normal(size=rows)
        cells = y[:, np.newaxis] + random.normal(size=(rows, 3)) * [0.3, 1, 3]
        frame = pd.DataFrame(cells, columns=EXPERTS).assign(y=y) * 10.0 ** (i % 6)
        parts.append(frame.assign(unique_id=f"s{i}", ds=days(rows + i % 6)[i % 6 :]))
    return pd.concat(parts, ignore_index=True).sample(frac=1, random_state=0)


@pytest.mark.parametrize("delay", [0, 3])
def test_by_series_each_has_a_combiner_of_its_own(delay):
    frame = panel()
    result = an.combine_panel(frame, delay=delay)
    for key, rows in frame.sort_values("ds").groupby("unique_id"):
        alone = an.Combiner().run(rows.y, rows[EXPERTS], delay=delay)
        assert_array_equal(result.predictions[rows.index], alone.predictions)
        assert_array_equal(result.weights.loc[rows.index], alone.weights)
        assert result.series_losses[key] == pytest.approx(alone.loss)
    assert "6 series, 3 experts, 180 rows" in pickle.loads(pickle.dumps(result)).summary()


@pytest.mark.parametrize("pooled", [False, True])
@pytest.mark.parametrize("delay", [0, 3])
def test_no_outcome_reaches_any_series_before_its_time(pooled, delay):
    frame, cut = panel(), days(16)[15]
    edited = frame.assign(y=frame.y.where(frame.ds < cut, -frame.y))
    first, second = (an.combine_panel(f, pooled=pooled, delay=delay) for f in (frame, edited))
    same = first.predictions == second.predictions
    assert same[frame.ds <= cut + delay].all()
    assert not same[frame.ds == cut + delay + 1].all()


@pytest.mark.parametrize("pooled", [False, True])
def test_a_cutoff_says_what_was_known(pooled):
    frame = panel()
    near, far = (frame.assign(cutoff=frame.ds - pd.Timedelta(days=ahead)) for ahead in (1, 4))
    expected = an.combine_panel(frame, pooled=pooled).predictions
    assert_array_equal(an.combine_panel(near, pooled=pooled).predictions, expected)
    both, cut = pd.concat([near, far], ignore_index=True), days(16)[15]
    edited = both.assign(y=both.y.where(both.ds <= cut, -both.y))
    first, second = (an.combine_panel(f, pooled=pooled).predictions for f in (both, edited))
    assert (first == second)[both.cutoff <= cut].all()
    assert (first != second).any()


def test_pooling_helps_short_series_whatever_their_sizes():
    frame = panel(200, 6)
    size = 10.0 ** (frame.unique_id.str[1:].astype(int) % 6)
    alone, pooled = (an.combine_panel(frame, pooled=p).predictions for p in (False, True))
    errors = [(((each - frame.y) / size) ** 2).mean() for each in (alone, pooled)]
    assert errors[1] < 0.5 * errors[0]
    even = frame.assign(**{name: frame[name] / size for name in [*EXPERTS, "y"]})
    assert_allclose(an.combine_panel(even, pooled=True).predictions, pooled / size, atol=1e-9)


def test_every_form_of_a_panel_is_read_alike_and_coming_rows_are_predicted():
    frame = panel()
    frame.loc[frame.ds > days(30)[-1], "y"] = np.nan
    expected = an.combine_panel(frame, pooled=True).predictions
    assert expected.notna().all()
    indexed = frame.set_index(["ds", "unique_id"]).rename_axis([None, None])
    found = an.combine_panel(indexed, pooled=True).predictions
    assert found.index.equals(indexed.index)
    assert_array_equal(found, expected)
    assert_array_equal(an.combine_panel(frame[::-1], pooled=True).predictions[::-1], expected)
    other = pl.DataFrame({k: v.tolist() for k, v in frame.items()}).rename({"unique_id": "shop"})
    assert_array_equal(an.combine_panel(other, id=["shop"], pooled=True).predictions, expected)


@pytest.mark.parametrize("numbered", [False, True])
def test_a_combiner_refuses_a_panel_and_names_the_way(numbered):
    frame = panel()
    frame = frame.assign(ds=frame.ds.rank(method="dense").astype(int)) if numbered else frame
    frame = frame.set_index(["unique_id", "ds"]).sort_index()
    with pytest.raises(ValueError, match="combine_panel"):
        an.Combiner().run(frame.y, frame[EXPERTS])
    assert an.Combiner().run(frame.y[:30], frame[EXPERTS][:30]).loss > 0


def test_bad_panels_are_named():
    frame = panel().reset_index(drop=True)
    for match, (given, options) in {
        "no column 'sales'": (frame, {"target": "sales"}),
        "twice, in row 3 and row 180": (pd.concat([frame, frame[3:4]]), {}),
        "row 0, has no 'unique_id'": (frame.assign(unique_id=frame.unique_id.shift()), {}),
        "not before its time": (frame.assign(cutoff=frame.ds), {}),
        "give only one": (frame.assign(cutoff=frame.ds), {"delay": 1}),
        "row 0, column 'poor', is inf": (frame.assign(poor=np.inf), {}),
        "one role": (frame, {"forecasts": ["y", "good"]}),
        "no frame": ([1, 2], {}),
    }.items():
        with pytest.raises(ValueError, match=match):
            an.combine_panel(given, **options)


def test_the_picture_has_the_mean_weights():
    plt = pytest.importorskip("matplotlib.pyplot")
    ax = an.combine_panel(panel()).plot()
    assert [text.get_text().strip() for text in ax.get_legend().get_texts()][-1] == "good"
    plt.close(ax.figure)
