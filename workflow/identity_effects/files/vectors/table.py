"""From the rows of a table, as text, to vectors. Only the rows to keep are converted."""

import math
import re
from array import array
from collections.abc import Mapping, Sequence
from contextlib import suppress

import numpy as np

from identity_effects.errors import InputError
from identity_effects.files.vectors import cells
from identity_effects.files.vectors.columns import Columns
from identity_effects.files.vectors.lines import read_symbols_file
from identity_effects.files.vectors.options import FileOptions
from identity_effects.files.vectors.selection import Selection

_MAY_BE_THOUSANDS = re.compile(r"[-+−]?[1-9]\d{0,2}[.,]\d{3}")


class Table:
    """Is set up from the first rows, by their numbers, and then given every row in turn."""

    def __init__(
        self,
        selection: Selection,
        options: FileOptions,
        names: list[str],
        sample: Mapping[int, Sequence[str]],
        delimiter: str = "",
        unit: str = "line",
    ) -> None:
        self._selection, self._options, self._delimiter = selection, options, delimiter
        self._unit, self._where = unit, f"{selection.path}, {unit}"
        where = f"{self._where} {min(sample)}"
        self._columns = Columns(where, names, list(sample.values()), options)
        self.roles = self._columns.roles()
        for column, reason in self.roles.left_out.items():
            selection.leave_out("column", self._columns.describe(column), reason)
        if self.roles.symbol is not None and (names or self.roles.symbol):
            selection.source = f"column {self._columns.describe(self.roles.symbol)}"
        self._decimal = self._find_decimal(sample)
        self._empty = [i for i, reason in self.roles.left_out.items() if reason == "empty"]

        symbols = () if self.roles.symbol is None else self._columns.cells[self.roles.symbol]
        self._float_labels = all(cells.whole_number(s) and re.search("[.,]", s) for s in symbols)
        self._quoted = delimiter == " " and all(re.fullmatch('".+"', s) for s in symbols)  # as R
        self._listed = options.symbols_file and read_symbols_file(
            options.symbols_file, options.text_encoding
        )
        self._rows, self._last = 0, ""
        self._values = array("d")
        self._features: dict[str, int] = {}
        self._long: dict[str, dict[int, float]] = {}

    def passes_over(self, cell: str) -> bool:
        """Counts a row that is not wanted, given only its symbol's cell."""
        if self._options.feature_column or self._listed is not None:
            return False
        symbol = self.symbol(cell)
        if not symbol or self._selection.wants(symbol):
            return False
        self._last = symbol
        return not self._selection.keeps(symbol, 0)

    def symbol(self, cell: str) -> str:
        if self._delimiter != " ":
            cell = cell.strip() or cell
        if self._quoted:
            cell = cell.removeprefix('"').removesuffix('"')
        return (self._float_labels and cells.whole_number(cell)) or cell

    def add(self, number: int, fields: Sequence[str]) -> None:
        self._rows += 1
        if self.roles.symbol is not None:
            symbol = self.symbol(fields[self.roles.symbol])
        else:
            symbol = "".join((self._listed or [])[self._rows - 1 : self._rows])
        self._last = symbol or self._last
        if not symbol:
            # As in merged cells, the row may go on from the one above.
            if self.roles.symbol is not None and (
                not self._last or self._selection.wants(self._last)
            ):
                raise InputError(
                    f"{self._where} {number}: the row has no symbol in column "
                    f"{self.roles.symbol + 1}. Write one there, or remove the row."
                )
            self._selection.leave_out(self._unit, number, "no symbol")
        elif self._options.feature_column:
            self._add_feature(number, symbol, fields)
        elif self._selection.keeps(symbol, len(self.roles.numbers)):
            self._values.extend(self._vector(number, fields))

    def vectors(self) -> np.ndarray:
        if self._listed is not None:
            check_symbol_count(self._selection, self._options, len(self._listed or []), self._rows)
        if self._options.feature_column:
            return self._gathered()
        kept = self._selection.kept
        if self.roles.feature is not None and len(set(kept)) < len(kept):
            raise self._columns.long_form(self.roles.symbol, self.roles.feature)
        return np.array(self._values).reshape(-1, len(self.roles.numbers))

    def _add_feature(self, number: int, symbol: str, fields: Sequence[str]) -> None:
        assert self.roles.feature is not None
        feature = fields[self.roles.feature].strip()
        position = self._features.setdefault(feature, len(self._features))
        own = self._long.setdefault(symbol, {})
        if self._selection.wants(symbol):
            if position in own or not feature:
                problem = f"the feature {feature!r} again" if feature else "no feature"
                raise InputError(
                    f"{self._where} {number}: {symbol!r} has {problem}. "
                    "Give each symbol and feature one row."
                )
            [own[position]] = self._vector(number, fields)

    def _gathered(self) -> np.ndarray:
        """A long table's vectors have all its features, and 0 for those that a symbol lacks."""
        dimension = len(self._features)
        kept = [own for name, own in self._long.items() if self._selection.keeps(name, dimension)]
        vectors = np.zeros((len(kept), dimension))
        for vector, own in zip(vectors, kept, strict=True):
            vector[list(own)] = list(own.values())
        return vectors

    def _vector(self, number: int, fields: Sequence[str]) -> list[float]:
        fields = list(fields)
        for column, words in self._columns.words.items():
            fields[column] = words.get(fields[column].strip().lower(), fields[column])
        if filled := [i for i in self._empty if cells.is_number(fields[i])]:
            raise InputError(
                f"{self._where} {number}, column {filled[0] + 1}: the column is empty in the first "
                "rows, and has a number here. Fill it, or name it in ignore_columns."
            )
        mark = self._decimal
        if (vector := _convert([fields[i] for i in self.roles.numbers], mark)) is not None:
            return vector
        column = next(i for i in self.roles.numbers if not _convert([fields[i]], mark))
        cell = fields[column].strip()
        if not cell:
            problem = "the cell is empty. Put a number there"
        elif _convert([cell], "," if mark == "." else "."):
            problem = f"the decimal mark in {cell!r} is not {mark!r}. Use one, or set decimal"
        else:
            problem = f"{cell[:40]!r} is not a finite number. Write one, with no thousands marks"
        raise InputError(f"{self._where} {number}, column {column + 1}: {problem}.")

    def _find_decimal(self, sample: Mapping[int, Sequence[str]]) -> str:
        if self._options.decimal:
            return "," if self._options.decimal == "comma" else "."
        values = [(n, row[i]) for n, row in sample.items() for i in self.roles.numbers]
        values = [(n, cell) for n, cell in values if cells.is_number(cell)]
        clear = "".join(cell for _, cell in values if not _MAY_BE_THOUSANDS.fullmatch(cell))
        if "." in clear or "," in clear:
            return max(".,", key=clear.count)
        for number, cell in values:
            if "," in cell or ("." in cell and self._delimiter == ";"):
                raise InputError(
                    f"{self._where} {number}: the mark in {cell} could be decimal, or group "
                    "thousands. Set decimal to point or comma, and write thousands without a mark."
                )
        return "," if self._delimiter == ";" else "."


def check_symbol_count(selection: Selection, options: FileOptions, listed: int, rows: int) -> None:
    if listed != rows:
        raise InputError(
            f"{options.symbols_file} has {listed:,} lines, and {selection.path} has {rows:,} rows. "
            "Give one symbol a line for each row, with no header."
        )


def _convert(chosen: list[str], decimal: str) -> list[float] | None:
    text = "\0".join(chosen)
    if "_" in text or (decimal == "," and "." in text):  # float() would let both pass
        return None
    with suppress(ValueError):
        vector = list(map(float, cells.plain(text, decimal).split("\0")))
        if len(vector) == len(chosen) and all(map(math.isfinite, vector)):
            return vector
    return None
