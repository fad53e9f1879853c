"""What the default learns, and what does not stop it."""

import numpy as np
import pytest

import analogon as an
from support.label_streams import markov, weather

PRESETS = ["auto", "fast"]


def mistakes(y, X=None, **settings):
    return an.Classifier(**settings).run(y, X).predictions != y


@pytest.mark.parametrize(
    ("name", "target", "inputs", "measure", "most"),
    [
        ("elec2", "class", True, "error", 0.06),
        ("nebraska_rain", "target", True, "error", 0.20),
        ("england_rain", "wet", False, "error", 0.268),
        ("alice_letters", "letter", False, "bits", 1.93),
        ("dna_ebv", "base", False, "bits", 1.94),
    ],
)
def test_real_streams(real_data, name, target, inputs, measure, most):
    frame = real_data(name)
    model = an.Classifier(set(frame[target]))
    result = model.run(frame[target], frame.drop(columns=target) if inputs else None)
    assert (result.error_rate if measure == "error" else result.log_loss / np.log(2)) <= most


def test_two_inputs_that_matter_only_together_are_found_among_thirty():
    X = np.random.default_rng(0).normal(size=(5000, 30))
    assert mistakes(X[:, 3] * X[:, 21] > 0, X)[-1000:].mean() < 0.05


def test_old_rows_are_reached():
    """Each of 2,000 places has a label of its own, and is seen again only 2,000 rows later."""
    random = np.random.default_rng(0)
    X = np.tile(random.normal(size=(2000, 20)), (2, 1)) + 0.02 * random.normal(size=(4000, 20))
    assert mistakes(np.tile(random.integers(4, size=2000), 2), X)[-1000:].mean() < 0.2


@pytest.mark.parametrize("experts", PRESETS)
def test_a_cycle_is_found_through_noise(experts):
    random, phases = np.random.default_rng(0), np.arange(4000) % 24
    clean = random.integers(3, size=24)[phases]
    y = np.where(random.random(4000) < 0.6, random.integers(3, size=4000), clean)
    assert np.mean(an.Classifier(experts=experts).run(y).predictions[2000:] != clean[2000:]) < 0.03


@pytest.mark.parametrize("experts", PRESETS)
def test_a_rule_that_reverses_is_followed(experts):
    X = np.random.default_rng(0).normal(size=(6000, 6))
    y = (X[:, 0] + X[:, 1] > 0) ^ (np.arange(6000) >= 5000)
    assert mistakes(y, X, experts=experts)[5300:].mean() < 0.1


@pytest.mark.parametrize("experts", PRESETS)
@pytest.mark.parametrize("row", [0, 1, 5, 1000])
def test_one_wild_input_is_forgotten_within_200_rows(experts, row):
    y, X = weather(row + 700, 0)
    wild = X.copy()
    wild[row, 0] *= 1e6
    clean, found = (mistakes(y, table, experts=experts)[-500:].mean() for table in (X, wild))
    assert found <= 1.2 * clean


@pytest.mark.parametrize("experts", PRESETS)
@pytest.mark.parametrize("before", [0.0, np.nan, "elsewhere"])
def test_an_input_that_starts_late_or_moves_far_is_used_at_once(experts, before):
    random = np.random.default_rng(0)
    X = random.normal(size=(4700, 6))
    y = X[:, 0] > 0
    X[:4100, 0] = 1e4 + random.normal(size=4100) if before == "elsewhere" else before
    assert mistakes(y, X, experts=experts)[-300:].mean() < 0.1


@pytest.mark.parametrize("experts", PRESETS)
@pytest.mark.parametrize("factor", [100, 1000, 1e9])
def test_an_input_whose_units_shrink_is_soon_used_again(experts, factor):
    X = np.random.default_rng(0).normal(size=(2500, 3))
    y = X[:, 0] > 0
    X[:1500, 0] *= factor
    assert mistakes(y, X, experts=experts)[2000:].mean() < 0.05


@pytest.mark.parametrize("experts", PRESETS)
def test_an_input_that_idles_now_and_then_stays_useful(experts):
    X = np.random.default_rng(0).normal(size=(6000, 3))
    busy = np.arange(6000) % 600 < 300
    y = busy & (X[:, 0] > 0)
    X[:, 0] *= np.where(busy, 1, 1e-3)
    assert mistakes(y, X, experts=experts)[2000:].mean() < 0.05


@pytest.mark.parametrize("experts", PRESETS)
def test_missing_values_cost_little(experts):
    y, X = weather(2000, 0)
    random = np.random.default_rng(1)
    others = np.where(random.random((2000, 4)) < 0.3, np.nan, random.normal(size=(2000, 4)))
    labels = np.where(random.random(2000) < 0.1, None, y)
    result = an.Classifier(experts=experts).run(labels, np.hstack([X, others]))
    assert np.isfinite(result.probabilities).all()
    clean = mistakes(y, X, experts=experts)[500:].mean()
    assert (result.predictions != y)[500:].mean() < clean + 0.02


def test_experts_that_need_the_inputs_sleep_without_them():
    why = an.Classifier().fit(*weather(300, 0)).explain([np.nan, np.nan])
    assert {name.split(",")[0] for name in why.opinions} == {"same labels", "same phase", "pool"}
    assert sum(why.weights.values()) == pytest.approx(1)


def test_probabilities_are_calibrated():
    y, X = weather(6000, 0)
    result = an.Classifier().run(y, X)
    chances, happened = result.probabilities[500:], y[500:, np.newaxis] == result.classes
    assert np.abs(chances.sum(axis=1) - 1).max() < 1e-12
    for low in np.arange(0, 1, 0.2):
        inside = (chances >= low) & (chances < low + 0.2)
        deviation = np.sqrt(np.sum(chances[inside] * (1 - chances[inside])))
        assert abs(happened[inside].sum() - chances[inside].sum()) < 4 * deviation


@pytest.mark.parametrize("experts", PRESETS)
def test_a_long_constant_stretch_does_no_harm(experts):
    y, X = weather(1500, 0)
    rows = np.r_[:500, np.full(20_000, 500), 500:1500]
    result = an.Classifier(set(y), experts=experts).run(y[rows], X[rows])
    assert result.surprises == 0
    clean = mistakes(y, X, experts=experts)[-800:].mean()
    assert (result.predictions != y[rows])[-800:].mean() < 1.2 * clean


def test_max_history_bounds_the_state_and_keeps_the_accuracy():
    y, X = weather(8000, 0)
    model, sizes = an.Classifier(max_history=512), []
    for rows in np.split(np.arange(7680), 5):
        result = model.run(y[rows], X[rows])
        sizes.append(sum(array.size for array in model._snapshot()[1].values()))
    assert len(set(sizes)) == 1
    assert result.error_rate < mistakes(y, X)[rows].mean() + 0.01


def test_a_thousand_classes():
    y, chances = markov(12_000, 0, np.random.default_rng(0).dirichlet(np.full(1000, 0.003), 1000))
    model = an.Classifier(range(1000)).fit(y[:-1000])
    best = np.mean(chances[-1000:].argmax(axis=1) != y[-1000:])
    assert model.run(y[-1000:]).error_rate < best + 0.08


@pytest.mark.parametrize("rule", ["Exponential", "FixedShare", "MLPoly", "BOA", "Randomized"])
@pytest.mark.parametrize("experts", ["auto", "partition", "kernel", "nearest", "correlation"])
def test_every_family_learns_under_every_rule(experts, rule):
    turning = np.array([[0.1, 0.8, 0.1], [0.1, 0.1, 0.8], [0.8, 0.1, 0.1]])
    y = markov(700, 0, turning)[0]  # the least error is 0.2, and that of any one label 0.67
    assert mistakes(y, experts=experts, rule=getattr(an.rules, rule)())[200:].mean() < 0.3
