"""`analogon.Classifier` as a river classifier."""

from collections.abc import Hashable, Iterable
from math import nan
from typing import Any

from analogon._arguments import Grids
from analogon._classifier.explanation import ClassifierExplanation
from analogon._classifier.model import Classifier as Model
from analogon._classifier.text import Tokens
from analogon._extras import require
from analogon.adapters.river._columns import OpenColumns, keys_of
from analogon.adapters.river._features import Row
from analogon.adapters.river._questions import Questions
from analogon.adapters.river._size import core_bytes
from analogon.rules import Rule

_Base: Any = require("river.base", "river").Classifier
_BAG = "other features"  # its column in the model


class Classifier(_Base):  # type: ignore[misc]
    """Predicts the next label of a stream from its features and from the labels before it.

    The arguments are those of `analogon.Classifier`. An absent feature is 0 and None is unknown.
    Text is a category or a bag of words, and a date is passed over. Labels may come late and in any
    order: each is paired by its features with the row that was asked about.
    """

    def __init__(
        self,
        classes: Iterable[Hashable] | None = None,
        experts: Grids = "auto",
        rule: Rule | None = None,
        max_history: int | None = None,
    ) -> None:
        self.classes = classes
        self.experts = experts
        self.rule = rule
        self.max_history = max_history
        self._model = Model(classes, experts=experts, rule=rule, max_history=max_history)
        self._model._regroup([], [], (), sparse=False)
        self._columns = OpenColumns()
        self._questions = Questions()

    @property
    def model(self) -> Model:
        """The model inside, for `save`. Features that are no columns are in "other features"."""
        return self._model

    @property
    def _multiclass(self) -> bool:
        return True

    def __sizeof__(self) -> int:
        return object.__sizeof__(self) + core_bytes(self._model._core)

    def __setstate__(self, state: dict[str, Any]) -> None:
        self.__dict__ |= state
        if (features := self.__dict__.pop("_features", None)) is not None:  # before format 3
            self._columns, self._questions = OpenColumns(), Questions()
            self._columns.adopt(features.names, self._model.n_rows, 0)
            if not self._model.n_rows:
                self._model._regroup([], [], (), sparse=False)

    def learn_one(self, x: Row, y: Any) -> None:
        """Learns the label of a row that was asked about, or else of the next row."""
        model, questions, columns = self._model, self._questions, self._columns
        try:
            prompt = columns.rows_to_review > 0 and type(x) is dict and questions.is_prompt(x)
            if prompt and model._lock.update(y, x) is None:
                columns.rows_to_review -= 1
                questions.close_prompt()
                return
            with model._lock:
                self._learn(x, y)
                model._open_shortcut()
        except MemoryError:
            model._abandon()
            raise

    def _learn(self, x: Row, y: Any) -> None:
        model, questions, columns = self._model, self._questions, self._columns
        row = columns.plain(x)
        question = questions.find(row)
        try:
            code = model._code(y)
            if not questions.late and questions.is_early(question):
                for waiting in questions:
                    waiting.place = self._append(waiting.row, waiting.row, nan)
            if question is None or question.place is None:
                self._append(x, row, code)
            elif question.place >= model._live.first_row and code == code:
                model._live.settle(question.place, code, 0)
        except (ValueError, TypeError):
            model._classes.keep_first(model._live.classes)
            self._columns.plain(x, check=True)  # names the feature, if one is at fault
            raise
        questions.close(question, row)

    def predict_one(self, x: Row, **kwargs: Any) -> Any:
        """The label of a row with these features. It is None before any is known."""
        if (label := self._promptly(x, "label")) is not NotImplemented:
            return label
        code = self._asked(x, "label")[0]
        return None if code < 0 else self._model._classes.known[code]

    def predict_proba_one(self, x: Row, **kwargs: Any) -> dict[Any, float]:
        """The probability of each class known."""
        prompt = self._promptly(x, "probabilities") is not NotImplemented
        probabilities = None if prompt else self._asked(x, "probabilities")[1]
        classes = self._model._classes
        if probabilities is None:
            probabilities = self._model._live.probabilities()
        return dict(zip(classes.listed(), probabilities[classes.order()].tolist(), strict=True))

    def explain_one(self, x: Row) -> ClassifierExplanation:
        """The rows and features that would drive the prediction for the next row."""
        rest = self._columns.plain(x, check=True)
        row: dict[Any, Any] = {name: rest.pop(name, 0.0) for name in self._columns.names}
        return self._model.explain((row | {_BAG: rest} if self._sparse else row) or None)

    @property
    def _sparse(self) -> bool:
        return bool(self._model._text.places)

    def _promptly(self, x: Row, method: str) -> Any:
        """The label by the model's shortcut, or NotImplemented."""
        if self._questions.late or type(x) is not dict:
            return NotImplemented
        if (label := self._model._lock.predict(x)) is not NotImplemented:
            self._questions.ask(x, x, method)
        return label

    def _asked(self, x: Row, method: str) -> tuple[int, Any]:
        """The class number, and the probabilities unless the core still has them."""
        with self._model._lock:
            try:
                answer = self._answer(x, method)
            except MemoryError:
                self._model._abandon()
                raise
            self._model._open_shortcut()
        return answer

    def _answer(self, x: Row, method: str) -> tuple[int, Any]:
        row = self._columns.plain(x)
        question = self._questions.ask(x, row, method)
        if question.answer is not None:
            return question.answer  # type: ignore[no-any-return]
        try:
            values, bags = self._columns.split(row)
            code = self._model._live.predict_sparse(values, bags if bags and self._sparse else None)
        except (ValueError, TypeError):
            self._questions.withdraw(question)
            self._columns.plain(x, check=True)
            raise
        if not self._questions.late:
            return code, None
        question.answer = code, self._model._live.probabilities()
        question.place = self._append(x, row, nan)
        return question.answer  # type: ignore[no-any-return]

    def _append(self, x: Row, row: Tokens, code: float) -> int:
        """Gives the model its next row, and returns that row's number."""
        columns = self._columns
        if columns.rows_to_review <= 0:
            self._regroup(columns.chosen(x))
        values, bags = columns.split(row)
        if bags is not None and not self._sparse:
            self._regroup(columns.names, sparse=True)
        core = self._model._live
        core.update_sparse(code, values, bags, 0, 0)
        columns.count(x, row)
        return core.rows - 1

    def _regroup(self, names: tuple[Any, ...], sparse: bool = False) -> None:
        model, before = self._model, self._columns.names
        sparse = sparse or self._sparse or not set(before) <= set(names)
        if names != before or sparse != self._sparse:
            titles = (*names, _BAG) if sparse else names
            model._regroup(keys_of(before), keys_of(names), titles, sparse=sparse)
        self._columns.adopt(names, model.n_rows, model.n_rows - model._live.first_row)
