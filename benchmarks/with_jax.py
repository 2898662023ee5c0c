"""JAX: `scan` over epochs inside `jit`, unrolled time steps, and masks from random bytes."""

from typing import Any

import jax
import jax.numpy as jnp
import numpy as np
from work import EPOCHS_PER_SCAN, Arrays, Train, as_arrays, by_layer

from identity_effects.learners.settings import Learner
from identity_effects.tasks.common.dataset import Dataset


def _gate(summed: Any) -> Any:
    return jnp.clip(0.2 * summed + 0.5, 0, 1)


def _lstm(steps: list[Any], kernel: Any, recurrent: Any, bias: Any) -> list[Any]:
    i, _, g, o = jnp.split(steps[0] @ kernel + bias, 4, axis=1)  # from a zero state
    cell = _gate(i) * jnp.tanh(g)
    first = _gate(o) * jnp.tanh(cell)
    i, f, g, o = jnp.split(steps[1] @ kernel + first @ recurrent + bias, 4, axis=1)
    return [first, _gate(o) * jnp.tanh(_gate(f) * cell + _gate(i) * jnp.tanh(g))]


def _dropout(values: Any, key: Any, rate: float) -> Any:
    words = jax.random.bits(key, (values.size // 4,), jnp.uint32)
    octets = jax.lax.bitcast_convert_type(words, jnp.uint8).reshape(values.shape)
    return jnp.where(octets >= round(256 * rate), values / (1 - rate), 0)


def _loss(weights: Any, x: Any, y: Any, learner: Learner, key: Any = None) -> Any:
    *hidden, (direction, offset) = weights
    if learner.kind == "lstm":
        steps = [x[:, 0], x[:, 1]]
        for index, layer in enumerate(hidden):
            steps = _lstm(steps, *layer)
            if key is not None and learner.dropout:
                keys = jax.random.split(jax.random.fold_in(key, index))
                steps = [_dropout(*pair, learner.dropout) for pair in zip(steps, keys, strict=True)]
        x = steps[-1]
    else:
        x = x.reshape(len(x), -1)
        for kernel, bias in hidden:
            x = jax.nn.relu(x @ kernel + bias)
    return jax.nn.softplus((1 - 2 * y) * (x @ direction[:, 0] + offset)).mean()


def prepare(learner: Learner, dataset: Dataset, weights: Arrays) -> Train:
    data, start = jax.device_put((as_arrays(dataset), by_layer(weights, learner.depth)))
    rate, b1, b2 = learner.learning_rate, learner.beta_1, learner.beta_2
    zeros = jax.tree.map(jnp.zeros_like, start) if learner.optimizer == "adam" else None

    @jax.jit
    def scan(state: Any, x: Any, y: Any, test_x: Any, test_y: Any) -> Any:
        def epoch(state: Any, _: None) -> Any:
            w, means, squares, step = state
            step += 1
            loss, g = jax.value_and_grad(_loss)(w, x, y, learner, jax.random.key(step))
            size = rate
            if learner.optimizer == "adam":
                means = jax.tree.map(lambda m, g: m + (g - m) * (1 - b1), means, g)
                squares = jax.tree.map(lambda v, g: v + (g * g - v) * (1 - b2), squares, g)
                g = jax.tree.map(lambda m, v: m / (jnp.sqrt(v) + learner.epsilon), means, squares)
                size = rate * jnp.sqrt(1 - b2**step) / (1 - b1**step)
            w = jax.tree.map(lambda w, g: w - size * g, w, g)
            return (w, means, squares, step), (loss, _loss(w, test_x, test_y, learner))

        return jax.lax.scan(epoch, state, length=EPOCHS_PER_SCAN)

    def train(epochs: int) -> np.ndarray:
        state, losses = (start, zeros, zeros, jnp.int32(0)), []
        for _ in range(epochs // EPOCHS_PER_SCAN):
            state, (_, test_loss) = scan(state, *data)
            losses.append(test_loss)
        return np.concatenate(losses)

    return train
