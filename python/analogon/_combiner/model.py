"""Mixes forecasts that were made elsewhere."""

import warnings
from collections.abc import Hashable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from math import isnan
from numbers import Real
from typing import Any, Self

import numpy as np

from analogon._arguments import Numbers, Weights
from analogon._combiner.checks import check_values, refuse_panel
from analogon._combiner.part_results import QuantilesResult, probability_result
from analogon._combiner.parts import Parts
from analogon._combiner.results import CombinerExplanation, CombinerResult, Replay, Scoring
from analogon._core.mix import Combiner as Core
from analogon._data.batch import gather
from analogon._data.errors import InputError, Message, Setting
from analogon._data.inputs import (
    Columns,
    Data,
    Floats,
    Integers,
    read_count,
    read_number,
    read_row,
    read_series,
    read_table,
    row_values,
)
from analogon._data.labels import Labels
from analogon._data.timeline import TOO_OLD, with_undated
from analogon._data.timestamps import Timestamps, read_timestamp
from analogon._progress import Progress
from analogon._sequential.base import SequentialModel
from analogon.rules import MLPoly, Randomized, Rule, checked_rule


class Combiner(SequentialModel[Core]):
    """One forecast from many, with weights learnt from each outcome.

    Args:
        rule: how weights are learnt; see `analogon.rules`. The default is `MLPoly()`.
        loss: "squared", "absolute", "percentage", "pinball", "log" (forecasts are probabilities of
            an outcome of 1) or "zero_one" (forecasts and outcomes are any hashable labels). The
            default is "squared", and "zero_one" under the `Randomized` rule.
        quantile: the level of the pinball loss, 0.5 by default. With several, each expert gives
            a number for each, and the combined quantiles never cross.
        classes: the labels, where each expert gives a probability for each. The loss is "log".
        prior: a positive starting weight for each expert, in column order or by name.
        max_history: the dated rows to keep for late outcomes and periods sent again; None keeps
            all. The weights do not depend on it.

    NaN or null marks an expert that is absent from a row, or an outcome that is not known yet.

    >>> combiner = Combiner()
    >>> combiner.update(10.0, {"arima": 10.5, "naive": 14.0})
    >>> combiner.predict({"arima": 11.0, "naive": 10.0})
    11.0
    """

    _ALGORITHM = Core.ALGORITHM

    def __init__(
        self,
        rule: Rule | None = None,
        loss: str | None = None,
        *,
        quantile: Numbers = None,
        classes: Iterable[Hashable] | None = None,
        prior: Weights = None,
        max_history: int | None = None,
    ) -> None:
        super().__init__()
        self.rule = checked_rule(rule, MLPoly())
        several = isinstance(quantile, list | tuple) or getattr(quantile, "ndim", 0) == 1
        if loss is None and (several or classes is not None):
            loss = "pinball" if several else "log"
        elif loss is None:
            loss = "zero_one" if isinstance(self.rule, Randomized) else "squared"
        self.loss = str(loss).replace("-", "_")
        if quantile is not None and not (
            self.loss == "pinball" and (several or isinstance(quantile, Real))
        ):
            raise InputError(
                "quantile",
                Message(f"is {quantile!r}; give a level, with ", Setting("loss", "pinball")),
            )
        if classes is not None and self.loss != "log":
            raise InputError(
                "classes",
                Message(
                    "goes with ", Setting("loss", "log"), f", not {self.loss!r}; leave out one"
                ),
            )
        self._parts: Parts | None = Parts.of_levels(quantile) if several else None
        level = float(quantile) if isinstance(quantile, Real) else 0.5
        self.quantile: Hashable = level if self.loss == "pinball" else None
        self.classes: tuple[Hashable, ...] | None = None
        if self._parts is not None:
            self.quantile = self._parts.names
        elif classes is not None:
            self._parts = Parts.of_classes(classes)
            self.classes = self._parts.names
        self.max_history = (
            None if max_history is None else read_count(max_history, "max_history", 1)
        )
        self._scoring = Scoring(self.loss, level)
        self.rule.to_core(self.loss, level)  # refuses a pair that does not go together
        self._labels = Labels() if self.loss == "zero_one" else None
        self._plain = self._labels is None and self._parts is None  # a forecast is a number
        self._delay = 0  # of the call under way

        self.prior: dict[Hashable, float] | list[float] | None = None
        self._prior: Data | None = None
        if prior is not None:
            row = read_row(prior, "prior")
            row.refuse(~(row.values > 0), "give each expert a positive weight")
            self._prior = replace(row, values=row.values.copy())
            weights = row.values.tolist()
            self.prior = dict(zip(row.names, weights, strict=True)) if row.names else weights
            self._new_core(self._prior_columns(row))

    def predict(self, forecasts: Any, *, time: Any = None) -> Any:
        """The combined forecast for one row of forecasts. Changes nothing.

        If every expert is absent it warns, and gives NaN (None for labels). Quantiles and class
        probabilities are an array, or a dict for a dict.
        """
        with self._lock:
            if time is not None:
                self._check_clock(read_timestamp(time)[2])
            core, columns = self._core, self._columns
            if core is not None and columns is not None and self._plain:
                try:
                    prediction = core.predict(row_values(forecasts, "forecasts", columns))
                    if prediction == prediction:
                        return prediction
                except ValueError:
                    pass  # explain raises it again, with the column's name
            explanation = self.explain(forecasts)
        if not any(explanation.weights.values()):
            warnings.warn("every forecast is absent, so there is no prediction", stacklevel=2)
        return explanation.prediction

    def explain(self, forecasts: Any = None) -> CombinerExplanation:
        """The weights for a row of forecasts, or by default for all experts. Changes nothing."""
        with self._lock, self._coding(keep=False):
            columns = self._expected()
            if forecasts is not None:
                row = self._read(forecasts, row=True)
            elif columns is not None:
                even = 0 if self.classes is None else 1 / len(self.classes)
                row = Data("forecasts", np.full(columns.count, even, float))
            else:
                raise ValueError("there are no experts yet; give a row of forecasts, or run first")
            columns = Columns.after(columns, row)
            core = self._core or self._new_core(columns)
            check_values(core, Data("y", np.array(np.nan)), row)
            if self._parts is not None:
                return self._explained_parts(self._parts, core, columns, row, forecasts)
            prediction = core.predict(row.values)
            names = columns.names or range(columns.count)
            weights = dict(zip(names, core.weights().tolist(), strict=True))
            if forecasts is None:
                return CombinerExplanation(weights)
            *given, prediction = self._decoded(np.append(row.values, prediction)).tolist()
            return CombinerExplanation(weights, dict(zip(names, given, strict=True)), prediction)

    @staticmethod
    def _explained_parts(
        parts: Parts, core: Core, columns: Columns, row: Data, given: Any
    ) -> CombinerExplanation:
        """A quantile has weights of its own, under the key (expert, level)."""
        prediction: Any = core.predict_parts(row.values)
        experts = parts.experts(columns)
        cells = row.values.reshape(len(experts), -1)
        keys: Any = experts if parts.are_classes else [(e, p) for p in parts.names for e in experts]
        weights = dict(zip(keys, core.weights().tolist(), strict=True))
        if given is None:
            return CombinerExplanation(weights)
        if isinstance(given, Mapping):
            prediction = dict(zip(parts.names, prediction.tolist(), strict=True))
        shown = cells if parts.are_classes else cells.T.ravel()
        return CombinerExplanation(
            weights, dict(zip(keys, shown.tolist(), strict=True)), prediction
        )

    def update(self, y: Any, forecasts: Any = None, *, time: Any = None) -> None:
        """Learns one outcome from the forecasts that were made for it.

        An outcome may come late. `update(None, forecasts, time=t)` records the forecasts, and
        `update(y, time=t)` scores them at any later point. `update(y, forecasts, time=t)` also
        takes a period t that is earlier than others already learnt.
        """
        with self._lock:
            core, kind = self._core, type(forecasts)
            # Any other row may bring a date, or the first names.
            plain = kind is np.ndarray or kind is list or (kind is dict and self._named())
            if plain and core is not None and isinstance(y, float) and self._plain:
                assert self._columns is not None
                try:
                    row = row_values(forecasts, "forecasts", self._columns)
                    if time is None:
                        core.update(y, row, 0, False)
                        return
                    if self._step(time, (y, row), partial(self._learn_dated, y, row)):
                        return
                except ValueError:
                    pass  # the long way takes a stray period, or names the column at fault
                except MemoryError:
                    self._abandon()
                    raise
            with self._coding(keep=True):
                self._update(y, forecasts, time)

    def _update(self, y: Any, forecasts: Any, time: Any) -> None:
        if self.classes is not None:
            outcome = self._outcomes([y]).values.item()
        else:
            outcome = read_number(y, "y") if self._labels is None else self._labels.code(y)
        row = None if forecasts is None else self._read(forecasts, row=True)
        time = self._time_of(time, row)
        period = self._earlier_period(time)
        if row is None:
            row = Data("forecasts", self._awaiting(period, time), self._known.names)
        with self._taking(row):
            check_values(self._live, Data("y", np.array(outcome)), row)
            if period is not None and self._is_stray(*period):
                self._live.settle(*period, outcome, row.values, 0)
            elif time is None:
                self._live.update(outcome, row.values, 0, False)
            else:
                learn = partial(self._learn_dated, outcome, row.values)
                self._step(time, (outcome, row.values), learn)

    def _learn_dated(self, outcome: float, row: Floats, absent: int) -> None:
        assert self._core is not None
        self._core.update(outcome, row, absent, True)

    def run(
        self, y: Any, forecasts: Any, *, time: Any = None, delay: int = 0, progress: Progress = None
    ) -> Any:
        """Predicts and then learns each row, going on from the current state.

        `forecasts` has a column per expert. With `delay=d` each outcome arrives d rows late, as for
        forecasts made d + 1 steps ahead; a later run with a delay goes on as if the two were one.
        Any call without a delay uses all the outcomes given so far.

        Returns a `CombinerResult`, or a `QuantilesResult` for several levels.
        """
        delay = read_count(delay, "delay", 0)
        with self._recoverable(), self._coding(keep=True):
            outcomes = self._outcomes(y)
            table = self._read(forecasts)
            refuse_panel(outcomes, table, time)
            batch = gather(outcomes, table, time=time)
            dated = batch.timestamps is not None
            with self._taking(table), self._delaying(delay):
                check_values(self._live, outcomes, table)
                columns = self._known
                with self._running(batch, progress) as plan:
                    start = self._live.without_log()
                    ys, rows = plan.arrays
                    issued = plan.pick(self._live.run(ys, rows, delay, dated, plan.watcher))
            predictions = self._decoded(issued[:, 0])
        if empty := np.count_nonzero(np.isnan(issued[plan.repeated :]).all(axis=1)):
            where = "1 row, which gets" if empty == 1 else f"{empty} rows, which get"
            warnings.warn(f"every forecast is absent in {where} none", stacklevel=2)
        y, forecasts = (array.copy() for array in batch.arrays)
        replay = Replay(start, plan.repeated, plan.places, delay, (y, forecasts))
        if (parts := self._parts) is not None:
            result = probability_result if parts.are_classes else QuantilesResult
            return result(
                parts, parts.experts(columns), batch.layout, (y, forecasts, issued), replay
            )
        return CombinerResult(
            batch.layout.series(predictions, "prediction"),
            columns.names or tuple(range(columns.count)),
            batch.layout,
            self._scoring,
            (y, forecasts, issued[:, 0]),
            replay.weights,
            plan.repeated,
        )

    def fit(
        self, y: Any, forecasts: Any, *, time: Any = None, delay: int = 0, progress: Progress = None
    ) -> Self:
        """Forgets everything, runs, and returns the model."""
        return self._refit(
            lambda fresh: fresh.run(y, forecasts, time=time, delay=delay, progress=progress)
        )

    # Inputs.

    def _named(self) -> bool:
        return self._columns is not None and self._columns.names is not None

    def _expected(self) -> Columns | None:
        """The columns that the data so far, or else the prior, have fixed."""
        columns: Columns | None = self._columns
        if self._prior is None or (columns is not None and columns.names):
            return columns
        return self._prior_columns(self._prior) if self._prior.names or not columns else columns

    def _prior_columns(self, prior: Data) -> Columns:
        return self._parts.columns_of(prior) if self._parts else Columns.after(None, prior)

    def _outcomes(self, y: Any) -> Data:
        if self.classes is None:
            return self._coded(read_series(y, "y", labels=self._labels is not None))
        given = read_series(y, "y", labels=True)
        codes = Labels(self.classes).codes(given.values)
        given.refuse(
            codes >= len(self.classes), "give one of the classes, or None if it is missing"
        )
        return replace(given, values=codes)

    def _read(self, forecasts: Any, *, row: bool = False) -> Data:
        columns, labels = self._expected(), self._labels is not None
        if self._parts is not None:
            data = self._parts.read(forecasts, columns, row=row)
        else:
            reader = read_row if row else read_table
            data = self._coded(reader(forecasts, "forecasts", columns, labels=labels))
        return replace(data, names=columns.names) if columns and not data.names else data

    def _coded(self, data: Data) -> Data:
        if self._labels is None:
            return data
        return replace(data, values=self._labels.codes(data.values))

    def _decoded(self, codes: Floats) -> Any:
        return codes.copy() if self._labels is None else self._labels.decode(codes)

    @contextmanager
    def _coding(self, keep: bool) -> Iterator[None]:
        """Forgets the labels first seen inside, unless it learns and is not refused."""
        known = len(self._labels.known) if self._labels else 0
        try:
            yield
        except ValueError:
            keep = False
            raise
        finally:
            if self._labels and not keep:
                self._labels.keep_first(known)

    # Late outcomes.

    @contextmanager
    def _delaying(self, delay: int) -> Iterator[None]:
        self._delay = delay
        try:
            yield
        finally:
            self._delay = 0

    def _earlier_period(self, time: Any) -> tuple[int, int] | None:
        """The row, negative if there is none, and the instant of a time that is not new."""
        if time is None or self._timeline is None:
            return None
        instant, row = self._row_of(time)
        return (row, instant) if row < self._live.rows else None

    def _is_stray(self, row: int, instant: int) -> bool:
        """Whether the period is one that the model would still know of, had it been sent."""
        forgotten = row == TOO_OLD and self._live.first_row > 0
        return row < 0 and not forgotten and not self._live.recall([row], [instant])[1][0]

    def _awaiting(self, period: tuple[int, int] | None, time: Any) -> Floats:
        if period is not None:
            records, logged = self._live.recall([period[0]], [period[1]])
            if logged[0]:
                return records[0, 1:]
        raise InputError(
            "forecasts",
            f"is None and none are on record for time {time!r}; give the forecasts, or "
            "record them first with update(None, forecasts, time=...)",
        )

    def _sent_again(self, rows: Integers, timestamps: Timestamps, sent: Floats) -> None:
        """An outcome for a period that awaited one is no change: it is learnt."""
        kept, logged = self._live.recall(rows, timestamps.instants)
        if not logged.all():
            placed = with_undated(rows)
            found = self._live.recall(placed, timestamps.instants)[0]
            undated = ~logged & ~np.isnan(found).all(axis=1)
            kept[undated], rows = found[undated], np.where(undated, placed, rows)
            logged |= undated
        late = logged & np.isnan(kept[:, 0]) & ~np.isnan(sent[:, 0])
        kept[late, 0] = sent[late, 0]
        self._refuse_changes(np.where(logged, 0, rows), timestamps, sent, kept)
        for at in np.flatnonzero(late):
            self._live.settle(
                rows[at], timestamps.instants[at], sent[at, 0], sent[at, 1:], self._delay
            )

    def _shown(self, value: float, column: int) -> str:
        if self.classes is not None and column == 0 and 0 <= value < len(self.classes):
            return repr(self.classes[int(value)])
        if self._labels is None or isnan(value) or not 0 <= value < len(self._labels.known):
            return super()._shown(value, column)
        return repr(self._labels.known[int(value)])

    # Saving.

    def _new_core(self, columns: Columns) -> Core:
        parts: tuple[Any, ...] = () if self._parts is None else self._parts.names
        experts, spare = divmod(columns.count, len(parts) or 1)
        prior = np.ones(experts) if self._prior is None else self._prior.values
        if len(prior) != experts or spare:
            raise InputError("prior", f"has {len(prior)} weights for {experts} experts")
        settings = self.rule.to_core(self.loss, self._scoring.quantile)
        levels, classes = ((), len(parts)) if self.classes else (parts, 0)
        return Core(settings, prior, self.max_history or 0, levels, classes)

    def _settings(self) -> dict[str, Any]:
        """The "labels" are as many classes as "classes" says, and then the prior's names."""
        labels = [*(self.classes or ()), *((self._prior and self._prior.names) or ())]
        return {
            "rule": self.rule.settings(),
            "loss": self.loss,
            "quantile": list(self.quantile) if isinstance(self.quantile, tuple) else self.quantile,
            "classes": len(self.classes or ()),
            "prior": self._prior and self._prior.values.tolist(),
            "labels": labels or None,
            "max_history": self.max_history,
        }

    @classmethod
    def _from_settings(cls, settings: Mapping[str, Any]) -> Self:
        prior, labels, count = settings["prior"], settings["labels"] or [], settings["classes"]
        return cls(
            Rule.from_settings(settings["rule"]),
            settings["loss"],
            quantile=settings["quantile"],
            classes=labels[:count] or None,
            prior=dict(zip(labels[count:], prior, strict=True)) if labels[count:] else prior,
            max_history=settings["max_history"],
        )

    def _facts(self) -> dict[str, Any]:
        return {"labels": list(self._labels.known)} if self._labels else {}

    def _restore_facts(self, facts: Mapping[str, Any]) -> None:
        if self._labels:
            self._labels = Labels(facts["labels"])
