"""`analogon.Forecaster` as a river forecaster."""

from collections.abc import Sequence
from typing import Any

from analogon._arguments import Experts, Names, Numbers
from analogon._extras import require
from analogon._forecaster.model import Forecaster as Model
from analogon.adapters.river._features import Row
from analogon.adapters.river._series import OpenSeries
from analogon.adapters.river._size import core_bytes
from analogon.rules import Rule

_Base: Any = require("river.time_series.base", "river").Forecaster


class Forecaster(_Base):  # type: ignore[misc]
    """Forecasts a series from its past, and from any features that come with it.

    The arguments are those of `analogon.Forecaster`. An absent feature is unknown, and one that
    holds dates is passed over. A new feature, or a horizon longer than any before, makes the model
    learn its history again; `horizon` here saves that for the first forecast.
    """

    def __init__(
        self,
        experts: Experts = "auto",
        rule: Rule | None = None,
        season: Numbers = None,
        horizon: int = 1,
        past_only: Names = None,
        max_history: int | None = None,
    ) -> None:
        self.experts = experts
        self.rule = rule
        self.season = season
        self.horizon = horizon
        self.past_only = past_only
        self.max_history = max_history
        model = Model(
            experts,
            rule,
            season=season,
            horizon=horizon,
            past_only=past_only,
            max_history=max_history,
        )
        self._series = OpenSeries(model)

    @property
    def model(self) -> Model:
        """The model inside, for `explain` and `save`."""
        return self._series.model

    def __sizeof__(self) -> int:
        return object.__sizeof__(self) + core_bytes(self.model._core)

    def learn_one(self, y: float, x: Row | None = None) -> None:
        """Learns the next outcome. None or NaN lets a period pass."""
        self._series.learn(y, x)

    def forecast(self, horizon: int, xs: Sequence[Row | None] | None = None) -> list[float]:
        """The next `horizon` outcomes, given the features of each."""
        return self._series.forecast(horizon, xs)
