"""The jobs that score an experiment's trials, and gather them into tidy tables."""

from collections import defaultdict
from typing import NamedTuple

from identity_effects.config.cells import Experiment
from identity_effects.config.serialised import Serialised, description
from identity_effects.core import registry
from identity_effects.core.jobs import Job, distinct
from identity_effects.fingerprints.digests import planned_digest
from identity_effects.planning.from_record import notice
from identity_effects.planning.training import Training, measure_modules


class _Stored(NamedTuple):
    """A file of a cell's trials, and the jobs that make it and its data sets."""

    key: str
    job: Job
    file: str
    source: Job


def collection(experiment: Experiment, planned: list[tuple[Training, Serialised]]) -> Job:
    """`planned` goes with the experiment's `trained_cells`."""
    trainings = [training for training, _ in planned]
    about = ((training.key, parts, training.source.supply.recipe) for training, parts in planned)
    described = description(experiment, about)
    keep, measures = described["keep"], registry.kinds("measures")
    by_name = {training.key: training for training in trainings}
    taken = {key: training.taken for key, training in by_name.items() if training.taken}
    counts = {key: min(by_name[key].to_train.start, experiment.trials) for key in taken}
    in_record = {key: [str(taken[key].file), taken[key].index, counts[key]] for key in taken}
    record_files = tuple(sorted({cell.file for cell in taken.values()}))
    stored = [
        _Stored(training.key, job, file, training.source.job_for(start))
        for training in by_name.values()
        for start, (job, file) in sorted(training.files.items())
        if start < experiment.trials
    ]
    by_source, by_key = defaultdict(list), defaultdict(list)
    for key, _, file, source in stored:
        by_source[source.outputs[0]].append((key, file))
        by_key[key].append((file, source.outputs[0]))
    trained, sources = distinct(s.job for s in stored), distinct(s.source for s in stored)
    used = (job for source in sources for job in source.needs)
    behind = (job for training in trainings for job, _ in training.source.supply.files.values())
    if said := notice([(taken[k], counts[k], by_name[k].code) for k in taken], used, behind):
        described["from_record"] = said | {"of": len(by_name) * experiment.trials}
    scoring = Job(
        "score_trials",
        experiment.name,
        # A trial that is trained again for `keep` may not repeat.
        {"cells": sorted(by_name), "trials": experiment.trials, "keep": keep, "measures": measures}
        | {"record": {key: [planned_digest(taken[key].file), counts[key]] for key in taken}},
        needs=(*trained, *sources),
        unkeyed={"files": by_source, "record": in_record},
        user_files=record_files,
        modules=measure_modules(),
        seconds=1 + len(by_name) * experiment.trials / 500,
    )
    return Job(
        "collect_results",
        experiment.name,
        described | {"from": scoring.key},
        needs=(scoring, *trained, *(sources if "items" in keep else ())),
        inputs={"scores": scoring.outputs[0]},
        unkeyed={"files": by_key, "record": in_record},
        user_files=record_files,
        side_outputs=(f"{experiment.name}/items.csv",) * ("items" in keep),
    )
