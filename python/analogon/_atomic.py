"""Writing a file so that the old one or the new one is always whole."""

import io
import os
import secrets
import stat
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from analogon._data.errors import InputError


def sync(file: io.BufferedRandom) -> None:
    """Puts what was written on the disk, or raises if there is no room."""
    file.flush()
    os.fsync(file.fileno())


def _sync_folder(folder: Path) -> None:
    """Makes a renaming outlast a power cut. Windows and some file systems do not offer it."""
    with suppress(OSError):
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)


def _take_rights(draft: Path, old: os.stat_result) -> None:
    """Only root may give a file away, but others may keep its group."""
    if not hasattr(os, "chown"):  # on Windows the folder gives the rights
        return
    for owner, group in (-1, old.st_gid), (old.st_uid, -1):
        with suppress(OSError):
            os.chown(draft, owner, group)
    draft.chmod(stat.S_IMODE(old.st_mode))


@contextmanager
def replacing(path: str | os.PathLike[str]) -> Iterator[io.BufferedRandom]:
    """Yields a draft beside the path, which takes its place if the block succeeds."""
    target = Path(os.path.realpath(path))
    if target.exists() and not target.is_file():
        raise InputError("path", f"is {os.fspath(path)!r}, which is not a file; give a file's name")
    if not target.parent.is_dir():
        raise FileNotFoundError(f"cannot save {os.fspath(path)!r}: its folder does not exist")
    draft = target.with_name(f".{target.name[:40]}.{secrets.token_hex(6)}.tmp")
    try:
        with draft.open("x+b") as file:
            if target.exists():
                _take_rights(draft, target.stat())
            yield file
            sync(file)
        draft.replace(target)
        _sync_folder(target.parent)
    finally:
        draft.unlink(missing_ok=True)
