"""CSV, TSV and their kin: chardet finds the encoding, CleverCSV the separator, polars the cells."""

import csv
import io
import re
from functools import partial

import chardet
import numpy as np
import polars as pl

from analogon._cli.files.limits import check_size
from analogon._cli.files.spelling import Spelling
from analogon._data.errors import InputError
from analogon._data.inputs import Integers
from analogon._extras import require

_NAMED = {"comma": ",", "semicolon": ";", "tab": "\t", "bar": "|", "space": " "}
_ONE_COLUMN = "\x1f"  # a separator that no file has
FORMS = {mark: f"{name}-separated" for name, mark in _NAMED.items()} | {_ONE_COLUMN: "text"}
_FIRST_ROWS, _FIRST_BYTES = 400, 1_000_000  # enough to get past a long preamble
# A table has too few words to tell more encodings apart.
_ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "cp1252")
_LONE_NUMBER = re.compile(r" *-?([0-9]+(,[0-9]+)?|[0-9]{1,3}([.,][0-9]{3})+[.,][0-9]+) *")


def _in_utf8(content: bytes, source: str, encoding: str | None) -> bytes:
    if content.isascii() and b"\0" not in content and encoding is None:
        return content
    found = chardet.detect(content, include_encodings=_ENCODINGS, max_bytes=len(content) + 1)
    try:
        return content.decode(encoding or found["encoding"] or "not text").encode()
    except (LookupError, UnicodeError):
        raise InputError(
            source,
            f"is not text in {encoding or 'UTF-8, UTF-16 or cp1252'}; give CSV, TSV, Parquet or a "
            "workbook, not compressed, or name its --encoding, such as cp932",
        ) from None


def _sniffed(text: str) -> str:
    lines = [line[:300] for line in text.split("\n")[:_FIRST_ROWS] if line.strip()]
    lines = [line for line in lines if not line.startswith("#")]
    top, *more = [at for at, line in enumerate(lines) if _LONE_NUMBER.fullmatch(line)] or [0]
    if top and 2 * len(more) + 2 >= len(lines) - top and not re.search("[,;\t|]", lines[top - 1]):
        return _ONE_COLUMN  # one name above numbers such as 12,5
    # The sniffer sees only the separators, or it favours any split that leaves types it knows.
    sample = re.sub(r'"[^"\n]*"?|[^,;\t|\n"]+', "0", "\n".join(lines[:5] + lines[5:][-40:]))
    if len(marks := [mark for mark in ",;\t|" if mark in sample]) < 2:  # spares a slow import
        return "".join(marks) or _ONE_COLUMN
    dialect = require("clevercsv", "cli").Detector().detect(sample, marks, method="consistency")
    return (dialect and dialect.delimiter) or _ONE_COLUMN


def _tidied(content: bytes, mark: str, source: str) -> bytes:
    """Without the stray quotes and runs of spaces that people type, and polars refuses."""
    ends = rf"\n\x{ord(mark):02x}"
    cell = rf'(?:"(?:[^"]|"")*"|[^"{ends}]*)'
    standard = rf"^{cell}(?:[{ends}]{cell})*$"
    plain = b'"' not in content or pl.Series([content.decode()]).str.contains(standard)[0]
    if plain and mark != " ":
        return content
    text, written, row = io.StringIO(content.decode()), io.StringIO(), 1
    writer = csv.writer(written, delimiter=mark, lineterminator="\n")
    try:
        for cells in csv.reader(text, delimiter=mark, skipinitialspace=True, strict=True):
            writer.writerow(cells)
            row += 1
    except csv.Error as error:
        fault = f"has a quoted cell that does not end at a separator ({error}); close the quote"
        raise InputError(source, fault, row) from None
    return written.getvalue().encode()


def standard_csv(content: bytes, source: str, spelling: Spelling) -> tuple[bytes, str]:
    """The file as RFC 4180 has it, in UTF-8, and its separator: given, declared or found."""
    content, given = _in_utf8(content, source, spelling.encoding), spelling.separator
    if b"\r" in content:
        content = content.replace(b"\r\n", b"\n").replace(b"\r", b"\n")
    if hint := re.match(rb'"?sep=([ !#-~\t])"?(?=\n)', content):
        content, given = content[hint.end() :], given or hint[1].decode()
    mark = _sniffed(content[:_FIRST_BYTES].decode(errors="ignore")) if given is None else given
    if len(mark := _NAMED.get(mark, mark).replace("\\t", "\t")) != 1 or mark in '"\r\n':
        raise InputError("--separator", f"is {given!r}; give one character, or tab or space")
    if not mark.isascii():  # polars takes one byte
        content, mark = content.replace(mark.encode(), b"\x1e"), "\x1e"
    if mark == _ONE_COLUMN:  # where writers keep a missing value from being an empty row
        content = re.sub(rb'(?m)^""$', b"NA", content)
    return _tidied(content, mark, source), mark


def row_lengths(content: bytes, mark: str) -> Integers:
    """How many cells each row has, which the grid does not show."""
    text = pl.Series([content.decode(errors="ignore")]).str.replace_all('"[^"]*("|$)', "")
    return (text.str.split("\n").explode().str.count_matches(mark, literal=True) + 1).to_numpy()


def grid_of(content: bytes, mark: str, source: str, sample: int = 100_000) -> pl.DataFrame:
    """Every row, filled with nulls to the width of the widest."""
    width = int(row_lengths(content[:sample], mark).max())
    height = int(np.count_nonzero(np.frombuffer(content, np.uint8) == ord("\n")))
    check_size(source, cells=width * height, columns=width)
    read = partial(pl.read_csv, separator=mark, has_header=False, missing_columns="insert")
    try:
        return read(content or b"\n", schema=dict.fromkeys(map(str, range(width)), pl.String))
    except pl.exceptions.PolarsError as error:
        if sample < len(content):  # a later row is wider
            return grid_of(content, mark, source, len(content))
        raise InputError(source, f"cannot be cut into cells ({error!s:.80})") from None
