"""How a portfolio learns periods of quotes, singly or as a backtest."""

from collections.abc import Hashable, Iterator, Mapping
from contextlib import AbstractContextManager, contextmanager
from dataclasses import replace
from math import inf, nan
from typing import Any, Self

import numpy as np

from analogon._core.portfolio import Portfolio as Core
from analogon._data.batch import gather
from analogon._data.errors import REFIT, InputError, Message
from analogon._data.inputs import (
    Data,
    Floats,
    Integers,
    read_row,
    read_table,
    row_values,
)
from analogon._data.timestamps import read_timestamp
from analogon._machine import thread_count
from analogon._portfolio.arguments import (
    NO_DATES,
    NO_FINALS,
    STYLES,
    Fee,
    final_returns,
    named_quotes,
    number,
    style_of,
)
from analogon._portfolio.backtest import TRADING_DAYS, Backtest, Periods, year_of
from analogon._portfolio.extras import NO_EXTRAS, Extras, check_cash_rate, check_same_time
from analogon._portfolio.performance import Performance, Terms
from analogon._progress import Progress
from analogon._sequential.base import SequentialModel

CASH = "cash"
_ROW_OF_NONE = np.empty((1, 0))


class Trader(SequentialModel[Core]):
    """The part of a Portfolio that takes quotes. It reads these of its settings."""

    fee: Fee
    delay: int
    rebalance: int | str
    cash: bool | float
    target_volatility: float | None
    max_move: float
    n_jobs: int | None

    def __init__(self) -> None:
        super().__init__()
        self._style: str | None = None  # of the latest input
        self._extras = Extras()
        self._periods_per_year: float | None = None  # as last stated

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
            quotes, timestamps = batch.arrays[0], batch.timestamps
            # As in the rows that the core keeps, the extras come before the quotes.
            batch = replace(
                batch, arrays=(np.column_stack([quotes[:, :0], *batch.arrays[1:]]), quotes)
            )
            dates = timestamps if timestamps and timestamps.clock.dates else None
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
                if dated and (timestamp := read_timestamp(time))[2].dates:
                    instants, local_times = np.array(timestamp[:1]), np.array(timestamp[1:2])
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
                    Message(
                        f"covers {self._column_name(place)}, but the model has seen every row "
                        "given and took it as halted; send it with the next period, or ",
                        REFIT,
                    ),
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

    def _asset_names(self) -> tuple[Hashable, ...] | None:
        names: tuple[Hashable, ...] | None = self._known.names
        if names is None or self.cash is False:
            return names
        if CASH in names:
            raise InputError("cash", "adds an asset, but a column is named 'cash' too; rename it")
        return (*names, CASH)

    def _cash_return(self) -> float | None:
        return None if self.cash is False else 0.0 if self.cash is True else self.cash

    def _recall(self, rows: Integers) -> Floats:
        kept: Floats = self._live.recall(rows)
        return kept

    def _facts(self) -> dict[str, Any]:
        year = self._periods_per_year
        return {"style": self._style, "periods_per_year": year, **self._extras.facts()}

    def _restore_facts(self, facts: Mapping[str, Any]) -> None:
        self._style = STYLES[STYLES.index(facts["style"])]
        self._extras = Extras.from_facts(facts)
        if (year := facts["periods_per_year"]) is not None:
            self._periods_per_year = number("periods_per_year", year, 1e-3, 1e12, "a number")
