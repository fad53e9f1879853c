"""The prior's network and its gradient against a NumPy twin and finite differences."""

import sys
from pathlib import Path

import numpy as np
import pytest
from scipy.special import expit, logit

from analogon import _core
from support.series import seasonal

LEVELS = np.array(_core.prior.LEVELS)
MASSES = np.diff([0, *(LEVELS[1:] + LEVELS[:-1]) / 2, 1])
MEDIAN, STEPS = len(LEVELS) // 2, [1, 2, 9, 30]
TRAINING = Path(__file__).resolve().parents[2] / "training"


@pytest.fixture(scope="module")
def case():
    """Random parameters, and examples of a smooth, an intermittent and a gappy series."""
    random = np.random.default_rng(0)
    gappy = seasonal(200, 1)
    gappy[random.random(200) < 0.2] = np.nan
    gappy[-40:] = 10
    series = [seasonal(200, 0), random.poisson(0.5, 200).astype(float), gappy]
    examples = _core.prior.Examples(len(series))
    for place, y in enumerate(series):
        effects = 0.3 * random.normal(size=200 * (place == 0))
        examples.set(place, y, effects, False, [7], [], 0)
    rows = np.array([[place, 0, 165, 1, *STEPS] for place in range(len(series))])
    layers = [random.normal(size=(n + 1) * m) * 0.5 / np.sqrt(n) for m, n in _core.prior.LAYERS]
    return examples, np.concatenate(layers).astype(np.float32), rows


def outputs_of(parameters, seen):
    sizes = np.cumsum([(n + 1) * m for m, n in _core.prior.LAYERS])
    layers = np.split(parameters, sizes[:-1])

    def affine(layer, x):
        table = layers[layer].reshape(-1, _core.prior.LAYERS[layer][0])
        return x @ table[:-1] + table[-1]

    def silu(x):
        return x * expit(x)

    e = silu(affine(0, seen["summaries"].reshape(-1, _core.prior.LAYERS[0][1])))
    for layer in 1, 2:
        e = e + silu(affine(layer, e))
    gain, shift = np.split(np.repeat(affine(3, e), len(STEPS), axis=0), 2, axis=1)
    h = silu(affine(4, seen["features"].reshape(len(gain), -1)) * (1 + gain) + shift)
    for layer in 5, 6, 7:
        h = h + silu(affine(layer, h))
    return affine(8, h)


class Reading:
    """The distributions that outputs stand for, in the network's numbers."""

    def __init__(self, outputs, seen):
        self.candidates = seen["candidates"].reshape(len(outputs), -1)
        self.origin, self.unit, floor = seen["frames"].reshape(-1, 3).T
        weights, rest = np.split(outputs, [self.candidates.shape[1]], axis=1)
        shift, log_scale, self.tilt, loading, fading = rest[:, :5].T
        self.loading, self.fading = expit(loading), 3 * expit(fading - 2)
        scale = np.exp(log_scale)
        gaps = scale[:, None] * np.exp(rest[:, 5:] / 2) * np.diff(logit(LEVELS)) / 2
        rises = np.column_stack([0 * scale, gaps.cumsum(axis=1)])
        median = ((weights * self.candidates).sum(axis=1) + shift * scale) / 4
        self.unfloored = median[:, None] + rises - rises[:, [MEDIAN]]
        self.floor, self.knots = floor, np.maximum(self.unfloored, floor[:, None])
        self.spread = np.abs(self.knots - self.knots[:, [MEDIAN]]) @ MASSES
        self.mean = self.knots @ MASSES + self.tilt * self.spread / 4
        self.y = (seen["outcomes"] - self.origin) / self.unit

    def scores(self):
        """Of the outcomes. One on the floor has half of the floor's probability."""
        levels = []
        for y, knots, floor in zip(self.y, self.knots, self.floor, strict=True):
            value = y if y > floor + 1e-6 else floor
            k = np.clip(np.searchsorted(knots, value, "right"), 1, len(knots) - 1)
            low, high = logit(LEVELS[k - 1 : k + 1])
            share = (value - knots[k - 1]) / (knots[k] - knots[k - 1])
            levels.append(expit(low + (high - low) * share) / (1 if value == y > floor else 2))
        return np.clip(logit(levels) / 1.75, -2.7, 2.7)


def target_losses(now, fixed):
    """What only weighs a loss is taken from `fixed`, since no gradient flows through it."""

    def pinball(knots):
        errors = fixed.y[:, None] - knots
        emphases = 1 / (len(LEVELS) * np.cbrt(4 * LEVELS * (1 - LEVELS)))
        return np.maximum(LEVELS * errors, (LEVELS - 1) * errors) @ emphases

    size = np.sqrt((fixed.candidates**2).mean(axis=1))
    weight = 1 / (np.maximum((fixed.spread + 0.01) ** 0.8, fixed.spread) + 0.06 * size)
    variance = (fixed.knots - fixed.mean[:, None]) ** 2 @ MASSES + 1e-4
    mean = fixed.knots @ MASSES + now.tilt * fixed.spread / 4
    of_knots = 0.97 * pinball(now.knots) + 0.03 * pinball(now.unfloored)
    return weight * of_knots + 0.1 * (mean - fixed.y) ** 2 / variance


def dependence_loss(now, fixed):
    i, j = np.triu_indices(len(STEPS), 1)
    loading, fading, scores = (
        array.reshape(-1, len(STEPS)) for array in (now.loading, now.fading, fixed.scores())
    )
    ratios = np.take(STEPS, i) / np.take(STEPS, j)
    correlations = loading[:, i] * loading[:, j] * ratios ** ((fading[:, i] + fading[:, j]) / 2)
    return 0.02 * ((correlations - scores[:, i] * scores[:, j]) ** 2).sum()


@pytest.mark.usefixtures("each_instruction_set")
def test_the_forward_pass_is_the_twins(case):
    examples, parameters, rows = case
    seen = examples.inspect(parameters, rows)
    outputs = outputs_of(parameters.astype(float), seen)
    np.testing.assert_allclose(seen["outputs"].reshape(outputs.shape), outputs, atol=1e-5)
    twin = Reading(outputs, seen)
    expected = twin.origin[:, None] + twin.unit[:, None] * np.column_stack([twin.mean, twin.knots])
    np.testing.assert_allclose(seen["forecasts"].reshape(expected.shape), expected, atol=1e-4)


@pytest.mark.usefixtures("each_instruction_set")
def test_the_gradient_agrees_with_finite_differences(case):
    examples, parameters, rows = case
    seen, start = examples.inspect(parameters, rows), parameters.astype(float)
    outputs = outputs_of(start, seen)
    fixed = Reading(outputs, seen)
    slopes = [
        (target_losses(Reading(outputs + step, seen), fixed) - target_losses(fixed, fixed)) / 1e-7
        for step in 1e-7 * np.eye(outputs.shape[1])
    ]
    kept = np.minimum(1, 16 / np.linalg.norm(slopes, axis=0))  # no target may outweigh a batch

    def loss(values):
        now = Reading(outputs_of(values, seen), seen)
        return kept @ target_losses(now, fixed) + dependence_loss(now, fixed)

    gradient, random = examples.gradient(parameters, rows, 1)[0], np.random.default_rng(1)
    ends = np.cumsum([0, *((n + 1) * m for m, n in _core.prior.LAYERS)])
    for layer in map(slice, ends, ends[1:]):
        direction = np.zeros(len(start))
        direction[layer] = random.normal(size=layer.stop - layer.start)
        slope = (loss(start + 1e-7 * direction) - loss(start - 1e-7 * direction)) / 2e-7
        assert gradient @ direction == pytest.approx(slope, rel=1e-3, abs=1e-3)


@pytest.mark.usefixtures("each_instruction_set")
def test_a_step_does_not_depend_on_the_steps_beside_it(case):
    examples, parameters, rows = case
    together = examples.inspect(parameters, np.array([[*rows[0, :4], *range(1, 12)]]))
    alone = examples.inspect(parameters, np.array([[*rows[0, :4], 3]]))
    np.testing.assert_array_equal(together["forecasts"].reshape(11, -1)[2], alone["forecasts"])


def test_training_is_seeded_whatever_the_threads_and_its_weights_lower_the_loss(monkeypatch):
    monkeypatch.syspath_prepend(TRAINING)
    monkeypatch.setattr(sys, "dont_write_bytecode", True)
    import train
    from simulator import Pool

    one, two = (train.train(0, 4, threads, pool_size=150) for threads in (1, 2))
    np.testing.assert_array_equal(one, two)
    shipped = TRAINING.parent / "cpp/analogon/forecast/prior/weights.bin"
    trained = np.fromfile(shipped, "<f2").astype(np.float32)
    pool = Pool(np.random.default_rng(1), 150)
    examples, untrained = pool.examples(600), train.initial_parameters(np.random.default_rng(0))
    before, after = (pool.core.gradient(p, examples, 1)[1] for p in (untrained, trained))
    assert np.nanmean(np.log(after + 0.05)) < np.nanmean(np.log(before + 0.05)) - 0.02


def test_the_weights_that_ship_fit_the_network():
    weights = TRAINING.parent / "cpp/analogon/forecast/prior/weights.bin"
    halves = np.fromfile(weights, "<f2")
    assert len(halves) == sum((n + 1) * m for m, n in _core.prior.LAYERS)
    assert np.isfinite(halves).all()
    assert halves.nbytes <= 2_000_000
