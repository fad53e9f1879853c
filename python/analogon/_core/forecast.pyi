from collections.abc import Hashable, Sequence

import numpy as np
from numpy.typing import NDArray

from analogon._core.mix import MixSettings
from analogon._progress import Watcher

from ._sequential import Sequential

_Floats = NDArray[np.float64]
_Integers = NDArray[np.int64]
_Parts = tuple[float, float, float, float, _Floats]
Explained = tuple[float, list[str], _Floats, _Floats, int, int, _Integers, _Floats, _Parts]

LARGEST_VALUE: float
MAX_CATEGORIES: int
FAMILIES: tuple[str, ...]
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
        adapt: bool,
        nearest: bool,
        /,
    ) -> None: ...

class Backtest:
    def forecasts(
        self, first_step: int, steps: int, with_quantiles: bool, /
    ) -> tuple[_Floats, _Floats]: ...
    def surprises(self) -> _Floats: ...

def sample(distributions: _Floats, count: int, seed: int, /) -> _Floats: ...
def total(distributions: _Floats, levels: _Floats, /) -> _Floats: ...

class Forecaster(Sequential):
    def __init__(
        self,
        grids: Sequence[Grid],
        rule: MixSettings | None,
        seasons: Sequence[float],
        horizon: int,
        quantiles: Sequence[float],
        past_only: Sequence[bool],
        max_history: int,
        calendar_seasons: bool,
        calendar_effects: bool,
        categories: Sequence[int],
        low: float,
        high: float,
        /,
    ) -> None: ...
    @property
    def past_only(self) -> list[bool]: ...
    @property
    def has_prior(self) -> bool: ...
    @property
    def first_held(self) -> int: ...
    def seasons(self) -> list[int]: ...
    def open_shortcut(self, lock: object, names: tuple[Hashable, ...], /) -> None: ...
    def predict(self, inputs: _Floats, /) -> float: ...
    def update(self, outcome: float, inputs: _Floats, /) -> None: ...
    def check(self, outcome: float, inputs: _Floats, /) -> None: ...
    def forecast(self, inputs: _Floats, /) -> tuple[_Floats, _Floats, _Floats]: ...
    def run(
        self,
        outcomes: _Floats,
        inputs: _Floats,
        means: _Floats,
        quantiles: _Floats,
        progress: Watcher,
        /,
    ) -> None: ...
    def fit(self, outcomes: _Floats, inputs: _Floats, progress: Watcher, /) -> None: ...
    def backtest(self, outcomes: _Floats, inputs: _Floats, progress: Watcher, /) -> Backtest: ...
    def surprise(self, outcome: float, inputs: _Floats, /) -> float: ...
    def outliers(self) -> _Integers: ...
    def expect(self, changes: Sequence[tuple[int, int]], /) -> None: ...
    def revised(
        self, records: _Floats, times: _Integers, categories: Sequence[int], /
    ) -> Forecaster: ...
    def recall(self, rows: _Integers, /) -> _Floats: ...
    def explain(self, inputs: _Floats, /) -> Explained: ...
