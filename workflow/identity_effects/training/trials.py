"""Train one trial of a cell. TensorFlow is imported only for a network."""

from typing import Any

from identity_effects.learners.common.kinds import is_network
from identity_effects.tasks.common.dataset import Dataset
from identity_effects.training.classifier_trial import fit_trial
from identity_effects.training.outcome import Finished


def train_trial(learner: Any, dataset: Dataset, seed: int, trial: int) -> Finished:
    """It depends on its number and the seed, and not on which others are trained."""
    if not is_network(learner.kind):
        return fit_trial(learner, dataset, seed, trial)
    from identity_effects.training.network_trial import train_network

    return train_network(learner, dataset, seed, trial)
