"""The cells of a small table that a user wrote, as text: CSV, TSV or an Excel workbook."""

import csv
import io
import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from identity_effects.errors import InputError
from identity_effects.files.decoding import decode
from identity_effects.files.workbooks import OLD_EXCEL_MARK, sheet_rows

MAX_BYTES = 20 * 10**6
SEPARATOR_HINT = re.compile(r'"?sep=([\t;|, ])"?[\t;|,]*', re.IGNORECASE)
"""The first line by which Excel is told the delimiter."""
_DELIMITERS = "\t;|,"  # commas also turn up inside cells, so they come last
_SAMPLE_LINES = 200


class Row(NamedTuple):
    line: int
    """Where it starts, counted from 1."""
    cells: list[str]
    """Without the spaces around each, and without the empty ones at the end."""


def read_rows(path: Path, sheet: str | None = None) -> list[Row]:
    """Every row that is not empty, titles and header included. The content decides the format."""
    try:
        with path.open("rb") as handle:
            content = handle.read(MAX_BYTES + 1)
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}. Name a CSV file or a workbook.") from None
    if len(content) > MAX_BYTES:
        raise InputError(f"{path} is over the limit of {MAX_BYTES // 10**6} MB. Use fewer rows.")
    if content.startswith(OLD_EXCEL_MARK):
        raise InputError(f"{path} is an .xls workbook, or has a password. Save it as plain .xlsx.")
    is_workbook = content.startswith(b"PK\x03\x04")
    rows = []
    for line, cells in sheet_rows(path, sheet) if is_workbook else _text_rows(path, content):
        cells = [cell.strip() for cell in cells]
        while cells and not cells[-1]:
            cells.pop()
        if cells:
            rows.append(Row(line, cells))
    return rows


def _text_rows(path: Path, content: bytes) -> Iterator[tuple[int, list[str]]]:
    text = decode(content, path).rstrip("\x1a")  # old DOS programs end a file with \x1a
    lines = io.StringIO(text, newline=None).read().split("\n")
    if hint := SEPARATOR_HINT.fullmatch(lines[0]):
        lines[0] = ""
    reader = csv.reader(
        (line.rstrip(" ") + "\n" for line in lines),
        delimiter=hint[1] if hint else _delimiter(lines[:_SAMPLE_LINES]),
        skipinitialspace=True,
        strict=True,
    )
    start = 1
    try:
        for cells in reader:
            yield start, cells
            start = reader.line_num + 1
    except csv.Error:
        raise InputError(
            f"{path}, line {start}: a quotation mark is left open, or text follows the closing "
            'one. Put the whole cell in quotation marks, and write "" for one inside it.'
        ) from None


def _delimiter(lines: list[str]) -> str:
    """The first that is in about as many lines as any other, outside quotation marks."""
    bare = [re.sub(r'"[^"]*"', "", line).strip() for line in lines]
    counts = {mark: sum(mark in line for line in bare) for mark in _DELIMITERS}
    return next((mark for mark in counts if counts[mark] > 0.75 * max(counts.values())), ",")
