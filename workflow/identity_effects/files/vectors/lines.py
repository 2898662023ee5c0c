"""From a text file's bytes to its lines, and from a line to its fields."""

import codecs
import csv
import gzip
import io
import zlib
from collections.abc import Generator
from pathlib import Path
from typing import NamedTuple

from identity_effects.errors import InputError
from identity_effects.files.vectors.options import MAX_TEXT_BYTES, check_bytes, container

MAX_LINE_CHARACTERS = 2_000_000
_BYTE_ORDER_MARKS = {  # UTF-32's little-endian mark begins with UTF-16's
    codecs.BOM_UTF32_LE: "utf-32",
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
}
_WINDOWS_FALLBACK = "identity-effects-cp1252"


class Line(NamedTuple):
    number: int
    text: str


def read_lines(path: Path, text_encoding: str | None) -> Generator[Line]:
    """The lines that are not blank, one at a time, whatever their ending."""
    number = size = 0
    try:
        with gzip.open(path) if container(path) == "gzip" else path.open("rb") as binary:
            encoding = text_encoding or _detect_encoding(binary.read(256))
            binary.seek(0)
            errors = _WINDOWS_FALLBACK if not text_encoding and encoding == "utf-8" else "strict"
            handle = io.TextIOWrapper(binary, encoding=encoding, errors=errors)
            while text := handle.readline(MAX_LINE_CHARACTERS + 1):
                number += 1
                size += len(text)
                check_bytes(path, size, MAX_TEXT_BYTES)
                _check_is_text(path, number, text)
                if text.strip("\ufeff\x1a \xa0\t\n"):  # old DOS programs end a file with \x1a
                    yield Line(number, text.lstrip("\ufeff").rstrip("\n"))
    except (gzip.BadGzipFile, zlib.error, EOFError):
        raise InputError(
            f"{path}: the gzip data is damaged or cut short after line {number}. Copy it again."
        ) from None
    except UnicodeError:
        raise InputError(
            f"{path}: the text after line {number} is not {encoding}. "
            "Set text_encoding, or save the file as UTF-8."
        ) from None


def split(text: str, delimiter: str, width: int = 0) -> list[str]:
    """The fields, without the empty ones at the end that lie beyond `width`."""
    if delimiter == " ":  # no quoting: GloVe has a row for the quotation mark itself
        fields = text.replace("\t", " ").strip(" ").split(" ")
        return fields if all(fields) else [field for field in fields if field]
    fields = _split_quoted(text, delimiter) if '"' in text else text.split(delimiter)
    while len(fields) > width and not fields[-1].strip():
        fields.pop()
    return fields


def leaves_quote_open(text: str, delimiter: str) -> bool:
    opens = text.startswith('"') or f'{delimiter}"' in text
    return delimiter != " " and opens and text.count('"') % 2 == 1


def _split_quoted(text: str, delimiter: str) -> list[str]:
    try:
        rows = csv.reader([text.rstrip()], delimiter=delimiter, skipinitialspace=True, strict=True)
        return next(rows)
    except csv.Error:  # a lone quotation mark, which is then a symbol or part of one
        return text.split(delimiter)


def _detect_encoding(start: bytes) -> str:
    for mark, encoding in _BYTE_ORDER_MARKS.items():
        if start.startswith(mark):
            return encoding
    even, odd = start[0::2].count(0), start[1::2].count(0)
    if abs(even - odd) > len(start) / 4:  # ASCII characters leave every other byte zero
        return "utf-16-be" if even > odd else "utf-16-le"
    return "utf-8"


def _check_is_text(path: Path, number: int, text: str) -> None:
    if "\0" in text:
        raise InputError(
            f"{path}, line {number}: this is binary data. "
            "Save the vectors as text, or as an NPZ or HDF5 file without gzip."
        )
    if len(text) > MAX_LINE_CHARACTERS:
        raise InputError(
            f"{path}, line {number}: longer than the limit of {MAX_LINE_CHARACTERS:,} characters. "
            "Put one vector on each line."
        )


def _read_as_windows_1252(error: UnicodeError) -> tuple[str, int]:
    """Byte by byte, so that one broken word does not garble the rest of a UTF-8 file."""
    assert isinstance(error, UnicodeDecodeError)
    return error.object[error.start : error.end].decode("cp1252", "replace"), error.end


codecs.register_error(_WINDOWS_FALLBACK, _read_as_windows_1252)
