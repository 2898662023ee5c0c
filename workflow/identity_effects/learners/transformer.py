"""The Transformer of Webb, Sinha and Cohen (2021), with Boix-Adserà et al.'s identity terms.

A block has a layer norm after each residual sum. Its feedforward layers and the readout start He
normal, other weights Glorot normal, and biases at 0. The identity terms join this block:
Boix-Adserà et al.'s own network has learned positions, a class token, and its layer norms first.
"""

from __future__ import annotations

import math
from dataclasses import dataclass, replace
from typing import Annotated, Any, Literal

import numpy as np
from pydantic import Field

from identity_effects.core.lazy_tensorflow import tf
from identity_effects.core.learner import Cost, InputLayer, OnlyWith, Shape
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

_EPSILON = 1e-5
_TERMS = {"none": (), "scores": ("scores",), "values": ("values",), "both": ("scores", "values")}


class Settings(encoded.EncodedSettings):
    fewest_steps = 5000

    kind: str = "transformer"
    depth: int = Field(1, ge=1, le=32)
    """Blocks of attention and a feedforward layer."""
    units: Units = 512
    """Of a block's feedforward layer."""
    heads: int = Field(8, ge=1, le=64)
    """Attention heads per block."""
    head_units: Annotated[int, Field(ge=1, le=512)] | None = None
    """Per head; if left out, the length of an encoded item over `heads`, rounded up."""
    readout_units: Units = 256
    """Of the hidden layer on the mean of the items."""
    identity: Literal["none", "scores", "values", "both"] = "none"
    """Where each head gains a learned multiple of the identity: in W_Q W_Kᵀ, or in W_V W_O."""
    identity_scale: Annotated[float, OnlyWith("identity", ("scores", "values", "both"))] = Field(
        1.0, gt=0
    )
    """A fixed factor of those multiples, which start at 0. A larger one makes them grow faster."""

    def takes_any_length(self) -> bool:
        return not self.context_norm

    def answers_each_step(self) -> bool:
        return not self.context_norm

    def attention_units(self, shape: Shape) -> int:
        """Of all heads together."""
        return self.heads * (self.head_units or math.ceil(self.width(shape) / self.heads))

    def build(self, shape: Shape) -> Network:
        fields = self.model_dump(include={"depth", "heads", "identity", "identity_scale"})
        return Transformer.of(self, shape, **fields)

    @classmethod
    def defaults(cls, task: str) -> dict[str, Any]:
        return encoded.webb_defaults(task, identity_rules_epochs=150)

    @classmethod
    def describe(cls, settings: Swept) -> str:
        size = f" of {settings['head_units']} units" if settings["head_units"] else ""
        body = (
            f"a Transformer of depth {settings['depth']}, {settings['heads']} heads{size}, "
            f"{settings['units']} feedforward units and {settings['readout_units']} readout units"
        )
        scale = settings["identity_scale"]
        terms = f"identity terms ({settings['identity']}; scale {scale:g})" if scale else ""
        return encoded.describe_encoded(body, settings, terms)

    def cost(self, shape: Shape) -> Cost:
        pairs = self.depth * shape.positions**2
        comparisons = 2 * pairs * self.attention_units(shape)
        return layers.cost_of(_layers(self, shape), comparisons, pairs * self.heads)

    def input_layer(self) -> InputLayer | str:
        return encoded.encoded_input_layer(
            self, "the residual path takes the inputs past the weights"
        )


def _layers(settings: Settings, shape: Shape) -> Layers:
    width, inner, uses = settings.width(shape), settings.attention_units(shape), shape.positions
    table: dict[str, Dense] = {}
    for block in range(settings.depth):
        table |= {
            f"query_key_value_{block}": Dense(width, 3 * inner, glorot_normal, uses),
            f"attended_{block}": Dense(inner, width, glorot_normal, uses),
            f"widen_{block}": Dense(width, settings.units, he_normal, uses),
            f"narrow_{block}": Dense(settings.units, width, he_normal, uses),
        }
    table["readout"] = Dense(width, settings.readout_units, he_normal)
    return encoded.around(settings, shape, table, settings.readout_units, glorot_normal)


@dataclass(frozen=True, kw_only=True)
class Transformer(encoded.EncodedNetwork):
    depth: int
    heads: int
    identity: str
    identity_scale: float
    is_causal: bool = False

    def initial_weights(self, settings: Settings, rng: np.random.Generator) -> dict[str, Any]:
        weights, norms = self.drawn(settings, _layers(settings, self.shape), rng), ["last_norm"]
        for block in range(self.depth):
            norms += [f"attention_norm_{block}", f"block_norm_{block}"]
            for term in _TERMS[self.identity]:
                weights[f"identity_{term}_{block}"] = np.zeros(self.heads)
        width = settings.width(self.shape)
        for norm in norms:
            weights |= {f"{norm}_gain": np.ones(width), f"{norm}_bias": np.zeros(width)}
        return weights

    def forward(self, weights: Weights, batch: Batch, dropout: Dropout, training: bool) -> Pass:
        items = self.encode(weights, batch)
        hidden = {"encoded": items}
        items += (places := tf.constant(_sinusoids(*items.shape[1:]), items.dtype))
        for block in range(self.depth):
            name = f"query_key_value_{block}"
            if block == 0 and self.repeats_rows(batch):
                by_row = encoded.product_by_row(batch, weights[f"{name}_kernel"])
                projected = by_row + dense(weights, name, places)
            else:
                projected = dense(weights, name, items)
            attended, shares = self._attend(weights, block, items, projected, batch)
            hidden[f"attention_{block + 1}"] = shares
            items = _layer_norm(weights, f"attention_norm_{block}", items + attended)
            wide = relu_layer(weights, f"widen_{block}", items)
            items += dense(weights, f"narrow_{block}", wide)
            items = hidden[f"layer_{block + 1}"] = _layer_norm(
                weights, f"block_norm_{block}", items
            )
        items = _layer_norm(weights, "last_norm", items)
        summary = items if self.is_causal else _mean(items, batch)
        readout = hidden["readout"] = relu_layer(weights, "readout", summary)
        outputs = output_layer(weights, readout, self.shape)
        if self.is_causal:
            outputs = tf.reshape(outputs, (outputs.shape[0], -1))
        return Pass(outputs, hidden=hidden)

    def at_every_step(self) -> Network:
        return replace(self, is_causal=True)

    def _attend(
        self, weights: Weights, block: int, items: tf.Tensor, projected: tf.Tensor, batch: Batch
    ) -> tuple[tf.Tensor, tf.Tensor]:
        """What attention adds to each item, and its (examples, heads, to, from) shares."""
        from identity_effects.learners.shortcuts.small_products import times, times_transposed

        by_head = tf.reshape(projected, (*items.shape[:2], 3, self.heads, -1))
        queries, keys, values = tf.unstack(tf.transpose(by_head, (2, 0, 3, 1, 4)))
        multiples = {
            term: self.identity_scale * weights[f"identity_{term}_{block}"][:, None, None]
            for term in _TERMS[self.identity]
        }
        plain = _standardised(items)

        scores = times_transposed(queries, keys) / math.sqrt(keys.shape[3])
        if "scores" in multiples:
            scores += multiples["scores"] * tf.matmul(plain, plain, transpose_b=True)[:, None]
        if self.is_causal:  # which also hides the padding, since that comes last
            scores = tf.where(np.tri(items.shape[1], dtype=bool), scores, scores.dtype.min)
        elif batch.is_padded:
            scores = tf.where(tf.greater(batch.present, 0)[:, None, None], scores, scores.dtype.min)
        shares = tf.nn.softmax(scores)
        joined = tf.reshape(
            tf.transpose(times(shares, values), (0, 2, 1, 3)), (*items.shape[:2], -1)
        )
        attended = dense(weights, f"attended_{block}", joined)
        if "values" in multiples:
            attended += tf.reduce_sum(multiples["values"] * shares, axis=1) @ plain
        return attended, shares


def _mean(items: tf.Tensor, batch: Batch) -> tf.Tensor:
    if not batch.is_padded:
        return tf.reduce_mean(items, axis=1)
    present = tf.expand_dims(batch.present, 2)
    return tf.reduce_sum(present * items, axis=1) / tf.reduce_sum(present, axis=1)


def _sinusoids(positions: int, width: int) -> np.ndarray:
    """Sines in the even coordinates, and cosines of the same angles in the odd ones."""
    coordinates = np.arange(width)
    angles = np.arange(positions)[:, None] / 10_000 ** (coordinates // 2 * 2 / width)
    return np.where(coordinates % 2, np.cos(angles), np.sin(angles))


def _standardised(items: tf.Tensor) -> tf.Tensor:
    centred = items - tf.reduce_mean(items, axis=-1, keepdims=True)
    variance = tf.reduce_mean(tf.square(centred), axis=-1, keepdims=True)
    return centred * tf.math.rsqrt(variance + _EPSILON)


def _layer_norm(weights: Weights, name: str, items: tf.Tensor) -> tf.Tensor:
    return weights[f"{name}_gain"] * _standardised(items) + weights[f"{name}_bias"]
