"""The result of a portfolio's run."""

from __future__ import annotations

from collections.abc import Hashable, Sequence
from functools import cached_property
from math import inf, isfinite, sqrt
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from analogon import _core
from analogon._data.batch import Plan
from analogon._data.inputs import Floats, Integers
from analogon._data.outputs import Layout
from analogon._portfolio.arguments import checked_fee

if TYPE_CHECKING:
    from matplotlib.axes import Axes

YARDSTICKS = ("buy_and_hold", "best_asset", "equal_weights", "best_constant")  # the core's order
TRADING_DAYS = 252
_MICROSECONDS_A_YEAR = 365.25 * 86400e6


class Periods(NamedTuple):
    """What the core records, with a row per period."""

    weights: Floats
    relatives: Floats
    standings: NDArray[np.uint8]
    turnover: Floats
    log_wealth: Floats


def exp(logarithm: Any) -> Any:
    """The exponential, which is infinite where a float cannot hold it."""
    with np.errstate(over="ignore"):
        return np.exp(logarithm)


def year_of(instants: Integers) -> float:
    """The rows to a year, by their dates."""
    if len(instants) < 2:
        return TRADING_DAYS
    return (len(instants) - 1) * _MICROSECONDS_A_YEAR / (int(instants[-1]) - int(instants[0]))


class Backtest:
    """A row for each period of a run. One that the model had seen before is NaN, and in no figure.

    Wealth counts from a capital of 1 at the model's first period, so a later run opens with the
    `capital` that the earlier ones left. The yardsticks start afresh from that capital, and pay
    the same fee. The other figures describe this run alone.
    """

    def __init__(
        self,
        periods: Periods,
        layout: Layout,
        assets: tuple[Hashable, ...] | None,
        *,
        repeated: int,
        fee: float,
        cash_return: float | None,
        log_capital: float,
        periods_per_year: float,
    ) -> None:
        self._periods, self._layout, self._plan = periods, layout, Plan((), repeated)
        self._cash_return, self._log_capital = cash_return, log_capital
        self.assets = assets
        self.fee = fee
        self.periods_per_year = float(periods_per_year)
        self.periods = len(periods.turnover)  # those traded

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
        return self._series(self._periods.turnover, "turnover")

    @cached_property
    def fees(self) -> Any:
        """The money paid in each period."""
        return self._series(self._fees, "fees")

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
    def capital(self) -> float:
        """The wealth that the run opened with."""
        return float(exp(self._log_capital))

    @property
    def final_wealth(self) -> float:
        """After the last period."""
        return self._final(self._periods.log_wealth)

    @property
    def fees_paid(self) -> float:
        """In all, in the units of wealth."""
        return float(self._fees.sum())

    @property
    def growth_rate(self) -> float:
        """The logarithm of wealth gained, per period."""
        return float(self._path[-1] / self.periods) if self.periods else 0.0

    @property
    def annual_return(self) -> float:
        """Compounded, after fees."""
        return float(exp(self.growth_rate * self.periods_per_year) - 1)

    @property
    def volatility(self) -> float:
        """The standard deviation of the periods' returns, scaled to a year."""
        return self._path_figures[1] * sqrt(self.periods_per_year)

    @property
    def sharpe(self) -> float:
        """The mean return over that of cash, per unit of volatility; 0 if returns never vary."""
        excess = (self._path_figures[0] - (self._cash_return or 0)) * self.periods_per_year
        return excess / self.volatility if self._path_figures[1] > 1e-12 else 0.0

    @property
    def drawdown(self) -> float:
        """The deepest fall from a peak, as a fraction of it."""
        return self._path_figures[2]

    @property
    def yardsticks(self) -> dict[str, float]:
        """The final wealth of buy_and_hold, best_asset, equal_weights and best_constant.

        The two best are chosen in hindsight, so nobody could have held them.
        """
        return {name: self._final(self._yardstick_logs[:, i]) for i, name in enumerate(YARDSTICKS)}

    @property
    def best_asset(self) -> Hashable:
        """The name, or number, of the asset that ended highest."""
        place = self._yardstick_trades[1]
        return self.assets[place] if self.assets else place

    @cached_property
    def break_even_fee(self) -> float:
        """The fee at which these same trades would end level with buy-and-hold.

        It is 0 if they do not beat it even for free, and infinite if they do at any fee.
        """
        return _core.portfolio.break_even_fee(*self._trades, *self._yardstick_trades[0][0])

    def wealth_at(self, fee: float) -> float:
        """The final wealth if these same trades had paid another fee."""
        path = _core.portfolio.log_wealth(*self._trades, checked_fee(fee))
        return self._final(self._log_capital + path)

    # Reports.

    def to_dict(self) -> dict[str, Any]:
        """The figures as plain values for JSON, with None for one that is infinite."""
        names = "fee periods_per_year capital final_wealth growth_rate annual_return volatility"
        names += " sharpe drawdown mean_turnover fees_paid break_even_fee"
        return {
            "periods": self.periods,
            "assets": self._periods.weights.shape[1],
            **{name: _finite(getattr(self, name)) for name in names.split()},
            "yardsticks": {name: _finite(value) for name, value in self.yardsticks.items()},
            "best_asset": str(self.best_asset),
        }

    @property
    def mean_turnover(self) -> float:
        """Per period."""
        return float(self._periods.turnover.mean()) if self.periods else 0.0

    def summary(self) -> str:
        """The figures as text."""
        even, marks = self.break_even_fee, self.yardsticks
        verdict = {0: "none: it does not beat buy-and-hold even for free", inf: "any"}
        year = f"{self.periods_per_year:.4g} periods a year"
        lines = {
            "Final wealth": f"{self.final_wealth:.4g} from {self.capital:.4g}",
            "  buy-and-hold": f"{marks['buy_and_hold']:.4g}",
            "  equal weights": f"{marks['equal_weights']:.4g}",
            "  best asset": f"{marks['best_asset']:.4g} ({self.best_asset!r}, in hindsight)",
            "  best constant": f"{marks['best_constant']:.4g} (in hindsight)",
            "Growth rate": f"{self.growth_rate:.3g} a period",
            "Annual return": f"{_percent(self.annual_return)} ({year})",
            "Volatility": f"{_percent(self.volatility)} a year",
            "Sharpe ratio": f"{self.sharpe:.2f}",
            "Drawdown": _percent(self.drawdown),
            "Turnover": f"{self.mean_turnover:.3g} a period",
            "Fees paid": f"{self.fees_paid:.4g}",
            "Break-even fee": verdict.get(even, f"{_percent(even)} against buy-and-hold"),
        }
        fee = f"a fee of {_percent(self.fee)} on each trade" if self.fee else "no fee (fee=0)"
        title = (
            f"Backtest of {self.periods:,} periods, {self._periods.weights.shape[1]} assets, {fee}"
        )
        return "\n".join([title, *(f"{name:<17}{value}" for name, value in lines.items())])

    __repr__ = summary

    def plot(self, ax: Axes | None = None) -> Axes:
        """Wealth against the yardsticks, with the holdings beneath."""
        from analogon._plots.portfolio import plot_backtest

        logs = np.column_stack([self._periods.log_wealth, self._yardstick_logs])
        times = self._layout.after(self._plan.repeated).times
        return plot_backtest(times, logs, self._periods.weights, self.assets, self.fee, ax)

    # Worked out when first needed.

    def _final(self, log_wealth: Floats) -> float:
        return float(exp(log_wealth[-1])) if self.periods else self.capital

    @cached_property
    def _fees(self) -> Floats:
        before = np.concatenate([[self._log_capital], self._periods.log_wealth])[:-1]
        share = self.fee * self._periods.turnover
        return share * np.where(share > 0, exp(before), 0.0)

    @cached_property
    def _trades(self) -> tuple[Floats, Floats]:
        periods = self._periods
        return periods.turnover, _core.portfolio.growths(periods.weights, periods.relatives)

    @cached_property
    def _path(self) -> Floats:
        return _core.portfolio.log_wealth(*self._trades, self.fee)

    @cached_property
    def _path_figures(self) -> tuple[float, float, float]:
        return _core.portfolio.path_figures(self._path)

    @cached_property
    def _yardstick_trades(self) -> tuple[list[tuple[Floats, Floats]], int]:
        periods = self._periods
        stocks = periods.weights.shape[1] - (self._cash_return is not None)
        return _core.portfolio.yardsticks(periods.relatives, periods.standings, stocks)

    @cached_property
    def _yardstick_logs(self) -> Floats:
        paths = [_core.portfolio.log_wealth(*each, self.fee) for each in self._yardstick_trades[0]]
        return self._log_capital + np.column_stack(paths)


def _finite(value: float) -> float | None:
    return value if isfinite(value) else None


def _percent(fraction: float) -> str:
    return f"{100 * fraction:.3g}%" if abs(fraction) < 1 else f"{100 * fraction:.5g}%"
