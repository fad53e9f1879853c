"""What a verb found, and how that is printed."""

import json
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from math import floor, isfinite, log10
from typing import Any

import polars as pl
from rich.cells import cell_len

from analogon._cli.job import Job
from analogon._cli.words import counted, listed, printable

_MOST_ROWS = 60  # of a table in a summary


@dataclass(frozen=True)
class Report:
    """The parts that cost time are functions, called only if an option asks for them."""

    text: Callable[[], str]  # the summary
    data: Callable[[], dict[str, Any]]  # for --json
    table: Callable[[], pl.DataFrame]  # for --output
    plot: Callable[[], Any]  # returns matplotlib axes
    model: Any = None  # for --state
    # Whether the table and the picture are of the rows learnt in this run, and there were none.
    idle: bool = False
    partial: bool = False  # whether some series failed


def _number_format(values: Sequence[float]) -> str:
    """About five digits of the largest, and three of the spread."""
    finite = [value for value in values if value is not None and isfinite(value)]
    largest = max(map(abs, finite), default=0.0)
    if not 1e-3 <= largest < 1e15:
        return ".5g"
    spread = max(finite) - min(finite) or largest
    return f".{min(max(4 - floor(log10(largest)), 2 - floor(log10(spread)), 0), 10)}f"


def tabulated(frame: pl.DataFrame, *alike: str, run: int = _MOST_ROWS) -> str:
    """The first rows, aligned. The columns `alike` share decimals in each `run` of rows."""
    shown = frame.head(_MOST_ROWS)
    shared = [
        _number_format([v for n in alike for v in part[n]]) for part in shown.iter_slices(run)
    ]
    columns = []
    for column in shown:
        values = column.to_list()
        forms = [_number_format(values) if column.dtype.is_float() else ""] * len(values)
        if column.name in alike and column.dtype.is_float():
            forms = [shared[row // run] for row in range(len(values))]
        cells = [
            column.name,
            *("" if v is None else format(v, f) for v, f in zip(values, forms, strict=True)),
        ]
        cells = list(map(printable, cells))
        width = max(map(cell_len, cells))
        pads = [" " * (width - cell_len(cell)) for cell in cells]
        right = column.dtype.is_numeric()
        columns.append([p + c if right else c + p for c, p in zip(cells, pads, strict=True)])
    lines = ["  ".join(cells).rstrip() for cells in zip(*columns, strict=True)]
    if more := frame.height - shown.height:
        lines.append(f"and {counted(more, 'more row')}, which --output and --json give")
    return "\n".join(lines)


def paragraphs(*parts: str | None) -> str:
    """Those that are not empty."""
    return "\n\n".join(filter(None, parts))


def _reading(read: dict[str, Any]) -> Iterator[tuple[str, str]]:
    yield "Read", f"{read['file']} ({read['format']}): {counted(read['rows'], 'row')}"
    for role, value in read.items():
        if role == "time":
            span = f", {read['first']} to {read['last']}" if "first" in read else ""
            yield "Time", f"{value!r}{span}" if value else "none; rows are in the file's order"
        elif role == "target":
            missing = read.get("missing")
            yield "Target", f"{value!r}, {missing:,} missing" if missing else repr(value)
        elif role == "series":
            yield "Series", f"{value:,}"
        elif role == "season":
            yield "Season", " and ".join(map(str, value)) or "none found"
        elif role == "state":
            yield "State", f"{value}: {counted(read['new_rows'], 'new row')}"
        elif role == "group":
            yield "Group", repr(value)
        elif isinstance(value, list) and value:
            yield role.replace("_", " ").capitalize(), listed(value)


def summary(job: Job, report: Report) -> str:
    """What was read, and then what was found."""
    facts = [*_reading(job.read), *(("Note", note) for note in job.notes)]
    lines = [f"{label:<10} {text}" for label, text in facts]
    lines += ["", *report.text().split("\n")]
    return "\n".join(map(printable, lines))


def _plain(value: Any) -> Any:
    """JSON has no NaN, no infinity and no dates."""
    if isinstance(value, dict):
        return {str(name): _plain(item) for name, item in value.items()}
    if isinstance(value, list | tuple):
        return list(map(_plain, value))
    if isinstance(value, float):
        return value if isfinite(value) else None
    return value.isoformat() if hasattr(value, "isoformat") else value


def as_json(job: Job, report: Report) -> str:
    """One object."""
    return json.dumps(_plain(report.data() | {"read": job.read, "notes": job.notes}))
