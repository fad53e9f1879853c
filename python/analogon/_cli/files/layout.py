"""Finds the table in a grid of cells.

Most cells of a column are of one kind. A row that agrees with its columns is data, and any other
is text or has a bad cell. Text that is set apart divides the grid into tables, and the text just
above a table holds its names. A bad cell stays, to be refused by its row and column.
"""

import unicodedata
from itertools import accumulate
from typing import Any

import numpy as np
import polars as pl

from analogon._cli.files.column import PADDING, matches, trimmed
from analogon._cli.files.kinds import Kind, commonest, kinds_of
from analogon._cli.words import counted, key
from analogon._data.errors import InputError

_TOTAL = r"(?i)^(grand |sub)?(totals?|totale|totaal|sum|summe|somme|gesamt|average|mean)\b.{0,20}$"
_REMARK = r"(?s)^([#*©]|```|.*: )"
_TIME_NAMES = {"date", "time", "timestamp", "year", "month", "week", "day", "period", "datum"}
Rows = np.ndarray[tuple[int, ...], np.dtype[Any]]
Names = list[tuple[str, ...]]  # of each column, a part from each row of the header


class _Survey:
    """The rows at both ends and around anything odd. The others are taken for data.

    `rows` counts among the rows that are not empty, and `at` is a place in the survey. By column:
    `in_use`, and `valued` if it holds numbers or times. By row: `fill` counts its cells, `misfits`
    its words in valued columns, and `fits` says that it has a value in one.
    """

    def __init__(self, grid: pl.DataFrame, used: Rows) -> None:
        def read(rows: Rows) -> tuple[pl.Series, np.ndarray]:
            flat = trimmed(grid[used[rows]].unpivot()["value"].rechunk())
            return flat, kinds_of(flat).reshape(grid.width, -1).T

        edge = int(np.clip(15_000 // grid.width, 30, 300))
        kinds = read(np.arange((step := len(used) // edge + 1) // 2, len(used), step))[1]
        sample = kinds[(kinds >= Kind.NUMBER).any(axis=1)]
        if len(sample) < len(kinds) / 10 or (sample > 0).sum(axis=1).max() == 1:
            sample = kinds[len(kinds) // 2 :]  # a lone number may be a label, or a title
        columns = commonest(body := sample[len(sample) // 4 :])  # below any header
        self.usual_fill = int(np.median((sample > 0).sum(axis=1)))
        self.in_use, self.valued = body.any(axis=0), columns >= Kind.NUMBER
        self.left, self.first_valued = int(self.in_use.argmax()), int(self.valued.argmax())
        digits = matches(grid[:, self.first_valued], "[0-9]").to_numpy()
        gaps = np.flatnonzero(np.diff(used) > 1) + 1
        odd = np.r_[gaps[:edge], np.flatnonzero(~digits[used])[:edge]]
        near = np.r_[:edge, len(used) - edge : len(used), np.add.outer(odd, np.r_[-2:3]).ravel()]
        self.rows = np.unique(near.clip(0, len(used) - 1))
        self._cells, kinds = read(self.rows)
        self.fill, self.after_gap = (kinds > 0).sum(axis=1), np.isin(self.rows, gaps)
        self.dated = ((kinds == Kind.DATE) & (columns == Kind.DATE)).any(axis=1)
        self.words = (kinds == Kind.WORD) | ((kinds > Kind.NUMBER) & (columns == Kind.NUMBER))
        self._take_numbers_for_names(kinds == Kind.NUMBER)
        self._sort_rows(kinds, columns)

    def _sort_rows(self, kinds: np.ndarray, columns: np.ndarray) -> None:
        """Marks each row as data, text or neither, mostly by its first cell."""
        self.misfits, several = (self.words & self.valued).sum(axis=1), self.usual_fill > 1
        self.fits = fits = ((kinds >= Kind.NUMBER) & self.valued & ~self.words).any(axis=1)
        every, lead = np.arange(len(kinds)), (kinds > 0).argmax(axis=1)
        leads = self._cells[lead * len(kinds) + every]
        signs = _REMARK, _TOTAL, " ", "[0-9]|(?i)^[-+]?inf(inity)?$", "^:?---+:?$"
        self.remark, total, spaced, digit, rule = (leads.str.contains(s).to_numpy() for s in signs)
        self.recurs = leads.is_duplicated().to_numpy()  # as a label does
        self.title = (self.fill == 1) & (lead <= self.left) & several
        caption = self.valued[lead] & (self.remark | (~digit & (several | self.after_gap)))
        alone = (self.fill == 1) & (self.remark | (several & (spaced | self.after_gap)))
        prose = ~self.recurs & (alone | (several & (total | ((self.misfits > 0) & ~fits))))
        undated = ((kinds == Kind.NUMBER) & (columns == Kind.DATE)).any(axis=1)
        rule = rule | (undated & (every < self.dated.argmax()))  # codes above the first date
        self.text = ~self.dated & (rule | (self.words[every, lead] & (caption | prose)))
        self.data = ~self.text & (self.misfits == 0) & (fits | ~self.valued.any())
        self.apart = self.after_gap | (total & caption)
        footnote = (every > np.flatnonzero(self.data).max(initial=0)) & (self.misfits > 0)
        footnote &= ~(self.words[every, lead] & digit & fits)  # that is a row with a bad date
        self.text |= footnote & self.after_gap & ~self.dated

    def cells(self, at: int) -> list[str]:
        """One row, tidied as names are."""
        cells = self._cells.gather_every(len(self.rows), at).fill_null("")
        return [" ".join(unicodedata.normalize("NFC", c).removeprefix("# ").split()) for c in cells]

    def _distinct_words(self, at: int) -> int:
        return len(set(np.array(self.cells(at), object)[self.words[at] & self.in_use]))

    def _take_numbers_for_names(self, numbers: np.ndarray) -> None:
        """A first row such as 1, 2, 3 or 2019, 2020 is a header, unless names are above it."""

        def is_axis(at: int) -> bool:
            cells = np.array(self.cells(at))[numbers[at]]
            line = np.array([int(c) for c in cells if c.isdecimal() and len(c) < 9])
            if len(line) < max(len(cells), 2) or abs(np.sign(np.diff(line)).sum()) < len(line) - 1:
                return False
            if line[0] <= (len(line) > 3) and (np.diff(line) == 1).all():  # 0,1 may be data
                return len(line) > 3 or not any(map(str.isdigit, self.cells(at + 1)[1:]))
            days = 30_000 < line[0] < 60_000 and set(np.diff(line)) <= {1, 7, 28, 29, 30, 31}
            return len(line) > 2 and (days or all(1800 <= int(c[:4]) <= 2100 for c in cells))

        full = numbers.sum(axis=1) >= max(self.valued.sum() / 2, 2)
        words = max(map(self._distinct_words, range(full.argmax())), default=0)
        for at in np.flatnonzero(full & (self.after_gap | ~np.r_[False, full[:-1]]))[:50].tolist():
            headed = words >= numbers[at].sum()
            if headed or at + 1 == len(full) or not is_axis(at) or is_axis(at + 1):
                break
            self.words[at] |= numbers[at]

    def heading(self, places: range) -> int | None:
        """The row that best names the columns: with the most words, or over the times, or last."""

        def merit(at: int) -> tuple[int, int, bool, int]:
            cells = self.cells(at)
            units = all(cell[0] in "([" for cell in cells if cell)
            aside = units or (self.remark[at] and self.fill[at] != self.usual_fill)
            corner = bool(at == places[0] and not cells[self.left] and self.dated.any())
            timed = bool(_TIME_NAMES & set(key(cells[self.left]).split()))
            words = 0 if aside else self._distinct_words(at) + corner
            rank = -1 if cells[-1][:1].isdigit() else 2 * timed + corner
            return words, rank, not self.recurs[at], at

        able = (self.misfits > 0) & ~self.dated & ~self.title
        return max((at for at in places if able[at]), key=merit, default=None)

    def heading_of_labels(self) -> int | None:
        """With labels alone, the first full row that is no title, unless it is a label too."""
        titles = self.remark | np.append(self.after_gap[1:], False)
        at = int(((self.fill >= self.usual_fill) & ~titles).argmax())
        return None if at == 0 and self.recurs[0] else at

    def joined(self, header: int, text: range) -> Names:
        """Names that are alike or absent are told apart by the nearest rows of text."""

        def carried(left: str, own: str) -> str:
            return own or left

        def spread(rows: list[int]) -> Names:  # each name to the right, as in a merged cell
            lines = map(self.cells, sorted(rows))
            return list(zip(*(accumulate(c, carried) for c in lines), strict=True))

        rows, used = [header], np.flatnonzero(self.in_use)
        for at in sorted(set(text) - {header}, key=lambda at: abs(at - header))[:4]:
            old, new = (len({n[c] for c in used}) for n in (spread(rows), spread([*rows, at])))
            rows += [at] * bool(self.fill[at] > 1 and new > old)
        names = spread(rows) if len(rows) > 1 else [(name,) for name in self.cells(header)]
        # The first column's name may have a row of its own, as pandas writes it.
        below = [self.cells(at)[0] for at in text if at > header and self.title[at]]
        first = ["", *filter(None, names[0]), *(n for n in below if key(n) in _TIME_NAMES)]
        return [(first[-1],), *names[1:]]

    def tables(self, header_row: int | None) -> list[tuple[int | None, range, bool]]:
        """Each stretch of text: the header in force below it, and whether a table begins there."""
        given = 0 if header_row else None
        if header_row is None and not self.valued.any():
            given = self.heading_of_labels()
        self.data[: 0 if given is None else given + 1] = False
        found: list[tuple[int | None, range, bool]] = [(None, range(0), True)]
        edges = np.flatnonzero(np.diff(self.data, prepend=True, append=True)).reshape(-1, 2)
        for start, end in edges.tolist():
            header, above = self.heading(range(start, end)), found[-1][0]
            if start == 0 and (given, header_row) != (None, None):
                header = given
            text, again, wider = (start + np.flatnonzero(self.text[start:end])).tolist(), 0, 0
            if header is not None:
                again = above is not None and self.cells(header) == self.cells(above)
                wider = self.fill[header] > self.fill[:start].max(initial=0)
                full = not self.fits[header] and 2 * self.misfits[header] >= self.valued.sum()
                text = sorted(text + [header] * bool(again or wider))
                header = header if start == 0 or again or wider or full else None
            if not text or (start == 0 and header_row == 0):
                continue
            last = start > 0 and end == len(self.data)
            span = range(0 if start <= 3 * wider else text[0], end if last else text[-1] + 1)
            headed = again or wider or (header is not None and len(text) > 1)
            if start == 0 or last or headed or self.apart[span[0] : end + 1].any():
                goes_on = start > 0 and (header is None or (again and len(span) == 1))
                begins = not (last or (goes_on and self._digits(start - 1) == self._digits(end)))
                found.append((header if begins and header is not None else above, span, begins))
        return found

    def _digits(self, at: int) -> int:
        """The length of a row's time if it is a code of digits, which tells 202401 from 2024."""
        cell = self.cells(at)[self.first_valued]
        return len(cell) if len(cell) in (4, 6, 8) and cell.isdecimal() else 0


def _skipped(grid: pl.DataFrame, rows: Rows, where: str) -> list[str]:
    if not len(rows):
        return []
    span = f"row {rows[0] + 1}" if len(rows) == 1 else f"rows {rows[0] + 1} to {rows[-1] + 1}"
    shown = " ".join(" ".join(filter(None, grid.row(int(rows[0])))).split())[:50]
    span = counted(len(rows), "row") if "among" in where else span
    return [f"Skipped {span} {where}: {shown!r}."]


def find_table(
    grid: pl.DataFrame, source: str, header_row: int | None, notes: list[str]
) -> tuple[Names | None, int, Rows]:
    """The names, top row and data rows of the first table that is not far short of the longest."""
    empty = every = np.arange(grid.height, dtype=np.int32)
    for column in grid:
        if len(empty):
            cells = column if len(empty) == grid.height else column[empty]
            empty = empty[~matches(cells, f"[^{PADDING}]").to_numpy()]
    if not len(filled := np.delete(every, empty) if len(empty) else every):
        raise InputError(source, "is empty")
    if header_row and header_row - 1 not in filled:
        raise InputError("--header", f"is {header_row}, but that row of {source} is empty")
    used = filled[np.searchsorted(filled, (header_row or 1) - 1) :]
    survey, keep = _Survey(grid, used), np.ones(len(used), bool)
    tables: dict[int, tuple[int | None, range]] = {}  # by their first row
    for header, text, begins in survey.tables(header_row):
        start, end = survey.rows[[text[0], text[-1]]] if text else (0, -1)
        keep[start : end + 1] = False
        tables |= {int(start): (header, text)} if begins else {}
    sizes = np.array([np.count_nonzero(part) for part in np.split(keep, list(tables)[1:])])
    if not sizes.any():
        raise InputError(source, "has no rows of data under its header")
    chosen = int((sizes >= (1 if header_row else sizes.max() / 4)).argmax())
    start, end = [*tables, len(used)][chosen : chosen + 2]
    (header, text), rows = tables[start], used[start:end][keep[start:end]]
    top = int(rows[0] if header is None else used[survey.rows[header]])

    if header is None and header_row is None:
        notes.append(f"Row {top + 1} is read as data; if it holds names, give --header.")
    inner = used[~keep & (used > top) & (used < rows[-1])]
    notes += _skipped(grid, filled[filled < top], "above the header (see --header)")
    notes += _skipped(grid, inner[inner < rows[0]], "under the header")
    notes += _skipped(grid, inner[inner > rows[0]], "of text among the data")
    notes += _skipped(grid, filled[filled > rows[-1]], "below the data")
    others = [h for h, _ in list(tables.values())[chosen:] if h not in (None, header)]
    for row in used[survey.rows[others[:3]]]:
        notes.append(f"There is another table, which --header {row + 1} reads.")
    if count := int(np.count_nonzero((empty > rows[0]) & (empty < rows[-1]))):
        shift = "Without dates that shifts any season, so write NA for a missing value."
        notes.append(f"Skipped {counted(count, 'empty row')}. {shift}")
    return None if header is None else survey.joined(header, text), top, rows
