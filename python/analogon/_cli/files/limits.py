"""The largest files that are read."""

MAX_BYTES = 1_000_000_000  # of a workbook, once unpacked
MAX_CELLS = 50_000_000
MAX_SHEET_CELLS = 20_000_000  # from A1 to the farthest that holds anything
MAX_COLUMNS = 20_000


def check_bytes(size: int, source: str) -> None:
    """Refuses a file that is too long."""
    if size > MAX_BYTES:
        raise ValueError(
            f"{source} holds more than {MAX_BYTES:,} bytes; keep only the columns that you need, "
            "or give it in parts with --state"
        )


def check_sheet(rows: int, columns: int, source: str) -> None:
    """Refuses a sheet that reaches too far."""
    if rows * columns > MAX_SHEET_CELLS:
        raise ValueError(
            f"{source} has a sheet that reaches row {rows:,} and column {columns:,}, which is more "
            f"than {MAX_SHEET_CELLS:,} cells; delete any stray cell, or save the table as CSV"
        )


def check_size(cells: int, columns: int, source: str) -> None:
    """Refuses a table that is too large."""
    if columns > MAX_COLUMNS:
        raise ValueError(
            f"{source} has {columns:,} columns; give at most {MAX_COLUMNS:,}, with a row for each "
            "observation"
        )
    if cells > MAX_CELLS:
        raise ValueError(
            f"{source} has more than {MAX_CELLS:,} cells; keep only the columns that you need, or "
            "give it in parts with --state"
        )
