"""Excel and OpenDocument workbooks."""

import datetime as dt
import io
import re
import zipfile
import zlib
from functools import partial
from typing import Any

import polars as pl
import python_calamine as calamine

from analogon._cli.files.limits import MAX_SHEET_CELLS, check_size
from analogon._cli.files.spelling import Spelling
from analogon._cli.words import key, listed
from analogon._data.errors import InputError

STARTS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_THREE_DECIMALS = re.compile(r"-?[1-9][0-9]{0,2}\.[0-9]{3}")
_UNCOMPUTED = r'<c r="(\w+)"(?: s="\d+"| t="n")*><f(?:[^<]*</f>|[^<]*/>)(?:<v ?/>|<v></v>)?</c>'


def _whole_seconds(rows: list[list[Any]]) -> dict[Any, dt.datetime]:
    """Times that were filled down drift to 00:59:59.995. Round them, unless two would merge."""
    moments = {c for row in rows for c in row if type(c) is dt.datetime and c.year < 9999}
    half = dt.timedelta(seconds=0.5)
    rounded = {m: (m + half).replace(microsecond=0) for m in moments if m.microsecond}
    return rounded if len(set(rounded.values()) - moments) == len(rounded) else {}


def _text(comma: bool, rounded: dict[Any, dt.datetime], cell: Any) -> str:
    if type(cell) is float:
        text = repr(cell).removesuffix(".0")
        # A cell's own number is never in doubt, as the text 1.234 can be.
        if text[-4:-3] == "." and _THREE_DECIMALS.fullmatch(text):
            text += "e0"
        return text.replace(".", ",") if comma else text
    return cell.value if isinstance(cell, calamine.CellError) else str(rounded.get(cell, cell))


def _check_span(rows: int, columns: int, source: str) -> None:
    if rows * columns > MAX_SHEET_CELLS:
        fault = f"reaches row {rows:,} and column {columns:,}, more than {MAX_SHEET_CELLS:,} cells"
        raise InputError(source, f"{fault}; delete any stray cell, or save the table as CSV")


def _check_unpacked(content: bytes, source: str, notes: list[str]) -> None:
    """calamine fills the rectangle around a sheet's cells, and aborts if memory cannot hold it."""
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        check_size(source, sum(entry.file_size for entry in archive.infolist()))
        for name in filter(re.compile(r"xl/worksheets/.*\.xml$").match, archive.namelist()):
            sheet = pl.Series([archive.read(name).decode(errors="replace")])
            # Only cells with content count: formatting alone often runs far past a table.
            cells = sheet.str.extract_all(r'<(\w+:)?c [^>]*r="[A-Z]+[0-9]+"([^>]*[^/>])?>')
            places = cells.explode().drop_nulls().str.extract_groups(r'r="([A-Z]+)([0-9]+)"')
            letters, rows = (part.unique() for part in places.struct.unnest())
            widths = (sum((ord(c) - 64) * 26**n for n, c in enumerate(w[:-6:-1])) for w in letters)
            _check_span(max(map(int, rows), default=0), max(widths, default=0), source)
            if cell := sheet.str.extract(_UNCOMPUTED)[0]:
                loss = f"Formulas with no saved value, as in {cell}, are read as empty"
                notes.append(f"{loss}; open the workbook in a spreadsheet and save it.")


def _has_numbers(sheet: Any) -> bool:
    """Whether three of its first rows hold more than words, which a sheet of notes does not."""
    rows = sheet.to_python(nrows=200)
    return sum(any(re.match(r"-?[0-9]", str(cell)) for cell in row) for row in rows) >= 3


def _chosen(book: calamine.CalamineWorkbook, source: str, wanted: str | None) -> Any:
    """The named sheet, or else the only visible one that holds a table."""
    sheets = [s for s in book.sheets_metadata if s.typ == calamine.SheetTypeEnum.WorkSheet]
    if wanted is None:
        names = [s.name for s in sheets if s.visible == calamine.SheetVisibleEnum.Visible]
    elif not (names := [s.name for s in sheets if key(s.name) == key(wanted)][:1]):
        known = listed([sheet.name for sheet in sheets])
        raise InputError(source, f"has no sheet {wanted!r}; give --sheet one of {known}")
    loaded = (book.get_sheet_by_name(name, load_merged_cells=False) for name in names)
    if not (filled := [sheet for sheet in loaded if sheet.height]):
        raise InputError(source, "is empty")
    if len(tables := list(filter(_has_numbers, filled)) or filled) > 1:
        known = listed([sheet.name for sheet in tables])
        raise InputError(source, f"has tables on several sheets; give --sheet one of {known}")
    return tables[0]


def read_workbook(
    content: bytes, source: str, spelling: Spelling, notes: list[str]
) -> tuple[pl.DataFrame, str]:
    """The cells of one sheet, and its name."""
    try:
        if content.startswith(STARTS[0]):
            _check_unpacked(content, source, notes)
        book = calamine.CalamineWorkbook.from_filelike(io.BytesIO(content))
        sheet = _chosen(book, source, spelling.sheet)
    except (calamine.CalamineError, zipfile.error, zlib.error, EOFError, RuntimeError) as error:
        advice = "unpack it if it is a zip file, or save it again without a password"
        fault = f"is not a workbook that can be opened ({error}); {advice}"
        raise InputError(source, fault) from None
    _check_span(sheet.end[0] + 1, sheet.end[1] + 1, source)
    check_size(source, columns=sheet.end[1] + 1)
    rows = sheet.to_python(skip_empty_area=False, preserve_errors=True)
    text = partial(_text, spelling.decimal == "comma", _whole_seconds(rows))
    return pl.DataFrame([list(map(text, cells)) for cells in zip(*rows, strict=True)]), sheet.name
