"""From the bytes of a user's file to its text."""

import math
from json import detect_encoding
from pathlib import Path

from charset_normalizer import from_bytes

from identity_effects.errors import InputError


def to_text(content: bytes) -> str | None:
    """UTF-8, UTF-16 or UTF-32 if the bytes are valid as such, and else Windows-1252."""
    encodings = [detect_encoding(content).removesuffix("-sig"), "cp1252"]
    valid = from_bytes(
        content, steps=1, cp_isolation=encodings, threshold=math.inf, preemptive_behaviour=False
    )
    # Not `best()`, which looks for prose and takes a short UTF-8 table of IPA for Windows-1252.
    return min(map(str, valid), key=len, default=None)


def decode(content: bytes, path: Path) -> str:
    if (text := to_text(content)) is None or "\0" in text:
        raise InputError(f"{path}: this is not text, or it is cut short. Save it as UTF-8.")
    return text
