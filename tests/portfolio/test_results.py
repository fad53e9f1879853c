"""Figures, live use, explanations and pictures."""

import json
from pathlib import Path

import matplotlib as mpl
import numpy as np
import pandas as pd
import polars as pl
import pytest

import analogon as an
from support.markets import bouncing, noise, prices_of, replay

mpl.use("Agg")
SAVED = Path(__file__).with_name("portfolio_format_1.npz")


@pytest.fixture
def prices():
    dates = pd.bdate_range("2020-01-01", periods=301)
    return pd.DataFrame(prices_of(bouncing(300)), dates, ["a", "$b$", "_c", "d"])


def test_figures_equal_their_definitions():
    x, fee = bouncing(300), 0.002
    result = an.Portfolio(fee=fee).run(relatives=x, periods_per_year=12)
    path = np.concatenate([[1], result.wealth])
    returns = path[1:] / path[:-1] - 1
    assert result.growth_rate == pytest.approx(np.log(path[-1]) / 300)
    assert result.annual_return == pytest.approx(path[-1] ** (12 / 300) - 1)
    assert result.volatility == pytest.approx(returns.std(ddof=1) * 12**0.5)
    assert result.sharpe == pytest.approx(returns.mean() / returns.std(ddof=1) * 12**0.5)
    assert result.drawdown == pytest.approx((1 - path / np.maximum.accumulate(path)).max())
    assert result.fees_paid == pytest.approx((fee * result.turnover * path[:-1]).sum())

    def constant(weights):
        return replay(np.tile(weights, (300, 1)), x, fee)[0][-1]

    assert result.yardsticks == pytest.approx(
        {
            "buy_and_hold": (1 - fee) * x.prod(axis=0).mean(),
            "best_asset": (1 - fee) * x.prod(axis=0).max(),
            "equal_weights": constant(np.full(4, 0.25)),
            "best_constant": constant(an.log_optimal(x).weights),
        }
    )
    even = result.break_even_fee
    assert replay(result.weights, x, even)[0][-1] == pytest.approx(
        (1 - even) * x.prod(axis=0).mean()
    )
    assert result.wealth_at(0.01) == pytest.approx(replay(result.weights, x, 0.01)[0][-1])


def test_the_year_is_taken_from_the_dates(prices):
    assert an.Portfolio("fast").run(prices=prices).periods_per_year == pytest.approx(261, abs=1)
    prices.index = pd.date_range("1990-01-31", periods=301, freq="ME")
    assert an.Portfolio("fast").run(prices=prices).periods_per_year == pytest.approx(12, abs=0.01)


def test_every_summary_states_the_fee(prices):
    assert "no fee" in repr(an.Portfolio().run(prices=prices))
    result = an.Portfolio(fee=0.0025).run(prices=prices)
    assert "a fee of 0.25%" in result.summary()
    figures = json.loads(json.dumps(result.to_dict(), allow_nan=False))
    assert (figures["fee"], figures["periods"]) == (0.0025, 300)
    assert figures["final_wealth"] == result.wealth.iloc[-1]
    assert an.Portfolio(an.experts.BuyAndHold()).run(prices=prices).break_even_fee == 0


def test_a_run_of_no_periods_has_figures(prices):
    result = an.Portfolio().run(prices=prices.iloc[:1])
    assert result.weights.shape == (0, 4)
    assert result.to_dict()["final_wealth"] == 1
    assert "0 periods" in result.summary()


def test_wealth_too_large_for_a_float_keeps_its_figures():
    x = np.tile([[2, 0.5], [0.5, 2]], (700, 1))
    result = an.Portfolio("fast").run(relatives=x)
    assert result.wealth[-1] == np.inf
    assert result.growth_rate == pytest.approx(np.log(2), rel=0.05)
    assert result.to_dict()["final_wealth"] is None
    result.plot().figure.canvas.draw()


def test_a_daily_job_resumes_where_it_stopped(prices, tmp_path):
    whole = an.Portfolio(fee=0.001).run(prices=prices)
    an.Portfolio(fee=0.001).fit(prices=prices.iloc[:296]).save(tmp_path / "model")
    for day in range(296, 299):
        model = an.load(tmp_path / "model")
        assert model.predict().equals(whole.weights.iloc[day - 1])
        model.update(prices=prices.iloc[day])
        model.update(prices=prices.iloc[day])
        model.save(tmp_path / "model")
    rest = model.run(prices=prices.iloc[297:])
    assert rest.periods == 2
    assert rest.capital == pytest.approx(whole.wealth.iloc[-3])
    assert np.isnan(rest.wealth.iloc[0])
    assert rest.wealth.iloc[1:].equals(whole.wealth.iloc[-2:])
    assert model.wealth == whole.final_wealth


def test_a_model_saved_in_format_1_opens_and_predicts_as_it_did():
    x = bouncing(60, 3)
    expected = [0.757180, 0.143886, 0.098933]
    model = an.load(SAVED)
    model.run(relatives=x[40:])
    np.testing.assert_allclose(model.predict(), expected, atol=1e-5)


def test_a_model_of_an_older_format_reports_from_where_it_was_saved():
    model = an.load(SAVED.with_name("portfolio_format_2.npz"))
    capital, x = model.wealth, bouncing(60, 3)
    model.run(relatives=x[40:50])
    since = model.run(relatives=x[50:]).since_start
    assert (since.periods, since.capital) == (20, capital)
    assert since.final_wealth == pytest.approx(model.wealth)
    held = capital * (1 - model.fee) * x[40:].prod(axis=0).mean()
    assert since.yardsticks["buy_and_hold"] == pytest.approx(held)


def test_a_model_saved_in_format_3_opens_and_predicts_as_it_did():
    """It has every family and setting, and was saved between two decisions."""
    model = an.load(SAVED.with_name("portfolio_format_3.npz"))
    x, X = bouncing(80, 3), noise(80, 1)
    result = model.run(relatives=x[61:], X=X[61:], cash_returns=np.full(19, 1e-4))
    np.testing.assert_allclose(model.predict(), [0.471413, 0.175989, 0.164837, 0.187761], atol=1e-5)
    assert result.since_start.periods == 80


def test_weights_come_in_the_kind_last_given(prices):
    model = an.Portfolio(cash=True).fit(prices=prices.iloc[:-3])
    names = [*prices.columns, "cash"]
    assert model.predict().index.tolist() == names
    model.update(prices=prices.iloc[-3].to_dict())
    assert list(model.predict()) == names
    model.run(prices=pl.from_pandas(prices.iloc[-2:-1]))
    assert model.predict().columns == names
    model.update(prices=prices.iloc[-1].to_numpy())
    assert model.predict().shape == (5,)


def test_a_polars_frame_keeps_its_dates(prices):
    result = an.Portfolio().run(prices=pl.from_pandas(prices.reset_index(names="date")))
    assert result.weights.columns == ["date", *prices.columns]
    assert result.weights["date"].to_list() == prices.index[1:].tolist()
    result.plot().figure.canvas.draw()


def test_trades_are_judged_from_the_real_holdings(prices):
    model = an.Portfolio(fee=0.01).fit(prices=prices)
    usual = model.predict()
    np.testing.assert_allclose(model.predict(1e6 * model.holdings), usual, atol=1e-3)
    least = usual.idxmin()
    mine = model.predict(holdings={least: 5000})
    assert mine[least] > usual[least] + 0.2
    assert mine.sum() == pytest.approx(1)
    assert model.predict().equals(usual)

    free = an.Portfolio().fit(prices=prices)
    np.testing.assert_allclose(free.predict({least: 1}), free.predict(), atol=1e-12)


@pytest.mark.parametrize("fee", [0, 0.001])
def test_a_real_holding_that_is_halted_stays(prices, fee):
    prices.iloc[-1, 0] = np.nan
    weights = an.Portfolio(fee=fee).fit(prices=prices).predict([0.7, 0.1, 0.1, 0.1])
    assert weights["a"] == pytest.approx(0.7)
    assert weights.sum() == pytest.approx(1)


@pytest.mark.parametrize("experts", ["nearest", "partition", "fast"])
def test_an_explanation_names_dates_and_what_followed(prices, experts):
    prices.iloc[100] = np.nan
    model = an.Portfolio(experts).fit(prices=prices)
    told = model.explain()
    relatives = (prices.dropna() / prices.dropna().shift()).loc[told.times].to_numpy()
    known = ~np.isnan(told.followed)
    assert len(told.rows) > 0
    assert known.any(axis=1).all()
    np.testing.assert_array_equal(told.followed[known], relatives[known])
    np.testing.assert_allclose(told.expert_weights @ told.proposals, model.predict(), atol=1e-12)
    assert str(told.times[0].date()) in repr(told)
    assert len(told.plot().lines[1].get_xdata()) == len(told.rows)


def test_progress_is_reported():
    calls = []
    an.Portfolio().run(relatives=noise(50), progress=lambda *call: calls.append(call))
    assert calls[-1] == (50, 50)


def test_the_picture_shows_wealth_yardsticks_and_holdings(prices):
    result = an.Portfolio(fee=0.001).run(prices=prices)
    ax = result.plot()
    ax.figure.canvas.draw()
    np.testing.assert_allclose(ax.lines[0].get_ydata(), result.wealth)
    np.testing.assert_allclose(ax.lines[1].get_ydata(), result.yardstick_wealth["buy_and_hold"])
    assert "0.1%" in ax.get_title()
    ours, _, late = (line.get_ydata() for line in ax.figure.axes[1].lines)
    np.testing.assert_allclose(ours, result.wealth / result.yardstick_wealth["buy_and_hold"])
    assert late[-1] == pytest.approx(result.late_wealth / result.yardsticks["buy_and_hold"])
    labels = {text.get_text() for text in ax.figure.axes[2].get_legend().get_texts()}
    assert labels == {"a", r"\$b\$", " _c", "d"}
    best = an.log_optimal(result.relatives)
    assert sum(bar.get_width() for bar in best.plot().patches) == pytest.approx(1)


@pytest.mark.parametrize("growth", [1.001, 1.5, 9, 11, 500, 1e9])
def test_the_wealth_axis_has_several_labels_whatever_the_range(growth):
    ax = an.Portfolio("fast").run(relatives=np.full((50, 2), growth ** (1 / 49))).plot()
    ax.figure.canvas.draw()
    low, high = ax.get_ylim()
    assert (
        len({t.get_text() for t in ax.get_yticklabels() if low <= t.get_position()[1] <= high}) > 2
    )
