"""`combine_panel`."""

from __future__ import annotations

from collections.abc import Hashable
from functools import cached_property
from typing import TYPE_CHECKING, Any, cast

import narwhals as nw
import numpy as np

from analogon._arguments import Names, Weights
from analogon._combiner.checks import check_values
from analogon._combiner.model import Combiner
from analogon._combiner.results import CombinerResult
from analogon._data.errors import InputError, Message, Row, about_column
from analogon._data.inputs import Columns, Data, Integers, read_count, read_series
from analogon._data.outputs import Layout
from analogon._data.timestamps import Timestamps, column_timestamps
from analogon.rules import Rule

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_NEVER = np.iinfo(np.int64).max


class PanelCombinerResult(CombinerResult):
    """As a Combiner's result, with a row for each row of the frame, in the frame's order."""

    _series: Integers
    _keys: list[Any]
    _timestamps: Timestamps

    @cached_property
    def series_losses(self) -> dict[Any, float]:
        """The combiner's mean loss in each series that has a scored row."""
        y, _, predictions = self._rows
        scored = ~np.isnan(y + predictions)
        losses = self._scoring.losses(y[scored], predictions[scored, np.newaxis])[:, 0]
        counts, sums = np.bincount(self._series[scored]), np.bincount(self._series[scored], losses)
        return {self._keys[i]: float(sums[i] / counts[i]) for i in np.flatnonzero(counts)}

    def _headline(self) -> str:
        return f"{len(self._keys):,} series, {super()._headline()}"

    def plot(self, ax: Axes | None = None) -> Axes:
        """Draws the experts' weights over time, as a mean over the series."""
        from analogon._plots.mix import weights_over_time

        _, firsts, periods = np.unique(
            self._timestamps.instants, return_index=True, return_inverse=True
        )
        sums = np.column_stack([np.bincount(periods, column) for column in self._weights.T])
        rows = np.bincount(periods, self._weights.any(axis=1))
        means = sums / np.maximum(rows, 1)[:, np.newaxis]
        return weights_over_time(means, self.names, self._timestamps[firsts], ax)


def combine_panel(
    frame: Any,
    *,
    id: Names = None,
    time: Hashable = None,
    target: Hashable = "y",
    forecasts: Names = None,
    cutoff: Hashable = None,
    delay: int = 0,
    pooled: bool = False,
    rule: Rule | None = None,
    loss: str | None = None,
    quantile: float | None = None,
    prior: Weights = None,
) -> PanelCombinerResult:
    """Combines outside forecasts of many series. No row uses an outcome that came after it.

    Args:
        frame: pandas or polars, with a row for each series and time, in any order. A row whose
            outcome is null, such as a coming period, is predicted and teaches nothing.
        id: the column or index level that names the series, or a list of them.
        time: that of the period forecast. Left out, these two are "unique_id" and "ds", or else the
            levels of a pandas MultiIndex, of which the time is the last or the one with dates.
        target: the column of outcomes.
        forecasts: the experts' columns; by default all the other columns of numbers.
        cutoff: the column of the last time that was known when the row's forecasts were made; by
            default "cutoff", if there is one. A period may then appear once for each cutoff.
        delay: without a cutoff, h - 1 for forecasts made h rows of their series ahead.
        pooled: whether all series share one set of weights. That suits short series. Each series'
            errors count in its own units, so the largest series does not decide.

    `rule`, `loss`, `quantile` and `prior` are the Combiner's.
    """
    model = Combiner(rule, loss, quantile=quantile, prior=prior)
    if model._parts is not None:
        raise InputError("quantile", f"is {quantile!r}; give a panel one level at a time")
    delay = read_count(delay, "delay", 0)
    table, ids, timed = _with_roles(frame, id, time)
    cutoff = "cutoff" if cutoff is None and "cutoff" in table.columns else cutoff
    if cutoff is not None and delay:
        raise InputError("delay", f"is {delay}, but {cutoff!r} says what was known; give only one")
    roles = [*ids, timed, target, *([] if cutoff is None else [cutoff])]
    names = _forecast_names(table, forecasts, roles, model._labels is not None)

    series, keys = _numbered(table, ids)
    timestamps = column_timestamps(table.get_column(timed).to_native(), "frame", timed)
    issued = None if cutoff is None else _cutoffs(table, cutoff, timestamps)
    order = np.lexsort((*([] if issued is None else [issued]), timestamps.instants, series))
    _refuse_repeats(order, series, timestamps, issued, keys)
    times = timestamps.instants[order]
    if issued is None:
        schedule = times - 1, _known_after(series[order], times, delay)
    else:
        schedule = issued[order], times

    outcomes = table.get_column(cast(str, target)).to_native()  # pandas takes any name
    labelled = model._labels is not None
    y = model._coded(read_series(outcomes, "target", labels=labelled))
    given: Data = model._read(table.select(nw.col(*names)).to_native())
    core = model._new_core(Columns(len(names)))
    with about_column("frame", target, instead_of="target"):
        check_values(core, y, given)
    back = np.argsort(order)
    mixed, weights = core.run_panel(
        y.values[order], given.values[order], series[order], *schedule, bool(pooled)
    )
    predictions, layout = mixed[back, 0], Layout(given.library, getattr(frame, "index", None))
    result = PanelCombinerResult(
        layout.series(model._decoded(predictions), "prediction"),
        given.names or (),
        layout,
        model._scoring,
        (y.values.copy(), given.values.copy(), predictions),
        lambda: weights[back],
    )
    result._series, result._keys, result._timestamps = series, keys, timestamps
    return result


def _with_roles(frame: Any, id: Any, time: Any) -> tuple[nw.DataFrame[Any], list[Any], Any]:
    """An eager frame in which a pandas index's levels are columns, its ids and its time."""
    levels: list[Any] = []
    if hasattr(frame, "axes") and frame.ndim == 2:
        index = frame.index
        if index.nlevels > 1 or index.name is not None:
            levels = [f"level {i}" if name is None else name for i, name in enumerate(index.names)]
            frame = frame.copy(deep=False)
            for i, name in enumerate(levels):
                frame[name] = index.get_level_values(i)
        frame = frame.reset_index(drop=True)
    table = nw.from_native(frame, pass_through=True)
    table = table.collect() if isinstance(table, nw.LazyFrame) else table
    if not isinstance(table, nw.DataFrame) or table.is_empty():
        raise InputError(
            "frame", "is empty, or is no frame; give a pandas or polars frame with rows"
        )
    if time is None:
        dated = [name for name in levels if table.schema[name].is_temporal()]
        time = "ds" if "ds" in table.columns or not levels else (dated or levels)[-1]
    if id is None:
        others = [name for name in levels if name not in (time, "cutoff")]
        id = "unique_id" if "unique_id" in table.columns or not others else others
    return table, id if isinstance(id, list) else [id], time


def _forecast_names(
    table: nw.DataFrame[Any], given: Any, roles: list[Any], labelled: bool
) -> list[Any]:
    if given is None:
        kinds = table.schema.items()
        names = [n for n, kind in kinds if n not in roles and (labelled or kind.is_numeric())]
    else:
        names = [given] if isinstance(given, str) else list(given)
    for place, name in enumerate(listed := [*roles, *names]):
        if name not in table.columns:
            raise InputError(
                "frame",
                f"has no column {name!r}; it has {table.columns[:12]}. Name its columns with "
                "id=, time=, target= and forecasts=",
            )
        if name in listed[:place]:
            raise InputError("frame", "is given twice; give each column one role", column=name)
    if not names:
        raise InputError("frame", "has no column of forecasts; give one for each expert")
    return list(names)


def _numbered(table: nw.DataFrame[Any], ids: list[Any]) -> tuple[Integers, list[Any]]:
    """Each row's series, numbered so that the order of the rows changes nothing, and their keys."""
    columns = [table.get_column(name) for name in ids]
    for name, column in zip(ids, columns, strict=True):
        blank = column.is_null() | column.is_nan() if column.dtype.is_float() else column.is_null()
        if (nameless := blank.to_numpy()).any():
            raise InputError(
                "frame", f"has no {name!r}; give every row one", int(nameless.argmax())
            )
    cells = [column.to_list() for column in columns]
    each = cells[0] if len(cells) == 1 else list(zip(*cells, strict=True))
    keys = sorted(set(each), key=repr)
    numbers = {key: number for number, key in enumerate(keys)}
    return np.fromiter(map(numbers.__getitem__, each), np.int64, len(each)), keys


def _cutoffs(table: nw.DataFrame[Any], name: Any, times: Timestamps) -> Integers:
    own = column_timestamps(table.get_column(name).to_native(), "frame", name)
    if own.clock.kind != times.clock.kind:
        fault = f"holds {own.clock.kind}; give {times.clock.kind}, as the time"
        raise InputError("frame", fault, column=name)
    if (late := own.instants >= times.instants).any():
        advice = "give the last time whose outcome was known"
        fault = f"has a {name!r} that is not before its time; {advice}"
        raise InputError("frame", fault, int(late.argmax()))
    return own.instants


def _refuse_repeats(
    order: Integers,
    series: Integers,
    timestamps: Timestamps,
    issued: Integers | None,
    keys: list[Any],
) -> None:
    columns = [
        column[order] for column in (series, timestamps.instants, issued) if column is not None
    ]
    if (same := np.logical_and.reduce([c[1:] == c[:-1] for c in columns])).any():
        first, second = order[same.argmax() :][:2]
        time = timestamps.clock.text(timestamps.instants[first])
        fault = f"has {time} of the series {keys[series[first]]!r} twice, in "
        rows = Row("frame", first), " and ", Row("frame", second)
        advice = "; give each time once, or once for each cutoff"
        raise InputError("frame", Message(fault, *rows, advice))


def _known_after(series: Integers, times: Integers, delay: int) -> Integers:
    """An outcome is known once its series has gone `delay` rows further."""
    later = np.minimum(np.arange(len(times)) + delay, len(times))
    inside = np.append(series, -1)[later] == series
    return np.where(inside, np.append(times, 0)[later], _NEVER)
