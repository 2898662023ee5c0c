"""Which of a plan's jobs are due, and what each is told."""

import json
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping
from functools import cache, cached_property
from pathlib import Path

from identity_effects.core.jobs import Job, reachable, with_needs
from identity_effects.engine.clearing import STORING_RULES
from identity_effects.engine.receipts import is_current, receipt_name
from identity_effects.fingerprints.digests import bytes_digest, digest, planned_digest
from identity_effects.fingerprints.modules import module_at
from identity_effects.store import storage


def assignments_folder(results: Path) -> Path:
    return Path(".snakemake/identity-effects") / digest(str(results))


class Agenda:
    def __init__(self, jobs: Collection[Job], results: Path, forced: Iterable[Job] = ()) -> None:
        self._jobs, self._results = jobs, results
        self._asked_for = {job.id for job in forced}
        self._forced = self._asked_for | {job.id for job in self._below(self._asked_for)}
        by_id = {job.id: job for job in jobs}
        self._is_due = cache(lambda id: self._judge(by_id[id]))

    def is_forced(self, job: Job) -> bool:
        return job.id in self._forced

    def is_due(self, job: Job) -> bool:
        return self._is_due(job.id)

    def _judge(self, job: Job) -> bool:
        """A table that is made again may hold other numbers, so all that rests on it is too."""
        tables = (need for need in job.needs if {job.rule, need.rule}.isdisjoint(STORING_RULES))
        is_stale = self.is_forced(job) or not is_current(job, self._results)
        return is_stale or any(map(self.is_due, tables))

    def needs(self, job: Job) -> list[Job]:
        """Remaking deleted or damaged work must not rerun a job that is current."""
        return [need for need in job.needs if self.is_due(job) or not self.is_due(need)]

    def is_above_due(self, job: Job) -> bool:
        return job.id in self._above_due

    def assignment_path(self, job: Job) -> Path:
        return assignments_folder(self._results) / f"{job.rule}_{digest([job.name, job.key])}.json"

    def write_assignment(self, job: Job, earlier: Mapping[str, list[str]]) -> None:
        outdated = self._below({job.id}) if job.id in self._asked_for else []
        assignment = {
            "rule": job.rule,
            "key": job.key,
            "code": job.code,
            "settings": job.settings,
            "unkeyed": job.unkeyed,
            "results": str(self._results),
            "input_names": job.inputs,
            "output_names": job.outputs,
            "side_output_names": job.side_outputs,
            "receipt": receipt_name(job),
            "needs": {receipt_name(need): need.key for need in self.needs(job)},
            "watched": {
                str(file): planned_digest(file) for file in (*job.sources, *job.user_files)
            },
            "verbatim": {
                str(file): bytes_digest(module_at(file).source)
                for file in job.sources
                if file.suffix == ".py"
            },
            "forced": self.is_forced(job),
            "outdates": list(map(receipt_name, outdated)),
            "earlier": earlier,
        }
        # Every run writes these anew, so they need not survive a power cut.
        storage.write_text(self.assignment_path(job), json.dumps(assignment), durable=False)

    @cached_property
    def _above_due(self) -> set[tuple[str, str]]:
        needs = (need for job in self._jobs if self.is_due(job) for need in job.needs)
        return {job.id for job in with_needs(needs)}

    @cached_property
    def _readers(self) -> dict[tuple[str, str], list[Job]]:
        readers = defaultdict(list)
        for job in self._jobs:
            for need in job.needs:
                readers[need.id].append(job)
        return readers

    def _below(self, ids: Iterable[tuple[str, str]]) -> list[Job]:
        """The jobs that read from these, directly or not."""
        readers = (reader for id in ids for reader in self._readers[id])
        return reachable(readers, lambda job: self._readers[job.id])
