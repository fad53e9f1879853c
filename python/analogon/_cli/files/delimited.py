"""CSV, TSV and their kin: chardet finds the encoding, CleverCSV the separator, polars the cells."""

import re
import warnings
from functools import partial

import chardet
import numpy as np
import polars as pl

from analogon._cli.files.limits import check_size
from analogon._data.errors import InputError
from analogon._data.inputs import Integers
from analogon._extras import require

_NAMED = {"comma": ",", "semicolon": ";", "tab": "\t", "bar": "|", "space": " "}
_ONE_COLUMN = "\x1f"  # a separator that no file has
FORMS = {mark: f"{name}-separated" for name, mark in _NAMED.items()} | {_ONE_COLUMN: "text"}
# A table has too few words to tell more encodings apart.
_ENCODINGS = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "cp1252")
_CELL = r'"[^"]*"?|[^,;\t|"]+'
_NUMBER = r" *-?(?:[0-9]+(?:,[0-9]+)?|[0-9]{1,3}(?:[.,][0-9]{3})+[.,][0-9]+) *"


def decoded(content: bytes, source: str, encoding: str | None) -> bytes:
    """The text in UTF-8, with plain line ends. chardet reads on past a byte that is not ASCII."""
    reach = 200_000 + (0 if content.isascii() else int(np.frombuffer(content, np.int8).argmin()))
    found = chardet.detect(content, include_encodings=_ENCODINGS, max_bytes=reach)["encoding"]
    name = encoding or found or "utf-8"
    try:
        text = content if name == found == "ascii" else content.decode(name).encode()
    except (LookupError, UnicodeError):
        fault = f"is not text in {encoding or 'UTF-8, UTF-16 or cp1252'}; give CSV, TSV, Parquet or"
        advice = "a workbook, not compressed, or name its --encoding, such as cp932"
        raise InputError(source, f"{fault} {advice}") from None
    return text.replace(b"\r\n", b"\n").replace(b"\r", b"\n") if b"\r" in text else text


def _sniffed(head: str) -> str:
    lines = [line for line in head.split("\n", 400)[:400] if line.strip() and line[0] != "#"]
    top, *more = [at for at, line in enumerate(lines) if re.fullmatch(_NUMBER, line)] or [0]
    if top and 2 * len(more) + 2 >= len(lines) - top and not re.search("[,;\t|]", lines[top - 1]):
        return _ONE_COLUMN  # under one name, 12,5 is one number
    # The sniffer sees only the separators, or it favours any split that leaves types it knows.
    lines = [re.sub(_CELL, "0", line[:2000], count=80)[:80] for line in lines[:5] + lines[5:][-40:]]
    detector = require("clevercsv", "cli").Detector()
    dialect = detector.detect("\n".join(lines), ",;\t|", method="consistency")
    return (dialect and dialect.delimiter) or _ONE_COLUMN


def separated(text: bytes, given: str | None) -> tuple[bytes, str]:
    """The text less its padding, and its separator: given, declared as Excel does, or found."""
    if hint := re.match(rb'"?sep=([ !#-~\t])"?(?=\n)', text):
        text, given = text[hint.end() :], given or hint[1].decode()
    mark = _sniffed(text[:1_000_000].decode(errors="ignore")) if given is None else given
    if len(mark := _NAMED.get(mark, mark).replace("\\t", "\t")) != 1 or mark in '"\r\n':
        raise InputError("--separator", f"is {given!r}; give one character, or tab or space")
    if not mark.isascii():  # polars takes one byte
        text, mark = text.replace(mark.encode(), b"\x1e"), "\x1e"
    if mark == _ONE_COLUMN:  # where writers keep a missing value from being an empty row
        text = re.sub(rb'(?m)^""$', b"NA", text)
    if mark == " " or b'"' in text:
        own = rf"\x{ord(mark):02x}"
        padded = "(?m)(^| ) +|^ | $" if mark == " " else rf'({own}) +("(?:[^"]|"[{own}\n]))'
        text = pl.Series([text.decode()]).str.replace_all(padded, "${1}${2}")[0].encode()
    return text, mark


def row_lengths(text: bytes, mark: str) -> Integers:
    """How many cells each row has, which the grid does not show."""
    own = rf"\x{ord(mark):02x}"
    rows = pl.Series([mark + text.decode().replace("\n", "\n" + mark)])  # a mark before each cell
    rows = rows.str.replace_all(rf'{own}(?:"[^"]*"[^"\n{own}]*)+', mark.replace("$", "$$"))
    return rows.str.split("\n").explode().str.count_matches(own).to_numpy()


def grid_of(text: bytes, mark: str, source: str) -> pl.DataFrame:
    """Every row, filled with nulls to the width of the widest."""
    marks = text.translate(None, bytes(set(range(256)) - set(f'{mark}\n"'.encode())))
    if quoted := b'"' in marks:
        marks = re.sub(rb'"[^"\n]*"', b"", marks.replace(b'""', b""))
    ends = np.flatnonzero(np.frombuffer(marks + b"\n", np.uint8) == ord("\n"))
    width = int(np.diff(ends, prepend=-1).max())
    check_size(source, cells=width * (len(ends) - 1), columns=width)
    schema = dict.fromkeys(map(str, range(width)), pl.String)
    read = partial(pl.read_csv, separator=mark, has_header=False, missing_columns="insert")
    try:
        with warnings.catch_warnings(action="ignore"):  # A quote inside a cell, as in 5", is text.
            return read(text or b"\n", schema=schema, ignore_errors=quoted, extra_columns="raise")
    except pl.exceptions.PolarsError:
        ends_cell = rf"\n\x{ord(mark):02x}"
        cells = rf'^(?:(?:"(?:[^"]|"")*"|[^"{ends_cell}][^{ends_cell}]*)?[{ends_cell}])*'
        sound = pl.Series([text.decode()]).str.extract(cells, 0)[0].encode()
        fault = "has a quoted cell that does not end at a separator; close the quote"
        raise InputError(source, fault, len(row_lengths(sound, mark))) from None
