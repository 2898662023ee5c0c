"""A cell's first data set, made before any job runs, so that faults in the data show at once."""

from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from identity_effects.cnn.recipe import Recipe, select
from identity_effects.config.cells import Cell
from identity_effects.config.model import Settings
from identity_effects.errors import InputError
from identity_effects.files.images.sets import read_images
from identity_effects.foundation import registry
from identity_effects.tasks.common.dataset import Codes, Dataset
from identity_effects.tasks.common.datasets_by_trial import make_datasets


def first_dataset(cell: Cell, settings: Settings) -> Dataset | None:
    """None if the CNN must be trained first."""
    if getattr(cell.encoding, "kind", None) != "cnn":
        return _first(cell.task, cell.encoding, settings.seed)
    try_images(cell, settings)
    return None


def try_images(cell: Cell, settings: Settings) -> None:
    """Check that a user's images have the classes, and enough of each, that the task asks for."""
    if getattr(cell.encoding, "kind", None) != "cnn" or not cell.task.images:
        return
    train_labels, test_labels = _labels(cell.task.images, settings.cnn)
    labels = train_labels if cell.task.scenario == "deja-vu" else test_labels
    codes = Codes(np.zeros((len(labels), 1)), labels)
    try:
        registry.load("tasks", cell.task.kind).make_dataset(cell.task, lambda _: codes, 0, 0)
    except InputError as error:
        raise InputError(f"{cell.task.images}: {error}") from None


@cache
def _first(task: Any, encoding: Any, seed: int) -> Dataset:
    return dict(make_datasets(task, encoding, seed, [0]))[0]


@cache
def _labels(path: Path, recipe: Recipe) -> tuple[np.ndarray, np.ndarray]:
    images = select(read_images(path), recipe)
    return images.train_labels, images.test_labels
