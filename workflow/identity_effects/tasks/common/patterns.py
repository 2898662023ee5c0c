"""Patterns such as ABA, in which different letters stand for different things."""

import numpy as np


def variables(pattern: str) -> list[int]:
    """ABA and XYX are both [0, 1, 0]."""
    letters = list(dict.fromkeys(pattern))
    return [letters.index(letter) for letter in pattern]


def instances(pattern: str, symbols: int, count: int, rng: np.random.Generator) -> np.ndarray:
    """(count, length) distinct strings of symbol numbers that follow the pattern."""
    bindings: dict[tuple[int, ...], None] = {}
    while len(bindings) < count:
        bindings[tuple(rng.choice(symbols, len(set(pattern)), replace=False))] = None
    return np.array(list(bindings))[:, variables(pattern)]
