"""How the rows of a frame reach a Panel's core."""

from collections.abc import Hashable, Sequence
from typing import Any

import narwhals as nw
import numpy as np

from analogon import _core
from analogon._data.clock_changes import clock_changes, years_around
from analogon._data.errors import REFIT_LATER, InputError, Message, Row, Setting
from analogon._data.inputs import Floats, Integers
from analogon._data.labels import Labels
from analogon._data.timeline import Timeline
from analogon._data.timestamps import Clock, Timestamps
from analogon._forecaster import categories
from analogon._forecaster.categories import Categories, Category
from analogon._forecaster.holidays import NO_HOLIDAY, OFFSETS, names_around
from analogon._forecaster.learning import check_dates
from analogon._panel.failures import Failures, Key, failure_lines, name_of, rank
from analogon._panel.learnt import Learnt
from analogon._panel.long_frame import Frame, LongFrame, distinct, holds_labels
from analogon._panel.settings import Settings, check_has
from analogon._panel.table import tables_for

_DAY = 86_400_000_000
_HOLIDAY_DAYS = 50 * 366  # before and after the middle of the rows, that holidays are listed for
_NONE = np.empty(0, np.int64)


def taken(
    settings: Settings,
    before: Learnt | None,
    frame: Frame,
    threads: int,
    ended: Sequence[Any] = (),
    revise: bool = False,
) -> tuple[Learnt, Failures]:
    """The panel with these rows, not yet learnt, and the series that refused theirs."""
    settings.check_columns(frame.columns)
    table = LongFrame.grouped(frame, "frame", settings.ids)
    known = before.places if before else {}
    keys = [*known, *sorted((key for key in table.keys if key not in known), key=rank)]
    places = {key: place for place, key in enumerate(keys)}
    numbers = np.array([places[key] for key in table.keys])

    timestamps = table.times(settings.time)
    labels = _categories(settings, before, frame)
    values = _values(settings, table, labels, timestamps)
    failures = {int(numbers[place]): cause for place, cause in table.faults.items()}
    if len(failures) == len(table.keys):
        raise _all_failed(keys, failures)
    clock = _clock(settings, before, timestamps.clock)
    trait_labels, traits = _traits(settings, before, table, numbers, len(keys))

    numbers[list(table.faults)] = -1
    series = table.places = numbers[table.places]
    usable = timestamps[series >= 0] if failures else timestamps
    ends = [
        int(usable.local_times.min()),
        int(usable.local_times.max()),
        *(before.span if before else ()),
    ]
    span = min(ends), max(ends)
    core = before.core if before else settings.new_core(labels, clock.dates, len(trait_labels))
    ending = [before.place_of(name, "ended") for name in ended] if before else []
    core, faults = core.taking(
        series,
        timestamps.instants,
        timestamps.local_times,
        values,
        traits,
        np.array(ending, np.int64),
        np.array(
            [*failures, *(before.failures.keys() - set(numbers.tolist()) if before else ())],
            np.int64,
        ),
        _periods(core, usable, clock) if settings.absent == "zero" else (_NONE, _NONE),
        _holidays(settings, labels, span, usable) if settings.share else (0, []),
        clock_changes(clock.zone, *years_around(*span)) if isinstance(clock.zone, str) else [],
        revise,
        threads,
    )
    for fault in faults:
        failures[fault.series] = _cause(settings, fault, timestamps, values, labels)
    if failures.keys() >= {places[key] for key in table.keys}:
        raise _all_failed(keys, failures)

    # A failure stands until the series takes rows again.
    mended = {*numbers.tolist(), *ending, places.get(None)}
    standing = (
        {at: why for at, why in before.failures.items() if at not in mended} if before else {}
    )
    tables = tables_for(
        frame, [*settings.ids, settings.time, *trait_labels], before.tables if before else None
    )
    return Learnt(
        core, keys, standing | failures, clock, span, labels, trait_labels, tables
    ), failures


def _all_failed(keys: Sequence[Key], failures: Failures) -> ValueError:
    return ValueError(Message("no series could take its rows:\n", failure_lines(keys, failures)))


def _clock(settings: Settings, before: Learnt | None, clock: Clock) -> Clock:
    check_dates(clock, settings.forecaster.holidays is not None)
    if before is None:
        return clock
    Timeline(before.clock, _core.timeline.Timeline(False)).check(clock)
    # A zone that is known only by its offset follows the latest rows.
    return clock if isinstance(before.clock.zone, int) else before.clock


def _categories(settings: Settings, before: Learnt | None, frame: Frame) -> Categories:
    """A copy, in which new labels may be learnt."""
    if before:
        return categories.restored(categories.described(before.categories))
    found = {
        place: category
        for place, name in enumerate(settings.inputs)
        if (category := holds_labels(frame.get_column(name)))
        and settings.known_ahead(name)
        and settings.forecaster._has_prior()
    }
    hidden = range(-len(OFFSETS), 0) if settings.forecaster.holidays and settings.share else ()
    return found | {place: Category(Labels([NO_HOLIDAY])) for place in hidden}


def _values(
    settings: Settings, table: LongFrame, labels: Categories, timestamps: Timestamps
) -> Floats:
    columns = [table.numbers(settings.target)] + [
        table.labels(name, labels[place], timestamps.instants)
        if place in labels
        else table.numbers(name)
        for place, name in enumerate(settings.inputs)
    ]
    return np.column_stack(columns) if settings.inputs else columns[0][:, np.newaxis]


def _traits(
    settings: Settings, before: Learnt | None, table: LongFrame, numbers: Integers, count: int
) -> tuple[dict[Any, tuple[Hashable, ...]], Integers]:
    """The labels of each trait, and a row for each series with the numbers of its own."""
    frame = table.frame
    if before is None and settings.traits:
        check_has(frame.columns, settings.traits, "frame", "traits")
    found: dict[Any, tuple[Hashable, ...]] = {}
    columns = []
    names = before.traits if before else settings.traits
    for place, name in enumerate(_possible_traits(settings, table) if names is None else names):
        labels = Labels(before.traits[name] if before else ())
        column = np.full(count, -1)
        if before:
            column[: len(before.keys)] = before.core.traits()[:, place]
        if name in frame.columns:
            cells, codes = distinct(frame, [name])
            given = np.array([cell is not None for cell in cells])[codes]
            own = np.full(len(table.keys), -1)
            own[table.places[given]] = codes[given]
            varies = given & (own[table.places] != codes)
            if varies.any() and names is None:
                continue
            if varies.any() and before is None:
                raise InputError(
                    "traits",
                    f"has {name!r}, which varies within the series "
                    f"{name_of(table.keys[table.places[np.argmax(varies)]])!r}; give columns that "
                    "are constant in each series",
                )
            for at in sorted(np.flatnonzero(own >= 0).tolist(), key=numbers.__getitem__):
                column[numbers[at]] = labels.code(name_of(cells[own[at]]))
        found[name] = tuple(labels.known)
        columns.append(column)
    return found, np.array(columns, np.int64).reshape(len(columns), count).T


def _possible_traits(settings: Settings, table: LongFrame) -> list[Any]:
    """The columns of labels or whole numbers that are constant in the first series."""
    own = (settings.time, settings.target, *settings.ids[: len(settings.ids) == 1])
    kinds = nw.String, nw.Categorical, nw.Enum, nw.Boolean
    names = [
        name
        for name, dtype in table.frame.schema.items()
        if name not in own and (dtype in kinds or dtype.is_integer())
    ]
    rows = np.flatnonzero(table.places == 0)[:1000] if names else _NONE
    return [
        name
        for name in sorted(names, key=str)
        if table.frame.get_column(name)[rows].drop_nulls().n_unique() <= 1
    ]


def _periods(
    core: _core.panel.Panel, timestamps: Timestamps, clock: Clock
) -> tuple[Integers, Integers]:
    """The instants and local times of every period that the panel's rows span."""
    new, firsts = np.unique(timestamps.instants, return_index=True)
    old_instants, old_local_times = core.periods()
    instants, places = np.unique(np.concatenate([old_instants, new]), return_index=True)
    local_times = np.concatenate([old_local_times, timestamps.local_times[firsts]])[places]
    times, on_local_clock = _core.panel.periods_through(instants, local_times, clock.dates)
    found = (clock.instants(times), times) if on_local_clock else (times, clock.local_times(times))
    # Where a zone is known only by its offsets, a time that was given knows its own best.
    key, other = (1, 0) if on_local_clock else (0, 1)
    given = instants, local_times
    _, listed, sent = np.intersect1d(found[key], given[key], return_indices=True)
    exact = found[other].copy()
    exact[listed] = given[other][sent]
    return (exact, found[1]) if on_local_clock else (found[0], exact)


def _holidays(
    settings: Settings, labels: Categories, span: tuple[int, int], timestamps: Timestamps
) -> tuple[int, list[float]]:
    """The first day, and by day the holidays' numbers for daily and for weekly rows."""
    if not (holidays := settings.forecaster.holidays):
        return 0, []
    middle = int(np.median(timestamps.local_times)) // _DAY
    first = max(span[0] // _DAY, middle - _HOLIDAY_DAYS)
    last = min(span[1] // _DAY, middle + _HOLIDAY_DAYS) + 7 * (settings.forecaster.horizon + 1)
    names = np.array(
        [names_around(holidays, day, gap) for day in range(first, last + 1) for gap in (1, 7)],
        object,
    )
    columns = [labels[at].numbers(names[:, at], learning=True) for at in range(-len(OFFSETS), 0)]
    return first, np.column_stack(columns).ravel().tolist()


def _cause(
    settings: Settings,
    fault: _core.panel.Fault,
    timestamps: Timestamps,
    values: Floats,
    labels: Categories,
) -> InputError:
    if fault.kind == "no outcome":
        advice = "is missing in every row; give at least one value"
        return InputError("frame", advice, column=settings.target)
    if fault.row < 0:
        advice = "has times far beyond this series' last; correct them, or name it in ended="
        return InputError("frame", advice)
    time, zero = timestamps.clock.text(timestamps.instants[fault.row]), settings.absent == "zero"
    if fault.kind == "twice":
        advice = "sum the rows of each period first" if zero else "give each time once"
        rows = Row("frame", fault.row), " and ", Row("frame", fault.other)
        return InputError("frame", Message(f"has {time} twice, in ", *rows, f"; {advice}"))
    if fault.kind == "too far":
        remedy = "add rows of 0 for the pause" if zero else REFIT_LATER
        gap = f"has {time}, after a gap far beyond the span of the times before it"
        return InputError("frame", Message(gap, "; correct it, or ", remedy), fault.row)

    def shown(value: float) -> str:
        category = labels.get(fault.other - 1) if fault.other else None
        return repr(category.labels.known[int(value)] if category and value == value else value)

    change = (
        f"sends {time} again with {(settings.target, *settings.inputs)[fault.other]!r} changed "
        f"from {'a gap' if fault.kind == 'filled' else shown(fault.before)} to "
        f"{shown(float(values[fault.row, fault.other]))}; give "
    )
    told = Message(change, Setting("revise", True), " to take the correction")
    return InputError("frame", told, fault.row)
