"""Working out from a file's first lines how its table is delimited and where it starts.

A line that has the table's shape, and anything but names over its numbers, is a row.
"""

import re
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

from identity_effects.errors import InputError
from identity_effects.files.small_tables import SEPARATOR_HINT
from identity_effects.files.vectors import cells
from identity_effects.files.vectors.header import find_header, is_comment, resembles_row
from identity_effects.files.vectors.lines import CELL_BORDER, Line, split
from identity_effects.files.vectors.options import DELIMITERS, FileOptions

_WORD2VEC_SIZES = re.compile(r"\s*(\d{1,12})[ \t]+(\d{1,12})\s*")


@dataclass(frozen=True)
class Layout:
    delimiter: str
    width: int
    """Fields per row."""
    is_numeric: list[bool]
    """Whether each column seems to hold values."""
    has_phrases: bool
    """Whether the words that begin a space-separated row are all its symbol."""
    header_line: int | None
    names: list[str]
    """One for each column, or none."""
    first_line: int
    """Where the rows start."""
    rows: dict[int, list[str]]
    """The well-formed ones among the first lines, by their number."""
    declared_rows: int | None
    """From a word2vec file's first line."""


def detect(path: Path, sample: list[Line], options: FileOptions, delimiter: str | None) -> Layout:
    if not sample:
        raise _no_table(path, sample)
    delimiter = delimiter or _delimiter(sample, options)
    texts = {number: text for number, text in sample if split(text, delimiter)}
    table = {number: split(text, delimiter) for number, text in texts.items()}
    declared_rows = _declared_rows(sample[0], table) if delimiter == " " else None
    if declared_rows is not None or SEPARATOR_HINT.fullmatch(sample[0].text):
        table.pop(sample[0].number, None)
    valued = [n for n in table if cells.has_value(table[n])]
    typical = [n for n in valued if cells.is_mostly_values(table[n])]
    typical = typical if 2 * len(typical) >= len(valued) else valued
    if not typical:
        raise _no_table(path, sample)

    width = _width({n: texts[n] for n in table}, typical, delimiter)
    usual = [split(texts[n], delimiter, width) for n in typical]
    usual = [fields for fields in usual if len(fields) == width]
    is_numeric = [cells.holds_values(column) for column in zip(*usual, strict=True)]
    has_phrases = delimiter == " " and not is_numeric[0] and is_numeric[1]
    for number in table:
        fields = split(texts[number], delimiter, width)
        if len(fields) > width and has_phrases and number in valued:
            fields = join_phrase(fields, width)
        if number in valued or len(fields) == len(table[number]) or len(table[number]) > 1:
            table[number] = [field.strip() for field in fields]

    header_line, names = find_header(path, table, is_numeric, options)
    below = {n: fields for n, fields in table.items() if n > (header_line or 0)}
    first_line = next(
        (n for n, fields in below.items() if header_line or resembles_row(fields, is_numeric)), 0
    )
    header = table.get(header_line or 0)
    whole = [n for n in valued if n >= first_line and n in below and len(table[n]) == width]
    rows = {
        n: table[n] for n in whole if table[n] != header and not is_comment(table[n], is_numeric)
    }
    if not rows:
        raise _no_table(path, sample)
    return Layout(
        delimiter,
        width,
        is_numeric,
        has_phrases,
        header_line,
        names,
        first_line,
        rows,
        declared_rows,
    )


def join_phrase(fields: list[str], width: int) -> list[str]:
    """Surplus fields join the symbol, as in `ice cream` or `. . .`, unless they may be values."""
    words = fields[: len(fields) - width + 1]
    are_words = all(
        word == "." or (cells.is_name(word) and not cells.resembles_number(word))
        for word in words[1:]
    )
    if are_words and not cells.is_name(fields[len(words)]):
        return [" ".join(words), *fields[len(words) :]]
    return fields


def _no_table(path: Path, sample: list[Line]) -> InputError:
    problem = f"no row of numbers up to line {sample[-1].number}" if sample else "it has no rows"
    return InputError(f"{path}: {problem}. Write a symbol and then its numbers on each line.")


def _delimiter(sample: list[Line], options: FileOptions) -> str:
    if options.delimiter:
        return DELIMITERS[options.delimiter]
    if hint := SEPARATOR_HINT.fullmatch(sample[0].text):
        return hint[1]
    tables = {mark: [split(line.text, mark) for line in sample] for mark in DELIMITERS.values()}
    rows = {mark: sum(map(cells.is_mostly_values, table)) for mark, table in tables.items()}
    valued = {mark: sum(map(cells.has_value, table)) for mark, table in tables.items()}
    if 2 * max(rows.values()) < max(valued.values()):  # most columns hold text
        rows = valued
    return next((mark for mark, count in rows.items() if 2 * count > max(rows.values())), ",")


def _declared_rows(first: Line, table: dict[int, list[str]]) -> int | None:
    sizes = _WORD2VEC_SIZES.fullmatch(first.text)
    widths = {len(fields) for number, fields in table.items() if number > first.number}
    return int(sizes[1]) if sizes and int(sizes[2]) + 1 in widths else None


def _width(texts: dict[int, str], typical: list[int], delimiter: str) -> int:
    """A column may be empty in most rows, so empty fields count until the usual rows are known."""
    filled = {n: len(split(text, delimiter)) for n, text in texts.items()}
    if delimiter == CELL_BORDER:
        return max(filled[n] for n in texts if n >= typical[0] or filled[n] > 1)
    written = {
        n: len(split(text, delimiter, text.count(delimiter) + 1)) for n, text in texts.items()
    }
    usual = Counter(written[n] for n in typical).most_common(1)[0][0]
    return max(filled[n] for n in texts if written[n] == usual)
