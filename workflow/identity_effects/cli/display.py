"""One progress display in place of Snakemake's log, and the cause when a run fails."""

import os
import re
import sys
import tempfile
import threading
import time
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Self

from rich.console import Console
from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn

from identity_effects.cli.tracking import Tracker
from identity_effects.core.jobs import Job
from identity_effects.core.progress import format_duration
from identity_effects.core.prose import counted
from identity_effects.store import storage

_LOOK_SECONDS = 1
_PLAIN_LINE_SECONDS = 30
_MOST_REMARKS = 30
# An exception's first line names it, and its last may be no more than a link.
_RAISED = re.compile(r"^Traceback.*\n(?:\s.*\n)*(\S.*)", re.MULTILINE)
_MOST_CAUSES = 5
_LOG_TAIL_LINES = 12
_FLAG_PARSER = "parse_flags_from_env"
_MEND_FLAGS = (
    "Mend XLA_FLAGS or TF_XLA_FLAGS. If the flag is not yours, install the TensorFlow that "
    "this package requires."
)
_ACTIVITIES = {
    "train_cells": "training",
    "prepare_encoding": "encoding",
    "make_datasets": "making data sets",
}


class Display:
    """Holds back what Snakemake and the jobs print. If nothing is run, all of it is passed on."""

    def __init__(self, results: Path, verbose: bool, continues: bool) -> None:
        """`continues` says that the log holds an earlier part of this run."""
        self._continues, self._logged = continues, 0
        self._results, self._verbose = results.resolve(), verbose
        self.log = self._results / "logs" / "snakemake.log"
        self.tracker: Tracker | None = None
        self._runs = False
        self._said: set[str] = set()
        self._ended = threading.Event()
        self._watcher: threading.Thread | None = None

    def __enter__(self) -> Self:
        sys.stderr.flush()
        self._stderr, self._held = sys.stderr, tempfile.TemporaryFile()
        self._terminal = os.fdopen(os.dup(2), "w", 1, sys.stderr.encoding, "backslashreplace")
        if not self._verbose:
            os.dup2(self._held.fileno(), 2)
        return self

    def graph_begins(self, will_run: bool) -> None:
        self._runs = will_run
        if will_run:
            sys.stderr = self._terminal  # for our own notices; Snakemake has taken the other stream
        else:
            self._pass_on()

    def graph_built(self, jobs: Sequence[Job], cores: int) -> None:
        if self._runs and jobs and not self.tracker:
            if not self._continues:
                storage.write_text(self.log, "")
            self.log.touch()
            self.tracker = Tracker(jobs, self._results, self.log.stat().st_mtime, cores)
            if not self._verbose:
                self._watcher = threading.Thread(
                    target=self._watch, args=[self.tracker], daemon=True
                )
                self._watcher.start()

    def __exit__(self, *_: object) -> None:
        self._ended.set()
        if self._watcher:
            self._watcher.join()
        sys.stderr = self._stderr
        if not self._runs:
            self._pass_on()
        if self.tracker:
            self._extend_log()
        self._text = self._release()
        self._terminal.close()
        self._held.close()

    @property
    def ran(self) -> bool:
        """False for a dry run, a summary, a graph or a report."""
        return self._runs

    def causes(self) -> list[str]:
        """Why the run failed, each cause once."""
        found = [self._cause(job) for job in self.tracker.failed()] if self.tracker else []
        lines = list(dict.fromkeys(line for cause in found for line in cause))
        if len(lines) > _MOST_CAUSES:
            lines[_MOST_CAUSES:] = [f"The other errors are in {self.log}."]
        return lines or self._text.splitlines()[-_LOG_TAIL_LINES:]

    def faulty_jobs(self) -> list[Job]:
        """Those that failed, unless a flag did it: a run without their cells would mend nothing."""
        if not (tracker := self.tracker):
            return []
        failed = tracker.failed()
        return [] if any(tracker.fatal_error(job)[0] == _FLAG_PARSER for job in failed) else failed

    def _cause(self, job: Job) -> list[str]:
        assert self.tracker
        remarks = self.tracker.remarks(job)
        if errors := [line for line in remarks if line.startswith("Error: ")]:
            return errors
        module, message = self.tracker.fatal_error(job)
        if module:
            mend = _MEND_FLAGS if module == _FLAG_PARSER else f"See {self.tracker.log(job)}"
            return [f"Error: TensorFlow stopped: {message.rstrip('. ')}. {mend}"]
        raised = _RAISED.findall("\n".join(remarks))
        cause = raised[-1] if raised else "a job was killed, perhaps for lack of memory or time"
        return [f"Error: {cause}. See {self.tracker.log(job)}"]

    def _release(self) -> str:
        """What was held back since the last call."""
        self._stderr.flush()
        os.dup2(self._terminal.fileno(), 2)
        self._held.seek(0)
        text = self._held.read().decode(errors="replace")
        self._held.truncate(0)
        return text

    def _extend_log(self) -> None:
        held = self._held.fileno()
        new = os.pread(held, os.fstat(held).st_size - self._logged, self._logged)
        self._logged += len(new)
        with suppress(OSError), self.log.open("ab") as log:  # a full disk is for the jobs to report
            log.write(new)

    def _pass_on(self) -> None:
        self._terminal.write(self._release())
        self._terminal.flush()

    def _watch(self, tracker: Tracker) -> None:
        live = self._terminal.isatty()
        columns = (
            BarColumn(24),
            TaskProgressColumn(),
            TextColumn("{task.description}", markup=False),
        )
        console = Console(file=self._terminal)
        started = looked = printed = time.monotonic()
        if not live:
            print(f"Running {counted(len(tracker.jobs), 'job')}.", file=self._terminal)
        bar = Progress(
            *columns, console=console, auto_refresh=False, transient=True, disable=not live
        )
        with bar:
            task = bar.add_task("starting", total=1)
            while True:
                is_last, now = self._ended.wait(_LOOK_SECONDS), time.monotonic()
                for job in tracker.look(now - looked):
                    self._remark(tracker.remarks(job), console)
                self._extend_log()
                looked, status = now, _status(tracker, now - started)
                bar.update(task, completed=tracker.share, description=status, refresh=True)
                if is_last:
                    break
                if not live and now - printed >= _PLAIN_LINE_SECONDS:
                    printed = now
                    print(f"{tracker.share:4.0%} {status}", file=self._terminal)
        took = format_duration(time.monotonic() - started)
        print(
            f"Finished {len(tracker.finished)} of {counted(len(tracker.jobs), 'job')} in {took}.",
            file=self._terminal,
        )

    def _remark(self, lines: Sequence[str], console: Console) -> None:
        for line in lines:
            if line not in self._said and len(self._said) <= _MOST_REMARKS:
                self._said.add(line)
                more = f"Further remarks are in {self.log}."
                console.out(line if len(self._said) <= _MOST_REMARKS else more, highlight=False)


def _status(tracker: Tracker, elapsed: float) -> str:
    rules = {job.rule for job in tracker.running}
    otherwise = "making tables and plots" if rules else "waiting"
    named = [job.activity for job in sorted(tracker.running, key=lambda job: -job.seconds)]
    usual = [text for rule, text in _ACTIVITIES.items() if rule in rules]
    activity = next(filter(None, [*named, *usual]), otherwise)
    left = tracker.seconds_left()
    outlook = "time left not known yet" if left is None else f"about {format_duration(left)} left"
    failed = f", {counted(len(tracker.failing), 'job')} failed" if tracker.failing else ""
    return f"{activity}, {format_duration(elapsed)} gone, {outlook}{failed}"
