"""The job that gathers an experiment's trials into tidy tables."""

from dataclasses import asdict

from identity_effects.config.experiments import Experiment
from identity_effects.config.model import Settings
from identity_effects.engine.jobs import Job, distinct
from identity_effects.foundation import registry
from identity_effects.planning.keyed_settings import described, described_learner
from identity_effects.planning.training import Training


def collection(experiment: Experiment, trainings: list[Training], settings: Settings) -> Job:
    cells, files, writers = [], [], []
    for cell, training in zip(experiment.cells, trainings, strict=True):
        softmax, images = training.source.softmax, getattr(cell.task, "images", None)
        cells.append(
            {
                "key": training.key,
                "levels": cell.levels,
                "task": described(cell.task, leave_out=("images",)),
                "images": images and images.name,
                "encoding": described(cell.encoding),
                "encoder": softmax and softmax.settings["recipe"],
                "learner": described_learner(cell.learner),
                "objective": cell.objective.name,
                "objective_settings": asdict(cell.objective),
                "novel_probes": registry.load("tasks", cell.task.kind).novel_probes(cell.task),
            }
        )
        used = [
            found for start, found in sorted(training.files.items()) if start < experiment.trials
        ]
        files.append([file for _, file in used])
        writers += [job for job, _ in used]
    return Job(
        "collect_results",
        experiment.name,
        {
            "name": experiment.name,
            "seed": settings.seed,
            "trials": experiment.trials,
            "swept": experiment.swept,
            "cells": cells,
        },
        needs=distinct(writers),
        unkeyed={"files": files},
    )
