"""From words to a model's tokens, and from tokens to the rows of its embedding matrix."""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np

from identity_effects.errors import InputError
from identity_effects.readers.models.sources import embeddings_name
from identity_effects.readers.vectors.matrices import open_arrays

_SPACE_MARKERS = ("▁", "Ġ", " ")
_NO_ADDED_SPACE: dict[object, dict[str, Any]] = {
    "ByteLevel": {"add_prefix_space": False},
    "Metaspace": {"add_prefix_space": False, "prepend_scheme": "never"},
    "Prepend": {"prepend": ""},
}


class Tokenizer:
    def __init__(self, path: Path, leading_space: bool) -> None:
        import tokenizers

        try:
            hook = None if leading_space else _without_added_space
            parts = json.loads(path.read_bytes(), object_hook=hook)
            self._tokenizer = tokenizers.Tokenizer.from_str(json.dumps(parts))
        except Exception as error:  # the library raises nothing more specific
            raise InputError(f"{path} is no tokenizer ({error}). Save it again.") from None
        self._tokenizer.no_padding()
        self._tokenizer.no_truncation()
        unknown = parts["model"].get("unk_token")
        self._unknown = self._tokenizer.token_to_id(unknown) if unknown else None
        self._unknown = parts["model"].get("unk_id", self._unknown)
        self._leading_space = leading_space
        self._spaces = set(map(self._tokenizer.token_to_id, _SPACE_MARKERS))

    def ids(self, word: str) -> list[int]:
        """Without any bare space marker. None at all if a part of the word is unknown."""
        ids = self._spaced(word)
        return [] if self._unknown in ids else [i for i in ids if i not in self._spaces] or ids

    def _spaced(self, word: str) -> list[int]:
        alone = self._encode(word)
        # Many tokenizers add the space themselves, and then a second word is like the first.
        if not self._leading_space or self._encode(f"{word} {word}") == 2 * alone:
            return alone
        return self._encode(f" {word}")

    def _encode(self, text: str) -> list[int]:
        return self._tokenizer.encode(text, add_special_tokens=False).ids

    def spell(self, ids: Sequence[int]) -> str:
        return " + ".join(str(self._tokenizer.id_to_token(i)) for i in ids)

    def words(self) -> list[str]:
        """Those of letters alone that are one token, in the model's order."""
        every_id = sorted(self._tokenizer.get_vocab().values())
        texts = {i: self._tokenizer.decode([i]).strip() for i in every_id if i != self._unknown}
        return [text for i, text in texts.items() if text.isalpha() and self._spaced(text) == [i]]


def _without_added_space(part: dict[str, Any]) -> dict[str, Any]:
    """A step of a tokenizer, which now puts no space before the text."""
    kind = part.get("type")
    steps = part.get("pretokenizers") if kind == "Sequence" else None
    if steps and [step["type"] for step in steps] == ["WhitespaceSplit", "Metaspace"]:
        return steps[1]  # the split would swallow the spaces within a symbol
    return part | _NO_ADDED_SPACE[kind] if kind in _NO_ADDED_SPACE else part


def embeddings_width(path: Path, array: str | None) -> int:
    with open_arrays(path) as arrays:
        return arrays[embeddings_name(path, arrays, array)]().shape[-1]


def read_embeddings(path: Path, array: str | None, ids: Sequence[int]) -> dict[int, np.ndarray]:
    rows = sorted(set(ids))
    with open_arrays(path) as arrays:
        name = embeddings_name(path, arrays, array)
        matrix = arrays[name]()
        if not matrix.is_matrix or rows[-1] >= matrix.shape[0]:
            raise InputError(
                f"{path}: {name!r}, of shape {matrix.shape}, has no row of real numbers for token "
                f"{rows[-1]}. Set array, or use an unquantised model with its own tokenizer."
            )
        if (dtype := next(matrix.blocks(rows[:1])).dtype).kind in "biu":
            raise InputError(
                f"{path}: {name!r} holds {dtype}, so it is quantised, and its rows are not the "
                "vectors. Use the unquantised model."
            )
        vectors = matrix.take(rows)
    if not np.isfinite(vectors).all():
        raise InputError(f"{path}: {name!r} holds NaN or infinity. Use another model.")
    return dict(zip(rows, vectors, strict=True))
