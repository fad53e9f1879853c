"""Mixing rules, for the `rule=` argument of the sequential models.

A rule turns the experts' past losses into weights. The formulas are in docs/methods/mixing.md.
Three arguments recur:

- `discount`: each outcome keeps this fraction of the evidence before it, so 0.99 remembers about
  100 rows. The default of 1 forgets nothing.
- `gradient`: learn from the tangent of the loss at the mixture's prediction. The rule then competes
  with the best fixed blend of the experts, and not only with the best one.
- `guard`: let one outlying outcome or forecast count as one bad row, and let an expert sleep while
  its errors are over 30 times most others'. Ordinary rows are not touched.
"""

from collections.abc import Mapping
from dataclasses import asdict, dataclass, fields
from numbers import Integral, Real
from typing import Any

from analogon import _core
from analogon._data.errors import InputError

__all__ = ["BOA", "Exponential", "FixedShare", "MLPoly", "Randomized", "Ridge", "Rule"]

# The type and range of every numeric argument.
_RANGES: dict[str, tuple[type, float, float]] = {
    "rate": (float, 1e-150, 1e150),
    "bound": (float, 1e-60, 1e60),
    "share": (float, 1e-12, 1),
    "discount": (float, 0.5, 1),
    "penalty": (float, 1e-9, 1e9),
    "horizon": (int, 1, 2**53),
    "seed": (int, 0, 2**64 - 1),
}


@dataclass(frozen=True, repr=False)
class Rule:
    """What every rule shares."""

    def __post_init__(self) -> None:
        for field in fields(self):
            given = getattr(self, field.name)
            if given is not None or field.default is not None:
                object.__setattr__(self, field.name, self._checked(field.name, given))
        self.to_core()

    def _checked(self, name: str, given: Any) -> Any:
        if name not in _RANGES:
            if isinstance(given, bool):
                return given
            raise InputError(name, f"of {type(self).__name__} is {given!r}; give True or False")
        kind, least, most = _RANGES[name]
        value: Any = given
        number = isinstance(given, Integral if kind is int else Real)
        if number and not isinstance(given, bool) and least <= value <= most:
            return kind(value)
        raise InputError(
            name,
            f"of {type(self).__name__} is {given!r}; give a "
            f"{'whole ' if kind is int else ''}number from {least:g} to {most:g}",
        )

    def __repr__(self) -> str:
        changed = [f.name for f in fields(self) if getattr(self, f.name) != f.default]
        return f"{type(self).__name__}({', '.join(f'{n}={getattr(self, n)!r}' for n in changed)})"

    def settings(self) -> dict[str, Any]:
        """The rule as plain values, for a saved model."""
        return {"rule": type(self).__name__, **asdict(self)}

    @staticmethod
    def from_settings(settings: Mapping[str, Any]) -> "Rule":
        """The rule that `settings()` described."""
        rules = {rule.__name__: rule for rule in Rule.__subclasses__()}
        arguments = dict(settings)
        return rules[arguments.pop("rule")](**arguments)

    def to_core(self, loss: str = "squared", quantile: float = 0.5) -> "_core.mix.MixSettings":
        """The rule and a loss as the C++ core takes them. Raises if they do not go together."""
        arguments = {name: value for name, value in self.settings().items() if value is not None}
        arguments.setdefault("gradient", "rate" not in arguments)
        return _core.mix.MixSettings(loss=loss, quantile=quantile, **arguments)


def checked_rule(rule: object, default: Rule) -> Rule:
    """A model's `rule=` argument, or its default for None."""
    if rule is None:
        return default
    if not isinstance(rule, Rule):
        raise InputError("rule", f"is {rule!r}; give a rule such as analogon.rules.MLPoly()")
    return rule


@dataclass(frozen=True, repr=False, kw_only=True)
class Exponential(Rule):
    """Weights proportional to exp(-rate * loss so far).

    With no arguments the rate tunes itself (AdaHedge), in any units. `gradient` is on for a tuned
    rate and off for a given one, unless stated.

    `bound=B` is the rule of Györfi and Lugosi exactly: squared loss and rate 1 / (8 B^2), with no
    gradient and no guard. Forecasts are clipped to [-B, B], and an outcome past B is an error.
    """

    rate: float | None = None
    bound: float | None = None
    discount: float = 1.0
    gradient: bool | None = None
    guard: bool = True

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.bound is not None and self.gradient:
            raise InputError("bound", "of Exponential sets the whole rule; leave out gradient")


@dataclass(frozen=True, repr=False, kw_only=True)
class FixedShare(Rule):
    """Exponential weights that follow a best expert that changes over time.

    After each outcome the fraction `share` of all weight returns to the prior: about the number of
    changes per row. None uses 1 / (t + 1) after outcome t. `rate` is as in `Exponential`, and
    `discount` applies to its tuning.
    """

    share: float | None = 0.01
    rate: float | None = None
    discount: float = 1.0
    gradient: bool | None = None
    guard: bool = True

    def _checked(self, name: str, given: Any) -> Any:
        return None if name == "share" and given is None else super()._checked(name, given)


@dataclass(frozen=True, repr=False, kw_only=True)
class MLPoly(Rule):
    """Weights proportional to each expert's positive regret, at a rate of its own.

    It has nothing to tune, and gives weight 0 to experts that do not help.
    """

    discount: float = 1.0
    gradient: bool = True
    guard: bool = True


@dataclass(frozen=True, repr=False, kw_only=True)
class BOA(Rule):
    """Bernstein online aggregation: exponential weights that penalise erratic experts."""

    discount: float = 1.0
    gradient: bool = True
    guard: bool = True


@dataclass(frozen=True, repr=False, kw_only=True)
class Ridge(Rule):
    """Online ridge regression of the outcome on the forecasts, for squared loss.

    Weights sum to 1 and may be negative, so the prediction can lie outside the forecasts. `penalty`
    is the strength of the pull toward the prior, in rows. A step costs the square of the number of
    experts.
    """

    penalty: float = 10.0
    discount: float = 1.0
    guard: bool = True


@dataclass(frozen=True, repr=False, kw_only=True)
class Randomized(Rule):
    """Follows one of the N experts, with probability proportional to exp(-rate * its mistakes).

    The rate is sqrt(8 ln N / horizon), or sqrt(8 ln N / t) at step t without a horizon. A draw
    depends only on the probabilities, the seed and the row's number.
    """

    seed: int = 0
    horizon: int | None = None
