"""The sequential portfolio."""

from collections.abc import Hashable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, contextmanager
from dataclasses import asdict, replace
from math import inf, nan
from typing import Any, Self

import numpy as np

from analogon._core.portfolio import Portfolio as Core
from analogon._data.batch import gather
from analogon._data.errors import InputError, Message, Setting
from analogon._data.inputs import (
    Columns,
    Data,
    Floats,
    Integers,
    read_count,
    read_row,
    read_table,
    row_values,
)
from analogon._data.stamps import read_stamp
from analogon._machine import thread_count
from analogon._portfolio.arguments import (
    NO_DATES,
    NO_FINALS,
    NO_WEIGHTS,
    STYLES,
    by_name,
    checked_fees,
    checked_rebalance,
    each_fee,
    fees_for,
    final_returns,
    flag,
    named_quotes,
    number,
    read_weights,
    style_of,
)
from analogon._portfolio.backtest import TRADING_DAYS, Backtest, Periods, year_of
from analogon._portfolio.explanation import PortfolioExplanation
from analogon._portfolio.extras import NO_EXTRAS, Extras, check_cash_rate, check_same_time
from analogon._portfolio.grids import MarketGrid, expert_names, market_grids
from analogon._portfolio.orders import Orders, orders_of
from analogon._portfolio.performance import Performance, Terms, exp
from analogon._progress import Progress
from analogon._sequential.base import SequentialModel
from analogon.experts import Grid
from analogon.rules import Exponential, Rule, checked_rule

BY_WEALTH = Exponential(rate=1.0)
CASH = "cash"
_ROW_OF_NONE = np.empty((1, 0))


class Portfolio(SequentialModel[Core]):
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
        self._style: str | None = None  # of the latest input
        self._extras = Extras()
        self._periods_per_year: float | None = None  # as last stated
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
        X: Any = None,
        cash_returns: Any = None,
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

        `X` is side information (covariates), and `cash_returns` is what cash earned in each period.
        A row of `X` is taken as known with that row's quotes, so it informs only later periods.
        """
        kind, given = named_quotes(unnamed, prices, relatives, returns)
        if periods_per_year is not None:
            advice = "a positive number"
            periods_per_year = number("periods_per_year", periods_per_year, 1e-3, 1e12, advice)
        with self._recoverable():
            table = read_table(given, kind, self._columns)
            extras, more = self._extras.read(cash_returns, X, first=self._core is None)
            batch = gather(table, *more, time=time)
            quotes, stamps = batch.arrays[0], batch.stamps
            # As in the rows that the core keeps, the extras come before the quotes.
            batch = replace(
                batch, arrays=(np.column_stack([quotes[:, :0], *batch.arrays[1:]]), quotes)
            )
            dates = stamps if stamps and stamps.clock.dates else None
            instants = dates.instants if dates else None
            stated = periods_per_year or self._periods_per_year
            with self._taking_with(table, extras), self._running(batch, progress) as plan:
                core, opening, names = self._live, self._live.log_wealth, self._asset_names()
                self._check_cash(batch.arrays[0], stated, instants)
                if plan.repeated == len(batch):
                    self._check_delisted(delisted, quotes)
                try:
                    made = core.run(
                        kind,
                        plan.arrays[1],
                        final_returns(delisted, plan.arrays[1], self._known),
                        plan.arrays[0],
                        dates.local_times[plan.repeated :] if dates else NO_DATES,
                        stated or nan,
                        self.delay > 0,
                        thread_count(self.n_jobs),
                        plan.watcher,
                    )
                except InputError as error:
                    raise self._known.named(batch.located(error, plan.repeated)) from None
                self._style, self._periods_per_year = style_of(table, given), stated
            fees, year = core.fees(), stated or self._year(instants)
            terms = Terms(names, len(fees), self.fee, self.delay, float(year or TRADING_DAYS))
            since_start = Performance(core.figures(), core.log_capital, terms)
        openings = made[0]
        overlap = int(kind == "prices" and plan.repeated > 0)  # its first row opens it
        return Backtest(
            Periods._make(array[openings:] for array in made[1:]),
            batch.layout.after(plan.repeated + openings if openings else overlap),
            terms,
            repeated=0 if openings else plan.repeated - overlap,
            fees=fees,
            stocks=quotes.shape[1],
            log_capital=opening,
            since_start=since_start,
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
        X: Any = None,
        cash_returns: Any = None,
        delisted: Mapping[Any, float] | float | None = None,
        time: Any = None,
    ) -> None:
        """Learns one row: an array, a mapping from asset to quote, or a row of a frame."""
        kind, given = named_quotes(unnamed, prices, relatives, returns)
        with self._lock:
            self._check_idle()
            plain = time is delisted is X is cash_returns is None and not self._extras
            if plain and type(given) is np.ndarray and self._columns is not None:
                quotes = row_values(given, kind, self._columns)[np.newaxis]
                try:
                    self._learn_row(kind, quotes, NO_FINALS, NO_EXTRAS, NO_DATES)
                except MemoryError:
                    self._abandon()
                    raise
                self._style = None
                return
            row = read_row(given, kind, self._columns)
            extras, more = self._extras.read(
                cash_returns, X, first=self._core is None, one_row=True
            )
            quotes, time = row.values[np.newaxis], self._time_of(time, row)
            check_same_time(row, more)
            values = np.hstack([data.values for data in more])[np.newaxis] if more else _ROW_OF_NONE
            dated = time is not None and self._reads_dates()

            def learn(absent: int) -> None:
                instants, local_times = None, NO_DATES
                if dated and (stamp := read_stamp(time))[2].dates:
                    instants, local_times = np.array(stamp[:1]), np.array(stamp[1:2])
                self._check_cash(values, self._periods_per_year, instants)
                finals = final_returns(delisted, quotes, self._known)
                self._learn_row(kind, quotes, finals, values, local_times)

            with self._taking_with(row, extras):
                if not self._step(time, (values[0], row.values), learn):
                    self._check_delisted(delisted, quotes)
            self._style = style_of(row, given)

    def _learn_row(self, kind: str, *arrays: *tuple[Floats, Floats, Floats, Integers]) -> None:
        """The arrays are the quotes, the final returns, the extras and the local time."""
        try:
            self._live.run(kind, *arrays, self._periods_per_year or nan, False, 1, None)
        except InputError as error:
            rowless = InputError(error.argument, error.fault, column=error.column)
            raise self._known.named(rowless) from None

    def _taking_with(self, table: Data, extras: Extras) -> AbstractContextManager[None]:
        """As `_taking`, and notes the extras too."""
        return self._taking(table) if extras is self._extras else self._taking_new(table, extras)

    @contextmanager
    def _taking_new(self, table: Data, extras: Extras) -> Iterator[None]:
        before, rows, self._extras = self._extras, self.n_rows, extras
        try:
            with self._taking(table):
                yield
        finally:
            if self.n_rows == rows:
                self._extras = before

    def _reads_dates(self) -> bool:
        """Whether any setting depends on the rows' dates."""
        return self.rebalance != 1 or self.target_volatility is not None or self.cash is not False

    def _check_cash(self, extras: Floats, stated: float | None, instants: Integers | None) -> None:
        varies = self._extras.cash_varies
        if self.max_move == inf or not (varies or self._cash_return()):
            return
        if year := stated or self._year(instants):
            name, returns = ("cash_returns", extras[:, 0]) if varies else ("cash", self.cash)
            check_cash_rate(name, returns, year)

    def _check_delisted(self, delisted: Any, seen: Floats) -> None:
        """Rows that were sent before are ignored, so they cannot bring a new delisting."""
        finals = final_returns(delisted, seen, self._known)
        for place in np.nonzero(~np.isnan(finals))[1].tolist():
            if self._live.halted(place):
                raise InputError(
                    "delisted",
                    f"covers {self._column_name(place)}, but the model has seen every row "
                    "given and took it as halted; send it with the next period, or refit",
                )

    def _year(self, instants: Integers | None) -> float | None:
        """The rows to a year; None if one date is all there is to go by.

        A short run's own dates say too little, so earlier ones count.
        """
        timeline = self._timeline if self._timeline and self._timeline.clock.dates else None
        if timeline is None and instants is None:
            return TRADING_DAYS
        instants = NO_DATES if instants is None else instants
        if timeline is not None and len(instants) < TRADING_DAYS and self._core is not None:
            end = self._core.rows
            times = timeline.array_of(np.arange(max(end - TRADING_DAYS, 0), end))
            earlier = times[~np.isnat(times)].view(np.int64)
            instants = np.concatenate([earlier, instants[instants > earlier.max(initial=-(2**63))]])
        return year_of(instants)

    def _column_name(self, place: int) -> str:
        return super()._column_name(place) if place >= 0 else self._extras.name_of(int(place))

    # Looking.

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

    def _asset_names(self) -> tuple[Hashable, ...] | None:
        names: tuple[Hashable, ...] | None = self._known.names
        if names is None or self.cash is False:
            return names
        if CASH in names:
            raise ValueError(
                Message("a column is named 'cash'; rename it, or leave out ", Setting("cash"))
            )
        return (*names, CASH)

    def _cash_return(self) -> float | None:
        return None if self.cash is False else 0.0 if self.cash is True else self.cash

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

    def _recall(self, rows: Integers) -> Floats:
        kept: Floats = self._live.recall(rows)
        return kept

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

    def _facts(self) -> dict[str, Any]:
        year = self._periods_per_year
        return {"style": self._style, "periods_per_year": year, **self._extras.facts()}

    def _restore_facts(self, facts: Mapping[str, Any]) -> None:
        self._style = STYLES[STYLES.index(facts["style"])]
        self._extras = Extras.from_facts(facts)
        if (year := facts["periods_per_year"]) is not None:
            self._periods_per_year = number("periods_per_year", year, 1e-3, 1e12, "a number")
