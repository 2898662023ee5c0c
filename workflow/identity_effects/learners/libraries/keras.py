"""A user's Keras model as a learner."""

import sys
from collections.abc import Mapping
from typing import Any

import numpy as np

from identity_effects.core.dataset import Dataset
from identity_effects.core.learner import Shape
from identity_effects.core.prose import Swept
from identity_effects.learners.custom.networks import ONE_STEP, UsersNetwork
from identity_effects.learners.custom.options import describe_options, sample_of
from identity_effects.training.runtime import start_tensorflow


class Settings(UsersNetwork):
    def network_for(self, dataset: Dataset) -> Any:
        """It ends in a sigmoid or softmax, or not, as the objective asks."""
        from identity_effects.learners.custom.keras_network import build_network

        return build_network(self, Shape(*dataset.shape), dataset.objective, dataset.lengths_differ)

    @classmethod
    def recognises(cls, model: object) -> bool:
        return "keras" in sys.modules and isinstance(model, sys.modules["keras"].Model)

    @classmethod
    def try_model(cls, model: Any, vectors: np.ndarray, labels: np.ndarray) -> None:
        from identity_effects.learners.custom.keras_network import call

        call(model, vectors, training=True)

    @classmethod
    def describe(cls, settings: Swept) -> str:
        return (
            f"the Keras model {settings['kind']}{describe_options(settings['options'])}, "
            "whose weights started from its own initialisers"
        )

    def rehearse(self, dataset: Dataset, seed: int = 0) -> None:
        """One step, uncompiled: training falls back to that too, so it fails where this does."""
        start_tensorflow()
        from identity_effects.training.fitting import fit, initial_weights
        from identity_effects.training.loop import Loop

        learner, dataset = self.model_copy(update=ONE_STEP), sample_of(dataset)
        start = initial_weights(learner, dataset, seed, trial=0)
        fit(learner, dataset, start, seed=seed, trial=0, run=Loop.run)

    def keras_model(self, dataset: Dataset, weights: Mapping[str, np.ndarray]) -> Any:
        return self.network_for(dataset).with_weights(weights)
