"""The three-way test of two curves."""

import pickle
from collections import Counter

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from scipy.stats import chi2, norm

import analogon as an
from analogon.kernels import Linear, Matern, SquaredExponential
from support.gp_twin import chi_squared, constant_prior, restricted_likelihood, sample

SAME, DIFFERENT, UNDECIDED = "no difference found", "different", "undecided"
PAPER = {"kernel": SquaredExponential(1, 0.5), "noise": 0.04, "optimize": False, "units": "raw"}


def groups(seed, first=(-2, 2), second=(-2, 2), bump=0.0, rows=50, curve=lambda x: np.sin(2 * x)):
    random = np.random.default_rng(seed)
    x1, x2 = random.uniform(*first, rows), random.uniform(*second, rows)
    e1, e2 = 0.2 * random.normal(size=(2, rows))
    return x1, curve(x1) + e1, x2, curve(x2) + bump * np.exp(-((x2 - 1.2) ** 2) / 0.32) + e2


def test_worked_example():
    found = an.compare_curves(
        [-1, 0, 0.5, 1.5], [-2.53, -1.83, -1.63, -2.43], [-1, -0.5, 0, 0.5], [-2.3, -2, -1.8, -2.1],
        region=(-1, 3), grid=9, c=2, **PAPER | {"kernel": SquaredExponential(1, 1), "noise": 0.01},
    )  # fmt: skip
    assert_allclose(
        [*found.statistic, found.critical],
        [12.69994005, 14.78696908, 14.06714045],
        rtol=0,
        atol=1e-8,
    )
    assert (found.dof, found.decision, found.precise_decision) == (7, UNDECIDED, DIFFERENT)
    assert_allclose(found.p_value, chi2.sf(found.statistic[::-1], 7))


@pytest.mark.parametrize("seed", range(12))
def test_the_bounds_equal_a_search_over_pairs_of_priors(seed):
    random = np.random.default_rng(seed)
    (x1, y1), (x2, y2) = sample(seed, 6), sample(seed + 50, 5)
    y1, y2 = y1 + random.normal(scale=3), y2 + random.normal(scale=3) * (seed % 2)
    kernel, c = (
        (Matern(1, 1.5), SquaredExponential(0.6, 0.8))[seed % 3 == 0],
        random.uniform(0.3, 6),
    )
    points = np.linspace(-2, 4, 15)[:, None]
    found = an.compare_curves(x1, y1, x2 + 1, y2, grid=points, c=c, **PAPER | {"kernel": kernel})
    first, second = (
        constant_prior(x1, y1, kernel, 0.04, c),
        constant_prior(x2 + 1, y2, kernel, 0.04, c),
    )
    assert_allclose([*found.statistic, found.dof], chi_squared(first, second, points), rtol=1e-6)
    assert found.critical == pytest.approx(chi2.isf(0.05, found.dof))

    last = [
        [f.at(points[-1:])(t) for f in side for t in np.linspace(0, 1, 101)]
        for side in (first, second)
    ]
    (m1, v1), (m2, v2) = (np.array([(m.item(), v.item()) for m, v in side]).T for side in last)
    upper = (m1[:, None] - m2 + norm.isf(0.025) * np.sqrt(v1[:, None] + v2)).max()
    assert found.difference.interval.upper[-1] == pytest.approx(upper, abs=1e-4)


@pytest.mark.parametrize("units", ["raw", "data"])
@pytest.mark.parametrize(
    ("spans", "region", "precise", "imprecise"),
    [
        (((-2, 2), (-2, 2)), (-2, 0), SAME, SAME),
        (((-2, 2), (-2, 2)), (-2, 2), DIFFERENT, DIFFERENT),
        (((-2, 0), (-2, 4)), (-2, 0), SAME, SAME),
        (((-2, 0), (-2, 4)), (-2, 2), SAME, UNDECIDED),
    ],
)
def test_the_paper_s_table(spans, region, precise, imprecise, units):
    runs = [
        an.compare_curves(*groups(s, *spans, bump=1), region, **PAPER | {"units": units})
        for s in range(40)
    ]
    assert sum(run.precise_decision == precise for run in runs) >= 36
    assert sum(run.decision == imprecise for run in runs) >= 32


@pytest.mark.parametrize(
    "settings", [{}, {"kernel": SquaredExponential(1, 0.5), "noise": 0.04, "optimize": False}]
)
@pytest.mark.parametrize("spans", [((-2, 2), (-2, 2)), ((-2, 0), (-2, 4))])
def test_false_positives_stay_below_the_level_on_shifted_data(settings, spans):
    runs = [
        an.compare_curves(
            *groups(seed, *spans, curve=lambda x: np.sin(2 * x) + 20), (-2, 2), **settings
        )
        for seed in range(120)
    ]
    assert sum(run.decision == DIFFERENT for run in runs) <= 6
    assert sum(run.precise_decision == DIFFERENT for run in runs) <= 6


@pytest.mark.parametrize("curve", [lambda x: x, lambda x: np.sin(2 * x)], ids=["line", "sine"])
@pytest.mark.parametrize("rows", [3, 5, 10])
def test_false_positives_stay_below_the_level_on_few_rows(rows, curve):
    runs = [an.compare_curves(*groups(seed, rows=rows, curve=curve)) for seed in range(120)]
    assert sum(run.decision == DIFFERENT for run in runs) <= 6


def test_rows_that_pass_for_small_subjects_keep_some_noise(each_instruction_set):
    found = an.compare_curves(*groups(101, rows=10, curve=lambda x: x))
    assert found.dependence is not None
    assert found.noise[0] > 1e-5
    assert found.p_value.lower > 0.1


def test_two_flat_curves_far_apart_differ_for_both_processes():
    for seed in range(10):
        x1, y1, x2, y2 = groups(seed, curve=np.zeros_like)
        found = an.compare_curves(x1, y1, x2, y2 + 1)
        assert found.decision == found.precise_decision == DIFFERENT
        assert found.precise_statistic == pytest.approx(
            an.compare_curves(x1, y1, x2, y2 + 1, c=1e-9).statistic.lower
        )


def test_few_rows_still_show_a_wide_gap():
    for seed in range(20):
        x1, y1, _, y2 = groups(seed, rows=6, curve=np.zeros_like)
        assert an.compare_curves(x1, y1 + x1, x1, y2 + x1 + 3).decision == DIFFERENT


def test_the_kernel_maximises_the_likelihood_times_the_noise_with_the_gap_left_free():
    x1, y1, x2, y2 = groups(2, rows=15)
    found = an.compare_curves(x1, y1, x2, y2, noise_shape="even", input_scale="linear")
    assert found.dependence is None
    x, y, first = np.r_[x1, x2], np.r_[y1, y2], np.arange(30) < 15

    def value(variance, length, noise):
        covariance = Matern(variance, length)(x) + noise * np.eye(30)
        free = np.column_stack([np.ones(30), first, first * x - x / 2])
        return restricted_likelihood(covariance, y, free) + np.log(noise)

    best = np.array([found.kernel.variance, found.kernel.length, found.noise[0]])
    assert all(
        value(*best * np.exp(step)) < value(*best) for step in np.r_[np.eye(3), -np.eye(3)] / 20
    )


def test_a_noisier_group_is_not_called_different():
    found = Counter()
    for seed in range(60):
        x1, y1, x2, y2 = groups(seed, rows=100)
        y2 += np.random.default_rng(seed + 99).normal(size=100)
        run = an.compare_curves(x1, y1, x2[:25], y2[:25])
        found[run.decision] += 1
        assert run.noise[1] > 5 * run.noise[0]
    assert found[DIFFERENT] <= 3


@pytest.mark.parametrize("curve", [np.sin, lambda x: x, lambda x: 0 * x])
@pytest.mark.parametrize("width", [2, 8, 100])
@pytest.mark.parametrize("gap", [0, 5])
def test_a_region_without_one_group_is_undecided_however_wide_that_group_is(curve, width, gap):
    x1, y1, x2, y2 = groups(width, (-width, 0), (-width, 3), rows=200, curve=curve)
    found = an.compare_curves(x1, y1, x2, y2 + gap, (0.01, 3), names=("old", "new"))
    assert found.decision == UNDECIDED
    assert "old has no data there" in found.sentence


@pytest.mark.parametrize("settings", [{}, PAPER | {"units": "data"}])
@pytest.mark.parametrize("curve", [lambda x: np.sin(2 * x), lambda x: 0.1 * x])
def test_a_region_that_one_group_half_covers_never_shows_no_difference(settings, curve):
    found = an.compare_curves(
        *groups(1, (-30, 0), (-30, 3), rows=300, curve=curve), (-3, 3), **settings
    )
    assert found.decision == UNDECIDED
    assert found.unseen[0] > 0.3 > found.unseen[1]


def test_flat_curves_with_data_everywhere_are_seen():
    runs = [an.compare_curves(*groups(seed, rows=400, curve=np.zeros_like)) for seed in range(10)]
    assert max(max(run.unseen) for run in runs) == 0
    assert sum(run.decision == SAME for run in runs) >= 5
    x1, y1, x2, y2 = groups(0, rows=400, curve=np.zeros_like)
    assert an.compare_curves(x1, y1, x2, y2 + 0.07).decision == DIFFERENT


@pytest.mark.parametrize("bump", [0, 3])
@pytest.mark.parametrize("kernel", [None, Matern(nu=0.5)])
def test_a_finer_grid_gives_the_same_decision(bump, kernel):
    data = groups(3, bump=bump)
    own = an.compare_curves(*data, kernel=kernel)
    finer = an.compare_curves(*data, kernel=kernel, grid=2 * own.grid_size)
    assert own.grid_size >= 4 * own.dof
    assert own.decision == finer.decision == (DIFFERENT if bump else SAME)
    assert finer.dof == pytest.approx(own.dof, rel=0.15)


def test_the_result_follows_units_and_the_order_of_the_groups():
    x1, y1, x2, y2 = groups(4, bump=0.5)
    plain = an.compare_curves(x1, y1, x2, y2)
    moved = an.compare_curves(
        1e3 * x2 + 1.7e9, 1e-12 * (y2 + 9), 1e3 * x1 + 1.7e9, 1e-12 * (y1 + 9)
    )
    assert_allclose(moved.statistic, plain.statistic, rtol=1e-2)
    assert moved.decision == plain.decision


def test_it_says_where_the_curves_differ():
    found = an.compare_curves(*groups(5, bump=1, rows=150), names=("control", "treated"))
    low, high = max(found.where, key=lambda stretch: stretch[1] - stretch[0])
    assert 0.1 < low < 0.8
    assert 1.6 < high <= 2
    assert "control is lower at 0." in found.sentence
    assert found.sentence in repr(found)
    assert str(pickle.loads(pickle.dumps(found))) == found.summary()


def test_a_region_in_two_dimensions():
    (x1, y1), (x2, y2) = sample(1, 130, 2), sample(2, 130, 2)
    y2 += 1.5 * np.exp(-2 * ((x2 - 1) ** 2).sum(1))
    one, two = (
        pd.DataFrame(x1, columns=["a", "b"]),
        pd.DataFrame(x2, columns=["a", "b"])[["b", "a"]],
    )
    found = an.compare_curves(one, y1, two, y2)
    assert found.decision == DIFFERENT
    assert_allclose(found.points[np.argmin(found.difference.mean)], [1, 1], atol=0.4)
    assert found.differs[np.argmin(found.difference.mean)]
    assert (
        an.compare_curves(one, y1, two, y2, {"b": (-1.8, 1.8), "a": (-1.8, -0.5)}).decision == SAME
    )


def test_kernels_of_a_set_must_agree():
    data = groups(6, bump=1)
    sharp, blunt = (PAPER["kernel"], 0.04), (PAPER["kernel"], 4.0)
    settings = {"optimize": False, "c": 0.1}
    assert an.compare_curves(*data, kernel=[sharp, sharp], **settings).decision == DIFFERENT
    found = an.compare_curves(*data, kernel=[sharp, blunt], **settings)
    assert (found.decision, found.reason) == (UNDECIDED, "the kernels of the set disagree")


@pytest.mark.parametrize(
    "settings",
    [
        {"kernel": Linear()},
        {"solver": "inducing", "inducing": 20},
        {"noise": np.array(0.04)},
        {"noise": (np.full(50, 0.04), None)},
    ],
)
def test_other_kernels_solvers_and_noises(settings):
    x1, y1, x2, y2 = groups(7, curve=lambda x: x)
    found = an.compare_curves(x1, y1, x2, y2 + 0.5 * x2, **settings)
    assert found.decision == DIFFERENT
    assert ("Approximate" in found.summary()) == ("solver" in settings)


@pytest.mark.parametrize(
    "data",
    [
        ([0], [1], [0], [2]),
        ([0, 1, 2], [5, 5, 5], [0, 1, 2], [5, 5, 5]),
        ([0, 1], [1, 2], [5, 6], [1, 2]),
    ],
)
def test_too_little_data_is_never_different(data):
    found = an.compare_curves(*data)
    assert found.decision != DIFFERENT
    assert np.isfinite([*found.statistic, *found.difference.mean]).all()


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"region": (2, 1)}, "region is"),
        ({"region": (0, np.inf)}, "region is"),
        ({"region": [(0, 1), (0, 1)]}, "region is"),
        ({"alpha": 5}, "alpha is 5"),
        ({"grid": 10**9}, "grid is"),
        ({"grid": [0, 1], "region": (0, 1)}, "both given"),
        ({"noise": np.ones(50)}, "a pair"),
        ({"names": "ab"}, "names is"),
    ],
)
def test_bad_arguments(settings, message):
    with pytest.raises(ValueError, match=message):
        an.compare_curves(*groups(0), **settings)


def test_insulation_lowers_gas_use(real_data):
    data = real_data("whiteside")
    before, after = data[data.Insul == "Before"], data[data.Insul == "After"]
    found = an.compare_curves(before.Temp, before.Gas, after.Temp, after.Gas, region=(0, 8))
    assert found.decision == DIFFERENT
    assert (found.difference.interval.lower > 0).all()


def test_girls_gain_bone_earlier_than_boys(real_data):
    data = real_data("bone_density").groupby("idnum").first()
    girls, boys = data[data.gender == "female"], data[data.gender == "male"]
    found = an.compare_curves(girls.age, girls.spnbmd, boys.age, boys.spnbmd)
    assert found.decision == DIFFERENT
    early, late = np.interp([11.5, 15.5], found.points[:, 0], found.difference.mean)
    assert early > 0 > late


def exact(seed, curve, gap=np.zeros_like):
    x1, x2 = np.random.default_rng(seed).uniform(-2, 2, (2, 40))
    return x1, curve(x1), x2, curve(x2) + gap(x2)


@pytest.mark.parametrize(
    "settings", [{}, {"noise": 1e-8, "optimize": "kernel"}, {"noise": [np.full(40, 1e-8)] * 2}]
)
def test_a_corner_without_noise_is_no_difference(settings):
    found = [an.compare_curves(*exact(seed, np.abs), **settings) for seed in range(20)]
    assert sum(test.decision == DIFFERENT for test in found) <= 1
    assert sum(test.p_value.upper < 0.05 for test in found) <= 1


@pytest.mark.parametrize("gap", [lambda x: 0.05, lambda x: 0.05 * np.exp(-3 * (x - 1) ** 2)])
def test_a_small_gap_without_noise_is_still_found(gap):
    found = [an.compare_curves(*exact(seed, np.abs, gap)) for seed in range(20)]
    different = [test for test in found if test.decision == DIFFERENT]
    assert len(different) >= 16
    assert np.ndim(gap(np.zeros(2))) or "a jump" in different[0].notes[-1]


def fanning(seed, sizes=(100, 100), inputs=1):
    """Two samples of one line, with a skewed x and noise in proportion to it."""
    random = np.random.default_rng(seed)
    x = random.lognormal(0, 0.8, (sum(sizes), inputs))
    y = x[:, 0] * (1 + 0.3 * random.normal(size=len(x)))
    return x[: sizes[0]], y[: sizes[0]], x[sizes[0] :], y[sizes[0] :]


@pytest.mark.parametrize(
    ("runs", "shape"),
    [(400, {}), (200, {"sizes": (30, 200)}), (200, {"sizes": (60, 60), "inputs": 2})],
)
def test_noise_that_grows_along_x_is_no_difference(runs, shape):
    found = [an.compare_curves(*fanning(seed, **shape)) for seed in range(runs)]
    assert sum(test.decision == DIFFERENT for test in found) <= 0.05 * runs
    assert sum(test.p_value.upper < 0.05 for test in found) <= 0.05 * runs
    assert sum("noise changes" in test.summary() for test in found) >= 0.9 * runs


def test_a_gap_under_growing_noise_is_still_found():
    runs = map(fanning, range(20))
    found = [an.compare_curves(x1, y1, x2, 1.5 * y2) for x1, y1, x2, y2 in runs]
    assert sum(test.decision == DIFFERENT for test in found) >= 18


def test_a_gap_that_cancels_along_each_input_is_found():
    random = np.random.default_rng(0)
    x1, x2 = random.uniform(-2, 2, (2, 100, 3))
    e1, e2 = 0.2 * random.normal(size=(2, 100))
    assert an.compare_curves(x1, e1, x2, 0.3 * x2[:, 1] * x2[:, 2] + e2).decision == DIFFERENT


def test_a_step_without_noise_is_no_difference():
    found = [an.compare_curves(*exact(seed, np.sign)) for seed in range(60)]
    assert sum(test.decision == DIFFERENT for test in found) <= 3


def test_a_clear_gap_is_found_at_a_level_too_small_to_simulate():
    assert an.compare_curves(*groups(1, bump=2, rows=300), alpha=1e-12).decision == DIFFERENT


def test_a_narrow_gap_among_many_rows_is_found():
    x1, y1, x2, y2 = groups(2, rows=5000, curve=lambda x: np.sin(20 * x))
    assert an.compare_curves(x1, y1, x2, y2 + (abs(x2) < 0.02)).decision == DIFFERENT
