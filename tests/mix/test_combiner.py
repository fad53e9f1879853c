import datetime as dt
import pickle
from decimal import Decimal
from pathlib import Path

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from matplotlib.figure import Figure

import analogon as an
from support.forecasts import forecasts, votes
from support.subject import assert_same, days, state

NAMES = list("abcde")


def test_the_electric_load_figures(real_data):
    table = real_data("electric_load_experts")
    result = an.Combiner().run(table["Load"], table.drop(columns="Load"))
    assert result.best_expert.name == "gam"
    oracles = result.best_expert, result.equal_weights, result.best_convex
    assert [o.loss**0.5 for o in oracles] == pytest.approx([1479.8, 1560.2, 1442.4], abs=0.1)
    assert result.loss**0.5 == pytest.approx(1457.5, abs=0.1)


@pytest.mark.parametrize("loss", ["squared", "absolute", "percentage", "pinball", "log"])
def test_the_best_convex_mixture_beats_a_fine_grid(loss):
    y, table = forecasts(150, 0, experts=3)
    if loss == "log":
        y, table = 1.0 * (y > 10), 1 / (1 + np.exp(10 - table))
    result = an.Combiner(loss=loss, quantile=0.9 if loss == "pinball" else None).run(y, table)
    grid = np.array([(a, b, 60 - a - b) for a in range(61) for b in range(61 - a)]) / 60
    blends = an.Combiner(loss=loss, quantile=0.9 if loss == "pinball" else None)
    least = blends.run(y, np.clip(table @ grid.T, 0, table.max())).best_expert.loss
    assert least * 0.995 < result.best_convex.loss <= least * (1 + 1e-9)
    assert sum(result.best_convex.weights.values()) == pytest.approx(1)


@pytest.mark.parametrize("loss", ["squared", "absolute"])
def test_oracles_cope_with_twins_wild_values_and_few_rows(loss):
    y, table = forecasts(200, 0)
    wild = table[:, 1].copy()
    wild[7] *= 1e9
    for rows in (1, 3, 200):
        plain = an.Combiner(loss=loss).run(y[:rows], table[:rows]).best_convex.loss
        odd = np.column_stack([table, table[:, 0], wild])[:rows]
        for factor in (1e-12, 1, 1e12):
            found = an.Combiner(loss=loss).run(y[:rows] * factor, odd * factor).best_convex.loss
            found /= factor ** (2 if loss == "squared" else 1)
            assert found == pytest.approx(plain, rel=0.02, abs=1e-9)
    assert an.Combiner(loss=loss).run(y, np.column_stack([table, y])).best_convex.loss == 0


def test_regret_counts_the_rows_where_an_expert_was_present():
    y, table = forecasts(100, 0)
    table[:60, 1], table[:, 4], y[70] = np.nan, np.nan, np.nan
    result = an.Combiner().run(y, pd.DataFrame(table, columns=NAMES))
    gaps = (result.predictions.to_numpy() - y)[:, None] ** 2 - (table - y[:, None]) ** 2
    assert result.regrets == pytest.approx(dict(zip("abcd", np.nansum(gaps, 0), strict=False)))
    assert (result.weights["b"][:60] == 0).all()
    assert "100 rows, 99 scored" in result.summary()


def test_a_row_with_no_forecast_warns():
    model = an.Combiner().fit([1.0], [[1.0, 2.0]])
    with pytest.warns(UserWarning, match="absent"):
        assert np.isnan(model.predict([None, np.nan]))
    with pytest.warns(UserWarning, match="absent in 1 row,"):
        result = model.run([1, 2], [[np.nan, np.nan], [2, 3]])
    assert_same(result.predictions, [np.nan, 2])


@pytest.mark.parametrize("resend", [False, True])
def test_late_outcomes_equal_a_delayed_backtest(resend, tmp_path):
    (y, table), times, delay = forecasts(60, 0), days(60), 3
    backtest, live = an.Combiner(), an.Combiner(max_history=5)
    expected = backtest.run(y, table, delay=delay).predictions
    assert not np.allclose(expected, an.Combiner().run(y, table).predictions)
    for t in range(60 + delay):
        if t < 60:
            assert live.predict(table[t], time=times[t]) == expected[t]
            live.update(None, table[t], time=times[t])
        if t >= delay:
            for _ in range(2):
                live.update(
                    y[t - delay], table[t - delay] if resend else None, time=times[t - delay]
                )
        if t == 30:
            live.save(tmp_path / "live")
            live = an.load(tmp_path / "live")
    assert live.explain() == backtest.explain()


def test_a_delay_counts_periods():
    (y, table), kept = forecasts(60, 0), np.arange(60) % 9 != 8
    result = an.Combiner().run(y[kept], table[kept], time=days(60)[kept], delay=4)
    expected = an.Combiner().run(np.where(kept, y, np.nan), table, delay=4)
    assert_same(result.predictions, expected.predictions[kept])
    assert_same(result.weights, expected.weights[kept])


def test_a_file_sent_again_may_fill_outcomes_that_were_awaited():
    (y, table), times = forecasts(50, 0), days(50)
    daily, single = an.Combiner(), an.Combiner()
    for model in (daily, single):
        model.run(np.where(np.arange(40) < 37, y[:40], np.nan), table[:40], time=times[:40])
    result = daily.run(y, table, time=times)
    for t in range(37, 50):
        single.update(y[t], table[t], time=times[t])
    assert state(daily) == state(single)
    assert result.repeated == 40
    np.testing.assert_allclose((result.weights * table).sum(axis=1), result.predictions)


def test_periods_may_arrive_in_any_order_and_count_once():
    (y, table), times = forecasts(30, 0), days(30)
    order = np.random.default_rng(0).permutation(30)
    model = an.Combiner()
    for t in order:
        model.update(y[t], table[t], time=times[t])
    assert model.explain() == an.Combiner().fit(y[order], table[order]).explain()
    model = pickle.loads(pickle.dumps(model))
    before = state(model)
    model.run(y, table, time=times)
    for t in order:
        model.update(y[t], table[t], time=times[t])
        with pytest.raises(ValueError, match="refit"):
            model.update(y[t] + 1, table[t], time=times[t])
    assert state(model) == before


def test_a_late_outcome_needs_the_forecasts_that_were_recorded():
    model = an.Combiner(max_history=2)
    for t in range(5):
        model.update(None, {"a": 1.0, "b": 2.0}, time=t)
    for time in (None, 0, 9):
        with pytest.raises(ValueError, match="none are on record"):
            model.update(1.0, time=time)
    with pytest.raises(ValueError, match=r"column 'b' changed from 2.0 to 3.0"):
        model.update(1.0, {"a": 1.0, "b": 3.0}, time=4)
    with pytest.raises(ValueError, match="none are on record"):
        an.Combiner().update(1.0, time=3)


def test_a_prior_by_name():
    model = an.Combiner(prior={"a": 3, "b": 1})
    assert model.predict({"b": 0, "a": 4}) == model.predict([4, 0]) == 3
    assert model.explain().weights == {"a": 0.75, "b": 0.25}
    with pytest.raises(ValueError, match="unknown column 'c'"):
        model.update(1.0, {"a": 1, "c": 2})


def test_names_are_taken_from_the_first_row_that_has_them():
    model = an.Combiner().fit([1.0], [[1.0, 5.0]])
    model.update(1.0, {"a": 1.0, "b": 5.0})
    assert model.predict({"b": 5.0, "a": 1.0}) == 1


def test_any_hashable_labels_survive_a_file(tmp_path):
    labels = [("a", 1), dt.date(2020, 1, 1), b"x", 2.5, frozenset([1]), "é", 7, float("inf")]
    model = an.Combiner(an.rules.Randomized())
    for t, label in enumerate(labels * 3):
        model.update(label, {("good", 1): label, 2: "wrong", "absent": None}, time=t)
    model.save(tmp_path / "model")
    loaded = an.load(tmp_path / "model")
    assert state(loaded) == state(model)
    assert loaded.predict({2: "wrong", ("good", 1): ("new", 0), "absent": None}) == ("new", 0)
    model.update(Path("odd"), [1, 2, 3])
    with pytest.raises(ValueError, match="cannot be saved"):
        model.save(tmp_path / "model")
    assert state(an.load(tmp_path / "model")) == state(loaded)
    assert state(pickle.loads(pickle.dumps(model))) == state(model)


def test_oracles_for_labels():
    y, table = votes(200, 0)
    result = an.Combiner(an.rules.Randomized()).run(y, table)
    assert result.loss == np.mean(result.predictions != y)
    assert result.best_expert.loss == (table != y[:, None]).mean(axis=0).min()
    assert result.equal_weights.loss == pytest.approx(np.mean(table != y[:, None]))
    assert "error rate" in result.summary()


def test_nulls_and_number_types_in_every_library():
    columns = {"a": [1, None, 3], "b": [Decimal("1.5"), Decimal(2), None], "c": [True, None, False]}
    clean = np.array([[1, 1.5, 1], [np.nan, 2, np.nan], [3, np.nan, 0]])
    expected = an.Combiner().run([1, np.nan, 2], clean).predictions
    nullable = pd.DataFrame(columns).astype({"a": "Int64", "b": "Float64", "c": "boolean"})
    masked = np.ma.array(np.nan_to_num(clean, nan=99), mask=np.isnan(clean))
    tables = [
        pd.DataFrame(columns),
        pl.DataFrame(columns),
        pl.LazyFrame(columns),
        pa.table(columns),
    ]
    for table in [columns, nullable, masked, *tables]:
        assert_same(an.Combiner().run([1, None, 2], table).predictions, expected)
    model = an.Combiner().fit([1.0], clean[:1])
    assert model.predict(masked[1]) == model.predict(nullable.iloc[1]) == 2


def test_a_column_of_dates_is_the_time_and_comes_back():
    y, table = forecasts(20, 0)
    columns = {"day": days(20).astype("M8[ms]"), **dict(zip(NAMES, table.T, strict=True))}
    expected = an.Combiner().run(y, table).weights
    for frame in (pl.DataFrame(columns), pd.DataFrame(columns)):
        result = pickle.loads(pickle.dumps(an.Combiner().run(y[::-1], frame[::-1])))
        assert type(result.weights) is type(frame)
        assert_same(result.weights["day"].to_numpy(), columns["day"])
        assert_same(result.weights[NAMES].to_numpy(), expected)


def test_dated_inputs_are_matched_by_date():
    (y, table), index = forecasts(20, 0), pd.DatetimeIndex(days(20))
    frame = pd.DataFrame(table, index)
    result = an.Combiner().run(pd.Series(y, index)[::-1], frame)
    assert_same(result.predictions, an.Combiner().run(y, table).predictions)
    with pytest.raises(ValueError, match="2021-03-02 where y has 2021-03-01"):
        an.Combiner().run(pd.Series(y, index), frame.shift(1, freq="D"))


@pytest.mark.parametrize(
    ("settings", "y", "table", "message"),
    [
        ({}, [1, 2], {"a": [1, 2], "b": [1, "x"]}, "forecasts, row 1, column 'b', is 'x'"),
        ({}, ["1", "2"], [[1], [2]], "y, row 0, is '1'"),
        ({}, [1j, 2], [[1], [2]], "y, row 0"),
        ({}, [1, 2], [[1, 2], [2]], "different lengths"),
        ({}, [1, 2], np.empty((2, 0)), "no experts"),
        ({}, [1, 2], None, "forecasts has shape"),
        ({}, [1, 2], pd.DataFrame([[1, 2]] * 2, columns=["a", "a"]), "'a' twice"),
        ({}, [1, 2], {"a": [1, 1e200]}, "row 1, column 'a', is 1e.200.*1e60"),
        ({"loss": "percentage"}, [1, 0], [[1], [2]], "y, row 1, is 0.0"),
        ({"loss": "log"}, [1, 0], [[0.5], [55]], "row 1, column 0, is 55.0.*probabilities"),
        ({"prior": [1, 1]}, [1], [[1, 2, 3]], "3 columns; give 2"),
        ({"rule": an.rules.Ridge()}, [1], np.ones((1, 50_000)), "at most 2000 experts"),
        ({}, [1], np.ones((1, 100_001)), "at most 100000"),
    ],
)
def test_bad_data_is_named(settings, y, table, message):
    with pytest.raises(ValueError, match=message):
        an.Combiner(**settings).run(y, table)


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"rule": "mlpoly"}, "rule is"),
        ({"loss": "huber"}, "loss is 'huber'"),
        ({"loss": "pinball", "quantile": 95}, "quantile is 95"),
        ({"quantile": 0.9}, "pinball"),
        ({"rule": an.rules.Ridge(), "loss": "absolute"}, "squared loss"),
        ({"prior": [1, 0]}, "prior"),
        ({"max_history": 0}, "max_history"),
    ],
)
def test_bad_settings_are_named(settings, message):
    with pytest.raises(ValueError, match=message):
        an.Combiner(**settings)


def test_explain_and_repr():
    model = an.Combiner().fit([10.0], {"arima": [10.5], "naive\x1b": [14.0]})
    assert repr(model) == "Combiner(rule=MLPoly(), loss='squared') after 1 rows"
    assert repr(model.explain({"arima": 11, "naive\x1b": None})).splitlines() == [
        "Prediction 11.0",
        "  arima         100.0%  11.0",
        "  'naive\\x1b'     0.0%  absent",
    ]


@pytest.mark.parametrize("rule", [an.rules.MLPoly(), an.rules.Ridge()], ids=repr)
def test_plots_show_names_as_text(rule):
    y, table = forecasts(50, 0, experts=3)
    frame = pd.DataFrame(table, pd.period_range("2020-01", periods=50, freq="M"))
    model = an.Combiner(rule)
    result = model.run(y, frame.set_axis([r"$\bad$", "_hidden", "plain"], axis=1))
    ax = result.plot(Figure().subplots())
    assert len(ax.get_legend().get_texts()) == 3
    ax.figure.draw_without_rendering()
    model.explain().plot(Figure().subplots()).figure.draw_without_rendering()


def test_the_likeliest_blend_of_many_experts_is_their_log_optimal_portfolio():
    random = np.random.default_rng(0)
    y = random.random(300) < 0.4
    chances = np.clip(0.4 + 0.2 * y[:, np.newaxis] + random.normal(0, 0.3, (300, 400)), 0, 1)
    best = an.log_optimal(np.where(y[:, np.newaxis], chances, 1 - chances), check=False)
    found = an.Combiner(loss="log").run(y, chances).best_convex
    assert found.loss == pytest.approx(-best.growth_rate, abs=1e-7)


def test_a_call_without_a_delay_uses_the_outcomes_that_a_run_held_back():
    y, table = forecasts(41, 0)
    delayed, flushed = (an.Combiner().fit(y[:40], table[:40], delay=5) for _ in range(2))
    before = state(delayed)
    assert delayed.predict(table[40]) == flushed.run(y[40:], table[40:]).predictions[0]
    assert state(delayed) == before
    assert delayed.predict(table[40]) != delayed.run(y[40:], table[40:], delay=5).predictions[0]


def test_the_best_blend_is_found_where_it_cancels_nearly_all_the_error():
    for seed in range(100):
        random = np.random.default_rng(seed)
        y, common = (
            random.normal(size=40),
            random.normal(size=(40, 2)) @ random.normal(size=(2, 20)),
        )
        table = y[:, np.newaxis] + common + 1e-8 * random.normal(size=(40, 20))
        assert an.Combiner(loss="absolute").run(y, table).best_convex.loss < 1e-8
