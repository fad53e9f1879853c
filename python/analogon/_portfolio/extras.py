"""What may come with each row of quotes: the return of cash, and side information."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from analogon._data.errors import REFIT, InputError, Message, Setting
from analogon._data.inputs import Columns, Data, Floats, read_row, read_series, read_table
from analogon._data.timestamps import read_timestamp

NO_EXTRAS = np.empty((0, 0))
_HIGHEST_CASH_RATE = 0.3  # a year


@dataclass(frozen=True)
class Extras:
    """Which of them a model takes. Its first input settles that."""

    cash_varies: bool = False
    sides: Columns | None = None

    def __bool__(self) -> bool:
        return self.cash_varies or self.sides is not None

    def read(
        self, cash_returns: Any, X: Any, *, first: bool, one_row: bool = False
    ) -> tuple[Extras, list[Data]]:
        """The extras that the model takes once these are learnt, and their values."""
        if cash_returns is X is None and not self:
            return self, []
        for name, given, taken in (
            ("cash_returns", cash_returns, self.cash_varies),
            ("X", X, self.sides is not None),
        ):
            if not first and taken != (given is not None):
                was = "came with" if taken else "was not given with"
                advice = "give it with every row" if taken else "leave it out"
                raise InputError(
                    name, Message(f"{was} the model's first rows; {advice}, or ", REFIT)
                )
        found, sides = [], None
        if cash_returns is not None and one_row:
            found.append(read_row(cash_returns, "cash_returns", Columns(1)))
        elif cash_returns is not None:
            found.append(read_series(cash_returns, "cash_returns"))
        if X is not None:
            known = None if first else self.sides
            found.append(read_row(X, "X", known) if one_row else read_table(X, "X", known))
            sides = Columns.after(known, found[-1])
        return Extras(cash_returns is not None, sides), found

    def name_of(self, place: int) -> str:
        """One of their columns, counted back from the last as -1, for a message."""
        if self.sides is None or -place > self.sides.count:
            return "cash_returns"
        place += self.sides.count
        return f"X's column {self.sides.names[place] if self.sides.names else place!r}"

    def facts(self) -> dict[str, Any]:
        """As plain values, for a saved model."""
        sides = self.sides and {"count": self.sides.count, "labels": list(self.sides.names or ())}
        return {"cash_varies": self.cash_varies, "sides": sides}

    @staticmethod
    def from_facts(facts: Mapping[str, Any]) -> Extras:
        """What `facts()` described."""
        if (sides := facts["sides"]) is not None:
            count, names = sides["count"], tuple(sides["labels"])
            if type(count) is not int or not len(names) == len(set(names)) in (0, count):
                raise ValueError("the columns of its X do not fit their names")
            sides = Columns(count, names or None)
        return Extras(facts["cash_varies"] is True, sides)


def check_same_time(quotes: Data, extras: list[Data]) -> None:
    """Refuses a row of a frame that carries another date than the row of quotes does."""
    for data in extras:
        if quotes.times is None or data.times is None:
            continue
        if read_timestamp(data.times[0])[0] != read_timestamp(quotes.times[0])[0]:
            raise InputError(
                data.argument,
                f"is dated {data.times[0]}, and {quotes.argument} "
                f"{quotes.times[0]}; give rows of the same date",
            )


def check_cash_rate(name: str, returns: Floats | float, periods_per_year: float) -> None:
    """Refuses returns of cash that are so high as to be yearly rates, or percentages."""
    known = np.abs(np.extract(~np.isnan(returns), returns))
    if known.size and (typical := float(known.mean())) * periods_per_year > _HIGHEST_CASH_RATE:
        fault = (
            f"is {'about ' * (known.size > 1)}{typical:.3g} a period, which is "
            f"{typical * periods_per_year:.0%} a year at {periods_per_year:.4g} periods a year. "
            f"Give the return in one period: 4% a year is {0.04 / periods_per_year:.3g}. If it is "
            "right, give "
        )
        ways = Setting("periods_per_year"), ", or pass ", Setting("max_move", np.inf)
        raise InputError(name, Message(fault, *ways, " to turn this check off"))
