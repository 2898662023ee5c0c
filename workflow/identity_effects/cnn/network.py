"""The paper's network and its gradients.

3×3 convolution (32) → ReLU → 3×3 convolution (64) → ReLU → 2×2 max pool → dropout 0.25
→ dense (128) → ReLU → dropout 0.5 → dense (classes). Weights have the shapes that Keras gives them.

The work comes in pieces: chunks of the batch for the convolutions, and slices of the dense layer.
TensorFlow runs the pieces that are ready side by side. The shapes alone fix the pieces and the
order of every sum, so the number of threads cannot change a bit.
"""

import math
from typing import NamedTuple

import numpy as np
import tensorflow as tf

from identity_effects.cnn import convolutions, dense
from identity_effects.cnn.convolutions import Kernels, Trace

FILTERS_1, FILTERS_2, HIDDEN = 32, 64, 128
POOL_DROPOUT, HIDDEN_DROPOUT = 0.25, 0.5
SLICED = "hidden/kernel"
_CHUNKS_PER_SUM = 4

Named = dict[str, tf.Tensor]


class Weights(NamedTuple):
    """Or anything of their shape, such as a gradient."""

    slices: list[tf.Tensor]  # the rows of `SLICED`, in equal parts
    others: Named


def initial_weights(
    image_shape: tuple[int, ...], classes: int, rng: np.random.Generator
) -> dict[str, np.ndarray]:
    """Glorot-uniform kernels and zero biases."""
    height, width, channels = image_shape
    shapes = {
        "conv1": (3, 3, channels, FILTERS_1),
        "conv2": (3, 3, FILTERS_1, FILTERS_2),
        "hidden": (((height - 4) // 2) * ((width - 4) // 2) * FILTERS_2, HIDDEN),
        "output": (HIDDEN, classes),
    }
    weights = {}
    for layer, shape in shapes.items():
        limit = math.sqrt(6 / (math.prod(shape[:-2]) * sum(shape[-2:])))
        weights[f"{layer}/kernel"] = rng.uniform(-limit, limit, shape).astype(np.float32)
        weights[f"{layer}/bias"] = np.zeros(shape[-1], np.float32)
    return weights


def logits(weights: Weights, images: tf.Tensor) -> tf.Tensor:
    """(n, classes), without dropout. n is a multiple of `convolutions.chunk_size`."""
    kernels = convolutions.prepare(weights.others)
    features = dense.to_slices([_predict_chunk(kernels, chunk) for chunk in _chunks(images)])
    return _predict_head(weights.others, list(map(dense.forward, weights.slices, features)))


def gradients(
    weights: Weights, images: tf.Tensor, targets: tf.Tensor, noise: tf.Tensor
) -> tuple[Weights, tf.Tensor]:
    """The gradient of the mean cross-entropy, and the logits.

    A target of -1 marks padding. `noise` is (n, pooled + hidden units) of uniform random bytes, and
    drops the units where it is low.
    """
    kernels, chunks = convolutions.prepare(weights.others), _chunks(images)
    noises = tf.split(noise, len(chunks))
    passes = [_forward_chunk(kernels, *pair) for pair in zip(chunks, noises, strict=True)]
    features = dense.to_slices([chunk for chunk, _ in passes])
    terms = list(map(dense.forward, weights.slices, features))

    scores, d_hidden, d_head = _head_gradients(weights.others, terms, targets, noise[:, -HIDDEN:])

    d_dense = [
        dense.backward(*pair, d_hidden) for pair in zip(weights.slices, features, strict=True)
    ]
    d_features = dense.to_chunks([d_input for _, d_input in d_dense], len(chunks))
    d_kernels = [
        _backward_chunk(kernels, trace, tf.reshape(d_chunk, chunk.shape))
        for (chunk, trace), d_chunk in zip(passes, d_features, strict=True)
    ]
    sums = [
        convolutions.weight_gradients(d_kernels[first : first + _CHUNKS_PER_SUM])
        for first in range(0, len(d_kernels), _CHUNKS_PER_SUM)
    ]
    return Weights([d_slice for d_slice, _ in d_dense], _total(sums) | d_head), scores


def _chunks(images: tf.Tensor) -> list[tf.Tensor]:
    return tf.split(images, images.shape[0] // convolutions.chunk_size(*images.shape[1:3]))


def as_pixels(images: tf.Tensor) -> tf.Tensor:
    return tf.cast(images, tf.float32) / 255 if images.dtype == tf.uint8 else images


def _features(kernels: Kernels, images: tf.Tensor) -> tuple[tf.Tensor, Trace]:
    """The dense layer's input, before dropout. Flattening it here would slow XLA's loop."""
    pooled, trace = convolutions.forward(kernels, as_pixels(images))
    return tf.nn.relu(pooled), trace


@tf.function(jit_compile=True, autograph=False)
def _predict_chunk(kernels: Kernels, images: tf.Tensor) -> tf.Tensor:
    return _features(kernels, images)[0]


@tf.function(jit_compile=True, autograph=False)
def _forward_chunk(
    kernels: Kernels, images: tf.Tensor, noise: tf.Tensor
) -> tuple[tf.Tensor, Trace]:
    features, trace = _features(kernels, images)
    return dropout(features, tf.reshape(noise[:, :-HIDDEN], features.shape), POOL_DROPOUT), trace


@tf.function(jit_compile=True, autograph=False)
def _backward_chunk(kernels: Kernels, trace: Trace, d_features: tf.Tensor) -> Kernels:
    return convolutions.backward(kernels, trace, d_features * (1 / (1 - POOL_DROPOUT)))


@tf.function(jit_compile=True, autograph=False)
def _total(sums: list[Named]) -> Named:
    """Compiled, because TensorFlow's own sum starts from whichever term's memory is free."""
    return {name: tf.add_n([part[name] for part in sums]) for name in sums[0]}


def head(weights: Named, hidden: tf.Tensor, noise: tf.Tensor | None) -> tf.Tensor:
    """Logits, from the dense layer's product."""
    x = tf.nn.relu(hidden + weights["hidden/bias"])
    x = x if noise is None else dropout(x, noise, HIDDEN_DROPOUT)
    return x @ weights["output/kernel"] + weights["output/bias"]


@tf.function(jit_compile=True, autograph=False)
def _predict_head(weights: Named, terms: list[tf.Tensor]) -> tf.Tensor:
    return head(weights, tf.add_n(terms), None)


@tf.function(jit_compile=True, autograph=False)
def _head_gradients(
    weights: Named, terms: list[tf.Tensor], targets: tf.Tensor, noise: tf.Tensor
) -> tuple[tf.Tensor, tf.Tensor, Named]:
    """Logits, the gradient by the dense layer's product, and that by the head's weights."""
    above = {name: weights[name] for name in ("hidden/bias", "output/kernel", "output/bias")}
    hidden = tf.add_n(terms)
    with tf.GradientTape() as tape:
        tape.watch((hidden, above))
        scores = head(above, hidden, noise)
        loss = mean_loss(scores, targets)
    return scores, *tape.gradient(loss, (hidden, above))


def mean_loss(scores: tf.Tensor, targets: tf.Tensor) -> tf.Tensor:
    wanted = tf.one_hot(targets, scores.shape[1])  # all zero for padding
    return -tf.reduce_sum(wanted * tf.nn.log_softmax(scores)) / tf.reduce_sum(wanted)


def dropout(x: tf.Tensor, noise: tf.Tensor, rate: float) -> tf.Tensor:
    return tf.where(noise >= round(256 * rate), x * (1 / (1 - rate)), 0.0)
