"""Every patch of Snakemake, and every use of its private names. Check them when upgrading it."""

import signal
from collections.abc import Callable
from contextlib import AbstractContextManager
from pathlib import Path
from threading import Timer
from typing import Any

from snakemake.scheduling.job_scheduler import JobScheduler


def around_graph(workflow: Any, context: Callable[[bool], AbstractContextManager]) -> None:
    """Build the graph of jobs within `context(is_reporting)`.

    Only then does Snakemake know what it was asked to do, and `onstart` comes too late.
    """
    build_graph, create_report, is_reporting = workflow._build_dag, workflow.create_report, False

    def build() -> None:
        with context(is_reporting):
            build_graph()

    def report(*arguments: Any, **options: Any) -> None:
        nonlocal is_reporting
        is_reporting = True  # it keeps no note of this itself
        create_report(*arguments, **options)

    workflow._build_dag, workflow.create_report = build, report


def around_deciding_what_runs(dag: Any, context: Callable[[], AbstractContextManager]) -> None:
    """Let `context` force jobs once the graph has them. No directive says that a job is stale."""
    decide = dag.update_needrun

    async def update_needrun(*arguments: Any, **options: Any) -> None:
        with context():
            await decide(*arguments, **options)

    dag.update_needrun = update_needrun


def keep_one_timer() -> None:
    """The scheduler's timers renew themselves, and each finished job adds one: they fill a core."""

    def wake_once(scheduler: Any, delay: float) -> None:
        if pending := vars(scheduler).get("_wake_up"):
            pending.cancel()
        scheduler._wake_up = Timer(delay, scheduler._open_jobs.release)
        scheduler._wake_up.daemon = True  # or the run would wait for it to end
        scheduler._wake_up.start()

    JobScheduler._schedule_reevalutation = wake_once


def keep_sigterm_handler() -> None:
    """The scheduler would install a handler that waits for running jobs, perhaps for hours."""
    handler: Any = signal.getsignal(signal.SIGTERM)
    JobScheduler.exit_gracefully = staticmethod(handler)


def forget_files(workflow: Any) -> None:
    """It remembers which files exist, and takes one that has gone since for write-protected."""
    workflow.iocache.clear()


def any_incomplete(workflow: Any, files: list[str]) -> bool:
    """Whether it has marked one as written by a job that never ended."""
    return bool(workflow.persistence._filter_incomplete_keys(files))


def jobs_to_run(dag: Any) -> list[Any]:
    """`dag.needrun_jobs` still has those that `--until` has cut off."""
    return list(filter(dag.needrun, dag.bfs(dag._dependencies, *dag.targetjobs)))


def path_options() -> dict[str, Any]:
    """The options that take a path, each with the one that it stands for when bare.

    Only the parser knows them, and the command must translate paths for another directory.
    """
    from snakemake.cli import get_argument_parser

    return {
        flag: action.const
        for action in get_argument_parser()._actions
        if action.type is Path or action.metavar in ("DIR", "PATH")
        for flag in action.option_strings
    }
