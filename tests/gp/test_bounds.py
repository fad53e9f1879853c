"""Lower and upper values against published figures, brute force and scikit-learn."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.special import ndtr, ndtri
from sklearn.gaussian_process import GaussianProcessRegressor
from sklearn.gaussian_process import kernels as theirs

import analogon as an
from analogon.kernels import Linear, Matern, Periodic, SquaredExponential
from support.gp_twin import (
    Family,
    constant_prior,
    covariance,
    envelope,
    restricted_likelihood,
    sample,
)

POINTS = np.array([[-3.0], [-1.1], [0.3], [2.1], [2.6]])
KERNEL = SquaredExponential(1.3, 0.9)
RAW = {"optimize": False, "units": "raw"}

WORKED = {
    (0.2, 0.9, 1.1, 0.3): (
        (0.5, 0.5),
        [[0.48171178, 0.54401331], [-0.69729611, 0.79393545]],
        [[0.20189094, 0.82383415], [-2.74857690, 2.84521624]],
        [[0.14007705, 0.88564804], [-2.75791919, 2.85455853]],
        [[0.44903604, 0.62106718], [0.12631262, 0.61058740]],
    ),
    (-2.53, -1.83, -1.63, -2.43): (
        (-2.2, 0.1),
        [[-2.25370953, -2.18598669], [-3.42729611, -1.80630155]],
        [[-2.53189307, -1.90616585], [-5.47857690, 0.11550983]],
        [[-2.59400451, -1.84435196], [-5.48791919, 0.12503315]],
        [[0.35256126, 0.53909507], [0.00037547, 0.02589752]],
    ),
}


@pytest.mark.parametrize("y", WORKED)
def test_worked_example(y, each_instruction_set):
    gp = an.ImpreciseGP(SquaredExponential(1, 1), noise=0.01, c=2, **RAW).fit([-1, 0, 0.5, 1.5], y)
    at, (thresholds, *expected) = [-0.5, 3], WORKED[y]
    found = (
        gp.mean_bounds(at),
        gp.interval(at),
        gp.interval(at, observation=True),
        gp.probability_above(at, thresholds),
        gp.variance_bounds(at),
    )
    expected.append([[0.02014497, 0.02038280], [0.95909481, 1.09535285]])
    assert_allclose(np.transpose(found, (0, 2, 1)), expected, rtol=0, atol=1e-8)
    assert gp.log_likelihood_ == pytest.approx(-2.26144243, abs=1e-8)


def assert_envelope(gp, families, noise, threshold, points=POINTS):
    z, posterior = ndtri(0.95), gp.posterior(points)
    pairs = [
        (gp.mean_bounds(points), lambda m, v: m, slice(None)),
        (posterior.variance_bounds(), lambda m, v: v, slice(None)),
        (posterior.interval(0.9), lambda m, v: m - z * np.sqrt(v), 0),
        (posterior.interval(0.9, True), lambda m, v: m + z * np.sqrt(v + noise), 1),
        (
            posterior.probability_above(threshold),
            lambda m, v: ndtr((m - threshold) / np.sqrt(v)),
            slice(None),
        ),
    ]
    for found, value, side in pairs:
        assert_allclose(np.array(found)[side], envelope(families, points, value)[side], atol=1e-7)


@pytest.mark.parametrize("level", [0.0, 0.6, 3.2, -3.2, 9.0, -9.0])
@pytest.mark.parametrize("c", [0.4, 3.0])
def test_constant_prior_in_both_cases_and_with_both_signs(level, c):
    x, y = sample(1, 9)
    gp = an.ImpreciseGP(KERNEL, noise=0.02, c=c, **RAW).fit(x, y + level)
    families = constant_prior(x, y + level, KERNEL, 0.02, c)
    rest = 1 - covariance(KERNEL, POINTS, x) @ np.linalg.solve(families[0].gram(), np.ones(9))
    assert rest.min() < 0 < rest.max()
    assert_envelope(gp, families, 0.02, level + 0.3)


@pytest.mark.parametrize(
    "functions", [[np.cos], [np.cos, lambda x: x, lambda x: -x, lambda x: x + np.cos(x)]]
)
def test_one_function_and_a_finite_set(functions):
    x, y = sample(2, 10)
    h = functions if len(functions) > 1 else functions[0]
    gp = an.ImpreciseGP(KERNEL, noise=0.05, c=1.5, h=h, **RAW).fit(x, y - 2 * x[:, 0])
    families = [Family(x, y - 2 * x[:, 0], KERNEL, 0.05, 1.5, phi) for phi in functions]
    assert_envelope(gp, families, 0.05, 0.2)
    basis = np.hstack([phi(x) for phi in functions[:2]])
    assert gp.log_likelihood_ == pytest.approx(
        restricted_likelihood(families[0].gram(), families[0].y, basis)
    )


def test_trend_covers_every_direction():
    x, y = sample(3, 11)
    y, point = y + 1 + x[:, 0], POINTS[-1:]

    def phi(x):
        return np.column_stack([np.ones(len(x)), x])

    inverse = np.linalg.inv(Family(x, y, KERNEL, 0.05, 2).gram())
    shape = inverse.sum() * np.linalg.inv(phi(x).T @ inverse @ phi(x))
    root = np.linalg.cholesky(shape)
    rest = root.T @ (phi(point) - covariance(KERNEL, point, x) @ inverse @ phi(x))[0]
    angles = np.arctan2(rest[1], rest[0]) + np.linspace(0, 2 * np.pi, 12, endpoint=False)
    families = [
        Family(x, y, KERNEL, 0.05, 2, phi, root @ [np.cos(t), np.sin(t)], shape) for t in angles
    ]
    for trend in ("linear", phi):
        gp = an.ImpreciseGP(KERNEL, noise=0.05, c=2, trend=trend, **RAW).fit(x, y)
        assert_envelope(gp, families, 0.05, 3.0, point)


@pytest.mark.parametrize("units", ["raw", "data"])
def test_a_constant_trend_is_the_default_prior(units):
    x, y = sample(4, 20)
    plain, trend = (
        an.ImpreciseGP(KERNEL, noise=0.1, optimize=False, units=units, trend=trend).fit(x, y + 7)
        for trend in (None, lambda x: 1)
    )
    assert_allclose(trend.interval(POINTS), plain.interval(POINTS))
    assert_allclose(trend.probability_above(POINTS, 7), plain.probability_above(POINTS, 7))


def test_a_linear_trend_follows_any_added_line():
    x, y = sample(4, 30)
    gp = an.ImpreciseGP(KERNEL, noise=0.1, optimize=False, trend="linear")
    before = np.array(gp.fit(x, y).interval(POINTS))
    after = gp.fit(x, y + 1e6 * x[:, 0] - 5).interval(POINTS)
    assert_allclose(after, before + 1e6 * POINTS[:, 0] - 5, rtol=0, atol=1e-7)


def test_data_units_are_the_paper_s_model_of_standardised_y():
    x, y = sample(5, 12)
    y, noise = 40 + 3 * y, np.linspace(0.1, 0.6, 12)
    gp = an.ImpreciseGP(KERNEL, noise=noise, optimize=False).fit(x, y)
    weights = np.linalg.solve(Family(x, y, KERNEL, noise, 1).gram(), np.ones(12))
    origin, scale = weights @ y / weights.sum(), np.sqrt(1.3 + noise.mean())
    kernel = SquaredExponential(1.3 / scale**2, 0.9)
    families = constant_prior(x, (y - origin) / scale, kernel, noise / scale**2, 10)
    threshold = (41 - origin) / scale
    expected = envelope(families, POINTS, lambda m, v: ndtr((m - threshold) / np.sqrt(v)))
    assert_allclose(gp.probability_above(POINTS, 41), expected, atol=1e-7)
    assert_allclose(
        gp.mean_bounds(POINTS), origin + scale * envelope(families, POINTS, lambda m, v: m)
    )
    precise = an.GaussianProcess(KERNEL, noise=noise, optimize=False).fit(x, y)
    assert_allclose(precise.predict(POINTS), gp.predict(POINTS))


def test_a_set_of_kernels_is_the_union_of_their_priors():
    x, y = sample(6, 10)
    entries = [(KERNEL, 0.05), (Matern(0.7, 2.0, nu=1.5), 0.05)]
    gp = an.ImpreciseGP(entries, c=2, **RAW).fit(x, y)
    assert_envelope(gp, [f for k, n in entries for f in constant_prior(x, y, k, n, 2)], 0.05, 0.1)


def test_length_factors_refit_the_rest_and_report_what_is_dropped():
    x, y = sample(7, 80)
    single = an.ImpreciseGP().fit(x, y)
    several = an.ImpreciseGP(length_factors=(0.05, 0.7, 1)).fit(x, y)
    assert_allclose(
        [k.length for k, _ in several.kernels_], single.kernel_.length * np.array([0.05, 0.7, 1])
    )
    assert several.kernels_[1][0].variance < 0.7 * single.kernel_.variance
    assert (several.interval(POINTS).upper >= single.interval(POINTS).upper - 1e-2).all()
    narrowed = several.set_params(likelihood_margin=3).fit(x, y)
    assert (len(narrowed.kernels_), len(narrowed.dropped_kernels_)) == (2, 1)
    assert "2 of 3 kernels" in narrowed.summary()


@pytest.mark.parametrize(
    ("ours", "peer", "inputs"),
    [
        (SquaredExponential(2, (0.7, 1.5, 3)), 2 * theirs.RBF((0.7, 1.5, 3)), 3),
        *[
            (Matern(2, 0.8, nu), 2 * theirs.Matern(0.8, nu=nu), d)
            for nu in (0.5, 1.5, 2.5)
            for d in (1, 2)
        ],
        (Periodic(2, 0.8, 1.7), 2 * theirs.ExpSineSquared(0.8, 1.7), 1),
        (
            (Linear(0.5) + Matern(1, 2)) * SquaredExponential(2, 3),
            (0.5 * theirs.DotProduct(0, "fixed") + theirs.Matern(2, nu=2.5)) * (2 * theirs.RBF(3)),
            2,
        ),
    ],
)
def test_the_precise_process_equals_scikit_learn_s(ours, peer, inputs, each_instruction_set):
    (x, y), points = sample(8, 131, inputs), 1.5 * sample(9, 37, inputs)[0]
    noise = np.linspace(0.01, 0.2, 131)
    gp = an.GaussianProcess(ours, noise=noise, **RAW).fit(x, y + 2)
    other = GaussianProcessRegressor(peer, alpha=noise, optimizer=None).fit(x, y + 2)
    assert_allclose(ours(x, points), peer(x, points), atol=1e-12)
    assert_allclose(gp.predict(points), other.predict(points), atol=1e-9)
    assert_allclose(
        gp.predict(points, return_std=True), other.predict(points, return_std=True), atol=1e-9
    )
    assert_allclose(
        gp.predict(points, return_cov=True)[1], other.predict(points, return_cov=True)[1], atol=1e-9
    )
    assert gp.log_likelihood_ == pytest.approx(other.log_marginal_likelihood_value_)
