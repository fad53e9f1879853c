"""Brings the content of an older saved model to the present format."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from analogon._data import storage
from analogon._data.clock_changes import clock_changes, years_around
from analogon._data.timestamps import restored_clock
from analogon._sequential import portfolio_migration, stream_migration
from analogon.experts import Prior

# How the names in format 1 start, for the entries that are record. The others are cache.
_RECORD_IN_FORMAT_1 = {
    "Forecaster": ("core.given.",),
    "Classifier": ("core.classes", "core.history."),
    "Combiner": ("core.",),
    "Portfolio": ("core.",),
}
_FROM_FORMAT_2 = portfolio_migration.FROM_FORMAT_2 | stream_migration.FROM_FORMAT_2


def migrated(
    header: Mapping[str, Any], arrays: storage.Arrays
) -> tuple[Mapping[str, Any], storage.Arrays]:
    """The header and entries as this release would have saved them."""
    storage.check_format(header)
    if header["format"] == 1:
        header, arrays = _from_format_1(header, arrays)
    if header["format"] == 2 and header["model"] in _FROM_FORMAT_2:
        header, arrays = _FROM_FORMAT_2[header["model"]](header, arrays)
    return {**header, "format": storage.FORMAT}, arrays


def _from_format_1(
    header: Mapping[str, Any], arrays: storage.Arrays
) -> tuple[Mapping[str, Any], storage.Arrays]:
    def renamed(name: str) -> str:
        if not name.startswith("core."):
            return name
        recorded = name.startswith(_RECORD_IN_FORMAT_1[header["model"]])
        return ("record." if recorded else "cache.") + name.removeprefix("core.")

    entries = {renamed(name): array for name, array in arrays.items()}
    if header["clock"] is not None:
        clock = restored_clock(header["clock"])
        # Only the calendar's latest times were saved with their local readings.
        local_times, latest = (
            clock.local_times(arrays["time.instants"]).copy(),
            arrays["time.calendar.walls"],
        )
        if known := min(len(local_times), len(latest)):
            local_times[-known:] = latest[-known:]
        entries |= {"time.dates": np.array([clock.dates], np.int64), "time.walls": local_times}
    # No algorithm has the version 0, so such a Forecaster always relearns.
    algorithm = 0 if header["model"] == "Forecaster" else 1
    if header["model"] == "Forecaster":
        header, entries = _forecaster_from_format_1(header, entries)
    return {**header, "format": 2, "algorithm": algorithm}, entries


def _forecaster_from_format_1(
    header: Mapping[str, Any], entries: storage.Arrays
) -> tuple[Mapping[str, Any], storage.Arrays]:
    settings: dict[str, Any] = {**header["settings"], "holidays": None, "bounds": None}
    facts: dict[str, Any] = {**header["facts"], "labels": [], "clock_years": None}
    if settings["preset"] == "auto":
        # A preset means the best that a release has, and this one has gained the prior.
        settings["grids"] = [Prior().settings(), *settings["grids"]]
    zone = None if header["clock"] is None else restored_clock(header["clock"]).zone
    if isinstance(zone, str):
        instants = entries["time.instants"]
        years = years_around(instants[0], instants[-1])
        facts["clock_years"] = list(years)
        if changes := clock_changes(zone, *years):
            entries = {**entries, "record.clock.changes": np.array(changes, np.int64).ravel()}
    return {**header, "settings": settings, "facts": facts}, entries
