"""`analogon backtest`."""

import re
from typing import Annotated, Any

import polars as pl
from typer import Option

import analogon as an
from analogon._cli.calendar_columns import refuse_calendar_columns
from analogon._cli.files.kinds import Kind
from analogon._cli.job import Experts, Explain, Job, Threads, Time
from analogon._cli.report import Report, paragraphs, tabulated
from analogon._cli.series import Series, explained
from analogon._cli.state import model_for, saved_model
from analogon._cli.values import numbers_in, pairs_in
from analogon._cli.words import counted, key, listed

_LISTED = 12  # holdings in the summary
_QUOTE = re.compile(r"\b(open|high|low|(?:adj |adjusted )?close|bid|ask)\b")


def backtest(
    job: Job,
    prices: Annotated[bool, Option("--prices", help="The cells are prices.")] = False,
    relatives: Annotated[
        bool, Option("--relatives", help="Or each price over the one before, such as 1.01.")
    ] = False,
    returns: Annotated[bool, Option("--returns", help="Or returns, such as 0.01 or 1%.")] = False,
    time: Time = None,
    assets: Annotated[
        list[str] | None, Option(metavar="COLUMNS", help="By default all columns of numbers.")
    ] = None,
    fee: Annotated[
        float | None, Option(metavar="FRACTION", help="On each trade: 0.001 is 0.1%. 0 by default.")
    ] = None,
    cash: Annotated[bool, Option("--cash", help="Add an asset that earns nothing.")] = False,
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
    periods_per_year: Annotated[
        float | None, Option(metavar="N", help="By default from the dates, or else 252.")
    ] = None,
    experts: Experts = None,
    explain: Explain = False,
    n_jobs: Threads = None,
) -> Report:
    """Trade a portfolio through a table with a column per asset, and give the next weights."""
    given = {"prices": prices, "relatives": relatives, "returns": returns}
    if len(kinds := [kind for kind, chosen in given.items() if chosen]) != 1:
        raise ValueError(
            "say what the cells are: give one of --prices, --relatives (such as 1.01) and "
            "--returns (such as 0.01)"
        )
    saved = saved_model(job, an.Portfolio)
    settings = {"fee": fee, "cash": cash or None, "max_weight": max_weight, "max_move": max_move}
    model = model_for(job, saved, an.Portfolio, experts=experts, **settings)
    model.n_jobs = n_jobs
    series = Series(job, saved, time, assets)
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
    quotes, before = series.numbers(names), model.n_rows
    with job.asking(job.table.rows):
        run = model.run(
            **{kinds[0]: quotes},
            delisted=finals,
            time=series.time_of(slice(None)),
            periods_per_year=periods_per_year,
            progress=job.progress,
        )
    with job.asking():
        coming = model.predict(held)
        why = explained(model.explain()) if explain else None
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
        return paragraphs(
            job.reworded(run.summary()) if run.periods else f"Wealth is {model.wealth:.4g}.",
            tabulated(pl.DataFrame(table)) + more * (len(ranked) > _LISTED),
            why,
        )

    return Report(
        text=text,
        data=lambda: (
            run.to_dict() | {"next_weights": weights} | ({"explanation": why} if why else {})
        ),
        table=history,
        plot=run.plot,
        model=model,
        idle=saved is not None and not run.periods,
    )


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
        raise ValueError(f"{table.source} has no column of numbers; give one for each asset")
    if not chosen and {"high", "low", "close"} <= set(map(key, names)):
        raise ValueError(
            f"{table.source} has the high, low and close of one asset; give a column for each "
            "asset, or choose with --assets"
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
