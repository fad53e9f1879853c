"""Parquet files, with the kinds of time that pandas writes in them."""

import json
import os
import re
from typing import Any

import numpy as np
import polars as pl

from analogon._cli.files.limits import check_size
from analogon._data.errors import InputError

_UNITS = {"H": "h", "T": "m", "min": "m", "S": "s"}  # pandas' names, where NumPy's differ
_MONTHS = {"M": 1, "Q": 3, "Y": 12, "A": 12}


def _period_starts(ordinals: Any, frequency: str) -> Any:
    """pandas counts periods from 1970. A frequency such as Q-NOV or W-SAT says where they end."""
    unit, _, end = frequency.lstrip("0123456789").partition("-")
    if unit in _MONTHS:
        early = "DECNOVOCTSEPAUGJULJUNMAYAPRMARFEBJAN".index(end) // 3
        return (_MONTHS[unit] * ordinals - early).astype("M8[M]")
    if unit == "W":
        return (7 * ordinals + "SUNMONTUEWEDTHUFRISAT".index(end) // 3 - 10).astype("M8[D]")
    if unit == "B":
        return np.busday_offset(np.datetime64(0, "D"), ordinals)
    return ordinals.astype(f"M8[{_UNITS.get(unit, unit)}]")


def _plain(cells: pl.Series) -> pl.Series:
    kind: Any = cells.dtype
    if isinstance(kind, pl.Extension) and kind.ext_name() == "pandas.period":
        ordinals, frequency = cells.ext.storage(), json.loads(kind.ext_metadata() or "")["freq"]
        starts = _period_starts(ordinals.fill_null(0).to_numpy(), frequency).astype("M8[us]")
        return pl.Series(cells.name, starts).set(ordinals.is_null(), None)
    if offset := re.fullmatch(r"([+-])(\d\d):(\d\d)", getattr(kind, "time_zone", None) or ""):
        universal = cells.to_physical().cast(pl.Datetime(kind.time_unit))
        local = universal.dt.offset_by("{}{}h{}m".format(*offset.groups()).lstrip("+"))
        return local.dt.to_string("%F %T%.f") + offset[0]
    return cells.cast(pl.String) if kind in (pl.Categorical, pl.Enum, pl.Time) else cells


def read_parquet(content: bytes, source: str) -> list[pl.Series]:
    """The columns."""
    os.environ["POLARS_IGNORE_TIMEZONE_PARSE_ERROR"] = "1"  # or it panics at the zone +05:30
    try:
        lazy = pl.scan_parquet(content)
        height, width = lazy.select(pl.len()).collect().item(), len(lazy.collect_schema())
        check_size(source, cells=height * width, columns=width)
        columns = list(map(_plain, lazy.collect()))
    except (pl.exceptions.PolarsError, pl.exceptions.PanicException, OSError) as error:
        reason = str(error).partition("\n")[0]
        raise InputError(source, f"is a damaged Parquet file ({reason})") from None
    if not height * width:
        raise InputError(source, "is empty")
    return columns
