"""Tests a family of paired comparisons together."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from identity_effects.analysis import wilcoxon
from identity_effects.analysis.criteria import fewest_trials
from identity_effects.analysis.intervals import Interval, Sample
from identity_effects.core.prose import counted

COLUMNS = [
    "comparison",
    *("n", "diverged", "mean", "estimate", "low", "high", "rank_biserial"),
    *("p", "p_holm", "margin", "p_equivalence", "p_equivalence_holm"),
    *("different", "equivalent", "warning"),
]
INTERVAL = ["mean_low", "mean_high"]


@dataclass(frozen=True)
class Comparison:
    label: str
    differences: np.ndarray
    """One per trial; NaN where a trial diverged."""
    margin: float
    """Differences within ± this count as none."""
    unit: str = "trial"
    bounds: Interval | None = None
    """Of a difference."""
    warning: str = ""


def judge_family(comparisons: Sequence[Comparison], alpha: float) -> list[dict[str, Any]]:
    """A row each: Holm-corrected rank tests, and the mean's simultaneous `INTERVAL`."""
    rows = [_test(comparison, alpha, len(comparisons)) for comparison in comparisons]
    for raw, outcome in (("p", "different"), ("p_equivalence", "equivalent")):
        for row, adjusted in zip(rows, holm([row[raw] for row in rows]), strict=True):
            row |= {f"{raw}_holm": adjusted, outcome: bool(adjusted <= alpha)}
    for row, comparison in zip(rows, comparisons, strict=True):
        # The rank test bounds a centre that a minority of far-off trials does not move.
        sample = Sample.of(comparison.differences, len(rows), alpha)
        row["equivalent"] &= sample.allowing_for_unmet(comparison.bounds).within(row["margin"])
    return rows


def _test(comparison: Comparison, alpha: float, family_size: int) -> dict[str, Any]:
    values = np.asarray(comparison.differences, dtype=float)
    differences = values[np.isfinite(values)]
    diverged = len(values) - len(differences)
    warnings = [f"{diverged} diverged {comparison.unit}s are left out"] if diverged else []
    row: dict[str, Any] = {"n": 0, "mean": np.nan, "p": 1.0, "p_equivalence": 1.0}
    if differences.size:
        row = vars(wilcoxon.summarise(differences, 1 - alpha)) | {
            "p": wilcoxon.signed_rank(differences),
            "p_equivalence": wilcoxon.equivalence(differences, comparison.margin),
        }
    if len(values) < fewest_trials(family_size, alpha):
        few = counted(len(values), comparison.unit)
        warnings.append(f"{few} cannot reach significance in a family of {family_size}")
    sample = Sample.of(differences, family_size, alpha)
    low, high = sample.cut_to(comparison.bounds, sample.interval())
    return row | {
        "comparison": comparison.label,
        "margin": comparison.margin,
        "diverged": diverged,
        "warning": "; ".join(filter(None, [*warnings, comparison.warning])),
        "mean_low": low,
        "mean_high": high,
    }


def holm(p_values: ArrayLike) -> np.ndarray:
    """Adjusted p-values in the order given: reject where one is at most the family's level."""
    p = np.asarray(p_values, dtype=float)
    if p.ndim != 1 or not np.all((p >= 0) & (p <= 1)):
        raise ValueError("p-values must be a flat list of numbers from 0 to 1.")
    order = np.argsort(p)
    remaining = np.arange(len(p), 0, -1)
    adjusted = np.empty_like(p)
    adjusted[order] = np.maximum.accumulate(p[order] * remaining)
    return np.minimum(adjusted, 1.0)
