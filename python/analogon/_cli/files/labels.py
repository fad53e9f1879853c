"""Labels of classes and groups."""

import polars as pl

from analogon._cli.files.column import Column
from analogon._cli.words import counted

_MISSING = ["NA", "N/A", "n/a", "#N/A", "NaN", "nan", "<NA>", "null", "NULL"]


def read_labels(column: Column, notes: list[str], *, keep_marks: bool = False) -> pl.Series:
    """Labels as text, with null where one is missing. With `keep_marks`, NA is a label."""
    cells = column.cells
    if cells.dtype.is_nested() or cells.dtype == pl.Binary:
        column.refuse(cells.is_not_null(), "give a column of labels")
    labels = cells.cast(pl.String).str.normalize("NFC").str.replace_all("\xa0", " ")
    if not keep_marks and (marks := labels.is_in(_MISSING).fill_null(False)).any():
        mark, count = labels.filter(marks)[0], counted(int(marks.sum()), "row")
        notes.append(f"The label {mark!r} is read as missing, in {count}.")
        labels = labels.set(marks, None)
    # pandas writes the label 1 as 1.0 beside a missing one, and Excel writes true as TRUE.
    if labels.str.contains(r"^-?[0-9]+(\.0)?$").all():
        return labels.str.strip_suffix(".0")
    lower = labels.str.to_lowercase()
    return lower if lower.is_in(["true", "false"]).all() else labels
