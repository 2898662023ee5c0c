"""The workflow's own trainer, with all that it does per trial to set a run up."""

import numpy as np
from work import Arrays, Train

from identity_effects.learners.settings import Learner
from identity_effects.tasks.common.dataset import Dataset
from identity_effects.training.fitting import fit


def prepare(learner: Learner, dataset: Dataset, weights: Arrays) -> Train:
    def train(epochs: int) -> np.ndarray:
        shortened = learner.model_copy(update={"epochs": epochs})
        return fit(shortened, dataset, weights, seed=0, trial=0).test_loss

    return train
