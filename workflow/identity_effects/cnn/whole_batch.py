"""The network in stock operations on the whole batch, for a GPU, where cuDNN convolves.

The functions take and give what those of `network.py` do, whose pieces suit a CPU's cache and
would be some 170 small calls a step here.
"""

import tensorflow as tf

from identity_effects.cnn.network import (
    HIDDEN,
    POOL_DROPOUT,
    Weights,
    as_pixels,
    dropout,
    head,
    mean_loss,
)


def logits(weights: Weights, images: tf.Tensor) -> tf.Tensor:
    return head(weights.others, _features(weights, images) @ tf.concat(weights.slices, 0), None)


def gradients(
    weights: Weights, images: tf.Tensor, targets: tf.Tensor, noise: tf.Tensor
) -> tuple[Weights, tf.Tensor]:
    noise = tf.cast(noise, tf.float32)  # not every operation takes bytes on a GPU
    with tf.GradientTape() as tape:
        tape.watch(weights)
        features = dropout(_features(weights, images), noise[:, :-HIDDEN], POOL_DROPOUT)
        scores = head(weights.others, features @ tf.concat(weights.slices, 0), noise[:, -HIDDEN:])
        loss = mean_loss(scores, targets)
    return tape.gradient(loss, weights), scores


def _features(weights: Weights, images: tf.Tensor) -> tf.Tensor:
    values = as_pixels(images)
    for layer in ("conv1", "conv2"):
        values = tf.nn.conv2d(values, weights.others[f"{layer}/kernel"], 1, "VALID")
        values = tf.nn.relu(tf.nn.bias_add(values, weights.others[f"{layer}/bias"]))
    return tf.reshape(tf.nn.max_pool2d(values, 2, 2, "VALID"), (images.shape[0], -1))
