"""Pairs of images, well formed if they show the same class.

The test set `new_images` has many pairs like the probes `X'X'` and `X'Y'`.
"""

from collections.abc import Collection, Sequence
from itertools import chain
from pathlib import Path
from typing import Any, ClassVar, Literal, Self

import numpy as np
from pydantic import Field, model_validator

from identity_effects.core.dataset import DIGITS, Codes, Dataset, Encode, Examples
from identity_effects.core.encoding import Encoding
from identity_effects.core.prose import Swept
from identity_effects.core.randomness import stream
from identity_effects.core.task import MAX_EXAMPLES, ShownImages
from identity_effects.errors import InputError
from identity_effects.readers.images.sets import class_count
from identity_effects.tasks.common.lexicon import shuffled_rows, unequal_pairs
from identity_effects.tasks.common.symbols import SymbolTask, split_symbols

_NEW_IMAGES, _NEW_PAIRS = 400, 1000
"""In the test set `new_images`: of all known classes together, and of each label."""


class Settings(SymbolTask):
    default_encoding: ClassVar[str] = "cnn-12"
    kind: Literal["digits"] = "digits"
    scenario: Literal["jamais-vu", "deja-vu"] = "jamais-vu"
    """Pairs come from the encoder's test images (jamais vu) or its training images (déjà vu)."""
    images: Path | None = None
    """In place of MNIST: an NPZ file, a folder of four IDX, NPZ or NPY files, or one with PNG files
    in train/CLASS/ and test/CLASS/."""
    encoder_sees_held_out: bool = True
    """False keeps the held-out and validation classes from the CNN too."""
    images_per_class: int = Field(10, ge=2, le=100)
    """Training uses every equal pair of these images."""
    unequal_ratio: int = Field(2, ge=1, le=100)
    """Unequal training pairs per equal one."""

    @model_validator(mode="after")
    def _encoder_knows_what_to_skip(self) -> Self:
        is_drawn = not self.listed("held_out") or isinstance(self.validation_symbols, int)
        if is_drawn and not self.encoder_sees_held_out:
            raise ValueError(
                "to keep classes from the encoder, list them in `held_out`, and list any "
                "`validation_symbols`."
            )
        return self

    def image_set(self) -> ShownImages:
        unseen = self.listed("held_out") + self.listed("validation_symbols")
        return ShownImages(
            self.images,
            "train" if self.scenario == "deja-vu" else "test",
            () if self.encoder_sees_held_out else tuple(sorted(unseen)),
            self.images_per_class + 2,
        )

    def source(self, encoding: Encoding | None) -> Path | str | None:
        return super().source(encoding) or self.images

    def idle_settings(
        self, swept: Collection[str], encodings: Sequence[Encoding]
    ) -> dict[str, str]:
        if any(encoding.reads_images for encoding in encodings):
            return {}
        return {
            name: "has no effect without `cnn-N` or `image-model`. Remove it."
            for name in ("images", "scenario", "encoder_sees_held_out")
            if name in swept or (name == "images" and self.images)
        }

    def fewest_known(self) -> int:
        return self.unequal_ratio + 1

    def symbol_splits(self, codes: Codes, seed: int, trial: int) -> dict[str, list[str]]:
        classes = self.symbols or sorted(set(codes.symbols.tolist()), key=lambda s: (len(s), s))
        return split_symbols(self, classes, seed, trial)

    def default_symbols(self, encoding: Encoding) -> tuple[str, ...] | None:
        is_mnist = encoding.reads_images and not self.images
        return DIGITS if is_mnist or encoding.generated else None

    def without_written_defaults(self, encoding: Any) -> tuple[Self, Any]:
        task, encoding = super().without_written_defaults(encoding)
        if not self.encoder_sees_held_out:  # which needs the classes named, even the usual ones
            task = task.model_copy(update={"held_out": self.held_out})
        return task, encoding

    def with_generated_symbols(self, encoding: Encoding) -> Self:
        return self.model_copy(update={"symbols": self.symbols or DIGITS})

    def with_symbols(self, encoding: Encoding, seed: int) -> Self:
        """The classes name the probes, and so are never a sample of a vocabulary."""
        return self.with_generated_symbols(encoding) if encoding.generated else self

    def problem_with_symbols(self, symbols: Sequence[str]) -> str | None:
        known = self.known_count(symbols)
        if (pairs := known * self.images_per_class**2 * (1 + self.unequal_ratio)) > MAX_EXAMPLES:
            return f"{pairs:,} training pairs exceed {MAX_EXAMPLES:,}. Lower `images_per_class`."
        return super().problem_with_symbols(symbols)

    def problem_with(self, encoding: Encoding) -> str | None:
        if encoding.generated:
            if (exemplars := encoding.exemplar_count()) is None:
                return (
                    "the task `digits` needs many exemplars per class. Use `cnn-N`, "
                    "`image-model`, `noisy-one-hot` or `{file: ...}`."
                )
            if exemplars < (needed := self.image_set().per_class):
                return f"each class needs {needed} exemplars. Raise the encoding's `exemplars`."
            return super().problem_with(encoding)
        if not encoding.reads_images or self.images:
            return None
        if strangers := [symbol for symbol in self.symbols or () if symbol not in DIGITS]:
            return f"MNIST has no class {strangers[0]!r}. Choose `symbols` from 0 to 9."
        return self.problem_with_symbols(self.symbols or DIGITS)

    @staticmethod
    def describe(settings: Swept) -> str:
        return (
            "Networks learned to tell whether two exemplars belong to the same class, and were "
            "tested on exemplars of classes that they had never seen"
        )

    def size(self) -> tuple[int, int]:
        per_class = self.images_per_class**2 * (1 + self.unequal_ratio)
        return self.train_size or self.known_count(DIGITS) * per_class, 2

    def planned_training_symbols(self, encoding: Encoding) -> int | None:
        images = self.images if encoding.reads_images else None
        count = class_count(images) if images else encoding.planned_symbols()
        return count and count - self.novel_count() - self.validation_count()

    def planned_dimension(self, encoding: Encoding | None) -> int:
        if not (encoding and encoding.reads_images):
            return super().planned_dimension(encoding)
        classes = (self.images and class_count(self.images)) or len(DIGITS)
        return encoding.planned_dimension(classes - len(self.image_set().withheld))

    def follows_a_protocol(self) -> bool:
        return True

    def imbalance(self) -> float:
        return self.unequal_ratio

    def explain_probes(self) -> str:
        u, v = _novel_names(self)
        return (
            "X and Y are training images of two classes, X' and Y' new images of known classes, "
            f"and {u} and {v} images of classes that training never showed. XX, X'X' and {u}{u}' "
            f"are two images of one class, and {u}{u} is one image twice. So X'{u} is a new image "
            "of a known class beside one of a new class."
        )

    def novel_probes(self) -> tuple[list[str], list[str]]:
        u, v = _novel_names(self)
        return [u + u, v + v], [u + v, v + u]

    def make_dataset(self, encode: Encode, seed: int, trial: int) -> Dataset:
        codes = encode(stream(seed, "encoding", trial))
        splits, each = self.symbol_splits(codes, seed, trial), self.images_per_class
        # In one stream, the number of held-out images would move the draws for training.
        streams = self.streams(seed, "images", trial, bool(self.images) or codes.from_user)
        by_split = (shuffled_rows(codes, names, streams[split]) for split, names in splits.items())
        rows = list(chain.from_iterable(by_split))
        for name, exemplars in zip(chain.from_iterable(splits.values()), rows, strict=True):
            if len(exemplars) < each + 2:
                raise InputError(
                    f"class {name!r} has {len(exemplars)} exemplars, and needs {each + 2}. "
                    "Add some, lower `images_per_class`, or correct `symbols`."
                )
        known = len(splits["train"])
        unused, new_each = [row[each:] for row in rows[:known]], max(2, _NEW_IMAGES // known)
        # The codebook: the images of each split, X' twice, Y', and each known class's new images.
        new_x, new_y = streams["train"].choice(known, 2, replace=False)
        kept = np.concatenate(
            [
                *(row[:each] for row in rows),
                unused[new_x][:2],
                unused[new_y][:1],
                *(np.resize(row, new_each) for row in unused),  # so that all trials have one shape
            ]
        )
        symbols = codes.symbols[kept]

        def examples(items: Any) -> Examples:
            items = np.asarray(items)
            return Examples(items, (symbols[items[:, 0]] == symbols[items[:, 1]]).astype(np.int8))

        pairs, end = {}, 0
        for split, names in splits.items():
            start, end = end, end + len(names) * each
            shown = symbols[start:end]
            equal, ratio = np.argwhere(shown[:, None] == shown[None, :]), self.unequal_ratio
            if split != "train":
                equal, ratio = equal[equal[:, 0] != equal[:, 1]], 1
            unequal = unequal_pairs(shown, ratio * len(equal), streams[split])
            pairs[split] = examples(start + np.vstack([equal, unequal]))
        train = pairs["train"].at(self.trained_on(pairs["train"].labels, seed, trial))

        counts = np.minimum([len(row) for row in unused], new_each)
        new_pairs = _new_pairs(counts, new_each, stream(seed, "new images", trial))

        n, (x, y) = known * each, train.items[train.labels.argmin()]
        other_x = x - x % each + (x + 1) % each
        (u, v), first_u, first_v = _novel_names(self), n, n + each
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
            train,
            {"test": pairs["test"], "new_images": examples(end + 3 + new_pairs)},
            {name: examples([pair]) for name, pair in (scored | unscored).items()},
            tuple(scored),
            pairs.get("validation"),
        )


def _new_pairs(counts: np.ndarray, each: int, rng: np.random.Generator) -> np.ndarray:
    """Equal pairs, and then unequal ones. Class k has `counts[k]` images, from row `k * each`."""
    left = rng.integers(len(counts), size=2 * _NEW_PAIRS)
    right = left.copy()
    right[_NEW_PAIRS:] += rng.integers(1, len(counts), size=_NEW_PAIRS)
    right %= len(counts)
    first = rng.integers(counts[left])
    second = (first + rng.integers(1, counts[right])) % counts[right]
    return np.column_stack([left * each + first, right * each + second])


def _novel_names(settings: Settings) -> tuple[str, str]:
    """8 and 9, unless `held_out` or `symbols` name others: digits as they are, else U and V."""
    names = settings.held_out or (settings.symbols or DIGITS)[-2:]
    if isinstance(names, tuple) and len(names) >= 2 and set(names[:2]) <= set(DIGITS):
        return names[0], names[1]
    return "U", "V"
