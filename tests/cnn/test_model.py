"""The hand-written network against stock Keras layers, autodiff and optimizer."""

import keras
import numpy as np
import pytest
import tensorflow as tf
from keras import layers

from identity_effects.cnn import network, winograd
from identity_effects.cnn.model import IN_PIECES, WHOLE_BATCH, Model, initial_state
from identity_effects.cnn.recipe import Recipe

CLASSES = 5
NAMES = [f"{x}/{y}" for x in ("conv1", "conv2", "hidden", "output") for y in ("kernel", "bias")]


def stock_model(shape, state):
    """Dropout is an input: a factor per unit, as Keras's layer would draw it."""
    image = keras.Input(shape)
    x = layers.Conv2D(32, 3, activation="relu")(image)
    x = layers.Flatten()(layers.MaxPooling2D()(layers.Conv2D(64, 3, activation="relu")(x)))
    factors = [keras.Input(x.shape[1:]), keras.Input((128,))]
    x = layers.Dense(128, activation="relu")(x * factors[0])
    model = keras.Model([image, *factors], layers.Dense(CLASSES)(x * factors[1]))
    model.set_weights([state[f"weights/{name}"] for name in NAMES])
    return model


def distance(ours, theirs):
    return np.linalg.norm(ours - theirs) / np.linalg.norm(theirs)


@pytest.mark.parametrize(
    ("shape", "dtype", "recipe"),
    [
        ((28, 28, 1), np.uint8, Recipe(batch_size=16)),
        ((11, 17, 3), np.float32, Recipe(batch_size=7, learning_rate=0.5, rho=0.8, epsilon=1e-6)),
        ((6, 7, 2), np.uint8, Recipe(batch_size=40)),
    ],
)
def test_steps_match_stock_keras(shape, dtype, recipe):
    rng = np.random.default_rng(0)
    state = initial_state(shape, CLASSES, rng)
    for name in NAMES[1::2]:
        state[f"weights/{name}"] += rng.normal(0, 0.05, state[f"weights/{name}"].shape)
    ours, stock = Model(state, recipe), stock_model(shape, state)
    optimizer = keras.optimizers.Adadelta(recipe.learning_rate, recipe.rho, recipe.epsilon)
    loss = keras.losses.SparseCategoricalCrossentropy(from_logits=True)
    pooled = len(state["weights/hidden/kernel"])

    for count in (recipe.batch_size, 3, recipe.batch_size):
        images = rng.integers(0, 256, (count, *shape)).astype(dtype)
        images[:, : shape[0] // 2] = 0  # a flat background ties the pooling windows
        pixels = images.astype(np.float32) / 255
        images = images if dtype == np.uint8 else pixels
        targets = rng.integers(0, CLASSES, count, np.int32)
        noise = rng.integers(0, 256, (count, pooled + 128), np.uint8)
        factors = [(noise[:, :pooled] >= 64) / 0.75, (noise[:, pooled:] >= 128) / 0.5]
        with tf.GradientTape() as tape:
            expected = stock([pixels, *factors])
            value = loss(targets, expected)
        optimizer.apply(tape.gradient(value, stock.trainable_weights), stock.trainable_weights)
        logits = ours.step(images, targets, noise)[: len(images)]
        np.testing.assert_allclose(logits, expected, atol=1e-4)

    after = ours.state()
    for name, theirs in zip(NAMES, stock.get_weights(), strict=True):
        before = state[f"weights/{name}"]
        assert distance(after[f"weights/{name}"] - before, theirs - before) < 1e-3, name
    undropped = stock([pixels, *map(np.ones_like, factors)])
    np.testing.assert_allclose(ours.logits(images), undropped, atol=1e-4)


def test_a_gpus_whole_batch_path_takes_the_steps_of_the_tuned_one(monkeypatch):
    rng, shape, recipe = np.random.default_rng(0), (28, 28, 1), Recipe(batch_size=16)
    state = initial_state(shape, CLASSES, rng)
    tuned = Model(state, recipe)
    monkeypatch.setattr(tf.config, "get_visible_devices", lambda kind: [kind])
    plain = Model(state, recipe)
    assert (tuned.passes, plain.passes) == (IN_PIECES, WHOLE_BATCH)

    images = rng.integers(0, 256, (27, *shape), np.uint8)  # the second batch is padded
    targets = rng.integers(0, CLASSES, 27, np.int32)
    scores = [m.train_epoch(images, targets, np.random.default_rng(1)) for m in (plain, tuned)]
    assert scores[0] == pytest.approx(scores[1], rel=1e-4)
    ours, theirs = plain.state(), tuned.state()
    for name, before in state.items():
        assert distance(ours[name] - before, theirs[name] - before) < 1e-3, name
    np.testing.assert_allclose(plain.logits(images), tuned.logits(images), atol=1e-4)


def test_winograd_equals_a_direct_convolution():
    rng = np.random.default_rng(0)
    tile, kernel = rng.normal(size=(6, 6)), rng.normal(size=(3, 3))
    transformed = winograd.transform(winograd.INPUT, tf.constant(tile))
    products = transformed * winograd.transform(winograd.KERNEL, tf.constant(kernel))
    direct = (np.lib.stride_tricks.sliding_window_view(tile, (3, 3)) * kernel).sum(axis=(2, 3))
    np.testing.assert_allclose(winograd.transform(winograd.OUTPUT, products), direct, atol=1e-12)


def test_initial_weights_are_keras_glorot():
    weights = network.initial_weights((28, 28, 1), 10, np.random.default_rng(0))
    assert sum(value.size for value in weights.values()) == 1_199_882
    for name in NAMES[::2]:
        theirs = keras.initializers.GlorotUniform(seed=0)(weights[name].shape).numpy()
        assert np.abs(weights[name]).max() == pytest.approx(np.abs(theirs).max(), rel=0.03)
    assert not any(weights[name].any() for name in NAMES[1::2])


def test_an_epoch_shows_each_image_once_with_fresh_uniform_noise(monkeypatch):
    rng = np.random.default_rng(0)
    model = Model(initial_state((6, 6, 1), 2, rng), Recipe(batch_size=128))
    seen = []

    def record(images, targets, noise):
        seen.append((images[:, 0, 0, 0], targets, noise))
        return np.log(np.where(images[:, 0, 0] % 2 == [0, 1], 0.8, 0.2), dtype=np.float32)

    monkeypatch.setattr(model, "step", record)
    numbers = np.arange(300, dtype=np.int32)
    images = np.broadcast_to(numbers[:, None, None, None], (300, 6, 6, 1))
    assert model.train_epoch(images, numbers % 2, rng) == pytest.approx((-np.log(0.8), 1))

    shown, targets, noise = map(np.concatenate, zip(*seen, strict=True))
    assert [len(batch[0]) for batch in seen] == [128, 128, 44]
    assert sorted(shown) == list(numbers) != list(shown)
    assert (targets == shown % 2).all()
    assert len(np.unique(noise, axis=0)) == 300
    assert [(noise < 64).mean(), (noise < 128).mean()] == pytest.approx([0.25, 0.5], abs=0.01)
