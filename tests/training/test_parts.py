"""Initial weights, dropout masks and the backward pass by linear regions."""

import numpy as np
import pytest
import tensorflow as tf
from hypothesis import given, settings
from hypothesis import strategies as st

from identity_effects.learners.settings import Learner
from identity_effects.learners.shortcuts.relu_stack import relu_stack
from identity_effects.training.dropout import Masks
from identity_effects.training.fitting import initial_weights
from identity_effects.training.network import Batch, no_dropout


def test_gaussian_weights_have_their_scales(make_dataset):
    weights = initial_weights(Learner(depth=2, input_init_std=2), make_dataset(), 0, 0)
    assert weights["input_kernel"].shape == (6, 256)
    assert weights.pop("input_kernel").std() == pytest.approx(2, rel=0.06)
    for name in ("bias_0", "kernel_1", "bias_1", "output_kernel"):
        assert weights[name].std() == pytest.approx(0.05, rel=0.15)


def test_uniform_weights_fill_the_range_of_their_fan_in(make_dataset):
    weights = initial_weights(Learner(init="uniform", fusion="mid"), make_dataset(), 0, 0)
    for name, fan_in in {"input_kernel": 6, "bias_0": 6, "output_kernel": 256 + 3}.items():
        assert 0.95 < np.abs(weights[name]).max() * np.sqrt(fan_in) <= 1


@pytest.mark.parametrize("forget_bias", ["one", "random"])
def test_lstm_starts_orthogonal(forget_bias, make_dataset):
    learner = Learner(kind="lstm", units=8, depth=2, forget_bias=forget_bias)
    weights = initial_weights(learner, make_dataset(), 0, 0)
    assert weights["input_kernel"].shape == (3, 32)
    for layer in range(2):
        recurrent = weights[f"recurrent_kernel_{layer}"]
        np.testing.assert_allclose(recurrent @ recurrent.T, np.eye(8), atol=1e-12)
        ones = list(np.flatnonzero(weights[f"bias_{layer}"] == 1))
        assert ones == (list(range(8, 16)) if forget_bias == "one" else [])


def masks(key, step, rate):
    return Masks(tf.constant(key, tf.uint32), tf.constant(step, tf.int64), tf.constant(rate))


@pytest.mark.parametrize("rate", [0.1, 0.5, 0.75])
def test_masks_keep_the_mean_and_are_independent(rate):
    ones = tf.ones((32, 2400))
    one_step = masks([1, 2], 1, rate)
    drawn = [
        one_step(ones),
        one_step(ones),
        masks([1, 2], 2, rate)(ones),
        masks([7, 9], 1, rate)(ones),
    ]
    first = drawn[0].numpy()
    assert np.unique(first) == pytest.approx([0, 1 / (1 - rate)])
    noise = 4 / np.sqrt(first.size)
    assert (first == 0).mean() == pytest.approx(rate, abs=noise / 2)

    neighbours = [np.roll(first, 1, axis) for axis in (0, 1)]
    correlations = np.corrcoef([np.ravel(mask) for mask in drawn + neighbours])
    assert np.abs(correlations - np.eye(6)).max() < noise
    # Dependence between any two units, or among one example's units, would widen these spreads.
    assert np.corrcoef(first)[np.triu_indices(32, 1)].std() == pytest.approx(2400**-0.5, rel=0.15)
    assert (first == 0).sum(axis=0).var() == pytest.approx(32 * rate * (1 - rate), rel=0.12)


@pytest.mark.parametrize(("kind", "calls"), [("feedforward", 3), ("lstm", 2 + 2 + 1)])
def test_dropout_meets_every_output_that_is_used_but_no_dr_unit(kind, calls, make_dataset):
    learner, dataset = Learner(kind=kind, depth=3, units=5, fusion="mid"), make_dataset()
    weights = tf.nest.map_structure(tf.constant, initial_weights(learner, dataset, 0, 0))
    batch = Batch(tf.constant(dataset.codebook), tf.constant(dataset.train.items))
    sizes = []

    def drop_all(values):
        sizes.append(values.shape.num_elements())
        return 0 * values

    logits = learner.network_for(dataset)(weights, batch, drop_all, training=True).outputs
    assert sizes == [11 * 5] * calls
    np.testing.assert_array_equal(logits, np.repeat(weights["output_bias"], 11))


@settings(derandomize=True, deadline=None, max_examples=10)
@given(st.lists(st.integers(1, 70), min_size=1, max_size=3), st.integers(1, 301))
def test_regions_give_the_plain_gradient(widths, clusters):
    """Inputs lie in tight clusters, so that from one to all of the examples have a region each."""
    rng = np.random.default_rng(0)
    centres = rng.standard_normal((clusters, 3))[np.arange(301) % clusters]
    inputs = tf.constant(centres + 0.001 * rng.standard_normal(centres.shape))
    kernels, biases, (direction, errors) = (
        [tf.constant(rng.standard_normal(shape)) for shape in shapes]
        for shapes in (zip([3, *widths], widths, strict=False), widths, (widths[-1], 301))
    )
    arguments = [direction, *kernels, *biases]
    with tf.GradientTape(persistent=True) as tape:
        tape.watch(arguments)
        merged, hidden = relu_stack(inputs, kernels, biases, direction), inputs
        for kernel, bias in zip(kernels, biases, strict=True):
            hidden = tf.nn.relu(hidden @ kernel + bias)
        plain = tf.linalg.matvec(hidden, direction)
    np.testing.assert_allclose(merged, plain, atol=1e-9)
    gradients = (tape.gradient(output, arguments, errors) for output in (merged, plain))
    for ours, expected in zip(*gradients, strict=True):
        np.testing.assert_allclose(ours, expected, atol=1e-9)


@pytest.mark.parametrize("fusion", ["none", "early", "mid"])
@pytest.mark.parametrize(("depth", "examples"), [(1, 520), (2, 520), (3, 40)])
@pytest.mark.parametrize("kind", ["feedforward", "lstm"])
def test_a_shortcut_gives_the_formulas_outputs_and_gradients(
    kind, depth, examples, fusion, make_dataset
):
    units = 128 if kind == "feedforward" else 3
    learner = Learner(kind=kind, depth=depth, units=units, fusion=fusion, init_std=0.5)
    dataset = make_dataset(examples=examples)
    network = learner.network_for(dataset)
    weights = tf.nest.map_structure(tf.constant, initial_weights(learner, dataset, 0, 0))
    batch = Batch(tf.constant(dataset.codebook), tf.constant(dataset.train.items))
    found = []
    for path in (network.forward, network.shortcut):
        with tf.GradientTape() as tape:
            tape.watch(weights)
            outputs = path(weights, batch, no_dropout, training=True).outputs
            loss = tf.reduce_sum(tf.sin(outputs))
        found.append([outputs, *tape.gradient(loss, weights).values()])
    for plain, fast in zip(*found, strict=True):
        np.testing.assert_allclose(fast, plain, rtol=1e-9, atol=1e-8)
