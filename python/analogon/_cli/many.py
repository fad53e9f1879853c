"""A file of many series: named by some of its columns, or with a column for each."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import combinations
from math import prod
from typing import Any

import numpy as np
import polars as pl

from analogon._cli.calendar_columns import RANGES
from analogon._cli.files.kinds import Kind
from analogon._cli.files.labels import read_labels
from analogon._cli.files.ordering import (
    COUNTERS,
    drop_untimed,
    each_time_once,
    read_time,
    time_column,
    time_columns,
)
from analogon._cli.files.shapes import stack_times
from analogon._cli.files.table import Table
from analogon._cli.files.times import Times
from analogon._cli.job import Job
from analogon._cli.series import TARGET_NAMES, Series
from analogon._cli.state import changed, holds_panel, kept_option
from analogon._cli.words import key, listed
from analogon._data.errors import InputError
from analogon._data.inputs import Integers
from analogon._data.stamps import Stamps

_MOST_TRIED = 12  # columns


@dataclass(frozen=True)
class Roles:
    """The options that name columns. With `targets`, each of those is a series."""

    ids: list[str]
    time: str | None
    target: str | None
    targets: list[str]
    inputs: list[str] | None
    past_only: list[str] | None


def numbered(*columns: pl.Series) -> Integers:
    """A number for each distinct row of the columns, counted from 0 as they first appear."""
    frame = pl.DataFrame({str(place): cells for place, cells in enumerate(columns)})
    first = frame.with_row_index().select(pl.col("index").first().over(frame.columns)).to_series()
    return (first.rank("dense") - 1).cast(pl.Int64).to_numpy()


def count_distinct(*columns: pl.Series) -> int:
    """How many distinct rows the columns have."""
    return pl.DataFrame({str(place): cells for place, cells in enumerate(columns)}).n_unique()


def _may_name_series(table: Table, name: str) -> bool:
    if table.kind(name) != Kind.NUMBER or key(name) in TARGET_NAMES:
        return table.kind(name) == Kind.WORD and not table.column(name).cells.dtype.is_nested()
    codes = table.column(name).cells.cast(pl.String).str.contains("^[0-9]+$")
    return bool(codes.all(ignore_nulls=False))


def _explaining(table: Table, times: Sequence[str], taken: Sequence[str]) -> list[list[str]]:
    """The smallest sets of columns within whose values the times do not repeat, if most do."""
    others = [name for name in table.names if name not in (*times, *taken)]
    numbers = [name for name in others if table.kind(name) == Kind.NUMBER]
    names = [n for n in others if (taken or numbers != [n]) and _may_name_series(table, n)]
    if not names:
        return []
    rows, moments = len(table.rows), time_column(table, times).cells
    sharing = np.bincount(numbered(moments))
    if 2 * np.count_nonzero(sharing == 1) > rows:
        return []
    labels = {name: table.column(name).cells for name in names}
    sizes = {name: cells.n_unique() for name, cells in labels.items()}
    names = [n for n in names if 1 < sizes[n] <= rows / 2]
    words = [name for name in names if table.kind(name) == Kind.WORD]
    # A measure has far more values than there are rows at one time.
    names = [n for n in names if n in words or sizes[n] <= 2 * sharing.max()]
    for some, size in (words, 1), (words, 2), (names, 1), (names, 2), (words, len(words) or 1):
        sets = [list(s) for s in combinations(some[:_MOST_TRIED], size)]
        sets = [s for s in sets if prod(map(sizes.__getitem__, s)) * len(sharing) >= 0.95 * rows]
        # A stray repeat, or the hour when the clocks go back, is dealt with by its row later.
        if found := [
            s for s in sets if count_distinct(moments, *map(labels.__getitem__, s)) >= 0.95 * rows
        ]:
            if len(found) == 1:
                return found
            # A name and a code for the same thing are one answer.
            together = count_distinct(*(labels[name] for s in found for name in s))
            same = all(count_distinct(*map(labels.__getitem__, s)) == together for s in found)
            return found[:1] if same else found
    return []


def _time_of_many(table: Table, option: str | None, taken: Sequence[str]) -> list[str]:
    """A counter such as `t` or `week` starts again in each series, so its name must suffice."""
    if (names := time_columns(table, option, taken)) or option is not None:
        return names
    free = table.candidates([Kind.NUMBER], taken)
    return [name for name in free if COUNTERS.fullmatch(key(name))][:1]


def _ids_in(table: Table, time: str | None, taken: Sequence[str]) -> list[str]:
    """The columns that explain why times repeat; none for a file that is not long."""
    times = _time_of_many(table, time, taken)
    found = _explaining(table, times, taken) if times else []
    for name in () if times else table.candidates([Kind.WORD], taken)[:1]:
        if (
            _may_name_series(table, name)
            and 1 < count_distinct(table.column(name).cells) <= len(table.rows) / 4
        ):
            table.notes.append(
                f"The rows are read as one series; give --id if {name!r} names many."
            )
    if len(found) > 1:
        choices = " or ".join(f"--id {','.join(names)}" for names in found[:4])
        raise InputError(table.source, f"holds many series; say what names them, with {choices}")
    return found[0] if found else []


def _targets_in(table: Table, target: str | None, time: str | None, taken: list[str]) -> list[str]:
    """The columns that `target` lists, or else every column of numbers unless one stands out."""
    if target is not None and (target != "all" or table.has(target)):
        return table.named([target])
    names = table.candidates([Kind.NUMBER], [*taken, *_time_of_many(table, time, taken)])
    names = [name for name in names if key(name).replace(" ", "") not in RANGES] or names
    return [] if target is None and any(key(name) in TARGET_NAMES for name in names) else names


def roles_in(
    job: Job,
    saved: Any,
    ids: list[str] | None,
    time: str | None,
    target: str | None,
    inputs: list[str] | None,
    past_only: list[str] | None,
) -> Roles:
    """As the options say, or else as in the state's first run, or else as the file suggests."""
    table, kept, own = job.table, job.kept, saved.settings if holds_panel(job) else None
    if own and "id" not in kept:  # it was made in Python
        kept |= {"id": list(own.ids), "target": own.target}
    if not kept.get("targets"):
        target = kept_option(job, "target", target)
    options = [n for n in (target, *(inputs or ()), *(past_only or ())) if n not in (None, "all")]
    stack_times(table, [part for option in options for part in str(option).split(",")])
    taken = table.named(map(str, options))
    names = table.named(ids or kept.get("id") or ())
    if saved is None:
        names = names or _ids_in(table, time, taken)
        unasked = target is None and (names or inputs or past_only)
        others = [*names, *table.named(o for o in options if o and o != target)]
        targets = [] if unasked else _targets_in(table, target, time, others)
        target = target or (targets[0] if len(targets) == 1 else None)
        several = len(targets) > 1 or (target == "all" and not table.has(target))
        kept |= {"id": names, "targets": targets * several, "listed": target not in (None, "all")}
    elif list(map(key, names)) != list(map(key, kept.get("id", ()))):
        raise changed(job, "id", kept.get("id", []), names)
    elif (targets := kept.get("targets", [])) and not kept["listed"]:
        targets = _targets_in(table, target or "all", time, [*names, *own.inputs] if own else [])
    elif targets and target and set(table.named([target])) != set(table.named(targets)):
        raise changed(job, "target", ",".join(targets), target)
    if kept.get("targets"):
        return Roles(names, time, None, table.named(targets), inputs, past_only)
    return Roles(names, time, target, [], inputs, past_only)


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
        if names := _time_of_many(table, time, self._claimed):
            drop_untimed(table, names[0])
        series = numbered(*labels_in(self.job, self.ids), pl.zeros(len(table.rows), eager=True))
        if not names:
            table.keep(order := np.argsort(series, kind="stable"))
            steps = np.arange(len(order)) - np.searchsorted(series[order], series[order]) + 1
            return [], Times.counting("row", steps)
        column = replace(time_column(table, names), series=series)
        if not isinstance(found := read_time(table, column), Stamps):
            raise column.error(0, "; give dates or whole numbers as the times of many series")
        if self._summed:
            order = np.lexsort((found.instants, series))
        else:
            order = each_time_once(table, column, found)
        table.keep(order)
        return names, Times(column.name, found[order])
