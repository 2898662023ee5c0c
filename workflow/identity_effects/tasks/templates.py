"""Strings labelled by their pattern, such as ABA against ABB (Marcus et al., 1999).

Different letters of a pattern stand for different symbols. Each pattern has two probes: its
training strings ("seen"), and strings of held-out symbols ("novel").
"""

import math
from dataclasses import replace
from typing import Literal, Self

import numpy as np
from pydantic import Field, model_validator

from identity_effects.core.dataset import Dataset, Encode, Examples, join
from identity_effects.core.prose import Swept, listed
from identity_effects.tasks.common.lexicon import lexicon_of
from identity_effects.tasks.common.patterns import instances, variables
from identity_effects.tasks.common.symbols import SymbolTask

MAX_LENGTH = 32
MAX_STRINGS = 10_000
_TEST_STRINGS = 100
_STRINGS_PER_SYMBOL = 32


class Settings(SymbolTask):
    kind: Literal["templates"] = "templates"
    positive: tuple[str, ...] = Field(("ABA",), min_length=1, max_length=20)
    """The well-formed patterns, as a list."""
    negative: tuple[str, ...] = Field(("ABB",), min_length=1, max_length=20)
    """The ill-formed patterns, as a list."""
    strings: int | None = Field(None, ge=1, le=MAX_STRINGS)
    """Strings per pattern for training and for testing, or as many as the rarest pattern has. If
    left out: 32 for each training symbol, up to 10,000, and 100 for testing."""
    train_strings: int | None = Field(None, ge=1, le=MAX_STRINGS)
    """Strings per pattern for training, whatever the number of symbols: a pattern that has too few
    repeats them evenly. It then does so in the other splits too, to reach `strings`."""
    near_miss: float | None = Field(None, gt=0, lt=1)
    """Also test on the test strings with every item moved towards the first, until this share of
    their difference is left. That gives `near_miss_accuracy` and `near_miss_auc`."""

    @model_validator(mode="after")
    def _patterns_differ(self) -> Self:
        patterns = self.positive + self.negative
        if len(set(map(len, patterns))) > 1 or not 2 <= len(patterns[0]) <= MAX_LENGTH:
            raise ValueError(f"give every pattern the same length, from 2 to {MAX_LENGTH}.")
        forms = [variables(pattern) for pattern in patterns]
        for index, form in enumerate(forms):
            if (twin := forms.index(form)) < index:
                raise ValueError(
                    f"{patterns[twin]} and {patterns[index]} are the same pattern. Remove one."
                )
        if self.train_size and self.train_size < len(patterns):
            raise ValueError(f"each pattern needs a string. Raise `train_size` to {len(patterns)}.")
        return self

    def fewest_novel(self) -> int:
        return max(2, *(len(set(pattern)) for pattern in self.positive + self.negative))

    def fewest_known(self) -> int:
        return self.fewest_novel()

    @staticmethod
    def describe(settings: Swept) -> str:
        positive, negative = (
            listed((listed(patterns) for patterns in settings[name]), "or")
            for name in ("positive", "negative")
        )
        near = (
            ". In near misses, the items of those strings were moved together until "
            f"{settings['near_miss']:g} of their differences was left"
        )
        return (
            f"Networks learned to tell strings that follow {positive} from strings that follow "
            f"{negative}, and were tested on strings of symbols that they had never seen"
        ) + (near if settings["near_miss"] else "")

    def string_count(self, split: str, symbols: int) -> int:
        """Of each pattern, in a split that has so many symbols."""
        wanted = self.strings or _TEST_STRINGS
        if self.train_strings:
            return self.train_strings if split == "train" else wanted
        if split == "train" and not self.strings:
            wanted = min(_STRINGS_PER_SYMBOL * symbols, MAX_STRINGS)
        return min(
            wanted, *(math.perm(symbols, len(set(p))) for p in self.positive + self.negative)
        )

    def size(self) -> tuple[int, int]:
        patterns = self.positive + self.negative
        strings = self.string_count("train", max(self.known_count(), self.fewest_known()))
        return self.train_size or strings * len(patterns), len(patterns[0])

    def imbalance(self) -> float:
        fewer, more = sorted([len(self.positive), len(self.negative)])
        return more / fewer

    def explain_probes(self) -> str:
        return (
            "Different letters of a pattern stand for different symbols. A pattern's seen strings "
            "were trained on, and its novel ones are made of symbols that training never showed."
        )

    def novel_probes(self) -> tuple[list[str], list[str]]:
        return [f"{p} novel" for p in self.positive], [f"{p} novel" for p in self.negative]

    def make_dataset(self, encode: Encode, seed: int, trial: int) -> Dataset:
        lexicon, streams = (
            lexicon_of(self, encode, seed, trial),
            self.streams(seed, "words", trial),
        )
        patterns = self.positive + self.negative

        def strings_of(split: str) -> dict[str, Examples]:
            numbers, rng = lexicon.numbers[split], streams[split]
            count, found = self.string_count(split, len(numbers)), {}
            for pattern in patterns:
                distinct = min(count, math.perm(len(numbers), len(set(pattern))))
                words = numbers[instances(pattern, len(numbers), distinct, rng)]
                found[pattern] = Examples(
                    lexicon.spell(np.resize(words, (count, len(pattern))), split),
                    np.full(count, pattern in self.positive, dtype=np.int8),
                )
            return found

        strings = {split: strings_of(split) for split in lexicon.numbers}
        train = join(strings.pop("train").values())
        followed = np.repeat(np.arange(len(patterns)), len(train) // len(patterns))
        kept = self.trained_on(followed, seed, trial)
        seen = {
            f"{form} seen": train.at(kept[followed[kept] == i]) for i, form in enumerate(patterns)
        }
        tested = {f"{pattern} novel": part for pattern, part in strings["test"].items()}
        unseen = {
            split: _balanced(join(parts.values()), streams[split])
            for split, parts in strings.items()
        }
        dataset = Dataset(
            lexicon.codebook,
            lexicon.symbols,
            train.at(kept),
            {"test": unseen["test"]},
            seen | tested,
            tuple(tested),
            unseen.get("validation"),
        )
        return _with_near_misses(dataset, self.near_miss) if self.near_miss else dataset


def _balanced(examples: Examples, rng: np.random.Generator) -> Examples:
    """The class with more patterns loses strings, so that chance is a half."""
    classes = [rng.permutation(np.flatnonzero(examples.labels == label)) for label in (0, 1)]
    fewest = min(map(len, classes))
    return examples.at(np.sort(np.concatenate([members[:fewest] for members in classes])))


def _with_near_misses(dataset: Dataset, share: float) -> Dataset:
    """Each test string again, shrunk towards its first item until only `share` of a gap is left.

    Equal items stay equal and different ones different, so every label still holds. The new rows
    follow all others, and `A~B` names the vector on the way from A to B.
    """
    test, codebook, symbols = dataset.tests["test"], dataset.codebook, dataset.symbols
    first, later = test.items[:, :1], test.items[:, 1:]
    moved = codebook[first] + share * (codebook[later] - codebook[first])
    names = np.char.add(np.char.add(symbols[first], "~"), symbols[later])
    rows = len(codebook) + np.arange(later.size).reshape(later.shape)
    items = np.hstack([first, np.where(later == first, first, rows)])
    return replace(
        dataset,
        codebook=np.vstack([codebook, *moved]),
        symbols=np.append(symbols, names),
        tests=dataset.tests | {"near_miss": Examples(items, test.labels)},
    )
