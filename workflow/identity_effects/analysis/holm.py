"""Holm's step-down correction for a family of tests."""

import numpy as np
from numpy.typing import ArrayLike


def holm(p_values: ArrayLike) -> np.ndarray:
    """Adjusted p-values in the order given: reject where one is at most the family's level."""
    p = np.asarray(p_values, dtype=float)
    if p.ndim != 1 or not np.all((p >= 0) & (p <= 1)):
        raise ValueError("p-values must be a flat list of numbers from 0 to 1.")
    order = np.argsort(p)
    remaining = np.arange(len(p), 0, -1)
    adjusted = np.empty_like(p)
    adjusted[order] = np.maximum.accumulate(p[order] * remaining)
    return np.minimum(adjusted, 1.0)
