"""What the encodings that make up one vector per symbol have in common."""

from collections.abc import Callable, Sequence

import numpy as np

from identity_effects.tasks.common.dataset import Codes


def generated(
    symbols: Sequence[str], draw: Callable[[np.random.Generator], np.ndarray]
) -> Callable[[np.random.Generator], Codes]:
    return lambda rng: Codes(draw(rng), np.array(symbols))


def too_few_dimensions(dimension: int | None, symbols: int) -> str | None:
    if dimension is not None and dimension < symbols:
        return f"{symbols} orthogonal vectors need a `dimension` of {symbols} or more."
    return None
