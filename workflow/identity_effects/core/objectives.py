"""What a network is asked for. An objective says what its outputs mean, and has the loss."""

from __future__ import annotations

import math
from dataclasses import asdict, dataclass
from typing import TYPE_CHECKING, Any, ClassVar

import numpy as np

from identity_effects.core.lazy_tensorflow import tf
from identity_effects.errors import InputError

if TYPE_CHECKING:
    from identity_effects.core.dataset import Dataset, Examples

Tensor = Any
PAD = -1
"""In place of a row of the codebook: no item. A network is given a vector of zeros."""
END = "<end>"
_LARGEST_LOGIT = math.log(1e7 - 1)  # a reported loss clips probabilities to [1e-7, 1 − 1e-7]
_DISTANCES_AT_ONCE = 2**22


@dataclass(frozen=True)
class Objective:
    """`outputs` are a network's, before any sigmoid. The losses take tensors, the rest arrays."""

    name: ClassVar[str]
    loss_name: ClassVar[str] = "cross-entropy"
    gap_name: ClassVar[str] = (
        "the mean output on well-formed minus that on ill-formed test examples"
    )
    at_every_step: ClassVar[bool] = False
    """Whether a network gives its outputs after each item, and not just after the last."""

    def output_size(self, dimension: int) -> int:
        raise NotImplementedError

    def inputs(self, items: np.ndarray) -> np.ndarray:
        """The part of each example that the network sees."""
        return items

    def targets(self, examples: Examples, dataset: Dataset) -> np.ndarray:
        raise NotImplementedError

    def losses(self, outputs: Tensor, targets: Tensor, ops: Any = tf) -> Tensor:
        """(examples,) `ops` may hold another library's functions, by TensorFlow's names."""
        raise NotImplementedError

    def trained_by(self, loss: str) -> Objective:
        """With a learner's `loss`, which only yes or no can change."""
        return self

    def reported_losses(self, outputs: tf.Tensor, targets: tf.Tensor) -> tf.Tensor:
        """On held-out examples, where one confident error must not outweigh all else."""
        return self.losses(outputs, targets)

    def ratings(self, outputs: np.ndarray, examples: Examples, dataset: Dataset) -> np.ndarray:
        """(examples,) from 0 to 1, in float64, where ratings near 1 stay apart."""
        raise NotImplementedError

    def scored(self, examples: Examples) -> np.ndarray:
        """(examples,) whether each has a right answer, and so counts in accuracy and loss."""
        return np.ones(len(examples), bool)

    def counted(self, examples: Examples) -> np.ndarray:
        """Which of the `right_answers` count in accuracy."""
        return self.scored(examples)

    def answers(self, outputs: np.ndarray, dataset: Dataset) -> np.ndarray:
        raise NotImplementedError

    def right_answers(self, examples: Examples, dataset: Dataset) -> np.ndarray:
        return examples.labels

    def is_well_formed(self, examples: Examples) -> np.ndarray:
        """(examples,) whether each should get a high rating."""
        return examples.labels == 1

    def evidence(self, outputs: np.ndarray, examples: Examples, dataset: Dataset) -> np.ndarray:
        """In the order of the ratings, but never rounded to 0 or 1. A column for each option."""
        raise NotImplementedError

    def held_out_losses(
        self, outputs: np.ndarray, examples: Examples, dataset: Dataset
    ) -> np.ndarray:
        """(examples,) as `reported_losses`, without TensorFlow."""
        raise NotImplementedError

    def accuracy(self, outputs: np.ndarray, examples: Examples, dataset: Dataset) -> float:
        scored = self.scored(examples)
        if np.isnan(outputs).any() or not scored.any():
            return math.nan
        right = self.answers(outputs, dataset) == self.right_answers(examples, dataset)
        return float(right[scored].mean())

    def as_json(self) -> dict[str, Any]:
        return {"name": self.name, **asdict(self)}


@dataclass(frozen=True)
class YesOrNo(Objective):
    """Labels are 1 for well formed and 0 otherwise, and the output is the log-odds of a 1."""

    name = "yes-no"

    def output_size(self, dimension: int) -> int:
        return 1

    def targets(self, examples: Examples, dataset: Dataset) -> np.ndarray:
        return examples.labels

    def losses(self, outputs: Tensor, targets: Tensor, ops: Any = tf) -> Tensor:
        return ops.nn.softplus((1 - 2 * targets) * outputs)

    def trained_by(self, loss: str) -> Objective:
        return {"squared-error": _SquaredError(), "double-softmax": _DoubleSoftmax()}.get(
            loss, self
        )

    def reported_losses(self, outputs: tf.Tensor, targets: tf.Tensor) -> tf.Tensor:
        clipped = tf.clip_by_value(outputs, -_LARGEST_LOGIT, _LARGEST_LOGIT)
        return YesOrNo.losses(self, tf.where(tf.math.is_nan(outputs), outputs, clipped), targets)

    def ratings(self, outputs: np.ndarray, examples: Examples, dataset: Dataset) -> np.ndarray:
        return logistic(outputs)

    def answers(self, outputs: np.ndarray, dataset: Dataset) -> np.ndarray:
        return outputs > 0

    def evidence(self, outputs: np.ndarray, examples: Examples, dataset: Dataset) -> np.ndarray:
        return outputs

    def held_out_losses(
        self, outputs: np.ndarray, examples: Examples, dataset: Dataset
    ) -> np.ndarray:
        clipped = outputs.astype(np.float64).clip(-_LARGEST_LOGIT, _LARGEST_LOGIT)
        return np.log1p(np.exp(np.where(examples.labels == 1, -clipped, clipped)))


class _SquaredError(YesOrNo):
    loss_name = "squared error of the rating"

    def losses(self, outputs: Tensor, targets: Tensor, ops: Any = tf) -> Tensor:
        return ops.square(ops.sigmoid(outputs) - targets)


class _DoubleSoftmax(YesOrNo):
    """What comes of giving probabilities to a loss that expects logits, such as PyTorch's."""

    loss_name = "cross-entropy after a second softmax"

    def losses(self, outputs: Tensor, targets: Tensor, ops: Any = tf) -> Tensor:
        return super().losses(2 * ops.sigmoid(outputs) - 1, targets, ops)


@dataclass(frozen=True)
class Choice(Objective):
    """Labels count the options from 0. A rating is the probability given to the right one."""

    name = "choice"
    gap_name = "the probability of the right option minus that of a wrong one, on test examples"
    options: int

    def output_size(self, dimension: int) -> int:
        return self.options

    def targets(self, examples: Examples, dataset: Dataset) -> np.ndarray:
        return np.eye(self.options)[examples.labels]

    def losses(self, outputs: Tensor, targets: Tensor, ops: Any = tf) -> Tensor:
        return -ops.reduce_sum(targets * ops.nn.log_softmax(outputs), axis=1)

    def reported_losses(self, outputs: tf.Tensor, targets: tf.Tensor) -> tf.Tensor:
        losses = self.losses(outputs, targets)
        return tf.where(losses > _LARGEST_LOGIT, tf.cast(_LARGEST_LOGIT, losses.dtype), losses)

    def ratings(self, outputs: np.ndarray, examples: Examples, dataset: Dataset) -> np.ndarray:
        return np.exp(_log_softmax(outputs)[np.arange(len(outputs)), examples.labels])

    def answers(self, outputs: np.ndarray, dataset: Dataset) -> np.ndarray:
        return outputs.argmax(axis=1)

    def is_well_formed(self, examples: Examples) -> np.ndarray:
        return np.ones(len(examples), bool)

    def evidence(self, outputs: np.ndarray, examples: Examples, dataset: Dataset) -> np.ndarray:
        return _log_softmax(outputs)

    def held_out_losses(
        self, outputs: np.ndarray, examples: Examples, dataset: Dataset
    ) -> np.ndarray:
        losses = -_log_softmax(outputs)[np.arange(len(outputs)), examples.labels]
        return np.minimum(losses, _LARGEST_LOGIT)


@dataclass(frozen=True)
class Completion(Choice):
    """A language model ends a line with its first symbol or its second, or with anything else.

    Outputs are the logits of those two, and then 1 if its own answer was exactly right, or else 0.
    Accuracy is that of its own answer. All else is of the forced choice between the two.
    """

    name = "completion"
    gap_name = "the probability of the right symbol minus that of the other, given one of the two"
    options: int = 2

    def ratings(self, outputs: np.ndarray, examples: Examples, dataset: Dataset) -> np.ndarray:
        return super().ratings(outputs[:, :2], examples, dataset)

    def answers(self, outputs: np.ndarray, dataset: Dataset) -> np.ndarray:
        return super().answers(outputs[:, :2], dataset)

    def evidence(self, outputs: np.ndarray, examples: Examples, dataset: Dataset) -> np.ndarray:
        return super().evidence(outputs[:, :2], examples, dataset)

    def held_out_losses(
        self, outputs: np.ndarray, examples: Examples, dataset: Dataset
    ) -> np.ndarray:
        return super().held_out_losses(outputs[:, :2], examples, dataset)

    def accuracy(self, outputs: np.ndarray, examples: Examples, dataset: Dataset) -> float:
        is_known = len(outputs) and not np.isnan(outputs).any()
        return float(outputs[:, 2].mean()) if is_known else math.nan

    def choice_accuracy(self, outputs: np.ndarray, examples: Examples, dataset: Dataset) -> float:
        return super().accuracy(outputs, examples, dataset)


class _Prediction(Objective):
    """Labels are as for yes or no, and no network sees them. A rating is exp(−loss)."""

    def ratings(self, outputs: np.ndarray, examples: Examples, dataset: Dataset) -> np.ndarray:
        return np.exp(self.evidence(outputs, examples, dataset))

    def evidence(self, outputs: np.ndarray, examples: Examples, dataset: Dataset) -> np.ndarray:
        return -self.held_out_losses(outputs, examples, dataset)

    def scored(self, examples: Examples) -> np.ndarray:
        return self.is_well_formed(examples)


@dataclass(frozen=True)
class NextItem(_Prediction):
    """The output predicts a string's last vector. The answer is the symbol that lies nearest."""

    name = "next-item"
    loss_name = "mean squared error of the predicted last item"
    gap_name = "exp(−error) on well-formed minus that on ill-formed test examples"

    def output_size(self, dimension: int) -> int:
        return dimension

    def inputs(self, items: np.ndarray) -> np.ndarray:
        return np.where(items[:, 1:] == PAD, PAD, items[:, :-1])

    def targets(self, examples: Examples, dataset: Dataset) -> np.ndarray:
        return dataset.codebook[_last_rows(examples)]

    def losses(self, outputs: Tensor, targets: Tensor, ops: Any = tf) -> Tensor:
        return ops.reduce_mean(ops.square(ops.reshape(outputs, targets.shape) - targets), axis=1)

    def answers(self, outputs: np.ndarray, dataset: Dataset) -> np.ndarray:
        return _nearest_symbols(outputs, dataset)

    def right_answers(self, examples: Examples, dataset: Dataset) -> np.ndarray:
        return dataset.symbols[_last_rows(examples)]

    def held_out_losses(
        self, outputs: np.ndarray, examples: Examples, dataset: Dataset
    ) -> np.ndarray:
        targets = self.targets(examples, dataset)
        return np.square(outputs.reshape(targets.shape) - targets).mean(axis=1)


@dataclass(frozen=True)
class Continuation(NextItem):
    """After each item of a string, the output predicts the next one's vector.

    Strings are a start mark, a prompt, a free choice, and the rest. Accuracy is the share of the
    prompts that are continued to a well-formed string when the nearest vector is fed back. A set
    holds a string for each choice that is open, so the outputs on it already show that.
    """

    name = "continuation"
    loss_name = "mean squared error of the predicted items"
    at_every_step = True

    def targets(self, examples: Examples, dataset: Dataset) -> np.ndarray:
        return dataset.codebook[examples.items[:, 1:]].reshape(len(examples), -1)

    def accuracy(self, outputs: np.ndarray, examples: Examples, dataset: Dataset) -> float:
        if np.isnan(outputs).any():
            return math.nan
        good, codes = self.scored(examples), dataset.codebook
        items = examples.items[good]
        predicted = outputs.reshape(len(examples), -1, codes.shape[1])[good]
        candidates, successes = np.unique(items), []
        for prompt in np.unique(items[:, 1]):
            strings, steps = (values[items[:, 1] == prompt] for values in (items, predicted))
            # After the open choices, the two that fail: the prompt again, and the end.
            [choice] = _nearest(steps[:1, 1], codes[np.r_[strings[:, 2], prompt, strings[0, -1]]])
            successes.append(
                choice < len(strings)
                and (
                    candidates[_nearest(steps[choice, 2:], codes[candidates])]
                    == strings[choice, 3:]
                ).all()
            )
        return float(np.mean(successes))

    def answers(self, outputs: np.ndarray, dataset: Dataset) -> np.ndarray:
        """The symbol that is predicted to follow the free choice."""
        steps = outputs.reshape(len(outputs), -1, dataset.codebook.shape[1])
        return super().answers(steps[:, 2], dataset)


@dataclass(frozen=True)
class EveryItem(_Prediction):
    """Each item of a string is predicted from those before it, and the first from none.

    A string's loss is the mean over its positions. Outputs are (examples, steps · size), and may
    have more steps than the examples.
    """

    at_every_step = True

    def present(self, items: np.ndarray) -> np.ndarray:
        """(examples, steps) where there is something to predict."""
        return items != PAD

    def errors(self, outputs: np.ndarray, examples: Examples, dataset: Dataset) -> np.ndarray:
        """(examples, steps), of which those that are `present` count."""
        raise NotImplementedError

    def inputs(self, items: np.ndarray) -> np.ndarray:
        steps = self.present(items).shape[1]
        return np.pad(items, [(0, 0), (1, 0)], constant_values=PAD)[:, :steps]

    def held_out_losses(
        self, outputs: np.ndarray, examples: Examples, dataset: Dataset
    ) -> np.ndarray:
        errors = self.errors(outputs, examples, dataset)
        return errors.mean(axis=1, where=self.present(examples.items))

    def counted(self, examples: Examples) -> np.ndarray:
        return self.present(examples.items) & self.scored(examples)[:, None]

    def right_answers(self, examples: Examples, dataset: Dataset) -> np.ndarray:
        return dataset.symbols[examples.items]

    def accuracy(self, outputs: np.ndarray, examples: Examples, dataset: Dataset) -> float:
        counted = self.counted(examples)
        if np.isnan(outputs).any() or not counted.any():
            return math.nan
        answers = self.answers(outputs, dataset)[:, : counted.shape[1]]
        return float((answers == self.right_answers(examples, dataset))[counted].mean())


@dataclass(frozen=True)
class EveryVector(EveryItem):
    """For tests with new symbols, for which no output unit could have been trained."""

    name = "every-vector"
    loss_name = "mean squared error of each item's predicted vector"
    gap_name = NextItem.gap_name

    def output_size(self, dimension: int) -> int:
        return dimension

    def targets(self, examples: Examples, dataset: Dataset) -> np.ndarray:
        """(examples, steps, dimension + 1) each vector, and its share in the string's loss."""
        shares = self.present(examples.items) / examples.lengths[:, None]
        return np.dstack([dataset.codebook[examples.items], shares])

    def losses(self, outputs: Tensor, targets: Tensor, ops: Any = tf) -> Tensor:
        vectors, shares = targets[:, :, :-1], targets[:, :, -1]
        errors = ops.reduce_mean(ops.square(ops.reshape(outputs, vectors.shape) - vectors), axis=2)
        return ops.reduce_sum(shares * errors, axis=1)

    def errors(self, outputs: np.ndarray, examples: Examples, dataset: Dataset) -> np.ndarray:
        vectors = dataset.codebook[examples.items]
        predicted = _by_step(outputs, vectors.shape[2])[:, : vectors.shape[1]]
        return np.square(predicted - vectors).mean(axis=2)

    def answers(self, outputs: np.ndarray, dataset: Dataset) -> np.ndarray:
        return _nearest_symbols(outputs, dataset).reshape(len(outputs), -1)


@dataclass(frozen=True)
class EverySymbol(EveryItem):
    """A softmax over the symbols. A rating is the geometric mean of the probabilities."""

    name = "every-symbol"
    loss_name = "cross-entropy of each predicted symbol"
    gap_name = (
        "the geometric mean of the probabilities given to a string's symbols (and to its end, if "
        "lengths differ), on well-formed minus that on ill-formed test examples"
    )
    symbols: tuple[str, ...]
    ends: bool
    """Whether the end of a string is predicted too, as one more symbol."""

    def __post_init__(self) -> None:
        object.__setattr__(self, "symbols", tuple(self.symbols))  # JSON gives a list

    def output_size(self, dimension: int) -> int:
        return len(self.symbols) + self.ends

    def present(self, items: np.ndarray) -> np.ndarray:
        return np.pad(items != PAD, [(0, 0), (int(self.ends), 0)], constant_values=True)

    def targets(self, examples: Examples, dataset: Dataset) -> np.ndarray:
        """(examples, steps) the number of each symbol, or PAD."""
        known = {symbol: number for number, symbol in enumerate(self.symbols)}
        numbers = np.array([known.get(symbol, PAD) for symbol in dataset.symbols.tolist()])
        if (numbers[examples.rows] == PAD).any():
            raise InputError("this network predicts the symbols that it was trained on. Use those.")
        items = np.pad(examples.items, [(0, 0), (0, int(self.ends))], constant_values=PAD)
        targets = np.where(items == PAD, len(self.symbols), numbers[items])
        return np.where(self.present(examples.items), targets, PAD)

    def losses(self, outputs: Tensor, targets: Tensor, ops: Any = tf) -> Tensor:
        right = ops.one_hot(ops.cast(targets, ops.int32), self.output_size(0), dtype=outputs.dtype)
        errors = -right * ops.nn.log_softmax(ops.reshape(outputs, right.shape))
        return ops.reduce_sum(errors, axis=(1, 2)) / ops.reduce_sum(right, axis=(1, 2))

    def errors(self, outputs: np.ndarray, examples: Examples, dataset: Dataset) -> np.ndarray:
        targets = self.targets(examples, dataset)
        logits = _by_step(outputs, self.output_size(0))[:, : targets.shape[1]]
        return -np.take_along_axis(_log_softmax(logits), targets[:, :, None], axis=2)[:, :, 0]

    def answers(self, outputs: np.ndarray, dataset: Dataset) -> np.ndarray:
        return np.array([*self.symbols, END])[_by_step(outputs, self.output_size(0)).argmax(axis=2)]

    def right_answers(self, examples: Examples, dataset: Dataset) -> np.ndarray:
        return np.array([*self.symbols, END])[self.targets(examples, dataset)]


PREDICTIONS = frozenset({NextItem.name, Continuation.name, EveryVector.name, EverySymbol.name})
"""The names of the objectives whose answers are symbols."""


def restore_objective(values: dict[str, Any]) -> Objective:
    """The inverse of `Objective.as_json`."""
    fields = dict(values)
    kinds = YesOrNo, Choice, Completion, NextItem, Continuation, EveryVector, EverySymbol
    return {kind.name: kind for kind in kinds}[fields.pop("name")](**fields)


def logistic(logits: np.ndarray) -> np.ndarray:
    with np.errstate(over="ignore"):
        return 1 / (1 + np.exp(-logits.astype(np.float64)))


def _last_rows(examples: Examples) -> np.ndarray:
    return examples.items[np.arange(len(examples)), examples.lengths - 1]


def _by_step(outputs: np.ndarray, size: int) -> np.ndarray:
    return outputs.reshape(len(outputs), outputs.shape[1] // size, size)


def _nearest_symbols(outputs: np.ndarray, dataset: Dataset) -> np.ndarray:
    # What only a probe shows is no candidate, or adding one would change the accuracy.
    rows = np.unique(np.concatenate([split.rows for split in dataset.splits.values()]))
    codes = dataset.codebook[rows]
    return dataset.symbols[rows[_nearest(outputs.reshape(-1, codes.shape[1]), codes)]]


def _nearest(predicted: np.ndarray, codes: np.ndarray) -> np.ndarray:
    half_squares = np.square(codes).sum(axis=1) / 2
    parts = np.array_split(predicted, 1 + len(predicted) * len(codes) // _DISTANCES_AT_ONCE)
    return np.concatenate([(half_squares - part @ codes.T).argmin(axis=1) for part in parts])


def _log_softmax(logits: np.ndarray) -> np.ndarray:
    shifted = logits.astype(np.float64) - logits.max(axis=-1, keepdims=True)
    return shifted - np.log(np.exp(shifted).sum(axis=-1, keepdims=True))
