"""A river regressor: `analogon.Forecaster`, mixed with experts that go by the row's features."""

from math import isnan, nan
from typing import Any

import numpy as np

from analogon import _core
from analogon._arguments import Experts, Numbers
from analogon._classifier.text import Tokens
from analogon._combiner.model import Combiner
from analogon._data.inputs import Floats, read_number
from analogon._extras import require
from analogon._forecaster.model import Forecaster
from analogon.adapters.river._columns import OpenColumns, keys_of
from analogon.adapters.river._features import Row
from analogon.adapters.river._questions import Questions
from analogon.adapters.river._series import OpenSeries
from analogon.adapters.river._size import core_bytes
from analogon.rules import Rule

_Base: Any = require("river.base", "river").Regressor
_EXPERTS = ("forecaster", "terms", "near rows", "near errors", "tokens", "tokens and their pairs")
_LONGEST_WAIT = 256  # rows that await their targets; with more, the forecaster sleeps


class Regressor(_Base):  # type: ignore[misc]
    """Predicts the next target of a stream from its features and from the targets before it.

    The arguments are those of `analogon.Forecaster`, which is one of the experts. The others find
    products of features, near rows, and the effects of words and categories. An absent feature is 0
    and None is unknown. Targets may come late and in any order.
    """

    def __init__(
        self,
        experts: Experts = "auto",
        rule: Rule | None = None,
        season: Numbers = None,
        max_history: int | None = None,
    ) -> None:
        self.experts = experts
        self.rule = rule
        self.season = season
        self.max_history = max_history
        self._series = OpenSeries(Forecaster(experts, rule, season=season, max_history=max_history))
        self._open(())

    def _open(self, names: tuple[Any, ...]) -> None:
        self._rows = _core.classify.RowRegressor(len(names), self.max_history or 0)
        self._combiner = Combiner(prior=dict.fromkeys(_EXPERTS, 1))
        self._columns = OpenColumns()
        self._columns.adopt(names, self.model.n_rows, 0)
        self._questions = Questions()

    @property
    def model(self) -> Forecaster:
        """The forecaster inside, for `explain`."""
        return self._series.model

    @property
    def weights(self) -> dict[Any, float]:
        """Each expert's share of the prediction, if none sleeps."""
        return self._combiner.explain().weights

    def __sizeof__(self) -> int:
        return object.__sizeof__(self) + core_bytes(self.model._core, self._rows)

    def __getstate__(self) -> dict[str, Any]:
        return {**vars(self), "_rows": self._rows.state()}

    def __setstate__(self, state: dict[str, Any]) -> None:
        self.__dict__ |= state
        if "_rows" not in state:
            self._relearn_rows()
            return
        self._rows = _core.classify.RowRegressor(len(self._columns.names), self.max_history or 0)
        self._rows.restore(state["_rows"])

    def _relearn_rows(self) -> None:
        """Before format 3 there was only the forecaster, whose kept rows teach the others."""
        model, names = self.model, self._series.names
        numeric = [place for place in range(len(names)) if place not in model._categories]
        self._open(tuple(names[place] for place in numeric))
        if model.n_rows:
            for record in model._recall(np.arange(model._live.first_row, model.n_rows)):
                self._rows.update(record[0], record[1:][numeric].tolist(), None)

    def learn_one(self, x: Row | None, y: float) -> None:
        """Learns the target of a row that was asked about, or else of the next row."""
        x, columns = x or {}, self._columns
        y, row = read_number(y, "y"), columns.plain(x, check=True)
        self._rows.check(y, columns.split(row)[0])
        question = self._questions.find(row)
        issued = self._forecasts(x, row, []) if question is None else question.answer[1]
        due = columns.rows_to_review <= 0
        names = columns.chosen(x) if due else columns.names
        self._series.learn(y, self._for_forecaster(x, names))
        if due:
            if names != columns.names:
                self._series.drop(set(columns.names).difference(names))
                self._rows = self._rows.regrouped(keys_of(columns.names), keys_of(names))
            rows = self._rows.rows
            columns.adopt(names, rows, min(rows, self.max_history or rows))
        self._rows.update(y, *columns.split(row))
        self._combiner.update(y, issued)
        columns.count(x, row)
        self._questions.close(question, row)

    def predict_one(self, x: Row | None) -> float:
        """The target of a row with these features. It is 0 before any learning."""
        x, questions = x or {}, self._questions
        row = self._columns.plain(x, check=True)
        question = questions.ask(x, row, "")
        if question.answer is None:
            before = questions.unanswered_run(_LONGEST_WAIT + 2)[:-1] if questions.late else []
            try:
                issued = self._forecasts(x, row, [earlier.answer[0] for earlier in before])
            except ValueError:
                questions.withdraw(question)
                raise
            question.answer = self._for_forecaster(x, self._columns.names), issued
        issued = question.answer[1]
        return 0.0 if all(map(isnan, issued.tolist())) else float(self._combiner.predict(issued))

    def _for_forecaster(self, x: Row, names: tuple[Any, ...]) -> Row:
        """The columns, and text if its experts take categories."""
        row = {name: x.get(name, 0.0) for name in names}
        if self.experts == "auto":
            row |= {name: value for name, value in x.items() if isinstance(value, str)}
        return row

    def _forecasts(self, x: Row, row: Tokens, before: list[Row]) -> Floats:
        """`before` are the rows between the last target and this one."""
        own, steps = self._for_forecaster(x, self._columns.names), len(before) + 1
        forecast = nan
        if self.model.n_rows and len(before) <= _LONGEST_WAIT:
            if steps > self.model.horizon:
                self._series.reach(1 << (steps - 1).bit_length())  # so that replays are few
            forecast = self._series.forecast(steps, [*before, own])[-1]
        return np.array([forecast, *self._rows.predict(*self._columns.split(row))])
