"""The Python interface, for notebooks. It computes in memory and stores nothing.

Settings are those of a study's YAML, and the same settings and seed give the same data sets and
initial weights as the workflow.
"""

import sys
from collections.abc import Mapping
from dataclasses import dataclass, field
from numbers import Integral
from pathlib import Path
from typing import Any

import pandas as pd

from identity_effects.analysis.collection import tidy
from identity_effects.config.cells import Experiment
from identity_effects.config.entry import Scale
from identity_effects.config.experiments import expand
from identity_effects.config.reading import Document
from identity_effects.errors import InputError
from identity_effects.files.results import Results
from identity_effects.foundation import registry
from identity_effects.tasks.common.dataset import Dataset
from identity_effects.tasks.common.datasets_by_trial import make_datasets
from identity_effects.training import runtime

__all__ = ["InputError", "Task", "Trained", "load_results", "make_task", "train"]
Setting = str | Mapping[str, Any]


@dataclass(frozen=True)
class Task:
    settings: dict[str, Any]
    seed: int
    datasets: dict[int, Dataset] = field(repr=False)
    """By trial."""


@dataclass(frozen=True)
class Trained:
    """DataFrames with the columns of the CSV files of the same names."""

    ratings: pd.DataFrame
    accuracy: pd.DataFrame
    measures: pd.DataFrame
    losses: pd.DataFrame


def make_task(
    task: Setting = "alphabet",
    encoding: Setting | None = None,
    *,
    trials: int | None = None,
    seed: int = 0,
) -> Task:
    """The data sets of one task in one encoding."""
    settings = {"task": task, "encoding": encoding, "trials": trials}
    experiment = _expand(settings)
    if isinstance(seed, bool) or not isinstance(seed, Integral) or seed < 0:
        raise InputError(f"seed: {seed!r} should be a whole number, 0 or more.")
    cell, *others = experiment.cells
    if others:
        raise InputError("make_task takes no sweep. Call it once for each task and encoding.")
    if getattr(cell.encoding, "kind", None) == "cnn":
        raise InputError(
            "only the workflow trains the CNN. Pass one of its softmax files, as "
            "{'file': 'results/cnn/.../epoch_012_softmax_test.h5'}."
        )
    datasets = make_datasets(cell.task, cell.encoding, seed, range(experiment.trials))
    return Task(settings, seed, dict(datasets))


def train(task: Task, kind: str | list[str] = "feedforward", **learner: Any) -> Trained:
    """Train every trial of the task. A list for a setting is a sweep, and becomes a column."""
    experiment = _expand(task.settings | {"learner": {"kind": kind, **learner}})
    if "tensorflow" not in sys.modules:
        runtime.configure(threads=1)
    from identity_effects.training.trials import train_trials

    cells = []
    for cell in experiment.cells:
        blocks = train_trials(cell.learner, task.datasets, task.seed)
        outcomes = {trial: outcome for block in blocks for trial, outcome in block.items()}
        novel_probes = registry.load("tasks", cell.task.kind).novel_probes(cell.task)
        cells.append(tidy(outcomes, novel_probes, cell.levels, cell.objective))
    tables = {name: pd.concat([own[name] for own in cells], ignore_index=True) for name in cells[0]}
    return Trained(**{name: frame.infer_objects() for name, frame in tables.items()})


def load_results(folder: Path | str) -> Results:
    """An experiment that the workflow has stored, such as "results/alphabet_lstm".

    It has the same four DataFrames as `Trained`.
    """
    return Results(folder)


def _expand(settings: Mapping[str, Any]) -> Experiment:
    document = Document()
    document.add_values({"experiments": {"python": settings}})
    try:
        return expand("python", document, Scale())
    except InputError as error:
        raise InputError(str(error).removeprefix("experiments.python.")) from None
