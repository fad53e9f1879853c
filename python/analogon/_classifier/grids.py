"""From the `experts=` argument to the grids that the core takes, with every default spelled out."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from analogon._forecaster.grids import grids_for
from analogon.experts import MAX_EXPERTS, Correlation, Kernel, Nearest, Partition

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
_FAMILIES = ("partition", "kernel", "nearest", "correlation")


def _for_core(grid: Any) -> LabelGrid:
    family = type(grid)
    if family is Partition:
        windows, levels = grid.windows or range(1, 33), grid.levels or range(1, 17)
        return LabelGrid(PARTITION, windows, levels, growing=grid == Partition())
    if family is Kernel:
        return LabelGrid(KERNEL, grid.windows, grid.radii, smooth=grid.smooth)
    if family is Nearest:
        return LabelGrid(NEAREST, grid.windows, grid.neighbors)
    return LabelGrid(CORRELATION, grid.windows, grid.thresholds)


def label_grids(experts: Any) -> list[LabelGrid]:
    """The grids for a name, a grid or a list of grids. The reference grids are a forecaster's."""
    if isinstance(experts, str) and experts in _PRESETS:
        return _PRESETS[experts]
    given = experts if isinstance(experts, list | tuple) and experts else [experts]
    named = isinstance(experts, str) and experts in _FAMILIES
    if not named and not all(type(g) in (Partition, Kernel, Nearest, Correlation) for g in given):
        raise ValueError(
            f"experts is {experts!r}; a classifier takes "
            f"{', '.join(map(repr, (*_PRESETS, *_FAMILIES)))}, or a list of the grids Partition, "
            "Kernel, Nearest and Correlation from analogon.experts"
        )
    grids = [_for_core(grid) for grid in grids_for(given)]
    if (count := sum(len(grid.windows) * len(grid.levels) for grid in grids)) > MAX_EXPERTS:
        raise ValueError(f"experts has {count:,} experts; give at most {MAX_EXPERTS:,}")
    return grids
