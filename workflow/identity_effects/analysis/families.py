"""Tests a family of paired comparisons together."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass

import numpy as np
import pandas as pd

from identity_effects.analysis import wilcoxon
from identity_effects.analysis.holm import holm
from identity_effects.reporting.tables import number, p_value

COLUMNS = [
    "comparison",
    *("n", "diverged", "mean", "estimate", "low", "high", "rank_biserial"),
    *("p", "p_holm", "margin", "p_equivalence", "p_equivalence_holm"),
    *("different", "equivalent", "warning"),
]


@dataclass(frozen=True)
class Comparison:
    label: str
    differences: pd.Series
    """One per trial; NaN where a trial diverged."""
    margin: float
    """Differences within ± this count as none."""


def difference(first: pd.Series, second: pd.Series) -> pd.Series:
    """By trial, over the trials that both have."""
    first, second = first.align(second, join="inner")
    return first - second


def judge_family(comparisons: Sequence[Comparison], alpha: float) -> pd.DataFrame:
    """One row each, with a two-sided test and an equivalence test, both Holm-corrected."""
    rows = [_test(comparison, alpha, len(comparisons)) for comparison in comparisons]
    tests = pd.DataFrame(rows, columns=COLUMNS)
    for raw, outcome in (("p", "different"), ("p_equivalence", "equivalent")):
        tests[f"{raw}_holm"] = holm(tests[raw].to_numpy(float)) if rows else []
        tests[outcome] = tests[f"{raw}_holm"] <= alpha
    # The test bounds the centre of the ranks, which a minority of far-off trials does not move.
    tests["equivalent"] &= tests["mean"].abs() < tests["margin"]
    return tests


def for_readers(tests: pd.DataFrame) -> pd.DataFrame:
    """The columns of `judge_family` that a printed table has room for."""
    intervals = zip(tests["estimate"], tests["low"], tests["high"], strict=True)
    return pd.DataFrame(
        {
            "comparison": tests["comparison"],
            "n": tests["n"],
            "difference [interval]": [
                f"{number(middle)} [{number(low)}, {number(high)}]"
                for middle, low, high in intervals
            ],
            "rank-biserial r": [number(r, 2) for r in tests["rank_biserial"]],
            "p": tests["p_holm"].map(p_value),
            "p equivalence": tests["p_equivalence_holm"].map(p_value),
        }
    )


def _test(comparison: Comparison, alpha: float, family_size: int) -> dict[str, object]:
    finite = np.isfinite(comparison.differences.to_numpy(float))
    differences, diverged = comparison.differences[finite].to_numpy(float), int((~finite).sum())
    warnings = [f"{diverged} diverged trials are left out"] if diverged else []
    row: dict[str, object] = {"n": 0, "p": 1.0, "p_equivalence": 1.0}
    if differences.size:
        row = asdict(wilcoxon.summarise(differences, 1 - alpha)) | {
            "p": wilcoxon.signed_rank(differences),
            "p_equivalence": wilcoxon.equivalence(differences, comparison.margin),
        }
    if family_size * wilcoxon.smallest_p(len(finite)) > alpha:
        warnings.append(
            f"{len(finite)} trials cannot reach significance in a family of {family_size}"
        )
    return row | {
        "comparison": comparison.label,
        "margin": comparison.margin,
        "diverged": diverged,
        "warning": "; ".join(warnings),
    }
