"""What a measure is taken from: a learner's outputs on one set of examples."""

import math
from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from identity_effects.core.dataset import Dataset, Examples
from identity_effects.core.objectives import Choice, Completion, Continuation, Objective


@dataclass(frozen=True)
class Answered:
    outputs: np.ndarray
    """Examples first, before any sigmoid. All NaN if the trial diverged."""
    examples: Examples
    dataset: Dataset

    @property
    def objective(self) -> Objective:
        return self.dataset.objective

    @property
    def ratings(self) -> np.ndarray:
        return self.objective.ratings(self.outputs, self.examples, self.dataset)

    @property
    def accuracy(self) -> float:
        return self.objective.accuracy(self.outputs, self.examples, self.dataset)

    @property
    def auc(self) -> float:
        """Of a choice, the mean over the options that occur, each against the rest."""
        evidence = self.objective.evidence(self.outputs, self.examples, self.dataset)
        labels = self.examples.labels
        if evidence.ndim == 1 or not len(labels):
            return area_under_curve(evidence, labels)
        return float(np.mean([area_under_curve(evidence[:, k], labels == k) for k in set(labels)]))

    @property
    def gap(self) -> float:
        ratings, is_good = self.ratings, self.objective.is_well_formed(self.examples)
        return gap(mean(ratings[is_good]), mean(ratings[~is_good]), self.objective)

    @property
    def loss(self) -> float:
        losses = self.objective.held_out_losses(self.outputs, self.examples, self.dataset)
        return mean(losses[self.objective.scored(self.examples)])

    @property
    def majority(self) -> float:
        """The accuracy of always giving the commonest answer."""
        if isinstance(self.objective, Completion):  # of copying either symbol at random
            return 0.5 if len(self.examples) else math.nan
        if isinstance(self.objective, Continuation):  # one continuation suits one prompt
            return 1 / len(np.unique(self.examples.items[:, 1]))
        answers = self.objective.right_answers(self.examples, self.dataset)
        counts = np.unique(answers[self.objective.counted(self.examples)], return_counts=True)[1]
        return float(counts.max() / counts.sum()) if len(counts) else math.nan


Splits = Mapping[str, Answered]
"""A trial's "train" and "test", and any other split."""


def gap(well_formed: float, ill_formed: float, objective: Objective) -> float:
    """From the mean ratings. Of a choice, the right option against an average wrong one."""
    if isinstance(objective, Choice):
        ill_formed = (1 - well_formed) / (objective.options - 1)
    return well_formed - ill_formed


def mean(values: np.ndarray) -> float:
    return float(values.mean()) if len(values) else math.nan


def area_under_curve(scores: np.ndarray, labels: np.ndarray) -> float:
    """The chance that a positive example outscores a negative one, with ties counting half."""
    positives, negatives = scores[labels == 1], np.sort(scores[labels == 0])
    if not (len(positives) and len(negatives)) or np.isnan(scores).any():
        return math.nan
    beaten = sum(np.searchsorted(negatives, positives, side).mean() for side in ("left", "right"))
    return float(beaten / (2 * len(negatives)))
