"""Products of small matrices, or stacks of them, whose gradients have no transposed left side.

XLA has slower code for such a product: at the smallest sizes a plain loop, ten times as slow.
"""

from collections.abc import Callable

import tensorflow as tf


@tf.custom_gradient
def times(left: tf.Tensor, right: tf.Tensor) -> tuple[tf.Tensor, Callable]:
    def backward(upstream: tf.Tensor) -> tuple[tf.Tensor, tf.Tensor]:
        return tf.matmul(upstream, right, transpose_b=True), _transposed_times(left, upstream)

    return left @ right, backward


@tf.custom_gradient
def times_transposed(left: tf.Tensor, right: tf.Tensor) -> tuple[tf.Tensor, Callable]:
    """left @ rightᵀ"""
    product = tf.matmul(left, right, transpose_b=True)
    return product, lambda upstream: (upstream @ right, _transposed_times(upstream, left))


@tf.custom_gradient
def affine(inputs: tf.Tensor, kernel: tf.Tensor, bias: tf.Tensor) -> tuple[tf.Tensor, Callable]:
    def backward(upstream: tf.Tensor) -> tuple[tf.Tensor, ...]:
        both = transposed_over_ones(inputs) @ upstream
        return tf.matmul(upstream, kernel, transpose_b=True), both[:-1], both[-1]

    return inputs @ kernel + bias, backward


def transposed_over_ones(values: tf.Tensor) -> tf.Tensor:
    """The spare row keeps XLA from folding the transposition into a product."""
    padding = [*[(0, 0)] * (values.shape.rank - 2), (0, 1), (0, 0)]
    return tf.pad(tf.linalg.matrix_transpose(values), padding, constant_values=1)


def _transposed_times(left: tf.Tensor, right: tf.Tensor) -> tf.Tensor:
    return (transposed_over_ones(left) @ right)[..., :-1, :]
