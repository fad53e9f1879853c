"""Options whose values are lists."""

from collections.abc import Callable
from typing import TypeVar

from analogon._data.errors import InputError

Number = TypeVar("Number", int, float)


def numbers_in(
    given: str | None, option: str, example: str, kind: Callable[[str], Number]
) -> list[Number] | None:
    """The numbers of a list with commas, or None if the option was left out."""
    if given is None:
        return None
    try:
        return [kind(part) for part in given.split(",")]
    except ValueError:
        raise InputError(option, f"is {given!r}; give numbers such as {example}") from None


def pairs_in(given: str, option: str, example: str) -> dict[str, float]:
    """NAME=NUMBER, NAME=NUMBER..."""
    try:
        pairs = [part.rsplit("=", 1) for part in given.split(",")]
        return {name.strip(): float(number) for name, number in pairs}
    except ValueError:
        raise InputError(option, f"is {given!r}; give pairs such as {example}") from None
