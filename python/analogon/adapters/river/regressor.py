"""`analogon.Forecaster` as a river regressor."""

from typing import Any

from analogon._extras import require
from analogon._forecaster.model import Forecaster
from analogon.adapters.river._features import Row
from analogon.adapters.river._series import OpenSeries

_Base: Any = require("river.base", "river").Regressor


class Regressor(_Base):  # type: ignore[misc]
    """Predicts the next target of a stream from its features and from the targets before it.

    The arguments are those of `analogon.Forecaster`. An absent feature is unknown, and one that
    holds dates is passed over. A new feature makes the model learn its history again.
    """

    def __init__(
        self,
        experts: Any = "auto",
        rule: Any = None,
        season: Any = None,
        max_history: int | None = None,
    ) -> None:
        self.experts = experts
        self.rule = rule
        self.season = season
        self.max_history = max_history
        self._series = OpenSeries(Forecaster(experts, rule, season=season, max_history=max_history))

    @property
    def model(self) -> Forecaster:
        """The model inside, for `explain` and `save`."""
        return self._series.model

    def learn_one(self, x: Row | None, y: float) -> None:
        """Learns the next row."""
        self._series.learn(y, x)

    def predict_one(self, x: Row | None) -> float:
        """The target of the next row, if it has these features. It is 0 before any learning."""
        return self._series.predict(x)
