"""Rough run times on one core and memory needs, for grouping jobs, for requests and for `check`."""

import math
from collections.abc import Hashable

import numpy as np

from identity_effects.config.cells import Cell
from identity_effects.core.dataset import Dataset
from identity_effects.core.learner import Cost, Shape, Workload

START_UP_SECONDS = 5
COMPILE_SECONDS = 2
_TRIAL_SECONDS = 0.03  # its initial weights, checkpoints and saving
_STEP_SECONDS = 2e-6
_TEST_IMAGES = 500
# What one step's update of a weight costs, in examples.
_UPDATE_IN_EXAMPLES = 10
# TensorFlow, its compiler, and a job's data sets.
_BASE_MEGABYTES = 1900
# The float64 start, and in float32 the old and new weights, a gradient, and copies for scoring.
_BYTES_PER_WEIGHT = 32
_BYTES_PER_WEIGHT_FOR_MOMENTS = 16
# In float32: the value, its gradient, and one temporary.
_BYTES_PER_ACTIVATION = 12
# Two float32 losses, for the 40 trials of a file, held and then written.
_BYTES_PER_EPOCH = 3 * 40 * 8


def dataset_bytes(cell: Cell) -> int:
    """Of one trial. Where the task makes its own vectors, each example has new ones."""
    examples, positions, dimension = _shape(cell)
    rows = examples * (positions + 1)
    if shown := cell.task.image_set():  # an image is in many pairs
        rows = examples // shown.per_class + _TEST_IMAGES
    elif cell.encoding:
        rows = max(examples, len(cell.task.generated_symbols(cell.encoding)))
    return 8 * rows * dimension


def program(cell: Cell) -> Hashable:
    """Equal for cells that can share a compiled loop, which takes rates and epochs as arguments."""
    settings = cell.learner.model_dump(exclude={"epochs"})
    fixed = {name: value for name, value in settings.items() if not isinstance(value, float)}
    return _shape(cell), repr(fixed)


def _shape(cell: Cell) -> tuple[int, int, int]:
    """Examples, positions and dimension."""
    return *cell.task.planned_size(cell.encoding), cell.task.planned_dimension(cell.encoding)


def _estimates(cell: Cell, dataset: Dataset | None) -> tuple[int, Cost, Workload]:
    """The number of training examples, what one costs, and how often they are shown."""
    if dataset:
        examples, shape = len(dataset.train or dataset.tests["test"]), dataset.shape
    else:
        examples, positions, dimension = _shape(cell)
        seen = cell.objective.inputs(np.empty((0, positions))).shape[1]
        shape = seen, dimension, cell.objective.output_size(dimension)
    sizes, is_generated = Shape(*shape), cell.encoding and cell.encoding.generated
    symbols = cell.task.counted_symbols() if is_generated else 0
    return examples, cell.learner.cost(sizes), cell.learner.workload(sizes, examples, symbols or 0)


def trial(cell: Cell, dataset: Dataset | None = None) -> float:
    _, cost, work = _estimates(cell, dataset)
    shown = work.examples_per_epoch
    steps = math.ceil(shown / work.batch_size)
    if work.step_seconds:
        return _TRIAL_SECONDS + work.epochs * steps * (_STEP_SECONDS + work.step_seconds)
    operations = 6 * (cost.multiply_adds * shown + cost.weights * _UPDATE_IN_EXAMPLES * steps)
    epoch = operations / cost.operations_per_second + steps * _STEP_SECONDS
    return _TRIAL_SECONDS + work.epochs * epoch


def megabytes(cell: Cell, dataset: Dataset | None = None) -> int:
    """The most that a job which trains the cell will hold."""
    examples, cost, work = _estimates(cell, dataset)
    size = (
        cost.weights * (_BYTES_PER_WEIGHT + work.has_moments * _BYTES_PER_WEIGHT_FOR_MOMENTS)
        # Scoring takes up to 4,096 examples at once, whatever the batch size.
        + cost.activations * _BYTES_PER_ACTIVATION * max(work.batch_size, min(examples, 4096))
        + work.epochs * _BYTES_PER_EPOCH
        + 2 * dataset_bytes(cell)
    )
    return _BASE_MEGABYTES + math.ceil(size / 1e6)
