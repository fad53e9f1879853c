"""Portfolios on the six standard markets and on others, and their speed beside the peers."""

import logging
import os
import subprocess
import warnings
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from statistics import geometric_mean
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd
from skfolio.datasets import load_factors_dataset, load_sp500_dataset
from universal import algos, tools

import analogon as an
from harness import Row, main, seconds

HERE = Path(__file__).resolve().parent
MARKETS = ("nyse_o", "nyse_n", "tse", "sp500", "msci", "djia")
PUBLISHED = {
    "kernel": (1.08e9, 4.64e3, 1.62, 2.24, 2.64, 0.68),
    "nearest": (3.35e11, 6.80e4, 2.27, 3.07, 13.47, 0.88),
    "correlation": (1.48e13, 5.37e5, 3.56, 6.35, 26.10, 0.84),
}
LEAST_WEALTH = {0.001: 2100, 0.0025: 200}


def market(data: Path, name: str) -> pd.DataFrame:
    return pd.read_csv(data / f"{name}.csv")


def peer_weights(algorithm: algos.BNN | algos.OLMAR | algos.TCO2, x: pd.DataFrame) -> np.ndarray:
    """universal-portfolios takes prices, and gives a row of weights for the opening one too."""
    prices = pd.DataFrame(np.vstack([np.ones(x.shape[1]), x]).cumprod(axis=0))
    logging.disable(logging.WARNING)
    with warnings.catch_warnings(action="ignore"):
        return algorithm.run(prices, log_progress=False).B.to_numpy()[1:]


def wealth_after(fee: float, weights: np.ndarray, x: pd.DataFrame) -> float:
    positions = weights * x.to_numpy()
    growth = positions.sum(axis=1)
    held = np.vstack([np.zeros(x.shape[1]), (positions / growth[:, np.newaxis])[:-1]])
    return np.prod(growth * (1 - fee * np.abs(weights - held).sum(axis=1)))


def published(data: Path) -> Iterator[Row]:
    for experts, figures in PUBLISHED.items():
        for name, figure in zip(MARKETS, figures, strict=True):
            wealth = an.Portfolio(experts).fit(relatives=market(data, name)).wealth
            yield Row(f'`"{experts}"` on {name}', wealth, "Published", figure, "Within 5%", "")


def fees(data: Path) -> Iterator[Row]:
    markets = [market(data, name) for name in MARKETS]
    olmar = [peer_weights(algos.OLMAR(), x) for x in markets]
    for fee, least in LEAST_WEALTH.items():
        results = [an.Portfolio(fee=fee).run(relatives=x) for x in markets]
        for name, result in zip(MARKETS, results, strict=True):
            held = result.yardsticks["buy_and_hold"]
            yield Row(f"{name}, {fee:.2%}", result.final_wealth, "Buy-and-hold", held, unit="")
        ours = geometric_mean(result.final_wealth for result in results)
        tco = [peer_weights(algos.TCO2(trx_fee_pct=fee), x) for x in markets]
        for peer, weights in ("OLMAR", olmar), ("TCO2", tco):
            theirs = geometric_mean(map(partial(wealth_after, fee), weights, markets))
            yield Row(f"Geometric mean, {fee:.2%}", ours, peer, theirs, f"{least}", "")
        fast = [an.Portfolio("fast", fee=fee).fit(relatives=x).wealth for x in markets]
        yield Row(f'Geometric mean, {fee:.2%}, `"fast"`', geometric_mean(fast), unit="")


def liquid(data: Path) -> Iterator[Row]:
    stocks = load_sp500_dataset()
    for name, prices in {
        "20 large US stocks, 1990 to 2022": stocks,
        "The same from 2011": stocks["2011":],
        "5 factor funds, 2014 to 2022": load_factors_dataset(),
    }.items():
        for experts, fee in ("auto", 0), ("auto", 0.001), ("auto", 0.0025), ("fast", 0.001):
            result = an.Portfolio(experts, fee=fee).run(prices=prices)
            job, held = f'{name}, `"{experts}"`, {fee:.2%}', result.yardsticks["buy_and_hold"]
            yield Row(job, result.final_wealth, "Buy-and-hold", held, unit="")


def baseline_seconds(data: Path) -> float | None:
    """On nyse_o, if the program's source is there. It prints the wealth and then its own time."""
    source, file = data.resolve().parent / "reference/portfolio_baseline.cpp", data / "nyse_o.csv"
    if not source.exists():
        return None
    with TemporaryDirectory() as folder:
        program, eigen = Path(folder) / "baseline", HERE.parent / "cpp/third_party/eigen"
        flags = ["-std=c++17", "-O3", "-march=native", "-DNDEBUG", "-isystem", eigen, "-o", program]
        compiler = os.environ.get("CXX", "c++")
        subprocess.run([compiler, *flags, source], check=True)
        return min(float(subprocess.check_output([program, file]).split()[1]) for _ in range(2))


def speed(data: Path) -> Iterator[Row]:
    def nearest(x: pd.DataFrame, threads: int) -> float:
        return seconds(lambda: an.Portfolio("nearest", n_jobs=threads).run(relatives=x), 3)

    nyse, djia = market(data, "nyse_o"), market(data, "djia")
    plain = baseline_seconds(data)
    yield Row('`"nearest"` on nyse_o, one thread', nearest(nyse, 1), "Plain Eigen", plain, "2x")
    yield Row("The same, two threads", nearest(nyse, 2), "Plain Eigen, one thread", plain, "3.3x")
    bnn = seconds(lambda: peer_weights(algos.BNN(), djia), 1)
    peer = "universal-portfolios BNN, one expert"
    yield Row("Its 51 experts on djia, one thread", nearest(djia, 1), peer, bnn, "500x")
    table = nyse[:760]
    slsqp = seconds(partial(tools.bcrp_weights, table))
    for kind, given in ("array", np.ascontiguousarray(table)), ("pandas frame", table):
        ours = seconds(partial(an.log_optimal, given), calls=200)
        job = f"`log_optimal`, 760 x 36 {kind}, gap 1e-9"
        yield Row(job, ours, "universal-portfolios, SLSQP", slsqp, "100x")


def rows(data: Path) -> Iterator[Row]:
    for part in published, fees, liquid, speed:
        yield from part(data)


if __name__ == "__main__":
    main(rows)
