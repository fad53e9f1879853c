"""The largest files that are read. The libraries abort when memory runs out, so we ask first."""

from analogon._data.errors import InputError
from analogon._machine import free_memory

MAX_BYTES = 1_000_000_000  # of a workbook, once unpacked
MAX_CELLS = 50_000_000
MAX_SHEET_CELLS = 20_000_000  # from A1 to the farthest that holds anything
MAX_COLUMNS = 20_000


def check_size(source: str, size: int = 0, cells: int = 0, columns: int = 0) -> None:
    """Refuses too many bytes, cells or columns, and what the memory left cannot hold."""
    advice = "keep only the columns that you need, or give it in parts with --state"
    if columns > MAX_COLUMNS:
        raise InputError(source, f"has {columns:,} columns; give at most {MAX_COLUMNS:,}")
    for count, most, what in (size, MAX_BYTES, "bytes"), (cells, MAX_CELLS, "cells"):
        if count > most:
            raise InputError(source, f"has more than {most:,} {what}; {advice}")
    if (need := (3 * size + 40 * cells) / 1e6) > 1 and need > (free := free_memory() / 1e6):
        fault = f"needs about {need:,.0f} MB of memory, and {max(free, 0):,.0f} MB is left"
        raise InputError(source, f"{fault}; raise the limit, or {advice}")
