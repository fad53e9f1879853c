import numpy as np
import pandas as pd
import pytest
import skfolio
from skfolio.model_selection import WalkForward, cross_val_predict, online_predict
from skfolio.optimization import EqualWeighted
from skfolio.pre_selection import DropCorrelated
from sklearn import config_context
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import Pipeline
from sklearn.utils.estimator_checks import check_estimator

import analogon as an
from analogon.adapters.skfolio import PortfolioOptimizer
from support.markets import bouncing


@pytest.fixture
def returns():
    return pd.DataFrame(bouncing(130) - 1, pd.bdate_range("2020-01-01", periods=130), list("abcd"))


def test_it_gives_the_models_next_weights(returns):
    optimizer = PortfolioOptimizer(transaction_costs=0.001, max_weight=0.5).fit(returns)
    expected = an.Portfolio(fee=0.001, max_weight=0.5).fit(returns=returns).predict()
    np.testing.assert_array_equal(optimizer.weights_, expected)
    portfolio = optimizer.predict(returns)
    assert isinstance(portfolio, skfolio.Portfolio)
    assert portfolio.transaction_costs == 0.001
    assert list(portfolio.assets) == list("abcd")


def test_walking_forward_equals_a_backtest(returns):
    expected = an.Portfolio().run(returns=returns).weights.iloc[120:]
    online = online_predict(PortfolioOptimizer(), returns, warmup_size=120, test_size=1)
    walk = WalkForward(test_size=1, train_size=120, expand_train=True)
    for found in (online, cross_val_predict(PortfolioOptimizer(), returns, cv=walk)):
        np.testing.assert_array_equal([each.weights for each in found.portfolios], expected)


def test_costs_are_weighed_from_the_previous_weights(returns):
    optimizer = PortfolioOptimizer(transaction_costs=0.05, previous_weights={"c": 1.0})
    assert optimizer.needs_previous_weights
    assert optimizer.fit(returns).weights_[2] > 0.9
    path = online_predict(optimizer, returns, warmup_size=120, test_size=1)
    assert min(each.weights[2] for each in path.portfolios) > 0.8


def test_it_works_in_a_pipeline_and_a_search(returns):
    with config_context(transform_output="pandas"):
        steps = Pipeline([("drop", DropCorrelated()), ("hold", PortfolioOptimizer())])
        search = GridSearchCV(
            steps, {"hold__experts": ["fast", "nearest"]}, cv=WalkForward(10, 100)
        )
        assert np.isfinite(search.fit(returns).cv_results_["mean_test_score"]).all()


def test_a_refusal_reaches_the_fallback(returns):
    with pytest.raises(ValueError, match="look like relatives"):
        PortfolioOptimizer().fit(returns + 1)
    optimizer = PortfolioOptimizer(fallback=EqualWeighted()).fit(returns + 1)
    assert optimizer.weights_.tolist() == [0.25] * 4


def test_it_passes_the_estimator_checks_that_skfolios_own_optimizer_does():
    """A few checks feed it returns below -1, which it must refuse."""

    def failures(estimator):
        results = check_estimator(estimator, on_fail=None, on_skip=None)
        return {r["check_name"]: r["exception"] for r in results if r["status"] == "failed"}

    theirs = failures(EqualWeighted())
    assert len(theirs) < 5
    for name, error in failures(PortfolioOptimizer(max_move=np.inf)).items():
        assert name in theirs or "a loss of more than everything" in f"{error}{error.__cause__}"


def test_changed_parameters_apply_to_partial_fit(returns):
    changed = {"transaction_costs": {"a": 0.002, "b": 0.001}, "max_weight": 0.3}
    optimizer = PortfolioOptimizer().fit(returns[:120]).set_params(**changed)
    expected = PortfolioOptimizer(**changed).fit(returns)
    np.testing.assert_array_equal(optimizer.partial_fit(returns[119:]).weights_, expected.weights_)
    assert optimizer.model_.fee == (0.002, 0.001, 0, 0)

    path = online_predict(
        PortfolioOptimizer(max_weight=0.3),
        returns,
        warmup_size=120,
        test_size=1,
        entry_rebalancing_params={"max_weight": None},
    )
    entry, *later = (each.weights.max() for each in path.portfolios)
    assert entry > 0.3 + 1e-9 > max(later)


def test_an_inactive_asset_gets_no_weight(returns):
    active = pd.DataFrame(True, returns.index, returns.columns)
    active.iloc[3:125, 2] = False
    held = PortfolioOptimizer(previous_weights=[0.25] * 4)
    absent = returns.where(active)[:125]
    assert PortfolioOptimizer().fit(absent).weights_[2] == 0
    assert held.fit(absent).weights_[2] == pytest.approx(0.25)  # halted, so it cannot be sold
    weights = held.fit(returns[:125], active_mask=active[:125]).weights_
    assert (weights[2], weights.sum()) == (0, pytest.approx(1))
    with config_context(enable_metadata_routing=True):
        path = online_predict(
            held, returns, warmup_size=122, test_size=1, params={"active_mask": active}
        )
    weights = [each.weights[2] for each in path.portfolios]
    assert max(weights[:4]) == 0 < max(weights[4:])


def test_another_solvers_dust_is_no_short(returns):
    def weights(first):
        optimizer = PortfolioOptimizer(transaction_costs=0.01, previous_weights=[first, 0, 0, 1])
        return optimizer.fit(returns).weights_

    np.testing.assert_array_equal(weights(-1e-9), weights(0))
    with pytest.raises(ValueError, match="no shorts"):
        weights(-0.1)


@pytest.mark.parametrize("fallback", [EqualWeighted(), "previous_weights", None])
def test_a_refusal_in_partial_fit_reaches_the_fallback(returns, fallback):
    optimizer = PortfolioOptimizer(fallback=fallback, previous_weights=0.25).fit(returns[:120])
    if fallback is None:
        with pytest.raises(ValueError, match="look like relatives"):
            optimizer.partial_fit(returns[120:] + 1)
        with pytest.warns(UserWarning, match="look like relatives"):
            optimizer.set_params(raise_on_failure=False).partial_fit(returns[120:] + 1)
        assert optimizer.weights_ is None
    else:
        assert optimizer.partial_fit(returns[120:] + 1).weights_.tolist() == [0.25] * 4
    assert optimizer.partial_fit(returns[120:]).fallback_ is None
    assert optimizer.model_.n_rows == 130
