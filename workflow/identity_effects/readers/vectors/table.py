"""From the rows of a table, as text, to vectors. Only the rows to keep are converted.

A table is taken for long form, and refused without `feature_column`, if its symbols repeat and a
column of text has a name such as `feature` or stands beside a single column of numbers.
"""

import math
import re
from array import array
from contextlib import suppress

import numpy as np

from identity_effects.errors import InputError
from identity_effects.readers.vectors.columns import FEATURE, Columns, ints, kind
from identity_effects.readers.vectors.selection import Selection
from identity_effects.readers.vectors.symbols_file import read_symbols_file

_FLAGS = {"true": "1", "false": "0", "+": "1", "-": "-1", "−": "-1", "–": "-1"}


class Table:
    """Is set up from the first rows, and then given every row in turn."""

    def __init__(self, selection: Selection, columns: Columns, mark: str = "", unit: str = "line"):
        self._selection, self._columns, self._unit = selection, columns, unit
        self._options = options = columns.options
        self.symbol_column = symbol = None if options.symbols_file else columns.symbol()
        self._numbers, self._left_out = columns.dimensions(symbol)
        for column, reason in self._left_out.items():
            selection.leave_out("column", columns.spelt(column), reason)
        if symbol is not None and (columns.names or symbol):
            selection.source = f"column {columns.spelt(symbol)}"
        numbers = {i: [c for c in columns.cells[i] if kind(c) == "number"] for i in self._numbers}
        has_plus = any("+" in columns.cells[i] for i in numbers)  # alone, a dash marks a gap
        self._signs = {i for i in numbers if has_plus and {*numbers[i]} <= {"0"}}
        self._refused_marks = self._marks_to_refuse([c for i in numbers for c in numbers[i]], mark)
        labels = () if symbol is None else columns.cells[symbol]
        self._float_labels = ints(labels) and not any(map(str.isdigit, labels))
        self._listed = read_symbols_file(options) if options.symbols_file else []
        self.rows, self._last, self._dimension, self._values = 0, "", 0, array("d")
        self._features: dict[str, int] = {}
        self._long: dict[str, dict[str, float]] = {}

    def passes_over(self, cell: str) -> bool:
        """Counts a row that is not wanted, given only its symbol's cell."""
        is_plain = cell and not self._float_labels and not self._options.feature_column
        if not is_plain or self._selection.wants(cell):
            return False
        self.rows, self._last = self.rows + 1, cell
        return not self._selection.keeps(cell, 0)

    def add(self, line: int, cells: list[str]) -> None:
        column, row, self._line, self.rows = self.symbol_column, self.rows, line, self.rows + 1
        symbol = "".join(self._listed[row : row + 1]) if column is None else cells[column]
        if self._float_labels and (whole := ints([symbol])):  # 7.0 for the class 7
            symbol = str(whole[0])
        self._last = symbol or self._last
        if "\n" in symbol:
            raise self._fault("the symbol has a line break, or a stray quotation mark. Remove it")
        if not symbol:  # as under a merged cell, the row may belong to the symbol above
            if column is not None and (not self._last or self._selection.wants(self._last)):
                raise self._fault("the row has no symbol. Write one, or remove the row")
            self._selection.leave_out(self._unit, line, "no symbol")
        elif self._columns.feature is not None:
            feature, values = cells[self._columns.feature], self._long.setdefault(symbol, {})
            self._features[feature] = 0
            if feature in values or not feature:
                raise self._fault(f"the feature {feature!r} is empty or repeated. Write it once")
            if self._selection.wants(symbol):
                values[feature] = self._vector(cells)[0]
        elif self._selection.keeps(symbol, self._dimension):
            self._values.extend(self._vector(cells))

    def vectors(self) -> np.ndarray:
        selection, columns, features = self._selection, self._columns, self._features
        if self._options.symbols_file:
            selection.check_count(self._options.symbols_file, len(self._listed), self.rows)
        if features:
            kept = [row for name, row in self._long.items() if selection.keeps(name, len(features))]
            return np.array([list((features | row).values()) for row in kept])
        texts = [i for i, why in self._left_out.items() if why == "text"]
        texts = [i for i in texts if self._dimension == 1 or columns.is_called(i, FEATURE)]
        if texts and len({*selection.kept}) < len(selection.kept):
            raise InputError(
                f"{columns.where}: symbols repeat beside column {columns.spelt(texts[0])}, as "
                "in long form. Name it in feature_column or, for exemplars, in ignore_columns."
            )
        return np.array(self._values).reshape(-1, self._dimension or 1)

    def _vector(self, cells: list[str]) -> list[float]:
        for i, why in self._left_out.items():
            if why == "empty" and kind(cells[i]) == "number":
                raise self._fault("the first rows have nothing here. Set empty or columns", i)
        if (i := self._numbers[0]) in self._columns.lists:
            vector = [self._number(c, i) for c in re.findall(r"[^][\s,]+", cells[i]) or ["[]"]]
        else:
            vector = [self._number(cells[i], i) for i in self._numbers]
        self._dimension = self._dimension or len(vector)
        if len(vector) != self._dimension:
            raise self._fault(f"the list has {len(vector)} numbers. Give it {self._dimension}", i)
        return vector

    def _number(self, cell: str, column: int) -> float:
        plain = _FLAGS.get(cell.lower(), cell) if cell.isalpha() or column in self._signs else cell
        has_other_mark = any(mark in cell for mark in self._refused_marks)
        with suppress(ValueError):
            number = float(plain.replace(",", ".").replace("−", "-"))
            if math.isfinite(number) and "_" not in cell and not has_other_mark:
                return number
        if not cell and self._options.empty is not None:
            return self._options.empty
        problem = f"{cell[:40]!r} is not a finite number. Write one, with no unit or thousands mark"
        if not cell:
            problem = "the cell is empty. Fill it, or set empty to the number that it stands for"
        elif has_other_mark and kind(cell) == "number":
            problem = f"the mark in {cell} could group thousands. Remove it, or set decimal"
        raise self._fault(problem + ", or set skip_lines or columns" * (self.rows == 1), column)

    def _marks_to_refuse(self, numbers: list[str], delimiter: str) -> str:
        """All but the decimal mark. A number such as 1,234 does not tell which that is."""
        if self._options.decimal:
            return "." if self._options.decimal == "comma" else ","
        clear = "".join(c for c in numbers if not re.fullmatch(r"[-+−]?[1-9]\d{0,2}[.,]\d{3}", c))
        if clear.count(".") != clear.count(","):
            return min(".,", key=clear.count)
        return ".," if delimiter == ";" and numbers else ","

    def _fault(self, problem: str, column: int | None = None) -> InputError:
        cell = "" if column is None else f", column {column + 1}"
        return InputError(f"{self._selection.path}, {self._unit} {self._line}{cell}: {problem}.")
