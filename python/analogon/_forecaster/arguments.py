"""Checks of the Forecaster's settings."""

from collections.abc import Hashable, Iterable
from itertools import islice
from math import inf
from numbers import Integral, Real
from typing import Any

from analogon import _core
from analogon._data.errors import InputError
from analogon._data.inputs import Columns

MAX_QUANTILES = 999


def _several(given: Any, argument: str, most: int) -> list[Any]:
    one = (
        isinstance(given, str) or not isinstance(given, Iterable) or getattr(given, "ndim", 1) == 0
    )
    values = [] if given is None else [given] if one else list(islice(given, most + 1))
    if len(values) > most:
        raise InputError(argument, f"has more than {most:,} values; give no more than that")
    return values


def _is_number(value: Any) -> bool:
    return isinstance(value, Real) and not isinstance(value, bool)


def _read_season(period: Any) -> float:
    if not _is_number(period) or not (period == 1 or 2 <= period <= _core.forecast.MAX_SEASON):
        raise InputError(
            "season",
            f"is {period!r}; give a number of rows, 2 to {_core.forecast.MAX_SEASON:,}, or "
            "1 for none",
        )
    return int(period) if period == int(period) else float(period)


def read_seasons(season: Any) -> tuple[float, ...]:
    """Distinct periods in rising order. A period of 1 is no season."""
    given = _several(season, "season", _core.forecast.MAX_SEASONS)
    return tuple(sorted(set(map(_read_season, given))))


def read_bounds(bounds: Any) -> tuple[float | None, float | None] | None:
    """The low and the high bound; None if neither is given."""
    if bounds is None:
        return None
    pair, limit = _several(bounds, "bounds", 100), _core.forecast.LARGEST_VALUE
    if len(pair) == 2 and all(
        end is None or (_is_number(end) and (abs(end) <= limit or end == free))
        for end, free in zip(pair, (-inf, inf), strict=True)
    ):
        low, high = (None if end is None else float(end) for end in pair)
        if low is None or high is None or low < high:
            return None if low is None and high is None else (low, high)
    raise InputError(
        "bounds",
        f"is {bounds!r}; give a low bound and a higher one, such as (0, 100); either may be None",
    )


def read_levels(quantiles: Any) -> tuple[float, ...]:
    """The levels, in the order given."""
    levels = _several(quantiles, "quantiles", MAX_QUANTILES)
    valid = all(isinstance(q, Real) and 1e-6 <= float(q) <= 1 - 1e-6 for q in levels)
    if not valid or len(set(levels)) < len(levels):
        raise InputError(
            "quantiles",
            f"is {quantiles!r}; give distinct levels strictly between 0 and 1, "
            "such as (0.05, 0.95)",
        )
    return tuple(map(float, levels))


def read_past_only(past_only: Any) -> tuple[Hashable, ...]:
    """Column names or positions."""
    columns = _several(past_only, "past_only", 100_000)
    if not all(isinstance(c, Hashable) and not isinstance(c, bool) for c in columns):
        raise InputError("past_only", f"is {past_only!r}; give names or positions of columns of X")
    return tuple(int(c) if isinstance(c, Integral) else c for c in columns)


def past_only_flags(past_only: tuple[Hashable, ...], columns: Columns) -> list[bool]:
    """For each column, whether `past_only` names it. A name wins over a position."""
    places = {name: place for place, name in enumerate(columns.names or ())}
    flags = [False] * columns.count
    for column in past_only:
        place = places.get(column, column)
        if not isinstance(place, int) or not 0 <= place < columns.count:
            has = (
                f"the columns {list(places)[:8]}" if places else f"{columns.count} unnamed columns"
            )
            raise InputError(
                "past_only", f"has {column!r}, but X has {has}; give names or positions"
            )
        flags[place] = True
    return flags
