"""The mean rating of the well-formed test examples, minus that of the ill-formed ones."""

from identity_effects.measures.common.answered import Splits


def measure(splits: Splits) -> float:
    return splits["test"].gap
