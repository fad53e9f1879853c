"""Pictures of a Combiner's weights."""

from __future__ import annotations

from collections.abc import Hashable, Mapping, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from analogon._data.inputs import Floats
from analogon._data.timestamps import read_timestamps
from analogon._plots import axes, literal

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_NAMED = 9  # experts with a colour of their own
_BARS = 20
_POINTS = 2000


def positions(rows: Any, times: Any) -> Any:
    """Where these rows of a run lie on the x axis: their times, or else their numbers."""
    if times is None:
        return rows
    timestamps = read_timestamps(times)
    return timestamps.clock.array(timestamps.local_times)[rows]


def weights_over_time(
    weights: Floats, names: Sequence[Hashable], times: Any, ax: Axes | None
) -> Axes:
    """Stacked bands, or lines if a weight is negative. A long run is averaged over blocks."""
    ax = axes(ax)
    ax.set(ylabel="weight", xlabel="row" if times is None else None)
    rows = np.flatnonzero(np.nan_to_num(weights).any(axis=1))
    if not len(rows):
        return ax
    x = positions(rows, times)
    starts = np.arange(0, len(rows), -(-len(rows) // _POINTS))
    means = np.add.reduceat(weights[rows], starts) / np.diff([*starts, len(rows)])[:, np.newaxis]

    order = np.argsort(-np.abs(means).mean(axis=0), kind="stable")
    named = order if len(order) <= _NAMED + 1 else order[:_NAMED]
    bands = [means[:, expert] for expert in named]
    labels = [literal(names[expert]) for expert in named]
    if len(named) < len(order):
        bands.append(means[:, order[_NAMED:]].sum(axis=1))
        labels.append(f"{len(order) - _NAMED} others")
    if means.min() < 0:
        for band, label in zip(bands, labels, strict=True):
            ax.plot(x[starts], band, label=label)
    else:
        ax.stackplot(x[starts], bands, labels=labels, alpha=0.9)
        ax.set_ylim(0, 1)
    ax.margins(x=0)
    ax.legend(loc="upper left", bbox_to_anchor=(1, 1), frameon=False, reverse=True)
    return ax


def weight_bars(weights: Mapping[Hashable, float], ax: Axes | None) -> Axes:
    """The largest weights, the first on top."""
    ax = axes(ax)
    largest = sorted(weights.items(), key=lambda item: -abs(item[1]))[:_BARS][::-1]
    ax.barh(range(len(largest)), [weight for _, weight in largest])
    ax.set_yticks(range(len(largest)), [literal(name) for name, _ in largest])
    ax.set_xlabel("weight")
    return ax
