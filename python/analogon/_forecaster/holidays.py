"""From `holidays=` to the names of the holidays in and around each row."""

import datetime as dt
import re
from collections.abc import Mapping
from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from analogon._data.data import library_of
from analogon._data.errors import InputError
from analogon._data.inputs import Integers
from analogon._data.timestamps import read_timestamp

Holidays = str | dict[dt.date, str]

NO_HOLIDAY = ""
# A column for each: the holiday in the row's own period, in the next two, and in the one before.
OFFSETS = (0, 1, 2, -1)
SPACINGS = 4  # the least of so many latest intervals is a row's period, since gaps only add to them

_DAY = 86_400_000_000
_EPOCH = dt.date(1970, 1, 1)
_DAYS = range((dt.date.min - _EPOCH).days, (dt.date.max - _EPOCH).days + 1)
_FRIDAY = 4
# These remarks change from year to year, and would make one holiday several.
_REMARKS = re.compile(r" \(estimated\)|, estimated| \(substituted from [^)]*\)")
_ADVICE = (
    "give a country such as 'US', a region such as 'DE-BY', or a mapping or frame of dates and "
    "their names"
)


def read_holidays(given: Any) -> Holidays | None:
    """The code of a country or region, or names by date."""
    if given is None:
        return None
    if isinstance(given, str):
        code = given.strip()
        code = code.upper() if len(code.partition("-")[0]) <= 3 else code
        _published(code, 2000)
        return code
    dated: dict[dt.date, str] = {}
    for time, name in _pairs(given):
        _, local_time, clock = read_timestamp(time, "a date in holidays")
        if not (clock.dates and local_time // _DAY in _DAYS and isinstance(name, str) and name):
            raise InputError("holidays", f"has {time!r} named {name!r}; {_ADVICE}")
        day = _EPOCH + dt.timedelta(local_time // _DAY)
        dated[day] = min(str(name), dated.get(day, str(name)))
    if not dated:
        raise InputError("holidays", f"has no dates; {_ADVICE}")
    return dict(sorted(dated.items()))


def _pairs(given: Any) -> list[tuple[Any, Any]]:
    if isinstance(given, Mapping):
        return list(given.items())
    if library_of(given):
        from analogon._data.frames import read_frame

        data = read_frame(given, "holidays", False)
        table = data.values if data.values.ndim == 2 else data.values[:, np.newaxis]
        texts = [column for column in table.T if any(isinstance(cell, str) for cell in column)]
        if data.times is not None and len(texts) == 1:
            times = data.times.to_pylist() if hasattr(data.times, "to_pylist") else data.times
            return list(zip(times, texts[0], strict=True))
    raise InputError(
        "holidays",
        f"is a {type(given).__name__} without one column of dates and one of names; " + _ADVICE,
    )


@lru_cache(1024)
def _published(code: str, year: int) -> dict[dt.date, str]:
    from holidays import country_holidays, list_supported_countries

    country, _, region = code.partition("-")
    try:
        known = country_holidays(country)
        regions = {name.upper(): name for name in known.subdivisions}
        # Unless it is given a language that it has, the package follows the process's locale.
        language = "en_US" if "en_US" in known.supported_languages else known.default_language
        found = country_holidays(
            country, regions.get(region, region) or None, year, language=language
        )
    except (NotImplementedError, TypeError):
        listed = ", ".join(list_supported_countries().get(country, ()))
        advice = f"the regions of {country} are {listed}" if listed else _ADVICE
        raise InputError("holidays", f"is {code!r}, which is not known; {advice}") from None
    return {day: _REMARKS.sub("", min(found.get_list(day), key=_is_observed)) for day in found}


def _is_observed(name: str) -> bool:
    return name.endswith("(observed)")


def _name_in(holidays: Holidays, start: int, length: int) -> str:
    """The first holiday in those days. A day off in lieu of one counts only if it is alone."""
    dates = [_EPOCH + dt.timedelta(day) for day in range(start, start + length) if day in _DAYS]
    names = [
        (_published(holidays, date.year) if isinstance(holidays, str) else holidays).get(date)
        for date in dates
    ]
    return min(filter(None, names), key=_is_observed, default=NO_HOLIDAY)


def names_around(holidays: Holidays, day: int, spacing: int) -> list[str]:
    """Rows further apart than a week have none: each would hold the same ones every year."""
    if spacing > 7:
        return [NO_HOLIDAY] * len(OFFSETS)
    length = 7 if spacing == 7 else 1
    # A week that is dated at the weekend is named for its last day, and any other for its first.
    start = day - (length - 1) * ((day + _EPOCH.weekday()) % 7 >= _FRIDAY)
    return [_name_in(holidays, start + offset * length, length) for offset in OFFSETS]


def holiday_names(holidays: Holidays, local_times: Integers, earlier: Integers) -> NDArray[Any]:
    """(rows, OFFSETS), for rows at these readings of the local clock, after the `earlier`."""
    if not len(local_times):
        return np.empty((0, len(OFFSETS)), object)
    intervals = np.diff(np.concatenate([earlier, local_times])) / _DAY
    intervals = np.concatenate([np.full(SPACINGS, np.inf), intervals])
    least = np.min([intervals[lag:][: len(intervals) - SPACINGS + 1] for lag in range(SPACINGS)], 0)
    spacings = np.nan_to_num(least[-len(local_times) :], posinf=1).round().astype(int)
    periods = list(zip((local_times // _DAY).tolist(), spacings.tolist(), strict=True))
    names = {period: names_around(holidays, *period) for period in set(periods)}
    return np.array([names[period] for period in periods], object)
