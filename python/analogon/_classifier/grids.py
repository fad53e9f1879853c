"""From the `experts=` argument to the grids that the core takes, with every default spelled out."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from analogon.experts import MAX_EXPERTS, Correlation, Grid, Kernel, Nearest, Partition

CONTEXTS, CELLS, CYCLES, LOGISTIC, NEIGHBORS, PARTITION, KERNEL, NEAREST, CORRELATION = range(9)


class LabelGrid(NamedTuple):
    """One grid; see cpp/analogon/classify/group.hpp."""

    family: int
    windows: Sequence[int] = ()
    levels: Sequence[float] = ()
    growing: bool = False
    smooth: bool = False
    most_inputs: int = 0


_PRESETS = {
    "auto": [
        LabelGrid(CONTEXTS, range(25)),
        LabelGrid(CYCLES),
        LabelGrid(CELLS, (0, 1), growing=True, most_inputs=16),
        LabelGrid(LOGISTIC),
        LabelGrid(NEIGHBORS),
    ],
    "fast": [
        LabelGrid(CONTEXTS, range(9)),
        LabelGrid(CYCLES),
        LabelGrid(CELLS, (0,), growing=True, most_inputs=4),
        LabelGrid(LOGISTIC),
    ],
}
_FAMILIES = {
    "partition": Partition,
    "kernel": Kernel,
    "nearest": Nearest,
    "correlation": Correlation,
}


def _given(values: Any, default: Sequence[Any]) -> tuple[Any, ...]:
    return tuple(default if values is None else values)


def _expanded(grid: object) -> LabelGrid:
    """A grid with the reference windows and levels for those left out."""
    if isinstance(grid, Partition):
        windows, levels = _given(grid.windows, range(1, 33)), _given(grid.levels, range(1, 17))
        return LabelGrid(PARTITION, windows, levels, growing=grid == Partition())
    if isinstance(grid, Kernel):
        radii = _given(grid.radii, [2 ** (1 - level / 2) for level in range(10, 0, -1)])
        return LabelGrid(KERNEL, _given(grid.windows, range(1, 6)), radii, smooth=grid.smooth)
    if isinstance(grid, Nearest):
        fractions = _given(grid.neighbors, [0.02 + 0.5 * level / 9 for level in range(10)])
        return LabelGrid(NEAREST, _given(grid.windows, range(1, 6)), fractions)
    if isinstance(grid, Correlation):
        thresholds = _given(grid.thresholds, [level / 10 for level in range(10)])
        return LabelGrid(CORRELATION, _given(grid.windows, range(3, 8)), thresholds)
    raise ValueError(
        f"experts holds {grid!r}; a classifier takes Partition, Kernel, Nearest and Correlation "
        "from analogon.experts"
    )


def label_grids(experts: Any) -> list[LabelGrid]:
    """The grids for a name, a grid or a list of grids."""
    if isinstance(experts, str) and experts in _PRESETS:
        return _PRESETS[experts]
    if isinstance(experts, str) and experts in _FAMILIES:
        return [_expanded(_FAMILIES[experts]())]
    given = [experts] if isinstance(experts, Grid) else experts
    if not isinstance(given, list | tuple) or not given:
        names = ", ".join(map(repr, (*_PRESETS, *_FAMILIES)))
        raise ValueError(f"experts is {experts!r}; give {names}, or grids from analogon.experts")
    grids = [_expanded(grid) for grid in given]
    if (count := sum(len(grid.windows) * len(grid.levels) for grid in grids)) > MAX_EXPERTS:
        raise ValueError(f"experts holds {count} experts; give at most {MAX_EXPERTS}")
    return grids
