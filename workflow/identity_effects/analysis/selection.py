"""Chooses each trial's settings by its validation loss, and by nothing else."""

import math
from collections.abc import Mapping, Sequence
from typing import Any

from identity_effects.training.outcome import Outcome


def choose(
    candidates: Sequence[Mapping[int, Outcome]], levels: Sequence[Mapping[str, Any]]
) -> tuple[dict[int, Outcome], dict[int, Mapping[str, Any]]]:
    """By trial, the chosen outcome and its levels."""
    outcomes, choices = {}, {}
    for trial in candidates[0]:
        best = best_of([own[trial] for own in candidates])
        outcomes[trial], choices[trial] = candidates[best][trial], levels[best]
    return outcomes, choices


def best_of(candidates: Sequence[Outcome]) -> int:
    """A tie goes to the earlier candidate."""
    losses = [own.measures.get("validation_loss", math.nan) for own in candidates]
    return min(range(len(losses)), key=lambda index: (math.isnan(losses[index]), losses[index]))
