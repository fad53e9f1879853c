"""The estimators by method, and seeded problems for them."""

import numpy as np

from analogon import estimators

METHODS = ["neighbors", "gaussian", "epanechnikov", "box", "partition"]
SIEVES = {
    "Regressor": ["spline", "polynomial", "rbf", "network"],
    "Classifier": ["rbf", "polynomial", "tree", "network"],
}
KINDS = list(SIEVES)
LOCAL = [(method, kind) for kind in KINDS for method in METHODS]
EVERY = LOCAL + [(family, kind) for kind in KINDS for family in SIEVES[kind]]


def make(method, kind="Regressor", size=None, **options):
    if method in ("neighbors", "partition"):
        return getattr(estimators, method.title() + kind)(size, **options)
    if method in METHODS:
        return getattr(estimators, "Kernel" + kind)(size, kernel=method, **options)
    return getattr(estimators, "Sieve" + kind)(method, size=size, **options)


def truth(X):
    """Not additive, and not a polynomial."""
    return np.sin(3 * X[:, 0]) * np.cos(2 * X[:, 1])


def problem(rows, kind="Regressor", columns=2, seed=0):
    """Targets with the mean truth(X), or labels with P(1) = (1 + truth(X)) / 2."""
    rng = np.random.default_rng(seed)
    X = rng.uniform(-1, 1, (rows, columns))
    if kind == "Regressor":
        return X, truth(X) + 0.3 * rng.normal(size=rows)
    return X, (rng.uniform(-1, 1, rows) < truth(X)).astype(int)


def answer(model, X):
    """The most detailed prediction that the model makes."""
    return getattr(model, "predict_proba", model.predict)(X)
