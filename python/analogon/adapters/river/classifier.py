"""`analogon.Classifier` as a river classifier."""

import datetime as dt
from collections.abc import Hashable, Mapping
from math import nan
from typing import Any

import numpy as np

from analogon._classifier.model import Classifier as Model
from analogon._extras import require
from analogon._sequential.inputs import read_row

_Base: Any = require("river.base", "river").Classifier

_FREE_ROWS = 100  # so few are learnt again for every new feature


class Classifier(_Base):  # type: ignore[misc]
    """Predicts the next label of a stream from its features and from the labels before it.

    The arguments are those of `analogon.Classifier`. An absent feature is unknown, and one that
    holds dates is passed over. A new feature makes the model learn its history again. Where new
    ones keep coming, they wait with their values until the history has grown by a quarter.
    """

    def __init__(
        self,
        classes: Any = None,
        experts: Any = "auto",
        rule: Any = None,
        max_history: int | None = None,
    ) -> None:
        self.classes = classes
        self.experts = experts
        self.rule = rule
        self.max_history = max_history
        self._model = Model(classes, experts=experts, rule=rule, max_history=max_history)
        self._names: tuple[Hashable, ...] = ()
        self._known: set[Hashable] = set()
        self._waiting: dict[Hashable, dict[int, float]] = {}  # each feature's values by row
        self._replayed = 0  # the rows held at the last replay
        self._since = 0  # and those learnt after it

    @property
    def model(self) -> Model:
        """The model inside, for `explain` and `save`."""
        return self._model

    @property
    def _multiclass(self) -> bool:
        return True

    def _row(self, x: Mapping[Any, Any]) -> dict[Hashable, Any]:
        if type(x) is dict and x.keys() == self._known:
            return x
        return {name: x.get(name, nan) for name in self._names}

    def learn_one(self, x: Mapping[Any, Any], y: Any) -> None:
        """Learns the next row."""
        new = None if x.keys() <= self._known else self._newcomers(x)
        self._model.update(y, self._row(x))
        self._since += 1
        for name, value in new or ():
            self._waiting.setdefault(name, {})[self._model.n_rows - 1] = value
        if self._waiting and (self._replayed < _FREE_ROWS or 4 * self._since >= self._replayed):
            self._replay()

    def predict_one(self, x: Mapping[Any, Any], **kwargs: Any) -> Any:
        """The label of the next row, if it has these features. It is None before any is known."""
        return self._model.predict(self._row(x))

    def predict_proba_one(self, x: Mapping[Any, Any], **kwargs: Any) -> dict[Any, float]:
        """The probability of each class known."""
        return self._model.predict_proba(self._row(x))  # type: ignore[no-any-return]

    def _newcomers(self, x: Mapping[Any, Any]) -> list[tuple[Hashable, float]]:
        new = {k: v for k, v in x.items() if k not in self._known and not isinstance(v, dt.date)}
        return list(zip(new, read_row(new, "x").values.tolist(), strict=True))

    def _replay(self) -> None:
        """Replaces the model by one that has the waiting features too."""
        waiting, self._waiting = self._waiting, {}  # if they are refused, the model goes on without
        old = self._model
        first, end = old._core.first_row, old.n_rows
        labels, *columns = old._recall(np.arange(first, end)).T
        table = dict(zip(self._names, columns, strict=True))
        for name, values in waiting.items():
            table[name] = np.array([values.get(row, nan) for row in range(first, end)])
        names = tuple(sorted(table, key=repr))  # so that the order of the keys changes nothing
        # Once rows are dropped, some classes may be in none of those kept.
        fresh = (
            old._from_settings({**old._settings(), "labels": old.classes})
            if first
            else old._fresh()
        )
        self._model = fresh.fit(old._classes.decode(labels), {name: table[name] for name in names})
        self._names, self._known = names, set(names)
        self._replayed, self._since = end - first, 0
