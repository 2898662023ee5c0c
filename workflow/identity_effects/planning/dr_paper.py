"""The figures and tables of Kopparti and Weyde's paper, and of two further studies of DR units."""

from functools import partial

from identity_effects.planning.products import Catalogue

CATEGORY = "DR units (Kopparti and Weyde)"
STUDIES_CATEGORY = "DR units: further studies"
# By the paper's number: the file's stem, the experiment and the title.
_TABLES = {
    1: ("dimension", "dr_dimension", "Equality, by dimension."),
    2: ("coverage", "dr_coverage", "Equality, with the test vectors in unequal training pairs."),
    3: ("depth", "dr_depth", "Equality, by the number of hidden layers."),
    4: ("width", "dr_width", "Equality, by the width of the hidden layer."),
    5: ("activation", "dr_other_factors", "Equality, by activation function."),
    6: ("representation", "dr_other_factors", "Equality, on inputs of 0/1 and of −1/1."),
    7: ("other_tasks", "dr_other_tasks", "Relations other than equality."),
}
_FIGURES = {
    1: ("training_size", "dr_training_size", "Equality, with half of the pairs held out"),
    2: ("split", "dr_split", "Equality, with all other pairs held out"),
}
_RATINGS = {"dr_alphabet": "Alphabet", "dr_jamais_vu": "Jamais vu digits"}


def add_products(catalogue: Catalogue) -> None:
    _add_published_results(catalogue)
    _add_studies(catalogue)
    claimed = [experiment for _, experiment, _ in (*_TABLES.values(), *_FIGURES.values())]
    present = {*claimed, "dr_alphabet"} & set(catalogue.collected)
    if present:
        _add_claims(catalogue, "dr_claim", "dr_claims", CATEGORY, tuple(sorted(present)))
    # These stand apart, since only they need the CNN.
    _add_claims(catalogue, "dr_digit_claim", "dr_barrier", STUDIES_CATEGORY, ("dr_jamais_vu",))


def _add_published_results(catalogue: Catalogue) -> None:
    for number, (stem, experiment, title) in _TABLES.items():
        catalogue.product(
            "write_table",
            f"dr_table{number:02}_{stem}",
            "papers.dr_tables:table",
            targets=(f"dr_table_{number}",),
            category=CATEGORY,
            caption=f"{title} Our accuracies stand beside the published ones.",
            experiments=(experiment,),
            number=number,
            title=title,
        )
    for number, (stem, experiment, title) in _FIGURES.items():
        catalogue.product(
            "draw_figure",
            f"dr_fig{number:02}_{stem}",
            f"reporting.plots.dr_curves:{stem}",
            targets=(f"dr_figure_{number}",),
            category=CATEGORY,
            caption=f"{title}: accuracy by training size. Bands mark what the paper's text states.",
            experiments=(experiment,),
            title=title,
        )


def _add_studies(catalogue: Catalogue) -> None:
    study = partial(catalogue.product, category=STUDIES_CATEGORY)
    of_map = partial(study, targets=("dr_map",), experiments=("dr_map",))
    of_map(
        "draw_figure",
        "dr_map",
        "reporting.plots.dr_map:draw",
        caption="Where each learner stays at chance, and whether it fails to fit or to generalise.",
        title="When does a network learn equality?",
    )
    of_map(
        "write_table",
        "dr_map",
        "papers.dr_map:table",
        caption="Accuracy by dimension, batch size and learning rate, also on near misses.",
    )
    for name, task in _RATINGS.items():
        study(
            "draw_figure",
            f"{name}_ratings",
            "reporting.plots.paper_ratings:draw",
            targets=(name,),
            caption=f"{task}: each probe's rating, without and with DR units.",
            experiments=(name,),
            title=f"{task}, without and with DR units",
        )


def _add_claims(
    catalogue: Catalogue, stem: str, module: str, category: str, experiments: tuple[str, ...]
) -> None:
    for name, function, caption in (
        (f"{stem}s", "verdicts", "Each claim about DR units, with its computed verdict."),
        (f"{stem}_tests", "evidence", "The signed-rank tests behind each verdict."),
    ):
        catalogue.product(
            "write_table",
            name,
            f"papers.{module}:{function}",
            targets=("claims", f"{stem}s"),
            category=category,
            caption=caption,
            experiments=experiments,
            criteria=catalogue.config.settings.statistics.model_dump(),
        )
