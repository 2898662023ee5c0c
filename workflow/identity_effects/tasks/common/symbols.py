"""What the tasks over named symbols share: choosing symbols, and holding some out."""

import string
import unicodedata
from collections import Counter
from collections.abc import Callable, Sequence
from typing import Annotated, Any, Self

import numpy as np
from pydantic import Field, field_validator, model_validator

from identity_effects.errors import InputError
from identity_effects.foundation.randomness import stream
from identity_effects.tasks.common.dataset import Codes
from identity_effects.tasks.common.task_settings import TaskSettings

LETTERS = tuple(string.ascii_uppercase)
MAX_SYMBOLS = 2000
MAX_EXEMPLARS = 10
Encode = Callable[[np.random.Generator], Codes]


class SymbolTask(TaskSettings):
    symbols: tuple[str, ...] | None = Field(None, max_length=MAX_SYMBOLS)
    """The symbols to use. If left out: all those of a file or image set, or else A to Z."""
    held_out: tuple[str, ...] | Annotated[int, Field(ge=2)] | None = None
    """Symbols kept out of training: a list, or how many to draw per trial. Default: the last."""

    @field_validator("symbols", "held_out")
    @classmethod
    def _distinct(cls, value: Any) -> Any:
        if not isinstance(value, tuple):
            return value
        value = tuple(unicodedata.normalize("NFC", symbol) for symbol in value)
        if repeated := [symbol for symbol, count in Counter(value).items() if count > 1]:
            raise ValueError(f"lists {repeated[0]!r} twice. Remove one.")
        return value

    @model_validator(mode="after")
    def _possible(self) -> Self:
        if self.symbols is not None and (problem := self.problem_with_symbols(self.symbols)):
            raise ValueError(problem)
        return self

    def fewest_novel(self) -> int:
        return 2

    def fewest_known(self) -> int:
        return 3

    def novel_count(self) -> int:
        if isinstance(self.held_out, tuple):
            return len(self.held_out)
        return self.held_out or self.fewest_novel()

    def problem_with_symbols(self, symbols: Sequence[str]) -> str | None:
        listed = self.held_out if isinstance(self.held_out, tuple) else ()
        if missing := [symbol for symbol in listed if symbol not in symbols]:
            return (
                f"the held-out {missing[0]!r} is not among the symbols. In `held_out`, list "
                "symbols or give one number."
            )
        if self.novel_count() < self.fewest_novel():
            return f"the probes need {self.fewest_novel()} held-out symbols. Extend `held_out`."
        if (known := len(symbols) - self.novel_count()) < self.fewest_known():
            return (
                f"training needs {self.fewest_known()} symbols, and {max(known, 0)} are left. "
                "Add `symbols`, or hold out fewer."
            )
        if len(symbols) > MAX_SYMBOLS:
            return f"a task takes {MAX_SYMBOLS:,} symbols at most. Choose some with `symbols`."
        return None

    def problem_with(self, encoding: Any) -> str | None:
        """Why this task cannot use the encoding, as far as can be told without reading a file."""
        if encoding.kind == "cnn":
            return "`cnn-N` encodes images. Use it with the task `digits`."
        if not is_generated(encoding):
            return None
        symbols = self.symbols or LETTERS
        replaced = getattr(encoding, "replaces_last", 0)
        if replaced and (self.held_out or symbols[-self.fewest_novel() :]) != symbols[-replaced:]:
            return f"`{encoding.kind}` needs just the last {replaced} symbols held out. Use those."
        return self.problem_with_symbols(symbols) or encoding.problem_with(len(symbols))

    def default_symbols(self, encoding: Any) -> tuple[str, ...] | None:
        """Those that stand in for `symbols`, if that can be told without reading a file."""
        return LETTERS if is_generated(encoding) else None

    def without_written_defaults(self, encoding: Any) -> tuple[Self, Any]:
        default = self.default_symbols(encoding)
        symbols, left_out = self.symbols or default or (), []
        if self.symbols == default:
            left_out.append("symbols")
        if self.held_out == symbols[-self.fewest_novel() :]:
            left_out.append("held_out")
        dimension = type(encoding).model_fields.get("dimension")
        if dimension and dimension.default is None and encoding.dimension == len(symbols):
            encoding = encoding.model_copy(update={"dimension": None})
        return self.model_copy(update=dict.fromkeys(left_out)), encoding


def is_generated(encoding: Any) -> bool:
    """Whether the encoding makes up one vector per symbol, instead of reading them."""
    return hasattr(encoding, "problem_with")


def symbols_of(settings: SymbolTask, codes: Codes) -> list[str]:
    """The chosen symbols, or else the encoding's in its order; A to Z always in theirs."""
    found = list(dict.fromkeys(codes.symbols.tolist()))
    return list(settings.symbols or (LETTERS if set(found) == set(LETTERS) else found))


def hold_out(
    settings: SymbolTask, symbols: Sequence[str], seed: int, trial: int
) -> tuple[list[str], list[str]]:
    """The known and the novel symbols of one trial."""
    if problem := settings.problem_with_symbols(symbols):
        raise InputError(problem)
    if isinstance(settings.held_out, int):
        drawn = stream(seed, "held out", trial).permutation(len(symbols))[: settings.held_out]
        novel = [symbols[index] for index in drawn]
    else:
        novel = list(settings.held_out or symbols[-settings.novel_count() :])
    return [symbol for symbol in symbols if symbol not in novel], novel


def shuffled_rows(
    codes: Codes, symbols: Sequence[str], rng: np.random.Generator
) -> list[np.ndarray]:
    """Each symbol's exemplars in random order. The order does not depend on the vectors."""
    return [rng.permutation(np.flatnonzero(codes.symbols == symbol)) for symbol in symbols]


class Lexicon:
    """A codebook with the same number of exemplars for every symbol, and words spelt from it."""

    def __init__(self, codes: Codes, symbols: Sequence[str], rng: np.random.Generator) -> None:
        rows = shuffled_rows(codes, symbols, rng)
        self.exemplars = min(MAX_EXEMPLARS, max(map(len, rows)))
        # A symbol with fewer repeats its own, and does not cost the others theirs.
        kept = np.concatenate([np.resize(own, self.exemplars) for own in rows])
        self.codebook, self.symbols, self._rng = codes.vectors[kept], codes.symbols[kept], rng

    def spell(self, words: np.ndarray) -> np.ndarray:
        """Codebook rows for (words, positions) symbol numbers.

        A symbol that repeats within a word gets different exemplars, as far as they go.
        """
        words = np.asarray(words)
        earlier_uses = np.tril(words[:, :, None] == words[:, None, :], -1).sum(axis=2)
        first = self._rng.integers(self.exemplars, size=(len(words), 1))
        return words * self.exemplars + (first + earlier_uses) % self.exemplars


def unequal_pairs(groups: np.ndarray, count: int, rng: np.random.Generator) -> np.ndarray:
    """(count, 2) distinct ordered pairs of indices whose groups differ."""
    candidates = np.argwhere(groups[:, None] != groups[None, :])
    return candidates[rng.choice(len(candidates), count, replace=False)]
