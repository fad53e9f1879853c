from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from analogon._progress import Watcher

from ._sequential import Sequential

_Floats = NDArray[np.float64]
_Integers = NDArray[np.int64]

class MixSettings:
    def __init__(
        self,
        rule: str,
        loss: str = ...,
        quantile: float = ...,
        rate: float = ...,
        bound: float = ...,
        share: float = ...,
        discount: float = ...,
        penalty: float = ...,
        horizon: int = ...,
        seed: int = ...,
        gradient: bool = ...,
        guard: bool = ...,
    ) -> None: ...

def losses(settings: MixSettings, y: _Floats, forecasts: _Floats, /) -> _Floats: ...

class Combiner(Sequential):
    def __init__(
        self,
        settings: MixSettings,
        prior: _Floats,
        max_history: int,
        levels: Sequence[float],
        classes: int,
        /,
    ) -> None: ...
    def first_fault(self, y: _Floats, forecasts: _Floats, /) -> tuple[int, int, str] | None: ...
    def predict(self, forecasts: _Floats, /) -> float: ...
    def predict_parts(self, forecasts: _Floats, /) -> _Floats: ...
    def weights(self) -> _Floats: ...
    def update(self, y: float, forecasts: _Floats, absent: int, dated: bool, /) -> None: ...
    def run(
        self, y: _Floats, forecasts: _Floats, delay: int, dated: bool, progress: Watcher, /
    ) -> _Floats: ...
    def run_weights(self, y: _Floats, forecasts: _Floats, delay: int, /) -> _Floats: ...
    def run_panel(
        self,
        y: _Floats,
        forecasts: _Floats,
        series: _Integers,
        issued: _Integers,
        known: _Integers,
        pooled: bool,
        /,
    ) -> tuple[_Floats, _Floats]: ...
    def without_log(self) -> Combiner: ...
    def recall(
        self, rows: _Integers | Sequence[int], instants: _Integers | Sequence[int], /
    ) -> tuple[_Floats, NDArray[np.bool_]]: ...
    def settle(
        self, row: int, instant: int, y: float, forecasts: _Floats, delay: int, /
    ) -> None: ...
