"""A network's only hidden ReLU layer with the output unit, whose narrow input needs no gradient.

Passes over the (examples, units) array cost more here than the products. With the bias as a row of
the kernel, one product gives all three gradients.
"""

from collections.abc import Callable

import tensorflow as tf


def relu_readout(
    data: tf.Tensor, kernel: tf.Tensor, bias: tf.Tensor, direction: tf.Tensor
) -> tf.Tensor:
    """relu(data @ kernel + bias) @ direction, of shape (examples,)."""
    inputs = tf.pad(data, [(0, 0), (0, 1)], constant_values=1)

    @tf.custom_gradient
    def layer(kernel: tf.Tensor, direction: tf.Tensor) -> tuple[tf.Tensor, Callable]:
        sums = inputs @ kernel

        def backward(errors: tf.Tensor) -> tuple[tf.Tensor, tf.Tensor]:
            to_kernel = tf.transpose(inputs) @ tf.where(sums > 0, errors[:, None], 0)
            return to_kernel * direction, tf.reduce_sum(kernel * to_kernel, axis=0)

        return tf.linalg.matvec(tf.nn.relu(sums), direction), backward

    return layer(tf.concat([kernel, bias[None]], axis=0), direction)
