"""A baseline without a network: a threshold on the cosine between two items."""

from dataclasses import dataclass
from itertools import combinations

import numpy as np

from identity_effects.core.dataset import Dataset
from identity_effects.core.learner import Cost, Learner, Shape
from identity_effects.core.prose import Swept
from identity_effects.core.trial import Fitted
from identity_effects.errors import InputError

_DECIMALS = 12  # a threshold must not part cosines that differ by rounding alone
_SLOPES = np.geomspace(0.01, 100, 81)
"""In log-odds for each standard deviation of the training cosines."""


class Settings(Learner):
    kind: str = "cosine"

    def fit(self, dataset: Dataset, seed: int, trial: int) -> "Threshold":
        shape, (items, labels) = Shape(*dataset.shape), (dataset.train.items, dataset.train.labels)
        self.refuse_shape(shape)
        pairs = [list(pair) for pair in combinations(range(shape.positions), 2)]
        cuts = [_best_cut(_cosines(dataset, items[:, pair]), labels) for pair in pairs]
        best = int(np.argmax([abs(merit) for merit, _ in cuts]))
        pair, (merit, threshold) = pairs[best], cuts[best]
        if not merit:
            return Threshold(pair, threshold, 0)
        margins = _cosines(dataset, items[:, pair]) - threshold
        slopes = np.sign(merit) * _SLOPES / margins.std()
        errors, weights = np.where(labels, -margins, margins), dataset.train.weights("balanced")
        losses = [weights @ np.logaddexp(0, slope * errors) for slope in slopes]
        return Threshold(pair, threshold, slopes[np.argmin(losses)])

    def needs_yes_or_no(self) -> list[str]:
        return ["the learner `cosine`"]

    def refuse_shape(self, shape: Shape) -> None:
        if shape.positions < 2:
            raise InputError("`cosine` compares two items, and the task has one. Use a network.")

    def cost(self, shape: Shape) -> Cost:
        self.refuse_shape(shape)
        return Cost(2, shape.positions**2 * shape.dimension, 2 * shape.dimension, 3e9)

    @classmethod
    def describe(cls, settings: Swept) -> str:
        return (
            "a threshold on the cosine between two items, with the positions, direction and value "
            "that gave the highest balanced accuracy on the training set. Its log-odds were "
            "proportional to the distance from the threshold, with the slope of least training loss"
        )


@dataclass(frozen=True)
class Threshold(Fitted):
    positions: list[int]
    threshold: float
    slope: float
    """Negative where unlike items are the well-formed ones."""

    def outputs(self, dataset: Dataset, items: np.ndarray) -> np.ndarray:
        return self.slope * (_cosines(dataset, items[:, self.positions]) - self.threshold)


def _cosines(dataset: Dataset, pairs: np.ndarray) -> np.ndarray:
    """(pairs,) Vectors of zeros get a direction to themselves, and so are like only each other."""
    rows, places = np.unique(pairs, return_inverse=True)
    vectors = dataset.codebook[rows]
    vectors = np.column_stack([vectors, ~vectors.any(axis=1)])
    units = vectors / np.linalg.norm(vectors, axis=1, keepdims=True)
    left, right = places.reshape(pairs.shape).T
    return np.einsum("ij,ij->i", units[left], units[right]).round(_DECIMALS)


def _best_cut(cosines: np.ndarray, labels: np.ndarray) -> tuple[int, float]:
    """Its merit, and its place: the middle of the widest gap, of those that are equally good.

    The merit is the share of yes above it less that of no, in whole numbers so that ties are exact.
    """
    values, ranks = np.unique(cosines, return_inverse=True)
    if len(values) == 1:
        return 0, values[0]
    no, yes = (np.bincount(ranks[labels == k], minlength=len(values)).cumsum() for k in (0, 1))
    merits = (no * yes[-1] - yes * no[-1])[:-1]
    best = np.lexsort((np.diff(values), np.abs(merits)))[-1]
    return int(merits[best]), values[best : best + 2].mean()
