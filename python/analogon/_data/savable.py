"""The `save` of every model."""

import os
from typing import Any

from analogon._data import labels, storage


class Savable:
    """A subclass also has the class method `_restored(header, arrays)`, which `load` calls."""

    def _snapshot(self) -> tuple[dict[str, Any], storage.Arrays]:
        raise NotImplementedError

    def _file_content(self) -> tuple[dict[str, Any], storage.Arrays]:
        header, arrays = self._snapshot()
        return storage.with_labels(header, labels.to_json), arrays

    def save(self, path: str | os.PathLike[str]) -> None:
        """Writes the model to exactly this path, atomically. `analogon.load` reads it back."""
        storage.write(path, *self._file_content())
