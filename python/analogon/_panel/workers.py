"""One Forecaster for each series, on threads or on the joblib backend that the user has set."""

import copy
import time
import warnings
from collections.abc import Generator, Iterable, Iterator, Sequence
from typing import NamedTuple

import numpy as np
from joblib import Parallel, delayed
from joblib.parallel import get_active_backend

from analogon._data.inputs import Floats, Integers, read_series
from analogon._forecaster.model import Forecaster
from analogon._machine import thread_count
from analogon._panel.long_frame import Rows

_BATCH_ROWS = 2000  # enough to hide what joblib spends on a job


class Task(NamedTuple):
    """One series. `past` holds its inputs."""

    outcomes: Floats
    past: Rows
    future: Rows | None


class Answer(NamedTuple):
    values: Floats  # a row for each step: the mean, then the quantiles
    instants: Integers | None


class _Halt:
    """Ends the jobs on our own threads, which joblib would leave running after Ctrl-C."""

    def __init__(self) -> None:
        self.called = False
        self.running: list[None] = []

    def __reduce__(self) -> tuple[type, tuple[()]]:
        return _Halt, ()  # another process has no part in it

    def check(self, done: int = 0, total: int = 0) -> None:
        if self.called:
            raise KeyboardInterrupt

    def call(self) -> None:
        self.called = True
        while self.running:
            time.sleep(0.001)


def _answer(model: Forecaster, task: Task, halt: _Halt) -> Answer | str:
    source = "frame"
    try:
        outcomes = read_series(task.outcomes, "y").values
        if np.isnan(outcomes).all():
            return "frame: y is missing in every row; give at least one value"
        model.fit(outcomes, task.past.columns or None, time=task.past.times, progress=halt.check)
        source = "future"
        ahead = task.future
        forecast = model.forecast(ahead.columns, time=ahead.times) if ahead else model.forecast()
    except ValueError as error:
        return f"{source}: {error}"
    instants = None if forecast.times is None else forecast.times.view(np.int64)
    return Answer(np.column_stack([forecast.mean, forecast.quantiles]), instants)


def _answer_batch(model: Forecaster, tasks: list[Task], halt: _Halt) -> list[Answer | str]:
    halt.running.append(None)
    try:
        halt.check()
        own = copy.copy(model)
        return [_answer(own, task, halt) for task in tasks]
    finally:
        halt.running.pop()


def _batches(tasks: Sequence[Task], workers: int) -> Iterator[list[Task]]:
    enough = min(_BATCH_ROWS, sum(len(task.outcomes) for task in tasks) / (8 * workers))
    batch: list[Task] = []
    rows = 0
    for task in tasks:
        batch.append(task)
        rows += len(task.outcomes)
        if rows >= enough:
            yield batch
            batch, rows = [], 0
    if batch:
        yield batch


def answers(
    model: Forecaster, tasks: Sequence[Task], n_jobs: int | None
) -> Generator[Answer | str, None, None]:
    """Each series' forecast, or why it has none, in order. Close the iterator to stop the work."""
    backend, configured = get_active_backend()
    workers = thread_count(configured if n_jobs is None else n_jobs)
    # The core releases the GIL, so threads do as well as processes, and start at once.
    parallel = Parallel(
        workers,
        prefer="threads",
        return_as="generator" if backend.supports_return_generator else "list",
    )
    halt = _Halt()
    jobs = (delayed(_answer_batch)(model, batch, halt) for batch in _batches(tasks, workers))
    batches: Iterable[list[Answer | str]] = ()
    try:
        batches = parallel(jobs)
        for batch in batches:
            yield from batch
    finally:
        if isinstance(batches, Generator):
            with warnings.catch_warnings(action="ignore"):  # of the jobs that this cancels
                batches.close()
        halt.call()
