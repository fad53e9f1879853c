"""The error for bad input, and messages that know which settings and rows they mention.

The command line names options where Python names arguments, and a file's lines where Python counts
rows. So a message keeps its parts, and a `Wording` spells them.
"""

from collections.abc import Hashable, Iterator
from contextlib import contextmanager
from math import inf
from typing import NamedTuple, Self


class Setting(NamedTuple):
    """An argument that a message mentions, with the value to give it if there is one."""

    name: str
    value: bool | float | str | None = None


class Remedy(NamedTuple):
    """Advice that holds only in Python. Another interface looks up its own by the name."""

    name: str
    text: str


REFIT = Remedy("refit", "refit")
REFIT_LATER = Remedy("refit_later", "refit on the later rows")


class Row(NamedTuple):
    """A row of an argument, counted from 0."""

    argument: str
    number: int


class Wording:
    """Spells the parts of a message as Python has them."""

    def subject(self, error: "InputError") -> str:
        """The argument that an error is about."""
        return error.argument

    def setting(self, setting: Setting) -> str:
        """Such as `revise=True`."""
        name, value = setting
        return f"{name}={'' if value is None else 'math.inf' if value == inf else repr(value)}"

    def remedy(self, remedy: Remedy) -> str:
        """The advice."""
        return remedy.text

    def row(self, row: Row) -> int | None:
        """The number to show, if the row is known."""
        return row.number

    def spell(self, part: object) -> str:
        """A message, an error, or any part of one."""
        match part:
            case Message():
                return "".join(map(self.spell, part.parts))
            case Setting():
                return self.setting(part)
            case Remedy():
                return self.remedy(part)
            case Row():
                return "an earlier row" if (row := self.row(part)) is None else f"row {row}"
            case InputError():
                return f"{self.subject(part)}{self._place(part)} {self.spell(part.fault)}"
            case Exception(args=[Message() as message]):
                return self.spell(message)
        return str(part)

    def _place(self, error: "InputError") -> str:
        row = None if error.row is None else self.row(Row(error.argument, error.row))
        place = "" if row is None else f", row {row}"
        place += "" if error.column is None else f", column {error.column!r}"
        return place and f"{place},"


class Message(str):
    """Text in Python's wording, which keeps the parts that it was joined from."""

    parts: tuple["Part", ...]

    def __new__(cls, *parts: "Part") -> Self:
        message = super().__new__(cls, "".join(map(Wording().spell, parts)))
        message.parts = parts
        return message


class InputError(ValueError):
    """An argument, or one row or column of it, cannot be used.

    Attributes:
        argument: Its name, or that of a file.
        fault: What is wrong and what would work, such as "is inf; give finite numbers".
        row: The row, if the fault has one. In an array or a frame it is counted from 0.
        column: The column's name or place, if the fault has one.
    """

    def __init__(
        self, argument: str, fault: str, row: int | None = None, column: Hashable | None = None
    ) -> None:
        super().__init__(argument, fault, row, column)
        self.argument, self.fault, self.column = argument, fault, column
        self.row = None if row is None else int(row)

    def __str__(self) -> str:
        return Wording().spell(self)


Part = str | Setting | Remedy | Row | InputError


@contextmanager
def about_column(argument: str, column: Hashable, *, instead_of: str) -> Iterator[None]:
    """Makes an error about the argument `instead_of` one about the column that it came from."""
    try:
        yield
    except InputError as error:
        if error.argument != instead_of:
            raise
        raise InputError(argument, error.fault, error.row, column) from None
