"""`analogon backtest`."""

import re
from typing import Annotated, Any, Literal

import numpy as np
import polars as pl
from typer import Option

import analogon as an
from analogon._cli.calendar_columns import refuse_calendar_columns
from analogon._cli.files.kinds import Kind
from analogon._cli.job import Explain, Job, Threads, Time
from analogon._cli.report import Report, paragraphs, tabulated
from analogon._cli.series import Series
from analogon._cli.state import kept_option, model_for, saved_model
from analogon._cli.values import numbers_in, pairs_in
from analogon._cli.words import counted, key, listed
from analogon._data.errors import InputError
from analogon._data.inputs import Floats

_LISTED = 12  # holdings in the summary
_QUOTE = re.compile(r"\b(open|high|low|(?:adj |adjusted )?close|bid|ask)\b")
_Experts = Annotated[
    Literal[
        "auto",
        "fast",
        "partition",
        "kernel",
        "nearest",
        "correlation",
        "olmar",
        "pamr",
        "eg",
        "ons",
        "universal",
    ]
    | None,
    Option(
        metavar="NAME",
        help="auto (the default), fast, partition, kernel, nearest, correlation, olmar, pamr, eg, "
        "ons or universal.",
    ),
]


def backtest(
    job: Job,
    prices: Annotated[bool, Option("--prices", help="The cells are prices.")] = False,
    relatives: Annotated[
        bool, Option("--relatives", help="Or each price over the one before, such as 1.01.")
    ] = False,
    returns: Annotated[bool, Option("--returns", help="Or returns, such as 0.01 or 1%.")] = False,
    percent: Annotated[
        bool, Option("--percent", help="Or returns in per cent, such as 1 for 1%.")
    ] = False,
    time: Time = None,
    assets: Annotated[
        list[str] | None, Option(metavar="COLUMNS", help="By default all columns of numbers.")
    ] = None,
    inputs: Annotated[
        list[str] | None,
        Option(metavar="COLUMNS", help="Side information, known with its row's quotes."),
    ] = None,
    fee: Annotated[
        str | None,
        Option(metavar="FRACTION", help="On each trade: 0.001 is 0.1%. Or ABC=0.001,XYZ=0.002."),
    ] = None,
    delay: Annotated[
        int | None, Option(metavar="N", help="Periods from a decision to its trade; 0 by default.")
    ] = None,
    rebalance: Annotated[
        str | None, Option(metavar="WHEN", help="weekly, monthly, quarterly or every N periods.")
    ] = None,
    cash: Annotated[bool, Option("--cash", help="Add an asset that earns nothing.")] = False,
    cash_returns: Annotated[
        str | None,
        Option(metavar="COLUMN", help="Add cash that earns this column's return in each period."),
    ] = None,
    kelly: Annotated[
        float | None, Option(metavar="FRACTION", help="Hold this much of the portfolio.")
    ] = None,
    target_volatility: Annotated[
        float | None, Option(metavar="FRACTION", help="Hold less above this yearly volatility.")
    ] = None,
    max_weight: Annotated[
        float | None, Option(metavar="FRACTION", help="A cap on any one asset.")
    ] = None,
    max_move: Annotated[
        float | None, Option(metavar="FACTOR", help="The largest rise to believe; 10 by default.")
    ] = None,
    delisted: Annotated[
        str | None,
        Option(metavar="RETURNS", help="Final returns: -0.3 for all that end early, or ABC=-1."),
    ] = None,
    holdings: Annotated[
        str | None, Option(metavar="AMOUNTS", help="What you really hold, such as ABC=60,XYZ=40.")
    ] = None,
    shares: Annotated[
        str | None,
        Option(metavar="COUNTS", help="For orders: the shares you hold, such as ABC=10,XYZ=4."),
    ] = None,
    money: Annotated[
        float | None, Option(metavar="AMOUNT", help="For orders: the cash that you hold.")
    ] = None,
    lot: Annotated[float, Option(metavar="SHARES", help="Orders are multiples of this.")] = 1,
    min_trade: Annotated[float, Option(metavar="AMOUNT", help="The least value of an order.")] = 0,
    periods_per_year: Annotated[
        float | None, Option(metavar="N", help="By default from the dates, or else 252.")
    ] = None,
    experts: _Experts = None,
    explain: Explain = False,
    n_jobs: Threads = None,
) -> Report:
    """Trade a portfolio through a table with a column per asset, and give the next weights."""
    given = {"prices": prices, "relatives": relatives, "returns": returns or percent}
    if len(kinds := [kind for kind, chosen in given.items() if chosen]) != 1:
        raise ValueError(
            "say what the cells are: give one of --prices, --relatives (such as 1.01), "
            "--returns (such as 0.01) and --percent (such as 1 for 1%)"
        )
    ordering = shares is not None or money is not None
    if ordering and (holdings is not None or not prices):
        raise ValueError("--shares and --money need --prices, and take the place of --holdings")
    if not ordering and (lot != 1 or min_trade):
        raise ValueError("--lot and --min-trade are for orders; give --shares or --money too")
    saved = saved_model(job, an.Portfolio)
    cash_returns = kept_option(job, "cash_returns", cash_returns)
    inputs = inputs or job.kept.get("inputs")
    series = Series(job, saved, time, assets, inputs, cash_returns)
    sides = job.table.named(inputs or ())
    rates = [job.table.column(cash_returns).name] if cash_returns else []
    for role, columns in ("inputs", sides), ("cash", rates):
        if columns:
            job.use(role, columns)
    job.kept |= {"inputs": sides or None, "cash_returns": cash_returns}
    names = series.columns("assets", assets, series.remaining(Kind.NUMBER))
    _check_assets(job, names, chosen=bool(assets or saved))
    if not (assets or saved):
        refuse_calendar_columns(series, names, "asset")

    def by_asset(pairs: str, option: str, example: str) -> dict[Any, float]:
        found = pairs_in(pairs, option, example).items()
        named = {key(name): series.as_saved(name) for name in names}
        return {named.get(key(name), name): value for name, value in found}

    finals: Any = None
    if delisted is not None and ("=" in delisted or "," in delisted):
        finals = by_asset(delisted, "--delisted", "ABC=-1,XYZ=-0.3")
    elif each := numbers_in(delisted, "--delisted", "-0.3", float):
        finals = each[0]
    held = None if holdings is None else by_asset(holdings, "--holdings", "ABC=60,XYZ=40")
    fees: Any = by_asset(fee, "--fee", "ABC=0.001,XYZ=0.002") if fee and "=" in fee else None
    if fees is None and (fees := numbers_in(fee, "--fee", "0.001", float)) and len(fees) > 1:
        raise InputError(
            "--fee", f"is {fee!r}; give one number such as 0.001, or ABC=0.001,XYZ=0.002"
        )
    model = model_for(
        job,
        saved,
        an.Portfolio,
        experts=experts,
        fee=fees[0] if isinstance(fees, list) else fees,
        delay=delay,
        rebalance=int(rebalance) if rebalance and rebalance.isdecimal() else rebalance,
        cash=cash or bool(rates) or None,
        kelly=kelly,
        target_volatility=target_volatility,
        max_weight=max_weight,
        max_move=max_move,
    )
    model.n_jobs = n_jobs
    quotes, before = series.numbers(names), model.n_rows
    earned = job.table.numbers(rates[0]) if rates else None
    if percent and any(note.startswith("Percentages are read") for note in job.notes):
        raise ValueError("cells with a % sign are read as fractions already; give --returns")
    if percent:
        quotes = {name: values / 100 for name, values in quotes.items()}
        earned = None if earned is None else earned / 100
    job.remedies["percent"] = "check them, as --percent is given" if percent else "give --percent"
    with job.asking(job.table.rows):
        run = model.run(
            **{kinds[0]: quotes},
            X=series.numbers(sides) or None,
            cash_returns=earned,
            delisted=finals,
            time=series.time_of(slice(None)),
            periods_per_year=periods_per_year,
            progress=job.progress,
        )
    with job.asking():
        orders = None
        if ordering:
            owned = by_asset(shares, "--shares", "ABC=10,XYZ=4") if shares else {}
            last = {name: _last_price(values) for name, values in quotes.items()}
            orders = model.orders(owned, last, money or 0.0, lot=lot, min_trade=min_trade)
        coming = model.predict(held)
        why = model.explain().summary(first_row=1) if explain else None
    weights = dict(zip(run.assets, map(float, coming.values()), strict=True))
    series.learnt(model.n_rows - before)

    def history() -> pl.DataFrame:
        def traded(values: Any) -> Any:
            return values[len(values) - run.periods :]

        figures = {name: traded(getattr(run, name)) for name in ("wealth", "turnover", "fees")}
        shares = zip(run.assets, traded(run.weights).T, strict=True)
        rows = slice(len(job.table.rows) - run.periods, None)
        return series.frame(rows, figures | {f"weight {name}": share for name, share in shares})

    def text() -> str:
        ranked = [
            name for name in sorted(weights, key=lambda n: -weights[n]) if weights[name] > 5e-5
        ]
        shown = ranked[:_LISTED]
        table = {
            "asset": list(map(str, shown)),
            "next weight": [f"{weights[n]:11.2%}" for n in shown],
        }
        more = f"\nand {counted(len(ranked) - _LISTED, 'more asset')}, which --json gives"
        listing = tabulated(pl.DataFrame(table)) + more * (len(ranked) > _LISTED)
        return paragraphs(
            job.wording().spell(run.summary()) if run.periods else f"Wealth is {model.wealth:.4g}.",
            repr(orders) if orders else listing,
            why,
        )

    def data() -> dict[str, Any]:
        figures: dict[str, Any] = run.to_dict()
        if (since_start := figures.pop("since_start"))["periods"] != run.periods:
            figures = since_start | {"this_run": figures}
        figures["next_weights"] = weights
        if orders:
            figures["orders"] = {
                name: getattr(orders, name) for name in ("trades", "shares", "cash", "fees")
            }
        return figures | ({"explanation": why} if why else {})

    return Report(
        text=text,
        data=data,
        table=history,
        plot=run.plot,
        model=model,
        idle=saved is not None and not run.periods,
    )


def _last_price(prices: Floats) -> float:
    """NaN for an asset that has none, or is dead."""
    quoted = prices[~np.isnan(prices)]
    return float(quoted[-1]) if len(quoted) and quoted[-1] > 0 else np.nan


def _quotes_of_one_asset(names: list[str]) -> list[str]:
    """Such as Open and Close, or ABC.Bid and ABC.Ask. OPEN and LOW alone are two stocks."""
    by_asset: dict[tuple[str, ...], dict[str, str]] = {}
    for name in names:
        words = " ".join(re.findall(r"\w+", key(name)))
        if found := list(_QUOTE.finditer(words)):
            last = found[-1]
            asset = words[: last.start()], words[last.end() :]
            by_asset.setdefault(asset, {})[name] = last[0]
    for quotes in by_asset.values():
        if len(quotes) > 1 and any(kind.endswith(("close", "ask")) for kind in quotes.values()):
            return list(quotes)
    return []


def _check_assets(job: Job, names: list[str], chosen: bool) -> None:
    table = job.table
    if (all(table.kind(name) == Kind.EMPTY for name in names) and job.state is None) or not names:
        raise InputError(table.source, "has no column of numbers; give one for each asset")
    if not chosen and {"high", "low", "close"} <= set(map(key, names)):
        raise InputError(
            table.source,
            "has the high, low and close of one asset; give a column for each "
            "asset, or choose with --assets",
        )
    if not chosen and (quotes := _quotes_of_one_asset(names)):
        raise ValueError(
            f"the columns {listed(quotes)} of {table.source} look like quotes of one asset; give a "
            "column for each asset, or choose with --assets"
        )
    if not chosen and (volumes := [name for name in names if "volume" in key(name).split()]):
        raise ValueError(
            f"the column {volumes[0]!r} of {table.source} looks like no asset; choose with --assets"
        )
