"""`analogon forecast` on many series."""

from typing import Any

import numpy as np
import polars as pl

import analogon as an
from analogon._cli.job import Job
from analogon._cli.long_table import LongTable, last_times
from analogon._cli.planning import MOST_STEPS, note_horizon
from analogon._cli.report import Report, paragraphs, tabulated
from analogon._cli.roles import Roles, count_distinct
from analogon._cli.state import changed, model_for
from analogon._cli.words import counted, printable
from analogon._data.errors import InputError
from analogon._data.timestamps import read_timestamps
from analogon._panel.failures import SeriesWarning
from analogon._plots.panel import Drawn, side_by_side

_DRAWN = 12  # series in the picture


def _check_state(job: Job, saved: Any, absent: str | None) -> None:
    if type(saved) is an.Forecaster or not (ids := last_times(saved)):
        raise InputError(str(job.state), "holds no panel of series; give another --state")
    if not all(set(map(type, names)) == {str} for names in ids):
        raise InputError(str(job.state), "has ids that are not text; give another --state")
    if absent not in (None, saved.settings.absent):
        raise changed(job, "absent", saved.settings.absent, absent)


def forecast_many(
    job: Job,
    saved: Any,
    roles: Roles,
    settings: dict[str, Any],
    absent: str | None,
    origins: int | None,
    revise: bool,
) -> Report:
    """`settings` are the Forecaster's."""
    if saved is not None:
        _check_state(job, saved, absent)
    absent = saved.settings.absent if saved else absent or "gap"
    long = LongTable(job, saved, roles, summed=absent == "zero")
    if saved is None and long.learnt.is_empty():
        raise InputError(job.table.source, "has no values to forecast from")
    if saved is None and settings["horizon"] is None:
        settings["horizon"] = min(long.waiting, MOST_STEPS) or 1
        note_horizon(job, long.waiting)
    settings["past_only"] = long.past or None
    model_for(job, saved and saved.settings.forecaster, an.Forecaster, **settings)
    if saved is not None and {*long.known, *long.past} != set(saved.settings.inputs):
        raise changed(job, "inputs", list(saved.settings.inputs), long.known)
    given = {name: value for name, value in settings.items() if value is not None}
    given |= {"id": long.ids, "time": long.time, "target": long.target, "traits": long.traits}
    with job.asking():
        panel = saved or an.Panel(inputs=long.known, absent=absent, **given)
    if origins:
        return _backtest(job, long, panel, origins)
    if long.known and long.future.is_empty():
        raise InputError(
            "--inputs",
            f"are needed for {counted(panel.horizon, 'row')} ahead in each series; add rows that "
            "have the inputs and no target, or use --past-only",
        )

    long.series.learnt(long.new_rows(saved) if long.learnt.height else 0)
    for cause in panel.failures.values():
        cause.row = None  # it was a row of an earlier file
    with job.asking(long.rows, long.future_rows) as warned:
        if long.learnt.height:
            panel.update(long.learnt, revise=revise, progress=job.progress)
        result = panel.forecast(long.future if long.known else None, progress=job.progress)
    job.read["series"] = len(panel.series)
    causes = {
        str(cause): job.wording(long.rows, long.future_rows).spell(cause)
        for warning in warned
        if isinstance(warning.message, SeriesWarning)
        for cause in warning.message.failures.values()
    }
    table = long.shown(result.with_columns(result["error"].replace(causes)), long.time)
    values = table.columns[len(long.ids) + 2 : -1]
    when = "ahead" if table[long.time].has_nulls() else long.time
    return Report(
        text=lambda: tabulated(table[[*long.ids, when, *values]], *values, run=panel.horizon),
        data=lambda: {"series": _by_series(long, table, values)},
        table=lambda: table,
        plot=lambda: _picture(panel, result, values),
        model=panel,
        partial=any(causes),
    )


def _by_series(long: LongTable, table: pl.DataFrame, values: list[str]) -> list[dict[str, Any]]:
    return [
        {
            "id": dict(zip(long.ids, names, strict=True)),
            "time": None if part[long.time].has_nulls() else part[long.time].to_list(),
            "mean": part["mean"].to_list(),
            "quantiles": {name[1:]: part[name].to_list() for name in values[1:]},
            "error": part["error"][0] or None,
        }
        for names, part in table.partition_by(long.ids, as_dict=True).items()
    ]


def _picture(panel: an.Panel, result: pl.DataFrame, values: list[str]) -> Any:
    """The series with the largest forecasts, each after its latest rows."""
    names, steps = panel.series, panel.horizon
    made = result[values].to_numpy().reshape(-1, steps, len(values))
    sizes = np.abs(made[..., 0]).sum(axis=1)
    drawn = []
    for place in np.argsort(-sizes)[: min(_DRAWN, np.isfinite(sizes).sum())].tolist():
        name, coming = names[place], result[panel.settings.time][place * steps :][:steps]
        rows, past, observed = panel.history(name, max(5 * steps, 60))
        if coming.has_nulls():  # with no calendar, rows are counted
            past, ahead = rows + 1, rows[-1] + 2 + np.arange(steps)
        else:
            ahead = (timestamps := read_timestamps(coming)).clock.array(timestamps.instants)
        title = ", ".join(name) if isinstance(name, tuple) else str(name)
        drawn.append(Drawn(printable(title), (past, observed), [(ahead, made[place])]))
    count = f"The {len(drawn)} largest of {len(sizes):,} series" if len(drawn) < len(sizes) else ""
    return side_by_side(drawn, count)


def _backtest(job: Job, long: LongTable, panel: an.Panel, origins: int) -> Report:
    with job.asking(long.rows):
        trial = panel.backtest(long.learnt, origins, progress=job.progress)
    job.read["series"] = count_distinct(*map(long.learnt.get_column, long.ids))
    groups = {"scores": None, "by_series": long.ids, "by_step": "step"}
    return Report(
        text=lambda: paragraphs(repr(trial), tabulated(trial.scores(by=long.ids).drop("rows"))),
        data=lambda: {name: trial.scores(by=by).to_dicts() for name, by in groups.items()},
        table=lambda: long.shown(trial.forecasts, "origin", long.time),
        plot=trial.plot,
    )
