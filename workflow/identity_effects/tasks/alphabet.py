"""Two-letter words, well formed if the letters are the same."""

from collections.abc import Sequence
from typing import Annotated, Literal

import numpy as np
from pydantic import Field

from identity_effects.core.dataset import LETTERS, Dataset, Encode, Examples
from identity_effects.core.encoding import Encoding
from identity_effects.core.prose import Swept
from identity_effects.core.task import MAX_EXAMPLES
from identity_effects.tasks.common.lexicon import MAX_EXEMPLARS, lexicon_of, unequal_pairs
from identity_effects.tasks.common.symbols import SymbolTask


class Settings(SymbolTask):
    kind: Literal["alphabet"] = "alphabet"
    unequal_ratio: Annotated[int, Field(ge=1, le=100)] | Literal["all", "all-balanced"] = 2
    """Unequal training words per equal one. `all` takes every one, and `all-balanced` also repeats
    the equal words until there are as many."""

    def fewest_known(self) -> int:
        return self.unequal_ratio + 1 if isinstance(self.unequal_ratio, int) else 2

    def word_counts(self, known: int) -> tuple[int, int]:
        """The equal and the unequal training words."""
        unequal = known * (self.unequal_ratio if isinstance(self.unequal_ratio, int) else known - 1)
        return unequal if self.unequal_ratio == "all-balanced" else known, unequal

    def problem_with_symbols(self, symbols: Sequence[str]) -> str | None:
        words = sum(self.word_counts(self.known_count(symbols)))
        if isinstance(self.unequal_ratio, str) and words > MAX_EXAMPLES:
            return f"{words:,} training words exceed {MAX_EXAMPLES:,}. Lower `train_symbols`."
        return super().problem_with_symbols(symbols)

    @staticmethod
    def describe(settings: Swept) -> str:
        return (
            "Networks learned to tell words of two equal symbols from words of two unequal ones, "
            "and were tested on words of symbols that they had never seen"
        )

    def size(self) -> tuple[int, int]:
        return self.train_size or max(sum(self.word_counts(self.known_count())), 1), 2

    def planned_size(self, encoding: Encoding | None) -> tuple[int, int]:
        words, positions = super().planned_size(encoding)
        exemplars = min(encoding.planned_exemplars(), MAX_EXEMPLARS) if encoding else 1
        return self.train_size or words * exemplars, positions

    def follows_a_protocol(self) -> bool:
        return not self.train_symbols and len(self.symbols or ()) <= len(LETTERS)

    def imbalance(self) -> float:
        equal, unequal = self.word_counts(max(self.known_count(), self.fewest_known()))
        return unequal / equal

    def explain_probes(self) -> str:
        return (
            "AA is an equal training word, and xy an unequal one. Y and Z are symbols that "
            "training never showed, and E and S ones that it did."
        )

    def novel_probes(self) -> tuple[list[str], list[str]]:
        return ["YY", "ZZ"], ["YZ", "ZY"]

    def make_dataset(self, encode: Encode, seed: int, trial: int) -> Dataset:
        lexicon, streams = (
            lexicon_of(self, encode, seed, trial),
            self.streams(seed, "words", trial),
        )

        def examples(words: np.ndarray, split: str) -> Examples:
            return Examples(
                lexicon.spell(words, split), (words[:, 0] == words[:, 1]).astype(np.int8)
            )

        splits = {}
        for split, numbers in lexicon.numbers.items():
            n = len(numbers)
            equal, unequal = self.word_counts(n) if split == "train" else (n, n)
            twice = np.resize(np.c_[numbers, numbers], (equal, 2))
            words = np.vstack([twice, numbers[unequal_pairs(numbers, unequal, streams[split])]])
            splits[split] = examples(np.tile(words, (lexicon.exemplars, 1)), split)
        train = splits["train"].at(self.trained_on(splits["train"].labels, seed, trial))

        n = len(lexicon.numbers["train"])
        role = {"E": 4 % n, "S": 18 % n, "Y": n, "Z": n + 1}
        probes = {
            "AA": train.at([train.labels.argmax()]),
            "xy": train.at([train.labels.argmin()]),
        } | {
            name: examples(np.array([[role[letter] for letter in name]]), "test")
            for name in ("YY", "ZZ", "YZ", "ZY", "EY", "SZ")
        }
        return Dataset(
            lexicon.codebook,
            lexicon.symbols,
            train,
            {"test": splits["test"]},
            probes,
            tuple(probes),
            splits.get("validation"),
        )
