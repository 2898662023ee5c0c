"""Pairs of images, well formed if they show the same class.

X and Y are training images of two classes, X' and Y' new images of known classes, and 8 and 9 the
first two held-out classes. `XX` and `X'X'` pair two images of one class. `88` is one image twice,
and `88'` two different ones.
"""

from collections.abc import Sequence
from pathlib import Path
from typing import Any, Literal, Self

import numpy as np
from pydantic import Field, model_validator

from identity_effects.errors import InputError
from identity_effects.foundation.prose import Swept
from identity_effects.foundation.randomness import stream
from identity_effects.tasks.common.dataset import Dataset, Examples
from identity_effects.tasks.common.objectives import Objective, YesOrNo
from identity_effects.tasks.common.symbols import (
    Encode,
    SymbolTask,
    hold_out,
    is_generated,
    shuffled_rows,
    unequal_pairs,
)

NEEDS_ENCODING = True
DEFAULT_ENCODING = "cnn-12"
DIGITS = tuple("0123456789")
MAX_PAIRS = 200_000


class Settings(SymbolTask):
    kind: Literal["digits"] = "digits"
    scenario: Literal["jamais-vu", "deja-vu"] = "jamais-vu"
    """Pairs come from the encoder's test images (jamais vu) or its training images (déjà vu)."""
    images: Path | None = None
    """A folder of IDX files, or an NPZ file, in place of MNIST."""
    encoder_sees_held_out: bool = True
    """False keeps the held-out classes from the CNN too."""
    images_per_class: int = Field(10, ge=2, le=100)
    """Training uses every equal pair of these images."""
    unequal_ratio: int = Field(2, ge=1, le=100)
    """Unequal training pairs per equal one."""

    @model_validator(mode="after")
    def _encoder_knows_what_to_skip(self) -> Self:
        if not self.encoder_sees_held_out and not isinstance(self.held_out, tuple):
            raise ValueError("to keep classes from the encoder, list them in `held_out`.")
        return self

    def fewest_known(self) -> int:
        return self.unequal_ratio + 1

    def default_symbols(self, encoding: Any) -> tuple[str, ...] | None:
        return DIGITS if encoding.kind == "cnn" and not self.images else None

    def problem_with_symbols(self, symbols: Sequence[str]) -> str | None:
        known = len(symbols) - self.novel_count()
        if (pairs := known * self.images_per_class**2 * (1 + self.unequal_ratio)) > MAX_PAIRS:
            return f"{pairs:,} training pairs exceed {MAX_PAIRS:,}. Lower `images_per_class`."
        return super().problem_with_symbols(symbols)

    def problem_with(self, encoding: Any) -> str | None:
        if is_generated(encoding):
            return "the task `digits` needs many exemplars per class. Use `cnn-N` or `{file: ...}`."
        if encoding.kind != "cnn" or self.images:
            return None
        if strangers := [symbol for symbol in self.symbols or () if symbol not in DIGITS]:
            return f"MNIST has no class {strangers[0]!r}. Choose `symbols` from 0 to 9."
        return self.problem_with_symbols(self.symbols or DIGITS)


def objective(settings: Settings) -> Objective:
    return YesOrNo()


def describe(settings: Swept) -> str:
    return (
        "Networks learned to tell whether two exemplars belong to one class, and were tested on "
        "held-out classes"
    )


def size(settings: Settings) -> tuple[int, int]:
    known = max(len(settings.symbols or DIGITS) - settings.novel_count(), 1)
    return known * settings.images_per_class**2 * (1 + settings.unequal_ratio), 2


def novel_probes(settings: Settings) -> tuple[list[str], list[str]]:
    u, v = _novel_names(settings)
    return [u + u, v + v], [u + v, v + u]


def make_dataset(settings: Settings, encode: Encode, seed: int, trial: int) -> Dataset:
    codes = encode(stream(seed, "encoding", trial))
    classes = settings.symbols or sorted(set(codes.symbols.tolist()), key=lambda s: (len(s), s))
    known, novel = hold_out(settings, classes, seed, trial)
    each = settings.images_per_class
    rng = stream(seed, "images", trial)
    rows = shuffled_rows(codes, known + novel, rng)
    for name, own in zip(known + novel, rows, strict=True):
        if len(own) < each + 2:
            raise InputError(
                f"class {name!r} has {len(own)} exemplars, and needs {each + 2}. "
                "Add some, lower `images_per_class`, or correct `symbols`."
            )
    # The codebook: training images, then held-out ones, then X' twice and Y'.
    new_x, new_y = rng.choice(len(known), 2, replace=False)
    kept = np.concatenate(
        [*(own[:each] for own in rows), rows[new_x][each : each + 2], rows[new_y][each : each + 1]]
    )
    symbols = codes.symbols[kept]

    def examples(items: Any) -> Examples:
        items = np.asarray(items)
        return Examples(items, (symbols[items[:, 0]] == symbols[items[:, 1]]).astype(np.int8))

    n, end = len(known) * each, len(rows) * each
    equal = np.argwhere(symbols[:n, None] == symbols[None, :n])
    unequal = unequal_pairs(symbols[:n], settings.unequal_ratio * len(equal), rng)
    novel_equal = np.argwhere(symbols[n:end, None] == symbols[None, n:end])
    novel_equal = novel_equal[novel_equal[:, 0] != novel_equal[:, 1]]
    test = n + np.vstack([novel_equal, unequal_pairs(symbols[n:end], len(novel_equal), rng)])

    x, y = unequal[0]
    other_x = x - x % each + (x + 1) % each
    (u, v), first_u, first_v = _novel_names(settings), n, n + each
    scored = {
        "XX": (x, other_x),
        "XY": (x, y),
        "X'X'": (end, end + 1),
        "X'Y'": (end, end + 2),
        u + u: (first_u, first_u),
        u + v: (first_u, first_v),
        v + u: (first_v, first_u),
        v + v: (first_v, first_v),
        f"X'{u}": (end, first_u),
        f"X'{v}": (end, first_v),
    }
    unscored = {f"{u}{u}'": (first_u, first_u + 1), f"{v}{v}'": (first_v, first_v + 1)}
    return Dataset(
        codes.vectors[kept],
        symbols,
        examples(np.vstack([equal, unequal])),
        {"test": examples(test)},
        {name: examples([pair]) for name, pair in (scored | unscored).items()},
        tuple(scored),
    )


def _novel_names(settings: Settings) -> tuple[str, str]:
    """8 and 9, unless `held_out` or `symbols` name others: digits as they are, else U and V."""
    names = settings.held_out or (settings.symbols or DIGITS)[-2:]
    if isinstance(names, tuple) and len(names) >= 2 and set(names[:2]) <= set(DIGITS):
        return names[0], names[1]
    return "U", "V"
