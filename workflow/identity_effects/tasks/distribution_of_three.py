"""Distribution of three (Webb et al., 2021): which of three symbols does the second row lack?

The first row is ABC, and the second shows two symbols of a permutation of it. The options are A, B,
C and a fourth symbol. Problems count as distinct by their rows, whatever their options.

Five symbols make 360 problems.
"""

from itertools import permutations
from typing import Literal

import numpy as np

from identity_effects.core.dataset import Examples
from identity_effects.core.objectives import Choice, Objective
from identity_effects.core.prose import Swept
from identity_effects.tasks.common.problems import Form, ProblemTask


class Settings(ProblemTask):
    kind: Literal["distribution-of-three"] = "distribution-of-three"
    forms = tuple(Form("ABC" + "".join(order), 0, "novel") for order in permutations("ABC"))

    def fewest_novel(self) -> int:
        return 4

    def draw(self, symbols: int, count: int, rng: np.random.Generator) -> Examples:
        """The forms give both rows in full. This hides the last symbol among the options."""
        rows, chance = super().draw(symbols, count, rng).items, rng.random((count, 4))
        fourth = (chance[:, 0] * (symbols - 3)).astype(int)
        for taken in np.sort(rows[:, :3]).T:
            fourth += fourth >= taken
        wrong = np.take_along_axis(np.c_[rows[:, 3:5], fourth], chance[:, 1:].argsort(), axis=1)
        turns = np.arange(count)
        answers = (turns + turns // 6) % 4  # every 24 pair each form with each answer
        places = (np.arange(4) - answers[:, None]) % 4
        options = np.take_along_axis(np.c_[rows[:, 5], wrong], places, axis=1)
        return Examples(np.c_[rows[:, :5], options], answers)

    def objective(self) -> Objective:
        return Choice(4)

    @staticmethod
    def describe(settings: Swept) -> str:
        return (
            "Networks saw three different symbols and then two of them again, and learned to "
            "choose the missing one from four options. They were tested on problems made of "
            "symbols that they had never seen"
        )

    def size(self) -> tuple[int, int]:
        return self.planned_problems(), 9
