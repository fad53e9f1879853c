"""The result of a portfolio's run."""

from __future__ import annotations

from collections.abc import Hashable, Mapping, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from analogon import _core
from analogon._data.batch import Plan
from analogon._data.errors import Message
from analogon._data.inputs import Floats, Integers
from analogon._data.outputs import Layout
from analogon._portfolio.arguments import checked_fee
from analogon._portfolio.performance import YARDSTICKS, Performance, Terms, exp, periods_text

if TYPE_CHECKING:
    from matplotlib.axes import Axes

TRADING_DAYS = 252
_COST, _GROWTH, _TURNOVER = range(3)
_MICROSECONDS_A_YEAR = 365.25 * 86400e6


class Periods(NamedTuple):
    """What the core records, with a row per period."""

    weights: Floats
    decisions: Floats
    relatives: Floats
    standings: NDArray[np.uint8]
    entries: Floats  # the cost, the growth before it, the turnover and the late account's factor
    log_wealth: Floats


def year_of(instants: Integers) -> float | None:
    """The rows to a year, by their dates, if there are two."""
    if len(instants) < 2:
        return None
    return (len(instants) - 1) * _MICROSECONDS_A_YEAR / (int(instants[-1]) - int(instants[0]))


class Backtest(Performance):
    """A row for each period of a run. One that the model had seen before is NaN, and in no figure.

    Wealth counts from a capital of 1 at the model's first period, so a later run opens with the
    `capital` that the earlier ones left. The figures describe this run alone, and `since_start` has
    them for all the model's runs together, which is what the summary shows.
    """

    def __init__(
        self,
        periods: Periods,
        layout: Layout,
        terms: Terms,
        *,
        repeated: int,
        fees: Floats,
        stocks: int,
        log_capital: float,
        since_start: Performance,
    ) -> None:
        super().__init__({"periods": len(periods.entries)}, log_capital, terms)
        self._periods, self._layout, self._plan = periods, layout, Plan((), repeated)
        self._fees, self._stocks = fees, stocks
        self.since_start = since_start

    def _series(self, values: Floats, name: str) -> Any:
        return self._layout.series(self._plan.pick(values.copy()), name)

    def _table(self, values: Floats, names: Sequence[Hashable] | None) -> Any:
        return self._layout.table(self._plan.pick(values.copy()), names)

    # A row per period.

    @cached_property
    def weights(self) -> Any:
        """Row t is held during period t, and was chosen before it."""
        return self._table(self._periods.weights, self.assets)

    @cached_property
    def decisions(self) -> Any:
        """Row t is what `predict()` gave before period t. Without a delay, that is `weights`."""
        return self._table(self._periods.decisions, self.assets)

    @cached_property
    def relatives(self) -> Any:
        """Each price over the one before, as the model read them: 1 where there was no quote."""
        return self._table(self._periods.relatives, self.assets)

    @cached_property
    def wealth(self) -> Any:
        """After each period and its fees."""
        return self._series(exp(self._periods.log_wealth), "wealth")

    @cached_property
    def log_wealth(self) -> Any:
        """The logarithm of `wealth`, which does not overflow."""
        return self._series(self._periods.log_wealth, "log_wealth")

    @cached_property
    def turnover(self) -> Any:
        """What was bought plus what was sold, over wealth: 2 is a complete change."""
        return self._series(self._periods.entries[:, _TURNOVER], "turnover")

    @cached_property
    def fees(self) -> Any:
        """The money paid in each period."""
        before = np.concatenate([[self._log_capital], self._periods.log_wealth])[:-1]
        cost = self._periods.entries[:, _COST]
        return self._series(cost * np.where(cost > 0, exp(before), 0.0), "fees")

    @cached_property
    def yardstick_wealth(self) -> Any:
        """A column for each of `yardsticks`."""
        return self._table(exp(self._yardstick_logs), YARDSTICKS)

    @property
    def times(self) -> Any:
        """When each period ended, or None."""
        return self._layout.times

    # Figures.

    @property
    def final_wealth(self) -> float:
        """After the last period."""
        return float(exp(self._periods.log_wealth[-1])) if self.periods else self.capital

    def wealth_at(self, fee: float) -> float:
        """The final wealth if these same trades had paid another fee, the same for every asset."""
        entries = self._periods.entries
        with np.errstate(divide="ignore"):
            logs = np.log(entries[:, _GROWTH] * (1 - checked_fee(fee) * entries[:, _TURNOVER]))
        return float(exp(self._log_capital + logs.sum()))

    # Reports.

    @property
    def this_run(self) -> Performance:
        """The figures of this run alone, to print."""
        return Performance(self._figures(), self._log_capital, self._terms)

    def to_dict(self) -> dict[str, Any]:
        """The figures as plain values for JSON, with None for one that is infinite."""
        return super().to_dict() | {"since_start": self.since_start.to_dict()}

    def summary(self) -> str:
        """The figures since the model's start, as text."""
        if self.since_start.periods == self.periods:
            return super().summary()
        change = f"from {self.capital:.4g} to {self.final_wealth:.4g}"
        own = f"\n{'This run':<17}{periods_text(self.periods)}, {change}"
        return Message(self.since_start.summary(), own)

    def plot(self, ax: Axes | None = None) -> Axes:
        """Wealth against the yardsticks, then over buy-and-hold's, and then the holdings."""
        from analogon._plots.portfolio import plot_backtest

        periods = self._periods
        with np.errstate(divide="ignore"):
            late = self._log_capital + np.log(periods.entries[:, -1]).cumsum()
        logs = np.column_stack([periods.log_wealth, self._yardstick_logs, late])
        times = self._layout.after(self._plan.repeated).times
        return plot_backtest(times, logs, periods.weights, self.assets, self.fee, ax)

    # Worked out when first needed.

    @cached_property
    def _review(self) -> tuple[dict[str, Any], list[Floats]]:
        periods = self._periods
        return _core.portfolio.yardsticks(
            periods.relatives, periods.standings, self._stocks, self._fees, periods.entries
        )

    def _figures(self) -> Mapping[str, Any]:
        return self._review[0]

    @property
    def _yardstick_logs(self) -> Floats:
        return self._log_capital + np.column_stack(self._review[1])
