"""The times of rows, as the models take them and as the outputs show them."""

from dataclasses import dataclass
from typing import Any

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
    return Times(name, Stamps(instants, clock.walls(instants), clock))
