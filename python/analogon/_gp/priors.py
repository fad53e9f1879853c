"""Which set of priors a model has, and its basis functions at given rows."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from analogon._data.errors import InputError
from analogon._data.inputs import Floats
from analogon._gp.inputs import read_basis

Function = Callable[[Floats], Any]


@dataclass(frozen=True)
class Prior:
    kind: str
    functions: tuple[Function, ...] = ()
    # A linear trend is in (x - centre) / width, which keeps its columns well apart.
    centre: tuple[float, ...] = ()
    width: tuple[float, ...] = ()

    @staticmethod
    def imprecise(h: Any, trend: Any, x: Floats) -> "Prior":
        """From the arguments of `ImpreciseGP`."""
        if h is not None and trend is not None:
            raise InputError("h", "and trend are both given; give one of them")
        if h is not None:
            functions = tuple(h) if isinstance(h, Sequence) else (h,)
            if not functions or not all(map(callable, functions)):
                raise InputError(
                    "h", f"is {h!r}; give a function of X, or a list of such functions"
                )
            return Prior("functions", functions)
        if trend is None:
            return Prior("constant")
        if callable(trend):
            return Prior("trend", (trend,))
        if not isinstance(trend, str) or trend != "linear":
            raise InputError(
                "trend",
                f"is {trend!r}; give 'linear', or a function of X that returns a column for "
                "each basis function",
            )
        width = np.ptp(x, axis=0)
        return Prior("trend", (), tuple(x.mean(axis=0)), tuple(np.where(width > 0, width, 1.0)))

    def basis(self, x: Floats) -> Floats:
        """A column for each given function. The core adds the constant of the default prior."""
        if self.centre:
            return np.column_stack([np.ones(len(x)), (x - self.centre) / self.width])
        if not self.functions:
            return np.empty((len(x), 0))
        name = "h" if self.kind == "functions" else "trend"
        return np.hstack([read_basis(f(x.copy()), name, len(x)) for f in self.functions])

    def __str__(self) -> str:
        return {
            "zero": "mean 0",
            "level": "a constant mean, estimated from the data",
            "constant": "near-ignorance about a constant mean",
            "functions": "near-ignorance about the multiple of each function h",
            "trend": f"near-ignorance about a {'linear ' if self.centre else ''}trend",
        }[self.kind]
