"""Pictures of forecasts."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from analogon._data.inputs import Floats
from analogon._extras import require
from analogon._plots import axes, literal

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_OBSERVED = "0.15"
_MOST_BARS = 10


def fan(
    observed: tuple[Any, Floats],
    forecast: tuple[Any, Floats],
    quantiles: Floats,
    levels: Sequence[float],
    ax: Axes | None,
) -> Axes:
    """Two lines, each as (x, y), and bands from the outermost pair of quantiles inward."""
    ax = axes(ax)
    x, order = forecast[0], np.argsort(levels)
    lone = len(x) == 1
    ax.plot(*observed, color=_OBSERVED, linewidth=1.2, label="observed")
    ax.plot(*forecast, color="C0", linewidth=1.6, marker="o" if lone else "", label="forecast")
    pairs = len(order) // 2
    for depth, (low, high) in enumerate(zip(order[:pairs], order[::-1], strict=False)):
        label = f"{100 * levels[low]:g}% to {100 * levels[high]:g}%" if depth < 3 else None
        band = quantiles[:, low], quantiles[:, high]
        style: dict[str, Any] = {"color": "C0", "alpha": min(0.2, 1 / pairs), "label": label}
        if lone:
            ax.vlines(x, *band, linewidth=8, **style)
        else:
            ax.fill_between(x, *band, linewidth=0, **style)
    if len(order) % 2:
        middle = order[pairs]
        ax.plot(x, quantiles[:, middle], "C0:", label=f"{100 * levels[middle]:g}%")
    if np.asarray(x).dtype.kind != "M":
        ax.set_xlabel("row")
    else:
        space_dates(ax)
    ax.legend(frameon=False)
    return ax


def space_dates(ax: Axes) -> None:
    """Short labels, and no more of them than fit."""
    from matplotlib.dates import AutoDateLocator, ConciseDateFormatter

    inches = ax.get_window_extent().width / ax.figure.dpi
    locator = AutoDateLocator(minticks=2, maxticks=max(int(1.2 * inches), 5))  # type: ignore[no-untyped-call]
    ax.xaxis.set_major_locator(locator)
    ax.xaxis.set_major_formatter(ConciseDateFormatter(locator))  # type: ignore[no-untyped-call]


def side_by_side(title: str) -> tuple[Axes, Axes]:
    """The axes of a new figure, for the parts and for the precedents."""
    figure, (left, right) = require("matplotlib.pyplot", "plot").subplots(
        1, 2, figsize=(12, 4.8), width_ratios=(2, 3), layout="constrained"
    )
    figure.suptitle(literal(title), fontweight="bold")
    for ax, heading in (left, "What it is made of"), (right, "What happened at moments like it"):
        ax.spines[["top", "right"]].set_visible(False)
        ax.set_title(heading)
    return left, right


def waterfall(
    parts: Mapping[str, float], total: float, spelled: Callable[[float], str], ax: Axes | None
) -> Axes:
    """From the first part, through a bar for each other, to the total."""
    ax = axes(ax)
    names, sizes = list(parts), list(parts.values())
    if len(names) > _MOST_BARS:
        names[_MOST_BARS - 1 :], sizes[_MOST_BARS - 1 :] = (
            ["others"],
            [sum(sizes[_MOST_BARS - 1 :])],
        )
    ends = np.cumsum(sizes)
    moves, last = np.arange(1, len(sizes)), len(sizes)
    colors = ["C2" if size > 0 else "C3" for size in sizes[1:]]
    ax.barh(moves, sizes[1:], left=ends[:-1], height=0.6, color=colors)
    ax.vlines(ends, np.arange(last), np.arange(last) + 1, color="0.6", linewidth=0.8, zorder=0)
    # The two ends are points, since bars from zero would dwarf what lies between them.
    ax.plot([sizes[0], total], [0, last], "o", color=_OBSERVED, markersize=9)
    texts = [
        spelled(sizes[0]),
        *(f"{'+' * (s > 0)}{spelled(s)}" for s in sizes[1:]),
        spelled(total),
    ]
    rights = [sizes[0], *np.maximum(ends[:-1], ends[1:]), total]
    for place, (text, right) in enumerate(zip(texts, rights, strict=True)):
        ax.annotate(text, (right, place), (8, 0), textcoords="offset points", va="center")
    ax.set_yticks(range(last + 1), [*map(literal, names), "forecast"])
    ax.set_ylim(last + 0.6, -0.6)
    ax.use_sticky_edges = False
    ax.margins(x=0.35)
    ax.locator_params(axis="x", nbins=4)
    return ax


def precedents(
    stretches: Floats, names: Sequence[str], prediction: float, step: int, ax: Axes | None
) -> Axes:
    """The first row is the present. The others are shifted to its last known level.

    The first of those have `names`, which go in the legend, where they cannot overlap.
    """
    ax = axes(ax)
    lags = np.arange(1 - stretches.shape[1], 1)
    present = stretches[0]
    for rank, stretch in enumerate(stretches[1:]):
        gaps = (present - stretch)[~np.isnan(present - stretch)]
        style: dict[str, Any] = {"color": "0.8", "zorder": 2}
        if rank < len(names):
            style = {"color": f"C{rank}", "zorder": 2.5, "label": literal(names[rank])}
        shifted = stretch + (gaps[-1] if len(gaps) else 0)
        ax.plot(lags, shifted, linewidth=1.2, marker="o", markersize=4, markevery=[-1], **style)
    ax.plot(lags, present, color=_OBSERVED, linewidth=2.2, zorder=3, label="the present")
    ax.plot(0, prediction, "D", color="C3", zorder=4, label="prediction")
    ax.axvline(-step, color="0.7", linewidth=0.8, zorder=0)
    ax.xaxis.get_major_locator().set_params(integer=True)  # type: ignore[call-arg]
    ax.set(xlabel="rows before the one forecast", ylabel="value, shifted to today's level")
    ax.legend(fontsize="small", edgecolor="none")
    return ax
