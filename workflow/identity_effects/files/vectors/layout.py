"""Working out from a text file's first lines where its table starts and what its columns hold."""

import re
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

from identity_effects.errors import InputError
from identity_effects.files.vectors import cells
from identity_effects.files.vectors.lines import Line, split
from identity_effects.files.vectors.options import DELIMITERS, TextOptions

_SYMBOL_NAMES = {"symbol", "label", "word", "token", "letter", "digit", "class", "name"}
_INDEX_NAMES = {"", "unnamed: 0", "index", "id", "#"}
_SEPARATOR_HINT = re.compile(r'"?sep=([\t;|, ])"?[\t;|,]*', re.IGNORECASE)
_WORD2VEC_SIZES = re.compile(r"\s*(\d{1,12})[ \t]+(\d{1,12})\s*")
_MAY_BE_THOUSANDS = re.compile(r"[-+−]?[1-9]\d{0,2}[.,]\d{3}")


@dataclass(frozen=True)
class Layout:
    delimiter: str
    decimal: str
    first_line: int
    """Where the rows start."""
    width: int
    """Fields per row."""
    header: list[str]
    """Its fields as written, or none."""
    symbol_column: int
    number_columns: list[int]
    float_labels: bool
    """Whether the symbols are whole numbers written as floats."""
    quoted: bool
    """Whether a space-separated file puts its symbols in quotation marks, as R does."""
    declared_rows: int | None
    """From a word2vec file's first line."""


def detect(path: Path, sample: list[Line], options: TextOptions) -> Layout:
    delimiter = _delimiter(path, sample, options)
    table = {line.number: fields for line in sample if (fields := split(line.text, delimiter))}
    declared_rows = _declared_rows(sample[0], table) if delimiter == " " else None
    if declared_rows is not None:
        del table[sample[0].number]
    numeric = {n: text for n, text in sample if cells.is_mostly_numbers(table.get(n, []))}
    if not numeric:
        raise _no_table(path, sample)
    # A column may be empty in most rows, so empty fields count until the usual rows are known.
    written = {n: len(split(text, delimiter, len(text) + 1)) for n, text in numeric.items()}
    usual = Counter(written.values()).most_common(1)[0][0]
    width = max(len(table[n]) for n in numeric if written[n] == usual)
    table |= {n: split(text, delimiter, width) for n, text in numeric.items()}
    body = {n: [cell.strip() for cell in table[n]] for n in numeric if len(table[n]) == width}

    header_line = _header_line(path, table, body, options)
    header = [] if header_line is None else table[header_line]
    body = {n: fields for n, fields in body.items() if n > (header_line or 0)}
    if not body:
        raise _no_table(path, sample)
    # What is above the table is a title, unless it looks like a faulty row.
    above = [n for n in table if n < (header_line or min(body))]
    faulty = [n for n in above if _resembles_row(table[n], width)]
    first_line = header_line + 1 if header_line else min([*faulty, *body])

    names = [name.strip().strip('"') for name in header]
    names = [""] * (width - len(names)) + names if names else []  # R leaves the corner out
    columns = list(zip(*body.values(), strict=True))
    where = f"{path}, line {min(body)}"
    symbol_column, number_columns = _assign_columns(where, names, columns, options)
    symbols = columns[symbol_column]
    return Layout(
        delimiter=delimiter,
        decimal=_decimal(path, body, number_columns, delimiter, options),
        first_line=first_line,
        width=width,
        header=header,
        symbol_column=symbol_column,
        number_columns=number_columns,
        float_labels=all(cells.whole_number(s) and re.search("[.,]", s) for s in symbols),
        quoted=delimiter == " " and all(re.fullmatch('".+"', s) for s in symbols),
        declared_rows=declared_rows,
    )


def _resembles_row(fields: list[str], width: int) -> bool:
    is_full = len(fields) == width and not cells.is_mostly_text(fields[1:])
    return is_full or cells.is_symbol_then_numbers(fields)


def _no_table(path: Path, sample: list[Line]) -> InputError:
    problem = f"no row of numbers up to line {sample[-1].number}" if sample else "it has no rows"
    return InputError(f"{path}: {problem}. Write a symbol and then its numbers on each line.")


def _delimiter(path: Path, sample: list[Line], options: TextOptions) -> str:
    if not sample:
        raise _no_table(path, sample)
    if options.delimiter:
        return DELIMITERS[options.delimiter]
    if hint := _SEPARATOR_HINT.fullmatch(sample[0].text):
        return hint[1]
    rows = {
        delimiter: sum(cells.is_mostly_numbers(split(line.text, delimiter)) for line in sample)
        for delimiter in DELIMITERS.values()
    }
    return next((mark for mark, count in rows.items() if 2 * count > max(rows.values())), ",")


def _declared_rows(first: Line, table: dict[int, list[str]]) -> int | None:
    sizes = _WORD2VEC_SIZES.fullmatch(first.text)
    widths = {len(fields) for number, fields in table.items() if number > first.number}
    return int(sizes[1]) if sizes and int(sizes[2]) + 1 in widths else None


def _header_line(
    path: Path, table: dict[int, list[str]], body: dict[int, list[str]], options: TextOptions
) -> int | None:
    if options.header is False:
        return None
    (top, first), *rest = body.items()
    is_symbolic = _text_columns(list(zip(*(row for _, row in rest or body.items()), strict=True)))
    corner = is_symbolic[0] if is_symbolic else 0
    previous = max((number for number in table if number < top), default=None)
    if previous is not None:
        fields = table[previous]
        if len(fields) == len(first) and (options.header or cells.is_mostly_text(fields[1:])):
            return previous
        bare = [field.strip('" ') for field in fields]
        if len(fields) == len(first) - 1 and (
            cells.counts_up(bare) or not any(map(cells.is_number, bare))
        ):
            return previous

    numbers = [cell for i, cell in enumerate(first) if i != corner and cells.is_number(cell)]
    if options.header or (len(rest) > 0 and not numbers):
        return top
    if not cells.counts_up(numbers):
        return None
    is_named = first[corner].lower() in _INDEX_NAMES or _SYMBOL_NAMES & {c.lower() for c in first}
    if is_named or (is_symbolic and len(first) > 2 and cells.counts_up([c for c in first if c])):
        return top
    if len(numbers) == 1 or int(numbers[0]) > 1:
        return None
    raise InputError(
        f"{path}, line {top}: {', '.join(numbers[:3])}… could be column names, or the vector of "
        f"{first[corner]!r}. Set header to true or false."
    )


def _text_columns(columns: list[tuple[str, ...]]) -> list[int]:
    """By majority, so that one bad cell is reported as that cell."""
    return [index for index, column in enumerate(columns) if cells.is_mostly_text(column)]


def _assign_columns(
    where: str, names: list[str], columns: list[tuple[str, ...]], options: TextOptions
) -> tuple[int, list[int]]:
    """The column of the symbols, and those of the vectors."""
    keys = [key.strip() for key in options.ignore_columns.split(",") if key.strip()]
    ignored = {_find_column(where, key, names, len(columns)) for key in keys}
    lower = dict(enumerate(name.lower() for name in names))
    used = [
        i for i, column in enumerate(columns) if i not in ignored and (any(column) or lower.get(i))
    ]
    if len(used) < 2:
        raise InputError(f"{where}: no column is left for the vectors. Shorten ignore_columns.")
    texts = [i for i in _text_columns(columns) if i in used]

    if options.symbol_column is not None:
        symbol = _find_column(where, options.symbol_column, names, len(columns))
    else:
        rivals = {"label"} if texts else _SYMBOL_NAMES  # dimensions may be named by words too
        candidates = [i for i in used if i in texts or lower.get(i) in rivals]
        candidates = [i for i in candidates if lower.get(i) == "symbol"] or candidates
        if len(candidates) > 1:
            raise InputError(
                f"{where}: columns {_describe(candidates, names)} could each hold the symbols. "
                "Set symbol_column to one of them."
            )
        symbol = (candidates or used)[0]
        if not candidates and all(map(cells.is_number, columns[symbol])):
            _refuse_fractions_as_symbols(where, columns[symbol])

    # Text with digits in it, such as 50%, may be meant as numbers, so that is not dropped unasked.
    remarks = [i for i in texts if not re.search(r"\d", "".join(columns[i]))]
    numbers = [i for i in used if i != symbol and i not in remarks]
    if lower.get(symbol) == "label":  # a classifier's guess, saved beside the true class
        numbers = [i for i in numbers if lower[i] != "pred"]
    if numbers and numbers[0] == used[0]:
        precedes_symbol = not names and symbol == used[1] and len(used) > 2
        is_counter = precedes_symbol and cells.counts_up(columns[used[0]])
        if is_counter or lower.get(used[0]) in _INDEX_NAMES:
            numbers.pop(0)
    if stray := [i for i in numbers if i in texts]:
        raise InputError(
            f"{where}: column {_describe(stray[:1], names)} holds text such as "
            f"{columns[stray[0]][0]!r}. Put numbers there, or name it in ignore_columns."
        )
    if not numbers:
        raise InputError(f"{where}: no column is left for the vectors. Add their numbers.")
    return symbol, numbers


def _refuse_fractions_as_symbols(where: str, column: tuple[str, ...]) -> None:
    if fraction := next((cell for cell in column if not cells.whole_number(cell)), None):
        raise InputError(
            f"{where}: the first column holds numbers such as {fraction}, not symbols. "
            "Begin each row with its symbol, or set symbol_column."
        )


def _find_column(where: str, key: str, names: list[str], width: int) -> int:
    if key in names:
        return names.index(key)
    if key.isdecimal() and 1 <= int(key) <= width:
        return int(key) - 1
    named = f", or a name such as {names[-1]!r}" if names else ""
    raise InputError(f"{where}: there is no column {key!r}. Give a number up to {width}{named}.")


def _describe(columns: list[int], names: list[str]) -> str:
    return " and ".join(f"{i + 1} ({names[i]!r})" if names else str(i + 1) for i in columns[:3])


def _decimal(
    path: Path, body: dict[int, list[str]], columns: list[int], delimiter: str, options: TextOptions
) -> str:
    if options.decimal:
        return "," if options.decimal == "comma" else "."
    values = [(n, row[i]) for n, row in body.items() for i in columns if cells.is_number(row[i])]
    clear = "".join(cell for _, cell in values if not _MAY_BE_THOUSANDS.fullmatch(cell))
    if "." in clear or "," in clear:
        return max(".,", key=clear.count)
    for number, cell in values:
        if "," in cell or ("." in cell and delimiter == ";"):
            raise InputError(
                f"{path}, line {number}: the mark in {cell} could be decimal, or group thousands. "
                "Set decimal to point or comma, and write thousands without a mark."
            )
    return "," if delimiter == ";" else "."
