"""Adversarial examples: two new symbols α and β that no training vector says anything about."""

from dataclasses import replace

import numpy as np

from identity_effects.errors import InputError
from identity_effects.tasks.common.dataset import Dataset
from identity_effects.theory.swaps import span_basis
from identity_effects.theory.symbols import novel_symbols


def free_pair(known: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """(2, dimension): α and β, orthogonal to each other and to the known rows, and as long."""
    basis, dimension = span_basis(known), known.shape[1]
    if (free := dimension - len(basis)) < 2:
        raise InputError(
            f"adversarial examples need 2 free dimensions, and the training symbols leave {free} "
            f"of {dimension}. Use longer vectors or fewer symbols."
        )
    drawn = rng.standard_normal((2, dimension))
    directions, triangle = np.linalg.qr((drawn - drawn @ basis.T @ basis).T)
    return (directions * np.sign(np.diag(triangle))).T * np.linalg.norm(known, axis=1).mean()


def with_adversarial_examples(dataset: Dataset, rng: np.random.Generator) -> Dataset:
    """α and β stand for the first two novel symbols, so that YY is (α, α) and YZ is (α, β)."""
    novel = novel_symbols(dataset)
    if len(novel) < 2:
        raise InputError("α and β replace two novel symbols. Use a task that holds symbols out.")
    codebook = dataset.codebook.copy()
    pair = free_pair(codebook[np.unique(dataset.train.items)], rng)
    for symbol, vector in zip(novel[:2], pair, strict=True):
        codebook[dataset.symbols == symbol] = vector
    return replace(dataset, codebook=codebook)
