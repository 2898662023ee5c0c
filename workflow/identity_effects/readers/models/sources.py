"""A model's files, in a folder or on the Hugging Face Hub, whose local cache is asked first."""

import json
import os
import re
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from identity_effects.errors import InputError
from identity_effects.readers.vectors.selection import listing

TOKENIZER = "tokenizer.json"
WEIGHTS, SHARDS = "model.safetensors", "model.safetensors.index.json"
_EMBEDDINGS = re.compile(
    r"(.+\.)?(word_embeddings?|wte|embed_tokens|embed_in|tok_embeddings|token_embedding"
    r"|shared|embeddings?)(\.weight)?"
)

Fetch = Callable[..., Path]
"""Gives the first of the named files that the model has."""


def in_folder(folder: Path) -> Fetch:
    def fetch(*names: str) -> Path:
        for name in names:
            if (folder / name).is_file():
                return folder / name
        raise InputError(f"{folder} has no {names[0]}. Save the model there with save_pretrained.")

    return fetch


def on_hub(model: str, revision: str | None) -> Fetch:
    def fetch(*names: str) -> Path:
        import huggingface_hub as hub

        with hub_errors(model, names[0]):
            for name in names:
                found = hub.try_to_load_from_cache(model, name, None, revision)
                if isinstance(found, str):
                    return Path(found)
            for name in names[:-1]:
                with suppress(hub.errors.EntryNotFoundError):
                    return Path(hub.hf_hub_download(model, name, revision=revision))
            return Path(hub.hf_hub_download(model, names[-1], revision=revision))

    return fetch


@contextmanager
def hub_errors(model: str, wanted: str) -> Iterator[None]:
    try:
        yield
    except Exception as error:  # those of the HTTP client have no base in common with the Hub's
        raise InputError(
            f"{model} is no folder, and its {wanted} cannot be had from the Hugging Face Hub "
            f"({cause_of(error)}). Check the name, the revision and the network; a gated model "
            "needs HF_TOKEN."
        ) from None


def cause_of(error: Exception) -> str:
    return str(error).strip().partition("\n")[0].partition(". ")[0]


def folder_named(model: str | Path, revision: str | None, study: str | Path) -> Path | None:
    """None if the model is to be had from the Hub."""
    folder = Path(study, os.path.expanduser(model)).resolve()  # noqa: PTH111
    if not (revision or folder.exists()) and str(model).startswith((".", "/", "~")):
        raise ValueError(f"{folder} does not exist. Name the model's folder.")
    return folder if folder.exists() and not revision else None


def is_commit(revision: str) -> bool:
    return bool(re.fullmatch("[0-9a-f]{40}", revision))


def commit_of(model: str, revision: str | None, file: str = TOKENIZER) -> str:
    """The commit that a branch or tag stood for when this machine last fetched it."""
    if revision and is_commit(revision):
        return revision
    return on_hub(model, revision)(file).parent.name


def weights_file(fetch: Fetch, array: str | None) -> Path:
    """Of a model in several shards, only the one with the embeddings is fetched."""
    path = fetch(WEIGHTS, SHARDS)
    if path.name == WEIGHTS:
        return path
    try:
        shards = dict(json.loads(path.read_bytes())["weight_map"])
    except (ValueError, KeyError, TypeError):
        raise InputError(f"{path} is damaged. Save or download the model again.") from None
    return fetch(shards[embeddings_name(path, shards, array)])


def embeddings_name(path: Path, names: Collection[str], array: str | None) -> str:
    found = [name for name in names if (name == array if array else _EMBEDDINGS.fullmatch(name))]
    found = [name for name in found if "shared" in name] or found  # by an encoder and a decoder
    if len(found) == 1:
        return found[0]
    choices = found or [name for name in names if "emb" in name] or names
    raise InputError(
        f"{path}: the token embeddings are not "
        f"{f'under {array!r}' if array else 'under one usual name'}. "
        f"Set array to theirs, such as {listing(map(repr, choices))}."
    )
