"""A Forecaster under river's conventions: features come and go, and so does the horizon."""

import datetime as dt
from collections.abc import Hashable, Mapping, Sequence
from math import nan
from typing import Any

import numpy as np

from analogon._forecaster.model import Forecaster

Features = Mapping[Any, Any] | None


class OpenSeries:
    """A model's columns and horizon are fixed, so for more of either a new one replays its rows."""

    def __init__(self, model: Forecaster) -> None:
        self.model = model
        self.names: tuple[Hashable, ...] = _in_order(model.past_only or ())
        self._seen = set(self.names)  # also the features that hold dates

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
        y, *columns = old._recall(np.arange(old._core.first_row, old.n_rows)).T
        known = dict(zip(self.names, columns, strict=True))
        return model.fit(y, {name: known.get(name, np.full(len(y), nan)) for name in names} or None)

    def learn(self, y: Any, x: Features) -> None:
        if not x or x.keys() <= self._seen:
            self.model.update(y, self._row(x, self.names))
            return
        numbers = [name for name, value in x.items() if not isinstance(value, dt.date)]
        names = _in_order({*self.names, *numbers})
        model = self.model if names == self.names else self._replayed(names, self.model.horizon)
        model.update(y, self._row(x, names))
        self.model, self.names, self._seen = model, names, self._seen.union(x)

    def predict(self, x: Features) -> float:
        return self.model.predict(self._row(x, self.names)) if self.model.n_rows else 0.0

    def forecast(self, horizon: int, xs: Sequence[Features] | None) -> list[float]:
        if xs is not None and len(xs) != horizon:
            raise ValueError(f"xs has {len(xs)} rows for a horizon of {horizon}; give one for each")
        if horizon == 1:  # several times as quick
            return [self.predict(None if xs is None else xs[0])]
        if horizon > self.model.horizon:
            self.model = self._replayed(self.names, horizon)
        rows = [{}] * horizon if xs is None else xs
        names = self.names if self.model.n_rows else ()
        table = {name: [(x or {}).get(name, nan) for x in rows] for name in names}
        means: list[float] = self.model.forecast(table or None, horizon=horizon).mean.tolist()
        return means


def _in_order(names: Any) -> tuple[Hashable, ...]:
    """So that the order of a dictionary's keys changes nothing."""
    return tuple(sorted(names, key=repr))
