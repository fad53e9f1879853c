"""CSV, TSV and their kin."""

import csv
import io
import re
from collections.abc import Iterator
from functools import partial

import chardet
import polars as pl

from analogon._cli.files.grid import Grid
from analogon._cli.files.limits import MAX_BYTES, check_size
from analogon._cli.files.spelling import Spelling
from analogon._extras import require

SEPARATORS = {",": "comma", ";": "semicolon", "\t": "tab", "|": "bar", " ": "space"}
# A table has too few words to tell more encodings apart.
_ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "cp1252")
_detect = partial(chardet.detect, include_encodings=_ENCODINGS, max_bytes=MAX_BYTES)
_ONE_COLUMN = "\x1f"  # a separator that no file has
_SAMPLE_LINES, _SAMPLE_WIDTH = 400, 300  # enough lines to get past a long preamble
_LONE_NUMBER = re.compile(r"-?[0-9]+(,[0-9]+)?|-?[0-9]{1,3}([.,][0-9]{3})+[.,][0-9]+")


def _decoded(content: bytes, source: str, encoding: str | None) -> str:
    try:
        name = encoding or _detect(content)["encoding"] or ""  # no name, for what is not text
        return io.TextIOWrapper(io.BytesIO(content), name).read()
    except (LookupError, UnicodeError):
        raise ValueError(
            f"{source} is not text in {encoding or 'UTF-8, UTF-16 or cp1252'}; give CSV, TSV, "
            "Parquet or a workbook, not compressed, or name its --encoding, such as cp932"
        ) from None


def _has_lone_commas(lines: list[str]) -> bool:
    """Whether one name stands above numbers such as 12,5, which a sniffer takes for two columns."""
    numbers = [at for at, line in enumerate(lines) if _LONE_NUMBER.fullmatch(line.strip())]
    if not numbers or not numbers[0] or 2 * len(numbers) < len(lines) - numbers[0]:
        return False
    return not re.search("[,;\t|]", lines[numbers[0] - 1])


def _sniffed(text: str) -> str:
    lines = text[:1_000_000].split("\n", _SAMPLE_LINES)[:_SAMPLE_LINES]
    lines = [line[:_SAMPLE_WIDTH] for line in lines if line.strip() and not line.startswith("#")]
    # The sniffer sees only the separators, or it favours any split that leaves types it knows.
    sample = re.sub(r'"[^"\n]*"?|[^,;\t|\n"]+', "0", "\n".join(lines[:5] + lines[5:][-40:]))
    if _has_lone_commas(lines) or not (marks := [mark for mark in ",;\t|" if mark in sample]):
        return _ONE_COLUMN
    if len(marks) == 1:
        return marks[0]
    detector = require("clevercsv", "cli").Detector()  # slow to import, and seldom needed
    dialect = detector.detect(sample, delimiters=marks, method="consistency")
    return dialect.delimiter if dialect and dialect.delimiter else _ONE_COLUMN


def _given(separator: str) -> str:
    mark = {name: mark for mark, name in SEPARATORS.items()}.get(separator, separator)
    mark = mark.replace("\\t", "\t")
    if len(mark) != 1 or mark in '"\r\n':
        raise ValueError(f"--separator is {separator!r}; give one character, or tab or space")
    return mark


def _quoted_rows(text: str, separator: str, source: str) -> Iterator[list[str]]:
    # A lone "" is how writers keep a missing value of a single column from being an empty row.
    lines = ("NA\n" if line == '""\n' else line for line in io.StringIO(text))
    count = 0
    try:
        for row in csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True):
            count += 1
            yield row
    except csv.Error as error:
        raise ValueError(
            f"{source}, row {count + 1}, has a quoted cell that does not end at a separator "
            f"({error}); close or remove the quote, or give --separator"
        ) from None


def _plain_lines(text: str, separator: str) -> pl.Series | None:
    """The lines without their quotes, unless a quote does more than stand around a plain cell."""
    if separator == " ":
        return None
    whole = pl.Series([text])
    if '"' in text:
        mark = rf"\x{{{ord(separator):x}}}"
        cell = rf'(?:"[^"\n{mark}]*"|[^"\n{mark}]*)'
        if not whole.str.contains(rf"^{cell}(?:[\n{mark}]{cell})*$")[0]:
            return None
        if whole.str.contains(r'(?m)^""$')[0]:
            return None
        whole = pl.Series([text.replace('"', "")])
    return whole.str.split("\n").explode()


def read_delimited(content: bytes, source: str, spelling: Spelling) -> tuple[Grid, str | None]:
    """The cells, and the separator if there is one."""
    text = _decoded(content, source, spelling.encoding)
    if hint := re.match(r'\ufeff?"?sep=([^"\n])"?\n', text):
        text = text[hint.end() - 1 :]
    if spelling.separator is not None:
        separator = _given(spelling.separator)
    else:
        separator = hint[1] if hint else _sniffed(text)
    check_size(text.count(separator) + text.count("\n"), 0, source)
    if (lines := _plain_lines(text, separator)) is None:
        grid = Grid.of(_quoted_rows(text, separator, source))
    else:
        del text
        rows = lines.str.split(separator)
        grid = Grid(rows.explode(), rows.list.len().to_numpy())
    return grid, None if separator == _ONE_COLUMN else separator
