"""Plans the numerical checks of the theorems."""

from identity_effects.core import registry
from identity_effects.core.jobs import Job
from identity_effects.planning.products import Catalogue

_LOADED_BY_NAME = (
    *(("learners", kind) for kind in ("feedforward", "lstm")),
    *(("encodings", kind) for kind in ("one-hot", "haar", "distributed")),
    ("tasks", "alphabet"),
)


def add_jobs(catalogue: Catalogue, category: str) -> list[Job]:
    checks = Job(
        "check_theorems",
        "theory_checks",
        {"seed": catalogue.config.settings.seed},
        modules=tuple(registry.module_name(*kind) for kind in _LOADED_BY_NAME),
        seconds=40,
        libraries="training",
    )
    table = catalogue.product(
        "write_table",
        "theory_checks",
        "theory.checks:stored_table",
        targets=("theory",),
        category=category,
        caption="Every numerical check of the theorems, with its prediction and its verdict.",
        reads={"checks": (checks, checks.outputs[0])},
        options={},
    )
    return [table]
