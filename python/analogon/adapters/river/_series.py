"""A Forecaster under river's conventions: features come and go, and so does the horizon."""

from collections.abc import Hashable, Sequence, Set
from functools import partial
from math import nan
from typing import Any

from analogon._data.errors import InputError
from analogon._data.inputs import Floats
from analogon._forecaster.categories import labels_of
from analogon._forecaster.model import Forecaster
from analogon.adapters.river._features import Features, Row


def _floats(x: Row | None) -> Row:
    """A row of floats alone takes the model's quick way."""
    if not x or int not in map(type, x.values()):
        return x or {}
    return {name: float(value) if type(value) is int else value for name, value in x.items()}


class OpenSeries:
    """What the forecaster and the regressor share."""

    def __init__(self, model: Forecaster) -> None:
        self.model = model
        self._features = Features(model.past_only or ())

    @property
    def names(self) -> tuple[Hashable, ...]:
        """The model's columns."""
        return self._features.names

    def _relearn(self, y: Floats, table: dict[Hashable, Floats], horizon: int = 0) -> Forecaster:
        old = self.model
        model = old._from_settings({**old._settings(), "horizon": max(horizon, old.horizon)})
        columns: dict[Hashable, Any] = dict(table)
        for place, category in old._categories.items():
            name = (old._known.names or ())[place]
            if name in table:
                columns[name] = labels_of(category, table[name])
        return model.fit(y, columns or None) if len(y) else model

    def learn(self, y: Any, x: Row | None) -> None:
        self.model = self._features.learn(self.model, y, _floats(x), self._relearn)

    def drop(self, names: Set[Hashable]) -> None:
        """Learns the history again without these features."""
        if names:
            self.model = self._features.replay(self.model, self._relearn, names)

    def reach(self, horizon: int) -> None:
        """Learns the history again, if that is needed to forecast so far."""
        if horizon > self.model.horizon:
            self.model = self._features.replay(self.model, partial(self._relearn, horizon=horizon))

    def predict(self, x: Row | None) -> float:
        if not self.model.n_rows:
            return 0.0
        return self.model.predict(self._features.row(_floats(x)) or None)

    def forecast(self, horizon: int, xs: Sequence[Row | None] | None) -> list[float]:
        if xs is not None and len(xs) != horizon:
            raise InputError(
                "xs", f"has {len(xs)} rows for a horizon of {horizon}; give one for each"
            )
        if horizon == 1:  # several times as quick
            return [self.predict(None if xs is None else xs[0])]
        self.reach(horizon)
        rows = [{}] * horizon if xs is None else xs
        names = self._features.names if self.model.n_rows else ()
        table = {name: [(x or {}).get(name, nan) for x in rows] for name in names}
        means: list[float] = self.model.forecast(table or None, horizon=horizon).mean.tolist()
        return means
