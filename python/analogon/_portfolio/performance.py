"""The figures of a portfolio over a stretch of periods."""

from __future__ import annotations

from collections.abc import Hashable, Mapping
from math import erfc, expm1, inf, isfinite, sqrt
from typing import Any, NamedTuple

import numpy as np

from analogon._data.errors import Message
from analogon._portfolio.arguments import Fee, fee_text

YARDSTICKS = ("buy_and_hold", "best_asset", "equal_weights", "best_constant")  # the core's order
_Z = 1.959963984540054  # 95% of a normal variable lies within this of 0
_FIGURES = (
    "periods_per_year capital final_wealth growth_rate annual_return volatility sharpe drawdown "
    "mean_turnover fees_paid break_even_fee late_wealth excess_return p_value"
)


class Risk(NamedTuple):
    """As the figures of the same names in `Performance`."""

    volatility: float
    sharpe: float
    drawdown: float


class Terms(NamedTuple):
    """The assets, fee, delay and length of year that a report states."""

    assets: tuple[Hashable, ...] | None
    width: int  # the number of assets
    fee: Fee
    delay: int
    periods_per_year: float


def exp(logarithm: Any) -> Any:
    """The exponential, which is infinite where a float cannot hold it."""
    with np.errstate(over="ignore"):
        return np.exp(logarithm)


class Performance:
    """Return, risk and the comparison with the yardsticks, over `periods` periods.

    The yardsticks start from the same `capital`, and pay the same fee.
    """

    def __init__(self, ledger: Mapping[str, Any], log_capital: float, terms: Terms) -> None:
        self._ledger, self._log_capital, self._terms = ledger, log_capital, terms
        self.periods: int = ledger["periods"]
        self.assets = terms.assets
        self.fee = terms.fee
        self.periods_per_year = terms.periods_per_year

    def _figures(self) -> Mapping[str, Any]:
        """See `figures_of` in the bindings."""
        return self._ledger

    def _wealth(self, path: str) -> float:
        return float(exp(self._log_capital + self._figures()["paths"][path][0]))

    def _risk(self, path: str) -> Risk:
        _, mean, squares, deepest = self._figures()["paths"][path]
        deviation, root = sqrt(squares / max(self.periods - 1, 1)), sqrt(self.periods_per_year)
        sharpe = (mean - self._figures()["cash_return"]) / deviation if deviation > 1e-12 else 0.0
        return Risk(deviation * root, sharpe * root, -expm1(-deepest))

    def _yearly(self, growth_rate: float) -> float:
        return float(exp(growth_rate * self.periods_per_year) - 1)

    @property
    def capital(self) -> float:
        """The wealth that the periods opened with."""
        return float(exp(self._log_capital))

    @property
    def final_wealth(self) -> float:
        """After the last period."""
        return self._wealth("portfolio")

    @property
    def late_wealth(self) -> float:
        """The final wealth if every order but the first had been filled one period later."""
        return self._wealth("late")

    @property
    def fees_paid(self) -> float:
        """In all, in the units of wealth."""
        paid: float = self._figures()["fees_paid"]
        return paid and self.capital and paid * self.capital

    @property
    def mean_turnover(self) -> float:
        """The share of wealth traded in a period, on average."""
        return float(self._figures()["turnover"] / max(self.periods, 1))

    @property
    def growth_rate(self) -> float:
        """The logarithm of wealth gained, per period."""
        return float(self._figures()["paths"]["portfolio"][0] / max(self.periods, 1))

    @property
    def annual_return(self) -> float:
        """Compounded, after fees."""
        return self._yearly(self.growth_rate)

    @property
    def volatility(self) -> float:
        """The standard deviation of the periods' returns, scaled to a year."""
        return self._risk("portfolio").volatility

    @property
    def sharpe(self) -> float:
        """The mean return over that of cash, per unit of volatility; 0 if returns never vary."""
        return self._risk("portfolio").sharpe

    @property
    def drawdown(self) -> float:
        """The deepest fall from a peak, as a fraction of it."""
        return self._risk("portfolio").drawdown

    # Luck. With e the log growth over buy-and-hold's in each period, sum(e) / sqrt(sum(e^2)) is
    # about normal if no edge exists, however the size of e changes with time.

    @property
    def excess_return(self) -> float:
        """The yearly growth of wealth over buy-and-hold's, compounded."""
        return self._yearly(self._figures()["excess"][0])

    @property
    def excess_interval(self) -> tuple[float, float]:
        """A 95% confidence interval for `excess_return`."""
        mean, squares = self._figures()["excess"]
        spare = self.periods - _Z**2
        reach = _Z * sqrt(squares / self.periods / spare) if spare > 0 else inf
        return self._yearly(mean - reach), self._yearly(mean + reach)

    @property
    def p_value(self) -> float:
        """The chance of so large an excess over buy-and-hold from luck alone. It is one-sided."""
        mean, squares = self._figures()["excess"]
        size = sqrt(squares + self.periods * mean**2)
        return erfc(self.periods * mean / size / sqrt(2)) / 2 if size > 1e-10 else 1.0

    @property
    def yardsticks(self) -> dict[str, float]:
        """The final wealth of buy_and_hold, best_asset, equal_weights and best_constant.

        The two best are chosen in hindsight, so nobody could have held them. Only a run has the
        last, which needs every period at once.
        """
        return {name: self._wealth(name) for name in YARDSTICKS if name in self._figures()["paths"]}

    @property
    def yardstick_risks(self) -> dict[str, Risk]:
        """The volatility, Sharpe ratio and drawdown of each of `yardsticks`."""
        return {name: self._risk(name) for name in self.yardsticks}

    @property
    def best_asset(self) -> Hashable:
        """The name, or number, of the asset that ended highest."""
        place: int = self._figures()["best_asset"]
        return self.assets[place] if self.assets else place

    @property
    def break_even_fee(self) -> float:
        """The one fee at which these same trades would end level with buy-and-hold.

        It is 0 if they do not beat it even for free, and infinite if they do at any fee.
        """
        return float(self._figures()["break_even_fee"])

    def to_dict(self) -> dict[str, Any]:
        """The figures as plain values for JSON, with None for one that is infinite."""
        named = isinstance(self.fee, dict)
        return {
            "periods": self.periods,
            "assets": self._terms.width,
            "fee": {str(name): fee for name, fee in self.fee.items()} if named else self.fee,  # type: ignore[union-attr]
            "delay": self._terms.delay,
            **{name: _finite(getattr(self, name)) for name in _FIGURES.split()},
            "excess_interval": [*map(_finite, self.excess_interval)],
            "yardsticks": {name: _finite(value) for name, value in self.yardsticks.items()},
            "yardstick_risks": {
                name: dict(zip(Risk._fields, map(_finite, risk), strict=True))
                for name, risk in self.yardstick_risks.items()
            },
            "best_asset": str(self.best_asset),
        }

    def summary(self) -> str:
        """The figures as text."""
        terms = self._terms
        title = f"Backtest of {periods_text(self.periods)}, {terms.width} assets, "
        delay = f", a delay of {periods_text(terms.delay)}" if terms.delay else ""
        lines = [f"{name:<17}{value}" for name, value in self._lines().items()]
        return Message(
            title, fee_text(self.fee), "\n".join([delay, *self._table_of_paths(), *lines])
        )

    def __repr__(self) -> str:
        return self.summary()

    def _table_of_paths(self) -> list[str]:
        rows = {
            "portfolio": ("Final wealth", f"from {self.capital:.4g}"),
            "late": ("  a period late", "the same orders"),
            "buy_and_hold": ("  buy-and-hold", ""),
            "equal_weights": ("  equal weights", ""),
            "best_asset": ("  best asset", f"{self.best_asset!r}, in hindsight"),
            "best_constant": ("  best constant", "in hindsight"),
        }
        lines = [f"{'':<28}Volatility  Sharpe  Drawdown"]
        for path, (label, note) in rows.items():
            if path in self._figures()["paths"]:
                volatility, sharpe, drawdown = self._risk(path)
                risk = f"{_percent(volatility):>10}{sharpe:>8.2f}{_percent(drawdown):>10}"
                lines.append(f"{label:<17}{self._wealth(path):<11.4g}{risk}  {note}".rstrip())
        return lines

    def _luck(self) -> str:
        if self.p_value >= 0.05:
            return "could well be luck" if self.excess_return > 0 else "no gain over buy-and-hold"
        tries = f"{1 / self.p_value:,.0f}" if self.p_value > 1e-4 else "over 10,000"
        return f"luck alone does this well once in {tries} tries"

    def _lines(self) -> dict[str, str]:
        year, even = f"{self.periods_per_year:.4g} periods a year", self.break_even_fee
        annual = f"{_percent(self.annual_return)} ({year})"
        low, high = map(_percent, self.excess_interval)
        excess = f"{_percent(self.excess_return)} a year over buy-and-hold (95%: {low} to {high})"
        if self.periods < max(self.periods_per_year / 12, 4):
            annual, excess = f"too soon to say ({year})", "too soon to say"
        verdict = {0: "none: it does not beat buy-and-hold even for free", inf: "any"}
        return {
            "Growth rate": f"{self.growth_rate:.3g} a period",
            "Annual return": annual,
            "Excess return": excess,
            "p-value": f"{self.p_value:.2g}: {self._luck()}",
            "Turnover": f"{self.mean_turnover:.3g} a period",
            "Fees paid": f"{self.fees_paid:.4g}",
            "Break-even fee": verdict.get(even, f"{_percent(even)} against buy-and-hold"),
        }


def periods_text(count: int) -> str:
    """Such as "1 period" or "1,000 periods"."""
    return f"{count:,} period{'s' * (count != 1)}"


def _finite(value: float) -> float | None:
    return value if isfinite(value) else None


def _percent(fraction: float) -> str:
    return f"{100 * fraction:.3g}%" if abs(fraction) < 1 else f"{100 * fraction:.5g}%"
