"""The job that puts a run on one HTML page."""

from identity_effects.core.jobs import Job, derived
from identity_effects.planning.products import Catalogue
from identity_effects.planning.summaries import about_probes
from identity_effects.reporting.plots.look import EXPERIMENTS_PLOTS

_SHOWN = ("test_experiment", "plot_experiment", "describe_methods", "apply_theorems")


def page(catalogue: Catalogue) -> list[Job]:
    """A paper is shown as its record has it, and not experiment by experiment."""
    config = catalogue.config
    experiments = config.users_experiments
    if not (experiments or config.figures or config.papers):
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
    notes = [config.settings.scale.label] * bool(config.papers)
    notes += [config.experiments[name].note for name in experiments]
    figures = {f"figures/{job.name}.png": job for job in catalogue.targets.get("figures", [])}
    reads |= {file: (job, file) for file, job in figures.items()}
    if config.papers:
        reads["record"] = catalogue.targets["record"][0], "record"
    ratings = EXPERIMENTS_PLOTS["ratings"]
    settings = {
        "papers": [paper.name for paper in config.papers],
        "experiments": [[e, about_probes(ratings, [config.experiments[e]])] for e in experiments],
        "claims": list(claims),
        "figures": [[file, job.caption] for file, job in figures.items()],
        "note": ". ".join(filter(None, dict.fromkeys(notes))),
    }
    return [derived("write_page", "index", settings, reads | claims, seconds=1)]
