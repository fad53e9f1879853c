"""The best constant portfolio of a table of price relatives."""

from __future__ import annotations

from collections.abc import Hashable
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

import numpy as np

from analogon import _core
from analogon._data.errors import InputError
from analogon._data.inputs import Columns, Floats, read_table
from analogon._portfolio.arguments import NO_WEIGHTS, by_name, flag, number, read_weights, style_of

if TYPE_CHECKING:
    from matplotlib.axes import Axes


@dataclass(frozen=True, repr=False, eq=False)
class LogOptimal:
    """A solution, with its certificate."""

    weights: Any
    gap: float  # no portfolio's objective, per row, is better by more than this
    growth_rate: float  # the mean of log(weights . row)
    passes: int  # over the rows
    _values: Floats = field(kw_only=True)
    _names: tuple[Hashable, ...] | None = field(kw_only=True)

    def __repr__(self) -> str:
        return (
            f"LogOptimal({largest_weights(self._values, self._names)}; "
            f"growth_rate={self.growth_rate:.4g}, gap={self.gap:.1g})"
        )

    def plot(self, ax: Axes | None = None) -> Axes:
        """The weights held, largest first."""
        from analogon._plots.portfolio import plot_weights

        return plot_weights(self._values, self._names, ax)


def largest_weights(weights: Floats, names: tuple[Hashable, ...] | None, most: int = 5) -> str:
    """The largest weights as text, such as "'ibm' 60.0%, 'ge' 40.0%"."""
    held = [j for j in np.argsort(-weights, kind="stable").tolist() if weights[j] > 0]
    parts = [f"{repr(names[j]) if names else f'asset {j}'} {weights[j]:.1%}" for j in held[:most]]
    more = f" and {len(held) - most} more" if len(held) > most else ""
    return (", ".join(parts) or "nothing") + more


def log_optimal(
    relatives: Any,
    *,
    semi_log: bool = False,
    tolerance: float = 1e-9,
    start: Any = None,
    check: bool = True,
) -> LogOptimal:
    """The weights, not negative and summing to 1, that maximise the mean of log(weights . row).

    `relatives` has a row per period and a column per asset: each price over the one before. Zeros
    are allowed. Of assets that are equally good, the first is held.

    `semi_log` maximises the logarithm's second-order expansion about 1 instead. The solver stops
    when the gap is below `tolerance`. `start` takes earlier weights, to begin from. `check=False`
    accepts columns that wander as prices do.
    """
    table = read_table(relatives, "relatives")
    values = table.values
    if values.size and not values.min() >= 0:
        table.refuse(np.isnan(values), "give 1 for a period in which an asset had no quote")
        table.refuse(values < 0, "relatives are not negative; if these are returns, add 1")
    if flag("check", check) and _core.portfolio.wander_like_prices(values):
        raise InputError(
            "relatives",
            "look like prices: they wander from row to row; divide each row by the one "
            "before it, or pass check=False if they are right",
        )
    columns = Columns(values.shape[1], table.names)
    weights, gap, growth, passes = _core.portfolio.log_optimal(
        values,
        flag("semi_log", semi_log),
        number("tolerance", tolerance, 1e-14, 1, "a gap from 1e-14 to 1"),
        NO_WEIGHTS if start is None else read_weights(start, "start", columns),
    )
    named = by_name(weights, table.names, style_of(table, relatives), "weight")
    return LogOptimal(named, gap, growth, passes, _values=weights, _names=table.names)
