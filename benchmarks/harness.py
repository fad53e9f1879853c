"""Timing and reporting for every benchmark."""

import argparse
import ctypes
import re
import time
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from itertools import compress
from pathlib import Path


@dataclass(frozen=True)
class Row:
    """One line of the table. For a time, the unit is "s" and the ratio is the peer's over ours."""

    job: str
    ours: float
    peer: str = ""
    theirs: float | None = None
    unit: str = "s"


def seconds(work: Callable[[], object], repeats: int = 5, calls: int = 1) -> float:
    """The wall time of one call: the least mean over `repeats` rounds of `calls` calls."""
    rounds = []
    for _ in range(repeats):
        start = time.perf_counter()
        for _ in range(calls):
            work()
        rounds.append((time.perf_counter() - start) / calls)
    return min(rounds)


def resident_bytes(field: str = "VmRSS") -> int:
    """The process's memory (Linux). "VmHWM" is its peak."""
    ctypes.CDLL(None).malloc_trim(0)  # or memory freed earlier would be used unseen
    return int(re.search(rf"{field}:\s*(\d+)", Path("/proc/self/status").read_text())[1]) * 1024


def with_peak(job: str, work: Callable[[], object]) -> Row:
    """One run, with the most memory that it added to the process."""
    before = resident_bytes()
    Path("/proc/self/clear_refs").write_text("5")  # resets the peak
    taken = seconds(work, 1)
    return Row(f"{job} (+{max(resident_bytes('VmHWM') - before, 0) / 2**20:.0f} MB)", taken)


def _figure(value: float | None, unit: str) -> str:
    if value is None:
        return ""
    if unit != "s":
        return f"{value:.5g} {unit}".strip()
    factor, name = (1, "s") if value >= 1 else (1e3, "ms") if value >= 1e-3 else (1e6, "us")
    return f"{value * factor:.3g} {name}"


def _ratio(row: Row) -> str:
    if not row.theirs or not row.ours:
        return ""
    if row.unit == "s":
        return f"{row.theirs / row.ours:.1f}x"
    return format(row.ours / row.theirs, ".3f" if row.ours < 100 * row.theirs else ".3g")


def table(rows: Iterable[Row]) -> list[str]:
    """The lines of a Markdown table, without the columns that no row has."""
    cells = [
        [row.job, _figure(row.ours, row.unit), row.peer, _figure(row.theirs, row.unit), _ratio(row)]
        for row in rows
    ]
    used = [any(column) for column in zip(*cells, strict=True)]
    lines = [["Job", "analogon", "Peer", "Peer's figure", "Ratio"], ["---"] * 5, *cells]
    return [f"| {' | '.join(compress(line, used))} |" for line in lines]


def main(rows: Callable[[Path], Iterable[Row]]) -> None:
    """Runs one module's benchmarks from the command line."""
    parser = argparse.ArgumentParser()
    parser.add_argument("data", type=Path, help="the folder of data sets")
    for line in table(rows(parser.parse_args().data)):
        print(line, flush=True)
