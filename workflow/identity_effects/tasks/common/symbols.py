"""What the tasks over named symbols share: which symbols there are, and the split of each.

With `train_symbols`, holding out more symbols changes no training or validation example's symbols.
Those that are made up are called train1, validation1, test1 and so on.
"""

import unicodedata
from collections import Counter
from collections.abc import Sequence
from typing import Annotated, Any, ClassVar, Self

import numpy as np
from pydantic import Field, field_validator, model_validator

from identity_effects.core.dataset import LETTERS, Codes
from identity_effects.core.encoding import Encoding
from identity_effects.core.progress import say_once
from identity_effects.core.randomness import stream
from identity_effects.core.task import Task
from identity_effects.errors import InputError

MAX_SYMBOLS = 2000
DEFAULT_SAMPLE = 100
_SLOW_FROM = 200
_MADE_UP_FOR_TEST = 20
SPLITS = ("train", "test", "validation")
"""In the order of their rows in a codebook."""
_ListOrCount = tuple[str, ...] | Annotated[int, Field(ge=2, le=MAX_SYMBOLS)] | None


class SymbolTask(Task):
    shares_streams: ClassVar[bool] = True
    """Whether, as in the papers, the splits draw from one stream unless counts are given."""
    symbols: tuple[str, ...] | None = Field(None, max_length=MAX_SYMBOLS)
    """The symbols to use. If left out: those of a file or image set, or else A to Z, or as many
    new ones as `train_symbols` and the other counts ask for."""
    held_out: _ListOrCount = None
    """Symbols kept out of training: a list, or how many to draw per trial. If left out: 20 where
    `train_symbols` has new symbols made up, and otherwise the last."""
    train_symbols: int | None = Field(None, ge=2, le=MAX_SYMBOLS)
    """How many symbols to train on, drawn per trial; all the rest if left out. A smaller set is
    part of a larger one, and is tested on the same examples."""
    validation_symbols: _ListOrCount = None
    """Further unseen symbols, on which `select` chooses: a list, or how many to draw per trial."""

    @field_validator("symbols", "held_out", "validation_symbols")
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

    def validation_count(self) -> int:
        chosen = self.validation_symbols or 0
        return len(chosen) if isinstance(chosen, tuple) else chosen

    def known_count(self, symbols: Sequence[str] = LETTERS) -> int:
        """`symbols` stand in for those of the settings."""
        rest = len(self.symbols or symbols) - self.novel_count() - self.validation_count()
        return self.train_symbols or max(rest, 1)

    def listed(self, setting: str) -> tuple[str, ...]:
        value = getattr(self, setting)
        return value if isinstance(value, tuple) else ()

    def how_to_add_validation(self) -> str | None:
        return None if self.validation_symbols else "Give the task `validation_symbols`."

    def symbol_splits(self, codes: Codes, seed: int, trial: int) -> dict[str, list[str]]:
        return split_symbols(self, symbols_of(self, codes), seed, trial)

    def streams(
        self, seed: int, purpose: str, trial: int, apart: bool = False
    ) -> dict[str, np.random.Generator]:
        """By split. Apart, one split's size cannot change another's examples."""
        if apart or self.train_symbols or self.validation_symbols or not self.shares_streams:
            return {split: stream(seed, f"{split} {purpose}", trial) for split in SPLITS}
        return dict.fromkeys(SPLITS, stream(seed, purpose, trial))

    def problem_with_symbols(self, symbols: Sequence[str]) -> str | None:
        for setting, role in (("held_out", "held-out"), ("validation_symbols", "validation")):
            if missing := [symbol for symbol in self.listed(setting) if symbol not in symbols]:
                return (
                    f"the {role} {missing[0]!r} is not among the symbols. In `{setting}`, list "
                    "symbols or give one number."
                )
        fewest = self.fewest_novel()
        novel = self.listed("held_out") if self.held_out else symbols[-fewest:]
        if both := [symbol for symbol in self.listed("validation_symbols") if symbol in novel]:
            return f"{both[0]!r} is held out for the test. Remove it from `validation_symbols`."
        if self.novel_count() < fewest:
            return f"the probes need {fewest} held-out symbols. Extend `held_out`."
        if 0 < self.validation_count() < fewest:
            return f"validation needs {fewest} symbols. Extend `validation_symbols`."
        if self.train_symbols and self.train_symbols < self.fewest_known():
            return f"training needs {self.fewest_known()} symbols. Raise `train_symbols`."
        left = len(symbols) - self.novel_count() - self.validation_count()
        if left < (needed := self.train_symbols or self.fewest_known()):
            return (
                f"training needs {needed} symbols, and {max(left, 0)} are left. "
                "Add `symbols`, hold out fewer, or choose another `train_symbols`."
            )
        if len(symbols) > MAX_SYMBOLS:
            return f"a task takes {MAX_SYMBOLS:,} symbols at most. Choose or ask for fewer."
        return None

    def suited_to(self, encoding: Encoding) -> Self:
        if self.held_out or not encoding.generated:
            return self
        is_made_up = self.with_generated_symbols(encoding).held_out is not None
        count = max(_MADE_UP_FOR_TEST, self.fewest_novel())
        return self.model_copy(update={"held_out": count}) if is_made_up else self

    def problem_with(self, encoding: Encoding) -> str | None:
        if not encoding.generated:
            return None
        task = self.with_generated_symbols(encoding)
        symbols = task.listed("symbols")
        replaced = encoding.replaces_last
        if replaced and (task.held_out or symbols[-self.fewest_novel() :]) != symbols[-replaced:]:
            return f"`{encoding.kind}` needs just the last {replaced} symbols held out. Use those."
        return task.problem_with_symbols(symbols) or encoding.problem_with_count(len(symbols))

    def named_symbols(self) -> tuple[str, ...] | None:
        return self.symbols

    def counted_symbols(self) -> int | None:
        return self.train_symbols

    def planned_size(self, encoding: Encoding | None) -> tuple[int, int]:
        if not encoding or self.symbols or self.train_symbols:
            return self.size()
        known = self.planned_training_symbols(encoding)
        return self.model_copy(update={"train_symbols": known and max(known, 1)}).size()

    def planned_training_symbols(self, encoding: Encoding) -> int | None:
        """If the settings leave that to the encoding."""
        if not (count := encoding.planned_symbols()):
            return None
        unseen = self.novel_count() + self.validation_count()
        return DEFAULT_SAMPLE if count > MAX_SYMBOLS else count - unseen

    def generated_symbols(self, encoding: Encoding) -> tuple[str, ...]:
        return self.with_generated_symbols(encoding).listed("symbols")

    def with_symbols(self, encoding: Encoding, seed: int) -> Self:
        if self.symbols or encoding.generated:
            return self.with_generated_symbols(encoding)
        words = (self.train_symbols or encoding.defaults_to_vocabulary) and encoding.vocabulary()
        if not words:
            return self
        vocabulary, source = tuple(dict.fromkeys(words)), encoding.source()
        if len(vocabulary) > MAX_SYMBOLS:
            return self.model_copy(update={"symbols": _sample(self, vocabulary, source, seed)})
        if not self.train_symbols and (known := self.known_count(vocabulary)) > _SLOW_FROM:
            say_once(
                f"{source}: training uses {known:,} symbols, and takes about {known // 24} times "
                f"as long as with the papers' 24. To draw fewer, set `train_symbols: "
                f"{DEFAULT_SAMPLE}`."
            )
        if encoding.defaults_to_vocabulary:
            return self
        return self.model_copy(update={"symbols": vocabulary})

    def with_generated_symbols(self, encoding: Encoding) -> Self:
        """With `symbols` spelt out, for an encoding that gives a vector to any name."""
        if self.symbols:
            return self
        has_names = self.listed("held_out") or self.listed("validation_symbols")
        if not self.train_symbols or has_names or encoding.replaces_last:
            return self.model_copy(update={"symbols": LETTERS})
        counts = self.train_symbols, self.novel_count(), self.validation_count()
        known, novel, validation = (
            tuple(f"{split}{number + 1}" for number in range(count))
            for split, count in zip(SPLITS, counts, strict=True)
        )
        # Codes that are drawn one after another then stay as they are when training gets more.
        symbols = novel + validation + known
        return self.model_copy(
            update={"symbols": symbols, "held_out": novel, "validation_symbols": validation}
        )

    def default_symbols(self, encoding: Encoding) -> tuple[str, ...] | None:
        """Those that stand in for `symbols`, if that can be told without reading a file."""
        return LETTERS if encoding.generated else None

    def without_written_defaults(self, encoding: Any) -> tuple[Self, Any]:
        if self.train_symbols:  # then what is written decides whether symbols are made up
            return self, encoding
        default = self.default_symbols(encoding)
        symbols, left_out = self.symbols or default or (), []
        if self.symbols == default:
            left_out.append("symbols")
        if self.held_out == symbols[-self.fewest_novel() :]:
            left_out.append("held_out")
        encoding = encoding.without_written_defaults(len(symbols))
        return self.model_copy(update=dict.fromkeys(left_out)), encoding


def _sample(
    task: SymbolTask, vocabulary: Sequence[str], source: object, seed: int
) -> tuple[str, ...]:
    """One for all trials and counts, so that the vectors are read once."""
    size = MAX_SYMBOLS
    if not task.train_symbols:
        size = min(size, DEFAULT_SAMPLE + task.novel_count() + task.validation_count())
        say_once(
            f"{source} has {len(vocabulary):,} symbols, so training uses a random "
            f"{DEFAULT_SAMPLE}. To choose, set `train_symbols` or list `symbols`."
        )
    order = stream(seed, "vocabulary").permutation(len(vocabulary))[:size]
    named = task.listed("held_out") + task.listed("validation_symbols")
    return tuple(dict.fromkeys([*named, *(vocabulary[index] for index in order)]))[:size]


def symbols_of(settings: SymbolTask, codes: Codes) -> list[str]:
    """The chosen symbols, or else the encoding's in its order; A to Z always in theirs."""
    found = list(dict.fromkeys(codes.symbols.tolist()))
    return list(settings.symbols or (LETTERS if set(found) == set(LETTERS) else found))


def split_symbols(
    settings: SymbolTask, symbols: Sequence[str], seed: int, trial: int
) -> dict[str, list[str]]:
    """One trial's symbols, for each of the `SPLITS` that the task has."""
    if problem := settings.problem_with_symbols(symbols):
        raise InputError(problem)
    order = stream(seed, "held out", trial).permutation(len(symbols))
    drawn, validation = [symbols[index] for index in order], settings.listed("validation_symbols")
    if isinstance(settings.held_out, int):
        novel = _without(drawn, validation)[: settings.held_out]
    else:
        novel = list(settings.held_out or symbols[-settings.novel_count() :])
    # From the far end, so that holding out more symbols changes neither of the other splits.
    rest = _without(drawn[::-1], novel)
    unseen = list(validation) or rest[: settings.validation_count()]
    trained = set(_without(rest, unseen)[: settings.train_symbols])
    splits = [symbol for symbol in symbols if symbol in trained], novel, unseen
    return {split: names for split, names in zip(SPLITS, splits, strict=True) if names}


def _without(symbols: Sequence[str], unwanted: Sequence[str]) -> list[str]:
    barred = set(unwanted)
    return [symbol for symbol in symbols if symbol not in barred]
