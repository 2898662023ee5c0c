"""Shares the training of cells out among jobs, whatever `--cores` is. No number depends on it."""

from collections import defaultdict
from collections.abc import Collection, Hashable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Generic, Protocol, TypeVar

from identity_effects.config.cells import Cell
from identity_effects.planning import cost

# The first of these that fits. A job takes whole files of data sets, or an equal part of one.
_TRIALS_PER_DATASET_FILE = (40, 10, 2, 1)
_TRIALS_PER_JOB = (1000, 200, 40, 20, 10, 5, 2, 1)
_DATASET_BYTES_PER_JOB = 200_000_000
# A small experiment should fill a laptop's cores, and no job should be the tail of a large one.
# Below the least, splitting would cost more in compiling than it saves.
_LARGEST_SHARE = 0.4
_LEAST_SECONDS, _MOST_SECONDS = 15, 300


class Trained(Protocol):
    cell: Cell

    @property
    def to_train(self) -> range: ...


T = TypeVar("T", bound=Trained)


@dataclass
class Batch(Generic[T]):
    """The same trials of some cells. They share TensorFlow's start-up and compiled programs."""

    trials: range
    members: list[T] = field(default_factory=list)
    training_seconds: float = 0
    programs: set[Hashable] = field(default_factory=set)

    @property
    def seconds(self) -> float:
        return self.training_seconds + cost.COMPILE_SECONDS * len(self.programs)


def file_ranges(cell: Cell, trials: range) -> list[range]:
    """The parts of these trials that are stored apart, as are their data sets."""
    return _cut(trials, _trials_per_dataset_file(cell))


def batches(groups: Collection[Sequence[T]]) -> Iterator[Batch[T]]:
    """The cells of one experiment, in groups that may share a job."""
    members = (member for group in groups for member in group)
    total = sum(len(member.to_train) * cost.trial(member.cell) for member in members)
    limit = min(max(_LARGEST_SHARE * total, _LEAST_SECONDS), _MOST_SECONDS)
    for group in groups:
        yield from _filled(group, limit)


def _filled(group: Sequence[T], limit: float) -> Iterator[Batch[T]]:
    by_program = defaultdict(list)
    for member in group:
        by_program[cost.program(member.cell)].append((member, cost.trial(member.cell)))
    filling: dict[range, Batch[T]] = {}
    for program, members in by_program.items():
        for member, seconds in members:
            for trials in _training_ranges(member, limit / seconds):
                batch, added = filling.setdefault(trials, Batch(trials)), len(trials) * seconds
                is_full = batch.training_seconds + added > limit or batch.seconds > _MOST_SECONDS
                if batch.members and is_full:
                    yield batch
                    batch = filling[trials] = Batch(trials)
                batch.members.append(member)
                batch.training_seconds += added
                batch.programs.add(program)
    yield from filling.values()


def _training_ranges(member: Trained, most: float) -> list[range]:
    stored, wanted = _trials_per_dataset_file(member.cell), member.to_train
    fitting = (size for size in _TRIALS_PER_JOB if min(size, len(wanted)) <= most)
    return _cut(
        wanted, next((size for size in fitting if not (stored % size and size % stored)), 1)
    )


def _trials_per_dataset_file(cell: Cell) -> int:
    most = _DATASET_BYTES_PER_JOB / cost.dataset_bytes(cell)
    return next((size for size in _TRIALS_PER_DATASET_FILE if size <= most), 1)


def _cut(trials: range, size: int) -> list[range]:
    """At the multiples of `size`."""
    starts = range(trials.start - trials.start % size, trials.stop, size)
    return [range(max(start, trials.start), min(start + size, trials.stop)) for start in starts]
