"""Every job that a configuration asks for."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, replace
from pathlib import Path
from statistics import fmean

from identity_effects.config.loading import Config
from identity_effects.core.encoding import Supply, Use
from identity_effects.core.jobs import Job, with_needs
from identity_effects.errors import InputError
from identity_effects.locations import RECORD
from identity_effects.planning import studies
from identity_effects.planning.collection import collection
from identity_effects.planning.from_record import COPIED, Record
from identity_effects.planning.page import page
from identity_effects.planning.products import Catalogue
from identity_effects.planning.record import add_record
from identity_effects.planning.summaries import coverage, summaries
from identity_effects.planning.training import Training, plan_training


@dataclass(frozen=True)
class Plan:
    targets: dict[str, list[Job]]
    jobs: dict[tuple[str, str], Job]
    """By rule and name."""
    trainings: dict[str, list[Training]]
    """By experiment: one for each of its `trained_cells`."""


def make_plan(config: Config, record_folder: Path = RECORD) -> Plan:
    settings = config.settings
    record = Record(record_folder if settings.from_record else None)
    supplies = _plan_encodings(config)
    trainings = plan_training(config.experiments, supplies, record)
    collected = {
        name: collection(experiment, trainings[name])
        for name, experiment in config.experiments.items()
    }
    catalogue = Catalogue(config, supplies, collected, record)
    behind = {name: [training for training, _ in cells] for name, cells in trainings.items()}
    for name, job in collected.items():
        experiment = config.experiments[name]
        theory = coverage(experiment, job, behind[name])
        for product in (job, *summaries(experiment, job, settings), theory):
            catalogue.add(product, name)
    for study in config.studies:
        studies.add_products(catalogue, study)
    if config.papers:
        add_record(catalogue)
    jobs = with_needs(
        [*(job for target in catalogue.targets.values() for job in target), *page(catalogue)]
    )
    return Plan(catalogue.targets, {(job.rule, job.name): job for job in jobs}, behind)


def spared_by_record(config: Config, plan: Plan, jobs: Iterable[Job]) -> dict[Job, float]:
    """The share of each of these jobs of the plan that `from_record` would not run."""
    costly = [job for job in jobs if job.rule in ("train_cells", *COPIED)]
    if config.settings.from_record or not costly or not RECORD.is_dir():
        return {}
    settings = config.settings.model_copy(update={"from_record": True})
    try:
        other = make_plan(replace(config, settings=settings))
    except InputError:  # a damaged record is no reason to stop a run that does not use it
        return {}
    taken = {
        f"trials/{ours.key}": theirs.to_train.start
        for name, trainings in plan.trainings.items()
        for ours, theirs in zip(trainings, other.trainings[name], strict=True)
    }

    def share(job: Job) -> float:
        if job.rule in COPIED:
            return job.id not in other.jobs
        trials = range(*job.settings["trials"])
        return fmean(number < taken[work.folder] for work in job.work for number in trials)

    return {job: share(job) for job in costly}


def _plan_encodings(config: Config) -> dict[Use, Supply]:
    cells = (cell for experiment in config.experiments.values() for cell in experiment.cells)
    uses = [Use(cell.task, cell.encoding) for cell in cells if cell.encoding]
    by_kind = defaultdict(list)
    for use in dict.fromkeys([*uses, *studies.encoding_uses(config)]):
        by_kind[type(use.encoding)].append(use)
    return {
        use: supply
        for kind, uses in by_kind.items()
        for use, supply in kind.plan_jobs(uses, dict(config.settings)).items()
    }
