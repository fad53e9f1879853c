"""The Forecaster's time and memory: beside the peers, as it ages, and on awkward input."""

import time
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd
import polars as pl
from numpy.typing import NDArray

import analogon as an
from harness import Row, main, resident_bytes, seconds, with_peak

Floats = NDArray[np.float64]
PRESETS = ("auto", "fast")


def demand(rows: int, seed: int = 0) -> Floats:
    """A daily cycle of hours, a slow wander and noise."""
    random, t = np.random.default_rng(seed), np.arange(rows)
    wander = np.interp(t, t[::100], random.normal(size=len(t[::100])))
    return 20 + 4 * np.sin(2 * np.pi * t / 24) + 2 * wander + random.normal(size=rows)


def step_times(model: an.Forecaster, y: Floats) -> Floats:
    """Of each predict and update, with one reading of the clock."""
    readings, clock = [0.0] * (len(y) + 1), time.perf_counter
    values = y.tolist()
    readings[0] = clock()
    for t, value in enumerate(values, 1):
        model.predict()
        model.update(value)
        readings[t] = clock()
    return np.diff(readings)


def mean_step(model: an.Forecaster, y: Floats) -> float:
    """The least mean of five stretches."""
    return float(step_times(model, y).reshape(5, -1).mean(axis=1).min())


def steps(data: Path) -> Iterator[Row]:
    from river.time_series import SNARIMAX
    from statsforecast.models import AutoARIMA

    y = pd.read_csv(data / "etth1.csv")["OT"].to_numpy()[:15_000]
    past, live = y[:10_000], y[10_000:]

    def river_step() -> float:
        peer, readings, clock = SNARIMAX(p=5, d=0, q=1), [0.0] * (len(live) + 1), time.perf_counter
        readings[0] = clock()
        for t, value in enumerate(live.tolist(), 1):
            peer.forecast(1)
            peer.learn_one(value)
            readings[t] = clock()
        return float(np.diff(readings).reshape(5, -1).mean(axis=1).min())

    arima = AutoARIMA().fit(past)
    peers = {
        "fast": ("river SNARIMAX(5, 0, 1)", river_step()),
        "auto": ("AutoARIMA.forward", seconds(partial(arima.forward, past, 1), 20)),
    }
    for experts, peer in peers.items():
        for season in None, 24:
            model = an.Forecaster(experts, season=season).fit(past)
            yield Row(f'`"{experts}"`, `season={season}`', mean_step(model, live), *peer)


def million(data: Path) -> Iterator[Row]:
    y = demand(1_100_000)
    for experts in PRESETS:
        model, job = an.Forecaster(experts, season=24), f'`"{experts}"`'
        model.run(y[:10_000])
        early, before = mean_step(model, y[10_000:15_000]), resident_bytes()
        for piece in np.array_split(y[15_000:200_000], 20):
            model.run(piece)
        middle = mean_step(model, y[200_000:205_000])
        for piece in np.array_split(y[205_000:1_000_000], 80):
            model.run(piece)
        memory = (resident_bytes() - before) / 985_000
        late = mean_step(model, y[1_000_000:1_005_000])
        times = step_times(model, y[1_005_000:])
        yield Row(f"{job}, mean step after 200,000 rows", middle, "After 10,000 rows", early)
        yield Row(f"{job}, mean step", late, "After 10,000 rows", early)
        yield Row(f"{job}, 99th percentile", np.quantile(times, 0.99))
        yield Row(f"{job}, worst step", times.max())
        yield Row(f"{job}, memory a row", round(memory), unit="bytes")
        with TemporaryDirectory() as folder:
            yield Row(f"{job}, save", seconds(partial(model.save, f"{folder}/model"), 1))
            yield Row(f"{job}, load", seconds(partial(an.load, f"{folder}/model"), 1))
        young = step_times(an.Forecaster(experts), y[:40_000])
        yield Row(f"{job}, worst step from row 0 to 40,000, season not given", young.max())


def growth(data: Path) -> Iterator[Row]:
    def run(job: str, y: Floats, X: Floats | None = None, **settings: object) -> Row:
        model = an.Forecaster(**settings)
        row = with_peak(job, lambda: model.run(y, X).ahead(model.horizon))
        return Row(row.job, row.ours / len(y))

    random, n = np.random.default_rng(0), 10_000
    for rows in 1000, n, 10 * n:
        yield run(f"{rows:,} rows", demand(rows))
    for name, y in (
        ("Constant", np.ones(10 * n)),
        ("Periodic", np.arange(10 * n) % 37.0),
        ("Three values", random.integers(0, 3, 10 * n).astype(float)),
        ("Half missing", np.where(random.random(10 * n) < 0.5, np.nan, demand(10 * n))),
    ):
        yield run(f"{name}, 100,000 rows", y)
    y, X = demand(n), random.normal(size=(n, 50))
    for experts in PRESETS:
        case = partial(run, experts=experts, season=24)
        yield case(f'`"{experts}"`, horizon 12', y, horizon=12)
        yield case("With nine quantiles", y, horizon=12, quantiles=np.arange(1, 10) / 10)
        yield case(f'`"{experts}"`, horizon 168', y, horizon=168)
        yield case(f'`"{experts}"`, 3 inputs', y + X[:, 0], X[:, :3])
        yield case("With horizon 12", y + X[:, 0], X[:, :3], horizon=12)
        yield case(f'`"{experts}"`, 50 inputs', y + X[:, 0], X)
        yield case("With horizon 12", y + X[:, 0], X, horizon=12)
    for family in "partition", "kernel", "nearest", "correlation":
        for rows in 1000, n:
            yield run(f'`"{family}"`, {rows:,} rows', y[:rows], experts=family)


def horizons(data: Path) -> Iterator[Row]:
    """Daily rows with a weekly and a yearly season."""
    days = pd.date_range("2015-01-01", periods=2000)
    y = pd.Series(demand(2000) + days.day_of_week + 5 * np.sin(days.day_of_year / 58), days)

    def fitted(horizon: int) -> an.Forecaster:
        model = an.Forecaster(horizon=horizon, quantiles=(0.05, 0.95)).fit(y)
        model.forecast()
        return model

    for horizon in 1, 12, 28, 365, 1000:
        job = f"Horizon {horizon}"
        yield Row(f"{job}: `fit` and `forecast`", seconds(partial(fitted, horizon)))
        with TemporaryDirectory() as folder:
            fitted(horizon).save(path := Path(folder, "model"))
            yield Row(f"{job}: saved file", round(path.stat().st_size / 1e6, 2), unit="MB")


def interfaces(data: Path) -> Iterator[Row]:
    y, dates = demand(20_000), pd.date_range("2020-01-01", periods=20_000, freq="h")
    new = partial(an.Forecaster, "fast", season=24)
    for kind, given in (
        ("NumPy", y),
        ("dated pandas", pd.Series(y, dates)),
        ("polars", pl.Series(y)),
    ):
        yield Row(f"`run` on {kind}, a row", seconds(lambda g=given: new().run(g)) / len(y))
    stamped = list(zip(y.tolist(), dates.to_pydatetime(), strict=True))
    rows = [(value, {"price": value % 1, "visits": value % 3}) for value in y.tolist()]

    def dated() -> None:
        model = new()
        for value, when in stamped:
            model.predict(time=when)
            model.update(value, time=when)

    def named() -> None:
        model = new()
        for value, x in rows:
            model.predict(x)
            model.update(value, x)

    yield Row("`predict` and `update` with a datetime", seconds(dated, 3) / len(y))
    yield Row("`predict` and `update` with a dict of two inputs", seconds(named, 3) / len(y))
    for kind, given in ("NumPy", y), ("dated pandas", pd.Series(y, dates)):
        model = an.Forecaster(horizon=12, quantiles=(0.05, 0.95)).fit(given)
        ask = seconds(lambda model=model: model.forecast().mean, calls=100)
        yield Row(f'`"auto"`, `forecast` of 12 rows with an interval, {kind}', ask)
    yield Row('`"auto"`, `explain`', seconds(model.explain, calls=20))
    yield Row('`"auto"`, `surprise`', seconds(partial(model.surprise, 20.0), calls=20))
    yield Row('`"auto"`, 1,000 paths of 12 rows', seconds(model.forecast().sample))
    yield Row('`"auto"`, `total` of 12 rows', seconds(model.forecast().total))


def endless(data: Path) -> Iterator[Row]:
    """Ten million rows under `max_history`. Each million has the same values."""
    pieces = demand(24 * 41_700).reshape(10, -1)
    for experts in PRESETS:
        model, millions = an.Forecaster(experts, season=24, max_history=10_000), []
        for _ in range(10):
            start = time.perf_counter()
            error = np.mean([model.run(piece).rmse() for piece in pieces])
            millions.append(
                ((time.perf_counter() - start) / pieces.size, resident_bytes() / 1e6, error)
            )
        for i, (name, unit) in enumerate([("a row", "s"), ("process", "MB"), ("RMSE", "")]):
            job = f'`"{experts}"`, tenth million, {name}'
            yield Row(job, millions[-1][i], "Second million", millions[1][i], unit=unit)


def rows(data: Path) -> Iterator[Row]:
    for part in steps, million, horizons, growth, interfaces:
        yield from part(data)


if __name__ == "__main__":
    main(rows)
