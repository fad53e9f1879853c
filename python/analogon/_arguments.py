"""The types of the settings that several models take."""

import datetime as dt
from collections.abc import Hashable, Iterable, Mapping, Sequence
from typing import Protocol

import numpy as np

from analogon.experts import Grid


class FrameLike(Protocol):
    """A frame or series of pandas, polars or Arrow."""

    @property
    def shape(self) -> tuple[int, ...]: ...


Experts = str | Grid | Sequence[str | Grid]
Grids = str | Grid | Sequence[Grid]  # for a model whose presets cannot be joined
Numbers = float | Iterable[float] | None  # one or several, such as seasons or quantile levels
Names = Hashable | Iterable[Hashable]  # one column or several, or None
Limits = Iterable[float | None] | None  # the low and the high bound
Weights = Iterable[float] | Mapping[str, float] | FrameLike | None  # in order, or by name
_DatedNames = (
    Mapping[str, str]
    | Mapping[dt.date, str]
    | Mapping[dt.datetime, str]
    | Mapping[np.datetime64, str]
)
HolidaySource = str | _DatedNames | FrameLike | None
