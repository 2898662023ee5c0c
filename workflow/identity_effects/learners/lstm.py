"""A stack of LSTM layers that reads a string one vector at a time.

Weights are laid out as in Keras, with the gates in the order input, forget, candidate, output.
Activations are (features, examples), so that each gate is one contiguous block.
"""

from collections.abc import Callable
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
)
from identity_effects.learners.settings import Learner


@tf.custom_gradient
def _piecewise(summed: tf.Tensor) -> tuple[tf.Tensor, Callable]:
    gate = tf.minimum(tf.maximum(0.2 * summed + 0.5, 0), 1)
    return gate, lambda upstream: tf.where(tf.abs(summed) <= 2.5, 0.2 * upstream, 0)


_GATES = {"piecewise": _piecewise, "sigmoid": tf.sigmoid}


@dataclass(frozen=True)
class Lstm(Network):
    shape: Shape
    depth: int
    gates: str
    fusion: str

    def initial_weights(self, learner: Learner, rng: np.random.Generator) -> dict[str, np.ndarray]:
        units = learner.units
        weights = stack_weights(learner, rng, self.shape, self.shape[1], 4 * units)
        for layer in range(self.depth):
            basis, triangle = np.linalg.qr(rng.standard_normal((4 * units, units)))
            weights[f"recurrent_kernel_{layer}"] = (basis * np.sign(np.diag(triangle))).T
            if learner.forget_bias == "one":
                weights[f"bias_{layer}"][units : 2 * units] = 1
        return weights

    def forward(self, weights: Weights, batch: Batch, dropout: Dropout, training: bool) -> Pass:
        vectors = batch.vectors()
        steps = tf.unstack(tf.transpose(vectors, (1, 2, 0)))
        if self.fusion == "early":
            steps = _fuse(steps, vectors)
        for layer in range(self.depth):
            if layer == 0 and self.fusion != "early" and _pairs_of_few_rows(batch):
                steps = self._first_layer_by_row(weights, batch)
            else:
                steps = self._layer(weights, layer, steps)
            if layer == self.depth - 1:
                steps = steps[-1:]
            steps = [dropout(step) for step in steps]
            if layer == 0 and self.fusion == "mid":
                steps = _fuse(steps, vectors)
        direction, offset = readout(weights)
        return Pass(tf.linalg.matvec(steps[-1], direction, transpose_a=True) + offset)

    def _layer(self, weights: Weights, layer: int, steps: list[tf.Tensor]) -> list[tf.Tensor]:
        kernel, bias = weights[kernel_name(layer)], weights[f"bias_{layer}"]
        summed = _affine(_without_forget(kernel), _without_forget(bias), steps[0])
        output, cell = self._first_step(*tf.split(summed, 3))
        outputs = [output]
        both = tf.concat([kernel, weights[f"recurrent_kernel_{layer}"]], axis=0)
        for step in steps[1:]:
            summed = _affine(both, bias, tf.concat([step, output], axis=0))
            output, cell = self._next_step(cell, *tf.split(summed, 4))
            outputs.append(output)
        return outputs

    def _first_layer_by_row(self, weights: Weights, batch: Batch) -> list[tf.Tensor]:
        """Every product, and the whole first step, depends on one row of the codebook only."""
        from_input = tf.split(batch.codebook @ weights["input_kernel"] + weights["bias_0"], 4, 1)
        output, cell = self._first_step(from_input[0], *from_input[2:])
        from_state = tf.split(output @ weights["recurrent_kernel_0"], 4, axis=1)
        first, second = tf.unstack(batch.items, axis=1)
        summed = [
            _look_up(state, first) + _look_up(given, second)
            for state, given in zip(from_state, from_input, strict=True)
        ]
        last, _ = self._next_step(_look_up(cell, first), *summed)
        return [tf.transpose(_look_up(output, first)), tf.transpose(last)]

    def _first_step(self, i: tf.Tensor, g: tf.Tensor, o: tf.Tensor) -> tuple[tf.Tensor, tf.Tensor]:
        """The state starts at zero, so there is no recurrent product and nothing to forget."""
        gate = _GATES[self.gates]
        cell = gate(i) * tf.tanh(g)
        return gate(o) * tf.tanh(cell), cell

    def _next_step(
        self, cell: tf.Tensor, i: tf.Tensor, f: tf.Tensor, g: tf.Tensor, o: tf.Tensor
    ) -> tuple[tf.Tensor, tf.Tensor]:
        gate = _GATES[self.gates]
        cell = gate(f) * cell + gate(i) * tf.tanh(g)
        return gate(o) * tf.tanh(cell), cell


def _affine(kernel: tf.Tensor, bias: tf.Tensor, inputs: tf.Tensor) -> tf.Tensor:
    return tf.matmul(kernel, inputs, transpose_a=True) + bias[:, None]


def _without_forget(weight: tf.Tensor) -> tf.Tensor:
    i, _, g, o = tf.split(weight, 4, axis=-1)
    return tf.concat([i, g, o], axis=-1)


def _pairs_of_few_rows(batch: Batch) -> bool:
    examples, positions = batch.items.shape
    return positions == 2 and batch.codebook.shape[0] * EXAMPLES_PER_ROW <= examples


def _look_up(table: tf.Tensor, rows: tf.Tensor) -> tf.Tensor:
    """tf.gather with a dense gradient."""

    @tf.custom_gradient
    def gather(table: tf.Tensor) -> tuple[tf.Tensor, Callable]:
        count = table.shape[0]
        return tf.gather(table, rows), lambda up: tf.math.unsorted_segment_sum(up, rows, count)

    return gather(table)


def _fuse(steps: list[tf.Tensor], vectors: tf.Tensor) -> list[tf.Tensor]:
    units = tf.transpose(differences(vectors))
    return [tf.concat([step, units], axis=0) for step in steps]


def build(learner: Learner, shape: Shape) -> Network:
    return Lstm(shape, learner.depth, learner.gates, learner.fusion)
