"""A model's messages in the command's terms: options for arguments, and a file's rows."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass

from analogon._cli.words import option_for
from analogon._data.errors import InputError, Remedy, Row, Setting, Wording
from analogon._data.inputs import Integers

# By the name of a remedy, the command's own.
REMEDIES = {
    "subjects": "--subject",
    "prior": "leave out --experts",
    "inducing": "--inducing 500",
    "fewer_inducing": "--inducing with fewer points",
}
WITH_STATE = {
    "refit": "refit on the whole history with another --state",
    "refit_later": "give the later rows with another --state",
}
_FRAMES = ("frame", "future")  # the arguments that stand for the whole file


@dataclass(frozen=True)
class CommandWording(Wording):
    """`rows` and `future` are the file's numbers for the past and coming rows that a model got."""

    source: str
    options: Collection[str]
    remedies: Mapping[str, str]
    rows: Integers | None = None
    future: Integers | None = None

    def subject(self, error: InputError) -> str:
        """An option, unless the fault is in the cells that it names."""
        if error.argument in _FRAMES:
            return self.source
        own = error.argument in self.options and error.argument != "time" and error.row is None
        return option_for(error.argument) if own else error.argument

    def setting(self, setting: Setting) -> str:
        """Such as `--revise` or `--max-move inf`."""
        name, value = setting
        if name not in self.options:
            return super().setting(setting)
        return option_for(name) if value is None or value is True else f"{option_for(name)} {value}"

    def remedy(self, remedy: Remedy) -> str:
        """The command's own, if it has one."""
        return self.remedies.get(remedy.name, remedy.text)

    def row(self, row: Row) -> int | None:
        """As a spreadsheet numbers it."""
        rows = self.future if row.argument == "future" else self.rows
        if rows is None or row.argument == self.source:
            return row.number
        return int(rows[row.number]) if row.number < len(rows) else None
