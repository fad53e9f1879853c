"""`analogon forecast`."""

from typing import Annotated, Any, Literal

import numpy as np
import polars as pl
from typer import Option

import analogon as an
from analogon._cli.files.kinds import Kind
from analogon._cli.files.times import times_from
from analogon._cli.job import Experts, Explain, Job, Time
from analogon._cli.many import keep_series
from analogon._cli.planning import (
    MOST_STEPS,
    alert_table,
    bounds_in,
    holidays_in,
    inputs_in,
    listing,
    note_horizon,
    outlier_table,
    records,
)
from analogon._cli.report import Report, paragraphs, tabulated
from analogon._cli.roles import roles_in
from analogon._cli.series import Series, dated_frame, rows_of
from analogon._cli.state import holds_panel, kept_option, model_for, saved_model
from analogon._cli.values import numbers_in
from analogon._cli.words import counted
from analogon._data.errors import InputError
from analogon._data.inputs import Floats
from analogon._data.timestamps import read_timestamps
from analogon._plots import literal

_RECORDED_ROWS = 2000  # whose past forecasts are kept; the second half of them is scored
_LEAST_SCORED = 10
_PART_CELLS = 5_000_000  # forecasts and quantiles held at a time
_MOST_PATHS = 10_000  # each is a column
_ALERT_LEVEL = 0.001


def forecast(
    job: Job,
    target: Annotated[
        str | None, Option(metavar="COLUMNS", help="The column to forecast, or several, or all.")
    ] = None,
    time: Time = None,
    ids: Annotated[
        list[str] | None,
        Option("--id", metavar="COLUMNS", help="What names each series; found by default."),
    ] = None,
    only: Annotated[
        str | None, Option("--series", metavar="NAME", help="Take one series of a long file.")
    ] = None,
    absent: Annotated[
        Literal["gap", "zero"] | None,
        Option(help="A period with no row; zero for transactions, which are summed."),
    ] = None,
    backtest: Annotated[
        int | None, Option(min=1, metavar="N", help="Score forecasts from N earlier origins.")
    ] = None,
    horizon: Annotated[
        int | None,
        Option(metavar="N", help="Rows ahead; by default 1, or the last rows with no target."),
    ] = None,
    season: Annotated[
        str | None, Option(metavar="ROWS", help="Such as 12, 52.18 or 24,168; found by default.")
    ] = None,
    quantiles: Annotated[
        str | None, Option(metavar="LEVELS", help="By default 0.05,0.95: a 90% interval.")
    ] = None,
    inputs: Annotated[
        list[str] | None,
        Option(metavar="COLUMNS", help="Known ahead, in last rows with no target; or all."),
    ] = None,
    past_only: Annotated[
        list[str] | None, Option(metavar="COLUMNS", help="Inputs that are not known ahead; or all.")
    ] = None,
    holidays: Annotated[
        str | None,
        Option(metavar="PLACE", help="Such as US or DE-BY, or a file of dates and names."),
    ] = None,
    bounds: Annotated[
        str | None, Option(metavar="LOW,HIGH", help="Of the forecasts; either may be left empty.")
    ] = None,
    total: Annotated[
        int | None, Option(min=1, metavar="N", help="Also forecast the sum of the first N rows.")
    ] = None,
    sample: Annotated[
        int | None,
        Option(min=1, max=_MOST_PATHS, metavar="N", help="Add N possible paths to --output."),
    ] = None,
    seed: Annotated[int, Option(min=0, metavar="N", help="Of those paths.")] = 0,
    surprise: Annotated[
        bool, Option("--surprise", help="List the new rows that were very unlikely.")
    ] = False,
    alert_level: Annotated[
        float | None, Option(metavar="P", help=f"How unlikely; by default {_ALERT_LEVEL}.")
    ] = None,
    revise: Annotated[
        bool, Option("--revise", help="Take corrections to rows that --state has learnt.")
    ] = False,
    experts: Experts = None,
    explain: Explain = False,
    step: Annotated[
        int | None, Option(min=1, metavar="N", help="Explain the forecast N rows ahead.")
    ] = None,
) -> Report:
    """Forecast one series or many, with an interval."""
    if sample and job.output is None:
        raise InputError("--sample", "adds its paths to the table; give --output a file for it")
    if alert_level is not None and not 0 < alert_level < 1:
        raise InputError("--alert-level", f"is {alert_level}; give a probability such as 0.01")
    if backtest and job.state is not None:
        raise InputError("--backtest", "learns the file afresh; leave out --state")
    saved = saved_model(job, an.Forecaster, many=True)
    levels = numbers_in(quantiles, "--quantiles", "0.05,0.95", float)
    settings = {
        "experts": experts,
        "season": numbers_in(season, "--season", "12 or 24,168", float),
        "horizon": horizon,
        "quantiles": levels or (None if saved else (0.05, 0.95)),
        "holidays": holidays_in(job, holidays),
        "bounds": bounds_in(bounds),
    }
    only = kept_option(job, "series", only)
    roles = roles_in(job, saved, ids, time, target, inputs, past_only)
    if only is not None:
        roles = keep_series(job, roles, only)
    if roles.ids or roles.targets or backtest or absent == "zero" or holds_panel(job):
        from analogon._cli.panel import forecast_many  # one series need not wait for its imports

        asked = {"total": total, "sample": sample, "explain": explain or step}
        for name, given in (asked | {"surprise": surprise or alert_level}).items():
            if given:
                choice = (
                    "--series NAME" if roles.ids else "one --target, and no --backtest or --absent"
                )
                raise InputError(f"--{name}", f"is for a lone series; give {choice}")
        return forecast_many(job, saved, roles, settings, absent, backtest, revise)

    target = roles.target
    series = Series(job, saved, time, target, inputs, past_only)
    saved_past = (saved and saved.past_only) or ()
    saved_known = [name for name in series.saved_columns if name not in saved_past]
    target = series.target(target, Kind.NUMBER)
    known = series.columns("inputs", inputs, saved_known)
    past = series.columns("past_only", past_only, saved_past)

    y = job.table.numbers(target)
    labelled = saved.categorical_inputs if saved else ()
    columns = {
        series.as_saved(n): inputs_in(series, n, series.as_saved(n) in labelled) for n in known
    }
    columns |= series.numbers(past)
    end = series.known_rows(target, np.isnan(y), saved)
    waiting = len(y) - end
    if saved is None and horizon is None:
        settings["horizon"] = min(waiting, MOST_STEPS) or max(total or 1, step or 1)
        note_horizon(job, waiting)
    past_names = [series.as_saved(name) for name in past] or None
    model = model_for(job, saved, an.Forecaster, past_only=past_names, **settings)
    count = model.horizon
    for option, steps in ("--total", total), ("--step", step):
        if steps and steps > count:
            raise InputError(option, f"is {steps}, and the horizon is {count}; give at most that")
    if known and waiting < count:
        raise InputError(
            "--inputs",
            f"are needed for {counted(count, 'row')} ahead, and {job.table.source} has "
            f"{waiting}; add rows that have the inputs and no {target!r}, or use --past-only",
        )

    def learn(method: Any, rows: slice, **options: bool) -> Any:
        with job.asking(job.table.rows[rows]):
            given = y[rows], rows_of(columns, rows)
            return method(*given, time=series.time_of(rows), progress=job.progress, **options)

    # `fit` keeps no forecasts, but it forgets, so a saved model runs the older rows in parts.
    split, repeated = max(end - _RECORDED_ROWS, 0), 0
    if saved is not None:
        part = _PART_CELLS // (count * (1 + len(model.quantiles or ()))) + 1
        for start in range(0, split, part):
            rows = slice(start, min(start + part, split))
            repeated += learn(model.run, rows, revise=revise).repeated
    elif split:
        learn(model.fit, slice(split))
    run = learn(model.run, slice(split, end), revise=revise) if end else None
    series.learnt(end - repeated - (run.repeated if run else 0))
    job.read["season"] = list(model.seasons)

    coming = slice(end, end + count)
    with job.asking(job.table.rows[coming]):
        future = rows_of(columns, coming) if known else None
        future_times = series.time_of(coming) if known else None
        ahead = model.forecast(future, time=future_times)
        why = model.explain(future, time=future_times, step=step or 1) if explain or step else None
        summed = ahead.total(total) if total else None
        paths = ahead.sample(sample, seed) if sample else ()
        alerts, level = None, alert_level or _ALERT_LEVEL
        if surprise or alert_level:
            alerts = alert_table(series, slice(split, end), y, run, level)
    outliers = outlier_table(series, ahead.outliers)

    levels = list(ahead.levels)
    bands = np.asarray(ahead.quantiles).T
    values = {"mean": np.asarray(ahead.mean)} | {
        f"q{q:g}": b for q, b in zip(levels, bands, strict=True)
    }
    times = _times_ahead(series, ahead.times)
    frame = dated_frame(pl.Series("ahead", range(1, count + 1)) if times is None else times, values)
    scores = _scores(run, y[split:end])

    def plot() -> Any:
        ax = ahead.plot()
        ax.set_ylabel(literal(target))
        if times is not None and times.dtype.is_integer():
            ax.set_xlabel(literal(times.name))
        return ax

    return Report(
        text=lambda: paragraphs(
            tabulated(frame, *values),
            summed and repr(summed),
            _record(scores, count, levels),
            listing(outliers, "Outliers"),
            None if alerts is None else listing(alerts, f"Alerts, with a surprise below {level:g}"),
            why and why.summary(first_row=1),
        ),
        data=lambda: {
            "time": None if times is None else times.to_list(),
            "mean": values["mean"].tolist(),
            "quantiles": {f"{q:g}": band.tolist() for q, band in zip(levels, bands, strict=True)},
            "scores": scores,
            "outliers": records(outliers),
            **({} if alerts is None else {"alerts": records(alerts)}),
            **({"total": _total_data(summed)} if summed else {}),
            **({"explanation": why.summary(first_row=1), "parts": why.parts} if why else {}),
        },
        table=lambda: frame.hstack(
            [pl.Series(f"path{i}", path) for i, path in enumerate(paths, 1)]
        ),
        plot=plot,
        model=model,
    )


def _total_data(total: Any) -> dict[str, Any]:
    names = (f"{level:g}" for level in total.levels)
    quantiles = dict(zip(names, total.quantiles.tolist(), strict=True))
    return {"steps": total.steps, "mean": total.mean, "quantiles": quantiles}


def _times_ahead(series: Series, times: Any) -> pl.Series | None:
    """None unless the file has times and they follow a calendar."""
    if "first" not in series.job.read:
        return None
    if times is None:
        series.job.notes.append("The times follow no regular calendar, so each row is one step.")
        return None
    own = series.times
    return times_from(own.name, read_timestamps(times).instants, own.timestamps.clock).column()


def _scores(run: Any, outcomes: Floats) -> dict[str, Any] | None:
    """How the forecasts of the latest rows did."""
    scorable = 0 if run is None else int(np.isfinite(outcomes + run.predictions).sum())
    if (rows := scorable - scorable // 2) < _LEAST_SCORED:
        return None
    return {
        "rows": rows,
        "rmse": run.rmse(),
        "rmse_at_horizon": run.rmse(run.horizon),
        "coverage": run.coverage() if len(run.levels) > 1 else None,
    }


def _record(scores: dict[str, Any] | None, horizon: int, levels: list[float]) -> str | None:
    if scores is None:
        return None
    text = f"On the last {scores['rows']:,} rows, each forecast before it was seen:"
    text += f"\n  RMSE {scores['rmse']:.4g} one step ahead"
    if horizon > 1 and np.isfinite(scores["rmse_at_horizon"]):
        text += f", and {scores['rmse_at_horizon']:.4g} at {horizon} steps"
    if scores["coverage"] is not None:
        width = 100 * (max(levels) - min(levels))
        text += (
            f"\n  the {width:.4g}% interval held {scores['coverage']:.0%} of them one step ahead"
        )
    return text
