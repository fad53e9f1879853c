from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from analogon._core.mix import MixSettings

_Floats = NDArray[np.float64]
_Integers = NDArray[np.int64]

LARGEST_VALUE: float
MAX_HORIZON: int
MAX_SEASON: int
MAX_SEASONS: int

class Grid:
    def __init__(
        self,
        family: str,
        windows: Sequence[int],
        levels: Sequence[float],
        forgetting: float,
        smooth: bool,
        relative: bool,
        candidates: int,
        /,
    ) -> None: ...

class Forecaster:
    def __init__(
        self,
        grids: Sequence[Grid],
        rule: MixSettings | None,
        seasons: Sequence[int],
        horizon: int,
        quantiles: Sequence[float],
        past_only: Sequence[bool],
        max_history: int,
        /,
    ) -> None: ...
    @property
    def rows(self) -> int: ...
    @property
    def first_row(self) -> int: ...
    @property
    def past_only(self) -> list[bool]: ...
    def seasons(self) -> list[int]: ...
    def suggest(self, seasons: Sequence[int], /) -> None: ...
    def predict_plain(self) -> float: ...
    def predict(self, inputs: _Floats, /) -> float: ...
    def update_plain(self, outcome: float, /) -> None: ...
    def update(self, outcome: float, inputs: _Floats, /) -> None: ...
    def check(self, outcome: float, inputs: _Floats, /) -> None: ...
    def forecast(self, inputs: _Floats, /) -> tuple[_Floats, _Floats]: ...
    def run(
        self,
        outcomes: _Floats,
        inputs: _Floats,
        means: _Floats,
        quantiles: _Floats,
        progress: Callable[[int], object] | None,
        /,
    ) -> None: ...
    def recall(self, rows: _Integers, /) -> _Floats: ...
    def explain(
        self, inputs: _Floats, /
    ) -> tuple[float, list[str], _Floats, _Floats, int, int, _Integers, _Floats]: ...
    def state(self) -> dict[str, NDArray[Any]]: ...
    def restore(self, arrays: dict[str, NDArray[Any]], /) -> None: ...
