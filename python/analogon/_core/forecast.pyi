from collections.abc import Callable, Sequence

import numpy as np
from numpy.typing import NDArray

from analogon._core.mix import MixSettings

from ._sequential import Sequential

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

class Forecaster(Sequential):
    def __init__(
        self,
        grids: Sequence[Grid],
        rule: MixSettings | None,
        seasons: Sequence[int],
        horizon: int,
        quantiles: Sequence[float],
        past_only: Sequence[bool],
        max_history: int,
        calendar_seasons: bool,
        /,
    ) -> None: ...
    @property
    def past_only(self) -> list[bool]: ...
    def seasons(self) -> list[int]: ...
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
