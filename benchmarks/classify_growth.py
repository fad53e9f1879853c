"""How the Classifier's time and memory grow, on seeded streams. It reads no data."""

import multiprocessing
import tempfile
import time
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from pathlib import Path
from typing import Any

import numpy as np

import analogon as an
from harness import Row, main, resident_bytes, seconds

# The name, rows, classes and inputs.
CASES = [
    ("noise", 10_000, 2, 0),
    ("noise", 1_000_000, 2, 0),
    ("constant", 100_000, 2, 3),
    ("periodic", 100_000, 5, 3),
    ("ties", 100_000, 3, 3),
    ("clusters", 10_000, 2, 6),
    ("clusters", 300_000, 2, 6),
    ("clusters", 10_000, 2, 50),
    ("clusters", 1_000, 2, 500),
    ("noise", 20_000, 1000, 0),
    ("clusters", 3_000, 1000, 50),
]


def stream(kind: str, rows: int, classes: int, inputs: int) -> tuple[Any, Any]:
    random = np.random.default_rng(0)
    y = random.integers(classes, size=rows)
    X = random.normal(size=(classes, inputs))[y] * 0.5 + random.normal(size=(rows, inputs))
    if kind in ("constant", "periodic"):
        again = np.arange(rows) % 17 if kind == "periodic" else np.minimum(np.arange(rows), 100)
        y, X = y[again], X[again]
    return y, (X.round() if kind == "ties" else X) if inputs else None


def fitted(experts: str, case: tuple[str, int, int, int]) -> tuple[float, int]:
    """The time of a row, and the memory that the process gains. Call it in a new process."""
    y, X = stream(*case)
    model, before = an.Classifier(experts=experts), resident_bytes()
    return seconds(lambda: model.fit(y, X), 1) / len(y), resident_bytes() - before


def growth() -> Iterator[Row]:
    for case in CASES:
        for experts in ("auto", "fast"):
            with ProcessPoolExecutor(1, multiprocessing.get_context("fork")) as pool:
                step, memory = pool.submit(fitted, experts, case).result()
            job = "Classifier, {}, {}: {:,} rows, {:,} classes, {} inputs".format(experts, *case)
            yield Row(f"{job}, a row", step)
            if case[1] >= 300_000 or case[2] >= 1000:
                yield Row(f"{job}, memory", round(memory / 1e6, 1), unit="MB")


def interfaces() -> Iterator[Row]:
    import pandas as pd
    import polars as pl

    y, X = stream("clusters", 20_000, 3, 6)
    dates = pd.date_range("2000-01-01", periods=len(y), freq="h")
    for name, given in {
        "NumPy": (y, X),
        "dated pandas": (pd.Series(y, dates), pd.DataFrame(X, dates)),
        "polars": (pl.Series(y), pl.DataFrame(X)),
    }.items():
        run = seconds(lambda g=given: an.Classifier(experts="fast").run(*g).probabilities, 3)
        yield Row(f"Classifier, fast, run on {name}, a row", run / len(y))

    def fit(_: object) -> Any:
        return an.Classifier().fit(y, X)

    with ThreadPoolExecutor(2) as pool:
        both = seconds(lambda: list(pool.map(fit, range(2))), 2)
    yield Row("Two classifiers on two threads", both, "on one", seconds(lambda: fit(fit(0)), 2))


def live_loop() -> Iterator[Row]:
    y, X = stream("clusters", 140_000, 3, 6)
    model, times = an.Classifier(), []
    for label, x in zip(y.tolist(), X, strict=True):
        start = time.perf_counter()
        model.predict(x)
        model.update(label, x)
        times.append(time.perf_counter() - start)
    job = "Classifier, auto, 140,000 rows"
    for name, share in (("median", 0.5), ("99th percentile", 0.99), ("worst", 1)):
        yield Row(f"{job}, {name} step", float(np.quantile(times[10:], share)))
    yield Row(f"{job}, explain", seconds(lambda: model.explain(X[0]), 2))
    with tempfile.TemporaryDirectory() as folder:
        yield Row(f"{job}, save", seconds(lambda: model.save(f"{folder}/model"), 2))
        yield Row(f"{job}, load", seconds(lambda: an.load(f"{folder}/model"), 2))


def endless(data: Path) -> Iterator[Row]:
    """Ten million rows under `max_history`, in a hundred runs."""
    y, X = stream("clusters", 100_000, 2, 2)
    model, random, pieces = (
        an.Classifier(experts="fast", max_history=10_000),
        np.random.default_rng(1),
        [],
    )
    for _ in range(100):
        order, start = random.permutation(len(y)), time.perf_counter()
        loss = model.run(y[order], X[order]).log_loss
        pieces.append(((time.perf_counter() - start) / len(y), resident_bytes() / 1e6, loss))
    early, late = np.median(pieces[1:10], axis=0), np.median(pieces[-10:], axis=0)
    for i, (name, unit) in enumerate([("a row", "s"), ("process", "MB"), ("log loss", "")]):
        job = f"Classifier, fast, max_history=10,000, tenth million rows, {name}"
        yield Row(job, late[i], "The first million", early[i], unit=unit)


def rows(data: Path) -> Iterator[Row]:
    yield from growth()
    yield from interfaces()
    yield from live_loop()


if __name__ == "__main__":
    main(rows)
