"""Grids of experts, for the `experts=` argument of the sequential models.

A matching expert is a window k and a level l: it selects the past moments whose last k rows
resembled the present ones, and the model turns what followed them into a prediction. An argument
left as None takes the model's reference grid.
"""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict, dataclass
from math import isfinite
from numbers import Integral, Real
from typing import Any

from analogon._data.errors import InputError

__all__ = [
    "OLMAR",
    "PAMR",
    "Analogue",
    "BuyAndHold",
    "Correction",
    "Correlation",
    "ExponentiatedGradient",
    "Family",
    "Grid",
    "Kernel",
    "Linear",
    "Nearest",
    "OnlineNewton",
    "Partition",
    "Pooled",
    "Prior",
    "SamePhase",
    "Smoothing",
    "Universal",
]

MAX_WINDOW = 10_000
MAX_EXPERTS = 10_000  # in all the grids of one model


@dataclass(frozen=True)
class Grid:
    """What every grid shares."""

    def settings(self) -> dict[str, Any]:
        """The grid as plain values, for a saved model."""
        return {"family": type(self).__name__, **asdict(self)}

    @staticmethod
    def from_settings(settings: Mapping[str, Any]) -> "Grid":
        """The grid that `settings()` described."""
        families = {family.__name__: family for family in Grid.__subclasses__()}
        arguments = dict(settings)
        return families[arguments.pop("family")](**arguments)

    def _numbers(self, name: str, least: float, most: float, *, whole: bool = False) -> None:
        """Checks that a field is one or more numbers in a range, and sorts the distinct ones."""
        given = getattr(self, name)
        if given is None:
            return
        values: list[Any] = []
        for value in given if isinstance(given, Iterable) else [given]:
            values.append(value)
            if len(values) > MAX_EXPERTS:
                raise InputError(name, f"has more than {MAX_EXPERTS} values; give fewer")
        if not values or not all(_within(value, least, most, whole) for value in values):
            raise InputError(
                name,
                f"of {type(self).__name__} is {given!r}; give one or more "
                f"{'whole ' if whole else ''}numbers from {least:g} to {most:g}",
            )
        object.__setattr__(
            self, name, tuple(sorted({(int if whole else float)(v) for v in values}))
        )

    def _number(self, name: str, least: float, most: float, *, whole: bool = False) -> None:
        if not _within(given := getattr(self, name), least, most, whole):
            raise InputError(
                name,
                f"of {type(self).__name__} is {given!r}; give a "
                f"{'whole ' if whole else ''}number from {least:g} to {most:g}",
            )
        object.__setattr__(self, name, (int if whole else float)(given))

    def _flag(self, name: str) -> None:
        if not isinstance(given := getattr(self, name), bool):
            raise InputError(name, f"of {type(self).__name__} is {given!r}; give True or False")


def _within(value: Any, least: float, most: float, whole: bool) -> bool:
    number = isinstance(value, Integral if whole else Real) and not isinstance(value, bool)
    return number and least <= value <= most and isfinite(value)


@dataclass(frozen=True)
class Partition(Grid):
    """Moments whose context falls in the same cells, with 2^level cells for each column.

    With no arguments the grid grows with the logarithm of the number of rows, which makes the
    mixture universal. The prior of an expert is proportional to 1 / (window * level)^2. A step
    costs the same however long the history.
    """

    windows: Sequence[int] | int | None = None
    levels: Sequence[int] | int | None = None

    def __post_init__(self) -> None:
        self._numbers("windows", 1, 256, whole=True)
        self._numbers("levels", 1, 24, whole=True)


@dataclass(frozen=True)
class Family(Grid):
    """For the Forecaster: any family in the core's registry, by its name there.

    A family that is added to the core needs no class of its own to be used.
    """

    name: str
    windows: Sequence[int] | int | None = None
    levels: Sequence[float] | float | None = None

    def __post_init__(self) -> None:
        self._numbers("windows", 1, MAX_WINDOW, whole=True)
        self._numbers("levels", -1e9, 1e9)


@dataclass(frozen=True)
class Pooled(Grid):
    """For portfolios: one asset's own move against the market, with statistics pooled over assets.

    There is an expert for each window, and one that also learns each asset's peculiarities. With a
    `memory`, evidence fades over about that many periods. A step's cost does not grow.
    """

    windows: Sequence[int] | int | None = None
    memory: int | None = None

    def __post_init__(self) -> None:
        self._numbers("windows", 1, 256, whole=True)
        if self.memory is not None:
            if not _within(self.memory, 2, 10**9, whole=True):
                raise InputError("memory", f"of Pooled is {self.memory!r}; give 2 or more periods")
            object.__setattr__(self, "memory", int(self.memory))


@dataclass(frozen=True)
class BuyAndHold(Grid):
    """For portfolios: equal money in each asset at the start, and no trade after.

    Under any rule, a mixture keeps at least 0.8 of this grid's prior times its wealth.
    """


@dataclass(frozen=True)
class OLMAR(Grid):
    """For portfolios: Li and Hoi's bet that prices return to their mean over `window` periods.

    It changes its weights as little as it can, for a predicted growth of `epsilon`.
    """

    window: int = 5
    epsilon: float = 10.0

    def __post_init__(self) -> None:
        self._number("window", 2, 256, whole=True)
        self._number("epsilon", 1, 1e6)


@dataclass(frozen=True)
class PAMR(Grid):
    """For portfolios: the passive-aggressive mean reversion of Li, Zhao, Hoi and Gopalkrishnan.

    It moves to the nearest weights that would have grown by at most `epsilon` in the last period.
    """

    epsilon: float = 0.5

    def __post_init__(self) -> None:
        self._number("epsilon", 0, 1e6)


@dataclass(frozen=True)
class ExponentiatedGradient(Grid):
    """For portfolios: the multiplicative update of Helmbold, Schapire, Singer and Warmuth."""

    learning_rate: float = 0.05

    def __post_init__(self) -> None:
        self._number("learning_rate", 0, 1e6)


@dataclass(frozen=True)
class OnlineNewton(Grid):
    """For portfolios: the online Newton step of Agarwal, Hazan, Kale and Schapire."""

    beta: float = 1.0
    delta: float = 0.125

    def __post_init__(self) -> None:
        self._number("beta", 1e-6, 1e6)
        self._number("delta", 0, 1e6)


@dataclass(frozen=True)
class Universal(Grid):
    """For portfolios: Cover's mean of all constant portfolios, in proportion to their wealth.

    The mean is over `samples` of them, drawn uniformly with a fixed seed.
    """

    samples: int = 10_000

    def __post_init__(self) -> None:
        self._number("samples", 2, 10**7, whole=True)


@dataclass(frozen=True)
class Kernel(Grid):
    """Moments whose context lies within a radius of the present one.

    For numbers and labels a radius is a root-mean-square difference, in units of each column's past
    spread. For portfolios it is the Euclidean distance of the raw windows. With `smooth`, a moment
    at distance d has the weight 1 - (d / radius)^2 rather than 1.
    """

    windows: Sequence[int] | int | None = None
    radii: Sequence[float] | float | None = None
    smooth: bool = False

    def __post_init__(self) -> None:
        self._numbers("windows", 1, MAX_WINDOW, whole=True)
        self._numbers("radii", 1e-100, 1e100)
        self._flag("smooth")


@dataclass(frozen=True)
class Nearest(Grid):
    """The moments with the nearest contexts. Ties go to the earlier time.

    Each of `neighbors` is a count if it is 1 or more, and otherwise a fraction of the rows seen.
    """

    windows: Sequence[int] | int | None = None
    neighbors: Sequence[float] | float | None = None

    def __post_init__(self) -> None:
        self._numbers("windows", 1, MAX_WINDOW, whole=True)
        self._numbers("neighbors", 1e-9, 1e9)
        values = self.neighbors if isinstance(self.neighbors, tuple) else ()
        counts = [value for value in values if value >= 1]
        if len(counts) not in (0, len(values)) or any(count % 1 for count in counts):
            raise InputError(
                "neighbors",
                f"of Nearest is {self.neighbors!r}; give whole counts or fractions below "
                "1, and put the two kinds in separate grids",
            )


@dataclass(frozen=True)
class Correlation(Grid):
    """Moments whose flattened window correlates with the present one by at least a threshold."""

    windows: Sequence[int] | int | None = None
    thresholds: Sequence[float] | float | None = None

    def __post_init__(self) -> None:
        self._numbers("windows", 1, MAX_WINDOW, whole=True)
        self._numbers("thresholds", -1, 1)


@dataclass(frozen=True)
class Prior(Grid):
    """For forecasts: a small network, trained on simulated series, that weighs precedents.

    It gives a distribution for any step ahead, and the other experts then serve only the near
    steps. With `adapt` it goes on learning from the series. With `nearest` its precedents include
    the nearest windows, besides those of the seasons and the calendar.
    """

    adapt: bool = True
    nearest: bool = True

    def __post_init__(self) -> None:
        self._flag("adapt")
        self._flag("nearest")


@dataclass(frozen=True)
class Smoothing(Grid):
    """For forecasts: a bank of exponential smoothers with trends and seasons, averaged by loss."""


@dataclass(frozen=True)
class Linear(Grid):
    """For forecasts: ridge autoregressions on up to `lags` lags and on seasonal lags.

    Each row keeps the fraction `forgetting` of the evidence before it.
    """

    lags: int = 16
    forgetting: float = 0.9998

    def __post_init__(self) -> None:
        self._number("lags", 1, 256, whole=True)
        self._number("forgetting", 0.5, 1)


@dataclass(frozen=True)
class Correction(Grid):
    """For forecasts: regressions on the smoothers' recent and seasonal errors."""

    forgetting: float = 0.999

    def __post_init__(self) -> None:
        self._number("forgetting", 0.5, 1)


@dataclass(frozen=True)
class Analogue(Grid):
    """For forecasts: the changes that followed the nearest windows, as a mean and a local line.

    A `relative` window is compared after removing its mean. A search ranks about `candidates`
    windows, which a tree finds in all the history, so a step's cost is bounded; None ranks all.
    """

    windows: Sequence[int] | int = (3, 8)
    neighbors: Sequence[int] | int = (4, 16, 64)
    relative: bool = False
    candidates: int | None = 768

    def __post_init__(self) -> None:
        self._numbers("windows", 1, MAX_WINDOW, whole=True)
        self._numbers("neighbors", 1, 100_000, whole=True)
        self._flag("relative")
        if self.candidates is not None:
            self._number("candidates", 1, 10**9, whole=True)


@dataclass(frozen=True)
class SamePhase(Grid):
    """For forecasts: the nearest moments at this phase of earlier cycles of the shortest season."""

    neighbors: Sequence[int] | int = (16, 64)

    def __post_init__(self) -> None:
        self._numbers("neighbors", 1, 100_000, whole=True)
