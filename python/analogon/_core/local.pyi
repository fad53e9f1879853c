import numpy as np
from numpy.typing import NDArray

from analogon._progress import Watcher

MOST_ROWS: int
MOST_COLUMNS: int
LARGEST: float
TUNING_STEPS: int

_Floats = NDArray[np.float64]
_Integers = NDArray[np.int64]

def spreads(features: _Floats, /) -> _Floats: ...
def first_unusable(values: _Floats, /) -> int: ...

class Estimator:
    def __init__(
        self,
        method: str,
        labelled: bool,
        size: float,
        columns: int,
        centre: _Floats,
        scale: _Floats,
        /,
    ) -> None: ...
    @property
    def method(self) -> str: ...
    @property
    def labelled(self) -> bool: ...
    @property
    def size(self) -> float: ...
    @property
    def centre(self) -> _Floats: ...
    @property
    def scale(self) -> _Floats: ...
    @property
    def rows(self) -> int: ...
    def parts(self) -> list[tuple[_Floats, _Floats]]: ...
    def extended(
        self, features: _Floats, targets: _Floats, threads: int, watcher: Watcher, /
    ) -> Estimator: ...
    def tuned(
        self, features: _Floats, targets: _Floats, threads: int, watcher: Watcher, /
    ) -> Estimator: ...
    def means(self, queries: _Floats, threads: int, watcher: Watcher, /) -> _Floats: ...
    def shares(
        self, queries: _Floats, classes: _Integers, threads: int, watcher: Watcher, /
    ) -> _Floats: ...
    def winners(
        self, queries: _Floats, classes: _Integers, threads: int, watcher: Watcher, /
    ) -> _Integers: ...

def originals(features: _Floats, targets: _Floats, /) -> _Integers: ...
