"""From a saved file to the model that it names."""

import os
from collections.abc import Mapping
from typing import Any

import analogon
from analogon._data import labels, storage


def _model_from(header: Mapping[str, Any], arrays: storage.Arrays) -> Any:
    try:
        name = header["model"]
        model_class = getattr(analogon, name) if name in analogon.__all__ else None
        if not (isinstance(model_class, type) and hasattr(model_class, "_restored")):
            raise ValueError(f"{name!r} is not a model")
        return model_class._restored(storage.with_labels(header, labels.from_json), arrays)
    except (
        ValueError,
        TypeError,
        LookupError,
        AttributeError,
        ArithmeticError,
        OSError,
        RecursionError,
    ) as error:
        raise storage.altered(error) from None


def load_with_header(path: str | os.PathLike[str]) -> tuple[Any, dict[str, Any]]:
    """The model in a file, and the file's header."""
    try:
        header, arrays = storage.read(path)
        return _model_from(header, arrays), header
    except ValueError as error:
        raise ValueError(f"cannot load {os.fspath(path)!r}: {error}") from None


def load(path: str | os.PathLike[str]) -> Any:
    """The model that `save` wrote. No code in the file is run.

    A file that is cut short, altered or from a newer format gets a ValueError that says which.
    """
    return load_with_header(path)[0]
