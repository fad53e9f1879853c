"""The default's evidence, and the figures that tell an edge from luck."""

import json

import numpy as np
import pandas as pd
import pytest
from scipy.stats import norm
from skfolio.datasets import load_sp500_dataset

import analogon as an
from support.markets import bouncing, filled, noise, prices_of, replay


def pure_noise(seed):
    return np.exp(np.random.default_rng(seed).normal(0.0002, 0.02, (750, 20)))


def over_buy_and_hold(result):
    return result.final_wealth / result.yardsticks["buy_and_hold"]


def test_on_pure_noise_the_default_stays_near_buy_and_hold():
    results = [an.Portfolio(fee=5e-4, n_jobs=1).run(relatives=pure_noise(s)) for s in range(40, 55)]
    assert np.median([*map(over_buy_and_hold, results)]) > 0.95
    assert np.median([result.mean_turnover for result in results]) < 0.05
    luckiest = max(results, key=lambda result: result.sharpe)
    assert luckiest.sharpe > 1
    assert luckiest.p_value > 0.05 / len(results)
    assert f"p-value          {luckiest.p_value:.2g}" in luckiest.summary()


def test_on_recent_large_stocks_the_default_stays_near_buy_and_hold():
    result = an.Portfolio(fee=5e-4, n_jobs=1).run(prices=load_sp500_dataset()["2011":])
    assert over_buy_and_hold(result) > 0.8


def test_an_edge_is_taken_up_and_then_given_up():
    x = np.vstack([bouncing(400, 10, bounce=0.006), noise(2000, 10)])
    turnover = an.Portfolio("fast", fee=0.001).run(relatives=x).turnover
    assert turnover[200:400].mean() > 0.5
    assert turnover[-500:].mean() < 0.05


def test_the_gain_from_rebalancing_is_evidence_too():
    x = noise(2000, 3, spread=0.3)
    result = an.Portfolio("fast").run(relatives=x)
    assert result.growth_rate > np.log(x.mean(axis=1)).mean() - 0.005
    assert over_buy_and_hold(result) > 1e10


@pytest.mark.parametrize("experts", ["fast", "olmar"])
def test_the_test_of_luck_keeps_its_level(experts):
    runs = (an.Portfolio(experts).run(relatives=noise(150, 6, seed)) for seed in range(300))
    assert np.mean([result.p_value < 0.05 for result in runs]) <= 0.07


def test_the_comparisons_equal_their_definitions():
    x, fee = bouncing(300, bounce=0.004), 0.001
    result = an.Portfolio("pamr", fee=fee).run(relatives=x)
    held = np.concatenate([[1], result.yardstick_wealth[:, 0]])
    excess = np.diff(result.log_wealth, prepend=0) - np.diff(np.log(held))
    assert result.excess_return == pytest.approx(np.expm1(252 * excess.mean()))
    assert result.p_value == pytest.approx(norm.sf(excess.sum() / np.linalg.norm(excess)))
    for end, chance in zip(result.excess_interval, (0.025, 0.975), strict=True):
        rest = excess - np.log1p(end) / 252
        assert norm.sf(rest.sum() / np.linalg.norm(rest)) == pytest.approx(chance)
    assert result.late_wealth == pytest.approx(replay(filled(result.weights, x, 1), x, fee)[0][-1])
    for column, risk in zip(
        result.yardstick_wealth.T, result.yardstick_risks.values(), strict=True
    ):
        path = np.concatenate([[1], column])
        returns = path[1:] / path[:-1] - 1
        volatility = returns.std(ddof=1) * 252**0.5
        fall = (1 - path / np.maximum.accumulate(path)).max()
        assert risk == pytest.approx((volatility, 252 * returns.mean() / volatility, fall))


def test_every_summary_shows_the_result_a_period_late():
    result = an.Portfolio(fee=5e-4).run(relatives=bouncing(500))
    assert result.p_value < 1e-6
    assert result.late_wealth < result.final_wealth / 10
    assert f"a period late  {result.late_wealth:.4g}" in result.summary()
    assert result.to_dict()["late_wealth"] == result.late_wealth


@pytest.mark.parametrize("max_history", [None, 32])
def test_a_resumed_job_reports_since_its_start(max_history, tmp_path):
    prices = pd.DataFrame(prices_of(bouncing(200)), pd.bdate_range("2020", periods=201))
    prices.iloc[50] = prices.iloc[80:90, 1] = np.nan
    model = an.Portfolio(fee=0.001, cash=1e-4, max_history=max_history)
    whole = model._fresh().run(prices=prices)
    model.fit(prices=prices[:-1]).save(tmp_path / "model")
    last = an.load(tmp_path / "model").run(prices=prices[-1:])
    expected = whole.this_run.to_dict()
    del expected["yardsticks"]["best_constant"], expected["yardstick_risks"]["best_constant"]
    found = json.loads(json.dumps(last.to_dict(), allow_nan=False))["since_start"]
    for name in "final_wealth", "late_wealth", "drawdown", "p_value", "fees_paid", "yardsticks":
        assert found[name] == pytest.approx(expected[name])
    for name in "annual_return", "sharpe", "break_even_fee":
        assert found[name] == pytest.approx(expected[name], rel=0.02)
    assert last.summary().startswith("Backtest of 200 periods")
    assert "This run         1 period" in last.summary()
    assert "Annual return    too soon to say" in last.this_run.summary()
