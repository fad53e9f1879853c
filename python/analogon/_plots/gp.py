"""A Gaussian process with its imprecision, and two curves with their verdict."""

from __future__ import annotations

import textwrap
from typing import TYPE_CHECKING, Any

import numpy as np

from analogon._data.errors import InputError
from analogon._data.inputs import Columns
from analogon._extras import require
from analogon._gp.inputs import input_names, read_region
from analogon._plots import axes, literal

if TYPE_CHECKING:
    from collections.abc import Hashable, Sequence

    from matplotlib.axes import Axes
    from matplotlib.cm import ScalarMappable

    from analogon._data.inputs import Floats
    from analogon._gp.base import Process
    from analogon._gp.comparison import Comparison, Curve, GroupComparison

_MOST_DOTS = 5000
_MOST_PANELS = 28


def _dots(ax: Axes, x: Floats, y: Floats, color: str, **style: Any) -> None:
    step = 1 + len(x) // _MOST_DOTS
    size, alpha = (14, 0.7) if len(x) <= 300 else (5, 0.35)
    ax.scatter(
        x[::step], y[::step], s=size, color=color, alpha=alpha, linewidths=0, zorder=3, **style
    )


def _scale_axis(ax: Axes, scale: tuple[float, float] | None, seen: Floats) -> None:
    """Gives the x axis the scale that the kernel reads, if that spans orders of magnitude."""
    if scale is None or np.ptp(seen) < 50 * scale[1] or not 0 <= scale[0] == seen.min():
        return
    if seen.min() > 0:
        ax.set_xscale("log")
    else:
        ax.set_xscale("asinh", linear_width=scale[1])


def draw_process(
    model: Process, ax: Axes | None, level: float, along: Any, region: tuple[float, float] | None
) -> Axes:
    state = model._state
    with state as core:
        x, y, *_ = core.rows()
        warp = core.adaptation()[0]
    count = state.columns.count
    names = input_names(state.columns)
    if along not in range(count) and along not in names:
        raise InputError(
            "along", f"is {along!r}; give a position below {count}, or one of {list(names)}"
        )
    place = along if along in range(count) else names.index(along)
    seen = x[:, place]
    ax = axes(ax)
    _scale_axis(ax, next(((origin, unit) for j, origin, unit in warp if j == place), None), seen)
    scale: Any = ax.xaxis.get_transform()
    ends = scale.transform(np.array([seen.min(), seen.max()]))
    ends = ends + np.array([-1, 1]) * (0.02 * np.ptp(ends) if warp else 0.15 * np.ptp(ends) or 1.0)
    span = scale.inverted().transform(ends) if region is None else region
    low, high = read_region(span, Columns(1, None))[0]
    shown = (low <= seen) & (seen <= high)
    start, stop = scale.transform(np.array([low, high]))
    line = scale.inverted().transform(np.linspace(start, stop, 500))
    points = np.tile(np.median(x, axis=0), (len(line), 1))
    points[:, place] = line
    posterior = model.posterior(points)
    new, curve = posterior.interval(level, observation=True), posterior.interval(level)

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
    if model.approximation_:
        ax.set_title(f"Approximate: {len(state.inducing)} inducing points", loc="left")
    ax.legend(frameon=False, loc="best")
    return ax


def _draw_curves(pairs: Sequence[Comparison], ax: Axes) -> None:
    """Each group once, from the first pair that has it."""
    groups: dict[Hashable, tuple[Floats, Curve, Floats, Floats]] = {}
    for pair in pairs:
        for name, curve, (x, y) in zip(
            pair.names, (pair.first, pair.second), pair.data, strict=True
        ):
            groups.setdefault(name, (pair.points[:, 0], curve, x[:, 0], y))
    first = pairs[0]
    _scale_axis(ax, first.input_scale.get(0), np.vstack([x for x, _ in first.data])[:, 0])
    for number, (name, (line, curve, x, y)) in enumerate(groups.items()):
        ax.fill_between(line, *curve.interval, color=f"C{number}", alpha=0.18, lw=0)
        ax.fill_between(line, *curve.mean_bounds, color=f"C{number}", alpha=0.35, lw=0)
        ax.plot(line, curve.mean, color=f"C{number}", label=literal(name))
        _dots(ax, x, y, f"C{number}")
    label = f"{100 - 100 * first.alpha:g}% interval of a curve"
    ax.fill_between([], [], color="0.5", alpha=0.25, lw=0, label=label)
    ax.set_ylabel(literal(first.target_name))
    ax.legend(frameon=False, loc="best", fontsize=9)


def _draw_difference(result: Comparison, ax: Axes, legend: bool = True) -> None:
    line, share = result.points[:, 0], f"{100 - 100 * result.alpha:g}%"
    for bounds, alpha, label in (
        (result.band, 0.18, f"{share} simultaneous band"),
        (result.difference.interval, 0.3, f"{share} pointwise interval"),
    ):
        ax.fill_between(line, *bounds, color="0.35", alpha=alpha, lw=0, label=label)
    ax.plot(line, result.difference.mean, color="black", lw=1.5)
    ax.axhline(0, color="0.2", lw=0.8)
    for sign in (1, -1) if result.margin else ():
        label = f"margin of {result.margin:g}" if sign > 0 else ""
        ax.axhline(sign * (result.margin or 0), color="C3", lw=1, ls="--", label=label)
    for number, (low, high) in enumerate(result.where):
        ax.axvspan(low, high, ymax=0.03, color="0.2", label=None if number else "where they differ")
    ax.set_ylabel(f"{literal(result.names[0])} less {literal(result.names[1])}")
    ax.set_xlabel(literal(result.input_names[0]))
    ax.spines[["top", "right"]].set_visible(False)
    if legend:
        ax.legend(frameon=False, loc="best", fontsize=8, ncols=2)


def _set_title(ax: Axes, verdict: str, sentence: str) -> None:
    letters = max(int(14 * ax.bbox.width / ax.figure.dpi), 30)
    ax.set_title(
        literal("\n".join([verdict, *textwrap.wrap(sentence, letters)])), loc="left", fontsize=10
    )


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
    """For one input, the difference takes the lower part of the axes' place."""
    fresh, ax = ax is None, axes(ax)
    verdict = result.decision.capitalize()
    if result.margin is None and result.precise_decision != result.decision:
        verdict += f" (precise process: {result.precise_decision})"
    _set_title(ax, verdict, result.sentence)
    if len(result.region) > 1:
        _draw_map(result, ax)
        ax.set_xlabel(literal(result.input_names[0]))
        ax.legend(frameon=True, loc="best")
        return ax
    figure: Any = ax.figure
    if fresh:
        figure.set_size_inches(9, 7)
    if (place := ax.get_subplotspec()) is None:
        left, bottom, width, height = ax.get_position().bounds
        ax.set_position((left, bottom + 0.42 * height, width, 0.58 * height))
        below = figure.add_axes((left, bottom, width, 0.38 * height), sharex=ax)
    else:
        rows = place.subgridspec(2, 1, height_ratios=(3, 2))
        ax.set_subplotspec(rows[0])
        below = figure.add_subplot(rows[1], sharex=ax)
    _draw_curves([result], ax)
    _draw_difference(result, below)
    ax.tick_params(labelbottom=False)
    return ax


def draw_groups(result: GroupComparison) -> Axes:
    pairs = result.pairs
    if len(pairs) == 1:
        return draw_comparison(pairs[0], None)
    if len(pairs) > _MOST_PANELS:
        raise ValueError(
            f"there are {len(pairs)} pairs, and a picture takes {_MOST_PANELS}; compare fewer "
            "groups, or plot one pair"
        )
    curves = len(pairs[0].region) == 1
    rows = -(-len(pairs) // 3)
    figure = require("matplotlib.pyplot", "plot").figure(
        figsize=(10 if curves else 15, 4 + 2.4 * rows if curves else 4 * rows), layout="constrained"
    )
    places = figure.add_gridspec(curves + rows, 3, height_ratios=[1.7] * curves + [1] * rows)
    top: Axes | None = figure.add_subplot(places[0, :]) if curves else None
    if top is not None:
        _draw_curves(pairs, top)
        top.set_xlabel(literal(pairs[0].input_names[0]))
        top.spines[["top", "right"]].set_visible(False)
        _set_title(top, result.decision.capitalize(), result.sentence)
    for number, pair in enumerate(pairs):
        ax = figure.add_subplot(places[curves + number // 3, number % 3], sharex=top)
        if curves:
            _draw_difference(pair, ax, legend=False)
        else:
            _draw_map(pair, ax)
            ax.set_xlabel(literal(pair.input_names[0]))
        ax.set_title(f"{pair.decision}, p ≤ {max(pair.p_value.upper, 1e-300):.2g}", fontsize=9)
    keys = {
        label: key
        for ax in figure.axes[1:]
        for key, label in zip(*ax.get_legend_handles_labels(), strict=True)
    }
    figure.legend(keys.values(), keys, loc="outside lower center", ncols=4, frameon=False)
    first: Axes = figure.axes[0]
    return first
