"""OLMAR, PAMR, exponentiated gradient, the online Newton step and Cover's portfolio."""

import numpy as np
import pytest
from scipy.optimize import brentq, minimize

import analogon as an
from analogon.experts import OLMAR, PAMR, BuyAndHold, ExponentiatedGradient, OnlineNewton, Universal
from support.markets import bouncing, noise, prices_of


def projected(point):
    cut = brentq(
        lambda c: np.maximum(point - c, 0).sum() - 1, point.max() - 2, point.max(), xtol=1e-14
    )
    return np.maximum(point - cut, 0)


def olmar(b, x, past):
    prices = prices_of(x)
    predicted = prices[-4:].mean(axis=0) / prices[-1]
    spread = predicted - predicted.mean()
    return projected(b + max(0, 1.002 - b @ predicted) / (spread @ spread) * spread)


def pamr(b, x, past):
    spread = x[-1] - x[-1].mean()
    return projected(b - max(0, b @ x[-1] - 0.995) / (spread @ spread) * spread)


def exponentiated_gradient(b, x, past):
    grown = b * np.exp(2 * x[-1] / (b @ x[-1]))
    return grown / grown.sum()


def online_newton(b, x, past):
    gradients = x / (past * x).sum(axis=1, keepdims=True)
    A = np.eye(4) + gradients.T @ gradients
    point = 1.5 * (1 + 1 / 0.5) * np.linalg.solve(A, gradients.sum(axis=0))
    return minimize(
        lambda p: p @ A @ (p / 2 - point),
        b,
        jac=lambda p: A @ (p - point),
        bounds=[(0, 1)] * 4,
        constraints={"type": "eq", "fun": lambda p: p.sum() - 1},
        tol=1e-13,
    ).x


@pytest.mark.parametrize(
    ("grid", "step"),
    [
        (OLMAR(4, 1.002), olmar),
        (PAMR(0.995), pamr),
        (ExponentiatedGradient(2), exponentiated_gradient),
        (OnlineNewton(0.5, 1.5), online_newton),
    ],
    ids=lambda part: getattr(part, "__name__", str(part)),
)
def test_each_step_equals_the_papers_formula(grid, step):
    x = noise(40, spread=0.05)
    weights = an.Portfolio(grid).run(relatives=x).weights
    assert weights[0].tolist() == [0.25] * 4
    for t in range(1, 40):
        np.testing.assert_allclose(weights[t], step(weights[t - 1], x[:t], weights[:t]), atol=1e-5)


def test_covers_wealth_is_the_mean_over_all_constant_portfolios():
    x, shares = noise(100, 2, spread=0.2), (np.arange(2000) + 0.5) / 2000
    wealths = (np.outer(shares, x[:, 0]) + np.outer(1 - shares, x[:, 1])).prod(axis=1)
    wealth = an.Portfolio("universal").fit(relatives=x).wealth
    assert wealth == pytest.approx(wealths.mean(), rel=0.02)
    assert wealth > wealths.max() / 101  # Cover's bound


def test_they_mix_with_other_experts():
    grids = [BuyAndHold(), OLMAR(), PAMR(), ExponentiatedGradient(), OnlineNewton(), Universal(99)]
    told = an.Portfolio(grids).fit(relatives=bouncing(300)).explain()
    assert told.experts[1:3] == ("OLMAR(5, 10)", "PAMR(0.5)")
    assert told.expert_weights[1:3].sum() > 0.8


@pytest.mark.parametrize("grid", [Universal(10**7), OnlineNewton()], ids=str)
def test_a_strategy_too_large_for_the_market_is_refused(grid):
    with pytest.raises(ValueError, match="would keep"):
        an.Portfolio(grid).run(relatives=np.ones((1, 6000)))
