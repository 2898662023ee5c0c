"""A numerical check of a theorem, and the table of all of them."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from identity_effects.reporting.tables import Table

TRIALS = 5
AGREE_WITHIN = 1e-9
DIFFER_BEYOND = 1e-3


@dataclass(frozen=True)
class Check:
    group: str
    setting: str
    covered: bool
    """Whether the ratings should agree. If not, this is a negative control."""
    reason: str
    discrepancies: Sequence[float]
    """One per trial"""

    @property
    def largest(self) -> float:
        """NaN if a trial diverged, which passes neither kind of check."""
        return float(np.max(self.discrepancies))

    @property
    def passed(self) -> bool:
        return self.largest <= AGREE_WITHIN if self.covered else self.largest > DIFFER_BEYOND


def check_table(checks: Iterable[Check]) -> Table:
    data = pd.DataFrame(
        {
            "check": check.group,
            "setting": check.setting,
            "prediction": "agree" if check.covered else "differ",
            "reason": check.reason,
            "largest_discrepancy": check.largest,
            "verdict": "passed" if check.passed else "failed",
        }
        for check in checks
    )
    caption = (
        f"Ratings that a theorem equates must agree to {AGREE_WITHIN:.0e}, and those of a negative "
        f"control must differ by more than {DIFFER_BEYOND:.0e}. Each discrepancy is the largest "
        f"over the probes of {TRIALS} trials, in float64."
    )
    shown = data.assign(largest_discrepancy=data["largest_discrepancy"].map("{:.1e}".format))
    return Table(data, caption, shown)
