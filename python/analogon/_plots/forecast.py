"""Pictures of forecasts."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from analogon._data.inputs import Floats
from analogon._plots import axes, literal

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_OBSERVED = "0.15"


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
    ax.legend(frameon=False)
    return ax


def precedents(stretches: Floats, nearest: str, prediction: float, ax: Axes | None) -> Axes:
    """The first row is the present. The others are shifted to its last known level."""
    ax = axes(ax)
    lags = np.arange(1 - stretches.shape[1], 1)
    present = stretches[0]
    for rank, stretch in enumerate(stretches[1:]):
        gaps = (present - stretch)[~np.isnan(present - stretch)]
        label = (f"best match: {literal(nearest)}", "other matches", None)[min(rank, 2)]
        ax.plot(
            lags,
            stretch + (gaps[-1] if len(gaps) else 0),
            color="C1" if rank == 0 else "C0",
            alpha=0.9 if rank == 0 else 0.3,
            zorder=2.5 if rank == 0 else 2,
            label=label,
        )
    ax.plot(lags, present, color=_OBSERVED, linewidth=2.2, zorder=3, label="the present")
    ax.plot(0, prediction, "o", color="C3", zorder=4, label="prediction")
    ax.axvline(-1, color="0.7", linewidth=0.8, zorder=0)
    ax.set(
        xlabel="rows from the one predicted", ylabel="value, with matches shifted to the present"
    )
    ax.legend(frameon=False)
    return ax
