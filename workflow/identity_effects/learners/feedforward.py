"""A fully connected network on the concatenated vectors of a string."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from itertools import combinations
from typing import Annotated, Any, Literal, Self

import numpy as np
from pydantic import Field, model_validator

from identity_effects.core.dataset import Dataset
from identity_effects.core.lazy_tensorflow import tf
from identity_effects.core.learner import Cost, InputLayer, Shape, Workload
from identity_effects.core.prose import Swept
from identity_effects.learners.common import stack, weight_prior
from identity_effects.learners.common.centred import Centred, trains_in_span
from identity_effects.learners.common.context_norm import context_window, normalised
from identity_effects.training.network import Batch, Dropout, Network, Pass, Weights, no_dropout

# Of a step in the span of the training symbols, for each hidden unit and distinct pair.
_SECONDS_IN_SPAN = 3e-9
_EXAMPLES_AT_ONCE = 512


class Architecture(stack.StackSettings, weight_prior.PriorSettings):
    """Apart from `Settings`, since a user's Keras model has these settings too."""

    fewest_steps = 10_000

    activation: Literal["relu", "sigmoid", "tanh"] = "relu"
    """Of the feedforward network's hidden layers."""
    richness: Annotated[float, Field(gt=0)] | None = None
    """γ: the output is its change since the start, over γ, and SGD's rate is `learning_rate` × γ².
    A small γ makes learning lazy."""

    @model_validator(mode="after")
    def _centre_without_dropout(self) -> Self:
        if self.richness and self.dropout:
            raise ValueError("`richness` would magnify the noise of `dropout`. Keep one of them")
        return self

    @classmethod
    def defaults(cls, task: str) -> dict[str, Any]:
        if task == "vectors":
            return dict(stack.ON_VECTORS)
        if task == "digits":
            return {
                "optimizer": "adam",
                "learning_rate": 0.001,
                "epochs": 1000,
                "batch_size": "full",
            }
        return {"optimizer": "sgd", "learning_rate": 0.025, "epochs": 5000, "batch_size": "full"}

    def cost(self, shape: Shape) -> Cost:
        context_window(self, shape)  # so that planning refuses one that does not fit
        *hidden, last = stack.fan_ins(self, shape, shape.positions * shape.dimension)
        weights = sum(hidden) * self.units + last * shape.outputs
        weights *= 2 if self.richness else 1
        return Cost(weights, weights, sum(hidden) + last, operations_per_second=6e10)


class Settings(Architecture):
    kind: str = "feedforward"

    def build(self, shape: Shape) -> Network:
        window = context_window(self, shape)
        prior = weight_prior.prior_on(self, shape, self.units)
        network = Feedforward(shape, self.depth, self.activation, self.fusion, window, prior)
        if self.richness is None:
            return network
        narrow = self.model_copy(update={"units": 1})
        names = network.initial_weights(narrow, np.random.default_rng(0))
        return Centred(network, self.richness, untrained=frozenset(names))

    def weight_measures(self, weights: Mapping[str, np.ndarray], data: Dataset) -> dict[str, float]:
        """`dead_units` is the share of the first layer's ReLUs that no training example excites."""
        if self.activation != "relu" or self.context_norm or self.richness:
            return {}
        kernel, items = weights["input_kernel"], data.objective.inputs(data.train.items)
        bias, dead = weights.get("bias_0", np.zeros(self.units)), np.arange(self.units)
        for start in range(0, len(items), _EXAMPLES_AT_ONCE):
            vectors = data.codebook[items[start : start + _EXAMPLES_AT_ONCE]]
            parts = [vectors.reshape(len(vectors), -1)]
            if self.fusion == "early":
                parts += [
                    abs(left - right) for left, right in combinations(vectors.swapaxes(0, 1), 2)
                ]
            dead = dead[(np.hstack(parts) @ kernel[:, dead] + bias[dead] <= 0).all(axis=0)]
            if not len(dead):
                break
        return {"dead_units": len(dead) / self.units}

    @classmethod
    def describe(cls, settings: Swept) -> str:
        body, richness = f"a feedforward {settings['activation']} network", settings["richness"]
        centred = f"its output centred and scaled to a richness of {richness:g}" if richness else ""
        return stack.describe_stack(body, settings, weight_prior.describe_prior(settings), centred)

    def workload(self, shape: Shape, examples: int, symbols: int) -> Workload:
        plain = super().workload(shape, examples, symbols)
        if not (symbols and trains_in_span(self, shape, symbols)):
            return plain
        pairs = min(symbols**2, 4 * plain.batch_size)
        return plain._replace(step_seconds=_SECONDS_IN_SPAN * self.units * pairs)

    def input_layer(self) -> InputLayer | str:
        if self.weight_prior != "none":
            return weight_prior.OUTSIDE_THEORY
        return stack.stack_input_layer(self, per_position=False)


@dataclass(frozen=True)
class Feedforward(Network):
    shape: Shape
    depth: int
    activation: str
    fusion: str
    window: int | None = None
    prior: weight_prior.Prior | None = None

    def initial_weights(self, settings: Settings, rng: np.random.Generator) -> dict[str, Any]:
        inputs = self.shape.positions * self.shape.dimension
        return stack.stack_weights(settings, rng, self.shape, inputs, settings.units)

    def forward(self, weights: Weights, batch: Batch, dropout: Dropout, training: bool) -> Pass:
        vectors = normalised(weights, batch.vectors(), self.window)
        activate = getattr(tf.nn, self.activation)
        values, hidden = self._input(vectors), {}
        for layer in range(self.depth):
            values = dropout(activate(stack.affine(weights, layer, values)))
            hidden[f"layer_{layer + 1}"] = values
            if layer == 0:
                values = self._fused("mid", values, vectors)
        pull = self.prior.loss(weights["input_kernel"]) if self.prior else 0.0
        return Pass(stack.output_layer(weights, values, self.shape), pull, hidden=hidden)

    def _input(self, vectors: tf.Tensor) -> tf.Tensor:
        return self._fused("early", tf.reshape(vectors, (vectors.shape[0], -1)), vectors)

    def _fused(self, place: str, values: tf.Tensor, vectors: tf.Tensor) -> tf.Tensor:
        if place != self.fusion:
            return values
        return tf.concat([values, stack.differences(vectors)], axis=1)

    def shortcut(
        self, weights: Weights, batch: Batch, dropout: Dropout, training: bool
    ) -> Pass | None:
        """Backward passes of their own, for plain ReLU layers that outweigh the bookkeeping."""
        from identity_effects.learners.shortcuts.relu_readout import relu_readout
        from identity_effects.learners.shortcuts.relu_stack import relu_stack
        from identity_effects.learners.shortcuts.small_products import affine

        is_plain = self.activation == "relu" and dropout is no_dropout and "bias_0" in weights
        if self.window or self.prior or not (training and is_plain and self.shape.outputs == 1):
            return None
        examples, units = batch.items.shape[0], weights["input_kernel"].shape[1]
        if units < 128 or examples < 32:
            return None
        vectors = batch.vectors()
        inputs, (direction, offset) = self._input(vectors), stack.readout(weights)
        kernels = [weights[stack.kernel_name(layer)] for layer in range(self.depth)]
        biases = [weights[f"bias_{layer}"] for layer in range(self.depth)]
        if self.depth == 1:
            if self.fusion == "mid":
                offset += tf.linalg.matvec(stack.differences(vectors), direction[units:])
            return Pass(relu_readout(inputs, kernels[0], biases[0], direction[:units]) + offset)
        # Examples share linear regions only if they are made of few vectors.
        if examples < 4 * units or not batch.has_few_rows():
            values = self._fused("mid", tf.nn.relu(affine(inputs, kernels[0], biases[0])), vectors)
            for kernel, bias in zip(kernels[1:], biases[1:], strict=True):
                values = tf.nn.relu(affine(values, kernel, bias))
            return Pass(tf.linalg.matvec(values, direction) + offset)
        if self.fusion == "mid":
            inputs = self._fused("mid", inputs, vectors)
            kernels[0], biases[0] = _passing_on(kernels[0], biases[0], inputs.shape[1])
        return Pass(relu_stack(inputs, kernels, biases, direction) + offset)


def _passing_on(kernel: tf.Tensor, bias: tf.Tensor, inputs: int) -> tuple[tf.Tensor, tf.Tensor]:
    """A ReLU layer with one more unit for each further input, which it copies if not negative."""
    more = inputs - kernel.shape[0]
    copies = tf.pad(tf.eye(more, dtype=kernel.dtype), [(0, 0), (kernel.shape[1], 0)])
    return tf.concat([tf.pad(kernel, [(0, 0), (0, more)]), copies], 0), tf.pad(bias, [(0, more)])
