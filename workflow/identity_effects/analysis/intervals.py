"""The confidence interval of a mean, on which every verdict rests."""

import math
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from enum import IntEnum
from functools import cache
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import bdtrc, betaincinv, stdtrit

from identity_effects.analysis.criteria import fewest_trials
from identity_effects.analysis.scales import scale_of

MOST_TRIALS = 10_000
_ROUND_NUMBERS = [
    *range(2, 10),
    *(step * 10**power for power in range(3) for step in (10, 12, 15, 20, 25, 30, 40, 50, 60, 80)),
    MOST_TRIALS,
]
# Standard errors by which a planned study must clear a threshold to have a power of 80%.
_FOR_POWER = 0.84
# What rounding leaves of equal values is no evidence of a difference.
_ROUNDING = 1e-12


class Interval(NamedTuple):
    low: float
    high: float

    def within(self, margin: float) -> bool:
        return -margin < self.low and self.high < margin

    def beyond(self, margin: float) -> bool:
        return self.low > margin or self.high < -margin

    def holds(self, other: "Interval") -> bool:
        return self.low < other.low and other.high < self.high


def above(value: float) -> Interval:
    return Interval(value, math.inf)


def below(value: float) -> Interval:
    return Interval(-math.inf, value)


class Shown(IntEnum):
    """How much the trials establish."""

    NOT = 0
    IN_MOST_TRIALS = 1
    OF_THE_MEAN = 2


@dataclass(frozen=True)
class Sample:
    """One value per trial, as one of a family of `tests` whose intervals all hold together."""

    n: int
    mean: float
    sd: float
    skewness: float
    tests: int
    alpha: float
    values: np.ndarray = field(repr=False, compare=False)

    @classmethod
    def of(cls, values: ArrayLike, tests: int, alpha: float) -> Self:
        """Without the trials that diverged."""
        kept = np.asarray(values, dtype=float)
        kept = kept[np.isfinite(kept)]
        if (n := len(kept)) < 2:
            return cls(n, float(kept[0]) if n else math.nan, 0.0, 0.0, tests, alpha, kept)
        mean = float(kept.sum() / n)
        deviations = kept - mean
        sd = math.sqrt(deviations @ deviations / (n - 1))
        skewness = float(((deviations / sd) ** 3).sum() / n) if sd > _ROUNDING else 0.0
        return cls(n, mean, sd, skewness, tests, alpha, kept)

    def alone(self) -> Self:
        """Without the correction for its family."""
        return replace(self, tests=1)

    def corrected(self) -> Self:
        """With the correction in its level, so that the allowance for unmet trials has it too."""
        return replace(self, tests=1, alpha=self.alpha / self.tests)

    def interval(self, planned: int | None = None) -> Interval:
        """Student's with Bonferroni's correction, lengthened on the side of the longer tail.

        The addition is the first Cornish-Fisher term of t, as in Johnson's modified test:
        g·(2t² + 1)/(6√n) standard errors for a skewness g. With `planned`, it is what so many
        trials would reach four times in five, if they are like these.
        """
        n = planned or self.n
        if not self.n or n < fewest_trials(self.tests, self.alpha):
            return Interval(-math.inf, math.inf)
        t = _critical_value(n, self.alpha / self.tests)
        tail = self.skewness * (2 * t**2 + 1) / (6 * math.sqrt(n))
        reach, error = t + _FOR_POWER * bool(planned), self.sd / math.sqrt(n)
        return Interval(
            self.mean - error * (reach + max(-tail, 0)) - _ROUNDING,
            self.mean + error * (reach + max(tail, 0)) + _ROUNDING,
        )

    def allowing_for_unmet(self, bounds: Interval | None, planned: int | None = None) -> Interval:
        """The interval, reaching at least as far as trials at the `bounds` could take the mean.

        n trials all miss a kind whose share is 1 − alpha^(1/n), about 3/n, with probability alpha,
        and meet a commoner kind too seldom. Without bounds, no n limits what such trials do.
        """
        low, high = interval = self.interval(planned)
        if bounds is None or math.isinf(low):
            return interval
        lowest, highest = (self._limit_towards(bound, planned) for bound in bounds)
        return Interval(min(low, lowest), max(high, highest))

    def cut_to(self, bounds: Interval | None, interval: Interval) -> Interval:
        """Without means that the measure cannot have. A trial beyond `bounds` disproves them."""
        if bounds is None or math.isinf(interval.low):
            return interval
        if (
            self.values.min() < bounds.low - _ROUNDING
            or self.values.max() > bounds.high + _ROUNDING
        ):
            return interval
        return Interval(max(interval.low, bounds.low), min(interval.high, bounds.high))

    def _limit_towards(self, bound: float, planned: int | None) -> float:
        """Takes all the spread to come from trials at `bound`, and the others to be alike.

        One such population has the sample's mean and variance. The share at the bound is raised to
        its Clopper-Pearson limit, which is exact where trials learn all or nothing.
        """
        n, distance = planned or self.n, bound - self.mean
        if abs(distance) < _ROUNDING:
            return bound
        variance = self.sd**2 * (self.n - 1) / self.n
        share, others = variance / (variance + distance**2), self.mean - variance / distance
        at_most = float(betaincinv(n * share + 1, n * (1 - share), 1 - self.alpha))
        for_power = _FOR_POWER * bool(planned) * math.copysign(self.sd, distance) / math.sqrt(n)
        return others + at_most * (bound - others) + for_power

    def shown_in(
        self, region: Interval, bounds: Interval | None, planned: int | None = None
    ) -> Shown:
        """Where only unmet trials could take the mean out of `region`, the sign test is asked."""
        if not region.holds(self.interval(planned)):
            return Shown.NOT
        if region.holds(self.allowing_for_unmet(bounds, planned)):
            return Shown.OF_THE_MEAN
        n = planned or self.n
        inside = ((region.low < self.values) & (self.values < region.high)).sum() * n // self.n
        by_luck = 2 * bdtrc(inside - 1, n, 0.5)
        return Shown.IN_MOST_TRIALS if by_luck <= self.alpha / self.tests else Shown.NOT


def bounds_of(measure: str, minus: float | None = 0) -> Interval | None:
    """Of a measure minus a number or, with None, minus the same measure of another cell."""
    if (low := scale_of(measure).least) is None:
        return None
    return Interval(low - 1, 1 - low) if minus is None else Interval(low - minus, 1 - minus)


def trials_to_settle(run: int, kept: int, settled_with: Callable[[int], bool]) -> float:
    """The first round number above `run` that would; infinite if none that a study may have.

    `kept` of them did not diverge, and so will the same share of any others.
    """
    if kept < 2:
        return math.nan
    return next((n for n in _ROUND_NUMBERS if n > run and settled_with(n * kept // run)), math.inf)


@cache
def _critical_value(n: int, alpha: float) -> float:
    return -float(stdtrit(n - 1, alpha / 2))
