"""A file as named columns, each read as numbers, labels or dates when a verb asks for it."""

import re
import sys
from collections.abc import Callable, Iterable, Sequence
from contextlib import nullcontext
from dataclasses import dataclass, field
from functools import cache, cached_property, partial
from pathlib import Path

import numpy as np
import polars as pl

from analogon._cli.files import delimited, limits, workbook
from analogon._cli.files.column import Column, matches, trimmed
from analogon._cli.files.kinds import Kind, column_kind
from analogon._cli.files.layout import find_table
from analogon._cli.files.numbers import Convention, code_among, mark_shown_by, read_numbers
from analogon._cli.files.parquet import read_parquet
from analogon._cli.files.spelling import Spelling
from analogon._cli.words import counted, key, listed
from analogon._data.errors import InputError
from analogon._data.inputs import Floats, Integers

STANDARD_INPUT = Path("-")
_BARE = re.compile(r"-?[0-9.]*")
_IDENTIFIER = re.compile(r"id|idnum|index|no\.?|nr\.?|#|row|row ?names|.* id|unnamed: [0-9]+")


@dataclass(eq=False)
class Table:
    """The columns of a file. `notes` gains a sentence for each choice made in reading them."""

    source: str
    spelling: Spelling
    notes: list[str]
    form: str = "Parquet"
    separator: str | None = None
    levels: dict[str, tuple[str, ...]] = field(default_factory=dict)  # of a name, by header row
    unnamed: set[str] = field(default_factory=set)

    def hold(self, names: list[str], cells: Sequence[pl.Series], rows: Integers) -> None:
        """Takes columns, and the number that each row has in the file."""
        self.names, self._cells, self.rows = names, cells, rows
        self._trimmed = cache(lambda place: trimmed(cells[place].alias("")))
        self._places: dict[str, list[int]] = {}
        for place, name in enumerate(names):
            self._places.setdefault(key(name), []).append(place)
        self._kinds: dict[str, Kind] = {}
        self.__dict__.pop("_bare", None)

    def keep(self, places: Integers) -> None:
        """Keeps those rows, in that order."""
        rows = pl.Series(places)
        self.hold(self.names, [cells[rows] for cells in self._cells], self.rows[places])

    @property
    def cells(self) -> list[pl.Series]:
        """The cells of every column, without padding."""
        return list(map(self._trimmed, range(len(self.names))))

    # Finding columns.

    def has(self, name: str) -> bool:
        """Whether `column` would find something."""
        return key(name) in self._places

    def _found(self, name: str) -> list[int]:
        if not (alike := self._places.get(key(name))):
            known = listed(self.names, 20)
            raise InputError(self.source, f"has no column {name!r}; it has {known}")
        return [place for place in alike if self.names[place] == name] or alike

    def _place(self, name: str) -> int:
        if len(found := self._found(name)) > 1:
            raise InputError(self.source, f"has the column {name!r} twice; rename one of them")
        return found[0]

    def column(self, name: str) -> Column:
        """The column of that name; failing that, in another letter case or spacing."""
        cells = self._trimmed(place := self._place(name))
        return Column(self.source, self.names[place], cells, self.rows)

    def named(self, options: Iterable[str]) -> list[str]:
        """The columns that an option lists, whether it was repeated or given commas."""
        names = (n for o in options for n in ([o] if self.has(o) else o.split(",")))
        return list(dict.fromkeys(self.names[self._place(name.strip())] for name in names))

    def kind(self, name: str) -> Kind:
        """What most of its cells are."""
        if name not in self._kinds:
            bare = (place := self._found(name)[0]) in self._bare
            self._kinds[name] = Kind.NUMBER if bare else column_kind(self._trimmed(place))
        return self._kinds[name]

    def candidates(self, kinds: Sequence[Kind], taken: Sequence[str]) -> list[str]:
        """The columns that a verb may pick unasked: no identifiers, and no unnamed numbers."""
        others = set(taken)
        fitting = (name for name in self.names if name not in others and self.kind(name) in kinds)
        return [n for n in fitting if self.kind(n) == Kind.DATE or not self.is_identifier(n)]

    def is_identifier(self, name: str) -> bool:
        """Whether a column only counts or names the rows. A stock called ID or a price is none."""
        if name in self.unnamed or not _IDENTIFIER.fullmatch(key(name)):
            return name in self.unnamed
        if self.kind(name) != Kind.NUMBER:
            return True
        values = self.column(name).cells.cast(pl.Float64, strict=False)
        whole = (values % 1 == 0).all(ignore_nulls=False)
        return bool(whole and ("id" in key(name) or (values.sort().diff() == 1).all()))

    # Reading them.

    @cached_property
    def _bare(self) -> dict[int, Floats]:
        """The columns that hold nothing but bare numbers, which one call reads on all threads."""
        texts = [c.alias(str(at)) for at, c in enumerate(self._cells) if c.dtype == pl.String]
        texts = [cells for cells in texts if _BARE.fullmatch(cells[0] or "")]
        cast = pl.LazyFrame(texts).cast(pl.Float64, strict=False).collect(engine="streaming")
        read = zip(texts, cast, cast.to_numpy(order="fortran").T, strict=True)
        return {int(t.name): values for t, v, values in read if 0 < v.count() == t.count()}

    @cached_property
    def _convention(self) -> Convention:
        if self.spelling.decimal is not None:
            return Convention(self.spelling.decimal, stated=True)
        texts = {at: cells for at, cells in enumerate(self._cells) if cells.dtype == pl.String}
        formatted = (cells for at, cells in texts.items() if at not in self._bare)
        if self.separator == "," and not any(matches(cells, ",").any() for cells in formatted):
            return Convention("point")
        some = [cells.gather_every(len(cells) * len(texts) // 5000 + 1) for cells in texts.values()]
        shown = mark_shown_by(trimmed(pl.concat(some, rechunk=True))) if some else None
        if self.separator != ",":
            return Convention(shown, commas_likely=self.separator == ";")
        # Commas between cells speak for decimal points, so a cell "1,2" only raises a doubt.
        return Convention(None, commas_likely=True) if shown == "comma" else Convention("point")

    def numbers(self, name: str, coded: bool = True) -> Floats:
        """A column's numbers, with NaN where one is missing. `coded` ones may hide a -999."""
        values = self._bare.get(self._place(name)) if self._convention.mark == "point" else None
        if values is None or np.isinf(values).any():
            values = read_numbers(self.column(name), self._convention, self.notes)
        if coded and not self.spelling.missing and (code := code_among(values)) is not None:
            advice = f"that looks like a code for no value; give --missing {code:.12g}"
            self.column(name).refuse(values == code, f"{advice}, or --missing none if it is real")
        return values


def source_of(path: Path) -> str:
    """Its name in messages."""
    return "standard input" if path == STANDARD_INPUT else str(path)


def _content(path: Path, source: str) -> bytes:
    with nullcontext(sys.stdin.buffer) if path == STANDARD_INPUT else path.open("rb") as file:
        limits.check_size(source, size := 0 if path == STANDARD_INPUT else path.stat().st_size)
        content = file.read(size or limits.MAX_BYTES + 1)  # a pipe has no size
    limits.check_size(source, len(content) - size)
    return content


def _without(cells: pl.Series, marks: list[str]) -> pl.Series:
    """With null for each of the marks, whether it is written -999, -999.0 or -999,0."""
    if cells.dtype != pl.String and not cells.dtype.is_numeric():
        return cells
    text = cells.cast(pl.String)
    own = text.str.replace(",", ".").cast(pl.Float64, strict=False)
    given = pl.Series(marks).str.replace(",", ".").cast(pl.Float64, strict=False)
    marked = text.is_in(marks) | own.is_in(given.drop_nulls().to_list())
    return cells.set(marked.fill_null(False), None)


def _take_grid(table: Table, grid: pl.DataFrame, lengths: Callable[[], Integers] | None) -> None:
    levels, top, rows = find_table(grid, table.source, table.spelling.header, table.notes)
    whole = rows[-1] - rows[0] + 1 == len(rows)
    body = grid.slice(int(rows[0]), len(rows)) if whole else grid[rows]
    names, columns = [], []
    for place, cells in enumerate(body.get_columns()):
        parts = tuple(filter(None, levels[place])) if levels else ()
        if len(parts) == 1 or trimmed(cells).count():
            names.append(name := " ".join(parts) or f"column {place + 1}")
            columns.append(cells)
            table.levels[name], last = parts, place
            table.unnamed |= {name} if levels and not parts else set()
    # A separator too many or too few shifts a row's cells into the wrong columns.
    if lengths and (columns[-1].has_nulls() or names[-1] in table.unnamed or not levels):
        counts = lengths()
        if last >= counts[top]:
            at = rows[trimmed(columns[-1]).is_not_null().arg_true()[0]]
            fault = f"has {counts[at]} cells, but row {top + 1} has {counts[top]}; put quotes "
            raise InputError(table.source, f"{fault}around a cell with the separator", at + 1)
        if len(short := rows[counts[rows] <= last]) and names[-1] not in table.unnamed:
            where = f"{counted(len(short), 'short row')}, first in row {short[0] + 1}"
            table.notes.append(f"The last cells are missing in {where}.")
    table.hold(names, columns, rows + 1)


def read_file(path: Path, spelling: Spelling, notes: list[str]) -> Table:
    """Reads CSV, TSV, Parquet or a workbook, whichever the content is."""
    content, table = _content(path, source := source_of(path)), Table(source, spelling, notes)
    if content.startswith(b"PAR1") and b"\0" in content[:4096]:
        columns = read_parquet(content, source)
        table.hold([cells.name for cells in columns], columns, np.arange(1, len(columns[0]) + 1))
        table.unnamed = {name for name in table.names if name.startswith("__index_level_")}
    elif content.startswith(workbook.STARTS):
        grid, sheet = workbook.read_workbook(content, source, spelling, notes)
        table.form = f"sheet {sheet!r}"
        _take_grid(table, grid, None)
    else:
        content = delimited.decoded(content, source, spelling.encoding)
        content, mark = delimited.separated(content, spelling.separator)
        table.separator, table.form = mark, delimited.FORMS.get(mark, f"{mark!r}-separated")
        lengths = partial(delimited.row_lengths, content, mark)
        _take_grid(table, delimited.grid_of(content, mark, source), lengths)
    if spelling.missing:
        table.hold(table.names, [_without(c, spelling.missing) for c in table.cells], table.rows)
    return table
