"""ReLU layers with the output unit, and a backward pass that runs once per linear region.

On examples that activate the same units, the layers are one affine map. The gradient therefore
depends on those examples only through the sum of their errors, and the sum of their inputs weighted
by the errors. Images of one pair of digits have nearly equal codes, so the 2,400 pairs fall into a
few hundred regions. This regroups the sums and approximates nothing.
"""

from collections.abc import Callable, Sequence

import numpy as np
import tensorflow as tf

_SIXTEENTHS = (1, 2, 3, 5, 8, 16)
"""XLA needs fixed shapes, so the regions are padded to one of these shares of the examples."""
_BITS = np.uint32(1) << np.arange(32, dtype=np.uint32)
Tensors = Sequence[tf.Tensor]


def relu_stack(
    inputs: tf.Tensor, kernels: Tensors, biases: Tensors, direction: tf.Tensor
) -> tf.Tensor:
    """The last layer's activations @ direction, of shape (examples,)."""
    examples, depth = inputs.shape[0], len(kernels)

    @tf.custom_gradient
    def stack(inputs: tf.Tensor, direction: tf.Tensor, *own: tf.Tensor) -> tuple:
        kernels, biases = own[:depth], own[depth:]
        hidden, patterns = inputs, []
        for kernel, bias in zip(kernels, biases, strict=True):
            hidden = tf.nn.relu(hidden @ kernel + bias)
            patterns.append(_pack(hidden > 0))

        def backward(errors: tf.Tensor) -> tuple[tf.Tensor, ...]:
            region, members, count = _regions(tf.concat(patterns, axis=1))

            def on_regions(rows: int) -> tuple[tf.Tensor, ...]:
                to_inputs, *to_weights = _gradients(
                    tf.math.unsorted_segment_sum(errors[:, None] * inputs, region, rows),
                    tf.math.unsorted_segment_sum(errors, region, rows),
                    [
                        _unpack(tf.gather(pattern, members[:rows]), bias)
                        for pattern, bias in zip(patterns, biases, strict=True)
                    ],
                    kernels,
                    biases,
                    direction,
                )
                return errors[:, None] * tf.gather(to_inputs, region), *to_weights

            sizes = [-(-examples * share // 16) for share in _SIXTEENTHS]
            return _on_enough(on_regions, sizes, count)

        return tf.linalg.matvec(hidden, direction), backward

    return stack(inputs, direction, *kernels, *biases)


def _gradients(
    inputs: tf.Tensor,
    errors: tf.Tensor,
    active: Tensors,
    kernels: Tensors,
    biases: Tensors,
    direction: tf.Tensor,
) -> tuple[tf.Tensor, ...]:
    """From each region's sums: its slope, then the gradients of direction, kernels and biases."""
    below = [inputs]
    for mask, kernel, bias in zip(active[:-1], kernels, biases, strict=False):
        below.append(mask * (below[-1] @ kernel + errors[:, None] * bias))
    # The direction is a factor of each column, which lets its own gradient come without a product.
    to_kernel = tf.transpose(below[-1]) @ active[-1]
    to_bias = tf.reduce_sum(errors[:, None] * active[-1], axis=0)
    to_direction = tf.reduce_sum(kernels[-1] * to_kernel, axis=0) + biases[-1] * to_bias
    to_kernels, to_biases = [to_kernel * direction], [to_bias * direction]
    slope = active[-1] @ tf.transpose(kernels[-1] * direction)
    for layer in reversed(range(len(kernels) - 1)):
        slope *= active[layer]
        to_kernels.insert(0, tf.transpose(below[layer]) @ slope)
        to_biases.insert(0, tf.reduce_sum(errors[:, None] * slope, axis=0))
        slope @= tf.transpose(kernels[layer])
    return slope, to_direction, *to_kernels, *to_biases


def _regions(patterns: tf.Tensor) -> tuple[tf.Tensor, tf.Tensor, tf.Tensor]:
    """Each example's region, one example of each region, and the number of regions."""
    examples, words = patterns.shape
    factors = np.random.default_rng(0).integers(2**32, size=words, dtype=np.uint32) | 1
    folded = tf.bitwise.bitwise_xor(patterns, tf.bitwise.right_shift(patterns, 15))
    order = tf.argsort(tf.bitcast(tf.reduce_sum(folded * factors, axis=1), tf.int32))
    # Whole patterns are compared, so equal hashes may split a region but never merge two.
    ordered = tf.gather(patterns, order)
    starts = tf.reduce_any(ordered[1:] != ordered[:-1], axis=1)
    numbers = tf.cumsum(tf.pad(tf.cast(starts, tf.int32), [(1, 0)]))
    region = tf.scatter_nd(order[:, None], numbers, [examples])
    members = tf.maximum(tf.math.unsorted_segment_max(order, numbers, examples), 0)
    return region, members, numbers[-1] + 1


def _on_enough(function: Callable, sizes: list[int], needed: tf.Tensor) -> tuple[tf.Tensor, ...]:
    # tf.switch_case would have XLA interpret the whole forward pass while it compiles.
    if len(sizes) == 1:
        return function(sizes[0])
    small, large = sizes[: len(sizes) // 2], sizes[len(sizes) // 2 :]
    return tf.cond(
        needed <= small[-1],
        lambda: _on_enough(function, small, needed),
        lambda: _on_enough(function, large, needed),
    )


def _pack(active: tf.Tensor) -> tf.Tensor:
    """(examples, units) booleans → (examples, words) of 32 bits."""
    padded = tf.pad(active, [(0, 0), (0, -active.shape[1] % 32)])
    bits = tf.where(tf.reshape(padded, (active.shape[0], -1, 32)), _BITS, np.uint32(0))
    return tf.reduce_sum(bits, axis=2)


def _unpack(words: tf.Tensor, like: tf.Tensor) -> tf.Tensor:
    bits = tf.bitwise.bitwise_and(words[:, :, None], _BITS) != 0
    return tf.cast(tf.reshape(bits, (words.shape[0], -1))[:, : like.shape[0]], like.dtype)
