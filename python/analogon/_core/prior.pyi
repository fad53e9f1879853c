from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

_Floats = NDArray[np.float64]
_Integers = NDArray[np.int64]
_Singles = NDArray[np.float32]

LAYERS: list[tuple[int, int]]
LEVELS: list[float]

class Examples:
    def __init__(self, count: int, /) -> None: ...
    def set(
        self,
        place: int,
        outcomes: _Floats,
        effects: _Floats,
        multiplies: bool,
        seasons: Sequence[float],
        month_starts: Sequence[int],
        week: int,
        /,
    ) -> None: ...
    def gradient(
        self, parameters: _Singles, table: _Integers, threads: int, /
    ) -> tuple[Any, ...]: ...
    def inspect(self, parameters: _Singles, table: _Integers, /) -> dict[str, Any]: ...
