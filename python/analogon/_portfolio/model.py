"""The sequential portfolio."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict
from math import inf, nan
from typing import Any, Self

import numpy as np

from analogon._core.portfolio import Portfolio as Core
from analogon._data.errors import InputError
from analogon._data.inputs import (
    Columns,
    read_count,
)
from analogon._machine import thread_count
from analogon._portfolio.arguments import (
    NO_WEIGHTS,
    by_name,
    checked_fees,
    checked_rebalance,
    each_fee,
    fees_for,
    flag,
    number,
    read_weights,
)
from analogon._portfolio.explanation import PortfolioExplanation
from analogon._portfolio.grids import MarketGrid, expert_names, market_grids
from analogon._portfolio.orders import Orders, orders_of
from analogon._portfolio.performance import exp
from analogon._portfolio.trading import Trader
from analogon.experts import Grid
from analogon.rules import Exponential, Rule, checked_rule

BY_WEALTH = Exponential(rate=1.0)


class Portfolio(Trader):
    """Weights for the next period, from what followed the past periods that looked like this one.

    Args:
        experts: "auto", "fast" (a step's cost does not grow), "partition", "kernel", "nearest",
            "correlation", "olmar", "pamr", "eg", "ons", "universal", or grids from
            `analogon.experts`.
        fee: The fraction paid on every amount bought or sold; 0.001 is 0.1%. Experts trade only
            when they expect to gain more than that. A mapping or a sequence gives each asset's.
        delay: The periods from a decision to its trade. The experts learn the period that they will
            really hold.
        rebalance: The periods from one decision to the next, or "weekly", "monthly" or "quarterly"
            for the close of the first row in each. The experts learn periods of that length.
        cash: True adds an asset, the last, that earns nothing and trades for nothing. A number is
            its return per period, and `cash_returns` in `run` one for each period.
        max_weight: A cap on the weight of any one asset other than cash, as each decision is made.
        kelly: The fraction of the log-optimal portfolio to hold. The rest goes to cash, or is idle.
        target_volatility: Hold less when the portfolio's recent yearly volatility is above this.
        rule: How the experts are mixed; by default, in proportion to their wealth after fees.
        semi_log: Maximise the second-order expansion of the logarithm over the matches.
        max_move: A price that grows more than this many times in one period is refused as a
            mistake. `math.inf` also accepts quotes that look like another kind.
        max_history: Remember at most this many periods, which bounds memory and time.
        n_jobs: Threads for `run` and `fit`. Results do not depend on it.
    """

    _ALGORITHM = Core.ALGORITHM

    def __init__(
        self,
        experts: str | Grid | Sequence[Grid] = "auto",
        *,
        fee: float | Sequence[float] | Mapping[Any, float] = 0.0,
        delay: int = 0,
        rebalance: int | str = 1,
        cash: bool | float = False,
        max_weight: float | None = None,
        kelly: float = 1.0,
        target_volatility: float | None = None,
        rule: Rule | None = None,
        semi_log: bool = False,
        max_move: float = 10.0,
        max_history: int | None = None,
        n_jobs: int | None = None,
    ) -> None:
        super().__init__()
        self.fee = checked_fees(fee)
        self.delay = read_count(delay, "delay", 0, 64)
        self.rebalance = checked_rebalance(rebalance)
        self._grids = market_grids(experts, max(each_fee(self.fee)))
        self.experts = list(experts) if isinstance(experts, list | tuple) else experts
        advice = "True, False, or a return per period such as 0.0001; a series goes to run, "
        advice += "as cash_returns="
        plain = isinstance(cash, bool | np.bool_)
        self.cash = bool(cash) if plain else number("cash", cash, -0.5, 0.5, advice)
        if max_weight is not None:
            max_weight = number("max_weight", max_weight, 1e-9, 1, "a fraction above 0, up to 1")
        self.max_weight = max_weight
        self.kelly = number("kelly", kelly, 1e-9, 1, "a fraction above 0, up to 1, such as 0.5")
        if target_volatility is not None:
            advice = "a yearly standard deviation of up to 2: 0.1 is 10%"
            target_volatility = number("target_volatility", target_volatility, 1e-9, 2, advice)
        self.target_volatility = target_volatility
        self.rule = None if rule is None else checked_rule(rule, BY_WEALTH)
        self.semi_log = flag("semi_log", semi_log)
        self.max_move = number("max_move", max_move, 1 + 1e-9, inf, "a factor above 1, such as 20")
        if max_history is not None:
            max_history = read_count(max_history, "max_history", 16, 2**31 - 1)
        self.max_history = max_history
        thread_count(n_jobs)
        self.n_jobs = None if n_jobs is None else int(n_jobs)
        self._new_core(Columns(1), trial=True)

    def predict(self, holdings: Any = None, *, time: Any = None) -> Any:
        """The weights to hold in the coming period, in the kind of object last given.

        Under a delay they are the weights to order now, at today's prices. Between decisions
        they are the weights already ordered, as prices have moved them.

        `holdings` are the weights or amounts that you really hold, if they are not the model's. The
        trades are then judged from there. Changes nothing.
        """
        with self._lock:
            self._rows_until(time)
            core, names, style = self._started(), self._asset_names(), self._style
            if holdings is None:
                return by_name(core.predict(NO_WEIGHTS), names, style, "weight")
            assets = Columns(len(core.held()), names)
            weights = core.predict(read_weights(holdings, "holdings", assets))
            return by_name(weights, names, style, "weight")

    def orders(
        self, shares: Any, prices: Any, cash: float = 0.0, *, lot: float = 1, min_trade: float = 0.0
    ) -> Orders:
        """The trades in whole shares that take what you hold to `predict()`, judged from there.

        `shares` and `prices` are by asset, and `cash` is money. Each trade is a multiple of `lot`
        shares and is worth at least `min_trade`. The purchases and the fees never need more than
        the cash and the sales. Under a delay, count orders still open as filled. Changes nothing.
        """
        with self._lock:
            return orders_of(
                self._started(),
                self._known,
                self._style,
                shares=shares,
                prices=prices,
                cash=cash,
                lot=lot,
                min_trade=min_trade,
            )

    def explain(self, expert: str | None = None) -> PortfolioExplanation:
        """The experts behind `predict()`, and the past periods that one of them matched.

        By default that is the heaviest expert that has any matches.
        """
        with self._lock:
            core, names = self._started(), expert_names(self._grids)
            if expert is not None and expert not in names:
                raise InputError("expert", f"is {expert!r}; give one of explain().experts")
            weights, shares = core.predict(NO_WEIGHTS), core.shares()
            ranked = np.argsort(-shares, kind="stable").tolist()
            choices = ranked if expert is None else [names.index(expert)]
            chosen = next((e for e in choices if len(core.precedents(e)[0])), choices[0])
            rows, followed = core.precedents(chosen)
            return PortfolioExplanation(
                weights=weights,
                assets=self._asset_names(),
                style=self._style,
                experts=names,
                priors=core.prior(),
                shares=shares,
                log_wealth=core.experts_log_wealth(),
                proposals=core.proposals().reshape(len(names), -1),
                chosen=chosen,
                rows=rows,
                times=self._timeline.times_of(rows) if self._timeline else None,
                followed=followed,
            )

    @property
    def wealth(self) -> float:
        """After every period so far and its fees, from a capital of 1."""
        with self._lock:
            return 1.0 if self._core is None else float(exp(self._core.log_wealth))

    @property
    def holdings(self) -> Any:
        """The model's weights after the last period's prices moved them; zeros before it buys."""
        with self._lock:
            return by_name(self._started().held(), self._asset_names(), self._style, "held")

    def _started(self) -> Core:
        if self._core is None:
            raise ValueError(
                "the portfolio has seen no quote, so it does not know the assets; "
                "call update(prices=...) or run first"
            )
        return self._core

    # What the base asks for.

    def _new_core(self, columns: Columns, trial: bool = False) -> Core:
        """A `trial` on one asset checks the settings before any data arrives."""
        cash_return = self._cash_return()
        calendar = isinstance(self.rebalance, str)
        settings = {
            "grids": [vars(grid) for grid in self._grids],
            "mix": (self.rule or BY_WEALTH).to_core("log"),
            "fees": [0.0] if trial else fees_for(self.fee, columns),
            "max_weight": 1.0 if trial else self.max_weight or 1.0,
            "cash_return": nan if cash_return is None else cash_return,
            "max_move": self.max_move,
            "semi_log": self.semi_log,
            "max_history": self.max_history or 0,
            "delay": self.delay,
            "rebalance": self.rebalance if calendar else "periods",
            "rebalance_periods": 1 if calendar else self.rebalance,
            "kelly": self.kelly,
            "target_volatility": self.target_volatility or inf,
            "cash_varies": self._extras.cash_varies,
            "sides": self._extras.sides.count if self._extras.sides else 0,
        }
        return Core(settings, columns.count)

    def _settings(self) -> dict[str, Any]:
        experts = [self.experts] if isinstance(self.experts, Grid) else self.experts
        fee: Any = self.fee
        if isinstance(fee, dict):
            fee = {"labels": list(fee), "fees": list(fee.values())}
        return {
            "experts": experts if isinstance(experts, str) else [g.settings() for g in experts],
            "grids": [asdict(grid) for grid in self._grids],
            "fee": fee,
            "delay": self.delay,
            "rebalance": self.rebalance,
            "kelly": self.kelly,
            "target_volatility": self.target_volatility,
            "cash": self.cash,
            "max_weight": self.max_weight,
            "rule": (self.rule or BY_WEALTH).settings(),
            "semi_log": self.semi_log,
            "max_move": None if self.max_move == inf else self.max_move,
            "max_history": self.max_history,
            "n_jobs": self.n_jobs,
        }

    @classmethod
    def _from_settings(cls, settings: Mapping[str, Any]) -> Self:
        arguments = dict(settings)
        grids, experts = arguments.pop("grids"), arguments.pop("experts")
        rule = Rule.from_settings(arguments["rule"])
        arguments["rule"] = None if rule == BY_WEALTH else rule
        arguments["max_move"] = arguments["max_move"] or inf
        if isinstance(fee := arguments["fee"], Mapping):
            arguments["fee"] = dict(zip(fee["labels"], fee["fees"], strict=True))
        model = cls(
            experts if isinstance(experts, str) else [*map(Grid.from_settings, experts)],
            **arguments,
        )
        model._grids = [MarketGrid(**grid) for grid in grids]
        model._new_core(Columns(1), trial=True)
        return model
