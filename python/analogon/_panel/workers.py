"""Where the series are forecast: in the core's threads, or as jobs for joblib."""

import copy
import warnings
from collections.abc import Generator, Iterable, Iterator
from contextlib import closing
from typing import Any, NamedTuple

import numpy as np
from joblib import Parallel, delayed
from joblib.parallel import get_active_backend
from numpy.typing import NDArray

from analogon import _core
from analogon._data import storage
from analogon._data.errors import InputError
from analogon._data.inputs import Floats, Integers
from analogon._data.timestamps import Timestamps
from analogon._forecaster.categories import Categories
from analogon._forecaster.model import Forecaster
from analogon._machine import thread_count
from analogon._panel.failures import Failures
from analogon._panel.future import Future
from analogon._panel.learnt import Learnt
from analogon._panel.settings import Settings
from analogon._progress import Cancellation, Progress, Watcher

_JOBS_EACH = 4  # for a worker, so that none is left with a long last one
_LONGEST_JOB = 2000  # series of a shared panel; a separate one costs a hundred times as much


def workers_for(n_jobs: int | None) -> int:
    """`n_jobs`, or else joblib's setting."""
    return thread_count(get_active_backend()[1] if n_jobs is None else n_jobs)


class SingleSeries(NamedTuple):
    """One series as a Forecaster takes it."""

    outcomes: Floats
    past: dict[Any, NDArray[Any]] | None
    times: Timestamps
    coming: dict[Any, NDArray[Any]] | None

    @staticmethod
    def of(settings: Settings, learnt: Learnt, series: int, coming: Floats) -> "SingleSeries":
        """A label is named by its number, which is all that a Forecaster makes of it."""

        def columns(inputs: Floats) -> dict[Any, NDArray[Any]] | None:
            named = dict(zip(settings.inputs, inputs.T, strict=True))
            for place in learnt.categories:
                labels = [None if at != at else f"label {at}" for at in inputs[:, place]]
                named[settings.inputs[place]] = np.array(labels, object)
            return named or None

        timeline = learnt.core.timeline(series)
        instants, local_times, rows = timeline.latest(timeline.end())
        values = learnt.core.recall(series, rows)
        times = Timestamps(instants, local_times, learnt.clock)
        return SingleSeries(values[:, 0], columns(values[:, 1:]), times, columns(coming))

    def fitted(self, model: Forecaster, progress: Progress = None) -> Forecaster:
        """The model, once it has learnt this series."""
        return model.fit(self.outcomes, self.past, time=self.times, progress=progress)


def _separate_job(
    model: Forecaster, series: list[SingleSeries], whole: bool, cancellation: Cancellation
) -> list[Floats | InputError]:
    with cancellation.job() as progress:
        own = copy.copy(model)
        answers: list[Floats | InputError] = []
        for one in series:
            try:
                made = one.fitted(own, progress).forecast(one.coming)
            except InputError as error:  # its rows are counted within the series
                answers.append(InputError(error.argument, error.fault, column=error.column))
            except ValueError as error:
                answers.append(InputError("frame", f"cannot be forecast: {error}"))
            else:
                answers.append(made._distributions if whole else np.c_[made.mean, made.quantiles])
        return answers


def _shared(
    settings: Settings,
    core: _core.panel.Panel,
    future: Future,
    whole: bool,
    threads: int,
    watcher: Watcher,
) -> Floats:
    values = core.forecast(
        future.series, future.inputs, future.local_times, whole, threads, watcher
    )
    return values if whole else settings.in_given_order(values)


def _shared_job(
    settings: Settings,
    labels: Categories,
    dates: bool,
    state: storage.Arrays,
    future: Future,
    whole: bool,
) -> Floats:
    core = settings.new_core(labels, dates, 0)
    core.restore(state, 1)
    return _shared(settings, core, future, whole, 1, None)


def _results(
    jobs: Iterable[Any], workers: int, cancellation: Cancellation
) -> Generator[Any, None, None]:
    """Each job's answers, one series at a time. Close the iterator to stop the work."""
    lazy = get_active_backend()[0].supports_return_generator
    # The core releases the GIL, so threads do as well as processes, and start at once.
    parallel = Parallel(workers, prefer="threads", return_as="generator" if lazy else "list")
    batches: Iterable[Any] = ()
    try:
        batches = parallel(jobs)
        for batch in batches:
            yield from batch
    finally:
        if isinstance(batches, Generator):
            with warnings.catch_warnings(action="ignore"):  # of the jobs that this cancels
                batches.close()
        cancellation.cancel()


def forecasts(
    settings: Settings,
    learnt: Learnt,
    future: Future,
    workers: int,
    watcher: Watcher,
    whole: bool = False,
) -> tuple[Floats, Failures]:
    """By series and step: the mean and the quantiles, or the `whole` distribution. And failures."""
    usable, failures = future.usable, dict(future.failures)
    width = _core.panel.DISTRIBUTION_SIZE if whole else len(settings.value_names)
    values = np.full((*future.instants.shape, width), np.nan)
    if settings.share and getattr(get_active_backend(prefer="threads")[0], "uses_threads", False):
        values[usable] = _shared(
            settings, learnt.core, future.only(usable), whole, workers, watcher
        )
        return values, failures

    cancellation = Cancellation()
    longest = _LONGEST_JOB if settings.share else _LONGEST_JOB // 100
    size = min(len(usable) // (_JOBS_EACH * workers) + 1, longest)

    def jobs() -> Iterator[Any]:
        for begin in range(0, len(usable), size):
            part = future.only(usable[begin : begin + size])
            if settings.share:
                state = learnt.core.subset(part.series).state(1)
                own: Integers = np.arange(len(part.series))
                part = Future(own, part.instants, part.local_times, part.inputs, {})
                yield delayed(_shared_job)(
                    settings, learnt.categories, learnt.clock.dates, state, part, whole
                )
            else:
                pairs = zip(part.series.tolist(), part.inputs, strict=True)
                series = [SingleSeries.of(settings, learnt, *pair) for pair in pairs]
                yield delayed(_separate_job)(settings.forecaster, series, whole, cancellation)

    with closing(_results(jobs(), workers, cancellation)) as answers:
        for done, (place, answer) in enumerate(zip(usable.tolist(), answers, strict=True), 1):
            if isinstance(answer, InputError):
                failures[place] = answer
            else:
                values[place] = answer
            if watcher:
                watcher(done)
    return values, failures
