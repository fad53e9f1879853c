"""Timing and reporting for every benchmark."""

import argparse
import ctypes
import re
import time
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Row:
    """One line of the table. For a time, the unit is "s" and the ratio is the peer's over ours."""

    job: str
    ours: float
    peer: str = ""
    theirs: float | None = None
    target: str = ""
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


def table(rows: Iterable[Row]) -> Iterator[str]:
    """The lines of a Markdown table, each as soon as it is measured."""
    yield "| Job | analogon | Peer | Peer's figure | Ratio | Target |"
    yield "| --- | --- | --- | --- | --- | --- |"
    for row in rows:
        ours, theirs = _figure(row.ours, row.unit), _figure(row.theirs, row.unit)
        yield f"| {row.job} | {ours} | {row.peer} | {theirs} | {_ratio(row)} | {row.target} |"


def main(rows: Callable[[Path], Iterable[Row]]) -> None:
    """Runs one module's benchmarks from the command line."""
    parser = argparse.ArgumentParser()
    parser.add_argument("data", type=Path, help="the folder of data sets")
    for line in table(rows(parser.parse_args().data)):
        print(line, flush=True)
