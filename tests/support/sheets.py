"""Small tables for the command line, as frames and as files."""

from pathlib import Path

import numpy as np
import pandas as pd


def write(content, name="in.csv"):
    """Writes text, bytes or a frame in the current folder."""
    if isinstance(content, pd.DataFrame):
        content = content.to_csv(index=False)
    Path(name).write_bytes(content.encode() if isinstance(content, str) else content)
    return name


def read(name):
    return pd.read_csv(name, float_precision="round_trip")


def _dated(rows, **columns):
    return pd.DataFrame({"date": pd.date_range("2023-01-20", periods=rows), **columns})


def sales(rows=60):
    noise = np.random.default_rng(0).normal(size=(2, rows))
    weekly = 200 * np.sin(2 * np.pi * np.arange(rows) / 7)
    return _dated(rows, sales=(1100 + weekly + 50 * noise[0]).round(2), heat=noise[1].round(2))


def weather(rows=60):
    cloud = np.random.default_rng(1).random(rows).round(2)
    return _dated(rows, sky=np.where(cloud > 0.6, "wet", "dry"), cloud=cloud)


def forecasts(rows=60):
    y, first, second = np.random.default_rng(2).normal(size=(3, rows)).round(2)
    return _dated(rows, actual=y, good=(y + first / 4).round(2), poor=(y + second).round(2))


def prices(rows=60):
    moves = np.random.default_rng(3).normal(0, 0.02, (3, rows))
    return _dated(rows, **dict(zip("ABC", (50 * np.exp(moves.cumsum(1))).round(2), strict=True)))


def curves(rows=60):
    x, noise = np.random.default_rng(4).random((2, rows))
    treated = np.arange(rows) % 2
    y = np.sin(6 * x) + treated + noise / 4
    group = np.where(treated, "treated", "control")
    return pd.DataFrame({"arm": group, "dose": x.round(2), "effect": y.round(2)})
