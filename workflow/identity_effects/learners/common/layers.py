"""The parts that the built-in learners share: initial weights, DR units and the output layer."""

from itertools import combinations
from math import comb

import numpy as np
import tensorflow as tf

from identity_effects.learners.common.network import Shape, Weights
from identity_effects.learners.settings import Learner


def draw(
    learner: Learner, rng: np.random.Generator, fan_in: int, shape: tuple[int, ...]
) -> np.ndarray:
    if learner.init == "uniform":
        return rng.uniform(-1, 1, shape) / np.sqrt(fan_in)
    return learner.init_std * rng.standard_normal(shape)


def kernel_name(layer: int) -> str:
    return f"kernel_{layer}" if layer else "input_kernel"


def stack_weights(
    learner: Learner, rng: np.random.Generator, shape: Shape, inputs: int, columns: int
) -> dict[str, np.ndarray]:
    """Kernels (fan-in, `columns`) and biases of the hidden layers, then the output layer's.

    `inputs` is the first layer's fan-in without DR units.
    """
    positions, dimension = shape
    fan_ins = [inputs] + [learner.units] * learner.depth
    if learner.fusion != "none":
        fan_ins[learner.fusion == "mid"] += comb(positions, 2) * dimension
    first = learner
    if learner.input_init_std is not None:
        first = learner.model_copy(update={"init": "gaussian", "init_std": learner.input_init_std})

    weights = {}
    for layer, fan_in in enumerate(fan_ins[:-1]):
        source = learner if layer else first
        weights[kernel_name(layer)] = draw(source, rng, fan_in, (fan_in, columns))
        weights[f"bias_{layer}"] = draw(learner, rng, fan_in, (columns,))
    outputs = 2 if learner.output == "softmax" else 1
    weights["output_kernel"] = draw(learner, rng, fan_ins[-1], (fan_ins[-1], outputs))
    weights["output_bias"] = draw(learner, rng, fan_ins[-1], (outputs,))
    return weights


def differences(vectors: tf.Tensor) -> tf.Tensor:
    """DR units: (examples, positions, dimension) → (examples, pairs of positions · dimension)."""
    pairs = combinations(tf.unstack(vectors, axis=1), 2)
    return tf.concat([tf.abs(left - right) for left, right in pairs], axis=1)


def readout(weights: Weights) -> tuple[tf.Tensor, tf.Tensor]:
    """The output layer as a vector and a scalar. A two-way softmax is a sigmoid of a difference."""
    kernel, bias = weights["output_kernel"], weights["output_bias"]
    signs = tf.constant([-1, 1][-bias.shape[0] :], bias.dtype)
    return tf.reduce_sum(kernel * signs, axis=1), tf.reduce_sum(bias * signs)
