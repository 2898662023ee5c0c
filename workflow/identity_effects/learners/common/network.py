"""What the trainer asks of a learner. A learner's module provides `build(learner, shape)`."""

import importlib
from collections.abc import Callable, Mapping
from types import MappingProxyType
from typing import NamedTuple

import numpy as np
import tensorflow as tf

from identity_effects.errors import InputError
from identity_effects.learners.settings import Learner

Shape = tuple[int, int]
"""(positions, dimension)"""
Weights = dict[str, tf.Tensor]
Dropout = Callable[[tf.Tensor], tf.Tensor]
"""Applies a fresh mask at each call."""

EXAMPLES_PER_ROW = 8
"""From this many examples per row of the codebook, computing once per row pays off."""


class Batch(NamedTuple):
    codebook: tf.Tensor
    """(rows, dimension)"""
    items: tf.Tensor
    """(examples, positions)"""

    def vectors(self) -> tf.Tensor:
        """(examples, positions, dimension)"""
        return tf.gather(self.codebook, self.items)


class Pass(NamedTuple):
    logits: tf.Tensor
    """(examples,) log-odds of being well formed"""
    extra_loss: tf.Tensor | float = 0.0
    state: Mapping[str, tf.Tensor] = MappingProxyType({})
    """New values of the weights that are not trained."""


class Network:
    """A network without its weights. Equal networks share their compiled programs."""

    untrained: frozenset[str] = frozenset()
    """Weights that the optimizer leaves alone."""
    foreign = False
    """Whether this is a user's code, which XLA may be unable to compile."""

    def initial_weights(self, learner: Learner, rng: np.random.Generator) -> dict[str, np.ndarray]:
        raise NotImplementedError

    def forward(self, weights: Weights, batch: Batch, dropout: Dropout, training: bool) -> Pass:
        raise NotImplementedError

    def trained(self, weights: Weights) -> Weights:
        return {name: value for name, value in weights.items() if name not in self.untrained}


def no_dropout(values: tf.Tensor) -> tf.Tensor:
    return values


def load_network(learner: Learner, shape: Shape) -> Network:
    """Learners are imported by name, so that an edit to one leaves the others' results valid."""
    name = f"identity_effects.learners.{'own.keras_model' if ':' in learner.kind else learner.kind}"
    try:
        build = importlib.import_module(name).build
    except ModuleNotFoundError as error:
        if not name.startswith(str(error.name)):
            raise
        raise InputError(
            f"learner.kind: no learner is called {learner.kind!r}; "
            "use feedforward, lstm or my_module:build"
        ) from None
    return build(learner, shape)
