"""Plans the numerical checks of the theorems."""

from identity_effects.engine.jobs import Job
from identity_effects.foundation import registry
from identity_effects.planning.products import Catalogue


def add_jobs(catalogue: Catalogue, category: str) -> list[Job]:
    checks = Job(
        "check_theorems",
        "theory_checks",
        {"seed": catalogue.config.settings.seed},
        modules=tuple(registry.module_name("learners", kind) for kind in ("feedforward", "lstm")),
        seconds=40,
        caption="Every numerical check of the theorems, with its prediction and its verdict.",
        category=category,
    )
    return [catalogue.add(checks, "theory")]
