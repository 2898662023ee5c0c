"""What one trial yields. Importing this needs no TensorFlow."""

from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np


@dataclass(frozen=True)
class Outcome:
    """A trial that diverged has NaN for every rating, accuracy and AUC."""

    ratings: dict[str, float]
    """Per probe, the mean over its examples."""
    accuracy: dict[str, float]
    """For "train" and each held-out set, with dropout off."""
    auc: dict[str, float]
    """For the same sets; NaN where a set has one class only."""
    train_loss: np.ndarray
    """(epochs,) float32: the mean over the epoch's steps, with dropout on and any penalty added."""
    test_loss: np.ndarray
    """(epochs,) float32: the loss on the monitored examples after each epoch."""
    measures: dict[str, float] = field(default_factory=dict)
    """Further numbers, such as `held_out_gap`. A trial stored without one lacks it."""
    checkpoints: np.ndarray = field(default_factory=lambda: np.empty(0, int))
    """The epochs after which accuracy was measured."""
    accuracy_by_checkpoint: dict[str, np.ndarray] = field(default_factory=dict)
    """For "train", "test" and any "validation"."""


class Finished(NamedTuple):
    """An outcome, with what `keep` may store besides."""

    outcome: Outcome
    outputs: np.ndarray
    """On `scoring.all_examples`."""
    weights: dict[str, np.ndarray]
    """Those behind the outputs. A classifier has none."""
