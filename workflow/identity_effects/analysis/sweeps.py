"""The tests that every experiment gets. Its grid of cells may be ragged.

One family is: every cell's gap against 0; the levels of one setting, for a gap or the held-out
accuracy, averaged over the other settings or at one combination of them; or all pairs of a list's
conditions in one cell. Only cells that are otherwise alike are compared.

An average leaves out a cell that did not fit, with its partner, and a combination in which every
trial diverged. Direct comparisons keep such a cell, with a warning.
"""

import itertools
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from identity_effects.analysis.criteria import Criteria, in_words
from identity_effects.analysis.families import COLUMNS, INTERVAL, Comparison, judge_family
from identity_effects.analysis.intervals import bounds_of
from identity_effects.analysis.readings import judged_gap, unfitted_cells
from identity_effects.core.prose import describe
from identity_effects.store.results import Results

# A longer sweep compares neighbours only: all its pairs would drown in the correction.
_ALL_PAIRS_UP_TO = 5
_DOES_NOT_APPLY = ""
EVERY_COMBINATION_UP_TO = 250
"""With more cells, levels are compared only on average over the other settings."""
_Pairs = dict[str, tuple[list[int], list[int]]]
"""The cells at two levels, by the other settings' levels."""


def run_tests(results: Results, criteria: Criteria) -> pd.DataFrame:
    rows = [
        {"family": family.replace("_", " ") + where, "main_effect_of": setting, "measure": measure}
        | row
        for measure, family, where, setting, comparisons in _families(results, criteria)
        for row in judge_family(comparisons, criteria.alpha)
    ]
    if not results.measures["diverged"].any():
        unmeasured = {"diverged": 0, "warning": "not measured"}
        rows = [row if row["n"] else row | unmeasured for row in rows]
    return pd.DataFrame(rows, columns=["family", "main_effect_of", *COLUMNS, *INTERVAL, "measure"])


def _families(
    results: Results, criteria: Criteria
) -> Iterator[tuple[str, str, str, str, list[Comparison]]]:
    gaps = list(dict.fromkeys(["gap", judged_gap(results)]))
    for measure in gaps:
        cells = zip(results.cell_names, results.by_cell(measure), strict=True)
        margin, bounds = criteria.margin(measure), bounds_of(measure)
        comparisons = [Comparison(*cell, margin, bounds=bounds) for cell in cells]
        yield measure, f"{in_words(measure)} against 0", "", "", comparisons
    varied = [setting for setting in results.swept if len(results.levels(setting)) > 1]
    levels = [{name: cell["levels"][name] for name in varied} for cell in results.cells]
    unfitted = {index for index, failed in enumerate(unfitted_cells(results, criteria)) if failed}
    is_small = len(levels) <= EVERY_COMBINATION_UP_TO
    for setting in varied:
        contrasts = _contrasts(levels, setting)
        for measure in (*gaps, "test_accuracy") if contrasts else ():
            family, values = f"{in_words(measure)} by {setting}", results.by_cell(measure)
            overall, within = _comparisons(contrasts, values, unfitted, measure, criteria)
            yield measure, family, " over all cells" * (len(varied) > 1), setting, overall
            for context, comparisons in within.items() if is_small else ():
                where = f" at {context}" if context else " with cells that did not fit"
                yield measure, family, where, "", comparisons
    for name, ratings in conditions(results).items() if is_small else ():
        comparisons = [
            _difference("rating", criteria, f"{b} − {a}", ratings[b] - ratings[a])
            for a, b in itertools.combinations(ratings, 2)
        ]
        yield "rating", "rating by condition", f" at {name}" * bool(varied), "", comparisons


def conditions(results: Results) -> dict[str, dict[str, np.ndarray]]:
    """Of an experiment on users' lists: by the name of the cell, each probe's ratings."""
    if results.cells[0].get("task", {}).get("kind") != "stimuli":
        return {}
    return dict(zip(results.cell_names, results.ratings_by_cell, strict=True))


def _difference(
    measure: str, criteria: Criteria, label: str, values: np.ndarray, warning: str = ""
) -> Comparison:
    bounds = bounds_of(measure, minus=None)
    return Comparison(label, values, criteria.margin(measure), bounds=bounds, warning=warning)


def _comparisons(
    contrasts: Mapping[str, _Pairs],
    values: np.ndarray,
    unfitted: set[int],
    measure: str,
    criteria: Criteria,
) -> tuple[list[Comparison], dict[str, list[Comparison]]]:
    """Averaged over the other settings, in the cells that fit, and at each combination of them."""
    overall, within = [], defaultdict(list)
    compared = partial(_difference, measure, criteria)
    for label, pairs in contrasts.items():
        pooled = []
        for context, (a, b) in pairs.items():
            warning = "" if unfitted.isdisjoint(a + b) else "a cell did not fit"
            if context or warning:
                by_trial = values[b].mean(0) - values[a].mean(0)
                within[context].append(compared(label, by_trial, warning))
            first, second = ([cell for cell in side if cell not in unfitted] for side in (a, b))
            if first and second:
                pooled.append(values[second].mean(0) - values[first].mean(0))
        if pooled:
            # A combination in which every trial diverged would leave nothing of the others.
            kept = [by_trial for by_trial in pooled if np.isfinite(by_trial).any()]
            overall.append(compared(label, np.mean(kept or pooled, axis=0)))
    return overall, within


def _contrasts(levels: Sequence[Mapping[str, Any]], setting: str) -> dict[str, _Pairs]:
    cells: dict[Any, list[int]] = defaultdict(list)
    for index, cell in enumerate(levels):
        if cell[setting] != _DOES_NOT_APPLY:
            cells[cell[setting]].append(index)
    few = len(cells) <= _ALL_PAIRS_UP_TO
    pairs = itertools.combinations(cells, 2) if few else itertools.pairwise(cells)
    found = {f"{b} − {a}": _pairs(levels, setting, cells[a], cells[b]) for a, b in pairs}
    return {label: pairs for label, pairs in found.items() if pairs}


def _pairs(levels: Sequence[Mapping[str, Any]], setting: str, *sides: list[int]) -> _Pairs:
    """A side is averaged over the settings that are its own: those that the other side lacks, and
    those for which two kinds of learner were given no value in common."""

    def is_shared(name: str) -> bool:
        first, second = ({levels[index][name] for index in side} for side in sides)
        is_one_sided = setting == "kind" or {_DOES_NOT_APPLY} in (first, second)
        return name != setting and not (is_one_sided and first.isdisjoint(second))

    shared = list(filter(is_shared, levels[0]))
    pairs: _Pairs = defaultdict(lambda: ([], []))
    for position, side in enumerate(sides):
        for index in side:
            context = {
                name: level for name in shared if (level := levels[index][name]) != _DOES_NOT_APPLY
            }
            pairs[describe(context)][position].append(index)
    return {context: pair for context, pair in pairs.items() if all(pair)}
