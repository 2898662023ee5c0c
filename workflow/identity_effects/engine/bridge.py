"""Hands the plan to Snakemake's rules.

Snakemake is left one question to answer by timestamps, and we set those. Every job has its
assignment, a JSON file, as an input. For a stale job that file is written afresh, so it is newer
than any output. For a current job, any input that looks newer is marked `ancient`.
"""

import json
import math
import os
import re
import sys
import time
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from functools import cache, cached_property
from pathlib import Path
from typing import Any

from snakemake.io import ancient
from snakemake.utils import update_config

from identity_effects.config.loading import Config, load_config
from identity_effects.engine.fingerprints import digest, planned_digest
from identity_effects.engine.jobs import Job
from identity_effects.engine.receipts import is_current, receipt_name
from identity_effects.engine.recovery import take_over
from identity_effects.errors import InputError, describe_os_error
from identity_effects.locations import PACKAGE
from identity_effects.planning.layout import OUTPUTS
from identity_effects.planning.plan import make_plan

# A cluster's nodes may be several times slower than the machine behind the cost estimates.
_TIME_LIMIT_FACTOR = 4
_COARSEST_TIMESTAMP_SECONDS = 2
_CHANGED = "the code or the settings changed after this run began. Run again to use them."
Lookup = Callable[..., Any]


class Bridge:
    def __init__(self, workflow: Any, config: Mapping[str, Any]) -> None:
        with _errors_as_one_line():
            self.config = _load(workflow, config)
            self.plan = make_plan(self.config)
            if workflow.modifier.path_modifier.replace_prefix("results") != "results":
                raise InputError("this module takes no prefix. Set `results` in its config.")
        self.results = self.config.settings.results
        self._workflow = workflow
        self._assignments = Path(".snakemake/identity-effects") / digest(str(self.results))
        self._is_current = cache(lambda job: is_current(job, self.results))
        self._prepare_once = cache(self._prepare)

    def launcher(self, wildcards: Any, input: Any) -> list[str]:
        """By its path, so that jobs run the code that was fingerprinted, in any environment.

        Snakemake does not track a param that takes `input`, so moving the project reruns nothing.
        """
        methods = {method.name for method in self._workflow.deployment_settings.deployment_method}
        python = "python" if "CONDA" in methods else sys.executable
        return [python, "-P", str(PACKAGE / "engine" / "launch.py")]

    def outputs(self, rule: str, *suffixes: str) -> list[str]:
        """The rule's output patterns; only those with one of the suffixes, if any are given."""
        return [self._path(name) for name in OUTPUTS[rule] if name.endswith(suffixes or "")]

    def log(self, rule: str) -> str:
        return self._path(f"logs/{rule}/{{name}}.log")

    def names(self, rule: str) -> str:
        """A pattern that matches the rule's planned jobs and nothing else."""
        names = [re.escape(name) for own, name in self.plan.jobs if own == rule]
        return "|".join(names) or "(?!)"

    def files(self, target: str | None = None) -> list[str]:
        """The outputs of a named target, or of the whole plan."""
        return self._files(self.plan.targets[target] if target else self.plan.jobs.values())

    def assignment(self, rule: str) -> Lookup:
        def find(job: Job) -> str:
            path = self._assignment_path(job)
            if not path.exists():  # on a node, whose plan differs from the submit host's
                raise InputError(_CHANGED)
            is_done = self._workflow.is_main_process and self._is_current(job)
            return ancient(str(path)) if is_done else str(path)

        return self._lookup(rule, find)

    def upstream(self, rule: str) -> Lookup:
        def find(job: Job) -> list[str]:
            if not self._workflow.is_main_process:  # a node runs the one job that it was sent
                return []
            files = self._files(self._needs(job))
            if not self._is_current(job) or not self._looks_outdated(job, files):
                return files
            # Snakemake looks no further down from a job that it is told to rerun, and then does
            # not cross an `ancient` input. It would miss a stale job beyond one.
            return [] if job in self._above_stale else list(map(ancient, files))

        return self._lookup(rule, find)

    def settings(self, rule: str) -> Lookup:
        return self._lookup(rule, lambda job: json.dumps(job.settings, sort_keys=True))

    def about(self, rule: str, attribute: str) -> Lookup:
        return self._lookup(rule, lambda job: getattr(job, attribute))

    def minutes(self, rule: str) -> Lookup:
        """A time limit, which grows with each retry."""
        first = self._lookup(rule, lambda job: 5 + math.ceil(_TIME_LIMIT_FACTOR * job.seconds / 60))
        return lambda wildcards, attempt: attempt * first(wildcards)

    def longest_first(self, rule: str, below: int) -> Lookup:
        """A priority, so that a run does not end with one long job and idle cores."""
        return self._lookup(rule, lambda job: round(below * job.seconds / (job.seconds + 600), 2))

    @staticmethod
    def megabytes(first: int) -> Lookup:
        """A memory limit, which grows with each retry."""
        return lambda wildcards, attempt: attempt * first

    def _lookup(self, rule: str, find: Callable[[Job], Any]) -> Lookup:
        def look_up(wildcards: Any) -> Any:
            with _errors_as_one_line():
                self._prepare_once()
                if (rule, wildcards.name) not in self.plan.jobs:
                    raise InputError(_CHANGED)
                return find(self.plan.jobs[rule, wildcards.name])

        return look_up

    def _prepare(self) -> None:
        """Only while building the DAG does Snakemake know whether it will run anything."""
        workflow = self._workflow
        if not workflow.is_main_process:
            return
        if workflow.executor_plugin and not workflow.dryrun:
            outputs = [name for job in self.plan.jobs.values() for name in job.outputs]
            take_over(self.results, self._assignments, outputs)
        # All at once, because Snakemake lists their folder only once.
        for job in self.plan.jobs.values():
            self._write_assignment(job)

    def _needs(self, job: Job) -> list[Job]:
        """Remaking a deleted or damaged input must not drag a current job along."""
        return [need for need in job.needs if self._is_current(need) or not self._is_current(job)]

    def _looks_outdated(self, job: Job, inputs: list[str]) -> bool:
        made = min(Path(file).stat().st_mtime for file in self._files([job]))
        return any(Path(file).stat().st_mtime > made for file in inputs)

    @cached_property
    def _above_stale(self) -> set[Job]:
        found: set[Job] = set()
        waiting = [job for job in self.plan.jobs.values() if not self._is_current(job)]
        while waiting:
            needs = {self.plan.jobs[need.rule, need.name] for need in waiting.pop().needs}
            waiting += needs - found
            found |= needs
        return found

    def _path(self, name: str) -> str:
        return str(self.results / name)

    def _files(self, jobs: Iterable[Job]) -> list[str]:
        return [self._path(name) for job in jobs for name in job.outputs]

    def _assignment_path(self, job: Job) -> Path:
        return self._assignments / f"{job.rule}_{digest([job.name, job.key])}.json"

    def _write_assignment(self, job: Job) -> None:
        assignment = {
            "rule": job.rule,
            "key": job.key,
            "code": job.code,
            "settings": job.settings,
            "unkeyed": job.unkeyed,
            "results": str(self.results),
            "input_names": job.inputs,
            "output_names": job.outputs,
            "side_output_names": job.side_outputs,
            "receipt": receipt_name(job),
            "needs": {receipt_name(need): need.key for need in self._needs(job)},
            "watched": {
                str(file): planned_digest(file) for file in (*job.sources, *job.user_files)
            },
            # Snakemake disregards a newer input whose content it has seen.
            "planned": time.time(),
        }
        path = self._assignment_path(job)
        _replace(path, json.dumps(assignment))
        if not self._is_current(job):
            _backdate(self._files([job]), path.stat().st_mtime - _COARSEST_TIMESTAMP_SECONDS)


def _replace(path: Path, text: str) -> None:
    """Without the cost of `storage`'s flush to disk, since every run writes these anew."""
    path.parent.mkdir(parents=True, exist_ok=True)
    temporary = path.with_suffix(f".{os.getpid()}.tmp")
    try:
        temporary.write_text(text, encoding="utf-8")
    except OSError as error:
        temporary.unlink(missing_ok=True)
        raise OSError(error.errno, error.strerror, str(path)) from None
    temporary.replace(path)


def _backdate(files: Iterable[str], latest: float) -> None:
    """An output from a machine whose clock runs ahead would look newer than its assignment."""
    for file in files:
        with suppress(FileNotFoundError, PermissionError):
            if Path(file).stat().st_mtime > latest:
                os.utime(file, (latest, latest))


@contextmanager
def _errors_as_one_line() -> Iterator[None]:
    try:
        yield
    except (InputError, OSError) as error:
        message = describe_os_error(error) if isinstance(error, OSError) else error
        print(f"Error: {message}", file=sys.stderr, flush=True)
        sys.exit(2)


def _load(workflow: Any, config: Mapping[str, Any]) -> Config:
    """Read the files again, since Snakemake forgets their lines, folders and repeated keys."""
    from snakemake.common.configfile import load_configfile

    files = [Path(file) for file in workflow.overwrite_configfiles or ()]
    values = dict(workflow.config_settings.config or {})
    from_command_line: dict[str, Any] = {}
    for layer in (*map(load_configfile, map(str, files)), values):
        update_config(from_command_line, layer)
    if from_command_line == config:
        return load_config(files, values)
    return load_config(values=config)  # as a module, with the settings that its user passed
