"""The sequential portfolio."""

from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import asdict
from math import inf, nan
from typing import Any, Self

import numpy as np

from analogon import _core
from analogon._data.batch import gather
from analogon._data.inputs import (
    Columns,
    Floats,
    Integers,
    read_count,
    read_row,
    read_table,
    row_values,
)
from analogon._data.stamps import INTEGERS, Stamps
from analogon._machine import thread_count
from analogon._portfolio.arguments import (
    KINDS,
    NO_FINALS,
    NO_WEIGHTS,
    STYLES,
    by_name,
    checked_fee,
    final_returns,
    flag,
    named_quotes,
    number,
    read_weights,
    style_of,
)
from analogon._portfolio.backtest import TRADING_DAYS, Backtest, Periods, exp, year_of
from analogon._portfolio.explanation import PortfolioExplanation
from analogon._portfolio.grids import MarketGrid, expert_names, market_grids
from analogon._progress import Progress
from analogon._sequential.base import SequentialModel
from analogon.experts import Grid
from analogon.rules import Exponential, Rule, checked_rule

BY_WEALTH = Exponential(rate=1.0)
CASH = "cash"


class Portfolio(SequentialModel):
    """Weights for the next period, from what followed the past periods that looked like this one.

    Args:
        experts: "auto", "fast" (a step's cost does not grow), "partition", "kernel", "nearest",
            "correlation", or grids from `analogon.experts`.
        fee: The fraction paid on every amount bought or sold; 0.001 is 0.1%. Experts trade only
            when they expect to gain more than that.
        cash: True adds an asset, the last, that earns nothing and trades for nothing. A number is
            its return per period.
        max_weight: A cap on the weight of any one asset other than cash.
        rule: How the experts are mixed; by default, in proportion to their wealth after fees.
        semi_log: Maximise the second-order expansion of the logarithm over the matches.
        max_move: A price that grows more than this many times in one period is refused as a
            mistake. `math.inf` also accepts quotes that look like another kind.
        max_history: Remember at most this many periods, which bounds memory and time.
        n_jobs: Threads for `run` and `fit`. Results do not depend on it.
    """

    _ALGORITHM = _core.portfolio.Portfolio.ALGORITHM

    def __init__(
        self,
        experts: str | Grid | Sequence[Grid] = "auto",
        *,
        fee: float = 0.0,
        cash: bool | float = False,
        max_weight: float | None = None,
        rule: Rule | None = None,
        semi_log: bool = False,
        max_move: float = 10.0,
        max_history: int | None = None,
        n_jobs: int | None = None,
    ) -> None:
        super().__init__()
        self.fee = checked_fee(fee)
        self._grids = market_grids(experts, self.fee)
        self.experts = list(experts) if isinstance(experts, list | tuple) else experts
        advice = "True, False, or a return per period such as 0.0001"
        plain = isinstance(cash, bool | np.bool_)
        self.cash = bool(cash) if plain else number("cash", cash, -0.5, 0.5, advice)
        if max_weight is not None:
            max_weight = number("max_weight", max_weight, 1e-9, 1, "a fraction above 0, up to 1")
        self.max_weight = max_weight
        self.rule = None if rule is None else checked_rule(rule, BY_WEALTH)
        self.semi_log = flag("semi_log", semi_log)
        self.max_move = number("max_move", max_move, 1 + 1e-9, inf, "a factor above 1, such as 20")
        if max_history is not None:
            max_history = read_count(max_history, "max_history", 16, 2**31 - 1)
        self.max_history = max_history
        thread_count(n_jobs)
        self.n_jobs = None if n_jobs is None else int(n_jobs)
        self._style: str | None = None  # of the latest input
        self._new_core(Columns(1), trial=True)

    # Learning.

    def run(
        self,
        unnamed: None = None,
        /,
        *,
        prices: Any = None,
        relatives: Any = None,
        returns: Any = None,
        delisted: Mapping[Any, float] | float | None = None,
        time: Any = None,
        periods_per_year: float | None = None,
        progress: Progress = None,
    ) -> Backtest:
        """Trades through a table with a row per period and a column per asset, from where it is.

        Name one of `prices`, `relatives` and `returns`. A model's first prices open the market, so
        n + 1 of them give n periods. NaN means no quote: not yet listed, or halted. `delisted` maps
        assets to their final returns, each paid in the period after the asset's last quote; a
        number stands for every asset with no quote on the last trading day. `periods_per_year` is
        for the yearly figures; it is taken from the dates, or else to be 252.
        """
        kind, given = named_quotes(unnamed, prices, relatives, returns)
        if periods_per_year is not None:
            number("periods_per_year", periods_per_year, 1e-3, 1e12, "a positive number")
        with self._lock:
            table = read_table(given, KINDS[kind], self._columns)
            batch = gather(table, time=time)
            with self._taking(table), self._running(batch, progress) as plan:

                def when(row: int) -> str:
                    row += plan.repeated
                    stamps = batch.stamps
                    return stamps.clock.text(stamps.instants[row]) if stamps else f"row {row}"

                opening, names = self._core.log_wealth, self._asset_names()
                if plan.repeated == len(batch):
                    self._check_delisted(delisted, batch.arrays[0])
                finals = final_returns(delisted, plan.arrays[0], self._columns)
                openings, *arrays = self._core.run(
                    kind,
                    plan.arrays[0],
                    finals,
                    self._locator(when),
                    thread_count(self.n_jobs),
                    plan.watcher,
                )
                self._style = style_of(table, given)
            year = periods_per_year or self._year(batch.stamps)
        overlap = int(KINDS[kind] == "prices" and plan.repeated > 0)  # its first row opens it
        return Backtest(
            Periods(*(array[openings:] for array in arrays)),
            batch.layout.after(plan.repeated + openings if openings else overlap),
            names,
            repeated=0 if openings else plan.repeated - overlap,
            fee=self.fee,
            cash_return=self._cash_return(),
            log_capital=opening,
            periods_per_year=year,
        )

    def fit(self, unnamed: None = None, /, **arguments: Any) -> Self:
        """Forgets everything and runs. It takes the arguments of `run`."""
        return self._refit(lambda fresh: fresh.run(unnamed, **arguments))

    def update(
        self,
        unnamed: None = None,
        /,
        *,
        prices: Any = None,
        relatives: Any = None,
        returns: Any = None,
        delisted: Mapping[Any, float] | float | None = None,
        time: Any = None,
    ) -> None:
        """Learns one row: an array, a mapping from asset to quote, or a row of a frame."""
        kind, given = named_quotes(unnamed, prices, relatives, returns)
        with self._lock:
            self._check_idle()
            if type(given) is np.ndarray and time is delisted is None and self._core is not None:
                quotes = row_values(given, KINDS[kind], self._columns)[np.newaxis]
                self._core.run(kind, quotes, NO_FINALS, self._locate_in_row, 1, None)
                self._style = None
                return
            row = read_row(given, KINDS[kind], self._columns)
            quotes = row.values[np.newaxis]

            def learn(absent: int) -> None:
                finals = final_returns(delisted, quotes, self._columns)
                self._core.run(kind, quotes, finals, self._locate_in_row, 1, None)

            with self._taking(row):
                if not self._step(self._time_of(time, row), (row.values,), learn):
                    self._check_delisted(delisted, quotes)
            self._style = style_of(row, given)

    def _check_delisted(self, delisted: Any, seen: Floats) -> None:
        """Rows that were sent before are ignored, so they cannot bring a new delisting."""
        finals = final_returns(delisted, seen, self._columns)
        for place in np.nonzero(~np.isnan(finals))[1].tolist():
            if self._core.halted(place):
                raise ValueError(
                    f"delisted covers {self._column_name(place)}, but the model has seen every row "
                    "given and took it as halted; send it with the next period, or refit"
                )

    def _year(self, stamps: Stamps | None) -> float:
        """The rows to a year. A short run's own dates say too little, so earlier ones count."""
        if stamps is None or self._timeline is None or stamps.clock.kind == INTEGERS.kind:
            return TRADING_DAYS
        if len(stamps) < TRADING_DAYS:
            end = self._core.rows
            times = self._timeline.array_of(np.arange(max(end - TRADING_DAYS, 0), end))
            return year_of(times[~np.isnat(times)].view(np.int64))
        return year_of(stamps.instants)

    def _locator(self, when: Callable[[int], str]) -> Callable[[int, int], str]:
        return lambda row, column: f"{when(row)}, {self._column_name(column)}"

    def _locate_in_row(self, row: int, column: int) -> str:
        return self._column_name(column)

    # Looking.

    def predict(self, holdings: Any = None, *, time: Any = None) -> Any:
        """The weights to hold in the coming period, in the kind of object last given.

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

    def explain(self, expert: str | None = None) -> PortfolioExplanation:
        """The experts behind `predict()`, and the past periods that one of them matched.

        By default that is the weightiest expert that has any matches.
        """
        with self._lock:
            core, names = self._started(), expert_names(self._grids)
            if expert is not None and expert not in names:
                raise ValueError(f"expert is {expert!r}; give one of explain().experts")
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

    def _started(self) -> Any:
        if self._core is None:
            raise ValueError(
                "the portfolio has seen no quote, so it does not know the assets; "
                "call update(prices=...) or run first"
            )
        return self._core

    def _asset_names(self) -> tuple[Hashable, ...] | None:
        names: tuple[Hashable, ...] | None = self._columns.names
        if names is None or self.cash is False:
            return names
        if CASH in names:
            raise ValueError("a column is named 'cash'; rename it, or leave out cash=")
        return (*names, CASH)

    def _cash_return(self) -> float | None:
        return None if self.cash is False else 0.0 if self.cash is True else self.cash

    # What the base asks for.

    def _new_core(self, columns: Columns, trial: bool = False) -> Any:
        """A `trial` on one asset checks the settings before any data arrives."""
        cash_return = self._cash_return()
        return _core.portfolio.Portfolio(
            [vars(grid) for grid in self._grids],
            (self.rule or BY_WEALTH).to_core("log"),
            self.fee,
            1.0 if trial else self.max_weight or 1.0,
            nan if cash_return is None else cash_return,
            self.max_move,
            self.semi_log,
            self.max_history or 0,
            columns.count,
        )

    def _recall(self, rows: Integers) -> Floats:
        kept: Floats = self._core.recall(rows)
        return kept

    def _settings(self) -> dict[str, Any]:
        experts = [self.experts] if isinstance(self.experts, Grid) else self.experts
        return {
            "experts": experts if isinstance(experts, str) else [g.settings() for g in experts],
            "grids": [asdict(grid) for grid in self._grids],
            "fee": self.fee,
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
        model = cls(
            experts if isinstance(experts, str) else [*map(Grid.from_settings, experts)],
            **arguments,
        )
        model._grids = [MarketGrid(**grid) for grid in grids]
        model._new_core(Columns(1), trial=True)
        return model

    def _facts(self) -> dict[str, Any]:
        return {"style": self._style}

    def _restore_facts(self, facts: Mapping[str, Any]) -> None:
        self._style = STYLES[STYLES.index(facts["style"])]
