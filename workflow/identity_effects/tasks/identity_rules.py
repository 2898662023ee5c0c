"""Identity rules (Webb et al., 2021): which of four symbols completes the second row?

The first row is ABA, ABB or AAA. The second begins the same pattern in C and D, and the options are
A, B, C and D in any order. AAA shows neither B nor D, so each of its problems exists twice.

Five symbols make 8,640 problems.
"""

from itertools import permutations
from typing import Literal

from identity_effects.core.objectives import Choice, Objective
from identity_effects.core.prose import Swept
from identity_effects.tasks.common.problems import Form, ProblemTask

_RULES = (("ABA", "CD", "C"), ("ABB", "CD", "D"), ("AAA", "CC", "C"))


def _form(turn: int) -> Form:
    """Any 12 in a row pair each of the 3 rules with each of the 4 answers."""
    (rule, begun, completion), answer = _RULES[turn % 3], turn % 4
    orders = [order for order in permutations("ABCD") if order[answer] == completion]
    return Form(rule + begun + "".join(orders[turn // 12]), answer, rule)


class Settings(ProblemTask):
    kind: Literal["identity-rules"] = "identity-rules"
    forms = tuple(map(_form, range(72)))

    def objective(self) -> Objective:
        return Choice(4)

    @staticmethod
    def describe(settings: Swept) -> str:
        return (
            "Networks saw three symbols in the pattern ABA, ABB or AAA, and learned to choose "
            "which of four options completed the same pattern in other symbols. They were tested "
            "on problems made of symbols that they had never seen"
        )

    def size(self) -> tuple[int, int]:
        return self.planned_problems(), 9
