"""Hands a plan to Snakemake's rules.

Timestamps decide nothing. Snakemake is told to force each job that is due, and for a job that is
not, an input that looks newer is marked `ancient`.
"""

import atexit
import math
import os
import re
import sys
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from pathlib import Path
from typing import Any, Protocol

from snakemake.common.configfile import load_configfile
from snakemake.io import ancient, is_flagged, strip_wildcard_constraints
from snakemake.logging import logger
from snakemake.utils import update_config

from identity_effects.core.extras import require_extra
from identity_effects.core.jobs import Job, output_patterns
from identity_effects.engine import patches, warm_start
from identity_effects.engine.agenda import Agenda, assignments_folder
from identity_effects.engine.clearing import clear_for, refuse_users_files
from identity_effects.engine.forecast import forecast, stored_share
from identity_effects.engine.ownership import LAUNCHER
from identity_effects.engine.recovery import take_over
from identity_effects.errors import InputError, errors_as_one_line

# A cluster's nodes may be several times slower than the machine behind the cost estimates.
_TIME_LIMIT_FACTOR = 4
_CHANGED = "the code or the settings changed after this run began. Run again to use them."
_NO_TOUCH = (
    "--touch cannot make a result current, since timestamps are not used. Run without it. To keep "
    "trials after a change of code, add --adopt (for snakemake: --config adopt=true)."
)
Lookup = Callable[..., Any]


class Earlier(Protocol):
    """Knows of work that other code has stored."""

    def to_adopt(self, job: Job) -> dict[str, list[str]]: ...
    def notice(self, jobs: Iterable[Job]) -> str: ...


class Watcher(Protocol):
    """Shows a run to the user."""

    def graph_begins(self, will_run: bool) -> None: ...
    def graph_built(self, jobs: Sequence[Job], cores: int) -> None: ...


_watcher: ContextVar[Watcher | None] = ContextVar("watcher", default=None)


class Stage:
    """What the plan knows of one rule's jobs, as the functions that its directives take."""

    def __init__(self, bridge: "Bridge", rule: str) -> None:
        self._bridge, self.rule = bridge, rule
        self.sources: set[str] = set()
        self.jobs = {job.name: job for job in bridge.jobs if job.rule == rule}
        self.names = "|".join(map(re.escape, self.jobs)) or "(?!)"
        self.log = bridge.results / "logs" / rule / "{name}.log"
        self.caption = self._lookup(lambda job: job.caption)
        self.category = self._lookup(lambda job: job.category)

    def reads(self, rule: str) -> Lookup:
        """The files of those jobs of that rule which a job needs."""
        self.sources.add(rule)
        return self._lookup(lambda job: self._bridge.inputs(job, rule))

    def longest_first(self, below: int) -> Lookup:
        """A priority, so that a run does not end with one long job and idle cores."""
        return self._lookup(lambda job: round(below * job.seconds / (job.seconds + 600), 2))

    def mem_mb(self, wildcards: Any, attempt: int) -> int:
        return attempt * self.jobs[wildcards.name].megabytes

    def gpus(self, wildcards: Any) -> int:
        return self.jobs[wildcards.name].gpus

    def runtime(self, wildcards: Any, attempt: int) -> int:
        seconds = _TIME_LIMIT_FACTOR * self.jobs[wildcards.name].seconds
        return attempt * (5 + math.ceil(seconds / 60))

    def launch(self, wildcards: Any, input: Any) -> list[str]:
        """Snakemake does not track a param that takes `input`, so a move reruns nothing."""
        return self._lookup(self._bridge.command)(wildcards)

    def _lookup(self, find: Callable[[Job], Any]) -> Lookup:
        def look_up(wildcards: Any) -> Any:
            with errors_as_one_line():
                if wildcards.name not in self.jobs:
                    raise InputError(_CHANGED)
                return find(self.jobs[wildcards.name])

        return look_up


class Bridge:
    def __init__(
        self,
        workflow: Any,
        jobs: Collection[Job],
        results: Path,
        earlier: Earlier,
        spared: Callable[[Iterable[Job]], Mapping[Job, float]],
    ) -> None:
        """`spared` gives the share of each of some jobs that the record could stand in for."""
        if workflow.modifier.path_modifier.replace_prefix("results") != "results":
            raise InputError("this module takes no prefix. Set `results` in its config.")
        self.jobs, self.results = jobs, results
        self.cores: int = workflow.resource_settings.cores or 1
        self._workflow, self._earlier, self._spared = workflow, earlier, spared
        self._agenda = Agenda(jobs, results)
        self._admitted: set[Job] = set()
        self._assigned: set[Job] = set()
        self._is_reporting = False
        self._without_rule = {job.rule for job in jobs}
        self._stages: dict[str, Stage] = {}
        """By the name that a rule has in the workflow, which a host may have changed."""
        patches.around_graph(workflow, self._building_graph)
        patches.keep_one_timer()

    def stage(self, rule: str) -> Stage:
        stage = Stage(self, rule)
        self._without_rule.discard(rule)
        if name := self._workflow.modifier.avail_rulename(rule):  # a host may leave it out
            self._stages[name] = stage
        return stage

    def files(self, jobs: Iterable[Job]) -> list[str]:
        return [str(self.results / name) for job in jobs for name in job.outputs]

    def to_look_at(self) -> list[str]:
        """Every job's files, or one job's if none is due, which spares Snakemake the graph."""
        settings, files = self._workflow.dag_settings, self.files(self.jobs)
        triggers = {trigger.name for trigger in settings.rerun_triggers}
        is_plain = self._will_run() and triggers == {"MTIME"} and not settings.batch
        if not is_plain or any(map(self._agenda.is_due, self.jobs)):
            return files
        if patches.any_incomplete(self._workflow, files):
            return files
        return self.files([min(self.jobs, key=lambda job: len(job.needs))])

    def inputs(self, job: Job, rule: str) -> list[str]:
        if not self._workflow.is_main_process:  # a node runs only the jobs that it was sent
            targets = self._workflow.dag_settings.target_jobs
            sent = {self._find(target.rulename, target.wildcards_dict) for target in targets}
            return self.files(need for need in job.needs if need.rule == rule and need in sent)
        files = self.files(need for need in self._agenda.needs(job) if need.rule == rule)
        if not files or self._agenda.is_due(job) or not self._looks_outdated(job, files):
            return files
        # Snakemake looks no further down from a job that it reruns by its triggers, and
        # then does not cross an `ancient` input. It would miss a job that is due beyond one.
        return [] if self._agenda.is_above_due(job) else list(map(ancient, files))

    def command(self, job: Job) -> list[str]:
        """By its path, so that jobs run the code that was fingerprinted, in any environment."""
        methods = {method.name for method in self._workflow.deployment_settings.deployment_method}
        python = "python" if "CONDA" in methods else sys.executable
        assignment = self._agenda.assignment_path(job)
        command = [python, "-P", str(LAUNCHER), str(assignment)]
        return [*warm_start.prefix(job), *command] if self._may_fork() else command

    def _find(self, rule: str, wildcards: Mapping[str, str]) -> Job | None:
        stage = self._stages.get(rule)
        return stage.jobs.get(wildcards["name"]) if stage else None

    def _planned(self, nodes: Iterable[Any]) -> dict[Job, Any]:
        """Those of Snakemake's jobs that are the plan's."""
        return {job: node for node in nodes if (job := self._find(node.rule.name, node.wildcards))}

    def _looks_outdated(self, job: Job, inputs: list[str]) -> bool:
        made = min(Path(file).stat().st_mtime for file in self.files([job]))
        return any(Path(file).stat().st_mtime > made for file in inputs)

    def _will_run(self) -> bool:
        workflow = self._workflow
        is_executing = workflow.executor_plugin and not (workflow.dryrun or workflow.touch)
        return bool(is_executing and workflow.is_main_process and not self._is_reporting)

    def _may_fork(self) -> bool:
        """Never on a node, nor for jobs that run in another environment."""
        return self._will_run() and not self._workflow.deployment_settings.deployment_method

    def _assign(self, job: Job) -> None:
        if self._will_run() and job not in self._assigned:
            self._assigned.add(job)
            earlier = {} if self._agenda.is_forced(job) else self._earlier.to_adopt(job)
            self._agenda.write_assignment(job, earlier)

    @contextmanager
    def _building_graph(self, is_reporting: bool) -> Iterator[None]:
        workflow, self._is_reporting = self._workflow, is_reporting
        patches.around_deciding_what_runs(workflow.dag, self._deciding)
        if not workflow.is_main_process:
            yield
            return
        if watcher := _watcher.get():
            watcher.graph_begins(self._will_run())
        with errors_as_one_line():
            self._check_rules()
            self._before_graph()
        yield
        running = self._planned(patches.jobs_to_run(workflow.dag))
        with errors_as_one_line():
            if workflow.touch and running:
                raise InputError(_NO_TOUCH)
            # Not at planning, which must do without it where the trials are stored.
            if self._may_fork() and (in_torch := [j for j in running if j.libraries == "torch"]):
                if any(need.rule == "fetch_model" for job in in_torch for need in job.needs):
                    require_extra("pretrained", "running this study's pretrained model")
                require_extra("torch", "training this study's PyTorch model")
            self._after_graph(running)
            if self._will_run():
                clear_for(self.results, self.jobs, running)
                patches.forget_files(workflow)
        if self._may_fork():
            local = (job for job, node in running.items() if workflow.local_exec or node.is_local)
            warm_start.prepare(local)
        if watcher:
            watcher.graph_built(list(running), self.cores)

    def _check_rules(self) -> None:
        if rule := min(self._without_rule, default=""):
            raise InputError(f'the plan needs a rule {rule}, after stage = bridge.stage("{rule}").')
        for name, stage in self._stages.items():
            needed = {need.rule for job in stage.jobs.values() for need in job.needs}
            if lacking := needed - stage.sources:
                raise InputError(f'rule {name} needs the input stage.reads("{min(lacking)}").')
            written = map(strip_wildcard_constraints, self._workflow.get_rule(name).output)
            if [*map(Path, written)] != [self.results / f for f in output_patterns()[stage.rule]]:
                raise InputError(f'rule {name}: write each output as RESULTS / "...".')

    def _before_graph(self) -> None:
        dag, jobs = self._workflow.dag, self.jobs
        refuse_users_files(self.results, jobs)  # also where no job runs, as for --delete-all-output
        if self._will_run():
            take_over(self.results, assignments_folder(self.results), jobs)
        rules = {stage.rule for rule in dag.forcerules if (stage := self._stages.get(rule.name))}
        forced = [job for job in jobs if job.rule in rules or dag.forcefiles & {*self.files([job])}]
        self._agenda = Agenda(jobs, self.results, () if self._is_reporting else forced)

    @contextmanager
    def _deciding(self) -> Iterator[None]:
        with errors_as_one_line():
            self._force_due()
            yield
            # Snakemake's triggers may also run a job that is not due.
            for job in self._planned(self._workflow.dag.needrun_jobs()):
                self._assign(job)

    def _force_due(self) -> None:
        dag = self._workflow.dag
        for job in self._planned(dag.jobs).keys() - self._admitted:
            self._admitted.add(job)
            if not self._workflow.is_main_process:
                if not self._agenda.assignment_path(job).exists():  # the node's plan is another
                    raise InputError(_CHANGED)
            elif self._agenda.is_due(job) and any(map(os.path.exists, self.files([job]))):
                dag.forcefiles.update(self.files([job]))

    def _after_graph(self, running: Mapping[Job, Any]) -> None:
        due = {
            job: node
            for job, node in self._planned(self._workflow.dag.jobs).items()
            if self._agenda.is_due(job) and not self._agenda.is_forced(job)
        }
        outputs = (file for node in due.values() for file in node.output)
        shown = [file for file in outputs if is_flagged(file, "report")]
        if self._is_reporting and shown:
            raise InputError(
                f"{len(shown)} of the report's files are missing or out of date, such as "
                f"{min(shown)}. Run the workflow first, or add --report-after-run."
            )
        if outdated := sum(self._workflow.dag.reason(node).forced for node in due.values()):
            logger.info(f"Jobs whose results are out of date, and so forced: {outdated}")
        notice = self._earlier.notice(due)
        if self._workflow.dryrun and running:  # these would be lost above the list of jobs
            closing = filter(None, [notice, self._forecast(running)])
            atexit.register(print, *closing, sep="\n", file=sys.stderr)
        elif notice:
            print(notice, file=sys.stderr)

    def _forecast(self, running: Mapping[Job, Any]) -> str:
        resumed = (job for job in running if not self._agenda.is_forced(job))
        stored = {job: stored_share(job, self.results) for job in resumed}
        # Given only --jobs, as for a cluster, a dry run has one core.
        cores = self.cores if self.cores > 1 else self._workflow.resource_settings.nodes or 1
        threads = {job: node.threads for job, node in running.items()}
        return forecast(threads, stored, self._spared(running), cores)


def run_snakemake(arguments: list[str], watcher: Watcher | None = None) -> int:
    """In this process, so that jobs end with it."""
    from snakemake.cli import main

    patches.keep_sigterm_handler()
    _watcher.set(watcher)
    try:
        main(arguments)
    except SystemExit as end:
        return int(end.code or 0)
    return 0


def config_layers(workflow: Any, config: Mapping[str, Any]) -> tuple[list[Path], Mapping[str, Any]]:
    """The files and values behind `config`. Snakemake forgets lines, folders and repeated keys."""
    files = [Path(file) for file in workflow.overwrite_configfiles or ()]
    values = dict(workflow.config_settings.config or {})
    from_command_line: dict[str, Any] = {}
    for layer in (*map(load_configfile, map(str, files)), values):
        update_config(from_command_line, layer)
    # As a module, it has the settings that its user passed.
    return (files, values) if from_command_line == config else ([], config)
