"""The Panel beside statsforecast and mlforecast, on young series, and how it grows."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd
import polars as pl

import analogon as an
import suite
from analogon._machine import thread_count
from harness import Row, main, resident_bytes, seconds, with_peak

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
    from statsforecast import StatsForecast
    from statsforecast.models import AutoARIMA, AutoETS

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
    yield Row(job, ours, peer, theirs * 1000 / THREADS)
    apart = seconds(partial(forecast, frame, share=False), 1)
    yield Row("The same, `share=False`", apart, peer, theirs * 1000 / THREADS)
    fast = seconds(partial(forecast, frame, experts="fast"), 1)
    yield Row('The same, `experts="fast"`', fast, peer, theirs * 1000 / THREADS)
    one, two = (seconds(partial(forecast, frame, n_jobs=n), 2) for n in (1, 2))
    yield Row("The default again, two threads", two, "one thread", one)


def daily_sales(series: int, days: int) -> pd.DataFrame:
    """Counts with a weekly and a yearly season, for items in ten stores."""
    rng, time = np.random.default_rng(0), np.arange(days)
    sales = np.empty((series, days))
    for own in sales:
        logs = rng.normal(1.5, 1.2) + rng.normal(0, 0.2, 7)[time % 7]
        logs += rng.uniform(0, 0.4) * np.sin(2 * np.pi * (time / 365.25 + rng.random()))
        own[:] = rng.poisson(np.exp(logs + np.cumsum(rng.normal(0, 0.01, days))))
    numbers = np.arange(series, dtype=np.int32).repeat(days)
    dates = np.tile(pd.date_range("2021-01-01", periods=days), series)
    return pd.DataFrame({"unique_id": numbers, "ds": dates, "y": sales.ravel()}, copy=False)


def large(data: Path, series: int = 30_000) -> Iterator[Row]:
    """A first fit, and then the job of the next day."""
    frame = daily_sales(series, 1001)
    latest = frame["ds"] == frame["ds"].max()
    frame, next_day = frame[~latest], frame[latest]
    model = an.Panel(horizon=28, quantiles=(0.05, 0.5, 0.95))
    fit = seconds(partial(model.fit, frame), 1)
    forecast = seconds(model.forecast, 1)
    sample = frame[: 100 * 1000]
    apart = seconds(partial(an.forecast_panel, sample, horizon=28, share=False), 1) * series / 100
    yield Row("`fit` and `forecast`", fit + forecast, "`share=False`, from 100 series", apart)
    yield Row("`fit` alone", fit)
    yield Row("Peak memory, the frame included", resident_bytes("VmHWM") / 1e9, unit="GB")
    yield Row("The total of all series", seconds(model.totals, 1))
    with TemporaryDirectory() as folder:
        path = Path(folder) / "panel.npz"
        model.save(path)
        del model, frame, sample
        yield Row("The file, for each series", path.stat().st_size / series / 1e3, unit="kB")
        models: list[an.Panel] = []
        parts = {
            "load": lambda: models.append(an.load(path)),
            "update": lambda: models[0].update(next_day),
            "forecast": lambda: models[0].forecast(),
            "save": lambda: models[0].save(path),
        }
        taken = {name: seconds(work, 1) for name, work in parts.items()}
    yield Row("The next day", sum(taken.values()), "`fit`", fit)
    for name, own in taken.items():
        yield Row(f"Its `{name}`", own)


def boosted_trees(task: suite.Task, intervals: bool) -> suite.WindowForecaster:
    """mlforecast with LightGBM's defaults on lags, rolling means and dates, scaled by series.

    It is fitted once and updated, as the Panel is. Only its point forecasts are scored, and
    `intervals` adds the cost of calibrating conformal ones on two windows.
    """
    from lightgbm import LGBMRegressor
    from mlforecast import MLForecast
    from mlforecast.lag_transforms import RollingMean
    from mlforecast.target_transforms import LocalStandardScaler
    from mlforecast.utils import PredictionIntervals

    weekly = bool(task.inputs)
    lags, spans = ([1, 2, 3, 4, 52], [4, 13]) if weekly else ([1, 2, 3, 7, 14, 21, 28], [7, 28, 91])
    model = MLForecast(
        {"trees": LGBMRegressor(verbosity=-1, n_jobs=THREADS)},
        freq="W-FRI" if weekly else "D",
        lags=lags,
        lag_transforms={1: [RollingMean(span, min_samples=1) for span in spans]},
        date_features=["week"] if weekly else ["day_of_week", "day", "month"],
        target_transforms=[LocalStandardScaler()],
    )

    def forecast(unseen: pd.DataFrame, window: pd.DataFrame) -> dict[object, np.ndarray]:
        # It takes no gaps.
        unseen = unseen.assign(y=unseen.groupby("unique_id")["y"].ffill().fillna(0))
        if hasattr(model, "models_"):
            model.update(unseen)
        else:
            shortest = unseen.groupby("unique_id").size().min()
            span = min(task.horizon, shortest // 3)
            conformal = PredictionIntervals(2, span) if intervals else None
            model.fit(unseen, static_features=[], dropna=False, prediction_intervals=conformal)
        made = model.predict(task.horizon, X_df=window if task.inputs else None)
        deciles = made[["trees"] * len(suite.DECILES)].to_numpy()
        return {key: deciles[at] for key, at in made.groupby("unique_id").indices.items()}

    return forecast


def mlforecast(data: Path) -> Iterator[Row]:
    """CPU time, on tasks of the suite."""
    for task in suite.tasks(data, ["walmart", "hierarchical_sales"]):
        ours = suite.score(task, suite.WholePanel)
        for intervals, name in (False, "mlforecast"), (True, "mlforecast with intervals"):
            theirs = suite.score(task, partial(boosted_trees, intervals=intervals))
            yield Row(f"{task.name}, CPU time", ours.seconds, name, theirs.seconds)
        yield Row(f"{task.name}, MASE", ours.mase, "mlforecast", theirs.mase, unit="")


def young_errors(data: Path) -> dict[str, float]:
    """MASE on a tenth of tourism_monthly's series, cut to their last 3 to 12 rows."""
    (task,) = suite.tasks(data, ["tourism_monthly"])
    series = list(suite.by_series(pd.read_parquet(task.path)).values())
    kept = {place: 3 + place // 10 % 10 for place in range(0, len(series), 10)}
    pasts = [rows[: -task.horizon][-kept.get(place, 0) :] for place, rows in enumerate(series)]
    settings = {"horizon": task.horizon, "season": suite.season_told(task, series[0])}
    shared = suite.by_series(an.forecast_panel(pd.concat(pasts), **settings))
    errors = []
    for place in kept:
        whole, y = series[place]["y"].to_numpy(), pasts[place]["y"].to_numpy()
        past, outcomes = np.split(whole, [-task.horizon])
        last_year = np.r_[np.full(12 - len(y), y[-1]), y]
        made = {
            "Panel": shared[pasts[place]["unique_id"].iloc[0]]["mean"].to_numpy(),
            "a lone Forecaster": an.forecast_panel(pasts[place], share=False, **settings)["mean"],
            "the last value": y[-1],
            "the mean": y.mean(),
            "seasonal naive, or else the last value": np.resize(last_year, task.horizon),
        }
        unit = np.abs(past[12:] - past[:-12]).mean()
        errors.append({name: np.abs(own - outcomes).mean() / unit for name, own in made.items()})
    return dict(pd.DataFrame(errors).mean())


def young(data: Path) -> Iterator[Row]:
    errors = young_errors(data)
    ours = errors.pop("Panel")
    for name, theirs in errors.items():
        yield Row("MASE of the mean, 24 months ahead", ours, name, theirs, unit="")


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
