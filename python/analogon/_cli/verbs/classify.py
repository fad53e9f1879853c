"""`analogon classify`."""

from contextlib import suppress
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
from analogon._cli.series import TARGET_NAMES, Series, rows_of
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
        Option(metavar="COLUMNS", help="Numbers or text known before the row's label; or all."),
    ] = None,
    season: Annotated[
        str | None, Option(metavar="ROWS", help="Such as 7 or 24,168; found by default.")
    ] = None,
    classes: Annotated[
        str | None, Option(metavar="LABELS", help="Those known from the start, such as yes,no,NA.")
    ] = None,
    delay: Annotated[
        int | None, Option(min=0, metavar="ROWS", help="How many rows late each label comes.")
    ] = None,
    experts: Experts = None,
    explain: Explain = False,
) -> Report:
    """Predict the next label of a column, from the earlier labels and any inputs."""
    saved = saved_model(job, an.Classifier)
    target = kept_option(job, "target", target)
    job.kept["delay"] = late = kept_option(job, "delay", delay) or 0
    periods = numbers_in(season, "--season", "7 or 24,168", float)
    declared = [label.strip() for label in classes.split(",")] if classes else []
    first = {"classes": declared or None} if saved is None else {}
    model = model_for(job, saved, an.Classifier, experts=experts, season=periods, **first)
    if unknown := set(declared).difference(model.classes):
        raise ValueError(f"{job.state} has no class {min(unknown)!r}; leave out --classes")
    if not all(isinstance(label, str) for label in model.classes):
        raise ValueError(
            f"the classes in {job.state} are not text, as a file's are; give another --state"
        )
    series, table = Series(job, saved, time, target, inputs), job.table
    target = _target(series, target)
    columns = _inputs(series, inputs, model)
    labels = _labels(series, target, model.classes)
    end = series.known_rows(target, labels.is_null().to_numpy(), saved)

    def run_on(learner: Any, rows: slice) -> Any:
        with job.asking(table.rows[rows]):
            given = labels[rows].to_numpy(), rows_of(columns, rows)
            return learner.run(*given, time=series.time_of(rows), delay=late, progress=job.progress)

    run, waiting = run_on(model, slice(end)), slice(end, None)
    series.learnt(new := end - run.repeated)
    job.read["season"] = [round(period, 2) for period in model.seasons]
    known = list(model.classes)
    _note_twins(job, known)
    if not late and len(labels) - end > 1:
        job.notes.append(
            f"The last {len(labels) - end:,} rows await their labels. If labels always come so "
            f"late, give --delay {len(labels) - end - 1}, so that the model learns to do without."
        )
    # Rows that await their label go to a copy, so that the saved model can learn them later.
    later = run_on(copy(model), waiting) if end < len(labels) else None
    predictions, probabilities, why = [], np.empty((0, len(known))), None
    if later is not None:
        predictions, probabilities = later.predictions.tolist(), later.probabilities
    elif not columns:
        predictions, probabilities = [model.predict()], model.predict_proba()[np.newaxis]
    else:
        job.notes.append(f"For a prediction, add a last row with the inputs and no {target!r}.")
    if explain and predictions:
        row = {name: cells[end] for name, cells in columns.items()}
        why = model.explain(row or None).summary(first_row=1)

    def history() -> pl.DataFrame:
        runs, fresh = [run, later] if later else [run], slice(run.repeated, None)
        issued = np.concatenate([each.predictions for each in runs])[fresh].tolist()
        shares = np.vstack([each.probabilities for each in runs])[fresh].T
        return series.frame(
            fresh,
            {
                "outcome": labels[fresh],
                "prediction": pl.Series(issued, dtype=pl.String),
                **{f"probability {c}": share for c, share in zip(known, shares, strict=True)},
            },
        )

    def coming() -> str | None:
        if later is not None:
            answers = {"prediction": predictions, "probability": probabilities.max(axis=1)}
            return tabulated(series.frame(waiting, answers))
        if not predictions:
            return None
        ranked = np.argsort(-probabilities[0], kind="stable")[:_LISTED]
        likeliest = {
            "next label": [known[c] for c in ranked],
            "probability": probabilities[0, ranked],
        }
        return tabulated(pl.DataFrame(likeliest))

    scores: dict[str, Any] = {
        "rows": run.scored,
        "error_rate": run.error_rate,
        "log_loss": run.log_loss,
    }
    scores |= {"balanced_accuracy": run.balanced_accuracy, "auc": run.auc, "recall": run.recall}
    return Report(
        text=lambda: paragraphs(run.summary() if new else None, coming(), why),
        data=lambda: {
            "time": None if later is None else series.times.column()[waiting].to_list(),
            "predictions": predictions,
            "classes": known,
            "probabilities": probabilities.tolist(),
            "scores": scores | {"baselines": run.baselines} if run.scored else None,
            **({"explanation": why} if why else {}),
        },
        table=history,
        plot=run.plot,
        model=model,
        idle=not new,
    )


def _target(series: Series, option: str | None) -> str:
    """An empty column may be the labels, so another is not taken in its place unasked."""
    table = series.table
    empty = table.candidates([Kind.EMPTY], [*series.job.used]) if option is None else []
    named = [name for name in empty if key(name) in TARGET_NAMES]
    target = series.target(named[0] if named else option, Kind.WORD, Kind.NUMBER)
    if empty and not named and key(target) not in TARGET_NAMES and table.kind(target) != Kind.WORD:
        raise ValueError(
            f"the column {empty[0]!r} of {table.source} has no values; fill in its labels, or "
            f"give --target {target} to take those numbers as labels"
        )
    return target


def _inputs(series: Series, option: list[str] | None, model: Any) -> dict[Any, Any]:
    """Columns of numbers, or of text if they are mostly words or the saved model has them so."""
    table, saved = series.table, list(series.saved_columns)
    texts = [saved[place] for place in model._text.places]
    if option == ["all"] and not table.has("all"):
        kinds = [Kind.NUMBER] if model.n_rows else [Kind.NUMBER, Kind.WORD]
        option = table.candidates(kinds, [*series.job.used]) + texts

    def read(name: str) -> Any:
        if series.as_saved(name) not in texts:
            if model.n_rows or table.kind(name) != Kind.WORD:
                return table.numbers(name)
            with suppress(ValueError):  # true and false are numbers
                return table.numbers(name)
        series.job.notes.append(f"The column {name!r} is read as categories or words.")
        cells = read_labels(table.column(name), series.job.notes, keep_marks=True)
        return cells.fill_null("").to_numpy()

    return {series.as_saved(name): read(name) for name in series.columns("inputs", option, saved)}


def _labels(series: Series, target: str, classes: tuple[Any, ...]) -> pl.Series:
    """A mark such as NA is a class, unless it could as well stand for a missing label.

    It is a class if it is known as one, if the other labels are codes like it, or if they are words
    and the file leaves the cell empty for a missing one.
    """
    column, notes = series.table.column(target), series.job.notes
    told: list[str] = []
    kept, labels = read_labels(column, [], keep_marks=True), read_labels(column, told)
    marks = kept.filter(labels.is_null()).drop_nulls().unique(maintain_order=True).to_list()
    others = pl.concat([labels.drop_nulls(), pl.Series(classes, dtype=pl.String)]).unique()
    codes = marks == ["NA"] and others.str.contains("^[A-Z]{2,4}$").all()
    gaps = bool(kept.is_null().cum_sum().filter(kept.is_not_null()).max())  # before the last label
    gaps = gaps and marks == ["NA"] and series.table.kind(target) == Kind.WORD
    if marks and (set(marks) <= set(classes) or codes or gaps):
        notes.append(f"The label {marks[0]!r} is read as a class; --missing {marks[0]} drops it.")
        return kept
    notes += [f"{note} To make it a class, list it in --classes." for note in told]
    return labels


def _note_twins(job: Job, classes: list[str]) -> None:
    """Letter case may be the very thing to predict, so such labels are not merged."""
    seen: dict[str, str] = {}
    for label in classes:
        if (twin := seen.setdefault(key(label), label)) != label and key(label):
            job.notes.append(f"The labels {twin!r} and {label!r} are read as two classes.")
            return
