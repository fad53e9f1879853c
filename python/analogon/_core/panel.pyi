from collections.abc import Sequence
from typing import Any, ClassVar

import numpy as np
from numpy.typing import NDArray

from analogon._progress import Watcher

from .forecast import Explained, Forecaster
from .timeline import Timeline

_Floats = NDArray[np.float64]
_Integers = NDArray[np.int64]

DISTRIBUTION_SIZE: int

def periods_through(
    instants: _Integers, local_times: _Integers, dates: bool, /
) -> tuple[_Integers, bool]: ...

class Fault:
    kind: str
    series: int
    row: int
    other: int
    before: float

class Panel:
    ALGORITHM: ClassVar[int]
    LEARNING: ClassVar[int]
    def __init__(self, like: Forecaster, dates: bool, holidays: bool, traits: int, /) -> None: ...
    def __len__(self) -> int: ...
    def taking(
        self,
        series: _Integers,
        instants: _Integers,
        local_times: _Integers,
        values: _Floats,
        traits: _Integers,
        ended: _Integers,
        withheld: _Integers,
        periods: tuple[_Integers, _Integers],
        holidays: tuple[int, Sequence[float]],
        clock_changes: Sequence[tuple[int, int]],
        revise: bool,
        threads: int,
        /,
    ) -> tuple[Panel, list[Fault]]: ...
    def learn(self, threads: int, progress: Watcher, /) -> None: ...
    def forecast(
        self,
        series: _Integers,
        inputs: _Floats,
        local_times: _Integers,
        whole: bool,
        threads: int,
        progress: Watcher,
        /,
    ) -> _Floats: ...
    def totals(
        self,
        series: _Integers,
        distributions: _Floats,
        groups: Sequence[Sequence[int]],
        threads: int,
        /,
    ) -> _Floats: ...
    def naive(self, series: _Integers, steps: int, /) -> tuple[_Floats, _Floats]: ...
    def survey(self) -> _Integers: ...
    def explain(
        self, series: _Integers, inputs: _Floats, local_times: _Integers, /
    ) -> Explained: ...
    def lenders(self, series: int, /) -> tuple[list[int], list[float]]: ...
    def timeline(self, series: int, /) -> Timeline: ...
    def calendar(self, series: int, /) -> Timeline: ...
    def recall(self, series: int, rows: _Integers, /) -> _Floats: ...
    def traits(self) -> _Integers: ...
    def periods(self) -> tuple[_Integers, _Integers]: ...
    def subset(self, series: _Integers, /) -> Panel: ...
    def state(self, threads: int, /) -> dict[str, NDArray[Any]]: ...
    def restore(self, arrays: dict[str, NDArray[Any]], threads: int, /) -> None: ...
