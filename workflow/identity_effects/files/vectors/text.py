"""Vectors from delimited text. The file is streamed, and only the rows to keep are converted."""

import math
from array import array
from collections.abc import Iterator
from contextlib import closing, suppress
from itertools import chain
from pathlib import Path

import numpy as np

from identity_effects.errors import InputError
from identity_effects.files.vectors import cells
from identity_effects.files.vectors.layout import Layout, detect
from identity_effects.files.vectors.lines import Line, leaves_quote_open, read_lines, split
from identity_effects.files.vectors.options import TextOptions
from identity_effects.files.vectors.selection import Selection
from identity_effects.tasks.common.dataset import Codes

_SAMPLE_LINES = 200
_SAMPLE_CHARACTERS = 300_000
_FEWEST_SAMPLE_LINES = 10


def read_text(path: Path, selection: Selection, options: TextOptions) -> Codes:
    values = array("d")
    rows = 0
    with closing(read_lines(path, options.text_encoding)) as every_line:
        lines = (line for line in every_line if line.number > options.skip_lines)
        sample = _take_sample(lines)
        layout = detect(path, sample, options)
        dimension = len(layout.number_columns)
        for number, fields in _rows(path, chain(sample, lines), layout):
            rows += 1
            if selection.keeps(_symbol(path, number, fields, layout), dimension):
                values.extend(_vector(path, number, fields, layout))
    if layout.declared_rows not in (None, rows):
        raise InputError(
            f"{path}, line {sample[0].number}: {layout.declared_rows} rows are announced, and "
            f"{rows} follow. Copy the file again if it was cut short, or else remove that line."
        )
    return selection.codes(np.array(values).reshape(-1, dimension))


def _take_sample(lines: Iterator[Line]) -> list[Line]:
    sample, size = [], 0
    for line in lines:
        sample.append(line)
        size += len(line.text)
        is_large = size > _SAMPLE_CHARACTERS and len(sample) >= _FEWEST_SAMPLE_LINES
        if is_large or len(sample) == _SAMPLE_LINES:
            break
    return sample


def _rows(path: Path, lines: Iterator[Line], layout: Layout) -> Iterator[tuple[int, list[str]]]:
    for number, text in lines:
        fields = split(text, layout.delimiter, layout.width)
        if len(fields) != layout.width and leaves_quote_open(text, layout.delimiter):
            raise InputError(
                f"{path}, line {number}: a quotation mark is left open. "
                "Close it, or remove the line break from that cell."
            )
        if number < layout.first_line or fields == layout.header or not any(map(str.strip, fields)):
            continue
        if text.startswith("#") and not cells.is_mostly_numbers(fields):  # `#` is also a symbol
            continue
        extra = len(fields) - layout.width
        may_have_spaces = extra > 0 and layout.delimiter == " " and layout.symbol_column == 0
        if may_have_spaces and not any(map(cells.is_number, fields[1 : extra + 1])):
            fields[: extra + 1] = [" ".join(fields[: extra + 1])]
        elif extra:
            mend = "Complete or remove the line"
            if extra > 0 and layout.delimiter != " ":
                mend = f"Remove the surplus, or quote a symbol that holds {layout.delimiter!r}"
            if number == layout.first_line:
                mend += "; if it is a title, set skip_lines"
            raise InputError(
                f"{path}, line {number}: the other rows have {layout.width} fields, and this has "
                f"{len(fields)}. {mend}."
            )
        yield number, fields


def _symbol(path: Path, number: int, fields: list[str], layout: Layout) -> str:
    symbol = fields[layout.symbol_column]
    if layout.delimiter != " ":
        symbol = symbol.strip() or symbol
    if layout.quoted:
        symbol = symbol.removeprefix('"').removesuffix('"')
    if not symbol:
        raise InputError(
            f"{path}, line {number}: the row has no symbol in column {layout.symbol_column + 1}. "
            "Write one there."
        )
    return (layout.float_labels and cells.whole_number(symbol)) or symbol


def _vector(path: Path, number: int, fields: list[str], layout: Layout) -> list[float]:
    chosen = [fields[column] for column in layout.number_columns]
    if (vector := _convert(chosen, layout.decimal)) is not None:
        return vector
    column = next(i for i in layout.number_columns if not _convert([fields[i]], layout.decimal))
    cell = fields[column].strip()
    if not cell:
        problem = "the cell is empty. Put a number there"
    elif _convert([cell], "," if layout.decimal == "." else "."):
        problem = f"the decimal mark in {cell!r} is not {layout.decimal!r}. Use one, or set decimal"
    else:
        problem = f"{cell[:40]!r} is not a finite number. Write one, with no thousands marks"
    raise InputError(f"{path}, line {number}, column {column + 1}: {problem}.")


def _convert(chosen: list[str], decimal: str) -> list[float] | None:
    text = "\n".join(chosen)
    if "_" in text or (decimal == "," and "." in text):  # float() would let both pass
        return None
    with suppress(ValueError):
        vector = list(map(float, cells.plain(text, decimal).split("\n")))
        if all(map(math.isfinite, vector)):
            return vector
    return None
