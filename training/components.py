"""The parts that several kinds of series share: noise, seasons, calendar effects and breaks."""

import numpy as np
from numpy.random import Generator

from calendars import Calendar
from signals import (
    Floats,
    decayed,
    events,
    level_shifts,
    log_uniform,
    oscillation,
    repeated,
    reverting,
    season,
    shocks,
    smooth,
    standardised,
    trend,
)


def maybe(random: Generator, chance: float, low: float, high: float) -> float:
    """A size in that range, or 0."""
    return log_uniform(random, low, high) if random.random() < chance else 0.0


def bounded_exp(values: Floats) -> Floats:
    return np.exp(np.clip(values - np.median(values), -25, 25))


def draw_noise(random: Generator, calendar: Calendar) -> Floats:
    """Errors with memories of several lengths, as nearly every measured series has."""
    rows, cycle = calendar.rows, calendar.cycle
    values = shocks(random, rows) * log_uniform(random, 0.05, 1)
    for low, high in (0.5, cycle + 2), (cycle / 2 + 1, 6 * cycle + 5), (3 * cycle, 80 * cycle):
        if size := maybe(random, 0.55, 0.15, 1.5):
            memory = log_uniform(random, low, high)
            smoothly = memory > 3 and random.random() < 0.3
            part = (
                smooth(random, rows, memory)
                if smoothly
                else reverting(random, rows, memory, shocks(random, rows))
            )
            values += size * part
    return standardised(values)


def calendar_effects(random: Generator, calendar: Calendar) -> tuple[Floats, Floats]:
    """By day: the effects of holidays and of days of the month, and which days are holidays."""
    effects, closed = np.zeros((2, len(calendar.days)))
    if random.random() < 0.6:
        usual = random.choice([-1, -1, 1]) * log_uniform(random, 0.5, 3)
        for places in calendar.holidays(random):
            size = usual * random.normal(1, 0.6) * random.normal(1, 0.15, len(places))
            closed[places] = 1
            effects[places] += size
            for away in range(-int(maybe(random, 0.4, 1, 12)), 1 + int(maybe(random, 0.4, 1, 8))):
                share = random.normal(0.3, 0.3) * (away != 0)
                effects[(places + away).clip(0, len(effects) - 1)] += size * share
    if random.random() < 0.25:
        for _ in range(random.integers(1, 3)):
            day = random.choice([0, 0, -1, -1, 14, random.integers(-3, 25)])
            pulses = np.zeros(len(effects))
            pulses[(calendar.month_places + day).clip(0, len(effects) - 1)] = 1
            size = random.choice([1, 1, 1, -1]) * log_uniform(random, 0.5, 8)
            effects += size * decayed(pulses, maybe(random, 0.4, 0.5, 5) + 0.01)
    return effects, closed


def draw_seasons(random: Generator, calendar: Calendar, chance: float) -> Floats:
    """Each of the calendar's seasons, with that chance, and the effects of its dates."""
    values = np.zeros(calendar.rows)
    for place, period in enumerate(calendar.seasons):
        if period < 2 * calendar.rows and (size := maybe(random, chance * 0.8**place, 0.15, 1.5)):
            if calendar.per_day > 1 and place == 1 and random.random() < 0.7:
                days = np.repeat(draw_week(random, calendar.week_days), calendar.per_day)
                steps = repeated(standardised(days), calendar.rows, period)
                lag = maybe(random, 0.5, 0.1, 1.5) * calendar.per_day + 0.01
                values += size * random.uniform(0.3, 1.3) * standardised(decayed(steps, lag))
            else:
                values += size * season(random, calendar.rows, period)
    if calendar.per_day and random.random() < 0.4:
        values += 0.5 * calendar_effects(random, calendar)[0][calendar.day_of_row]
    return values


def draw_week(random: Generator, days: int) -> Floats:
    """The log of each weekday's level, from Monday."""
    levels = random.normal(0, log_uniform(random, 0.02, 0.4), 7)
    levels[5:] += (
        random.choice([-1, -1, 1]) * log_uniform(random, 0.1, 1.5) * random.uniform(0.4, 1.2, 2)
    )
    return levels[:days]


def draw_breaks(random: Generator, calendar: Calendar) -> Floats:
    rows = calendar.rows
    values = np.zeros(rows)
    if size := maybe(random, 0.3, 0.5, 4):
        values += size * level_shifts(random, rows, rows / log_uniform(random, 1, 15))
    if size := maybe(random, 0.3, 1, 7):
        spikes = events(random, rows, log_uniform(random, 0.002, 0.06)) * random.exponential(
            1, rows
        )
        signs = np.where(events(random, rows, random.choice([1, 1, 0.5, 0])), 1, -1)
        values += size * decayed(spikes * signs, maybe(random, 0.5, 0.5, calendar.cycle + 3) + 0.01)
    return values


def draw_latent(random: Generator, calendar: Calendar) -> Floats:
    """A sum of noise, walks, trends, cycles, seasons and breaks, in any proportion."""
    rows, cycle = calendar.rows, calendar.cycle
    slow = 1 if calendar.coarse else 0.25
    values = draw_noise(random, calendar) + draw_breaks(random, calendar)
    if size := maybe(random, 0.4, 0.15, 2.5):
        values += slow * size * shocks(random, rows).cumsum() / np.sqrt(cycle)
    if size := maybe(random, 0.6 * np.sqrt(slow), 0.1, 3):
        values += slow**2 * size * trend(random, rows, cycle / slow, 0.6 * slow)
    if size := maybe(random, 0.12, 0.4, 4):
        values += size * oscillation(random, rows, log_uniform(random, 3, 12 * cycle + 30))
    return values + log_uniform(random, 0.7, 10) * draw_seasons(random, calendar, 0.8)
