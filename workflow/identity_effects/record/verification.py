"""Trains trials of the record again, and says how well they repeat."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from random import Random

import numpy as np

from identity_effects.core.dataset import Dataset
from identity_effects.core.extras import require_extra
from identity_effects.core.jobs import Job, with_needs
from identity_effects.core.trial import Trial
from identity_effects.measures.common.scoring import score
from identity_effects.planning import cost
from identity_effects.planning.training import Training
from identity_effects.tasks.common.datasets import make_datasets

EXACT, ROUNDING, DIFFERS = "repeats exactly", "agrees up to rounding", "differs"
_NUDGE, _NUDGED_TRIALS, _ALLOWANCE, _LEAST_TOLERANCE = 1e-6, 3, 10, 1e-5
_TOLERANCE_WITHOUT_CODES = 1e-3  # a language model's logits are near 100, in float32


@dataclass(frozen=True)
class Sampled:
    training: Training
    number: int

    @property
    def jobs(self) -> list[Job]:
        """Those that must run first."""
        return [job for job, _ in self.training.source.supply.files.values()]

    def require_packages(self) -> None:
        cell = self.training.cell
        if cell.learner.fetch_job() or any(job.libraries == "torch" for job in self.jobs):
            require_extra("pretrained", "its pretrained model")
        if cell.learner.libraries == "torch":
            require_extra("torch", "its PyTorch model")

    @property
    def seconds(self) -> float:
        return cost.trial(self.training.cell) + sum(job.seconds for job in with_needs(self.jobs))


def sample(
    trainings: Sequence[Training], count: int, seconds: float, random: Random
) -> list[Sampled]:
    """A trial each of so many cells: of those that take no longer, or else of the shortest."""
    cells = {training.key: training for training in trainings if training.taken}.values()
    trials = [Sampled(cell, random.randrange(cell.to_train.start)) for cell in cells]
    limit = max(seconds, min((trial.seconds for trial in trials), default=0))
    short = [trial for trial in trials if trial.seconds <= limit]
    return random.sample(short, min(count, len(short)))


def verify(trial: Sampled, results: Path) -> tuple[str, float]:
    """The outcome, and the largest difference in a score or a loss.

    Training amplifies rounding, by an amount that depends on the trial. So a trial that does not
    repeat is trained a few more times from codes that differ in the sixth digit. It agrees if the
    record is no further off than ten times what that does, by each epoch and in the scores.
    """
    training, number = trial.training, trial.number
    assert training.taken
    cell, seed, recorded = (
        training.cell,
        training.settings["seed"],
        training.taken.cell.trial(number),
    )
    files = {name: results / file for name, (_, file) in training.source.supply.files.items()}
    [(_, dataset)] = make_datasets(cell.task, cell.encoding, seed, [number], **files)
    cell.learner.fetch()
    cell.learner.start(1)

    def trained(data: Dataset) -> list[np.ndarray]:
        again = cell.learner.fit(data, seed, number).trial(data)
        return _numbers(replace(again, scores=score(again, data)), recorded)

    ours = trained(dataset)
    off = _distances(ours, _numbers(recorded, recorded))
    if not off.any():
        return EXACT, 0.0
    if not dataset.codebook.any():  # a prompted model, in which no training amplifies anything
        return ROUNDING if off.max() <= _TOLERANCE_WITHOUT_CODES else DIFFERS, float(off.max())
    moved = np.zeros_like(off)
    for nudged in _nudged(dataset):
        moved = np.maximum(moved, _distances(ours, trained(nudged)))
        if (off <= _ALLOWANCE * np.maximum.accumulate(moved) + _LEAST_TOLERANCE).all():
            return ROUNDING, float(off.max())
    return DIFFERS, float(off.max())


def _numbers(trial: Trial, recorded: Trial) -> list[np.ndarray]:
    """What the record has: both losses, epoch by epoch, and then the scores."""
    assert trial.scores and recorded.scores and recorded.curves.kept_epochs is not None
    curves, ours = trial.curves, trial.scores.ratings | trial.scores.measures
    losses = np.column_stack([curves.train_loss, curves.test_loss])[recorded.curves.kept_epochs - 1]
    names = recorded.scores.ratings | recorded.scores.measures
    return [*losses, np.array([ours.get(name, np.nan) for name in names])]


def _distances(one: Sequence[np.ndarray], other: Sequence[np.ndarray]) -> np.ndarray:
    """Two NaNs are equal, and one is infinitely far from a number."""
    return np.array(
        [
            np.where(np.isclose(a, b, 0, 0, True), 0, np.nan_to_num(abs(a - b), nan=np.inf)).max()
            for a, b in zip(one, other, strict=True)
        ]
    )


def _nudged(dataset: Dataset) -> Iterator[Dataset]:
    """By a factor for each dimension, so that what was equal stays equal."""
    noise = np.random.default_rng(0).standard_normal((_NUDGED_TRIALS, dataset.codebook.shape[1]))
    return (replace(dataset, codebook=dataset.codebook * (1 + _NUDGE * row)) for row in noise)
