"""CoRelNet (Kerg et al., 2022): a classifier that sees only how similar the items are.

The inner products are not scaled. Weights after the encoder start uniform in ±1/√fan-in.
"""

from __future__ import annotations

import math
from dataclasses import dataclass
from typing import Any

import numpy as np

from identity_effects.core.lazy_tensorflow import tf
from identity_effects.core.learner import Cost, InputLayer, Shape
from identity_effects.core.prose import Swept, listed
from identity_effects.learners.common import encoded, layers
from identity_effects.learners.common.encoded import Units
from identity_effects.learners.common.layers import (
    Dense,
    Layers,
    relu_layer,
    uniform,
)
from identity_effects.learners.common.stack import output_layer
from identity_effects.training.network import Batch, Dropout, Network, Pass, Weights


class Settings(encoded.EncodedSettings):
    only_compares = True

    fewest_steps = 5000  # as its authors train it

    kind: str = "corelnet"
    units: Units = 256
    """Of the hidden layer on the similarities."""
    causal: bool = True
    """Compare each item only with itself and those before it, as the authors' code does."""

    def build(self, shape: Shape) -> Network:
        return CoRelNet.of(self, shape, causal=self.causal)

    @classmethod
    def defaults(cls, task: str) -> dict[str, Any]:
        epochs = 56 if task == "identity-rules" else 100  # 5,000 steps on Webb et al.'s 8,640
        return {**encoded.ADAM, "epochs": epochs, "batch_size": 96}

    @classmethod
    def describe(cls, settings: Swept) -> str:
        scope = listed(("earlier" if causal else "all" for causal in settings["causal"]), "or")
        body = f"a CoRelNet of {settings['units']} units on each item's similarity to {scope} items"
        return encoded.describe_encoded(body, settings)

    def cost(self, shape: Shape) -> Cost:
        pairs = shape.positions**2
        return layers.cost_of(_layers(self, shape), pairs * self.width(shape), pairs)

    def input_layer(self) -> InputLayer | str:
        reason = "inner products compare the inputs before any weight meets them"
        return encoded.encoded_input_layer(self, reason)


def _layers(settings: Settings, shape: Shape) -> Layers:
    entries = math.comb(shape.positions + 1, 2) if settings.causal else shape.positions**2
    body = {"readout": Dense(entries, settings.units, uniform)}
    return encoded.around(settings, shape, body, settings.units, uniform)


@dataclass(frozen=True, kw_only=True)
class CoRelNet(encoded.EncodedNetwork):
    causal: bool

    def initial_weights(self, settings: Settings, rng: np.random.Generator) -> dict[str, Any]:
        return self.drawn(settings, _layers(settings, self.shape), rng)

    def forward(self, weights: Weights, batch: Batch, dropout: Dropout, training: bool) -> Pass:
        items = self.encode(weights, batch)
        rows = tf.unstack(self._similarities(items, batch), axis=1)
        if self.causal:
            rows = [row[:, : place + 1] for place, row in enumerate(rows)]
        relations = tf.concat([tf.nn.softmax(row) for row in rows], axis=1)
        readout = relu_layer(weights, "readout", relations)
        hidden = {"encoded": items, "relations": relations, "readout": readout}
        return Pass(output_layer(weights, readout, self.shape), hidden=hidden)

    def _similarities(self, items: tf.Tensor, batch: Batch) -> tf.Tensor:
        rows, (examples, positions) = batch.codebook.shape[0], batch.items.shape
        if self.window or not tf.is_tensor(batch.encoded) or rows**2 > 2 * examples * positions**2:
            return tf.matmul(items, items, transpose_b=True)
        table = tf.reshape(tf.matmul(batch.encoded, batch.encoded, transpose_b=True), [-1])
        return tf.gather(table, rows * batch.items[:, :, None] + batch.items[:, None])
