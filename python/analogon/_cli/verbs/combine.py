"""`analogon combine`."""

from copy import copy
from typing import Annotated, Any, Literal

import numpy as np
import polars as pl
from typer import Option

import analogon as an
from analogon._cli.calendar_columns import refuse_calendar_columns
from analogon._cli.files.kinds import Kind
from analogon._cli.files.labels import read_labels
from analogon._cli.job import Job, Target, Time
from analogon._cli.long_forecasts import combined_panel, mean_losses
from analogon._cli.report import Report, paragraphs, tabulated
from analogon._cli.series import Series, rows_of
from analogon._cli.state import kept_option, model_for, saved_model
from analogon._cli.values import numbers_in
from analogon._data.errors import InputError

_RULES = {
    "ml-poly": "MLPoly",
    "boa": "BOA",
    "exponential": "Exponential",
    "fixed-share": "FixedShare",
    "ridge": "Ridge",
    "randomized": "Randomized",
}
_LISTED = 10  # experts in the summary


def combine(
    job: Job,
    target: Target = None,
    time: Time = None,
    forecasts: Annotated[
        list[str] | None, Option(metavar="COLUMNS", help="By default all other columns of numbers.")
    ] = None,
    rule: Annotated[
        Literal["ml-poly", "boa", "exponential", "fixed-share", "ridge", "randomized"] | None,
        Option(
            metavar="NAME",
            help="ml-poly (the default), boa, exponential, fixed-share, ridge or randomized.",
        ),
    ] = None,
    loss: Annotated[
        Literal["squared", "absolute", "percentage", "pinball", "log", "zero-one"] | None,
        Option(
            metavar="NAME",
            help="squared (the default), absolute, percentage, pinball, log; zero-one for labels.",
        ),
    ] = None,
    quantile: Annotated[
        str | None,
        Option(
            metavar="LEVELS",
            help="Of the pinball loss; 0.5 by default. Several take columns such as 'ets q0.9'.",
        ),
    ] = None,
    classes: Annotated[
        str | None,
        Option(metavar="LABELS", help="For probabilities, in columns such as 'radar rain'."),
    ] = None,
    delay: Annotated[
        int | None,
        Option(min=0, metavar="ROWS", help="How late outcomes are: h - 1 for h steps ahead."),
    ] = None,
    id: Annotated[
        list[str] | None, Option(metavar="COLUMNS", help="What names each series of a long file.")
    ] = None,
    pooled: Annotated[
        bool, Option("--pooled", help="With --id, all series share one set of weights.")
    ] = False,
) -> Report:
    """Combine forecasts made elsewhere, a column each, with weights learnt from the outcomes."""
    chosen = rule and getattr(an.rules, _RULES[rule])()
    levels = numbers_in(quantile, "--quantile", "0.9 or 0.1,0.5,0.9", float)
    settings = {
        "rule": chosen,
        "loss": loss,
        "quantile": levels[0] if levels and len(levels) == 1 else levels,
    }
    if id and classes:
        raise InputError("--classes", "does not go with --id; give one series at a time")
    if id:
        return combined_panel(
            job, id, time, target, forecasts, delay=delay or 0, pooled=pooled, **settings
        )
    if pooled:
        raise InputError("--pooled", "is for many series; name them with --id")
    saved = saved_model(job, an.Combiner)
    target = kept_option(job, "target", target)
    job.kept["delay"] = late = kept_option(job, "delay", delay) or 0
    labels = classes and [label.strip() for label in classes.split(",")]
    model = model_for(job, saved, an.Combiner, classes=labels, **settings)
    labelled, titles = model.loss == "zero_one", model._parts and model._parts.titles
    kinds = (Kind.WORD, Kind.NUMBER) if labelled or model.classes else (Kind.NUMBER,)
    series, table = Series(job, saved, time, target, forecasts), job.table
    target = series.target(target, *kinds)
    like = table.kind(target) if table.kind(target) in kinds else kinds[0]
    like = like if labelled else Kind.NUMBER
    names = series.columns("forecasts", forecasts, series.remaining(like))
    if not names:
        raise InputError(
            table.source, f"has no forecasts beside {target!r}; give a column for each"
        )
    if not (forecasts or saved):
        refuse_calendar_columns(series, names, "forecast")

    def read(name: str) -> pl.Series:
        if labelled or (model.classes and name == target):
            marks = "NA" in (model.classes or ())
            return read_labels(table.column(name), job.notes, keep_marks=marks)
        return pl.Series(table.numbers(name), nan_to_null=True)

    outcomes, columns = read(target), {series.as_saved(n): read(n).to_numpy() for n in names}
    end = series.known_rows(target, outcomes.is_null().to_numpy(), saved)

    def run_on(learner: Any, rows: slice) -> Any:
        with job.asking(table.rows[rows]):
            given = outcomes[rows].to_numpy(), rows_of(columns, rows)
            return learner.run(*given, time=series.time_of(rows), delay=late, progress=job.progress)

    def issued(run: Any) -> pl.DataFrame:
        if labelled:
            return pl.DataFrame(
                {"prediction": pl.Series(run.predictions.tolist(), dtype=pl.String)}
            )
        heads = [f"probability {t}" if model.classes else t for t in titles or ["prediction"]]
        cells = run.predictions.reshape(len(run.predictions), len(heads)).T
        return pl.DataFrame(dict(zip(heads, cells, strict=True)), nan_to_null=True)

    run, waiting = run_on(model, slice(end)), slice(end, None)
    series.learnt(new := end - run.repeated)
    # Rows that await their outcome go to a copy, so that their forecasts may still change.
    runs = [run, run_on(copy(model), waiting)] if end < len(outcomes) else [run]
    predictions = pl.concat(list(map(issued, runs)))
    weights = {
        f"{name[0]} q{name[1]:g}" if isinstance(name, tuple) else name: weight
        for name, weight in model.explain().weights.items()
    }

    def history() -> pl.DataFrame:
        fresh = slice(run.repeated, None)
        shares = np.vstack(list(map(_weights, runs)))[fresh].T
        return series.frame(
            fresh,
            {
                "outcome": outcomes[fresh],
                **predictions[fresh].to_dict(),
                **{f"weight {name}": share for name, share in zip(weights, shares, strict=True)},
            },
        )

    def text() -> str:
        ranked = sorted(weights, key=lambda name: -abs(weights[name]))[:_LISTED]
        shares = {"expert": list(map(str, ranked)), "weight now": [weights[n] for n in ranked]}
        coming = series.frame(waiting, predictions[waiting].to_dict())
        return paragraphs(
            run.summary() if new else None,
            tabulated(pl.DataFrame(shares)),
            tabulated(coming) if coming.height else None,
        )

    return Report(
        text=text,
        data=lambda: {
            "time": series.times.column()[waiting].to_list(),
            "predictions": predictions[waiting].to_dicts()
            if titles
            else predictions[waiting].to_series().to_list(),
            "weights": weights,
            "scores": mean_losses(run),
        },
        table=history,
        plot=run.plot,
        model=model,
        idle=not new,
    )


def _weights(run: Any) -> Any:
    """Each quantile has weights of its own."""
    levels = run.levels.values() if hasattr(run, "levels") else [run]
    return np.hstack([level.weights for level in levels])
