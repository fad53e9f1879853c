"""Portfolios on long, wide and awkward simulated markets, and through each interface (Linux)."""

from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd
import polars as pl

import analogon as an
from analogon.adapters.skfolio import PortfolioOptimizer
from harness import Row, main, seconds, with_peak

RNG = np.random.default_rng(0)
FEE = 0.001


def noise(periods: int, assets: int) -> np.ndarray:
    return np.exp(RNG.normal(0, 0.02, (periods, assets)))


def backtest(experts: str, x: np.ndarray, threads: int = 1) -> an.Backtest:
    return an.Portfolio(experts, fee=FEE, n_jobs=threads).run(relatives=x)


def sizes() -> Iterator[Row]:
    usual = noise(2500, 30)
    for name, x in {
        "250 x 30": noise(250, 30),
        "2,500 x 30": usual,
        "25,000 x 30": noise(25_000, 30),
        "2,500 x 500": noise(2500, 500),
    }.items():
        for experts in "auto", "fast", "partition":
            yield with_peak(f'{name}, `"{experts}"`', partial(backtest, experts, x))
    for name, x in {
        "constant": np.ones_like(usual),
        "period of 5": np.tile(usual[:5], (500, 1)),
        "three values": RNG.choice([0.99, 1, 1.01], usual.shape),
        "identical assets": np.repeat(usual[:, :1], 30, axis=1),
        "2% halted": np.where(RNG.random(usual.shape) < 0.02, np.nan, usual),
    }.items():
        yield Row(f'2,500 x 30, {name}, `"auto"`', seconds(partial(backtest, "auto", x), 1))
    one, two = (seconds(partial(backtest, "auto", usual, threads), 3) for threads in (1, 2))
    yield Row('2,500 x 30, `"auto"`, two threads', two, "One thread", one)
    short, long = (seconds(partial(backtest, "auto", noise(n, 500)), 1) for n in (2000, 10_000))
    yield Row('2,000 x 500, `"auto"`', short, "10,000 x 500", long)
    for shape in (100_000, 30), (2500, 500), (250, 5000):
        job = "`log_optimal`, {:,} x {:,}".format(*shape)
        yield Row(job, seconds(partial(an.log_optimal, noise(*shape))))


def step_seconds(model: an.Portfolio, days: Sequence[object]) -> float:
    def live() -> None:
        for day in days:
            model.update(prices=day)
            model.predict()

    return seconds(live, 1) / len(days)


def interfaces() -> Iterator[Row]:
    dates = pd.bdate_range("2000-01-03", periods=2700)
    prices = pd.DataFrame(noise(2700, 30).cumprod(axis=0), dates).add_prefix("s")
    past, later = prices[:2500], prices[2500:]
    polar = pl.from_pandas(prices.reset_index())
    for kind, table, days in (
        ("NumPy", past.to_numpy(), list(later.to_numpy())),
        ("pandas", past, [row for _, row in later.iterrows()]),
        ("polars", polar[:2500], list(polar[2500:].iter_slices(1))),
    ):
        fit = partial(an.Portfolio("fast", fee=FEE).fit, prices=table)
        yield Row(f'2,500 x 30, `"fast"`, {kind}', seconds(fit))
        yield Row("Then `update` and `predict`", step_seconds(fit(), days))

    model = an.Portfolio(fee=FEE)
    yield Row('2,500 x 30, `"auto"`: the summary', seconds(model.run(prices=past).summary, 1))
    yield Row("`explain`", seconds(model.explain))
    with TemporaryDirectory() as folder:
        yield Row("`save`", seconds(partial(model.save, Path(folder) / "model")))
        yield Row("`load`", seconds(partial(an.load, Path(folder) / "model")))
    yield Row("`update` and `predict`, NumPy", step_seconds(model, list(later.to_numpy())))
    returns = prices.pct_change()[1:]
    optimizer = PortfolioOptimizer(transaction_costs=FEE).fit(returns[:2500])
    days = (returns[day : day + 1] for day in range(2500, 2600))
    yield Row("skfolio `partial_fit`", seconds(lambda: optimizer.partial_fit(next(days)), calls=20))


def rows(data: Path) -> Iterator[Row]:
    yield from sizes()
    yield from interfaces()


if __name__ == "__main__":
    main(rows)
