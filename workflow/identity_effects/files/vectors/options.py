"""What a user can say about a file of vectors, and the limits on its size."""

import io
from pathlib import Path
from typing import Literal

from pydantic import Field, field_validator

from identity_effects.errors import InputError
from identity_effects.foundation.settings_group import SettingsGroup

MAX_TEXT_BYTES = 8 * 10**9
MAX_ARRAY_BYTES = 2 * 10**9
"""Lower, because NPZ and HDF5 files are read whole."""
MAX_NUMBERS = 25_000_000
"""In the rows that are kept."""

DELIMITERS = {"tab": "\t", "semicolon": ";", "bar": "|", "comma": ",", "space": " "}
"""In the order of trial: commas and spaces also turn up inside fields, so they come last."""


class TextOptions(SettingsGroup):
    """These settle an ambiguous text file. What is left out is detected."""

    delimiter: Literal["tab", "semicolon", "bar", "comma", "space"] | None = None
    """What separates the fields. `space` is any run of spaces and tabs."""
    decimal: Literal["point", "comma"] | None = None
    """The decimal mark."""
    header: bool | None = None
    """Whether the table's first line names its columns."""
    skip_lines: int = Field(default=0, ge=0)
    """Lines at the top of the file to pass over."""
    symbol_column: str | None = None
    """The column of the symbols: its name, or else its number counted from 1."""
    ignore_columns: str = ""
    """Columns that are no part of the vectors: names or numbers, separated by commas."""
    text_encoding: str | None = None
    """Needed for any but UTF-8, UTF-16, UTF-32 with a byte-order mark, and Windows-1252."""

    @field_validator("text_encoding")
    @classmethod
    def _refuse_unknown_encoding(cls, name: str | None) -> str | None:
        try:
            io.TextIOWrapper(io.BytesIO(), encoding=name or "utf-8")
        except LookupError:
            raise ValueError(f"{name!r} is no text encoding; name one such as cp1251") from None
        return name


def container(path: Path) -> Literal["npz", "hdf5", "gzip", "text"]:
    """Told from the content, since names mislead."""
    with path.open("rb") as handle:
        start = handle.read(4096)
    if start.startswith(b"PK\x03\x04"):
        return "npz"
    if any(start.startswith(b"\x89HDF\r\n\x1a\n", offset) for offset in (0, 512, 1024, 2048)):
        return "hdf5"
    return "gzip" if start.startswith(b"\x1f\x8b") else "text"


def check_size(path: Path) -> None:
    """Refuse a file that is missing, unreadable or too large, from its first bytes alone."""
    try:
        if not path.is_file():
            problem = "is not a file" if path.exists() else "does not exist"
            raise InputError(f"{path} {problem}. Name a file of vectors.")
        limit = MAX_ARRAY_BYTES if container(path) in ("npz", "hdf5") else MAX_TEXT_BYTES
        check_bytes(path, path.stat().st_size, limit)
    except OSError as error:
        raise InputError(f"{path} cannot be read: {error.strerror}. Name another file.") from None


def check_bytes(path: Path, size: int, limit: int) -> None:
    if size > limit:
        raise InputError(
            f"{path} holds more than {limit / 1e9:g} GB, the limit for its format. "
            "Save the rows you need to a smaller file."
        )
