"""A long frame, read once and cut into series. A fault in one series stays with that series."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import narwhals as nw
import numpy as np
from numpy.typing import NDArray

from analogon._data.frames import read_frame
from analogon._data.inputs import Integers, check_distinct
from analogon._data.stamps import INTEGERS, Clock, Stamps, read_stamp, read_stamps

Key = tuple[Hashable, ...] | None  # a series' values in the id columns; None if one is missing
Frame = nw.DataFrame[Any]


def as_frame(given: Any, argument: str) -> Frame:
    """An eager frame, in which the named levels of a pandas index are columns too."""
    if hasattr(given, "axes") and given.ndim == 2:
        check_distinct(tuple(given.columns), argument)
        levels = [name for name in given.index.names if name is not None and name not in given]
        given = given.reset_index(levels) if levels else given
    frame = nw.from_native(given, pass_through=True)
    if isinstance(frame, nw.LazyFrame):
        return frame.collect()
    if not isinstance(frame, nw.DataFrame):
        raise ValueError(f"{argument} is a {type(given).__name__}; give a pandas or polars frame")
    return nw.maybe_reset_index(frame)


class Rows(NamedTuple):
    """The rows of one series, in the order given."""

    times: Stamps
    columns: dict[Any, Any]


@dataclass(frozen=True)
class LongFrame:
    """`series` holds each key's rows, or why they cannot be read, in order of first appearance."""

    series: dict[Key, Rows | str]
    first_rows: dict[Key, int]
    times: Stamps  # of all rows; 0 where one cannot be read

    @property
    def clock(self) -> Clock:
        return self.times.clock

    @staticmethod
    def read(
        frame: Frame, argument: str, ids: Sequence[Any], time: Any, names: Sequence[Any]
    ) -> "LongFrame":
        if frame.is_empty():
            raise ValueError(f"{argument} has no rows; give at least one")
        column = frame.get_column(time)
        times, timed = _read_times(column, f"{argument}, column {time!r}")
        # Infinities and text are left in, for the model of their own series to refuse.
        columns = {name: _cells(frame.get_column(name), argument) for name in names}

        def cut(key: Key, rows: Integers) -> Rows | str:
            if key is None:
                return f"{argument}, row {rows[0]}, has no id; give every row one"
            if not timed[rows].all():
                row = int(rows[np.argmin(timed[rows])])
                (cell,) = column[row : row + 1].to_list()
                return (
                    f"{argument}, row {row}, column {time!r}, is {cell!r}; give a date, an "
                    "ISO 8601 string or a whole number"
                )
            return Rows(times[rows], {name: _cut(cells, rows) for name, cells in columns.items()})

        groups = _groups(frame, ids)
        return LongFrame(
            {key: cut(key, rows) for key, rows in groups.items()},
            {key: int(rows[0]) for key, rows in groups.items()},
            times,
        )


def _cells(column: nw.Series[Any], argument: str) -> Any:
    """An array, but for a categorical column, whose type says that its numbers are labels."""
    data = read_frame(column.to_native(), argument, False)
    return column if data.categorical else data.values


def _cut(cells: Any, rows: Integers) -> Any:
    return cells[rows].to_native() if isinstance(cells, nw.Series) else cells[rows]


def _missing(column: nw.Series[Any]) -> NDArray[np.bool_]:
    missing = column.is_null()
    return (missing | column.is_nan() if column.dtype.is_float() else missing).to_numpy()


def _groups(frame: Frame, ids: Sequence[Any]) -> dict[Key, Integers]:
    if not ids:
        return {(): np.arange(len(frame))}
    columns = [frame.get_column(name) for name in ids]
    nameless = np.logical_or.reduce([_missing(column) for column in columns]).tolist()
    keys = zip(*(column.to_list() for column in columns), strict=True)
    numbers: dict[Key, int] = {}
    each_key = (None if lacks else key for key, lacks in zip(keys, nameless, strict=True))
    try:
        codes = np.array([numbers.setdefault(key, len(numbers)) for key in each_key])
    except TypeError as error:
        raise ValueError(f"id names columns of an {error}; give text or numbers") from None
    rows = np.split(np.argsort(codes, kind="stable"), np.cumsum(np.bincount(codes))[:-1])
    return dict(zip(numbers, rows, strict=True))


def _is_time(value: Any) -> bool:
    try:
        read_stamp(value)
    except ValueError:
        return False
    return True


def _read_times(column: nw.Series[Any], argument: str) -> tuple[Stamps, NDArray[np.bool_]]:
    """Each row's time, and whether it has one."""
    timed = ~_missing(column)
    if not (column.dtype.is_temporal() or column.dtype.is_integer()):
        values = column.to_list()
        readable = set(filter(_is_time, set(values)))
        timed = np.array([value in readable for value in values])
    instants, walls = np.zeros((2, len(column)), np.int64)
    if not timed.any():
        return Stamps(instants, walls, INTEGERS), timed
    stamps = read_stamps(column[np.flatnonzero(timed)].to_native(), argument)
    instants[timed], walls[timed] = stamps.instants, stamps.walls
    return Stamps(instants, walls, stamps.clock), timed
