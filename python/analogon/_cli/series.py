"""What the four sequential verbs share: rows in time order, and the choice of columns."""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray

from analogon._cli.files.kinds import Kind
from analogon._cli.files.ordering import order_by_time
from analogon._cli.files.shapes import stack_times
from analogon._cli.files.table import Table
from analogon._cli.files.times import Times
from analogon._cli.job import Job
from analogon._cli.words import key, listed
from analogon._data.errors import InputError
from analogon._data.inputs import Floats
from analogon._data.labels import from_json
from analogon._sequential.base import SequentialModel

TARGET_NAMES = ("y", "target", "actual", "outcome", "observed", "label", "class", "value")


class Series:
    """The job's table in time order. Rows with no time are known by their place in the file."""

    def __init__(
        self,
        job: Job,
        saved: SequentialModel[Any] | None,
        time: str | None,
        *columns: Sequence[str] | str | None,
    ) -> None:
        """`columns` are the verb's options that name columns, none of which can be the time."""
        self.job, self.table = job, job.table
        self.expect(())
        if saved is not None and saved.n_rows:
            header = job.saved_header
            self.expect(map(from_json, header["names"] or ()))
            if header["clock"] is None or len(self.saved_columns) != header["columns"]:
                raise ValueError(
                    f"the model in {job.state} learnt rows with no times or columns with no names, "
                    "so a file cannot be matched to it; give another --state"
                )
        lists = [[given] if isinstance(given, str) else given or () for given in columns]
        given = [name for names in lists for name in names if name != "all"]
        stack_times(self.table, [part for name in given for part in name.split(",")])
        self._named = self.table.named(given)
        # What another option or the saved model claims is no candidate for a default.
        self._claimed = self._named + [
            name for name in self.table.names if self.as_saved(name) in self.saved_columns
        ]
        names, times = self._put_in_order(time)
        job.used.update(names)
        self._numbered = times is None and job.state is None
        self.times = times or Times.counting("row", np.arange(1, len(self.table.rows) + 1))
        job.read["rows"] = len(self.table.rows)
        job.read["time"] = " ".join(names) or None
        if times is not None and names:
            ends = [times.timestamps.instants.argmin(), times.timestamps.instants.argmax()]
            job.read["first"], job.read["last"] = times[ends].column().to_list()
        elif saved is not None and len(self.table.rows) < saved.n_rows:
            raise InputError(
                self.table.source,
                f"has no dates, and fewer rows than the {saved.n_rows:,} that "
                f"{job.state} has learnt; keep the earlier rows in it, or give it dates",
            )
        elif job.state is not None:
            job.notes.append("Without dates, --state needs the file to keep all its earlier rows.")

    def _put_in_order(self, time: str | None) -> tuple[list[str], Times | None]:
        return order_by_time(self.table, time, self._claimed)

    def expect(self, names: Iterable[Any]) -> None:
        """Takes the names of a saved model's columns, in its order."""
        self.saved_columns: dict[Any, None] = dict.fromkeys(names)
        self._saved_names = {key(name): name for name in self.saved_columns}

    def time_of(self, rows: slice) -> Any:
        """The `time=` of these rows."""
        return None if self._numbered else self.times[rows].timestamps

    def target(self, option: str | None, *kinds: Kind) -> str:
        """The column given, or one with a name such as "actual", or the only one of its kind."""
        table, used = self.table, [*self.job.used, *self._claimed]
        if option is not None:
            found = [table.column(option).name]
        else:
            choices = table.candidates(kinds, used)
            found = [name for name in choices if key(name) in TARGET_NAMES] or next(
                filter(None, (table.candidates([kind], used) for kind in kinds)), []
            )
        if len(found) > 1:
            found = [name for name in found if not _holds_remarks(table, name)] or found
        if not found:
            raise InputError(
                table.source,
                f"has no column with values to predict; it has "
                f"{listed(table.names)}. Check it, or give --target or --separator",
            )
        if len(found) > 1:
            raise ValueError(
                f"say which column of {table.source} to predict: give --target one of "
                f"{listed(found)}"
            )
        self.job.use("target", found[0])
        self.job.kept.setdefault("target", found[0])
        return found[0]

    def columns(
        self, role: str, option: Sequence[str] | None, default: Sequence[Any] = ()
    ) -> list[str]:
        """The columns listed, or else the default ones. "all" is every other column of numbers."""
        table = self.table
        if option and list(option) == ["all"] and not table.has("all"):
            names = table.candidates([Kind.NUMBER], [*self.job.used, *self._named])
        else:
            names = table.named(option or map(str, default))
            self.job.kept.setdefault("chosen", bool(option))
        self.job.use(role, names)
        return names

    def remaining(self, *kinds: Kind) -> list[str]:
        """The columns that have no role yet. An empty one counts: its values may come later."""
        if self.job.kept.get("chosen"):  # the first run left the others out on purpose
            return list(map(str, self.saved_columns))
        if not self._named:
            _keep_closes(self.table)
        names = self.table.candidates([*kinds, Kind.EMPTY], [*self.job.used])
        return list(dict.fromkeys(names + [n for n in self._claimed if n not in self.job.used]))

    def as_saved(self, name: str) -> Any:
        """A column's name in the letter case that the saved model has."""
        return name if name in self.saved_columns else self._saved_names.get(key(name), name)

    def numbers(self, names: Sequence[str]) -> dict[Any, Floats]:
        """Columns of numbers, under the names that the model is to get."""
        return {self.as_saved(name): self.table.numbers(name) for name in names}

    def known_rows(self, target: str, missing: NDArray[np.bool_], saved: Any) -> int:
        """The rows up to the last outcome. Later ones are to be predicted, and are not learnt."""
        present = np.flatnonzero(~missing)
        if not len(present) and saved is None:
            raise ValueError(f"the column {target!r} of {self.table.source} has no values")
        end = int(present[-1]) + 1 if len(present) else 0
        self.job.read["missing"] = end - len(present)
        return end

    def learnt(self, rows: int) -> None:
        """Records how many rows were new."""
        if self.job.state is not None:
            self.job.read |= {"state": str(self.job.state), "new_rows": rows}

    def frame(self, rows: slice, columns: dict[str, Any]) -> pl.DataFrame:
        """A table led by the times of those rows."""
        return dated_frame(self.times.column()[rows], columns)


def _holds_remarks(table: Table, name: str) -> bool:
    """Whether its words are mostly absent, all alike, or seldom the same twice."""
    if table.kind(name) != Kind.WORD:
        return False
    cells = table.column(name).cells
    return cells.n_unique() == 1 or 2 * max(cells.null_count(), cells.n_unique()) > len(cells)


def _keep_closes(table: Table) -> None:
    """Of a header with a row of quotes and a row of assets, keeps the closes, named by asset."""
    quotes = {name: parts for name, parts in table.levels.items() if len(parts) == 2}
    for quote in "adj close", "close":
        assets = {n: p[key(p[0]) == quote] for n, p in quotes.items() if quote in map(key, p)}
        if assets:
            pairs = zip(table.names, table.cells, strict=True)
            kept = {assets.get(n, n): cells for n, cells in pairs if n in assets or n not in quotes}
            table.hold(list(kept), list(kept.values()), table.rows)
            table.levels.clear()
            table.notes.append(f"Of each asset's columns, the {quote} is used.")
            return


def dated_frame(times: pl.Series, columns: dict[str, Any]) -> pl.DataFrame:
    """Times and then other columns, with null for NaN."""
    name = "time" if times.name in columns else times.name
    return pl.DataFrame({name: times, **columns}, nan_to_null=True)


def rows_of(columns: dict[Any, Any], rows: slice) -> dict[Any, Any] | None:
    """Those rows of each column; None if there are no columns."""
    return {name: values[rows] for name, values in columns.items()} or None
