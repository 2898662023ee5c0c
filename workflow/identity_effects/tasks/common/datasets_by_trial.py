"""Makes the data sets of a task in an encoding."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

from identity_effects.errors import InputError
from identity_effects.foundation import registry
from identity_effects.tasks.common.dataset import Dataset
from identity_effects.tasks.common.symbols import LETTERS, is_generated


def make_datasets(
    task: Any, encoding: Any, seed: int, trials: Iterable[int], softmax: Path | None = None
) -> Iterator[tuple[int, Dataset]]:
    """`task` and `encoding` are their modules' `Settings`; a `cnn` encoding reads `softmax`."""
    encode = None
    if encoding is not None:
        symbols = task.symbols or (LETTERS if is_generated(encoding) else None)
        encode = registry.load("encodings", encoding.kind).encoder(softmax or encoding, symbols)
    module = registry.load("tasks", task.kind)
    objective = module.objective(task)
    for trial in trials:
        try:
            yield (
                trial,
                replace(module.make_dataset(task, encode, seed, trial), objective=objective),
            )
        except InputError as error:
            source = getattr(encoding, "file", None) or getattr(task, "images", None)
            raise InputError(f"{source or f'task {task.kind}'}: {error}") from None
