"""The job that puts a user's study on one HTML page."""

from identity_effects.engine.jobs import Job, derived
from identity_effects.planning.products import Catalogue

_SHOWN = ("test_experiment", "plot_experiment", "describe_methods", "apply_theorems")


def page(catalogue: Catalogue) -> list[Job]:
    """The papers' experiments have the record instead."""
    config = catalogue.config
    of_papers = {name for paper in config.papers for name in paper.entry.experiments}
    experiments = [name for name in config.experiments if name not in of_papers]
    if not experiments:
        return []
    reads = {
        f"{job.rule} {name}": (job, name)
        for name in experiments
        for job in catalogue.targets[name]
        if job.rule in _SHOWN
    }
    claims = {
        file: (job, file)
        for study in config.studies
        if not study.paper
        for stem in study.claims
        for file in (f"tables/{stem}_claims.md", f"tables/{stem}_claim_tests.md")
        if (job := catalogue.writer_of(file))
    }
    note = ". ".join(
        filter(None, dict.fromkeys(config.experiments[own].note for own in experiments))
    )
    settings = {"experiments": experiments, "claims": list(claims), "note": note}
    return [derived("write_page", "index", settings, reads | claims, seconds=1)]
