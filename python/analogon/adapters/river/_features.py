"""river's features come and go, while a Forecaster's columns are fixed.

For more columns, a new model learns the old one's rows. Where new features keep coming, they wait
with their values until the history has grown by a quarter, so all replays cost five times the last.
"""

import datetime as dt
from collections.abc import Callable, Hashable, Iterable, Mapping
from math import nan
from typing import Any

import numpy as np

from analogon._data.inputs import Floats, read_row

Row = Mapping[Any, Any]
# Takes the first column of a model's `_recall` and a table of features, and returns a new model.
Relearn = Callable[[Floats, dict[Hashable, Floats]], Any]

_FREE_ROWS = 100  # so few are learnt again for every new feature


class Features:
    """The columns of one model, and the features that wait to join them."""

    def __init__(self, names: Iterable[Hashable] = ()) -> None:
        self._settle(names, 0)

    def _settle(self, names: Iterable[Hashable], next_replay: int) -> None:
        self.names = _in_order(names)
        self._known = set(self.names)
        self._waiting: dict[Hashable, dict[int, float]] = {}  # each feature's values by row
        self._next_replay = next_replay  # the row from which they may join

    def row(self, x: Row) -> Row:
        """The model's columns. An absent feature is unknown."""
        return x if type(x) is dict and x.keys() == self._known else _picked(x, self.names)

    def learn(self, model: Any, y: Any, x: Row, relearn: Relearn) -> Any:
        """The model, or a wider one, after this row. A refused row changes nothing."""
        if type(x) is dict and x.keys() == self._known and not self._waiting:
            model.update(y, x or None)
            return model
        new = {}
        if not x.keys() <= self._known:
            new = {k: v for k, v in x.items() if not (k in self._known or isinstance(v, dt.date))}
        # Only numbers can wait.
        due = model.n_rows >= self._next_replay or any(isinstance(v, str) for v in new.values())
        if (new or self._waiting) and due:
            names = _in_order({*self.names, *self._waiting, *new})
            model = self._relearnt(model, names, relearn)
            model.update(y, _picked(x, names))
            held = model.n_rows - model._core.first_row
            self._settle(names, 0 if held < _FREE_ROWS else model.n_rows + held // 4)
        elif new:
            values = read_row(new, "x").values.tolist()
            model.update(y, self.row(x) or None)
            for name, value in zip(new, values, strict=True):
                self._waiting.setdefault(name, {})[model.n_rows - 1] = value
        else:
            model.update(y, self.row(x) or None)
        return model

    def replay(self, model: Any, relearn: Relearn, without: Iterable[Hashable] = ()) -> Any:
        """A new model for another reason. It may number its rows anew, so no feature waits on."""
        names = _in_order({*self.names, *self._waiting}.difference(without))
        model = self._relearnt(model, names, relearn)
        self._settle(names, 0)
        return model

    def _relearnt(self, model: Any, names: Iterable[Hashable], relearn: Relearn) -> Any:
        try:
            return relearn(*self._history(model, names))
        except ValueError:
            self._waiting = {}  # or every later row would be refused for them too
            raise

    def _history(
        self, model: Any, names: Iterable[Hashable]
    ) -> tuple[Floats, dict[Hashable, Floats]]:
        if not model.n_rows:
            return np.empty(0), {}
        rows = range(model._core.first_row, model.n_rows)
        outcomes, *columns = model._recall(np.array(rows)).T
        table = dict(zip(self.names, columns, strict=True))
        for name in set(names).difference(table):
            values = self._waiting.get(name, {})
            table[name] = np.array([values.get(row, nan) for row in rows])
        return outcomes, {name: table[name] for name in names}


def _picked(x: Row, names: Iterable[Hashable]) -> Row:
    return {name: x.get(name, nan) for name in names}


def _in_order(names: Iterable[Hashable]) -> tuple[Hashable, ...]:
    """So that the order of a dictionary's keys changes nothing."""
    return tuple(sorted(names, key=repr))
