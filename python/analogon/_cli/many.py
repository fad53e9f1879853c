"""The rows of a file of many series, by series and time."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import polars as pl

from analogon._cli.files.labels import read_labels
from analogon._cli.files.ordering import (
    drop_untimed,
    each_time_once,
    read_time,
    time_column,
)
from analogon._cli.files.times import Times
from analogon._cli.job import Job
from analogon._cli.roles import Roles, numbered, time_of_many
from analogon._cli.series import Series
from analogon._cli.words import key, listed
from analogon._data.errors import InputError
from analogon._data.timestamps import Timestamps


def labels_in(job: Job, ids: Sequence[str]) -> list[pl.Series]:
    """Each row's labels in the id columns. NA may be a country, and an empty cell is a label."""
    columns = map(job.table.column, ids)
    return [read_labels(column, job.notes, keep_marks=True).fill_null("") for column in columns]


def note_twins(job: Job, ids: Sequence[pl.Series]) -> None:
    """Codes may differ in letter case alone, so labels that look alike are not merged."""
    for labels in ids:
        seen: dict[str, str] = {}
        for label in labels.unique(maintain_order=True):
            if (twin := seen.setdefault(key(label).rstrip("."), label)) != label:
                job.notes.append(f"The ids {twin!r} and {label!r} are read as two series.")
                break


def keep_series(job: Job, roles: Roles, wanted: str) -> Roles:
    """Leaves one series in the table. Its labels in several columns are joined with commas."""
    if not (ids := roles.ids):
        raise InputError("--series", "picks from a long file; give --id, or --target for a column")
    first, *others = labels_in(job, ids)
    names = sum(("," + labels for labels in others), first)
    known = names.unique(maintain_order=True).to_list()
    if not (alike := [wanted] if wanted in known else [n for n in known if key(n) == key(wanted)]):
        raise InputError("--series", f"is {wanted!r}; give one of {listed(known)}")
    job.table.keep(np.flatnonzero(names == alike[0]))
    job.use("id", ids)
    job.kept["series"] = alike[0]
    return replace(roles, ids=[])


class ManySeries(Series):
    """The job's table by series, and then by time."""

    def __init__(
        self, job: Job, ids: list[str], summed: bool, time: str | None, *columns: Any
    ) -> None:
        """With `summed`, a series may have a time more than once."""
        self.ids, self._summed = ids, summed
        super().__init__(job, None, time, ids, *columns)
        if ids:
            job.use("id", ids)

    def _put_in_order(self, time: str | None) -> tuple[list[str], Times | None]:
        table = self.table
        if not (self.ids or self._summed):
            return super()._put_in_order(time)
        if names := time_of_many(table, time, self._claimed):
            drop_untimed(table, names)
        series = numbered(*labels_in(self.job, self.ids), pl.zeros(len(table.rows), eager=True))
        if not names:
            table.keep(order := np.argsort(series, kind="stable"))
            steps = np.arange(len(order)) - np.searchsorted(series[order], series[order]) + 1
            return [], Times.counting("row", steps)
        column = replace(time_column(table, names), series=series)
        if not isinstance(found := read_time(table, column), Timestamps):
            raise column.error(0, "; give dates or whole numbers as the times of many series")
        if self._summed:
            order = np.lexsort((found.instants, series))
        else:
            order = each_time_once(table, column, found)
        table.keep(order)
        return names, Times(column.name, found[order])
