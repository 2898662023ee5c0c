"""Train the trials of one cell. TensorFlow is imported only for a network."""

from collections.abc import Iterator, Mapping
from typing import Any

from identity_effects.learners.common.kinds import is_network
from identity_effects.tasks.common.dataset import Dataset
from identity_effects.training.classifier_trial import fit_trial
from identity_effects.training.outcome import Finished, Outcome


def train_trials(
    learner: Any, datasets: Mapping[int, Dataset], seed: int
) -> Iterator[dict[int, Outcome]]:
    """Outcomes by trial number, as they finish. No trial depends on which others are asked for."""
    for trial, dataset in datasets.items():
        yield {trial: train_trial(learner, dataset, seed, trial).outcome}


def train_trial(learner: Any, dataset: Dataset, seed: int, trial: int) -> Finished:
    if not is_network(learner.kind):
        return fit_trial(learner, dataset, seed, trial)
    from identity_effects.training.network_trial import train_network

    return train_network(learner, dataset, seed, trial)
