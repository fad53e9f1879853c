"""Checks of a portfolio's arguments, and weights in the kind of object that the user gave."""

from collections.abc import Hashable, Mapping, Sequence
from importlib import import_module
from numbers import Real
from typing import Any

import numpy as np

from analogon._data.errors import InputError, Message, Setting
from analogon._data.inputs import Columns, Data, Floats, read_count, read_row
from analogon._data.outputs import Layout

KINDS = ("prices", "relatives", "returns")
STYLES = (None, "dict", "pandas", "polars", "pyarrow")
NO_WEIGHTS = np.empty(0)
NO_FINALS = np.empty((0, 0))
NO_DATES = np.empty(0, np.int64)
CALENDARS = ("weekly", "monthly", "quarterly")

Fee = float | tuple[float, ...] | dict[Hashable, float]


def number(name: str, given: Any, least: float, most: float, advice: str) -> float:
    """An argument that must be a number from `least` to `most`."""
    value: Any = given
    if isinstance(given, Real) and not isinstance(given, bool) and least <= value <= most:
        return float(given)
    raise InputError(name, f"is {given!r}; give {advice}")


def flag(name: str, given: Any) -> bool:
    """An argument that must be True or False."""
    if isinstance(given, bool | np.bool_):
        return bool(given)
    raise InputError(name, f"is {given!r}; give True or False")


def checked_fee(fee: Any, name: str = "fee") -> float:
    """A proportional fee. At a half, one full trade would cost everything."""
    advice = "a fraction of the amount traded, from 0 to below 0.5: 0.001 is 0.1%"
    return number(name, fee, 0, 0.5 - 1e-9, advice)


def checked_fees(fee: Any) -> Fee:
    """One fee for all the assets, or one for each, by name or in order."""
    if not hasattr(fee, "__len__") or isinstance(fee, str):
        return checked_fee(fee)
    row = read_row(fee, "fee")
    fees = tuple(map(checked_fee, row.values.tolist()))
    if not fees:
        raise InputError("fee", "is empty; give a number, or one for each asset")
    return fees if row.names is None else dict(zip(row.names, fees, strict=True))


def each_fee(fee: Fee) -> list[float]:
    """The fees, in no particular order."""
    return [fee] if isinstance(fee, float) else list(fee.values() if isinstance(fee, dict) else fee)


def fees_for(fee: Fee, columns: Columns) -> list[float]:
    """Each asset's fee. A mapping may also name assets that the market does not have."""
    if not isinstance(fee, dict):
        return each_fee(fee) * (columns.count if isinstance(fee, float) else 1)
    names = columns.names or range(columns.count)
    if absent := [name for name in names if name not in fee]:
        raise InputError("fee", f"has nothing for the asset {absent[0]!r}; give one for each asset")
    return [fee[name] for name in names]


def fee_text(fee: Fee) -> str:
    """Such as "a fee of 0.1%"."""
    least, most = (f"{100 * end(each_fee(fee)):.3g}%" for end in (min, max))
    if not any(each_fee(fee)):
        return Message("no fee (", Setting("fee", 0), ")")
    return f"a fee of {most}" if least == most else f"fees of {least} to {most}"


def checked_rebalance(rebalance: Any) -> int | str:
    """A number of periods, or one of the calendars."""
    if not isinstance(rebalance, str):
        return read_count(rebalance, "rebalance", 1, 10**9)
    if rebalance not in CALENDARS:
        names = ", ".join(map(repr, CALENDARS))
        raise InputError("rebalance", f"is {rebalance!r}; give {names} or a number of periods")
    return rebalance


def named_quotes(unnamed: Any, *given: Any) -> tuple[str, Any]:
    """Which one of prices, relatives and returns was given, and its value."""
    kinds = [kind for kind, quotes in enumerate(given) if quotes is not None]
    if unnamed is not None or len(kinds) != 1:
        raise ValueError(
            "name exactly one of prices=, relatives= (each price over the last, such as 1.01) "
            "and returns= (such as 0.01)"
        )
    return KINDS[kinds[0]], given[kinds[0]]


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
                raise InputError("delisted", f"names {name!r}, which is not one of the assets")
            if not absent[-1, places[name]]:
                raise InputError(
                    "delisted",
                    f"names {name!r}, which is quoted in the last row; give it NaN from "
                    "the period in which it is delisted",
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


def read_amounts(given: Any, argument: str, columns: Columns, absent: float = 0.0) -> Floats:
    """A number of 0 or more for each asset. By name, an asset left out gets `absent`."""
    row, numbers = read_row(given, argument), tuple(range(columns.count))
    if row.names is not None and columns.names is None and set(row.names) <= set(numbers):
        columns = Columns(columns.count, numbers)
    if row.names is not None and columns.names:
        given = dict.fromkeys(columns.names, absent) | dict(zip(row.names, row.values, strict=True))
    row = read_row(given, argument, columns)
    table = Data(argument, row.values[np.newaxis], row.names)
    bad = table.values < 0 if np.isnan(absent) else ~(table.values >= 0)
    table.refuse(bad, "give numbers of 0 or more; there are no shorts")
    return row.values


def read_weights(given: Any, argument: str, columns: Columns) -> Floats:
    """Weights or amounts of money, scaled to sum to 1. By name, an asset left out holds nothing."""
    amounts = read_amounts(given, argument, columns)
    if not amounts.any():
        return amounts
    shares: Floats = amounts / amounts.max()  # whose sum cannot overflow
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
