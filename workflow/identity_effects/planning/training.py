"""The jobs that make data sets and train cells.

Both are stored under their keys, by ranges of trials. So experiments share the cells that they
have in common, and more trials add files without touching the old ones.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import cache, cached_property
from typing import Any

from identity_effects.config.cells import Cell, Experiment
from identity_effects.config.serialised import Serialised, serialise
from identity_effects.core import registry
from identity_effects.core.encoding import Supply, Use
from identity_effects.core.jobs import Job, Work, distinct, with_needs, work_key
from identity_effects.core.prose import describe
from identity_effects.core.trial_ranges import range_name
from identity_effects.fingerprints.digests import digest
from identity_effects.fingerprints.reach import stage_code
from identity_effects.planning import cost
from identity_effects.planning.batches import Batch, batches, file_ranges
from identity_effects.planning.from_record import Record, Taken
from identity_effects.store.trials import weights_file

_SHORT_WAIT_SECONDS = 60
_KEEPING_CODE = ("training.trained_network:network_arrays",)
"""It is in no cell's key, since it makes only the files of weights that `keep` asks for."""


@dataclass
class Source:
    """The data sets of a task in an encoding."""

    cell: Cell
    parts: Serialised
    settings: dict[str, Any]
    modules: tuple[str, ...]
    supply: Supply
    trials: int = 0
    jobs: dict[int, Job] = field(default_factory=dict)

    @property
    def code(self) -> str:
        return stage_code("make_datasets", self.modules, True).digest

    @cached_property
    def key(self) -> str:
        return digest([self.settings, self.code])

    @property
    def settings_alone(self) -> dict[str, Any]:
        """Without the keys of the encoding's jobs, which depend on code."""
        return self.settings | {"from": self.supply.settings}

    def job_for(self, trial: int) -> Job:
        return self.jobs[max(start for start in self.jobs if start <= trial)]


@dataclass
class Training:
    """A learner on a source: what the cells that differ only in name have in common."""

    cell: Cell
    parts: Serialised
    source: Source
    settings: dict[str, Any]
    label: str
    trials: int = 0
    experiments: list[str] = field(default_factory=list)
    keep: dict[str, int] = field(default_factory=dict)
    """For "items" and "weights", the number of trials that keep them."""
    files: dict[int, tuple[Job, str]] = field(default_factory=dict)
    """By the first trial in it: the job that writes a file, and the file."""
    taken: Taken | None = None
    """Where the record has its first trials."""

    @property
    def to_train(self) -> range:
        return range(min(len(self.taken.cell), self.trials) if self.taken else 0, self.trials)

    @property
    def settings_alone(self) -> dict[str, Any]:
        """All that decides its numbers but the code."""
        return self.source.settings_alone | {"learner": self.settings["learner"]}

    @property
    def code(self) -> str:
        """All behind its scores, but for the files that the record copies with their own."""
        jobs = (job for job, _ in self.source.supply.files.values())
        encoding = [job.code for job in jobs if job.rule == "prepare_encoding"]
        scoring = stage_code("score_trials", measure_modules(), False).digest
        return digest([encoding, self.source.code, self._training_code, scoring])

    @property
    def _training_code(self) -> str:
        return stage_code("train_cells", (type(self.cell.learner).__module__,), True).digest

    @cached_property
    def key(self) -> str:
        settings = self.settings | {"data": self.source.settings_alone}
        return work_key(settings, [self.source.key, self._training_code])


@cache
def measure_modules() -> tuple[str, ...]:
    return tuple(registry.module_name("measures", name) for name in registry.kinds("measures"))


def plan_training(
    experiments: Mapping[str, Experiment], supplies: Mapping[Use, Supply], record: Record
) -> dict[str, list[tuple[Training, Serialised]]]:
    """For each of an experiment's `trained_cells`, the training behind it, and itself as JSON."""
    sources: dict[str, Source] = {}
    trainings: dict[str, Training] = {}
    planned: dict[str, list[tuple[Training, Serialised]]] = defaultdict(list)
    for experiment in experiments.values():
        for cell in experiment.trained_cells:
            seed, supply = experiment.seed, Supply()
            if cell.encoding:
                seed = cell.encoding.trial_seed(seed)
                supply = supplies[Use(cell.task, cell.encoding)]
                files = {name: record.file(*file) for name, file in supply.files.items()}
                supply = replace(supply, files=files)
            parts = serialise(cell)
            source = _source(cell, parts, supply, seed)
            source = sources.setdefault(source.key, source)
            settings = {"data": source.key, "learner": parts.learner.values, "seed": seed}
            label = f"{experiment.name}, {describe(cell.levels)}".rstrip(", ")
            training = Training(cell, parts, source, settings, label)
            training = trainings.setdefault(training.key, training)
            training.experiments.append(experiment.name)
            if experiment.trials > training.trials:  # named for an experiment with all its trials
                training.trials, training.label = experiment.trials, label
            for what in experiment.keep:
                training.keep[what] = max(training.keep.get(what, 0), experiment.trials)
            source.trials = max(source.trials, experiment.trials)
            planned[experiment.name].append((training, parts))
    for source in sources.values():
        spans = file_ranges(source.cell, range(source.trials))
        source.jobs = {span.start: _dataset_job(source, span) for span in spans}
    for training in trainings.values():
        if not training.keep:  # the record has neither weights nor single items' outputs
            training.taken = record.trials(training.cell, training.settings_alone)
    for batch in _batches(training for training in trainings.values() if training.to_train):
        job = _training_job(batch)
        for training, span in _stored_parts(batch):
            training.files[span.start] = job, _trial_file(training, span)
    return planned


def _source(cell: Cell, parts: Serialised, supply: Supply, seed: int) -> Source:
    settings: dict[str, Any] = {
        "task": parts.task.values,
        "encoding": parts.encoding and parts.encoding.values,
        "seed": seed,
    }
    if supply.files:
        settings["from"] = " ".join(job.key for job, _ in supply.files.values())
    modules = tuple(type(part).__module__ for part in (cell.task, cell.encoding) if part)
    return Source(cell, parts, settings, modules, supply)


def _dataset_job(source: Source, span: range) -> Job:
    task, encoding = source.parts.task, source.parts.encoding
    files = source.supply.files
    return Job(
        "make_datasets",
        f"{source.cell.task.kind}_{source.key}_{range_name(span)}",
        source.settings | {"trials": [span.start, span.stop]},
        needs=distinct(job for job, _ in files.values()),
        inputs={name: file for name, (_, file) in files.items()},
        unkeyed={"task": task.places, "encoding": encoding and encoding.places},
        modules=source.modules,
        numbers_only=True,
        user_files=task.files + (encoding.files if encoding else ()),
        seconds=2,
    )


def _batches(trainings: Iterable[Training]) -> Iterator[Batch[Training]]:
    """Only cells that are always asked for, and redone, together may share a job."""
    groups: dict[tuple[str, ...], dict[Any, list[Training]]] = defaultdict(dict)
    for training in trainings:
        users = tuple(dict.fromkeys(training.experiments))
        learner = training.cell.learner
        sharing = learner.kind, learner.gpus(), _awaited(training.source)
        groups[users].setdefault(sharing, []).append(training)
    for group in groups.values():
        yield from batches(group.values())


def _awaited(source: Source) -> str | None:
    """A cell should not wait for the jobs of another's encoding, unless they are soon done."""
    jobs = [job for job, _ in source.supply.files.values()]
    above = with_needs(jobs)
    return jobs[0].name if sum(job.seconds for job in above) > _SHORT_WAIT_SECONDS else None


def _trial_file(training: Training, span: range) -> str:
    return f"trials/{training.key}/{range_name(span)}.h5"


def _stored_parts(batch: Batch[Training]) -> list[tuple[Training, range]]:
    """One for each file of trials."""
    return [
        (member, span)
        for member in batch.members
        for span in file_ranges(member.cell, batch.trials)
    ]


def _training_job(batch: Batch[Training]) -> Job:
    trainings, span = batch.members, batch.trials
    learner = trainings[0].cell.learner
    parts = _stored_parts(batch)
    files = [_trial_file(training, part) for training, part in parts]
    settings = {
        "cells": {training.key: training.settings for training in trainings},
        "trials": [span.start, span.stop],
    }
    keep = {training.key: training.keep for training in trainings if training.keep}
    kept_files = [
        weights_file(key, trial)
        for key, wanted in keep.items()
        for trial in span
        if trial < wanted.get("weights", 0)
    ]
    datasets = [training.source.job_for(part.start) for training, part in parts]
    fetches = (training.cell.learner.fetch_job() for training in trainings)
    compiling = (batch.seconds - batch.training_seconds) / len(parts)
    return Job(
        "train_cells",
        f"{trainings[0].experiments[0]}_{digest(settings)}",
        settings | ({"keep": keep} if keep else {}),
        needs=distinct([*datasets, *filter(None, fetches)]),
        inputs={file: job.outputs[0] for file, job in zip(files, datasets, strict=True)},
        unkeyed={
            "cells": [
                {
                    "key": training.key,
                    "label": training.label,
                    "places": training.parts.learner.places,
                    "file": file,
                }
                for (training, _), file in zip(parts, files, strict=True)
            ]
        },
        modules=(type(learner).__module__, *(_KEEPING_CODE if kept_files else ())),
        numbers_only=True,
        user_files=tuple({file for training in trainings for file in training.parts.learner.files}),
        side_outputs=(*files, *kept_files),
        work=tuple(
            Work(f"trials/{training.key}", part, compiling + len(part) * cost.trial(training.cell))
            for training, part in parts
        ),
        megabytes=max(cost.megabytes(training.cell) for training in trainings),
        seconds=cost.START_UP_SECONDS + batch.seconds,
        gpus=learner.gpus(),
        libraries=learner.libraries,
    )
