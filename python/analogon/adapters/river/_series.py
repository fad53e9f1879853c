"""A Forecaster under river's conventions: features come and go, and so does the horizon."""

import datetime as dt
from collections.abc import Hashable, Mapping, Sequence
from math import nan
from typing import Any

import numpy as np

from analogon._forecaster.model import Forecaster
from analogon._sequential.inputs import read_row

Features = Mapping[Any, Any] | None

_FREE_ROWS = 100  # so few are learnt again for every new feature


class OpenSeries:
    """A model's columns and horizon are fixed, so for more of either a new one replays its rows.

    Where new features keep coming, they wait with their values until the history has grown by a
    quarter. All replays together then cost five times the last.
    """

    def __init__(self, model: Forecaster) -> None:
        self.model = model
        self.names: tuple[Hashable, ...] = _in_order(model.past_only or ())
        self._seen = set(self.names)  # also the features that hold dates
        self._waiting: dict[Hashable, dict[int, float]] = {}  # each feature's values by row
        self._next_replay = 0  # the rows after which they may join

    def _row(self, x: Features, names: Sequence[Hashable]) -> dict[Hashable, Any] | None:
        if not names:
            return None
        get = (x or {}).get
        return {name: float(v) if type(v := get(name, nan)) is int else v for name in names}

    def _replayed(self, names: Sequence[Hashable], horizon: int) -> Forecaster:
        old = self.model
        model = old._from_settings({**old._settings(), "horizon": horizon})
        if not old.n_rows:
            return model
        rows = range(old._core.first_row, old.n_rows)
        y, *columns = old._recall(np.array(rows)).T
        table = dict(zip(self.names, columns, strict=True))
        for name in set(names).difference(table):
            values = self._waiting.get(name, {})
            table[name] = np.array([values.get(row, nan) for row in rows])
        return model.fit(y, {name: table[name] for name in names} or None)

    def learn(self, y: Any, x: Features) -> None:
        x = x or {}
        if x.keys() <= self._seen and not self._waiting:
            self.model.update(y, self._row(x, self.names))
            return
        unseen = {name: value for name, value in x.items() if name not in self._seen}
        new = {name: value for name, value in unseen.items() if not isinstance(value, dt.date)}
        row = self.model.n_rows
        if (new or self._waiting) and row >= self._next_replay:
            names = _in_order({*self.names, *self._waiting, *new})
            model = self._replayed(names, self.model.horizon)
            model.update(y, self._row(x, names))
            self.model, self.names, self._waiting = model, names, {}
            self._seen.update(names)
            held = model.n_rows - model._core.first_row
            self._next_replay = 0 if held < _FREE_ROWS else model.n_rows + held // 4
        else:
            values = Forecaster._check(read_row(new, "x")).values.tolist()
            self.model.update(y, self._row(x, self.names))
            for name, value in zip(new, values, strict=True):
                self._waiting.setdefault(name, {})[row] = value
        self._seen.update(unseen.keys() - new.keys())

    def _lengthen(self, horizon: int) -> None:
        """The waiting features join too, as the new model may number its rows from a later one."""
        names = _in_order({*self.names, *self._waiting})
        self.model, self.names, self._waiting = self._replayed(names, horizon), names, {}
        self._seen.update(names)
        self._next_replay = 0

    def predict(self, x: Features) -> float:
        return self.model.predict(self._row(x, self.names)) if self.model.n_rows else 0.0

    def forecast(self, horizon: int, xs: Sequence[Features] | None) -> list[float]:
        if xs is not None and len(xs) != horizon:
            raise ValueError(f"xs has {len(xs)} rows for a horizon of {horizon}; give one for each")
        if horizon == 1:  # several times as quick
            return [self.predict(None if xs is None else xs[0])]
        if horizon > self.model.horizon:
            self._lengthen(horizon)
        rows = [{}] * horizon if xs is None else xs
        names = self.names if self.model.n_rows else ()
        table = {name: [(x or {}).get(name, nan) for x in rows] for name in names}
        means: list[float] = self.model.forecast(table or None, horizon=horizon).mean.tolist()
        return means


def _in_order(names: Any) -> tuple[Hashable, ...]:
    """So that the order of a dictionary's keys changes nothing."""
    return tuple(sorted(names, key=repr))
