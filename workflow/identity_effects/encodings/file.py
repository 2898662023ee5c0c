"""The user's own vectors, from a file."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Literal

import numpy as np
from pydantic import field_validator

from identity_effects.encodings.common import transforms
from identity_effects.errors import InputError
from identity_effects.files.vectors.options import TextOptions, check_size
from identity_effects.files.vectors.reader import read_codes
from identity_effects.tasks.common.dataset import Codes


class Settings(TextOptions):
    """Transforms run in the order below, fitted on the task's symbols, held-out ones included."""

    kind: Literal["file"] = "file"
    """Vectors from a file."""
    file: Path
    """CSV, TSV, GloVe or word2vec text (each also gzipped), NPZ or HDF5."""
    centre: bool = False
    """Subtract the mean vector."""
    whiten: bool = False
    """Equalise the spread about the origin in all directions. With `centre`, the covariance."""
    normalise: bool = False
    """Scale each vector to length 1."""

    @field_validator("file")
    @classmethod
    def _refuse_missing_or_huge(cls, path: Path) -> Path:
        check_size(path)
        return path


def label(settings: Settings) -> str:
    """Such as `glove` for glove.txt.gz, or `glove (centred, normalised)`."""
    path = settings.file
    stem = Path(path.stem).stem if path.suffix.lower() == ".gz" else path.stem
    transforms = {
        "centred": settings.centre,
        "whitened": settings.whiten,
        "normalised": settings.normalise,
    }
    applied = ", ".join(name for name, is_on in transforms.items() if is_on)
    return f"{stem} ({applied})" if applied else stem


def encoder(
    settings: Settings, symbols: Sequence[str] | None
) -> Callable[[np.random.Generator], Codes]:
    """Read the file now. Every trial then gets the same codes."""
    read = read_codes(settings.file, symbols, settings)
    vectors = read.vectors
    if settings.centre:
        vectors = transforms.centre(vectors)
    if settings.whiten:
        vectors = transforms.whiten(vectors)
    if settings.normalise:
        if len(rows := transforms.without_direction(vectors)):
            raise InputError(
                f"{settings.file}: the vector of {str(read.symbols[rows[0]])!r} is zero"
                f"{' once centred' if settings.centre else ''}, so it cannot be normalised. "
                "Leave that symbol out, or set normalise to false."
            )
        vectors = transforms.normalise(vectors)
    codes = Codes(vectors, read.symbols)
    return lambda rng: codes
