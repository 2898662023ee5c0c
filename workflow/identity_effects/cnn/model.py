"""The network with its optimizer state: one epoch of Adadelta, and predictions."""

import math
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from functools import partial
from typing import NamedTuple

import numpy as np
import tensorflow as tf

from identity_effects.cnn import convolutions, network, whole_batch
from identity_effects.cnn.limits import PIECES
from identity_effects.cnn.network import SLICED, Weights
from identity_effects.cnn.recipe import Recipe

_PREDICTION_BATCH = 128
_GROUPS = ("weights", "mean_square_gradient", "mean_square_step")


def initial_state(
    image_shape: tuple[int, ...], classes: int, rng: np.random.Generator
) -> dict[str, np.ndarray]:
    """Weights and Adadelta's two running means, under names such as `weights/conv1/kernel`."""
    return {
        f"{group}/{name}": value if group == "weights" else np.zeros_like(value)
        for name, value in network.initial_weights(image_shape, classes, rng).items()
        for group in _GROUPS
    }


def loss_and_accuracy(logits: np.ndarray, targets: np.ndarray) -> tuple[float, float]:
    losses = tf.nn.sparse_softmax_cross_entropy_with_logits(targets, logits).numpy()
    return float(losses.mean(dtype=np.float64)), float((logits.argmax(axis=1) == targets).mean())


class Model:
    """Images are (n, height, width, channels), and targets (n,) indices of output units."""

    def __init__(self, state: Mapping[str, np.ndarray], recipe: Recipe) -> None:
        self._recipe = recipe
        self.passes = passes = WHOLE_BATCH if tf.config.get_visible_devices("GPU") else IN_PIECES
        self.variables = [_variables(state, group, passes.slices) for group in _GROUPS]
        adadelta = recipe.learning_rate, recipe.rho, recipe.epsilon
        variables = self.variables
        # Bound here, since every thread would wait while Python checks so many arguments a step.
        self._learn = _graph(lambda *batch: learn(passes, variables, batch, adadelta))
        self._dropout_units = sum(state[f"weights/{SLICED}"].shape)

    def state(self) -> dict[str, np.ndarray]:
        state = {}
        for group, (slices, others) in zip(_GROUPS, self.variables, strict=True):
            state[f"{group}/{SLICED}"] = np.concatenate([piece.numpy() for piece in slices])
            state |= {f"{group}/{name}": weight.numpy() for name, weight in others.items()}
        return state

    def train_epoch(
        self,
        images: np.ndarray,
        targets: np.ndarray,
        rng: np.random.Generator,
        after_step: Callable[[], None] = lambda: None,
    ) -> tuple[float, float]:
        """Loss and accuracy, each image scored with dropout just before it is learnt from."""
        order = rng.permutation(len(images))
        size = self._recipe.batch_size
        logits: list[tf.Tensor] = []
        # Each batch is drawn and queued during the step before it, so no thread waits for Python.
        with _queueing():
            for batch in np.split(order, range(size, len(order), size)):
                noise = _random_bytes(rng, (len(batch), self._dropout_units))
                logits.append(self.step(images[batch], targets[batch], noise))
                if len(logits) > 1:
                    np.asarray(logits[-2])  # waits, so that at most one batch is queued
                after_step()
        scored = np.concatenate([np.asarray(step)[:size] for step in logits])[: len(order)]
        return loss_and_accuracy(scored, targets[order])

    def step(self, images: np.ndarray, targets: np.ndarray, noise: np.ndarray) -> tf.Tensor:
        """Learn from one batch, padded so that one compilation serves all. Returns all logits."""
        chunk = convolutions.chunk_size(*images.shape[1:3])
        size = math.ceil(self._recipe.batch_size / chunk) * chunk
        batch = _pad(images, size), _pad(targets, size, -1), _pad(noise, size)
        return self._learn(*batch)

    def logits(self, images: np.ndarray) -> np.ndarray:
        """(n, classes), without dropout."""
        weights = _values(self.variables[0])
        logits = np.empty((len(images), *weights.others["output/bias"].shape), np.float32)
        for first in range(0, len(images), _PREDICTION_BATCH):
            batch = images[first : first + _PREDICTION_BATCH]
            padded = self.passes.logits(weights, _pad(batch, _PREDICTION_BATCH))
            logits[first : first + len(batch)] = padded.numpy()[: len(batch)]
        return logits


class Passes(NamedTuple):
    """A way to compute the network. Its graphs serve every model."""

    logits: Callable
    gradients: Callable
    slices: int


_graph = partial(tf.function, autograph=False)
IN_PIECES = Passes(_graph(network.logits), _graph(network.gradients), PIECES)
WHOLE_BATCH = Passes(_graph(whole_batch.logits), _graph(whole_batch.gradients), 1)


def learn(
    passes: Passes,
    variables: list[Weights],
    batch: tuple[tf.Tensor, ...],
    adadelta: tuple[float, float, float],
) -> tf.Tensor:
    """One step as a graph. Each slice of the dense layer is updated by its own."""
    gradients, logits = passes.gradients(_values(variables[0]), *batch)
    slices, others = zip(*variables, gradients, strict=True)
    # A trace that has seen variables fails once they are gone, so models cannot share this one.
    update = tf.function(_adadelta, jit_compile=True, autograph=False)
    for piece in (*zip(*slices, strict=True), others):
        update(piece, *adadelta)
    return logits


def _adadelta(piece: tuple, rate: float, rho: float, epsilon: float) -> None:
    """`piece` has a member for each of `_GROUPS`, and then the gradient."""
    for weight, gradient_mean, step_mean, gradient in zip(
        *map(tf.nest.flatten, piece), strict=True
    ):
        gradient_mean.assign(rho * gradient_mean + (1 - rho) * tf.square(gradient))
        step = gradient * tf.sqrt((step_mean + epsilon) / (gradient_mean + epsilon))
        step_mean.assign(rho * step_mean + (1 - rho) * tf.square(step))
        weight.assign_sub(rate * step)


def _variables(state: Mapping[str, np.ndarray], group: str, slices: int) -> Weights:
    prefix = f"{group}/"
    others = {name.removeprefix(prefix): state[name] for name in state if name.startswith(prefix)}
    parts = np.split(others.pop(SLICED), slices)
    return tf.nest.map_structure(tf.Variable, Weights(parts, others))


def _values(variables: Weights) -> Weights:
    return tf.nest.map_structure(tf.convert_to_tensor, variables)


@contextmanager
def _queueing() -> Iterator[None]:
    """Calls return at once, and run in their order."""
    tf.config.experimental.set_synchronous_execution(False)
    try:
        yield
    finally:
        tf.config.experimental.set_synchronous_execution(True)


def _pad(rows: np.ndarray, count: int, value: int = 0) -> np.ndarray:
    if len(rows) == count:
        return rows
    return np.concatenate([rows, np.full((count - len(rows), *rows.shape[1:]), value, rows.dtype)])


def _random_bytes(rng: np.random.Generator, shape: tuple[int, int]) -> np.ndarray:
    """One raw draw decides the dropout of eight units."""
    words = rng.bit_generator.random_raw(math.prod(shape) // 8)
    return words.astype("<u8", copy=False).view(np.uint8).reshape(shape)
