"""Sorts river's features into columns and a bag, so that a row costs only what it holds.

A number that nearly every row has is a column, for the experts that need a table. All others, and
text, go into the row's bag. The choice is reviewed each time the history has grown by a quarter.
"""

from collections import Counter
from collections.abc import Hashable

from analogon import _core
from analogon._classifier.text import NUMBERS_AS_TEXT, Tokens, is_words, plain_features
from analogon._data.errors import InputError
from analogon.adapters.river._features import Row

_PLAIN = frozenset((float, int, bool))
_JOINS = 0.9  # of the rows since the last review; a column stays while half of them have it
_MOST_COLUMNS = 1000
_SHORT_HISTORY = 1024  # rows


class OpenColumns:
    """The present columns, and the counts from which the next are chosen."""

    def __init__(self) -> None:
        self.names: tuple[Hashable, ...] = ()
        self._known: set[Hashable] = set()
        self._texts: set[Hashable] = set()  # features that have held words
        self._counts: Counter[Hashable] = Counter()
        self.rows_to_review = 0
        self._wait = 0  # rows between reviews
        self._counted = 0  # the other rows had just the columns, and are not in the counts

    def plain(self, x: Row, *, check: bool = False) -> Tokens:
        """The row as numbers. Without `check`, an infinity is left for the core to refuse."""
        if not check and type(x) is dict and _PLAIN.issuperset(map(type, x.values())):
            return x
        for name, value in x.items():
            if isinstance(value, str) and name not in self._texts and not is_words(value):
                raise InputError("x", f"is {value!r}; {NUMBERS_AS_TEXT}", column=name)
        return plain_features(x, "x")

    def split(self, row: Tokens) -> tuple[list[float], "_core.classify.Bags | None"]:
        """The columns' values, of which an absent one is 0, and the bag if there is one."""
        if row.keys() == self._known:
            return [row[name] for name in self.names], None
        rest = row.copy()
        values, bags = [rest.pop(name, 0.0) for name in self.names], _core.classify.Bags()
        if rest and not bags.append(rest):
            bags.append(plain_features(rest, "x"))
        return values, bags if rest else None

    def chosen(self, x: Row) -> tuple[Hashable, ...]:
        """The columns after a review at this row."""
        counts, rows = self._counts + Counter(self._numbers_in(x)), self._counted + 1
        full = self._wait - self.rows_to_review - self._counted
        rows += full
        stay = [name for name in self.names if 2 * (counts[name] + full) > rows]
        join = [n for n, count in counts.items() if count >= _JOINS * rows and n not in self._known]
        return tuple(sorted((stay + sorted(join, key=repr))[:_MOST_COLUMNS], key=repr))

    def adopt(self, names: tuple[Hashable, ...], rows: int, kept: int) -> None:
        """Ends a review, for a model that has learnt and kept so many rows."""
        self.names, self._known = names, set(names)
        self._counts, self._counted = Counter(), 0
        self._wait = self.rows_to_review = max(min(rows, _SHORT_HISTORY), kept) // 4

    def count(self, x: Row, row: Tokens) -> None:
        """Notes a row that has been learnt, as given and as numbers."""
        self.rows_to_review -= 1
        if row.keys() == self._known:
            return
        self._counted += 1
        if row is x:
            self._counts.update(row.keys())
        else:
            self._counts.update(self._numbers_in(x))
            self._texts.update(name for name, value in x.items() if isinstance(value, str))

    @staticmethod
    def _numbers_in(x: Row) -> list[Hashable]:
        return list(plain_features({k: v for k, v in x.items() if not isinstance(v, str)}, "x"))


def keys_of(names: tuple[Hashable, ...]) -> list[int]:
    """What the core calls those features."""
    return list(map(_core.classify.key_of, names))
