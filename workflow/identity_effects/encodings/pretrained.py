"""The token embeddings of a pretrained model: its input matrix, with no layer applied."""

import json
from collections.abc import Mapping, Sequence
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any, Literal

import numpy as np
from pydantic import Field, ValidationInfo, model_validator

from identity_effects.core.dataset import LETTERS, Codes, Encode
from identity_effects.encodings.common.read_vectors import ReadVectors, fixed_encoder, with_details
from identity_effects.errors import InputError
from identity_effects.readers.models import sources
from identity_effects.readers.models.embeddings import Tokenizer, embeddings_width, read_embeddings
from identity_effects.readers.vectors.formats import check_size
from identity_effects.readers.vectors.selection import listing, summarise

_RULES = {"mean": "the mean of its tokens", "first": "its first token", "last": "its last token"}
_WIDTHS = ("embedding_size", "word_embed_proj_dim", "hidden_size", "n_embd", "d_model", "dim")
"""What a model's config.json may call the length of a token's vector."""


class Settings(ReadVectors):
    """Once validated, they name a commit on the Hub, or else two files that count by content."""

    kind: Literal["pretrained"] = "pretrained"
    """A language model's token embeddings."""
    model: str = Field(min_length=1)
    """A folder, or else a name on the Hugging Face Hub."""
    revision: str | None = None
    """A branch, tag or commit on the Hub. Default: `main`, as this machine last fetched it."""
    several_tokens: Literal["mean", "first", "last", "refuse"] = "mean"
    """What stands for a word that the tokenizer splits."""
    leading_space: bool = True
    """Take a word as it stands after a space, where that differs, as in GPT-2."""
    array: str | None = None
    """The name of the embedding matrix, if it is not a usual one."""
    tokenizer: Path | None = None
    """Default: the model's `tokenizer.json`."""
    weights: Path | None = None
    """Default: the model's safetensors file that holds the matrix."""

    @model_validator(mode="before")
    @classmethod
    def _pin(cls, values: Any, info: ValidationInfo) -> Any:
        model = values.get("model")
        if not (model and isinstance(model, str | Path)) or set(values) - set(cls.model_fields):
            return values
        for name in ("tokenizer", "weights"):
            if isinstance(values.get(name), str | Path):
                check_size(Path(values[name]))
        if values.get("tokenizer") and values.get("weights"):
            return values
        revision = values.get("revision") and str(values["revision"])
        folder = sources.folder_named(model, revision, (info.context or {}).get("folder", ""))
        if not folder:
            return {**values, "revision": sources.commit_of(str(model), revision)}
        fetch = sources.in_folder(folder)
        return {
            **values,
            "model": folder.name,  # so that moving it reruns nothing
            "tokenizer": values.get("tokenizer") or fetch(sources.TOKENIZER),
            "weights": values.get("weights") or sources.weights_file(fetch, values.get("array")),
        }

    def places(self) -> tuple[str, ...]:
        return ("model",) if self.tokenizer and self.weights else ()

    def label(self) -> str:
        rule = self.several_tokens in ("first", "last") and f"{self.several_tokens} token"
        unspaced = not self.leading_space and "no leading space"
        return with_details(self.model.rpartition("/")[2], self, rule, unspaced)

    @staticmethod
    def describe(settings: Mapping[str, Any]) -> str:
        weights, rule = settings["weights"], _RULES.get(settings["several_tokens"])
        return with_details(
            f"the token embeddings of {settings['model']}",
            settings,
            settings["revision"] and f"revision {settings['revision'][:7]}",
            weights and f"{weights['name']} with SHA-256 {weights['content']}…",
            settings["array"] and f"array {settings['array']}",
            rule and f"a word of several tokens taken as {rule}",
            not settings["leading_space"] and "words without a leading space",
        )

    def vocabulary(self) -> list[str]:
        """The words that are one token each. No weights are fetched."""
        return _tokenizer(self).words()

    def planned_dimension(self, symbols: int) -> int:
        return self.components or _width(self) or super().planned_dimension(symbols)

    def encoder(self, symbols: Sequence[str] | None, files: Mapping[str, Path]) -> Encode:
        tokenizer = _tokenizer(self)
        tokens = {symbol: tokenizer.ids(symbol) for symbol in symbols or LETTERS}
        split = [
            f"{word!r} = {tokenizer.spell(ids)}" for word, ids in tokens.items() if len(ids) > 1
        ]
        if unknown := [repr(word) for word, ids in tokens.items() if not ids]:
            raise InputError(f"{self.model} has no token for {listing(unknown)}. Leave them out.")
        if split and self.several_tokens == "refuse":
            raise InputError(
                f"{self.model} splits {listing(split)}. Leave them out, or set several_tokens."
            )
        part = {"first": slice(1), "last": slice(-1, None)}.get(self.several_tokens, slice(None))
        tokens = {word: ids[part] for word, ids in tokens.items()}
        weights = self.weights or sources.weights_file(_hub(self), self.array)
        rows = read_embeddings(weights, self.array, [i for ids in tokens.values() for i in ids])
        vectors = np.array(
            [np.mean([rows[i] for i in sorted(ids)], axis=0) for ids in tokens.values()]
        )
        codes = Codes(vectors, np.array(list(tokens), dtype=str))
        revision = f" at {self.revision[:7]}" if self.revision else ""
        note = f"{self.model}{revision}: read {summarise(codes)}."
        if split:
            note += f" Each of these is {_RULES[self.several_tokens]}: {listing(split, 50)}."
        return fixed_encoder(codes, note, self, self.model)

    def source(self) -> str:
        return self.model


def _tokenizer(settings: Settings) -> Tokenizer:
    path = settings.tokenizer or _hub(settings)(sources.TOKENIZER)
    return Tokenizer(path, settings.leading_space)


@cache
def _width(settings: Settings) -> int | None:
    """Of the embeddings, without fetching them. `encoder` names any fault."""
    with suppress(ValueError, IndexError):
        path = settings.weights or _hub(settings)("config.json", sources.WEIGHTS)
        if path.name != "config.json":
            return embeddings_width(path, settings.array)
        config = json.loads(path.read_bytes())
        return next(filter(None, map(config.get("text_config", config).get, _WIDTHS)), None)
    return None


def _hub(settings: Settings) -> sources.Fetch:
    return sources.on_hub(settings.model, settings.revision)
