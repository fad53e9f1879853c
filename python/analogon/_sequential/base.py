"""The base of every sequential model: locking, `fit` and the state that is saved.

A subclass keeps its numbers in `self._core`, a C++ object that it makes when the first input shows
the columns. The core has what `def_sequential` binds: `state()`, `restore(arrays)`, its `timeline`,
`rows`, the number ever learnt, and `first_row`, the oldest still kept. It refuses a bad step or
batch before changing anything.

Combiner, shortened, is the example:

    class Combiner(SequentialModel[_core.mix.Combiner]):
        _ALGORITHM = _core.mix.Combiner.ALGORITHM

        def __init__(self, rule=None):
            super().__init__()
            self.rule = checked_rule(rule, MLPoly())

        def _settings(self):                # JSON values, every default spelled out
            return {"rule": self.rule.settings()}

        @classmethod
        def _from_settings(cls, settings):  # by default cls(**settings)
            return cls(Rule.from_settings(settings["rule"]))

        def _new_core(self, columns):
            return _core.mix.Combiner(self.rule.to_core(), columns.count)

        def _recall(self, rows):            # kept rows, to compare with periods sent again
            return self._core.recall(rows)  # (len(rows), 1 + columns): as in run's gather

        def update(self, y, forecasts, *, time=None):
            with self._lock:
                if time is None and self._core is not None and type(forecasts) is np.ndarray:
                    # The hot path goes straight to the core.
                    return self._core.update(y, row_values(forecasts, "forecasts", self._columns))
                y, row = read_number(y, "y"), read_row(forecasts, "forecasts", self._columns)
                with self._taking(row):
                    self._step(time, (y, row.values), lambda absent: ...)  # NaN rows, then the row

        def run(self, y, forecasts, *, time=None, progress=None):
            with self._recoverable():       # holds the lock
                table = read_table(forecasts, "forecasts", self._columns)
                batch = gather(read_series(y, "y"), table, time=time)
                with self._taking(table), self._running(batch, progress) as plan:
                    predictions = self._core.run(*plan.arrays, plan.watcher)
            return batch.layout.series(plan.pick(predictions), "prediction")

        def fit(self, y, forecasts, *, time=None, progress=None):
            return self._refit(lambda fresh: fresh.run(y, forecasts, time=time, progress=progress))

Hold `self._lock` in every public method. Check values with `Data.refuse` before `gather`, while row
numbers are still the user's. Keep other learnt things, such as labels, with `_facts` and
`_restore_facts`. Times are in rows.py: `self._timeline`, None until a time arrives, gives
`seasons()`, `upcoming(...)` and `times_of(rows)`; `_rows_until(time)` serves `predict(time=...)`.
`load` finds a class by its name in the package.
"""

import inspect
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from math import inf
from typing import Any, ClassVar, NoReturn, Self

from analogon._core import Lock, allocation_limit
from analogon._data import storage
from analogon._data.inputs import Columns, Data
from analogon._data.savable import Savable
from analogon._data.timeline import Timeline
from analogon._data.timestamps import restored_clock
from analogon._sequential import locks
from analogon._sequential.migration import migrated
from analogon._sequential.rows import Core, DatedRows

MAX_COLUMNS = 100_000


class SequentialModel(DatedRows[Core], Savable):
    """A model that predicts and then learns, one row at a time."""

    _ALGORITHM: ClassVar[int]  # the core's version of its cache
    _lock: Lock | locks.StandIn

    def __init__(self) -> None:
        super().__init__()
        locks.protect(self)

    # What a subclass supplies.

    def _settings(self) -> dict[str, Any]:
        raise NotImplementedError

    @classmethod
    def _from_settings(cls, settings: Mapping[str, Any]) -> Self:
        return cls(**settings)

    def _new_core(self, columns: Columns) -> Core:
        raise NotImplementedError

    def _facts(self) -> dict[str, Any]:
        """What was learnt outside the core, as JSON values.

        Here and in `_settings`, a list under the key "labels" may hold any labels.
        """
        return {}

    def _restore_facts(self, facts: Mapping[str, Any]) -> None:
        """Takes the untrusted `_facts()` of a saved model, before its core is made."""

    def _check_restored(self) -> None:
        """Raises a ValueError if the restored facts and core do not fit each other."""

    # Learning.

    @property
    def n_rows(self) -> int:
        """The rows learnt so far, absent periods included."""
        with self._lock:
            return 0 if self._core is None else int(self._core.rows)

    @contextmanager
    def _taking(self, table: Data | None) -> Iterator[None]:
        """Makes the core if there is none, and notes the columns, unless no row is then learnt."""
        before = self._core, self._columns
        rows = 0 if self._core is None else self._core.rows
        columns = Columns.after(self._columns, table) if table else self._columns or Columns(0)
        if self._core is None:
            if columns.count > MAX_COLUMNS:
                raise ValueError(f"there are {columns.count} columns; give at most {MAX_COLUMNS}")
            self._core = self._new_core(columns)
        self._columns = columns
        try:
            yield
        except MemoryError:
            self._abandon()
            raise
        finally:
            if self._core.rows == rows:
                self._core, self._columns = before

    def _abandon(self) -> None:
        """Memory ran out in the core, which may have learnt part of a row."""
        self._lock = locks.StandIn(self, _refuse_abandoned)

    @contextmanager
    def _recoverable(self) -> Iterator[None]:
        """Holds the lock for a run. If memory runs out, the model goes back to how it was.

        That takes a copy of its state, so it is done only where allocations are likely to fail:
        under a limit of the process. The copy is read at the next call, when there may be room.
        """
        with self._lock:
            new = self._core is None
            before = self._snapshot() if not new and allocation_limit() < inf else None

            def go_back(model: Self) -> None:
                model._core = model._timeline = None
                model._become(model._restored(*before) if before else model._fresh())

            try:
                yield
            except MemoryError:
                if new or before:
                    self._lock = locks.StandIn(self, go_back)
                raise

    def _refit(self, learn: Callable[[Self], object]) -> Self:
        """Becomes a fresh model that `learn` has taught, unless that raises."""
        with self._lock:
            self._check_idle()
            fresh = self._fresh()
            learn(fresh)
            self._become(fresh)
        return self

    def _become(self, other: Self) -> None:
        self.__dict__.update({**other.__dict__, "_lock": self._lock})

    def _fresh(self) -> Self:
        """A model with the same settings that has learnt nothing."""
        return self._from_settings(self._settings())

    # Saving.

    def _snapshot(self) -> tuple[dict[str, Any], storage.Arrays]:
        with self._lock:
            header: dict[str, Any] = {
                "format": storage.FORMAT,
                "model": next(c for c in type(self).__mro__ if _is_public(c)).__name__,
                "algorithm": self._ALGORITHM,
                "settings": self._settings(),
                "facts": self._facts(),
                "columns": self._columns and self._columns.count,
                "names": self._columns and self._columns.names and list(self._columns.names),
                "clock": None,
            }
            arrays = {} if self._core is None else self._core.state()
            if self._timeline is not None and "time.dates" in arrays:
                header["clock"] = list(self._timeline.clock)
        return header, arrays

    @classmethod
    def _restored(cls, header: Mapping[str, Any], arrays: storage.Arrays) -> Self:
        header, arrays = migrated(header, arrays)
        if header["algorithm"] != cls._ALGORITHM:
            # Without its cache, the core learns the kept rows again.
            arrays = {name: a for name, a in arrays.items() if not name.startswith("cache.")}
        model = cls._from_settings(header["settings"])
        model._restore_facts(header["facts"])
        if (count := header["columns"]) is not None:
            names = tuple(header["names"]) if header["names"] else None
            valid = type(count) is int and 0 <= count <= MAX_COLUMNS
            if not valid or (names and not len(names) == len(set(names)) == count):
                raise ValueError("its columns do not fit their names")
            model._columns = Columns(count, names)
            model._core = model._new_core(model._columns)
            model._core.restore(arrays)
        if (header["clock"] is not None) != ("time.dates" in arrays):
            raise ValueError("its kind of time does not fit its times")
        if header["clock"] is not None:
            if model._core is None:
                raise ValueError("it has times, but no rows")
            model._timeline = Timeline(restored_clock(header["clock"]), model._core.timeline)
        model._check_restored()
        return model

    def __reduce__(self) -> tuple[Any, ...]:
        return _unpickle, (type(self), *self._snapshot())

    def __repr__(self) -> str:
        parts = []
        for name, parameter in inspect.signature(type(self)).parameters.items():
            value = getattr(self, name, parameter.default)
            if repr(value) != repr(parameter.default):
                parts.append(f"{name}={value!r}")
        rows = f" after {self.n_rows:,} rows" if self.n_rows else ""
        return f"{type(self).__name__}({', '.join(parts)}){rows}"


def _refuse_abandoned(model: object) -> NoReturn:
    raise RuntimeError(
        "memory ran out while this model was learning a row, so it cannot go on; "
        "load a saved model or make a new one, and set max_history to bound its size"
    )


def _is_public(model_class: type) -> bool:
    return model_class.__module__.startswith("analogon.")


def _unpickle(
    model_class: type[SequentialModel[Core]], header: Mapping[str, Any], arrays: storage.Arrays
) -> SequentialModel[Core]:
    return model_class._restored(header, arrays)
