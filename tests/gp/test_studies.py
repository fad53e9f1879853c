"""Comparing curves from studies: subjects, doses, counts, several groups, bands and margins."""

import pickle

import numpy as np
import pandas as pd
import polars as pl
import pytest
from numpy.testing import assert_allclose
from scipy import stats
from scipy.linalg import toeplitz
from scipy.signal import lfilter
from scipy.special import expit

import analogon as an
from analogon.kernels import Matern, Periodic

SAME, DIFFERENT, UNDECIDED = "no difference found", "different", "undecided"


def growth(seed, sizes=(10, 10), gap=np.zeros_like, spread=1.0):
    """Six visits of subjects that each have a level and a slope. The first group has the gap."""
    random, count = np.random.default_rng(seed), sum(sizes)
    subjects, x = np.repeat(np.arange(count), 6), np.tile(np.linspace(0, 1, 6), count)
    group = np.repeat(np.arange(len(sizes)), 6 * np.array(sizes))
    levels, slopes = spread * random.normal(size=(2, count))[:, subjects]
    y = np.sin(3 * x) + levels + slopes * x + 0.3 * random.normal(size=len(x))
    return pd.DataFrame({"x": x, "y": y + (group == 0) * gap(x), "arm": group, "who": subjects})


def compared(frame, subject="who", **settings):
    return an.compare_groups(frame, "x", "y", "arm", subject=subject, **settings).pairs[0]


def share_different(runs):
    return np.mean([run.decision == DIFFERENT for run in runs])


def cauchy(p, weights):
    return stats.cauchy.sf(np.average(1 / np.tan(np.pi * np.minimum(p, 0.9)), weights=weights))


def test_independent_rows_get_the_combined_tests_of_dense_least_squares():
    random, kernel = np.random.default_rng(0), Matern(1, 0.4, fixed=("variance", "length"))
    x, first = np.tile(np.linspace(0, 1, 8), 2), np.arange(16) < 8
    x, first = np.repeat(x, 2), np.repeat(first, 2)
    y = np.sin(5 * x) + 0.3 * first * x**2 + 0.2 * random.normal(size=32)
    found = an.compare_curves(
        x[first], y[first], x[~first], y[~first], kernel=kernel, noise=0.04, optimize="kernel"
    )
    shapes = np.column_stack([2 * x - 1, np.cos(np.pi * np.outer(x, range(2, 8)))])
    columns = np.column_stack([np.ones(32), first - 0.5, (first - 0.5)[:, None] * shapes])
    root = np.linalg.cholesky(kernel(x) + 0.04 * np.eye(32))
    squares = (np.linalg.qr(np.linalg.solve(root, columns))[0].T @ np.linalg.solve(root, y))[
        1:
    ] ** 2
    p = [
        stats.chi2.sf(squares[a:b].sum(), b - a)
        for a, b in ((0, 1), (1, 2), (0, 2), (0, 4), (0, 8))
    ]
    expected = 1 - (1 - cauchy(p, [0.45, 0.1, 0.25, 0.1, 0.06])) ** 1.25
    assert found.precise_p_value == pytest.approx(expected, rel=1e-6)
    assert found.p_value.lower < expected < found.p_value.upper
    assert_allclose(stats.chi2.sf(found.statistic, found.dof), found.p_value[::-1], rtol=1e-6)


@pytest.mark.parametrize("sizes", [(2, 2), (2, 3), (8, 8)])
def test_subjects_at_one_x_get_the_t_test_of_their_means(sizes):
    frame = growth(1, sizes, lambda x: 1.0).assign(x=0.0)
    means = frame.groupby(["arm", "who"]).y.mean()
    expected = stats.ttest_ind(means[0], means[1]).pvalue
    assert compared(frame).precise_p_value == pytest.approx(expected, rel=1e-3)


def test_a_crossover_at_one_x_gets_the_paired_t_test():
    frame = growth(2, (8, 8), lambda x: 0.2, spread=0).assign(x=0.0, who=lambda f: f.who % 8)
    frame["y"] += 3 * np.sin(frame.who)
    means, found = frame.groupby(["arm", "who"]).y.mean(), compared(frame)
    assert found.precise_p_value == pytest.approx(stats.ttest_rel(means[0], means[1]).pvalue, 1e-3)
    assert "8 are in both groups" in found.summary()


@pytest.mark.parametrize("subject", ["who", None])
@pytest.mark.parametrize("sizes", [(3, 3), (10, 10), (4, 16)])
def test_halves_of_one_population_are_seldom_different(sizes, subject):
    runs = (compared(growth(seed, sizes), subject) for seed in range(200))
    assert share_different(runs) <= (0.08 if subject else 0.1)


def test_rows_sorted_by_visit_are_recognised_as_repeats():
    frame = growth(3).sort_values(["x", "who"])
    found = compared(frame, None)
    assert found.dependence == "repeats"
    assert "as 10 and 10 subjects. Give subjects=" in found.summary()


def on_grid(x):
    return np.broadcast_to(np.linspace(-2, 2, x.shape[1]), x.shape)


@pytest.mark.parametrize(
    ("arrange", "size"), [(np.sort, 50), (np.asarray, 50), (np.sort, 25), (on_grid, 25)]
)
def test_errors_that_persist_are_seldom_a_difference(arrange, size):
    def run(seed):
        random = np.random.default_rng(seed)
        x1, x2 = arrange(random.uniform(-2, 2, (2, size)))
        e1, e2 = lfilter([0.16], [1, -0.6], random.normal(size=(2, size + 20)))[:, 20:]
        return an.compare_curves(x1, np.sin(2 * x1) + e1, x2, np.sin(2 * x2) + e2)

    assert share_different(map(run, range(100))) <= 0.1


def test_ordered_rows_get_the_average_of_dense_tests_over_the_persistence():
    x, group = np.tile(np.linspace(0, 1, 16), 2), np.repeat([0.5, -0.5], 16)
    y = np.sin(5 * x) + 0.4 * group + 0.2 * np.random.default_rng(0).normal(size=32)
    found = an.compare_curves(x[:16], y[:16], x[16:], y[16:])
    assert found.dependence is None
    shapes = np.column_stack([x**0, 2 * x - 1, np.cos(np.pi * np.outer(x, range(2, 8)))])
    columns = np.column_stack([np.ones(32), group[:, None] * shapes])

    def fit(r, shapes):
        errors = np.kron(np.eye(2), toeplitz(r ** np.arange(16))) * (1 + r**2) / (1 - r**2)
        root = np.linalg.cholesky(found.kernel(x) + found.noise[0] * errors)
        design = np.linalg.solve(root, columns[:, : 1 + shapes])
        rest = np.linalg.lstsq(design, np.linalg.solve(root, y))[1][0]
        volume = np.diag(root).prod() * np.linalg.det(design.T @ design) ** 0.5
        return rest, rest ** -((31 - shapes) / 2) / volume

    p = []
    for a, b in (0, 1), (1, 2), (0, 2), (0, 4), (0, 8):
        (before, _), (rests, evidence) = (
            np.transpose([fit(r, k) for r in (0, 0.2, 0.4, 0.6, 0.75, 0.9)]) for k in (a, b)
        )
        tails = stats.f.sf((before / rests - 1) * (31 - b) / (b - a), b - a, 31 - b)
        p.append(np.average(tails, weights=evidence * [7, 1, 1, 1, 1, 1]))
    expected = 1 - (1 - cauchy(p, [0.45, 0.1, 0.25, 0.1, 0.06])) ** 1.25
    assert found.p_value.upper == pytest.approx(expected, rel=1e-3)


def test_a_smooth_gap_on_few_ordered_rows_is_undecided_until_they_are_called_independent():
    x, own = np.linspace(-2, 2, 25), np.arange(50).reshape(2, 25)

    def runs(gap, **settings):
        noises = np.sin(2 * x) + 0.2 * np.random.default_rng(0).normal(size=(20, 2, 25))
        return [an.compare_curves(x, y1 + gap, x, y2, **settings) for y1, y2 in noises]

    bump = np.exp(-4 * x**2)
    doubted = [run for run in runs(bump) if run.decision == UNDECIDED]
    assert len(doubted) >= 16
    assert all("a subject of its own" in run.remedy for run in doubted)
    assert share_different(runs(bump, subjects=tuple(own))) >= 0.9
    assert share_different(runs(0.3)) >= 0.9


@pytest.mark.parametrize(
    "gap", [lambda x: 2.5, lambda x: 3 * x - 1.5, lambda x: np.sin(np.pi * x), lambda x: 1e3]
)
def test_gaps_between_groups_of_subjects_are_found_and_covered(gap):
    runs = [compared(growth(seed, gap=gap)) for seed in range(20)]
    assert share_different(runs) >= 0.85
    truth = gap(runs[0].points[:, 0])
    assert sum(((r.band.lower < truth) & (truth < r.band.upper)).all() for r in runs) >= 17
    assert (runs[0].band.upper > runs[0].difference.interval.upper).all()


def test_the_band_is_wide_where_subjects_fan_out():
    covered = 0
    for seed in range(20):
        frame = growth(seed).eval("y = y * (0.02 + x**2) + 0.7 * (arm == 0) * x**3")
        found = compared(frame)
        truth = 0.7 * found.points[:, 0] ** 3
        covered += ((found.band.lower < truth) & (truth < found.band.upper)).all()
    assert covered >= 17


def test_the_band_of_a_crossover_allows_for_subjects_that_respond_differently():
    runs = [compared(growth(seed).eval("who = who % 10")) for seed in range(30)]
    assert sum(((run.band.lower < 0) & (run.band.upper > 0)).all() for run in runs) >= 26


@pytest.mark.parametrize("zeros", [0, 4])
def test_a_tenfold_shift_of_a_dose_response_curve_is_found(zeros):
    dose = np.r_[np.zeros(zeros), np.repeat(10.0 ** np.arange(-3, 4), 4)]

    def run(seed, half):
        e1, e2 = 5 * np.random.default_rng(seed).normal(size=(2, len(dose)))
        return an.compare_curves(
            dose, 100 * dose / (dose + 0.1) + e1, dose, 100 * dose / (dose + half) + e2
        )

    assert share_different(run(seed, 1) for seed in range(20)) >= 0.95
    assert share_different(run(seed, 0.1) for seed in range(40)) <= 0.08
    assert any(low < 0.3 < high for low, high in run(0, 1).where)


@pytest.mark.parametrize(("trials", "effect"), [(None, 0.3), (1, 1.2), (20, 0.3)])
def test_counts_and_proportions_have_nearly_the_power_of_their_glm(trials, effect):
    sm, ours, theirs = pytest.importorskip("statsmodels.api"), [], []
    for seed in range(60):
        random = np.random.default_rng(seed)
        x, first = random.uniform(-1, 1, 160), np.arange(160) < 80
        link = 0.5 + 1.5 * x + effect * first
        y = random.binomial(trials, expit(link)) if trials else random.poisson(np.exp(link))
        ours.append(an.compare_curves(x[:80], y[:80], x[80:], y[80:], trials=trials))
        family = sm.families.Binomial() if trials else sm.families.Poisson()
        outcome = np.column_stack([y, trials - y]) if trials else y
        theirs.append(sm.GLM(outcome, np.column_stack([x**0, x, first]), family).fit().pvalues[2])
    assert share_different(ours) >= 0.85 * np.mean(np.array(theirs) < 0.05)
    assert ours[0].outcome == ("proportions" if trials else "counts")
    assert min(run.second.interval.lower.min() for run in ours) >= 0


def test_a_periodic_gap_is_sought_at_the_kernel_s_period():
    x1, x2, e1, e2 = np.random.default_rng(4).uniform(0, 50, (4, 80))
    y1, y2 = np.sin(2 * np.pi * x1) + e1 / 50, 0.6 * np.sin(2 * np.pi * x2) + e2 / 50
    kernel = Periodic(period=1, fixed="period")
    assert an.compare_curves(x1, y1, x2, y2, kernel=kernel).decision == DIFFERENT


def test_a_margin_shows_equivalence_or_says_how_much_more_it_takes():
    frame = growth(5, (30, 30), spread=0.3)
    wide, narrow = compared(frame, margin=0.7), compared(frame, margin=0.25)
    assert (wide.decision, narrow.decision) == ("equivalent", UNDECIDED)
    assert np.abs(wide.band).max() < 0.7
    assert "times as many subjects would settle it" in narrow.sentence
    assert compared(frame, margin=1e3, region=(0, 3)).decision == UNDECIDED
    assert compared(growth(5, gap=lambda x: 5.0), margin=0.5).decision == DIFFERENT


def test_one_subject_cannot_stand_for_a_group():
    found = compared(growth(6, (1, 10), lambda x: 50.0))
    assert found.decision == UNDECIDED
    assert "0 has one subject" in found.reason
    assert "Three or more subjects" in found.remedy


@pytest.mark.parametrize("library", [pd.DataFrame, pl.DataFrame, dict])
def test_several_groups_get_one_decision_and_holm_s_adjustment(library):
    frame = growth(7, (8, 8, 8), lambda x: 3.0)
    frame.loc[5, "y"] = np.nan
    data = library({name: column.to_numpy() for name, column in frame.items()})
    found = an.compare_groups(data, "x", "y", "arm", subject="who")
    assert [pair.decision for pair in found.pairs] == [DIFFERENT, DIFFERENT, SAME]
    assert (found.decision, found.names) == (DIFFERENT, (0, 1, 2))
    alone = np.array([compared(data, groups=pair.names).p_value.upper for pair in found.pairs])
    adjusted = np.maximum.accumulate(np.sort(alone) * [3, 2, 1])[np.argsort(np.argsort(alone))]
    assert_allclose([pair.p_value.upper for pair in found.pairs], adjusted)
    assert found.p_value.upper == min(adjusted)
    assert np.ptp(found[1, 2].band) > np.ptp(compared(data, groups=(1, 2)).band)
    assert "missing value: 1." in str(pickle.loads(pickle.dumps(found)))


def test_a_frame_gives_the_result_of_arrays_in_any_order_of_rows():
    frame = growth(8, gap=lambda x: x)
    one, two = (part.sample(frac=1, random_state=0) for _, part in frame.groupby("arm"))
    found = an.compare_curves(one.x, one.y, two.x, two.y, subjects=(one.who, two.who))
    assert found.p_value == pytest.approx(compared(frame).p_value, rel=0.02)


def test_subjects_with_several_inputs_and_a_set_of_kernels():
    frame = growth(9, gap=lambda x: 3.0).assign(z=np.random.default_rng(0).random(120))
    found = an.compare_groups(frame, ["x", "z"], "y", "arm", subject="who", length_factors=(1, 2))
    assert found.decision == DIFFERENT
    assert "Kernels tested: 2" in found.summary()


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"subject": "Who"}, "subject is 'Who'; give one of the columns"),
        ({"groups": [0]}, "two or more"),
        ({"groups": [0, 7]}, "two or more"),
        ({"margin": 0}, "margin is 0"),
        ({"outcome": "counts"}, "counts cannot be negative"),
        ({"outcome": "proportions"}, "shares from 0 to 1"),
        ({"trials": "x"}, "trials, row 0, is 0"),
    ],
)
def test_bad_arguments(settings, message):
    with pytest.raises(ValueError, match=message):
        compared(growth(0), **settings)


def test_the_difference_has_a_panel_with_labelled_bands():
    pyplot = pytest.importorskip("matplotlib.pyplot")
    pyplot.switch_backend("agg")
    found = an.compare_groups(growth(7, (5, 5, 5)), "x", "y", "arm", subject="who", margin=2)
    panel = found[0, 1].plot().figure.axes[1]
    assert panel.get_legend_handles_labels()[1] == [
        "95% simultaneous band",
        "95% pointwise interval",
        "margin of 2",
    ]
    figure = found.plot().figure
    assert [ax.get_ylabel() for ax in figure.axes] == ["y", "0 less 1", "0 less 2", "1 less 2"]
    figure.draw_without_rendering()
    pyplot.close("all")
