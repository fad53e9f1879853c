"""The calendars that simulated series live on: their rows, seasons, dates and holidays."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from signals import log_uniform

Integers = NDArray[np.int64]
YEAR = 365.2425  # days


@dataclass(frozen=True)
class Calendar:
    """`cycle` is the span, in rows, by which the speed of slow changes is judged."""

    rows: int
    horizon: int  # that people usually ask for
    seasons: tuple[float, ...]
    cycle: float
    per_day: int = 0  # rows; 0 if a row is longer than a day
    week_days: int = 7
    first_day: int = 0  # from 1970
    coarse: bool = False  # a row is a week or more, as in economic data

    @cached_property
    def days(self) -> Integers:
        """The date of each open day, from the month before the first row to well past the last."""
        count = self.rows // self.per_day + 70
        days = self.first_day + np.arange(-35, count * 7 // self.week_days)
        return days[(days + 3) % 7 < self.week_days]

    @cached_property
    def day_of_row(self) -> Integers:
        """Each row's place in `days`."""
        return np.arange(self.rows) // self.per_day + np.searchsorted(self.days, self.first_day)

    @cached_property
    def months(self) -> Integers:
        """Of each of `days`, from 1970."""
        return self.days.astype("M8[D]").astype("M8[M]").astype(np.int64)

    @cached_property
    def month_places(self) -> Integers:
        """Where in `days` each whole month starts."""
        return np.flatnonzero(np.diff(self.months)) + 1

    def month_starts(self) -> Integers:
        return (self.month_places - self.day_of_row[0]) * self.per_day

    def holidays(self, random: Generator) -> list[Integers]:
        """The places in `days` of each holiday: a date, a weekday of a month, or a moving feast."""
        starts = np.unique(self.months).astype("M8[M]")
        found = []
        for _ in range(random.integers(1, 10)):
            firsts = starts[random.integers(12) :: 12].astype("M8[D]").astype(np.int64)
            kind, weekday = random.random(), random.integers(5)
            if kind < 0.6:
                dates = firsts + random.integers(30)
            else:
                weeks = random.integers(4, size=None if kind < 0.88 else len(firsts))
                dates = firsts + (weekday - firsts - 3) % 7 + 7 * weeks
            found.append(np.flatnonzero(np.isin(self.days, dates)))
        return found


def _dated(random: Generator, days: int, per_day: int, week_days: int, horizon: int) -> Calendar:
    week = per_day * week_days
    seasons = (per_day, week, YEAR / 7 * week)[per_day == 1 :]
    first_day = int(random.integers(3000, 20_000))
    return Calendar(days * per_day, horizon, seasons, seasons[0], per_day, week_days, first_day)


def draw_calendar(random: Generator) -> Calendar:
    """Each spacing that people record, and counters with any seasons or none."""
    kinds = {
        "year": 7, "quarter": 7, "month": 17, "week": 10, "day": 21, "hour": 17, "minutes": 8,
        "plain": 6, "any": 7,
    }  # fmt: skip
    kind = random.choice(list(kinds), p=np.array(list(kinds.values())) / 100)
    rarely_long = random.random() < 0.08
    if kind in ("year", "quarter", "month", "week"):
        season, rows, horizon = {
            "year": (1, 90, 8), "quarter": (4, 160, 10), "month": (12, 400, 24),
            "week": (YEAR / 7, 500, 40),
        }[kind]  # fmt: skip
        rows *= 5 if rarely_long or (kind == "week" and random.random() < 0.25) else 1
        return Calendar(rows, horizon, (season,)[season == 1 :], season, coarse=True)
    if kind == "day":
        days = int(random.choice([400, 1200, 2400, 4400]))
        return _dated(random, days, 1, int(random.choice([7, 7, 7, 7, 7, 5, 5, 6])), 45)
    if kind == "hour":
        per_day = int(random.choice([24] * 9 + [4, 8, 10, 12]))
        days = int(random.choice([800, 1200, 1550])) if rarely_long else 170
        return _dated(random, days, per_day, int(random.choice([7] * 11 + [5])), 3 * per_day)
    if kind == "minutes":
        per_day = int(random.choice([48, 48, 96, 96, 144, 288, 288]))
        return _dated(random, max(45, 5500 // per_day), per_day, 7, per_day + 60)
    if kind == "plain":
        return Calendar(int(log_uniform(random, 200, 4000)), 40, (), log_uniform(random, 1, 30))
    seasons = [float(np.round(log_uniform(random, 2, 200), int(random.random() < 0.2)))]
    while len(seasons) < 3 and seasons[-1] < 100 and random.random() < 0.4:
        seasons.append(seasons[-1] * int(random.integers(2, 13)) + int(random.random() < 0.2))
    rows = int(np.clip(12 * seasons[-1], 300, 5000))
    return Calendar(rows, int(2 * seasons[0]) + 10, tuple(seasons), seasons[0])
