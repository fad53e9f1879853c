"""Seeded outcomes and outside forecasts of them."""

import numpy as np


def forecasts(n, seed, experts=5):
    """A level near 10 that moves, and experts with their own bias and noise."""
    random = np.random.default_rng(seed)
    noise = random.normal(size=(n, experts + 1))
    truth = 10 + 2 * np.sin(np.arange(n) / 5)
    bias, spread = np.linspace(0.6, -0.9, experts), np.geomspace(0.3, 3, experts)
    return truth + 0.3 * noise[:, 0], truth[:, None] + bias + spread * noise[:, 1:]


def votes(n, seed, experts=4):
    """Three labels, and classifiers that guess at random more and more often."""
    draws = np.random.default_rng(seed).random((n, 2 * experts + 1))
    labels = np.array(["rain", "snow", "sun"])[(3 * draws[:, : experts + 1]).astype(int)]
    guessing = draws[:, experts + 1 :] < np.linspace(0.2, 0.9, experts)
    return labels[:, 0], np.where(guessing, labels[:, 1:], labels[:, :1])
