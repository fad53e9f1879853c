"""Why series failed, and how that is told."""

from collections.abc import Hashable, Sequence
from numbers import Real
from typing import Any

from analogon._data.errors import InputError, Message, Part

Key = tuple[Hashable, ...] | None  # a series' values in the id columns; None if one is missing
Failures = dict[int, InputError]  # by the place of the series

_NAMED = 5  # failed series in one message


class SeriesWarning(UserWarning):
    """Some series failed. `failures` gives each cause, by id."""

    def __init__(self, message: str, failures: dict[Hashable, InputError] | None = None) -> None:
        super().__init__(message)
        self.failures = failures or {}


def rank(key: Key) -> tuple[bool, list[tuple[str, Any]]]:
    """Numbers come before text and other kinds, and a missing id last."""
    return key is None, [
        ("" if isinstance(part, Real) else type(part).__name__, part) for part in key or ()
    ]


def name_of(key: Key) -> Hashable:
    """A series as the user names it."""
    return key[0] if key and len(key) == 1 else key


def by_name(keys: Sequence[Key], failures: Failures) -> dict[Hashable, InputError]:
    """The causes by id."""
    return {name_of(keys[place]): cause for place, cause in failures.items()}


def failure_lines(keys: Sequence[Key], failures: Failures, most: int = _NAMED) -> Message:
    """A line for each of the first few."""
    parts: list[Part] = []
    for place in sorted(failures, key=lambda place: rank(keys[place]))[:most]:
        parts += ["\n", f"series {name_of(keys[place])!r}: ", failures[place]]
    return Message(*parts[1:])
