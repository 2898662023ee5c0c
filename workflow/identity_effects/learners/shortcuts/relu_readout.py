"""A network's only hidden ReLU layer with the output unit, whose narrow input needs no gradient.

Passes over the (examples, units) array cost as much here as the products. With a column of ones
beside the input, the bias is a row of the kernel. An active unit is linear in that kernel, so one
product gives the gradients of the kernel, the bias and the output's direction.
"""

import tensorflow as tf

from identity_effects.learners.shortcuts.small_products import transposed_over_ones


def relu_readout(
    data: tf.Tensor, kernel: tf.Tensor, bias: tf.Tensor, direction: tf.Tensor
) -> tf.Tensor:
    """relu(data @ kernel + bias) @ direction, of shape (examples,)."""
    rows = tf.pad(data, [(0, 0), (0, 1)], constant_values=1)
    columns = transposed_over_ones(data)

    @tf.custom_gradient
    def layer(kernel: tf.Tensor, direction: tf.Tensor) -> tuple:
        hidden = tf.nn.relu(rows @ kernel)

        def backward(errors: tf.Tensor) -> tuple[tf.Tensor, tf.Tensor]:
            sums = columns @ tf.where(hidden > 0, errors[:, None], 0)
            return sums * direction, tf.reduce_sum(sums * kernel, axis=0)

        return tf.linalg.matvec(hidden, direction), backward

    return layer(tf.concat([kernel, bias[None]], axis=0), direction)
