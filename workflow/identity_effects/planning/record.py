"""The job that gathers a whole run into one small folder."""

from collections.abc import Iterable

from identity_effects.engine.jobs import Job, derived, with_needs
from identity_effects.planning import identity_paper
from identity_effects.planning.products import Catalogue


def add_record(catalogue: Catalogue) -> None:
    """Last, since it reads every figure and table."""
    jobs = with_needs(job for own in catalogue.targets.values() for job in own)
    products = {
        file: job
        for job in jobs
        for file in job.outputs
        if file.startswith(("figures/", "tables/")) and file.endswith((".png", ".csv", ".md"))
    }
    rated = _among(catalogue, identity_paper.EXPERIMENTS)
    scored = _among(catalogue, (name for name in catalogue.collected if name.startswith("dr_")))
    record = derived(
        "write_record",
        "record",
        {
            "seed": catalogue.config.settings.seed,
            "note": catalogue.config.settings.scale.label,
            "rated": rated,
            "scored": scored,
            "captions": {file: job.caption for file, job in products.items()},
        },
        {file: (job, file) for file, job in products.items()}
        | {name: (catalogue.collected[name], name) for name in rated + scored},
        unkeyed={"trained_for": {job.key: _trained_for(job) for job in jobs}},
        side_outputs=tuple(f"record/{file}" for file in products),
    )
    catalogue.add(record, "record")


def _trained_for(job: Job) -> str:
    """A training job is named after the first experiment that asks for it."""
    return job.name.rpartition("_")[0] if job.rule == "train_cells" else ""


def _among(catalogue: Catalogue, names: Iterable[str]) -> list[str]:
    return [name for name in names if name in catalogue.collected]
