"""Checks of a portfolio's arguments, and weights in the kind of object that the user gave."""

from collections.abc import Hashable, Mapping, Sequence
from importlib import import_module
from numbers import Real
from typing import Any

import numpy as np

from analogon._data.inputs import Columns, Data, Floats, read_row
from analogon._data.outputs import Layout

KINDS = ("prices", "relatives", "returns")  # in the core's order
STYLES = (None, "dict", "pandas", "polars", "pyarrow")
NO_WEIGHTS = np.empty(0)
NO_FINALS = np.empty((0, 0))


def number(name: str, given: Any, least: float, most: float, advice: str) -> float:
    """An argument that must be a number from `least` to `most`."""
    value: Any = given
    if isinstance(given, Real) and not isinstance(given, bool) and least <= value <= most:
        return float(given)
    raise ValueError(f"{name} is {given!r}; give {advice}")


def flag(name: str, given: Any) -> bool:
    """An argument that must be True or False."""
    if isinstance(given, bool | np.bool_):
        return bool(given)
    raise ValueError(f"{name} is {given!r}; give True or False")


def checked_fee(fee: Any, name: str = "fee") -> float:
    """A proportional fee. At a half, one full trade would cost everything."""
    advice = "a fraction of the amount traded, from 0 to below 0.5: 0.001 is 0.1%"
    return number(name, fee, 0, 0.5 - 1e-9, advice)


def named_quotes(unnamed: Any, *given: Any) -> tuple[int, Any]:
    """Which one of prices, relatives and returns was given, and its value."""
    kinds = [kind for kind, quotes in enumerate(given) if quotes is not None]
    if unnamed is not None or len(kinds) != 1:
        raise ValueError(
            "name exactly one of prices=, relatives= (each price over the last, such as 1.01) "
            "and returns= (such as 0.01)"
        )
    return kinds[0], given[kinds[0]]


def final_returns(delisted: Any, quotes: Floats, columns: Columns) -> Floats:
    """Each delisted asset's final return, in the period after its last quote; NaN elsewhere."""
    if delisted is None or not len(quotes):
        return NO_FINALS
    advice = "the final return as a fraction, from -1 (a total loss) up"
    absent = np.isnan(quotes)
    after_last = len(quotes) - np.logical_and.accumulate(absent[::-1], axis=0).sum(axis=0)
    periods = np.flatnonzero(~absent.all(axis=1))  # a holiday delists nothing
    if hasattr(delisted, "items"):
        places = {name: place for place, name in enumerate(columns.names or range(columns.count))}
        returns = {}
        for name, final in delisted.items():
            if name not in places:
                raise ValueError(f"delisted names {name!r}, which is not one of the assets")
            if not absent[-1, places[name]]:
                raise ValueError(
                    f"delisted names {name!r}, which is quoted in the last row; give it NaN from "
                    "the period in which it is delisted"
                )
            returns[places[name]] = number(f"delisted[{name!r}]", final, -1, 1e6, advice)
    else:
        final = number("delisted", delisted, -1, 1e6, f"{advice}, or a mapping from asset to that")
        returns = dict.fromkeys(np.flatnonzero(absent[periods[-1:]]).tolist(), final)
    finals = np.full(quotes.shape, np.nan)
    for place, final in returns.items():
        later = periods[periods >= after_last[place]]
        finals[later[0] if len(later) else after_last[place], place] = final
    return finals


def read_weights(given: Any, argument: str, columns: Columns) -> Floats:
    """Weights or amounts of money, scaled to sum to 1. By name, an asset left out holds nothing."""
    row, numbers = read_row(given, argument), tuple(range(columns.count))
    if row.names is not None and columns.names is None and set(row.names) <= set(numbers):
        columns = Columns(columns.count, numbers)
    if row.names is not None and columns.names:
        given = dict.fromkeys(columns.names, 0.0) | dict(zip(row.names, row.values, strict=True))
    row = read_row(given, argument, columns)
    table = Data(argument, row.values[np.newaxis], row.names)
    table.refuse(~(table.values >= 0), "give weights or amounts of 0 or more; there are no shorts")
    if not row.values.any():
        return row.values
    shares: Floats = row.values / row.values.max()  # whose sum cannot overflow
    return shares / float(shares.sum())


def style_of(data: Data, given: Any = None) -> str | None:
    """The kind of object in which to answer an input."""
    if data.library is not None:
        return str(data.library.__name__)
    return "dict" if isinstance(given, Mapping) else None


def by_name(values: Floats, names: Sequence[Hashable] | None, style: str | None, title: str) -> Any:
    """An array, a dict, a pandas series, or one row of another library's frame."""
    if style is None:
        return values
    labels = list(names or range(len(values)))
    if style == "dict":
        return dict(zip(labels, values.tolist(), strict=True))
    library = import_module(style)
    if style == "pandas":
        return library.Series(values, index=labels, name=title, copy=False)
    return Layout(library).table(values[np.newaxis], labels)
