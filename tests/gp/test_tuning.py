"""Tuning finds good kernels with no help, in any units."""

import warnings

import numpy as np
import pytest
from numpy.testing import assert_allclose
from sklearn.gaussian_process import GaussianProcessRegressor
from sklearn.gaussian_process import kernels as theirs
from sklearn.model_selection import KFold, cross_val_score
from threadpoolctl import threadpool_limits

import analogon as an
from analogon.kernels import Linear, Matern, Periodic, SquaredExponential
from support.gp_twin import sample

pytestmark = pytest.mark.filterwarnings("error::UserWarning")


def test_the_motorcycle_data_need_no_arguments(real_data):
    data = real_data("mcycle")
    folds = KFold(5, shuffle=True, random_state=0)
    assert cross_val_score(an.ImpreciseGP(), data[["times"]], data.accel, cv=folds).mean() > 0.7
    gp = an.ImpreciseGP().fit(data.times, data.accel)
    assert 0.9 < data.accel.between(*gp.interval(data.times, observation=True)).mean() < 0.99


@pytest.mark.parametrize(("rows", "inputs"), [(60, 1), (150, 3), (450, 2)])
def test_the_likelihood_is_as_good_as_scikit_learn_s(rows, inputs):
    x, y = sample(rows, rows, inputs)
    ours = an.GaussianProcess(SquaredExponential(), units="raw").fit(x, y)
    with warnings.catch_warnings(action="ignore"), threadpool_limits(1):
        peer = GaussianProcessRegressor(
            1.0 * theirs.RBF(np.ones(inputs)) + theirs.WhiteKernel()
        ).fit(x, y)
    assert ours.log_likelihood_ > peer.log_marginal_likelihood_value_ - 0.01


@pytest.mark.parametrize("inputs", [1, 2])
@pytest.mark.parametrize(
    ("stretch", "offset", "scale", "shift"),
    [(1000, 0, 1, 1e6), (1, 1.7e9, 1, 0), (1e-12, 0, 1e12, 0), (1e12, 0, 1e-12, 5e-12)],
)
def test_the_same_fit_in_other_units(inputs, stretch, offset, scale, shift):
    (x, y), points = sample(1, 70, inputs), 1.4 * sample(2, 25, inputs)[0]
    plain = an.ImpreciseGP().fit(x, y).interval(points)
    moved = an.ImpreciseGP().fit(x * stretch + offset, y * scale + shift)
    assert_allclose(
        (np.array(moved.interval(points * stretch + offset)) - shift) / scale, plain, atol=2e-3
    )


@pytest.mark.parametrize("kernel", [SquaredExponential(1, 1), Matern(1, 1), Linear(1) + Matern()])
def test_a_start_in_the_wrong_units_gives_no_flat_line(kernel):
    x, y = sample(3, 80)
    gp = an.ImpreciseGP(kernel, noise=1e-6).fit(1000 * x, 300 * y + 1e4)
    assert gp.score(1000 * x, 300 * np.sin(2 * x[:, 0]) + 1e4) > 0.99


@pytest.mark.parametrize(("kernel", "rows"), [(SquaredExponential(), 900), (Matern(), 30_000)])
def test_detail_too_fine_for_a_thinned_sample_is_found(kernel, rows):
    random = np.random.default_rng(4)
    x = random.uniform(0, rows / 2, rows)
    gp = an.ImpreciseGP(kernel).fit(x, np.sin(x) + 0.1 * random.normal(size=rows))
    assert gp.score(x, np.sin(x)) > 0.98
    assert gp.noise_ == pytest.approx(0.01, rel=0.3)


def test_idle_inputs_get_long_lengths():
    x = sample(5, 200, 5)[0]
    y = np.sin(2 * x[:, 2]) + 0.1 * np.random.default_rng(0).normal(size=200)
    lengths = np.array(an.ImpreciseGP().fit(x, y).kernel_.length)
    assert np.delete(lengths, 2).min() > 10 * lengths[2]


def test_the_early_stop_on_many_rows_loses_next_to_nothing():
    """Each number of the kernel, and the noise, is moved either way."""
    x, y = sample(0, 2100, 2)
    model = an.GaussianProcess(noise_shape="even", input_scale="linear").fit(x, y)
    numbers = np.array([model.kernel_.variance, *model.kernel_.length, model.noise_])
    for variance, *lengths, noise in numbers * np.exp(0.1 * np.r_[np.eye(4), -np.eye(4)]):
        near = an.GaussianProcess(Matern(variance, lengths), noise=noise, optimize=False).fit(x, y)
        assert near.log_likelihood_ < model.log_likelihood_ + 0.1


def test_a_period_is_found_under_a_trend():
    random = np.random.default_rng(6)
    x = random.uniform(0, 100, 200)

    def truth(x):
        return np.exp(np.sin(2 * np.pi * x / 3.7)) + 0.05 * x

    gp = an.ImpreciseGP(Periodic() + Linear()).fit(x, truth(x) + 0.1 * random.normal(size=200))
    assert gp.kernel_.left.period == pytest.approx(3.7, rel=1e-3)
    assert gp.score(x + 100, truth(x + 100)) > 0.98


def test_what_is_held_stays_as_given():
    x, y = sample(7, 60)
    gp = an.ImpreciseGP(Matern(3.0, 0.37, fixed="length"), noise=0.2, optimize="kernel").fit(x, y)
    assert (gp.kernel_.length, gp.noise_) == (0.37, 0.2)
    assert gp.kernel_.variance < 1
    assert an.ImpreciseGP(noise=0.2).fit(x, y).noise_ < 0.03


def test_kernels_of_a_set_keep_what_they_hold():
    kernels = [Matern(length=length, fixed="length") for length in (0.5, 2)]
    gp = an.ImpreciseGP(kernels).fit(*sample(7, 60))
    assert [kernel.length for kernel, _ in gp.kernels_] == [0.5, 2]


def test_known_noise_for_each_row_discounts_bad_rows():
    x, y = sample(8, 100, noise=0.02)
    noise = np.where(np.arange(100) % 4 == 0, 25.0, 4e-4)
    y[::4] += 5 * np.random.default_rng(0).normal(size=25)
    gp = an.ImpreciseGP().fit(x, y, noise=noise)
    assert gp.score(x, np.sin(2 * x[:, 0])) > 0.999
    assert_allclose(gp.noise_, noise)


@pytest.mark.parametrize("kernel", [Matern(), SquaredExponential()])
def test_data_without_noise_are_interpolated(kernel):
    x, y = sample(9, 60, noise=0)
    between = np.linspace(-1.8, 1.8, 50)
    assert_allclose(
        an.ImpreciseGP(kernel).fit(x, y).predict(between), np.sin(2 * between), atol=1e-3
    )


@pytest.mark.parametrize("void", [1e3, 1e6])
@pytest.mark.parametrize("others", [0, 1])
def test_two_bursts_far_apart_give_no_flat_line(void, others):
    random = np.random.default_rng(0)
    x = random.uniform(0, 10, (200, 1 + others))
    curve = np.sin(x[:, 0])
    x[100:, 0] += void
    gp = an.ImpreciseGP().fit(x, curve + 0.1 * random.normal(size=200))
    assert np.std(gp.predict(x) - curve) < 0.05


@pytest.mark.parametrize("weights", [np.eye(10)[0], np.full(10, 0.5)])
def test_few_rows_of_many_inputs_keep_their_noise(weights):
    random, covered = np.random.default_rng(10), []
    for _ in range(15):
        x = random.normal(size=(350, 10))
        y = x @ weights + random.normal(size=350)
        gp = an.ImpreciseGP().fit(x[:50], y[:50])
        lower, upper = gp.interval(x[50:], observation=True)
        covered.append((lower < y[50:]) & (y[50:] < upper))
        assert gp.noise_ > 0.2
    assert np.mean(covered) > 0.92


def test_few_rows_still_find_the_input_that_matters():
    random = np.random.default_rng(11)
    x = random.normal(size=(50, 10))
    gp = an.ImpreciseGP().fit(x, np.sin(2 * x[:, 0]) + 0.2 * random.normal(size=50))
    assert min(gp.kernel_.length[1:]) > 3 * gp.kernel_.length[0]
