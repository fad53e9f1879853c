"""Forecasts of several parts: a number for each quantile, or a probability for each class."""

import re
from collections.abc import Hashable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import pairwise
from numbers import Real
from typing import Any

import numpy as np

from analogon._classifier.classes import declared_classes
from analogon._data.data import library_of
from analogon._data.errors import InputError
from analogon._data.inputs import Columns, Data, read_row, read_table

_LEVEL = re.compile(r"(.*?)[\s_:/-]*q?(0?\.\d+)")
_SEPARATORS = " _:/-"


@dataclass(frozen=True)
class Parts:
    """The levels or the classes. The core takes a row of forecasts as experts by parts."""

    names: tuple[Hashable, ...]
    are_classes: bool

    @staticmethod
    def of_levels(levels: Any) -> "Parts":
        """From the `quantile=` argument."""
        given = list(levels)
        valid = all(isinstance(level, Real) and 0 < float(level) < 1 for level in given)
        if not (given and valid and all(low < high for low, high in pairwise(given))):
            raise InputError("quantile", f"is {levels!r}; give rising levels between 0 and 1")
        return Parts(tuple(round(float(level), 12) for level in given), False)

    @staticmethod
    def of_classes(classes: Any) -> "Parts":
        """From the `classes=` argument."""
        if len(labels := declared_classes(classes)) < 2:
            raise InputError("classes", f"is {classes!r}; give at least two")
        return Parts(labels, True)

    @property
    def titles(self) -> tuple[Hashable, ...]:
        """The names of a result's columns, one for each level or class."""
        return self.names if self.are_classes else tuple(f"q{level:g}" for level in self.names)

    def _split(self, name: Hashable) -> tuple[Hashable, Hashable] | None:
        """The expert and part of a column such as ("ets", 0.9), "ets q0.9" or "radar rain"."""
        if isinstance(name, tuple) and len(name) == 2:
            part = self._part(name[1])
            return None if part is None else (name[0], part)
        if not isinstance(name, str):
            return None
        if self.are_classes:
            for part in sorted(self.names, key=lambda label: -len(str(label))):
                head = name.removesuffix(str(part))
                if head != name and head[-1:] in _SEPARATORS:
                    return head.rstrip(_SEPARATORS), part
        elif (found := _LEVEL.fullmatch(name)) and float(found[2]) in self.names:
            return found[1], float(found[2])
        return None

    def _part(self, name: Any) -> Hashable | None:
        if isinstance(name, float) and not self.are_classes:
            name = round(name, 12)
        with suppress(ValueError):
            return self.names[self.names.index(name)]
        pair = self._split(name) if isinstance(name, str) else None
        return None if pair is None else pair[1]

    def _pairs(self, names: Sequence[Hashable]) -> list[tuple[Hashable, Hashable]]:
        pairs = []
        for name in names:
            if (pair := self._split(name)) is None:
                raise InputError(
                    "forecasts",
                    f"has the column {name!r}; name each for its expert and its "
                    f"{'class' if self.are_classes else 'level'}, as in 'ets {self.titles[0]}' or "
                    f"('ets', {self.names[0]!r}), or give a dict with a table for each expert",
                )
            pairs.append(pair)
        return pairs

    def experts(self, columns: Columns) -> tuple[Hashable, ...]:
        """The experts' names, or else their numbers."""
        if columns.names is None:
            return tuple(range(columns.count // len(self.names)))
        return tuple(expert for expert, _ in self._pairs(columns.names[:: len(self.names)]))

    def columns_of(self, experts: Data) -> Columns:
        """The columns of forecasts that the weights of a prior imply."""
        names = experts.names and tuple((e, part) for e in experts.names for part in self.names)
        return Columns(len(experts.values) * len(self.names), names)

    def _own_columns(self, expert: Hashable, given: Any, row: bool) -> dict[Hashable, Any]:
        """One expert's parts: by name if they have names, and otherwise in order."""
        argument = f"forecasts[{expert!r}]"
        if given is None and row:
            given = [None] * len(self.names)
        data = (read_row if row else read_table)(given, argument)
        numbered = data.names is None or (
            data.names == tuple(range(len(data.names))) and set(data.names) != set(self.names)
        )
        parts = self.names if numbered else [self._part(name) for name in data.names or ()]
        found = {part: place for place, part in enumerate(parts) if part is not None}
        if len(found) < len(self.names) or len(parts) != data.values.shape[-1]:
            raise InputError(
                argument,
                f"has {list(data.names) if data.names else data.values.shape[-1]} as "
                f"its columns; give one for each of {list(self.names)}",
            )
        cells = {(expert, part): data.values[..., place] for part, place in found.items()}
        if row or data.times is None:
            return {key: cell.item() if row else cell for key, cell in cells.items()}
        if data.index is None:
            raise InputError(argument, "has a column of dates; drop it, and give them as time=")
        return {key: data.library.Series(cell, data.times) for key, cell in cells.items()}

    def read(self, given: Any, columns: Columns | None, *, row: bool) -> Data:
        """A row or a table, with its columns in the core's order."""
        if isinstance(given, Mapping):
            flat = all(
                not isinstance(v, Mapping) and np.ndim(v) == (0 if row else 1)
                for v in given.values()
            )
            if not flat:
                tables = (self._own_columns(expert, own, row) for expert, own in given.items())
                given = {key: cells for table in tables for key, cells in table.items()}
        elif not library_of(given):
            cube = np.asarray(given, object if isinstance(given, list | tuple) else None)
            if cube.ndim != (2 if row else 3) or cube.shape[-1] != len(self.names):
                raise InputError(
                    "forecasts",
                    f"has shape {cube.shape}; give "
                    f"({'' if row else 'rows, '}experts, {len(self.names)})",
                )
            given = cube.reshape(*cube.shape[:-2], cube.shape[-2] * cube.shape[-1])
        data = (read_row if row else read_table)(given, "forecasts")
        if data.names is not None:
            data = self._in_order(data, columns)
        count = data.values.shape[-1]
        if count % len(self.names) or (columns is not None and count != columns.count):
            wanted = f"{columns.count}, as before" if columns else f"{len(self.names)} an expert"
            raise InputError("forecasts", f"has {count} columns; give {wanted}")
        return data

    def _in_order(self, data: Data, columns: Columns | None) -> Data:
        names = data.names or ()
        places = {pair: place for place, pair in enumerate(self._pairs(names))}
        known = columns.names if columns else None
        experts = self.experts(columns) if columns and known else {e: None for e, _ in places}
        wanted = [(expert, part) for expert in experts for part in self.names]
        if lacking := [pair for pair in wanted if pair not in places]:
            raise InputError(
                "forecasts",
                f"has no column for {lacking[0]!r}; give one, with NaN where it is absent",
            )
        order = [places[pair] for pair in wanted]
        if spare := sorted(set(range(len(names))).difference(order)):
            raise InputError("forecasts", f"has the unknown or repeated column {names[spare[0]]!r}")
        values = np.ascontiguousarray(data.values[..., order])
        return replace(data, values=values, names=known or tuple(names[place] for place in order))
