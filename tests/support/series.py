"""Seeded series whose laws are known."""

import numpy as np


def seasonal(n, seed, season=7, noise=0.5):
    """A level near 10, a cycle, and autocorrelated noise."""
    shocks = noise * np.random.default_rng(seed).normal(size=n + 1)
    return 10 + 3 * np.sin(2 * np.pi * np.arange(n) / season) + shocks[1:] + 0.6 * shocks[:-1]


def driven(n, seed):
    """A seasonal series that follows column 0 of its own row and column 1 of the row before."""
    inputs = np.random.default_rng([seed, 1]).normal(size=(n + 1, 2))
    return seasonal(n, seed) + 2 * inputs[1:, 0] + 2 * inputs[:-1, 1], inputs[1:]


def mse(y, forecasts, start=None):
    """The mean squared error from `start` on; by default on the second half."""
    start = len(y) // 2 if start is None else start
    return np.mean((np.asarray(y)[start:] - np.asarray(forecasts)[start:]) ** 2)


def pick(random, choices):
    return choices[random.integers(len(choices))]


def awkward(random, rows):
    """Stretches of unlike kinds and sizes, with gaps and wild values."""
    pieces = []
    for length in np.diff(np.sort([0, rows, *random.integers(0, rows, 2)])):
        t, noise = np.arange(length), random.normal(size=length)
        kinds = [0 * t, t, t % random.integers(2, 15), noise, noise.cumsum(), noise > 1.5]
        size, level = pick(random, [1, 1, 1, 1e-9, 1e9]), pick(random, [0, 0, 5, -1e6])
        pieces.append(level + size * (pick(random, kinds) + pick(random, [0, 0.1]) * noise))
    values = np.concatenate(pieces)
    values[random.random(rows) < pick(random, [0, 0, 0.02])] *= 1e6
    values[random.random(rows) < pick(random, [0, 0, 0.05, 0.7])] = np.nan
    values[: pick(random, [0, 0, 0, 1, 20])] = np.nan
    return values
