"""The local estimators on large and awkward tables, in streams and on two threads (Linux)."""

import pickle
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
import polars as pl

from analogon.estimators import (
    KernelRegressor,
    NeighborsClassifier,
    NeighborsRegressor,
    PartitionRegressor,
    SieveClassifier,
    SieveRegressor,
)
from harness import Row, main, seconds, with_peak

RNG = np.random.default_rng(0)
TABLES = {
    "1,000 x 4": lambda: RNG.normal(size=(1000, 4)),
    "100,000 x 4": lambda: RNG.normal(size=(100_000, 4)),
    "1,000,000 x 1": lambda: RNG.normal(size=(1_000_000, 1)),
    "1,000,000 x 4": lambda: RNG.normal(size=(1_000_000, 4)),
    "1,000,000 x 3, 125 distinct rows": lambda: RNG.integers(0, 5, (1_000_000, 3)) * 1.0,
    "50,000 x 20, binary": lambda: RNG.integers(0, 2, (50_000, 20)) * 1.0,
    "3,000 x 500": lambda: RNG.normal(size=(3000, 500)),
}


def targets(X: np.ndarray) -> np.ndarray:
    return np.sin(2 * X[:, 0]) + 0.3 * RNG.normal(size=len(X))


def rows(data: Path) -> Iterator[Row]:
    for name, draw in TABLES.items():
        X = draw()
        y, queries = targets(X), X[:1000] + 0.01
        for model in NeighborsRegressor(), KernelRegressor(), PartitionRegressor():
            method = type(model).__name__.removesuffix("Regressor")
            fit = with_peak(f"{name}: {method}", partial(model.fit, X, y))
            asking = seconds(partial(model.predict, queries), 1)
            yield Row(f"{fit.job}; queries {asking * 1e3:.3g} ms", fit.ours)


def interfaces(data: Path) -> Iterator[Row]:
    X = RNG.normal(size=(100_000, 4))
    y = targets(X)
    labels = np.argsort(np.argsort(X[:, 0])) // 100
    voter = NeighborsClassifier()
    yield with_peak("100,000 x 4, 1,000 classes: tuned fit", partial(voter.fit, X, labels))
    yield Row("  1,000 queries", seconds(partial(voter.predict, X[:1000])))

    def stream(model: NeighborsRegressor) -> None:
        for i in range(50_000):
            model.partial_fit(X[i : i + 1], y[i : i + 1])

    for model in NeighborsRegressor(10), NeighborsRegressor():
        time = seconds(partial(stream, model), 1) / 50_000
        yield Row(f"{model!r}.partial_fit, mean of 50,000 single rows", time)

    for frame in pd.DataFrame(X, columns=list("abcd")), pl.DataFrame(X, list("abcd")):
        library = type(frame).__module__.partition(".")[0]
        model = NeighborsRegressor(10)
        yield Row(f"100,000 x 4, {library}: fit", seconds(partial(model.fit, frame, y)))
        yield Row("  one query", seconds(partial(model.predict, frame[:1]), calls=100))
    yield Row("100,000 x 4: pickle and load", seconds(lambda: pickle.loads(pickle.dumps(model))))

    for model, queries in (NeighborsRegressor(10), X), (KernelRegressor(0.3), X[:2000]):
        name, predict = repr(model), partial(model.fit(X, y).predict, queries)
        model.n_jobs = 1
        one = seconds(predict, 3)
        model.n_jobs = 2
        yield Row(f"{name}.predict, two threads", seconds(predict, 3), "one thread", one)


def sieves(data: Path) -> Iterator[Row]:
    for shape in (1000, 4), (10_000, 4), (1000, 50):
        X = RNG.normal(size=shape)
        y = targets(X)
        for model, outcomes in (SieveRegressor(), y), (SieveClassifier(), y > 0):
            job = f"{shape[0]:,} x {shape[1]}: {model!r}.fit"
            yield with_peak(job, partial(model.fit, X, outcomes))


if __name__ == "__main__":
    main(rows)
