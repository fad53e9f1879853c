"""What `gp` and `compare` share: points (x, y) from a table, and the kernel's options."""

import re
from collections.abc import Callable, Hashable, Sequence
from dataclasses import replace
from functools import partial, reduce
from operator import add, mul
from typing import Annotated, Any

import numpy as np
import polars as pl
from numpy.typing import NDArray
from typer import Option

import analogon as an
from analogon._cli.files.column import Column
from analogon._cli.files.dates import DAY, read_dates
from analogon._cli.files.kinds import Kind
from analogon._cli.files.labels import read_labels
from analogon._cli.files.numbers import Convention, read_numbers
from analogon._cli.job import Job
from analogon._cli.series import TARGET_NAMES
from analogon._cli.words import counted, key, listed
from analogon._data.errors import InputError
from analogon._data.inputs import Floats
from analogon._data.timestamps import DATES
from analogon._extras import require

_YEAR = 365.2425 * DAY
_SUBJECT_NAMES = {"subject", "subj", "id", "idnum", "patient", "participant", "person", "animal"}
_KERNELS: dict[str, tuple[str, dict[str, float]]] = {
    "matern52": ("Matern", {"nu": 2.5}),
    "matern32": ("Matern", {"nu": 1.5}),
    "matern12": ("Matern", {"nu": 0.5}),
    "squared-exponential": ("SquaredExponential", {}),
    "periodic": ("Periodic", {}),
    "linear": ("Linear", {}),
}

CurveTarget = Annotated[
    str | None, Option(metavar="COLUMN", help="The y; by default the last column of numbers.")
]
Inputs = Annotated[
    list[str] | None,
    Option(metavar="COLUMNS", help="The x; by default the other columns of numbers or dates."),
]
Subject = Annotated[
    str | None,
    Option(
        metavar="COLUMN", help="Who was measured, if several times; none takes rows as they are."
    ),
]
KernelName = Annotated[
    str | None,
    Option(
        metavar="NAME", help=f"{', '.join(_KERNELS)}; joined with + or *. The first by default."
    ),
]
Noise = Annotated[float | None, Option(metavar="VARIANCE", help="Of y; learnt by default.")]
Imprecision = Annotated[
    float | None,
    Option("--c", metavar="NUMBER", help="How imprecise the priors are."),
]
Inducing = Annotated[
    int | None, Option(metavar="N", help="Approximate with N points, for large files.")
]


def settings(
    kernel: str | None, noise: float | None, c: float | None, inducing: int | None
) -> dict[str, Any]:
    """The arguments of the model that these options give."""

    def factor(name: str) -> Any:
        if name.strip().lower() not in _KERNELS:
            raise InputError(
                "--kernel", f"is {kernel!r}; give {', '.join(_KERNELS)}, or a sum or product"
            )
        shape, arguments = _KERNELS[name.strip().lower()]
        return getattr(an.kernels, shape)(**arguments)

    given: dict[str, Any] = {} if c is None else {"c": c}
    if kernel is not None:
        given["kernel"] = reduce(
            add, (reduce(mul, map(factor, t.split("*"))) for t in kernel.split("+"))
        )
    if noise is not None:
        given |= {"noise": noise, "optimize": "kernel"}
    if inducing is not None:
        given |= {"inducing": inducing, "solver": "inducing"}
    return given


def names_subjects(name: str) -> bool:
    """Whether a column is called as one of subjects would be, such as "Subject" or "mouse_id"."""
    return key(name) in _SUBJECT_NAMES or bool(re.search(r"[_ .](?i:id)$|[a-z]I[dD]$", name))


def _holds_subjects(job: Job, name: str, groups: pl.Series | None) -> bool:
    """Its labels repeat, and it is called as subjects are or each label keeps to one group."""
    cells = job.table.column(name).cells
    count = cells.drop_nulls().n_unique()
    if names_subjects(name) or groups is None:
        return names_subjects(name) and 1 < count < cells.count()
    pairs = pl.DataFrame({"label": cells, "group": groups}).drop_nulls().n_unique()
    whole = job.table.kind(name) == Kind.WORD or not (job.table.numbers(name) % 1 > 0).any()
    return (
        whole and pairs == count and 2 * groups.drop_nulls().n_unique() <= count <= len(cells) / 2
    )


def subjects(
    job: Job, option: str | None, taken: Sequence[str], groups: pl.Series | None = None
) -> pl.Series | None:
    """Each row's subject, from the column given or found. `taken` are the target and the inputs."""
    table = job.table
    if option is not None and key(option) == "none":
        return None
    if option is None:
        used = [*job.used, *table.named(taken)]
        others = table.candidates([Kind.NUMBER, Kind.DATE], [*job.used])
        found = [
            name
            for name in table.names
            if name not in used
            and table.kind(name) in (Kind.NUMBER, Kind.WORD)
            and len(set(others) - {name}) >= 2
            and _holds_subjects(job, name, groups)
        ]
        found = list(filter(names_subjects, found)) or found
        if len(found) > 1:
            raise ValueError(
                f"say which column of {table.source} has the subjects: give --subject one of "
                f"{listed(found)}, or none"
            )
        if not found:
            return None
        option = found[0]
        job.notes.append(f"The column {option!r} is taken for the subject (see --subject).")
    column = table.column(option)
    job.use("subject", column.name)
    return read_labels(column, job.notes).alias(column.name)


def _dates(years: Floats) -> pl.Series:
    ticks = np.rint((years - 1970) * _YEAR / 1e3).astype(np.int64) * 1000
    cells = pl.Series(ticks).cast(pl.Datetime("us"))
    return cells if (ticks % DAY).any() else cells.dt.date()


def _spelled(unit: int, years: float) -> str:
    ticks = round((years - 1970) * _YEAR / unit) * unit
    return DATES.text(ticks)


class Points:
    """A target and its inputs. Dates are counted in years, so that 2020.5 is early July."""

    def __init__(self, job: Job, target: str | None, inputs: Sequence[str] | None) -> None:
        self.job, table = job, job.table
        names = table.named(inputs or ())
        self.target = self._target(target, names)
        job.use("target", self.target)
        self.inputs = names or table.candidates([Kind.NUMBER, Kind.DATE], [*job.used])
        if not self.inputs:
            raise InputError(
                table.source,
                f"has no column of numbers or dates beside {self.target!r}; it has "
                f"{listed(table.names)}. Check it, or give --inputs",
            )
        job.use("inputs", self.inputs)
        self._dated = [name for name in self.inputs if table.kind(name) == Kind.DATE]
        if self._dated:
            job.notes.append("In the kernel, dates are counted in years.")
        self.x: Floats = np.column_stack([
            self._years(table.column(name)) if name in self._dated else table.numbers(name)
            for name in self.inputs
        ])  # fmt: skip
        self.y = table.numbers(self.target)
        self.placed: NDArray[np.bool_] = np.asarray(~np.isnan(self.x).any(axis=1))

    def _target(self, option: str | None, inputs: list[str]) -> str:
        table = self.job.table
        if option is not None:
            return table.column(option).name
        choices = table.candidates([Kind.NUMBER], [*self.job.used, *inputs])
        if not choices:
            raise InputError(
                table.source,
                f"has no column of numbers for the y; it has {listed(table.names)}. "
                "Check it, or give --target or --separator",
            )
        called = [name for name in choices if key(name) in TARGET_NAMES]
        if len(choices) > 1 and not called:
            self.job.notes.append("The target is the last column of numbers (see --target).")
        return (called or choices)[-1]

    def _years(self, column: Column) -> Floats:
        present = np.flatnonzero(column.cells.is_not_null().to_numpy())
        dated = replace(column, cells=column.cells.gather(present), rows=column.rows[present])
        years = np.full(len(column.cells), np.nan)
        years[present] = (
            1970 + read_dates(dated, self.job.spelling, self.job.notes).instants / _YEAR
        )
        return years

    def skip(self, unusable: NDArray[np.bool_]) -> None:
        """Says that these rows are left out."""
        if count := int(unusable.sum()):
            first = self.job.table.rows[unusable.argmax()]
            self.job.notes.append(
                f"Left out {counted(count, 'row')} with a missing value, first row {first}."
            )

    def values_in(self, given: str, option: str, name: str) -> Floats:
        """Values of one input that an option lists with commas."""
        parts = [part.strip() for part in given.split(",")]
        column = Column(option, name, pl.Series(parts), np.arange(1, len(parts) + 1))
        try:
            dated = name in self._dated
            values = self._years(column) if dated else read_numbers(column, Convention("point"), [])
            column.refuse(np.isnan(values), "")
        except ValueError:
            example = "2024-01-31,2024-06-30" if name in self._dated else "0,2.5"
            raise InputError(
                option, f"is {given!r}; give values of {name!r} such as {example}"
            ) from None
        return values

    def named(self, x: Floats) -> dict[str, Floats]:
        """Inputs as the models take them."""
        return dict(zip(self.inputs, x.T, strict=True))

    def frame(self, x: Floats, columns: dict[str, Any]) -> pl.DataFrame:
        """A table led by the inputs, with dates as dates again."""
        lead = {}
        for name, values in self.named(x).items():
            cells = _dates(values) if name in self._dated else pl.Series(values)
            lead[f"{name} (input)" if name in columns else name] = cells
        return pl.DataFrame(lead | columns)

    def _in_whole_days(self, name: str) -> bool:
        return _dates(self.named(self.x[self.placed])[name]).dtype == pl.Date

    def spellings(self) -> dict[Hashable, Callable[[float], str]]:
        """For each input that is a date, how to write one: to the day or to the second."""
        return {
            name: partial(_spelled, DAY if self._in_whole_days(name) else 1_000_000)
            for name in self._dated
        }

    def with_dates(self, ax: Any, inputs: int = 1) -> Any:
        """Writes dates in place of years on the axes that the first one or two inputs take."""
        dates = require("matplotlib.dates", "plot")
        for name, axis in zip(self.inputs[:inputs], (ax.xaxis, ax.yaxis), strict=False):
            if name in self._dated:
                ends = _dates(axis.get_view_interval()).cast(pl.Datetime("us"))
                locator = dates.AutoDateLocator(minticks=4, maxticks=9)
                days = locator.tick_values(*ends.dt.replace_time_zone("UTC"))
                years = 1970 + days * DAY / _YEAR
                low, high = axis.get_view_interval()
                shown = (low <= years) & (years <= high)
                formatter = dates.ConciseDateFormatter(locator)
                axis.set_ticks(years[shown], formatter.format_ticks(days[shown]))
                if last := formatter.get_offset():
                    axis.set_label_text(f"{axis.get_label_text()} (to {last})")
        return ax

    def even_steps(self, count: int) -> Floats:
        """Points across the range of the one input; whole days, where that is what it has."""
        seen = self.x[self.placed, 0]
        line = np.linspace(seen.min(), seen.max(), count)
        if self._dated and self._in_whole_days(self.inputs[0]):
            line = 1970 + np.rint((line - 1970) * _YEAR / DAY) * DAY / _YEAR
        return np.unique(line)[:, np.newaxis]
