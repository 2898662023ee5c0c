"""The Emergent Symbol Binding Network of Webb, Sinha and Cohen (2021).

An LSTM that never sees the items writes a key for each, and reads back the keys of similar ones.

Each gate has one bias, as in Keras, where PyTorch's LSTM has two that add up. The keys are ReLU
units, which start He normal. Other weights start Glorot normal, and biases at 0.
"""

from __future__ import annotations

import math
from dataclasses import dataclass
from typing import Any

import numpy as np

from identity_effects.core.lazy_tensorflow import tf
from identity_effects.core.learner import Cost, InputLayer, Shape
from identity_effects.core.prose import Swept
from identity_effects.learners.common import encoded, layers
from identity_effects.learners.common.encoded import Units
from identity_effects.learners.common.layers import (
    Dense,
    Layers,
    dense,
    glorot_normal,
    he_normal,
    relu_layer,
)
from identity_effects.learners.common.stack import output_layer
from identity_effects.training.network import Batch, Dropout, Network, Pass, Weights


class Settings(encoded.EncodedSettings):
    only_compares = True

    fewest_steps = 1000

    kind: str = "esbn"
    units: Units = 512
    """Of the LSTM that controls the memory."""
    key_units: Units = 256
    """The length of a key."""

    def takes_any_length(self) -> bool:
        return not self.context_norm

    def build(self, shape: Shape) -> Network:
        return Esbn.of(self, shape)

    @classmethod
    def defaults(cls, task: str) -> dict[str, Any]:
        return encoded.webb_defaults(task, identity_rules_epochs=50)

    @classmethod
    def describe(cls, settings: Swept) -> str:
        body = (
            f"an ESBN of {settings['units']} LSTM units and keys of length {settings['key_units']}"
        )
        return encoded.describe_encoded(body, settings)

    def cost(self, shape: Shape) -> Cost:
        pairs = math.comb(shape.positions, 2)
        comparisons = pairs * (self.width(shape) + self.key_units)
        counted = layers.cost_of(_layers(self, shape), comparisons, pairs * self.key_units)
        return counted._replace(operations_per_second=3e10)

    def input_layer(self) -> InputLayer | str:
        reason = "the memory compares the inputs before any weight meets them"
        return encoded.encoded_input_layer(self, reason)


def _layers(settings: Settings, shape: Shape) -> Layers:
    units, keys = settings.units, settings.key_units
    steps = max(shape.positions - 3, 0)  # those of the T + 1 that `shortcut` takes in full
    table = {
        "controller": Dense(keys + 1, 4 * units, _by_gate, steps),
        "recurrent": Dense(units, 4 * units, _by_gate, shape.positions - 2, bias=False),
        "key": Dense(units, keys, he_normal, steps),
        "gate": Dense(units, 1, glorot_normal, shape.positions - 2),
    }
    return encoded.around(settings, shape, table, units, glorot_normal)


def _by_gate(rng: np.random.Generator, fan_in: int, fan_out: int) -> np.ndarray:
    """The input and forget gates as one block, the candidate with tanh's gain, the output gate."""
    blocks = ((1, fan_out // 2), (5 / 3, fan_out // 4), (1, fan_out // 4))
    return np.hstack([gain * glorot_normal(rng, fan_in, size) for gain, size in blocks])


@dataclass(frozen=True, kw_only=True)
class Esbn(encoded.EncodedNetwork):
    def initial_weights(self, settings: Settings, rng: np.random.Generator) -> dict[str, Any]:
        confidence = {"confidence_gain": np.ones(1), "confidence_bias": np.zeros(1)}
        return self.drawn(settings, _layers(settings, self.shape), rng) | confidence

    def forward(self, weights: Weights, batch: Batch, dropout: Dropout, training: bool) -> Pass:
        items = self.encode(weights, batch)
        similarities = tf.matmul(items, items, transpose_b=True)
        # One row stands for all examples until something has been read from the memory.
        read = tf.zeros((1, weights["controller_kernel"].shape[0]), items.dtype)
        state = cell = tf.zeros((1, weights["recurrent_kernel"].shape[0]), items.dtype)
        keys: list[tf.Tensor] = []
        states, reads = [], []
        state, cell = _controller(weights, read, state, cell)
        for step in range(items.shape[1]):
            if keys:
                gate = tf.sigmoid(dense(weights, "gate", state))
                read = gate * _recall(weights, similarities[:, step, :step], tf.stack(keys, 1))
            key = relu_layer(weights, "key", state)
            keys.append(tf.broadcast_to(key, (items.shape[0], key.shape[1])))
            state, cell = _controller(weights, read, state, cell)
            states.append(state)
            reads.append(read)
        state, read = (
            tf.broadcast_to(batch.last_of(steps), (items.shape[0], steps[-1].shape[1]))
            for steps in (states, reads)
        )
        hidden = {"encoded": items, "last_read": read, "controller": state}
        return Pass(output_layer(weights, state, self.shape), hidden=hidden)

    def shortcut(
        self, weights: Weights, batch: Batch, dropout: Dropout, training: bool
    ) -> Pass | None:
        from identity_effects.learners.shortcuts.esbn_steps import last_state

        if batch.is_padded or batch.items.shape[1] != self.shape.positions:
            return None
        items = self.encode(weights, batch)
        state = last_state(weights, tf.matmul(items, items, transpose_b=True))
        return Pass(output_layer(weights, state, self.shape))


def _controller(
    weights: Weights, read: tf.Tensor, state: tf.Tensor, cell: tf.Tensor
) -> tuple[tf.Tensor, tf.Tensor]:
    summed = dense(weights, "controller", read) + dense(weights, "recurrent", state)
    i, f, g, o = tf.split(summed, 4, axis=1)
    cell = tf.sigmoid(f) * cell + tf.sigmoid(i) * tf.tanh(g)
    return tf.sigmoid(o) * tf.tanh(cell), cell


def _recall(weights: Weights, similarities: tf.Tensor, keys: tf.Tensor) -> tf.Tensor:
    """The earlier items' keys, each with a confidence, averaged by their items' similarity."""
    confidence = tf.sigmoid(weights["confidence_gain"] * similarities + weights["confidence_bias"])
    memory = tf.concat([keys, confidence[:, :, None]], axis=2)
    return tf.reduce_sum(tf.nn.softmax(similarities)[:, :, None] * memory, axis=1)
