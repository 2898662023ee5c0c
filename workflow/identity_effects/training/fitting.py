"""Train one network from given weights, and rate examples with it."""

from dataclasses import dataclass
from typing import Literal

import numpy as np
import tensorflow as tf

from identity_effects.foundation.randomness import stream
from identity_effects.learners.common.network import (
    EXAMPLES_PER_ROW,
    Batch,
    Network,
    Weights,
    load_network,
    no_dropout,
)
from identity_effects.learners.settings import Learner
from identity_effects.tasks.common.dataset import Dataset, Examples
from identity_effects.training.loop import EPOCHS_PER_CALL, Labelled, Loop, State, Trial
from identity_effects.training.optimizers import Rates, initial_moments
from identity_effects.training.programs import run_compiled

Precision = Literal["float32", "float64"]
Arrays = dict[str, np.ndarray]

_RATED_AT_ONCE = 4096


@dataclass(frozen=True)
class Fitted:
    weights: Arrays
    train_loss: np.ndarray
    """(epochs,)"""
    test_loss: np.ndarray
    """(epochs,)"""


def initial_weights(learner: Learner, dataset: Dataset, seed: int, trial: int) -> Arrays:
    """Float64, laid out as in Keras. A built-in learner's input meets "input_kernel"."""
    network = _network(learner, dataset.codebook, dataset.train.items)
    return network.initial_weights(learner, stream(seed, "weights", trial))


def fit(
    learner: Learner,
    dataset: Dataset,
    weights: Arrays,
    *,
    seed: int,
    trial: int,
    dtype: Precision = "float32",
) -> Fitted:
    """Dropout masks and the order of examples depend on `seed` and `trial` alone."""
    network = _network(learner, dataset.codebook, dataset.train.items)
    examples = len(dataset.train)
    batch_size = None
    if learner.batch_size != "full" and learner.batch_size < examples:
        batch_size = learner.batch_size
    loop = Loop(network, learner.optimizer, learner.penalty, learner.dropout > 0, batch_size)
    constants = Trial(
        _labelled(dataset.codebook, dataset.train, dtype),
        _labelled(dataset.codebook, dataset.monitored, dtype),
        Rates.of(learner, dtype),
        tf.constant(stream(seed, "dropout", trial).integers(2**32, size=2, dtype=np.uint32)),
    )
    start = _tensors(weights, dtype)
    moments = initial_moments(learner.optimizer, network.trained(start))
    state = State(start, moments, tf.constant(0, tf.int64))

    shuffler = stream(seed, "batch order", trial)
    orders = np.zeros((EPOCHS_PER_CALL, examples if batch_size else 0), np.int32)
    losses = []
    for done in range(0, learner.epochs, EPOCHS_PER_CALL):
        epochs = min(EPOCHS_PER_CALL, learner.epochs - done)
        if batch_size:
            orders[:epochs] = [shuffler.permutation(examples) for _ in range(epochs)]
        state, block = run_compiled(
            loop, state, constants, tf.constant(orders), tf.constant(epochs)
        )
        losses.append(block.numpy()[:epochs])
    train_loss, test_loss = np.concatenate(losses).T.copy()
    return Fitted({name: state.weights[name].numpy() for name in weights}, train_loss, test_loss)


def log_odds(
    learner: Learner,
    weights: Arrays,
    codebook: np.ndarray,
    items: np.ndarray,
    dtype: Precision = "float32",
) -> np.ndarray:
    """(examples,) with dropout off. Run once a trial, this is not worth compiling."""
    network = _network(learner, codebook, items)
    tensors, rows = _tensors(weights, dtype), tf.constant(codebook.astype(dtype))
    logits = np.empty(len(items), dtype)
    for start in range(0, len(items), _RATED_AT_ONCE):
        part = slice(start, start + _RATED_AT_ONCE)
        batch = Batch(rows, tf.constant(items[part].astype(np.int32)))
        logits[part] = network.forward(tensors, batch, no_dropout, training=False).logits
    return logits


def rating(logits: np.ndarray) -> np.ndarray:
    """The logistic function in float64, where ratings near 1 stay apart."""
    with np.errstate(over="ignore"):
        return 1 / (1 + np.exp(-logits.astype(np.float64)))


def rate(
    learner: Learner,
    weights: Arrays,
    codebook: np.ndarray,
    items: np.ndarray,
    dtype: Precision = "float32",
) -> np.ndarray:
    """(examples,) ratings between 0 and 1, with dropout off."""
    return rating(log_odds(learner, weights, codebook, items, dtype))


def _network(learner: Learner, codebook: np.ndarray, items: np.ndarray) -> Network:
    return load_network(learner, (items.shape[1], codebook.shape[1]))


def _tensors(weights: Arrays, dtype: Precision) -> Weights:
    return {
        name: tf.constant(value.astype(dtype) if value.dtype.kind == "f" else value)
        for name, value in weights.items()
    }


def _labelled(codebook: np.ndarray, examples: Examples, dtype: Precision) -> Labelled:
    items = examples.items
    used, renumbered = np.unique(items, return_inverse=True)
    rows = -(-len(used) // 16) * 16  # rounded up, so that trials seldom differ in shape
    if rows < len(codebook) and rows * EXAMPLES_PER_ROW <= len(items):
        codebook, items = codebook[np.resize(used, rows)], renumbered
    batch = Batch(tf.constant(codebook.astype(dtype)), tf.constant(items.astype(np.int32)))
    return Labelled(batch, tf.constant(examples.labels.astype(dtype)))
