"""What a Panel has learnt. It never changes: new rows make another."""

from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self

import numpy as np

from analogon import _core
from analogon._data import storage
from analogon._data.errors import InputError
from analogon._data.inputs import Floats, Integers
from analogon._data.labels import from_json, to_json
from analogon._data.timeline import Timeline
from analogon._data.timestamps import Clock, restored_clock
from analogon._forecaster import categories
from analogon._forecaster.categories import Categories
from analogon._panel.failures import Failures, Key, name_of, rank
from analogon._panel.settings import Settings
from analogon._panel.table import LIBRARIES, Tables


@dataclass(frozen=True)
class Learnt:
    """The core and the names that go with it. Series i of the core has the id `keys[i]`."""

    core: _core.panel.Panel
    keys: list[Key]
    failures: Failures  # why a series did not take its latest rows
    clock: Clock
    span: tuple[int, int]  # the first and the last local time ever sent
    categories: Categories  # of the inputs; those of the holidays are counted from the end
    traits: dict[Any, tuple[Hashable, ...]]  # each one's labels
    tables: Tables

    @cached_property
    def survey(self) -> Integers:
        """For each series: the first series that has the same calendar (-1 if it has no rows),
        whether it has ended, and its last instant.
        """
        return self.core.survey()

    @cached_property
    def places(self) -> dict[Key, int]:
        """The number of each series, by its key."""
        return {key: place for place, key in enumerate(self.keys)}

    def place_of(self, name: Any, argument: str) -> int:
        """The number of a series that the user has named in `argument`."""
        key = tuple(name) if isinstance(name, list | tuple) else (name,)
        if (place := self.places.get(None if name is None else key)) is None:
            raise InputError(
                argument,
                f"has {name!r}, which is no series of this panel; give an id such as "
                f"{name_of(self.keys[0])!r}",
            )
        return place

    @cached_property
    def live(self) -> Integers:
        """The series that a forecast lists, sorted by id."""
        shown = self.survey[:, 0] >= 0
        shown[list(self.failures)] = True
        places = np.flatnonzero(shown & (self.survey[:, 1] == 0)).tolist()
        return np.array(sorted(places, key=lambda place: rank(self.keys[place])), np.int64)

    def timeline(self, series: int) -> Timeline:
        """A copy of one series' timeline."""
        return Timeline(self.clock, self.core.timeline(series))

    def labels_of(self, ids: tuple[Any, ...], name: Any) -> list[Any]:
        """Each series' value in an id column or a trait."""
        if name in ids:
            return [key and key[ids.index(name)] for key in self.keys]
        if name not in self.traits:
            raise InputError(
                "by",
                f"has {name!r}; give columns that are constant in each series: "
                f"{', '.join(map(repr, dict.fromkeys((*ids, *self.traits))))}",
            )
        labels = (*self.traits[name], None)
        return [labels[code] for code in self.core.traits()[:, list(self.traits).index(name)]]

    def id_columns(self, settings: Settings, series: Integers) -> dict[Any, Any]:
        """The id columns of a result with a row for each of these series."""
        used, rows = np.unique(series, return_inverse=True)
        keys = [self.keys[place] for place in used.tolist()]
        return {
            name: self.tables.labels(name, [key and key[at] for key in keys], rows)
            for at, name in enumerate(settings.ids)
        }

    def result_columns(
        self, settings: Settings, instants: Integers, values: Floats, causes: Sequence[str]
    ) -> dict[Any, Any]:
        """A result's columns after the ids. The arrays are by series and step."""
        count, steps = instants.shape
        return {
            settings.time: self.tables.times(settings.time, instants.ravel(), self.clock),
            "ahead": np.tile(np.arange(1, steps + 1), count),
            **dict(zip(settings.value_names, values.reshape(count * steps, -1).T, strict=True)),
            "error": self.tables.labels("error", causes, np.repeat(np.arange(count), steps)),
        }

    def described(self) -> dict[str, Any]:
        """All but the core, as JSON values and "labels"."""
        labels = (
            self.keys,
            categories.described(self.categories),
            self.traits.items(),
            self.tables.kinds.items(),
        )
        causes = self.failures.items()
        return {
            "labels": [tuple(part) for part in labels],
            "failures": [
                [at, e.argument, str(e.fault), e.row, to_json(e.column)] for at, e in causes
            ],
            "clock": list(self.clock),
            "span": list(self.span),
            "library": self.tables.library,
        }

    @classmethod
    def restored(
        cls, settings: Settings, facts: Mapping[str, Any], arrays: storage.Arrays, threads: int
    ) -> Self:
        """From untrusted facts and entries. Without a cache, it learns the kept rows again."""
        keys, described, traits, kinds = facts["labels"]
        clock, found = restored_clock(facts["clock"]), categories.restored(described)
        first, last = map(int, facts["span"])
        core = settings.new_core(found, clock.dates, len(traits))
        core.restore(arrays, threads)
        learnt = cls(
            core,
            list(keys),
            {
                int(place): InputError(str(argument), str(fault), row, from_json(column))
                for place, argument, fault, row, column in facts["failures"]
            },
            clock,
            (first, last),
            found,
            {name: tuple(labels) for name, labels in traits},
            Tables(LIBRARIES[LIBRARIES.index(facts["library"])], dict(kinds)),
        )
        sizes = [len(labels) for labels in learnt.traits.values()]
        if not (
            0 < len(core) == len(keys) == len(learnt.places)
            and all(key is None or len(key) == len(settings.ids) for key in keys)
            and learnt.failures.keys() <= set(range(len(keys)))
            and len(sizes) == len(traits)
            and ((core.traits() >= -1) & (core.traits() < sizes)).all()
        ):
            raise ValueError("its series do not fit their names")
        if settings.share and not any(name.startswith("cache.") for name in arrays):
            core.learn(threads, None)
        return learnt
