"""A fully connected network on the concatenated vectors of a string."""

from dataclasses import dataclass

import numpy as np
import tensorflow as tf

from identity_effects.learners.common.layers import differences, kernel_name, readout, stack_weights
from identity_effects.learners.common.network import (
    EXAMPLES_PER_ROW,
    Batch,
    Dropout,
    Network,
    Pass,
    Shape,
    Weights,
    no_dropout,
)
from identity_effects.learners.settings import Learner
from identity_effects.learners.shortcuts.relu_readout import relu_readout
from identity_effects.learners.shortcuts.relu_stack import relu_stack

_ACTIVATIONS = {"relu": tf.nn.relu, "sigmoid": tf.sigmoid, "tanh": tf.tanh}


@dataclass(frozen=True)
class Feedforward(Network):
    shape: Shape
    depth: int
    activation: str
    fusion: str

    def initial_weights(self, learner: Learner, rng: np.random.Generator) -> dict[str, np.ndarray]:
        positions, dimension = self.shape
        return stack_weights(learner, rng, self.shape, positions * dimension, learner.units)

    def forward(self, weights: Weights, batch: Batch, dropout: Dropout, training: bool) -> Pass:
        vectors = batch.vectors()
        hidden = tf.reshape(vectors, (vectors.shape[0], -1))
        if self.fusion == "early":
            hidden = tf.concat([hidden, differences(vectors)], axis=1)
        direction, offset = readout(weights)
        kernels = [weights[kernel_name(layer)] for layer in range(self.depth)]
        biases = [weights[f"bias_{layer}"] for layer in range(self.depth)]
        examples, plain = hidden.shape[0], self.activation == "relu" and dropout is no_dropout
        own_backward = training and plain and _is_large(examples, biases[0].shape[0])
        if own_backward and self.depth == 1 and self.fusion != "mid":
            return Pass(relu_readout(hidden, kernels[0], biases[0], direction) + offset)
        # Examples share linear regions only if they are made of few vectors.
        alike = batch.codebook.shape[0] * EXAMPLES_PER_ROW <= examples
        for layer, (kernel, bias) in enumerate(zip(kernels, biases, strict=True)):
            if own_backward and alike and layer == 1:
                return Pass(relu_stack(hidden, kernels[1:], biases[1:], direction) + offset)
            hidden = dropout(_ACTIVATIONS[self.activation](hidden @ kernel + bias))
            if layer == 0 and self.fusion == "mid":
                hidden = tf.concat([hidden, differences(vectors)], axis=1)
        return Pass(tf.linalg.matvec(hidden, direction) + offset)


def _is_large(examples: int, units: int) -> bool:
    """Whether a layer's work outweighs the bookkeeping of a backward pass of its own."""
    return units >= 128 and examples >= 4 * units


def build(learner: Learner, shape: Shape) -> Network:
    return Feedforward(shape, learner.depth, learner.activation, learner.fusion)
