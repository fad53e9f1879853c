"""Late and rare trades, fees by asset, cash, exposure, side information and orders."""

import copy
import math

import numpy as np
import pandas as pd
import pytest

import analogon as an
from analogon.experts import BuyAndHold, Correlation, Kernel, Nearest, Partition, Pooled
from support.markets import bouncing, filled, noise, prices_of, replay
from support.subject import state


@pytest.fixture
def prices():
    dates = pd.bdate_range("2020-01-01", periods=201)
    return pd.DataFrame(prices_of(bouncing(200)), dates, list("abcd"))


def live(model, table, kind="prices", **more):
    """Sends the rows one by one, each to a copy of the model so far."""
    for row in range(len(table)):
        model = copy.copy(model)
        model.update(**{kind: table.iloc[row]}, **{k: v.iloc[row] for k, v in more.items()})
    return model


# Delay.


@pytest.mark.parametrize("experts", ["auto", "nearest", "olmar"])
def test_the_bounce_between_bid_and_ask_earns_nothing_a_period_late(experts):
    x = bouncing(1000, 6)
    prompt, late = (an.Portfolio(experts, delay=d, n_jobs=1).run(relatives=x) for d in (0, 1))
    assert prompt.excess_return > 5
    assert late.excess_interval[0] < 0 < late.excess_interval[1]
    assert late.excess_return < 0.1


def test_waiting_orders_do_not_trade_against_the_bounce():
    x = bouncing(3000, 6, bounce=0.03)
    rebalanced = an.Portfolio(an.experts.ExponentiatedGradient(0)).run(relatives=x)
    held = rebalanced.yardsticks["buy_and_hold"]
    assert rebalanced.final_wealth > 5 * held
    assert rebalanced.late_wealth < 1.3 * held
    late = an.Portfolio(BuyAndHold(), fee=0.01, delay=3).run(relatives=x)
    assert late.final_wealth == pytest.approx(0.99 * held)


@pytest.mark.parametrize("delay", [1, 3])
@pytest.mark.parametrize("settings", [{}, {"kelly": 0.5}, {"rebalance": 2}])
def test_orders_are_filled_late_in_the_shares_decided(delay, settings):
    x = bouncing(120)
    result = an.Portfolio("nearest", fee=0.001, delay=delay, **settings).run(relatives=x)
    np.testing.assert_allclose(result.weights, filled(result.decisions, x, delay), atol=1e-12)
    np.testing.assert_allclose(result.wealth, replay(result.weights, x, 0.001)[0])
    later = replay(filled(result.decisions, x, delay + 1), x, 0.001)[0][-1]
    assert result.late_wealth == pytest.approx(later)


@pytest.mark.parametrize("experts", ["auto", "fast", Nearest(1, 0.2), Partition(1, 1)], ids=str)
def test_experts_learn_the_period_that_they_will_hold(experts):
    """A move comes back two periods later, and nothing is to be had in between."""
    steps = np.random.default_rng(0).normal(0, 0.02, (802, 2))
    x = np.exp(steps[2:] - steps[:-2])
    result = an.Portfolio(experts, delay=1, n_jobs=1).run(relatives=x)
    assert result.p_value < 1e-6
    assert result.final_wealth > 10 * an.Portfolio(experts).run(relatives=x).late_wealth


@pytest.mark.parametrize(("delay", "rebalance"), [(2, 1), (0, 4), (1, 4), (5, 2)])
def test_precedents_are_the_stretches_really_held(delay, rebalance):
    x = bouncing(160)
    model = an.Portfolio(Nearest(1, 10), delay=delay, rebalance=rebalance)
    result, told = model.run(relatives=x), model.explain()
    assert len(told.rows) == 10
    for row, followed in zip(told.rows, told.followed, strict=True):
        assert (row + 1 - delay) % rebalance == 0
        np.testing.assert_allclose(followed, x[row + 1 - rebalance : row + 1].prod(axis=0))
    scored = (160 - delay) // rebalance * rebalance + delay
    assert told.expert_wealth[0] == pytest.approx(result.wealth[scored - 1])


@pytest.mark.parametrize("settings", [{"delay": 2}, {"rebalance": 5}, {"kelly": 0.5, "cash": True}])
def test_halts_and_delistings_hold_for_every_way_of_trading(prices, settings):
    prices.iloc[3:12, 0] = prices.iloc[:20, 1] = prices.iloc[80:, 2] = np.nan
    result = an.Portfolio("pamr", **settings).run(prices=prices, delisted=-0.3)
    money = (result.weights["a"] * result.wealth.shift()).iloc[3:12]
    np.testing.assert_allclose(money, money.iloc[0])
    assert (result.weights["b"].iloc[:20] == 0).all()
    assert (result.weights["c"].iloc[80:] == 0).all()
    assert result.weights.sum(axis=1).max() < 1 + 1e-9


# Rebalancing.


@pytest.mark.parametrize(
    ("rebalance", "unit"), [("weekly", "W"), ("monthly", "M"), ("quarterly", "Q")]
)
def test_trades_are_made_at_the_first_close_of_each_stretch(prices, rebalance, unit):
    prices.loc["2020-06-01"] = np.nan  # a holiday that opens a week and a month
    model = an.Portfolio("eg", rebalance=rebalance)
    result = model.run(prices=prices)
    days = prices.dropna().index
    firsts = np.flatnonzero(~days.to_period(unit).duplicated())
    traded = result.turnover[result.turnover > 1e-12].index
    assert traded.equals(days[firsts[firsts + 1 < len(days)] + 1])
    assert state(live(model._fresh(), prices)) == state(model)
    with pytest.raises(ValueError, match="no dates"):
        model.update(prices=prices.to_numpy()[-1])


def test_rare_trades_are_those_of_a_market_with_long_periods():
    x = bouncing(600)
    rare = an.Portfolio(fee=0.001, rebalance=5).run(relatives=x)
    long = an.Portfolio(fee=0.001).run(relatives=x.reshape(120, 5, 4).prod(axis=1))
    np.testing.assert_allclose(rare.weights[::5], long.weights, atol=1e-6)


# Fees and cash.


def test_each_asset_pays_its_own_fee(prices):
    fees = {"d": 0.0, "c": 0.0, "b": 0.04, "a": 0.04, "unused": 0.1}
    model = an.Portfolio(fee=pd.Series(fees))
    result = model.run(prices=prices)
    x, each = result.relatives.to_numpy(), np.array([0.04, 0.04, 0, 0])
    np.testing.assert_allclose(result.wealth, replay(result.weights, x, each)[0])
    held = (1 - each.mean()) * x.prod(axis=0).mean()
    assert result.yardsticks["buy_and_hold"] == pytest.approx(held)
    changes = result.weights.diff().abs().mean()
    assert changes["c"] > 10 * changes["a"]
    assert copy.copy(model).fee == fees
    assert an.Portfolio(fee=each).fit(prices=prices).wealth == model.wealth
    for fee, message in ({"a": 0.1}, "nothing for the asset 'b'"), ([0, 0.1], "each of the 4"):
        with pytest.raises(ValueError, match=message):
            an.Portfolio(fee=fee).run(prices=prices)


def test_a_yearly_rate_of_cash_is_refused(prices):
    for quotes in prices, prices.to_numpy():
        with pytest.raises(ValueError, match=r"cash is 0\.04 a period.*4% a year is 0\.0001"):
            an.Portfolio(cash=0.04).run(prices=quotes)
    with pytest.raises(ValueError, match="a year"):
        live(an.Portfolio(cash=0.04), prices[:2])
    with pytest.raises(ValueError, match=r"cash_returns is about 0\.04"):
        an.Portfolio(cash=True).run(prices=prices, cash_returns=np.full(201, 0.04))
    yearly = prices.set_axis(pd.date_range("1800", periods=201, freq="YS"))
    assert live(an.Portfolio(cash=0.04), yearly[:4]).n_rows == 4
    model = an.Portfolio(cash=0.04).fit(prices=prices.to_numpy(), periods_per_year=1)
    assert model.run(prices=prices.to_numpy()[-1:]).periods_per_year == 1
    assert an.Portfolio(cash=0.04, max_move=math.inf).run(prices=prices).periods == 200


def test_cash_earns_its_series(prices):
    rates = pd.Series(np.linspace(0, 4e-4, 201), prices.index)
    rates.iloc[0] = np.nan  # the opening row is no period
    model = an.Portfolio(cash=True, kelly=0.5)
    result = model.run(prices=prices, cash_returns=rates[::-1])
    np.testing.assert_allclose(result.relatives["cash"], 1 + rates[1:])
    returns = np.expm1(np.diff(result.log_wealth, prepend=0))
    assert result.sharpe == pytest.approx(
        (returns.mean() - rates.mean()) * result.periods_per_year / result.volatility
    )
    assert state(live(model._fresh(), prices[:30], cash_returns=rates)) == state(
        model._fresh().fit(prices=prices[:30], cash_returns=rates[:30])
    )
    for call, message in [
        (lambda: model.run(prices=prices), "with every row"),
        (lambda: model.run(prices=prices, cash_returns=rates / 2), "cash_returns changed"),
        (lambda: model.fit(prices=prices, cash_returns=rates.shift()), "at 2020-01-02, is nan"),
        (lambda: an.Portfolio().run(prices=prices, cash_returns=rates), "cash=True"),
    ]:
        with pytest.raises(ValueError, match=message):
            call()


# Exposure.


@pytest.mark.parametrize("cash", [False, True])
def test_fractional_kelly_holds_that_share_of_the_portfolio(cash):
    x = bouncing(150)
    whole, half = (an.Portfolio(fee=0.001, cash=cash, kelly=kelly) for kelly in (1, 0.5))
    expected, found = (model.run(relatives=x).weights for model in (whole, half))
    np.testing.assert_allclose(found[:, :4], expected[:, :4] / 2)
    np.testing.assert_allclose(found.sum(axis=1), 1 if cash else 0.5)
    np.testing.assert_allclose(half.predict(half.holdings), half.predict(), atol=0.02)


def test_a_volatility_target_is_met_in_calm_and_in_storm():
    x = np.vstack([noise(600, spread=0.02), noise(600, seed=1, spread=0.06)])
    model = an.Portfolio("fast", target_volatility=0.1)
    returns = np.diff(model.run(relatives=x).log_wealth)
    for stretch in returns[50:600], returns[700:]:
        assert stretch.std() * 252**0.5 == pytest.approx(0.1, rel=0.1)
    months = pd.DataFrame(x[600:], pd.date_range("1970", periods=600, freq="MS"), [*"abcd"])
    assert model.fit(relatives=months[:1]).run(relatives=months).volatility == pytest.approx(
        0.1, rel=0.1
    )
    assert state(live(model._fresh(), months[:20], "relatives")) == state(
        model.fit(relatives=months[:20])
    )
    loose = an.Portfolio("fast", target_volatility=2).run(relatives=x[:600])
    np.testing.assert_allclose(loose.weights[5:].sum(axis=1), 1)


# Side information.


def signalled(n=700):
    """A signal, known at the end of a period, tells which assets will lead in the next."""
    signal = np.random.default_rng(1).choice([-1.0, 1.0], n)
    return noise(n) * np.exp(0.008 * np.outer(np.roll(signal, 1), [1, 1, -1, -1])), signal


@pytest.mark.parametrize(
    "experts",
    [
        "auto",
        "fast",
        Pooled(1),
        Nearest(1, 0.2),
        Kernel(1, 0.04),
        Correlation(1, 0.4),
        Partition(1, 1),
    ],
    ids=str,
)
def test_every_matcher_uses_side_information(experts):
    x, signal = signalled()
    blind, told = (an.Portfolio(experts, n_jobs=1).run(relatives=x, X=X) for X in (None, signal))
    assert told.final_wealth > 8 * blind.final_wealth


def test_side_information_has_no_units_and_informs_only_later_periods():
    x, signal = signalled(200)
    expected = an.Portfolio().run(relatives=x, X=signal).weights
    moved = an.Portfolio().run(relatives=x, X=1e9 + 1e6 * signal).weights
    np.testing.assert_allclose(moved, expected, atol=1e-6)
    signal[150:] *= -1
    edited = an.Portfolio().run(relatives=x, X=signal).weights
    np.testing.assert_array_equal(edited[:151], expected[:151])
    assert np.abs(edited[151] - expected[151]).max() > 0.1


def test_side_information_is_matched_by_name_and_date_in_a_daily_job(prices):
    prices, X = prices[:40], pd.DataFrame(noise(40, 2), prices.index[:40], ["vix", "oil"])
    X.iloc[[0, 7, 8], 0] = np.nan
    model = an.Portfolio(delay=1).fit(prices=prices, X=X[::-1])
    first = model._fresh().fit(prices=prices[:5], X=X[:5])
    assert state(live(first, prices, X=X[["oil", "vix"]])) == state(model)
    for call, message in [
        (lambda: model.run(prices=prices), "with every row"),
        (lambda: model.run(prices=prices, X=X[["vix"]]), "lacks the column 'oil'"),
        (lambda: model.run(prices=prices, X=X + 1), "X's column 'oil' changed"),
        (lambda: model.fit(prices=prices, X=X * 1e200), "1e100"),
        (lambda: model.update(prices=prices.iloc[-1], X=X.iloc[-2]), "same date"),
        (lambda: an.Portfolio().fit(prices=prices).run(prices=prices, X=X), "leave it out"),
    ]:
        with pytest.raises(ValueError, match=message):
            call()


# Orders.


@pytest.mark.parametrize("seed", range(40))
def test_orders_are_whole_affordable_and_near_the_weights(seed):
    random = np.random.default_rng(seed)
    fee, lot, least = random.choice([0, 0.002]), random.choice([1, 10]), random.choice([0, 300])
    model = an.Portfolio("pamr" if seed % 2 else "eg", fee=fee, cash=seed % 3 == 0)
    model.run(relatives=bouncing(10, 6, seed))
    shares, quotes = random.integers(0, 900, 6), np.exp(random.uniform(0, 4, 6))
    cash, before = random.choice([0, 5000]), state(model)
    orders = model.orders(shares, quotes, cash, lot=lot, min_trade=least)
    traded = np.abs(orders.trades) * quotes
    assert (orders.trades % lot == 0).all()
    assert (traded[traded > 0] >= least).all()
    np.testing.assert_array_equal(orders.shares, shares + orders.trades)
    assert orders.fees == pytest.approx(fee * traded.sum())
    assert orders.cash == pytest.approx(cash - orders.trades @ quotes - orders.fees)
    wanted = model.predict()[:6] * (shares @ quotes + cash)
    slack = np.maximum(lot * quotes, least).sum() + orders.fees
    assert np.abs(orders.shares * quotes - wanted).max() <= slack
    assert state(model) == before


def test_orders_by_name_leave_a_halted_asset_and_need_its_price(prices):
    prices.iloc[-1, 0] = np.nan
    model, last = an.Portfolio(fee=0.001).fit(prices=prices), prices.ffill().iloc[-1]
    orders = model.orders({"a": 50}, last, 10_000)
    assert orders.trades["a"] == 0
    assert orders.cash < last.max()
    assert "Buy" in repr(orders)
    assert model.orders({}, prices.iloc[-1], 10_000).cash < last.max()
    for shares, quotes, message in [
        ({"a": 50}, prices.iloc[-1], "no price above 0 for 'a'"),
        ({"a": 50}, last.drop("b"), "no price above 0 for 'b'"),
        ({"a": -5}, last, "no shorts"),
        ({}, last, "something to invest"),
    ]:
        with pytest.raises(ValueError, match=message):
            model.orders(shares, quotes)


@pytest.mark.parametrize(
    "settings", [{}, {"cash": True}, {"cash": True, "kelly": 0.5}, {"kelly": 0.5}]
)
def test_a_deposit_is_invested_as_the_model_would(settings):
    model = an.Portfolio(fee=0.002, **settings).fit(relatives=noise(100))
    orders = model.orders([1, 0, 0, 0], [10, 10, 10, 10], 1e6)
    np.testing.assert_allclose(orders.shares / 1e5, model.predict()[:4], atol=0.02)


def test_between_decisions_only_a_newcomer_has_orders(prices):
    model = an.Portfolio("pamr", rebalance=7).fit(prices=prices)
    assert not model.orders({"a": 5, "b": 70}, prices.iloc[-1], 300).trades.any()
    assert model.orders({}, prices.iloc[-1], 1e5).cash < prices.iloc[-1].max()
