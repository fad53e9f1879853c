"""Finds the header and the data among titles, units, empty rows, totals and footnotes."""

import re
import unicodedata

import numpy as np
from numpy.typing import NDArray

from analogon._cli.files.column import Column
from analogon._cli.files.grid import Grid
from analogon._cli.files.kinds import Kind, kinds_of
from analogon._cli.files.limits import check_size
from analogon._cli.words import counted
from analogon._data.inputs import Integers

_EDGE = 300  # rows at either end that may be other than data
_TOTAL = re.compile(
    r"(grand |sub)?(totals?|totale|totaal|sum|summe|somme|gesamt|average|mean)\b.{0,20}", re.I
)
_REMARK = re.compile(r"[#*©]|```|.*: ", re.S)


class _Survey:
    """The kinds of the cells in the first and last rows and in a spread of the others."""

    def __init__(self, grid: Grid) -> None:
        used = grid.used_rows
        spread = used[:: len(used) // 100 + 1]
        self.rows = np.unique(np.concatenate([used[:_EDGE], spread, used[-_EDGE:]]))
        width = int(grid.lengths[self.rows].max())
        kinds = kinds_of(grid.at(self.rows[:, np.newaxis], np.arange(width))).reshape(-1, width)
        self.filled: NDArray[np.bool_] = kinds != Kind.EMPTY
        self.words: NDArray[np.bool_] = kinds == Kind.WORD
        self.values: NDArray[np.bool_] = kinds >= Kind.NUMBER
        self.dated: NDArray[np.bool_] = (kinds == Kind.DATE).any(axis=1)
        # Columns of numbers or dates. The later rows count by themselves, as titles may be many.
        half = len(self.rows) // 2
        self.valued: NDArray[np.bool_] = self._mostly_values(0) | self._mostly_values(half)
        self.misplaced: NDArray[np.bool_] = (self.words & self.valued).any(axis=1)
        self.fill = self.filled.sum(axis=1)
        self.usual_fill = int(np.median(self.fill[half:]))
        self.usual_length = int(np.median(grid.lengths[self.rows[half:]]))

    def _mostly_values(self, start: int) -> NDArray[np.bool_]:
        values, words = self.values[start:].sum(axis=0), self.words[start:].sum(axis=0)
        return np.asarray(values >= np.maximum(words, 1))


def _texts(grid: Grid, row: int) -> list[str]:
    return [cell for cell in grid.row(row) if cell is not None]


def _recurs(grid: Grid, survey: _Survey, at: int) -> bool:
    """Whether a row's first word is also in another row of its column, as a label would be."""
    column = int(survey.words[at].argmax())
    return (grid.at(survey.rows, column) == grid.row(survey.rows[at])[column]).sum() > 1


def _counts_columns(grid: Grid, survey: _Survey, at: int) -> bool:
    """Whether a row is 0, 1, 2..., as a data frame without names is written."""
    cells = _texts(grid, survey.rows[at])
    if len(cells) < 2 or cells != [str(n) for n in range(len(cells))]:
        return False
    below = _texts(grid, survey.rows[at + 1]) if at + 1 < len(survey.rows) else []
    return len(cells) > 3 or not any(cell.isdigit() for cell in below[-len(cells) :])


def _header_of_words(grid: Grid, survey: _Survey) -> int | None:
    """With labels alone, the first full row that is no title, unless its cells are labels too."""
    for at, row in enumerate(survey.rows[:_EDGE].tolist()):
        title = row + 1 not in survey.rows[at:] or _REMARK.match(_texts(grid, row)[0])
        if survey.fill[at] >= survey.usual_fill and not title:
            return None if at == 0 and _recurs(grid, survey, at) else at
    return 0


def _header(grid: Grid, survey: _Survey) -> int | None:
    """Of the rows above the first that reads as data, the last with the most distinct words."""
    if not survey.valued.any():
        return _header_of_words(grid, survey)
    data = (
        ~survey.misplaced & survey.values.any(axis=1) & (survey.fill >= min(2, survey.usual_fill))
    )
    first = int(data.argmax()) if data.any() else len(data)
    if data.any() and _counts_columns(grid, survey, first):
        return first

    in_use = survey.filled[min(first, len(data) - 1) :].any(axis=0)

    def merit(at: int) -> tuple[int, bool, int]:
        cells = grid.row(survey.rows[at])
        names = {str(cells[column]) for column in np.flatnonzero(survey.words[at] & in_use)}
        units = all(name[0] in "([" for name in names)
        remark = str(cells[0]).startswith("#") and len(cells) != survey.usual_length
        return 0 if units or remark else len(names), not _recurs(grid, survey, at), at

    above = [at for at in range(min(first, _EDGE)) if survey.misplaced[at] and not survey.dated[at]]
    return max(above, key=merit, default=None)


def _is_subheading(grid: Grid, survey: _Survey, at: int) -> bool:
    """Whether a row under the header holds units or more names, and no data."""
    cells = _texts(grid, survey.rows[at])
    if survey.values[at].any() or any(re.search(r"(?<!\S)[0-9]", cell) for cell in cells):
        return False
    if survey.misplaced[at]:
        return not _recurs(grid, survey, at)
    return all(set(cell) == {"-"} for cell in cells)


def _is_footer(grid: Grid, survey: _Survey, at: int) -> bool:
    """Whether a last row is a total or a remark. Anything else stays, to be read or refused."""
    row, column = survey.rows[at], int(survey.filled[at].argmax())
    text = _texts(grid, row)[0]
    if not survey.words[at, column]:
        return False
    alone = survey.fill[at] == 1
    if _TOTAL.fullmatch(text):
        return survey.usual_fill > 1 and not _recurs(grid, survey, at)
    if _REMARK.match(text):
        return bool(survey.valued[column] or alone) and not _recurs(grid, survey, at)
    return bool(alone and survey.usual_fill > 1 and (survey.valued[column] or " " in text))


def _skipped(grid: Grid, rows: Integers, where: str) -> list[str]:
    if not len(rows):
        return []
    span = f"row {rows[0] + 1}" if len(rows) == 1 else f"rows {rows[0] + 1} to {rows[-1] + 1}"
    return [f"Skipped {span} {where}: {' '.join(_texts(grid, rows[0]))[:50]!r}."]


def _check_lengths(grid: Grid, top: int, rows: Integers, source: str, notes: list[str]) -> None:
    """A separator too many in a row of text shifts its cells into the wrong columns."""
    named = max(place for place, cell in enumerate(grid.row(top)) if cell is not None) + 1
    longer = rows[grid.lengths[rows] > grid.lengths[top]]
    for column in range(named, int(grid.lengths[longer].max(initial=0))):
        if len(stray := longer[grid.at(longer, column).is_not_null().to_numpy()]):
            raise ValueError(
                f"{source}, row {stray[0] + 1}, has {grid.lengths[stray[0]]} cells, but row "
                f"{top + 1} has {grid.lengths[top]}; put quotes around a cell that holds the "
                "separator, or give --separator or --header"
            )
    if len(short := rows[grid.lengths[rows] < named]):
        notes.append(
            f"The last cells are missing in {counted(len(short), 'short row')}, "
            f"first in row {short[0] + 1}."
        )


def _name(cell: str | None) -> str:
    return " ".join(unicodedata.normalize("NFC", cell or "").removeprefix("# ").split())


def find_columns(
    grid: Grid, source: str, header_row: int | None, delimited: bool, notes: list[str]
) -> list[Column]:
    """The columns of the table in a grid. `header_row` counts from 1, and 0 means none."""
    used = grid.used_rows
    if not len(used):
        raise ValueError(f"{source} is empty")
    check_size(0, int(grid.lengths.max()), source)
    survey = _Survey(grid)
    if header_row is None:
        at = _header(grid, survey)
        header = None if at is None else int(survey.rows[at])
    elif header_row == 0 or header_row - 1 in used:
        header = header_row - 1 if header_row else None
    else:
        raise ValueError(f"--header is {header_row}, but that row of {source} is empty")

    below = first = 0 if header is None else int(np.searchsorted(used, header)) + 1
    while 0 < first < min(len(used), _EDGE) and _is_subheading(grid, survey, first):
        first += 1
    end = len(used)
    while end > max(first, len(used) - _EDGE) and _is_footer(grid, survey, end - 1 - len(used)):
        end -= 1
    rows = used[first:end]
    if not len(rows):
        raise ValueError(f"{source} has no rows of data under its header")

    if header is None and header_row is None:
        notes.append(f"Row {used[0] + 1} is read as data; if it holds names, give --header.")
    notes += _skipped(grid, used[: max(below - 1, 0)], "above the header (see --header)")
    notes += _skipped(grid, used[below:first], "under the header")
    notes += _skipped(grid, used[end:], "below the data")
    if empty := int(rows[-1] - rows[0]) + 1 - len(rows):
        notes.append(f"Skipped {counted(empty, 'empty row')}; NA would mark a missing value.")
    width = int(grid.lengths[used[max(below - 1, 0) : end]].max())
    check_size(width * len(rows), width, source)
    if delimited:
        _check_lengths(grid, used[0] if header is None else header, rows, source, notes)

    names = [] if header is None else [_name(cell) for cell in grid.row(header)]
    columns, numbers = [], rows + 1
    for place, name in enumerate((names + [""] * width)[:width]):
        cells, named = grid.at(rows, place), bool(name) or header is None
        if name or cells.null_count() < len(cells):
            columns.append(Column(source, name or f"column {place + 1}", cells, numbers, named))
    return columns
