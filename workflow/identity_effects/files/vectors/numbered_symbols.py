"""Noticing that a table's symbols may be numbers, in another column than the rules would take."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence

from identity_effects.files.vectors import cells
from identity_effects.files.vectors.column_names import COUNTER, SYMBOL

_LONG_TABLE = 10


def rivals_of(chosen: int, columns: Mapping[int, Sequence[str]], names: Sequence[str]) -> list[int]:
    """The columns of whole numbers that are as likely to hold the symbols as the chosen one.

    `columns` has the cells of that one and of all that hold values. Whole numbers are also counts,
    so there must be a reason to doubt the chosen column, and something that sets the rival apart.
    """
    own, others = columns[chosen], [i for i in columns if i != chosen]
    if (names and names[chosen].lower() in SYMBOL) or len(others) < 2:
        return []
    whole = [i for i in columns if all(map(cells.whole_number, columns[i]))]
    named = [i for i in whole if names and COUNTER.fullmatch(names[i])]
    indices = [i for i in whole if i in named or _numbers_the_rows(columns[i])]
    series = _series({i: names[i] for i in columns} if names else {})
    values = {i: len(set(columns[i])) for i in others if i in whole and i not in series}
    # The first rows of a long table that is sorted by symbol may all have the same one.
    possible = [i for i in values if values[i] > 2 or len(own) > _LONG_TABLE]
    distinct = [i for i in possible if values[i] == len(own)]
    if series or len(values) == 1:
        apart = possible
    else:  # among a few rows of counts, some columns are distinct by chance
        are_counts = len(values) == len(others) and chosen in whole and chosen not in named
        apart = [] if are_counts and len(distinct) > 1 else distinct

    if chosen in whole and chosen in (*series, *indices):
        return apart
    is_leading_text = chosen not in whole and all(i in indices for i in others if i < chosen)
    if is_leading_text or len(set(own)) == len(own):
        return []
    # What repeats may be the symbols of exemplars, or else a feature or a remark.
    return [i for i in apart if i in distinct and i not in indices]


def _numbers_the_rows(column: Sequence[str]) -> bool:
    numbers = [cells.whole_number(cell) or "" for cell in column]
    return numbers[0] in ("0", "1") and cells.counts_up(numbers)


def _series(names: Mapping[int, str]) -> set[int]:
    """The columns with names such as x1, x2 and x3, which mark them as dimensions."""
    stems = {i: re.sub(r"\d+", "0", name) for i, name in names.items() if name}
    counts = Counter(stems.values())
    series = {i for i, stem in stems.items() if counts[stem] > 1}
    return series if len(series) < len(names) else set()  # a program numbered them all
