"""What is noted while a network trains, and what is kept of it, in TensorFlow or PyTorch."""

import math
from collections import defaultdict
from collections.abc import Callable
from typing import Any

import numpy as np

from identity_effects.core.dataset import Dataset, Examples, join
from identity_effects.core.trial import Curves, Fitted, Trial, all_examples, by_set
from identity_effects.errors import InputError
from identity_effects.training.settings import TrainingSettings

Arrays = dict[str, np.ndarray]
Weights = dict[str, Any]
"""As the loop that trains them has them."""


class History:
    """The accuracy at each checkpoint, and the weights that did best on the validation split."""

    def __init__(
        self,
        learner: TrainingSettings,
        dataset: Dataset,
        outputs_on: Callable[[np.ndarray], Callable[[Weights], np.ndarray]],
        losses: Callable[[np.ndarray, Examples, Dataset], np.ndarray],
    ) -> None:
        """`outputs_on(items)(weights)` are a network's, and `losses` the held-out ones of those."""
        if learner.early_stopping and dataset.validation is None:
            raise InputError("early_stopping needs a validation split. Give the task one.")
        self._learner, self._dataset, self._losses = learner, dataset, losses
        self._splits = {"train": dataset.train, "test": dataset.tests["test"]}
        self._outputs = outputs_on(join(self._splits.values()).items)
        # Apart from the test examples, so that not even rounding lets those into a choice.
        self._validation = outputs_on(dataset.validation.items) if dataset.validation else None
        self._lowest_loss = math.inf
        self._validation_loss: dict[int, float] = {}
        self._epochs: list[int] = []
        self._accuracy: dict[str, list[float]] = defaultdict(list)
        self._best: tuple[Arrays, int] | None = None

    def note(self, epoch: int, weights: Weights) -> None:
        dataset, objective = self._dataset, self._dataset.objective
        self._epochs.append(epoch)
        parts = by_set(self._outputs(weights), self._splits.values())
        for (name, examples), outputs in zip(self._splits.items(), parts, strict=True):
            self._accuracy[name].append(objective.accuracy(outputs, examples, dataset))
        if dataset.validation and self._validation:
            outputs, examples = self._validation(weights), dataset.validation
            self._accuracy["validation"].append(objective.accuracy(outputs, examples, dataset))
            losses = self._losses(outputs, examples, dataset)[objective.scored(examples)]
            loss = self._validation_loss[epoch] = float(losses.mean())
            if self._learner.early_stopping and loss < self._lowest_loss:
                copies = {name: np.array(value) for name, value in weights.items()}
                self._lowest_loss, self._best = loss, (copies, epoch)

    def outcome(
        self, last: Arrays, train_loss: np.ndarray, test_loss: np.ndarray
    ) -> tuple[Arrays, Curves]:
        """The weights to keep, given the last ones."""
        learner = self._learner
        weights, epoch = self._best or (last, learner.epochs)
        measures: dict[str, float] = {"stopping_epoch": epoch} if learner.early_stopping else {}
        if learner.checkpoints:  # chosen on test data, and so only for comparing with such scores
            measures["best_test_accuracy"] = float(np.max(self._accuracy["test"]))
        if self._dataset.validation:
            measures["validation_loss"] = self._validation_loss[epoch]
        measures |= learner.weight_measures(weights, self._dataset)
        accuracy = {split: np.array(curve) for split, curve in self._accuracy.items()}
        return weights, Curves(train_loss, test_loss, np.array(self._epochs), accuracy, measures)


class FittedWithCurves(Fitted):
    curves: Curves | None
    """One that was loaded has none."""

    def trial(self, dataset: Dataset) -> Trial:
        assert self.curves
        outputs, losses = self.outputs(dataset, all_examples(dataset).items), self.curves.train_loss
        epochs = int(self.curves.measures.get("stopping_epoch", len(losses)))
        computed = (outputs, losses[:epochs], *self.weights.values())
        if not all(np.isfinite(values).all() for values in computed):
            outputs[:] = np.nan
        return Trial(self.curves, outputs)
