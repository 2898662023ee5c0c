"""How far a run has come, read from its files, so that it works for a cluster's jobs too."""

import re
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from identity_effects.core.jobs import Job
from identity_effects.engine.forecast import stored_share, wall_seconds
from identity_effects.engine.receipts import read_receipt, receipt_name

# Before so much is done, start-up costs would pass for the pace.
_SHARE_FOR_AN_ESTIMATE, _SECONDS_FOR_AN_ESTIMATE = 0.03, 30
_FAILURE = re.compile(r"^(Error: |Traceback |F\d{4} )", re.MULTILINE)
# As TensorFlow logs it, just before it ends the process.
_FATAL = re.compile(r"^F\d{4} .*? (\w+)\.\w+:\d+\] (.*)", re.MULTILINE)
_ROUTINE = re.compile(
    r"(\d+/\d+, about .* left|trained \d+ of \d+ trials|epoch \d+, test loss .*|checks passed)$"
)


class Tracker:
    def __init__(self, jobs: Iterable[Job], results: Path, started: float, cores: int) -> None:
        """`started` is by the file system's clock."""
        self.jobs, self._results, self._started, self._cores = list(jobs), results, started, cores
        self.finished: set[Job] = set()
        self.running: list[Job] = []
        self.failing: list[Job] = []
        self._stored_before = {job: stored_share(job, results) for job in self.jobs}
        self._share = dict(self._stored_before)
        self._busy_seconds = dict.fromkeys(self.jobs, 0.0)
        self._busy_at_last_step = dict(self._busy_seconds)
        self._first_step: dict[Job, tuple[float, float]] = {}

    @property
    def share(self) -> float:
        done = sum(job.seconds * share for job, share in self._share.items())
        return done / sum(job.seconds for job in self.jobs)

    def look(self, seconds_since: float) -> list[Job]:
        """Bring everything up to date. Returns the jobs that have just finished."""
        for job in self.running:
            self._busy_seconds[job] += seconds_since
        begun = [job for job in self.jobs if job not in self.finished and self._has_begun(job)]
        ended = [job for job in begun if self._has_finished(job)]
        self.finished.update(ended)
        self.failing = [job for job in begun if job not in ended and self._has_failed(job)]
        self.running = [job for job in begun if job not in (*ended, *self.failing)]
        for job in begun:
            share = 1 if job in ended else stored_share(job, self._results)
            if share > self._share[job]:
                self._share[job], self._busy_at_last_step[job] = share, self._busy_seconds[job]
                self._first_step.setdefault(job, (share, self._busy_seconds[job]))
        return ended

    def seconds_left(self) -> float | None:
        """The estimates, corrected by the pace so far. No core can shorten a chain of jobs."""
        # A job's first step starts up and compiles too, so until its end only later ones count.
        since = self._first_step | {job: (self._stored_before[job], 0) for job in self.finished}
        done = sum(job.seconds * (self._share[job] - share) for job, (share, _) in since.items())
        estimates = {job: job.seconds * (1 - share) for job, share in self._share.items()}
        whole = done + sum(estimates.values())
        if done <= min(_SHARE_FOR_AN_ESTIMATE * whole, _SECONDS_FOR_AN_ESTIMATE):
            return None
        pace = sum(self._busy_at_last_step[job] - busy for job, (_, busy) in since.items()) / done
        left = {
            job: max(
                pace * cost - (self._busy_seconds[job] - self._busy_at_last_step[job]), cost / 4
            )
            for job, cost in estimates.items()
        }
        return wall_seconds(left, max(self._cores, len(self.running)))

    def remarks(self, job: Job) -> list[str]:
        """What a job has said besides its progress."""
        return [line for line in self._log_text(job).splitlines() if not _ROUTINE.search(line)]

    def fatal_error(self, job: Job) -> tuple[str, str]:
        """The module of TensorFlow that has ended the job, if one has, and its message."""
        found = _FATAL.search(self._log_text(job))
        return (found[1], found[2]) if found else ("", "")

    def failed(self) -> list[Job]:
        """After the run."""
        return [job for job in self.jobs if self._has_begun(job) and not self._has_finished(job)]

    def log(self, job: Job) -> Path:
        return self._results / "logs" / job.rule / f"{job.name}.log"

    def _log_text(self, job: Job) -> str:
        with suppress(OSError):
            return self.log(job).read_text("utf-8", errors="replace")
        return ""

    def _has_begun(self, job: Job) -> bool:
        return self._is_new(self.log(job))

    def _has_failed(self, job: Job) -> bool:
        return bool(_FAILURE.search(self._log_text(job)))

    def _has_finished(self, job: Job) -> bool:
        path = self._results / receipt_name(job)
        return bool(
            self._is_new(path) and (receipt := read_receipt(path)) and receipt.key == job.key
        )

    def _is_new(self, path: Path) -> bool:
        with suppress(OSError):
            return path.stat().st_mtime >= self._started
        return False
