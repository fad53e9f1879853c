"""Why the forecast of one series of a Panel is what it is."""

import copy
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from analogon._data.inputs import Floats, Integers
from analogon._forecaster.explanation import ForecastExplanation, explanation_of
from analogon._forecaster.holidays import SPACINGS, holiday_names
from analogon._panel.failures import name_of
from analogon._panel.future import Future
from analogon._panel.learnt import Learnt
from analogon._panel.settings import Settings
from analogon._panel.table import NO_TIME
from analogon._panel.workers import SingleSeries

if TYPE_CHECKING:
    from analogon._core.forecast import Explained


class _Member:
    """One series, with what an explanation asks of a Forecaster's core."""

    has_prior = True

    def __init__(self, learnt: Learnt, future: Future) -> None:
        self._core, self._future, self._series = learnt.core, future, int(future.series[0])
        self.rows = learnt.core.timeline(self._series).end()

    def explain(self, inputs: Floats) -> "Explained":
        return self._core.explain(self._future.series, inputs[None], self._future.local_times)

    def recall(self, rows: Integers) -> Floats:
        return self._core.recall(self._series, rows)


def explained(settings: Settings, learnt: Learnt, future: Future) -> ForecastExplanation:
    """Explains the forecast of the last step of the one series in `future`."""
    series, inputs = int(future.series[0]), future.inputs[0]
    if not settings.share:
        single = SingleSeries.of(settings, learnt, series, inputs)
        coming = single.coming
        if coming and len(inputs) == 1:
            coming = {name: column[0] for name, column in coming.items()}
        return single.fitted(copy.copy(settings.forecaster)).explain(coming, step=len(inputs))
    holidays: list[Any] = []
    last = int(future.instants[0, -1])
    if settings.forecaster.holidays:
        earlier = learnt.core.calendar(series).latest(SPACINGS)[1]
        local_times = future.local_times[0] if last != NO_TIME else earlier
        names = holiday_names(settings.forecaster.holidays, local_times, earlier)[-1]
        holidays = [name if last != NO_TIME else None for name in names]
    found = explanation_of(
        _Member(learnt, future), inputs, learnt.timeline(series), settings.inputs, holidays
    )
    lenders, shares = learnt.core.lenders(series)
    return replace(
        found,
        time=None if last == NO_TIME else learnt.clock.value(last),
        lenders={
            name_of(learnt.keys[at]): share for at, share in zip(lenders, shares, strict=True)
        },
    )
