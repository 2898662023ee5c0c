"""The symbols are the one column of text, or the column that the header names. The other columns
of numbers are the dimensions. A table that leaves doubt is refused, with the option to set.

A heading in `_WORD` names the symbols, and so does `label`, `class` or `name` if no other column
holds text. An index has distinct whole numbers under a heading in `_INDEX`. Another column of whole
numbers is doubtful if it counts the rows, has a name such as `class`, stands before the symbols, or
at least half of the columns hold fractions. Names in a series, as F1 and F2, excuse the last two.
"""

import re
from collections.abc import Iterable, Sequence
from functools import lru_cache

from identity_effects.errors import InputError
from identity_effects.readers.vectors.options import FileOptions

VALUES = ("number", "list", "flag")
_KINDS = {
    "number": r"[-+−]?(\d+([.,]\d+|\.)?|[.,]\d+)(e[-+−]?\d+)?",
    "list": r"\[+\s*-?\.?\d[^]\s,]*[\s,].*\]",
    "flag": r"[-+−–]|true|false",
    "gap": r"[-+]?(nan|inf(inity)?)|#?n[./]?a\.?|null|none|<na>|missing|#[a-z/0]+[!?]|[-+/±—?_*.]*",
    "quantity": r"[^\w\s]{0,2} ?\d[\d\W]{0,60}\D{0,5}",  # such as 50%, $1 200 or 12 ms
}
_CELL = re.compile("(?is)" + "|".join(f"(?P<{name}>{form})" for name, form in _KINDS.items()))

# What a header calls its columns, in lower case.
_WORD = "symbol|words?|token|letter|digit|segment|phoneme|ipa|concept|item|stimulus"
SYMBOL = f"{_WORD}|label|class|name"
FEATURE = "features?|attribute|property|variable|dim(ension)?|response"
_AXIS = re.compile(r"(?i)(v|var|x|d|dim|pc|feature)[ _.]?\d+")  # as programs name dimensions
_INDEX = r"|#|index|idx|(.+[ _.])?id|n[or]\.?|row|unnamed: .+|level_0|\.\.\.\d|__index.*"
_CLASS = "category|cluster|group|target|subject|participant|trial|block|condition|fold|.*total"
_REMARK = "(remark|note|comment)s?|description|gloss|source"


@lru_cache(maxsize=2**16)
def kind(cell: str) -> str:
    return str(found.lastgroup) if (found := _CELL.fullmatch(cell)) else "text"


def count(cells: Iterable[str], *kinds: str) -> int:
    return sum(kind(cell) in kinds for cell in cells)


def floats(cells: Sequence[str]) -> list[float]:
    """Empty, unless all cells are numbers."""
    numbers = [float(c.replace(",", ".").replace("−", "-")) for c in cells if kind(c) == "number"]
    return numbers if len(numbers) == len(cells) else []


def ints(cells: Sequence[str]) -> list[int]:
    return list(map(int, numbers)) if all(map(float.is_integer, numbers := floats(cells))) else []


class Columns:
    """Is given the header's names, if there is one, and the first rows."""

    def __init__(self, where: str, names: list[str], rows: list[list[str]], options: FileOptions):
        self.where, self.names, self.options = where, names, options
        self.cells: list[Sequence[str]] = list(zip(*rows, strict=True))
        self.texts = [i for i, c in enumerate(self.cells) if count(c, "text") > count(c, *VALUES)]
        self.lists = [i for i, c in enumerate(self.cells) if 2 * count(c, "list") > len(c)]
        self._ignored = self.find(options.ignore_columns)
        self._chosen = self.find(options.columns or options.value_column or options.array)
        self.feature = next(iter(self.find(options.feature_column)), None)

    def symbol(self) -> int:
        if self.options.symbol_column == "1" and self.names[:1] == [""]:
            return 0  # pandas' index, and not the column that pandas calls 1
        settled, rows = {*self._ignored, *self._chosen, self.feature}, len(self.cells[0])
        free = [i for i, cells in enumerate(self.cells) if any(cells) and i not in settled]
        free = [i for i in free if self.options.transpose or not self._holds_no_symbols(i)]
        texts = [i for i in free if i in self.texts and 2 * self.cells[i].count("") <= rows]
        named = [i for i in free if self.is_called(i, SYMBOL)]
        found = sorted({*texts, *(i for i in named if ints(c := self.cells[i]) or not floats(c))})
        if not found:  # the first may hold text such as 0 to 9 and A to F, 01.png, or + and -
            found = [i for i in free[:1] if count(self.cells[i], "text", "flag", "quantity")]
            found = [i for i in found if len({*self.cells[i]}) == len(self.cells[i])]
        for name in ("symbol", _WORD):
            found = [i for i in found if i in texts and self.is_called(i, name)] or found
        if len(found := self.find(self.options.symbol_column) or found) == 1:
            return found[0]
        problem = f"columns {self.spelt(*found)} could each" if found else "no column is sure to"
        mend = "" if found else " or symbols_file, or `transpose: true` if they are on top"
        raise InputError(f"{self.where}: {problem} hold the symbols. Set symbol_column{mend}.")

    def dimensions(self, symbol: int | None) -> tuple[list[int], dict[int, str]]:
        """And the columns that are left out, with the reason."""
        others = sorted({*range(len(self.cells))} - {symbol, self.feature, *self._ignored})
        chosen = self._chosen or [i for i in others if i in self.lists and "." in self.cells[i][0]]
        kept = chosen or self.find(self.options.keep_columns)
        reasons = {i: "unused" if chosen else self._why_left_out(i, symbol) for i in others}
        left_out = {i: why for i, why in reasons.items() if why and i not in kept}
        left_out |= dict.fromkeys(self._ignored, "ignored")
        numbers = [i for i in chosen or others if i in reasons and i not in left_out]
        if not numbers:
            problem = "no column is left for the vectors. Add their numbers"
        elif numbers[1:] and (self.feature is not None or {*self.lists} & {*numbers}):
            problem = f"columns {self.spelt(*numbers)} could each hold the values. Set columns"
        elif numbers[1:] and (odd := [i for i in self._doubtful(numbers, symbol) if i not in kept]):
            problem = f"column {self.spelt(odd[0])} could be a counter, a class or a dimension. "
            problem += "Name it in ignore_columns, keep_columns or symbol_column, or set columns"
        else:
            return numbers, left_out
        raise InputError(f"{self.where}: {problem}.")

    def is_called(self, i: int | None, names: str) -> bool:
        """A column of numbers that is named after a symbol is a dimension, whatever the word."""
        if i is None or not (self.names and re.fullmatch(names, (name := self.names[i]).lower())):
            return False
        return i in self.texts or not name or all(name not in self.cells[j] for j in self.texts)

    def spelt(self, *columns: int) -> str:
        names = {i: f" ({name!r})" for i, name in enumerate(self.names) if name}
        return " and ".join(f"{i + 1}{names.get(i, '')}" for i in columns[:3])

    def find(self, keys: str | Sequence[str] | None) -> list[int]:
        """From names, numbers and ranges of either, such as `size, 4-9`."""
        if isinstance(keys, str):
            keys = [keys] if keys and keys in self.names else re.findall(r"[^,\s][^,]*", keys)
        found: list[int] = []
        numbers = [str(i + 1) for i in range(len(self.cells))]
        for key in map(str.strip, keys or ()):
            ends = [key] if key in self.names else re.split(r"\s*[-–]\s*", key, maxsplit=1)
            known = self.names if {*ends} <= {*self.names} else numbers
            if not {*ends} <= {*known} or known.index(ends[0]) > known.index(ends[-1]):
                mend = f"Give a name in the header, or a number up to {len(self.cells)}"
                raise InputError(f"{self.where}: there is no column {key!r}. {mend}.")
            found += range(known.index(ends[0]), known.index(ends[-1]) + 1)
        return list(dict.fromkeys(found))

    def _holds_no_symbols(self, i: int) -> bool:
        has_axes = self.is_called(i, "|row|row names") and all(map(_AXIS.fullmatch, self.cells[i]))
        return has_axes or self.is_called(i, f"{FEATURE}|{_REMARK}")

    def _why_left_out(self, i: int, symbol: int | None) -> str:
        cells, symbols = self.cells[i], () if symbol is None else self.cells[symbol]
        if not any(cells) and (self.options.empty is None or self.is_called(i, f"|{_REMARK}")):
            return "empty"
        if i in self.texts or (self.is_called(i, _REMARK) and count(cells, "quantity")):
            return "text"
        if self.is_called(i, "pred") and self.is_called(symbol, "label"):
            return "a classifier's guess"
        # Beside unnamed text that repeats, an `id` may be the symbols.
        is_sure = self.is_called(symbol, SYMBOL) or len({*symbols}) == len(symbols)
        is_index = self.is_called(i, _INDEX if is_sure or self.options.symbol_column else "")
        return "index" if is_index and len({*ints(cells)}) == len(cells) else ""

    def _doubtful(self, numbers: list[int], symbol: int | None) -> Iterable[int]:
        """The columns of whole numbers that stand out by their name, place or content."""
        stems = [re.sub(r"\d+", "0", name) for name in self.names]
        series = {i for i, stem in enumerate(stems) if stems.count(stem) > 1}  # x1, x2, x3
        whole = {i: values for i in numbers if (values := ints(self.cells[i]))}
        are_few, place = 2 * len(whole.keys() - series) <= len(numbers), symbol or 0
        is_guess = not (self.options.symbol_column or self.is_called(symbol, SYMBOL))
        if 0 in numbers and self.is_called(0, "") and self.cells[0][0].isdigit():
            yield 0  # R names a repeated row 1.1
        for i, values in whole.items():
            distinct, rows = len({*values}), len(values)
            is_dense = max(values) - min(values) < 1.25 * rows - 1  # rows may have been removed
            counts = distinct == rows and is_dense and rows > (2 if min(values) in (0, 1) else 3)
            may_name = distinct > 2 and (is_guess or distinct == rows > len({*self.cells[place]}))
            leads = i < place and (place < numbers[-1] or may_name)
            # The first rows of a long table that is sorted by class may all have the same one.
            varies = distinct > 1 or (rows > 100 and i == numbers[-1])
            is_odd = counts or (i not in series and (leads or (are_few and varies)))
            if is_odd or self.is_called(i, f"{SYMBOL}|{FEATURE}|{_INDEX}|{_CLASS}"):
                yield i
