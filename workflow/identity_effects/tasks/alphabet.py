"""Two-letter words, well formed if the letters are the same.

Probes are named by role: A, E and S are known symbols, Y and Z the first two held-out ones, and xy
is the first unequal training word.
"""

from typing import Literal

import numpy as np
from pydantic import Field

from identity_effects.foundation.prose import Swept
from identity_effects.foundation.randomness import stream
from identity_effects.tasks.common.dataset import Dataset, Examples
from identity_effects.tasks.common.objectives import Objective, YesOrNo
from identity_effects.tasks.common.symbols import (
    LETTERS,
    Encode,
    Lexicon,
    SymbolTask,
    hold_out,
    symbols_of,
    unequal_pairs,
)

NEEDS_ENCODING = True
DEFAULT_ENCODING = "one-hot"


class Settings(SymbolTask):
    kind: Literal["alphabet"] = "alphabet"
    unequal_ratio: int = Field(2, ge=1, le=100)
    """Unequal training words per equal one."""

    def fewest_known(self) -> int:
        return self.unequal_ratio + 1


def objective(settings: Settings) -> Objective:
    return YesOrNo()


def describe(settings: Swept) -> str:
    return (
        "Networks learned to tell two-symbol words with equal symbols from those with unequal ones,"
        " and were tested on held-out symbols"
    )


def size(settings: Settings) -> tuple[int, int]:
    known = max(len(settings.symbols or LETTERS) - settings.novel_count(), 1)
    return known * (1 + settings.unequal_ratio), 2


def novel_probes(settings: Settings) -> tuple[list[str], list[str]]:
    return ["YY", "ZZ"], ["YZ", "ZY"]


def make_dataset(settings: Settings, encode: Encode, seed: int, trial: int) -> Dataset:
    codes = encode(stream(seed, "encoding", trial))
    known, novel = hold_out(settings, symbols_of(settings, codes), seed, trial)
    lexicon = Lexicon(codes, known + novel, stream(seed, "exemplars", trial))
    rng = stream(seed, "words", trial)

    def examples(words: np.ndarray, repeats: int = 1) -> Examples:
        words = np.tile(words, (repeats, 1))
        return Examples(lexicon.spell(words), (words[:, 0] == words[:, 1]).astype(np.int8))

    def words_over(count: int, unequal: int) -> np.ndarray:
        numbers = np.arange(count)
        return np.vstack([np.c_[numbers, numbers], unequal_pairs(numbers, unequal, rng)])

    n = len(known)
    train = examples(words_over(n, settings.unequal_ratio * n), lexicon.exemplars)
    test = examples(n + words_over(len(novel), len(novel)), lexicon.exemplars)
    role = {"E": 4 % n, "S": 18 % n, "Y": n, "Z": n + 1}
    probes = {
        "AA": Examples(train.items[:1], train.labels[:1]),
        "xy": Examples(train.items[n : n + 1], train.labels[n : n + 1]),
    } | {
        name: examples(np.array([[role[letter] for letter in name]]))
        for name in ("YY", "ZZ", "YZ", "ZY", "EY", "SZ")
    }
    return Dataset(lexicon.codebook, lexicon.symbols, train, {"test": test}, probes, tuple(probes))
