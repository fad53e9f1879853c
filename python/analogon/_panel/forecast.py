"""`forecast_panel`."""

import warnings
from collections.abc import Iterable
from contextlib import closing
from numbers import Real
from typing import Any

import numpy as np

from analogon._data.inputs import Integers
from analogon._data.stamps import Stamps
from analogon._data.timeline import Timeline
from analogon._forecaster.model import MAX_RESULT_CELLS, Forecaster
from analogon._panel.long_frame import Frame, Key, LongFrame, Rows, as_frame
from analogon._panel.roles import Roles, roles_of
from analogon._panel.table import result_names, result_table
from analogon._panel.workers import Answer, Task, answers
from analogon._progress import Progress, reporting
from analogon.rules import Rule

_NAMED = 5  # failed series in one message


def forecast_panel(
    frame: Any,
    *,
    id: Any = "unique_id",
    time: Any = "ds",
    target: Any = "y",
    horizon: int = 1,
    season: Any = None,
    quantiles: Any = None,
    future: Any = None,
    inputs: Any = None,
    past_only: Any = None,
    experts: Any = "auto",
    rule: Rule | None = None,
    max_history: int | None = None,
    holidays: Any = None,
    bounds: Any = None,
    errors: str = "warn",
    n_jobs: int | None = None,
    progress: Progress = None,
) -> Any:
    """Forecasts each series of a long frame with a `Forecaster` of its own, from its last row on.

    Args:
        frame: pandas or polars, with a row for each series and time, in any order.
        id: the column that names the series, or a list of columns.
        time: the column of dates, ISO 8601 strings or whole numbers.
        target: the column to forecast. These three default to statsforecast's names.
        future: a frame of the side inputs' coming values, matched by id and time. Without an id
            column, its rows serve every series.
        inputs: the columns of side information. Left out, they are those of `future`.
        past_only: columns of side information that are not known ahead.
        errors: "warn" reports a series that cannot be forecast and goes on; "raise" stops at it.
        n_jobs: threads. None follows CPU affinity and OMP_NUM_THREADS. Inside
            `joblib.parallel_config`, the work goes to that backend, such as a Dask cluster.
        progress: True for a bar, or a function of (series done, all series).

    `horizon`, `season`, `quantiles`, `experts`, `rule`, `max_history`, `holidays` and `bounds` are
    the Forecaster's.

    Returns:
        A frame of the same library, sorted by id, with `horizon` rows for every series: the id,
        the time (null without a regular calendar), `ahead` from 1, `mean`, a column such as
        `q0.05` for each quantile, and `error`. That is "" unless the series failed; then it gives
        the cause, the forecasts are NaN, and a warning names the series. If all fail, it is a
        ValueError.
    """
    model = Forecaster(
        experts,
        rule,
        season=season,
        horizon=horizon,
        quantiles=quantiles,
        past_only=past_only,
        max_history=max_history,
        holidays=holidays,
        bounds=bounds,
    )
    if errors not in ("warn", "raise"):
        raise ValueError(f"errors is {errors!r}; give 'warn' or 'raise'")
    frame = as_frame(frame, "frame")
    future = None if future is None else as_frame(future, "future")
    roles = roles_of(
        frame.columns,
        None if future is None else future.columns,
        id=id,
        time=time,
        target=target,
        inputs=inputs,
        past_only=model.past_only or (),
    )
    levels = model.quantiles or ()
    for name in {*roles.ids, time}.intersection(result_names(levels)):
        raise ValueError(f"the result has its own column {name!r}; rename that column of frame")

    past = LongFrame.read(frame, "frame", roles.ids, time, [target, *roles.inputs])
    if (cells := len(past.series) * horizon * (1 + len(levels))) > MAX_RESULT_CELLS:
        raise ValueError(
            f"the result would hold {cells:,} numbers, and the limit is {MAX_RESULT_CELLS:,}; "
            "give the series in parts"
        )
    tasks = _tasks(past, future, roles)
    results = _run(model, tasks, errors, n_jobs, progress)
    _date_newcomers(results, past, horizon)
    _report({key: cause for key, cause in results.items() if isinstance(cause, str)}, len(results))
    heads = frame[[past.first_rows[key] for key in results], [*roles.ids, time]]
    return result_table(heads, list(results.values()), past.clock, horizon, levels)


def _in_order(keys: Iterable[Key]) -> list[Key]:
    """Numbers come before text and other kinds, and a missing id last."""

    def rank(part: Any) -> tuple[str, Any]:
        return "" if isinstance(part, Real) else type(part).__name__, part

    return sorted(keys, key=lambda key: (key is None, [*map(rank, key or ())]))


def _tasks(past: LongFrame, future: Frame | None, roles: Roles) -> dict[Key, Task | str]:
    coming: dict[Key, Rows | str] = {}
    shared = []  # the places of the ids that the future has too
    if future is not None and roles.ahead:
        shared = [place for place, name in enumerate(roles.ids) if name in future.columns]
        ids = [roles.ids[place] for place in shared]
        coming = LongFrame.read(future, "future", ids, roles.time, roles.ahead).series

    def task(key: Key) -> Task | str:
        rows, ahead = past.series[key], None
        if isinstance(rows, str):
            return rows
        if key and roles.ahead:
            lacking = "future has no row for it; give its coming inputs, with NaN where unknown"
            found = coming.get(tuple(key[place] for place in shared), lacking)
            if isinstance(found, str):
                return found
            ahead = found
        inputs = Rows(rows.times, {name: rows.columns[name] for name in roles.inputs})
        return Task(rows.columns[roles.target], inputs, ahead)

    return {key: task(key) for key in _in_order(past.series)}


def _run(
    model: Forecaster,
    tasks: dict[Key, Task | str],
    errors: str,
    n_jobs: int | None,
    progress: Progress,
) -> dict[Key, Answer | str]:
    results: dict[Key, Answer | str] = {}
    sound = [task for task in tasks.values() if isinstance(task, Task)]
    with (
        reporting(progress, len(tasks)) as watcher,
        closing(answers(model, sound, n_jobs)) as found,
    ):
        for key, task in tasks.items():
            results[key] = result = task if isinstance(task, str) else next(found)
            if errors == "raise" and isinstance(result, str):
                raise ValueError(_failure(key, result))
            if watcher:
                watcher(len(results))
        next(found, None)  # lets joblib finish
    return results


def _date_newcomers(results: dict[Key, Answer | str], past: LongFrame, horizon: int) -> None:
    """One row shows no calendar, so such a series takes that of the longest one up to its date."""
    sound = {
        key: (rows.times, result)
        for key, rows in past.series.items()
        if isinstance(rows, Rows) and isinstance(result := results[key], Answer)
    }
    longest = max((times for times, _ in sound.values()), key=len, default=None)
    if longest is None:
        return
    calendar = longest[np.argsort(longest.instants)]
    for key, (times, result) in sound.items():
        if len(times) == 1:
            results[key] = result._replace(instants=_after(calendar, times.instants[0], horizon))


def _after(calendar: Stamps, instant: int, horizon: int) -> Integers | None:
    earlier = calendar[: np.searchsorted(calendar.instants, instant, "right")][-100:]
    if not len(earlier) or earlier.instants[-1] != instant:
        return None
    return Timeline.following(earlier, horizon)


def _failure(key: Key, cause: str) -> str:
    return f"series {key[0] if key and len(key) == 1 else key!r}: {cause}"


def _report(failed: dict[Key, str], count: int) -> None:
    if not failed:
        return
    lines = [_failure(*pair) for pair in list(failed.items())[:_NAMED]]
    if len(failed) == count:
        raise ValueError("no series could be forecast:\n" + "\n".join(lines))
    warnings.warn(
        f"{len(failed):,} of {count:,} series could not be forecast; their rows hold NaN, and "
        "the column 'error' gives each cause:\n" + "\n".join(lines),
        stacklevel=3,
    )
