"""The error for bad input."""

from collections.abc import Hashable


class InputError(ValueError):
    """An argument, or one cell of it, cannot be used.

    Attributes:
        argument: Its name, or that of a file.
        fault: What is wrong and what would work, such as "is inf; give finite numbers".
        row: The row, if the fault has one. In an array it is counted from 0.
        column: The column's name or place, if the fault has one.
    """

    def __init__(
        self, argument: str, fault: str, row: int | None = None, column: Hashable | None = None
    ) -> None:
        super().__init__(argument, fault, row, column)
        self.argument, self.fault, self.column = argument, fault, column
        self.row = None if row is None else int(row)

    def __str__(self) -> str:
        place = "" if self.row is None else f", row {self.row}"
        place += "" if self.column is None else f", column {self.column!r}"
        return f"{self.argument}{place}{',' * bool(place)} {self.fault}"
