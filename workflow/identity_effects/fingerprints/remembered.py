"""Keeps the stages' fingerprints between runs, for as long as no byte of the package changes.

Working them out is the largest cost of a plan. They lie with the bytecode, and may be deleted.
"""

import atexit
import glob
import json
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

from identity_effects.fingerprints.digests import (
    DATA_SUFFIXES,
    bytes_digest,
    digest,
    planned_digest,
)
from identity_effects.fingerprints.modules import source_at


class Remembered:
    def __init__(self, package: Path) -> None:
        self._file = package / "__pycache__" / "fingerprints.json"
        names = glob.glob("**/*.*", root_dir=package, recursive=True)  # noqa: PTH207 (follows links)
        files = {name: package / name for name in names if name.endswith((".py", *DATA_SUFFIXES))}
        self._sources = digest(
            {name: _digest(file) for name, file in files.items() if file.is_file()}
        )
        self._values: dict[str, Any] = {}
        with suppress(OSError, ValueError, TypeError):
            values, seal = json.loads(self._file.read_bytes())
            if seal == digest([self._sources, values]):
                self._values = values
        self._stored = len(self._values)
        atexit.register(self.save)

    def value(self, name: str, work_out: Callable[[], Any]) -> Any:
        if name not in self._values:
            self._values[name] = work_out()
        return self._values[name]

    def save(self) -> None:
        """The seal also fails if two runs have written at once."""
        if len(self._values) > self._stored:
            with suppress(OSError):  # a read-only installation is only slower
                self._file.parent.mkdir(exist_ok=True)
                seal = digest([self._sources, self._values])
                self._file.write_text(json.dumps([self._values, seal]))


def _digest(file: Path) -> str:
    """Of the very bytes that this process takes its fingerprints from."""
    return bytes_digest(source_at(file)) if file.suffix == ".py" else planned_digest(file)
