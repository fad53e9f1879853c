"""`forecast_panel`."""

from collections.abc import Hashable
from typing import Any

from analogon._arguments import Experts, HolidaySource, Limits, Names, Numbers
from analogon._panel.intake import taken
from analogon._panel.long_frame import as_frame
from analogon._panel.model import Panel
from analogon._panel.settings import listed
from analogon._panel.workers import forecasts, workers_for
from analogon._progress import Progress, portion, reporting
from analogon.rules import Rule


def forecast_panel(
    frame: Any,
    *,
    id: Names = "unique_id",
    time: Hashable = "ds",
    target: Hashable = "y",
    horizon: int = 1,
    season: Numbers = None,
    quantiles: Numbers = None,
    future: Any = None,
    inputs: Names = None,
    past_only: Names = None,
    experts: Experts = "auto",
    rule: Rule | None = None,
    max_history: int | None = None,
    holidays: HolidaySource = None,
    bounds: Limits = None,
    traits: Names = None,
    absent: str = "gap",
    share: bool | None = None,
    errors: str = "warn",
    n_jobs: int | None = None,
    progress: Progress = None,
) -> Any:
    """Fits a `Panel` to a long frame, and returns its `forecast(future)`.

    The settings are the Panel's. Left out, `inputs` are the columns of `future`. `progress` is True
    for a bar, or a function of (series done, all series).
    """
    rows = as_frame(frame, "frame")
    if inputs is None and future is not None:
        own = (*listed(id), time, target)
        inputs = [name for name in as_frame(future, "future").columns if name not in own]
    # Inputs are taken in the frame's order, so their order in `future` does not matter.
    places = {name: place for place, name in enumerate(rows.columns)}
    inputs = sorted({*listed(inputs), *listed(past_only)}, key=lambda name: places.get(name, -1))
    panel = Panel(
        id=id,
        time=time,
        target=target,
        horizon=horizon,
        season=season,
        quantiles=quantiles,
        inputs=inputs,
        past_only=past_only,
        traits=traits,
        absent=absent,
        share=share,
        experts=experts,
        rule=rule,
        max_history=max_history,
        holidays=holidays,
        bounds=bounds,
        errors=errors,
        n_jobs=n_jobs,
    )
    settings, workers = panel._settings, workers_for(n_jobs)
    learnt, _ = taken(settings, None, rows, workers)
    ahead = panel._future(learnt, learnt.live, future, panel.horizon)
    if errors == "raise":
        panel._report(
            learnt, {int(ahead.series[at]): why for at, why in ahead.failures.items()}, "", 0
        )
    # Progress is counted in series, and learning takes the first half of the count.
    count = len(ahead.series)
    first = count // 2 if settings.share else 0
    with reporting(progress, count) as watcher:
        panel._train(learnt, watcher, first)
        rest = portion(watcher, first, count, count)
        made = forecasts(settings, learnt, ahead, workers, rest)
    return panel._table(learnt, ahead, *made)
