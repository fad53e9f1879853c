"""The published experts: each equals its definition, and their mixture has the promised theory."""

import numpy as np
import pytest

import analogon as an
from support.series import mse

ROWS = 128  # a power of two, so the scales in force are those of all the rows


def tied_series(seed):
    """Rounded values with gaps, so that equal distances are common."""
    random = np.random.default_rng(seed)
    y = random.integers(0, 6, ROWS).astype(float)
    y[random.choice(ROWS - 10, 6, replace=False)] = np.nan
    return y


def precedents(y, window):
    """The rows with an outcome and a whole window before them, those windows, and the present's."""
    rows = [t for t in range(window, len(y)) if not np.isnan(y[t - window : t + 1]).any()]
    return np.array(rows), np.array([y[t - window : t] for t in rows]), y[-window:]


def spread(y):
    known = np.sort(y[~np.isnan(y)])
    trim = int(0.1587 * len(known))
    return (known[-1 - trim] - known[trim]) / 2


def lone_expert(grid, y, X=None, x=None):
    explanation = an.Forecaster([grid]).fit(y, X).explain(x)
    (forecast,) = explanation.forecasts.values()
    return forecast, sorted(explanation.rows)


@pytest.mark.usefixtures("each_instruction_set")
@pytest.mark.parametrize("window", [1, 3])
@pytest.mark.parametrize("seed", range(3))
class TestTwins:
    @pytest.mark.parametrize(("neighbors", "count"), [(7, 7), (0.25, ROWS // 4)])
    def test_nearest(self, seed, window, neighbors, count):
        y = tied_series(seed)
        rows, past, present = precedents(y, window)
        chosen = rows[np.argsort(((past - present) ** 2).sum(axis=1), kind="stable")[:count]]
        forecast, matched = lone_expert(an.experts.Nearest(window, neighbors), y)
        assert matched == sorted(chosen)
        assert forecast == pytest.approx(y[chosen].mean())

    @pytest.mark.parametrize("smooth", [False, True])
    def test_kernel(self, seed, window, smooth):
        y = tied_series(seed)
        rows, past, present = precedents(y, window)
        squares = ((past - present) ** 2).mean(axis=1) / (0.9 * spread(y)) ** 2
        weights = np.maximum(1 - squares, 0) if smooth else squares <= 1
        forecast, matched = lone_expert(an.experts.Kernel(window, 0.9, smooth), y)
        assert matched == rows[squares <= 1].tolist()
        assert forecast == pytest.approx(np.average(y[rows], weights=weights))

    def test_correlation(self, seed, window):
        y = tied_series(seed)
        rows, past, present = precedents(y, window + 3)
        alike = [np.ptp(then) > 0 and np.corrcoef(then, present)[0, 1] >= 0.31 for then in past]
        forecast, matched = lone_expert(an.experts.Correlation(window + 3, 0.31), y)
        assert matched == rows[alike].tolist()
        assert forecast == pytest.approx(y[rows[alike]].mean())

    def test_a_fine_partition_matches_equal_windows(self, seed, window):
        y = tied_series(seed) % 2
        rows, past, present = precedents(y, window)
        equal = rows[(past == present).all(axis=1)]
        forecast, matched = lone_expert(an.experts.Partition(window, 8), y)
        assert matched == equal.tolist()
        assert forecast == pytest.approx(y[equal].mean())

    def test_side_information_is_part_of_the_context(self, seed, window):
        random = np.random.default_rng(seed)
        y, x = random.normal(size=ROWS), 100 * random.normal(size=ROWS + 1)

        def context(t):
            return np.append(y[t - window : t] / spread(y), x[t - window : t + 1] / spread(x[:-1]))

        rows = np.arange(window, ROWS)
        distances = [np.sum((context(t) - context(ROWS)) ** 2) for t in rows]
        chosen = rows[np.argsort(distances)[:5]]
        forecast, matched = lone_expert(an.experts.Nearest(window, 5), y, x[:-1], x[-1:])
        assert matched == sorted(chosen)
        assert forecast == pytest.approx(y[chosen].mean())


def test_a_matched_mean_several_steps_ahead():
    y, step, window = np.random.default_rng(0).normal(size=ROWS), 3, 2
    origins = np.arange(window, ROWS - step + 1)
    distances = [np.sum((y[t - window : t] - y[-window:]) ** 2) for t in origins]
    sequels = y[origins[np.argsort(distances)[:9]] + step - 1]
    model = an.Forecaster([an.experts.Nearest(window, 9)], horizon=step).fit(y)
    assert model.forecast().mean[-1] == pytest.approx(sequels.mean())


@pytest.mark.parametrize("family", ["kernel", "nearest", "correlation"])
def test_the_published_rule_keeps_its_bound_against_an_adversary(family):
    model = an.Forecaster(family, an.rules.Exponential(bound=1))
    model.update(1.0)
    ours, theirs = 0, 0
    for _ in range(600):
        explanation = model.explain()
        outcome = -1.0 if explanation.prediction > 0 else 1.0
        ours += (explanation.prediction - outcome) ** 2
        theirs += (np.array(list(explanation.forecasts.values())) - outcome) ** 2
        model.update(outcome)
    assert ours <= theirs.min() + 8 * np.log(len(theirs))


def test_the_published_rule_weighs_by_prior_and_loss():
    windows, levels = (1, 2, 3), (1, 2)
    model = an.Forecaster([an.experts.Partition(windows, levels)], an.rules.Exponential(bound=2))
    y = np.random.default_rng(0).uniform(-2, 2, 200)
    model.update(y[0])
    weights = np.array([1 / (k * level) ** 2 for k in windows for level in levels])
    for outcome in y[1:]:
        forecasts = np.array(list(model.explain().forecasts.values()))
        assert model.predict() == pytest.approx(np.average(forecasts, weights=weights))
        weights *= np.exp(-((forecasts - outcome) ** 2) / 32)
        model.update(outcome)


def markov_chain(n):
    """Of order 4: the sum of the first and fourth lags, modulo 2, flipped one time in ten."""
    flips = np.random.default_rng(0).random(n) < 0.1
    y = flips.astype(int)
    for t in range(4, n):
        y[t] ^= y[t - 1] ^ y[t - 4]
    return y - 0.5, 0.8 * ((y ^ flips) - 0.5)


def nonlinear_autoregression(n):
    noise = np.random.default_rng(0).uniform(-0.25, 0.25, n)
    y = noise.copy()
    for t in range(2, n):
        y[t] += 0.15 * np.cos(9 * y[t - 1]) - 0.1 * np.tanh(8 * y[t - 2])
    return y, y - noise


@pytest.mark.parametrize("rule", [None, an.rules.Exponential(bound=0.5)], ids=["own", "published"])
@pytest.mark.parametrize("source", [markov_chain, nonlinear_autoregression])
def test_the_partition_mixture_approaches_the_optimum(source, rule):
    """The mean loss exceeds the optimum by the mean squared distance from the best forecasts."""
    y, best = source(64_000)
    predictions = an.Forecaster("partition", rule).run(y).predictions
    excess = [mse(best[:n], predictions[:n], 0) for n in (1000, 8000, 64_000)]
    assert excess[0] > 1.5 * excess[1] > 1.5**2 * excess[2]
    assert excess[2] < 0.1 * mse(y, best, 0)
