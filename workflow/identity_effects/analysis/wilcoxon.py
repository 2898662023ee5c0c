"""Wilcoxon's signed-rank test, exact with ties and zeros, and what follows from it.

Ties get mid-ranks, and the null distribution is conditional on them. Zeros follow Pratt (1959):
they take the lowest ranks and then count for neither side. Unlike dropping them, this keeps the
p-value monotone under a shift, which the confidence interval and the equivalence test rely on.
"""

import math
import sys
from bisect import bisect_left
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, lru_cache
from typing import Literal, get_args

import numpy as np
from numpy.typing import ArrayLike

Alternative = Literal["two-sided", "greater", "less"]

EXACT_PAIRS = 300
"""Up to here p is always exact. Beyond, it is where zeros or ties make that just as cheap."""
_EXACT_WORK = EXACT_PAIRS**2 * (EXACT_PAIRS + 1)
_LISTED_PAIRS = 500  # beyond, the averages of all pairs take too much memory
_TIE_TOLERANCE = 1e-10  # relative, so that tiny values keep their order


@dataclass(frozen=True)
class Effect:
    n: int
    mean: float
    estimate: float
    """Hodges-Lehmann: the median of the averages of all pairs of differences."""
    low: float
    high: float
    """`low` to `high` spans the shifts that the test accepts; infinite if it can reject none."""
    rank_biserial: float
    """Positive minus negative ranks, as a share of all ranks, those of zeros included."""


def signed_rank(differences: ArrayLike, alternative: Alternative = "two-sided") -> float:
    """The p-value of "the differences are symmetric about 0". All zeros give 1."""
    return _p_value(_checked(differences), alternative)


def summarise(differences: ArrayLike, level: float = 0.95) -> Effect:
    """Effect sizes, with the confidence interval that inverts the two-sided test."""
    if not 0 < level < 1:
        raise ValueError(f"The confidence level must lie between 0 and 1, not at {level}.")
    values = _checked(differences)
    n = len(values)
    tail = (1 - level) / 2
    estimate, low, high = (_by_listing if n <= _LISTED_PAIRS else _by_halving)(values, tail)
    if smallest_p(n, "greater") > tail:
        low, high = -math.inf, math.inf
    return Effect(
        n=n,
        mean=float(values.mean()),
        estimate=float(estimate),
        low=float(low),
        high=float(high),
        rank_biserial=float(_doubled_signed_ranks(values).sum() / (n * (n + 1))),
    )


def equivalence(differences: ArrayLike, margin: float) -> float:
    """The p-value of "the centre lies `margin` or more from 0", by two one-sided tests."""
    if not 0 < margin < math.inf:
        raise ValueError(f"The margin must be a positive number, not {margin}.")
    values = _checked(differences)
    return max(
        _p_value(_shifted(values, -margin), "greater"), _p_value(_shifted(values, margin), "less")
    )


def smallest_p(n: int, alternative: Alternative = "two-sided") -> float:
    """The p-value of n differences of one sign, below which n pairs cannot go."""
    return min(1.0, max(_sides(alternative) * 0.5**n, sys.float_info.min))


def _checked(differences: ArrayLike) -> np.ndarray:
    values = np.asarray(differences, dtype=float)
    if values.ndim != 1 or not values.size:
        raise ValueError("The differences must be a flat list of at least one number.")
    if not np.isfinite(values).all():
        raise ValueError("The differences hold NaN or infinity.")
    # What rounding leaves of 0.1 + 0.2 - 0.3 is a few last bits of a number near 1, so it lies on
    # a coarse grid. A value that is really that small has digits of its own.
    is_residue = (np.abs(values) <= 2.0**-50) & (np.fmod(values, 2.0**-60) == 0)
    return np.where(is_residue, 0.0, values)


def _sides(alternative: Alternative) -> int:
    if alternative not in get_args(Alternative):
        raise ValueError(f"The alternative must be one of {get_args(Alternative)}.")
    return 2 if alternative == "two-sided" else 1


def _shifted(values: np.ndarray, centre: float) -> np.ndarray:
    shifted = values - centre
    return np.where(np.abs(shifted) <= _TIE_TOLERANCE * abs(centre), 0.0, shifted)


def _doubled_signed_ranks(values: np.ndarray) -> np.ndarray:
    """Twice the mid-ranks, which makes them integers, in rising order and without the zeros."""
    values = values[np.argsort(np.abs(values))]
    sizes = np.abs(values)
    steps = sizes[1:] - sizes[:-1] > _TIE_TOLERANCE * sizes[1:]
    bounds = np.concatenate(([True], steps, [True])).nonzero()[0]
    starts, lengths = bounds[:-1], bounds[1:] - bounds[:-1]
    ranks = np.repeat(2 * starts + lengths + 1, lengths)
    return np.where(values > 0, ranks, -ranks)[values != 0]


def _p_value(values: np.ndarray, alternative: Alternative) -> float:
    sides = _sides(alternative)
    signed = _doubled_signed_ranks(values)
    if not signed.size:
        return 1.0
    signed //= np.gcd.reduce(np.abs(signed))
    positive, negative = int(signed[signed > 0].sum()), int(-signed[signed < 0].sum())
    against = {"greater": negative, "less": positive, "two-sided": min(positive, negative)}
    p = sides * _chance_of_at_most(against[alternative], np.abs(signed))
    return min(1.0, max(p, smallest_p(len(signed), alternative)))


def _chance_of_at_most(total: int, ranks: np.ndarray) -> float:
    """For the sum of those ranks that a fair coin picks."""
    if len(ranks) * int(ranks.sum()) <= _EXACT_WORK:
        return float(_null_distribution(tuple(ranks.tolist()))[total])
    z = (total + 0.5 - ranks.sum() / 2) / (np.linalg.norm(ranks) / 2)
    return math.erfc(-z / math.sqrt(2)) / 2


@lru_cache(maxsize=16)
def _null_distribution(ranks: tuple[int, ...]) -> np.ndarray:
    """Cumulative, by rank sum. It only adds and halves, so the far tail keeps its digits."""
    mass = np.zeros(sum(ranks) + 1)
    mass[0] = 1.0
    reach = 1
    for rank in ranks:
        mass[:reach] /= 2
        mass[rank : rank + reach] += mass[:reach].copy()
        reach += rank
    return np.cumsum(mass)


def _by_listing(values: np.ndarray, tail: float) -> tuple[float, float, float]:
    """The estimate and its interval, from the sorted averages of all pairs."""
    first, second = _all_pairs(len(values))
    averages = np.sort((values[first] + values[second]) / 2)
    estimate = (averages[(len(averages) - 1) // 2] + averages[len(averages) // 2]) / 2
    if (np.diff(np.sort(values)) > 10 * _TIE_TOLERANCE * np.abs(values).max()).all():
        # Without ties, the rank sum against a shift is the number of averages below it.
        outside = _rejected_rank_sums(len(values), tail)
        return estimate, averages[outside - 1], averages[-outside]
    edges = np.unique(averages)
    low, high = _lower_bound(values, edges, tail), _lower_bound(-values, -edges[::-1], tail)
    return estimate, low, 0.0 - high


_all_pairs = lru_cache(maxsize=4)(np.triu_indices)


@cache
def _rejected_rank_sums(n: int, tail: float) -> int:
    ranks = np.arange(1, n + 1)
    return bisect_left(range(ranks.sum()), True, key=lambda k: _chance_of_at_most(k, ranks) > tail)


def _lower_bound(values: np.ndarray, edges: np.ndarray, tail: float) -> float:
    """The p-value rises with the shift, and steps only at the sorted pairwise averages `edges`."""

    def accepts_just_above(index: int) -> bool:
        return _accepts(values, (edges[index] + edges[index + 1]) / 2, tail)

    return float(edges[bisect_left(range(len(edges) - 1), True, key=accepts_just_above)])


def _accepts(values: np.ndarray, centre: float, tail: float) -> bool:
    return _p_value(_shifted(values, centre), "greater") > tail


def _by_halving(values: np.ndarray, tail: float) -> tuple[float, float, float]:
    """The same to about ten digits, in memory that is linear in the number of values."""
    values, n = np.sort(values), len(values)
    pairs = n * (n + 1) // 2

    def averages_up_to(limit: float) -> int:
        partners = np.searchsorted(values, 2 * limit - values, side="right")
        return int(np.maximum(partners - np.arange(n), 0).sum())

    lower_middle = _least(values, lambda x: averages_up_to(x) > (pairs - 1) // 2)
    upper_middle = _least(values, lambda x: averages_up_to(x) > pairs // 2)
    low = _least(values, lambda x: _accepts(values, x, tail))
    high = _least(-values, lambda x: _accepts(-values, x, tail))
    return (lower_middle + upper_middle) / 2, low, 0.0 - high


def _least(values: np.ndarray, holds: Callable[[float], bool]) -> float:
    """Within the range of the values, for a condition that stays true once it is."""
    low, high = float(values.min()), float(values.max())
    for _ in range(45):
        middle = (low + high) / 2
        low, high = (low, middle) if holds(middle) else (middle, high)
    return high
