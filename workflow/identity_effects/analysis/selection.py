"""Chooses each trial's settings by its validation loss, and by nothing else."""

import math
from collections.abc import Mapping, Sequence
from typing import Any

from identity_effects.training.outcome import Outcome


def choose(
    candidates: Sequence[Mapping[int, Outcome]], levels: Sequence[Mapping[str, Any]]
) -> tuple[dict[int, Outcome], dict[int, Mapping[str, Any]]]:
    """By trial, the chosen outcome and its levels. A tie goes to the earlier candidate."""
    outcomes, choices = {}, {}
    for trial in candidates[0]:
        losses = [own[trial].measures.get("validation_loss", math.nan) for own in candidates]
        best = min(range(len(losses)), key=lambda index: (math.isnan(losses[index]), losses[index]))
        outcomes[trial], choices[trial] = candidates[best][trial], levels[best]
    return outcomes, choices
