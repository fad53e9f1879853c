from collections.abc import Callable, Mapping, Sequence
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

_Floats: TypeAlias = NDArray[np.float64]
_Watcher: TypeAlias = Callable[[int], object] | None

class Kernel:
    def __init__(self, factors: list[dict[str, Any]], terms: list[list[int]], /) -> None: ...
    def numbers(self) -> list[dict[str, Any]]: ...
    def matrix(self, a: _Floats, b: _Floats, /) -> _Floats: ...

class Sample:
    def __init__(
        self, x: _Floats, y: _Floats, basis: _Floats, noise: _Floats, prior: int, /
    ) -> None: ...

class Method:
    def __init__(self, kind: int, inducing: _Floats, /) -> None: ...

class Posterior:
    def mean(self) -> _Floats: ...
    def variance(self, observation: bool, noise: _Floats, /) -> _Floats: ...
    def interval(self, level: float, observation: bool, noise: _Floats, /) -> _Floats: ...
    def probability_above(
        self, thresholds: _Floats, observation: bool, noise: _Floats, /
    ) -> _Floats: ...

class Model:
    def __init__(
        self,
        sample: Sample,
        choices: Sequence[tuple[Kernel, float]],
        method: Method,
        c: float,
        raw: bool,
        threads: int,
        watcher: _Watcher,
        /,
    ) -> None: ...
    def update(
        self,
        x: _Floats,
        y: _Floats,
        basis: _Floats,
        noise: _Floats,
        threads: int,
        watcher: _Watcher,
        /,
    ) -> None: ...
    def posterior(
        self, x: _Floats, basis: _Floats, variances: bool, threads: int, watcher: _Watcher, /
    ) -> Posterior: ...
    def covariance(self, x: _Floats, threads: int, /) -> _Floats: ...
    def keep(self, wanted: Sequence[bool], /) -> None: ...
    def size(self) -> int: ...
    def jitter(self) -> float: ...
    def solvers(self) -> list[int]: ...
    def diagnostics(self) -> tuple[list[float], list[float]]: ...
    def gradient(self) -> list[float]: ...
    def rows(self) -> tuple[_Floats, _Floats, _Floats, _Floats]: ...

def use_lapack(capsules: Mapping[str, Any], /) -> None: ...
def spread_points(samples: Sequence[Sample], count: int, /) -> _Floats: ...
def tune(
    samples: Sequence[Sample],
    given: Sequence[tuple[Kernel, Sequence[float]]],
    method: Method,
    optimize: bool,
    hold_noise: bool,
    length_factors: Sequence[float],
    threads: int,
    watcher: _Watcher,
    /,
) -> list[tuple[Kernel, list[float], bool]]: ...
def common_region(a: _Floats, b: _Floats, /) -> list[tuple[float, float]]: ...
def grid(sides: _Floats, size: int, /) -> _Floats: ...
def compare(
    first: Model,
    second: Model,
    sides: _Floats,
    grid: _Floats,
    alpha: float,
    eps: float,
    tuned: bool,
    threads: int,
    watcher: _Watcher,
    /,
) -> tuple[int, int, int, list[bool], list[dict[str, Any]]]: ...
def compared_curves(
    first: Model, second: Model, x: _Floats, threads: int, /
) -> list[Posterior]: ...
