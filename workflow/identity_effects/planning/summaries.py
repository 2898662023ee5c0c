"""The jobs that every experiment gets: tests, methods, plots and theory."""

from identity_effects.config.model import Settings
from identity_effects.engine.jobs import Job, derived, distinct
from identity_effects.foundation import registry
from identity_effects.learners.common.kinds import module_name
from identity_effects.planning.training import Training

OWN_CATEGORY = "Experiments"


def summaries(collected: Job, settings: Settings) -> list[Job]:
    name, reads = collected.name, {"experiment": (collected, collected.name)}
    note = {"note": settings.scale.label}
    criteria = {"criteria": settings.statistics.model_dump()}
    return [
        derived("test_experiment", name, note | criteria, reads, category=OWN_CATEGORY),
        derived(
            "describe_methods",
            name,
            note | criteria,
            reads,
            modules=_kinds(collected),
            category=OWN_CATEGORY,
        ),
        derived("plot_experiment", name, note, reads, category=OWN_CATEGORY),
    ]


def coverage(collected: Job, trainings: list[Training], settings: Settings) -> Job:
    """The collection's key covers the data sets, whichever files hold them."""
    datasets = [
        [job for start, job in own.source.jobs.items() if start < collected.settings["trials"]]
        # Without an encoding there are no symbols, and no need to read large files.
        if own.cell.encoding
        else []
        for own in trainings
    ]
    return Job(
        "apply_theorems",
        collected.name,
        {"note": settings.scale.label, "from": collected.key},
        needs=distinct([collected, *(job for own in datasets for job in own)]),
        inputs={"experiment": collected.name},
        unkeyed={"files": [[job.outputs[0] for job in own] for own in datasets]},
        modules=_kinds(collected),
        caption="The theorem that covers each cell, or the assumption that fails, beside its gap.",
        category=OWN_CATEGORY,
    )


def _kinds(collected: Job) -> tuple[str, ...]:
    """The modules of its tasks and learners. What they say of themselves is in no trial's key."""
    cells = collected.settings["cells"]
    tasks = {registry.module_name("tasks", cell["task"]["kind"]) for cell in cells}
    return tuple(sorted(tasks | {module_name(cell["learner"]["kind"]) for cell in cells}))
