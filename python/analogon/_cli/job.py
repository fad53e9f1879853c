"""One run of a verb: the options that all verbs share, and the record of what was read."""

import inspect
import sys
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Annotated, Any, Literal

from typer import Argument, Option

from analogon._cli.files.spelling import Spelling
from analogon._cli.files.table import Table, read_file, source_of
from analogon._cli.wording import REMEDIES, WITH_STATE, CommandWording
from analogon._cli.words import option_for
from analogon._data.errors import Wording
from analogon._data.inputs import Integers

_PANEL = "Results"

# Options that several verbs have.
Target = Annotated[str | None, Option(metavar="COLUMN", help="The column to predict.")]
Time = Annotated[
    str | None,
    Option(
        metavar="COLUMNS", help="The dates, if they are not found; none keeps the file's order."
    ),
]
Experts = Annotated[
    Literal["auto", "fast", "partition", "kernel", "nearest", "correlation"] | None,
    Option(
        metavar="NAME", help="auto (the default), fast, partition, kernel, nearest or correlation."
    ),
]
Explain = Annotated[bool, Option("--explain", help="Say what lies behind the next prediction.")]
Threads = Annotated[int | None, Option(min=1, metavar="N", help="Threads; all by default.")]


@dataclass(kw_only=True)
class Job:
    """The fields given to `__init__` are options of the command."""

    file: Annotated[
        Path,
        Argument(
            metavar="FILE",
            readable=False,
            help="CSV, TSV, Parquet or a workbook; - for standard input.",
        ),
    ]
    json: Annotated[
        bool, Option("--json", help="Print JSON in place of the summary.", rich_help_panel=_PANEL)
    ] = False
    output: Annotated[
        Path | None,
        Option(
            "--output",
            "-o",
            metavar="FILE",
            help="Write the table as .csv, .tsv or .parquet; - prints CSV.",
            rich_help_panel=_PANEL,
        ),
    ] = None
    plot: Annotated[
        Path | None,
        Option(metavar="FILE", help="Draw it as .png, .svg or .pdf.", rich_help_panel=_PANEL),
    ] = None
    state: Annotated[
        Path | None,
        Option(
            metavar="FILE",
            help="Load the model if it is there, learn only the new rows, and save it.",
            rich_help_panel=_PANEL,
        ),
    ] = None

    spelling: Spelling = field(init=False, default=Spelling())
    options: Sequence[str] = field(init=False, default=())  # the names of the verb's own
    remedies: dict[str, str] = field(init=False, default_factory=REMEDIES.copy)
    read: dict[str, Any] = field(init=False, default_factory=dict)
    notes: list[str] = field(init=False, default_factory=list)
    used: set[str] = field(init=False, default_factory=set)  # columns
    saved_header: dict[str, Any] = field(init=False, default_factory=dict)  # of the --state file
    kept: dict[str, Any] = field(init=False, default_factory=dict)  # options, saved with the model

    @cached_property
    def table(self) -> Table:
        """The file, read when first needed."""
        table = read_file(self.file, self.spelling, self.notes)
        self.read |= {"file": table.source, "format": table.form, "rows": len(table.rows)}
        return table

    @property
    def progress(self) -> bool:
        """Whether anyone would see a bar."""
        return sys.stderr.isatty()

    def use(self, role: str, columns: str | list[str]) -> None:
        """Records what some columns are taken as. A column has one role."""
        names = [columns] if isinstance(columns, str) else columns
        if twice := self.used.intersection(names):
            raise ValueError(f"the column {min(twice)!r} cannot also be in {option_for(role)}")
        self.used.update(names)
        self.read[role] = columns

    def wording(self, rows: Integers | None = None, future: Integers | None = None) -> Wording:
        """For the messages of a model that got these rows of the file."""
        remedies = self.remedies if self.state is None else self.remedies | WITH_STATE
        return CommandWording(source_of(self.file), self.options, remedies, rows, future)

    @contextmanager
    def asking(
        self, rows: Integers | None = None, future: Integers | None = None
    ) -> Iterator[list[warnings.WarningMessage]]:
        """Puts a model's errors and warnings in the command's terms, and yields the warnings."""
        wording = self.wording(rows, future)
        try:
            with warnings.catch_warnings(record=True) as caught:
                warnings.simplefilter("always", UserWarning)
                yield caught
        except ValueError as error:
            raise ValueError(wording.spell(error)) from None
        told = (wording.spell(warning.message).rstrip(".") for warning in caught)
        self.notes += [f"{text[:1].upper()}{text[1:]}.".replace("\n", " ") for text in told]


JOB_OPTIONS = dict(inspect.signature(Job).parameters)
