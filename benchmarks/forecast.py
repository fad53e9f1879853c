"""The Forecaster's accuracy, beside the best peer for each series."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

import analogon as an
from analogon._forecaster.grids import PRESETS
from analogon.experts import Analogue
from business_series import business_series
from harness import Row, main, seconds

Floats = NDArray[np.float64]
INTERVAL = (0.05, 0.95)


@dataclass(frozen=True)
class Case:
    name: str
    y: Floats
    season: int
    peers: pd.DataFrame  # their errors, by step


@cache
def suite(data: Path) -> list[Case]:
    cases = []
    peers = pd.read_csv(data.parent / "reference" / "forecast_peers.csv")
    for name, errors in peers.groupby("series", sort=False):
        column, season = errors.iloc[0][["column", "season"]]
        y = pd.read_csv(data / f"{name}.csv")[column].to_numpy(float)[:6000]
        cases.append(Case(name, y, season, errors.set_index("step")))
    return cases


@cache
def business(half: str) -> list[Case]:
    peers = pd.read_csv(Path(__file__).with_name("business_peers.csv"))
    return [
        Case(s.name, s.values, s.season, peers[peers.series == s.name].set_index("step"))
        for s in business_series()
        if s.half == half
    ]


def error(y: Floats, X: Any = None, step: int = 1, **settings: Any) -> float:
    """The mean squared error on the second half."""
    forecasts = an.Forecaster(horizon=step, **settings).run(y, X).ahead(step)
    return float(np.mean((np.asarray(forecasts) - y)[len(y) // 2 :] ** 2))


def ratios(cases: list[Case], step: int = 1, peer: str = "best", **settings: Any) -> Floats:
    ours = [error(c.y, step=step, **{"season": c.season, **settings}) for c in cases]
    return np.array(ours) / [c.peers.loc[step, peer] for c in cases]


def typical(values: Iterable[float]) -> float:
    return float(np.exp(np.mean(np.log(list(values)))))


def figure(job: str, value: float) -> Row:
    return Row(job, round(value, 3), unit="")


def accuracy(data: Path) -> Iterator[Row]:
    cases = suite(data)
    for step in 1, 12:
        found = ratios(cases, step)
        yield figure(f"Over the best peer, {step} ahead", typical(found))
        yield figure(f"Its worst series, {cases[found.argmax()].name}", found.max())
        yield figure("The next worst", np.sort(found)[-2])
    for experts in "auto", "fast":
        found = ratios(cases, peer="auto_arima", experts=experts)
        yield figure(f'`"{experts}"` over AutoARIMA, 1 ahead', typical(found))
    yield figure(
        "Over the best peer, 1 ahead, no season given", typical(ratios(cases, season=None))
    )
    for half in "develop", "check":
        job = f'Over the best peer, {len(business(half))} business series, "{half}" half'
        yield figure(job, typical(ratios(business(half))))
        yield figure("The same, 12 ahead", typical(ratios(business(half), 12)))

    long = [case for case in cases if len(case.y) >= 1000]
    runs = [an.Forecaster(season=c.season, horizon=12, quantiles=INTERVAL).run(c.y) for c in long]
    covered = [run.coverage(step) for run in runs for step in (1, 12)]
    yield figure("Least coverage of a 90% interval, 1 or 12 ahead", min(covered))
    yield figure("Greatest coverage", max(covered))
    short = business("check")
    runs = [an.Forecaster(season=c.season, horizon=12, quantiles=INTERVAL).run(c.y) for c in short]
    for step in 1, 12:
        covered = [run.coverage(step) for run in runs]
        yield figure(f'Mean coverage on the "check" half, {step} ahead', np.mean(covered))


def each_series(data: Path) -> Iterator[Row]:
    for case in suite(data):
        for step in 1, 12:
            errors = case.peers.loc[step, "ridge":].astype(float)
            ours = error(case.y, step=step, season=case.season)
            yield Row(f"{case.name}, {step} ahead", ours, errors.idxmin(), errors.min(), unit="")


def families(data: Path) -> Iterator[Row]:
    """What each family adds: the default without it, beside the default."""

    def measures(experts: Any) -> dict[str, float]:
        def every_series() -> None:
            for case in suite(data):
                an.Forecaster(experts, season=case.season).fit(case.y)

        return {
            "1 ahead": round(typical(ratios(suite(data), experts=experts)), 3),
            "12 ahead": round(typical(ratios(suite(data), 12, experts=experts)), 3),
            "business": round(typical(ratios(business("check"), experts=experts)), 3),
            "time": seconds(every_series, 3) / sum(len(case.y) for case in suite(data)),
        }

    default = measures("auto")
    for family in dict.fromkeys(map(type, PRESETS["auto"])):
        found = measures([grid for grid in PRESETS["auto"] if type(grid) is not family])
        for name, value in found.items():
            job, unit = f"Without `{family.__name__}`, {name}", "s" if name == "time" else ""
            yield Row(job, value, "The default", default[name], unit=unit)


def inputs(data: Path) -> Iterator[Row]:
    for name, target, season, step in (
        ("vic_elec_demand", "demand", 48, 12),
        ("bike_daily", "cnt", 7, 1),
    ):
        table = pd.read_csv(data / f"{name}.csv")[:6000]
        y, X = table[target].to_numpy(float), table.drop(columns=target).select_dtypes("number")
        noise = np.random.default_rng(0).normal(size=(len(y), 20))
        alone, informed, noisy, misled = (
            error(y, given, step, season=season)
            for given in (None, X, np.hstack([X, noise]), noise)
        )
        job = f"{name}, {step} ahead"
        yield Row(f"{job}, its inputs", informed, "No inputs", alone, unit="")
        yield Row(f"{job}, its inputs and noise", noisy, "Its inputs", informed, unit="")
        yield Row(f"{job}, noise alone", misled, "No inputs", alone, unit="")


def bounded_search(data: Path) -> Iterator[Row]:
    exact = [replace(g, candidates=None) if type(g) is Analogue else g for g in PRESETS["auto"]]
    found = ratios(suite(data)) / ratios(suite(data), experts=exact)
    yield figure("The suite, geometric mean", typical(found))
    yield figure(f"Its worst series, {suite(data)[found.argmax()].name}", found.max())
    for case in suite(data):
        y = pd.read_csv(data / f"{case.name}.csv")[case.peers.column[1]].to_numpy(float)
        if len(y) >= 15_000:
            ours, scanned = (error(y, season=case.season, experts=e) for e in ("auto", exact))
            yield figure(f"{case.name}, all {len(y):,} rows", ours / scanned)


def rows(data: Path) -> Iterator[Row]:
    for part in accuracy, inputs, bounded_search:
        yield from part(data)


if __name__ == "__main__":
    main(rows)
