"""Claims that the theorems make, or that the paper makes beyond them, tested over trials."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from identity_effects.analysis.claims import Claim, evidence_table, verdict_table
from identity_effects.analysis.families import Comparison
from identity_effects.files.results import Results
from identity_effects.foundation.cell_names import describe
from identity_effects.reporting.tables import Table
from identity_effects.theory.cells import cells_with

# No sample shows a gap to lie within this, so such a claim stands only until it is contradicted.
EXACTLY = 1e-9
_RULE = (
    "“No gap at all” is contradicted by any significant gap, however small, and cannot be "
    "supported by a sample. A gap can be significant and still lie within the margin. "
)


def verdicts(inputs: Mapping[str, Path], criteria: dict[str, Any]) -> Table:
    table = verdict_table(claims(inputs, criteria["rating_margin"]), criteria["alpha"])
    return Table(table.data, _RULE + table.caption, table.shown)


def evidence(inputs: Mapping[str, Path], criteria: dict[str, Any]) -> Table:
    return evidence_table(claims(inputs, criteria["rating_margin"]), criteria["alpha"])


def claims(inputs: Mapping[str, Path], margin: float) -> list[Claim]:
    def cells(experiment: str, *encodings: str, **learner: Any) -> list[tuple[Results, dict]]:
        if experiment not in inputs:
            return []
        results = Results(inputs[experiment])
        return [(results, cell["levels"]) for cell in cells_with(results, encodings, **learner)]

    subjects = {
        "haar_adam_feedforward": ("Feedforward, Haar codes, Adam", cells("theory_adam", "haar")),
        "one_hot_adam_feedforward": (
            "Feedforward, one-hot codes, Adam (Theorem 6)",
            cells("theory_adam", "one-hot"),
        ),
        "haar_adam_lstm": (
            "The paper's LSTM, Haar codes, Adam",
            cells("theory_codes", "haar", kind="lstm"),
        ),
        "one_hot_adam_lstm": (
            "The paper's LSTM, one-hot codes, Adam",
            cells("theory_codes", "one-hot", kind="lstm"),
        ),
        "any_scale_sgd_lstm": (
            "LSTM, SGD, every tested input scale (Theorem 5 as printed)",
            cells("theory_scale_sgd"),
        ),
        "any_scale_adam_lstm": (
            "LSTM, Adam, every tested input scale",
            cells("theory_scale", kind="lstm"),
        ),
        "any_scale_feedforward": (
            "Feedforward, SGD, every tested input scale (Theorem 4)",
            cells("theory_scale", kind="feedforward"),
        ),
        "adversarial_feedforward": (
            "Feedforward, SGD, (α, α) against (α, β) (Theorem 4)",
            cells("theory_codes", "adversarial", kind="feedforward"),
        ),
    }
    readings = (
        ("no_gap", "no gap at all", EXACTLY),
        ("small_gap", f"gap within ±{margin}", margin),
    )
    found = [
        Claim(
            f"{name}_{reading}",
            f"{subject}: {statement}",
            "equivalent",
            "gap",
            [
                Comparison(describe(levels) or own.name, own.measure("gap", **levels), within)
                for own, levels in chosen
            ],
        )
        for name, (subject, chosen) in subjects.items()
        for reading, statement, within in readings
    ]
    mirrored = [
        Comparison(
            f"{first} − {second} {describe(levels)}",
            own.rating(first, **levels) - own.rating(second, **levels),
            margin,
        )
        for own, levels in cells("theory_scale_sgd")
        for first, second in (("YY", "ZZ"), ("YZ", "ZY"))
    ]
    statement = f"LSTM, SGD: YY within ±{margin} of ZZ, and YZ of ZY (Theorem 5 corrected)"
    return [*found, Claim("both_positions_lstm", statement, "equivalent", "rating", mirrored)]
