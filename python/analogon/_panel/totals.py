"""Forecasts of sums of series."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from analogon._data.inputs import Floats
from analogon._panel.failures import Failures, name_of, rank
from analogon._panel.future import Future
from analogon._panel.learnt import Learnt
from analogon._panel.settings import Settings
from analogon._panel.table import NO_TIME


def groups_of(
    settings: Settings, learnt: Learnt, series: Sequence[int], by: Sequence[Any]
) -> dict[tuple[Any, ...], list[int]]:
    """The places in `series` of each combination of labels, sorted."""
    columns = [learnt.labels_of(settings.ids, name) for name in by]
    groups: dict[tuple[Any, ...], list[int]] = {}
    for place, own in enumerate(series):
        groups.setdefault(tuple(column[own] for column in columns), []).append(place)
    return {key: groups[key] for key in sorted(groups, key=rank)}


def _fault(learnt: Learnt, future: Future, failures: Failures, places: list[int]) -> str:
    """Why these series cannot be summed, if they cannot."""

    def named(place: int) -> str:
        return f"series {name_of(learnt.keys[future.series[place]])!r}"

    if failed := [place for place in places if place in failures]:
        return f"{named(failed[0])}: {failures[failed[0]]}"
    times = np.column_stack([learnt.survey[future.series[places], 2], future.instants[places]])
    latest = int(np.argmax(times[:, 0]))
    if (differ := np.flatnonzero((times != times[latest]).any(axis=1))).size:
        text = learnt.clock.text
        return (
            f"{named(places[differ[0]])} ends at {text(times[differ[0], 0])} and "
            f"{named(places[latest])} at {text(times[latest, 0])}, and their coming times differ; "
            "give both the same periods, with NaN where a value is not known, or name one that has "
            "stopped in ended="
        )
    return ""


def totals_of(
    settings: Settings,
    learnt: Learnt,
    future: Future,
    made: tuple[Floats, Failures],
    by: Sequence[Any],
    threads: int,
) -> tuple[Any, list[str]]:
    """The frame of every level of the hierarchy, and each group's fault or ""."""
    distributions, failures = made
    groups = [
        pair
        for depth in range(len(by) + 1)
        for pair in groups_of(settings, learnt, future.series.tolist(), by[:depth]).items()
    ]
    faults = [_fault(learnt, future, failures, places) for _, places in groups]
    usable = [place for place, fault in enumerate(faults) if not fault]
    steps = future.instants.shape[1]
    values = np.full((len(groups), steps, len(settings.value_names)), np.nan)
    instants = np.full((len(groups), steps), NO_TIME)
    members = [groups[place][1] for place in usable]
    summed = learnt.core.totals(future.series, distributions, members, threads)
    values[usable] = settings.in_given_order(summed)
    instants[usable] = future.instants[[places[0] for places in members]]

    tables, rows = learnt.tables, np.repeat(np.arange(len(groups)), steps)
    columns: dict[Any, Any] = {"level": np.array([len(key) for key, _ in groups])[rows]}
    for depth, name in enumerate(by):
        cells = [key[depth] if depth < len(key) else None for key, _ in groups]
        columns[name] = tables.labels(name, cells, rows)
    columns |= learnt.result_columns(settings, instants, values, faults)
    return tables.frame(columns), faults
