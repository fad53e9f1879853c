"""river measures a model with `sys.getsizeof`, which cannot see into the core."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from analogon._core._sequential import Sequential
    from analogon._core.classify import RowRegressor


def core_bytes(*cores: "Sequential | RowRegressor | None") -> int:
    """The size of what these cores would save. Indexes, which are rebuilt, are left out."""
    return sum(array.nbytes for core in cores if core for array in core.state().values())
