"""Telling numbers from text, in a cell or along a row."""

import re
from collections.abc import Sequence

_NUMBER = re.compile(r"[-+−]?(\d+([.,]\d+|\.)?|[.,]\d+)(e[-+−]?\d+)?", re.IGNORECASE)
_NOT_A_VALUE = re.compile(r"[-+]?(nan|inf|infinity)|na|#?n/a|null|none|", re.IGNORECASE)


def is_number(cell: str) -> bool:
    """With either decimal mark."""
    return bool(_NUMBER.fullmatch(cell.strip()))


def is_text(cell: str) -> bool:
    """Neither a number, nor one of the things that programs write for a missing number."""
    return not is_number(cell) and not _NOT_A_VALUE.fullmatch(cell.strip())


def is_mostly_numbers(fields: Sequence[str]) -> bool:
    return len(fields) > 1 and sum(map(is_number, fields)) >= max(1, sum(map(is_text, fields)))


def is_mostly_text(fields: Sequence[str]) -> bool:
    return sum(map(is_text, fields)) > sum(map(is_number, fields))


def is_symbol_then_numbers(fields: Sequence[str]) -> bool:
    return len(fields) > 1 and not any(map(is_text, fields[1:]))


def counts_up(cells: Sequence[str]) -> bool:
    """Consecutive whole numbers, as in an index or in column names that a program made up."""
    if not cells or not all(cell.isdecimal() and len(cell) < 10 for cell in cells):
        return False
    return [int(cell) - int(cells[0]) for cell in cells] == list(range(len(cells)))


def whole_number(cell: str) -> str | None:
    """`7` for 7.0 and its like, which is what a class label becomes in a table of floats."""
    if is_number(cell) and (value := float(plain(cell, ","))).is_integer():
        return str(int(value))
    return None


def plain(text: str, decimal: str) -> str:
    """Numbers as `float` reads them."""
    return text.replace(decimal, ".").replace("−", "-")
