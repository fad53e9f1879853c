"""From the `experts=` argument to grids with every default spelled out, and on to the core."""

from dataclasses import replace
from functools import lru_cache
from typing import Any

from analogon import _core
from analogon._data.errors import InputError, Remedy
from analogon.experts import (
    MAX_EXPERTS,
    Analogue,
    Correction,
    Correlation,
    Family,
    Grid,
    Kernel,
    Linear,
    Nearest,
    Partition,
    Prior,
    SamePhase,
    Smoothing,
)

USE_PRIOR = Remedy("prior", "use experts='auto', or add experts.Prior() to the experts")

_WINDOWS = (1, 2, 3, 4, 5)
_REFERENCE: dict[type[Grid], Grid] = {
    Partition: Partition(),
    Kernel: Kernel(_WINDOWS, [2 ** (1 - level / 2) for level in range(1, 11)]),
    Nearest: Nearest(_WINDOWS, [0.02 + 0.5 * level / 9 for level in range(10)]),
    Correlation: Correlation([k + 2 for k in _WINDOWS], [level / 10 for level in range(10)]),
    Prior: Prior(),
    Smoothing: Smoothing(),
    Linear: Linear(),
    Correction: Correction(),
    Analogue: Analogue(),
    SamePhase: SamePhase(),
}
_FAST = (Smoothing(), Linear(), Correction())
PRESETS: dict[str, tuple[Grid, ...]] = {
    "auto": (Prior(), *_FAST, Analogue(5), Analogue((16, 64), relative=True), SamePhase()),
    "fast": _FAST,
    **{f.__name__.lower(): (_REFERENCE[f],) for f in (Partition, Kernel, Nearest, Correlation)},
}
_LEVELS = ("levels", "radii", "neighbors", "thresholds")  # a grid has at most one of these


def grids_for(experts: Any) -> tuple[Grid, ...]:
    """The grids that a name, a grid or a list of either stands for."""
    grids: list[Grid] = []
    for part in experts if isinstance(experts, list | tuple) and experts else [experts]:
        if isinstance(part, str) and part in PRESETS:
            grids += PRESETS[part]
        elif isinstance(part, Family) and part.name in set(_core.forecast.FAMILIES) - {"Prior"}:
            grids.append(part)
        elif type(part) in _REFERENCE:
            grids.append(_completed(part))
        else:
            raise InputError(
                "experts",
                f"has {part!r}; give {', '.join(map(repr, PRESETS))}, or grids from "
                f"analogon.experts: {', '.join(family.__name__ for family in _REFERENCE)}",
            )
    count = sum(max(len(_windows(grid)), 1) * max(len(_levels(grid)), 1) for grid in grids)
    if count > MAX_EXPERTS:
        raise InputError("experts", f"has {count:,} experts; give at most {MAX_EXPERTS:,}")
    return tuple(dict.fromkeys(grids))


@lru_cache(64)
def _completed(grid: Grid) -> Grid:
    open_fields = [name for name in ("windows", *_LEVELS) if getattr(grid, name, 0) is None]
    return replace(grid, **{name: getattr(_REFERENCE[type(grid)], name) for name in open_fields})


def _windows(grid: Grid) -> tuple[int, ...]:
    return (grid.lags,) if isinstance(grid, Linear) else getattr(grid, "windows", None) or ()


def _levels(grid: Grid) -> tuple[float, ...]:
    return next((getattr(grid, name) or () for name in _LEVELS if hasattr(grid, name)), ())


def to_core(grid: Grid) -> "_core.forecast.Grid":
    """One complete grid as the core takes it."""
    return _core.forecast.Grid(
        grid.name if isinstance(grid, Family) else type(grid).__name__,
        _windows(grid),
        _levels(grid),
        getattr(grid, "forgetting", 1.0),
        getattr(grid, "smooth", False),
        getattr(grid, "relative", False),
        getattr(grid, "candidates", None) or 0,
        getattr(grid, "adapt", True),
        getattr(grid, "nearest", True),
    )
