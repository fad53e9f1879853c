"""Pictures of a Classifier's run and of its reasons."""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from analogon._plots import axes, literal
from analogon._plots.mix import positions

if TYPE_CHECKING:
    from matplotlib.axes import Axes

    from analogon._classifier.explanation import ClassifierExplanation

_POINTS = 1000
_STRETCHES = 15
_LAGS = 24
_COLOURS = ("C0", "C1", "C2", "C3", "C4", "C5", "C6", "C8", "C9")  # C7 is grey, for the others


def errors_over_time(
    mistakes: Mapping[str, NDArray[np.bool_]], rows: NDArray[Any], times: Any, ax: Axes | None
) -> Axes:
    """The share of mistakes in a trailing twentieth of the run. The first line is the model's."""
    ax = axes(ax)
    span = min(max(len(rows) // 20, 10), len(rows))
    ax.set(ylabel=f"error rate of the last {span:,} rows", xlabel="row" if times is None else None)
    if not len(rows):
        return ax
    x = positions(rows, times)
    ends = np.unique(np.linspace(span, len(rows), _POINTS).astype(int))
    for (name, wrong), colour in zip(mistakes.items(), ("C0", "0.6", "C1"), strict=True):
        sums = np.concatenate([[0], np.cumsum(wrong)])
        rates = (sums[ends] - sums[ends - span]) / span
        label = f"{name}: {wrong.mean():.1%}"
        ax.plot(x[ends - 1], rates, color=colour, label=label, zorder=3 if colour == "C0" else 2)
    ax.set_ylim(bottom=0)
    ax.margins(x=0)
    ax.legend(
        loc="lower left",
        bbox_to_anchor=(0, 1),
        ncols=3,
        frameon=False,
        columnspacing=1,
        handlelength=1,
    )
    return ax


def driver_bars(why: ClassifierExplanation, ax: Axes | None) -> Axes:
    """What each input adds to the prediction, the largest on top, and how the like rows ended."""
    ax = axes(ax)
    names, effects = zip(*why.strong_drivers()[:_STRETCHES][::-1], strict=True)
    ax.barh(range(len(names)), effects, 0.6, color=["C0" if e > 0 else "C1" for e in effects])
    ax.set_yticks(range(len(names)), list(map(literal, names)))
    ax.axvline(0, color="black", linewidth=1)
    label, chance = literal(why.prediction), why.probabilities[why.prediction]
    ax.set_xlabel(f"added to the log odds of {label}")
    same, rows = why.followed.get(why.prediction, 0), sum(why.followed.values())
    ax.set_title(f"Prediction {label} ({chance:.0%}), as in {same} of {rows} like rows", loc="left")
    return ax


def matched_stretches(why: ClassifierExplanation, ax: Axes | None) -> Axes:
    """A line of labels for the present and for each match, faint outside the matched window."""
    ax = axes(ax)
    moments = why.moments[:_STRETCHES]
    lines = [(*why.before, why.prediction), *((*m.before, m.label) for m in moments)]
    cells = [
        (lag, -place, label)
        for place, line in enumerate(lines)
        for lag, label in enumerate(line[-_LAGS - 1 :], 1 - len(line[-_LAGS - 1 :]))
        if label is not None
    ]
    # What followed gets a colour first.
    ranked = Counter(label for lag, _, label in cells for _ in range(1 if lag else len(cells)))
    colours = {label: c for (label, _), c in zip(ranked.most_common(), _COLOURS, strict=False)}
    lettered = all(len(str(label)) <= 4 for label in ranked)
    for lag, y, label in cells:
        alpha = 0.85 if lag >= -why.window else 0.25
        ax.barh(y, 0.92, 0.86, lag - 0.46, color=colours.get(label, "C7"), alpha=alpha)
        if lettered:
            ax.text(lag, y, literal(label).strip(), ha="center", va="center", fontsize="small")
    if not lettered:
        for label, colour in colours.items():
            ax.fill([], [], color=colour, alpha=0.85, label=literal(label))
        ax.legend(loc="upper left", bbox_to_anchor=(1, 1), frameon=False)
    names = [f"row {m.row:,}" if m.time is None else str(m.time) for m in moments]
    ax.set_yticks(-np.arange(len(lines)), ["now", *(n.removesuffix(" 00:00:00") for n in names)])
    ax.axvline(-0.5, color="black", linewidth=1)
    ax.axhline(-0.5, color="black", linewidth=1)
    ax.margins(0.01)
    ax.set_xlabel("rows before; at 0, the prediction and what followed")
    chance = why.probabilities.get(why.prediction, 0)
    source = "" if why.matcher is None else f"; matches of: {why.matcher}"
    ax.set_title(f"Prediction {literal(why.prediction)} ({chance:.0%}){source}", loc="left")
    return ax
