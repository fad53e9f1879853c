"""A file as named columns, each read as numbers, labels or dates when a verb asks for it."""

import io
import os
import re
import sys
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path

import numpy as np
import polars as pl

from analogon._cli.files import limits, workbook
from analogon._cli.files.column import Column
from analogon._cli.files.delimited import SEPARATORS, read_delimited
from analogon._cli.files.kinds import Kind, column_kind
from analogon._cli.files.layout import find_columns
from analogon._cli.files.numbers import Convention, mark_shown_by, read_numbers
from analogon._cli.files.spelling import Spelling
from analogon._cli.words import key, listed
from analogon._data.inputs import Floats, Integers

STANDARD_INPUT = Path("-")
_IDENTIFIER = re.compile(r"id|idnum|index|no\.?|nr\.?|#|row|row ?names|.* id|unnamed: [0-9]+")


class Table:
    """The columns of a file. `notes` gains a sentence for each choice made in reading them."""

    def __init__(
        self,
        columns: list[Column],
        form: str,
        separator: str | None,
        spelling: Spelling,
        notes: list[str],
    ) -> None:
        self.columns, self.form, self.spelling, self.notes = columns, form, spelling, notes
        self.source = columns[0].source
        self._separator = separator
        self._kinds: dict[str, Kind] = {}

    @property
    def rows(self) -> Integers:
        """The number that each row has in the file."""
        return self.columns[0].rows

    @property
    def names(self) -> list[str]:
        """In the file's order."""
        return [column.name for column in self.columns]

    def keep(self, places: Integers) -> None:
        """Keeps those rows, in that order."""
        rows = self.rows[places]
        self.columns = [replace(c, cells=c.cells.gather(places), rows=rows) for c in self.columns]
        self.__dict__.pop("_by_key", None)

    # Finding columns.

    @cached_property
    def _by_key(self) -> dict[str, list[Column]]:
        found: dict[str, list[Column]] = {}
        for column in self.columns:
            found.setdefault(key(column.name), []).append(column)
        return found

    def has(self, name: str) -> bool:
        """Whether `column` would find something."""
        return key(name) in self._by_key

    def column(self, name: str) -> Column:
        """The column of that name; failing that, in another letter case or spacing."""
        alike = self._by_key.get(key(name), [])
        found = [column for column in alike if column.name == name] or alike
        if not found:
            raise ValueError(
                f"{self.source} has no column {name!r}; it has {listed(self.names, 20)}"
            )
        if len(found) > 1:
            raise ValueError(f"{self.source} has the column {name!r} twice; rename one of them")
        return found[0]

    def named(self, options: Iterable[str]) -> list[str]:
        """The columns that an option lists, whether it was repeated or given commas."""
        names = (n for o in options for n in ([o] if self.has(o) else o.split(",")))
        return list(dict.fromkeys(self.column(name.strip()).name for name in names))

    def kind(self, name: str) -> Kind:
        """What most of its cells are."""
        if name not in self._kinds:
            alike = self._by_key[key(name)]
            cells = next(column.cells for column in alike if column.name == name)
            self._kinds[name] = column_kind(cells)
        return self._kinds[name]

    def candidates(self, kinds: Sequence[Kind], taken: Sequence[str]) -> list[str]:
        """The columns that a verb may pick unasked: no identifiers, and no unnamed numbers."""
        others = set(taken)
        return [
            column.name
            for column in self.columns
            if column.name not in others
            and self.kind(column.name) in kinds
            and (
                self.kind(column.name) == Kind.DATE
                or (column.named and not self._is_identifier(column))
            )
        ]

    def _is_identifier(self, column: Column) -> bool:
        if not _IDENTIFIER.fullmatch(key(column.name)):
            return False
        if self.kind(column.name) != Kind.NUMBER:
            return True
        # A stock called ID or a price index is no identifier.
        values = column.cells.cast(pl.Int64, strict=False)
        whole = values.null_count() == 0 and not column.cells.dtype.is_float()
        return whole and ("id" in key(column.name) or (values.sort().diff() == 1).all())

    # Reading them.

    @cached_property
    def _convention(self) -> Convention:
        if self.spelling.decimal is not None:
            return Convention(self.spelling.decimal, stated=True)
        step = len(self.rows) * len(self.columns) // 5000 + 1
        texts = [c.cells.gather_every(step) for c in self.columns if c.cells.dtype == pl.String]
        shown = mark_shown_by(pl.concat(texts)) if texts else None
        if self._separator != ",":
            return Convention(shown, commas_likely=self._separator == ";")
        # Commas between cells speak for decimal points, so a cell "1,2" only raises a doubt.
        return Convention(None, commas_likely=True) if shown == "comma" else Convention("point")

    def numbers(self, name: str) -> Floats:
        """A column's numbers, with NaN where one is missing."""
        return read_numbers(self.column(name), self._convention, self.notes)


def _content(path: Path, source: str) -> bytes:
    if path == STANDARD_INPUT:
        content = sys.stdin.buffer.read(limits.MAX_BYTES + 1)
    else:
        with path.open("rb") as file:
            limits.check_bytes(size := os.fstat(file.fileno()).st_size, source)
            content = file.read() if size else file.read(limits.MAX_BYTES + 1)  # a pipe has no size
    limits.check_bytes(len(content), source)
    return content


def _parquet_columns(content: bytes, source: str) -> list[Column]:
    try:
        lazy = pl.scan_parquet(io.BytesIO(content))
        height, width = lazy.select(pl.len()).collect().item(), len(lazy.collect_schema())
        limits.check_size(height * width, width, source)
        textual = pl.selectors.categorical() | pl.selectors.enum() | pl.selectors.time()
        frame = lazy.with_columns(textual.cast(pl.String)).collect()
    except (pl.exceptions.PolarsError, pl.exceptions.PanicException, OSError) as error:
        reason = str(error).partition("\n")[0]
        raise ValueError(f"{source} is a damaged Parquet file ({reason})") from None
    if not height * width:
        raise ValueError(f"{source} is empty")
    frame = frame.with_columns(pl.col(pl.String).str.strip_chars().replace("", None))
    rows = np.arange(1, height + 1)
    return [
        Column(source, c.name, c.alias(""), rows, not c.name.startswith("__index_level_"))
        for c in frame
    ]


def _without(cells: pl.Series, marks: list[str]) -> pl.Series:
    """With null for each of the marks, whether it is written -999 or -999.0."""
    if cells.dtype != pl.String and not cells.dtype.is_numeric():
        return cells
    numbers = pl.Series(marks).cast(pl.Float64, strict=False).drop_nulls().to_list()
    marked = cells.cast(pl.String).is_in(marks) | cells.cast(pl.Float64, strict=False).is_in(
        numbers
    )
    return cells.set(marked.fill_null(False), None)


def read_file(path: Path, spelling: Spelling, notes: list[str]) -> Table:
    """Reads CSV, TSV, Parquet or a workbook, whichever the content is."""
    source = "standard input" if path == STANDARD_INPUT else str(path)
    content, separator = _content(path, source), None
    if content.startswith(b"PAR1") and b"\0" in content[:4096]:
        columns, form = _parquet_columns(content, source), "Parquet"
    elif content.startswith(workbook.STARTS):
        grid, sheet = workbook.read_workbook(content, source, spelling)
        columns, form = (
            find_columns(grid, source, spelling.header, False, notes),
            f"sheet {sheet!r}",
        )
    else:
        grid, separator = read_delimited(content, source, spelling)
        del content
        columns = find_columns(grid, source, spelling.header, True, notes)
        form = f"{SEPARATORS.get(separator, repr(separator))}-separated" if separator else "text"
    if spelling.missing:
        columns = [replace(c, cells=_without(c.cells, spelling.missing)) for c in columns]
    return Table(columns, form, separator, spelling, notes)
