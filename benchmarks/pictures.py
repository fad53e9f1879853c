"""Draws the manual's pictures: python benchmarks/pictures.py DATA."""

import argparse
from pathlib import Path

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd

import analogon as an
import suite

DOCS = Path(__file__).resolve().parents[1] / "docs"
OURS = "analogon Panel"


def suite_picture(data: Path) -> None:
    """Each system on the tasks that it has figures for, and the Panel on each task."""
    scores = suite.scores(suite.tasks(data), suite.WholePanel)
    losses = suite.published(data).pivot(columns="model", values="WQL")
    losses = losses[["Chronos-2", "TiRex", "Chronos-Bolt base", "AutoARIMA", "Seasonal naive"]]
    losses[OURS] = pd.Series({name: own.wql for name, own in scores.items()})
    ratios = losses.div(losses[OURS], axis=0)
    overall = np.exp(np.log(ratios).mean()).sort_values(ascending=False)
    names = [f"{name} ({ratios[name].count()})" for name in overall.index]
    by_task = (1 / ratios["TiRex"]).sort_values(ascending=False)

    figure, (left, right) = plt.subplots(1, 2, figsize=(11, 5), layout="constrained")
    bars = left.barh(names, overall, color=np.where(overall.index == OURS, "C0", "0.75"))
    left.bar_label(bars, fmt="%.2f", padding=3)
    left.set_title("Each system, on the tasks that it has figures for", loc="left")
    right.barh(by_task.index, by_task - 1, left=1, color=np.where(by_task < 1, "C0", "C3"))
    right.axvline(1, color="0.3", linewidth=0.8)
    right.tick_params(axis="y", labelsize=8)
    right.set_title(f"{OURS} on each of {len(by_task)} tasks", loc="left")
    for ax, unit in (left, "analogon's"), (right, "TiRex's"):
        ax.set_xlabel(f"quantile loss over {unit} (lower is better)")
        ax.spines[["top", "right"]].set_visible(False)
    figure.savefig(DOCS / "suite.png", dpi=100)


def forecast_picture() -> None:
    """The first example of the manual."""
    co2 = pd.read_csv(DOCS.parent / "examples/co2.csv", index_col="month", parse_dates=True)["co2"]
    model = an.Forecaster(horizon=24, quantiles=(0.05, 0.95)).fit(co2)
    figure, (left, right) = plt.subplots(1, 2, figsize=(11, 3.8), layout="constrained")
    model.forecast().plot(ax=left)
    model.explain().plot(right)
    figure.savefig(DOCS / "forecast.png", dpi=100)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder of data sets")
    suite_picture(parser.parse_args().data)
    forecast_picture()
