"""The classes of pairs of bit vectors: how many pairs each has, and how to draw them."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np

Draw = Callable[[np.random.Generator, int], np.ndarray]

MATCHING = ("equality", "reversal")
"""The relations in which the first vector fixes the second, and so has near misses."""


@dataclass(frozen=True)
class PairClass:
    size: int
    """Distinct ordered pairs."""
    draw: Draw
    """Uniformly and with replacement, up to the number asked for: (pairs, 2, dimension) bits."""
    symmetric: bool = True
    """Whether (b, a) belongs to the class whenever (a, b) does."""


def classes(relation: str, dimension: int) -> tuple[PairClass, PairClass]:
    """The pairs that stand in the relation, and all the others."""
    vectors = 2**dimension
    holding = partial(_draw_where, relation, dimension, True)
    failing = partial(_draw_where, relation, dimension, False)
    if relation in MATCHING:
        return near_misses(relation, dimension, 0), PairClass(vectors**2 - vectors, failing)
    if relation == "comparison":
        smaller = math.comb(vectors, 2)
        return PairClass(smaller + vectors, holding, False), PairClass(smaller, failing, False)
    if relation == "parity":
        return PairClass(vectors**2 // 2, holding), PairClass(vectors**2 // 2, failing)
    sparse = sum(_pairs_by_digit_sum(dimension))
    return (
        PairClass(vectors**2 - sparse, holding),
        PairClass(sparse, partial(_draw_sparse, dimension)),
    )


def near_misses(relation: str, dimension: int, distance: int) -> PairClass:
    """The pairs whose second vector is `distance` flipped bits away from a match."""

    def draw(rng: np.random.Generator, count: int) -> np.ndarray:
        first = rng.integers(2, size=(count, dimension), dtype=bool)
        flips = _scatter(rng, np.full(count, distance), dimension)
        return np.stack([first, match(relation, first) ^ flips], axis=1)

    return PairClass(2**dimension * math.comb(dimension, distance), draw)


def match(relation: str, vectors: np.ndarray) -> np.ndarray:
    """The second vectors that go with these first ones."""
    return vectors[:, ::-1] if relation == "reversal" else vectors


def _holds(relation: str, pairs: np.ndarray) -> np.ndarray:
    first, second = pairs[:, 0], pairs[:, 1]
    if relation in MATCHING:
        return (match(relation, first) == second).all(axis=1)
    if relation == "comparison":
        deciding = np.arange(len(pairs)), (first != second).argmax(axis=1)
        return first[deciding] >= second[deciding]
    digit_sum = pairs.sum(axis=(1, 2))
    return digit_sum % 2 == 1 if relation == "parity" else digit_sum >= 3


def _draw_where(
    relation: str, dimension: int, label: bool, rng: np.random.Generator, count: int
) -> np.ndarray:
    pairs = rng.integers(2, size=(count, 2, dimension), dtype=bool)
    return pairs[_holds(relation, pairs) == label]


def _pairs_by_digit_sum(dimension: int) -> list[int]:
    return [math.comb(2 * dimension, ones) for ones in range(3)]


def _draw_sparse(dimension: int, rng: np.random.Generator, count: int) -> np.ndarray:
    """Digit sums below 3, which are too rare to find by rejection."""
    weights = np.array(_pairs_by_digit_sum(dimension))
    ones = rng.choice(len(weights), count, p=weights / weights.sum())
    return _scatter(rng, ones, 2 * dimension).reshape(count, 2, dimension)


def _scatter(rng: np.random.Generator, ones: np.ndarray, length: int) -> np.ndarray:
    """(rows, length) bits with `ones[row]` set at random places, by Floyd's sampling algorithm."""
    bits = np.zeros((len(ones), length), dtype=bool)
    for last in range(length - ones.max(), length):
        rows = np.flatnonzero(last >= length - ones)
        places = rng.integers(last + 1, size=len(rows))
        bits[rows, np.where(bits[rows, places], last, places)] = True
    return bits
