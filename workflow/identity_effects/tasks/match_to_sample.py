"""Relational match to sample (Webb et al., 2021): which of two pairs is like the first?

The first pair is equal or unequal. An equal and an unequal pair of other symbols follow, in either
order.

Five symbols make 480 problems.
"""

from typing import Literal

from identity_effects.core.objectives import Choice, Objective
from identity_effects.core.prose import Swept
from identity_effects.tasks.common.problems import Form, ProblemTask


class Settings(ProblemTask):
    kind: Literal["match-to-sample"] = "match-to-sample"
    forms = (
        Form("AABBCD", 0, "same"),
        Form("ABCCDE", 1, "different"),
        Form("AACDBB", 1, "same"),
        Form("ABDECC", 0, "different"),
    )

    def objective(self) -> Objective:
        return Choice(2)

    @staticmethod
    def describe(settings: Swept) -> str:
        return (
            "Networks saw a pair of equal or unequal symbols, and learned to choose which of two "
            "pairs of other symbols stood in the same relation. They were tested on problems made "
            "of symbols that they had never seen"
        )

    def size(self) -> tuple[int, int]:
        return self.planned_problems(), 6
