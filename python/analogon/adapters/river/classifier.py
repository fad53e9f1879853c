"""`analogon.Classifier` as a river classifier."""

from collections.abc import Hashable
from typing import Any

from analogon._classifier.model import Classifier as Model
from analogon._data.inputs import Floats
from analogon._extras import require
from analogon.adapters.river._features import Features, Row

_Base: Any = require("river.base", "river").Classifier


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
        self._features = Features()

    @property
    def model(self) -> Model:
        """The model inside, for `explain` and `save`."""
        return self._model

    @property
    def _multiclass(self) -> bool:
        return True

    def learn_one(self, x: Row, y: Any) -> None:
        """Learns the next row."""
        self._model = self._features.learn(self._model, y, x, self._relearn)

    def predict_one(self, x: Row, **kwargs: Any) -> Any:
        """The label of the next row, if it has these features. It is None before any is known."""
        return self._model.predict(self._features.row(x))

    def predict_proba_one(self, x: Row, **kwargs: Any) -> dict[Any, float]:
        """The probability of each class known."""
        return self._model.predict_proba(self._features.row(x))  # type: ignore[no-any-return]

    def _relearn(self, labels: Floats, table: dict[Hashable, Floats]) -> Model:
        old = self._model
        if not len(labels):
            return old._fresh()
        # Once rows are dropped, some classes may be in none of those kept.
        fresh = (
            old._from_settings({**old._settings(), "labels": old.classes})
            if old._core.first_row
            else old._fresh()
        )
        return fresh.fit(old._classes.decode(labels), table)
