"""A Relation Network as in Webb, Sinha and Cohen (2021): one network on every pair, summed.

An item's position, from 0, is one more coordinate. ReLU layers start He normal, the output layer
Glorot normal, and biases at 0.
"""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

import numpy as np

from identity_effects.core.lazy_tensorflow import tf
from identity_effects.core.learner import Cost, InputLayer, Shape
from identity_effects.core.prose import Swept
from identity_effects.learners.common import encoded, layers, weight_prior
from identity_effects.learners.common.encoded import Units
from identity_effects.learners.common.layers import (
    Dense,
    Layers,
    glorot_normal,
    he_normal,
    relu_layer,
)
from identity_effects.learners.common.stack import output_layer
from identity_effects.training.network import Batch, Dropout, Network, Pass, Weights

_PAIRS_AT_ONCE = 384


class Settings(encoded.EncodedSettings, weight_prior.PriorSettings):
    fewest_steps = 1000

    kind: str = "relation-net"
    units: Units = 512
    """Of the first layer on a pair."""
    relation_units: Units = 256
    """Of the second, whose outputs are summed over the pairs."""
    readout_units: Units = 256
    """Of the hidden layer on that sum."""

    def takes_any_length(self) -> bool:
        return not self.context_norm

    def build(self, shape: Shape) -> Network:
        prior = weight_prior.prior_on(self, Shape(2, self.width(shape)), self.units)
        return RelationNet.of(self, shape, prior=prior)

    @classmethod
    def defaults(cls, task: str) -> dict[str, Any]:
        return encoded.webb_defaults(task, identity_rules_epochs=150)

    @classmethod
    def describe(cls, settings: Swept) -> str:
        body = (
            f"a Relation Network of {settings['units']} and then {settings['relation_units']} "
            f"units on each pair, and {settings['readout_units']} on their sum"
        )
        return encoded.describe_encoded(body, settings, weight_prior.describe_prior(settings))

    def cost(self, shape: Shape) -> Cost:
        return layers.cost_of(_layers(self, shape))

    def input_layer(self) -> InputLayer | str:
        if self.weight_prior != "none":
            return encoded.encoded_input_layer(self, weight_prior.OUTSIDE_THEORY)
        return encoded.encoded_input_layer(self, encoded.GAUSSIAN_PER_ITEM)


def _layers(settings: Settings, shape: Shape) -> Layers:
    pair, tagged = encoded.first_layer(settings.encoder, "pair"), settings.width(shape) + 1
    table = {
        pair: Dense(tagged, settings.units, he_normal, shape.positions, parts=2),
        "relation": Dense(settings.units, settings.relation_units, he_normal, shape.positions**2),
        "readout": Dense(settings.relation_units, settings.readout_units, he_normal),
    }
    return encoded.around(settings, shape, table, settings.readout_units, glorot_normal)


@dataclass(frozen=True, kw_only=True)
class RelationNet(encoded.EncodedNetwork):
    prior: weight_prior.Prior | None

    def initial_weights(self, settings: Settings, rng: np.random.Generator) -> dict[str, Any]:
        return self.drawn(settings, _layers(settings, self.shape), rng)

    def forward(self, weights: Weights, batch: Batch, dropout: Dropout, training: bool) -> Pass:
        items, pair = self.encode(weights, batch), encoded.first_layer(self.encoder, "pair")
        # A layer on [x; y] is a product with x plus one with y: 2T products, in place of T².
        kernel = weights[f"{pair}_kernel"]
        places = tf.range(items.shape[1], dtype=items.dtype)[:, None]
        if self.repeats_rows(batch):
            product = encoded.product_by_row(batch, kernel[:-1])
        else:
            product = layers.product(items, kernel[:-1])
        left, right = tf.split(product + places * kernel[-1], 2, axis=2)
        left += weights[f"{pair}_bias"]
        parts = [left, right, *[batch.present] * batch.is_padded]
        relations = (_relations if training else _relations_in_blocks)(weights, *parts)
        readout = relu_layer(weights, "readout", relations)
        return Pass(
            output_layer(weights, readout, self.shape),
            extra_loss=self.prior.loss(_tags_last(kernel)) if self.prior else 0.0,
            hidden={"encoded": items, "relations": relations, "readout": readout},
        )


def _relations(
    weights: Weights, left: tf.Tensor, right: tf.Tensor, present: tf.Tensor | None = None
) -> tf.Tensor:
    relations = relu_layer(weights, "relation", tf.nn.relu(left[:, :, None] + right[:, None]))
    if present is not None:
        relations *= present[:, :, None, None] * present[:, None, :, None]
    return tf.reduce_sum(relations, axis=(1, 2))


def _relations_in_blocks(weights: Weights, *parts: tf.Tensor) -> tf.Tensor:
    """So that a large test set's pairs stay in the cache."""
    (examples, positions, _), dtype = parts[0].shape, parts[0].dtype
    size = max(_PAIRS_AT_ONCE // positions**2, 1)
    if examples <= 2 * size:
        return _relations(weights, *parts)
    padding = [(0, -examples % size), (0, 0), (0, 0)]
    blocks = [
        tf.reshape(tf.pad(part, padding[: part.shape.rank]), (-1, size, *part.shape[1:]))
        for part in parts
    ]
    sums = tf.map_fn(lambda block: _relations(weights, *block), blocks, fn_output_signature=dtype)
    return tf.reshape(sums, (-1, sums.shape[2]))[:examples]


def _tags_last(kernel: tf.Tensor) -> tf.Tensor:
    """The pair layer's kernel for the input [x; y; x's place; y's place]."""
    left, right = tf.split(kernel, 2, axis=1)
    return tf.concat([left[:-1], right[:-1], left[-1:], right[-1:]], axis=0)
