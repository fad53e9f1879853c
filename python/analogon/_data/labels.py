"""Users' labels and column names: as numbers for the core, and as JSON for a saved model."""

import datetime as dt
from collections.abc import Hashable, Iterable
from math import isfinite, nan
from typing import Any

import numpy as np
from numpy.typing import NDArray

from analogon._data.inputs import is_null


def to_json(label: Any) -> Any:
    """The label as a JSON value from which `from_json` makes an equal one."""
    if isinstance(label, np.number | np.bool_ | np.str_ | np.bytes_):
        label = label.item()
    if label is None or isinstance(label, str | int):
        return label
    if isinstance(label, float):
        return label if isfinite(label) else {"float": repr(label)}
    if isinstance(label, tuple | frozenset):
        return {"tuple" if isinstance(label, tuple) else "set": [to_json(part) for part in label]}
    if isinstance(label, bytes):
        return {"bytes": label.hex()}
    if isinstance(label, np.datetime64):
        return {"datetime64": str(label)}
    if isinstance(label, dt.date):
        return {"datetime" if isinstance(label, dt.datetime) else "date": label.isoformat()}
    raise ValueError(
        f"the label or column name {label!r} cannot be saved to a file; use strings, numbers, "
        "bytes, dates or tuples of those, or pickle the model"
    )


def from_json(value: Any) -> Hashable:
    """The label that `to_json` described."""
    if value is None or isinstance(value, str | int | float):
        return value
    ((kind, content),) = value.items()
    if kind in ("tuple", "set"):
        return (tuple if kind == "tuple" else frozenset)(from_json(part) for part in content)
    readers: dict[str, Any] = {
        "float": float,
        "bytes": bytes.fromhex,
        "datetime64": np.datetime64,
        "date": dt.date.fromisoformat,
        "datetime": dt.datetime.fromisoformat,
    }
    label: Hashable = readers[kind](content)
    return label


class Labels:
    """Numbers labels 0, 1, ... in order of first appearance. A null is NaN."""

    def __init__(self, known: Iterable[Hashable] = ()) -> None:
        self.known: list[Hashable] = []
        self._codes: dict[Hashable, float] = {}
        for label in known:
            self.code(label)

    def code(self, label: Any) -> float:
        """The label's number; a new label gets the next."""
        try:
            return self._codes[label]
        except TypeError:
            raise ValueError(f"the label {label!r} is not hashable; give one that is") from None
        except KeyError:
            if is_null(label):
                return nan
        self._codes[label] = code = float(len(self.known))
        self.known.append(label.item() if isinstance(label, np.number | np.str_) else label)
        return code

    def codes(self, labels: NDArray[Any]) -> NDArray[np.float64]:
        """The numbers of an array of labels, taken row by row."""
        # tolist would turn nanosecond times into integers.
        cells = labels.flat if labels.dtype.kind in "Mm" else labels.ravel().tolist()
        flat = np.fromiter(map(self.code, cells), np.float64, labels.size)
        return flat.reshape(labels.shape)

    def decode(self, codes: NDArray[np.float64]) -> NDArray[Any]:
        """The labels of an array of numbers. It holds objects, None for NaN, unless none is NaN and
        all labels are of one plain type.
        """
        missing = np.isnan(codes)
        table = np.fromiter([*self.known, None], object, len(self.known) + 1)
        if not missing.any() and {type(label) for label in self.known} in ({int}, {float}, {bool}):
            table = np.array(self.known)
        labels: NDArray[Any] = table[np.where(missing, -1, codes).astype(np.intp)]
        return labels

    def keep_first(self, count: int) -> None:
        """Forgets the later labels, such as those of a refused input."""
        while len(self.known) > count:
            del self._codes[self.known.pop()]
