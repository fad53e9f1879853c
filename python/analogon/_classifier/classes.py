"""A classifier's labels: numbered for the core as they come, and listed for the user in order."""

from collections.abc import Hashable, Iterable, Mapping
from contextlib import suppress
from itertools import islice
from math import isinf
from typing import Any

import numpy as np

from analogon import _core
from analogon._data.errors import InputError
from analogon._data.inputs import Integers, read_series
from analogon._data.labels import Labels


def declared_classes(classes: Any) -> tuple[Hashable, ...]:
    """The `classes=` argument as distinct labels. A set has no order, so it is sorted."""
    if isinstance(classes, str | bytes | Mapping) or not isinstance(classes, Iterable):
        raise InputError("classes", f"is {classes!r}; give a list of labels, or None")
    if isinstance(classes, set | frozenset):
        classes = sorted(classes, key=repr)
        with suppress(TypeError):
            classes = sorted(classes)
    listed = list(islice(classes, _core.classify.MAX_CLASSES + 1))  # enough for the core to refuse
    given = read_series(listed, "classes", labels=True)
    labels = Labels()
    codes = labels.codes(given.values)
    given.refuse(codes != np.arange(len(codes)), "give each class once, and no null")
    return tuple(labels.known)


class Classes(Labels):
    """Labels that are listed as declared, and after those sorted, where they can be compared."""

    def __init__(self, known: Iterable[Hashable], declared: int) -> None:
        super().__init__(known)
        self.numbers: Mapping[Hashable, float] = self._codes  # of the labels known
        self._declared = declared
        self._order: Integers = np.empty(0, np.int64)

    def order(self) -> Integers:
        """The number of each class, as they are listed."""
        if len(self._order) != len(self.known):
            known: list[Any] = self.known
            later: Iterable[int] = range(self._declared, len(known))
            with suppress(TypeError, ArithmeticError):
                later = sorted(later, key=known.__getitem__)
            self._order = np.array([*range(self._declared), *later], np.int64)
        return self._order

    def listed(self) -> tuple[Hashable, ...]:
        """The classes."""
        return tuple(map(self.known.__getitem__, self.order().tolist()))

    def first_infinite(self, start: int) -> int | None:
        """The number of the first class from `start` on that is an infinity."""
        later = enumerate(self.known[start:], start)
        return next((code for code, v in later if isinstance(v, float) and isinf(v)), None)

    def copy(self) -> "Classes":
        """The same classes, to be added to apart from these."""
        return Classes(self.known, self._declared)

    def keep_first(self, count: int) -> None:
        if count < len(self._order):
            self._order = self._order[:0]
        super().keep_first(count)
