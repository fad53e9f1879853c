"""`analogon gp`."""

from collections import Counter
from typing import Annotated, Any

import numpy as np
from typer import Option

import analogon as an
from analogon._cli import curves
from analogon._cli.curves import Points
from analogon._cli.job import Job, Threads
from analogon._cli.report import Report, paragraphs, tabulated
from analogon._cli.state import kept_option, model_for, saved_model
from analogon._cli.words import key, listed
from analogon._data.errors import InputError
from analogon._data.inputs import Floats
from analogon._plots import literal


def gp(
    job: Job,
    target: curves.CurveTarget = None,
    inputs: curves.Inputs = None,
    subject: curves.Subject = None,
    at: Annotated[
        str | None,
        Option(metavar="VALUES", help="Where to predict; by default at the rows with no target."),
    ] = None,
    points: Annotated[
        int | None,
        Option(min=2, max=1_000_000, metavar="N", help="Or at N even steps; 21 if nowhere else."),
    ] = None,
    level: Annotated[float, Option(metavar="SHARE", help="Of the interval.")] = 0.95,
    observation: Annotated[
        bool, Option("--observation", help="Answer for a new y, not for the curve.")
    ] = False,
    above: Annotated[
        float | None, Option(metavar="Y", help="Also give the probability of exceeding this.")
    ] = None,
    kernel: curves.KernelName = None,
    noise: curves.Noise = None,
    c: curves.Imprecision = None,
    inducing: curves.Inducing = None,
    n_jobs: Threads = None,
) -> Report:
    """Fit a curve with an imprecise Gaussian process, which says where the data cannot tell."""
    saved = saved_model(job, an.ImpreciseGP)
    target = kept_option(job, "target", target)
    kernel = kernel or (None if saved else "matern52")
    model = model_for(job, saved, an.ImpreciseGP, **curves.settings(kernel, noise, c, inducing))
    model.n_jobs = n_jobs
    known = list(getattr(saved, "feature_names_in_", ()))
    subject = kept_option(job, "subject", subject) or (saved and "none")
    ids = curves.subjects(job, subject, [*([target] if target else []), *(inputs or known)])
    if saved is not None and (ids is None) == bool(saved._state.subjects):
        raise ValueError(
            f"{job.state} was made {'with' if ids is None else 'without'} subjects; give the same "
            "--subject, or another --state"
        )
    if ids is not None:
        job.kept.setdefault("subject", ids.name)
    data = Points(job, target, inputs or known)
    job.kept.setdefault("target", data.target)
    if saved is not None and list(map(key, data.inputs)) != list(map(key, known)):
        raise ValueError(
            f"{job.state} was made with the inputs {listed(known) or 'unnamed'}; leave out "
            "--inputs, or give another --state"
        )
    unnamed = ~np.isnan(data.y) & (ids is not None and ids.is_null().to_numpy())
    data.skip(~data.placed | unnamed)
    rows = np.flatnonzero(data.placed & ~np.isnan(data.y) & ~unnamed)
    if not len(rows):
        raise InputError(job.table.source, f"has no row with both {data.target!r} and its inputs")
    if above is not None and not np.isfinite(above):
        raise InputError("--above", f"is {above}; give a finite number")
    where = _where(data, at, points)
    if saved is not None:
        rows = rows[_are_new(job, saved, data.x[rows], data.y[rows])]
    extras: dict[str, Any] = {"progress": job.progress}
    extras |= {} if ids is None else {"subjects": ids.to_numpy()[rows]}
    with job.asking(job.table.rows[rows]):
        if saved is None:
            model.fit(data.named(data.x[rows]), {data.target: data.y[rows]}, **extras)
        elif len(rows):
            model.update(data.x[rows], data.y[rows], **extras)
    if job.state is not None:
        job.read |= {"state": str(job.state), "new_rows": len(rows)}

    with job.asking():
        posterior = model.posterior(where, progress=job.progress)
        values = {"mean": posterior.mean()}
        values["mean_lower"], values["mean_upper"] = posterior.mean_bounds()
        values["lower"], values["upper"] = posterior.interval(level, observation)
        alike = list(values)
        if above is not None:
            values["above_lower"], values["above_upper"] = posterior.probability_above(
                above, observation
            )
    frame = data.frame(where, values)
    legend = (
        f"mean_lower to mean_upper is the imprecision; lower to upper is the {100 * level:g}% "
        f"interval of {'a new y' if observation else 'the curve'}."
    )

    def plot() -> Any:
        line = np.concatenate([where[:, 0], data.x[data.placed, 0]])
        margin = 0.15 * np.ptp(data.x[data.placed, 0]) or 1.0
        margin *= not model.input_scale_  # a logarithmic axis has no room below its origin
        ax = model.plot(level=level, region=(line.min() - margin, line.max() + margin))
        ax.set_ylabel(literal(data.target))
        return data.with_dates(ax)

    return Report(
        text=lambda: paragraphs(model.summary(), tabulated(frame, *alike), legend),
        data=lambda: {
            "inputs": frame[:, : len(data.inputs)].to_dict(as_series=False),
            **{name: column.tolist() for name, column in values.items()},
            "level": level,
            "kernel": repr(model.kernel_),
            "noise": model.noise_,
            "log_likelihood": model.log_likelihood_,
            "approximation": model.approximation_,
            "converged": model.converged_,
        },
        table=lambda: frame,
        plot=plot,
        model=model,
    )


def _where(data: Points, at: str | None, points: int | None) -> Floats:
    """The points to predict at."""
    asked, several = data.placed & np.isnan(data.y), len(data.inputs) > 1
    if at is not None and points is not None:
        raise ValueError("--at and --points are both given; give one of them")
    if at is None and points is None and (asked.any() or several):
        return data.x[asked if asked.any() else data.placed]
    if several:
        raise ValueError(
            f"--at and --points are for one input, and there are {len(data.inputs)}; add rows that "
            f"have the inputs and no {data.target!r}, or choose one with --inputs"
        )
    if at is not None:
        return data.values_in(at, "--at", data.inputs[0])[:, np.newaxis]
    return data.even_steps(points or 21)


def _are_new(job: Job, saved: Any, x: Floats, y: Floats) -> list[bool]:
    """Rows have no dates to know them by, so each that the model has must be in the file."""
    with saved._state as core:
        learnt = Counter(map(tuple, np.column_stack(core.rows()[:2]).tolist()))
    new = []
    for row in map(tuple, np.column_stack([x, y]).tolist()):
        new.append(learnt[row] == 0)
        learnt[row] = max(learnt[row] - 1, 0)
    if lost := next((row for row, count in learnt.items() if count), None):
        raise ValueError(
            f"{job.state} has learnt the point {lost}, which {job.table.source} lacks; a model "
            "cannot unlearn, so keep the earlier rows in the file, or give another --state"
        )
    return new
