"""What a fit learns beside its kernel: the input's scale, uneven noise, subjects and bounds."""

import pickle
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.compose import TransformedTargetRegressor
from sklearn.ensemble import StackingRegressor
from sklearn.model_selection import KFold

import analogon as an
from analogon.kernels import Matern, SquaredExponential
from support.gp_twin import noise_variances, restricted_likelihood, sample, subject_covariance

DOSES = np.repeat([0, *10.0 ** np.arange(-3, 4)], 5)


def response(dose):
    return 100 * dose / (dose + 0.1)


def chicks(seed, count=20):
    """Weights that start alike and fan out, in shuffled rows."""
    random = np.random.default_rng(seed)
    subjects, day = np.divmod(random.permutation(8 * count), 8)
    rates = random.normal(0.25, 0.04, count)
    weight = 41 * np.exp(rates[subjects] * day) + (0.5 + day / 2) * random.normal(size=len(day))
    return day.astype(float), weight, subjects


def kriged(kernel, errors, x, y, points):
    """The mean and variance under a flat prior on the level."""
    inverse, cross = np.linalg.inv(kernel(x) + errors), kernel(points, x)
    level, rest = inverse.sum(0) @ y / inverse.sum(), 1 - cross @ inverse.sum(0)
    variance = np.diag(kernel(points) - cross @ inverse @ cross.T) + rest**2 / inverse.sum()
    return level + cross @ inverse @ (y - level), variance


@pytest.mark.parametrize("grouped", [False, True])
@pytest.mark.parametrize("solver", ["auto", "dense"])
def test_learnt_errors_give_the_results_of_their_dense_covariance(grouped, solver):
    x, y, subjects = chicks(0)
    kernel = Matern(1e4, 5, fixed=("variance", "length"))
    gp = an.ImpreciseGP(kernel, c=1e-9, solver=solver, bounds=(None, None))
    gp.fit(x[:150], y[:150], subjects=subjects[:150] if grouped else None)
    gp.update(x[150:], y[150:], subjects=subjects[150:] if grouped else None)
    points = np.array([-1, 0, 2.5, 7, 9])
    errors, scatter = np.diag(noise_variances(gp, x)), noise_variances(gp, points)
    if grouped:
        errors += subject_covariance(gp, x, x) * (subjects[:, None] == subjects)
        scatter += np.diag(subject_covariance(gp, points, points))
    mean, variance = kriged(gp.kernel_, errors, x, y, points)
    assert_allclose(gp.predict(points), mean, rtol=1e-5)
    assert_allclose(gp.variance_bounds(points).upper[1:4], variance[1:4], rtol=1e-2)
    assert_allclose(gp.noise_at(points), scatter, rtol=1e-6)
    expected = restricted_likelihood(gp.kernel_(x) + errors, y, np.ones((len(x), 1)))
    assert gp.log_likelihood_ == pytest.approx(expected, abs=1e-3)


def test_the_variances_of_subjects_are_found():
    random = np.random.default_rng(1)
    subjects, x = np.repeat(np.arange(1000), 10), random.uniform(0, 1, 10_000)
    levels, slopes = random.normal(size=(2, 1000))[:, subjects]
    y = np.sin(5 * x) + levels + 2 * slopes * x + 0.3 * random.normal(size=len(x))
    gp, points = an.ImpreciseGP().fit(x, y, subjects=subjects), np.array([0.05, 0.5, 0.95])
    assert gp.converged_
    assert_allclose(noise_variances(gp, points), 0.09, rtol=0.15)
    truth = 1 + 4 * np.outer(points, points)
    assert_allclose(subject_covariance(gp, points, points), truth, rtol=0.15)


@pytest.mark.parametrize("grouped", [False, True])
def test_a_new_subject_starts_near_where_the_others_did(grouped):
    x, y, subjects = chicks(2)
    gp = an.ImpreciseGP().fit(x, y, subjects=subjects if grouped else None)
    lower, upper = gp.interval([0, 7], observation=True)
    assert 36 < lower[0] < 40 < 42 < upper[0] < 46
    assert upper[1] - lower[1] > 3 * y[x == 7].std()


@pytest.mark.parametrize("settings", [{"solver": "dense"}, {"solver": "inducing", "inducing": 30}])
def test_each_solver_tunes_uneven_noise_alike(settings):
    x, y, _ = chicks(3)
    expected, found = (an.ImpreciseGP(**given).fit(x, y) for given in ({}, settings))
    assert_allclose(found.noise_at([0, 3, 7]), expected.noise_at([0, 3, 7]), rtol=0.1)


def test_intervals_cover_each_third_of_the_motorcycle_data(real_data):
    data = real_data("mcycle").sort_values("times")
    x, y, inside = data.times.to_numpy(), data.accel.to_numpy(), np.zeros(len(data))
    for train, test in KFold(10, shuffle=True, random_state=0).split(x):
        lower, upper = an.ImpreciseGP().fit(x[train], y[train]).interval(x[test], observation=True)
        inside[test] = (lower <= y[test]) & (y[test] <= upper)
    assert all(0.88 <= third.mean() <= 0.99 for third in np.array_split(inside, 3))


def test_even_noise_and_plain_inputs_are_mostly_left_alone():
    fits = [an.ImpreciseGP().fit(*sample(seed, 80)) for seed in range(40)]
    assert sum("noise changes" in gp.summary() or bool(gp.input_scale_) for gp in fits) <= 2


@pytest.mark.parametrize(("stretch", "offset"), [(1, 0), (1e-9, 0), (-1000, 1e6)])
def test_doses_need_no_transform(stretch, offset):
    y = response(DOSES) + 3 * np.random.default_rng(4).normal(size=len(DOSES))
    gp, between = an.ImpreciseGP().fit(stretch * DOSES + offset, y), 3 * DOSES[:-5:5]
    by_hand = an.ImpreciseGP().fit(np.log10(DOSES + 1e-4), y).predict(np.log10(between + 1e-4))
    error = np.abs(gp.predict(stretch * between + offset) - response(between)).mean()
    assert error < 1.3 * np.abs(by_hand - response(between)).mean()


def test_a_warp_is_the_plain_model_on_warped_inputs():
    y = response(DOSES) + 3 * np.random.default_rng(5).normal(size=len(DOSES))
    gp = an.ImpreciseGP(noise_shape="even").fit(DOSES, y).update(5000, 99)
    origin, unit = gp.input_scale_[0]
    twin = an.ImpreciseGP(gp.kernel_, noise=gp.noise_, optimize=False)
    twin.fit(np.log1p((np.r_[DOSES, 5000] - origin) / unit), np.r_[y, 99])
    assert_allclose(gp.interval([0.5, 70]), twin.interval(np.log1p(np.array([0.5, 70]) / unit)))
    for settings in {"input_scale": "linear"}, {"kernel": SquaredExponential(length=1)}:
        assert not an.ImpreciseGP(**settings).fit(DOSES, y).input_scale_


def test_outcomes_that_cannot_be_negative_get_no_negative_interval():
    random, x = np.random.default_rng(6), np.linspace(0, 10, 60)
    counts = an.ImpreciseGP().fit(x, random.poisson(np.exp(2 - x)))
    assert counts.interval(np.linspace(-30, 30), observation=True).lower.min() == 0
    assert counts.probability_above([9], -0.1, observation=True).lower == 1
    amounts = an.ImpreciseGP().fit(x, random.exponential(size=60))
    assert amounts.interval(np.linspace(-30, 30), observation=True).lower.min() == 0
    assert amounts.update(5, -1).interval([5], observation=True).lower < 0


def test_a_line_that_heads_for_zero_crosses_it():
    x = np.linspace(0, 9, 40)
    y = 10 - x + 0.1 * np.random.default_rng(7).normal(size=40)
    assert an.ImpreciseGP().fit(x, y).predict([12]) == pytest.approx(-2, abs=0.5)
    bounded = an.ImpreciseGP(bounds=(0, None)).fit(x, y)
    assert bounded.predict([12]) == 0
    with pytest.raises(ValueError, match="outside the bounds"):
        bounded.update(12, -2)
    assert bounded.n_samples_ == 40


def study_model():
    day, weight, subjects = chicks(8, 8)
    names = [f"chick {number}" for number in subjects]
    return an.ImpreciseGP(bounds=(0, np.inf)).fit(10**day, weight, subjects=names)


def test_all_that_was_learnt_is_saved(tmp_path):
    gp, points = study_model(), [0, 3, 1e5, 1e9]
    assert gp.input_scale_
    gp.save(tmp_path / "gp")
    twins = an.load(tmp_path / "gp"), pickle.loads(pickle.dumps(gp))
    for model in gp, *twins:
        model.update([50, 500], [60, 80], subjects=["chick 3", "new"])
    for twin in twins:
        assert_array_equal(twin.interval(points, 0.9, True), gp.interval(points, 0.9, True))
        assert twin.summary() == gp.summary()


@pytest.mark.parametrize(
    ("name", "interval"),
    [("imprecise_gp", [[38.86718], [58.53651]]), ("gaussian_process", [[68.24214], [101.02917]])],
)
def test_a_file_of_format_3_loads(name, interval):
    """The first has a warp, subjects and bounds, and the second uneven noise."""
    gp = an.load(Path(__file__).with_name(f"{name}_format_3.npz"))
    assert_allclose(gp.interval([3.0], observation=True), interval, rtol=1e-5)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda gp: gp.update(1, 50), "subjects has 0 values for 1 rows"),
        (lambda gp: gp.update([1, 2], [50, 50], subjects=["a"]), "1 labels for 2 rows"),
        (lambda gp: gp.update([1, 2], [50, 50], subjects=["a", None]), "row 1, is None"),
        (lambda gp: gp.set_params(bounds=(1, 0)).fit([1], [1]), "bounds is"),
        (lambda gp: gp.set_params(input_scale="log").fit([1], [1]), "input_scale is"),
    ],
)
def test_bad_input_is_named_and_changes_nothing(call, message):
    gp = study_model()
    before = gp.summary()
    with pytest.raises(ValueError, match=message):
        call(gp)
    assert gp.summary() == before


def test_a_posterior_can_be_pickled():
    posterior = study_model().posterior(pd.Series([1.0, 1e4], index=["a", "b"]))
    twin = pickle.loads(pickle.dumps(posterior))
    assert twin.interval(observation=True).lower.equals(posterior.interval(observation=True).lower)


@pytest.mark.parametrize("model", [an.ImpreciseGP, an.GaussianProcess])
def test_scikit_learn_s_wrappers_take_a_frame(model):
    x, y = sample(9, 40, 2)
    frame, gp = pd.DataFrame(x, columns=["a", "b"]), model(Matern(1, 1), noise=0.02, optimize=False)
    for wrapper in TransformedTargetRegressor(gp), StackingRegressor([("gp", gp)]):
        assert wrapper.fit(frame, pd.Series(y)).score(frame, y) > 0.9
