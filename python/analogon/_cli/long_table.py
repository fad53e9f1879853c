"""A file of many series as the long frame that a Panel takes."""

from typing import Any

import numpy as np
import polars as pl

import analogon as an
from analogon._cli.files.kinds import Kind
from analogon._cli.files.times import Times, times_from
from analogon._cli.job import Job
from analogon._cli.many import ManySeries, labels_in, note_twins
from analogon._cli.planning import inputs_in
from analogon._cli.roles import Roles, count_distinct, numbered
from analogon._cli.words import key, listed
from analogon._data.errors import InputError
from analogon._data.inputs import Integers
from analogon._data.timestamps import INTEGERS, read_timestamps
from analogon._panel.settings import Settings


def _for_panel(times: Times) -> pl.Series:
    """The times as a column. polars has no zone that is only an offset, so those go as text."""
    clock, instants = times.timestamps.clock, times.timestamps.instants
    if clock.zone is None:
        return pl.Series(clock.array(instants))
    if isinstance(clock.zone, int):
        return times.text()
    return pl.Series(instants).cast(pl.Datetime("us", "UTC")).dt.convert_time_zone(clock.zone)


def last_times(saved: an.Panel | None) -> dict[tuple[Any, ...], int]:
    """Each series' latest instant, by its labels in the id columns."""
    times = saved.last_times if saved else {}
    return {n if isinstance(n, tuple) else (n,): int(t.view(np.int64)) for n, t in times.items()}


class LongTable:
    """The file as a Panel takes it, under the names that a saved one has.

    `learnt` holds each series up to its last value, and `future` its later rows.
    """

    def __init__(self, job: Job, saved: an.Panel | None, roles: Roles, summed: bool) -> None:
        self.job, table, own = job, job.table, saved.settings if saved else None
        named = roles.target, roles.targets, roles.inputs, roles.past_only
        self.series = series = ManySeries(job, roles.ids, summed, roles.time, *named)
        targets = roles.targets or [series.target(roles.target, Kind.NUMBER)]
        job.use("targets", roles.targets)
        labels = labels_in(job, roles.ids)
        note_twins(job, labels)
        inputs = self._inputs(saved, roles, labels)
        self.ids, self.time, self.target = roles.ids, series.times.name, targets[0]

        # Each target is a block of rows.
        blocks, rows = np.indices((len(targets), len(table.rows))).reshape(2, -1)
        labels = [cells[rows] for cells in labels]
        if roles.targets or not roles.ids:
            spelled = {key(name[-1]): name[-1] for name in last_times(saved)}
            labels.append(pl.Series([spelled.get(key(name), name) for name in targets])[blocks])
            self.ids, self.target = [*roles.ids, "series"], "value"
        if own:
            self.ids, self.time, self.target = list(own.ids), own.time, own.target
        names = [*self.ids, self.time, self.target, *inputs]
        if len(set(names)) < len(names):
            raise InputError(table.source, f"makes the columns {listed(names)}; rename the double")
        values = np.concatenate([table.numbers(name) for name in targets])
        cells = [*labels, _for_panel(series.times)[rows], values]
        cells += [column[rows] for column in inputs.values()]
        frame = pl.DataFrame(dict(zip(names, cells, strict=True)), nan_to_null=True)
        self._split(frame, rows, summed)

    def _inputs(
        self, saved: an.Panel | None, roles: Roles, ids: list[pl.Series]
    ) -> dict[Any, pl.Series]:
        """The cells of the columns that are `known` ahead, `past` only, or `traits`."""
        series, own = self.series, saved.settings if saved else None
        inputs, past_only = (own.inputs, own.forecaster.past_only or ()) if own else ((), ())
        known = series.columns("inputs", roles.inputs, [n for n in inputs if n not in past_only])
        past = series.columns("past_only", roles.past_only, past_only)
        traits = self._traits(own, ids)
        series.expect((*inputs, *((own and own.traits) or ())))
        labelled = saved.categorical_inputs if saved else ()
        columns = {n: inputs_in(series, n, series.as_saved(n) in labelled) for n in known}
        columns |= {name: series.table.numbers(name) for name in past}
        columns |= zip(traits, labels_in(self.job, traits), strict=True)
        self.known, self.past, self.traits = (
            list(map(series.as_saved, names)) for names in (known, past, traits)
        )
        return {series.as_saved(name): pl.Series(cells) for name, cells in columns.items()}

    def _traits(self, own: Settings | None, ids: list[pl.Series]) -> list[str]:
        """Columns of words that are constant in a series and shared by some, such as a region."""
        table, traits = self.job.table, []
        if own:
            traits = table.named(name for name in own.traits or () if table.has(name))
        elif ids and (words := table.candidates([Kind.WORD], [*self.job.used])):
            count = count_distinct(*ids)
            for cells, name in ((table.column(name).cells, name) for name in words):
                shared = cells.dtype == pl.String and 1 < cells.n_unique() < count
                traits += [name] * (shared and count_distinct(*ids, cells) == count)
        self.job.use("traits", traits)
        return traits

    def _split(self, frame: pl.DataFrame, rows: Integers, summed: bool) -> None:
        job, instants = self.job, self.series.times.timestamps.instants[rows]
        numbers = numbered(*map(frame.get_column, self.ids))
        firsts = np.flatnonzero(np.r_[True, (np.diff(numbers) != 0) | (np.diff(instants) != 0)])
        if summed and len(firsts) < len(rows):
            job.notes.append("The rows of one series and time are summed.")
            values = frame[self.target].to_numpy()
            sums = np.add.reduceat(np.nan_to_num(values), firsts)
            sums[np.logical_and.reduceat(np.isnan(values), firsts)] = np.nan
            frame = frame[firsts].with_columns(pl.Series(self.target, sums, nan_to_null=True))
            rows, numbers, instants = rows[firsts], numbers[firsts], instants[firsts]
        present = np.flatnonzero(frame[self.target].is_not_null())
        lasts = np.full(numbers[-1] + 1, -1)
        lasts[numbers[present]] = present
        learnt = np.arange(len(rows)) <= lasts[numbers]
        self.learnt, self.future = frame.filter(learnt), frame.filter(~learnt)
        self.rows, self.instants = job.table.rows[rows[learnt]], instants[learnt]
        self.future_rows = job.table.rows[rows[~learnt]]
        self.waiting = int(min(np.bincount(numbers, ~learnt)[lasts >= 0], default=0))
        job.read["missing"] = self.learnt[self.target].null_count()
        if len(empty := np.flatnonzero(lasts < 0)) and len(present):
            first = ",".join(frame[name][int(np.argmax(numbers == empty[0]))] for name in self.ids)
            job.notes.append(
                f"There is no value for {len(empty):,} of the series, first {first!r}."
            )

    def new_rows(self, saved: an.Panel | None) -> int:
        """How many come after the last that the saved panel has of their series."""
        if saved is None:
            return self.learnt.height
        numbers, before = numbered(*map(self.learnt.get_column, self.ids)), last_times(saved)
        keys = self.learnt[self.ids][np.unique(numbers, return_index=True)[1]].rows()
        never = np.iinfo(np.int64).min
        lasts = [before.get(k, never) for k in keys]
        if fresh := [",".join(k) for k in keys if k not in before]:
            self.job.notes.append(f"New series: {listed(fresh)}.")
        return int(np.count_nonzero(self.instants > np.array(lasts, np.int64)[numbers]))

    def shown(self, result: pl.DataFrame, *timed: str) -> pl.DataFrame:
        """A result with times as the file has them, and null for NaN."""
        for name in timed:
            if (known := result[name].drop_nulls()).len():
                timestamps = read_timestamps(known)
                clock = self.series.times.timestamps.clock if timestamps.clock.dates else INTEGERS
                spelled = times_from(name, timestamps.instants, clock).column()
                places = (result[name].is_not_null().cum_sum() - 1).set(
                    result[name].is_null(), None
                )
                result = result.with_columns(spelled.gather(places))
        return result.fill_nan(None)
