"""Sequential equality (Geiger et al., 2023): learn to produce ABA from positive examples alone.

A string is a start mark, A, B, A and an end mark, and every item has a vector of standard normal
numbers. A held-out set pairs each new A with every B that a network could choose, so that its
outputs show what it would generate. One ABB string for each new A serves as the ill-formed probe.

The choices are the marks, the training symbols and that set's own.
"""

from typing import Any, ClassVar, Literal

import numpy as np
from pydantic import Field

from identity_effects.core.dataset import Dataset, Examples, join
from identity_effects.core.encoding import Encoding
from identity_effects.core.objectives import Continuation, Objective
from identity_effects.core.prose import Swept
from identity_effects.core.randomness import stream
from identity_effects.core.task import Task

MAX_SYMBOLS = 200
_START, _END = 0, 1


class Settings(Task):
    default_encoding: ClassVar[None] = None
    kind: Literal["sequential"] = "sequential"
    dimension: int = Field(10, ge=1, le=1000)
    """Length of the vectors."""
    train_symbols: int = Field(20, ge=2, le=MAX_SYMBOLS)
    """How many symbols to train on, in every string ABA that they make."""
    held_out: int = Field(52, ge=2, le=MAX_SYMBOLS)
    """How many new symbols to prompt with."""
    validation_symbols: int | None = Field(None, ge=2, le=MAX_SYMBOLS)
    """Further new symbols, on which `select` chooses."""

    def counts(self) -> dict[str, int]:
        validation = {"validation": self.validation_symbols} if self.validation_symbols else {}
        return {"train": self.train_symbols, "test": self.held_out, **validation}

    def how_to_add_validation(self) -> str | None:
        return None if self.validation_symbols else "Give the task `validation_symbols`."

    def problem_with_learner(self, learner: Any) -> str | None:
        if learner.kind != "lstm" or learner.fusion != "none" or learner.context_norm:
            return (
                "on `sequential`, a learner predicts each item before it sees it. Use "
                "`kind: lstm`, without `fusion` or `context_norm`."
            )
        return None

    def objective(self) -> Objective:
        return Continuation()

    @staticmethod
    def describe(settings: Swept) -> str:
        return (
            "Networks learned to predict each next item of strings ABA between a start and an end "
            "mark, whose vectors were standard normal. Prompted with a new symbol A and fed the "
            "nearest vector to each prediction, they had to produce another symbol, then A, then "
            "the end"
        )

    def size(self) -> tuple[int, int]:
        return self.train_size or self.train_symbols * (self.train_symbols - 1), 5

    def explain_probes(self) -> str:
        return "ABA follows the rule and ABB breaks it. Training never showed their first symbol."

    def novel_probes(self) -> tuple[list[str], list[str]]:
        return ["ABA"], ["ABB"]

    def make_dataset(self, encode: None, seed: int, trial: int) -> Dataset:
        names = ["start", "end"]
        vectors = [stream(seed, "mark vectors", trial).standard_normal((2, self.dimension))]
        rows = {}
        for split, count in self.counts().items():
            rows[split] = len(names) + np.arange(count)
            names += [f"{split}{number + 1}" for number in range(count)]
            rng = stream(seed, f"{split} vectors", trial)
            vectors.append(rng.standard_normal((count, self.dimension)))
        known = rows.pop("train")

        def with_the_next(new: np.ndarray, well_formed: bool) -> Examples:
            return _strings(new, np.roll(new, -1), well_formed)

        unseen = {
            split: join([_every_aba(new, np.r_[_START, known, new]), with_the_next(new, False)])
            for split, new in rows.items()
        }
        probes = {
            "ABA": with_the_next(rows["test"], True),
            "ABB": with_the_next(rows["test"], False),
        }
        return Dataset(
            np.concatenate(vectors),
            np.array(names),
            _every_aba(known, known),
            {"test": unseen["test"]},
            probes,
            ("ABA",),
            unseen.get("validation"),
            Continuation(),
        )

    def planned_dimension(self, encoding: Encoding | None) -> int:
        return self.dimension


def _every_aba(firsts: np.ndarray, seconds: np.ndarray) -> Examples:
    i, j = np.nonzero(firsts[:, None] != seconds)
    return _strings(firsts[i], seconds[j], well_formed=True)


def _strings(a: np.ndarray, b: np.ndarray, well_formed: bool) -> Examples:
    items = np.column_stack(np.broadcast_arrays(_START, a, b, a if well_formed else b, _END))
    return Examples(items, np.full(len(items), well_formed, np.int8))
