"""Graphs that are cheap to call, and compiled loops that trials and cells share."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

import tensorflow as tf

from identity_effects.errors import InputError
from identity_effects.training.loop import Loop

_programs: dict[tuple, Callable] = {}


@contextmanager
def on_cpu() -> Iterator[None]:
    """For a caller's process, whose GPU we may not hide: the learners are too small to fill one."""
    with tf.device("/CPU:0"):
        yield


def run_compiled(loop: Loop, *arguments: Any) -> Any:
    """`loop.run(*arguments)`, compiled at the first call with these shapes."""
    key = (loop, signature(arguments))
    if key in _programs:
        return _programs[key](*arguments)
    try:
        program = traced(loop.run, arguments, jit_compile=True)
        result = program(*arguments)
    except (tf.errors.OpError, InputError):
        if not loop.network.foreign:
            raise
        program, result = _without_xla(loop, arguments)
        print(f"XLA cannot compile {loop.network}, so it trains more slowly.", file=sys.stderr)
    _programs[key] = program
    return result


def _without_xla(loop: Loop, arguments: tuple) -> tuple[Callable, Any]:
    try:
        program = traced(loop.run, arguments, jit_compile=False)
        return program, program(*arguments)
    except (tf.errors.OpError, InputError):
        # Not even a graph, as when a layer calls NumPy. A true fault shows itself again here.
        return loop.run, loop.run(*arguments)


def signature(arguments: tuple) -> tuple:
    # `shape` would build an object for each tensor, at each call.
    return tuple((tensor._shape_tuple(), tensor.dtype) for tensor in tf.nest.flatten(arguments))


def traced(function: Callable, arguments: tuple, jit_compile: bool) -> Callable:
    """For arguments with the structure and signature of these.

    `tf.function` would match every tensor anew at each call, which takes longer than many epochs.
    """
    structure = tf.nest.map_structure(lambda _: 0, arguments)  # so that no tensor is kept alive

    def on_flat(*tensors: tf.Tensor) -> Any:
        return function(*tf.nest.pack_sequence_as(structure, tensors))

    graph = tf.function(on_flat, jit_compile=jit_compile, autograph=False)
    concrete = graph.get_concrete_function(*tf.nest.flatten(arguments))

    def call(*given: Any) -> Any:
        flat = concrete.inference_fn.call_flat(*tf.nest.flatten(given), *concrete.captured_inputs)
        return tf.nest.pack_sequence_as(concrete.structured_outputs, flat)

    return call
