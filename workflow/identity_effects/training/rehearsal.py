"""Tries a user's model before a run, so that its faults show in seconds."""

from dataclasses import replace
from typing import Any

import numpy as np

from identity_effects.learners.common.kinds import is_network, is_users
from identity_effects.tasks.common.dataset import Dataset, Examples
from identity_effects.training.classifier_trial import fit_trial
from identity_effects.training.start import start_tensorflow

_MOST_EXAMPLES = 2000


def rehearse(learner: Any, dataset: Dataset, seed: int = 0) -> None:
    """Build the model and take one step, raising the InputError that training would.

    A classifier is fitted to at most 2,000 examples. A built-in learner needs no trying.
    """
    if not is_users(learner.kind):
        return
    batch_size = getattr(learner, "batch_size", "full")
    size = _MOST_EXAMPLES if batch_size == "full" else min(int(batch_size), _MOST_EXAMPLES)
    dataset = replace(
        dataset,
        train=_sample(dataset.train, size),
        tests={"test": _sample(dataset.tests["test"], _MOST_EXAMPLES)},
    )
    if is_network(learner.kind):
        _take_a_step(learner, dataset, seed)
    else:
        fit_trial(learner, dataset, seed, trial=0)


def _take_a_step(learner: Any, dataset: Dataset, seed: int) -> None:
    """Uncompiled: training falls back to that too, so it fails where this does."""
    start_tensorflow()
    from identity_effects.training.fitting import fit, initial_weights
    from identity_effects.training.loop import Loop

    learner = learner.model_copy(update={"epochs": 1})
    start = initial_weights(learner, dataset, seed, trial=0)
    fit(learner, dataset, start, seed=seed, trial=0, run=Loop.run)


def _sample(examples: Examples, size: int) -> Examples:
    return examples.at(np.sort(np.random.default_rng(0).permutation(len(examples))[:size]))
