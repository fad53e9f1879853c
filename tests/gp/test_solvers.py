"""The three solvers against one another and against plain algebra; gradients; updates."""

import subprocess
import sys
from copy import deepcopy

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import analogon as an
from analogon._gp import lapack
from analogon.kernels import Linear, Matern, Periodic, SquaredExponential
from support.gp_twin import covariance, restricted_likelihood, sample

MIXED = Periodic(0.8, (0.9, 1.4), 1.9) * (
    SquaredExponential(1.2, 2.0) + Matern(0.5, 0.7, 0.5, inputs=1)
) + Linear(0.3, (1.1, 0.6), 0.2)


def fixed(kernel, model=an.ImpreciseGP, **settings):
    return model(kernel, **{"noise": 0.05, "optimize": False} | settings)


@pytest.mark.parametrize("nu", [0.5, 1.5, 2.5])
@pytest.mark.parametrize("rows", [1, 2, 32, 33, 150])
def test_state_space_equals_dense(nu, rows):
    x, y = sample(rows, rows)
    x[rows // 2 :] = x[rows // 2 :].round(1)  # ties
    points = np.r_[np.linspace(3, -3, 41), x[:5, 0], x.max(), x.min(), 1e6]
    settings = {"noise": np.linspace(0.01, 0.3, rows), "trend": "linear" if rows > 2 else None}
    quick, dense = (
        fixed(Matern(2, 0.6, nu), solver=s, **settings).fit(x, y) for s in ("auto", "dense")
    )
    assert (quick.solver_, dense.solver_, quick.approximation_) == ("state_space", "dense", None)
    assert_allclose(quick.interval(points), dense.interval(points), atol=1e-9)
    assert quick.log_likelihood_ == pytest.approx(dense.log_likelihood_)
    quick, dense = (
        fixed(Matern(2, 0.6, nu), an.GaussianProcess, solver=s)
        .fit(x, y)
        .predict(points, return_cov=True)[1]
        for s in ("state_space", "dense")
    )
    assert_allclose(quick, dense, atol=1e-10)


@pytest.mark.parametrize(
    "spread",
    [lambda u: u, lambda u: u.round(1), lambda u: np.exp(50 * u), lambda u: 1e-310 * u],
    ids=["even", "tied", "crowded", "subnormal"],
)
def test_shuffled_rows_give_the_fit_of_sorted_ones(spread):
    x, y = sample(0, 40_000)
    x = spread(x[:, 0])
    order = np.argsort(x, kind="stable")
    gp = fixed(Matern(1, 0.1, 0.5), an.GaussianProcess, units="raw")
    assert_array_equal(gp.fit(x, y).predict(x)[order], gp.fit(x[order], y[order]).predict(x[order]))


@pytest.mark.parametrize("rows", [7, 8, 37, 263])
def test_triangular_solves_of_any_shape(rows, each_instruction_set):
    (x, y), points = sample(1, 263, 2), sample(2, rows, 2)[0]
    kernel = Matern(1, 0.3)
    cross = kernel(points, x)
    expected = 1 - (np.linalg.solve(kernel(x) + 0.05 * np.eye(263), cross.T).T * cross).sum(1)
    for settings in ({}, {"solver": "inducing", "inducing": x}):
        gp = fixed(kernel, an.GaussianProcess, **settings).fit(x, y)
        assert_allclose(gp.predict(points, return_std=True)[1] ** 2, expected, atol=1e-6)


def test_dense_across_many_tiles():
    (x, y), points = sample(1, 1601, 2), sample(2, 530, 2)[0]
    kernel = Matern(1, (0.5, 1), 1.5)
    gp = fixed(kernel, an.GaussianProcess, units="raw").fit(x, y)
    cross = kernel(points, x)
    gain = np.linalg.solve(kernel(x) + 0.05 * np.eye(len(x)), cross.T).T
    assert_allclose(gp.predict(points), gain @ y, atol=1e-9)
    assert_allclose(
        gp.predict(points, return_std=True),
        [gain @ y, np.sqrt(1 - (gain * cross).sum(1))],
        atol=1e-9,
    )


def test_inducing_points_give_the_fitc_model_and_say_so():
    (x, y), points, chosen = sample(3, 600, 2), sample(4, 9, 2)[0], sample(5, 20, 2)[0]
    kernel = Matern(1.5, 1.2)
    inverse = np.linalg.inv(covariance(kernel, chosen, chosen))

    def through(a, b):
        return covariance(kernel, a, chosen) @ inverse @ covariance(kernel, chosen, b)

    gram = through(x, x)
    missed = 1 - np.diag(gram).mean() / 1.5
    np.fill_diagonal(gram, 1.55)
    gain = np.linalg.solve(gram, through(x, points)).T
    spread = covariance(kernel, points, points) - gain @ through(x, points)
    settings = {"solver": "inducing", "inducing": chosen, "units": "raw"}
    gp = fixed(kernel, an.GaussianProcess, **settings).fit(x, y)
    assert_allclose(
        gp.predict(points, return_std=True), [gain @ y, np.sqrt(np.diag(spread))], atol=1e-5
    )
    assert_allclose(gp.predict(points, return_cov=True)[1], spread, atol=1e-5)
    gp = fixed(kernel, **settings).fit(x, y)
    assert gp.log_likelihood_ == pytest.approx(
        restricted_likelihood(gram, y, np.ones((600, 1))), abs=1e-3
    )
    assert f"20 inducing points (FITC) miss {100 * missed:.2g}%" in gp.summary()


def test_enough_inducing_points_come_near_the_exact_fit():
    (x, y), points = sample(6, 700, 2), sample(7, 50, 2)[0]
    exact = an.ImpreciseGP(SquaredExponential()).fit(x, y)
    near = an.ImpreciseGP(SquaredExponential(), solver="inducing", inducing=80).fit(x, y)
    assert_allclose(near.predict(points), exact.predict(points), atol=0.01)
    assert near.noise_ == pytest.approx(exact.noise_, rel=0.03)


def nudged(kernel, step):
    """The kernel with each of its tuned numbers in turn multiplied by exp(step)."""
    for place, factor in enumerate(kernel._factors()):
        for name in ("variance", "length", "period"):
            values = np.ravel(getattr(factor, name, ()))
            for unit in np.eye(len(values)):
                changed, moved = deepcopy(kernel), values * np.exp(step * unit)
                setattr(changed._factors()[place], name, moved if len(moved) > 1 else moved.item())
                yield changed


@pytest.mark.parametrize(
    ("kernel", "inputs", "settings"),
    [
        *[(Matern(1.3, 0.8, nu), 1, {"solver": "state_space"}) for nu in (0.5, 1.5, 2.5)],
        *[(Matern(1.3, (0.8, 2.0), nu), 2, {"trend": "linear"}) for nu in (0.5, 1.5, 2.5)],
        (Matern(1.3, 0.8), 1, {"h": [np.cos, np.sin]}),
        (MIXED, 2, {}),
        (MIXED, 2, {"solver": "inducing", "inducing": 15, "trend": "linear"}),
    ],
)
def test_gradients_equal_finite_differences(kernel, inputs, settings, each_instruction_set):
    x, y = sample(8, 263, inputs)

    def value(kernel, noise=0.05):
        return fixed(kernel, noise=noise, **settings).fit(x, y).log_likelihood_

    pairs = zip(nudged(kernel, 1e-5), nudged(kernel, -1e-5), strict=True)
    expected = [(value(up) - value(down)) / 2e-5 for up, down in pairs]
    expected.append((value(kernel, 0.05 + 1e-7) - value(kernel, 0.05 - 1e-7)) / 2e-7)
    with fixed(kernel, **settings).fit(x, y)._state as core:
        assert_allclose(core.gradient(), expected, rtol=1e-5, atol=1e-5)


@pytest.mark.parametrize("order", ["random", "rising", "mostly rising"])
@pytest.mark.parametrize(
    "settings",
    [
        {"solver": "dense"},
        {"solver": "state_space"},
        {"solver": "inducing", "inducing": np.linspace(-2, 2, 12)},
    ],
)
def test_updates_equal_a_fit_of_all_the_rows(settings, order):
    x, y = sample(9, 400)
    noise, points = np.linspace(0.02, 0.1, 400), np.linspace(-3, 3, 20)
    if order != "random":
        x = np.sort(x, axis=0)
    if order == "mostly rising":
        x[[3, 50]] = x[[50, 3]]
    gp = fixed(Matern(1, 0.7), **settings).fit(x[:117], y[:117], noise=noise[:117])
    for row in range(117, 130):
        gp.update(x[row, 0], y[row], noise=noise[row]).predict(points)
    gp.update(x[130:], y[130:], noise=noise[130:]).update(x[:0], y[:0], noise=noise[:0])
    whole = fixed(Matern(1, 0.7), **settings).fit(x, y, noise=noise)
    assert gp.n_samples_ == 400
    assert_allclose(
        gp.interval(points, observation=True), whole.interval(points, observation=True), atol=1e-8
    )
    assert_allclose(gp.predict(points), whole.predict(points), atol=1e-8)
    assert gp.log_likelihood_ == pytest.approx(whole.log_likelihood_)


@pytest.mark.parametrize("settings", [{}, {"solver": "inducing", "inducing": 90}])
def test_results_do_not_depend_on_the_number_of_threads(settings):
    x, y = sample(10, 620, 2)
    one, three = (an.ImpreciseGP(n_jobs=n, **settings).fit(x, y).interval(x) for n in (1, 3))
    assert_array_equal(one, three)


def test_scipy_s_routines_are_lent_only_if_their_signatures_fit():
    assert lapack.LENT
    assert not lapack.fits(lapack._capsules["dpotrf"], "cidi")
    assert not lapack.fits(lapack._capsules["spotrf"], "cidii")


def test_blas_gets_its_threads_back():
    from threadpoolctl import threadpool_info, threadpool_limits

    with threadpool_limits(2, "blas"):
        before = threadpool_info()
        an.ImpreciseGP().fit(*sample(0, 20))
        assert threadpool_info() == before


@pytest.mark.skipif(sys.platform != "linux", reason="reads the peak from /proc")
def test_a_dense_fit_takes_under_1_3_n_squared_doubles():
    code = """
import re, numpy as np, analogon as an
def peak(): return 1024 * int(re.search(r"VmHWM:\\s*(\\d+)", open("/proc/self/status").read())[1])
x = np.random.default_rng(0).normal(size=(3000, 3))
gp = an.ImpreciseGP(an.kernels.SquaredExponential(1, 1), noise=0.1, optimize=False, n_jobs=2)
before = peak()
gp.fit(x, x[:, 0])
print((peak() - before) / (8 * 3000**2))
"""
    assert 0.3 < float(subprocess.check_output([sys.executable, "-c", code])) < 1.3
