"""Rough run times on one core, for grouping jobs, for time limits and for `check`."""

import math

from identity_effects.cnn.recipe import Recipe
from identity_effects.config.experiments import Cell
from identity_effects.foundation import registry
from identity_effects.tasks.common.dataset import Dataset
from identity_effects.tasks.common.symbols import LETTERS

START_UP_SECONDS = 5
COMPILE_SECONDS = 2
_CNN_SECONDS_PER_IMAGE = 0.0007
_STEP_SECONDS = 2e-6
_OPERATIONS_PER_SECOND = {"feedforward": 6e10, "lstm": 2.5e10}
# What one step's update of a weight costs, in examples.
_UPDATE_IN_EXAMPLES = 10
# Planning reads no file of vectors. Word vectors are often this long.
_GUESSED_FILE_DIMENSION = 300


def cnn_epoch(recipe: Recipe) -> float:
    images = (recipe.train_images or 60_000) + (recipe.test_images or 10_000) / 3
    return _CNN_SECONDS_PER_IMAGE * images


def dataset_bytes(cell: Cell) -> int:
    """Of one trial. Where the task makes its own vectors, each example has new ones."""
    examples, positions, dimension = _shape(cell)
    rows = examples if cell.encoding else examples * (positions + 1)
    return 8 * rows * dimension


def _shape(cell: Cell) -> tuple[int, int, int]:
    """Examples, positions and dimension, as far as the settings tell."""
    examples, positions = registry.load("tasks", cell.task.kind).size(cell.task)
    dimension = getattr(cell.encoding or cell.task, "dimension", None)
    if not dimension and cell.encoding.kind == "cnn":
        dimension = 10
    if not dimension and getattr(cell.encoding, "file", None):
        dimension = _GUESSED_FILE_DIMENSION
    return examples, positions, dimension or len(cell.task.symbols or LETTERS)


def trial(cell: Cell, dataset: Dataset | None = None) -> float:
    """A user's model is taken for a feedforward network with the same settings."""
    learner = cell.learner
    examples, positions, dimension = (
        (*dataset.train.items.shape, dataset.codebook.shape[1]) if dataset else _shape(cell)
    )
    inner = (learner.depth - 1) * learner.units
    if learner.kind == "lstm":
        weights = 4 * learner.units * (positions * (dimension + inner) + inner + learner.units)
    else:
        weights = learner.units * (positions * dimension + inner)
    steps = 1 if learner.batch_size == "full" else math.ceil(examples / learner.batch_size)
    operations = 6 * weights * (examples + _UPDATE_IN_EXAMPLES * steps)
    pace = _OPERATIONS_PER_SECOND.get(learner.kind, _OPERATIONS_PER_SECOND["feedforward"])
    return learner.epochs * (operations / pace + steps * _STEP_SECONDS)
