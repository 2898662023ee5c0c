"""Stores the record's copy of a costly file, in the form that its job gives it."""

from pathlib import Path

from identity_effects.engine.assignment import Assignment
from identity_effects.store import record


def run(job: Assignment) -> None:
    record.read(Path(job.unkeyed["file"])).restore(job.outputs[0])
