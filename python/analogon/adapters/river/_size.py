"""river measures a model with `sys.getsizeof`, which cannot see into the core."""

from typing import Any


def core_bytes(*cores: Any) -> int:
    """The size of what these cores would save. Indexes, which are rebuilt, are left out."""
    return sum(array.nbytes for core in cores if core for array in core.state().values())
