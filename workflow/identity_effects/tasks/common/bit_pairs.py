"""Drawing pairs of bit vectors without repeats, and keeping test pairs out of training."""

from collections.abc import Iterable, Set
from itertools import chain, islice

import numpy as np

from identity_effects.errors import InputError
from identity_effects.tasks.common.relations import PairClass

Pair = tuple[bytes, bytes]
"""Two vectors with their bits packed, which makes them hashable at any dimension."""

_COVER_ATTEMPTS = 10_000


def pack(bits: np.ndarray) -> list[Pair]:
    packed = np.ascontiguousarray(np.packbits(bits, axis=2))
    first, second = packed.view(f"V{packed.shape[2]}")[:, :, 0].T.tolist()
    return list(zip(first, second, strict=True))


def unpack(pairs: list[Pair], dimension: int) -> np.ndarray:
    """(pairs, 2, dimension) bits"""
    packed = np.frombuffer(b"".join(chain.from_iterable(pairs)), dtype=np.uint8)
    return np.unpackbits(packed.reshape(len(pairs), 2, -1), axis=2, count=dimension)


def with_mirrors(pairs: Iterable[Pair]) -> set[Pair]:
    return {image for pair in pairs for image in (pair, pair[::-1])}


def draw_distinct(
    rng: np.random.Generator, source: PairClass, count: int, barred: Set[Pair] = frozenset()
) -> list[Pair]:
    """A uniform sample in random order. The caller has counted that enough pairs exist."""
    found: dict[Pair, None] = {}
    while len(found) < count:
        drawn = pack(source.draw(rng, count + 64))
        found.update(dict.fromkeys(pair for pair in drawn if pair not in barred))
    return list(islice(found, count))


def draw_split(
    rng: np.random.Generator,
    source: PairClass,
    count: int,
    test_count: int,
    barred: Set[Pair] = frozenset(),
) -> tuple[list[Pair], list[Pair]]:
    """Test pairs and the rest, each in random order, with a pair and its mirror on one side.

    One couple is parted where no split avoids it: the whole class is used, no pair in it is its
    own mirror, and `test_count` is odd.
    """
    while True:
        pairs = draw_distinct(rng, source, count, barred)
        if not source.symmetric:
            return pairs[:test_count], pairs[test_count:]
        pairs, parted = _keep_couples_together(rng, pairs, test_count)
        if not parted or count == source.size:
            return _shuffled(rng, pairs[:test_count]), _shuffled(rng, pairs[test_count:])


def split_off(
    rng: np.random.Generator, pairs: list[Pair], count: int
) -> tuple[list[Pair], list[Pair]]:
    """`count` of the pairs, and the rest in random order, with mirror images on one side."""
    pairs, _ = _keep_couples_together(rng, pairs, count)
    return pairs[:count], _shuffled(rng, pairs[count:])


def draw_cover(
    rng: np.random.Generator, vectors: list[bytes], unequal: PairClass, barred: Set[Pair]
) -> list[Pair]:
    """One unequal pair for each of the vectors, which stands first in it."""
    cover: dict[bytes, bytes] = {}
    while waiting := [vector for vector in vectors if vector not in cover]:
        partners = (second for _, second in pack(unequal.draw(rng, len(waiting))))
        for pair in zip(waiting, partners, strict=False):
            if pair[0] != pair[1] and pair not in barred:
                cover[pair[0]] = pair[1]
    return list(cover.items())


def draw_ring(rng: np.random.Generator, vectors: list[bytes], barred: Set[Pair]) -> list[Pair]:
    """Unequal pairs in which each of the vectors stands once first and once second."""
    for _ in range(_COVER_ATTEMPTS):
        order = _shuffled(rng, vectors)
        ring = list(zip(order, order[1:] + order[:1], strict=True))
        if barred.isdisjoint(ring):
            return ring
    raise InputError("task.coverage: the test vectors are too few to pair up. Raise task.pairs.")


def _keep_couples_together(
    rng: np.random.Generator, pairs: list[Pair], cut: int
) -> tuple[list[Pair], bool]:
    """Put mirror images side by side, and say whether `cut` still falls between two of them."""
    present = set(pairs)
    singles = [pair for pair in pairs if pair[0] == pair[1] or pair[::-1] not in present]
    couples = [pair for pair in pairs if pair[0] < pair[1] and pair[::-1] in present]
    groups = [(pair,) for pair in singles] + [(pair, pair[::-1]) for pair in couples]
    ordered = list(chain.from_iterable(_shuffled(rng, groups)))
    if ordered[cut - 1] != ordered[cut][::-1]:
        return ordered, False
    if singles:  # moving one to the far end shifts the parted couple by one place
        place = ordered.index(singles[0])
        ordered.insert(len(ordered) if place < cut else 0, ordered.pop(place))
    return ordered, not singles


def _shuffled(rng: np.random.Generator, items: list) -> list:
    return [items[index] for index in rng.permutation(len(items)).tolist()]
