"""Stores the record's copy of a costly file, in the form that its job gives it."""

from pathlib import Path

from identity_effects.engine.assignment import Assignment
from identity_effects.store import record, storage


def run(job: Assignment) -> None:
    file = record.read(Path(job.unkeyed["file"]))
    assert file.copied
    kind, header, code = (file.copied[name] for name in ("kind", "header", "code"))
    versions = storage.merge_versions(paid["versions"] for paid in file.payments)
    storage.save(job.outputs[0], kind, file.stored.arrays, header, code, versions)
