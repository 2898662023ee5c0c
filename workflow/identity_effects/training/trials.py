"""Train the trials of one cell, and score them."""

import math
from collections.abc import Iterator, Mapping

import numpy as np

from identity_effects.learners.settings import Learner
from identity_effects.tasks.common.dataset import Dataset, join
from identity_effects.training.fitting import fit, initial_weights, log_odds, rating
from identity_effects.training.outcome import Outcome


def train_trials(
    learner: Learner, datasets: Mapping[int, Dataset], seed: int
) -> Iterator[dict[int, Outcome]]:
    """Outcomes by trial number, as they finish. No trial depends on which others are asked for."""
    for trial, dataset in datasets.items():
        yield {trial: _train_trial(learner, dataset, seed, trial)}


def area_under_curve(scores: np.ndarray, labels: np.ndarray) -> float:
    """The chance that a positive example outscores a negative one, with ties counting half."""
    positives, negatives = scores[labels == 1], np.sort(scores[labels == 0])
    if not (len(positives) and len(negatives)) or np.isnan(scores).any():
        return math.nan
    beaten = sum(np.searchsorted(negatives, positives, side).mean() for side in ("left", "right"))
    return float(beaten / (2 * len(negatives)))


def _accuracy(logits: np.ndarray, labels: np.ndarray) -> float:
    return math.nan if np.isnan(logits).any() else float(np.mean((logits > 0) == labels))


def _train_trial(learner: Learner, dataset: Dataset, seed: int, trial: int) -> Outcome:
    start = initial_weights(learner, dataset, seed, trial)
    fitted = fit(learner, dataset, start, seed=seed, trial=trial)

    splits = {"train": dataset.train, **dataset.tests}
    groups = [*splits.values(), *dataset.probes.values()]
    logits = log_odds(learner, fitted.weights, dataset.codebook, join(groups).items)
    computed = (logits, fitted.train_loss, *fitted.weights.values())
    if not all(np.isfinite(values).all() for values in computed):
        logits[:] = np.nan
    parts = np.split(logits, np.cumsum([len(group) for group in groups])[:-1])
    scored = [(name, part, splits[name].labels) for name, part in zip(splits, parts, strict=False)]
    probes = zip(dataset.probes, parts[len(splits) :], strict=True)
    return Outcome(
        ratings={name: float(rating(part).mean()) for name, part in probes},
        accuracy={name: _accuracy(part, labels) for name, part, labels in scored},
        auc={name: area_under_curve(part, labels) for name, part, labels in scored},
        train_loss=fitted.train_loss,
        test_loss=fitted.test_loss,
    )
