"""Seeded long frames, and the plain twin of forecast_panel."""

import numpy as np
import pandas as pd

import analogon as an


def panel(series=4, rows=40, freq="MS", seed=0):
    """Seasonal series of different lengths, in statsforecast's columns, with the input `price`."""
    rng = np.random.default_rng(seed)
    dates = pd.date_range("2020-01-01", periods=rows, freq=freq)
    parts = []
    for number in range(series):
        price = rng.normal(size=rows)
        y = (
            50
            + 9 * np.sin(np.arange(rows) * np.pi / 6 + number)
            - 4 * price
            + rng.normal(size=rows)
        )
        part = pd.DataFrame({"unique_id": f"s{number}", "ds": dates, "y": y, "price": price})
        parts.append(part[number % 5 :])
    return pd.concat(parts, ignore_index=True)


def split(frame, horizon):
    """The frame without each series' last rows, and those rows."""
    coming = frame.groupby("unique_id").tail(horizon)
    return frame.drop(coming.index), coming


def one_by_one(frame, future=None, inputs=(), **settings):
    """The dates, means and quantiles of a Forecaster for each series."""
    parts = []
    for name, rows in frame.set_index("ds").groupby("unique_id"):
        model = an.Forecaster(**settings).fit(rows["y"], rows[list(inputs)] if inputs else None)
        ahead = None
        if future is not None:
            ahead = future[future["unique_id"] == name].set_index("ds")
            ahead = ahead[[column for column in inputs if column in ahead]]
        forecast = model.forecast(ahead)
        parts.append(pd.concat([forecast.mean, forecast.quantiles], axis=1))
    return pd.concat(parts)


def shops(count=24, days=200, seed=0):
    """Daily counts. The two regions have opposite weeks, and all shops share a daily shock."""
    rng = np.random.default_rng(seed)
    dates = pd.date_range("2023-01-02", periods=days)
    north = np.arange(count) % 2 == 0
    week = np.where(north[:, None], 0.5, -0.5) * (dates.day_of_week > 4)
    offer = rng.random((count, days)) < 0.15
    logs = rng.normal(4.5, 0.3, (count, 1)) + week + 0.4 * offer + rng.normal(0, 0.08, days)
    return pd.DataFrame(
        {
            "unique_id": np.repeat([f"shop {n:02}" for n in range(count)], days),
            "region": np.repeat(np.where(north, "north", "south"), days),
            "ds": np.tile(dates, count),
            "offer": offer.ravel(),
            "y": rng.poisson(np.exp(logs)).ravel().astype(float),
        }
    )
