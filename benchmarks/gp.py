"""Gaussian processes beside scikit-learn, celerite2 and LAPACK itself."""

import warnings
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import celerite2
import numpy as np
import pandas as pd
import polars as pl
from scipy.linalg import blas, lapack
from sklearn.gaussian_process import GaussianProcessRegressor
from sklearn.gaussian_process.kernels import RBF, WhiteKernel
from sklearn.model_selection import KFold, cross_val_score

import analogon as an
from analogon.kernels import Matern, Periodic, SquaredExponential
from harness import Row, main, seconds, with_peak

PEER = "scikit-learn"


def surface(n: int, d: int, seed: int = 0) -> tuple[np.ndarray, np.ndarray]:
    random = np.random.default_rng(seed)
    x = random.uniform(-3, 3, (n, d))
    y = np.sin(2 * x[:, 0]) + np.cos(x[:, 1:3]).prod(axis=1) + 0.1 * random.normal(size=n)
    return x, y


def ours(kernel: an.kernels.Kernel | None = None, **settings: object) -> an.ImpreciseGP:
    kernel = kernel or SquaredExponential(1, 1)
    return an.ImpreciseGP(kernel, noise=0.01, optimize=False, **settings)


def theirs() -> GaussianProcessRegressor:
    return GaussianProcessRegressor(RBF(1.0), alpha=0.01, optimizer=None)


def lapack_seconds(x: np.ndarray, points: np.ndarray) -> float:
    """The Cholesky factorisation and the triangular solve alone, in place."""
    kernel, times = SquaredExponential(1, 1), []
    gram, cross = kernel(x) + 0.01 * np.eye(len(x)), kernel(points, x)
    for _ in range(3):
        a, b = gram.copy().T, cross.copy().T
        factorise = partial(lapack.dpotrf, a, lower=1, overwrite_a=1, clean=0)
        solve = partial(blas.dtrsm, 1.0, a, b, lower=1, overwrite_b=1)
        times.append(seconds(factorise, 1) + seconds(solve, 1))
    return min(times)


def fixed_kernel(n: int, d: int, lapack: bool = False) -> Iterator[Row]:
    (x, y), points = surface(n, d), surface(1000, d, 1)[0]
    job = f"Fit and 1,000 predictions with bounds, n = {n:,}, d = {d}"
    time = seconds(lambda: ours().fit(x, y).interval(points), 3)
    peer = seconds(lambda: theirs().fit(x, y).predict(points, return_std=True), 2)
    yield Row(job, time, PEER, peer)
    if lapack:
        yield Row(job, time, "LAPACK alone", lapack_seconds(x, points))
        alone = seconds(lambda: ours(n_jobs=1).fit(x, y).interval(points), 3)
        yield Row(job, time, "one thread", alone)


def tuned(n: int, d: int) -> Iterator[Row]:
    """Both maximise the same likelihood: zero mean, a length for each input, a shared noise."""
    x, y = surface(n, d)
    model = an.GaussianProcess(SquaredExponential(), units="raw")
    peer = GaussianProcessRegressor(1.0 * RBF(np.ones(d)) + WhiteKernel())
    with warnings.catch_warnings(action="ignore"):
        # Small fits get more rounds, to outlast the BLAS threads that spin after the last job.
        rounds = 100 if n < 100 else 3
        time = seconds(lambda: model.fit(x, y), rounds)
        other = seconds(lambda: peer.fit(x, y), rounds)
    yield Row(f"Fit with tuning, n = {n:,}, d = {d}", time, PEER, other)
    gain = model.log_likelihood_ - peer.log_marginal_likelihood_value_
    yield Row("Its log likelihood, less the peer's", round(gain, 3) + 0.0, unit="")


def one_more_point() -> Iterator[Row]:
    x, y = surface(2100, 3)
    model, rows = ours().fit(x[:2000], y[:2000]), zip(x[2000:], y[2000:], strict=True)
    time = seconds(lambda: model.update(*next(rows)), 5, 20)
    refit = seconds(lambda: theirs().fit(x[:2001], y[:2001]), 3)
    yield Row("One more point at n = 2,000", time, f"{PEER} refit", refit)


def long_line() -> Iterator[Row]:
    x, y = surface(1_000_000, 1)
    order, model = np.argsort(x[:, 0]), ours(Matern(1, 0.5, nu=1.5))
    rising, values = x[order, 0], y[order]

    def celerite(t: np.ndarray, seen: np.ndarray) -> float:
        process = celerite2.GaussianProcess(celerite2.terms.Matern32Term(sigma=1, rho=0.5))
        process.compute(t, diag=0.01)
        return process.log_likelihood(seen)

    def celerite_unsorted() -> float:
        order = np.argsort(x[:, 0])
        return celerite(x[order, 0], y[order])

    job = "Matern 3/2 on one input, n = 1,000,000: fit and likelihood"
    time = seconds(lambda: model.fit(rising, values).log_likelihood_, 3)
    yield Row(job, time, "celerite2", seconds(lambda: celerite(rising, values), 3))
    time = seconds(lambda: model.fit(x, y).log_likelihood_, 3)
    yield Row("The same, shuffled", time, "celerite2 after a sort", seconds(celerite_unsorted, 3))
    time = seconds(lambda: model.fit(rising, values).interval(rising), 2)
    yield Row("The same in order, with an interval at every row", time)


def headline(data: Path) -> Iterator[Row]:
    yield from fixed_kernel(4000, 3, lapack=True)
    yield from tuned(1000, 3)
    yield from one_more_point()
    yield from long_line()


def other_sizes(data: Path) -> Iterator[Row]:
    yield from fixed_kernel(50, 3)
    yield from fixed_kernel(500, 50)
    yield from tuned(50, 1)
    yield from tuned(300, 10)

    x, y = surface(500, 3)
    names = ["a", "b", "c"]
    tables = {
        "NumPy": x,
        "pandas": pd.DataFrame(x, columns=names),
        "polars": pl.DataFrame(x, names),
    }
    for name, table in tables.items():
        model, peer, point = ours().fit(table, y), theirs().fit(table, y), table[:1]
        time = seconds(partial(model.interval, point), 5, 50)
        other = seconds(partial(peer.predict, point, return_std=True), 5, 50)
        yield Row(f"One prediction with bounds from {name}, n = 500", time, PEER, other)

    folds, crash = KFold(5, shuffle=True, random_state=0), pd.read_csv(data / "mcycle.csv")
    score = partial(cross_val_score, X=crash[["times"]], y=crash.accel, cv=folds)
    with warnings.catch_warnings(action="ignore"):
        scores = score(an.ImpreciseGP()).mean(), score(GaussianProcessRegressor()).mean()
    yield Row("Held-out R^2 on mcycle, no arguments", round(scores[0], 2), unit="")
    yield Row(f"The same for {PEER}", round(scores[1], 2), unit="")


def growth(data: Path) -> Iterator[Row]:
    def fit(job: str, model: an.ImpreciseGP, n: int, d: int) -> Row:
        return with_peak(f"{job}, n = {n:,}, d = {d}", partial(model.fit, *surface(n, d)))

    for n in 4000, 12_000:
        yield fit("Dense fit, fixed kernel", ours(), n, 3)
    for n, d in (300, 3), (4000, 3), (500, 50), (10_000, 1), (1_000_000, 1):
        yield fit("Default fit with tuning", an.ImpreciseGP(), n, d)
    for n in 20_000, 200_000:
        yield fit("500 inducing points, fixed kernel", ours(solver="inducing"), n, 3)
    yield fit("500 inducing points with tuning", an.ImpreciseGP(solver="inducing"), 30_000, 3)

    x, y = surface(100_000, 1)
    for name, rows in ("20 distinct x", (np.floor(x / 0.3), y)), ("constant y", (x, 0 * y)):
        yield with_peak(f"Default fit, n = 100,000, {name}", partial(an.ImpreciseGP().fit, *rows))
    periodic = an.ImpreciseGP(Periodic() + Matern())
    yield fit("Periodic + Matern with tuning", periodic, 1000, 1)

    for n, d in (50, 1), (1000, 1), (100_000, 1), (500, 2), (500, 5):
        work = partial(an.compare_curves, *surface(n, d), *surface(n, d, 1))
        yield with_peak(f"compare_curves, {n:,} rows a group, d = {d}", work)

    (x, y), subjects = surface(10_000, 1), np.arange(10_000) // 10
    y += np.random.default_rng(0).normal(size=1000)[subjects]
    halves = x[:5000], y[:5000], x[5000:], y[5000:]
    work = partial(an.compare_curves, *halves, subjects=np.split(subjects, 2))
    yield with_peak("compare_curves, 1,000 subjects of 10 rows", work)

    with TemporaryDirectory() as folder:
        path, model = Path(folder) / "model.npz", ours().fit(*surface(4000, 3))
        yield Row("Save, n = 4,000, d = 3", seconds(partial(model.save, path), 2))
        yield Row("Load it", seconds(partial(an.load, path), 2))


def rows(data: Path) -> Iterator[Row]:
    for part in (headline, other_sizes, growth):
        yield from part(data)


if __name__ == "__main__":
    main(rows)
