"""Why a portfolio holds what it does."""

from __future__ import annotations

from collections.abc import Hashable
from typing import TYPE_CHECKING, Any

import numpy as np

from analogon._data.inputs import Floats, Integers
from analogon._data.outputs import moment_name
from analogon._portfolio.arguments import by_name
from analogon._portfolio.performance import exp
from analogon._portfolio.solver import largest_weights

if TYPE_CHECKING:
    from matplotlib.axes import Axes


class PortfolioExplanation:
    """The experts behind the next weights, and the past periods that one of them matched.

    Attributes:
        weights: What `predict()` returns.
        assets: Their names, or None.
        experts: Each expert's name. The next four follow this order.
        expert_weights, expert_priors: Each one's share of the mixture now, and at the start.
        expert_wealth: After its own fees, from a capital of 1.
        proposals: (experts, assets): what each would hold.
        expert: The name of the one whose matches follow.
        rows, times: The periods that followed a past like the present, as numbers of rows sent to
            the model and as their times (None without times). Nearest first; for a partition or
            pooled expert, latest first.
        followed: (matches, assets): their relatives. A pooled expert matches one asset at a time,
            so its rows are NaN but for an asset that then stood where its largest holding does now.
    """

    def __init__(
        self,
        *,
        weights: Floats,
        assets: tuple[Hashable, ...] | None,
        style: str | None,
        experts: tuple[str, ...],
        priors: Floats,
        shares: Floats,
        log_wealth: Floats,
        proposals: Floats,
        chosen: int,
        rows: Integers,
        times: list[Any] | None,
        followed: Floats,
    ) -> None:
        self._values, self._chosen = weights, chosen
        self.weights = by_name(weights, assets, style, "weight")
        self.assets = assets
        self.experts = experts
        self.expert_weights = shares
        self.expert_priors = priors
        self.expert_wealth: Floats = exp(log_wealth)
        self.proposals = proposals
        self.expert = experts[chosen]
        self.rows = rows
        self.times = times
        self.followed = followed

    def __repr__(self) -> str:
        return self.summary()

    def summary(self, first_row: int = 0) -> str:
        """As text. Rows without a time are counted from `first_row`."""
        lines = [f"Hold {largest_weights(self._values, self.assets)}."]
        for e in np.argsort(-self.expert_weights, kind="stable")[:3]:
            holds = largest_weights(self.proposals[e], self.assets, 3)
            lines.append(f"  {self.expert_weights[e]:6.1%}  {self.experts[e]}: {holds}")
        moments = list(map(moment_name, self.rows[:5] + first_row, self.times or [None] * 5))
        listed = f": {', '.join(moments)}{', ...' if len(self.rows) > 5 else ''}" if moments else ""
        return "\n".join([*lines, f"{len(self.rows)} precedents of '{self.expert}'{listed}"])

    def plot(self, ax: Axes | None = None) -> Axes:
        """What the expert's present holdings returned after each of its precedents."""
        from analogon._plots.portfolio import plot_precedents

        dated = self.times is not None and None not in self.times
        moments = self.times if dated else self.rows
        return plot_precedents(
            moments, self.followed, self.proposals[self._chosen], self.expert, ax
        )
