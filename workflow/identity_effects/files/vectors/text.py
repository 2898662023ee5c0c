"""Vectors from delimited text and from workbooks, streamed line by line."""

import re
from collections.abc import Iterator
from contextlib import closing
from itertools import chain
from pathlib import Path

import numpy as np

from identity_effects.errors import InputError
from identity_effects.files.vectors import cells
from identity_effects.files.vectors.header import is_comment
from identity_effects.files.vectors.layout import Layout, detect, join_phrase
from identity_effects.files.vectors.lines import (
    CELL_BORDER,
    Line,
    leaves_quote_open,
    read_lines,
    split,
)
from identity_effects.files.vectors.options import FileOptions
from identity_effects.files.vectors.selection import Selection
from identity_effects.files.vectors.table import Table
from identity_effects.files.workbooks import sheet_rows

SAMPLE_LINES = 200
_SAMPLE_CHARACTERS = 300_000
_FEWEST_SAMPLE_LINES = 10
_ANY_DELIMITER = re.compile(r'[\t;|, "\x1f]+')


def read_text(selection: Selection, options: FileOptions) -> np.ndarray:
    with closing(read_lines(selection.path, options.text_encoding)) as lines:
        return _read(lines, selection, options, None)


def read_workbook(selection: Selection, options: FileOptions) -> np.ndarray:
    rows = sheet_rows(
        selection.path,
        options.sheet,
        lambda name: selection.leave_out("sheet", repr(name), "unused"),
    )
    lines = (Line(number, CELL_BORDER.join(fields)) for number, fields in rows)
    return _read(lines, selection, options, CELL_BORDER)


def _read(
    lines: Iterator[Line], selection: Selection, options: FileOptions, delimiter: str | None
) -> np.ndarray:
    path, sample = selection.path, _take_sample(lines, selection, options)
    layout = detect(path, sample, options, delimiter)
    for line in sample:  # the first half of a broken cell would pass for a title
        if line.number < layout.first_line and line.number != layout.header_line:
            _refuse_open_quote(path, line, layout)
    table = Table(selection, options, layout.names, layout.rows, layout.delimiter)
    if not (delimiter or options.delimiter):
        _refuse_numbers_in_symbols(path, layout, table.roles.symbol)
    header = next((line.text for line in sample if line.number == layout.header_line), None)
    rows = odd_rows = 0
    fault = None
    for number, text in chain(sample, lines):
        if number > sample[-1].number and _is_passed_over(text, header, layout, table):
            rows, fault = rows + 1, None
            continue
        fields = split(text, layout.delimiter, layout.width)
        if not any(map(str.strip, fields)):
            continue
        if reason := _why_no_row(Line(number, text), fields, header, layout):
            selection.leave_out("line", number, reason)
            continue
        if layout.has_phrases and table.roles.symbol == 0 and len(fields) > layout.width:
            fields = join_phrase(fields, layout.width)
        if len(fields) == layout.width:
            table.add(number, fields)
            rows, fault = rows + 1, None
            continue
        fault = Line(number, text), len(fields)
        if table.roles.symbol is None or _may_be_wanted(text, fields, table, selection):
            raise _wrong_width(path, *fault, layout)
        selection.leave_out("line", number, "wrong number of fields, and not asked for")
        odd_rows += 1
    if fault and fault[1] < layout.width:  # the last line, so the file may have been cut short
        raise _wrong_width(path, *fault, layout)
    if layout.declared_rows is not None and not rows <= layout.declared_rows <= rows + odd_rows:
        raise InputError(
            f"{path}, line {sample[0].number}: {layout.declared_rows} rows are announced, and "
            f"{rows} follow. Copy the file again if it was cut short, or else remove that line."
        )
    return table.vectors()


def _take_sample(lines: Iterator[Line], selection: Selection, options: FileOptions) -> list[Line]:
    sample, size = [], 0
    for line in lines:
        if line.number <= options.skip_lines:
            selection.leave_out("line", line.number, "skip_lines")
            continue
        sample.append(line)
        size += len(line.text)
        is_large = size > _SAMPLE_CHARACTERS and len(sample) >= _FEWEST_SAMPLE_LINES
        if is_large or len(sample) == SAMPLE_LINES:
            break
    return sample


def _is_passed_over(text: str, header: str | None, layout: Layout, table: Table) -> bool:
    """Most lines of a large file are plain and unwanted, and need not be split."""
    if table.roles.symbol != 0 or text[0] in "# \t" or '"' in text or text == header:
        return False
    if layout.delimiter == " ":
        text = text.rstrip(" ")
        if "\t" in text:
            return False
    is_whole = text.count(layout.delimiter) == layout.width - 1
    return is_whole and table.passes_over(text[: text.index(layout.delimiter)])


def _why_no_row(line: Line, fields: list[str], header: str | None, layout: Layout) -> str | None:
    if line.number == layout.header_line or line.text == header:
        return "header"
    if line.number < layout.first_line:
        return "above the table"
    return "comment" if is_comment(fields, layout.is_numeric) else None


def _may_be_wanted(text: str, fields: list[str], table: Table, selection: Selection) -> bool:
    """In a malformed row the symbol may be anywhere."""
    pieces = {*fields, *_ANY_DELIMITER.split(text)}
    return any(selection.wants(table.symbol(piece)) for piece in pieces)


def _refuse_open_quote(path: Path, line: Line, layout: Layout) -> None:
    if leaves_quote_open(line.text, layout.delimiter):
        raise InputError(
            f"{path}, line {line.number}: a quotation mark is left open. "
            "Close it, or remove the line break from that cell."
        )


def _wrong_width(path: Path, line: Line, width: int, layout: Layout) -> InputError:
    _refuse_open_quote(path, line, layout)
    mend = "Complete or remove the line"
    if width > layout.width and layout.delimiter not in (" ", CELL_BORDER):
        mend = f"Remove the surplus, or quote a symbol that holds {layout.delimiter!r}"
    if line.number == layout.first_line:
        mend += "; if it is a title, set skip_lines"
    return InputError(
        f"{path}, line {line.number}: the other rows have {layout.width} fields, and this has "
        f"{width}. {mend}."
    )


def _refuse_numbers_in_symbols(path: Path, layout: Layout, column: int | None) -> None:
    """As in `cat<tab>0.5,0.25`, where one mark follows the symbol and another parts the numbers."""
    if column is None or (layout.names and not _ANY_DELIMITER.search(layout.names[column])):
        return
    found = [re.fullmatch(r"(.+?)[\t;|, :=]+(\S+)", row[column]) for row in layout.rows.values()]
    stems = {own[1] for own in found if own and cells.is_value(own[2])}
    if len(stems) == len(found) > 1:
        line, row = next(iter(layout.rows.items()))
        raise InputError(
            f"{path}, line {line}: every symbol ends in a number, as {row[column]!r} does. Use one "
            "delimiter throughout; or, if those are the symbols, set delimiter."
        )
