"""Accuracy on 24 tasks of GIFT-Eval, fev-bench and Chronos benchmark II, beside published figures.

    python benchmarks/suite.py DATA                     # every task
    python benchmarks/suite.py DATA m3 epf              # tasks with one of these in their names
    python benchmarks/suite.py DATA m3 --experts fast

A task holds back several windows at the end of each series. A method forecasts the nine deciles of
one window, is shown its outcomes, and goes on to the next. Some of the data may not be passed on,
so the tasks, their series and the published figures are all read from the folder `suite` beside
DATA.
"""

import argparse
import time
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from statistics import fmean, geometric_mean
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

import analogon as an
from analogon._forecaster.grids import PRESETS
from analogon.experts import Prior
from harness import Row, table

Floats = NDArray[np.float64]

DECILES = (0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9)
LONGEST_HISTORY = 4000  # rows of a series that a method is shown before its first window


@dataclass(frozen=True)
class Task:
    name: str
    benchmark: str
    path: Path  # of a long table with the columns unique_id, ds, y and the inputs
    horizon: int
    windows: int
    season: int  # the lag of MASE's scale
    inputs: list[str]
    score_by_series: bool


@dataclass(frozen=True)
class Score:
    mase: float
    wql: float
    coverage: float  # between the first and last deciles
    seconds: float  # of CPU time, inside the method


# It takes the rows that it has not seen yet, and the window's rows without y. It gives each series
# an array with a row for each step and a column for each decile.
WindowForecaster = Callable[[pd.DataFrame, pd.DataFrame], Mapping[Hashable, Floats]]
Method = Callable[[Task], WindowForecaster]
Scores = Mapping[str, Score]  # by the task's name


def _folder(data: Path) -> Path:
    return data.resolve().parent / "suite"


def tasks(data: Path, words: Sequence[str] = ()) -> list[Task]:
    """The tasks that have one of the words in their names, or with no words, all of them."""
    listed = pd.read_csv(_folder(data) / "tasks.csv", keep_default_na=False)
    for word in words:
        if not any(word in name for name in listed["task"]):
            raise ValueError(f"no task has {word!r} in its name: {', '.join(listed['task'])}")
    return [
        Task(
            name=entry["task"],
            path=_folder(data) / "data" / f"{entry['file']}.parquet",
            inputs=[name for name in entry["inputs"].split(";") if name],
            **{
                k: entry[k]
                for k in ("benchmark", "horizon", "windows", "season", "score_by_series")
            },
        )
        for entry in listed.to_dict("records")
        if not words or any(word in entry["task"] for word in words)
    ]


def by_series(frame: pd.DataFrame) -> dict[Hashable, pd.DataFrame]:
    """The rows of each series in a long table."""
    return dict(iter(frame.groupby("unique_id", sort=False)))


# Scoring.


def _mase_scale(task: Task, history: Floats) -> float:
    """The mean absolute change over a season. NaN, which leaves the series out, if it is 0."""
    too_short = task.benchmark == "GIFT-Eval" and len(history) < task.season
    lag = 1 if too_short else task.season
    changes = np.abs(history[lag:] - history[:-lag])
    known = changes[~np.isnan(changes)]
    return float(known.mean()) if known.any() else np.nan


def _losses(outcomes: Floats, deciles: Floats, scale: float) -> dict[str, Floats]:
    """What each observed step of one forecast adds to the scores."""
    observed = ~np.isnan(outcomes)
    outcomes, deciles = outcomes[observed], deciles[observed]
    if not np.isfinite(deciles).all():
        raise ValueError("a forecast is not finite")
    misses = outcomes[:, np.newaxis] - deciles
    return {
        "scaled": np.abs(misses[:, DECILES.index(0.5)]) / scale,
        "pinball": (misses * (np.array(DECILES) - (misses < 0))).mean(axis=1),
        "size": np.abs(outcomes),
        "covered": (deciles[:, 0] <= outcomes) & (outcomes <= deciles[:, -1]),
    }


def _summary(task: Task, losses: list[dict[str, Floats]], seconds: float) -> Score:
    steps = pd.DataFrame({name: np.hstack([part[name] for part in losses]) for name in losses[0]})
    if task.benchmark == "fev-bench":
        # It averages the scores of windows, and never divides by a mean size below 1.
        means = steps.groupby(["window", "series"] if task.score_by_series else "window").mean()
        means["size"] = means["size"].clip(lower=1)
    else:
        means = steps.mean().to_frame().T
    return Score(
        mase=float(means["scaled"].mean()),
        wql=float((2 * means["pinball"] / means["size"]).mean()),
        coverage=float(means["covered"].mean()),
        seconds=seconds,
    )


def score(task: Task, method: Method) -> Score:
    """Takes a method through the task's windows."""
    frame = pd.read_parquet(task.path)
    outcomes = {key: rows["y"].to_numpy() for key, rows in by_series(frame).items()}
    # Series differ in length, so rows are numbered back from the end: the last is -1.
    place = -1 - frame.groupby("unique_id", sort=False).cumcount(ascending=False)
    starts = range(-task.windows * task.horizon, 0, task.horizon)
    forecast, shown, seconds, losses = method(task), starts[0] - LONGEST_HISTORY, 0.0, []
    for start in starts:
        unseen = frame[place.between(shown, start, "left")]
        window = frame[place.between(start, start + task.horizon, "left")].drop(columns="y")
        began = time.process_time()
        deciles = forecast(unseen, window)
        seconds += time.process_time() - began
        shown = start
        for number, (key, y) in enumerate(outcomes.items()):
            part = _losses(y[start:][: task.horizon], deciles[key], _mase_scale(task, y[:start]))
            steps = len(part["size"])
            losses.append(
                part | {"window": np.full(steps, start), "series": np.full(steps, number)}
            )
    return _summary(task, losses, seconds)


def scores(chosen: Iterable[Task], method: Method) -> Scores:
    return {task.name: score(task, method) for task in chosen}


# Methods.


def season_told(task: Task, rows: pd.DataFrame) -> int | None:
    """It is told only where there are no dates to suggest it."""
    return task.season if rows["ds"].dtype.kind == "i" and task.season > 1 else None


class EachSeries:
    """A Forecaster for each series. For an ablation, score `partial(EachSeries, experts=...)`."""

    def __init__(self, task: Task, experts: Any = "auto") -> None:
        self._task, self._experts = task, experts
        self._models: dict[Hashable, an.Forecaster] = {}

    def __call__(self, unseen: pd.DataFrame, window: pd.DataFrame) -> dict[Hashable, Floats]:
        ahead = by_series(window)
        return {
            key: np.asarray(self._taught(key, rows).forecast(self._inputs(ahead[key])).quantiles)
            for key, rows in by_series(unseen).items()
        }

    def _inputs(self, rows: pd.DataFrame) -> Floats | None:
        return rows[self._task.inputs].to_numpy(float) if self._task.inputs else None

    def _taught(self, key: Hashable, rows: pd.DataFrame) -> an.Forecaster:
        task, y, times = self._task, rows["y"].to_numpy(), rows["ds"].to_numpy()
        if key in self._models:
            self._models[key].run(y, self._inputs(rows), time=times)
            return self._models[key]
        season = season_told(task, rows)
        model = an.Forecaster(self._experts, horizon=task.horizon, quantiles=DECILES, season=season)
        if task.windows > 1:  # or else thousands of models would fill the memory for nothing
            self._models[key] = model
        return model.fit(y, self._inputs(rows), time=times)


class WholePanel:
    """One Panel for the task."""

    def __init__(self, task: Task) -> None:
        self._task = task
        self._panel: an.Panel | None = None

    def __call__(self, unseen: pd.DataFrame, window: pd.DataFrame) -> dict[Hashable, Floats]:
        task = self._task
        self._panel = self._panel or an.Panel(
            horizon=task.horizon,
            quantiles=DECILES,
            inputs=task.inputs,
            season=season_told(task, unseen),
        )
        result = self._panel.update(unseen).forecast(window if task.inputs else None)
        deciles = result[[f"q{level}" for level in DECILES]].to_numpy()
        return dict(
            zip(self._panel.series, deciles.reshape(-1, task.horizon, len(DECILES)), strict=True)
        )


# Tables.


def loss_rows(ours: Scores, peer: str, theirs: Mapping[str, Mapping[str, float]]) -> Iterator[Row]:
    """`theirs` has the peer's WQL and MASE, each by task. Tasks that it lacks are left out."""
    for loss in ("WQL", "MASE"):
        both = {
            name: (getattr(own, loss.lower()), theirs[loss][name])
            for name, own in ours.items()
            if name in theirs[loss]
        }
        for name, (own, other) in both.items():
            yield Row(f"{name}, {loss}", own, peer, other, unit="")
        if both:
            # The ratio of these two is the geometric mean of the tasks' ratios.
            own, other = map(geometric_mean, zip(*both.values(), strict=True))
            yield Row(f"All {len(both)}, geometric mean of {loss}", own, peer, other, unit="")


def published(data: Path) -> pd.DataFrame:
    """The benchmarks' own figures, by task."""
    return pd.read_csv(_folder(data) / "published.csv", index_col="task")


def published_rows(data: Path, ours: Scores, peer: str) -> Iterator[Row]:
    figures = published(data)
    return loss_rows(ours, f"{peer}, published", figures[figures["model"] == peer].to_dict())


def coverage_rows(ours: Scores) -> Iterator[Row]:
    shares = {name: own.coverage for name, own in ours.items()}
    shares[f"All {len(ours)}"] = fmean(shares.values())
    for name, share in shares.items():
        yield Row(f"{name}, inside the central 80%", round(100 * share, 1), unit="%")


def seconds_rows(ours: Scores) -> Iterator[Row]:
    for name, own in ours.items():
        yield Row(f"{name}, CPU time", own.seconds)
    yield Row(f"All {len(ours)}, CPU time", sum(own.seconds for own in ours.values()))


def report(data: Path, ours: Scores) -> Iterator[Row]:
    """Every table, from one run."""
    if (_folder(data) / "published.csv").exists():
        for peer in ("TiRex", "Chronos-2"):
            yield from published_rows(data, ours, peer)
    else:
        yield from (Row(f"{name}, WQL", own.wql, unit="") for name, own in ours.items())
    yield from coverage_rows(ours)
    yield from seconds_rows(ours)


def totals(data: Path, ours: Scores, peer: str, name: str) -> Iterator[Row]:
    """The geometric means alone."""
    for row in published_rows(data, ours, peer):
        if row.job.startswith("All"):
            yield replace(row, job=row.job.replace("All", name, 1).replace(",", " tasks,", 1))


def rows(data: Path, method: Method = EachSeries, others: Sequence[str] = ()) -> Iterator[Row]:
    chosen = tasks(data)
    ours = scores(chosen, method)
    with_inputs = {task.name: ours[task.name] for task in chosen if task.inputs}
    yield from totals(data, ours, "TiRex", "All")
    yield from totals(data, ours, "Chronos-2", "Its")
    for peer in others:
        yield from totals(data, ours, peer, "Its")
    yield from totals(data, with_inputs, "Chronos-2", "With inputs:")
    yield [*coverage_rows(ours)][-1]
    yield [*seconds_rows(ours)][-1]
    yield from [row for row in published_rows(data, ours, "TiRex") if row.job.endswith(", WQL")]


def panel(data: Path) -> Iterator[Row]:
    return rows(data, WholePanel, ["Chronos-Bolt base", "AutoARIMA", "Seasonal naive"])


def ablation(data: Path) -> Iterator[Row]:
    """The default without each of its parts."""
    online = [grid for grid in PRESETS["auto"] if not isinstance(grid, Prior)]
    for name, experts in {
        "The prior alone": [Prior()],
        "No adaptation": [Prior(adapt=False), *online],
        "No nearest windows in the prior": [Prior(nearest=False), *online],
        "The online experts alone": online,
    }.items():
        ours = scores(tasks(data), partial(EachSeries, experts=experts))
        yield from totals(data, ours, "TiRex", f"{name}:")
        yield Row("CPU time", sum(own.seconds for own in ours.values()))


def command_line(description: str | None) -> argparse.ArgumentParser:
    """A parser of the folder of data sets, and of words that choose tasks."""
    parser = argparse.ArgumentParser(
        description=description, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("data", type=Path, help="the folder of data sets")
    parser.add_argument("words", nargs="*", help="parts of the names of the tasks to run")
    return parser


def main() -> None:
    parser = command_line(__doc__)
    parser.add_argument("--experts", default="auto", help="a preset of the Forecaster")
    parser.add_argument("--panel", action="store_true", help="one Panel for each task")
    arguments = parser.parse_intermixed_args()
    method = WholePanel if arguments.panel else partial(EachSeries, experts=arguments.experts)
    ours = scores(tasks(arguments.data, arguments.words), method)
    print(*table(report(arguments.data, ours)), sep="\n")


if __name__ == "__main__":
    main()
