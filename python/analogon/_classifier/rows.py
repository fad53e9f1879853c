"""From labels and rows of numbers, categories and text to what a classifier's core takes."""

from collections.abc import Hashable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from math import isnan
from operator import index
from typing import Any

import numpy as np

from analogon._classifier.classes import Classes
from analogon._classifier.grids import LabelGrid
from analogon._classifier.text import Inputs, TextColumns, as_bag_column
from analogon._core.classify import Classifier as Core
from analogon._data.errors import InputError
from analogon._data.inputs import (
    Columns,
    Data,
    Floats,
    Integers,
    read_row,
    read_table,
)
from analogon._data.timeline import Timeline, with_undated
from analogon._data.timestamps import Timestamps
from analogon._sequential.base import SequentialModel
from analogon.rules import Rule

PLAIN_ROWS = frozenset((type(None), np.ndarray, list, tuple, dict))  # rows that carry no date


class LabelledRows(SequentialModel[Core]):
    """The part of a Classifier that knows its classes and the kinds of its columns."""

    rule: Rule | None
    max_history: int | None
    _grids: list[LabelGrid]

    def __init__(self, declared: tuple[Hashable, ...]) -> None:
        super().__init__()
        self._declared = declared
        self._classes = Classes(declared, len(declared))
        self._text = TextColumns()
        self._late: list[tuple[int, float]] = []  # rows sent again with the labels that they lacked

    def _predicted(self, x: Any, time: Any) -> tuple[Core, int]:
        """A core that has just predicted for this row, and its class number."""
        core, columns = self._core, self._columns
        plain = type(x) in PLAIN_ROWS and not self._text.places
        if core is not None and plain and (time is None or not self._rows_until(time)):
            assert columns is not None
            try:
                if (code := core.predict(x, columns.names)) is not None:
                    return core, code
            except ValueError:
                pass  # the long way names the fault
        row = self._row(x)
        absent = self._rows_until(self._time_of(time, row.data))
        if core is None:
            core = self._core_for(len(row.data.values), row.text)
        elif row.text != self._text:
            core = self._core_with(row.text)
        if absent:
            self._check_gaps(absent)
            core = core.after_gap(absent)
        return core, core.predict_sparse(row.numbers, row.bags)

    def _row(self, x: Any) -> Inputs:
        if x is None:
            return self._checked(self._nothing("x", ()))
        if hasattr(x, "tocsr"):
            x = as_bag_column(x)
        elif isinstance(x, Mapping | set) and self._columns == Columns(1) and self._text.places:
            x = [x]  # a row of a list of dicts
        return self._checked(read_row(x, "x", self._columns, raw=True))

    def _table(self, X: Any, rows: int) -> Inputs:
        if X is None:
            return self._checked(self._nothing("X", (rows,)))
        X = as_bag_column(X) if hasattr(X, "tocsr") else X
        return self._checked(read_table(X, "X", self._columns, raw=True))

    def _checked(self, data: Data) -> Inputs:
        if self._core is None:
            return TextColumns.found_in(data).read(data)
        try:
            return self._text.read(data)
        except InputError:  # a column that has held nothing may still turn out to be text
            kept = self._recall(np.arange(self._core.first_row, self._core.rows))[:, 1:]
            text = self._text.joined(TextColumns.found_in(data), np.isnan(kept).all(axis=0))
        return text.read(data)

    def _core_with(self, text: TextColumns) -> Core:
        """A core that has learnt the kept rows again, with these columns as text."""
        places = np.arange(self._known.count)
        before, after = self._text.numeric(places).tolist(), text.numeric(places).tolist()
        return self._live.regrouped(before, after, True)

    def _awaiting(self, time: Any) -> Inputs | None:
        """The inputs on record for a time that is not new; NaN if there are none."""
        if time is None or self._timeline is None:
            return None
        if (row := self._row_of(time)[1]) >= self._live.rows:
            return None
        return Inputs(Data("x", self._recall(np.array([row]))[0, 1:]), self._text, None, {})

    def _nothing(self, argument: str, shape: tuple[int, ...]) -> Data:
        if self._columns is not None and self._columns.count:
            raise InputError(
                argument,
                f"is None; give {self._columns.count} columns, as before, with NaN "
                "where a value is missing",
            )
        return Data(argument, np.empty((*shape, 0)))

    @contextmanager
    def _admitting(self, inputs: Inputs) -> Iterator[None]:
        """As `_taking`, and forgets the labels first seen inside unless the core learnt them."""
        before, rows = (self._core, self._timeline, self._text), self.n_rows
        if self._core is not None and inputs.text != self._text:
            self._core = self._core_with(inputs.text)
            self._timeline = self._timeline and Timeline(self._timeline.clock, self._core.timeline)
        self._text, self._late = inputs.text, []
        try:
            with self._taking(inputs.data):
                yield
        finally:
            if self.n_rows == rows:
                self._core, self._timeline, self._text = before
            self._classes.keep_first(self._core.classes if self._core else len(self._declared))
            self._late = []

    def _recall(self, rows: Integers) -> Floats:
        return self._text.widened(self._live.recall(rows))

    def _sent_again(self, rows: Integers, timestamps: Timestamps, sent: Floats) -> None:
        """A label for a period that lacked one is no change. It is noted, to be learnt."""
        kept = self._recall(with_undated(rows))
        late = (rows >= 0) & np.isnan(kept[:, 0]) & ~np.isnan(sent[:, 0])
        kept[late, 0] = sent[late, 0]
        self._refuse_changes(rows, timestamps, sent, kept)
        self._late = list(zip(rows[late].tolist(), sent[late, 0].tolist(), strict=True))

    def _column_name(self, place: int) -> str:
        return "its text" if place in self._text.places else super()._column_name(place)

    def _shown(self, value: float, column: int) -> str:
        if column - 1 in self._text.places:
            return "none" if isnan(value) else f"the fingerprint {int(value):x}"
        if column > 0:
            return super()._shown(value, column)
        return repr(None if isnan(value) else self._classes.known[int(value)])

    def _regroup(
        self, before: Sequence[int], after: Sequence[int], names: tuple[Hashable, ...], sparse: bool
    ) -> None:
        """For undated rows of open features: learns them again with the columns of other keys.

        If `sparse`, one more column holds the remaining features.
        """
        core = self._core or self._new_core(Columns(0))
        self._core = core.regrouped(before, after, sparse)
        self._columns = Columns(len(names), names or None)
        self._text = TextColumns((len(after),) if sparse else ())

    def _new_core(self, columns: Columns) -> Core:
        return self._core_for(columns.count, self._text)

    def _core_for(self, columns: int, text: TextColumns) -> Core:
        places = list(text.places)
        if places != sorted({place for place in places if 0 <= place < columns}):
            raise ValueError("its text is not among its columns")
        rule = None if self.rule is None else self.rule.to_core("log")
        sizes = columns - len(places), len(self._declared), self.max_history or 0
        return Core(self._grids, rule, *sizes, bool(places))

    def _facts(self) -> dict[str, Any]:
        return {
            "labels": self._classes.known[len(self._declared) :],
            "text": list(self._text.places),
            "categorical": list(self._text.categorical),
        }

    def _restore_facts(self, facts: Mapping[str, Any]) -> None:
        self._classes = Classes([*self._declared, *facts["labels"]], len(self._declared))
        self._text = TextColumns(
            *(tuple(map(index, facts[key])) for key in ("text", "categorical"))
        )

    def _check_restored(self) -> None:
        if len(self._classes.known) != (self._core.classes if self._core else len(self._declared)):
            raise ValueError("its classes do not fit their labels")
