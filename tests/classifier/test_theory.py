"""Each fast path against a slow twin, and the theorems."""

from collections import Counter

import numpy as np
import pytest
from numpy.testing import assert_allclose

import analogon as an
from analogon.experts import Correlation, Kernel, Nearest, Partition
from analogon.rules import Exponential, Randomized
from support.label_streams import markov, random_table

BAYES = Exponential(rate=1)


def gappy_labels(rows=150, classes=3):
    labels = markov(rows, 1, random_table(classes, 1))[0].astype(float)
    labels[[17, 60, 61]] = np.nan
    return labels


def matches(y, t, window):
    """The earlier rows with a label and with the same `window` labels before them."""
    now = y[max(t - window, 0) : t]
    return [i for i in range(window, t) if y[i] == y[i] and (y[i - window : i] == now).all()]


def counts(y, rows, classes=3):
    return np.bincount(y[rows].astype(int), minlength=classes)


def frequencies(y, t):
    halves = counts(y, matches(y, t, 0)) + 0.5
    return halves / halves.sum()


def votes(y, t, windows, classes=3):
    """The published experts: the commonest label of the matches, or else of all the past."""
    rows = (matches(y, t, window) or matches(y, t, 0) for window in windows)
    return np.array([counts(y, matched, classes).argmax() for matched in rows])


def test_smoothed_partition_experts_under_bayes_rule_equal_their_twin(each_instruction_set):
    y, windows = gappy_labels(), (1, 2, 4)
    found = an.Classifier(range(3), experts=Partition(windows), rule=BAYES).run(y).probabilities
    weights = 1 / np.square(windows)
    for t in range(len(y)):
        chances, opinions = frequencies(y, t), {}
        for window in range(5):
            if not (seen := counts(y, matches(y, t, window))).any():
                break
            strength = 2 * np.count_nonzero(seen)
            opinions[window] = chances = (seen + strength * chances) / (seen.sum() + strength)
        awake = [j for j, window in enumerate(windows) if window in opinions]
        table = np.array([opinions[windows[j]] for j in awake])
        mixed = weights[awake] @ table / weights[awake].sum() if awake else frequencies(y, t)
        assert_allclose(found[t], mixed, rtol=1e-9)
        if awake and y[t] == y[t]:
            weights[awake] *= table[:, int(y[t])] / mixed[int(y[t])]


def test_the_published_method_equals_its_twin():
    y, windows = gappy_labels(), (1, 2, 3)
    model = an.Classifier(range(3), experts=Partition(windows), rule=Randomized(horizon=len(y)))
    result, mistakes = model.run(y), np.zeros(3)
    for t in range(len(y)):
        voted = votes(y, t, windows)
        weights = np.exp(-np.sqrt(8 * np.log(3) / len(y)) * mistakes) / np.square(windows)
        expected = np.bincount(voted, weights, minlength=3) / weights.sum()
        assert_allclose(result.probabilities[t], expected, atol=1e-12)
        assert result.predictions[t] in voted
        mistakes += (voted != y[t]) & (y[t] == y[t])


def one_hot_correlation(first, second):
    return np.corrcoef(*(np.eye(3)[labels.astype(int)].ravel() for labels in (first, second)))[0, 1]


@pytest.mark.parametrize("inputs", [0, 2])
@pytest.mark.parametrize(
    "grid",
    [
        Kernel(3, 1.5),
        Kernel(3, 1.5, smooth=True),
        Nearest(3, 7),
        Nearest(3, 0.3),
        Correlation(3, 0.3),
    ],
    ids=repr,
)
def test_scanned_experts_equal_their_twin(grid, inputs, each_instruction_set):
    y, t = gappy_labels(129), 128
    X = np.random.default_rng(0).normal(size=(129, inputs))
    X[40:41, :1] = np.nan
    spreads = []
    for column in X[:t].T:
        ordered = np.sort(column[column == column])
        trim = int(0.1587 * len(ordered))
        spreads.append((ordered[-1 - trim] - ordered[trim]) / 2)
        column -= (centre := ordered[len(ordered) // 2])
        X[t, len(spreads) - 1] -= centre
    Z, taps, distances = X / spreads, 3 + 4 * inputs, {}
    for i in range(3, t):
        if np.isnan(y[i - 3 : i + 1]).any() or np.isnan(Z[i - 3 : i + 1]).any():
            continue
        labels, values = (
            (y[i - 3 : i], y[t - 3 : t]),
            (Z[i - 3 : i + 1].ravel(), Z[t - 3 :].ravel()),
        )
        if isinstance(grid, Correlation):
            own = np.corrcoef(*values)[0, 1] if inputs else 0
            distances[i] = -(3 * one_hot_correlation(*labels) + 4 * inputs * own) / taps
        else:
            distances[i] = 4 * np.not_equal(*labels).sum() + np.square(np.subtract(*values)).sum()
    rows = sorted(distances, key=lambda i: (round(distances[i], 9), i))
    if isinstance(grid, Nearest):
        rows = rows[: 7 if grid.neighbors[0] > 1 else int(0.3 * t)]
    else:
        limit = taps * 1.5**2 if isinstance(grid, Kernel) else -0.3
        rows = [i for i in rows if distances[i] <= limit]
    weights = [1 - distances[i] / limit if getattr(grid, "smooth", False) else 1 for i in rows]
    expected = np.bincount(y[rows].astype(int), weights, minlength=3) + frequencies(y, t)

    why = an.Classifier(range(3), experts=grid).fit(y[:t], X[:t]).explain(X[t])
    assert len(rows) > 3
    assert [moment.row for moment in why.moments] == rows
    assert why.followed == Counter(y[rows])
    assert_allclose(list(why.probabilities.values()), expected / expected.sum(), rtol=1e-7)


@pytest.mark.parametrize("source", ["adversary", "markov", "noise"])
def test_the_expected_error_is_within_the_bound_of_the_best_expert(source):
    """E[error rate] <= the best expert's + sqrt(ln N / 2n), for a uniform prior and any labels."""
    n, random = 400, np.random.default_rng(0)
    grids = [Nearest(range(1, 5), (1, 3, 9, 27))]
    model = an.Classifier((0, 1), experts=grids, rule=Randomized(horizon=n))
    given = (
        markov(n, 0, random_table(2, 3))[0] if source == "markov" else random.integers(2, size=n)
    )
    expected, mistakes, seen = 0, np.zeros(16), [0, 0]
    for t in range(n):
        why = model.explain()
        chances = list(why.probabilities.values())
        label = int(np.argmin(chances) if source == "adversary" else given[t])
        for j, name in enumerate(why.weights):
            mistakes[j] += (
                np.argmax(list(why.opinions.get(name, dict(enumerate(seen))).values())) != label
            )
        expected += 1 - chances[label]
        seen[label] += 1
        model.update(label)
    assert 0 < expected / n - mistakes.min() / n <= np.sqrt(np.log(16) / (2 * n))


def test_draws_follow_the_probabilities_and_the_seed():
    y = markov(4000, 0, random_table(3, 2))[0]
    runs = [
        an.Classifier(range(3), experts="partition", rule=Randomized(seed=seed)).run(y)
        for seed in (0, 0, 1)
    ]
    assert (runs[0].predictions == runs[1].predictions).all()
    assert (runs[0].predictions != runs[2].predictions).any()
    assert (runs[0].probabilities == runs[2].probabilities).all()
    right = runs[0].probabilities[np.arange(len(y)), y]
    deviation = np.sqrt((right * (1 - right)).sum()) / len(y)
    assert abs(runs[0].error_rate - (1 - right.mean())) < 4 * deviation


@pytest.mark.parametrize(
    "settings",
    [{}, {"experts": "fast"}, {"experts": "partition", "rule": Randomized(seed=0)}],
    ids=["auto", "fast", "published"],
)
def test_the_error_approaches_the_bayes_rate_of_a_markov_source(settings):
    y, chances = markov(30_000, 0, random_table(3, 4))
    predictions = an.Classifier(range(3), **settings).run(y).predictions
    excess = chances.max(axis=1) - chances[np.arange(len(y)), predictions]
    early, middle, late = (part.mean() for part in np.split(excess, [1000, 10_000]))
    assert early > 0.05
    assert late < middle < early
    assert late < 0.004


def test_the_log_loss_stays_near_that_of_the_best_team():
    """Against an adversary too: the bound is ln(1 / prior) and 0.0003 a row."""
    model, n, losses, own = an.Classifier(range(3)), 500, Counter(), 0
    model.update(0)
    for _ in range(n):
        why = model.explain()
        label = min(why.probabilities, key=why.probabilities.get)
        own -= np.log(why.probabilities[label])
        for team in ("pool", "logistic", "same phase", "same labels, all windows"):
            losses[team] -= np.log(why.opinions[team][label])
        model.update(label)
    assert own <= min(losses.values()) + np.log(2 * len(why.exponents)) + 3.01e-4 * n
