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
