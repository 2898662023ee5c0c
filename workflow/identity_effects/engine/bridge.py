"""Hands a plan to Snakemake's rules. No other module touches Snakemake's internals.

Snakemake's timestamps get no say. It is told to force each job that is due, and for a job that is
not, an input that looks newer is marked `ancient`.
"""

import atexit
import math
import re
import signal
import sys
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from functools import partial
from pathlib import Path
from threading import Timer
from typing import Any, NoReturn, Protocol

from snakemake.common.configfile import load_configfile
from snakemake.io import ancient, is_flagged
from snakemake.logging import logger
from snakemake.scheduling.job_scheduler import JobScheduler
from snakemake.utils import update_config

from identity_effects.engine import warm_start
from identity_effects.engine.agenda import Agenda, assignments_folder
from identity_effects.engine.jobs import Job
from identity_effects.engine.ownership import LAUNCHER, end_local_jobs
from identity_effects.engine.recovery import take_over
from identity_effects.errors import InputError, describe_os_error
from identity_effects.files.layout import OUTPUTS

# A cluster's nodes may be several times slower than the machine behind the cost estimates.
_TIME_LIMIT_FACTOR = 4
_CHANGED = "the code or the settings changed after this run began. Run again to use them."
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


class Bridge:
    """Its lookups are for the rule that is being defined, inside `stages`."""

    def __init__(
        self, workflow: Any, jobs: Collection[Job], results: Path, earlier: Earlier
    ) -> None:
        if workflow.modifier.path_modifier.replace_prefix("results") != "results":
            raise InputError("this module takes no prefix. Set `results` in its config.")
        self.cores: int = workflow.resource_settings.cores or 1
        self._workflow, self._results, self._earlier = workflow, results, earlier
        self._jobs = {job.id: job for job in jobs}
        self._agenda = Agenda(jobs, results)
        self._assigned: set[Job] = set()
        self._rule = ""
        self._named_sources: set[str] = set()
        self._stage_of: dict[str, str] = {}
        """By the name that a rule has in the workflow, which a host may have changed."""
        self._hook_into_workflow()

    def files(self, jobs: Iterable[Job]) -> list[str]:
        return [str(self._results / name) for job in jobs for name in job.outputs]

    def reads(self, rule: str) -> Lookup:
        """An input: the files of that rule's jobs that the plan gives this job."""
        self._named_sources.add(rule)
        return self._lookup(lambda job: self._inputs(job, {rule}))

    def setting(self, name: str) -> Lookup:
        return self._lookup(lambda job: job.settings.get(name))

    def about(self, attribute: str) -> Lookup:
        return self._lookup(lambda job: getattr(job, attribute))

    def longest_first(self, below: int) -> Lookup:
        """A priority, so that a run does not end with one long job and idle cores."""
        return self._lookup(lambda job: round(below * job.seconds / (job.seconds + 600), 2))

    @contextmanager
    def stages(self, log: Path, conda: str) -> Iterator[None]:
        """Complete each rule that is defined in this block with what all stages have.

        That is its log and environment, a wildcard `name` that matches only planned jobs, limits
        on time and memory that grow with each retry, and the params `launch` and `code`.
        """
        workflow, define = self._workflow, self._workflow.rule

        def define_stage(name: str, **place: Any) -> Callable[[Any], Any]:
            self._rule, self._named_sources = name, set()
            self._stage_of[workflow.modifier.avail_rulename(name)] = name

            def complete(rule: Any) -> Any:
                workflow.log(str(log).replace("{rule}", name))(rule)
                workflow.conda(conda)(rule)
                self._complete(rule)
                return define(name=name, **place)(rule)

            return complete

        workflow.rule = define_stage
        try:
            yield
        finally:
            workflow.rule = define

    def _complete(self, rule: Any) -> None:
        workflow, stage = self._workflow, self._rule
        written = {str(Path(file)) for file in _flat(rule.output.kwpaths.values())}
        if written != {str(self._results / name) for name in OUTPUTS[stage]}:
            raise ValueError(f"rule {stage} and files/layout.py name different outputs")
        names = [re.escape(name) for own, name in self._jobs if own == stage]
        workflow.register_wildcard_constraints(name="|".join(names) or "(?!)")(rule)

        unnamed = OUTPUTS.keys() - self._named_sources

        def other_inputs(job: Job) -> list[str]:
            """A need that the rule does not name is waited for all the same."""
            self._admit(job)
            return self._inputs(job, unnamed)

        named = rule.input.kwpaths if rule.input else {}
        workflow.input(self._lookup(other_inputs), **named)(rule)

        minutes = self._lookup(lambda job: 5 + math.ceil(_TIME_LIMIT_FACTOR * job.seconds / 60))
        megabytes, launch = self.about("megabytes"), self._lookup(self._command)
        limits = {
            "runtime": lambda wildcards, attempt: attempt * minutes(wildcards),
            "mem_mb": lambda wildcards, attempt: attempt * megabytes(wildcards),
        }
        workflow.resources(**limits | (rule.resources[1] if rule.resources else {}))(rule)
        workflow.params(
            **(rule.params[1] if rule.params else {}),
            code=self.about("code"),
            # Snakemake does not track a param that takes `input`, so a move reruns nothing.
            launch=lambda wildcards, input: launch(wildcards),
        )(rule)

    def _lookup(self, find: Callable[[Job], Any]) -> Lookup:
        rule = self._rule

        def look_up(wildcards: Any) -> Any:
            with errors_as_one_line():
                if (rule, wildcards.name) not in self._jobs:
                    raise InputError(_CHANGED)
                return find(self._jobs[rule, wildcards.name])

        return look_up

    def _command(self, job: Job) -> list[str]:
        """By its path, so that jobs run the code that was fingerprinted, in any environment."""
        methods = {method.name for method in self._workflow.deployment_settings.deployment_method}
        python = "python" if "CONDA" in methods else sys.executable
        assignment = self._agenda.assignment_path(job)
        self._assign(job)  # Snakemake may have reasons of its own to run a job
        command = [python, "-P", str(LAUNCHER), str(assignment)]
        return [*warm_start.prefix(job), *command] if self._may_fork() else command

    def _may_fork(self) -> bool:
        """Never on a node, nor for jobs that have an environment of their own."""
        return self._will_run() and not self._workflow.deployment_settings.deployment_method

    def _admit(self, job: Job) -> None:
        """Called as the job enters Snakemake's graph."""
        if not self._workflow.is_main_process:
            if not self._agenda.assignment_path(job).exists():  # the node's plan is another
                raise InputError(_CHANGED)
            return
        if self._agenda.is_due(job):
            self._assign(job)
            files = self.files([job])
            if any(Path(file).exists() for file in files):
                self._workflow.dag.forcefiles.update(files)

    def _assign(self, job: Job) -> None:
        if self._will_run() and job not in self._assigned:
            self._assigned.add(job)
            earlier = {} if self._agenda.is_forced(job) else self._earlier.to_adopt(job)
            self._agenda.write_assignment(job, earlier)

    def _inputs(self, job: Job, rules: Collection[str]) -> list[str]:
        if not self._workflow.is_main_process:  # a node runs only the jobs that it was sent
            targets = self._workflow.dag_settings.target_jobs
            sent = {self._id(own.rulename, own.wildcards_dict) for own in targets}
            return self.files(own for own in job.needs if own.rule in rules and own.id in sent)
        files = self.files(own for own in self._agenda.needs(job) if own.rule in rules)
        if not files or self._agenda.is_due(job) or not self._looks_outdated(job, files):
            return files
        # Snakemake looks no further down from a job that it reruns for reasons of its own, and
        # then does not cross an `ancient` input. It would miss a job that is due beyond one.
        return [] if self._agenda.is_above_due(job) else list(map(ancient, files))

    def _id(self, rule: str, wildcards: Mapping[str, str]) -> tuple[str, str]:
        return self._stage_of.get(rule, ""), wildcards.get("name", "")

    def _planned(self, theirs: Iterable[Any]) -> list[Job]:
        found = (self._jobs.get(self._id(own.rule.name, own.wildcards)) for own in theirs)
        return list(filter(None, found))

    def _looks_outdated(self, job: Job, inputs: list[str]) -> bool:
        made = min(Path(file).stat().st_mtime for file in self.files([job]))
        return any(Path(file).stat().st_mtime > made for file in inputs)

    def _will_run(self) -> bool:
        workflow = self._workflow
        is_executing = workflow.executor_plugin and not workflow.dryrun and not self._is_reporting
        return bool(is_executing and workflow.is_main_process)

    def _hook_into_workflow(self) -> None:
        """Only when it builds its graph does Snakemake know what it was asked to do."""
        workflow = self._workflow
        build_dag, create_report = workflow._build_dag, workflow.create_report
        self._is_reporting = False

        def build() -> None:
            if not workflow.is_main_process:
                return build_dag()
            if watcher := _watcher.get():
                watcher.graph_begins(self._will_run())
            with errors_as_one_line():
                self._before_graph()
            build_dag()
            with errors_as_one_line():
                self._after_graph()
            dag = workflow.dag  # it still holds the jobs that `--until` has cut off
            running = list(filter(dag.needrun, dag.bfs(dag._dependencies, *dag.targetjobs)))
            if self._may_fork():
                local = [own for own in running if workflow.local_exec or own.is_local]
                warm_start.prepare(self._planned(local))
            if watcher:
                watcher.graph_built(self._planned(running), self.cores)

        def report(*arguments: Any, **options: Any) -> None:
            self._is_reporting = True
            create_report(*arguments, **options)

        workflow._build_dag, workflow.create_report = build, report
        JobScheduler._schedule_reevalutation = _wake_once

    def _before_graph(self) -> None:
        dag, jobs = self._workflow.dag, self._jobs.values()
        if self._will_run():
            outputs = [name for job in jobs for name in job.outputs]
            take_over(self._results, assignments_folder(self._results), outputs)
        rules = {self._stage_of.get(rule.name) for rule in dag.forcerules}
        forced = [job for job in jobs if job.rule in rules or dag.forcefiles & {*self.files([job])}]
        self._agenda = Agenda(jobs, self._results, () if self._is_reporting else forced)

    def _after_graph(self) -> None:
        due = {}
        for own in self._workflow.dag.jobs:
            job = self._jobs.get(self._id(own.rule.name, own.wildcards))
            if job and self._agenda.is_due(job) and not self._agenda.is_forced(job):
                due[job] = own
        shown = [file for own in due.values() for file in own.output if is_flagged(file, "report")]
        if self._is_reporting and shown:
            raise InputError(
                f"{len(shown)} of the report's files are missing or out of date, such as "
                f"{min(shown)}. Run the workflow first, or add --report-after-run."
            )
        if outdated := sum(self._workflow.dag.reason(own).forced for own in due.values()):
            logger.info(f"Jobs whose results are out of date, and so forced: {outdated}")
        if notice := self._earlier.notice(due):
            # In a dry run it would be lost above the list of jobs.
            say = partial(print, notice, file=sys.stderr)
            if self._workflow.dryrun:
                atexit.register(say)
            else:
                say()


def is_submit_host(workflow: Any) -> bool:
    return bool(workflow.is_main_process)


def path_options() -> dict[str, Any]:
    """Snakemake's options that take a path, each with the one that it stands for when bare."""
    from snakemake.cli import get_argument_parser

    actions = get_argument_parser()._actions
    actions = [own for own in actions if own.type is Path or own.metavar in ("DIR", "PATH")]
    return {flag: own.const for own in actions for flag in own.option_strings}


def run_snakemake(arguments: list[str], watcher: Watcher | None = None) -> int:
    """In this process, so that jobs end with it. Snakemake alone lets them finish on SIGTERM."""
    from snakemake.cli import main

    def stop(*_: Any) -> NoReturn:
        signal.signal(signal.SIGTERM, signal.SIG_IGN)
        end_local_jobs()
        raise KeyboardInterrupt  # upon which Snakemake cancels those that it has submitted

    JobScheduler.exit_gracefully = stop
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


@contextmanager
def errors_as_one_line() -> Iterator[None]:
    try:
        yield
    except (InputError, OSError) as error:
        message = describe_os_error(error) if isinstance(error, OSError) else error
        print(f"Error: {message}", file=sys.stderr, flush=True)
        sys.exit(2)


def _wake_once(scheduler: Any, delay: float) -> None:
    """Snakemake's own timers renew themselves, and each finished job adds one: they fill a core."""
    if pending := getattr(scheduler, "_wake_up", None):
        pending.cancel()
    scheduler._wake_up = Timer(delay, scheduler._open_jobs.release)
    scheduler._wake_up.daemon = True  # or the run would wait for it to end
    scheduler._wake_up.start()


def _flat(outputs: Iterable[Any]) -> Iterator[Any]:
    for own in outputs:
        yield from own if isinstance(own, list) else [own]
