"""What the multiple-choice tasks of Webb, Sinha and Cohen (2021) share."""

import math
from collections.abc import Sequence
from typing import ClassVar, NamedTuple

import numpy as np
from pydantic import Field

from identity_effects.core.dataset import Dataset, Encode, Examples
from identity_effects.tasks.common.lexicon import lexicon_of
from identity_effects.tasks.common.patterns import instances
from identity_effects.tasks.common.symbols import SymbolTask

DEFAULT_PROBLEMS = 1000


class Form(NamedTuple):
    pattern: str
    answer: int
    probe: str
    """The probe that the test problems of this form belong to."""


class ProblemTask(SymbolTask):
    """Problems take the forms in turn, so that any number of them is about balanced."""

    forms: ClassVar[Sequence[Form]]
    shares_streams: ClassVar[bool] = False
    train_size: int | None = Field(None, ge=2, le=100_000)
    """Training problems; 1,000 if left out, or all if there are fewer. A smaller set is part of a
    larger one."""
    test_size: int = Field(DEFAULT_PROBLEMS, ge=4, le=100_000)
    """Test problems, or all if there are fewer; and as many for validation."""
    probe_size: int | None = Field(None, ge=4, le=100_000)
    """How many of the test problems make up the probes, and so the test loss, which is taken after
    every epoch; all if left out."""

    def fewest_novel(self) -> int:
        return max(len(set(form.pattern)) for form in self.forms)

    def fewest_known(self) -> int:
        return self.fewest_novel()

    def problem_count(self, symbols: int) -> int:
        """With as many of each form as the rarest has."""
        return len(self.forms) * min(math.perm(symbols, len(set(f.pattern))) for f in self.forms)

    def problem_with_symbols(self, symbols: Sequence[str]) -> str | None:
        problem, known = super().problem_with_symbols(symbols), self.known_count(symbols)
        if not problem and (self.train_size or 0) > (count := self.problem_count(known)):
            return f"{known} symbols make {count:,} problems. Lower `train_size`, or train on more."
        return problem

    def draw(self, symbols: int, count: int, rng: np.random.Generator) -> Examples:
        """Problems as symbol numbers. Fewer are the first of more."""
        period = len(self.forms)
        words = np.empty((count, len(self.forms[0].pattern)), dtype=int)
        for turn, (form, child) in enumerate(
            zip(self.forms[:count], rng.spawn(period), strict=False)
        ):
            words[turn::period] = instances(form.pattern, symbols, len(words[turn::period]), child)
        return Examples(words, np.resize([form.answer for form in self.forms], count))

    def training_problems(self, known: int) -> int:
        return self.train_size or min(DEFAULT_PROBLEMS, self.problem_count(known))

    def planned_problems(self) -> int:
        return self.training_problems(max(self.known_count(), self.fewest_known()))

    def explain_probes(self) -> str:
        return (
            "A probe is the test problems of one form, and its rating is the probability that "
            "the right option gets."
        )

    def novel_probes(self) -> tuple[list[str], list[str]]:
        return list(dict.fromkeys(form.probe for form in self.forms)), []

    def make_dataset(self, encode: Encode, seed: int, trial: int) -> Dataset:
        lexicon, splits = lexicon_of(self, encode, seed, trial), {}
        streams = self.streams(seed, "words", trial)
        for split, numbers in lexicon.numbers.items():
            count = min(self.test_size, self.problem_count(len(numbers)))
            if split == "train":
                count = self.training_problems(len(numbers))
            drawn = self.draw(len(numbers), count, streams[split])
            splits[split] = Examples(lexicon.spell(numbers[drawn.items], split), drawn.labels)
        test = splits["test"]
        names = np.resize([form.probe for form in self.forms], len(test))[: self.probe_size]
        probes = {name: test.at(np.flatnonzero(names == name)) for name in self.novel_probes()[0]}
        return Dataset(
            lexicon.codebook,
            lexicon.symbols,
            splits["train"],
            {"test": test},
            probes,
            tuple(probes),
            splits.get("validation"),
        )
