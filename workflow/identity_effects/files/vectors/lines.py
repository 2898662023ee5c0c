"""From a text file's bytes to its lines, and from a line to its fields."""

import csv
import gzip
import io
import re
import zlib
from collections.abc import Generator
from json import detect_encoding
from pathlib import Path
from typing import NamedTuple

from identity_effects.errors import InputError
from identity_effects.files.decoding import to_text
from identity_effects.files.vectors.formats import check_bytes, format_of

MAX_LINE_CHARACTERS = 2_000_000
CELL_BORDER = "\x1f"
"""The delimiter of a workbook's lines. No cell can hold it."""
_LINES_SEARCHED_FOR_BINARY = 10
_UNDECODED = re.compile("[\udc80-\udcff]")


class Line(NamedTuple):
    number: int
    text: str


def read_lines(path: Path, text_encoding: str | None) -> Generator[Line]:
    """The lines that are not blank, one at a time, whatever their ending."""
    number = size = 0
    try:
        with gzip.open(path) if format_of(path) == "gzip" else path.open("rb") as binary:
            encoding = text_encoding or detect_encoding(binary.read(4))
            binary.seek(0)
            errors = "surrogateescape" if "8" in encoding and not text_encoding else "strict"
            handle = io.TextIOWrapper(binary, encoding=encoding, errors=errors)
            while text := handle.readline(MAX_LINE_CHARACTERS + 1):
                number += 1
                size += len(text)
                check_bytes(path, size)
                _check_is_text(path, number, text)
                if not text.isascii() and _UNDECODED.search(text):
                    # Line by line, so that one broken word does not garble a whole UTF-8 file.
                    content = text.encode(errors=errors)
                    text = to_text(content) or content.decode(errors="replace")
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


def read_symbols_file(path: Path, text_encoding: str | None) -> list[str]:
    """Line n names row n. A blank line leaves its row without a symbol."""
    symbols: list[str] = []
    for number, text in read_lines(path, text_encoding):
        symbols += [""] * (number - 1 - len(symbols))
        symbols.append(text.strip(" \t\xa0"))
    return symbols


def split(text: str, delimiter: str, width: int = 0) -> list[str]:
    """The fields, without the empty ones at the end that lie beyond `width`."""
    if delimiter == " ":  # no quoting: GloVe has a row for the quotation mark itself
        fields = text.replace("\t", " ").strip(" ").split(" ")
        return fields if all(fields) else [field for field in fields if field]
    if delimiter == CELL_BORDER:
        fields = text.split(delimiter)
        fields += [""] * (width - len(fields))  # a workbook does not store empty cells
    else:
        fields = _split_quoted(text, delimiter) if '"' in text else text.split(delimiter)
    while len(fields) > width and not fields[-1].strip():
        fields.pop()
    return fields


def leaves_quote_open(text: str, delimiter: str) -> bool:
    opens = text.startswith('"') or f'{delimiter}"' in text
    return delimiter not in (" ", CELL_BORDER) and opens and text.count('"') % 2 == 1


def _split_quoted(text: str, delimiter: str) -> list[str]:
    try:
        rows = csv.reader(
            [text.rstrip(" ")], delimiter=delimiter, skipinitialspace=True, strict=True
        )
        return next(rows)
    except csv.Error:  # a lone quotation mark, which is then a symbol or part of one
        return text.split(delimiter)


def _check_is_text(path: Path, number: int, text: str) -> None:
    if number <= _LINES_SEARCHED_FOR_BINARY and "\0" in text:
        raise InputError(
            f"{path}, line {number}: this is binary data, such as a pickle, binary word2vec or "
            "gzipped arrays. Save the vectors as text or as an NPZ file, or set text_encoding."
        )
    if len(text) > MAX_LINE_CHARACTERS:
        raise InputError(
            f"{path}, line {number}: longer than the limit of {MAX_LINE_CHARACTERS:,} characters. "
            "Put one vector on each line."
        )
