"""A changing universe, and quotes that are wrong."""

import copy
import math

import numpy as np
import pandas as pd
import polars as pl
import pytest

import analogon as an
from support.markets import bouncing, noise, prices_of, replay
from support.subject import state


@pytest.fixture(params=["auto", "nearest", "partition"])
def experts(request):
    return request.param


@pytest.fixture
def prices():
    dates = pd.bdate_range("2020-01-01", periods=121)
    return pd.DataFrame(prices_of(bouncing(120)), dates, list("abcd"))


def test_the_three_kinds_of_quote_agree(prices):
    result = an.Portfolio(fee=0.001).run(prices=prices)
    assert result.weights.index.equals(prices.index[1:])
    relatives = (prices / prices.shift()).iloc[1:]
    assert an.Portfolio(fee=0.001).run(relatives=relatives).wealth.equals(result.wealth)
    returns = an.Portfolio(fee=0.001).run(returns=relatives - 1)
    np.testing.assert_allclose(returns.wealth, result.wealth, rtol=1e-9)


@pytest.mark.parametrize("factor", [1e-12, 1e12])
def test_the_currency_does_not_matter(prices, factor):
    expected = an.Portfolio().run(prices=prices).wealth
    np.testing.assert_allclose(
        an.Portfolio().run(prices=prices * factor).wealth, expected, rtol=1e-6
    )


@pytest.mark.parametrize("name", ["auto", "kernel", "nearest", "correlation", "partition"])
def test_a_late_listing_changes_nothing_before_it(prices, name):
    prices.iloc[:60, 1] = np.nan
    result = an.Portfolio(name, fee=0.001).run(prices=prices)
    without = an.Portfolio(name, fee=0.001).run(prices=prices.drop(columns="b"))
    assert (result.weights["b"].iloc[:60] == 0).all()
    np.testing.assert_allclose(result.wealth.iloc[:60], without.wealth.iloc[:60], rtol=1e-6)
    assert an.Portfolio(name).run(prices=prices).weights["b"].iloc[60:].max() > 0.1


def test_an_asset_missing_from_the_first_relatives_gets_no_weight():
    x = bouncing(30)
    x[:10, 2] = np.nan
    assert (an.Portfolio().run(relatives=x).weights[:11, 2] == 0).all()


@pytest.mark.parametrize(
    "options", [{}, {"fee": 0.002}, {"max_weight": 0.4, "rule": an.rules.MLPoly()}]
)
def test_a_halted_position_is_frozen_until_it_trades_again(prices, experts, options):
    halted = prices.copy()
    halted.iloc[50:60, 0] = np.nan
    result = an.Portfolio(experts, **options).run(prices=halted)
    weights, x = result.weights.to_numpy(), result.relatives.to_numpy()
    assert (x[49:59, 0] == 1).all()
    assert x[59, 0] == prices["a"].iloc[60] / prices["a"].iloc[49]
    drifted = weights[49:59, 0] / (weights * x).sum(axis=1)[49:59]
    assert drifted.min() > 0
    np.testing.assert_allclose(weights[50:60, 0], drifted, rtol=1e-9)
    np.testing.assert_allclose(weights.sum(axis=1), 1)
    np.testing.assert_allclose(result.wealth, replay(weights, x, options.get("fee", 0))[0])


@pytest.mark.parametrize("delisted", [{"c": -0.4}, -0.4])
def test_a_delisting_pays_its_final_return_and_frees_the_cash(prices, experts, delisted):
    prices.iloc[30:33, 2] = prices.iloc[80:, 2] = np.nan
    batch = an.Portfolio(experts, fee=0.001)
    result = batch.run(prices=prices, delisted=delisted)
    assert result.relatives["c"].iloc[79] == 0.6
    assert (result.weights["c"].iloc[80:] == 0).all()
    np.testing.assert_allclose(result.weights.sum(axis=1), 1)

    live = an.Portfolio(experts, fee=0.001)
    for row in range(len(prices)):
        live.update(prices=prices.iloc[row], delisted=delisted if row == 80 else None)
    assert state(live) == state(batch)


@pytest.mark.parametrize("delisted", [{"c": -0.4}, -0.4])
def test_a_holiday_delists_nothing(prices, delisted):
    prices.iloc[80:, 2] = prices.iloc[[80, -1]] = np.nan
    found = an.Portfolio().run(prices=prices, delisted=delisted).wealth
    expected = an.Portfolio().run(prices=prices.dropna(how="all"), delisted=delisted).wealth
    assert found[expected.index].equals(expected)
    assert found.iloc[-1] == expected.iloc[-1]


def test_without_delisted_the_position_stays_frozen(prices):
    prices.iloc[20:, 2] = np.nan
    result = an.Portfolio().run(prices=prices)
    money = (result.weights["c"] * result.wealth.shift()).iloc[19:]
    np.testing.assert_allclose(money, money.iloc[0])


def test_a_holiday_is_nothing(prices, experts):
    closed = prices.copy()
    closed.iloc[[0, 40, 41]] = np.nan
    result = an.Portfolio(experts, fee=0.002).run(prices=closed)
    absent = an.Portfolio(experts, fee=0.002).run(prices=closed.dropna())
    assert result.wealth.loc[absent.wealth.index].equals(absent.wealth)
    assert (result.turnover.loc[prices.index[40:42]] == 0).all()
    assert result.yardsticks == pytest.approx(absent.yardsticks)


def test_a_price_of_zero_is_a_total_loss_for_good(prices, experts):
    prices.iloc[10:40, 3], prices.iloc[40:, 3] = 0, np.nan
    result = an.Portfolio(experts).run(prices=prices)
    assert result.weights["d"].iloc[9] > 0
    assert result.relatives["d"].iloc[9] == 0
    assert (result.weights["d"].iloc[10:] == 0).all()
    np.testing.assert_allclose(result.wealth, replay(result.weights, result.relatives, 0)[0])


@pytest.mark.parametrize("zeros", [slice(10, 11), slice(11)], ids=["once", "before a listing"])
def test_a_quote_after_a_zero_is_refused(prices, zeros):
    prices.iloc[zeros, 3] = 0
    model = an.Portfolio().fit(prices=prices[:11])
    before = state(model)
    for call in model.fit, model.run:
        with pytest.raises(ValueError, match=r"column 'd', at 2020-01-16.*missing price"):
            call(prices=prices)
    assert state(model) == before


def test_a_dead_assets_column_may_be_padded_but_not_move():
    x = bouncing(30)
    x[10, 0], x[11:, 0] = 0, 1
    model = an.Portfolio().fit(relatives=x)
    with pytest.raises(ValueError, match="dead"):
        model.update(relatives=[1.01, np.nan, np.nan, np.nan])


def test_ruin_of_the_whole_market_leaves_finite_answers(prices, experts):
    prices.iloc[50:] = 0
    model = an.Portfolio(experts, fee=0.001)
    result = model.run(prices=prices)
    assert (result.wealth.iloc[49:] == 0).all()
    assert (result.drawdown, result.annual_return) == (1, -1)
    assert np.isfinite(result.weights.to_numpy()).all()
    assert model.predict().tolist() == [0] * 4
    assert "nan" not in result.summary()


def test_money_lies_idle_when_the_cap_leaves_nowhere_to_put_it(prices):
    prices.iloc[:30, 1:] = np.nan
    result = an.Portfolio(max_weight=0.3, fee=0.001).run(prices=prices)
    np.testing.assert_allclose(result.weights.iloc[:30], [[0.3, 0, 0, 0]] * 30)
    np.testing.assert_allclose(result.wealth, replay(result.weights, result.relatives, 0.001)[0])


@pytest.mark.parametrize("experts", ["auto", "fast", "partition", "kernel", "correlation"])
@pytest.mark.parametrize("x", [np.ones((60, 3)), np.full((60, 3), 1.01), noise(60, 1)])
def test_a_market_with_no_choice(experts, x):
    result = an.Portfolio(experts, fee=0.001).run(relatives=x)
    assert result.final_wealth == pytest.approx(0.999 * x[:, 0].prod(), rel=1e-9)


def test_one_wild_move_does_not_spoil_what_the_experts_learn():
    def later_growth(x):
        model = an.Portfolio(an.experts.Pooled(), max_move=math.inf).fit(relatives=x[:600])
        before = model.explain().expert_wealth
        model.run(relatives=x[600:])
        return np.log(model.explain().expert_wealth / before)

    x = bouncing(900, 8)
    clean = later_growth(x)
    x[400, 2] = 1e6
    assert (later_growth(x) > 0.8 * clean).all()


def edited(table, value):
    table = table.copy()
    table.iloc[70, 1] = value
    return table


@pytest.mark.parametrize(
    ("kind", "make", "message"),
    [
        ("prices", lambda p, x: edited(p, -3), "column 'b', at 2020-04-08, is -3.*returns="),
        ("prices", lambda p, x: edited(p, 1e4), "column 'b', at 2020-04-08.*max_move"),
        ("prices", lambda p, x: x - 1, "returns="),
        ("prices", lambda p, x: x, "look like relatives"),
        ("returns", lambda p, x: edited(x - 1, -1.5), "column 'b'.*percentages"),
        ("returns", lambda p, x: x, "look like relatives"),
        ("returns", lambda p, x: 100 * (x - 1), "percentages"),
        ("relatives", lambda p, x: x - 1, "look like returns"),
        ("relatives", lambda p, x: p, "look like prices"),
        ("relatives", lambda p, x: p / 100, "look like prices"),
        ("relatives", lambda p, x: edited(x, 11), "11-fold.*max_move"),
    ],
)
def test_a_mix_up_is_named_and_changes_nothing(kind, make, message):
    dates = pd.bdate_range("2020-01-01", periods=200)
    x = pd.DataFrame(noise(200), dates, list("abcd"))
    model = an.Portfolio().fit(relatives=x.to_numpy()[:5])
    before = state(model)
    with pytest.raises(ValueError, match=message):
        model.run(**{kind: make(100 * x.cumprod(), x)})
    assert state(model) == before


def test_one_live_row_of_the_wrong_kind_is_refused():
    model = an.Portfolio().fit(prices=[[50.0, 4, 7]])
    before = state(model)
    for quotes in (
        {"relatives": [0.01, 0.02, 0.0]},
        {"relatives": [5, 4, 7]},
        {"returns": [1.01, 1, 0.99]},
        {"prices": [50, 41, 7]},
    ):
        with pytest.raises(ValueError, match=r"look like|max_move"):
            model.update(**{kind: np.array(row, float) for kind, row in quotes.items()})
    assert state(model) == before


def test_prices_that_start_at_one_or_are_pegged_there_are_prices():
    for seed in range(200):
        an.Portfolio("fast").run(prices=prices_of(noise(60, 1, seed, 0.005)) / 100)
    assert an.Portfolio("fast").run(prices=noise(200, spread=3e-4)).periods == 199


def test_a_delisting_sent_with_old_rows_is_not_lost(prices):
    prices.iloc[70:, 1] = np.nan
    halted, gone = (an.Portfolio().fit(prices=prices, delisted=d) for d in (None, {"b": -0.3}))
    for call, rows in ("run", prices), ("update", prices.iloc[-1]):
        getattr(gone, call)(prices=rows, delisted={"b": -0.3})  # the same job, run twice
        with pytest.raises(ValueError, match=r"column 'b'.*next period"):
            getattr(halted, call)(prices=rows, delisted={"b": -0.3})


def test_a_row_sent_without_its_date_and_then_with_it_counts_once(prices):
    returns = prices.pct_change()[1:]
    model = an.Portfolio().fit(returns=returns[:-2])
    model.update(returns=returns.to_numpy()[-2])
    assert model.run(returns=returns).periods == 1
    assert model.run(returns=returns).periods == 0
    assert model.wealth == an.Portfolio().fit(returns=returns).wealth


def test_a_short_run_takes_its_year_from_the_earlier_dates(prices):
    monthly = prices.set_axis(pd.date_range("2000", periods=len(prices), freq="MS"))
    result = an.Portfolio().fit(prices=monthly[:-1]).run(prices=monthly[-1:])
    assert result.periods_per_year == pytest.approx(12, abs=0.01)


def test_holdings_are_matched_by_name_or_number(prices):
    model = an.Portfolio(fee=0.01).fit(prices=prices.to_numpy())
    named = an.Portfolio(fee=0.01).fit(prices=prices)
    for amounts, by_number, by_name in [
        ([0, 0, 1, 0], {2: 5, 3: 0, 1: 0, 0: 0}, pl.DataFrame({"c": [5]})),
        ([1, 0, 0, 1], {0: 1e308, 3: 1e308}, pd.DataFrame({"d": [1], "a": [1]})),
        ([0, 0, 0, 0], {}, {}),
    ]:
        np.testing.assert_array_equal(model.predict(by_number), model.predict(amounts))
        np.testing.assert_array_equal(named.predict(by_name), model.predict(amounts))


def test_max_move_allows_a_real_jump(prices):
    prices.iloc[70:, 1] *= 15
    assert an.Portfolio(max_move=20).run(prices=prices).relatives["b"].max() > 14


@pytest.mark.parametrize(
    "settings",
    [
        {"fee": 10},
        {"fee": -0.1},
        {"fee": math.nan},
        {"fee": "1%"},
        {"fee": [0.001, 0.7]},
        {"fee": []},
        {"cash": 5},
        {"cash": [0.0001, 0.0002]},
        {"delay": -1},
        {"delay": 65},
        {"delay": 9, "max_history": 16},
        {"rebalance": "daily"},
        {"rebalance": 0},
        {"kelly": 2},
        {"target_volatility": 10},
        {"max_weight": 0},
        {"max_weight": 20},
        {"max_move": 0.5},
        {"max_history": 3},
        {"n_jobs": 0},
        {"semi_log": "yes"},
        {"experts": "best"},
        {"experts": []},
        {"experts": an.experts.Kernel(smooth=True)},
        {"experts": an.experts.Nearest(range(1, 201), range(1, 201))},
        {"rule": "wealth"},
    ],
    ids=lambda settings: next(iter(settings)),
)
def test_a_setting_out_of_range_is_named(settings):
    with pytest.raises(ValueError, match=next(iter(settings))):
        an.Portfolio(**settings)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda p: an.Portfolio().run(p), "name exactly one"),
        (lambda p: an.Portfolio().run(prices=p, returns=p), "name exactly one"),
        (lambda p: an.Portfolio().update(), "name exactly one"),
        (lambda p: an.Portfolio().predict(), "no quote"),
        (lambda p: an.Portfolio(rule=an.rules.Ridge()), "squared loss"),
        (lambda p: an.Portfolio(an.experts.Nearest(300)), "256"),
        (lambda p: an.Portfolio(max_weight=0.2).run(prices=p), "at least 1/4"),
        (lambda p: an.Portfolio(cash=True).run(prices=p.rename(columns={"a": "cash"})), "rename"),
        (lambda p: an.Portfolio().run(prices=p, delisted={"z": 0}), "'z'"),
        (lambda p: an.Portfolio().run(prices=p, delisted={"a": 0}), "quoted in the last row"),
        (lambda p: an.Portfolio().run(prices=p, delisted=-30), "fraction"),
        (lambda p: an.Portfolio().run(prices=np.ones((2, 10_001))), "10000"),
        (lambda p: an.Portfolio().fit(prices=p).predict([0.5, 0.7, -0.2, 0]), "no shorts"),
        (lambda p: an.Portfolio().fit(prices=p).predict({"z": 1}), "'z'"),
        (lambda p: an.Portfolio().fit(prices=p).explain("oracle"), "expert"),
    ],
)
def test_a_wrong_call_says_what_would_work(prices, call, message):
    with pytest.raises(ValueError, match=message):
        call(prices)


def test_a_model_saved_after_its_opening_prices_resumes_exactly():
    prices = prices_of(bouncing(20))
    opened = an.Portfolio(cash=True).fit(prices=prices[:1])
    resumed = copy.copy(opened).run(prices=prices[1:])
    np.testing.assert_array_equal(resumed.weights, opened.run(prices=prices[1:]).weights)
