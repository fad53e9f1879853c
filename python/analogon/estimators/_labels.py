"""Class labels, and the numbers that stand for them in the core."""

from __future__ import annotations

from numbers import Real
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from analogon._data.errors import InputError
from analogon._data.inputs import Floats
from analogon.estimators._base import one_column


def read_labels(y: Any, rows: int | None, argument: str = "y") -> NDArray[Any]:
    """Labels that are all text, all whole numbers or all booleans, with none missing."""
    labels = one_column(y, rows, argument)
    if labels.dtype.kind == "U" and not isinstance(y, np.ndarray):
        labels = np.asarray(y, dtype=object).ravel()  # NumPy turns a 1 or a NaN among text to text
    if labels.dtype.kind == "O" and len(labels):
        kind = str if isinstance(labels[0], str) else (Real, np.bool_)
        for row, label in enumerate(labels):
            if not isinstance(label, kind):
                raise InputError(
                    argument,
                    f"is {label!r} (Unknown label type); give labels that "
                    "are all text or all whole numbers, with none missing",
                    row,
                )
        if kind is not str:
            labels = np.array(labels.tolist())
    if labels.dtype.kind in "fc":
        whole = np.isfinite(labels) & (labels == np.round(labels.real))
        if not whole.all():
            row = int(np.argmin(whole))
            raise InputError(
                argument,
                f"is {labels[row]} (Unknown label type); give text or "
                "whole numbers, with none missing, or use a regressor for a continuous target",
                row,
            )
    return labels


class Labels(NamedTuple):
    """A label keeps its number when later ones sort before it."""

    classes: NDArray[Any]  # sorted
    positions: NDArray[np.int64]  # in `classes`, of each number
    numbers: dict[Any, int]

    @classmethod
    def of(cls, seen: NDArray[Any]) -> Labels:
        classes, positions = np.unique(seen, return_inverse=True)
        return cls(classes, positions, {label: i for i, label in enumerate(seen.tolist())})

    @classmethod
    def none(cls) -> Labels:
        return cls(np.empty(0), np.empty(0, np.int64), {})

    def in_order_seen(self) -> NDArray[Any]:
        return self.classes[self.positions]

    def encode(self, y: Any, rows: int, classes: Any = None) -> tuple[Floats, Labels]:
        """The numbers of y, and these labels with any new ones from y and `classes`."""
        given = read_labels(y, rows)
        labels = self
        if classes is not None:
            declared = read_labels(classes, None, "classes")
            allowed = set(declared.tolist())
            for row, label in enumerate(given.tolist()):
                if label not in allowed:
                    raise InputError("y", f"is {label!r}; add it to `classes`", row)
            labels = labels._including(declared)
        labels = labels._including(given)
        return np.fromiter(map(labels.numbers.get, given.tolist()), np.float64, rows), labels

    def _including(self, given: NDArray[Any]) -> Labels:
        new = set(given.tolist()).difference(self.numbers)
        if not new:
            return self
        added = np.array(sorted(new), dtype=given.dtype)
        if not self.numbers:
            return Labels.of(added)
        known, fresh = next(iter(self.numbers)), min(new)
        if isinstance(known, str) != isinstance(fresh, str):
            raise InputError(
                "y",
                f"has the label {fresh!r}, but earlier ones were like {known!r}; give labels "
                "that are all text or all whole numbers",
            )
        return Labels.of(np.concatenate([self.in_order_seen(), added]))
