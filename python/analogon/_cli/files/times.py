"""The times of rows, as the models take them and as the outputs show them."""

import datetime as dt
from dataclasses import dataclass
from typing import Any

import numpy as np
import polars as pl

from analogon._cli.files.dates import DAY
from analogon._data.inputs import Integers
from analogon._data.stamps import INTEGERS, ZONED, Clock, Stamps


@dataclass(frozen=True)
class Times:
    """The times of some rows, in rising order."""

    name: str
    stamps: Stamps

    def __getitem__(self, rows: Any) -> "Times":
        return Times(self.name, self.stamps[rows])

    @staticmethod
    def counting(name: str, numbers: Integers) -> "Times":
        """Whole numbers as times."""
        return Times(name, Stamps(numbers, numbers, INTEGERS))

    def for_model(self) -> Any:
        """As the models' `time=` takes them."""
        instants, walls, clock = self.stamps.instants, self.stamps.walls, self.stamps.clock
        if clock.kind != ZONED:
            return clock.array(instants)
        if isinstance(clock.zone, str) or not (walls - instants).any():
            zone = clock.zone if isinstance(clock.zone, str) else "UTC"
            return pl.Series(instants).cast(pl.Datetime("us", "UTC")).dt.convert_time_zone(zone)
        offsets = (walls - instants).tolist()
        zones = {offset: dt.timezone(dt.timedelta(microseconds=offset)) for offset in set(offsets)}
        moments = zip(walls.view("M8[us]").tolist(), offsets, strict=True)
        return np.array([moment.replace(tzinfo=zones[offset]) for moment, offset in moments])

    def column(self) -> pl.Series:
        """For a table: integers, dates, datetimes, or ISO 8601 text where there is an offset."""
        return _spelled(self.stamps).alias(self.name)


def _spelled(stamps: Stamps) -> pl.Series:
    if stamps.clock.kind == INTEGERS.kind:
        return pl.Series(stamps.walls)
    local = pl.Series(stamps.walls).cast(pl.Datetime("us"))
    if not (stamps.walls % DAY).any():
        return local.dt.date()
    if stamps.clock.kind != ZONED:
        return local
    minutes = pl.Series((stamps.walls - stamps.instants) // 60_000_000)
    offsets = {m: f"{'+-'[m < 0]}{abs(m) // 60:02}:{abs(m) % 60:02}" for m in minutes.unique()}
    return local.dt.to_string("%Y-%m-%d %H:%M:%S%.f") + minutes.replace_strict(offsets)


def times_from(name: str, instants: Integers, clock: Clock) -> Times:
    """A model's own times."""
    if clock.kind != ZONED:
        return Times(name, Stamps(instants, instants, clock))
    offsets = [
        clock.value(i).utcoffset() // dt.timedelta(microseconds=1) for i in instants.tolist()
    ]
    return Times(name, Stamps(instants, instants + np.array(offsets, np.int64), clock))
