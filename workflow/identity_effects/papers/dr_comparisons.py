"""Paired comparisons of accuracy. Those of cells that a configuration leaves out are skipped."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

import pandas as pd

from identity_effects.analysis.families import Comparison, difference
from identity_effects.files.results import Results, select
from identity_effects.foundation.cell_names import describe
from identity_effects.papers import dr_results

ROUNDING = 0.005
"""Kopparti and Weyde round to whole percent. The differences that they claim are smaller than the
usual margin, so one counts as absent only if it is shown to lie within this."""


@dataclass(frozen=True)
class Experiment:
    trials: pd.DataFrame
    """See `dr_results.trials`."""

    @classmethod
    def at(cls, folder: Path | None) -> Self:
        return cls(dr_results.trials(Results(folder)) if folder else pd.DataFrame())

    def only(self, **levels: Any) -> Self:
        """A list stands for any of its values."""
        known = set(levels) <= set(self.trials.columns)
        return type(self)(select(self.trials, levels) if known else pd.DataFrame())

    def levels(self, setting: str) -> list[Any]:
        return list(dict.fromkeys(self.trials.get(setting, ())))

    def excesses(
        self, by: str, value: float, margin: float = ROUNDING, split: str = "test", **levels: Any
    ) -> list[Comparison]:
        """Accuracy minus `value`, at each level of `by`."""
        found = self.only(**levels)._accuracies(by, split)
        return [Comparison(label, own - value, margin) for label, own in found.items()]

    def shortfalls(self, by: str, value: float, **levels: Any) -> list[Comparison]:
        """`value` minus the test accuracy, at each level of `by`."""
        found = self.only(**levels)._accuracies(by)
        return [Comparison(label, value - own, ROUNDING) for label, own in found.items()]

    def gains(self, by: str, fusion: str, over: str) -> list[Comparison]:
        """One fusion's test accuracy minus another's, at each level of `by`."""
        first, second = (self.only(fusion=own)._accuracies(by) for own in (fusion, over))
        return [
            Comparison(label, difference(first[label], second[label]), ROUNDING)
            for label in first
            if label in second
        ]

    def contrast(
        self, setting: str, first: list[Any], second: list[Any], margin: float = ROUNDING
    ) -> list[Comparison]:
        """Test accuracy at the first levels minus that at the second: one comparison, or none.

        The paper pools two levels into a sample of 20. Ours share a trial's random draws, so they
        are averaged within the trial, and the sample stays one of independent trials.
        """
        sides = [self.only(**{setting: levels}) for levels in (first, second)]
        if any(side.trials.empty for side in sides):
            return []
        names = (" and ".join(map(str, side.levels(setting))) for side in sides)
        label = " − ".join(f"({setting} {name})" for name in names)
        return [Comparison(label, difference(*(side._accuracy() for side in sides)), margin)]

    def _accuracies(self, by: str, split: str = "test") -> dict[str, pd.Series]:
        return {
            describe({by: own}): self.only(**{by: own})._accuracy(split) for own in self.levels(by)
        }

    def _accuracy(self, split: str = "test") -> pd.Series:
        return self.trials.groupby("trial")[f"{split}_accuracy"].mean(skipna=False)
