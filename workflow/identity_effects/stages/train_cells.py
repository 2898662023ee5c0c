"""Trains those trials of some cells that are not stored yet, and saves after every trial."""

from collections.abc import Mapping, Sequence
from typing import Any

from identity_effects.core.progress import Progress, say
from identity_effects.core.trial_ranges import range_of
from identity_effects.engine.assignment import Assignment
from identity_effects.errors import InputError
from identity_effects.learners.common.kinds import restore_learner
from identity_effects.stages.reuse.kept import KeptFiles
from identity_effects.stages.reuse.trials import StoredTrials
from identity_effects.store import storage
from identity_effects.store.datasets import load_datasets
from identity_effects.store.trials import save_trials


def run(job: Assignment) -> None:
    errors = []
    for cell in job.unkeyed["cells"]:
        trials = range_of(cell["file"])
        stored = StoredTrials(job, job.results / cell["file"], trials, cell["label"])
        kept = KeptFiles(job, cell["key"])
        try:
            if not stored.is_saved or kept.lacking(stored.trials):
                _complete(job, cell, trials, stored, kept)
            stored.report()
        except InputError as error:  # a fault in one cell's model need not cost the others
            job.confirm_unchanged()
            errors.append(str(error))
    if errors:
        raise InputError("\nError: ".join(dict.fromkeys(errors)))
    storage.write_text(job.outputs[0], "".join(f"{name}\n" for name in job.side_output_names))


def _complete(
    job: Assignment, cell: Mapping[str, Any], trials: range, stored: StoredTrials, kept: KeptFiles
) -> None:
    datasets = load_datasets(job.inputs[cell["file"]])
    settings = job.settings["cells"][cell["key"]] | {"key": cell["key"]}
    learner = restore_learner(settings["learner"] | cell["places"])
    done = len(stored.trials) - len(kept.lacking(stored.trials))
    progress = Progress(cell["label"], len(trials), done)

    def save() -> None:
        job.confirm_unchanged()
        header = settings | {"adopted": stored.adopted}
        save_trials(job.results / cell["file"], stored.trials, header, job.code, stored.versions)

    def train(numbers: Sequence[int]) -> None:
        if numbers:
            learner.start(job.threads)
        for number in numbers:
            dataset = datasets[number]
            fitted = learner.fit(dataset, settings["seed"], number)
            trial = fitted.trial(dataset)
            learner.confirm_reads(job.watched)
            job.confirm_unchanged()
            kept.save(number, dataset, fitted, trial)
            if stored.add(number, trial, dataset, learner.packages):
                save()
            progress.advance(1)

    stored.adopt(train, datasets, settings["data"])
    if again := kept.lacking(stored.trials):
        what = " and ".join(kept.wanted)
        say(f"{cell['label']}: training {len(again)} stored trials again, to keep their {what}")
    train(again)
    if stored.missing:
        train(stored.missing)
    elif not stored.is_saved:  # they were adopted, or lie in a file for another range of trials
        save()
