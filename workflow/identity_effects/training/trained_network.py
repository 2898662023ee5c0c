"""One trial's trained learner, to be asked about new items."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np

from identity_effects.errors import InputError
from identity_effects.learners.common.kinds import is_network, learner_module
from identity_effects.tasks.common.dataset import Dataset, Examples
from identity_effects.tasks.common.objectives import Choice
from identity_effects.training.start import start_tensorflow

Items = Iterable[str | Sequence[str]] | np.ndarray


@dataclass(frozen=True, eq=False)
class TrainedNetwork:
    """Items are strings like "Y Z", lists of symbols, or vectors (items, positions, dimension)."""

    learner: Any
    """Its settings."""
    weights: dict[str, np.ndarray] = field(repr=False)
    _dataset: Dataset = field(repr=False)
    _seed: int = field(repr=False)
    _trial: int = field(repr=False)

    @property
    def codebook(self) -> np.ndarray:
        """(rows, dimension) the vectors of this trial's symbols, held-out ones included."""
        return self._dataset.codebook

    @property
    def symbols(self) -> np.ndarray:
        """(rows,)"""
        return self._dataset.symbols

    def rate(self, items: Items) -> np.ndarray:
        """(items,) ratings, or for a choice (items, options) probabilities."""
        dataset, rows = self._placed(items)
        outputs, objective = self._outputs(dataset, rows), dataset.objective

        def ratings(label: int) -> np.ndarray:
            return objective.ratings(outputs, Examples(rows, np.full(len(rows), label)), dataset)

        if isinstance(objective, Choice):
            return np.stack([ratings(option) for option in range(objective.options)], axis=1)
        return ratings(1)

    def activations(self, items: Items) -> dict[str, np.ndarray]:
        """By layer, items first, with dropout off."""
        self._require_network("activations")
        from identity_effects.training.networks import Outputs, as_tensors

        outputs = Outputs(self.learner, *self._placed(items))
        return outputs.activations(as_tensors(self.weights, "float32"))

    def to_keras(self) -> Any:
        """A new Keras model with these weights."""
        self._require_network("Keras model")
        from identity_effects.training.keras_export import as_keras_model

        return as_keras_model(self.learner, self._dataset, self.weights)

    @property
    def classifier(self) -> Any:
        """The fitted scikit-learn estimator, if the learner is one."""
        if is_network(self.learner.kind):
            raise InputError("this learner is a network. Use to_keras().")
        return self._fitted.estimator

    @cached_property
    def _fitted(self) -> Any:
        """Fitting again from the seed takes the place of a pickle."""
        fit = learner_module(self.learner.kind).fit
        return fit(self.learner, self._dataset, self._seed, self._trial)

    def _outputs(self, dataset: Dataset, rows: np.ndarray) -> np.ndarray:
        if not is_network(self.learner.kind):
            return self._fitted.outputs(dataset.codebook[rows])
        start_tensorflow()
        from identity_effects.training.networks import outputs_of

        return outputs_of(self.learner, self.weights, dataset, rows)

    def _require_network(self, wanted: str) -> None:
        if not is_network(self.learner.kind):
            raise InputError(f"a classifier has no {wanted}. Use its `classifier`.")
        start_tensorflow()

    def _placed(self, items: Items) -> tuple[Dataset, np.ndarray]:
        """A data set whose codebook has the items' vectors, and their rows in it."""
        dataset, listed = self._dataset, [items] if isinstance(items, str) else list(items)
        shape = (dataset.train.items.shape[1], dataset.codebook.shape[1])
        if not listed:
            raise InputError("there are no items. Give at least one.")
        if isinstance(listed[0], str) or np.ndim(listed[0]) == 1:
            return dataset, np.array([self._rows(item, shape[0]) for item in listed])
        if any(np.shape(own) != shape for own in listed):
            raise InputError(f"vectors should have the shape (items, {shape[0]}, {shape[1]}).")
        codebook = np.asarray(listed, float).reshape(-1, shape[1])
        return replace(dataset, codebook=codebook), np.arange(len(codebook)).reshape(-1, shape[0])

    def _rows(self, item: Any, positions: int) -> list[int]:
        symbols = list(map(str, item))
        if isinstance(item, str) and " " in item:
            has_spaces = any(" " in symbol for symbol in self._rows_by_symbol)
            symbols = item.split(" | " if has_spaces else None)
        if len(symbols) != positions:
            raise InputError(f"{item!r:.80} should have {positions} symbols, or be their vectors.")
        for symbol in symbols:
            if (count := len(self._rows_by_symbol.get(symbol, ()))) != 1:
                raise InputError(
                    f"{symbol!r} has {count or 'no'} vectors in this trial's codebook. "
                    "Pass the items as vectors (items, positions, dimension)."
                )
        return [self._rows_by_symbol[symbol][0] for symbol in symbols]

    @cached_property
    def _rows_by_symbol(self) -> dict[str, list[int]]:
        rows: dict[str, list[int]] = {}
        for row, symbol in enumerate(self.symbols.tolist()):
            rows.setdefault(symbol, []).append(row)
        return rows
