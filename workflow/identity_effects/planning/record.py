"""The job that gathers a whole run into one small folder."""

from collections.abc import Iterable

from identity_effects.engine.jobs import Job, derived, with_needs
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
    papers = catalogue.config.papers
    rated = _among(catalogue, (name for own in papers for name in own.entry.record.ratings))
    scored = _among(catalogue, (name for own in papers for name in own.entry.record.accuracies))
    exports = [
        derived("export_accuracy", paper.name, {}, _folders(catalogue, names), seconds=1)
        for paper in papers
        if (names := paper.entry.record.accuracies)
    ]
    parts = [
        {
            "title": study.paper.title if study.paper else "This study",
            "citation": study.paper.entry.citation if study.paper else "",
            "assumed": study.paper.entry.assumed if study.paper else "",
            "protocol": study.paper.entry.record.protocol if study.paper else "",
            "sections": study.paper.entry.record.sections if study.paper else (),
            "claims": [own for own in study.claims if f"tables/{own}_claims.csv" in products],
        }
        for study in catalogue.config.studies
        if study.paper or study.claims
    ]
    record = derived(
        "write_record",
        "record",
        {
            "seed": catalogue.config.settings.seed,
            "note": catalogue.config.settings.scale.label,
            "studies": parts,
            "rated": rated,
            "scored": scored,
            "captions": {file: job.caption for file, job in products.items()},
        },
        {file: (job, file) for file, job in products.items()}
        | {job.outputs[0]: (job, job.outputs[0]) for job in exports}
        | _folders(catalogue, rated + scored),
        unkeyed={"trained_for": {job.key: _trained_for(job) for job in jobs}},
        modules=tuple(own.partition(":")[0] for part in parts for own in part["sections"]),
        side_outputs=tuple(f"record/{file}" for file in products),
    )
    catalogue.add(record, "record")


def _trained_for(job: Job) -> str:
    """A training job is named after the first experiment that asks for it."""
    return job.name.rpartition("_")[0] if job.rule == "train_cells" else ""


def _among(catalogue: Catalogue, names: Iterable[str]) -> list[str]:
    return [name for name in names if name in catalogue.collected]


def _folders(catalogue: Catalogue, names: Iterable[str]) -> dict[str, tuple[Job, str]]:
    return {name: (catalogue.collected[name], name) for name in _among(catalogue, names)}
