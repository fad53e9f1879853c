"""Pictures of portfolios."""

from __future__ import annotations

from collections.abc import Hashable, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from analogon._data.inputs import Floats
from analogon._data.timestamps import INTEGERS, read_timestamps
from analogon._plots import axes, literal
from analogon._portfolio.arguments import Fee, fee_text

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_LINES = (
    ("portfolio", "C0", "-", 2.0),
    ("buy-and-hold", "black", "-", 1.2),
    ("best asset, in hindsight", "C1", ":", 1.2),
    ("equal weights", "0.55", "-", 1.2),
    ("best constant, in hindsight", "C2", "--", 1.2),
    ("a period late", "C3", "-", 1.0),
)
_NAMED_HOLDINGS = 7
_MOST_BARS = 300
_LARGEST_LOG = 300.0  # matplotlib's logarithmic axis overflows not far beyond e^700


def _label(names: Sequence[Hashable] | None, place: int) -> str:
    return literal(names[place]) if names else f"asset {place}"


def _abscissa(times: Any, rows: int) -> Any:
    if times is None or not rows:
        return np.arange(1, rows + 1)
    timestamps = read_timestamps(times)
    return (
        timestamps.local_times
        if timestamps.clock.kind == INTEGERS.kind
        else timestamps.local_times.view("M8[us]")
    )


def plot_backtest(
    times: Any,
    log_wealth: Floats,
    weights: Floats,
    names: Sequence[Hashable] | None,
    fee: Fee,
    ax: Axes | None,
) -> Axes:
    """`log_wealth` has the portfolio's column, the yardsticks', and the late account's."""
    ax = axes(ax)
    x = _abscissa(times, len(weights))
    logs = np.where(np.isfinite(log_wealth), log_wealth, np.nan)  # a ruined line ends
    _plot_lines(ax, x, logs, _LINES, "wealth")
    ax.set_title(f"Wealth with {fee_text(fee).removesuffix(' (fee=0)')}")
    ax.legend(frameon=False, fontsize="small", loc="upper left", ncols=3, borderaxespad=0.1)
    ax.margins(x=0)
    low, high = ax.transScale.transform([(0, end) for end in ax.get_ylim()])[:, 1]
    ax.set_ylim(top=ax.transScale.inverted().transform((0, high + (high - low) / 4))[1])  # legend
    ax.tick_params(labelbottom=False)
    middle, below = _beneath(ax)
    compared = [0, 1, -1]
    ratios = logs[:, compared] - logs[:, [1]]
    _plot_lines(middle, x, ratios, [_LINES[i] for i in compared], "over\nbuy-and-hold")
    middle.tick_params(labelbottom=False)
    below.set_xlabel("period" if times is None else "")
    if len(weights):
        _plot_holdings(below, x, weights, names)
    return ax


def _plot_lines(ax: Axes, x: Any, logs: Floats, lines: Sequence[Any], title: str) -> None:
    huge = bool((np.abs(logs) > _LARGEST_LOG).any())
    for column, (label, colour, style, width) in zip(logs.T, lines, strict=True):
        y = column / np.log(10) if huge else np.exp(np.round(column, 12))
        ax.plot(x, y, style, color=colour, linewidth=width, label=label)
    if not huge and np.isfinite(logs).any():
        _choose_scale(ax, np.nanmax(logs) - np.nanmin(logs))
    ax.set_ylabel(f"log10 of {title}" if huge else title)


def _choose_scale(ax: Axes, log_range: float) -> None:
    """A logarithmic axis labels only powers of ten, which a narrow range may not hold."""
    from matplotlib.ticker import LogLocator, NullFormatter

    if log_range < np.log(10):
        ax.ticklabel_format(axis="y", useOffset=False)
        return
    ax.set_yscale("log")
    if log_range < np.log(1000):
        ax.yaxis.set_major_locator(LogLocator(subs=(1, 2, 5)))
        ax.yaxis.set_major_formatter("{x:g}")
        ax.yaxis.set_minor_formatter(NullFormatter())


def _beneath(ax: Axes) -> list[Axes]:
    """Two new axes in the lower half of these axes' place."""
    place = ax.get_subplotspec()
    if place is None:
        return [ax.inset_axes((0, bottom, 1, 0.4), sharex=ax) for bottom in (-0.46, -0.92)]
    rows = place.subgridspec(3, 1, height_ratios=(2, 1, 1), hspace=0.06)
    ax.set_subplotspec(rows[0])
    added: list[Axes] = [ax.figure.add_subplot(rows[i], sharex=ax) for i in (1, 2)]
    for below in added:
        below.margins(x=0)
        for side, spine in ax.spines.items():
            below.spines[side].set_visible(spine.get_visible())
    return added


def _plot_holdings(ax: Axes, x: Any, weights: Floats, names: Sequence[Hashable] | None) -> None:
    """The assets held most, averaged over stretches where periods are narrower than a pixel."""
    starts = np.arange(0, len(weights), -(-len(weights) // _MOST_BARS))
    means = np.add.reduceat(weights, starts) / np.diff([*starts, len(weights)])[:, np.newaxis]
    means = np.vstack([means, means[-1]])
    order = np.argsort(-means.sum(axis=0), kind="stable")
    named, others = order[:_NAMED_HOLDINGS], order[_NAMED_HOLDINGS:]
    layers = [means[:, place] for place in named]
    labels = [_label(names, place) for place in named]
    colours = [f"C{i}" for i in range(len(named))]
    if len(others):
        layers.append(means[:, others].sum(axis=1))
        labels.append(f"{len(others)} more")
        colours.append("0.85")
    ax.stackplot(x[[*starts, -1]], layers, labels=labels, colors=colours, step="post", linewidth=0)
    ax.set(ylim=(0, 1.35), yticks=(0, 0.5, 1), ylabel="holdings")  # the legend goes above 1
    ax.legend(
        frameon=False,
        fontsize="small",
        loc="upper left",
        ncols=len(labels),
        borderaxespad=0.1,
        handlelength=1,
        columnspacing=1,
    )


def plot_weights(weights: Floats, names: Sequence[Hashable] | None, ax: Axes | None) -> Axes:
    """A bar for each of the largest weights."""
    ax = axes(ax)
    held = [place for place in np.argsort(-weights, kind="stable")[:30] if weights[place] > 0]
    ax.barh(range(len(held)), weights[held], tick_label=[_label(names, place) for place in held])
    ax.invert_yaxis()
    ax.set(xlabel="weight", title="Log-optimal portfolio")
    return ax


def plot_precedents(
    moments: Any, followed: Floats, proposal: Floats, expert: str, ax: Axes | None
) -> Axes:
    """A point per precedent. One that is about a single asset shows that asset's return."""
    ax = axes(ax)
    whole = not np.isnan(followed).any()
    returns = 100 * ((followed - 1) @ proposal if whole else np.nansum(followed - 1, axis=1))
    ax.axhline(0, color="0.6", linewidth=0.8)
    ax.plot(moments, returns, "o", markersize=4, alpha=0.6, label="precedent")
    if len(returns):
        ax.axhline(returns.mean(), color="C1", label=f"mean {returns.mean():.2f}%")
    ax.set_title(f"What followed the precedents of: {literal(expert)}")
    ax.set_ylabel("return of its present holdings (%)" if whole else "return of the like asset (%)")
    ax.legend(frameon=False)
    return ax
