"""The times of rows, as the models take them and as the outputs show them."""

from dataclasses import dataclass
from typing import Any

import polars as pl

from analogon._cli.files.dates import DAY
from analogon._data.inputs import Integers
from analogon._data.timestamps import INTEGERS, ZONED, Clock, Timestamps


@dataclass(frozen=True)
class Times:
    """The times of some rows, in rising order."""

    name: str
    timestamps: Timestamps

    def __getitem__(self, rows: Any) -> "Times":
        return Times(self.name, self.timestamps[rows])

    @staticmethod
    def counting(name: str, numbers: Integers) -> "Times":
        """Whole numbers as times."""
        return Times(name, Timestamps(numbers, numbers, INTEGERS))

    def column(self) -> pl.Series:
        """For a table: integers, dates, datetimes, or ISO 8601 text where there is an offset."""
        local = pl.Series(self.name, self.timestamps.local_times)
        if self.timestamps.clock.kind == INTEGERS.kind:
            return local
        if not (self.timestamps.local_times % DAY).any():
            return local.cast(pl.Datetime("us")).dt.date()
        return self.text() if self.timestamps.clock.kind == ZONED else local.cast(pl.Datetime("us"))

    def text(self) -> pl.Series:
        """In ISO 8601, with the offset."""
        local = pl.Series(self.name, self.timestamps.local_times).cast(pl.Datetime("us"))
        minutes = pl.Series((self.timestamps.local_times - self.timestamps.instants) // 60_000_000)
        offsets = {m: f"{'+-'[m < 0]}{abs(m) // 60:02}:{abs(m) % 60:02}" for m in minutes.unique()}
        return local.dt.to_string("%Y-%m-%d %H:%M:%S%.f") + minutes.replace_strict(offsets)


def times_from(name: str, instants: Integers, clock: Clock) -> Times:
    """The times of a model's instants."""
    return Times(name, Timestamps(instants, clock.local_times(instants), clock))
