"""The estimators' defaults beside scikit-learn's k-NN, on tables that ship with scikit-learn."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
from sklearn import datasets, neighbors
from sklearn.model_selection import GridSearchCV, KFold, cross_val_predict
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from analogon import estimators
from harness import Row, main

TABLES = {
    "diabetes": ("Regressor", lambda: datasets.load_diabetes(return_X_y=True, scaled=False)),
    "Friedman 1": ("Regressor", lambda: datasets.make_friedman1(1000, noise=1, random_state=0)),
    "Friedman 2": ("Regressor", lambda: datasets.make_friedman2(1000, noise=100, random_state=0)),
    "wine": ("Classifier", lambda: datasets.load_wine(return_X_y=True)),
    "breast cancer": ("Classifier", lambda: datasets.load_breast_cancer(return_X_y=True)),
    "digits": ("Classifier", lambda: datasets.load_digits(return_X_y=True)),
}


def error(model: object, kind: str, X: np.ndarray, y: np.ndarray) -> float:
    """Over three folds: the share of wrong labels, or the squared error over the variance."""
    found = cross_val_predict(model, X, y, cv=KFold(3, shuffle=True, random_state=0))
    return np.mean(found != y) if kind == "Classifier" else np.mean((found - y) ** 2) / y.var()


def rows(data: Path) -> Iterator[Row]:
    for name, (kind, load) in TABLES.items():
        X, y = load()
        plain = getattr(neighbors, "KNeighbors" + kind)()
        tuned = GridSearchCV(plain, {"n_neighbors": [1, 3, 5, 10, 20, 40]})
        peer = error(make_pipeline(StandardScaler(), tuned), kind, X, y)
        for method in ("Neighbors", "Kernel", "Partition", "Sieve"):
            ours = error(getattr(estimators, method + kind)(), kind, X, y)
            yield Row(f"{name}, {method}", ours, "scaled k-NN, grid search", peer, unit="")


if __name__ == "__main__":
    main(rows)
