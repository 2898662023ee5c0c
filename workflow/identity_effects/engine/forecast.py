"""How long jobs will take, by the plan's estimates and by what is stored already."""

from collections.abc import Iterable, Mapping
from contextlib import suppress
from functools import cache, lru_cache
from pathlib import Path

from identity_effects.core.jobs import Job
from identity_effects.core.progress import format_duration
from identity_effects.core.prose import counted


def forecast(
    threads: Mapping[Job, int], stored: Mapping[Job, float], spared: Mapping[Job, float], cores: int
) -> str:
    """The last line of a dry run, for these jobs. A share of each is stored, or in the record."""

    def duration(*shares: Mapping[Job, float]) -> str:
        left = {job: job.seconds * (1 - max(s.get(job, 0) for s in shares)) for job in threads}
        return format_duration(wall_seconds(left, cores, threads))

    text = f"This run would take about {duration(stored)} on {counted(cores, 'core')}."
    if any(share > stored.get(job, 0) for job, share in spared.items()):
        text += (
            " With --from-record (for snakemake, --config from_record=true) it would take about "
            f"{duration(stored, spared)}."
        )
    return text


def wall_seconds(
    left: Mapping[Job, float], cores: int, threads: Mapping[Job, int] | None = None
) -> float:
    """`left` has each job's seconds on one core. No core can shorten a chain of jobs."""
    waits = {job.id: seconds / (threads[job] if threads else 1) for job, seconds in left.items()}

    @cache
    def chain(job: Job) -> float:
        above = (chain(need) for need in job.needs if need.id in waits)
        return waits[job.id] + max(above, default=0)

    return max(sum(left.values()) / cores, *map(chain, left))


def stored_share(job: Job, results: Path) -> float:
    """Of a training job's cost, by the trials or epochs on disk."""
    done = 0.0
    if job.rule == "train_cells":
        for work in job.work:
            files = work.files(results / work.folder)
            done += work.seconds * min(_longest(files, "trials") / len(work.part), 1)
        if done:  # the rest is its start-up
            done += job.seconds - sum(work.seconds for work in job.work)
    if job.progress:
        pattern, array, steps = job.progress
        made = _longest(results.glob(pattern), array) - steps.start
        done = job.seconds * min(max(made, 0) / len(steps), 1)
    return done / job.seconds


def holds_all_trials(results: Path, file: str, trials: int) -> bool:
    return _longest([results / file], "trials") >= trials


def _longest(files: Iterable[Path], array: str) -> int:
    lengths = [0]
    for file in files:
        with suppress(OSError, KeyError):  # replaced or damaged: its job will see to that
            lengths.append(_length(file, array, file.stat().st_mtime_ns))
    return max(lengths)


@lru_cache(maxsize=4096)
def _length(file: Path, array: str, modified: int) -> int:
    import h5py

    with h5py.File(file, "r", locking=False) as stored:
        return len(stored[array])
