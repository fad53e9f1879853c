"""`analogon classify`."""

from copy import copy
from typing import Annotated, Any

import numpy as np
import polars as pl
from typer import Option

import analogon as an
from analogon._cli.files.kinds import Kind
from analogon._cli.files.labels import read_labels
from analogon._cli.job import Experts, Explain, Job, Target, Time
from analogon._cli.report import Report, paragraphs, tabulated
from analogon._cli.series import Series, explained, rows_of
from analogon._cli.state import kept_option, model_for, saved_model
from analogon._cli.values import numbers_in
from analogon._cli.words import key

_LISTED = 10  # classes in the summary


def classify(
    job: Job,
    target: Target = None,
    time: Time = None,
    inputs: Annotated[
        list[str] | None,
        Option(metavar="COLUMNS", help="Numbers that are known before the row's label; or all."),
    ] = None,
    season: Annotated[
        str | None, Option(metavar="ROWS", help="Such as 7 or 24,168; found by default.")
    ] = None,
    experts: Experts = None,
    explain: Explain = False,
) -> Report:
    """Predict the next label of a column, from the earlier labels and any inputs."""
    saved = saved_model(job, an.Classifier)
    target = kept_option(job, "target", target)
    periods = numbers_in(season, "--season", "7 or 24,168", float)
    model = model_for(job, saved, an.Classifier, experts=experts, season=periods)
    if not all(isinstance(label, str) for label in model.classes):
        raise ValueError(
            f"the classes in {job.state} are not text, as a file's are; give another --state"
        )
    series, table = Series(job, saved, time, target, inputs), job.table
    target = series.target(target, Kind.WORD, Kind.NUMBER)
    columns = series.numbers(series.columns("inputs", inputs, [*series.saved_columns]))
    labels = read_labels(table.column(target), job.notes)
    end = series.known_rows(target, labels.is_null().to_numpy(), saved)

    def run_on(learner: Any, rows: slice) -> Any:
        with job.asking(table.rows[rows]):
            given = labels[rows].to_numpy(), rows_of(columns, rows)
            return learner.run(*given, time=series.time_of(rows), progress=job.progress)

    run, waiting = run_on(model, slice(end)), slice(end, None)
    series.learnt(new := end - run.repeated)
    job.read["season"] = [round(period, 2) for period in model.seasons]
    classes = list(model.classes)
    _note_twins(job, classes)
    # Rows that await their label go to a copy, so that the saved model can learn them later.
    later = run_on(copy(model), waiting) if end < len(labels) else None
    predictions, chances, why = [], np.empty((0, len(classes))), None
    if later is not None:
        predictions, chances = later.predictions.tolist(), later.probabilities
    elif not columns:
        predictions, chances = [model.predict()], model.predict_proba()[np.newaxis]
    else:
        job.notes.append(f"For a prediction, add a last row with the inputs and no {target!r}.")
    if explain and predictions:
        why = explained(
            model.explain({name: cells[end] for name, cells in columns.items()} or None)
        )

    def history() -> pl.DataFrame:
        runs, fresh = [run, later] if later else [run], slice(run.repeated, None)
        issued = np.concatenate([each.predictions for each in runs])[fresh].tolist()
        shares = np.vstack([each.probabilities for each in runs])[fresh].T
        return series.frame(
            fresh,
            {
                "outcome": labels[fresh],
                "prediction": pl.Series(issued, dtype=pl.String),
                **{f"probability {c}": share for c, share in zip(classes, shares, strict=True)},
            },
        )

    def coming() -> str | None:
        if later is not None:
            answers = {"prediction": predictions, "probability": chances.max(axis=1)}
            return tabulated(series.frame(waiting, answers))
        if not predictions:
            return None
        ranked = np.argsort(-chances[0], kind="stable")[:_LISTED]
        likeliest = {"next label": [classes[c] for c in ranked], "probability": chances[0, ranked]}
        return tabulated(pl.DataFrame(likeliest))

    scores = {"rows": run.scored, "error_rate": run.error_rate, "log_loss": run.log_loss}
    return Report(
        text=lambda: paragraphs(run.summary() if new else None, coming(), why),
        data=lambda: {
            "time": None if later is None else series.times.column()[waiting].to_list(),
            "predictions": predictions,
            "classes": classes,
            "probabilities": chances.tolist(),
            "scores": scores | {"baselines": run.baselines} if run.scored else None,
            **({"explanation": why} if why else {}),
        },
        table=history,
        plot=run.plot,
        model=model,
        idle=not new,
    )


def _note_twins(job: Job, classes: list[str]) -> None:
    """Letter case may be the very thing to predict, so such labels are not merged."""
    seen: dict[str, str] = {}
    for label in classes:
        if (twin := seen.setdefault(key(label), label)) != label and key(label):
            job.notes.append(f"The labels {twin!r} and {label!r} are read as two classes.")
            return
