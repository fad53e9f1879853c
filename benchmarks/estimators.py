"""The neighbours, kernel and partition estimators beside their peers."""

import warnings
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import numpy as np
from pykdtree.kdtree import KDTree
from scipy.spatial import cKDTree
from sklearn.neighbors import KNeighborsRegressor
from statsmodels.nonparametric.kernel_regression import KernelReg

from analogon._machine import thread_count
from analogon.estimators import KernelRegressor, NeighborsRegressor
from harness import Row, main, seconds

THREADS = thread_count(None)


def problem(rows: int, columns: int, queries: int) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    rng = np.random.default_rng(0)
    X = rng.normal(size=(rows, columns))
    y = np.sin(2 * X[:, 0]) + 0.3 * rng.normal(size=rows)
    return X, y, rng.normal(size=(queries, columns))


def fit_predict(model: Callable, X: np.ndarray, y: np.ndarray, queries: np.ndarray) -> np.ndarray:
    return model().fit(X, y).predict(queries)


def neighbours(rows: int, columns: int) -> Row:
    X, y, queries = data = problem(rows, columns, 5000)
    scan = partial(KNeighborsRegressor, 10, algorithm="brute", n_jobs=THREADS)
    tree = partial(KNeighborsRegressor, 10, algorithm="kd_tree", n_jobs=THREADS)
    peers = {"scikit-learn": partial(fit_predict, scan if columns > 3 else tree, *data)}
    if columns <= 8:  # beyond that the trees take seconds
        peers["SciPy"] = lambda: y[cKDTree(X).query(queries, 10, workers=THREADS)[1]].mean(axis=1)
        peers["pykdtree"] = lambda: y[KDTree(X).query(queries, 10)[1]].mean(axis=1)
    ours = partial(fit_predict, partial(NeighborsRegressor, 10), *data)
    time = seconds(ours, 7)
    np.testing.assert_allclose(ours(), peers["scikit-learn"](), atol=1e-12)
    theirs, peer = min((seconds(work, 2), name) for name, work in peers.items())
    job = f"k-NN, fit and 5,000 queries, n = {rows:,}, d = {columns}"
    return Row(job, time, peer, theirs)


def one_query() -> Row:
    X, y, query = problem(100_000, 3, 1)
    ours, theirs = NeighborsRegressor(10).fit(X, y), KNeighborsRegressor(10).fit(X, y)
    return Row(
        "k-NN, one query, n = 100,000, d = 3",
        seconds(lambda: ours.predict(query), calls=1000),
        "scikit-learn",
        seconds(lambda: theirs.predict(query), calls=100),
    )


def kernels(columns: int) -> Iterator[Row]:
    peer = partial(KernelReg, var_type="c" * columns, reg_type="lc", rng=0)
    X, y, queries = data = problem(5000, columns, 2000)
    yield Row(
        f"Kernel regression, n = 5,000, 2,000 queries, d = {columns}",
        seconds(partial(fit_predict, partial(KernelRegressor, 0.3), *data)),
        "statsmodels",
        seconds(lambda: peer(y, X, bw=[0.3] * columns).fit(queries), 1),
    )
    with warnings.catch_warnings(action="ignore"):  # statsmodels divides by zero as it searches
        yield Row(
            f"Kernel regression, tuned bandwidth, n = 500, d = {columns}",
            seconds(lambda: KernelRegressor().fit(X[:500], y[:500])),
            "statsmodels",
            seconds(lambda: peer(y[:500], X[:500], bw="cv_ls"), 1),
        )


def rows(data: Path) -> Iterator[Row]:
    for shape in ((100_000, 3), (100_000, 8), (20_000, 32)):
        yield neighbours(*shape)
    yield one_query()
    for columns in (1, 2):
        yield from kernels(columns)


if __name__ == "__main__":
    main(rows)
