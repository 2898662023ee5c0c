"""The figures and tables of Brugiapaglia, Liu and Tupper's paper."""

from functools import partial

from identity_effects.planning.images import Encoder
from identity_effects.planning.products import Catalogue

CATEGORY = "Identity effects (Brugiapaglia, Liu and Tupper)"
DIAGRAM_EPOCH = 1
# Each experiment's title, and the stem and target of its rating figure and its loss figure.
_FIGURES = {
    "alphabet_feedforward": ("Alphabet, feedforward", "fig01_alphabet", 1, "fig02_alphabet", 2),
    "alphabet_lstm": ("Alphabet, LSTM", "fig03_alphabet", 3, "fig04_alphabet", 4),
    "jamais_vu_feedforward": (
        "Jamais vu digits, feedforward",
        "fig07_digits",
        7,
        "fig08_digits",
        8,
    ),
    "jamais_vu_lstm": ("Jamais vu digits, LSTM", "fig09_digits", 9, "fig10_digits", 10),
    "deja_vu_feedforward": ("Déjà vu digits, feedforward", "deja_vu", 7, "deja_vu", 8),
    "deja_vu_lstm": ("Déjà vu digits, LSTM", "deja_vu", 9, "deja_vu", 10),
}
EXPERIMENTS = tuple(_FIGURES)


def add_products(catalogue: Catalogue) -> None:
    _add_experiment_figures(catalogue)
    _add_cnn_figures(catalogue)
    present = tuple(name for name in EXPERIMENTS if name in catalogue.collected)
    table = partial(catalogue.product, "write_table", category=CATEGORY, experiments=present)
    criteria = catalogue.config.settings.statistics.model_dump()
    table(
        "identity_claims",
        "papers.identity_claims:verdicts",
        targets=("claims",),
        caption="Each empirical claim of the paper, with its computed verdict.",
        criteria=criteria,
    )
    table(
        "identity_claim_tests",
        "papers.identity_claims:evidence",
        targets=("claims",),
        caption="The signed-rank tests behind each verdict.",
        criteria=criteria,
    )
    table(
        "identity_agreement",
        "papers.published_ratings:agreement_table",
        targets=("agreement",),
        caption="Every published bar beside ours, and whether the two agree.",
    )
    catalogue.product(
        "draw_figure",
        "agreement_with_published_ratings",
        "reporting.plots.agreement:draw",
        targets=("agreement",),
        category=CATEGORY,
        caption="Our mean rating against the published one, for every bar.",
        experiments=present,
    )


def _add_experiment_figures(catalogue: Catalogue) -> None:
    for name, (title, rating_stem, rating_number, loss_stem, loss_number) in _FIGURES.items():
        learner = name.rpartition("_")[2]
        target = "deja_vu_figure" if name.startswith("deja_vu") else "figure"
        figure = partial(catalogue.product, "draw_figure", category=CATEGORY, experiments=(name,))
        figure(
            f"{rating_stem}_{learner}_ratings",
            "reporting.plots.paper_ratings:draw",
            targets=(f"{target}_{rating_number}",),
            caption=f"{title}: each probe's rating after training. Bars are means, dots single "
            "trials, and diamonds the published means.",
            title=title,
        )
        figure(
            f"{loss_stem}_{learner}_loss",
            "reporting.plots.losses:draw",
            targets=(f"{target}_{loss_number}",),
            caption=f"{title}: the test loss during training, as mean and SD over the trials.",
            title=title,
        )


def _add_cnn_figures(catalogue: Catalogue) -> None:
    images, epochs = catalogue.images, catalogue.config.settings.cnn.epochs
    softmax = images.softmax(Encoder(), DIAGRAM_EPOCH)
    catalogue.product(
        "draw_figure",
        "fig05_digits_model",
        "reporting.plots.model_diagram:draw",
        targets=("figure_5",),
        category=CATEGORY,
        caption="The model for pairs of digits, drawn with MNIST test images and their encodings.",
        reads={
            "mnist": (images.mnist, images.mnist.name),
            "softmax": (softmax, softmax.outputs[1]),
        },
        epoch=DIAGRAM_EPOCH,
    )
    run = images.snapshots[Encoder(), epochs]
    used = {
        cell.encoding.epoch
        for name in EXPERIMENTS
        if name in catalogue.config.experiments
        for cell in catalogue.config.experiments[name].cells
        if getattr(cell.encoding, "kind", None) == "cnn"
    }
    reads = {"snapshot": (run, run.outputs[0])}
    catalogue.product(
        "draw_figure",
        "fig06_cnn_loss",
        "reporting.plots.cnn_history:draw",
        targets=("figure_6",),
        category=CATEGORY,
        caption="The CNN's losses, with the snapshots in use and this run's own minima.",
        reads=reads,
        snapshots=sorted(epoch for epoch in used if epoch <= epochs),
    )
    catalogue.product(
        "write_table",
        "cnn_history",
        "papers.cnn_history:table",
        targets=("figure_6",),
        category=CATEGORY,
        caption="The CNN's losses and accuracies after each epoch.",
        reads=reads,
    )
