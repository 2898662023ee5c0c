"""Turns the finished experiments and costly files of a results folder into the record's files."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial
from pathlib import Path, PurePosixPath
from typing import Any

import numpy as np

from identity_effects.core.jobs import Job
from identity_effects.core.trial import Curves, Trial
from identity_effects.engine import timings
from identity_effects.engine.checkout import is_clean
from identity_effects.engine.receipts import is_current, read_receipt, receipt_name
from identity_effects.errors import InputError
from identity_effects.fingerprints.digests import digest
from identity_effects.planning.from_record import COPIED, file_code, file_settings
from identity_effects.planning.plan import Plan
from identity_effects.planning.record import work_behind
from identity_effects.planning.training import Training
from identity_effects.reporting.record import costs
from identity_effects.store import record, storage
from identity_effects.store.record import Payment, RecordedCell
from identity_effects.store.trials import KIND, CellScores, load_scores, trials_in

Writer = Callable[[Path], None]
_MOST_EPOCHS, _EPOCHS_OF_AN_EXPERIMENT = 50, 20_000
"""Kept beside the checkpoints: of one trial, and of all together."""


def pack(plan: Plan, results: Path) -> dict[str, Writer]:
    """By the name of a file. Nothing is written yet, since the plan may read the files in place."""
    payments = timings.payments(results)
    files = {
        f"{name}.h5": _experiment(plan, name, results, payments)
        for name, trainings in plan.trainings.items()
        if any(training.to_train for training in trainings)
        and _is_finished(plan.jobs["collect_results", name], results)
    }
    for job, output in _worth_copying(plan):
        if _is_finished(job, results):
            settings = file_settings(job, output)
            _, kind, kept = COPIED[job.rule]
            stored = storage.load(results / output, kind)
            copied = {"settings": settings, "code": file_code(job), "header": stored.settings}
            files[f"{PurePosixPath(output).stem}_{digest(settings)[:8]}.h5"] = partial(
                record.save_copy,
                arrays={name: a for name, a in stored.arrays.items() if name.startswith(kept)},
                copied=copied | {"kind": kind},
                payments=_paid(job, results, payments)[1],
            )
    return files


def _is_finished(job: Job, results: Path) -> bool:
    scoring = (need for need in job.needs if need.rule == "score_trials")
    return all(is_current(part, results, quietly=True) for part in (job, *scoring))


def _worth_copying(plan: Plan) -> Iterator[tuple[Job, str]]:
    """What other jobs read. Of the CNN whose history is shown, the encodings of both splits."""
    jobs = plan.jobs.values()
    read = {file for job in jobs if job.rule not in COPIED for file in job.inputs.values()}
    made = [(job, file) for job in jobs if job.rule in COPIED for file in job.outputs]
    shown = {Path(file).parent for job, file in made if job.rule == "train_cnn" and file in read}
    for job, file in made:
        if file in read or (job.rule == "encode_images" and Path(file).parent in shown):
            yield job, file


def _experiment(plan: Plan, name: str, results: Path, payments: Mapping[Any, Any]) -> Writer:
    collection = plan.jobs["collect_results", name]
    scores = load_scores(results / collection.inputs["scores"])
    of_trials, shared = _paid(collection, results, payments)
    trainings = {training.key: training for training in plan.trainings[name]}
    numbers = range(collection.settings["trials"])
    points = min(_MOST_EPOCHS, _EPOCHS_OF_AN_EXPERIMENT // (len(numbers) * len(trainings)))
    cells = []
    for key, training in trainings.items():
        trained: dict[int, Trial] = {}
        paid: dict[int, Payment] = {}
        for file, _ in collection.unkeyed["files"].get(key, ()):
            stored = storage.load(results / file, KIND)
            made = {"code": training.code, "versions": _versions(stored, training, results)}
            trained |= (found := trials_in(stored))
            paid |= {n: of_trials[key, n] | made for n in found if n in numbers}
        for number in numbers[: training.to_train.start]:
            assert training.taken
            trained[number] = training.taken.cell.trial(number)
            paid[number] = dict(training.taken.cell.payment(number))
        curves = [trained[number].curves for number in numbers]
        cells.append(_cell(training, scores[key], curves, points, [paid[n] for n in numbers]))
    return partial(record.save_cells, cells=cells, payments=shared)


def _versions(trials: storage.Stored, training: Training, results: Path) -> dict[str, str]:
    """The files name optional libraries too, which a job's timings do not."""
    supplied = training.source.supply.files.values()
    prepared = (results / file for job, file in supplied if job.rule == "prepare_encoding")
    of_codes = (storage.load(file, "encodings").versions for file in prepared if file.exists())
    return storage.merge_versions([trials.versions, *of_codes])


def _cell(
    training: Training,
    scores: CellScores,
    curves: Sequence[Curves],
    points: int,
    payments: Sequence[Payment],
) -> RecordedCell:
    first = curves[0]
    epochs = first.kept_epochs
    if epochs is None:
        evenly = np.linspace(1, len(first.train_loss), max(points, 2)).round().astype(int)
        epochs = np.union1d(evenly, first.checkpoints)
    about = {
        "settings": training.settings_alone,
        "facts": scores.facts,
        "probe_labels": list(scores.probe_labels.items()),
    }
    trials = [Trial(curve, scores=scores.by_trial[number]) for number, curve in enumerate(curves)]
    return RecordedCell.of(about, trials, epochs.tolist(), payments)


def _paid(
    job: Job, results: Path, payments: Mapping[Any, Any]
) -> tuple[dict[tuple[str, int], dict[str, Any]], list[Payment]]:
    """For each trial behind the job, and for the rest of what was trained."""
    receipt = read_receipt(results / receipt_name(job))
    assert receipt
    parts = costs.parts({"": list(work_behind([job]))}, payments, receipt.adopted)
    if parts["untimed"].any() or not parts["commit"].map(is_clean).all():
        raise InputError(
            f"{job.name}: the record names the commit behind every number, and some of this was "
            "trained with uncommitted changes, or has lost its timings. Train it again from a "
            "clean tree, with --forcerun train_cells or train_cnn."
        )
    parts = parts.round({"seconds": 3, "cpu_seconds": 3}).astype({"threads": int})
    of_trials = parts[parts["rule"] == "train_cells"].set_index(["work", "part"])[costs.PAID]
    others = parts.loc[
        parts["rule"] != "train_cells", ["rule", "name", "work", "part", *costs.PAID]
    ]
    return of_trials.to_dict("index"), others.to_dict("records")
