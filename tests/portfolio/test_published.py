"""The six standard markets. They hold only stocks that survived."""

import numpy as np
import pytest

import analogon as an

MARKETS = ["nyse_o", "nyse_n", "tse", "sp500", "msci", "djia"]
YARDSTICKS = {
    "buy_and_hold": [14.50, 18.06, 1.61, 1.34, 0.91, 0.76],
    "best_asset": [54.14, 83.51, 6.28, 3.78, 1.50, 1.19],
    "best_constant": [250.60, 120.32, 6.78, 4.07, 1.51, 1.24],
}
PUBLISHED = {
    "kernel": [1.08e9, 4.64e3, 1.62, 2.24, 2.64, 0.68],
    "nearest": [3.35e11, 6.80e4, 2.27, 3.07, 13.47, 0.88],
    "correlation": [1.48e13, 5.37e5, 3.56, 6.35, 26.10, 0.84],
}


@pytest.mark.parametrize("market", MARKETS)
@pytest.mark.parametrize("experts", PUBLISHED)
def test_published_wealth(real_data, experts, market):
    result, place = an.Portfolio(experts).run(relatives=real_data(market)), MARKETS.index(market)
    assert result.final_wealth == pytest.approx(PUBLISHED[experts][place], rel=0.05)
    for name, figures in YARDSTICKS.items():
        assert result.yardsticks[name] == pytest.approx(figures[place], abs=0.01)


@pytest.mark.parametrize(("fee", "equal", "least"), [(0.001, 3.34, 2100), (0.0025, 3.17, 200)])
def test_the_default_after_fees(real_data, fee, equal, least):
    results = [an.Portfolio(fee=fee).run(relatives=real_data(market)) for market in MARKETS]
    wealth = [[result.final_wealth, result.yardsticks["equal_weights"]] for result in results]
    ours, rebalanced = np.exp(np.log(wealth).mean(axis=0))
    assert ours >= least
    assert rebalanced == pytest.approx(equal, abs=0.01)
