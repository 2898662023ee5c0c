"""Telling a table's header, titles and comments from its rows."""

from itertools import compress, pairwise
from pathlib import Path

from identity_effects.errors import InputError
from identity_effects.files.vectors import cells
from identity_effects.files.vectors.column_names import INDEX, SYMBOL
from identity_effects.files.vectors.options import FileOptions


def find_header(
    path: Path, table: dict[int, list[str]], is_numeric: list[bool], options: FileOptions
) -> tuple[int | None, list[str]]:
    """Its number and a name for each column, or None and no names."""
    if options.header is False:
        return None, []
    rows = {n: fields for n, fields in table.items() if _has_values(fields, is_numeric)}
    if not rows:
        return None, []
    top = min(rows)
    above = [n for n in table if n < top]
    titles = [n for n in above if not _may_belong(table[n], is_numeric)]
    above = [n for n in above if n >= max(titles, default=0)]
    headers = {n: names for n in above if (names := _as_names(table[n], is_numeric, options))}
    full = [n for n in headers if len(table[n]) == len(is_numeric) and not _is_hashed(table[n])]
    if len(full) > 1 and full[-1] - 1 in table and not _names_symbols(headers[full[-1]]):
        raise InputError(
            f"{path}, lines {full[-2]} and {full[-1]}: either could name the columns. If the first "
            f"is a title, set skip_lines to {full[-2]}. Or else put numbers in the second."
        )
    # A comment or a short line names the columns only from right above them.
    chosen = full[-1] if full else next((n for n in above[-1:] if n in headers), None)
    first = [field.strip('"') for field in table[top]]
    first[0] = first[0].removeprefix("# ")
    filled = [i for i, cell in enumerate(rows[max(rows)]) if cell]
    corner = next((i for i in filled if not is_numeric[i]), filled[0])
    is_header = False if full else _is_header(first, is_numeric, corner)
    if chosen and not is_header:
        return chosen, headers[chosen]
    if options.header or is_header:
        return top, first
    if is_header is False:
        return None, []
    raise InputError(
        f"{path}, line {top}: {', '.join(first[:4])}… could be column names, or a symbol and its "
        "vector. Set header to true or false."
    )


def is_comment(fields: list[str], is_numeric: list[bool]) -> bool:
    """`#` is also a symbol, and begins a hashtag."""
    if not fields[0].startswith("#"):
        return False
    if len(fields) != len(is_numeric):
        return not cells.is_mostly_values(fields)
    over = list(compress(fields[1:], is_numeric[1:])) or fields[1:]
    return not any(over) or 2 * sum(map(cells.is_name, over)) >= len(over)


def resembles_row(fields: list[str], is_numeric: list[bool]) -> bool:
    """Even a faulty one, which is then reported."""
    if len(fields) != len(is_numeric):
        is_near = abs(len(fields) - len(is_numeric)) < len(fields) / 2
        return cells.is_symbol_then_numbers(fields) or (is_near and cells.is_mostly_values(fields))
    over = list(compress(fields, is_numeric))
    return any(over) and not (_are_names(over) or is_comment(fields, is_numeric))


def _may_belong(fields: list[str], is_numeric: list[bool]) -> bool:
    return (
        len(fields) == len(is_numeric) or fields[0][:1] == "#" or resembles_row(fields, is_numeric)
    )


def _is_hashed(fields: list[str]) -> bool:
    """`#` alone may also name an index."""
    return fields[0].startswith("# ") or (fields[0] == "#" and not _names_symbols(fields))


def _are_names(over: list[str]) -> bool:
    """`25%, 50%` are, and `50%, 50%` or `50%, 0.5` are faulty numbers."""
    names = [cell for cell in over if cells.is_name(cell)]
    if all(map(cells.resembles_number, names)):
        return len(set(names)) == len(over)
    return 2 * len(names) > sum(map(bool, over))


def _has_values(fields: list[str], is_numeric: list[bool]) -> bool:
    has_one = any(map(cells.is_value, compress(fields, is_numeric)))
    is_prose = fields[0] == "#" and is_comment(fields, is_numeric) and not _names_symbols(fields)
    return len(fields) == len(is_numeric) and has_one and not is_prose


def _as_names(fields: list[str], is_numeric: list[bool], options: FileOptions) -> list[str]:
    """For a line above the first row. No names if it cannot name the columns."""
    width = len(is_numeric)
    names = [field.strip('"') for field in fields]
    if names[0] == "#" and len(names) == width + 1:  # NumPy's savetxt
        del names[0]
    names[0] = names[0].removeprefix("# ")
    if len(names) == width - 1:  # R leaves the corner out
        is_numbered = cells.counts_up(names)
        is_named = not fields[0].startswith("#") and not any(map(cells.is_number, names))
        return ["", *names] if is_numbered or is_named else []
    if len(names) != width:
        return []
    over = list(compress(names, is_numeric))
    is_named = _are_names(over) or cells.counts_up(over)
    is_named |= not names[0] and any(map(cells.is_name, over))
    return names if (options.header or is_named) and 2 * sum(map(bool, over)) >= len(over) else []


def _names_symbols(names: list[str]) -> bool:
    return any(name.lower() in SYMBOL for name in names)


def _is_header(first: list[str], is_numeric: list[bool], corner: int) -> bool | None:
    """For the first line with numbers, which may be names as well. None if nothing tells."""
    over = [cell for i, cell in enumerate(first) if is_numeric[i] and i != corner]
    numbers = [cell for cell in over if cells.is_number(cell)]
    names = sum(cells.is_name(cell) and not cells.resembles_number(cell) for cell in over)
    if not first[0] and not corner and any(map(cells.is_name, over)):  # symbols name the columns
        return True
    if names + len(numbers) < sum(map(bool, over)):
        return False
    is_numbered = cells.counts_up(numbers) and (len(numbers) > 1 or int(numbers[0]) <= 1)
    is_labelled = _names_symbols(first) or (first[corner] != "#" and INDEX.fullmatch(first[corner]))
    if is_labelled and (is_numbered or names > len(numbers)):
        return True
    if False in is_numeric and len(first) > 2 and cells.counts_up([c for c in first if c]):
        return True
    rise = len(numbers) > 1 and cells.are_whole(numbers)
    rise = rise and all(int(a) < int(b) for a, b in pairwise(numbers))
    is_usual = first[corner].lower() in {"", *SYMBOL} or (is_numbered and int(numbers[0]) <= 1)
    return None if names > len(numbers) or (rise and is_usual) else False
