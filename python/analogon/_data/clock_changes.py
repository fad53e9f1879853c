"""When the clocks of a named time zone are put forward or back."""

import datetime as dt
from bisect import bisect_left
from functools import lru_cache, partial
from itertools import pairwise
from zoneinfo import ZoneInfo

_DAY = 86_400  # seconds
_YEAR = 31_556_952  # seconds, on average
_MICROSECONDS = 1_000_000
_YEARS_AHEAD = 2
_YEARS = range(3, 9998)  # in which `datetime` can give any offset


def _year_of(instant: int) -> int:
    return 1970 + int(instant) // (_YEAR * _MICROSECONDS)


def years_around(first: int, last: int) -> tuple[int, int]:
    """The first and last year whose changes a series between these instants needs."""
    return _year_of(first), _year_of(last) + _YEARS_AHEAD


def _offset(zone: ZoneInfo, second: int) -> int:
    moment = dt.datetime(1970, 1, 1, tzinfo=dt.UTC) + dt.timedelta(seconds=second)
    return int((moment.astimezone(zone).utcoffset() or dt.timedelta()).total_seconds())


@lru_cache(1024)
def _changes_in(zone: str, year: int) -> list[tuple[int, int]]:
    offset, start = partial(_offset, ZoneInfo(zone)), (year - 1970) * _YEAR
    days = [*range(start, start + _YEAR, _DAY), start + _YEAR]
    changes = []
    for (day, before), (next_day, after) in pairwise((day, offset(day)) for day in days):
        if before != after:
            seconds = range(day, next_day + 1)
            at = seconds[bisect_left(seconds, True, key=lambda second: offset(second) != before)]
            changes.append(((at + before) * _MICROSECONDS, (after - before) * _MICROSECONDS))
    return changes


def clock_changes(zone: str, first: int, last: int) -> list[tuple[int, int]]:
    """For those years, each reading at which the clock jumps, and the jump, in microseconds."""
    years = range(max(first, _YEARS.start), min(last + 1, _YEARS.stop))
    return [change for year in years for change in _changes_in(zone, year)]
