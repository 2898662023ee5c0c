"""A siamese network: the same layers on every item, and a linear readout of |h₁ − h₂|.

The readout takes √((h₁ − h₂)² + 0.001), which has a gradient at 0. Weights start uniform in
±1/√fan-in. With `neighbours`, a layer's two matrices each count their own inputs, as in PyTorch
Geometric.
"""

from __future__ import annotations

import math
from dataclasses import dataclass
from typing import Any

import numpy as np
from pydantic import Field

from identity_effects.core.lazy_tensorflow import tf
from identity_effects.core.learner import Cost, InputLayer, Shape
from identity_effects.core.prose import Swept
from identity_effects.learners.common import encoded, layers
from identity_effects.learners.common.encoded import Units
from identity_effects.learners.common.layers import (
    Dense,
    Layers,
    uniform,
)
from identity_effects.learners.common.stack import differences, output_layer
from identity_effects.training.network import Batch, Dropout, Network, Pass, Weights

_SMOOTHING = 0.001
_NARROW = 64


class Settings(encoded.EncodedSettings):
    only_compares = True

    fewest_steps = 5000

    kind: str = "siamese"
    depth: int = Field(1, ge=1, le=32)
    """Shared ReLU layers."""
    units: Units = 64
    """Units per layer."""
    neighbours: bool = False
    """Each layer also reads the sum of the other items, which makes this a graph network."""

    def build(self, shape: Shape) -> Network:
        return Siamese.of(self, shape, depth=self.depth, neighbours=self.neighbours)

    @classmethod
    def defaults(cls, task: str) -> dict[str, Any]:
        training = {**encoded.ADAM, "learning_rate": 0.0025, "epochs": 5000, "batch_size": "full"}
        return {"encoder": "none", "output": "sigmoid", **training}

    @classmethod
    def describe(cls, settings: Swept) -> str:
        body = f"a siamese network of depth {settings['depth']} and width {settings['units']}"
        optional = "optional " if False in settings["neighbours"] else ""
        messages = f"{optional}messages between the items" if settings["neighbours"] else ""
        return encoded.describe_encoded(body, settings, messages)

    def cost(self, shape: Shape) -> Cost:
        return layers.cost_of(_layers(self, shape))

    def input_layer(self) -> InputLayer | str:
        return encoded.encoded_input_layer(self, InputLayer(per_position=True, gaussian_std=None))


def _names(encoder: str, depth: int) -> list[str]:
    return [encoded.first_layer(encoder, "shared_0"), *(f"shared_{n}" for n in range(1, depth))]


def _layers(settings: Settings, shape: Shape) -> Layers:
    inputs, units, shared = settings.width(shape), settings.units, {}
    for name in _names(settings.encoder, settings.depth):
        shared[name] = Dense(inputs, units, uniform, shape.positions, parts=1 + settings.neighbours)
        inputs = units
    return encoded.around(settings, shape, shared, math.comb(shape.positions, 2) * units, uniform)


@dataclass(frozen=True, kw_only=True)
class Siamese(encoded.EncodedNetwork):
    depth: int
    neighbours: bool

    def initial_weights(self, settings: Settings, rng: np.random.Generator) -> dict[str, Any]:
        weights = self.drawn(settings, _layers(settings, self.shape), rng)
        # W₁ and W₂ are drawn as one layer, but each has a fan-in of its own.
        for name in _names(self.encoder, self.depth) if self.neighbours else ():
            weights[f"{name}_kernel"] *= math.sqrt(2)
            weights[f"{name}_bias"] *= math.sqrt(2)
        return weights

    def forward(self, weights: Weights, batch: Batch, dropout: Dropout, training: bool) -> Pass:
        from identity_effects.learners.shortcuts.small_products import times

        items = self.encode(weights, batch)
        hidden = {"encoded": items}
        for layer, name in enumerate(_names(self.encoder, self.depth)):
            multiply = times if items.shape[2] <= _NARROW else tf.matmul
            summed = layers.product(items, weights[f"{name}_kernel"], multiply)
            if self.neighbours:
                kept, sent = tf.split(summed, 2, axis=2)
                summed = kept + (tf.reduce_sum(sent, axis=1, keepdims=True) - sent)
            items = hidden[f"layer_{layer + 1}"] = tf.nn.relu(summed + weights[f"{name}_bias"])
        distances = hidden["distances"] = tf.sqrt(tf.square(differences(items)) + _SMOOTHING)
        return Pass(output_layer(weights, distances, self.shape), hidden=hidden)
