"""Digests of settings, of files and of whole modules. `reach.py` has those of a stage's code."""

import hashlib
import json
from collections.abc import Iterable
from functools import cache
from pathlib import Path
from typing import Any

from identity_effects.fingerprints.modules import Module, module_at, parsed

DATA_SUFFIXES = (".csv", ".mplstyle", ".yaml", ".html", ".css")


def digest(value: Any) -> str:
    return bytes_digest(json.dumps(value, sort_keys=True).encode())


def bytes_digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:16]


def file_digest(path: Path) -> str:
    with path.open("rb") as handle:
        return hashlib.file_digest(handle, "sha256").hexdigest()


def content_digest(path: Path) -> str:
    """Of all that a module does, or of any other file's bytes."""
    if path.suffix == ".py":
        return _module_digest(parsed(path, path.read_bytes()))
    return file_digest(path)[:16]


@cache
def planned_digest(path: Path) -> str:
    """`content_digest`, taken once per process so that a plan is consistent in itself."""
    return _module_digest(module_at(path)) if path.suffix == ".py" else content_digest(path)


def data_files(modules: Iterable[Path]) -> list[Path]:
    """Those that are named like one of the modules."""
    return [file for path in modules for file in _data_files(path)]


@cache
def _data_files(module: Path) -> list[Path]:
    return list(filter(Path.is_file, map(module.with_suffix, DATA_SUFFIXES)))


@cache
def _module_digest(module: Module) -> str:
    summaries = [(getattr(node, "name", ""), module.summary(node)) for node in module.statements]
    return digest(
        [
            (name, summary.digest, summary.references, summary.imports, summary.field_types)
            for name, summary in summaries
        ]
    )
