"""Kinds of series that exist in the world. None is fitted to, or made from, any real series."""

from collections.abc import Callable

import numpy as np
from numpy.random import Generator
from scipy.signal import lfilter
from scipy.special import expit

from calendars import YEAR, Calendar
from components import (
    bounded_exp,
    calendar_effects,
    draw_breaks,
    draw_latent,
    draw_noise,
    draw_seasons,
    draw_week,
    maybe,
)
from signals import (
    Floats,
    decayed,
    events,
    level_shifts,
    log_uniform,
    oscillation,
    profile,
    repeated,
    reverting,
    season,
    shocks,
    smooth,
    spells,
    standardised,
    trend,
)

Kind = Callable[[Generator, Calendar], Floats]


def structural(random: Generator, calendar: Calendar) -> Floats:
    """Any such sum, seen directly, through a logarithm, above a floor or between two bounds."""
    values, link = standardised(draw_latent(random, calendar)), random.random()
    if link < 0.2:
        return values + random.normal()
    if link < 0.45:
        return values + log_uniform(random, 2, 100)
    if link < 0.82:
        return bounded_exp(values * log_uniform(random, 0.08, 1.3))
    if link < 0.92:
        return np.maximum(values + random.uniform(-0.8, 1.8), 0) ** random.choice([1, 1, 2])
    share = expit(values * log_uniform(random, 0.7, 4) + random.normal())
    return share if link < 0.97 else (1.3 * share - 0.1).clip(0, 1)


def economic(random: Generator, calendar: Calendar) -> Floats:
    """Output, prices, visitors or sales: growth in per cent a year, with booms and slumps."""
    rows = calendar.rows
    year = calendar.cycle if calendar.coarse else 250
    growth = log_uniform(random, 0.01, 0.13)
    logs = growth * trend(random, rows, year, upward=0.9)
    if size := maybe(random, 0.8, 0.15, 2.5):
        steps = reverting(random, rows, maybe(random, 0.5, 0.3, 2) + 0.01, shocks(random, rows))
        logs += growth * size * decayed(steps, year * log_uniform(random, 1, 100)) / np.sqrt(year)
    if size := maybe(random, 0.3, 0.3, 2):
        logs += growth * size * oscillation(random, rows, year * log_uniform(random, 3, 11))
    noise = maybe(random, 0.85, 0.004, 0.3) / (2 if year == 1 else 1)
    logs += noise * (shocks(random, rows) + 0.5 * draw_breaks(random, calendar))
    logs += (
        (noise + 0.01)
        * log_uniform(random, 0.7, 8) ** 0.9
        * draw_seasons(random, calendar, 0.65).clip(-3, 3)
    )
    if size := maybe(random, 0.25, 0.5, 4):
        logs += growth * size * level_shifts(random, rows, year * log_uniform(random, 3, 20))
    if random.random() < 0.2:  # a boom that ends in a slump
        booming = spells(
            random, rows, year * log_uniform(random, 1, 6), year * log_uniform(random, 3, 25)
        )
        logs += (
            growth
            * log_uniform(random, 0.7, 3)
            * decayed(booming - booming.mean(), 10 * year)
            / year
        )
    # Between growth that compounds and growth by a fixed amount.
    power = random.choice([0.01, 0.01, 0.01, 0.2, 0.5, 1])
    return (1 + power * (logs - logs.min())) ** (1 / power)


def activity(random: Generator, calendar: Calendar) -> Floats:
    """Traffic, load, calls or visits: each kind of day has a shape and a level of its own."""
    if not calendar.per_day:
        return bounded_exp(
            standardised(draw_latent(random, calendar)) * log_uniform(random, 0.1, 0.8)
        )
    rows, per_day, day = calendar.rows, calendar.per_day, calendar.day_of_row
    days = len(calendar.days)
    effects, closed = calendar_effects(random, calendar)
    weekday = (calendar.days + 3) % 7
    if random.random() < 0.5:  # a holiday is like a Sunday
        weekday, effects = np.where(closed > 0, 6, weekday), 0.3 * effects
    noise = log_uniform(random, 0.012, 0.35)
    by_day = draw_week(random, 7)[weekday] * log_uniform(random, 0.15, 1) * (random.random() < 0.88)
    by_day += log_uniform(random, 0.04, 0.4) * effects
    by_day += (
        noise
        * maybe(random, 0.8, 0.15, 1)
        * reverting(random, days, log_uniform(random, 0.3, 4), shocks(random, days))
    )
    by_day += maybe(random, 0.6, 0.01, 0.25) * reverting(random, days, log_uniform(random, 10, 600))
    by_day += maybe(random, 0.8, 0.025, 0.35) * season(random, days, YEAR / 7 * calendar.week_days)
    by_day += maybe(random, 0.3, 0.05, 0.5) * level_shifts(
        random, days, log_uniform(random, 30, 700)
    )
    by_day += maybe(random, 0.5, 0.01, 0.15) * trend(random, days, YEAR)
    by_day += maybe(random, 0.4, 0.02, 0.2) * random.standard_normal(days).cumsum() / np.sqrt(YEAR)
    by_day -= maybe(random, 0.1, 1, 12) * closed
    if per_day == 1:
        return bounded_exp(
            by_day[day] + noise * (0.6 * shocks(random, rows) + 0.3 * draw_breaks(random, calendar))
        )

    shapes = np.tile(profile(random, per_day), (7, 1))
    shapes[5:] += maybe(random, 0.7, 0.15, 0.9) * (profile(random, per_day) - shapes[0])
    for odd in 0, 4, 5, 6:
        shapes[odd] += maybe(random, 0.5, 0.04, 0.35) * profile(random, per_day)
    hour = np.arange(rows) % per_day
    shape = shapes[weekday[day], hour]
    for _ in range(random.integers(3)):
        share = reverting(random, days, log_uniform(random, 0.3, 60))[day]
        shape += log_uniform(random, 0.03, 0.4) * share * profile(random, per_day)[hour]
    night = np.quantile(shapes, random.uniform(0, 0.3))
    busy = np.logaddexp(0, 8 * (shape - night)) / 8
    level = bounded_exp(
        by_day[day]
        if random.random() < 0.5
        else np.interp(np.arange(rows) / per_day + day[0] - 0.5, np.arange(days), by_day)
    )
    base = log_uniform(random, 0.02, 8)
    usual = busy * level + base * level ** random.uniform(0.1, 1)
    errors = draw_noise(random, calendar) + 0.5 * draw_breaks(random, calendar)
    return usual * bounded_exp(
        noise
        * errors
        * (usual.mean() / usual).clip(0.2, 9) ** random.uniform(0, 0.4)
        / (1 + base / 3)
    )


def demand(random: Generator, calendar: Calendar) -> Floats:
    """Counts of sales, patients or faults, from many a row to hardly any, and bulk orders."""
    rows = calendar.rows
    source = random.random()
    if source < 0.35:
        rate = activity(random, calendar)
    else:
        logs = maybe(random, 0.75, 0.05, 0.9) * reverting(
            random, rows, calendar.cycle * log_uniform(random, 1, 40)
        )
        logs += maybe(random, 0.5, 0.05, 0.7) * draw_seasons(random, calendar, 0.9).clip(-4, 4)
        logs += maybe(random, 0.3, 0.1, 0.6) * draw_breaks(random, calendar).clip(-4, 4)
        rate = bounded_exp(logs)
    rate = (
        rate
        / rate.mean()
        * (log_uniform(random, 0.02, 3) if random.random() < 0.5 else log_uniform(random, 2, 2000))
    )
    if random.random() < 0.2:  # promotions that nobody recorded
        rate = rate * (
            1
            + log_uniform(random, 0.5, 5)
            * spells(random, rows, log_uniform(random, 8, 80), log_uniform(random, 1, 12))
        )
    if random.random() < 0.2:  # a product's life, or stock that runs out
        on_sale = spells(
            random, rows, log_uniform(random, 2, rows / 3), rows * log_uniform(random, 0.05, 1)
        )
        rate = (
            rate
            * decayed(on_sale, (memory := log_uniform(random, 0.05, 2 * calendar.cycle)))
            * -np.expm1(-1 / memory)
        )
    if random.random() < 0.6:
        form = log_uniform(random, 0.4, 20) * max(1, np.sqrt(rate.mean()) / 2)
        rate = rate * random.standard_gamma(form, rows) / form
    counts = random.poisson(rate.clip(0, 1e12)).astype(float)
    if rate.mean() < 1 and random.random() < 0.45:
        sizes = log_uniform(random, 1, 100) * np.exp(
            maybe(random, 0.85, 0.1, 1) * random.standard_normal(rows)
        )
        counts = np.minimum(counts, random.choice([1, 99])) * (
            np.ceil(sizes) if random.random() < 0.7 else sizes
        )
    if random.random() < 0.08:
        orders = events(random, rows, log_uniform(random, 0.01, 0.15)) * (rate.mean() + 1)
        counts += np.round(
            orders * log_uniform(random, 3, 60) * np.exp(0.3 * random.standard_normal(rows))
        )
    return counts


def physical(random: Generator, calendar: Calendar) -> Floats:
    """Temperature, sunshine, wind or a machine's load: weather with a daily or yearly swing."""
    rows, cycle = calendar.rows, calendar.cycle
    period = calendar.seasons[-1] if calendar.per_day == 1 else cycle
    weather = reverting(
        random,
        rows,
        cycle * log_uniform(random, 0.15, 5),
        reverting(random, rows, log_uniform(random, 0.1, 1 + cycle / 10), shocks(random, rows)),
    )
    values = standardised(weather) + log_uniform(random, 0.01, 0.6) * shocks(random, rows)
    values += maybe(random, 0.7, 0.3, 3) * reverting(
        random, rows, cycle * log_uniform(random, 5, 100)
    )
    values += maybe(random, 0.3, 0.2, 1) * draw_breaks(random, calendar)
    if period < 2:
        return values + random.normal(0, 5)
    swing = np.sin(2 * np.pi * (np.arange(rows) / period + random.random()))
    swing += log_uniform(random, 0.05, 1.5) * season(random, rows, period)
    clear = reverting(random, rows, period * log_uniform(random, 0.3, 6))
    if calendar.per_day > 1 and random.random() < 0.2:  # sunshine, which may flow back to the grid
        sun = np.maximum(swing + random.uniform(-0.4, 0.2), 0) * expit(1 + clear + 0.4 * values)
        return sun if random.random() < 0.5 else values - log_uniform(random, 2, 12) * sun
    size = np.exp(log_uniform(random, 0.05, 0.6) * clear)
    return (
        values
        + log_uniform(random, 0.2, 5) * swing * size
        + random.choice([0, 1, 1]) * log_uniform(random, 2, 30)
    )


def bursts(random: Generator, calendar: Calendar) -> Floats:
    """Rivers, claims, outbreaks of attention: sudden rises that drain away, often in season."""
    rows = calendar.rows
    period = calendar.seasons[-1] if calendar.per_day == 1 else calendar.cycle
    wet = (
        np.exp(maybe(random, 0.75, 0.3, 1.3) * season(random, rows, period).clip(-3, 3))
        if period >= 2
        else np.ones(rows)
    )
    rain = events(random, rows, log_uniform(random, 0.01, 0.4) * np.sqrt(wet)) * np.sqrt(wet)
    rain *= np.exp(random.uniform(0.5, 1.3) * random.standard_normal(rows))
    rain *= np.exp(
        maybe(random, 0.6, 0.2, 0.8) * reverting(random, rows, log_uniform(random, 5, 100))
    )
    if random.random() < 0.15:
        return rain
    rain = decayed(rain, log_uniform(random, 0.1, 3))
    quick, slow = (
        decayed(rain, log_uniform(random, 0.7, 10)),
        decayed(rain, log_uniform(random, 15, 150)),
    )
    flow = quick / (quick.mean() + 1e-9) + log_uniform(random, 0.1, 2) * (
        slow / (slow.mean() + 1e-9) + random.random()
    )
    return flow * np.exp(log_uniform(random, 0.005, 0.2) * shocks(random, rows).clip(-6, 6))


def spreading(random: Generator, calendar: Calendar) -> Floats:
    """Epidemics, launches and adoption: waves of growth and decline, often as a running total."""
    rows, pace = calendar.rows, log_uniform(random, 4, 80)
    if random.random() < 0.6:
        logs = log_uniform(random, 0.7, 3) * smooth(random, rows, pace * log_uniform(random, 1, 4))
    else:
        logs = decayed(trend(random, rows, pace).clip(-1e3, 1e3), 0.1) * 0.5
        logs = logs - np.maximum.accumulate(logs) * random.random()
    start = random.integers(-rows // 2, rows // 2)
    logs = logs + np.log(
        expit((np.arange(rows) - start) / (pace * log_uniform(random, 0.05, 1))) + 1e-12
    )
    logs += maybe(random, 0.7, 0.05, 0.5) * shocks(random, rows).clip(-5, 5)
    if calendar.seasons:
        logs += maybe(random, 0.5, 0.05, 0.5) * season(random, rows, calendar.seasons[0]).clip(
            -3, 3
        )
    rate = np.exp(logs - np.quantile(logs, 0.9).clip(logs.max() - 8)) * log_uniform(
        random, 0.05, 3000
    )
    counts = random.poisson(rate).astype(float)
    return counts.cumsum() if random.random() < 0.6 else counts


def market(random: Generator, calendar: Calendar) -> Floats:
    """Prices and rates: a walk, which may be pulled back, rounded, or quoted only now and then."""
    rows = calendar.rows
    steps = shocks(random, rows) + maybe(random, 0.5, 0.02, 0.3) * random.normal(0.5, 1)
    steps = lfilter([1, random.choice([0, 0, random.uniform(-0.6, 0.6)])], [1], steps)
    walk = decayed(steps, log_uniform(random, 20, 1e5))
    if random.random() < 0.15:
        changed = events(random, rows, log_uniform(random, 0.01, 0.4))
        walk = walk[np.maximum.accumulate(changed * np.arange(rows))]
    return walk if random.random() < 0.3 else bounded_exp(walk * log_uniform(random, 0.003, 0.06))


def machine(random: Generator, calendar: Calendar) -> Floats:
    """Servers and tanks: idle and busy spells, often on a timetable, and ramps that reset."""
    rows, cycle = calendar.rows, calendar.cycle
    busy = spells(
        random,
        rows,
        cycle * log_uniform(random, 0.3, 8) + 1,
        cycle * log_uniform(random, 0.1, 8) + 1,
    )
    if calendar.seasons and random.random() < 0.6:
        urge = draw_seasons(random, calendar, 1) + log_uniform(random, 0.03, 0.7) * draw_noise(
            random, calendar
        )
        timetable = urge > np.quantile(urge, random.uniform(0.2, 0.85))
        busy = timetable * (1.0 if random.random() < 0.6 else busy)
    load = busy * np.exp(log_uniform(random, 0.02, 0.7) * draw_noise(random, calendar).clip(-5, 5))
    if calendar.per_day > 1 and random.random() < 0.35:  # a backlog that the working week builds up
        working = (calendar.days[calendar.day_of_row] + 3) % 7 < random.integers(4, 7)
        arrivals = working * np.exp(
            log_uniform(random, 0.1, 0.8) * draw_noise(random, calendar).clip(-4, 4)
        )
        backlog = standardised(decayed(arrivals, cycle * log_uniform(random, 0.1, 2)))
        load = np.maximum(backlog + random.uniform(0.3, 2), 0)
    elif random.random() < 0.2:
        total = load.cumsum()
        load = total - np.maximum.accumulate(total * (busy == 0))
    load = decayed(load, maybe(random, 0.5, 0.3, 1 + cycle / 8) + 0.01)
    load += maybe(random, 0.5, 0.01, 0.3) * np.abs(shocks(random, rows)) * load.std()
    return load + maybe(random, 0.4, 0.05, 5) * load.std()


def nonlinear(random: Generator, calendar: Calendar) -> Floats:
    """Heartbeats, geysers, predators and lasers: the present state tells what comes next."""
    rows, kind = calendar.rows, random.random()
    if kind < 0.5:
        period = log_uniform(random, 4, 150)
        speed = np.exp(
            log_uniform(random, 0.005, 0.15)
            * reverting(random, rows, period * log_uniform(random, 0.3, 5))
        )
        values = profile(random, 64)
        values = np.interp(speed.cumsum() / period % 1 * 64, np.arange(64), values, period=64)
        values = (values - values.min() * random.random()) * np.exp(
            log_uniform(random, 0.02, 0.5) * smooth(random, rows, 3 * period)
        )
    elif kind < 0.7:
        values = oscillation(random, rows, log_uniform(random, 2.2, 60))
        values = np.exp(values * log_uniform(random, 0.1, 0.9))
    else:
        gain, echo, lag = (
            random.uniform(1.5, 3.2),
            random.uniform(-0.5, 0.7),
            int(random.integers(1, 4)),
        )
        path = (log_uniform(random, 0.001, 0.4) * random.standard_normal(rows)).tolist()
        for row in range(3, rows):
            path[row] += gain * np.cos(path[row - lag]) * (1 - abs(echo) / 2) + echo * path[row - 1]
        values = np.array(path)
    return (
        standardised(values)
        + log_uniform(random, 0.005, 0.5) * draw_noise(random, calendar)
        + random.choice([0, 5])
    )


def clean(random: Generator, calendar: Calendar) -> Floats:
    """Lines, steady growth, decay, saturation and exact cycles, with little noise or none."""
    rows = calendar.rows
    time, kind = np.arange(rows) / rows, random.random()
    if kind < 0.36:
        values = time * random.choice([1, 1, -1]) + random.uniform(-0.2, 2)
    elif kind < 0.55:
        values = np.exp(
            time * random.choice([1, 1, -1]) * min(rows * log_uniform(random, 0.001, 0.15), 25)
        )
    elif kind < 0.65:
        values = (time + 0.01) ** random.uniform(0.3, 2.5)
    elif kind < 0.75:
        values = expit((time - random.random()) * log_uniform(random, 4, 60))
    else:
        values = np.ones(rows)
    if calendar.seasons and (kind >= 0.75 or random.random() < 0.3):
        period = calendar.seasons[0]
        shape = profile(random, round(period))
        if random.random() < 0.4:  # one peak in the cycle
            shape = log_uniform(random, 2, 60) * (shape == shape.max())
        shape = repeated(shape, rows, period) * log_uniform(random, 0.02, 0.4)
        values = (
            values * np.exp(shape.clip(-4, 4))
            if random.random() < 0.6
            else values + shape * values[: rows // 4].mean()
        )
    step = (
        np.abs(np.gradient(values)).clip(None, np.abs(values))
        if random.random() < 0.5
        else 0.03 * values
    )
    errors = draw_noise(random, calendar) if random.random() < 0.6 else random.standard_normal(rows)
    errors += maybe(random, 0.4, 0.1, 1) * random.standard_normal(rows).cumsum()
    return values + maybe(random, 0.7, 0.01, 1) * step * errors


def launch(random: Generator, calendar: Calendar) -> Floats:
    """A series from its first day: it climbs to a plateau, or fades from its opening."""
    time = np.arange(1, calendar.rows + 1) / log_uniform(random, 2, 60)
    path = -np.expm1(-(time ** random.uniform(0.8, 2.5)))
    if random.random() < 0.35:
        path = np.exp(-(time ** random.uniform(0.7, 1.6))) + maybe(random, 0.7, 0.02, 0.5)
    noise = log_uniform(random, 0.005, 0.25) * standardised(
        draw_latent(random, calendar) + shocks(random, calendar.rows)
    )
    values = path * np.exp(
        noise + log_uniform(random, 0.005, 0.15) * shocks(random, calendar.rows).clip(-5, 5)
    )
    return np.round(values * log_uniform(random, 20, 5000))


# How often each kind is drawn: where a row is a week or more, a day, less than a day, and unknown.
KINDS: dict[Kind, tuple[int, int, int, int]] = {
    structural: (26, 18, 20, 30),
    economic: (38, 4, 0, 8),
    activity: (3, 24, 33, 2),
    demand: (17, 20, 7, 8),
    physical: (2, 8, 21, 8),
    bursts: (1, 6, 2, 4),
    spreading: (2, 8, 1, 4),
    market: (5, 6, 3, 8),
    machine: (1, 2, 10, 5),
    nonlinear: (1, 1, 1, 16),
    clean: (7, 4, 2, 8),
    launch: (4, 1, 0, 3),
}


def draw_kind(random: Generator, calendar: Calendar) -> Kind:
    column = 0 if calendar.coarse else min(calendar.per_day, 2) or 3
    shares = np.array([chances[column] for chances in KINDS.values()])
    return list(KINDS)[random.choice(len(KINDS), p=shares / shares.sum())]
