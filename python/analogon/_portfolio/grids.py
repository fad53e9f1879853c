"""From the `experts=` argument to the grids that the core takes, with every default spelled out."""

from collections.abc import Iterator, Sequence
from dataclasses import astuple, dataclass, replace
from typing import Any

from analogon import _core
from analogon._data.errors import InputError
from analogon.experts import (
    MAX_EXPERTS,
    OLMAR,
    PAMR,
    BuyAndHold,
    Correlation,
    ExponentiatedGradient,
    Grid,
    Kernel,
    Nearest,
    OnlineNewton,
    Partition,
    Pooled,
    Universal,
)

_NUMBERS = _core.portfolio.FAMILIES  # which saved models hold
ANCHOR, POOLED, PARTITION, KERNEL, NEAREST, CORRELATION = (
    _NUMBERS[name] for name in ("anchor", "pooled", "partition", "kernel", "nearest", "correlation")
)
_UPDATE_RULES = {
    _NUMBERS["olmar"]: OLMAR,
    _NUMBERS["pamr"]: PAMR,
    _NUMBERS["exponentiated_gradient"]: ExponentiatedGradient,
    _NUMBERS["online_newton"]: OnlineNewton,
    _NUMBERS["universal"]: Universal,
}

_WINDOWS = (1, 2, 3, 4, 5)
_CREDENCE = 0.25  # the prior probability that one of a preset's views has any skill


@dataclass(frozen=True)
class MarketGrid:
    """One grid; see cpp/analogon/portfolio/views.hpp."""

    family: int
    windows: Sequence[int] = ()
    levels: Sequence[float] = ()
    all_history: bool = False
    growing: bool = False
    memory: int = 0
    cautions: Sequence[float] = (1.0,)
    prior: float = 1.0
    credence: float = 1.0
    most_cells: int = 0

    def size(self) -> int:
        """The number of experts."""
        views = len(self.windows) * len(self.levels) + self.all_history
        views = {ANCHOR: 1, POOLED: len(self.windows) + 1}.get(self.family, views)
        return (1 if self.family in _UPDATE_RULES else views) * len(self.cautions)

    def names(self) -> Iterator[str]:
        """Each expert's name, in the core's order."""
        for view in self._views():
            for caution in self.cautions:
                yield view if len(self.cautions) == 1 else f"{view}, caution {caution:g}"

    def _views(self) -> Iterator[str]:
        if self.family == ANCHOR:
            yield "buy-and-hold"
        elif self.family in _UPDATE_RULES:
            parameters = ", ".join(f"{level:g}" for level in self.levels)
            yield f"{_UPDATE_RULES[self.family].__name__}({parameters})"
        elif self.family == POOLED:
            memory = f", memory {self.memory}" if self.memory else ""
            yield from (f"pooled, window {window}{memory}" for window in self.windows)
            yield f"pooled and own, window {self.windows[-1]}{memory}"
        for window in self.windows:
            for level in self.levels:
                share = f"{level:.1%}" if level < 1 else f"{level:.0f}"
                yield {
                    PARTITION: f"partition, window {window}, level {level:g}",
                    KERNEL: f"kernel, window {window}, radius {level:.3g}",
                    NEAREST: f"nearest {share}, window {window}",
                    CORRELATION: f"correlation {level:g}, window {window}",
                }[self.family]
        if self.all_history:
            yield "all history"


def _given(values: Any, default: Sequence[Any]) -> tuple[Any, ...]:
    return tuple(default if values is None else values)


def _expanded(grid: Grid) -> MarketGrid:
    """A grid with the published windows and levels for those left out."""
    if isinstance(grid, BuyAndHold):
        return MarketGrid(ANCHOR)
    if isinstance(grid, Pooled):
        return MarketGrid(POOLED, _given(grid.windows, (1, 2, 3, 5, 10)), memory=grid.memory or 0)
    if isinstance(grid, Partition):
        windows, levels = _given(grid.windows, range(1, 33)), _given(grid.levels, range(1, 17))
        return MarketGrid(PARTITION, windows, levels, growing=grid == Partition())
    if isinstance(grid, Kernel) and not grid.smooth:
        radii = _given(grid.radii, [1 / level for level in range(10, 0, -1)])
        return MarketGrid(KERNEL, _given(grid.windows, _WINDOWS), radii, grid == Kernel())
    if isinstance(grid, Nearest):
        fractions = _given(grid.neighbors, [0.02 + 0.5 * level / 9 for level in range(10)])
        return MarketGrid(NEAREST, _given(grid.windows, _WINDOWS), fractions, grid == Nearest())
    if isinstance(grid, Correlation):
        thresholds = _given(grid.thresholds, [0.1])[::-1]
        return MarketGrid(CORRELATION, _given(grid.windows, _WINDOWS), thresholds)
    for family, kind in _UPDATE_RULES.items():
        if isinstance(grid, kind):
            return MarketGrid(family, levels=astuple(grid))
    raise InputError(
        "experts",
        f"holds {grid!r}; a portfolio takes Partition, Kernel (not smooth), Nearest, "
        "Correlation, Pooled, BuyAndHold, OLMAR, PAMR, ExponentiatedGradient, OnlineNewton and "
        "Universal from analogon.experts",
    )


def _preset(scans: bool, fee: float) -> list[MarketGrid]:
    """The anchor has a quarter of the prior. The reasons for the rest are in the methods page."""
    share = 0.25 if scans else 0.375
    cautions = (0.5, 1.0, 2.0) if fee else (1.0,)
    pooled = replace(_expanded(Pooled()), cautions=cautions, prior=share, credence=_CREDENCE)
    grids = [MarketGrid(ANCHOR, prior=0.25), pooled, replace(pooled, memory=500)]
    if not scans:
        return grids
    scan = MarketGrid(NEAREST, (1, 2, 4), memory=8192, cautions=cautions, prior=0.125)
    scan = replace(scan, credence=_CREDENCE, most_cells=2**19)
    return [
        *grids,
        replace(scan, levels=(0.04, 0.12, 0.36), all_history=True),
        replace(scan, family=CORRELATION, levels=(0.1,)),
    ]


_FAMILIES = {
    "partition": Partition,
    "kernel": Kernel,
    "nearest": Nearest,
    "correlation": Correlation,
    "olmar": OLMAR,
    "pamr": PAMR,
    "eg": ExponentiatedGradient,
    "ons": OnlineNewton,
    "universal": Universal,
}


def market_grids(experts: Any, fee: float) -> list[MarketGrid]:
    """The grids for a name, a grid or a list of grids, each of which gets an equal prior."""
    if isinstance(experts, str) and experts in ("auto", "fast"):
        return _preset(experts == "auto", fee)
    if isinstance(experts, str) and experts in _FAMILIES:
        return [_expanded(_FAMILIES[experts]())]
    given = [experts] if isinstance(experts, Grid) else experts
    if not isinstance(given, list | tuple) or not given:
        names = ", ".join(map(repr, ("auto", "fast", *_FAMILIES)))
        raise InputError("experts", f"is {experts!r}; give {names}, or grids from analogon.experts")
    grids = [_expanded(grid) for grid in given]
    if (count := sum(grid.size() for grid in grids)) > MAX_EXPERTS:
        raise InputError("experts", f"holds {count} experts; give at most {MAX_EXPERTS}")
    return grids


def expert_names(grids: Sequence[MarketGrid]) -> tuple[str, ...]:
    """A distinct name for each expert."""
    names: dict[str, None] = {}
    for grid in grids:
        for name in grid.names():
            names[f"{name} (expert {len(names)})" if name in names else name] = None
    return tuple(names)
