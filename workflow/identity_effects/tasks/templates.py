"""Strings labelled by their pattern, such as ABA against ABB (Marcus et al., 1999).

Different letters of a pattern stand for different symbols. Each pattern has two probes: its
training strings ("seen"), and strings of held-out symbols ("novel").
"""

import math
from typing import Literal, Self

import numpy as np
from pydantic import Field, model_validator

from identity_effects.foundation.prose import Swept
from identity_effects.foundation.randomness import stream
from identity_effects.tasks.common.dataset import Dataset, Examples, join
from identity_effects.tasks.common.objectives import Objective, YesOrNo
from identity_effects.tasks.common.symbols import Encode, Lexicon, SymbolTask, hold_out, symbols_of

NEEDS_ENCODING = True
DEFAULT_ENCODING = "one-hot"
MAX_LENGTH = 32


class Settings(SymbolTask):
    kind: Literal["templates"] = "templates"
    positive: tuple[str, ...] = Field(("ABA",), min_length=1, max_length=20)
    """The well-formed patterns, as a list."""
    negative: tuple[str, ...] = Field(("ABB",), min_length=1, max_length=20)
    """The ill-formed patterns, as a list."""
    strings: int = Field(100, ge=1, le=10_000)
    """Strings per pattern for training and for testing, or as many as the rarest pattern has."""

    @model_validator(mode="after")
    def _patterns_differ(self) -> Self:
        patterns = self.positive + self.negative
        if len(set(map(len, patterns))) > 1 or not 2 <= len(patterns[0]) <= MAX_LENGTH:
            raise ValueError(f"give every pattern the same length, from 2 to {MAX_LENGTH}.")
        forms = [_variables(pattern) for pattern in patterns]
        for index, form in enumerate(forms):
            if (twin := forms.index(form)) < index:
                raise ValueError(
                    f"{patterns[twin]} and {patterns[index]} are the same pattern. Remove one."
                )
        return self

    def fewest_novel(self) -> int:
        return max(2, *(len(set(pattern)) for pattern in self.positive + self.negative))

    def fewest_known(self) -> int:
        return self.fewest_novel()


def objective(settings: Settings) -> Objective:
    return YesOrNo()


def describe(settings: Swept) -> str:
    return (
        "Networks learned to classify strings by their pattern, and were tested on strings of held-"
        "out symbols"
    )


def size(settings: Settings) -> tuple[int, int]:
    patterns = settings.positive + settings.negative
    return settings.strings * len(patterns), len(patterns[0])


def novel_probes(settings: Settings) -> tuple[list[str], list[str]]:
    return [f"{p} novel" for p in settings.positive], [f"{p} novel" for p in settings.negative]


def make_dataset(settings: Settings, encode: Encode, seed: int, trial: int) -> Dataset:
    codes = encode(stream(seed, "encoding", trial))
    known, novel = hold_out(settings, symbols_of(settings, codes), seed, trial)
    lexicon = Lexicon(codes, known + novel, stream(seed, "exemplars", trial))
    rng = stream(seed, "words", trial)
    patterns = settings.positive + settings.negative

    def strings_over(first: int, symbols: int) -> dict[str, Examples]:
        count = min(settings.strings, *(math.perm(symbols, len(set(p))) for p in patterns))
        return {
            pattern: Examples(
                lexicon.spell(first + _instances(pattern, symbols, count, rng)),
                np.full(count, pattern in settings.positive, dtype=np.int8),
            )
            for pattern in patterns
        }

    seen, unseen = strings_over(0, len(known)), strings_over(len(known), len(novel))
    tested = {f"{pattern} novel": strings for pattern, strings in unseen.items()}
    probes = {f"{pattern} seen": strings for pattern, strings in seen.items()} | tested
    return Dataset(
        lexicon.codebook,
        lexicon.symbols,
        join(seen.values()),
        {"test": _balanced(join(unseen.values()), rng)},
        probes,
        tuple(tested),
    )


def _balanced(examples: Examples, rng: np.random.Generator) -> Examples:
    """The class with more patterns loses strings, so that chance is a half."""
    classes = [rng.permutation(np.flatnonzero(examples.labels == label)) for label in (0, 1)]
    kept = np.sort(np.concatenate([own[: min(map(len, classes))] for own in classes]))
    return Examples(examples.items[kept], examples.labels[kept])


def _variables(pattern: str) -> list[int]:
    """ABA and XYX are both [0, 1, 0]."""
    letters = list(dict.fromkeys(pattern))
    return [letters.index(letter) for letter in pattern]


def _instances(pattern: str, symbols: int, count: int, rng: np.random.Generator) -> np.ndarray:
    """(count, length) distinct strings of symbol numbers that follow the pattern."""
    bindings: dict[tuple[int, ...], None] = {}
    while len(bindings) < count:
        bindings[tuple(rng.choice(symbols, len(set(pattern)), replace=False))] = None
    return np.array(list(bindings))[:, _variables(pattern)]
