"""What counts as a difference, and what as none."""

import math
from collections.abc import Sized

from pydantic import Field

from identity_effects.analysis.scales import scale_of
from identity_effects.core.settings import SettingsGroup


class Criteria(SettingsGroup):
    alpha: float = Field(0.05, gt=0, le=0.5)
    """The significance level of each family of tests."""
    rating_margin: float = Field(0.1, gt=0, lt=1)
    """Ratings closer than this count as equivalent."""
    accuracy_margin: float = Field(0.05, gt=0, lt=1)
    """Accuracies (0 to 1) closer than this count as equivalent."""
    loss_margin: float = Field(0.1, gt=0)
    """Test losses closer than this count as equivalent."""
    smallest_rating_effect: float = Field(0.02, ge=0, lt=1)
    """A claimed difference in ratings must be shown to exceed this."""
    smallest_accuracy_effect: float = Field(0.005, ge=0, lt=1)
    """A claimed difference in accuracy or AUC must be shown to exceed this."""
    smallest_loss_effect: float = Field(0.02, ge=0)
    """A claimed difference in loss must be shown to exceed this."""
    generalises_from: float = Field(0.9, gt=0.5, lt=1)
    """The accuracy on a balanced held-out set that "generalises" must be shown to exceed."""

    def margin(self, measure: str) -> float:
        return getattr(self, f"{scale_of(measure).sizes}_margin")

    def smallest_effect(self, measure: str) -> float:
        return getattr(self, f"smallest_{scale_of(measure).sizes}_effect")


def in_words(measure: str) -> str:
    """The two gaps have a name each, wherever a person reads them."""
    names = {"gap": "probe gap", "held_out_gap": "held-out gap"}
    return names.get(measure, measure.rpartition(":")[2].replace("_", " "))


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
