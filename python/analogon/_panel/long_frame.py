"""The columns of a long frame as arrays. A cell that cannot be read fails only its own series."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

import narwhals as nw
import numpy as np
from numpy.typing import NDArray

from analogon import _core
from analogon._data.data import check_distinct
from analogon._data.errors import InputError
from analogon._data.frames import read_frame
from analogon._data.inputs import Floats, Integers, read_number
from analogon._data.labels import Labels
from analogon._data.timestamps import INTEGERS, Timestamps, column_timestamps, read_timestamp
from analogon._forecaster.categories import Category
from analogon._panel.failures import Failures, Key

Frame = nw.DataFrame[Any]

_CHUNK = 1 << 20  # rows that are Python objects at one time


def as_frame(given: Any, argument: str) -> Frame:
    """An eager frame with rows, in which the named levels of a pandas index are columns too."""
    if hasattr(given, "axes") and given.ndim == 2:
        check_distinct(tuple(given.columns), argument)
        levels = [name for name in given.index.names if name is not None and name not in given]
        given = given.reset_index(levels) if levels else given
    frame = nw.from_native(given, pass_through=True)
    frame = frame.collect() if isinstance(frame, nw.LazyFrame) else frame
    if not isinstance(frame, nw.DataFrame):
        raise InputError(argument, f"is a {type(given).__name__}; give a pandas or polars frame")
    if frame.is_empty():
        raise InputError(argument, "has no rows; give at least one")
    return nw.maybe_reset_index(frame)


def _missing(column: nw.Series[Any]) -> NDArray[np.bool_]:
    missing = column.is_null()
    return (missing | column.is_nan() if column.dtype.is_float() else missing).to_numpy()


def distinct(frame: Frame, names: Sequence[Any]) -> tuple[list[Key], Integers]:
    """The distinct keys in those columns, and each row's place among them."""
    if not names:
        return [()], np.zeros(len(frame), np.int64)
    columns = [frame.get_column(name) for name in names]
    # Rows mostly come in runs, and only the first of each is looked at.
    starts = np.zeros(len(frame), bool)
    starts[0] = True
    for column in columns:
        starts[1:] |= (column[1:] != column[:-1]).fill_null(True).to_numpy().astype(bool)
    heads = np.flatnonzero(starts)
    numbers: dict[Key, int] = {}
    codes = np.empty(len(heads), np.int64)
    for begin in range(0, len(heads), _CHUNK):
        parts = [column[heads[begin : begin + _CHUNK]] for column in columns]
        keys: list[Key] = list(zip(*(part.to_list() for part in parts), strict=True))
        for place in np.flatnonzero(np.logical_or.reduce([*map(_missing, parts)])).tolist():
            keys[place] = None
        try:
            for key in dict.fromkeys(keys):
                numbers.setdefault(key, len(numbers))
        except TypeError as error:
            raise InputError(
                "frame", f"holds an {error}; give text or numbers", column=names[0]
            ) from None
        codes[begin : begin + _CHUNK] = np.fromiter(map(numbers.__getitem__, keys), np.int64)
    return list(numbers), np.repeat(codes, np.diff(heads, append=len(frame)))


def holds_labels(column: nw.Series[Any]) -> Category | None:
    """A new category for a column of a categorical type, or whose first value is text."""
    if column.dtype in (nw.Categorical, nw.Enum):
        return Category(Labels(), declared=True)
    if column.dtype.is_numeric():
        return None
    first = column.drop_nulls()[:1].to_list()
    return Category(Labels()) if first and isinstance(first[0], str) else None


@dataclass
class LongFrame:
    """`faults` says why the rows of a key cannot be read, by its place in `keys`."""

    frame: Frame
    argument: str
    keys: list[Key]
    places: Integers  # of each row's key
    faults: Failures = field(default_factory=dict)

    @staticmethod
    def grouped(frame: Frame, argument: str, ids: Sequence[Any]) -> "LongFrame":
        """The rows by their ids."""
        table = LongFrame(frame, argument, *distinct(frame, ids))
        if None in table.keys:
            place = table.keys.index(None)
            row = int(np.argmax(table.places == place))
            table.faults[place] = InputError(argument, "has no id; give every row one", row)
        return table

    def _refuse(self, bad: NDArray[np.bool_], column: nw.Series[Any], advice: str) -> None:
        rows = np.flatnonzero(bad)
        places, firsts = np.unique(self.places[rows], return_index=True)
        cells = column[rows[firsts]].to_list() if len(rows) else []
        for place, row, cell in zip(places.tolist(), rows[firsts].tolist(), cells, strict=True):
            fault = f"is {cell!r}; {advice}"
            self.faults.setdefault(place, InputError(self.argument, fault, row, column.name))

    def times(self, name: Any) -> Timestamps:
        """Each row's time. One that cannot be read fails its series, and gets a stand-in."""
        column = self.frame.get_column(name)
        if column.dtype.is_temporal() or column.dtype.is_integer():
            timed = ~_missing(column)
            if timed.all():
                return column_timestamps(column.to_native(), self.argument, name)
            given, places = column[np.flatnonzero(timed)].to_native(), np.cumsum(timed) - 1
        else:
            keys, places = distinct(self.frame, [name])
            readable = np.array([key is not None and _is_time(key[0]) for key in keys])
            given = [key[0] for key, usable in zip(keys, readable, strict=True) if key and usable]
            timed, places = readable[places], (np.cumsum(readable) - 1)[places]
        self._refuse(~timed, column, "give a date, an ISO 8601 string or a whole number")
        if not timed.any():
            return Timestamps(np.zeros_like(places), np.zeros_like(places), INTEGERS)
        return column_timestamps(given, self.argument, name)[places]

    def numbers(self, name: Any) -> Floats:
        """A column of numbers."""
        column = self.frame.get_column(name)
        values = read_frame(column.to_native(), self.argument, False).values
        if values.dtype != float:
            keys, places = distinct(self.frame, [name])
            values = np.array([_number(key and key[0]) for key in keys])[places]
        limit = _core.forecast.LARGEST_VALUE
        if np.fmax.reduce(values) > limit or np.fmin.reduce(values) < -limit:
            advice = f"give numbers up to {limit:g} in size, with NaN or null where one is missing"
            self._refuse(np.abs(values) > limit, column, advice)
        return values

    def labels(self, name: Any, category: Category, instants: Integers | None) -> Floats:
        """A column of labels as numbers. With `instants` it learns new ones, in time order."""
        keys, places = distinct(self.frame, [name])
        cells = np.fromiter((key and key[0] for key in keys), object, len(keys))
        usable = np.array([category.admits(cell) for cell in cells])
        self._refuse(
            ~usable[places],
            self.frame.get_column(name),
            "give numbers as numbers, not as text; if it is a label, give the column a "
            "categorical type from the start, or put a letter in it",
        )
        cells[~usable] = None
        if instants is not None:
            firsts = np.full(len(keys), instants.max())
            np.minimum.at(firsts, places, instants)
            order = sorted(range(len(keys)), key=lambda at: (firsts[at], str(cells[at])))
            category.numbers(cells[order], learning=True)
        return category.numbers(cells, learning=False)[places]


def _number(cell: Any) -> float:
    """Infinity for a cell that is no number."""
    try:
        return read_number(cell, "cell")
    except ValueError:
        return np.inf


def _is_time(value: Any) -> bool:
    try:
        read_timestamp(value)
    except ValueError:
        return False
    return True
