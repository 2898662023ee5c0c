"""How many trials a verdict needs at the least, which is known before any training."""

import math
from collections.abc import Sized

from identity_effects.analysis.criteria import Criteria


def fewest_trials(tests: int, alpha: float) -> int:
    """Below this, all trials fall on one side by luck more often than the family's level allows."""
    return math.ceil(math.log2(2 * max(tests, 1) / alpha))


def too_few_trials(cells: Sized, trials: int, criteria: Criteria) -> str | None:
    """A warning, if an experiment with these cells cannot get a reading whatever it measures."""
    needed = fewest_trials(len(cells), criteria.alpha)
    if trials >= needed:
        return None
    among = f" among {len(cells):,} cells" if len(cells) > 1 else ""
    return (
        f"{trials} trial{'s' * (trials > 1)} cannot reach significance{among}, and {needed} can. "
        f"Set `trials: {needed}` or more."
    )
