"""Columns of labels, as the numbers of categories that the core takes."""

import re
from collections.abc import Hashable, Iterable, Mapping
from dataclasses import dataclass, replace
from math import nan
from typing import Any

import numpy as np
from numpy.typing import NDArray

from analogon._data.inputs import Data, Floats, as_floats, is_null
from analogon._data.labels import Labels

# The first label of a column is its baseline, those after it up to this many have effects of their
# own, and later ones share one. What a saved model has learnt depends on it.
SLOTS = 32

_NUMBER_OR_DATE = re.compile(r"[^\w]*\d[\d\s.,'/:+-]*([eET][\d:.+-]+Z?)?[^\w]*")


@dataclass(frozen=True)
class Category:
    """One column's labels. Only a column of a categorical type may have numbers as labels."""

    labels: Labels
    declared: bool = False

    def admits(self, cell: Any) -> bool:
        """Whether a cell can be a label or is missing."""
        if isinstance(cell, str):
            return self.declared or not _NUMBER_OR_DATE.fullmatch(cell)
        return isinstance(cell, Hashable) and (self.declared or is_null(cell))

    def numbers(self, cells: NDArray[Any], learning: bool) -> Floats:
        """Without `learning`, a new label gets the next number and is not remembered."""
        count = len(self.labels.known)
        numbers = self.labels.codes(cells)
        if learning:
            return numbers
        self.labels.keep_first(count)
        return np.minimum(numbers, count)


# By the place of the column. Those of the holidays come last, and are counted from the end.
Categories = dict[int, Category]


def new_categories(data: Data, known: Categories) -> Categories:
    """The other columns that are of a categorical type, or whose first value is text."""
    found: Categories = {}
    if data.values.dtype.kind not in "OUT" and not data.categorical:
        return found
    for place, cells in enumerate(np.atleast_2d(data.values).T):
        name = data.names[place] if data.names else place
        first = next((cell for cell in cells if np.ndim(cell) or not is_null(cell)), None)
        declared = name in data.categorical
        if place not in known and (declared or isinstance(first, str)):
            found[place] = Category(Labels(), declared)
    return found


def numbered(data: Data, categories: Categories, *, learning: bool) -> Data:
    """A row or table as floats, with the numbers of its labels in their place."""
    if not categories and data.values.dtype == float:
        return data
    table = replace(data, values=np.atleast_2d(data.values))
    given = {place: category for place, category in categories.items() if place >= 0}
    if given:
        cells = table.values.astype(object)
        refused = np.zeros(cells.shape, bool)
        for place, category in given.items():
            refused[:, place] = [not category.admits(cell) for cell in cells[:, place]]
        table.refuse(
            refused,
            "give numbers as numbers, not as text; if it is a label, give the column a "
            "categorical type from the start, or put a letter in it",
        )
        for place, category in given.items():
            cells[:, place] = category.numbers(cells[:, place], learning)
        table = replace(table, values=cells)
    return replace(data, values=as_floats(table).values.reshape(data.values.shape))


def counts_of(categories: Categories) -> dict[int, int]:
    """How many labels each column has."""
    return {place: len(category.labels.known) for place, category in categories.items()}


def renumber(inputs: Floats, categories: Categories, settled: Mapping[int, int]) -> None:
    """Numbers the labels after the `settled` ones in the order in which these rows show them.

    The rows are changed in place, and a label that is in none of them is forgotten.
    """
    for place, category in categories.items():
        labels, start = category.labels, settled.get(place, 0)
        if len(labels.known) > start:
            later = inputs[:, place] >= start
            cells = [labels.known[int(number)] for number in inputs[later, place]]
            labels.keep_first(start)
            inputs[later, place] = list(map(labels.code, cells))


def slots_for(categories: Categories, count: int) -> list[int]:
    """How many effects the core keeps for each input's labels; 0 for an input of numbers."""
    slots = [0] * count
    for place in categories:
        slots[place] = SLOTS
    return slots


def labels_of(category: Category, numbers: Floats) -> list[Any]:
    """The labels that the numbers stand for, with NaN for a missing one."""
    return [nan if number != number else category.labels.known[int(number)] for number in numbers]


def described(categories: Categories) -> list[tuple[int, bool, tuple[Hashable, ...]]]:
    """As plain values, from which `restored` makes a copy."""
    return [(at, c.declared, tuple(c.labels.known)) for at, c in sorted(categories.items())]


def restored(description: Iterable[tuple[int, bool, Iterable[Hashable]]]) -> Categories:
    """The categories that were `described`."""
    return {at: Category(Labels(known), bool(declared)) for at, declared, known in description}
