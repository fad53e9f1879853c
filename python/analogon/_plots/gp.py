"""A Gaussian process with its imprecision, and two curves with their verdict."""

from __future__ import annotations

import textwrap
from typing import TYPE_CHECKING, Any

import numpy as np

from analogon._data.inputs import Columns
from analogon._gp.inputs import input_names, read_region
from analogon._plots import axes, literal

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.cm import ScalarMappable

    from analogon._data.inputs import Floats
    from analogon._gp.base import Process
    from analogon._gp.comparison import Comparison

_MOST_DOTS = 5000


def _dots(ax: Axes, x: Floats, y: Floats, color: str, **style: Any) -> None:
    step = 1 + len(x) // _MOST_DOTS
    size, alpha = (14, 0.7) if len(x) <= 300 else (5, 0.35)
    ax.scatter(
        x[::step], y[::step], s=size, color=color, alpha=alpha, linewidths=0, zorder=3, **style
    )


def draw_process(
    model: Process, ax: Axes | None, level: float, along: Any, region: tuple[float, float] | None
) -> Axes:
    state = model._state
    with state as core:
        x, y, _, _ = core.rows()
    count = state.columns.count
    names = input_names(state.columns)
    if along not in range(count) and along not in names:
        raise ValueError(
            f"along is {along!r}; give a position below {count}, or one of {list(names)}"
        )
    place = along if along in range(count) else names.index(along)
    seen = x[:, place]
    margin = 0.15 * np.ptp(seen) or 1.0
    span = (seen.min() - margin, seen.max() + margin) if region is None else region
    low, high = read_region(span, Columns(1, None))[0]
    shown = (low <= seen) & (seen <= high)
    line = np.linspace(low, high, 500)
    points = np.tile(np.median(x, axis=0), (len(line), 1))
    points[:, place] = line
    posterior = model.posterior(points)
    new, curve = posterior.interval(level, observation=True), posterior.interval(level)

    ax = axes(ax)
    share = f"{100 * level:g}%"
    ax.fill_between(line, *new, color="C0", alpha=0.1, lw=0, label=f"{share} interval of a new y")
    ax.fill_between(
        line, *curve, color="C0", alpha=0.22, lw=0, label=f"{share} interval of the curve"
    )
    if state.prior.kind not in ("zero", "level"):
        ax.fill_between(
            line,
            *posterior.mean_bounds(),
            color="C1",
            alpha=0.6,
            lw=0,
            label="imprecision of the mean",
        )
    ax.plot(line, posterior.mean(), color="C0", lw=1.5, label="mean")
    if count == 1:
        _dots(ax, seen[shown], y[shown], "0.15")
    else:  # the rows lie off this slice, so only their positions are marked
        marks = seen[:: 1 + len(seen) // _MOST_DOTS]
        ax.plot(
            marks,
            np.zeros(len(marks)),
            "|",
            color="0.3",
            alpha=0.4,
            transform=ax.get_xaxis_transform(),
        )
    others = " (other inputs at their medians)" if count > 1 else ""
    ax.set_xlabel(literal(names[place]) + others)
    ax.set_ylabel(literal("y" if state.target is None else state.target))
    ax.set_xlim(line[0], line[-1])
    if state.inducing.size:
        ax.set_title(f"Approximate: {len(state.inducing)} inducing points", loc="left")
    ax.legend(frameon=False, loc="best")
    return ax


def _draw_curves(result: Comparison, ax: Axes) -> None:
    line = result.points[:, 0]
    for name, curve, (x, y), color in zip(
        result.names, (result.first, result.second), result.data, ("C0", "C1"), strict=True
    ):
        ax.fill_between(line, *curve.interval, color=color, alpha=0.15, lw=0)
        ax.fill_between(line, *curve.mean_bounds, color=color, alpha=0.35, lw=0)
        ax.plot(line, curve.mean, color=color, label=literal(name))
        _dots(ax, x[:, 0], y, color)
    for number, (low, high) in enumerate(result.where):
        ax.axvspan(
            low, high, ymax=0.025, color="0.2", label=None if number else "where they differ"
        )
    for end in result.region[0]:
        ax.axvline(end, color="0.6", lw=0.8, ls=":")
    ax.set_ylabel(literal(result.target_name))


def _draw_map(result: Comparison, ax: Axes) -> None:
    """On the first two inputs."""
    across, up = result.points[:, 0], result.points[:, 1]
    gap = result.difference.mean
    reach = float(np.abs(gap).max()) or 1.0
    colours: dict[str, Any] = {"cmap": "RdBu", "vmin": -reach, "vmax": reach}
    cells: ScalarMappable
    if np.linalg.matrix_rank(result.points - result.points[0]) == len(result.region) == 2:
        cells = ax.tricontourf(across, up, gap, levels=20, **colours)
    else:  # points on a line, or of more dimensions, make no surface
        cells = ax.scatter(across, up, c=gap, s=60, lw=0, **colours)
    label = f"{literal(result.names[0])} less {literal(result.names[1])}"
    ax.figure.colorbar(cells, ax=ax, label=label)
    if result.decision == "different" and result.differs.any():
        apart = result.differs
        ax.scatter(
            across[apart],
            up[apart],
            s=16,
            marker="+",
            lw=0.7,
            color="black",
            label="where they differ",
        )
    for name, (x, _), color in zip(result.names, result.data, ("C2", "C1"), strict=True):
        _dots(ax, x[:, 0], x[:, 1], color, label=literal(name))
    ax.set_ylabel(literal(result.input_names[1]))


def draw_comparison(result: Comparison, ax: Axes | None) -> Axes:
    ax = axes(ax)
    (_draw_curves if len(result.region) == 1 else _draw_map)(result, ax)
    ax.set_xlabel(literal(result.input_names[0]))
    verdict = f"{result.decision.capitalize()} (precise process: {result.precise_decision})"
    ax.set_title(
        literal("\n".join([verdict, *textwrap.wrap(result.sentence, 100)])), loc="left", fontsize=10
    )
    ax.legend(frameon=len(result.region) > 1, loc="best")
    return ax
