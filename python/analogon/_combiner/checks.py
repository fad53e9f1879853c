"""Refuses what a Combiner cannot learn from."""

from dataclasses import replace
from typing import Any

import numpy as np

from analogon._core.mix import Combiner as Core
from analogon._data.errors import InputError
from analogon._data.inputs import (
    Data,
)


def refuse_panel(outcomes: Data, forecasts: Data, time: Any) -> None:
    """Run as one sequence, the later series of a panel would use the future of the earlier ones."""
    for data in (outcomes, forecasts):
        index = data.index
        if time is not None or index is None or index.nlevels < 2 or data.times is index:
            continue
        if not (index.droplevel(0) if data.times is None else data.times).is_unique:
            raise InputError(
                data.argument,
                "has a MultiIndex in which times repeat, as for several series; "
                "give one frame with the outcomes and the forecasts to analogon.combine_panel",
            )


def check_values(core: Core, outcomes: Data, forecasts: Data) -> None:
    """Names the first value that the rule or the loss cannot take."""
    table = np.atleast_2d(forecasts.values)
    if found := core.first_fault(np.atleast_1d(outcomes.values), table):
        row, expert, advice = found
        if expert >= 0:
            cells = replace(forecasts, values=table)
            raise cells.error(f"is {table.item(row, expert)!r}; {advice}", row, expert)
        fault = f"is {outcomes.values.item(row)!r}; {advice}"
        raise outcomes.error(fault, row) if outcomes.values.ndim else InputError("y", fault)
