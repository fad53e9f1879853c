"""Tables in which time runs across the columns."""

from collections.abc import Sequence

import numpy as np
import polars as pl

from analogon._cli.files.dates import is_clock, is_date
from analogon._cli.files.kinds import Kind
from analogon._cli.files.table import Table
from analogon._cli.words import key, listed
from analogon._data.date_patterns import MONTHS

# What the names of columns may be, and the part of each that is its time.
_ACROSS = {
    "year": r"^(?:[xy]|yr)?((?:1[89]|2[01])[0-9]{2})(?: \[.*\])?$",
    "fiscal year": r"^(fy ?[0-9]{4}|[0-9]{4}/[0-9]{2})$",
    "date": r"^((?:19|20)[0-9]{2}[01][0-9](?:[0-3][0-9])?|[3-5][0-9]{4})$",
    "month": rf"^({MONTHS})[a-z]*$",
    "quarter": r"^q([1-4])$",
    "period": r"^(?:(?:d|day|w|week|t|period)[ _]?)?([0-9]+)$",
}


def stack_times(table: Table, named: Sequence[str]) -> None:
    """Where the names of columns are times, gives each of their cells a row, with its time."""
    names = pl.Series(table.names).str.to_lowercase()
    axes = [(axis, names.str.extract(pattern)) for axis, pattern in _ACROSS.items()]
    axes += [("date", names.set(~is_date(names), None))]
    axes += [("time", names.set(~is_clock(names), None))]
    axis, times = max(axes, key=lambda found: found[1].count())
    across, beside = times.is_not_null().arg_true(), times.is_null().arg_true()
    labels = [table.names[place] for place in beside]
    asked = set(map(key, named)) & set(map(key, names[across]))
    if len(across) < 3 or asked or table.has(axis) or table.has("value"):
        return
    first, dated = table.kind(table.names[0]), bool(table.candidates([Kind.DATE], []))
    if axis in ("month", "quarter") and first == Kind.NUMBER and labels and not table.has("year"):
        labels[0] = "year"
    counts = (times.drop_nulls().cast(pl.Int64, strict=False).diff() == 1).all()
    needs = dict.fromkeys(("month", "quarter"), "year" in map(key, labels))
    needs |= {"time": dated, "period": counts and first == Kind.WORD and not dated}
    if not needs.get(axis, first != Kind.DATE):
        return
    cells, (moments, rows) = table.cells, np.indices((len(across), len(table.rows))).reshape(2, -1)
    values = pl.concat([cells[place].to_frame("") for place in across], how="vertical_relaxed")
    columns = [*(cells[place][rows] for place in beside), times[across][moments], values[""]]
    if not labels:
        labels, columns = ["row"], [pl.Series(table.rows[rows]), *columns]
    table.notes.append(f"Time runs across the columns {listed(names[across].to_list(), 2)}.")
    table.hold([*labels, axis, "value"], columns, table.rows[rows])
