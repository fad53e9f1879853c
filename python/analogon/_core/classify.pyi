from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from ._sequential import Sequential
from .mix import MixSettings

_Floats = NDArray[np.float64]
_Integers = NDArray[np.int64]

LARGEST_INPUT: float
MAX_CLASSES: int
MAX_SEASONS: int
LONGEST_SEASON: float

class Classifier(Sequential):
    def __init__(
        self,
        grids: Sequence[tuple[int, Sequence[int], Sequence[float], bool, bool, int]],
        rule: MixSettings | None,
        inputs: int,
        classes: int,
        max_history: int,
        /,
    ) -> None: ...
    @property
    def classes(self) -> int: ...
    @property
    def most_classes(self) -> int: ...
    def seasons(self) -> list[float]: ...
    def predict(self, x: object, names: object, /) -> int | None: ...
    def chances(self) -> _Floats: ...
    def update(self, label: float, x: object, names: object, absent: int, /) -> bool: ...
    def after_gap(self, absent: int, /) -> Classifier: ...
    def run(
        self, labels: _Floats, X: _Floats, columns: Sequence[int] | None, progress: object, /
    ) -> tuple[_Floats, _Floats]: ...
    def recall(self, rows: _Integers, /) -> _Floats: ...
    def explain(
        self, x: _Floats, /
    ) -> tuple[list[str], _Floats, _Floats, list[str], list[float], int, int, _Integers]: ...
