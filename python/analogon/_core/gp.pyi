from collections.abc import Mapping, Sequence
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from analogon._progress import Watcher

_Floats: TypeAlias = NDArray[np.float64]
# The warp, the profiles of the noise, the subjects' deviations and the range of the outcome.
_Adaptation: TypeAlias = tuple[
    list[tuple[int, float, float]], list[Any], Any, tuple[float, float, bool, list[Any]]
]

SOLVERS: tuple[str, ...]
OUTCOMES: tuple[str, ...]

class Kernel:
    def __init__(self, factors: list[dict[str, Any]], terms: list[list[int]], /) -> None: ...
    def numbers(self) -> list[dict[str, Any]]: ...
    def matrix(self, a: _Floats, b: _Floats, /) -> _Floats: ...

class Sample:
    def __init__(
        self,
        x: _Floats,
        y: _Floats,
        basis: _Floats,
        noise: _Floats,
        subjects: _Floats,
        prior: str,
        /,
    ) -> None: ...

class Method:
    def __init__(self, kind: str, inducing: _Floats, /) -> None: ...
    @property
    def kind(self) -> str: ...
    @property
    def inducing(self) -> _Floats: ...

class FitOptions:
    def __init__(
        self,
        given: Sequence[tuple[Kernel, Sequence[float]]],
        method: Method,
        inducing: int,
        optimize: bool,
        hold_noise: bool,
        length_factors: Sequence[float],
        learn_scale: bool,
        learn_noise: bool,
        /,
    ) -> None: ...

class StudyOptions:
    def __init__(
        self,
        fit: FitOptions,
        region: Sequence[Sequence[float]],
        grid: _Floats,
        grid_size: int,
        alpha: float,
        eps: float,
        margin: float,
        c: float,
        raw: bool,
        likelihood_margin: float,
        outcome: str,
        /,
    ) -> None: ...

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
        adaptation: _Adaptation,
        infer_range: bool,
        threads: int,
        watcher: Watcher,
        /,
    ) -> None: ...
    def update(
        self,
        x: _Floats,
        y: _Floats,
        basis: _Floats,
        noise: _Floats,
        subjects: _Floats,
        threads: int,
        watcher: Watcher,
        /,
    ) -> None: ...
    def posterior(
        self, x: _Floats, basis: _Floats, variances: bool, threads: int, watcher: Watcher, /
    ) -> Posterior: ...
    def covariance(self, x: _Floats, threads: int, /) -> _Floats: ...
    def adaptation(self) -> _Adaptation: ...
    def keep(self, wanted: Sequence[bool], /) -> None: ...
    def size(self) -> int: ...
    def jitter(self) -> float: ...
    def solvers(self) -> list[str]: ...
    def diagnostics(self) -> tuple[list[float], list[float]]: ...
    def gradient(self) -> list[float]: ...
    def rows(self) -> tuple[_Floats, _Floats, _Floats, _Floats, _Floats]: ...

def use_lapack(capsules: Mapping[str, Any], /) -> None: ...
def learn(
    sample: Sample, options: FitOptions, threads: int, watcher: Watcher, /
) -> tuple[list[tuple[Kernel, float, bool]], Method, _Adaptation]: ...
def likely_kernels(likelihoods: Sequence[float], margin: float, /) -> list[bool]: ...
def compare_groups(
    x: _Floats,
    y: _Floats,
    groups: _Floats,
    subjects: _Floats,
    trials: _Floats,
    noise: _Floats,
    options: StudyOptions,
    threads: int,
    watcher: Watcher,
    /,
) -> tuple[str, tuple[float, float], list[dict[str, Any]]]: ...
