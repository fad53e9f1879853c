"""The file of a saved model.

It is an uncompressed .npz that `numpy.load(path, allow_pickle=False)` opens. The entry "header"
holds JSON; every other is a vector of float64 or int64. The zip comment, which ends the file, is a
mark and the SHA-256 digest of every byte before the digest.
"""

import hashlib
import io
import json
import os
import zipfile
from collections.abc import Callable, Hashable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np
from numpy.lib import format as npy
from numpy.typing import NDArray

from analogon._atomic import replacing, sync

FORMAT = 3
Arrays = dict[str, NDArray[Any]]
# A header and its entries, and a function that brings them to the next format.
Content = tuple[Mapping[str, Any], Arrays]
Migration = Callable[[Mapping[str, Any], Arrays], Content]

_MARK = b"analogon sha256 "
_DIGEST_SIZE = 64
_ZIP_START = b"PK\x03\x04"
_ZIP_END = b"PK\x05\x06"
_END_RECORD_SIZE = 22


def with_labels(header: Mapping[str, Any], convert: Callable[[Any], Hashable]) -> dict[str, Any]:
    """The header with each column name and label converted."""

    def converted(part: Mapping[str, Any], key: str) -> dict[str, Any]:
        return {**part, key: [convert(v) for v in part[key]]} if part.get(key) else {**part}

    parts = {name: converted(header[name], "labels") for name in ("settings", "facts")}
    return converted(header, "names") | parts


def _write_archive(file: io.BufferedRandom, header: Mapping[str, Any], arrays: Arrays) -> None:
    text = json.dumps(header, allow_nan=False).encode()
    with zipfile.ZipFile(file, "w") as archive:
        archive.comment = _MARK + bytes(_DIGEST_SIZE)
        for name, array in {"header": np.frombuffer(text, np.uint8), **arrays}.items():
            # A bare ZipInfo has a fixed date, so equal models give equal files.
            with archive.open(zipfile.ZipInfo(f"{name}.npy"), "w", force_zip64=True) as entry:
                np.save(entry, array, allow_pickle=False)
    file.truncate(file.tell() - _DIGEST_SIZE)
    file.seek(0)
    digest = hashlib.file_digest(file, "sha256").hexdigest()
    file.write(digest.encode())


@contextmanager
def writing(
    path: str | os.PathLike[str], header: Mapping[str, Any], arrays: Arrays
) -> Iterator[None]:
    """Puts a draft on the disk, which takes the path's place if the block succeeds."""
    with replacing(path) as file:
        _write_archive(file, header, arrays)
        sync(file)
        yield


def write(path: str | os.PathLike[str], header: Mapping[str, Any], arrays: Arrays) -> None:
    """Writes the file atomically."""
    with replacing(path) as file:
        _write_archive(file, header, arrays)


def is_saved_model(path: Path) -> bool:
    """Whether a file ends as `write` ends one."""
    with path.open("rb") as file:
        file.seek(max(path.stat().st_size - len(_MARK) - _DIGEST_SIZE, 0))
        return file.read(len(_MARK)) == _MARK


class NewerFormatError(ValueError):
    """The model was saved by a later release."""


def check_format(header: Mapping[str, Any]) -> None:
    """Refuses a format that this release does not read."""
    if type(version := header["format"]) is not int or version < 1:
        raise ValueError(f"its format is {version!r}")
    if version > FORMAT:
        raise NewerFormatError(
            f"it is in a newer format ({version}) than this release of analogon reads ({FORMAT}); "
            "upgrade analogon"
        )


def _read_entry(archive: zipfile.ZipFile, info: zipfile.ZipInfo) -> NDArray[Any]:
    """Believes no size: the array is a view of the bytes that are really there."""
    content = archive.read(info)
    stream = io.BytesIO(content)
    npy.read_magic(stream)
    shape, _, dtype = npy.read_array_header_1_0(stream)
    if dtype.str[1:] not in ("f8", "i8", "u1"):
        raise ValueError(f"its entry {info.filename!r} holds {dtype}")
    array = np.frombuffer(content, dtype, offset=stream.tell())
    if array.shape != shape:
        raise ValueError(f"its entry {info.filename!r} is not of the size that it states")
    return array.astype(dtype.newbyteorder("="), copy=False)


def _read_archive(content: bytes) -> tuple[dict[str, Any], Arrays]:
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        entries = {info.filename.removesuffix(".npy"): info for info in archive.infolist()}
        if any(info.compress_type != zipfile.ZIP_STORED for info in entries.values()):
            raise ValueError("it is compressed")
        if sum(max(info.file_size, info.compress_size) for info in entries.values()) > len(content):
            raise ValueError("its entries claim more bytes than it has")
        header = json.loads(_read_entry(archive, entries.pop("header")).tobytes())
        check_format(header)
        digest = hashlib.sha256(memoryview(content)[:-_DIGEST_SIZE]).hexdigest()
        if digest.encode() != content[-_DIGEST_SIZE:]:
            raise ValueError("its digest does not match its content")
        return header, {name: _read_entry(archive, info) for name, info in entries.items()}


def _cut_short(content: bytes) -> bool:
    end = content.rfind(_ZIP_END, -1024)
    record = content[end : end + _END_RECORD_SIZE]
    stated = end + _END_RECORD_SIZE + int.from_bytes(record[-2:], "little")
    return end < 0 or stated > len(content)


def read(path: str | os.PathLike[str]) -> tuple[dict[str, Any], Arrays]:
    """The header and arrays of a file. The ValueError for any other bytes says what is wrong."""
    with open(path, "rb") as file:
        start = file.read(64)
        if not _ZIP_START.startswith(start[:4]) and b"header.npy" not in start:
            raise ValueError("it is not a saved analogon model")
        file.seek(0)
        content = file.read()
    if not content[:-_DIGEST_SIZE].endswith(_MARK):
        if _cut_short(content):
            raise ValueError("it is cut short; restore it from a copy, or refit")
        if b"header.npy" not in content:
            raise ValueError("it is not a saved analogon model")
    try:
        return _read_archive(content)
    except (NewerFormatError, MemoryError):
        raise
    except Exception as error:  # zipfile, json and NumPy's header parser raise a dozen kinds
        raise altered(error) from None


def altered(error: Exception) -> ValueError:
    """The error for content that makes no model."""
    reason = f"it lacks {error}" if isinstance(error, KeyError) else str(error)
    reason = reason.removeprefix("the saved model was altered: ")
    return ValueError(f"it was altered or damaged ({reason}); restore it from a copy, or refit")
