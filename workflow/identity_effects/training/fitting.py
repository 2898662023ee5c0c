"""Fits a network in one trial: from its initial weights, through the loop, to its curves."""

import itertools
from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np
import tensorflow as tf

from identity_effects.core.dataset import Dataset, Examples
from identity_effects.core.objectives import PAD
from identity_effects.core.randomness import stream
from identity_effects.core.trial import Curves, Fitted
from identity_effects.training import schedule
from identity_effects.training.history import FittedWithCurves, History
from identity_effects.training.loop import Constants, Labelled, Loop, State
from identity_effects.training.network import EXAMPLES_PER_ROW, Weights
from identity_effects.training.optimizers import Rates, initial_moments
from identity_effects.training.outputs import (
    Arrays,
    Outputs,
    Precision,
    as_tensors,
    batch_of,
    outputs_of,
)
from identity_effects.training.programs import on_cpu, run_compiled
from identity_effects.training.settings import TrainingSettings

_PLACES_PER_CALL = 2**20  # in the orders, which are copied at each call
_LIGHT_EPOCH = 10**7  # examples × weights


@dataclass(frozen=True)
class Run:
    weights: Arrays
    train_loss: np.ndarray
    """(epochs,)"""
    test_loss: np.ndarray
    """(epochs,)"""


class FittedNetwork(FittedWithCurves):
    def __init__(
        self, learner: TrainingSettings, weights: Arrays, curves: Curves | None = None
    ) -> None:
        self.learner, self.curves = learner, curves
        self.weights: Arrays = weights

    @on_cpu()
    def outputs(self, dataset: Dataset, items: np.ndarray) -> np.ndarray:
        return outputs_of(self.learner, self.weights, dataset, items)

    @on_cpu()
    def activations(self, dataset: Dataset, items: np.ndarray) -> Arrays:
        return Outputs(self.learner, dataset, items).activations(
            as_tensors(self.weights, "float32")
        )


@on_cpu()
def fit_network(learner: TrainingSettings, dataset: Dataset, seed: int, trial: int) -> Fitted:
    history = History(
        learner,
        dataset,
        lambda items: Outputs(learner, dataset, items).repeatedly,
        _held_out_losses,
    )
    start = initial_weights(learner, dataset, seed, trial)
    run = fit(learner, dataset, start, seed=seed, trial=trial, at_checkpoint=history.note)
    return FittedNetwork(learner, *history.outcome(run.weights, run.train_loss, run.test_loss))


def initial_weights(learner: TrainingSettings, dataset: Dataset, seed: int, trial: int) -> Arrays:
    """Float64, laid out as in Keras. A built-in learner's input meets "input_kernel"."""
    return learner.network_for(dataset).initial_weights(learner, stream(seed, "weights", trial))


def fit(
    learner: TrainingSettings,
    dataset: Dataset,
    weights: Arrays,
    *,
    seed: int,
    trial: int,
    dtype: Precision = "float32",
    at_checkpoint: Callable[[int, Weights], None] | None = None,
    run: Callable = run_compiled,
) -> Run:
    """Dropout masks and the order of examples depend on `seed` and `trial` alone."""
    network, examples = learner.network_for(dataset), len(dataset.train)
    constants = Constants(
        _labelled(dataset, dataset.train, dtype, learner.class_weights),
        _labelled(dataset, dataset.monitored, dtype),
        Rates.of(learner, dtype),
        tf.constant(stream(seed, "dropout", trial).integers(2**32, size=2, dtype=np.uint32)),
    )
    start = as_tensors(weights, dtype)
    network, start = network.for_training(learner, start, constants.train.batch)
    loop = Loop(
        network,
        dataset.objective.trained_by(learner.loss),
        learner.optimizer,
        learner.penalty,
        drops=learner.dropout_rate > 0,
        batch_size=schedule.step_size(learner, examples),
        grows=bool(learner.first_examples),
    )
    moments = initial_moments(learner.optimizer, network.trained(start))
    state = State(start, moments, tf.constant(0, tf.int64))

    coming = schedule.orders(learner, examples, seed, trial)
    length = schedule.order_length(learner, examples)
    orders = np.zeros((_epochs_per_call(examples, length, weights), length), np.int32)
    stops = schedule.checkpoints(
        learner.epochs, learner.checkpoints if at_checkpoint else learner.epochs
    )
    losses = []
    for done, stop in itertools.pairwise([0, *stops]):
        for epochs in _calls(stop - done, len(orders)):
            if length:
                orders[:epochs] = list(itertools.islice(coming, epochs))
            state, block = run(loop, state, constants, tf.constant(orders), tf.constant(epochs))
            network.verify(state.weights)
            losses.append(block.numpy()[:, :epochs])
        if at_checkpoint:
            at_checkpoint(stop, network.plain(state.weights))
    train_loss, test_loss = np.concatenate(losses, axis=1)
    if not dataset.loss_probes:
        test_loss[:] = np.nan
    last = network.plain(state.weights)
    return Run({name: last[name].numpy() for name in weights}, train_loss, test_loss)


def _epochs_per_call(examples: int, order_length: int, weights: Arrays) -> int:
    """Enough to hide what a call costs, and few enough that Ctrl-C is heard in time.

    It does not depend on the number of epochs, which is thus no part of a program.
    """
    if order_length:
        return min(100, 1 + _PLACES_PER_CALL // order_length)
    return 1000 if examples * sum(map(np.size, weights.values())) <= _LIGHT_EPOCH else 100


def _calls(epochs: int, most: int) -> Iterator[int]:
    return (min(most, epochs - done) for done in range(0, epochs, most))


def _labelled(
    dataset: Dataset, examples: Examples, dtype: Precision, class_weights: str | float = "none"
) -> Labelled:
    codebook, items = dataset.codebook, dataset.objective.inputs(examples.items)
    used, renumbered = np.unique(items, return_inverse=True)
    rows = -(-len(used) // 16) * 16  # rounded up, so that trials seldom differ in shape
    if len(items) >= 64 * EXAMPLES_PER_ROW:  # and so that a sweep over few symbols shares a program
        rows = max(rows, 64)
    if rows < len(codebook) and rows * EXAMPLES_PER_ROW <= len(items):
        codebook, items = codebook[np.resize(used, rows)], np.where(items == PAD, PAD, renumbered)
    batch = batch_of(codebook, items, dtype)
    targets = tf.constant(dataset.objective.targets(examples, dataset).astype(dtype))
    if class_weights == "none":
        return Labelled(batch, targets)
    return Labelled(batch, targets, tf.constant(examples.weights(class_weights).astype(dtype)))


def _held_out_losses(outputs: np.ndarray, examples: Examples, dataset: Dataset) -> np.ndarray:
    """In the precision of the outputs, as the loop's test loss is."""
    targets = dataset.objective.targets(examples, dataset).astype(outputs.dtype)
    return np.asarray(dataset.objective.reported_losses(outputs, targets), np.float64)
