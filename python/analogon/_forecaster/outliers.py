"""The rows that a Forecaster does not believe."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from analogon._core.forecast import Forecaster as Core
from analogon._data.inputs import Floats, Integers
from analogon._data.outputs import moment_name
from analogon._data.timeline import Timeline

_LISTED = 5


@dataclass(frozen=True, repr=False, eq=False)
class Outliers:
    """Rows that count as outliers. They stay in the history, and are believed if they recur.

    Attributes:
        rows: counted from the model's first, the oldest first.
        times: their times, or None for a series without.
        values: what was observed there.
    """

    rows: Integers
    times: list[Any] | None
    values: Floats

    def __len__(self) -> int:
        return len(self.rows)

    def __repr__(self) -> str:
        if not (count := len(self)):
            return "No row counts as an outlier"
        latest = [
            f"{moment_name(self.rows[at], self.times and self.times[at])} ({self.values[at]:.6g})"
            for at in range(count)[-_LISTED:]
        ]
        lead = "1 row counts as an outlier" if count == 1 else f"{count:,} rows count as outliers"
        return f"{lead}{', most recently' if count > _LISTED else ''}: {', '.join(latest)}"


def outliers_of(core: Core, timeline: Timeline | None, among: range) -> Outliers:
    """The outliers `among` those rows that the core still keeps. It reads the whole history."""
    rows = core.outliers()
    rows = rows[(among.start <= rows) & (rows < among.stop)]
    return Outliers(rows, timeline.times_of(rows) if timeline else None, core.recall(rows)[:, 0])


class LazyOutliers:
    """Finds them when first asked, so that a result costs nothing that grows with the history."""

    def __init__(self, source: Callable[[], Outliers] | Outliers) -> None:
        self._source = source

    def get(self) -> Outliers:
        """The outliers, which are found once."""
        if not isinstance(source := self._source, Outliers):
            self._source = source = source()
        return source

    def __reduce__(self) -> tuple[Any, ...]:
        return LazyOutliers, (self.get(),)
