"""Judges claims on stored results: a row for each claim, and one for each of its tests."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cache
from pkgutil import resolve_name
from string import Formatter
from typing import Any

import numpy as np
import pandas as pd

from identity_effects.analysis import verdicts
from identity_effects.analysis.claims import ALONE, Judgement, judge
from identity_effects.analysis.criteria import Criteria, in_words
from identity_effects.analysis.families import COLUMNS, INTERVAL
from identity_effects.analysis.readings import DID_NOT_FIT, judged_gap, unfitted_cells
from identity_effects.analysis.scales import is_of_training
from identity_effects.analysis.statements import MEASURES, RATING, Claim, Contrast, Place
from identity_effects.core.objectives import PREDICTIONS, EverySymbol
from identity_effects.core.prose import listed
from identity_effects.core.registry import by_encoding
from identity_effects.store.results import Results

_FOR = (verdicts.SUPPORTED, verdicts.HOLDS_IN_MOST)
_AGAINST = (verdicts.CONTRADICTED, verdicts.FAILS_IN_MOST, verdicts.NOT_REPRODUCED)
_LOCATIONS = ["mean", "estimate", "low", "high", *INTERVAL, *ALONE]


class ReasonFormatter(Formatter):
    """A number that rounds to zero loses its minus sign, as in the tables."""

    def format_field(self, value: Any, format_spec: str) -> str:
        text = format(value, format_spec)
        if isinstance(value, str) or text != format(-0.0, format_spec):
            return text
        return format(0.0, format_spec)


def measure_by_cell(results: Results, measure: str) -> np.ndarray:
    """(cells, trials), of a column of measures.csv or of a paper's `module:function`."""
    if ":" in measure:
        return resolve_name(f"identity_effects.{measure}")(results)
    return results.by_cell(measure)


class Evidence:
    def __init__(self, experiments: Mapping[str, Results], criteria: Criteria) -> None:
        self._experiments = experiments
        self._unfitted = cache(lambda name: unfitted_cells(experiments[name], criteria))
        self._by_cell = cache(lambda name, measure: measure_by_cell(experiments[name], measure))

    def weigh(self, claims: Iterable[Claim]) -> tuple[pd.DataFrame, pd.DataFrame]:
        """The claims and their tests."""
        rows, tests = [], []
        for claim in claims:
            # On every side, or a difference between two measures would pass for an effect.
            measured = claim.model_copy(update={"measure": "gap"} if self._by_gap(claim) else {})
            differences = [self._differences(measured, test) for test in claim.contrasts]
            judged = judge(claim, differences, self._unfitted_tests(claim))
            rows.append(self._row(claim, judged))
            for test in judged.tests:
                as_measured = {name: test.get(name, np.nan) + claim.value for name in _LOCATIONS}
                tests.append({"claim": claim.name, "level": claim.alpha} | test | as_measured)
        columns = ["claim", *COLUMNS, "verdict", "level", *INTERVAL, *ALONE]
        return pd.DataFrame(rows), pd.DataFrame(tests, columns=columns)

    def _unfitted_tests(self, claim: Claim) -> set[int]:
        """None for a measure of training, or a paper's function: they may be about that failure."""
        if is_of_training(claim.measure) or ":" in claim.measure:
            return set()
        return {
            position
            for position, test in enumerate(claim.contrasts)
            if any(self._unfitted(name)[index] for name, index in (*test.cells, *test.against))
        }

    def _by_gap(self, claim: Claim) -> list[str]:
        """The experiments for whose sake `gap` stands in for the claim's measure."""
        names = claim.experiments if claim.measure == "held_out_gap" else []
        return [name for name in names if judged_gap(self._experiments[name]) == "gap"]

    def _values(
        self, cells: Sequence[Place], measure: str, probes: Sequence[str] = ()
    ) -> np.ndarray:
        """By trial, over those that all the cells have."""
        if probes:
            rated = (self._experiments[name].ratings_by_cell[index] for name, index in cells)
            rows = [ratings[probe] for ratings, probe in zip(rated, probes, strict=True)]
        else:
            rows = [self._by_cell(name, measure)[index] for name, index in cells]
        trials = min(map(len, rows))
        return np.mean([row[:trials] for row in rows], axis=0)

    def _differences(self, claim: Claim, contrast: Contrast) -> np.ndarray:
        """By trial, or by the claim's unit, without the trials that diverged."""
        if not claim.unit:
            return self._by_trial(claim, contrast)
        return np.array([pd.Series(self._by_trial(claim, unit)).mean() for unit in contrast.units])

    def _by_trial(self, claim: Claim, contrast: Contrast) -> np.ndarray:
        values = self._values(contrast.cells, claim.measure, contrast.probes)
        if not contrast.against:
            return values - claim.value
        others = self._values(contrast.against, claim.measure, contrast.probes_against)
        return values[: len(others)] - others[: len(values)]

    def _row(self, claim: Claim, judged: Judgement) -> dict[str, Any]:
        means = pd.Series([test["mean"] for test in judged.tests], dtype=float) + claim.value
        return {
            "claim": claim.name,
            "statement": claim.statement,
            "verdict": judged.verdict,
            "tests": len(judged.tests),
            "supported": judged.count(*_FOR),
            "contradicted": judged.count(*_AGAINST),
            "inconclusive": judged.count(verdicts.INCONCLUSIVE, DID_NOT_FIT),
            "measure": _effect(claim, "gap" if self._by_gap(claim) else claim.measure),
            "smallest_mean": means.min(),
            "largest_mean": means.max(),
            "warning": "; ".join(dict.fromkeys(self._warnings(claim, judged))),
            "level": claim.alpha,
            "small": judged.count(verdicts.SMALL),
            "trials_needed": judged.trials_needed,
            "place": claim.place,
            "ranges_over": self._scope(claim),
            "ours": claim.ours,
            "reason": " ".join(self._reasons(claim, judged)),
            "unit": claim.unit or "trial",
            "claimed": _claimed(claim),
        }

    def _warnings(self, claim: Claim, judged: Judgement) -> Iterator[str]:
        if claim.contrasts and claim.not_run:
            yield f"not run for {listed(claim.not_run)}"
        cells = _places(claim)
        if by_gap := self._by_gap(claim):
            yield f"trials of {', '.join(by_gap)} have no `held_out_gap`, so `gap` stands in"
        if not by_gap and claim.measure != RATING and (lacking := self._lacking(claim)):
            yield f"trials of {', '.join(lacking)} have no `{claim.measure}`, and are left out"
        else:
            notes = (note for test in judged.tests for note in test["warning"].split("; ") if note)
            needs_no_correction = judged.verdict in _FOR
            yield from (n for n in notes if not (needs_no_correction and "cannot reach" in n))
        units = (unit for contrast in claim.contrasts for unit in contrast.units)
        if lost := sum(np.isnan(self._by_trial(claim, unit)).sum() for unit in units if not by_gap):
            yield f"{lost} trials are left out of their {claim.unit}'s mean"
        objectives = {self._experiments[name].cells[at].get("objective") for name, at in cells}
        if objectives & (PREDICTIONS - {EverySymbol.name}):
            if claim.measure.endswith("gap"):
                yield "a prediction's gap is small however much was learned, so use `test_auc`"
            if claim.measure == RATING:
                yield "ratings of predicted vectors lie close together, so mind `smallest_effect`"
        if unfitted := sum(self._unfitted(name)[index] for name, index in cells):
            yield f"{unfitted} of {len(cells)} cells did not fit"
        real = [
            test["comparison"]
            for test in judged.tests
            if test["different"] or test["mean_low"] > 0 or test["mean_high"] < 0
        ]
        if real and claim.expects == "equals":
            yield f"a real difference at {' and at '.join(real)}"

    def _lacking(self, claim: Claim) -> list[str]:
        """The experiments with a trial that did not diverge, and yet lacks the measure."""
        found = {
            name
            for name, index in _places(claim)
            if np.isnan(self._by_cell(name, claim.measure)[index]).sum()
            > np.isnan(self._by_cell(name, "diverged")[index]).sum()
        }
        return sorted(found)

    def _scope(self, claim: Claim) -> str:
        """What is drawn anew in each trial is all that a verdict speaks for."""
        if not claim.contrasts:
            return ""
        cells = [self._experiments[name].cells[index] for name, index in _places(claim)]
        trials = sorted({self._experiments[name].trials for name in claim.experiments})
        encodings = by_encoding(cells).items()
        return (
            f"{' or '.join(map(str, trials))} trials of {len(cells)} cell{'s' * (len(cells) > 1)}"
            + "".join(sorted({kind.scope(found, claim.unit) for kind, found in encodings}))
        )

    def _reasons(self, claim: Claim, judged: Judgement) -> Iterator[str]:
        """Each with the numbers of the test that fails furthest in its direction."""
        failing = [
            (test["mean"], contrast)
            for test, contrast in zip(judged.tests, claim.contrasts, strict=True)
            if test["verdict"] in _AGAINST
        ]
        for direction, reason in claim.reasons.items():
            sign = 1 if direction == "higher" else -1
            failed = [(sign * mean, contrast) for mean, contrast in failing if sign * mean > 0]
            if failed:
                size, worst = max(failed, key=lambda failure: failure[0])
                means = {
                    name: pd.Series(self._values(worst.cells, name)).mean() for name in MEASURES
                }
                means["held_out_gap"] = means["gap" if self._by_gap(claim) else "held_out_gap"]
                yield ReasonFormatter().format(reason, cell=worst.cell, difference=size, **means)


def _places(claim: Claim) -> set[Place]:
    return {place for test in claim.contrasts for place in (*test.cells, *test.against)}


def _effect(claim: Claim, measure: str) -> str:
    return in_words(measure) + f" minus that with {claim.compared_with}" * bool(claim.compared_with)


def _claimed(claim: Claim) -> str:
    """What the effect has to be."""
    within = f"within {claim.margin:g} of {claim.value:g}"
    if claim.expects == "equals":
        return f"{within}, with no real difference (one over {claim.smallest_effect:g} refutes it)"
    if claim.expects == "near":
        return within
    [threshold] = claim.thresholds
    return f"{claim.expects} {threshold:g}".replace("-", "−")
