"""Excel and OpenDocument workbooks."""

import datetime as dt
import io
import re
import zipfile
import zlib
from functools import partial
from typing import Any

import polars as pl
from python_calamine import (
    CalamineError,
    CalamineWorkbook,
    CellError,
    SheetTypeEnum,
    SheetVisibleEnum,
)

from analogon._cli.files.grid import Grid
from analogon._cli.files.limits import check_bytes, check_sheet
from analogon._cli.files.spelling import Spelling
from analogon._cli.words import key, listed

STARTS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_THREE_DECIMALS = re.compile(r"-?[1-9][0-9]{0,2}\.[0-9]{3}")


def _whole_seconds(rows: list[list[Any]]) -> dict[Any, dt.datetime]:
    """Times that were filled down drift to 00:59:59.995. Round them, unless two would merge."""
    moments = {
        cell for row in rows for cell in row if type(cell) is dt.datetime and cell.year < 9999
    }
    half = dt.timedelta(seconds=0.5)
    rounded = {m: (m + half).replace(microsecond=0) for m in moments if m.microsecond}
    apart = len(set(rounded.values()) - moments) == len(rounded)
    return rounded if apart else {}


def _text(comma: bool, rounded: dict[Any, dt.datetime], cell: Any) -> str:
    if type(cell) is float:
        text = repr(cell).removesuffix(".0")
        # A cell's own number is never in doubt, as the text 1.234 can be.
        if text[-4:-3] == "." and _THREE_DECIMALS.fullmatch(text):
            text += "e0"
        return text.replace(".", ",") if comma else text
    return cell.value if isinstance(cell, CellError) else str(rounded.get(cell, cell))


def _check_unpacked(content: bytes, source: str) -> None:
    """calamine fills the rectangle around a sheet's cells, and aborts if memory cannot hold it."""
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        check_bytes(sum(entry.file_size for entry in archive.infolist()), source)
        for name in archive.namelist():
            if name.startswith("xl/worksheets/") and name.endswith(".xml"):
                sheet = pl.Series([archive.read(name).decode(errors="replace")])
                # Only cells with content count: formatting alone often runs far past a table.
                cells = sheet.str.extract_all(r'<(\w+:)?c [^>]*r="[A-Z]+[0-9]+"([^>]*[^/>])?>')
                places = cells.explode().drop_nulls().str.extract_groups(r'r="([A-Z]+)([0-9]+)"')
                letters, rows = places.struct.unnest().iter_columns()
                columns = max(map(_column_number, letters.unique()), default=0)
                height = max(map(int, rows.unique()), default=0)
                check_sheet(height, columns, source)


def _column_number(letters: str) -> int:
    return sum((ord(letter) - 64) * 26**place for place, letter in enumerate(letters[::-1][:5]))


def _chosen(book: CalamineWorkbook, source: str, wanted: str | None) -> Any:
    """The named sheet, or else the only visible one that holds a table."""
    sheets = [sheet for sheet in book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
    load = partial(book.get_sheet_by_name, load_merged_cells=False)
    if wanted is not None:
        for sheet in sheets:
            if key(sheet.name) == key(wanted):
                return load(sheet.name)
        names = listed([sheet.name for sheet in sheets])
        raise ValueError(f"{source} has no sheet {wanted!r}; give --sheet one of {names}")
    visible = [load(s.name) for s in sheets if s.visible == SheetVisibleEnum.Visible]
    filled = [sheet for sheet in visible if sheet.height]
    tables = [sheet for sheet in filled if _has_numbers(sheet)] or filled
    if not tables:
        raise ValueError(f"{source} is empty")
    if len(tables) > 1:
        names = listed([sheet.name for sheet in tables])
        raise ValueError(f"{source} has tables on several sheets; give --sheet one of {names}")
    return tables[0]


def _has_numbers(sheet: Any) -> bool:
    """Whether three of its first rows hold more than words, which a sheet of notes does not."""
    rows = sheet.to_python(nrows=200)
    return sum(any(re.match(r"-?[0-9]", str(cell)) for cell in row) for row in rows) >= 3


def read_workbook(content: bytes, source: str, spelling: Spelling) -> tuple[Grid, str]:
    """The cells of one sheet, and its name."""
    try:
        if content.startswith(STARTS[0]):
            _check_unpacked(content, source)
        sheet = _chosen(CalamineWorkbook.from_filelike(io.BytesIO(content)), source, spelling.sheet)
    except (CalamineError, zipfile.BadZipFile, zlib.error, EOFError, RuntimeError) as error:
        raise ValueError(
            f"{source} is not a workbook that can be opened ({error}); unpack it if it is a zip "
            "file, or save it again without a password"
        ) from None
    bottom, right = sheet.end or (0, 0)
    check_sheet(bottom + 1, right + 1, source)
    rows = sheet.to_python(skip_empty_area=False, preserve_errors=True)
    text = partial(_text, spelling.decimal == "comma", _whole_seconds(rows))
    return Grid.of(list(map(text, row)) for row in rows), sheet.name
