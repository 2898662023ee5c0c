"""The data model of every task: a codebook, tuples of indices into it, labels and probes."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np


@dataclass(frozen=True)
class Codes:
    """Vectors that stand for symbols. Rows that share a symbol are its exemplars."""

    vectors: np.ndarray
    """(rows, dimension)"""
    symbols: np.ndarray
    """(rows,) strings"""


@dataclass(frozen=True)
class Examples:
    items: np.ndarray
    """(examples, positions) rows of the codebook"""
    labels: np.ndarray
    """(examples,) 1 for well formed, 0 otherwise"""

    def __len__(self) -> int:
        return len(self.labels)


def join(parts: Iterable[Examples]) -> Examples:
    parts = list(parts)
    return Examples(
        np.concatenate([part.items for part in parts]),
        np.concatenate([part.labels for part in parts]),
    )


@dataclass(frozen=True)
class Dataset:
    """One trial's data. The trials of one cell have arrays of the same shapes."""

    codebook: np.ndarray
    """(rows, dimension), float64 so that the theory's checks are exact"""
    symbols: np.ndarray
    """(rows,) the symbol of each row; empty where rows have no names"""
    train: Examples
    tests: dict[str, Examples]
    """Held-out sets, for accuracy and AUC. The main one is called "test"."""
    probes: dict[str, Examples]
    """A probe's rating is the mean over its examples, which share one label."""
    loss_probes: tuple[str, ...]
    """The probes whose examples make up the test loss."""

    @property
    def monitored(self) -> Examples:
        """The examples behind the test loss."""
        return join(self.probes[name] for name in self.loss_probes)
