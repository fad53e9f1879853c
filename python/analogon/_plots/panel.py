"""The pictures of a Panel's forecasts and of its backtest."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from analogon._data.inputs import Floats
from analogon._extras import require
from analogon._plots import literal
from analogon._plots.forecast import space_dates

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure


class Drawn(NamedTuple):
    """One series. A forecast is its times, and a row for each with the mean and the quantiles."""

    title: str
    observed: tuple[Any, Floats]
    forecasts: list[tuple[Any, Floats]]


def _draw(series: Drawn, ax: Axes) -> None:
    ax.plot(*series.observed, color="0.15", linewidth=1, label="observed")
    for number, (times, values) in enumerate(series.forecasts):
        label, marker = "forecast" if number == 0 else None, "o" if len(times) == 1 else ""
        ax.plot(
            times, values[:, 0], color="C0", linewidth=1.5, marker=marker, markersize=3, label=label
        )
        band = values[:, 1:].min(axis=1), values[:, 1:].max(axis=1)
        ax.fill_between(times, *band, color="C0", alpha=0.2, linewidth=0)
    ax.set_title(literal(series.title), fontsize="medium", loc="left")
    ax.spines[["top", "right"]].set_visible(False)
    if np.asarray(series.observed[0]).dtype.kind == "M":
        space_dates(ax)


def side_by_side(drawn: Sequence[Drawn], title: str) -> Figure:
    """In up to three columns."""
    columns = 1 if len(drawn) < 4 else 2 if len(drawn) < 9 else 3
    rows = -(-len(drawn) // columns)
    figure: Figure = require("matplotlib.pyplot", "plot").figure(
        figsize=(5 + 4 * columns, 0.6 + 2.3 * rows), layout="constrained"
    )
    figure.suptitle(title)
    for place, series in enumerate(drawn, 1):
        _draw(series, figure.add_subplot(rows, columns, place))
    figure.axes[0].legend(frameon=False, ncols=2)
    return figure


def best_and_worst(best: Sequence[Drawn], worst: Sequence[Drawn]) -> Figure:
    """A column for each."""
    figure: Figure = require("matplotlib.pyplot", "plot").figure(
        figsize=(13, 0.6 + 2.3 * len(best)), layout="constrained"
    )
    columns = {name: drawn for name, drawn in {"Best": best, "Worst": worst}.items() if drawn}
    parts: Any = figure.subfigures(1, len(columns), squeeze=False)
    for part, (heading, column) in zip(parts[0], columns.items(), strict=True):
        part.suptitle(heading, fontweight="bold")
        for place, series in enumerate(column, 1):
            _draw(series, part.add_subplot(len(best), 1, place))
    lines = figure.axes[0].get_legend_handles_labels()
    figure.legend(*lines, loc="outside lower center", frameon=False, ncols=2)
    return figure
