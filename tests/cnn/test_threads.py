"""Threads share out the CNN's pieces, and change no number."""

import sys
from functools import partial
from unittest import mock

import numpy as np
import pytest
import tensorflow as tf

from identity_effects.cnn.limits import useful_threads
from identity_effects.cnn.model import IN_PIECES, Model, initial_state, learn
from identity_effects.cnn.recipe import Recipe
from identity_effects.training import devices

THREADS = (1, 2, 3, 8, 16)


def test_the_weights_are_the_same_on_any_number_of_threads():
    """A process has one pool of threads, but a session can have several, and compiles once."""
    rng = np.random.default_rng(0)
    state = initial_state((28, 28, 1), 10, rng)
    images = rng.integers(0, 256, (128, 28, 28, 1), np.uint8)
    targets = rng.integers(0, 10, 128, np.int32)
    noise = rng.integers(0, 256, (128, 9216 + 128), np.uint8)
    pools = [{"num_threads": count} for count in THREADS]
    config = tf.compat.v1.ConfigProto(session_inter_op_thread_pool=pools)
    with tf.Graph().as_default(), tf.compat.v1.Session(config=config) as session:
        variables = tf.nest.flatten(nested := Model(state, Recipe()).variables)
        step = tf.function(partial(learn, IN_PIECES), autograph=False)(
            nested, (images, targets, noise), (1.0, 0.95, 1e-7)
        )

        def after(steps, pool):
            session.run([variable.initializer for variable in variables])
            for _ in range(steps):
                session.run(step, options=tf.compat.v1.RunOptions(inter_op_thread_pool=pool))
            return [value.tobytes() for value in session.run(variables)]

        expected = after(2, 0)
        assert all(old != new for old, new in zip(after(0, 0), expected, strict=True))
        differing = [THREADS[pool] for pool in range(1, len(pools)) if after(2, pool) != expected]
    assert differing == []


@pytest.mark.parametrize("threads", THREADS)
def test_threads_go_between_operations_and_never_within_one(threads, monkeypatch):
    monkeypatch.setitem(sys.modules, "tensorflow", tensorflow := mock.Mock())
    monkeypatch.setattr(devices, "runtime", runtime := mock.Mock())
    monkeypatch.setenv("CUDA_VISIBLE_DEVICES", "-1")
    tensorflow.config.list_physical_devices.return_value = []
    with devices.started_on_best_device(threads):
        runtime.configure.assert_called_once_with(1, in_pieces=True)
        between = tensorflow.config.threading.set_inter_op_parallelism_threads
        between.assert_called_once_with(threads)


def test_no_thread_is_asked_for_that_saves_no_round():
    asked = [useful_threads(available) for available in (0, 1, 2, 3, 4, 5, 6, 7, 8, 15, 16, 64)]
    assert asked == [1, 1, 2, 3, 4, 4, 6, 6, 8, 8, 16, 16]
