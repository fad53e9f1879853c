"""Users' times as the integers that the timeline works on, and back.

A date is two counts of microseconds since 1970: the instant, and the reading of the local clock.
They differ only in a time zone.
"""

import datetime as dt
import sys
from collections.abc import Hashable
from dataclasses import dataclass
from numbers import Integral
from typing import Any, NamedTuple
from zoneinfo import ZoneInfo

import numpy as np
from numpy.typing import NDArray

from analogon._data.errors import InputError, about_column
from analogon._data.inputs import Integers, is_null

_EPOCH = dt.datetime(1970, 1, 1)
_EPOCH_DAY = _EPOCH.toordinal()
_MICROSECOND = dt.timedelta(microseconds=1)
_LARGEST = 4 * 10**18
_ADVICE = "give dates, ISO 8601 strings such as '2024-03-31', or whole numbers"


class Clock(NamedTuple):
    """What kind of time a model was given."""

    kind: str  # "integers", "dates" or "dates with a time zone"
    zone: str | int | None = None  # a name, or seconds east of Greenwich
    period: str | None = None  # the frequency of a pandas period

    @property
    def dates(self) -> bool:
        """Whether the times are dates, and not plain integers."""
        return self.kind != "integers"

    def tzinfo(self) -> dt.tzinfo | None:
        """The time zone, if there is one."""
        if isinstance(self.zone, str):
            return ZoneInfo(self.zone)
        return None if self.zone is None else dt.timezone(dt.timedelta(seconds=self.zone))

    def array(self, instants: Integers) -> NDArray[Any]:
        """Integers as they are, and dates as datetime64: in UTC if they have a time zone."""
        return instants.view("M8[us]") if self.dates else instants

    def value(self, instant: int) -> Any:
        """One time as an int or a datetime, or a datetime64 outside the years 1 to 9999."""
        if not self.dates:
            return instant
        moment = np.datetime64(instant, "us")
        if not isinstance(plain := moment.item(), dt.datetime):
            return moment
        zone = self.tzinfo()
        return plain if zone is None else plain.replace(tzinfo=dt.UTC).astimezone(zone)

    def text(self, instant: int) -> str:
        """One time, for a message."""
        return str(self.value(int(instant))).removesuffix(" 00:00:00")

    def instants(self, local_times: Integers) -> Integers:
        """The instants at which the local clock has these readings."""
        if (zone := self.tzinfo()) is None:
            return local_times
        moments = [
            (_EPOCH + local_time * _MICROSECOND).replace(tzinfo=zone)
            for local_time in local_times.tolist()
        ]
        return np.array([read_timestamp(moment)[0] for moment in moments], np.int64)

    def local_times(self, instants: Integers) -> Integers:
        """The readings of the local clock at these instants."""
        if self.zone is None:
            return instants
        return np.array([read_timestamp(self.value(at))[1] for at in instants.tolist()], np.int64)

    def in_kind(self, instants: Integers, library: Any) -> Any:
        """Times as an array, a pandas index or a series of another library."""
        times = self.array(instants)
        if library is None:
            return times
        if hasattr(library, "Index"):
            index = library.Index(times)
            if self.zone is not None:
                return index.tz_localize("UTC").tz_convert(self.tzinfo())
            return (
                index.to_period(library.Period("2000", self.period).freq) if self.period else index
            )
        import narwhals as nw

        series = nw.new_series("time", times, backend=library)
        if self.zone is not None:
            zone = self.zone if isinstance(self.zone, str) else "UTC"
            series = series.dt.replace_time_zone("UTC").dt.convert_time_zone(zone)
        return series.to_native()


INTEGERS = Clock("integers")
DATES = Clock("dates")
ZONED = "dates with a time zone"


def restored_clock(saved: Any) -> Clock:
    """The clock with these untrusted fields."""
    kind, zone, period = clock = Clock(*saved)
    known = kind in (INTEGERS.kind, DATES.kind, ZONED) and isinstance(period, str | None)
    if not known or (kind == ZONED) != (clock.tzinfo() is not None):
        raise ValueError(f"its times are of the unknown kind {kind!r} in the zone {zone!r}")
    return clock


@dataclass(frozen=True)
class Timestamps:
    """Many times, each as an instant and as the local time."""

    instants: Integers
    local_times: Integers
    clock: Clock

    def __len__(self) -> int:
        return len(self.instants)

    def __getitem__(self, rows: Any) -> "Timestamps":
        return Timestamps(self.instants[rows], self.local_times[rows], self.clock)


def read_timestamp(
    time: Any, argument: str = "time", row: int | None = None
) -> tuple[int, int, Clock]:
    """One time as its instant, its local reading and its kind."""
    if isinstance(time, dt.datetime) and time == time:
        days = time.toordinal() - _EPOCH_DAY
        local_time = (days * 86400 + time.hour * 3600 + time.minute * 60 + time.second) * 1_000_000
        local_time += time.microsecond
        if time.tzinfo is None or (offset := time.utcoffset()) is None:
            return local_time, local_time, DATES
        zone = getattr(time.tzinfo, "key", None) or getattr(time.tzinfo, "zone", None)
        clock = Clock(ZONED, zone or int(offset.total_seconds()))
        return local_time - offset // _MICROSECOND, local_time, clock
    if type(time) is int and abs(time) <= _LARGEST:
        return time, time, INTEGERS
    if isinstance(time, np.datetime64 | str):
        return _read_spelled(time, argument, row)
    if isinstance(time, dt.date) and time == time:
        local_time = (time.toordinal() - _EPOCH_DAY) * 86_400_000_000
        return local_time, local_time, DATES
    if type(time).__name__ == "Period":
        local_time = read_timestamp(time.start_time, argument, row)[0]
        return local_time, local_time, Clock("dates", period=time.freqstr)
    number: Any = time
    whole = isinstance(time, Integral) or (isinstance(time, float) and time.is_integer())
    if whole and not isinstance(time, bool | np.timedelta64) and abs(int(number)) <= _LARGEST:
        return int(number), int(number), INTEGERS
    raise InputError(argument, f"is {time!r}; {_ADVICE}", row)


def _read_spelled(
    time: np.datetime64 | str, argument: str, row: int | None
) -> tuple[int, int, Clock]:
    try:
        if isinstance(time, str) and not (len(time) == 7 and time[4] == "-"):
            return read_timestamp(dt.datetime.fromisoformat(time.strip()))
        given = np.datetime64(time)
        moment = given.astype("M8[us]")
        local_time = int(moment.view(np.int64))
        if abs(local_time) <= _LARGEST and (
            given.dtype >= moment.dtype or moment.astype(given.dtype) == given
        ):
            return local_time, local_time, DATES
    except (ValueError, OverflowError):
        pass
    raise InputError(argument, f"is {time!r}; {_ADVICE}", row)


def _microseconds(times: NDArray[Any], argument: str) -> Integers:
    ticks = times.astype(np.int64, copy=False) if times.dtype.kind == "i" else times
    if times.dtype.kind == "M":
        # The extremes are read singly, which refuses NaT and whatever would overflow.
        for row in (np.argmin(times), np.argmax(times)):
            read_timestamp(times[row], argument, int(row))
        ticks = times.astype("M8[us]", copy=False).view(np.int64)
    return ticks


def read_timestamps(times: Any, argument: str = "time") -> Timestamps:
    """An array, list, index or series of at least one time."""
    if isinstance(times, Timestamps):
        return times
    library = type(times).__module__.partition(".")[0]
    period, universal = None, None
    if library == "pandas":
        index = sys.modules["pandas"].Index(times)
        if index.inferred_type == "period" and hasattr(index, "freqstr"):
            period, index = index.freqstr, index.to_timestamp()
        if getattr(index, "tz", None) is not None:
            universal = index.tz_convert(None).to_numpy()
            zone = None if is_null(index[-1]) else read_timestamp(index[-1])[2].zone
            index = index.tz_localize(None)
        array = index.to_numpy()
    elif library in ("polars", "pyarrow"):
        from analogon._data.frames import local_and_universal

        array, universal, zone = local_and_universal(times)
        if isinstance(zone, str) and zone[0] in "+-":
            zone = read_timestamp(f"2000-01-01T00:00{zone}")[2].zone
    elif hasattr(times, "mask") and (masked := np.flatnonzero(times.mask)).size:
        raise InputError(argument, f"is masked; {_ADVICE}", masked[0])
    else:
        array = np.asarray(times) if hasattr(times, "dtype") else np.array(times, object)
    if array.ndim != 1:
        raise InputError(argument, f"has shape {array.shape}; give one time per row")
    if array.dtype.kind not in "iM":
        return _read_singly(list(array) if array.dtype.kind == "m" else array.tolist(), argument)
    local_times = _microseconds(array, argument)
    if universal is not None:
        return Timestamps(_microseconds(universal, argument), local_times, Clock(ZONED, zone))
    return Timestamps(
        local_times,
        local_times,
        INTEGERS if array.dtype.kind == "i" else Clock("dates", None, period),
    )


def column_timestamps(times: Any, argument: str, column: Hashable) -> Timestamps:
    """`read_timestamps` for a column of a frame, which an error names."""
    with about_column(argument, column, instead_of="time"):
        return read_timestamps(times)


def _read_singly(times: list[Any], argument: str) -> Timestamps:
    timestamps: list[tuple[int, int, Clock]] = []
    try:
        for time in times:
            timestamps.append(read_timestamp(time))
    except ValueError:
        read_timestamp(times[len(timestamps)], argument, len(timestamps))
    instants, local_times, clocks = zip(*timestamps, strict=True)
    if len(kinds := {clock.kind for clock in clocks}) > 1:
        raise InputError(argument, f"mixes {' and '.join(sorted(kinds))}; give one kind")
    latest = clocks[instants.index(max(instants))]
    return Timestamps(np.array(instants, np.int64), np.array(local_times, np.int64), latest)
