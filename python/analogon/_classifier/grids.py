"""From the `experts=` argument to the grids that the core takes, with every default spelled out."""

from collections.abc import Sequence
from numbers import Real
from typing import Any, NamedTuple

from analogon import _core
from analogon._data.errors import InputError
from analogon._forecaster.grids import grids_for
from analogon.experts import MAX_EXPERTS, Correlation, Kernel, Nearest, Partition


class LabelGrid(NamedTuple):
    """One grid; see cpp/analogon/classify/group.hpp."""

    family: str
    windows: Sequence[int] = ()
    levels: Sequence[float] = ()
    growing: bool = False
    smooth: bool = False
    most_inputs: int = 0


_PRESETS = {
    "auto": [
        LabelGrid("contexts", range(25)),
        LabelGrid("cycles"),
        LabelGrid("cells", (0, 1), growing=True, most_inputs=16),
        LabelGrid("logistic"),
        LabelGrid("neighbors"),
    ],
    "fast": [
        LabelGrid("contexts", range(9)),
        LabelGrid("cycles"),
        LabelGrid("cells", (0,), growing=True, most_inputs=4),
        LabelGrid("logistic"),
    ],
}
_FAMILIES = ("partition", "kernel", "nearest", "correlation")


def _for_core(grid: Any) -> LabelGrid:
    family = type(grid)
    if family is Partition:
        windows, levels = grid.windows or range(1, 33), grid.levels or range(1, 17)
        return LabelGrid("partition", windows, levels, growing=grid == Partition())
    if family is Kernel:
        return LabelGrid("kernel", grid.windows, grid.radii, smooth=grid.smooth)
    if family is Nearest:
        return LabelGrid("nearest", grid.windows, grid.neighbors)
    return LabelGrid("correlation", grid.windows, grid.thresholds)


def read_seasons(season: Any) -> tuple[float, ...]:
    """Distinct periods in rising order, whole ones as integers. A period of 1 is no season."""
    most, longest = _core.classify.MAX_SEASONS, _core.classify.LONGEST_SEASON
    several = isinstance(season, list | tuple | range) or getattr(season, "ndim", 0) == 1
    given = [] if season is None else list(season) if several else [season]
    if len(given) > most or not all(
        isinstance(s, Real) and not isinstance(s, bool) and 1 <= float(s) <= longest for s in given
    ):
        raise InputError(
            "season",
            f"is {season!r}; give up to {most} periods of 1 to {longest:,.0f} rows, such as "
            "7 or (24, 168)",
        )
    return plain_periods(sorted(set(map(float, given))))


def plain_periods(periods: Sequence[float]) -> tuple[float, ...]:
    """The periods, with whole ones as integers."""
    return tuple(int(period) if period == int(period) else period for period in periods)


def label_grids(experts: Any, seasons: Sequence[float] = ()) -> list[LabelGrid]:
    """The grids for a name, a grid or a list of grids. The reference grids are a forecaster's."""
    if isinstance(experts, str) and experts in _PRESETS:
        return [
            g._replace(levels=seasons) if g.family == "cycles" else g for g in _PRESETS[experts]
        ]
    given = experts if isinstance(experts, list | tuple) and experts else [experts]
    named = isinstance(experts, str) and experts in _FAMILIES
    if not named and not all(type(g) in (Partition, Kernel, Nearest, Correlation) for g in given):
        raise InputError(
            "experts",
            f"is {experts!r}; a classifier takes "
            f"{', '.join(map(repr, (*_PRESETS, *_FAMILIES)))}, or a list of the grids Partition, "
            "Kernel, Nearest and Correlation from analogon.experts",
        )
    if max(seasons, default=1) > 1:
        raise InputError(
            "season",
            f"is given, but experts={experts!r} has no seasonal expert; leave season out, "
            "or use 'auto' or 'fast'",
        )
    grids = [_for_core(grid) for grid in grids_for(given)]
    if (count := sum(len(grid.windows) * len(grid.levels) for grid in grids)) > MAX_EXPERTS:
        raise InputError("experts", f"has {count:,} experts; give at most {MAX_EXPERTS:,}")
    return grids
