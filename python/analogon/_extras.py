"""Optional dependencies, imported when first needed."""

from importlib import import_module
from typing import Any


class MissingExtraError(ImportError):
    """An optional dependency is not installed."""


def require(module: str, extra: str) -> Any:
    """The module, or an error with the command that installs the extra it belongs to."""
    try:
        return import_module(module)
    except ModuleNotFoundError as error:
        raise MissingExtraError(
            f"this needs {error.name}, which is not installed. "
            f'In the folder of analogon\'s source, run: pip install ".[{extra}]"',
            name=error.name,
        ) from None
