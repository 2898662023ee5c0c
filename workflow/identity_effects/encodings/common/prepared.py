"""Encodings whose vectors are costly, and so are computed by one job and stored for all cells."""

from abc import abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, ClassVar

import numpy as np

from identity_effects.core.dataset import LETTERS, Codes, Encode
from identity_effects.core.encoding import StudySettings, Supply, Use
from identity_effects.core.jobs import Job
from identity_effects.core.task import Task
from identity_effects.encodings.common.read_vectors import ReadVectors, fixed_encoder
from identity_effects.errors import InputError
from identity_effects.fingerprints.digests import digest, planned_digest
from identity_effects.store import storage


class Prepared(ReadVectors):
    """A kind writes `job_arguments` and `compute`. Transforms and checks follow in each trial."""

    needs_jobs: ClassVar[bool] = True
    packages: ClassVar[tuple[str, ...]] = ()
    """Further libraries whose versions are stored with the vectors."""

    @abstractmethod
    def job_arguments(self, task: Task) -> dict[str, Any]:
        """All that decides the vectors: JSON values, and paths, which count by their content."""

    @staticmethod
    @abstractmethod
    def compute(arguments: Mapping[str, Any], threads: int) -> Codes:
        """It runs in the job, once for all cells with the same arguments."""

    def job_resources(self, task: Task, study: StudySettings) -> dict[str, Any]:
        """Fields of its `Job`, such as `seconds` and `needs`. `compute` also gets its `inputs`."""
        return {}

    def encoder(self, symbols: Sequence[str] | None, files: Mapping[str, Path]) -> Encode:
        stored = storage.load(files["codes"], "encodings").arrays
        vectors, names = stored["vectors"].astype(np.float64), stored["symbols"]
        if missing := [symbol for symbol in symbols or () if symbol not in names]:
            raise InputError(f"encoding {self.kind}: there is no {missing[0]!r}. Leave it out.")
        wanted = np.isin(names, symbols or names)
        codes = Codes(vectors[wanted], names[wanted])
        return fixed_encoder(codes, f"{self.kind}: {wanted.sum():,} vectors.", self, self.kind)

    @classmethod
    def plan_jobs(cls, uses: Sequence[Use], study: StudySettings) -> dict[Use, Supply]:
        jobs: dict[str, Job] = {}
        supplies = {}
        for use in uses:
            assert isinstance(use.encoding, Prepared)
            job = _job(use.encoding, use.task, study)
            job = jobs.setdefault(job.name, job)
            supplies[use] = Supply({"codes": (job, job.outputs[0])}, job.settings)
        return supplies

    def stand_in(self, task: Task, study: StudySettings) -> Codes:
        labels = np.array(task.named_symbols() or LETTERS)
        shape = len(labels), self.planned_dimension(len(set(labels)))
        return Codes(np.random.default_rng(0).standard_normal(shape), labels)


def _job(encoding: Prepared, task: Task, study: StudySettings) -> Job:
    arguments = encoding.job_arguments(task)
    paths = {name: path for name, path in arguments.items() if isinstance(path, Path)}
    files = {name: _files_in(path) for name, path in paths.items()}
    contents = {
        name: digest([(str(file.relative_to(path)), planned_digest(file)) for file in files[name]])
        for name, path in paths.items()
    }
    job = Job(
        "prepare_encoding",
        encoding.kind,
        {"kind": encoding.kind, "arguments": arguments | contents},
        unkeyed={"paths": {name: str(path) for name, path in paths.items()}},
        modules=(type(encoding).__module__,),
        numbers_only=True,
        user_files=tuple(file for name in files for file in files[name]),
    )
    return replace(job, name=f"{encoding.kind}_{job.key}", **encoding.job_resources(task, study))


def _files_in(path: Path) -> list[Path]:
    return sorted(filter(Path.is_file, path.rglob("[!.]*"))) if path.is_dir() else [path]
