"""Trades in whole shares."""

from __future__ import annotations

from collections.abc import Hashable
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from analogon._core.portfolio import Portfolio as Core
from analogon._data.errors import InputError
from analogon._data.inputs import Columns, Floats
from analogon._portfolio.arguments import by_name, number, read_amounts


@dataclass(frozen=True, repr=False, eq=False)
class Orders:
    """What to trade, and what is then held.

    Attributes:
        trades: The shares of each asset to buy; negative to sell.
        shares: Those held afterwards.
        cash: What is left, after the fees. It is never negative.
        fees: In money, at the model's fee.
    """

    trades: Any
    shares: Any
    cash: float
    fees: float
    _lines: list[tuple[Hashable, float, float]] = field(kw_only=True)  # name, shares and price

    def __repr__(self) -> str:
        lines = [
            f"{'Buy' if shares > 0 else 'Sell':<4} {abs(shares):>10,.10g} of {name!r} at {price:g}"
            for name, shares, price in sorted(self._lines, key=lambda line: line[1] > 0)
        ]
        left = f"Fees {self.fees:,.2f}; cash left {self.cash:,.2f}."
        return "\n".join([*(lines or ["No trade."]), left])


def orders_of(
    core: Core,
    columns: Columns,
    style: str | None,
    *,
    shares: Any,
    prices: Any,
    cash: Any,
    lot: Any,
    min_trade: Any,
) -> Orders:
    """Checks the positions, and asks the core for the trades."""
    held = read_amounts(shares, "shares", columns)
    quoted = read_amounts(prices, "prices", columns, absent=np.nan)
    names = columns.names or range(columns.count)
    for place in np.flatnonzero(~(quoted > 0)).tolist():
        if quoted[place] == 0 or held[place] > 0 or core.trading(place):
            raise InputError(
                "prices",
                f"has no price above 0 for {names[place]!r}, which is held or can be "
                "bought; give its last price",
            )
    trades: Floats
    trades, fees, left = core.orders(
        held,
        quoted,
        number("cash", cash, 0, 1e100, "an amount of money, 0 or more"),
        number("lot", lot, 1e-12, 1e12, "a number of shares above 0, such as 1 or 100"),
        number("min_trade", min_trade, 0, 1e100, "an amount of money, 0 or more"),
    )
    return Orders(
        by_name(trades, columns.names, style, "trade"),
        by_name(np.maximum(held + trades, 0), columns.names, style, "shares"),
        left,
        fees,
        _lines=[(names[j], trades[j], quoted[j]) for j in np.flatnonzero(trades).tolist()],
    )
