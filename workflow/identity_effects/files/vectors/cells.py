"""Telling numbers from text, in a cell or along a row."""

import re
from collections.abc import Sequence

SIGNS = {"+": "1", "-": "-1", "−": "-1", "–": "-1"}
"""As in a table of phonological features, whose third value is 0."""
TRUTH_VALUES = {"true": "1", "false": "0"}

_NUMBER = re.compile(r"[-+−]?(\d+([.,]\d+|\.)?|[.,]\d+)(e[-+−]?\d+)?", re.IGNORECASE)
_NOT_A_VALUE = re.compile(r"[-+]?(nan|inf|infinity)|na|#?n/a|null|none|", re.IGNORECASE)
_GAP_MARK = re.compile(r"[-–—?_*.]+|n\.[ad]\.?|<na>|missing|#[a-z/0]+[!?]", re.IGNORECASE)
_NUMBER_WITH_UNIT = re.compile(r"[^\w\s]{0,2} ?\d[\d\W]*(e[-+]?\d+)?\D{0,5}", re.IGNORECASE)


def is_number(cell: str) -> bool:
    """With either decimal mark."""
    return bool(_NUMBER.fullmatch(cell.strip()))


def is_value(cell: str) -> bool:
    """A number, a sign or a truth value."""
    word = cell.strip().lower()
    return is_number(word) or word in SIGNS or word in TRUTH_VALUES


def is_text(cell: str) -> bool:
    """Neither a number, nor one of the things that programs write for a missing number."""
    return not is_number(cell) and not _NOT_A_VALUE.fullmatch(cell.strip())


def is_name(cell: str) -> bool:
    """Text that is no value, and does not mark a missing one as `?` and `n.a.` do."""
    return is_text(cell) and not is_value(cell) and not _GAP_MARK.fullmatch(cell.strip())


def resembles_number(cell: str) -> bool:
    """A number, or such as `50%`, `$1 200` or `12 ms`."""
    return is_number(cell) or bool(_NUMBER_WITH_UNIT.fullmatch(cell.strip()[:80]))


def has_value(fields: Sequence[str]) -> bool:
    return len(fields) > 1 and any(map(is_value, fields))


def is_mostly_values(fields: Sequence[str]) -> bool:
    values = list(map(is_value, fields))
    texts = sum(is_text(cell) for cell, value in zip(fields, values, strict=True) if not value)
    return len(fields) > 1 and sum(values) >= max(1, texts)


def holds_values(column: Sequence[str]) -> bool:
    return sum(map(is_value, column)) > sum(map(is_name, column))


def is_mostly_text(fields: Sequence[str]) -> bool:
    return sum(map(is_text, fields)) > sum(map(is_number, fields))


def is_symbol_then_numbers(fields: Sequence[str]) -> bool:
    return len(fields) > 1 and all(is_value(cell) or not is_text(cell) for cell in fields[1:])


def are_whole(cells: Sequence[str]) -> bool:
    return bool(cells) and all(cell.isdecimal() and len(cell) < 20 for cell in cells)


def counts_up(cells: Sequence[str]) -> bool:
    """Consecutive whole numbers, as in an index or in column names that a program made up."""
    return are_whole(cells) and all(int(c) - int(cells[0]) == i for i, c in enumerate(cells))


def whole_number(cell: str) -> str | None:
    """`7` for 7.0 and its like, which is what a class label becomes in a table of floats."""
    if is_number(cell) and (value := float(plain(cell, ","))).is_integer():
        return str(int(value))
    return None


def plain(text: str, decimal: str) -> str:
    """Numbers as `float` reads them."""
    return text.replace(decimal, ".").replace("−", "-")
