"""What a planner asks of a forecast: a year ahead, honest intervals, totals and alerts."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd

import analogon as an
from analogon._forecaster.run import ForecastRun
from harness import Row, main

INTERVAL = (0.05, 0.95)
# As labelled in the Numenta Anomaly Benchmark.
TAXI_EVENTS = {
    "marathon": ("2014-10-30", "2014-11-03"),
    "Thanksgiving": ("2014-11-25", "2014-11-29"),
    "Christmas": ("2014-12-23", "2014-12-27"),
    "New Year": ("2014-12-29", "2015-01-03"),
    "blizzard": ("2015-01-24", "2015-01-29"),
}


def dated(data: Path, name: str, column: str) -> pd.Series:
    return pd.read_csv(data / f"{name}.csv", index_col=0, parse_dates=True)[column].astype(float)


def percent(job: str, share: float) -> Row:
    return Row(job, round(100 * float(share), 1), unit="%")


def year_ahead_ratios(data: Path) -> list[float]:
    """From four years of births: the MAE over that of the value 364 days before."""
    y, ratios = dated(data, "us_births_daily", "births"), []
    for end in range(1461, len(y) - 364, 97):
        mean = an.Forecaster(horizon=364).fit(y[end - 1461 : end]).forecast().mean.to_numpy()
        truth, last_year = y.to_numpy()[end : end + 364], y.to_numpy()[end - 364 : end]
        ratios.append(np.abs(mean - truth).mean() / np.abs(last_year - truth).mean())
    return ratios


def inside(y: pd.Series, run: ForecastRun, step: int) -> pd.Series:
    low, high = np.asarray(run.quantiles(step)).T
    return y.between(low, high)[len(y) // 4 :]


def coverage_by_hour(data: Path) -> pd.Series:
    y = pd.read_csv(data / "vic_elec_demand.csv")["demand"]
    y.index = pd.date_range("2014-01-01", periods=len(y), freq="30min")
    held = inside(y, an.Forecaster(horizon=48, quantiles=INTERVAL).run(y), 48)
    return held.groupby(held.index.hour).mean()


def coverage_by_offer() -> pd.Series:
    """A week ahead, where an offer on a tenth of the days triples noisy counts."""
    random = np.random.default_rng(0)
    offer = pd.Series(random.random(8000) < 0.1)
    rate = 30 * (1 + 2 * offer) * (1 + 0.3 * (np.arange(8000) % 7 > 4))
    y = pd.Series(random.poisson(rate * np.exp(random.normal(0, 0.2, 8000))))
    held = inside(y, an.Forecaster(horizon=7, quantiles=INTERVAL).run(y, offer), 7)
    return held.groupby(offer).mean()


def intermittent_ratio(chance: float) -> float:
    """The summed mean of four weeks over the expected sum, from a year of days."""
    random, days = np.random.default_rng(0), pd.date_range("2021-01-01", periods=365)
    sales = (random.random((400, 365)) < chance) * (1 + random.poisson(3, (400, 365)))
    sums = [an.Forecaster(horizon=28).fit(y, time=days).forecast().mean.sum() for y in sales]
    return float(np.mean(sums) / (28 * chance * 4))


def total_shares(data: Path, name: str, steps: int) -> dict[float, tuple[float, float]]:
    """By level: the shares of true sums below the quantile of `total`, and at or below it."""
    frame = pd.read_parquet(data.resolve().parent / "suite" / "data" / f"{name}.parquet")
    levels, gaps = (0.9, 0.95), []
    for _, rows in frame.groupby("unique_id"):
        y, times = rows["y"].to_numpy(), rows["ds"].to_numpy()
        if not np.isnan(y[-12:][:steps]).any():
            made = an.Forecaster(horizon=steps).fit(y[:-12], time=times[:-12]).forecast()
            # The sums are whole numbers, so a quantile is read to the nearest one.
            gaps.append(np.round(made.total(quantiles=levels).quantiles) - y[-12:][:steps].sum())
    below, reached = (
        np.mean(np.greater(gaps, 0), axis=0),
        np.mean(np.greater_equal(gaps, 0), axis=0),
    )
    return dict(zip(levels, zip(below, reached, strict=True), strict=True))


def taxi_alerts(data: Path) -> tuple[float, dict[str, int]]:
    """The share of ordinary rows with a surprise under 0.01, and the count within each event."""
    y = dated(data, "nyc_taxi", "passengers")
    alerts = an.Forecaster().run(y).surprise < 0.01
    within = {name: alerts[first:last] for name, (first, last) in TAXI_EVENTS.items()}
    ordinary = alerts.drop(pd.concat(within.values()).index)
    return float(ordinary.mean()), {name: int(rows.sum()) for name, rows in within.items()}


def rows(data: Path) -> Iterator[Row]:
    ratios = year_ahead_ratios(data)
    job = f"Births a year ahead over last year's, mean of {len(ratios)} origins"
    yield Row(job, round(float(np.mean(ratios)), 3), unit="")
    yield Row("The worst origin", round(max(ratios), 3), unit="")
    hours, offers = coverage_by_hour(data), coverage_by_offer()
    yield percent("A 90% interval for electricity a day ahead, at its worst hour", hours.min())
    yield percent("At its best hour", hours.max())
    yield percent("A 90% interval for simulated sales, with an offer", offers[True])
    yield percent("Without one", offers[False])
    for chance in 0.02, 0.05, 0.2:
        job = f"Sales on {chance:.0%} of days: summed mean over the expected sum"
        yield Row(job, round(intermittent_ratio(chance), 3), unit="")
    for name in "hospital", "car_parts":
        for level, (below, reached) in total_shares(data, name, 6).items():
            yield percent(f"{name}, `total(6)`: sums below the quantile {level}", below)
            yield percent("At or below it", reached)
    share, counts = taxi_alerts(data)
    yield percent("nyc_taxi: ordinary rows with a `surprise` under 0.01", share)
    for name, count in counts.items():
        yield Row(f"Such rows in the event: {name}", count, unit="")


if __name__ == "__main__":
    main(rows)
