"""Pictures of results, a module per area. matplotlib is imported only when one is drawn."""

from __future__ import annotations

from typing import TYPE_CHECKING

from analogon._extras import require

if TYPE_CHECKING:
    from matplotlib.axes import Axes


def axes(ax: Axes | None) -> Axes:
    """The caller's axes, or those of a new figure."""
    if ax is not None:
        return ax
    fresh: Axes = require("matplotlib.pyplot", "plot").subplots(
        figsize=(9, 4.5), layout="constrained"
    )[1]
    fresh.spines[["top", "right"]].set_visible(False)
    return fresh


def literal(name: object) -> str:
    """A user's name as a label: matplotlib reads $...$ as a formula and hides a leading _."""
    text = str(name).replace("$", r"\$")
    return f" {text}" if text.startswith("_") else text
