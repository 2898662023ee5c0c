"""The user's own vectors, from a file."""

from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any, Literal

import numpy as np

from identity_effects.encodings.common.read_vectors import Transforms, fixed_encoder, with_details
from identity_effects.files.vectors.options import FileOptions
from identity_effects.files.vectors.reader import read_codes, read_symbols
from identity_effects.tasks.common.dataset import Codes


class Settings(Transforms, FileOptions):
    """The transforms are fitted on the task's symbols, held-out ones included."""

    kind: Literal["file"] = "file"
    """Vectors from a file."""
    file: Path
    """CSV, TSV, GloVe or word2vec text (also gzipped), xlsx, Parquet, NumPy, HDF5, safetensors."""


def label(settings: Settings) -> str:
    """Such as `glove` for glove.txt.gz, or `glove (centred, normalised)`."""
    path = settings.file
    stem = Path(path.stem).stem if path.suffix.lower() == ".gz" else path.stem
    return with_details(stem, settings, settings.sheet, settings.array)


def describe(settings: Mapping[str, Any]) -> str:
    options = (
        f"{name.replace('_', ' ')}: {value['name'] if isinstance(value, Mapping) else value}"
        for name, field in FileOptions.model_fields.items()
        if (value := settings.get(name, field.default)) != field.default
    )
    return with_details(f"the vectors of {settings['file']['name']}", settings, *options)


def vocabulary(settings: Settings) -> list[str]:
    return read_symbols(settings.file, settings)


def encoder(
    settings: Settings, symbols: Sequence[str] | None
) -> Callable[[np.random.Generator], Codes]:
    codes, note = read_codes(settings.file, symbols, settings)
    return fixed_encoder(codes, note, settings, settings.file)
