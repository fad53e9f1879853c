"""The experts against slow twins, and the theorems."""

from dataclasses import replace

import numpy as np
import pytest
from scipy.optimize import minimize

import analogon as an
from analogon.experts import BuyAndHold, Correlation, Kernel, Nearest, Partition, Pooled, Universal
from support.markets import bouncing, noise, replay

NAMES = ["auto", "fast", "partition", "kernel", "nearest", "correlation"]
RULES = ["olmar", "pamr", "eg", "ons", Universal(50)]


def matches(x, family, window, level):
    """The periods that followed a window like the last, nearest first."""
    t = len(x)
    if t <= window + 1:
        return []
    now, past = x[t - window :].ravel(), {i: x[i - window : i].ravel() for i in range(window, t)}
    if family is Correlation:
        far = {i: -np.corrcoef(w, now)[0, 1] for i, w in past.items() if np.ptp(w) and np.ptp(now)}
        return sorted((i for i in far if -far[i] >= level), key=far.get)
    far = {i: np.sqrt(((w - now) ** 2).sum()) for i, w in past.items()}
    order = sorted(far, key=far.get)
    if family is Kernel:
        return [i for i in order if far[i] <= level]
    return order[: int(level * t if level < 1 else level)]


@pytest.mark.parametrize("tied", [False, True])
@pytest.mark.parametrize(
    ("family", "levels"),
    [(Kernel, (0.11, 0.3)), (Nearest, (0.1, 0.5)), (Nearest, (1, 7)), (Correlation, (0.41, 0.11))],
)
def test_scanning_experts_equal_their_twin(family, levels, tied, each_instruction_set):
    x = noise(50, 3, spread=0.06)
    x = np.round(x * 8) / 8 if tied else x
    model = an.Portfolio(family((1, 3), levels))
    for t in range(1, 50):
        model.update(relatives=x[t - 1])
        if t > 6 and t % 7:
            continue
        told = model.explain()
        grid = [(window, level) for window in (1, 3) for level in levels]
        for name, held, (window, level) in zip(told.experts, told.proposals, grid, strict=True):
            rows = matches(x[:t], family, window, level)
            found = model.explain(name).rows.tolist()
            assert sorted(found) == sorted(rows) if family is Correlation else found == rows
            if rows:
                assert (x[rows] / (x[rows] @ held)[:, None]).mean(axis=0).max() <= 1 + 1.001e-9
            else:
                assert held.tolist() == [1 / 3] * 3


@pytest.mark.parametrize("assets", [7, 36, 130])
def test_screening_never_hides_a_better_asset(assets):
    x = noise(400, assets, spread=0.1) * noise(400, 1, seed=1, spread=0.1)
    model = an.Portfolio("nearest").fit(relatives=x)
    told = model.explain()
    for name, held in zip(told.experts, told.proposals, strict=True):
        rows = model.explain(name).followed
        assert (rows / (rows @ held)[:, None]).mean(axis=0).max() <= 1 + 1.001e-9


def test_partition_experts_hold_the_optimum_of_periods_with_the_same_context():
    states = np.random.default_rng(0).integers(2, size=300)
    x = np.array([[1.1, 0.92], [0.9, 1.12]])[states]
    model = an.Portfolio(Partition((1, 2, 5), 2)).fit(relatives=x)
    told = model.explain()
    for name, held, k in zip(told.experts, told.proposals, (1, 2, 5), strict=True):
        same = [i for i in range(k, 300) if (states[i - k : i] == states[-k:]).all()]
        rows = model.explain(name).rows.tolist()[::-1]
        assert rows == same[: len(rows)]
        assert len(rows) > len(same) * 15 / 16
        np.testing.assert_allclose(held, an.log_optimal(x[rows]).weights, atol=1e-6)


def test_pooled_experts_equal_their_twin():
    """Without a fee, an expert holds the best mean less half the risk, for its forecast."""
    x, d = bouncing(300, 5), 5
    moves = x / x.mean(axis=1, keepdims=True) - 1
    variance, products, squares = np.zeros(d), np.zeros(9), np.zeros(9)
    last, cells = np.zeros(d), np.full(d, 4)
    for t, move in enumerate(moves):
        count = min(t + 1, 64)
        variance += (move**2 * d / (d - 1) - variance) / count
        spread, typical = np.sqrt(variance).mean(), max(0.1, 1 / (1 + count))
        risk = (1 - typical) * variance + typical * spread**2
        np.add.at(products, cells, last * move / risk)
        np.add.at(squares, cells, last**2 / risk)
        last, cells = (
            move,
            np.digitize(move / spread, [-3, -1.5, -0.75, -0.375, 0.375, 0.75, 1.5, 3]),
        )
    common = products.sum() / (squares.sum() + 400)
    gains = ((products + 400 * common) / (squares + 400))[cells] * last
    held = an.Portfolio(Pooled(1)).fit(relatives=x).explain().proposals[0]
    marginal = gains - risk * held
    assert marginal.max() - marginal[held > 0].min() < 1e-12


def test_an_expert_trades_only_what_repays_the_fee():
    """Its trade maximises growth over the matches less the fee, up to the risk model."""
    x, fee = bouncing(600, 4), 0.004
    model = an.Portfolio(Nearest(1, 0.2), fee=fee).fit(relatives=x[:580])
    traded = []
    for row in x[580:]:
        held, told = model.holdings, model.explain()

        def worth(b, held=held, rows=told.followed):
            return np.log(rows @ b).mean() - fee * np.abs(b - held).sum()

        constraint = {"type": "eq", "fun": lambda b: b.sum() - 1}
        best = minimize(
            lambda b, f=worth: -100 * f(b), held, bounds=[(0, 1)] * 4, constraints=constraint
        )
        assert worth(told.weights) >= worth(best.x) - 1e-4
        traded.append(np.abs(told.weights - held).sum() > 1e-9)
        model.update(relatives=row)
    assert 0 < sum(traded) < len(traded)


@pytest.mark.parametrize("experts", [*NAMES, *RULES, [BuyAndHold(), Universal(9)]])
def test_without_fees_wealth_is_the_prior_mean_of_the_experts(experts):
    x = bouncing(300, 5)
    x[:40, 1] = x[100:110, 2] = np.nan
    x[200:, 3] = 0
    model = an.Portfolio(experts)
    result, told = model.run(relatives=x), model.explain()
    assert result.wealth[-1] == pytest.approx(told.expert_priors @ told.expert_wealth, rel=1e-10)


@pytest.mark.parametrize("experts", NAMES + RULES)
@pytest.mark.parametrize("options", [{}, {"cash": 1e-4, "max_weight": 0.3}, {"semi_log": True}])
def test_wealth_follows_from_the_weights_by_the_fee_formula(experts, options):
    x = bouncing(200, 5)
    result = an.Portfolio(experts, fee=0.002, **options).run(relatives=x)
    if "cash" in options:
        x = np.column_stack([x, np.full(200, 1.0001)])
    wealth, turnover = replay(result.weights, x, 0.002, stocks=5)
    np.testing.assert_allclose(result.wealth, wealth, rtol=1e-11)
    np.testing.assert_allclose(result.turnover, turnover, atol=1e-12)
    np.testing.assert_allclose(result.weights.sum(axis=1), 1, atol=1e-12)
    assert result.weights.min() >= 0
    assert result.weights[:, :5].max() <= options.get("max_weight", 1) + 1e-12


def test_netting_beats_separate_accounts():
    model = an.Portfolio(fee=0.002)
    result, told = model.run(relatives=bouncing(500, 8)), model.explain()
    assert result.final_wealth > told.expert_priors @ told.expert_wealth


def test_weighing_the_fee_beats_paying_it_blindly():
    x = bouncing(1500, 8, bounce=0.006)
    blind = an.Portfolio().run(relatives=x).wealth_at(0.004)
    assert an.Portfolio(fee=0.004).run(relatives=x).final_wealth > 2 * blind


@pytest.mark.parametrize("experts", ["partition", "fast"])
def test_the_best_growth_of_a_markov_market_is_approached(experts):
    """Which of two assets rises alternates with chance 0.8, so no constant portfolio gains."""
    outcomes = np.array([[1.5, 0.5], [0.5, 1.5]]) ** 0.5 / np.mean([1.5**0.5, 0.5**0.5])
    flips = np.random.default_rng(0).random(12_000) < 0.8
    states = np.cumsum(flips) % 2
    x = outcomes[states]
    best = an.log_optimal(outcomes[[1, 1, 1, 1, 0]]).weights
    known = np.log((np.where(states[:-1, None] == 0, best, best[::-1]) * x[1:]).sum(axis=1))
    ours = np.diff(an.Portfolio(experts).run(relatives=x).log_wealth)
    shortfall = [(known[:n] - ours[:n]).mean() / known.mean() for n in (100, 1000, 11_999)]
    assert shortfall[0] > shortfall[1] > shortfall[2]
    assert abs(shortfall[2]) < 0.01


@pytest.mark.parametrize("experts", NAMES)
def test_pure_noise_gives_no_gain(experts):
    """Wealth is a martingale here, so it passes 50 with a chance under 2%. A leak gives e^10."""
    result = an.Portfolio(experts, n_jobs=2).run(relatives=noise(800, 6))
    assert result.wealth.max() < 50
    assert abs(result.growth_rate) < 0.002


@pytest.mark.parametrize("fee", [0, 0.003, 0.1])
@pytest.mark.parametrize("rule", [None, an.rules.FixedShare(share=0.3), an.rules.Randomized()])
@pytest.mark.parametrize("credulous", [False, True])
def test_a_fifth_of_buy_and_hold_is_kept_against_an_adversary(fee, rule, credulous):
    """Only experts that ask for no evidence can be driven down to the floor."""
    model, hold = an.Portfolio(fee=fee, rule=rule), an.Portfolio(BuyAndHold(), fee=fee)
    if credulous:
        model._grids = [replace(grid, credence=1.0) for grid in model._grids]
    row, least = np.ones(3), 1
    for t in range(400):
        model.update(relatives=row)
        hold.update(relatives=row)
        least = min(least, model.wealth / hold.wealth)
        row = np.where(model.predict() > hold.predict(), 0.3, 1.9) * (
            1 + 0.01 * np.sin([t, 2 * t, 3 * t])
        )
    assert least >= 0.2 * (1 - 1e-9)
    assert not credulous or least < (0.35 if rule and fee < 0.1 else 0.6), (
        "the adversary is too weak to test the floor"
    )


@pytest.mark.parametrize("experts", ["auto", "kernel", [Nearest(3, 0.2), Partition(1, 1)]])
@pytest.mark.parametrize("max_history", [None, 40])
@pytest.mark.parametrize("delay", [0, 2])
def test_threads_change_no_bit(experts, max_history, delay):
    x, X = bouncing(400, 9), noise(400, 2) if delay else None
    x[:90, 1] = x[150:160, 2] = x[200:203] = np.nan
    first, *others = (
        an.Portfolio(experts, fee=0.001, max_history=max_history, delay=delay, n_jobs=n)
        .run(relatives=x, X=X)
        .weights
        for n in (1, 2, 5)
    )
    for other in others:
        np.testing.assert_array_equal(other, first)


@pytest.mark.parametrize("experts", ["auto", "fast", "partition"])
def test_max_history_bounds_the_state(experts):
    model = an.Portfolio(experts, max_history=64)
    sizes = []
    for seed in range(3):
        model.run(relatives=bouncing(320, seed=seed))
        sizes.append(sum(array.size for array in model._snapshot()[1].values()))
    assert sizes[0] == sizes[1] == sizes[2]
    assert model.explain().rows.min() >= 960 - 64


@pytest.mark.parametrize(
    "rule",
    [
        an.rules.MLPoly(),
        an.rules.BOA(),
        an.rules.Exponential(),
        an.rules.FixedShare(),
        an.rules.Randomized(),
    ],
    ids=repr,
)
def test_other_rules_learn_too(rule):
    result = an.Portfolio([BuyAndHold(), Nearest(1, 0.2)], rule=rule).run(relatives=bouncing(600))
    alone = an.Portfolio(Nearest(1, 0.2)).run(relatives=bouncing(600))
    assert result.growth_rate > 0.7 * alone.growth_rate > 0.005


def test_cash_is_held_when_every_asset_falls():
    x = noise(600, 3) * 0.99
    result = an.Portfolio(cash=True, fee=0.001).run(relatives=x)
    assert result.weights[-1, -1] > 0.9
    assert result.final_wealth > 20 * result.yardsticks["buy_and_hold"]
