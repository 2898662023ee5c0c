"""The jobs that every experiment gets: tests, methods, plots and theory."""

from collections.abc import Iterable
from functools import partial

from identity_effects.config.cells import Experiment
from identity_effects.config.model import Settings
from identity_effects.core.jobs import Job, derived, distinct
from identity_effects.planning.training import Training
from identity_effects.reporting.plots.look import EXPERIMENTS_PLOTS

OWN_CATEGORY = "Experiments"


def summaries(experiment: Experiment, collected: Job, settings: Settings) -> list[Job]:
    name, reads = collected.name, {"experiment": (collected, collected.name)}
    note = {"note": experiment.note}
    criteria = {"criteria": settings.statistics.model_dump()}
    look = settings.plot | experiment.look
    svg = tuple(f"{name}/{stem}.svg" for stem in EXPERIMENTS_PLOTS if look.svg)
    caveats = encoding_modules([experiment])
    job = partial(derived, name=name, reads=reads, category=OWN_CATEGORY)
    return [
        job("test_experiment", settings=note | criteria, modules=caveats, seconds=1),
        job("describe_methods", settings=note | criteria, modules=_kinds(experiment), seconds=1),
        job(
            "plot_experiment",
            settings=note | {"look": look.model_dump(mode="json", exclude_unset=True)},
            side_outputs=svg,
            seconds=3,
        ),
    ]


def about_probes(caption: str, experiments: Iterable[Experiment]) -> str:
    """A caption, and what the names of those experiments' probes mean."""
    tasks = (cell.task for experiment in experiments for cell in experiment.cells)
    return " ".join(filter(None, dict.fromkeys([caption, *(t.explain_probes() for t in tasks)])))


def encoding_modules(experiments: Iterable[Experiment]) -> tuple[str, ...]:
    cells = (cell for experiment in experiments for cell in experiment.cells)
    return tuple(sorted({type(cell.encoding).__module__ for cell in cells if cell.encoding}))


def _kinds(experiment: Experiment) -> tuple[str, ...]:
    """The modules of the tasks, encodings and learners, which describe themselves."""
    parts = (part for c in experiment.trained_cells for part in (c.task, c.encoding, c.learner))
    return tuple(sorted({type(part).__module__ for part in parts if part}))


def coverage(experiment: Experiment, collected: Job, trainings: list[Training]) -> Job:
    """The collection's key covers the data sets, whichever files hold them."""
    by_key = {training.key: training for training in trainings}
    datasets = [
        [job for start, job in training.source.jobs.items() if start < collected.settings["trials"]]
        # No theorem applies without symbols or to images, whose data sets are large or costly.
        if training.cell.encoding and not training.cell.encoding.reads_images
        else []
        for training in (by_key[cell["key"]] for cell in collected.settings["cells"])
    ]
    return Job(
        "apply_theorems",
        collected.name,
        {"note": experiment.note, "from": collected.key},
        needs=distinct([collected, *(job for jobs in datasets for job in jobs)]),
        inputs={"experiment": collected.name},
        unkeyed={"files": [[job.outputs[0] for job in jobs] for jobs in datasets]},
        modules=_kinds(experiment),
        seconds=1,
        caption="The theorem that covers each cell, or the assumption that fails, beside its gap.",
        category=OWN_CATEGORY,
    )
