"""What a stage is told about its job."""

import json
from collections.abc import Iterator
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

from identity_effects.engine.clearing import outdate
from identity_effects.engine.receipts import Receipt, read_receipt
from identity_effects.errors import DamagedFileError, InputError
from identity_effects.fingerprints.digests import bytes_digest, content_digest, file_digest
from identity_effects.store import storage


@dataclass
class Assignment:
    """See `jobs.Job` for the fields that come from there."""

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
    forced: bool
    """Whether the user asked for this job, or one above it, to be done afresh."""
    outdates: list[str]
    """The receipts that no longer hold once this job is done afresh."""
    earlier: dict[str, list[str]]
    """For a folder of work, those that hold the same work by other code, if it may be adopted."""
    planned: float
    """When the assignment was written, by the file system's clock."""
    threads: int
    verbatim: dict[str, str] = field(default_factory=dict)
    """The digest of the watched modules' bytes, which is far quicker to take than their code's."""
    adopted: list[dict[str, Any]] = field(default_factory=list)
    """The stage's notes on the adopted work in its result. They are passed on in receipts."""

    @classmethod
    def read(cls, path: Path, threads: int) -> "Assignment":
        fields = json.loads(path.read_bytes())
        fields["results"] = Path(fields["results"])
        return cls(**fields, planned=path.stat().st_mtime, threads=threads)

    @property
    def inputs(self) -> dict[str, Path]:
        return {label: self.results / name for label, name in self.input_names.items()}

    @property
    def outputs(self) -> list[Path]:
        return [self.results / name for name in self.output_names]

    def may_reuse(self, path: Path) -> bool:
        """A forced job goes on only from what this run has stored, as before a retry."""
        return not self.forced or path.stat().st_mtime > self.planned

    def outdate_what_follows(self) -> None:
        """Work that is done afresh may give other numbers under the same key."""
        outdate(self.results, self.outdates)

    def adoptions(self) -> list[dict[str, Any]]:
        """The notes on all adopted work that this job's result rests on."""
        above = [note for receipt in self._input_receipts() for note in receipt.adopted]
        return list({json.dumps(note): note for note in (*above, *self.adopted)}.values())

    def confirm_inputs(self) -> None:
        """Refuse to read a result that was damaged or replaced after the plan was made."""
        for receipt in self._input_receipts():
            for name, written in receipt.files.items():
                path = self.results / name
                if not path.is_file() or file_digest(path) != written:
                    raise DamagedFileError(f"{path} is missing or damaged. Run again to remake it.")

    def confirm_unchanged(self) -> None:
        """Refuse to store, under the planned key, what other code or other data has made."""
        for name, planned in self.watched.items():
            path, verbatim = Path(name), self.verbatim.get(name)
            if verbatim and bytes_digest(path.read_bytes()) == verbatim:
                continue
            if content_digest(path) != planned:
                raise InputError(f"{name} changed after this run began. Run again to use it.")

    def write_receipt(self) -> None:
        self.confirm_unchanged()
        self.confirm_inputs()
        names = [*self.output_names, *self.side_output_names]
        files = {name: file_digest(self.results / name) for name in names}
        # Deleted trials may come out otherwise, as on another processor.
        before = read_receipt(self.results / self.receipt) if self.rule == "train_cells" else None
        is_changed = before and before.key == self.key and before.files != files
        if is_changed and outdate(self.results, [self.receipt]):
            raise InputError(
                "trials that were lost did not repeat exactly, so the tables that held their old "
                "numbers were removed. Run again to make them from the new trials."
            )
        receipt = asdict(Receipt(self.key, files, self.adoptions(), list(self.needs)))
        storage.write_text(self.results / self.receipt, json.dumps(receipt, indent=1))

    def _input_receipts(self) -> Iterator[Receipt]:
        for name, key in self.needs.items():
            receipt = read_receipt(self.results / name)
            if not receipt or receipt.key != key:
                raise InputError(
                    f"{self.results / name}: this job's input is not the one planned. "
                    "Run again to remake it."
                )
            yield receipt
