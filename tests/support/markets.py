"""Simulated markets, and the fee formula written out."""

import numpy as np


def noise(n, assets=4, seed=0, spread=0.02):
    """Independent relatives of mean 1, on which no strategy can expect to gain."""
    return np.exp(np.random.default_rng(seed).normal(-(spread**2) / 2, spread, (n, assets)))


def bouncing(n, assets=4, seed=0, bounce=0.015):
    """Relatives of random walks seen through a bid-ask bounce, so that moves tend to reverse."""
    steps = np.random.default_rng(seed).normal(size=(n + 1, 2, assets))
    return np.exp(0.01 * steps[1:, 0] + bounce * np.diff(steps[:, 1], axis=0))


def prices_of(relatives):
    return 100 * np.vstack([np.ones(relatives.shape[1]), relatives]).cumprod(axis=0)


def replay(weights, relatives, fee, stocks=None):
    """Wealth and turnover by period. Columns from `stocks` on trade for nothing."""
    held, wealth, path, turnover = np.zeros(relatives.shape[1]), 1.0, [], []
    for b, x in zip(np.asarray(weights), np.asarray(relatives), strict=True):
        turnover.append(np.abs(b - held)[:stocks].sum())
        growth = b @ x + (1 - b.sum())
        wealth *= growth * (1 - (fee * np.abs(b - held)[:stocks]).sum())
        path.append(wealth)
        held = b * x / growth
    return np.array(path), np.array(turnover)


def filled(orders, relatives, delay):
    """The weights held when each row's order, fixed in shares, is filled `delay` periods later."""
    weights = []
    for t in range(len(orders)):
        placed = max(t - delay, 0)
        positions = orders[placed] * relatives[placed:t].prod(axis=0)
        weights.append(positions / (positions.sum() + 1 - orders[placed].sum()))
    return np.array(weights)
