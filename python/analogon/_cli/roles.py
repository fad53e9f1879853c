"""Which columns of a file name its series, and which are to be forecast."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations
from math import prod
from typing import Any

import numpy as np
import polars as pl

from analogon._cli.calendar_columns import RANGES
from analogon._cli.files.kinds import Kind
from analogon._cli.files.ordering import (
    COUNTERS,
    time_column,
    time_columns,
)
from analogon._cli.files.shapes import stack_times
from analogon._cli.files.table import Table
from analogon._cli.job import Job
from analogon._cli.series import TARGET_NAMES
from analogon._cli.state import changed, holds_panel, kept_option
from analogon._cli.words import key
from analogon._data.errors import InputError
from analogon._data.inputs import Integers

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


def time_of_many(table: Table, option: str | None, taken: Sequence[str]) -> list[str]:
    """A counter such as `t` or `week` starts again in each series, so its name must suffice."""
    if (names := time_columns(table, option, taken)) or option is not None:
        return names
    free = table.candidates([Kind.NUMBER], taken)
    return [name for name in free if COUNTERS.fullmatch(key(name))][:1]


def _ids_in(table: Table, time: str | None, taken: Sequence[str]) -> list[str]:
    """The columns that explain why times repeat; none for a file that is not long."""
    times = time_of_many(table, time, taken)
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
    names = table.candidates([Kind.NUMBER], [*taken, *time_of_many(table, time, taken)])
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
