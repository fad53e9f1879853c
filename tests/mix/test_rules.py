"""Each rule against a slow twin, and the theorems."""

import json

import numpy as np
import pytest

import analogon as an
from analogon.rules import BOA, Exponential, FixedShare, MLPoly, Randomized, Ridge, Rule
from support.forecasts import forecasts, votes

LOSSES = {
    "squared": (lambda p, y: (p - y) ** 2, lambda p, y: 2 * (p - y)),
    "absolute": (lambda p, y: abs(p - y), lambda p, y: np.sign(p - y)),
    "percentage": (lambda p, y: abs(p / y - 1), lambda p, y: np.sign(p - y) / abs(y)),
    "pinball": (lambda p, y: (p - y) * ((p > y) - 0.8), lambda p, y: (p > y) - 0.8),
    "log": (lambda p, y: -np.log(p if y else 1 - p), lambda p, y: -1 / p if y else 1 / (1 - p)),
}


def softmax(logs):
    weights = np.exp(logs - logs.max())
    return weights / weights.sum()


class Twin:
    """Every rule on the simplex, from its formula. `r` is 0 for an expert that sleeps."""

    def __init__(self, rule, prior):
        self.rule, self.prior, self.shared = rule, prior, prior
        self.sums, self.squares = np.zeros(len(prior)), np.zeros(len(prior))
        self.largest = self.gaps = self.rounds = 0

    def rate(self):
        return self.rule.rate or (np.log(len(self.prior)) / self.gaps if self.gaps else 0)

    def rates(self):
        with np.errstate(divide="ignore"):
            return np.minimum(0.5 / self.largest, np.sqrt(np.log1p(1 / self.prior) / self.squares))

    def weights(self, awake):
        raw = self.prior
        if isinstance(self.rule, Exponential):
            raw = softmax(np.log(self.prior) + self.rate() * self.sums)
        elif isinstance(self.rule, FixedShare):
            raw = self.shared
        elif isinstance(self.rule, MLPoly) and (self.sums[awake] > 0).any():
            raw = self.prior * np.maximum(self.sums, 0) / (self.largest**2 + self.squares)
        elif isinstance(self.rule, BOA) and self.largest:
            raw = softmax(np.log(self.prior * self.rates()) + self.rates() * self.sums)
        return raw * awake / (raw * awake).sum()

    def learn(self, r, awake):
        keep, weights = self.rule.discount, self.weights(awake)
        self.rounds += 1
        if isinstance(self.rule, Exponential | FixedShare):
            rate = self.rate()
            soft = np.log(weights @ np.exp(rate * r)) / rate if rate else r[awake].max()
            self.gaps = keep * self.gaps + soft - weights @ r
        if isinstance(self.rule, FixedShare):
            share = self.rule.share or 1 / (self.rounds + 1)
            learnt = softmax(np.log(self.shared) + self.rate() * r)
            self.shared = (1 - share) * learnt + share * self.prior
        self.largest = max(keep * self.largest, abs(r).max())
        self.sums, self.squares = keep * self.sums + r, keep**2 * self.squares + r**2
        if isinstance(self.rule, BOA):
            self.sums -= self.rates() * r**2


def twin_run(rule, loss, prior, y, table, delay=0):
    twin, (value, slope) = Twin(rule, prior / prior.sum()), LOSSES[loss]
    gradient = not rule.rate if rule.gradient is None else rule.gradient
    awake, predictions, weights = ~np.isnan(table), [], []
    for t in range(len(y)):
        weights.append(twin.weights(awake[t]))
        predictions.append(weights[t] @ np.nan_to_num(table[t]))
        if (s := t - delay) >= 0 and not np.isnan(y[s]):
            p, row = predictions[s], table[s]
            r = slope(p, y[s]) * (p - row) if gradient else value(p, y[s]) - value(row, y[s])
            twin.learn(np.nan_to_num(r), awake[s])
    return np.array(predictions), np.array(weights)


def with_holes(n, experts):
    y, table = forecasts(n, 1, experts)
    random = np.random.default_rng(2)
    table[:, 2:][random.random((n, experts - 2)) < 0.2] = np.nan
    y[random.random(n) < 0.05] = np.nan
    return y, table, random.uniform(0.5, 2, experts)


SIMPLEX_RULES = [
    MLPoly(),
    MLPoly(discount=0.95),
    MLPoly(gradient=False),
    Exponential(),
    Exponential(discount=0.95),
    Exponential(rate=0.05),
    FixedShare(),
    FixedShare(share=None, rate=0.05),
    BOA(),
    BOA(discount=0.95),
]


@pytest.mark.parametrize("rule", SIMPLEX_RULES, ids=repr)
@pytest.mark.parametrize(("experts", "delay"), [(3, 0), (8, 4), (13, 0)])
def test_a_rule_equals_its_formula(rule, experts, delay, each_instruction_set):
    y, table, prior = with_holes(80, experts)
    result = an.Combiner(rule, prior=prior).run(y, table, delay=delay)
    predictions, weights = twin_run(rule, "squared", prior, y, table, delay)
    np.testing.assert_allclose(result.predictions, predictions, rtol=1e-9)
    np.testing.assert_allclose(result.weights, weights, atol=1e-8)


@pytest.mark.parametrize("loss", LOSSES)
@pytest.mark.parametrize("gradient", [False, True])
def test_a_loss_equals_its_formula(loss, gradient):
    y, table, prior = with_holes(80, 5)
    if loss == "log":
        y, table = np.where(np.isnan(y), y, y > 10), 1 / (1 + np.exp((10 - table) / 3))
    rule, quantile = BOA(gradient=gradient), 0.8 if loss == "pinball" else None
    result = an.Combiner(rule, loss, quantile=quantile, prior=prior).run(y, table)
    np.testing.assert_allclose(result.predictions, twin_run(rule, loss, prior, y, table)[0])


@pytest.mark.parametrize("discount", [1, 0.95])
def test_ridge_solves_the_normal_equations(discount, each_instruction_set):
    y, table, prior = with_holes(80, 11)
    result = an.Combiner(Ridge(penalty=2, discount=discount), prior=prior).run(y, table)
    gram, moments, ridges = np.zeros((11, 11)), np.zeros(11), None
    total = count = rounds = 0
    for t, row in enumerate(table):
        mean = np.average(np.nan_to_num(row), weights=prior * ~np.isnan(row))
        z = np.nan_to_num(row - mean)
        slopes = (
            np.zeros(11) if ridges is None else np.linalg.solve(gram + np.diag(ridges), moments)
        )
        assert result.predictions[t] == pytest.approx(mean + slopes @ z, rel=1e-9)
        assert result.predictions[t] == pytest.approx(result.weights[t] @ np.nan_to_num(row))
        if np.isnan(y[t]):
            continue
        gram, moments = discount * gram + np.outer(z, z), discount * moments + z * (y[t] - mean)
        total, count = discount * total + np.mean(z**2), discount * count + 1
        ridges = np.full(11, 2 * total) if ridges is None else discount * ridges
        ridges[rounds % 11] = max(ridges[rounds % 11], 2 * total / count)
        rounds += 1


def test_the_bounded_rule_is_the_published_one():
    y, table = forecasts(300, 0)
    prior, bound = np.array([0.4, 0.3, 0.1, 0.1, 0.1]), 14
    clipped = np.clip(table, -bound, bound)
    assert (clipped != table).any()
    errors = np.cumsum(np.vstack([np.zeros(5), (clipped - y[:, None]) ** 2]), axis=0)[:-1]
    weights = prior * np.exp(-errors / (8 * bound**2))
    model = an.Combiner(Exponential(bound=bound), prior=prior)
    expected = (weights * clipped).sum(axis=1) / weights.sum(axis=1)
    np.testing.assert_allclose(model.run(y, table).predictions, expected, rtol=1e-12)
    with pytest.raises(ValueError, match=r"y, row 1, is -14.5.*bound of 14"):
        model.run([1, -14.5], table[:2])


def against_an_adversary(model, table):
    """Each outcome is the end of [-1, 1] furthest from the prediction. Returns total losses."""
    ours, theirs = 0, 0
    for row in table:
        prediction = model.predict(row)
        outcome = -1.0 if prediction > 0 else 1.0
        model.update(outcome, row)
        ours, theirs = ours + (prediction - outcome) ** 2, theirs + (row - outcome) ** 2
    return ours, theirs


ADVERSARIES = {
    "noise": lambda random: random.uniform(-1, 1, (3000, 8)),
    "extremes": lambda random: random.choice([-1.0, 1.0], (3000, 8)),
    "constants": lambda random: np.tile(np.linspace(-1, 1, 8), (3000, 1)),
    "a late break": lambda random: (
        random.uniform(-1, 1, (3000, 8)) * np.where(np.arange(3000) < 1500, 1e-3, 1)[:, None]
    ),
}


@pytest.mark.parametrize("experts", ADVERSARIES)
def test_regret_bounds_hold_against_an_adversary(experts):
    table = ADVERSARIES[experts](np.random.default_rng(0))
    n, count = table.shape
    prior = 0.5 ** np.arange(count) / (2 - 0.5 ** (count - 1))
    ours, theirs = against_an_adversary(an.Combiner(Exponential(bound=1), prior=prior), table)
    assert ours <= (theirs - 8 * np.log(prior)).min()

    # Losses lie in [0, 4].
    tuned = an.Combiner(Exponential(gradient=False))
    ours, theirs = against_an_adversary(tuned, table)
    assert ours - theirs.min() <= 4 * (np.sqrt(n * np.log(count)) + 4 / 3 * np.log(count) + 2)
    ours, theirs = against_an_adversary(an.Combiner(), table)
    assert ours - theirs.min() <= 4 * np.sqrt(count * n * (1 + np.log(1 + n)))


@pytest.mark.parametrize("rule", [MLPoly(), Exponential(), FixedShare(), BOA(), Ridge()], ids=repr)
def test_a_leader_that_fails_is_dropped(rule):
    """Following the first leader, or equal weights, would have regret linear in n."""
    n = 4000
    table = np.column_stack([np.arange(n) >= 200, np.arange(n) < 200, np.ones(n)]).astype(float)
    result = an.Combiner(rule).run(np.zeros(n), table)
    assert result.best_expert.regret < 2 * np.sqrt(n)


@pytest.mark.parametrize("horizon", [None, 600])
def test_the_randomized_rule_keeps_its_bound(horizon):
    n, table = 600, np.random.default_rng(0).integers(2, size=(600, 6))
    model, labels, expected = an.Combiner(Randomized(horizon=horizon)), [], 0
    for t, row in enumerate(table):
        chances = np.array(list(model.explain(row).weights.values()))
        mistakes = (table[:t] != np.array(labels)[:, None]).sum(axis=0)
        rate = np.sqrt(8 * np.log(6) / (horizon or t + 1))
        np.testing.assert_allclose(chances, softmax(-rate * mistakes), atol=1e-12)
        labels.append(int(chances @ row < 0.5))  # the label that it is less likely to draw
        expected += chances @ (row != labels[-1])
        model.update(labels[-1], row)
    best = (table != np.array(labels)[:, None]).sum(axis=0).min()
    bound = np.sqrt(n * np.log(6) / 2)
    assert expected - best <= (bound if horizon else 2 * bound + np.sqrt(np.log(6) / 8))


def test_draws_follow_the_chances_and_the_seed():
    table, y = np.tile(["a", "b", "c"], (6000, 1)), np.full(6000, "d")

    def draws(seed):
        return an.Combiner(Randomized(seed=seed), prior=[1, 2, 5]).run(y, table).predictions

    shares = [np.mean(draws(0) == label) for label in "abc"]
    np.testing.assert_allclose(shares, [1 / 8, 2 / 8, 5 / 8], atol=0.02)
    assert (draws(0) == draws(0)).all()
    assert (draws(0) != draws(1)).any()


def test_labels_under_another_rule_get_the_weighted_vote():
    y, table = votes(300, 0, experts=5)
    result = an.Combiner(Exponential(), "zero_one").run(y, table)
    for row, weights, prediction in zip(table, result.weights, result.predictions, strict=True):
        assert weights[row == prediction].sum() >= max(weights[row == v].sum() for v in row) - 1e-9
    assert an.Combiner(loss="zero_one").predict(["b", "a", "a", "b"]) == "b"


@pytest.mark.parametrize("rule", [*SIMPLEX_RULES, Ridge(), Ridge(discount=0.98)], ids=repr)
def test_one_wild_value_does_not_poison(rule):
    y, table = forecasts(900, 3)
    clean = (an.Combiner(rule).run(y, table).predictions - y) ** 2
    for row in (0, 1, 5, 11, 12, 13, 500):
        for column in (0, 1, 5):
            wild = np.column_stack([y, table])
            wild[row, column] *= 1e6
            errors = (an.Combiner(rule).run(wild[:, 0], wild[:, 1:]).predictions - y) ** 2
            later = slice(row + 200, row + 400)
            assert errors[later].mean() < 1.2 * clean[later].mean()


def near_1000(n, seed):
    y = 1000 + 50 * np.sin(np.arange(n) / 4)
    return y, y[:, None] + np.random.default_rng(seed).normal(size=(n, 4)) * [1, 2, 3, 5]


@pytest.mark.parametrize("rule", [MLPoly(), Exponential(), FixedShare(), BOA(), Ridge()], ids=repr)
@pytest.mark.parametrize("factor", [0, 1000])
@pytest.mark.parametrize(("start", "delay"), [(0, 0), (0, 24), (5, 0), (300, 0)])
def test_an_absurd_expert_sleeps_and_costs_little(rule, factor, start, delay, each_instruction_set):
    for seed in range(3):
        y, table = near_1000(2000, seed)
        table[start:, 3] *= factor
        found, clean = (an.Combiner(rule).run(y, t, delay=delay) for t in (table, table[:, :3]))
        assert not found.weights[start + delay + 8 :, 3].any()
        errors = [np.mean((run.predictions - y)[1000:] ** 2) for run in (found, clean)]
        assert errors[0] < 1.2 * errors[1]


def test_a_mended_expert_wakes_and_a_sleeper_alone_is_heard(tmp_path):
    y, table = near_1000(1000, 0)
    table[:300, 0] *= 1000
    whole = an.Combiner().run(y, table)
    assert whole.weights[-1, 0] > 0.6
    an.Combiner().fit(y[:200], table[:200]).save(tmp_path / "model")
    model = an.load(tmp_path / "model")
    assert model.predict([5.0, np.nan, np.nan, np.nan]) == 5
    assert (model.run(y[200:], table[200:]).predictions == whole.predictions[200:]).all()
    assert an.Combiner(BOA(guard=False)).run(y, table).weights[20, 0] > 0


def test_an_expert_that_is_far_off_only_in_quiet_spells_stays_awake():
    """As with solar power: at night the others are nearly exact."""
    random, day = np.random.default_rng(0), np.arange(2000) % 96 < 48
    y = 100.0 * day
    table = y[:, None] + random.normal(size=(2000, 3)) * np.where(day, 10, 1e-3)[:, None]
    table[:, 0] = y + random.normal(size=2000)
    guarded, bare = (an.Combiner(MLPoly(guard=g)).run(y, table).weights for g in (True, False))
    assert (guarded == bare).all()


def test_the_guard_is_what_saves_it_and_a_change_of_scale_is_learnt():
    y, table = forecasts(900, 3)
    wild = np.where(np.arange(900) == 100, 1e6 * y, y)
    guarded, bare = (
        an.Combiner(MLPoly(guard=g)).run(wild, table).predictions for g in (True, False)
    )
    assert np.mean((bare - y)[300:] ** 2) > 1.5 * np.mean((guarded - y)[300:] ** 2)

    y[300:], table[300:] = 1e6 * y[300:], 1e6 * table[300:, ::-1]
    errors = (an.Combiner().run(y, table).predictions - y)[500:]
    fresh = (an.Combiner().run(y[300:], table[300:]).predictions - y[300:])[200:]
    assert np.mean(errors**2) < 1.2 * np.mean(fresh**2)


@pytest.mark.parametrize("rule", [MLPoly(), Exponential(), FixedShare(), BOA(), Ridge()], ids=repr)
@pytest.mark.parametrize("factor", [1e-50, 1e-12, 1e12, 1e50])
def test_weights_are_free_of_units(rule, factor):
    y, table = forecasts(200, 0)
    scaled = an.Combiner(rule).run(y * factor, table * factor).weights
    np.testing.assert_allclose(scaled, an.Combiner(rule).run(y, table).weights, atol=1e-8)


@pytest.mark.parametrize("kind", [MLPoly, Exponential, FixedShare, BOA, Ridge])
def test_a_long_perfect_stretch_does_no_harm_under_a_discount(kind):
    y, table = forecasts(9000, 0)
    table[100:8000] = y[100:8000, None]
    errors = an.Combiner(kind(discount=0.9)).run(y, table).predictions - y
    fresh = an.Combiner(kind(discount=0.9)).run(y[8000:], table[8000:]).predictions - y[8000:]
    assert (errors[100:8000] == 0).all()
    assert np.mean(errors[8200:] ** 2) < 1.2 * np.mean(fresh[200:] ** 2)


@pytest.mark.parametrize("rule", [*SIMPLEX_RULES, Ridge(), Randomized(seed=2**64 - 1)], ids=repr)
def test_a_rule_survives_json(rule):
    assert Rule.from_settings(json.loads(json.dumps(rule.settings()))) == rule


@pytest.mark.parametrize(
    ("kind", "arguments"),
    [
        (Exponential, {"rate": 0}),
        (Exponential, {"bound": -1}),
        (Exponential, {"bound": 1, "rate": 1}),
        (Exponential, {"bound": 1, "gradient": True}),
        (FixedShare, {"share": 5}),
        (MLPoly, {"discount": float("nan")}),
        (MLPoly, {"gradient": "yes"}),
        (Ridge, {"penalty": None}),
        (Randomized, {"seed": -1}),
        (Randomized, {"horizon": 2.5}),
    ],
)
def test_a_bad_argument_is_named(kind, arguments):
    with pytest.raises(ValueError, match=next(iter(arguments))):
        kind(**arguments)
