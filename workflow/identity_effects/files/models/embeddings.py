"""From words to a model's tokens, and from tokens to the rows of its embedding matrix."""

import json
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from identity_effects.errors import InputError
from identity_effects.files.models.sources import embeddings_name
from identity_effects.files.vectors.matrices import open_arrays


class Tokenizer:
    def __init__(self, path: Path, leading_space: bool) -> None:
        import tokenizers

        try:
            text = path.read_text(encoding="utf-8")
            self._tokenizer = tokenizers.Tokenizer.from_str(text).compile()
        except Exception as error:  # the library raises nothing more specific
            raise InputError(f"{path} is no tokenizer ({error}). Save it again.") from None
        parts = json.loads(text)
        unknown = parts["model"].get("unk_token")
        self._unknown = self._tokenizer.token_to_id(unknown) if unknown else None
        self._unknown = parts["model"].get("unk_id", self._unknown)
        # The others mark the start of a word themselves.
        spaces_are_bytes = "ByteLevel" in json.dumps(parts.get("pre_tokenizer"))
        self._prefix = " " if leading_space and spaces_are_bytes else ""

    def ids(self, word: str) -> list[int]:
        """None at all if a part of the word is unknown to the model."""
        ids = self._tokenizer.encode(
            self._prefix + word, add_special_tokens=False, padding=None, truncation=None
        ).ids
        return [] if self._unknown in ids else ids

    def spell(self, ids: Sequence[int]) -> str:
        return " + ".join(self._tokenizer.decode_tokens(ids))

    def words(self) -> list[str]:
        """Those of letters alone that are one token, in the model's order."""
        every_id = sorted(self._tokenizer.get_vocab().values())
        texts = {own: self._tokenizer.decode([own]).strip() for own in every_id}
        return [text for own, text in texts.items() if text.isalpha() and self.ids(text) == [own]]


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
        vectors = matrix.take(rows)
    if not np.isfinite(vectors).all():
        raise InputError(f"{path}: {name!r} holds NaN or infinity. Use another model.")
    return dict(zip(rows, vectors, strict=True))
