"""What one trial yields: its training curves, and either a learner's outputs or their scores."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from types import MappingProxyType
from typing import Any

import numpy as np

from identity_effects.core.dataset import Dataset, Examples, join
from identity_effects.errors import InputError


@dataclass(frozen=True)
class Curves:
    """What can be seen only while a learner trains."""

    train_loss: np.ndarray
    """(epochs,) float32: the mean over the epoch's steps, with dropout on and any penalty added."""
    test_loss: np.ndarray
    """(epochs,) float32: the loss on the monitored examples after each epoch."""
    checkpoints: np.ndarray = field(default_factory=lambda: np.empty(0, int))
    """The epochs after which accuracy was taken."""
    accuracy: dict[str, np.ndarray] = field(default_factory=dict)
    """By checkpoint, for "train", "test" and any "validation"."""
    measures: dict[str, float] = field(default_factory=dict)
    """Such as `stopping_epoch`, and the `validation_loss` by which `select` chooses."""
    kept_epochs: np.ndarray | None = None
    """Those whose losses the record has. The others' are NaN. None for a trial with all."""


@dataclass(frozen=True)
class Scores:
    """A trial that diverged has NaN for every rating, accuracy and AUC."""

    ratings: dict[str, float]
    """Per probe, the mean over its examples."""
    measures: dict[str, float]
    """Each split's accuracy and AUC, and then the other measures."""


@dataclass(frozen=True)
class Trial:
    curves: Curves
    outputs: np.ndarray | None = None
    """On `all_examples`, before any sigmoid. All NaN if the trial diverged."""
    scores: Scores | None = None
    """Stored only with a trial that has no outputs. Others are scored whenever that is needed."""

    @property
    def has_diverged(self) -> bool:
        values = list(self.scores.ratings.values()) if self.scores else self.outputs
        return bool(np.isnan(np.asarray(values)).any())


def sets_of(dataset: Dataset) -> list[Examples]:
    """In the order of a trial's outputs."""
    return [*dataset.splits.values(), *dataset.probes.values()]


def all_examples(dataset: Dataset) -> Examples:
    return join(sets_of(dataset))


def by_set(outputs: np.ndarray, sets: Iterable[Examples]) -> list[np.ndarray]:
    """The outputs on sets that were joined, apart again."""
    return np.split(outputs, np.cumsum([len(examples) for examples in sets])[:-1])


_RATED_AT_ONCE = 4096


class Fitted(ABC):
    weights: Mapping[str, np.ndarray] = MappingProxyType({})
    """What `keep` stores. A learner that has none is fitted again when it is loaded."""

    @abstractmethod
    def outputs(self, dataset: Dataset, items: np.ndarray) -> np.ndarray:
        """For rows of the data set's codebook, as its objective reads them: examples first."""

    def trial(self, dataset: Dataset) -> Trial:
        """What is stored. By default, the whole fit counts as one epoch."""
        objective = dataset.objective

        # Set by set, so that no test example can bear on the validation loss.
        def outputs_on(examples: Examples) -> np.ndarray:
            if not len(examples):
                return outputs_on(dataset.train.at([0]))[:0]
            parts = np.split(examples.items, range(_RATED_AT_ONCE, len(examples), _RATED_AT_ONCE))
            return np.concatenate([self.outputs(dataset, part) for part in parts])

        def loss(outputs: np.ndarray, examples: Examples) -> float:
            losses = objective.held_out_losses(outputs, examples, dataset)
            return float(losses[objective.scored(examples)].mean())

        parts = list(map(outputs_on, sets_of(dataset)))
        splits = {
            name: (outputs, examples)
            for (name, examples), outputs in zip(dataset.splits.items(), parts, strict=False)
            if name in ("train", "test", "validation")
        }
        test_loss = loss(outputs_on(dataset.monitored), dataset.monitored)
        curves = Curves(
            np.array([loss(*splits["train"])], np.float32),
            np.array([test_loss if dataset.loss_probes else np.nan], np.float32),
            np.array([1]),
            {name: np.array([objective.accuracy(*splits[name], dataset)]) for name in splits},
            {"validation_loss": loss(*splits["validation"])} if dataset.validation else {},
        )
        return Trial(curves, np.concatenate(parts))

    def activations(self, dataset: Dataset, items: np.ndarray) -> dict[str, np.ndarray]:
        """By layer, examples first."""
        raise InputError("this learner is no network, and has no activations.")

    @property
    def classifier(self) -> Any:
        raise InputError("this learner is no classifier. For a network, use to_keras().")
