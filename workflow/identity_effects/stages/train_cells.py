"""Trains those trials of some cells that are not stored yet, and saves after every block."""

from collections.abc import Mapping, Sequence
from functools import cache
from typing import Any

from identity_effects.engine.assignment import Assignment
from identity_effects.files import storage
from identity_effects.files.datasets import load_datasets
from identity_effects.files.trials import save_outcomes
from identity_effects.foundation.progress import Progress
from identity_effects.learners.common.kinds import restore_learner
from identity_effects.stages.reuse.trials import StoredTrials
from identity_effects.training.devices import start_on_cpu

_start_once = cache(start_on_cpu)


def run(job: Assignment) -> None:
    trials = range(*job.settings["trials"])
    for cell in job.unkeyed["cells"]:
        stored = StoredTrials(job, job.results / cell["file"], trials, cell["label"])
        if not stored.is_saved:
            _complete(job, cell, trials, stored)
        stored.report()
    storage.write_text(job.outputs[0], "".join(f"{name}\n" for name in job.side_output_names))


def _complete(
    job: Assignment, cell: Mapping[str, Any], trials: range, stored: StoredTrials
) -> None:
    datasets = load_datasets(job.inputs[cell["key"]])
    settings = job.settings["cells"][cell["key"]] | {
        "key": cell["key"],
        "probe_labels": datasets[trials.start].probe_labels,
    }
    progress = Progress(cell["label"], len(trials), len(stored.outcomes))

    def save() -> None:
        job.confirm_unchanged()
        header = settings | {"adopted": stored.adopted}
        save_outcomes(
            job.results / cell["file"], stored.outcomes, header, job.code, stored.versions
        )

    def train(numbers: Sequence[int]) -> None:
        if not numbers:
            return
        _start_once(job.threads)
        from identity_effects.training.trials import train_trials

        wanted = {trial: datasets[trial] for trial in numbers}
        for block in train_trials(restore_learner(cell["learner"]), wanted, settings["seed"]):
            stored.add(block)
            save()
            progress.advance(len(block))

    stored.adopt(train, datasets, settings["data"])
    if stored.missing:
        train(stored.missing)
    else:  # they were adopted, or lie in a file for another range of trials
        save()
