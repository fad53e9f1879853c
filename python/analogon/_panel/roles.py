"""Which column of a panel is what."""

from collections.abc import Sequence
from typing import Any, NamedTuple


class Roles(NamedTuple):
    ids: list[Any]
    time: Any
    target: Any
    inputs: list[Any]  # in the frame's order
    ahead: list[Any]  # those of them that are known ahead


def _listed(names: Any) -> list[Any]:
    return list(names) if isinstance(names, list | tuple) else [names]


def _check_has(columns: Sequence[Any], names: Sequence[Any], frame: str, argument: str) -> None:
    for name in names:
        if name not in columns:
            shown = ", ".join(map(repr, columns[:12])) + (", ..." if len(columns) > 12 else "")
            raise ValueError(
                f"{frame} has no column {name!r} for {argument}=; its columns are {shown}"
            )


def roles_of(
    columns: Sequence[Any],
    future: Sequence[Any] | None,
    *,
    id: Any,
    time: Any,
    target: Any,
    inputs: Any,
    past_only: Sequence[Any],
) -> Roles:
    """Checks the names against the columns of the frame and of its future."""
    ids = _listed(id)
    own = [*ids, time, target]
    if inputs is None:
        inputs = [name for name in future or () if name not in own]
    inputs = _listed(inputs)
    named = {"id": ids, "time": [time], "target": [target], "past_only": past_only}
    for argument, names in {**named, "inputs": inputs}.items():
        _check_has(columns, names, "frame", argument)
    inputs = [name for name in columns if name in inputs or name in past_only]
    if not ids or len({*own, *inputs}) < len(own) + len(inputs):
        raise ValueError(
            f"id is {id!r}, time is {time!r}, target is {target!r} and the inputs are {inputs!r}; "
            "give each its own columns"
        )
    ahead = [name for name in inputs if name not in past_only]
    if future is not None:
        _check_has(future, [time], "future", "time")
        _check_has(future, ahead, "future", "inputs")
    elif ahead:
        raise ValueError(
            f"inputs has {ahead[0]!r}, but future is missing; give a frame of the coming values, "
            "or name the column in past_only="
        )
    return Roles(ids, time, target, inputs, ahead)
