"""Stored files: written whole or not at all, and never read when damaged.

An HDF5 file is assembled in memory, so the library never asks the file system for a lock. Its
user block, which HDF5 readers skip, holds the SHA-256 of the rest.
"""

import hashlib
import io
import json
import os
import uuid
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache
from importlib import metadata
from pathlib import Path
from typing import Any

import numpy as np

from identity_effects.errors import DamagedFileError, InputError

FORMAT_VERSION = 2
SEAL_PREFIX = b"identity-effects sha256 "
_USER_BLOCK = 512
_COMPRESS_FROM_BYTES = 16_384


@dataclass(frozen=True)
class Stored:
    arrays: dict[str, np.ndarray]
    settings: dict[str, Any]
    code: str
    versions: dict[str, str]


@contextmanager
def replacing(path: Path, durable: bool = True) -> Iterator[Path]:
    """Yield a temporary name that becomes `path` if the block succeeds. `durable` flushes it."""
    path.parent.mkdir(parents=True, exist_ok=True)
    temporary = path.with_name(f".{uuid.uuid4().hex[:12]}.tmp{path.suffix}")
    try:
        yield temporary
        if durable:
            with temporary.open("rb+") as handle:
                os.fsync(handle.fileno())
        temporary.replace(path)
    except OSError as error:
        if error.errno and error.filename in (None, str(temporary)):
            error.filename = str(path)
        raise
    finally:
        temporary.unlink(missing_ok=True)


def remove_temporaries(folder: Path) -> None:
    """Those that killed writers have left. Nothing may be writing in the folder."""
    for path in folder.rglob(f".{'[0-9a-f]' * 12}.tmp*"):
        path.unlink(missing_ok=True)


def write_text(path: Path, text: str, durable: bool = True) -> None:
    with replacing(path, durable) as temporary:
        temporary.write_text(text, encoding="utf-8", newline="")


@cache
def library_versions(*optional: str) -> dict[str, str]:
    names = (
        "numpy",
        "scipy",
        "pandas",
        "h5py",
        "matplotlib",
        "tensorflow",
        "keras",
        "scikit-learn",
        *optional,
    )
    versions = {}
    for name in names:
        try:
            versions[name] = metadata.version(name)
        except metadata.PackageNotFoundError:  # such as a build named tensorflow-cpu
            versions[name] = "unknown"
    return versions


def merge_versions(all_versions: Iterable[Mapping[str, str]]) -> dict[str, str]:
    """For results that were made at different times: "2.22.0 and 2.23.0"."""
    found: dict[str, set[str]] = {}
    for versions in all_versions:
        for name, version in versions.items():
            found.setdefault(name, set()).update(version.split(" and "))
    return {name: " and ".join(sorted(distinct)) for name, distinct in found.items()}


def save(
    path: Path,
    kind: str,
    arrays: Mapping[str, np.ndarray],
    settings: Mapping[str, Any],
    code: str = "",
    versions: Mapping[str, str] | None = None,
    compress: bool = True,
    tightly: bool = False,
) -> None:
    """Store arrays, with what made them. A slash in an array's name makes a group.

    `versions` are those of the libraries, if not all of the arrays were made just now. `tightly`
    compresses text too, and sorts numbers' bytes by their place, which pays where few repeat.
    """
    import h5py

    buffer = io.BytesIO()
    with h5py.File(buffer, "w", userblock_size=_USER_BLOCK) as file:
        file.attrs["kind"] = kind
        file.attrs["format_version"] = FORMAT_VERSION
        file.attrs["settings"] = json.dumps(settings, sort_keys=True)
        file.attrs["code"] = code
        file.attrs["versions"] = json.dumps(versions or library_versions())
        for name, array in arrays.items():
            if tightly and array.dtype.kind == "U":  # text of varying length is not compressed
                text = np.char.encode(array, "utf-8")
                array = text.view(h5py.string_dtype("utf-8", text.itemsize))
            if array.dtype.kind in "UO":
                file.create_dataset(name, data=array.astype(object), dtype=h5py.string_dtype())
            elif compress and array.nbytes >= _COMPRESS_FROM_BYTES:
                options = {"compression": "gzip", "compression_opts": 1, "shuffle": tightly}
                file.create_dataset(name, data=array, **options)
            else:
                file.create_dataset(name, data=array)
    body = buffer.getvalue()[_USER_BLOCK:]
    with replacing(path) as temporary:
        temporary.write_bytes(_seal(body) + body)


def load(path: Path, kind: str) -> Stored:
    import h5py

    content = path.read_bytes()
    if content[:_USER_BLOCK] != _seal(content[_USER_BLOCK:]):
        raise DamagedFileError(
            f"{path} is damaged: its checksum does not match. Run the workflow again to remake it."
        )
    arrays: dict[str, np.ndarray] = {}

    def read(name: str, node: Any) -> None:
        if isinstance(node, h5py.Dataset):
            is_text = h5py.check_string_dtype(node.dtype)
            arrays[name] = np.array(node.asstr()[()], dtype=str) if is_text else node[()]

    with h5py.File(io.BytesIO(content), "r") as file:
        if file.attrs["format_version"] > FORMAT_VERSION:
            raise InputError(
                f"{path} has format version {file.attrs['format_version']}, and this release reads "
                f"up to {FORMAT_VERSION}. Upgrade identity-effects."
            )
        if file.attrs["kind"] != kind:
            raise InputError(f"{path} holds {file.attrs['kind']}; name a file that holds {kind}.")
        file.visititems(read)
        settings, versions = (json.loads(file.attrs[name]) for name in ("settings", "versions"))
        return Stored(arrays, settings, file.attrs["code"], versions)


def _seal(body: bytes) -> bytes:
    return (SEAL_PREFIX + hashlib.sha256(body).hexdigest().encode()).ljust(_USER_BLOCK, b"\0")
