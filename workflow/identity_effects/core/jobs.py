"""A job, and the key that says whether its stored result is still the one asked for."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from functools import cache, cached_property
from pathlib import Path
from typing import Any, Literal, NamedTuple

from identity_effects.core.trial_ranges import overlapping
from identity_effects.fingerprints.digests import digest
from identity_effects.fingerprints.reach import Code, stage_code
from identity_effects.locations import PROJECT

KEY_PATTERN = "[0-9a-f]{16}(?:-[0-9a-f]{8})?"
"""Matches a digest or a `work_key`."""
_PATH = re.compile(r'RESULTS / "(.+?)"')


@dataclass(frozen=True)
class Work:
    """Costly work. It is stored in a folder that ends in its `work_key`, and outlives its job."""

    folder: str
    part: range | str
    """This job's: its trials, or the name of a file."""
    seconds: float
    subject: str = ""
    """What is trained, for messages, if it is not a cell."""

    def files(self, folder: Path) -> list[Path]:
        """Those that hold some of the part, in this work's folder or in an earlier one."""
        if isinstance(self.part, range):
            return overlapping(folder, self.part)
        return list(folder.rglob(self.part))


class Progress(NamedTuple):
    """How to tell from outside how far a job has come."""

    files: str
    """A glob in the results folder."""
    array: str
    """In those files. It grows by a row with each step."""
    steps: range
    """This job's."""


def work_key(settings: Any, code: Any) -> str:
    """The part before the dash is the same for the same work by other code."""
    return f"{digest(settings)}-{digest(code)[:8]}"


@dataclass(frozen=True, eq=False)
class Job:
    rule: str
    """Also the name of its module in `stages`."""
    name: str
    """The rule's wildcard."""
    settings: Mapping[str, Any]
    """With the code, all that determines the result, upstream keys included. It holds no path."""
    needs: tuple["Job", ...] = ()
    inputs: Mapping[str, str] = field(default_factory=dict)
    """What the stage reads, by name, relative to the results folder."""
    unkeyed: Mapping[str, Any] = field(default_factory=dict)
    """What the stage must know besides, such as where a user's file lies. Not part of the key."""
    modules: tuple[str, ...] = ()
    """Code that counts although the stage's `run` does not name it. See `stage_code`."""
    numbers_only: bool = False
    """Whether `settings` has the value of every setting that the stage uses. See `stage_code`."""
    user_files: tuple[Path, ...] = ()
    """Their digests belong in `settings`; listed here, they are watched for edits."""
    side_outputs: tuple[str, ...] = ()
    """Results that no rule lists: they depend on settings, or Snakemake must not delete them."""
    work: tuple[Work, ...] = ()
    seconds: float = 5
    """A rough cost on one core."""
    megabytes: int = 2000
    """The memory to ask a scheduler for, unless the rule names a figure."""
    gpus: int = 0
    libraries: Literal["training", "torch", "reports"] = "reports"
    """Whether it imports TensorFlow, PyTorch, or pandas and Matplotlib. See `warm_start`."""
    activity: str = ""
    """What the progress display says while it runs."""
    progress: Progress | None = None
    caption: str = ""
    category: str = ""
    """Of the report."""

    @property
    def id(self) -> tuple[str, str]:
        return self.rule, self.name

    @property
    def sources(self) -> tuple[Path, ...]:
        return self._code.files

    @property
    def code(self) -> str:
        return self._code.digest

    @property
    def _code(self) -> Code:
        return stage_code(self.rule, self.modules, self.numbers_only)

    @cached_property
    def key(self) -> str:
        return digest([self.rule, self.settings, self.code])

    @property
    def outputs(self) -> list[str]:
        return [pattern.format(name=self.name) for pattern in output_patterns()[self.rule]]


@cache
def output_patterns() -> dict[str, list[str]]:
    """By rule, each `RESULTS / "..."` of its `output`.

    Read as text, since loading Snakemake takes longer than a command that has nothing to run.
    """
    text = "".join(path.read_text("utf-8") for path in PROJECT.glob("workflow/rules/*.smk"))
    blocks = re.findall(r"^rule (\w+):\n(?: .*\n|\n)*? {4}output:(.*\n(?: {8}.*\n)*)", text, re.M)
    return defaultdict(list, {rule: _PATH.findall(block) for rule, block in blocks})


def derived(
    rule: str,
    name: str,
    settings: Mapping[str, Any],
    reads: Mapping[str, tuple[Job, str]],
    **options: Any,
) -> Job:
    """A job that is redone whenever one it reads from is. `reads` gives (job, path) by name."""
    return Job(
        rule,
        name,
        {**settings, "from": {label: job.key for label, (job, _) in reads.items()}},
        needs=distinct(job for job, _ in reads.values()),
        inputs={label: path for label, (_, path) in reads.items()},
        **options,
    )


def distinct(jobs: Iterable[Job]) -> tuple[Job, ...]:
    return tuple({job.id: job for job in jobs}.values())


def with_needs(jobs: Iterable[Job]) -> list[Job]:
    """The jobs and all that they need, directly or not, each once."""
    return reachable(jobs, lambda job: job.needs)


def reachable(jobs: Iterable[Job], neighbours: Callable[[Job], Iterable[Job]]) -> list[Job]:
    found: dict[tuple[str, str], Job] = {}
    waiting = list(jobs)
    while waiting:
        job = waiting.pop()
        if job.id not in found:
            found[job.id] = job
            waiting += neighbours(job)
    return list(found.values())
