"""The Combiner's accuracy and speed, and the cost of dates and saved files."""

import datetime as dt
import resource
import tempfile
import time
from collections.abc import Iterator
from itertools import count
from pathlib import Path

import numpy as np
import pandas as pd
import polars as pl

import analogon as an
from harness import Row, main, seconds

# The R package opera's figures, recomputed to one decimal.
OPERA = {"best_expert": 1479.8, "equal_weights": 1560.2, "best_convex": 1442.4}


def made_up(rows: int, experts: int) -> tuple[np.ndarray, np.ndarray]:
    random = np.random.default_rng(0)
    y = random.normal(size=rows).cumsum()
    return y, y[:, None] + random.normal(size=(rows, experts)) * np.linspace(1, 3, experts)


def numpy_ml_poly(y: np.ndarray, forecasts: np.ndarray) -> np.ndarray:
    """The default rule as a loop over time. It keeps no weights and checks no input."""
    sums, squares, largest = np.zeros(forecasts.shape[1]), np.zeros(forecasts.shape[1]), 0.0
    predictions = np.empty(len(y))
    for t, row in enumerate(forecasts):
        weights = np.maximum(sums, 0) / (largest + squares) if largest else sums
        total = weights.sum()
        predictions[t] = p = weights @ row / total if total else row.mean()
        regrets = 2 * (p - y[t]) * (p - row)
        sums += regrets
        regrets *= regrets
        squares += regrets
        largest = max(largest, regrets.max())
    return predictions


def accuracy(data: Path) -> Iterator[Row]:
    table = pd.read_csv(data / "electric_load_experts.csv")
    result = an.Combiner().run(table["Load"], table.drop(columns="Load"))
    for name, figure in OPERA.items():
        ours = getattr(result, name).loss ** 0.5
        yield Row(f"Electric load, `{name}`", ours, "reference", figure, unit="RMSE")
    yield Row("Electric load, MLPoly", result.loss**0.5, "reference", 1457.5, unit="RMSE")


def batches(data: Path) -> Iterator[Row]:
    for n, experts in [(1_000, 100), (10_000, 100), (100_000, 100), (10_000, 3), (5_000, 1_000)]:
        y, forecasts = made_up(n, experts)
        ours = seconds(lambda y=y, f=forecasts: an.Combiner().run(y, f))
        peer = seconds(lambda y=y, f=forecasts: numpy_ml_poly(y, f), repeats=2)
        yield Row(f"Combiner.run, {n:,} x {experts:,}", ours, "NumPy loop", peer)

    y, forecasts = made_up(10_000, 100)
    index = pd.date_range("2020-01-01", periods=len(y), freq="h", tz="Europe/Paris")
    frames = {
        "dated pandas": (pd.Series(y, index), pd.DataFrame(forecasts, index)),
        "polars": (pl.Series(y), pl.DataFrame(forecasts)),
    }
    for name, given in frames.items():
        yield Row(f"10,000 x 100, {name}", seconds(lambda given=given: an.Combiner().run(*given)))
    rules = an.rules
    for rule in (rules.Exponential(), rules.FixedShare(), rules.BOA(), rules.Ridge()):
        ours = seconds(lambda rule=rule: an.Combiner(rule).run(y, forecasts), repeats=2)
        yield Row(f"10,000 x 100, {type(rule).__name__}", ours)
    weights = seconds(lambda: an.Combiner().run(y, forecasts).weights)
    yield Row("10,000 x 100, with the weights", weights)
    oracle = seconds(lambda: an.Combiner().run(y, forecasts).best_convex, repeats=2)
    yield Row("10,000 x 100, with the best convex mixture", oracle)


def steps(data: Path) -> Iterator[Row]:
    y, forecasts = made_up(100, 10)
    named = dict(zip("abcdefghij", forecasts[0].tolist(), strict=True))
    hours = (dt.datetime(2020, 1, 1) + dt.timedelta(hours=hour) for hour in count())
    for name, row, times in [
        ("array", forecasts[0], None),
        ("dict", named, None),
        ("array, with a datetime", forecasts[0], iter([next(hours) for _ in range(25_000)])),
    ]:
        model = an.Combiner()

        def step(model: an.Combiner = model, row: object = row, times: object = times) -> None:
            model.predict(row)
            model.update(y[0], row, time=times and next(times))

        yield Row(f"predict and update, 10 experts, {name}", seconds(step, calls=5_000))


def dates_and_files(data: Path) -> Iterator[Row]:
    n = 1_000_000
    y, forecasts = made_up(n, 3)
    start, days = np.datetime64("1990-01-01"), np.arange(n)
    calendars = {
        "no times": None,
        "hours": start + days.astype("m8[h]"),
        "business days": np.busday_offset(start, days),
        "irregular times": start
        + np.random.default_rng(0).integers(1, 999, n).cumsum().astype("m8[s]"),
    }
    for name, times in calendars.items():
        ours = seconds(lambda times=times: an.Combiner().run(y, forecasts, time=times), repeats=2)
        yield Row(f"Combiner.run, 1,000,000 x 3, {name}", ours)
    model = an.Combiner().fit(y, forecasts, time=calendars["hours"])
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "model"
        yield Row("save, 1,000,000 dated rows", seconds(lambda: model.save(path), repeats=2))
        yield Row("load, the same", seconds(lambda: an.load(path), repeats=2))


def long_life(data: Path) -> Iterator[Row]:
    """Ten million dated rows under max_history, a hundred thousand at a time."""
    n = 100_000
    y, forecasts = made_up(n, 3)
    model, times, sizes, losses = an.Combiner(max_history=1_000), [], [], []
    for start in range(0, 100 * n, n):
        began = time.perf_counter()
        losses.append(model.run(y, forecasts, time=start + np.arange(n)).loss)
        times.append(time.perf_counter() - began)
        sizes.append(resource.getrusage(resource.RUSAGE_SELF).ru_maxrss)
    yield Row("Time", min(times[90:]) / min(times[10:20]), unit="")
    yield Row("Peak memory", sizes[-1] / sizes[19], unit="")
    yield Row("Loss", losses[-1] / losses[19], unit="")


def rows(data: Path) -> Iterator[Row]:
    yield from accuracy(data)
    yield from long_life(data)
    yield from batches(data)
    yield from steps(data)
    yield from dates_and_files(data)


if __name__ == "__main__":
    main(rows)
