"""A model's record, and the same with corrections to periods that it has learnt."""

from typing import NamedTuple

import numpy as np

from analogon import _core
from analogon._core.forecast import Forecaster as Core
from analogon._data.errors import REFIT, InputError, Message
from analogon._data.inputs import Floats, Integers
from analogon._data.timeline import BETWEEN, TOO_OLD, Timeline, differing, with_undated
from analogon._data.timestamps import Timestamps


class Record(NamedTuple):
    """What a core can relearn from."""

    values: Floats  # the outcome and inputs of each row that it holds
    times: Integers  # for each row that has a time: its instant, its local reading and the row


def record_of(core: Core) -> Record:
    """A copy of all that the core holds."""
    values = core.recall(np.arange(core.first_held, core.rows))
    return Record(values, np.column_stack(core.timeline.latest(core.rows)))


def corrected(
    core: Core, timeline: Timeline, timestamps: Timestamps, sent: Floats
) -> Record | None:
    """The record with the periods that are `sent` again; None if they change nothing.

    `sent` has the outcome and the user's inputs, which are the record's first columns.
    """
    rows = timeline.plan(timestamps, core.first_row, core.rows)
    timeline.core.close(core.first_row, core.rows)
    again = np.flatnonzero((rows < core.rows) & (rows != TOO_OLD))
    timestamps, sent, rows, width = timestamps[again], sent[again], rows[again], sent.shape[1]
    undated, rows = rows == BETWEEN, with_undated(rows)
    for at in np.flatnonzero(rows == BETWEEN):
        rows[at] = timeline.core.row_between(timestamps.instants[at], timestamps.local_times[at])
    changed = differing(sent, core.recall(rows)[:, :width]).any(axis=1)
    if not changed.any():
        return None

    values, times = record_of(core)
    added = np.column_stack([timestamps.instants, timestamps.local_times, rows])
    placed = rows >= 0
    all_dated = _is_all_dated(core, values[:, :width], times[:, 2])
    values[rows[placed] - core.first_held, :width] = sent[placed]
    if all_dated:
        fresh = np.full((len(sent), values.shape[1]), np.nan)
        fresh[:, :width] = sent
        return _laid_out(
            np.concatenate([values[times[:, 2]], fresh[undated]]),
            np.concatenate([times, added[undated]]),
            timestamps.clock.dates,
        )
    if (unplaced := np.flatnonzero(changed & ~placed)).size:
        raise InputError(
            "time",
            Message(
                f"{timestamps.clock.text(timestamps.instants[unplaced[0]])} lies between two "
                "rows that have no gap between them, and the model no longer has the time of "
                "every row; correct it, or ",
                REFIT,
            ),
        )
    times = np.concatenate([times, added[undated & placed]])
    return Record(values, times[np.argsort(times[:, 0])])


def _is_all_dated(core: Core, values: Floats, dated: Integers) -> bool:
    """Whether the core has every row that it ever learnt, and only gaps lack a time."""
    whole = core.first_row == dated[0] == 0 and dated[-1] == core.rows - 1
    return bool(whole and np.isnan(np.delete(values, dated, axis=0)).all())


def _laid_out(values: Floats, times: Integers, dates: bool) -> Record:
    """Finds the gaps anew, as a fit would, since more times may show another calendar."""
    order = np.argsort(times[:, 0])
    values, times = values[order], times[order]
    timeline = _core.timeline.Timeline(True)
    timeline.expect(dates)
    times[:, 2] = rows = timeline.plan(times[:, 0], times[:, 1], 0, 0)
    if rows[-1] < 0:
        raise InputError("time", "leaves a gap far beyond the span of the others; correct it")
    spread = np.full((rows[-1] + 1, values.shape[1]), np.nan)
    spread[rows] = values
    return Record(spread, times)
