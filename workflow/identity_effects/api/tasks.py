"""A task's data sets, in memory."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from numbers import Integral
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
import pandas as pd

from identity_effects.config.cells import Cell, Experiment
from identity_effects.config.entry import Scale
from identity_effects.config.experiments import expand
from identity_effects.config.reading import Document
from identity_effects.core.dataset import LETTERS, Dataset
from identity_effects.core.prose import describe
from identity_effects.errors import InputError
from identity_effects.tasks.common.datasets import make_datasets

_ARRAYS = (np.ndarray, pd.DataFrame)


@dataclass(frozen=True)
class Task:
    settings: dict[str, Any]
    seed: int
    datasets: dict[Any, Any] = field(repr=False)
    """By trial. With a sweep, by a name such as "haar, train symbols 8", and then by trial."""
    swept: tuple[str, ...] = ()
    _scratch: TemporaryDirectory | None = field(default=None, repr=False)
    """Holds vectors that were handed over, so that they are checked as a file's are."""

    def datasets_of(self, cell: Cell) -> Mapping[int, Dataset]:
        levels = {name: cell.levels[name] for name in self.swept}
        return self.datasets[describe(levels)] if levels else self.datasets


def make_task(
    task: str | Mapping[str, Any] = "alphabet",
    encoding: Any = None,
    *,
    trials: int | None = None,
    seed: int = 0,
    probes: Mapping[str, Any] | None = None,
) -> Task:
    """The data sets of a task in an encoding, with any probes of your own. A list is a sweep.

    An encoding may also be the vectors themselves: a dict by symbol, a DataFrame whose index has
    the symbols, or an array with a row for each symbol.
    """
    if isinstance(seed, bool) or not isinstance(seed, Integral) or seed < 0:
        raise InputError(f"seed: {seed!r} should be a whole number, 0 or more.")
    choices = encoding if isinstance(encoding, list) else [encoding]
    scratch = TemporaryDirectory() if any(map(_vectors_in, choices)) else None
    if scratch:
        symbols = task.get("symbols") if isinstance(task, Mapping) else None
        choices = [_as_file(choice, symbols, Path(scratch.name)) for choice in choices]
        encoding = choices if isinstance(encoding, list) else choices[0]
    settings = {"task": task, "encoding": encoding, "trials": trials, "probes": probes or None}
    experiment = expanded(settings | {"learner": "lstm"}, for_data=True)
    datasets = {}
    for cell in experiment.cells:
        if cell.encoding and cell.encoding.needs_jobs:
            raise InputError(
                f"only the workflow makes `{cell.encoding.label()}`. Pass one of its files, as "
                "{'file': 'results/cnn/.../epoch_012_softmax_test.h5'}."
            )
        try:
            made = dict(make_datasets(cell.task, cell.encoding, seed, range(experiment.trials)))
        except InputError as error:
            raise InputError(
                str(error).replace(f"{scratch.name}/" if scratch else "", "")
            ) from None
        datasets[describe(cell.levels)] = made
    return Task(settings, seed, datasets.get("", datasets), tuple(experiment.swept), scratch)


def expanded(settings: Mapping[str, Any], seed: int = 0, for_data: bool = False) -> Experiment:
    document = Document()
    document.add_values({"experiments": {"python": settings}})
    try:
        return expand("python", document, Scale(), seed, for_data)
    except InputError as error:
        raise InputError(str(error).removeprefix("experiments.python.")) from None


def _vectors_in(choice: Any) -> list[Any]:
    """The vectors that an encoding is, or has as its `file`; nothing if it only names some."""
    if not isinstance(choice, Mapping):
        return [choice] * isinstance(choice, _ARRAYS)
    file = choice.get("file")
    if isinstance(file, Mapping) or (isinstance(file, _ARRAYS) and file.ndim == 2):
        return [file]
    texts = (np.ravel(np.array(choice.get(name), object)) for name in ("kind", "file"))
    is_named = any(isinstance(value, str | Path) for values in texts for value in values)
    return [] if is_named or not choice else [choice]


def _as_file(choice: Any, symbols: Any, folder: Path) -> Any:
    if not (found := _vectors_in(choice)):
        return choice
    [vectors], number = found, len(list(folder.iterdir())) + 1
    path = folder / ("vectors.npz" if number == 1 else f"vectors_{number}.npz")
    if isinstance(vectors, np.ndarray):
        count = len(np.atleast_1d(vectors))
        names = symbols or (LETTERS[:count] if count <= len(LETTERS) else range(count))
        if vectors.ndim != 2 or len(names) != count:
            raise InputError(
                f"encoding: an array of shape {vectors.shape} should have one row for each "
                "symbol of the task. To name its rows, pass a dict."
            )
        vectors = pd.DataFrame(vectors, names)
    is_frame = isinstance(vectors, pd.DataFrame)
    pairs = zip(vectors.index, vectors.to_numpy(), strict=True) if is_frame else vectors.items()
    try:
        rows = [(str(name), row) for name, given in pairs for row in np.atleast_2d(given)]
        matrix = np.array([row for _, row in rows], float)
    except (TypeError, ValueError):
        raise InputError(
            "encoding: give every symbol a vector of numbers, all of one length, or else give "
            "settings with a `kind`."
        ) from None
    np.savez(path, vectors=matrix, symbols=np.array([name for name, _ in rows]))
    return ({} if found[0] is choice else choice) | {"file": str(path)}
