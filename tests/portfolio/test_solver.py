import numpy as np
import pandas as pd
import pytest
from scipy.optimize import minimize

import analogon as an
from support.markets import noise, prices_of


def certificate(x, weights):
    return (x / (x @ weights)[:, None]).mean(axis=0).max() - 1


def slsqp(objective, assets):
    """An independent solver. Its answer is put on the simplex, so that it cannot cheat."""
    found = minimize(
        lambda b: -objective(b),
        np.full(assets, 1 / assets),
        method="SLSQP",
        bounds=[(1e-12, 1)] * assets,
        constraints={"type": "eq", "fun": lambda b: b.sum() - 1},
        options={"ftol": 1e-14, "maxiter": 500},
    )
    return objective(found.x / found.x.sum())


def problem(kind, seed):
    random = np.random.default_rng(seed)
    rows, assets = random.integers(20, 200), random.integers(2, 14)
    x = noise(rows, assets, seed, spread=random.choice([0.002, 0.03, 0.5]))
    if kind == "few rows":
        return noise(random.integers(1, 5), assets + 4, seed, spread=0.5)
    if kind == "identical":
        return np.hstack([x, x, x[:, :2].mean(axis=1, keepdims=True)])
    if kind == "nearly identical":
        return np.hstack([x, x * noise(rows, assets, seed + 1, spread=1e-9)])
    if kind == "equal in single precision":
        return np.hstack([x, x * (1 + 3e-9), x * (1 + 6e-9)])
    if kind == "beyond single precision":
        return np.hstack([x[:3, :1], noise(3, assets, seed, spread=1) * 10.0 ** (seed + 20)])
    if kind == "zeros":
        ruined = random.random(x.shape) < 0.3
        ruined[np.arange(rows), random.integers(assets, size=rows)] = False
        return np.where(ruined, 0, x)
    if kind == "ties":
        return random.choice([0.5, 1, 2], x.shape)
    return noise(rows, assets, seed, spread=8) if kind == "wild" else x


KINDS = ["plain", "few rows", "identical", "nearly identical", "zeros", "ties", "wild"]


@pytest.mark.parametrize("kind", [*KINDS, "equal in single precision", "beyond single precision"])
def test_the_gap_is_a_true_certificate(kind, each_instruction_set):
    for seed in range(40):
        x = problem(kind, seed)
        best = an.log_optimal(x)
        assert best.weights.min() >= 0
        assert best.weights.sum() == pytest.approx(1, abs=1e-14)
        assert best.gap <= 1.001e-9
        assert certificate(x, best.weights) == pytest.approx(best.gap, abs=1e-12)
        assert best.growth_rate == pytest.approx(np.log(x @ best.weights).mean(), abs=1e-12)


@pytest.mark.parametrize("kind", KINDS[:-1])
def test_it_agrees_with_an_independent_solver(kind):
    for seed in range(4):
        x = problem(kind, seed)
        theirs = slsqp(lambda b, x=x: np.log(x @ b).mean(), x.shape[1])
        assert -1e-9 <= an.log_optimal(x).growth_rate - theirs <= 1e-6


@pytest.mark.parametrize("kind", KINDS[:-1])
def test_the_semi_log_variant_agrees_too(kind, each_instruction_set):
    x = problem(kind, 5)

    def objective(b):
        return np.mean((x @ b - 1) - (x @ b - 1) ** 2 / 2)

    best = an.log_optimal(x, semi_log=True)
    assert best.gap <= 1.001e-9
    assert -1e-9 <= objective(best.weights) - slsqp(objective, x.shape[1]) <= 1e-6


@pytest.mark.parametrize(("rows", "spread"), [(3, 0.02), (100, 0.5), (1500, 0.02), (700, 1.0)])
def test_five_hundred_assets(rows, spread):
    x = noise(rows, 500, spread=spread)
    assert certificate(x, an.log_optimal(x).weights) <= 1.001e-9


def test_a_horse_race_is_bet_in_proportion_to_its_chances():
    winners = np.random.default_rng(0).integers(60, size=400)
    x = np.eye(60)[winners] * np.arange(30, 90)
    np.testing.assert_allclose(an.log_optimal(x).weights, np.eye(60)[winners].mean(0), atol=1e-8)


def test_ties_go_to_the_first_asset():
    assert an.log_optimal(np.ones((5, 3))).weights.tolist() == [1, 0, 0]
    assert an.log_optimal([[1.0, 1.1, 1.1]]).weights.tolist() == [0, 1, 0]


def test_a_row_of_zeros_has_no_say():
    x = noise(50, spread=0.3)
    best = an.log_optimal(np.vstack([x, np.zeros(4)]))
    np.testing.assert_allclose(best.weights, an.log_optimal(x).weights, atol=1e-7)
    assert best.growth_rate == -np.inf


@pytest.mark.parametrize("factor", [1e-12, 1e12])
def test_scale_does_not_matter(factor):
    x = noise(200, spread=0.2)
    np.testing.assert_allclose(
        an.log_optimal(x * factor).weights, an.log_optimal(x).weights, atol=1e-7
    )


def test_a_warm_start_saves_passes_and_a_ruinous_one_is_survived():
    x = noise(500, 20, spread=0.2)
    cold = an.log_optimal(x)
    assert an.log_optimal(x, start=cold.weights).passes == 1 < cold.passes
    x[7, 0] = 0
    assert an.log_optimal(x, start=np.eye(20)[0]).gap <= 1e-9


def test_a_frame_gives_named_weights():
    best = an.log_optimal(pd.DataFrame({"cash": [1, 1], "stock": [2, 0.5]}))
    assert best.weights.to_dict() == pytest.approx({"cash": 0.5, "stock": 0.5})
    assert "'stock' 50.0%" in repr(best)


@pytest.mark.parametrize(
    ("relatives", "options", "message"),
    [
        ([[1, -0.01]], {}, "row 0, column 1.*returns"),
        ([[1, 1], [np.nan, 1]], {}, "row 1, column 0"),
        ([[1, np.inf]], {}, "finite"),
        (np.ones((0, 3)), {}, "at least one row"),
        (np.ones((2, 2, 2)), {}, "shape"),
        (np.ones((1, 10_001)), {}, "10000 assets"),
        (prices_of(noise(200)), {}, "look like prices"),
        ([[1, 1]], {"tolerance": 0}, "tolerance"),
        ([[1, 1]], {"start": [1, 0, 0]}, "start"),
    ],
)
def test_bad_input(relatives, options, message):
    with pytest.raises(ValueError, match=message):
        an.log_optimal(relatives, **options)
