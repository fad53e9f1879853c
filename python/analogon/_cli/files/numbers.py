"""Numbers as people and spreadsheets write them: 1.234,5 and (12) and $3 and 4%."""

import re
from dataclasses import dataclass
from typing import Literal

import numpy as np
import polars as pl

from analogon._cli.files.column import Column
from analogon._data.inputs import Floats

Mark = Literal["point", "comma"]

_MISSING = r"(?i)^(#?n/?a|n\.a\.|-?nan|<na>|null|none|\\n|[-\u2013\u2014.?:]{1,3}|\*+)$"
_TRUTHS = {"true": "1", "yes": "1", "false": "0", "no": "0"}
# Not NFKC, which would make a footnote's superscript one more digit.
_TYPED = {chr(0xFEE0 + ord(plain)): plain for plain in "0123456789.,+-%"}
_TYPED |= dict.fromkeys("\u2212\u2013", "-") | dict.fromkeys("\xa0\u202f\u2009\u2019'", " ")
_MONEY = "[$€£¥₹₩₽₺₪]"
_UNIT = rf"([A-Z]{{0,2}}{_MONEY}|^[A-Z]{{3}} |[A-Za-zµ°%ł][A-Za-z/²³ł]{{0,3}}$)"


def _pattern(decimal: str, group: str) -> str:
    grouped = rf"[1-9][0-9]{{0,2}}(({group}[0-9]{{2,3}})*{group}[0-9]{{3}}|( [0-9]{{3}})+)"
    plain = rf"([0-9]+({decimal}[0-9]*)?|{decimal}[0-9]+)([eE][+-]?[0-9]+)?"
    return rf"^[+-]?({plain}|{grouped}({decimal}[0-9]*)?)$"


_PATTERNS: dict[Mark, str] = {"point": _pattern(r"\.", ","), "comma": _pattern(",", r"\.")}
_EITHER = "|".join(_PATTERNS.values())
_SCALES = {"k": 1e3, "K": 1e3, "M": 1e6, "B": 1e9}
_SCALE = r"([0-9])([kKMB])$"
_FLAG = r"([0-9]) ?(?:\*+|[(\[][a-zA-Z][)\]]| [bepr]{1,2})$"  # provisional, estimated, revised
_NINES = re.compile(r"-99+(\.9+|\.0)?|9{4,}(\.9+|\.0)?|999\.9+")
_DECIMAL_COMMAS = "Commas in numbers are read as decimal marks."
_THOUSANDS = "{} in numbers are read as standing between thousands (see --decimal)."


@dataclass(frozen=True)
class Convention:
    """What a file as a whole says of its decimal mark."""

    mark: Mark | None
    stated: bool = False  # by the user, so that no column may differ
    commas_likely: bool = False  # though no mark is certain


def is_missing(cells: pl.Series) -> pl.Series:
    """Whether each cell is empty or a usual sign for a missing value."""
    return cells.str.contains(_MISSING).fill_null(True)


def _digits_and_units(cells: pl.Series) -> tuple[pl.Series, pl.Series]:
    """The signed digits and the unit of each cell."""
    text = cells.str.replace_many(_TYPED).str.strip_prefix("<").str.replace(_FLAG, "${1}")
    text = text.str.replace(_SCALE, "${1}").str.replace(r"^\((.*)\)$|^(.*)-$", "-${1}${2}")
    digits = text.str.replace(_UNIT, "").str.strip_chars().str.replace(r"^\((.*)\)$|^- +", "-${1}")
    return digits, text.str.extract(_UNIT).str.strip_chars()


def is_number(cells: pl.Series) -> pl.Series:
    """Whether each cell is a number under either decimal mark."""
    return _digits_and_units(cells)[0].str.contains(_EITHER)


def mark_shown_by(cells: pl.Series) -> Mark | None:
    """The decimal mark of most cells that can be read in only one way."""
    digits = _digits_and_units(cells)[0]
    point, comma = (digits.str.contains(_PATTERNS[mark]) for mark in ("point", "comma"))
    points, commas = int((point & ~comma).sum()), int((comma & ~point).sum())
    return None if not points + commas else "point" if points >= commas else "comma"


def _mark_of(column: Column, digits: pl.Series, convention: Convention, notes: list[str]) -> Mark:
    if mark := (not convention.stated and mark_shown_by(digits)) or convention.mark:
        return mark
    # Three decimals throughout are how instruments write, unless the file hints otherwise.
    if convention.commas_likely or not digits.str.contains(r"\.[0-9]{3}$").all():
        doubt = "that mark could be decimal or stand between thousands"
        marked = digits.str.contains(r"[0-9][.,][0-9]")
        column.refuse(marked, f"{doubt}; give --decimal point or --decimal comma")
    elif digits.null_count() < len(digits):
        notes.append("Points in numbers are read as decimal marks (see --decimal).")
    return "point"


def _one_unit(column: Column, units: pl.Series, values: pl.Series) -> str | None:
    """The unit of the whole column. Only money may go without its sign in some cells."""
    if units.null_count() == len(units):
        return None
    unit: str = units.drop_nulls()[0]
    bare = units.is_null() & (values != 0) & (not pl.Series([unit]).str.contains(_MONEY)[0])
    if bare.sum() >= units.count():
        column.refuse(units.is_not_null(), "give a plain number, as in the other cells")
    column.refuse((units != unit) | bare, f"other cells are in {unit!r}; give all in one unit")
    return unit


def _parsed(column: Column, convention: Convention, notes: list[str]) -> pl.Series:
    cells = column.cells.set(is_missing(column.cells), None)
    if (lower := cells.str.to_lowercase()).is_in([*_TRUTHS]).all():
        return lower.replace(_TRUTHS).cast(pl.Float64)
    digits, units = _digits_and_units(cells)
    bad = ~digits.str.contains(_EITHER)
    # To call a cell such as ">100" missing would drop a value.
    column.refuse(bad & cells.str.contains(r"[1-9]"), "give a plain number")
    column.refuse(bad, "give a number, or name its text in --missing if it stands for none")
    mark = _mark_of(column, digits, convention, notes)
    advice = f"the column is read with a decimal {mark}; write all its numbers alike"
    column.refuse(~digits.str.contains(_PATTERNS[mark]), f"{advice}, or give --decimal")
    marks = {" ": "", ",": ""} if mark == "point" else {" ": "", ".": "", ",": "."}
    values = digits.str.replace_many(marks).cast(pl.Float64)
    if digits.str.contains(",", literal=True).any():
        notes.append(_DECIMAL_COMMAS if mark == "comma" else _THOUSANDS.format("Commas"))
    if mark == "comma" and digits.str.contains(".", literal=True).any():
        notes.append(_THOUSANDS.format("Points"))
    if len(flagged := cells.filter(cells.str.contains(_FLAG))):
        notes.append(f"A flag after a number, as in {flagged[0]!r}, is dropped.")
    if (scales := cells.str.replace(_FLAG, "${1}").str.extract(_SCALE, 2)).count():
        notes.append("K, M and B after a number are read as thousands, millions and billions.")
        values *= scales.replace_strict(_SCALES, default=1.0)
    if (under := cells.str.starts_with("<")).any():
        least = values.filter(~under & (values > 0)).min() or np.inf
        column.refuse(under & (values > least), "give a plain number, as smaller ones are known")
        notes.append(f"A cell such as {cells.filter(under)[0]!r} is read as half of that limit.")
        values = (values / 2).zip_with(under, values)
    if (unit := _one_unit(column, units, values)) is not None:
        percent = "Percentages are read as fractions: 5% is 0.05."
        notes.append(percent if unit == "%" else f"The unit {unit!r} is dropped from numbers.")
    return values / 100 if unit == "%" else values


def read_numbers(column: Column, convention: Convention, notes: list[str]) -> Floats:
    """The numbers of a column, with NaN where one is missing. Any other cell is an error."""
    cells, commas = column.cells, convention.mark == "comma"
    if cells.dtype == pl.String:
        # Digits with only the decimal mark are cast at once. A point among commas must fail.
        bare = cells.str.replace_many({",": ".", ".": "?"}) if commas else cells
        values = bare.cast(pl.Float64, strict=False)
        if convention.mark is None or not is_missing(cells.filter(values.is_null())).all():
            values = _parsed(column, convention, notes)
        elif commas:
            notes.append(_DECIMAL_COMMAS)
    else:
        if not (cells.dtype.is_numeric() or cells.dtype == pl.Boolean):
            column.refuse(cells.is_not_null(), "give a column of numbers")
        values = cells.cast(pl.Float64, strict=False)
    column.refuse(values.is_infinite(), "give a finite number")
    return values.to_numpy()


def code_among(values: Floats) -> float | None:
    """A value such as -999 that lies far from all the others, as a code for "missing" does."""
    for code in float(np.fmin.reduce(values)), float(np.fmax.reduce(values)):
        if _NINES.fullmatch(repr(code)):
            others = values[np.isfinite(values) & (values != code)]
            gap = np.abs(others - code).min(initial=np.inf)
            if gap > max(np.ptp(others), abs(code) / 2) if len(others) else code < -99:
                return code
    return None
