"""A Panel's settings, and which column is what."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Self

from analogon import _core
from analogon._data.errors import InputError, Message, Setting
from analogon._data.inputs import Columns, Floats
from analogon._forecaster.categories import Categories
from analogon._forecaster.model import Forecaster
from analogon._forecaster.results import places_of


def listed(names: Any) -> tuple[Any, ...]:
    """One name, several or None, as a tuple."""
    return tuple(names) if isinstance(names, list | tuple) else () if names is None else (names,)


def check_has(columns: Sequence[Any], names: Sequence[Any], frame: str, argument: str) -> None:
    """Refuses a frame that lacks a column."""
    for name in names:
        if name not in columns:
            shown = ", ".join(map(repr, columns[:12])) + (", ..." if len(columns) > 12 else "")
            raise InputError(
                frame,
                Message(
                    f"has no column {name!r} for ", Setting(argument), f"; its columns are {shown}"
                ),
            )


@dataclass(frozen=True)
class Settings:
    """`forecaster` has learnt nothing, and holds the settings of each series."""

    ids: tuple[Any, ...]
    time: Any
    target: Any
    inputs: tuple[Any, ...]  # the past-only ones included
    traits: tuple[Any, ...] | None
    absent: str
    share: bool
    errors: str
    forecaster: Forecaster

    def __post_init__(self) -> None:
        own = (*self.ids, self.time, self.target, *self.inputs)
        if not self.ids or len(set(own)) < len(own):
            raise InputError(
                "id",
                f"is {list(self.ids)!r}, time is {self.time!r}, target is {self.target!r} and "
                f"the inputs are {list(self.inputs)!r}; give each its own columns",
            )
        self.check_free(self.result_names, (*self.ids, self.time))
        if self.absent not in ("gap", "zero"):
            raise InputError("absent", f"is {self.absent!r}; give 'gap' or 'zero'")
        if self.errors not in ("warn", "raise"):
            raise InputError("errors", f"is {self.errors!r}; give 'warn' or 'raise'")
        if not isinstance(self.share, bool):
            raise InputError("share", f"is {self.share!r}; give True, False or None")
        if self.share and not can_share(self.forecaster):
            raise ValueError(
                "experts, rule and past_only need a Forecaster for each series; leave them out, "
                "or give share=False"
            )

    @staticmethod
    def check_free(results: Sequence[Any], names: Sequence[Any]) -> None:
        """Refuses a user's column with the name of one of the result's own."""
        for name in set(names).intersection(results):
            raise ValueError(f"the result has its own column {name!r}; rename that column of frame")

    @property
    def levels(self) -> tuple[float, ...]:
        """The levels of the quantiles, in the order given."""
        return self.forecaster.quantiles or ()

    @property
    def value_names(self) -> list[str]:
        """The names of the columns that hold forecasts."""
        return ["mean", *(f"q{level}" for level in self.levels)]

    @property
    def result_names(self) -> list[str]:
        """The columns that follow the ids and the time."""
        return ["ahead", *self.value_names, "error"]

    def in_given_order(self, values: Floats) -> Floats:
        """The core's means and quantiles, whose levels are sorted."""
        values[..., 1:] = values[..., 1:][..., places_of(self.levels)]
        return values

    def known_ahead(self, name: Any) -> bool:
        """Whether an input's coming values are known."""
        return name not in (self.forecaster.past_only or ())

    def check_columns(self, columns: Sequence[Any]) -> None:
        """Refuses a frame to learn from that lacks one of the named columns."""
        named = {
            "id": self.ids,
            "time": [self.time],
            "target": [self.target],
            "past_only": self.forecaster.past_only or (),
            "inputs": self.inputs,
        }
        for argument, names in named.items():
            check_has(columns, names, "frame", argument)

    def new_core(self, categories: Categories, dates: bool, traits: int) -> _core.panel.Panel:
        """Where series are kept apart, the core only holds their rows, and all of them."""
        names = ["season", "horizon", "quantiles", "bounds"]
        names += ["holidays", "max_history"] if self.share else []
        like = Forecaster(**{name: getattr(self.forecaster, name) for name in names})
        like._categories |= categories
        count = len(self.inputs)
        core = like._new_core(Columns(count), [False] * count)
        return _core.panel.Panel(core, dates, like.holidays is not None, traits)

    def described(self) -> dict[str, Any]:
        """As JSON values, with the names of columns under "labels"."""
        single = self.forecaster._settings()
        labels = [
            self.ids,
            self.time,
            self.target,
            self.inputs,
            self.traits,
            tuple(single["labels"]),
        ]
        return single | {
            "labels": labels,
            "absent": self.absent,
            "share": self.share,
            "errors": self.errors,
        }

    @classmethod
    def restored(cls, saved: Mapping[str, Any]) -> Self:
        """The settings that were `described`."""
        ids, time, target, inputs, traits, past_only = saved["labels"]
        single = Forecaster._from_settings({**saved, "labels": past_only})
        traits = None if traits is None else tuple(traits)
        options = saved["absent"], saved["share"], saved["errors"]
        return cls(tuple(ids), time, target, tuple(inputs), traits, *options, single)


def can_share(single: Forecaster) -> bool:
    """Whether the settings ask for nothing that only a series' own online experts can do."""
    return single.experts == "auto" and single.rule is None and not single.past_only
