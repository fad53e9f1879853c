"""Covariance functions for the Gaussian processes. Combine them with `+` and `*`.

A number left out is taken from the data. A number given is where tuning starts, unless `fixed=`
names it or the model has `optimize=False`. `length` is one number for all inputs, or one for each;
left out, each input gets its own. `inputs=` picks the columns of X that a kernel reads, by position
or by name.
"""

from __future__ import annotations

from collections.abc import Hashable, Iterator, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, fields, replace
from math import nan
from numbers import Integral, Real
from typing import Any, ClassVar, Self

import numpy as np

from analogon._core import gp as _core
from analogon._data.errors import InputError
from analogon._data.inputs import Columns, Floats
from analogon._gp.inputs import read_inputs

__all__ = ["Kernel", "Linear", "Matern", "Periodic", "Product", "SquaredExponential", "Sum"]

_Numbers = float | Sequence[float] | Floats | None
_MOST_PARTS = 16
_TUNED = ("variance", "length", "period")


@dataclass(repr=False)
class Kernel:
    """The base of all kernels. scikit-learn can search their numbers, as `kernel__length`."""

    def __post_init__(self) -> None:
        self._check()

    def __add__(self, other: Kernel) -> Sum:
        return Sum(self, other)

    def __mul__(self, other: Kernel) -> Product:
        return Product(self, other)

    def __call__(self, X: Any, Z: Any = None) -> Floats:
        """The matrix of k(x, z) for the rows of X and of Z, or of X twice. Needs every number."""
        left = read_inputs(X, "X")
        columns = Columns.after(None, left)
        right = left if Z is None else read_inputs(Z, "Z", columns)
        return self._to_core(columns, raw=True).matrix(left.values, right.values)

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        """The arguments, and if `deep` those of its parts."""
        params = {field.name: getattr(self, field.name) for field in fields(self)}
        for name, part in list(params.items()):
            if deep and isinstance(part, Kernel):
                params |= {f"{name}__{key}": value for key, value in part.get_params().items()}
        return params

    def set_params(self, **params: Any) -> Self:
        """Changes arguments in place."""
        for key, value in params.items():
            if key not in self.get_params():
                raise ValueError(f"{self!r} has no {key!r}; give one of {[*self.get_params()]}")
            name, _, inner = key.partition("__")
            if inner:
                getattr(self, name).set_params(**{inner: value})
            else:
                replace(self, **{name: value})  # checks it
                setattr(self, name, value)
        return self

    def _check(self) -> None:
        raise NotImplementedError

    def _factors(self) -> list[_Factor]:
        raise NotImplementedError

    def _terms(self, first: int) -> list[list[int]]:
        """The kernel as a sum of products of its factors, which are numbered from `first`."""
        raise NotImplementedError

    def _with(self, numbers: Iterator[dict[str, Any]]) -> Kernel:
        """A copy with the core's numbers, which come factor by factor."""
        raise NotImplementedError

    def _to_core(self, columns: Columns, raw: bool) -> _core.Kernel:
        return _core.Kernel([f._describe(columns, raw) for f in self._factors()], self._terms(0))

    def _form(self, columns: Columns, raw: bool) -> str:
        """What tuning leaves as it is. Kernels of one form are tuned to the same numbers."""
        factors = [factor._describe(columns, raw) for factor in self._factors()]
        held = [f | {n: np.size(f[n]) for n in _TUNED if not f[f"hold_{n}"]} for f in factors]
        return repr((held, self._terms(0)))


def _listed(value: Any) -> list[Any]:
    return list(np.ravel(np.array(value, object)))


@dataclass(repr=False)
class _Factor(Kernel):
    _: KW_ONLY
    inputs: int | str | Sequence[Hashable] | None = None
    fixed: str | Sequence[str] = ()

    _NUMBERS: ClassVar[tuple[str, ...]] = ("variance", "length")

    def _shape(self) -> str:
        """Its name in the core."""
        raise NotImplementedError

    def _check(self) -> None:
        for name in self._NUMBERS:
            if (given := getattr(self, name)) is None:
                continue
            several, least = name in ("length", "origin"), -1e100 if name == "origin" else 1e-250
            values = _listed(given) if several else [given]
            if not values or not all(
                isinstance(v, Real) and least <= float(v) <= 1e250 for v in values
            ):
                raise InputError(
                    name,
                    f"is {given!r}; give a {'finite' if least < 0 else 'positive'} number"
                    f"{', or one for each input' if several else ''}, or None to fit it",
                )
        for name in _listed(self.fixed):
            if name not in self._NUMBERS or getattr(self, name) is None:
                raise InputError(
                    "fixed", f"names {name!r}; name only those of {self._NUMBERS} that you give"
                )

    def _factors(self) -> list[_Factor]:
        return [self]

    def _terms(self, first: int) -> list[list[int]]:
        return [[first]]

    def _positions(self, columns: Columns) -> list[int]:
        if self.inputs is None:
            return list(range(columns.count))
        positions = []
        for wanted in _listed(self.inputs):
            if isinstance(wanted, Integral) and 0 <= int(wanted) < columns.count:
                positions.append(int(wanted))
            elif wanted in (columns.names or ()):
                positions.append((columns.names or ()).index(wanted))
            else:
                names = f", or one of {list(columns.names)}" if columns.names else ""
                raise ValueError(
                    f"the kernel reads the input {wanted!r}; give a position from 0 to "
                    f"{columns.count - 1}{names}"
                )
        return positions

    def _describe(self, columns: Columns, raw: bool) -> dict[str, Any]:
        self._check()
        inputs, given = self._positions(columns), self.get_params()
        return {
            "shape": self._shape(),
            "inputs": inputs,
            "variance": given["variance"] or nan,
            "length": [nan] * len(inputs) if given["length"] is None else _listed(given["length"]),
            "period": given.get("period") or nan,
            "origin": [],
            **{f"hold_{n}": n in _listed(self.fixed) for n in _TUNED},
        }

    def _with(self, numbers: Iterator[dict[str, Any]]) -> Kernel:
        found = next(numbers)
        values = {name: np.ravel(found[name]).tolist() for name in self._NUMBERS}
        changes: dict[str, Any] = {n: v[0] if len(v) == 1 else tuple(v) for n, v in values.items()}
        return replace(self, **changes)

    def __repr__(self) -> str:
        def shown(name: str, value: Any) -> str:
            if name not in self._NUMBERS:
                return repr(value)
            text = ", ".join(f"{v:.{10 if name == 'origin' else 4}g}" for v in _listed(value))
            return f"({text})" if np.ndim(value) else text

        params = self.get_params()
        order = [name for name in params if name not in ("inputs", "fixed")] + ["inputs", "fixed"]
        given = [name for name in order if params[name] is not None and np.size(params[name])]
        return f"{type(self).__name__}({', '.join(f'{n}={shown(n, params[n])}' for n in given)})"


@dataclass(repr=False)
class SquaredExponential(_Factor):
    """variance * exp(-r^2 / 2), where r is the distance in lengths. For very smooth curves."""

    variance: float | None = None
    length: _Numbers = None

    def _shape(self) -> str:
        return "squared_exponential"


@dataclass(repr=False)
class Matern(_Factor):
    """Curves with no derivative (nu=0.5), one (1.5) or two (2.5).

    With t = sqrt(2 nu) r, it is variance * exp(-t) times 1, 1 + t or 1 + t + t^2 / 3. On one input
    it is solved exactly in time proportional to the number of rows.
    """

    variance: float | None = None
    length: _Numbers = None
    nu: float = 2.5

    def _check(self) -> None:
        super()._check()
        if not isinstance(self.nu, Real) or self.nu not in (0.5, 1.5, 2.5):
            raise InputError("nu", f"is {self.nu!r}; give 0.5, 1.5 or 2.5")

    def _shape(self) -> str:
        return f"matern{int(2 * self.nu)}2"


@dataclass(repr=False)
class Periodic(_Factor):
    """variance * exp(-2 sum_j sin^2(pi (x_j - z_j) / period) / length_j^2); length is unitless."""

    variance: float | None = None
    length: _Numbers = None
    period: float | None = None

    _NUMBERS = ("variance", "length", "period")

    def _shape(self) -> str:
        return "periodic"


@dataclass(repr=False)
class Linear(_Factor):
    """variance * sum_j (x_j - origin_j) (z_j - origin_j) / length_j^2.

    Given a variance and no length, the length is 1. The origin is not tuned: left out, it is the
    centre of the data, or 0 under `units="raw"`.
    """

    variance: float | None = None
    length: _Numbers = None
    origin: _Numbers = None

    _NUMBERS = ("variance", "length", "origin")

    def _shape(self) -> str:
        return "linear"

    def _describe(self, columns: Columns, raw: bool) -> dict[str, Any]:
        described = super()._describe(columns, raw)
        origin = _listed((0.0 if raw else nan) if self.origin is None else self.origin)
        described["origin"] = origin * len(described["inputs"]) if len(origin) == 1 else origin
        if self.variance is not None and self.length is None:
            described |= {"length": [1.0], "hold_length": True}
        return described


@dataclass(repr=False)
class _Pair(Kernel):
    left: Kernel
    right: Kernel

    def _check(self) -> None:
        for part in (self.left, self.right):
            if not isinstance(part, Kernel):
                raise ValueError(
                    f"a part of the kernel is {part!r}; combine kernels from analogon.kernels, "
                    "and scale one through its variance"
                )
        if (count := len(self._factors())) > _MOST_PARTS:
            raise ValueError(f"the kernel has {count} parts; give at most {_MOST_PARTS}")

    def _factors(self) -> list[_Factor]:
        return self.left._factors() + self.right._factors()

    def _sides(self, first: int) -> tuple[list[list[int]], list[list[int]]]:
        return self.left._terms(first), self.right._terms(first + len(self.left._factors()))

    def _with(self, numbers: Iterator[dict[str, Any]]) -> Kernel:
        return type(self)(self.left._with(numbers), self.right._with(numbers))


class Sum(_Pair):
    """left + right: independent curves added together."""

    def _terms(self, first: int) -> list[list[int]]:
        left, right = self._sides(first)
        return left + right

    def __repr__(self) -> str:
        return f"{self.left!r} + {self.right!r}"


class Product(_Pair):
    """left * right: points are alike only if both kernels say so."""

    def _terms(self, first: int) -> list[list[int]]:
        left, right = self._sides(first)
        return [a + b for a in left for b in right]

    def __repr__(self) -> str:
        return " * ".join(
            f"({k!r})" if isinstance(k, Sum) else repr(k) for k in (self.left, self.right)
        )


_KINDS: Mapping[str, type[Kernel]] = {
    kind.__name__: kind for kind in (SquaredExponential, Matern, Periodic, Linear, Sum, Product)
}
