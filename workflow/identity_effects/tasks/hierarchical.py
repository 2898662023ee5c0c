"""Hierarchical equality (Geiger et al., 2023): are two pairs alike, both equal or both unequal?

Every example has vectors of its own, uniform between −0.5 and 0.5. Examples take the patterns in
turn, so the first of them are balanced too. Each pattern's test examples are a probe.
"""

from typing import ClassVar, Literal, Self

import numpy as np
from pydantic import Field, model_validator

from identity_effects.core.dataset import Dataset, Examples
from identity_effects.core.encoding import Encoding
from identity_effects.core.prose import Swept, listed
from identity_effects.core.randomness import stream
from identity_effects.core.task import MAX_EXAMPLES, Task
from identity_effects.tasks.common.patterns import variables

MAX_EXAMPLES_TIMES_DIMENSION = 10_000_000
_PATTERNS = {1: ("AA", "AB"), 2: ("AABB", "AABC", "ABCD", "ABCC")}
"""By the number of levels. Positive and negative ones alternate."""
_QUESTIONS = {
    1: "two vectors are equal",
    2: "two pairs of vectors are alike, either both equal or both unequal",
}


class Settings(Task):
    default_encoding: ClassVar[None] = None
    kind: Literal["hierarchical"] = "hierarchical"
    levels: int = Field(2, ge=1, le=2)
    """1 is the plain equality of two such vectors."""
    dimension: int = Field(10, ge=1, le=1000)
    """Length of the vectors."""
    train_size: int = Field(1000, ge=2, le=MAX_EXAMPLES)
    """Training examples. A smaller set is the beginning of a larger one."""
    test_size: int = Field(500, ge=4, le=MAX_EXAMPLES)
    """Test examples."""
    validation_size: int | None = Field(None, ge=4, le=MAX_EXAMPLES)
    """Further examples, on which `select` chooses."""

    @model_validator(mode="after")
    def _fits(self) -> Self:
        if sum(self.counts().values()) * self.dimension > MAX_EXAMPLES_TIMES_DIMENSION:
            raise ValueError(
                f"examples × dimension may be {MAX_EXAMPLES_TIMES_DIMENSION:,} at most. Lower one."
            )
        return self

    def counts(self) -> dict[str, int]:
        validation = {"validation": self.validation_size} if self.validation_size else {}
        return {"train": self.train_size, "test": self.test_size, **validation}

    def how_to_add_validation(self) -> str | None:
        return None if self.validation_size else "Give the task a `validation_size`."

    @staticmethod
    def describe(settings: Swept) -> str:
        question = listed((_QUESTIONS[level] for level in settings["levels"]), "or whether")
        return (
            f"Networks learned to tell whether {question}. Every training and test example had new "
            f"vectors of {settings['dimension']} independent numbers, uniform between −0.5 and 0.5"
        )

    def size(self) -> tuple[int, int]:
        return self.train_size, 2**self.levels

    def explain_probes(self) -> str:
        return "A probe is the test examples of one pattern, whose equal letters are equal vectors."

    def novel_probes(self) -> tuple[list[str], list[str]]:
        patterns = _PATTERNS[self.levels]
        return list(patterns[::2]), list(patterns[1::2])

    def make_dataset(self, encode: None, seed: int, trial: int) -> Dataset:
        patterns, length = _PATTERNS[self.levels], 2**self.levels
        forms = np.array([variables(pattern) for pattern in patterns])
        vectors: list[np.ndarray] = []
        splits = {}
        for split, count in self.counts().items():
            turns = np.arange(count)
            items = sum(map(len, vectors)) + length * turns[:, None] + forms[turns % len(forms)]
            splits[split] = Examples(items, (1 - turns % 2).astype(np.int8))
            rng = stream(seed, f"{split} vectors", trial)
            vectors.append(rng.uniform(-0.5, 0.5, (count * length, self.dimension)))
        test = splits["test"]
        probes = {
            form: test.at(np.arange(i, len(test), len(forms))) for i, form in enumerate(patterns)
        }
        return Dataset(
            np.concatenate(vectors),
            np.array([], dtype=str),
            splits["train"],
            {"test": test},
            probes,
            patterns,
            splits.get("validation"),
        )

    def planned_dimension(self, encoding: Encoding | None) -> int:
        return self.dimension
