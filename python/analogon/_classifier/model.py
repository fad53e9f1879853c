"""Predicts the next label of a stream."""

from collections.abc import Hashable, Iterable, Mapping
from dataclasses import replace
from functools import partial
from math import isinf, isnan
from typing import Any, Self

import numpy as np

from analogon._arguments import Grids, Numbers
from analogon._classifier.classes import Classes, declared_classes
from analogon._classifier.explanation import ClassifierExplanation, explained
from analogon._classifier.grids import label_grids, plain_periods, read_seasons
from analogon._classifier.result import ClassifierResult
from analogon._classifier.rows import PLAIN_ROWS, LabelledRows
from analogon._classifier.text import Inputs
from analogon._core.classify import Classifier as Core
from analogon._data.batch import Plan, gather
from analogon._data.errors import InputError, Message
from analogon._data.inputs import (
    Columns,
    Floats,
    read_count,
    read_series,
    row_values,
)
from analogon._progress import Progress
from analogon.experts import Grid
from analogon.rules import MLPoly, Rule, checked_rule

MAX_RESULT_CELLS = 250_000_000  # rows times classes: 2 GB of probabilities

_NO_INPUTS = np.empty(0)
_LABEL_ADVICE = "give a label, or None if it is missing"


class Classifier(LabelledRows):
    """Predicts each label of a stream from the labels before it and from side information.

    Args:
        classes: labels known from the start, so that they have a probability before they are first
            seen. Others may still appear at any time. A label is any hashable value.
        experts: "auto", the most accurate mixture; "fast", which leaves out the search for near
            rows; "partition", "kernel", "nearest" or "correlation", that family on its reference
            grid; or a list of grids from `analogon.experts`.
        rule: one rule from `analogon.rules` to mix all the experts under log loss, in place of the
            default's stages. Under `Randomized` each expert votes for one label, and the prediction
            is the vote of a drawn expert.
        season: one period in rows, or several; they need not be whole. Left out, it is taken from
            the dates. The model also looks for seasons in the past labels, and `seasons` gives
            those in use. 1 says that there are none.
        max_history: the most rows to keep, at least 16, which bounds memory. None keeps all.

    None or NaN as a label means that it is missing: time advances, and the label may still come
    later. A column of the side information holds numbers, with NaN for a missing one; categories;
    text; or dicts or sets of sparse features. Until one class is known the prediction is None.

    >>> classifier = Classifier().fit(["dry", "dry", "wet"] * 20)
    >>> classifier.predict()
    'dry'
    """

    _ALGORITHM = Core.ALGORITHM

    def __init__(
        self,
        classes: Iterable[Hashable] | None = None,
        *,
        experts: Grids = "auto",
        rule: Rule | None = None,
        season: Numbers = None,
        max_history: int | None = None,
    ) -> None:
        super().__init__(() if classes is None else declared_classes(classes))
        self._given_seasons = given = read_seasons(season)
        self.season = given[0] if len(given) == 1 else given or None
        self._grids = label_grids(experts, given)
        self.experts = list(experts) if isinstance(experts, list | tuple) else experts
        self.rule = None if rule is None else checked_rule(rule, MLPoly())
        self.max_history = (
            None if max_history is None else read_count(max_history, "max_history", 16)
        )
        if self._classes.first_infinite(0) is not None:
            raise InputError("classes", "holds an infinity; give finite numbers or other labels")
        if self.rule is not None or self._declared:
            self._new_core(Columns(0))  # refuses a rule that is not for labels, or too many classes

    @property
    def classes(self) -> tuple[Hashable, ...]:
        """The classes known so far, in the order of the probabilities.

        Those given as `classes=` come first, as given. The others are sorted, or in order of first
        appearance if they cannot be compared.
        """
        with self._lock:
            return self._classes.listed()

    @property
    def seasons(self) -> tuple[float, ...]:
        """The seasons in use, in rows: given, taken from the dates, or found in the past labels."""
        with self._lock:
            if self._core is None:
                return tuple(period for period in self._given_seasons if period > 1)
            return plain_periods(self._core.seasons())

    def predict(self, x: Any = None, *, time: Any = None) -> Any:
        """The likeliest next label, given its side information `x`. Changes nothing.

        A tie goes to the class that was known first.
        """
        if time is None and (label := self._lock.predict(x)) is not NotImplemented:
            return label
        with self._lock:
            code = self._predicted(x, time)[1]
            if time is None:
                self._open_shortcut()
            return None if code < 0 else self._classes.known[code]

    def _open_shortcut(self) -> None:
        if self._core is not None and not self._text.places:
            names, classes = self._known.names or (), self._classes
            self._core.open_shortcut(self._lock, names, classes.numbers, classes.known)

    def predict_proba(self, x: Any = None, *, time: Any = None) -> Any:
        """The probability of each of `classes`, given the side information `x`. Changes nothing.

        It is an array, or by class a dict for a dict and a Series for a row of pandas. Under the
        `Randomized` rule the probabilities are those of the draw.
        """
        with self._lock:
            probabilities = self._predicted(x, time)[0].probabilities()[self._classes.order()]
            if x is None or type(x) is np.ndarray:
                return probabilities
            if isinstance(x, Mapping):
                return dict(zip(self._classes.listed(), probabilities.tolist(), strict=True))
            if hasattr(x, "iloc"):
                pandas = self._row(x).data.library
                return pandas.Series(probabilities, pandas.Index(self.classes, tupleize_cols=False))
            return probabilities

    def explain(self, x: Any = None, *, time: Any = None) -> ClassifierExplanation:
        """Why this prediction: the inputs that drove it, the moments that match the present,
        what followed them, and each expert's weight and opinion. Changes nothing.
        """
        with self._lock:
            core, row = self._predicted(x, time)[0], self._row(x)
            names = (self._columns and self._columns.names) or row.data.names
            return explained(core, row, names, self._classes, self._timeline)

    def update(
        self, y: Any, x: Any = None, *, time: Any = None, delay: int = 0, row: int | None = None
    ) -> None:
        """Learns one label `y`, which came with the side information `x`.

        A label may come late, in any order. `update(None, x, time=t)` records the row, and
        `update(y, time=t)` gives its label. Without times, `row=` is the `n_rows` from before it
        was recorded. With `delay=d` the label is held back until d more rows have come.
        """
        try:
            if time is None and row is None and delay == 0 and self._lock.update(y, x) is None:
                return
        except MemoryError:
            self._abandon()
            raise
        with self._lock:
            core, columns = self._core, self._columns
            plain = type(x) in PLAIN_ROWS and not self._text.places and delay == 0 and row is None
            if plain and core is not None and columns is not None and not self._in_run:
                try:
                    code, names = self._classes.numbers[y], columns.names
                    if time is None and core.update(code, x, names, 0):
                        self._open_shortcut()
                        return
                    whole = columns.count == 0 if x is None else names or type(x) is not dict
                    if time is not None and whole:
                        values = _NO_INPUTS if x is None else row_values(x, "x", columns)
                        learn = partial(core.update, code, values, None)
                        if self._step(time, (code, values), learn):
                            return
                except (KeyError, TypeError, ValueError):
                    pass  # the long way takes a new, missing or late label, or names the fault
                except MemoryError:
                    self._abandon()
                    raise
            self._check_idle()
            delay = read_count(delay, "delay", 0)
            if row is not None:
                if x is not None or time is not None:
                    raise InputError("row", "names a row that the model has; leave out x and time")
                self._label_row(y, read_count(row, "row", 0), delay)
                return
            inputs = self._awaiting(time) if x is None else None
            inputs = inputs or self._row(x)
            with self._admitting(inputs):
                self._live.check_delay(delay)
                code = self._code(y)
                sparse = partial(self._live.update_sparse, code, inputs.numbers, inputs.bags, delay)
                self._step(self._time_of(time, inputs.data), (code, inputs.data.values), sparse)
                for earlier, _ in self._late:
                    self._live.settle(earlier, code, delay)

    def _code(self, y: Any) -> float:
        """The label's number. If it is new, the core must learn it, or else it is to be dropped."""
        if isinstance(y, float | np.floating) and isinf(y):
            raise InputError("y", f"is {y!r}; {_LABEL_ADVICE}")
        return self._classes.code(y)

    def _label_row(self, y: Any, row: int, delay: int) -> None:
        if row >= self.n_rows:
            raise InputError(
                "row",
                f"is {row}, but there are {self.n_rows:,} rows; record it first with "
                "update(None, x)",
            )
        try:
            code, kept = self._code(y), self._live.recall([row])[0, 0]
            if row < self._live.first_row or isnan(code) or code == kept:
                return
            if not isnan(kept):
                raise InputError(
                    "row",
                    Message(
                        f"{row} has the label {self._shown(kept, 0)}, not {y!r}; "
                        "a model cannot unlearn, so ",
                        self._REMEDY,
                    ),
                )
            self._live.settle(row, code, delay)
        finally:
            self._classes.keep_first(self._live.classes)

    def run(
        self, y: Any, X: Any = None, *, time: Any = None, delay: int = 0, progress: Progress = None
    ) -> ClassifierResult:
        """Predicts and then learns each label of `y`, going on from the current state.

        `X` has a row of side information for each label. With `delay=d` each label arrives d rows
        late; the last d are held back until as many more rows have come, in whichever call.
        `progress` is True for a bar, or a function(done, total).
        """
        result = self._run(y, X, time, delay, progress, record=True)
        assert result is not None
        return result

    def fit(
        self, y: Any, X: Any = None, *, time: Any = None, delay: int = 0, progress: Progress = None
    ) -> Self:
        """Forgets everything, learns the rows as `run` does, and returns the model."""
        return self._refit(lambda fresh: fresh._run(y, X, time, delay, progress, record=False))

    def _run(
        self, y: Any, X: Any, time: Any, delay: int, progress: Progress, record: bool
    ) -> ClassifierResult | None:
        with self._recoverable():
            self._check_idle()
            delay = read_count(delay, "delay", 0)
            labels = read_series(y, "y", labels=True)
            inputs = self._table(X, len(labels.values))
            batch = gather(labels, inputs.data, time=time)
            with self._admitting(inputs):
                self._live.check_delay(delay)
                known = len(self._classes.known)
                outcomes = self._classes.codes(batch.arrays[0])
                if self._classes.first_infinite(known) is not None:
                    labels.refuse(np.isin(labels.values, [np.inf, -np.inf]), _LABEL_ADVICE)
                batch = replace(batch, arrays=(outcomes, batch.arrays[1]))
                with self._running(batch, progress) as plan:
                    sent = self._classes.copy()
                    self._classes.keep_first(known)
                    # With too many classes the core refuses the run.
                    record = record and len(sent.known) <= self._live.most_classes
                    _check_size(len(plan.arrays[0]) if record else 0, len(sent.known))
                    for row, code in self._late:
                        self._live.settle(row, self._classes.code(sent.known[int(code)]), delay)
                    codes, final = plan.arrays[0], sent
                    if plan.repeated and len(sent.known) > known:
                        # A row that is too old to compare is ignored, and brings no class.
                        final = self._classes.copy()
                        codes = final.codes(sent.decode(codes))
                        outcomes = plan.pick(codes)
                    issued, probabilities = self._drive(codes, inputs, delay, plan, final, record)
        if not record:
            return None
        return ClassifierResult(
            final,
            outcomes,
            plan.pick(issued),
            plan.pick(probabilities),
            batch.layout,
            plan.repeated,
            delay,
        )

    def _drive(
        self, codes: Floats, inputs: Inputs, delay: int, plan: Plan, final: Classes, record: bool
    ) -> tuple[Floats, Floats]:
        """Runs the core. The model knows a class only once the core has come to it."""

        def catch_up(done: int | None = None) -> None:
            for label in final.known[len(self._classes.known) : self._live.classes]:
                self._classes.code(label)
            if done is not None and plan.watcher is not None:
                plan.watcher(done)

        columns = np.argsort(final.order()).tolist() if record else None
        rows = self._text.numeric(plan.arrays[1]), *inputs.bags_of(plan.arrays[1])
        try:
            return self._live.run(codes, *rows, delay, columns, plan.watcher and catch_up)
        finally:
            catch_up()

    # Saving.

    def _settings(self) -> dict[str, Any]:
        grids = [self.experts] if isinstance(self.experts, Grid) else self.experts
        return {
            "labels": list(self._declared),
            "experts": grids if isinstance(grids, str) else [grid.settings() for grid in grids],
            "rule": self.rule and self.rule.settings(),
            "season": list(self._given_seasons),
            "max_history": self.max_history,
        }

    @classmethod
    def _from_settings(cls, settings: Mapping[str, Any]) -> Self:
        experts, rule = settings["experts"], settings["rule"]
        return cls(
            settings["labels"],
            experts=experts if isinstance(experts, str) else list(map(Grid.from_settings, experts)),
            rule=None if rule is None else Rule.from_settings(rule),
            season=settings.get("season"),  # older files have none
            max_history=settings["max_history"],
        )

    def __repr__(self) -> str:
        with self._lock:
            usual = {"experts": "auto", "rule": None, "season": None, "max_history": None}
            given = {name: getattr(self, name) for name in usual}
            parts = [f"{name}={value!r}" for name, value in given.items() if value != usual[name]]
            classes = f" with {len(self._classes.known):,} classes" if self._classes.known else ""
            rows = f" after {self.n_rows:,} rows" if self.n_rows else ""
            return f"{type(self).__name__}({', '.join(parts)}){classes}{rows}"


def _check_size(rows: int, classes: int) -> None:
    if rows * classes > MAX_RESULT_CELLS:
        raise ValueError(
            f"{rows:,} rows of {classes:,} classes are more than {MAX_RESULT_CELLS:,} "
            "probabilities; run fewer rows at a time, or use fit, which keeps none"
        )
