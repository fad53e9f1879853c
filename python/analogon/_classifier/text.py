"""Text, categories and sparse inputs, as the bags of tokens that the core takes.

In a table of numbers such a column holds the fingerprint of its row's bag, so that rows are put in
order, spread over gaps and compared like any others.
"""

import datetime as dt
import re
from collections.abc import Hashable, Mapping, Set
from dataclasses import dataclass, replace
from math import isinf, nan
from typing import Any

import numpy as np
from numpy.typing import NDArray

from analogon import _core
from analogon._data.errors import InputError
from analogon._data.inputs import Data, Floats, Integers, as_floats, is_null, read_number
from analogon._data.labels import Labels
from analogon._forecaster.categories import Category

Tokens = dict[Hashable, float]

NUMBERS_AS_TEXT = (
    "give numbers as numbers, not as text; if it is a category, give the column a categorical "
    "type, or put a letter in it"
)
_TOO_LARGE = "give numbers of at most 1e100 in size"
_WORD = re.compile(r"\w+")
_LONGEST_NAME = 4  # words; a longer text is no category
_SAMPLE = 100  # cells that decide a column's kind

is_words = Category(Labels()).admits  # false for text that spells a number or a date


def text_tokens(name: Hashable, text: str) -> Tokens:
    """Text with no space is a category. Other text is its words, and if short a category too."""
    if len(text.split(maxsplit=1)) < 2:
        return {(name, text.strip()): 1.0} if text.strip() else {}
    words = _WORD.findall(text.casefold())
    whole = [text] if len(words) <= _LONGEST_NAME else []
    return {(name, word): 1.0 for word in (*words, *whole)}


def plain_features(features: Mapping[Any, Any], argument: str) -> Tokens:
    """Named features as floats. Text becomes tokens, a null is NaN, and a date is passed over."""
    tokens: Tokens = {}
    for name, value in features.items():
        if isinstance(value, str):
            tokens |= text_tokens(name, value)
        elif not isinstance(value, dt.date):
            number = value
            if type(value) is not float or isinf(value):  # other floats need no reading
                number = read_number(value, f"{argument}, feature {name!r},")
            if abs(number) > _core.classify.LARGEST_INPUT:
                raise InputError(argument, f"is {value!r}; {_TOO_LARGE}", column=name)
            tokens[name] = number if number == number else nan
    return tokens


def _is_bag(cell: Any) -> bool:
    if isinstance(cell, list | np.ndarray):
        return np.ndim(cell) == 1 and all(isinstance(word, str) for word in cell)
    return isinstance(cell, Mapping | Set)


def as_bag_column(matrix: Any) -> NDArray[Any]:
    """A SciPy sparse matrix, as one column with a dict for each row."""
    rows = (matrix if matrix.ndim == 2 else matrix.reshape(1, -1)).tocsr(copy=True)
    rows.sum_duplicates()
    names, values, ends = rows.indices.tolist(), rows.data.tolist(), rows.indptr.tolist()
    cuts = map(slice, ends, ends[1:])
    bags = (dict(zip(names[cut], values[cut], strict=True)) for cut in cuts)
    return np.fromiter(bags, object, len(ends) - 1)[:, np.newaxis]


@dataclass(frozen=True)
class TextColumns:
    """The places of the columns that are no numbers, and of those among them that are declared."""

    places: tuple[int, ...] = ()
    categorical: tuple[int, ...] = ()

    @staticmethod
    def found_in(data: Data) -> "TextColumns":
        """The columns of a categorical type, and those that hold mostly text or bags."""
        if data.values.dtype.kind not in "OUT" and not data.categorical:
            return TextColumns()
        places, categorical = [], []
        for place, cells in enumerate(np.atleast_2d(data.values).T):
            if (data.names[place] if data.names else place) in data.categorical:
                categorical.append(place)
            filled = (cell for cell in cells if np.ndim(cell) or not is_null(cell))
            sample = [cell for cell, _ in zip(filled, range(_SAMPLE), strict=False)]
            texts = sum(
                _is_bag(cell) or (isinstance(cell, str) and is_words(cell)) for cell in sample
            )
            if place in categorical or 2 * texts > len(sample):
                places.append(place)
        return TextColumns(tuple(places), tuple(categorical))

    def joined(self, other: "TextColumns", blank: Any) -> "TextColumns":
        """Adds the other's columns of text, where they have been `blank` so far."""
        new = {place for place in other.places if blank[place]}.difference(self.places)
        categorical = *self.categorical, *new.intersection(other.categorical)
        return TextColumns(tuple(sorted({*self.places, *new})), tuple(sorted(categorical)))

    def numeric(self, table: NDArray[Any]) -> NDArray[Any]:
        """The columns of a row or table that hold numbers."""
        return np.delete(table, self.places, axis=-1) if self.places else table

    def widened(self, records: Floats) -> Floats:
        """From the core's labels, numbers and fingerprints to the labels and every column."""
        before = [1 + place - rank for rank, place in enumerate(self.places)]
        numbers, prints = records[:, :-1], records[:, -1:]
        return np.insert(numbers, before, prints, axis=1) if before else numbers

    def _tokens(self, table: Data, row: int) -> Tokens:
        """The tokens of the last column's dicts have bare names, and others carry their place."""
        tokens: Tokens = {}
        for place in self.places:
            cell = table.values[row, place]
            if _is_bag(cell):
                named = cell if isinstance(cell, Mapping) else dict.fromkeys(cell, 1.0)
                own = plain_features(named, table.place(row, place).removesuffix(","))
                bare = place == table.values.shape[1] - 1
                tokens |= own if bare else {(place, name): value for name, value in own.items()}
            elif isinstance(cell, Hashable) and is_null(cell):
                continue
            elif isinstance(cell, Hashable) and place in self.categorical:
                tokens[place, cell] = 1.0
            elif isinstance(cell, str):
                tokens |= text_tokens(place, cell)
            else:
                advice = "give text, a set or a dict, as in the column's first rows"
                raise table.error(f"is {cell!r}; {advice}", row, place)
        return tokens

    def read(self, data: Data) -> "Inputs":
        """A row or table, checked."""
        table, bags, tokens = replace(data, values=np.atleast_2d(data.values)), None, {}
        if self.places:
            bags = _core.classify.Bags()
            for row in range(len(table.values)):
                bags.append(tokens := self._tokens(table, row))
            cells = table.values.astype(object)
            cells[:, self.places] = bags.fingerprints()[:, np.newaxis]
            table = replace(table, values=cells)
        if table.values.dtype.kind in "OUT":
            spelt = np.frompyfunc(lambda cell: isinstance(cell, str) and not is_words(cell), 1, 1)
            table.refuse(spelt(table.values).astype(bool), NUMBERS_AS_TEXT)
        table = as_floats(table)
        table.refuse(np.abs(table.values) > _core.classify.LARGEST_INPUT, _TOO_LARGE)
        numbers = replace(data, values=table.values.reshape(data.values.shape))
        return Inputs(numbers, self, bags, tokens)


@dataclass(frozen=True)
class Inputs:
    """A row or table of side information."""

    data: Data  # every column, as numbers
    text: TextColumns
    bags: "_core.classify.Bags | None"  # one for each row, in the order given
    tokens: Tokens  # of the last row

    @property
    def numbers(self) -> list[float]:
        """The row's columns of numbers."""
        return self.text.numeric(self.data.values).tolist()  # type: ignore[no-any-return]

    def bags_of(self, table: Floats) -> tuple["_core.classify.Bags", Integers]:
        """The bags, and the place among them of each row of `table`; -1 for an empty one."""
        if self.bags is None or not len(table):
            return _core.classify.Bags(), np.empty(0, np.int64)
        prints, wanted = self.bags.fingerprints(), table[:, self.text.places[0]]
        order = np.argsort(prints)
        found = order[np.minimum(np.searchsorted(prints[order], wanted), len(order) - 1)]
        return self.bags, np.where(np.isnan(wanted), -1, found)
