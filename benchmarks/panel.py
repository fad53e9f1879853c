"""forecast_panel beside statsforecast, and how it grows."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
import polars as pl
from statsforecast import StatsForecast
from statsforecast.models import AutoARIMA, AutoETS

import analogon as an
from analogon._machine import thread_count
from harness import Row, main, seconds, with_peak

THREADS = thread_count(None)


def panel(series: int, length: int, freq: str = "MS") -> pd.DataFrame:
    """Each series has its own level, drift, season of 12 rows and noise."""
    rng = np.random.default_rng(0)
    steps, shape = np.arange(length), (series, length)
    level = np.cumsum(rng.normal(rng.normal(0, 0.002, (series, 1)), 0.01, shape), axis=1)
    season = rng.uniform(0, 0.3, (series, 1)) * np.sin(
        steps * np.pi / 6 + rng.normal(size=(series, 1))
    )
    noise = rng.uniform(0.01, 0.1, (series, 1)) * rng.normal(size=shape)
    return pd.DataFrame(
        {
            "unique_id": np.repeat([f"series {i:06}" for i in range(series)], length),
            "ds": np.tile(pd.date_range("2000-01-01", periods=length, freq=freq), series),
            "y": 100 * np.exp(level + season + noise).ravel(),
        }
    )


def rows(data: Path) -> Iterator[Row]:
    """A peer is timed on one thread and a sample, and credited with a perfect gain from threads."""
    frame = panel(1000, 200)
    forecast = partial(an.forecast_panel, season=12, horizon=12)

    def each_series(model: type, sample: int) -> tuple[float, str]:
        peer = StatsForecast([model(season_length=12)], freq="MS")
        peer.forecast(df=frame[:200], h=12)
        time = seconds(lambda: peer.forecast(df=frame[: 200 * sample], h=12), 1)
        return time / sample, f"{model.__name__}, from {sample} series"

    theirs, peer = min(each_series(AutoETS, 50), each_series(AutoARIMA, 3))
    job = f"1,000 series of 200 rows, season 12, horizon 12, {THREADS} threads"
    ours = seconds(partial(forecast, frame), 2)
    yield Row(job, ours, peer, theirs * 1000 / THREADS, "5x; aim 20x")
    fast = seconds(partial(forecast, frame, experts="fast"), 1)
    yield Row('The same, `experts="fast"`', fast, peer, theirs * 1000 / THREADS)
    one, two = (seconds(partial(forecast, frame[:40_000], n_jobs=n), 2) for n in (1, 2))
    yield Row("200 of those series, two threads", two, "one thread", one, "1.7x")


def growth(data: Path) -> Iterator[Row]:
    forecast = partial(an.forecast_panel, horizon=12)
    forecast(panel(2, 20))
    for series, length in (10, 200), (100, 200), (1000, 200), (2000, 20), (2000, 1), (4, 10_000):
        frame = panel(series, length, "MS" if length < 1000 else "h")
        yield with_peak(f"{series:,} series of length {length:,}", partial(forecast, frame))

    whole = panel(40, 212)
    inputs = np.random.default_rng(1).normal(size=(len(whole), 50))
    whole = whole.join(pd.DataFrame(inputs).add_prefix("input "))
    frame = whole.groupby("unique_id").head(200)
    for name, work in {
        "polars": partial(forecast, pl.from_pandas(frame)),
        "shuffled, with dates as text": partial(forecast, frame.astype({"ds": str}).sample(frac=1)),
        "constant": partial(forecast, frame.assign(y=1)),
        "mostly zero": partial(forecast, frame.assign(y=frame["input 0"] > 1)),
        "nine quantiles": partial(forecast, frame, quantiles=np.arange(1, 10) / 10),
        "horizon 168": partial(forecast, frame, horizon=168),
        "50 side inputs": partial(forecast, frame, future=whole),
    }.items():
        yield with_peak(f"40 series of length 200, {name}", work)


if __name__ == "__main__":
    main(rows)
