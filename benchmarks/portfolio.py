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
from universal.algo import Algo

import analogon as an
from harness import Row, main, seconds

HERE = Path(__file__).resolve().parent
MARKETS = ("nyse_o", "nyse_n", "tse", "sp500", "msci", "djia")
PUBLISHED = {
    "kernel": (1.08e9, 4.64e3, 1.62, 2.24, 2.64, 0.68),
    "nearest": (3.35e11, 6.80e4, 2.27, 3.07, 13.47, 0.88),
    "correlation": (1.48e13, 5.37e5, 3.56, 6.35, 26.10, 0.84),
}
FEES = (0.001, 0.0025)
UPDATE_RULES = {
    "olmar": algos.OLMAR,
    "pamr": algos.PAMR,
    "eg": type("EG", (algos.EG,), {"REPLACE_MISSING": True}),  # or its opening row makes all NaN
    "ons": algos.ONS,
    "universal": algos.UP,
}
LIQUID_SETTINGS = (
    {"fee": 0},
    {"fee": 0.0005},
    {"fee": 0.001},
    {"fee": 0.0025},
    {"fee": 0.0005, "delay": 1},
    {"fee": 0.001, "experts": "fast"},
)
START = 20  # periods: the peer's OLMAR takes price levels for its first predictions


def market(data: Path, name: str) -> pd.DataFrame:
    return pd.read_csv(data / f"{name}.csv")


def peer_weights(algorithm: Algo, x: pd.DataFrame) -> np.ndarray:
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
            yield Row(f'`"{experts}"` on {name}', wealth, "Published", figure, unit="")


def update_rules(data: Path) -> Iterator[Row]:
    for name in "djia", "msci":
        x = market(data, name)
        for experts, peer in UPDATE_RULES.items():
            ours = an.Portfolio(experts).run(relatives=x.to_numpy()).weights
            wealth = [
                wealth_after(0, w[START:], x[START:]) for w in (ours, peer_weights(peer(), x))
            ]
            yield Row(f'`"{experts}"` on {name}', wealth[0], peer.__name__, wealth[1], unit="")


def fees(data: Path) -> Iterator[Row]:
    markets = [market(data, name) for name in MARKETS]
    olmar = [peer_weights(algos.OLMAR(), x) for x in markets]
    for fee in FEES:
        results = [an.Portfolio(fee=fee).run(relatives=x) for x in markets]
        for name, result in zip(MARKETS, results, strict=True):
            held = result.yardsticks["buy_and_hold"]
            yield Row(f"{name}, {fee:.2%}", result.final_wealth, "Buy-and-hold", held, unit="")
        ours = geometric_mean(result.final_wealth for result in results)
        tco = [peer_weights(algos.TCO2(trx_fee_pct=fee), x) for x in markets]
        for peer, weights in ("OLMAR", olmar), ("TCO2", tco):
            theirs = geometric_mean(map(partial(wealth_after, fee), weights, markets))
            yield Row(f"Geometric mean, {fee:.2%}", ours, peer, theirs, unit="")
        fast = [an.Portfolio("fast", fee=fee).fit(relatives=x).wealth for x in markets]
        yield Row(f'Geometric mean, {fee:.2%}, `"fast"`', geometric_mean(fast), unit="")


def liquid(data: Path) -> Iterator[Row]:
    stocks = load_sp500_dataset()
    for name, prices in {
        "20 large US stocks, 1990 to 2022": stocks,
        "The same from 2011": stocks["2011":],
        "5 factor funds, 2014 to 2022": load_factors_dataset(),
    }.items():
        for settings in LIQUID_SETTINGS:
            result = an.Portfolio(**settings).run(prices=prices)
            given = ", ".join(f"{key}={value!r}" for key, value in settings.items())
            job, held = f"{name}, `{given}`", result.yardsticks["buy_and_hold"]
            yield Row(job, result.final_wealth, "Buy-and-hold", held, unit="")


def baseline_seconds(data: Path, name: str) -> float | None:
    """If the program's source is there. It prints the wealth and then its own time."""
    source, file = data.resolve().parent / "reference/portfolio_baseline.cpp", data / f"{name}.csv"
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

    for name in "nyse_n", "nyse_o":
        nyse, plain = market(data, name), baseline_seconds(data, name)
        yield Row(f'`"nearest"` on {name}, one thread', nearest(nyse, 1), "Plain Eigen", plain)
    yield Row("The same, two threads", nearest(nyse, 2), "Plain Eigen, one thread", plain)
    djia = market(data, "djia")
    bnn = seconds(lambda: peer_weights(algos.BNN(), djia), 1)
    peer = "universal-portfolios BNN, one expert"
    yield Row("Its 51 experts on djia, one thread", nearest(djia, 1), peer, bnn)
    table = nyse[:760]
    slsqp = seconds(partial(tools.bcrp_weights, table))
    for kind, given in ("array", np.ascontiguousarray(table)), ("pandas frame", table):
        ours = seconds(partial(an.log_optimal, given), calls=200)
        job = f"`log_optimal`, 760 x 36 {kind}, gap 1e-9"
        yield Row(job, ours, "universal-portfolios, SLSQP", slsqp)


def rows(data: Path) -> Iterator[Row]:
    for part in published, update_rules, fees, liquid, speed:
        yield from part(data)


if __name__ == "__main__":
    main(rows)
