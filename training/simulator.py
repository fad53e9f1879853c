"""Whole simulated series, with inputs, faults and gaps, and the examples that are cut from them."""

from dataclasses import dataclass

import numpy as np
from numpy.random import Generator

from analogon import _core
from calendars import Calendar, Integers, draw_calendar
from kinds import clean, draw_kind, launch
from signals import Floats, events, log_uniform, reverting, season, spells, standardised

STEPS = 8  # forecast in each example
LONGEST_HORIZON = 1000


@dataclass(frozen=True)
class Series:
    outcomes: Floats
    effects: Floats  # of the inputs, as a regression might have estimated them; empty for none
    multiplies: bool
    seasons: tuple[float, ...]  # that the forecaster is told of
    month_starts: Integers
    calendar: Calendar
    young: bool  # its first rows are of special interest


def _input(random: Generator, calendar: Calendar) -> Floats:
    """A promotion or a holiday, or something like weather or a price."""
    rows = calendar.rows
    if random.random() < 0.5:
        length = max(calendar.per_day, 1) * log_uniform(random, 0.5, 6)
        return 2 * spells(random, rows, length * log_uniform(random, 2, 50), length)
    values = reverting(random, rows, calendar.cycle * log_uniform(random, 0.05, 5))
    if calendar.seasons and random.random() < 0.5:
        values += log_uniform(random, 0.3, 2) * season(random, rows, calendar.seasons[0])
    return standardised(values).clip(-4, 4)


def _with_inputs(random: Generator, calendar: Calendar, y: Floats) -> tuple[Floats, Floats, bool]:
    """The outcomes once an input has acted, its estimated effect, and whether it multiplies."""
    rows, whole = calendar.rows, bool((y % 1 == 0).all())
    cause = _input(random, calendar) * random.choice([1, 1, -1])
    uneven = 1 + log_uniform(random, 0.005, 0.35) * reverting(
        random, rows, log_uniform(random, 0.3, 300)
    )
    real = random.choice([0, random.uniform(0.4, 1.5), 1], p=[0.03, 0.22, 0.75])
    multiplies = bool(y.min() >= 0 and (whole or random.random() < 0.4))
    if multiplies:
        effects = cause * log_uniform(random, 0.04, 0.6)
        y = y * np.exp(real * effects * uneven)
        y = np.floor(y + random.random(rows)) if whole else y
    else:
        lag = min(int(calendar.cycle), rows // 2)
        effects = cause * np.abs(y[lag:] - y[:-lag]).mean() * log_uniform(random, 0.3, 8)
        y = y + real * effects * uneven
    effects = effects - effects.mean()
    if multiplies and random.random() < 0.25:  # the regression took it for an added effect
        return y, np.expm1(effects) * np.median(y) / np.exp(effects).mean(), False
    return y, effects, multiplies


def _with_dates(random: Generator, calendar: Calendar, y: Floats) -> Floats:
    """With days of the year or month on which the series closes, or peaks, every time."""
    factors = np.ones(len(calendar.days))
    monthly = [(calendar.month_places + random.choice([0, 0, -1, 14])).clip(0, len(factors) - 1)]
    for places in monthly if random.random() < 0.3 else calendar.holidays(random)[:3]:
        usual = random.choice(
            [0, log_uniform(random, 0.1, 0.7), log_uniform(random, 1.5, 12)], p=[0.3, 0.2, 0.5]
        )
        factors[places] = usual * np.exp(
            log_uniform(random, 0.005, 0.2) * random.standard_normal(len(places))
        )
    factors = factors[calendar.day_of_row]
    marked = (
        y * factors
        if random.random() < 0.5
        else np.where(factors > 1, y + (factors - 1) * np.abs(y).mean(), y * factors)
    )
    return np.round(marked) if (y % 1 == 0).all() else marked


def _with_faults(random: Generator, y: Floats) -> Floats:
    """Rounding, outliers, outages and gaps."""
    rows, y = len(y), y.copy()
    if random.random() < 0.2:
        y = np.round(y / (np.abs(np.diff(y)).mean() + 1e-12) * log_uniform(random, 1, 300))
    if random.random() < 0.06:
        y[events(random, rows, log_uniform(random, 0.3, 4) / rows)] *= log_uniform(random, 0.01, 30)
    if random.random() < 0.05:
        y[
            spells(random, rows, rows / log_uniform(random, 1, 10), log_uniform(random, 1, 40)) > 0
        ] = 0
    if random.random() < 0.08:
        y[events(random, rows, log_uniform(random, 0.005, 0.7))] = np.nan
    if random.random() < 0.07:
        y[
            spells(
                random, rows, rows / log_uniform(random, 1, 20), log_uniform(random, 1, rows / 8)
            )
            > 0
        ] = np.nan
    return y


def draw_series(random: Generator) -> Series:
    calendar = draw_calendar(random)
    kind = draw_kind(random, calendar)
    y, effects, multiplies = kind(random, calendar), np.empty(0), False
    if calendar.per_day and random.random() < (0.1 if calendar.rows < 15_000 else 0.5):
        y = _with_dates(random, calendar, y)
    if random.random() < 0.12:
        y, effects, multiplies = _with_inputs(random, calendar, y)
    seasons, month_starts = calendar.seasons, np.empty(0, np.int64)
    if calendar.per_day and random.random() < 0.8:
        month_starts = calendar.month_starts()
    elif calendar.per_day or random.random() < 0.15:  # no dates, and not every season is known
        known = seasons[
            : random.choice([0, 1, 1, 1, 2, 2]) if calendar.per_day else random.integers(2)
        ]
        seasons = tuple(float(round(period)) for period in known if period < calendar.rows)
    y, young = _with_faults(random, y), kind in (clean, launch)
    return Series(y, effects, multiplies, seasons, month_starts, calendar, young)


def _anniversaries(series: Series) -> Integers:
    """The rows a month or a year after one that stood out from the weeks around it.

    They are rare and they matter, so more examples ask for them. Since only the past picks them,
    that biases nothing.
    """
    y, starts = series.outcomes, series.month_starts
    week = series.calendar.per_day * series.calendar.week_days
    if len(starts) < 4:
        return np.empty(0, np.int64)
    odd = np.nan_to_num(
        np.minimum(*(np.abs(y[week:-week] - other) for other in (y[: -2 * week], y[2 * week :])))
    )
    rows = week + np.flatnonzero(odd > max(np.quantile(odd, 0.96), 4 * odd.mean()))
    month = np.searchsorted(starts, rows, "right") - 1
    later = [
        (starts[np.minimum(month + ahead, len(starts) - 1)] + rows - starts[month])
        for ahead in (1, 12, 12)
    ]
    return np.sort(np.concatenate(later))


class Pool:
    """Simulated series in the core, which are renewed in turn, and examples from them."""

    def __init__(self, random: Generator, size: int) -> None:
        self.core = _core.prior.Examples(size)
        self._random, self._next = random, 0
        self._known: list[Integers] = [np.empty(0, np.int64)] * size
        self._facts = np.zeros((size, 5))  # rows, usual horizon, cycle, is it young, is it daily
        self._anniversaries = list(self._known)
        self.renew(size)

    def renew(self, count: int) -> None:
        """Replaces the oldest series."""
        while count:
            with np.errstate(all="ignore"):
                series = draw_series(self._random)
            known = np.flatnonzero(~np.isnan(series.outcomes[:-1]))
            finite = np.isfinite(series.effects).all() and not np.isinf(series.outcomes).any()
            if len(known) < 8 or not finite:
                continue
            calendar, place = series.calendar, self._next
            self.core.set(
                place, series.outcomes, series.effects, series.multiplies, series.seasons,
                series.month_starts.tolist(), calendar.per_day * calendar.week_days,
            )  # fmt: skip
            self._known[place] = known.astype(np.int32)
            self._facts[place] = (
                calendar.rows,
                calendar.horizon,
                calendar.cycle,
                series.young,
                calendar.per_day == 1,
            )
            self._anniversaries[place] = _anniversaries(series)
            self._next, count = (place + 1) % len(self._known), count - 1

    def examples(self, count: int) -> Integers:
        """Rows for the core: a series, the start and end of its past, a flag, and steps ahead."""
        random = self._random
        chosen = random.integers(len(self._known), size=count)
        rows, usual, cycle, young, daily = self._facts[chosen].T

        def between(low: Floats | float, high: Floats | float) -> Floats:
            return low * (high / low) ** random.random(count)

        far = random.random(count) < 0.15
        horizon = np.where(far, between(usual, LONGEST_HORIZON), usual * between(0.3, 1.3))
        yearly = (daily > 0) & (rows > 1000) & (random.random(count) < 0.25)
        horizon = np.minimum(np.where(yearly, 370, horizon), rows // 2).clip(1, LONGEST_HORIZON)
        # Most pasts hold several cycles, and some are as short as one row.
        brief = random.random(count) < 0.09 + 0.35 * young
        ample = np.minimum(np.where(yearly, 500, np.maximum(14, 2 * cycle)), rows / 3)
        length = np.where(
            brief,
            between(1, ample + 1) + (random.random(count) < 0.5) * 3,
            ample * (1.5 * rows / ample) ** random.random(count) ** 0.8,
        )
        length = np.minimum(length, rows - horizon).astype(np.int64).clip(1)
        wanted = length + random.random(count) * (rows - horizon - length) * (
            (young == 0) | (random.random(count) < 0.4)
        )
        end = wanted.astype(np.int64)
        # A past starts at a known row.
        start = np.array([
            self._known[series][max(np.searchsorted(self._known[series], row, "right") - 1, 0)]
            for series, row in zip(chosen.tolist(), (end - length).tolist(), strict=True)
        ])  # fmt: skip
        end = np.clip(start + length, 1, rows - 1).astype(np.int64)
        draws = random.random((count, STEPS))
        steps = np.where(
            np.arange(STEPS) < 2, (horizon[:, None] + 1) ** draws, 1 + draws * horizon[:, None]
        )
        for row, series in enumerate(chosen.tolist()):
            if len(dates := self._anniversaries[series]):
                coming = dates[np.searchsorted(dates, end[row]) :][:6] - end[row] + 1
                if len(coming := coming[coming <= LONGEST_HORIZON]):
                    steps[row, -1] = coming[int(draws[row, -1] * len(coming))]
        steps = np.minimum(steps, (rows - end)[:, None]).astype(np.int64)
        return np.column_stack([chosen, start, end, random.random(count) < 0.97, steps])
