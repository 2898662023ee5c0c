"""What a cell's network has learned, in a few words."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np

from identity_effects.analysis.criteria import Criteria, in_words
from identity_effects.analysis.intervals import (
    Interval,
    Sample,
    Shown,
    above,
    below,
    bounds_of,
    trials_to_settle,
)
from identity_effects.core.objectives import PREDICTIONS, Choice, Completion, Continuation
from identity_effects.store.results import Results

GENERALISES, PARTLY = "generalises", "partly generalises"
WRONG_THRESHOLD = "ranks correctly but at the wrong threshold"
DOES_NOT, PREFERS_ILL_FORMED = "does not generalise", "prefers the ill-formed"
DID_NOT_FIT, INCONCLUSIVE = "did not fit", "inconclusive"
ONLY_FAMILIAR = "too little is held out"
ONE_RULE = "one rule cannot be told from a position"
IN_MOST_TRIALS = " in most trials"
"""Ends a reading that the trials are too few to show of the mean."""
# Scores are put on the scale of a balanced yes or no, on which chance is 0.5.
_CHANCE, _HALFWAY = 0.5, 0.75
_USED = ("train_accuracy", "train_majority", "test_accuracy", "test_majority", "test_auc")


@dataclass(frozen=True)
class Reading:
    verdict: str
    gap: float
    interval: Interval
    """Of the gap."""
    rests_on: str
    """The name of the measure that decides the verdict."""
    mean: float
    low: float
    high: float
    """These three are of that measure."""
    trials_needed: float = float("nan")


def judged_gap(results: Results) -> str:
    """Trials of the first release have the gap of their first two held-out symbols only.

    They may stand beside new ones, and all that are compared must be measured alike.
    """
    lacking = np.isnan(results.by_cell("held_out_gap")) & ~np.isnan(results.by_cell("gap"))
    return "held_out_gap" if results.has("held_out_gap") and not lacking.any() else "gap"


def read_cells(results: Results, criteria: Criteria) -> list[Reading]:
    gaps, name = results.by_cell(judged_gap(results)), in_words(judged_gap(results))
    readings = [
        read_cell({"gap": gap, **measures}, objective, len(gaps), criteria, name)
        for gap, (measures, objective) in zip(gaps, _cells(results), strict=True)
    ]
    return [
        replace(reading, verdict=verdict, trials_needed=np.nan)
        if (verdict := _unreadable(cell))
        else reading
        for reading, cell in zip(readings, results.cells, strict=True)
    ]


def _unreadable(cell: Mapping[str, Any]) -> str | None:
    """Why no result on this cell's test could show that the rule was learned."""
    good, bad = cell.get("novel_probes", (True, True))
    if cell.get("objective") == Completion.name:
        return ONE_RULE if len(good) == 1 else None
    # All the well-formed test sequences were trained on, or all the ill-formed ones.
    return None if good and (bad or cell["objective"] == Choice.name) else ONLY_FAMILIAR


def unfitted_cells(results: Results, criteria: Criteria) -> list[bool]:
    return [_did_not_fit(*cell, criteria) for cell in _cells(results)]


def read_cell(
    measures: Mapping[str, np.ndarray],
    objective: str,
    cells: int,
    criteria: Criteria,
    gap_name: str,
) -> Reading:
    """`measures` has a value per trial. The experiment's cells are one family."""
    # Whether the nearest code is the right one says little about a prediction.
    by_rank = objective in PREDICTIONS - {Continuation.name}
    score = measures["test_auc"] if by_rank else _balanced(measures, "test")
    # A network that always says yes is perfect on a test set without a no.
    score = np.where((measures["test_majority"] == 1) & (not by_rank), np.nan, score)
    gap, accuracy, auc = (
        Sample.of(values, cells, criteria.alpha)
        for values in (measures["gap"], score, measures["test_auc"])
    )
    read = partial(reading_of, gap, accuracy, auc, criteria, by_rank=by_rank)
    (verdict, basis, interval), needed = read(), float("nan")
    if _did_not_fit(measures, objective, criteria):
        basis = Sample.of(measures["train_accuracy"], cells, criteria.alpha)
        verdict, name, interval = DID_NOT_FIT, "training accuracy", basis.interval()
    elif basis is gap:
        name = gap_name
    elif basis is auc or by_rank:
        name = "AUC"
    else:
        is_rescaled = not np.allclose(score, measures["test_accuracy"], equal_nan=True)
        name = "rescaled " * is_rescaled + "held-out accuracy"
    if verdict == INCONCLUSIVE:
        needed = trials_to_settle(len(score), gap.n, lambda n: _is_settled(read(n)[0]))
    elif not _is_settled(verdict):
        of_the_mean = verdict.removesuffix(IN_MOST_TRIALS)
        needed = trials_to_settle(len(score), gap.n, lambda n: read(n)[0] == of_the_mean)
    is_signed = name == gap_name or name.startswith("rescaled")
    low, high = max(interval.low, -1 if is_signed else 0), min(interval.high, 1)
    return Reading(verdict, gap.mean, gap.interval(), name, basis.mean, low, high, needed)


def _is_settled(verdict: str) -> bool:
    return verdict != INCONCLUSIVE and not verdict.endswith(IN_MOST_TRIALS)


def _cells(results: Results) -> list[tuple[dict[str, np.ndarray], str]]:
    columns = {name: results.by_cell(name) for name in _USED}
    return [
        ({name: column[index] for name, column in columns.items()}, cell.get("objective", "yes-no"))
        for index, cell in enumerate(results.cells)
    ]


def _did_not_fit(measures: Mapping[str, np.ndarray], objective: str, criteria: Criteria) -> bool:
    """An observation on the networks that were trained, so it needs no test."""
    fit = Sample.of(_balanced(measures, "train"), 1, criteria.alpha).mean
    return objective not in PREDICTIONS and fit <= _CHANCE + criteria.accuracy_margin


def _balanced(measures: Mapping[str, np.ndarray], split: str) -> np.ndarray:
    """Accuracy, rescaled so that the majority rate is 0.5 and a perfect score is 1."""
    majority = measures[f"{split}_majority"]
    known = majority[~np.isnan(majority)]  # trials of the first release have none
    majority = np.nan_to_num(majority, nan=known.mean() if known.size else _CHANCE)
    majority = np.where(majority < 1, majority, _CHANCE)  # with one class there is none to beat
    return 1 - _CHANCE * (1 - measures[f"{split}_accuracy"]) / (1 - majority)


def reading_of(
    gap: Sample,
    accuracy: Sample,
    auc: Sample,
    criteria: Criteria,
    planned: int | None = None,
    by_rank: bool = False,
) -> tuple[str, Sample, Interval]:
    """The reading, and what it rests on.

    `by_rank` is for a gap that may lie within the margin however much was learned.
    """
    margin = criteria.rating_margin

    def bounds(sample: Sample) -> Interval | None:
        return bounds_of("gap" if sample is gap else "test_accuracy")

    def shown(sample: Sample, region: Interval) -> Shown:
        return sample.shown_in(region, bounds(sample), planned)

    def reading(verdict: str, basis: Sample) -> tuple[str, Sample, Interval]:
        return verdict, basis, basis.allowing_for_unmet(bounds(basis), planned)

    has_gap = gap.shown_in(above(criteria.smallest_rating_effect), None, planned)
    rows = [
        (GENERALISES, accuracy, min(shown(accuracy, above(criteria.generalises_from)), has_gap)),
        (PARTLY, accuracy, shown(accuracy, above(_CHANCE + criteria.accuracy_margin))),
        (WRONG_THRESHOLD, auc, min(shown(auc, above(_HALFWAY)), shown(accuracy, below(_HALFWAY)))),
        (PARTLY, gap, shown(gap, above(margin))),
        (PREFERS_ILL_FORMED, gap, shown(gap, below(-margin))),
        (PREFERS_ILL_FORMED, auc, shown(auc, below(1 - _HALFWAY))),
    ]
    if first := next((verdict for verdict, _, how in rows if how), None):
        _, basis, how = max((row for row in rows if row[0] == first), key=lambda row: row[2])
        return reading(first + IN_MOST_TRIALS * (how == Shown.IN_MOST_TRIALS), basis)
    basis, middling = auc if by_rank else gap, Interval(1 - _HALFWAY, _HALFWAY)
    if not (how := shown(gap, Interval(-margin, margin))):
        return reading(INCONCLUSIVE, basis)
    how = min(how, shown(auc, middling)) if by_rank else how
    if not how or auc.mean > middling.high or auc.mean < middling.low:
        return reading(INCONCLUSIVE, auc)
    if accuracy.mean > _HALFWAY:
        return reading(INCONCLUSIVE, accuracy)
    return reading(DOES_NOT + IN_MOST_TRIALS * (how == Shown.IN_MOST_TRIALS), basis)
