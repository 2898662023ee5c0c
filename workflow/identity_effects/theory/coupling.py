"""Coupled runs: the real trainer twice, in float64, the second time from C·T in place of C.

The data, the other weights, the batches and the dropout masks are the same in both runs.
"""

from dataclasses import dataclass

import numpy as np

from identity_effects.errors import InputError
from identity_effects.learners.settings import Learner
from identity_effects.tasks.common.dataset import Dataset, join
from identity_effects.theory.coverage import examine
from identity_effects.theory.symbols import novel_symbols, swap_of, swapped
from identity_effects.training.fitting import Arrays, fit, initial_weights, rate


@dataclass(frozen=True)
class CoupledRun:
    learner: Learner
    codebook: np.ndarray
    first: Arrays
    second: Arrays

    def discrepancy(self, words: np.ndarray, images: np.ndarray) -> float:
        """The most that the second run's rating of a word differs from the first's of its image."""
        first = rate(self.learner, self.first, self.codebook, images, "float64")
        second = rate(self.learner, self.second, self.codebook, words, "float64")
        return float(np.abs(first - second).max())


def train_coupled(
    learner: Learner, dataset: Dataset, matrix: np.ndarray, seed: int = 0, trial: int = 0
) -> CoupledRun:
    """`matrix` is T: on a whole word for the feedforward network, on one vector for the LSTM."""
    if learner.kind not in ("feedforward", "lstm"):
        raise InputError("a coupled run must know the input weights. Use feedforward or lstm.")
    start = initial_weights(learner, dataset, seed, trial)
    # The kernel is C transposed. Any further rows belong to DR units.
    kernel = start["input_kernel"].copy()
    kernel[: len(matrix)] = matrix.T @ kernel[: len(matrix)]
    first, second = (
        fit(learner, dataset, weights, seed=seed, trial=trial, dtype="float64").weights
        for weights in (start, start | {"input_kernel": kernel})
    )
    return CoupledRun(learner, dataset.codebook, first, second)


def swap_discrepancy(
    learner: Learner, dataset: Dataset, seed: int = 0, trial: int = 0, last_only: bool = False
) -> float:
    """Over the probes, for the τ that swaps the first two novel symbols.

    τ acts on the last position for the feedforward network. For the LSTM it acts on all, unless
    `last_only` asks for Theorem 5 as printed.
    """
    if isinstance(obstacle := examine(dataset), str):
        raise InputError(f"there is no coupled run: {obstacle}. Use one vector per symbol.")
    first, second, *_ = novel_symbols(dataset)
    matrix = swap_of(dataset, (first, second)).matrix
    positions = range(dataset.train.items.shape[1])
    if learner.kind != "lstm":
        matrix, letter = np.eye(len(positions) * len(matrix)), matrix
        matrix[-len(letter) :, -len(letter) :] = letter
    if learner.kind != "lstm" or last_only:
        positions = positions[-1:]
    words = join(dataset.probes.values()).items
    images = swapped(dataset, words, (first, second), positions)
    return train_coupled(learner, dataset, matrix, seed, trial).discrepancy(words, images)


def reversal_discrepancy(
    learner: Learner, dataset: Dataset, seed: int = 0, trial: int = 0
) -> float:
    """Over the probes, for the τ that reverses a word."""
    if learner.kind == "lstm":
        raise InputError("no change of an LSTM's input weights reverses a word. Use feedforward.")
    words = join(dataset.probes.values()).items
    matrix = np.kron(np.eye(words.shape[1])[::-1], np.eye(dataset.codebook.shape[1]))
    return train_coupled(learner, dataset, matrix, seed, trial).discrepancy(words, words[:, ::-1])
