"""Fit and score a classifier in one trial, without TensorFlow. The fit counts as one epoch."""

from dataclasses import replace

import numpy as np

from identity_effects.learners.common.kinds import learner_module
from identity_effects.learners.common.training_settings import LearnerSettings
from identity_effects.tasks.common.dataset import Dataset, Examples
from identity_effects.training import scoring
from identity_effects.training.outcome import Finished

_RATED_AT_ONCE = 4096
_CLIP = 1e-7  # as in a network's reported losses


def fit_trial(learner: LearnerSettings, dataset: Dataset, seed: int, trial: int) -> Finished:
    fitted = learner_module(learner.kind).fit(learner, dataset, seed, trial)

    def outputs_on(examples: Examples) -> np.ndarray:
        parts = np.split(examples.items, range(_RATED_AT_ONCE, len(examples), _RATED_AT_ONCE))
        return np.concatenate([fitted.outputs(dataset.codebook[part]) for part in parts])

    # Set by set, so that no test example can bear on the validation loss.
    parts = list(map(outputs_on, scoring.groups(dataset)))
    monitored = _loss(outputs_on(dataset.monitored), dataset.monitored, dataset)
    curves = np.array([[_loss(parts[0], dataset.train, dataset)], [monitored]], np.float32)
    outputs = np.concatenate(parts)
    outcome = scoring.score(outputs, dataset, curves[0], curves[1], _loss)
    measured = [own for own in ("train", "test", "validation") if own in outcome.accuracy]
    outcome = replace(
        outcome,
        checkpoints=np.array([1]),
        accuracy_by_checkpoint={split: np.array([outcome.accuracy[split]]) for split in measured},
    )
    return Finished(outcome, outputs, {})


def _loss(outputs: np.ndarray, examples: Examples, dataset: Dataset) -> float:
    ratings = dataset.objective.ratings(outputs, examples, dataset)
    of_right_answer = np.where(dataset.objective.is_well_formed(examples), ratings, 1 - ratings)
    return float(-np.log(of_right_answer.clip(_CLIP, 1 - _CLIP)).mean())
