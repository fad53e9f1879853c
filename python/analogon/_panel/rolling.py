"""Runs a Panel through the origins of a backtest, on the rows known at each and no others."""

from dataclasses import replace
from typing import Any

import numpy as np

from analogon._data.errors import InputError
from analogon._data.inputs import Integers
from analogon._panel.backtest import Trials
from analogon._panel.future import Rows, coming, inputs_in
from analogon._panel.intake import taken
from analogon._panel.learnt import Learnt
from analogon._panel.long_frame import Frame, LongFrame
from analogon._panel.settings import Settings
from analogon._panel.table import NO_TIME
from analogon._panel.workers import forecasts
from analogon._progress import Watcher


def roll(
    settings: Settings,
    whole: Learnt,
    frame: Frame,
    origins: Integers,
    workers: int,
    watcher: Watcher,
) -> Trials:
    """`whole` has taken the frame. A series that failed there is left out."""
    table = LongFrame.grouped(frame, "frame", settings.ids)
    rows = Rows(table, table.times(settings.time))
    outcomes, instants = table.numbers(settings.target), rows.timestamps.instants
    numbers = np.array([whole.places[key] for key in table.keys])
    usable = ~np.isin(numbers, list(whole.failures))[table.places]
    # A series enters with its first outcome.
    starts = np.full(len(numbers), instants.max())
    np.minimum.at(starts, table.places[~np.isnan(outcomes)], instants[~np.isnan(outcomes)])
    known_from = np.maximum(instants, starts[table.places])

    learnt, parts, previous = None, [], NO_TIME
    for done, origin in enumerate(origins.tolist(), 1):
        new = np.flatnonzero(usable & (previous < known_from) & (known_from <= origin))
        if len(new):
            learnt, _ = taken(settings, learnt, frame[new], workers)
            if settings.share:
                learnt.core.learn(workers, None)
        if learnt is None:
            raise InputError(
                "origins", f"has {whole.clock.text(origin)}, before any outcome; give later ones"
            )
        previous = origin
        future = coming(settings, learnt, learnt.live, settings.forecaster.horizon)
        future = future.only(future.usable)
        groups = rows.groups_of(learnt, future.series, list(range(len(settings.ids))))
        found = rows.find(groups, future.instants)
        for place in np.flatnonzero(future.instants[:, 0] == NO_TIME).tolist():
            own = rows.of_group(int(groups[place]))
            own = own[instants[own] > origin][: found.shape[1]]
            found[place, : len(own)], future.instants[place, : len(own)] = own, instants[own]
        absent: Any = np.nan
        if settings.absent == "zero":
            absent = np.where(future.instants <= instants[usable].max(), 0, np.nan)
        truth = np.where(found >= 0, outcomes[found], absent)
        truth[future.instants <= origin] = np.nan
        inputs = inputs_in(settings, learnt, table)[found]
        inputs[found < 0] = np.nan
        judged = np.flatnonzero(~np.isnan(truth).all(axis=1))
        future, truth = replace(future, inputs=inputs).only(judged), truth[judged]

        values, _ = forecasts(settings, learnt, future, workers, None)
        naive, units = learnt.core.naive(future.series, truth.shape[1])
        at = places, steps = np.nonzero(~np.isnan(truth + values[..., 0]))
        parts.append(
            Trials(
                numbers[groups[judged]][places],
                np.full(len(places), origin),
                future.instants[at],
                steps + 1,
                truth[at],
                values[at],
                naive[at],
                units[places],
            )
        )
        if watcher:
            watcher(done)
    trials = Trials.joined(parts)
    if not len(trials.series):
        raise InputError("origins", "are so late that no outcome follows; give earlier ones")
    return trials
