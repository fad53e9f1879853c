"""The parts that simulated series are made of. Each has a size of about 1."""

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray
from scipy.signal import lfilter

Floats = NDArray[np.float64]


def log_uniform(random: Generator, low: float, high: float) -> float:
    return float(low * (high / low) ** random.random())


def standardised(values: Floats) -> Floats:
    centred = values - values.mean()
    return centred / (np.sqrt(centred @ centred / len(values)) + 1e-12)


def decayed(impulses: Floats, memory: float) -> Floats:
    """Each impulse fades by a factor of e in `memory` rows."""
    return lfilter([1], [1, -np.exp(-1 / memory)], impulses)


def reverting(random: Generator, rows: int, memory: float, steps: Floats | None = None) -> Floats:
    """A stationary first-order autoregression."""
    steps = random.standard_normal(rows) if steps is None else steps
    steps = steps * np.sqrt(-np.expm1(-2 / memory))
    steps[0] = random.standard_normal()
    return decayed(steps, memory)


def smooth(random: Generator, rows: int, memory: float) -> Floats:
    """Like `reverting`, with a slope that persists too."""
    keep = np.exp(-2 / memory)
    warm = int(min(3 * memory, 2 * rows))
    path = lfilter([1], [1, -2 * keep, keep**2], random.standard_normal(rows + warm))
    return path[warm:] * np.sqrt((1 - keep**2) ** 3 / (1 + keep**2))


def shocks(random: Generator, rows: int) -> Floats:
    """Normal, heavy-tailed, skewed or bounded, and often with calm and rough stretches."""
    kind = random.random()
    if kind < 0.45:
        values = random.standard_normal(rows)
    elif kind < 0.83:
        values = 0.8 * random.standard_t(log_uniform(random, 2.3, 9), rows)
    elif kind < 0.97:
        form = log_uniform(random, 0.4, 5)
        values = (random.standard_gamma(form, rows) - form) / np.sqrt(form)
        values *= random.choice([1, 1, 1, -1])
    else:
        values = random.uniform(-1.7, 1.7, rows)
    if random.random() < 0.4:
        roughness = reverting(random, rows, log_uniform(random, 4, 400))
        values *= np.exp(random.uniform(0.1, 0.6) * roughness)
    return values


def events(random: Generator, rows: int, rate: float | Floats) -> NDArray[np.bool_]:
    return random.random(rows) < rate


def spells(random: Generator, rows: int, off: float, on: float) -> Floats:
    """0 and 1 in turns, for about `off` and `on` rows at a time."""
    form = log_uniform(random, 0.7, 12)
    count = int(2 * rows / (off + on)) + 8
    lengths = random.standard_gamma(form, (count, 2)) / form * [off, on]
    switches = np.ceil(lengths).cumsum() - random.random() * (off + on)
    return np.searchsorted(switches, np.arange(rows)) % 2.0


def oscillation(random: Generator, rows: int, period: float) -> Floats:
    """A cycle whose phase and size drift."""
    keep = np.exp(-1 / (period * log_uniform(random, 0.25, 8)))
    poles = [1, -2 * keep * np.cos(2 * np.pi / period), keep**2]
    return standardised(lfilter([1], poles, shocks(random, rows + 100))[100:])


def profile(random: Generator, places: int) -> Floats:
    """One cycle's shape: waves, peaks, opening hours, or a value of its own at each place."""
    phase, kind = np.arange(places) / places, random.random()
    if kind < (0.4 if places <= 13 else 0.12 if places <= 60 else 0.03):
        shape = random.standard_t(log_uniform(random, 2, 20), places)
    elif kind < 0.68:
        orders = np.arange(1, 1 + int(log_uniform(random, 1, min(places // 2, 16) + 0.9)))[:, None]
        sizes = random.standard_normal(orders.shape) / orders ** random.uniform(0.7, 2.2)
        shape = (sizes * np.sin(2 * np.pi * (orders * phase + random.random(orders.shape)))).sum(0)
    else:

        def near(width: float) -> Floats:
            return (np.cos(2 * np.pi * (phase - random.random())) - 1) / (2 * np.pi * width) ** 2

        shape = np.zeros(places)
        if kind < 0.86:
            edge = log_uniform(random, 2, 30)
            shape += np.tanh(edge * (near(1 / (2 * np.pi)) + random.uniform(0.5, 1.6)))
        for _ in range(random.integers(1, 4)):
            width = max(log_uniform(random, 0.02, 0.15), 0.4 / places)
            shape += random.normal(0.8, 0.7) * np.exp(near(width))
    if random.random() < 0.3:
        rare = events(random, places, random.uniform(0.5, 3) / places)
        shape = standardised(shape) + rare * random.normal(1, 2, places) * log_uniform(
            random, 0.4, 3
        )
    if random.random() < 0.4:
        shape = standardised(shape) + log_uniform(random, 0.02, 0.3) * random.standard_normal(
            places
        )
    return standardised(shape)


def repeated(shape: Floats, rows: int, period: float) -> Floats:
    """The shape, stretched to the period, over and over."""
    if period == len(shape):
        return np.tile(shape, rows // len(shape) + 1)[:rows]
    return shape[(np.arange(rows) * (len(shape) / period) + 0.5).astype(int) % len(shape)]


def season(random: Generator, rows: int, period: float) -> Floats:
    """A profile whose size and shape may change slowly, or at once."""
    places = min(round(period), 366)

    def another() -> Floats:
        return repeated(profile(random, places), rows, period)

    values = another()
    if random.random() < 0.5:
        size = smooth(random, rows, period * log_uniform(random, 1, 40))
        values = values * np.exp(log_uniform(random, 0.03, 0.5) * size)
    for _ in range(random.choice([0, 0, 1, 2])):
        share = smooth(random, rows, period * log_uniform(random, 0.7, 30))
        values = values + log_uniform(random, 0.05, 0.6) * share * another()
    if random.random() < 0.25:  # each phase has a memory of its own
        cycles, whole = rows // round(period) + 1, round(period)
        keep = random.uniform(0.4, 0.98)
        drift = lfilter([1], [1, -keep], random.standard_normal((cycles, whole)), axis=0)
        values = values + log_uniform(random, 0.02, 0.3) * drift.ravel()[:rows]
    return values


def level_shifts(random: Generator, rows: int, spacing: float) -> Floats:
    jumps = events(random, rows, 1 / spacing) * random.standard_t(4, rows)
    return decayed(jumps, spacing * log_uniform(random, 0.1, 30))


def trend(random: Generator, rows: int, cycle: float, upward: float = 0.4) -> Floats:
    """A path whose slope per cycle is about 1: steady, drifting, or changing now and then."""
    kind = random.random()
    slopes = np.full(rows, random.normal(upward, 0.7) * (random.random() < 0.88))
    if kind < 0.55:
        memory = cycle * log_uniform(random, 0.4, 20)
        slopes += log_uniform(random, 0.2, 1.7) * reverting(
            random, rows, memory, shocks(random, rows)
        )
    elif kind < 0.85:
        stretch = events(random, rows, 1 / (cycle * log_uniform(random, 2, 25))).cumsum()
        slopes += log_uniform(random, 0.3, 1.3) * random.standard_t(4, stretch[-1] + 1)[stretch]
    return slopes.cumsum() / cycle
