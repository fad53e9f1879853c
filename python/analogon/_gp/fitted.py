"""A fitted process: its core model behind a lock, and its saved form.

What is saved is the rows and the tuned numbers. Loading factorises again, so it takes as long as a
fit without tuning, and no file can hold a factor that disagrees with its data.
"""

from collections.abc import Callable, Hashable, Mapping
from dataclasses import dataclass, field
from typing import Any, Self

import numpy as np

from analogon._core import Lock, gp
from analogon._data import storage
from analogon._data.inputs import Columns, Floats
from analogon._gp import lapack
from analogon._gp.priors import Function, Prior
from analogon._gp.training import Entry
from analogon._machine import thread_count
from analogon._sequential import locks
from analogon.kernels import _KINDS, Kernel

_NO_ADAPTATION: Any = ([], [], ([], [], 0, 0, (0, [], [])), (-np.inf, np.inf, False, []))


def to_json(value: Any) -> Any:
    """An argument, as a JSON value from which `from_json` makes an equivalent one."""
    if isinstance(value, Kernel):
        params = {name: to_json(part) for name, part in value.get_params(deep=False).items()}
        return {"kernel": type(value).__name__, "arguments": params}
    if callable(value):
        raise ValueError(
            f"the model holds the function {value!r}, and a saved file holds no code; pickle the "
            "model instead"
        )
    if isinstance(value, list | tuple | range):
        return [to_json(part) for part in value]
    return None if isinstance(value, float) and np.isinf(value) else np.asarray(value).tolist()


def from_json(value: Any) -> Any:
    if isinstance(value, dict):
        arguments = {name: from_json(part) for name, part in value["arguments"].items()}
        return _KINDS[value["kernel"]](**arguments)
    return tuple(map(from_json, value)) if isinstance(value, list) else value


def _with_numbers(value: Any, convert: Callable[[Any], Any]) -> Any:
    """Nested sequences, with each number converted."""
    if isinstance(value, list | tuple):
        return [_with_numbers(part, convert) for part in value]
    return convert(value)


def _finite_or_text(number: float) -> float | str:
    return number if np.isfinite(number) else repr(number)  # JSON has no infinity


def _from_text(value: Any) -> Any:
    return float(value) if isinstance(value, str) else value


@dataclass(eq=False)
class Fitted:
    """Use the core only inside `with fitted as core:`."""

    core: gp.Model
    columns: Columns
    target: Hashable | None  # the name of y
    subjects: list[Hashable]  # their labels, in the order of the core's numbers
    prior: Prior
    entries: list[Entry]
    dropped: list[Entry]
    solver: str
    inducing: Floats
    c: float
    raw: bool
    converged: bool
    own_noise: bool  # whether each row has its own
    _lock: Lock = field(init=False)
    _busy: bool = False

    def __post_init__(self) -> None:
        locks.protect(self)

    def __enter__(self) -> gp.Model:
        self._lock.__enter__()
        if self._busy:
            self._lock.__exit__()
            raise RuntimeError("a progress function cannot use the model that it is watching")
        self._busy = True
        lapack.one_thread.__enter__()
        return self.core

    def __exit__(self, *error: object) -> None:
        self._busy = False
        self._lock.__exit__()
        lapack.one_thread.__exit__()

    def snapshot(self) -> tuple[dict[str, Any], storage.Arrays]:
        """Everything but the prior's own functions."""
        with self as core:
            arrays = dict(zip(("x", "y", "basis", "noise", "subjects"), core.rows(), strict=True))
            adaptation, subjects = core.adaptation(), self.subjects
        header = {
            "format": storage.FORMAT,
            "columns": self.columns.count,
            "names": self.columns.names and list(self.columns.names),
            "facts": {
                "labels": [self.target, *subjects],
                "adaptation": _with_numbers(adaptation, _finite_or_text),
                "prior": to_json([self.prior.kind, self.prior.centre, self.prior.width]),
                "kernels": to_json([(entry.kernel, *entry.noises) for entry in self.entries]),
                "dropped": to_json([(entry.kernel, *entry.noises) for entry in self.dropped]),
                "solver": self.solver,
                "c": self.c,
                "raw": self.raw,
                "converged": self.converged,
            },
        }
        return header, {
            name: a.ravel() for name, a in (arrays | {"inducing": self.inducing}).items()
        }

    @classmethod
    def restored(
        cls,
        header: Mapping[str, Any],
        arrays: storage.Arrays,
        functions: tuple[Function, ...] = (),
        n_jobs: int | None = None,
    ) -> Self:
        """From an untrusted snapshot. The core checks every size and number."""
        storage.check_format(header)
        facts, count, names = header["facts"], header["columns"], header["names"]
        x, y, noise = arrays["x"].reshape(len(arrays["y"]), count), arrays["y"], arrays["noise"]
        columns = Columns(x.shape[1], tuple(names) if names else None)
        if names and not len(names) == len(set(names)) == columns.count:
            raise ValueError("its columns do not fit their names")
        kind, centre, width = facts["prior"]
        prior = Prior(kind, functions, tuple(map(float, centre)), tuple(map(float, width)))
        if not len(centre) == len(width) in (0, columns.count) or min(width, default=1) <= 0:
            raise ValueError("its trend does not fit its columns")
        basis = arrays["basis"].reshape(len(y), -1) if functions else prior.basis(x)
        entries, dropped = (
            [Entry(kernel, (float(own),)) for kernel, own in from_json(facts[key])]
            for key in ("kernels", "dropped")
        )
        raw, c, solver = bool(facts["raw"]), float(facts["c"]), facts["solver"]
        inducing = arrays["inducing"].reshape(-1, columns.count)
        # Formats 1 and 2 had no subjects, and learnt nothing beside the kernels and one noise.
        plain = header["format"] < 3
        codes = np.empty(0) if plain else arrays["subjects"]
        adaptation = _NO_ADAPTATION if plain else _with_numbers(facts["adaptation"], _from_text)
        target, *subjects = facts["labels"]
        if not np.array_equal(np.unique(codes), np.arange(len(set(subjects)))):
            raise ValueError("its subjects do not fit their labels")
        sample = gp.Sample(x, y, basis, noise, codes, kind)
        choices = [(entry.kernel._to_core(columns, raw), entry.noises[0]) for entry in entries]
        method = gp.Method(solver, inducing)
        with lapack.one_thread:
            core = gp.Model(
                sample, choices, method, c, raw, adaptation, False, thread_count(n_jobs), None
            )
        return cls(
            core,
            columns,
            target,
            subjects,
            prior,
            entries,
            dropped,
            solver,
            inducing,
            c,
            raw,
            bool(facts["converged"]),
            noise.size > 0,
        )

    def __reduce__(self) -> tuple[Any, ...]:
        return Fitted.restored, (*self.snapshot(), self.prior.functions)
