"""The checks, tables and figures on the theorems of Brugiapaglia, Liu and Tupper."""

from functools import partial

from identity_effects.engine.jobs import Job
from identity_effects.foundation import registry
from identity_effects.planning.products import Catalogue

CATEGORY = "Theory"
TARGET = "theory"
EXPERIMENTS = ("theory_codes", "theory_adam", "theory_scale", "theory_scale_sgd")


def add_products(catalogue: Catalogue) -> None:
    settings = catalogue.config.settings
    checks = Job(
        "check_theorems",
        "theory_checks",
        {"seed": settings.seed},
        modules=tuple(registry.module_name("learners", kind) for kind in ("feedforward", "lstm")),
        seconds=40,
        caption="Every numerical check of the theorems, with its prediction and its verdict.",
        category=CATEGORY,
    )
    catalogue.add(checks, TARGET)
    present = tuple(name for name in EXPERIMENTS if name in catalogue.collected)
    coverage = {
        name: (job, job.outputs[0])
        for name in present
        for job in catalogue.targets[name]
        if job.rule == "apply_theorems"
    }
    if present:
        _add_tables(catalogue, coverage)
        _add_figures(catalogue, coverage)


def _add_tables(catalogue: Catalogue, coverage: dict[str, tuple[Job, str]]) -> None:
    table = partial(catalogue.product, "write_table", targets=(TARGET,), category=CATEGORY)
    table(
        "theory_coverage",
        "theory.coverage_tables:overview",
        caption="The theorem that covers each cell, or the assumption that fails, beside its gap.",
        reads=coverage,
    )
    for name, function, caption in (
        ("claims", "verdicts", "Claims inside and outside the theorems, with their verdicts."),
        ("claim_tests", "evidence", "The signed-rank tests behind each verdict."),
    ):
        table(
            f"theory_{name}",
            f"theory.claims:{function}",
            caption=caption,
            experiments=tuple(coverage),
            criteria=catalogue.config.settings.statistics.model_dump(),
        )


def _add_figures(catalogue: Catalogue, coverage: dict[str, tuple[Job, str]]) -> None:
    figure = partial(catalogue.product, "draw_figure", targets=(TARGET,), category=CATEGORY)
    figure(
        "theory_input_scale",
        "reporting.plots.theory_gaps:against_input_scale",
        caption="The test of Theorem 5 as printed, which allows the LSTM no gap at any scale. "
        "The feedforward network, which Theorem 4 covers, is the control.",
        experiments=("theory_scale_sgd", "theory_scale"),
    )
    if "theory_adam" in coverage:
        figure(
            "theory_haar_adam",
            "reporting.plots.theory_gaps:by_trial",
            caption="Theorem 6 covers Adam with one-hot codes, but not with Haar codes.",
            reads={"theory_adam": coverage["theory_adam"]},
            title="Orthogonal codes with Adam",
            encodings=["one-hot", "haar"],
        )
    if "theory_codes" in coverage:
        reads = {"theory_codes": coverage["theory_codes"]}
        figure(
            "theory_adversarial",
            "reporting.plots.theory_gaps:by_trial",
            caption="The same trained networks, probed with the letters Y and Z and with vectors "
            "α and β that are orthogonal to every training letter.",
            reads=reads,
            title="Adversarial examples: α and β in place of Y and Z",
            encodings=["distributed", "adversarial"],
        )
        figure(
            "theory_span_share",
            "reporting.plots.theory_gaps:against_span_share",
            caption="The gap as the codes move along a straight line from one-hot to distributed.",
            reads=reads,
        )
