"""What the learners share that pass every item through one encoder, and then relate the items.

The encoder's ReLU layers start He normal, and the `linear` embedding from N(0, 1).
"""

from __future__ import annotations

from dataclasses import dataclass
from typing import Annotated, Any, ClassVar, Literal, Self

import numpy as np
from pydantic import Field

from identity_effects.core.lazy_tensorflow import tf
from identity_effects.core.learner import InputLayer, OnlyWith, Shape
from identity_effects.core.prose import Swept, listed
from identity_effects.learners.common import context_norm, layers
from identity_effects.learners.common.layers import Dense, Layers
from identity_effects.training.network import Batch, Network, Weights

Units = Annotated[int, Field(ge=1, le=4096)]
ADAM = {"optimizer": "adam", "learning_rate": 0.0005, "epsilon": 1e-8}
# He's SD shrinks with the dimension, but the theory asks only whether it is 0.
GAUSSIAN_PER_ITEM = InputLayer(per_position=True, gaussian_std=1.0)

_MLP = {"input": 4, "encoder_1": 2, "encoder_2": 1}  # widths, as multiples of `encoder_units`
_MOST_KEPT = 2**22  # numbers of an encoded codebook
_WEBB_EPOCHS = {"match-to-sample": 200, "distribution-of-three": 150}
_TEMPLATE_EPOCHS = 10  # its training set has many strings for each symbol


class EncodedSettings(context_norm.ContextSettings):
    only_compares: ClassVar[bool] = False
    """Whether the learner sees nothing of an item but how it relates to the others."""

    encoder: Literal["random", "linear", "mlp", "none"] = "random"
    """What every item passes through first: a frozen ReLU layer, a trained embedding, three
    trained ReLU layers, or nothing."""
    encoder_units: Annotated[Units, OnlyWith("encoder", ("random", "linear", "mlp"))] = 128
    """The length of an encoded item. The layers of `mlp` have 4, 2 and 1 times as many units."""
    output: Literal["sigmoid", "softmax"] = "softmax"
    """For yes or no: one sigmoid unit, or a two-way softmax."""

    def width(self, shape: Shape) -> int:
        """The length of an encoded item."""
        return shape.dimension if self.encoder == "none" else self.encoder_units

    def refuse_misfit(self, shape: Shape) -> None:
        if self.only_compares:
            context_norm.need_two_items(f"`{self.kind}`", shape, "another learner")
        context_norm.context_window(self, shape)


def webb_defaults(task: str, identity_rules_epochs: int) -> dict[str, Any]:
    """Those of Webb, Sinha and Cohen with 95 of 100 symbols withheld."""
    by_task = _WEBB_EPOCHS | {
        "identity-rules": identity_rules_epochs,
        "templates": _TEMPLATE_EPOCHS,
    }
    by_pair = {"context_window": 2} if task == "match-to-sample" else {}
    return {**ADAM, "epochs": by_task.get(task, 100), "batch_size": 32, **by_pair}


def describe_encoded(body: str, settings: Swept, *extras: str) -> str:
    encoders = {
        "random": "a frozen random encoder of {} units",
        "linear": "a linear embedding of {} units",
        "mlp": "a three-layer encoder to {} units",
        "none": "no encoder",
    }
    used = (encoders[name].format(settings["encoder_units"]) for name in settings["encoder"])
    parts = [
        listed(used, "or"),
        context_norm.describe_context(settings),
        *extras,
        f"a {settings['output']} output",
    ]
    return f"{body}, with {listed(filter(None, parts))}"


def encoded_input_layer(settings: EncodedSettings, unencoded: InputLayer | str) -> InputLayer | str:
    """Whatever follows an encoder is a function of C·u for each item u, as Theorem 5 asks."""
    if settings.encoder != "none":
        return GAUSSIAN_PER_ITEM
    return context_norm.OUTSIDE_THEORY if settings.context_norm else unencoded


def first_layer(encoder: str, name: str) -> str:
    """The layer that meets the input is called "input", where the theory looks for it."""
    return "input" if encoder == "none" else name


def around(
    settings: EncodedSettings, shape: Shape, body: Layers, last: int, start: layers.Start
) -> Layers:
    """The encoder's layers, those of the learner's body, and the output layer on `last` numbers."""
    settings.refuse_misfit(shape)  # here too, so that planning does
    inputs, units, uses = shape.dimension, settings.encoder_units, shape.positions
    encoder = {}
    if settings.encoder == "linear":
        encoder["input"] = Dense(inputs, units, layers.standard_normal, uses, bias=False)
    if settings.encoder == "random":
        encoder["input"] = Dense(inputs, units, layers.he_normal, uses, bias=False)
    if settings.encoder == "mlp":
        for name, multiple in _MLP.items():
            encoder[name] = Dense(inputs, multiple * units, layers.he_normal, uses)
            inputs = multiple * units
    outputs = 2 if shape.outputs == 1 and settings.output == "softmax" else shape.outputs
    return {**encoder, **body, "output": Dense(last, outputs, start)}


def product_by_row(batch: Batch, kernel: tf.Tensor) -> tf.Tensor:
    """The encoded items @ kernel, where the network `repeats_rows`."""
    from identity_effects.learners.shortcuts.small_products import times

    return tf.gather(times(batch.encoded, kernel), batch.items)


@dataclass(frozen=True, kw_only=True)
class EncodedNetwork(Network):
    shape: Shape
    encoder: str
    window: int | None
    untrained: frozenset[str] = frozenset()

    @classmethod
    def of(cls, settings: EncodedSettings, shape: Shape, **fields: Any) -> Self:
        settings.refuse_misfit(shape)
        return cls(
            shape=shape,
            encoder=settings.encoder,
            window=context_norm.context_window(settings, shape),
            untrained=frozenset(["input_kernel"] if settings.encoder == "random" else []),
            **fields,
        )

    def drawn(
        self, settings: EncodedSettings, table: Layers, rng: np.random.Generator
    ) -> dict[str, np.ndarray]:
        context = context_norm.context_weights(settings, settings.width(self.shape))
        return layers.draw(table, rng) | context

    def prepared(self, weights: Weights, batch: Batch) -> Batch:
        rows = batch.codebook.shape[0]
        if self.encoder != "random" or rows * weights["input_kernel"].shape[1] > _MOST_KEPT:
            return batch
        return batch._replace(encoded=self._encoder(weights, batch.codebook))

    def encode(self, weights: Weights, batch: Batch) -> tf.Tensor:
        """(examples, positions, width)"""
        if tf.is_tensor(batch.encoded):
            items = tf.gather(batch.encoded, batch.items)
        elif batch.codebook.shape[0] < batch.items.shape.num_elements():
            items = tf.gather(self._encoder(weights, batch.codebook), batch.items)
        else:
            items = self._encoder(weights, batch.vectors())
        return context_norm.normalised(weights, items, self.window)

    def repeats_rows(self, batch: Batch) -> bool:
        """Whether the encoded items are rows of `batch.encoded`, and far outnumber them."""
        has_few_rows = 2 * batch.codebook.shape[0] <= batch.items.shape.num_elements()
        return has_few_rows and tf.is_tensor(batch.encoded) and not self.window

    def _encoder(self, weights: Weights, values: tf.Tensor) -> tf.Tensor:
        if self.encoder == "linear":
            return layers.dense(weights, "input", values)
        for name in {"random": ["input"], "mlp": list(_MLP), "none": []}[self.encoder]:
            values = layers.relu_layer(weights, name, values)
        return values
