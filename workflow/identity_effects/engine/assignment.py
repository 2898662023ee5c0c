"""What a stage is told about its job."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from identity_effects.engine.fingerprints import content_digest
from identity_effects.errors import DamagedFileError, InputError
from identity_effects.files import storage


@dataclass
class Assignment:
    """See `planning.jobs.Job` for the fields that come from there."""

    rule: str
    key: str
    code: str
    settings: dict[str, Any]
    unkeyed: dict[str, Any]
    results: Path
    input_names: dict[str, str]
    output_names: list[str]
    side_output_names: list[str]
    receipt: str
    needs: dict[str, str]
    """The receipt of each job that this one reads from, and the key that it must hold."""
    watched: dict[str, str]
    """The digest of each module and user's file, as it was when the plan was made."""
    planned: float
    threads: int

    @classmethod
    def read(cls, path: Path, threads: int) -> "Assignment":
        fields = json.loads(path.read_bytes())
        return cls(**fields | {"results": Path(fields["results"]), "threads": threads})

    @property
    def inputs(self) -> dict[str, Path]:
        return {label: self.results / name for label, name in self.input_names.items()}

    @property
    def outputs(self) -> list[Path]:
        return [self.results / name for name in self.output_names]

    def confirm_inputs(self) -> None:
        """Refuse to read a result that was damaged or replaced after the plan was made."""
        for name, written in self._input_digests().items():
            path = self.results / name
            if not path.is_file() or storage.file_digest(path) != written:
                raise DamagedFileError(f"{path} is missing or damaged. Run again to remake it.")

    def confirm_unchanged(self) -> None:
        """Refuse to store, under the planned key, what other code or other data has made."""
        for name, planned in self.watched.items():
            if content_digest(Path(name)) != planned:
                raise InputError(f"{name} changed after this run began. Run again to use it.")

    def write_receipt(self) -> None:
        self.confirm_unchanged()
        self.confirm_inputs()
        names = [*self.output_names, *self.side_output_names]
        files = {name: storage.file_digest(self.results / name) for name in names}
        receipt = {"key": self.key, "files": files}
        storage.write_text(self.results / self.receipt, json.dumps(receipt, indent=1))

    def _input_digests(self) -> dict[str, str]:
        digests: dict[str, str] = {}
        for name, key in self.needs.items():
            try:
                receipt = json.loads((self.results / name).read_bytes())
            except (FileNotFoundError, ValueError):
                receipt = {}
            if receipt.get("key") != key:
                raise InputError(
                    f"{self.results / name}: this job's input is not the one planned. "
                    "Run again to remake it."
                )
            digests |= receipt["files"]
        return digests
