"""Verdicts on claims. A claim is one family of tests, each judged by the interval of its mean."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from identity_effects.analysis.families import Comparison, judge_family
from identity_effects.analysis.intervals import (
    Interval,
    Sample,
    Shown,
    above,
    below,
    bounds_of,
    trials_to_settle,
)
from identity_effects.analysis.readings import DID_NOT_FIT
from identity_effects.analysis.statements import Claim
from identity_effects.analysis.verdicts import (
    CONTRADICTED,
    FAILS_IN_MOST,
    HOLDS_IN_MOST,
    INCONCLUSIVE,
    MIXED,
    NOT_REPRODUCED,
    NOT_RUN,
    SMALL,
    SUPPORTED,
    UNSETTLED,
)

ALONE = ["alone_low", "alone_high"]


@dataclass(frozen=True)
class Judgement:
    verdict: str
    tests: list[dict[str, Any]]
    """The rows of `judge_family`, each with its verdict and the interval `ALONE`."""
    trials_needed: float = float("nan")
    """About how many would settle the mean."""

    def count(self, *verdicts: str) -> int:
        return sum(test["verdict"] in verdicts for test in self.tests)


def judge(
    claim: Claim, differences: Sequence[np.ndarray], unfitted: Collection[int] = ()
) -> Judgement:
    """`differences` has, by contrast and trial, the measure minus what it is compared with.

    `unfitted` has the positions of the contrasts with a cell that did not fit.
    """
    if not claim.contrasts:
        return Judgement(NOT_RUN, [])
    comparisons = [
        Comparison(contrast.label, values, claim.margin, claim.unit or "trial", _bounds(claim))
        for contrast, values in zip(claim.contrasts, differences, strict=True)
    ]
    tests = judge_family(comparisons, claim.alpha)
    samples = [Sample.of(values, len(tests), claim.alpha) for values in differences]
    real = [test["different"] for test in tests]
    verdict, by_test = verdicts(claim, samples, real, unfitted)
    for test, sample, outcome in zip(tests, samples, by_test, strict=True):
        alone = sample.alone().allowing_for_unmet(_for_support(claim))
        test |= zip(ALONE, sample.cut_to(_bounds(claim), alone), strict=True)
        test["verdict"] = _worded(claim, outcome)
    if verdict not in UNSETTLED or unfitted or claim.not_run:
        return Judgement(_worded(claim, verdict), tests)
    needed = trials_to_settle(
        min(map(len, differences)),
        min(sample.n for sample in samples),
        lambda n: verdicts(claim, samples, real, planned=n)[0] not in UNSETTLED,
    )
    return Judgement(_worded(claim, verdict), tests, needed)


def verdicts(
    claim: Claim,
    samples: Sequence[Sample],
    real: Sequence[bool],
    unfitted: Collection[int] = (),
    planned: int | None = None,
) -> tuple[str, list[str]]:
    """The claim's, and each test's. `real` says where the rank test finds a difference.

    What needs all the tests takes each alone (intersection-union). What needs any one of them takes
    it corrected for their number.
    """
    found, holds_somewhere, all_small, bounds = [], False, True, _bounds(claim)
    margin = Interval(-claim.margin, claim.margin)
    # Against a threshold the measure is on one side or the other, however close.
    has_small = claim.expects == "equals" or claim.smallest_effect > 0
    for index, (sample, differs) in enumerate(zip(samples, real, strict=True)):
        alone, together = sample.alone(), sample.corrected()
        differs |= together.interval(planned).beyond(0)
        small = has_small and alone.shown_in(margin, bounds, planned) == Shown.OF_THE_MEAN
        all_small &= small
        if fails := _fails(claim, together, planned):
            found.append(CONTRADICTED if fails == Shown.OF_THE_MEAN else FAILS_IN_MOST)
        elif index in unfitted:
            found.append(DID_NOT_FIT)
        elif holds := _holds(claim, alone, differs, planned):
            found.append(SUPPORTED if holds == Shown.OF_THE_MEAN else HOLDS_IN_MOST)
            holds_somewhere |= bool(_holds(claim, together, differs, planned))
        else:
            found.append(SMALL if small else INCONCLUSIVE)
    for against in (CONTRADICTED, FAILS_IN_MOST):
        if against in found:
            return MIXED if holds_somewhere else against, found
    if unfitted or claim.not_run:
        return INCONCLUSIVE, found
    if set(found) <= {SUPPORTED, HOLDS_IN_MOST}:
        return HOLDS_IN_MOST if HOLDS_IN_MOST in found else SUPPORTED, found
    return SMALL if all_small else INCONCLUSIVE, found


def _holds(claim: Claim, sample: Sample, differs: bool, planned: int | None) -> Shown:
    if claim.expects == "equals" and differs:
        return Shown.NOT
    return sample.shown_in(Interval(*claim.region), _for_support(claim), planned)


def _fails(claim: Claim, sample: Sample, planned: int | None) -> Shown:
    size = claim.margin if claim.expects == "near" else claim.smallest_effect
    sides = {"above": [below(0)], "below": [above(0)]}
    regions = sides.get(claim.expects, [below(-size), above(size)])
    bounds = _bounds(claim) if claim.value or claim.expects == "near" else None
    return max(sample.shown_in(region, bounds, planned) for region in regions)


def _for_support(claim: Claim) -> Interval | None:
    """A verdict on a size allows for unmet trials. One on a direction, from 0 or from other cells,
    does not: without an effect, trials fall on either side alike, and Student's interval holds."""
    return _bounds(claim) if claim.value or claim.expects in ("near", "equals") else None


def _bounds(claim: Claim) -> Interval | None:
    is_paired = any(contrast.against for contrast in claim.contrasts)
    return bounds_of(claim.measure, None if is_paired else claim.value)


def _worded(claim: Claim, verdict: str) -> str:
    return NOT_REPRODUCED if claim.assumed and verdict in (CONTRADICTED, FAILS_IN_MOST) else verdict
