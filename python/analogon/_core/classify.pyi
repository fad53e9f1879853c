from collections.abc import Hashable, Mapping, Sequence

import numpy as np
from numpy.typing import NDArray

from analogon._progress import Watcher

from ._sequential import Sequential
from .mix import MixSettings

_Floats = NDArray[np.float64]
_Integers = NDArray[np.int64]

LARGEST_INPUT: float
MAX_CLASSES: int
MAX_SEASONS: int
LONGEST_SEASON: float

def key_of(name: Hashable, /) -> int: ...

class Bags:
    def append(self, features: Mapping[Hashable, float], /) -> bool: ...
    def fingerprints(self) -> _Floats: ...

class RowRegressor:
    def __init__(self, inputs: int, max_history: int, /) -> None: ...
    @property
    def rows(self) -> int: ...
    def check(self, y: float, x: Sequence[float], /) -> None: ...
    def predict(self, x: Sequence[float], bag: Bags | None, /) -> list[float]: ...
    def update(self, y: float, x: Sequence[float], bag: Bags | None, /) -> None: ...
    def regrouped(self, before: Sequence[int], after: Sequence[int], /) -> RowRegressor: ...
    def state(self) -> dict[str, NDArray[np.generic]]: ...
    def restore(self, arrays: Mapping[str, NDArray[np.generic]], /) -> None: ...

class Classifier(Sequential):
    def __init__(
        self,
        grids: Sequence[tuple[str, Sequence[int], Sequence[float], bool, bool, int]],
        rule: MixSettings | None,
        inputs: int,
        classes: int,
        max_history: int,
        sparse: bool,
        /,
    ) -> None: ...
    @property
    def classes(self) -> int: ...
    @property
    def most_classes(self) -> int: ...
    def seasons(self) -> list[float]: ...
    def predict(self, x: object, names: object, /) -> int | None: ...
    def open_shortcut(
        self,
        lock: object,
        names: tuple[Hashable, ...],
        numbers: Mapping[Hashable, float],
        labels: list[Hashable],
        /,
    ) -> None: ...
    def probabilities(self) -> _Floats: ...
    def update(self, label: float, x: object, names: object, absent: int, /) -> bool: ...
    def predict_sparse(self, x: Sequence[float], bag: Bags | None, /) -> int: ...
    def update_sparse(
        self, label: float, x: Sequence[float], bag: Bags | None, delay: int, absent: int, /
    ) -> None: ...
    def settle(self, row: int, label: float, delay: int, /) -> None: ...
    def check_delay(self, delay: int, /) -> None: ...
    def regrouped(
        self, before: Sequence[int], after: Sequence[int], sparse: bool, /
    ) -> Classifier: ...
    def after_gap(self, absent: int, /) -> Classifier: ...
    def run(
        self,
        labels: _Floats,
        X: _Floats,
        bags: Bags,
        places: _Integers,
        delay: int,
        columns: Sequence[int] | None,
        progress: Watcher,
        /,
    ) -> tuple[_Floats, _Floats]: ...
    def recall(self, rows: _Integers | Sequence[int], /) -> _Floats: ...
    def explain(
        self, x: _Floats, bag: Bags | None, /
    ) -> tuple[
        list[str],
        _Floats,
        _Floats,
        list[str],
        list[float],
        int,
        int,
        _Integers,
        list[float],
        dict[int, float],
        _Integers,
    ]: ...
