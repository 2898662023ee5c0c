"""The empirical claims of Brugiapaglia, Liu and Tupper, as paired comparisons."""

from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from identity_effects.analysis.claims import Claim, evidence_table, verdict_table
from identity_effects.analysis.criteria import Criteria
from identity_effects.analysis.families import Comparison, difference
from identity_effects.files.results import Results
from identity_effects.foundation.cell_names import describe
from identity_effects.reporting.tables import Table

LEARNERS = {"feedforward": "Feedforward", "lstm": "LSTM"}
DEPTHS = (1, 2, 3)
ORTHOGONAL = ("one-hot", "haar")
# "Handled" is read as: X'X' is rated at least this far above X'Y'.
HANDLED_GAP = 0.8
Cell = tuple[str, str, int]
"""Experiment, encoding and depth."""


def verdicts(inputs: Mapping[str, Path], criteria: dict[str, Any]) -> Table:
    return verdict_table(claims(inputs, Criteria(**criteria)), criteria["alpha"])


def evidence(inputs: Mapping[str, Path], criteria: dict[str, Any]) -> Table:
    return evidence_table(claims(inputs, Criteria(**criteria)), criteria["alpha"])


def claims(inputs: Mapping[str, Path], criteria: Criteria) -> list[Claim]:
    cells = _Cells({name: Results(folder) for name, folder in inputs.items()}, criteria)
    return [
        claim
        for group in (_alphabet_claims, _digit_claims)
        for learner in LEARNERS
        for claim in group(cells, learner)
    ]


class _Cells:
    """Makes comparisons, and skips those of cells that the configuration leaves out."""

    def __init__(self, experiments: Mapping[str, Results], criteria: Criteria) -> None:
        self._experiments = experiments
        self._margins = {"gap": criteria.rating_margin, "test_loss": criteria.loss_margin}

    def gaps(self, cells: list[Cell]) -> list[Comparison]:
        return [
            Comparison(_name(cell), self._measure("gap", cell), self._margins["gap"])
            for cell in filter(self._exists, cells)
        ]

    def contrasts(self, measure: str, pairs: list[tuple[Cell, Cell]]) -> list[Comparison]:
        return [
            Comparison(
                f"({_name(first)}) − ({_name(second)})",
                difference(self._measure(measure, first), self._measure(measure, second)),
                self._margins[measure],
            )
            for first, second in pairs
            if self._exists(first) and self._exists(second)
        ]

    def new_images(self, cells: list[Cell]) -> list[Comparison]:
        comparisons = []
        for cell in filter(self._exists, cells):
            results, levels = self._find(cell)
            gap = results.rating("X'X'", **levels) - results.rating("X'Y'", **levels)
            comparisons.append(Comparison(_name(cell), gap - HANDLED_GAP, self._margins["gap"]))
        return comparisons

    def _find(self, cell: Cell) -> tuple[Results, dict[str, Any]]:
        return self._experiments[cell[0]], {"encoding": cell[1], "depth": cell[2]}

    def _exists(self, cell: Cell) -> bool:
        if cell[0] not in self._experiments:
            return False
        results, levels = self._find(cell)
        return all(level in results.levels(setting) for setting, level in levels.items())

    def _measure(self, measure: str, cell: Cell) -> Any:
        results, levels = self._find(cell)
        return results.measure(measure, **levels)


def _name(cell: Cell) -> str:
    scenario = {"jamais": "jamais vu, ", "deja": "déjà vu, "}.get(cell[0].partition("_")[0], "")
    return scenario + describe({"encoding": cell[1], "depth": cell[2]})


def _alphabet_claims(cells: _Cells, learner: str) -> Iterator[Claim]:
    name, who = f"alphabet_{learner}", LEARNERS[learner]
    yield Claim(
        f"orthogonal_codes_fail_{learner}",
        f"{who}: with one-hot and Haar codes, YY cannot be told from YZ",
        "equivalent",
        "gap",
        cells.gaps([(name, code, depth) for code in ORTHOGONAL for depth in DEPTHS]),
    )
    yield Claim(
        f"distributed_codes_generalise_{learner}",
        f"{who}: distributed codes partly generalise",
        "positive",
        "gap",
        cells.gaps([(name, "distributed", depth) for depth in DEPTHS]),
    )
    # For the LSTM the paper claims this at depth 1 alone.
    depths, subject = (DEPTHS, who) if learner == "feedforward" else ((1,), f"{who} of depth 1")
    pairs = [((name, code, d), (name, "distributed", d)) for code in ORTHOGONAL for d in depths]
    yield Claim(
        f"distributed_codes_lower_loss_{learner}",
        f"{subject}: distributed codes have the lower test loss",
        "positive",
        "loss saved",
        cells.contrasts("test_loss", pairs),
    )
    if learner == "lstm":
        pairs = [((name, "distributed", depth), (name, "distributed", 1)) for depth in DEPTHS[1:]]
        yield Claim(
            "depth_hurts_lstm",
            "LSTM: depth hurts with distributed codes",
            "positive",
            "loss added",
            cells.contrasts("test_loss", pairs),
        )


def _digit_claims(cells: _Cells, learner: str) -> Iterator[Claim]:
    jamais, deja, who = f"jamais_vu_{learner}", f"deja_vu_{learner}", LEARNERS[learner]
    pairs = [((jamais, "cnn-1", depth), (jamais, "cnn-12", depth)) for depth in DEPTHS]
    yield Claim(
        f"undertrained_cnn_widens_gap_{learner}",
        f"{who}: an undertrained CNN helps to tell 88 from 89",
        "positive",
        "gap gained",
        cells.contrasts("gap", pairs),
    )
    yield Claim(
        f"undertrained_cnn_lowers_loss_{learner}",
        f"{who}: an undertrained CNN gives the lower test loss",
        "positive",
        "loss saved",
        cells.contrasts("test_loss", [(later, early) for early, later in pairs]),
    )
    for state, seen, unseen in (
        ("trained", "cnn-97", "cnn-12"),
        ("undertrained", "cnn-1", "cnn-1"),
    ):
        yield Claim(
            f"deja_vu_harder_{state}_{learner}",
            f"{who}: déjà vu is harder than jamais vu with the {state} CNN",
            "positive",
            "gap lost",
            cells.contrasts("gap", [((jamais, unseen, d), (deja, seen, d)) for d in DEPTHS]),
        )
    yield Claim(
        f"new_images_handled_{learner}",
        f"{who}: new images of known digits are handled",
        "positive",
        f"X'X' − X'Y' beyond {HANDLED_GAP}",
        cells.new_images([(jamais, code, d) for code in ("cnn-1", "cnn-12") for d in DEPTHS]),
    )
