"""Trains those trials of some cells that are not stored yet, and saves after every block."""

import math
import sys
from collections.abc import Iterator, Mapping
from functools import cache
from pathlib import Path
from typing import Any

from identity_effects.engine.assignment import Assignment
from identity_effects.errors import DamagedFileError
from identity_effects.files import storage
from identity_effects.files.datasets import load_datasets
from identity_effects.files.trials import load_outcomes, save_outcomes
from identity_effects.foundation.progress import Progress
from identity_effects.learners.common.kinds import restore_learner
from identity_effects.learners.common.training_settings import TrainingSettings
from identity_effects.tasks.common.dataset import Dataset
from identity_effects.training.devices import start_on_cpu
from identity_effects.training.outcome import Outcome

_start_once = cache(start_on_cpu)


def run(job: Assignment) -> None:
    for cell in job.unkeyed["cells"]:
        _complete(job, cell, range(*job.settings["trials"]))
    storage.write_text(job.outputs[0], "".join(f"{name}\n" for name in job.side_output_names))


def _complete(job: Assignment, cell: Mapping[str, Any], trials: range) -> None:
    path, label = job.results / cell["file"], cell["label"]
    stored = _stored_outcomes(path.parent, trials)
    outcomes = {t: own[t] for own in stored.values() for t in trials if t in own}
    missing = [trial for trial in trials if trial not in outcomes]
    if len(stored.get(path, ())) < len(trials):
        datasets = load_datasets(job.inputs[cell["key"]])
        settings = job.settings["cells"][cell["key"]] | {
            "probe_labels": datasets[trials.start].probe_labels
        }
        progress = Progress(label, len(trials), len(outcomes))
        wanted = {trial: datasets[trial] for trial in missing}
        for block in _train(job, restore_learner(cell["learner"]), wanted, settings["seed"]):
            job.confirm_unchanged()
            outcomes |= block
            save_outcomes(path, outcomes, settings, job.code)
            progress.advance(len(block))
    print(f"{label}: trained {len(missing)} of {len(trials)} trials", file=sys.stderr, flush=True)
    if diverged := [t for t, own in outcomes.items() if any(map(math.isnan, own.ratings.values()))]:
        print(f"Warning: {label}: trials {diverged} diverged (NaN).", file=sys.stderr)


def _train(
    job: Assignment, learner: TrainingSettings, datasets: Mapping[int, Dataset], seed: int
) -> Iterator[dict[int, Outcome]]:
    if not datasets:  # all are stored, in a file for another range of trials
        yield {}
        return
    _start_once(job.threads)
    from identity_effects.training.trials import train_trials

    yield from train_trials(learner, datasets, seed)


def _stored_outcomes(folder: Path, trials: range) -> dict[Path, dict[int, Outcome]]:
    """By file: the one for these trials, perhaps unfinished, and those for more or fewer."""
    stored = {}
    for file in sorted(folder.glob(f"{trials.start}-*.h5")):
        try:
            stored[file] = load_outcomes(file)
        except DamagedFileError:
            print(f"{file} is damaged, and is not used.", file=sys.stderr)
    return stored
