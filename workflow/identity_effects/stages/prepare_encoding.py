"""Stores the vectors of an encoding that computes them once for all cells."""

from pathlib import Path

from identity_effects.core import registry
from identity_effects.encodings.common.prepared import Prepared
from identity_effects.engine.assignment import Assignment
from identity_effects.store import storage


def run(job: Assignment) -> None:
    encoding = registry.encoding(job.settings["kind"])
    assert issubclass(encoding, Prepared)
    paths = {name: Path(path) for name, path in job.unkeyed["paths"].items()} | dict(job.inputs)
    codes = encoding.compute(job.settings["arguments"] | paths, job.threads)
    arrays = {"vectors": codes.vectors, "symbols": codes.symbols}
    versions = storage.library_versions(*encoding.packages)
    storage.save(job.outputs[0], "encodings", arrays, job.settings, job.code, versions)
