"""One trial's trained learner, to be asked about new items."""

import json
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np

from identity_effects.core.dataset import Dataset, Examples, padded
from identity_effects.core.learner import Learner
from identity_effects.core.objectives import PAD, Choice, EveryItem, NextItem, restore_objective
from identity_effects.core.trial import Fitted, all_examples
from identity_effects.errors import InputError

Items = Iterable[str | Sequence[str]] | np.ndarray
_LONGEST = 1000


@dataclass(frozen=True, eq=False)
class TrainedNetwork:
    """Items are strings like "Y Z", lists of symbols, or vectors (items, positions, dimension)."""

    learner: Learner
    """Its settings."""
    _fitted: Fitted = field(repr=False)
    _dataset: Dataset = field(repr=False)

    @property
    def weights(self) -> dict[str, np.ndarray]:
        return dict(self._fitted.weights)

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
        outputs, objective = self._fitted.outputs(dataset, rows), dataset.objective

        def ratings(label: int) -> np.ndarray:
            return objective.ratings(outputs, Examples(rows, np.full(len(rows), label)), dataset)

        if isinstance(objective, Choice):
            return np.stack([ratings(option) for option in range(objective.options)], axis=1)
        return ratings(1)

    def activations(self, items: Items) -> dict[str, np.ndarray]:
        """By layer, items first, with dropout off."""
        return self._fitted.activations(*self._placed(items))

    def to_keras(self) -> Any:
        """A new Keras model with these weights."""
        return self.learner.keras_model(self._dataset, self.weights)

    def to_torch(self) -> Any:
        """A copy of the trained module, in evaluation mode, if the learner is a PyTorch model."""
        return self.learner.torch_model(self._fitted)

    @property
    def classifier(self) -> Any:
        """The fitted scikit-learn estimator, if the learner is one."""
        return self._fitted.classifier

    def _placed(self, items: Items) -> tuple[Dataset, np.ndarray]:
        """A data set whose codebook has the items' vectors, and their rows in it."""
        dataset, listed = self._dataset, [items] if isinstance(items, str) else list(items)
        lengths, dimension = [dataset.train.items.shape[1]], dataset.codebook.shape[1]
        if dataset.lengths_differ or isinstance(dataset.objective, EveryItem):
            lengths = list(range(1 + isinstance(dataset.objective, NextItem), _LONGEST + 1))
        wanted = " to ".join(map(str, sorted({lengths[0], lengths[-1]})))
        if not listed:
            raise InputError("there are no items. Give at least one.")
        if isinstance(listed[0], str) or np.ndim(listed[0]) == 1:
            rows = list(map(self._rows, listed))
            for item in (
                item for item, found in zip(listed, rows, strict=True) if len(found) not in lengths
            ):
                raise InputError(f"{item!r:.80} should have {wanted} symbols, or be their vectors.")
        else:
            if any(
                np.shape(item)[1:] != (dimension,) or len(item) not in lengths for item in listed
            ):
                raise InputError(f"vectors should have the shape (items, {wanted}, {dimension}).")
            codebook = np.concatenate(listed, dtype=float)
            names = dict(zip(map(bytes, dataset.codebook), dataset.symbols, strict=False))
            symbols = np.array([names.get(bytes(vector), "") for vector in codebook])
            dataset = replace(dataset, codebook=codebook, symbols=symbols)
            rows = np.split(np.arange(len(codebook)), np.cumsum(list(map(len, listed)))[:-1])
        longest = max(map(len, rows))
        return dataset, np.concatenate([padded(found[None], longest) for found in rows])

    def _rows(self, item: Any) -> np.ndarray:
        symbols = list(map(str, item))
        if isinstance(item, str) and (" " in item or not set(item) <= set(self._rows_by_symbol)):
            has_spaces = any(" " in symbol for symbol in self._rows_by_symbol)
            symbols = item.split(" | " if has_spaces else None)
        for symbol in symbols:
            if (count := len(self._rows_by_symbol.get(symbol, ()))) != 1:
                raise InputError(
                    f"{symbol!r} has {count or 'no'} vectors in this trial's codebook. "
                    "Pass the items as vectors (items, positions, dimension)."
                )
        return np.array([self._rows_by_symbol[symbol][0] for symbol in symbols], int)

    @cached_property
    def _rows_by_symbol(self) -> dict[str, list[int]]:
        rows: dict[str, list[int]] = {}
        for row, symbol in enumerate(self.symbols.tolist()):
            rows.setdefault(symbol, []).append(row)
        return rows


KIND = "trained network"
_SAMPLED = 64
_TOLERANCE = 1e-3  # of a rating, for another processor's rounding


def network_arrays(dataset: Dataset, fitted: Fitted, outputs: np.ndarray) -> dict[str, np.ndarray]:
    """With a sample of the ratings, by which a network that is put together again is checked."""
    examples = all_examples(dataset)
    places = np.linspace(0, len(examples) - 1, min(_SAMPLED, len(examples))).astype(int)
    places = np.union1d(places, [examples.lengths.argmin(), examples.lengths.argmax()])
    sample = examples.at(places)
    return {f"weights/{name}": value for name, value in fitted.weights.items()} | {
        "codebook": dataset.codebook,
        "symbols": dataset.symbols.astype(str),
        "objective": np.array([json.dumps(dataset.objective.as_json())]),
        "train/items": dataset.train.items,
        "train/labels": dataset.train.labels,
        "sample/items": sample.items,
        "sample/labels": sample.labels,
        "sample/ratings": dataset.objective.ratings(outputs[places], sample, dataset),
    }


def restore_network(
    arrays: Mapping[str, np.ndarray], learner: Learner, seed: int, trial: int
) -> TrainedNetwork:
    train = Examples(arrays["train/items"], arrays["train/labels"])
    objective = restore_objective(json.loads(arrays["objective"][0]))
    tests = {"test": Examples(arrays["sample/items"], arrays["sample/labels"])}
    dataset = Dataset(arrays["codebook"], arrays["symbols"], train, tests, {}, (), None, objective)
    weights = {
        name.removeprefix("weights/"): np.asarray(value)
        for name, value in arrays.items()
        if name.startswith("weights/")
    }
    network = TrainedNetwork(learner, learner.restore(weights, dataset, seed, trial), dataset)
    if not _rates_as_stored(network, arrays):
        raise InputError(
            "this model does not give the stored ratings. Load it with the code that trained it, "
            "or run the study again."
        )
    return network


def _rates_as_stored(network: TrainedNetwork, arrays: Mapping[str, np.ndarray]) -> bool:
    try:
        ratings = network.rate(
            [network.codebook[rows[rows != PAD]] for rows in arrays["sample/items"]]
        )
    except KeyError:  # it asks for other weights
        return False
    if ratings.ndim == 2:
        ratings = ratings[np.arange(len(ratings)), arrays["sample/labels"]]
    stored = arrays["sample/ratings"]
    return bool((np.isnan(stored) | (np.abs(ratings - stored) <= _TOLERANCE)).all())
