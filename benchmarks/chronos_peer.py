"""Chronos-2 and the Forecaster on some tasks of suite.py, each on one core: time and accuracy.

    python benchmarks/chronos_peer.py DATA              # five tasks
    python benchmarks/chronos_peer.py DATA us_births    # tasks with this in their names

The first run downloads the weights from Hugging Face. Loading them is not timed.
"""

from collections.abc import Hashable, Iterator, Sequence
from functools import cache
from pathlib import Path
from typing import Any

import pandas as pd
import torch
from chronos import Chronos2Pipeline

from harness import Row, table
from suite import (
    DECILES,
    EachSeries,
    Floats,
    Task,
    by_series,
    command_line,
    loss_rows,
    scores,
    tasks,
)

PEER = "Chronos-2"
TASK_WORDS = ("hospital", "m3_yearly", "m_dense/D", "bizitobs_l2c/H", "us_births")


@cache
def _pipeline() -> Chronos2Pipeline:
    torch.set_num_threads(1)
    return Chronos2Pipeline.from_pretrained("amazon/chronos-2", device_map="cpu")


class Chronos:
    """Forecasts each series on its own. It keeps no state, so it reads every row shown so far."""

    def __init__(self, task: Task) -> None:
        self._task, self._pipeline = task, _pipeline()
        self._shown: list[pd.DataFrame] = []

    def __call__(self, unseen: pd.DataFrame, window: pd.DataFrame) -> dict[Hashable, Floats]:
        self._shown.append(unseen)
        histories, ahead = by_series(pd.concat(self._shown)), by_series(window)
        deciles, _ = self._pipeline.predict_quantiles(
            [self._request(rows, ahead[key]) for key, rows in histories.items()],
            prediction_length=self._task.horizon,
            quantile_levels=list(DECILES),
        )
        return {key: own[0].double().numpy() for key, own in zip(histories, deciles, strict=True)}

    def _request(self, history: pd.DataFrame, ahead: pd.DataFrame) -> dict[str, Any]:
        def inputs(rows: pd.DataFrame) -> dict[str, Floats]:
            return {name: rows[name].to_numpy(float, copy=True) for name in self._task.inputs}

        return {
            "target": history["y"].to_numpy(float, copy=True),
            "past_covariates": inputs(history),
            "future_covariates": inputs(ahead),
        }


def rows(data: Path, words: Sequence[str] = TASK_WORDS) -> Iterator[Row]:
    chosen = tasks(data, words)
    ours, theirs = scores(chosen, EachSeries), scores(chosen, Chronos)
    for name, own in ours.items():
        yield Row(f"{name}, CPU time", own.seconds, PEER, theirs[name].seconds)
    losses = {
        "WQL": {name: other.wql for name, other in theirs.items()},
        "MASE": {name: other.mase for name, other in theirs.items()},
    }
    yield from loss_rows(ours, PEER, losses)


if __name__ == "__main__":
    arguments = command_line(__doc__).parse_args()
    print(*table(rows(arguments.data, arguments.words or TASK_WORDS)), sep="\n")
