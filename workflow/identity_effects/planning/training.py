"""The jobs that make data sets and train cells.

Both are stored under their keys, by ranges of trials. So experiments share the cells that they
have in common, and more trials add files without touching the old ones.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from identity_effects.config.cells import Cell, Experiment
from identity_effects.engine.fingerprints import digest
from identity_effects.engine.jobs import Job, Work, distinct, work_key
from identity_effects.engine.reach import stage_code
from identity_effects.files.kept import kept_file
from identity_effects.foundation import registry
from identity_effects.foundation.cell_names import describe
from identity_effects.learners.common.kinds import module_name
from identity_effects.planning import cost
from identity_effects.planning.images import Encoder, ImageJobs
from identity_effects.planning.keyed_settings import (
    keyed_data,
    keyed_learner,
    model_sources,
    paths_in,
)

# The first of these whose data sets fit the memory.
_TRIALS_PER_JOB = (40, 10, 2, 1)
_DATASET_BYTES_PER_JOB = 200_000_000
# Cheaper cells share a job, and with it TensorFlow's start-up and compiled programs.
_OWN_JOB_SECONDS = 90
_SHARED_JOB_SECONDS = 300
KEEPING_CODE = ("analysis.items:item_arrays", "training.stored_network:network_arrays")
"""It is in no cell's key, since it makes only the files that `keep` asks for."""


@dataclass
class Source:
    """The data sets of a task in an encoding."""

    cell: Cell
    settings: dict[str, Any]
    modules: tuple[str, ...]
    softmax: Job | None
    trials: int = 0
    jobs: dict[int, Job] = field(default_factory=dict)

    @cached_property
    def key(self) -> str:
        return digest([self.settings, stage_code("make_datasets", self.modules, True).digest])

    @property
    def settings_alone(self) -> dict[str, Any]:
        """Without the key of the softmax, which depends on code."""
        return self.settings | {"from": self.softmax and self.softmax.needs[0].settings}


@dataclass
class Training:
    """A learner on a source: what the cells that differ only in name have in common."""

    cell: Cell
    source: Source
    settings: dict[str, Any]
    label: str
    trials: int = 0
    experiments: list[str] = field(default_factory=list)
    keep: dict[str, int] = field(default_factory=dict)
    """For "items" and "weights", the number of trials that keep them."""
    files: dict[int, tuple[Job, str]] = field(default_factory=dict)
    """By the first trial in it: the job that writes a file, and the file."""

    @cached_property
    def key(self) -> str:
        code = stage_code("train_cells", (module_name(self.cell.learner.kind),), True)
        settings = self.settings | {"data": self.source.settings_alone}
        return work_key(settings, [self.source.key, code.digest])


def plan_training(
    experiments: Mapping[str, Experiment], images: ImageJobs, seed: int
) -> dict[str, list[Training]]:
    """For each experiment, the training behind each of its cells."""
    sources: dict[str, Source] = {}
    trainings: dict[str, Training] = {}
    planned: dict[str, list[Training]] = defaultdict(list)
    for experiment in experiments.values():
        for cell in experiment.trained_cells:
            source = _source(cell, images, seed)
            source = sources.setdefault(source.key, source)
            settings = {"data": source.key, "learner": keyed_learner(cell.learner), "seed": seed}
            training = Training(
                cell, source, settings, f"{experiment.name}, {describe(cell.levels)}".rstrip(", ")
            )
            training = trainings.setdefault(training.key, training)
            training.experiments.append(experiment.name)
            training.trials = max(training.trials, experiment.trials)
            for what in experiment.keep:
                training.keep[what] = max(training.keep.get(what, 0), experiment.trials)
            source.trials = max(source.trials, experiment.trials)
            planned[experiment.name].append(training)
    for source in sources.values():
        source.jobs = {
            span.start: _dataset_job(source, span) for span in _spans(source.cell, source.trials)
        }
    for batch in _batches(list(trainings.values())):
        job = _training_job(batch)
        for training, span in batch:
            training.files[span.start] = job, _trial_file(training, span)
    return planned


def _spans(cell: Cell, trials: int) -> list[range]:
    fitting = _DATASET_BYTES_PER_JOB / cost.dataset_bytes(cell)
    size = next((size for size in _TRIALS_PER_JOB if size <= fitting), 1)
    return [range(start, min(start + size, trials)) for start in range(0, trials, size)]


def _source(cell: Cell, images: ImageJobs, seed: int) -> Source:
    settings = keyed_data(cell) | {"seed": seed}
    modules = [registry.module_name("tasks", cell.task.kind)]
    softmax = None
    if cell.encoding is not None:
        modules.append(registry.module_name("encodings", cell.encoding.kind))
        if cell.encoding.kind == "cnn":
            softmax = images.softmax(Encoder.of(cell), cell.encoding.epoch)
            settings["from"] = softmax.key
    return Source(cell, settings, tuple(modules), softmax)


def _dataset_job(source: Source, span: range) -> Job:
    task, encoding = source.cell.task, source.cell.encoding
    inputs = {}
    if source.softmax:
        of_training_images, of_test_images = source.softmax.outputs
        inputs["softmax"] = of_training_images if task.scenario == "deja-vu" else of_test_images
    return Job(
        "make_datasets",
        f"{task.kind}_{source.key}_{span.start}-{span.stop - 1}",
        source.settings | {"trials": [span.start, span.stop]},
        needs=tuple(filter(None, [source.softmax])),
        inputs=inputs,
        unkeyed={
            "task": task.model_dump(mode="json"),
            "encoding": encoding and encoding.model_dump(mode="json"),
        },
        modules=source.modules,
        numbers_only=True,
        user_files=paths_in(encoding) + (() if source.softmax else paths_in(task)),
        seconds=2,
    )


def _batches(trainings: list[Training]) -> Iterator[list[tuple[Training, range]]]:
    """Only cells that are always asked for, and redone, together may share a job."""
    groups = defaultdict(list)
    for training in trainings:
        for span in _spans(training.cell, training.trials):
            if _seconds(training, span) >= _OWN_JOB_SECONDS:
                yield [(training, span)]
                continue
            # A cell on an early snapshot should not wait for a late one.
            waits_for = training.source.softmax and training.source.softmax.name
            users = tuple(dict.fromkeys(training.experiments))
            groups[users, training.cell.learner.kind, span, waits_for].append((training, span))
    for group in groups.values():
        batch: list[tuple[Training, range]] = []
        seconds = 0.0
        for work in group:
            if seconds >= _SHARED_JOB_SECONDS:
                yield batch
                batch, seconds = [], 0.0
            batch.append(work)
            seconds += _seconds(*work)
        yield batch


def _seconds(training: Training, span: range) -> float:
    return cost.COMPILE_SECONDS + len(span) * cost.trial(training.cell)


def _trial_file(training: Training, span: range) -> str:
    return f"trials/{training.key}/{span.start}-{span.stop - 1}.h5"


def _training_job(batch: list[tuple[Training, range]]) -> Job:
    first, span = batch[0]
    files = [_trial_file(*work) for work in batch]
    settings = {
        "cells": {training.key: training.settings for training, _ in batch},
        "trials": [span.start, span.stop],
    }
    keep = {training.key: training.keep for training, _ in batch if training.keep}
    kept_files = [
        kept_file(key, what, trial)
        for key, own in keep.items()
        for what, trials in own.items()
        for trial in span
        if trial < trials
    ]
    datasets = [training.source.jobs[span.start] for training, _ in batch]
    return Job(
        "train_cells",
        f"{first.experiments[0]}_{digest(settings)}",
        settings | ({"keep": keep} if keep else {}),
        needs=distinct(datasets),
        inputs={work[0].key: job.outputs[0] for work, job in zip(batch, datasets, strict=True)},
        unkeyed={
            "cells": [
                {
                    "key": training.key,
                    "label": training.label,
                    "learner": training.cell.learner.model_dump(mode="json"),
                    "file": file,
                }
                for (training, _), file in zip(batch, files, strict=True)
            ]
        },
        modules=(module_name(first.cell.learner.kind), *(KEEPING_CODE if keep else ())),
        numbers_only=True,
        user_files=model_sources(first.cell.learner),
        side_outputs=(*files, *kept_files),
        work=tuple(
            Work(f"trials/{training.key}", f"{span.start}-*.h5", _seconds(training, span))
            for training, _ in batch
        ),
        megabytes=max(cost.megabytes(training.cell) for training, _ in batch),
        seconds=cost.START_UP_SECONDS + sum(_seconds(*work) for work in batch),
    )
