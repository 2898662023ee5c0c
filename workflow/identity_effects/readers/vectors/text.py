"""Vectors from delimited text and from workbooks: which lines are titles, the header and rows."""

import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import chain, islice, zip_longest
from statistics import multimode

import numpy as np

from identity_effects.errors import InputError
from identity_effects.readers.small_tables import MAX_BYTES, SAMPLE_ROWS, CellReader, Row, trimmed
from identity_effects.readers.vectors import formats
from identity_effects.readers.vectors.columns import SYMBOL, VALUES, Columns, count, floats, ints
from identity_effects.readers.vectors.options import DELIMITERS, FileOptions
from identity_effects.readers.vectors.selection import Selection
from identity_effects.readers.vectors.table import Table


class TextTable(CellReader):
    """The header is the first line with names over the numbers. What is above it is a title.

    A line with the wrong number of fields is passed over, unless it may hold a wanted symbol or is
    a short last line.
    """

    def __init__(self, selection: Selection, options: FileOptions):
        limit = MAX_BYTES if options.transpose else formats.MAX_BYTES
        super().__init__(selection.path, options.sheet, options.text_encoding, limit)
        self.delimiter = DELIMITERS[options.delimiter] if options.delimiter else ""
        self._selection, self._options, self._width, self._has_quotes = selection, options, 0, True
        self._table: Table | None = None
        self.on_other_sheet = lambda name: selection.leave_out("sheet", repr(name), "unused")

    def vectors(self) -> np.ndarray:
        selection, rows = self._selection, self.rows(self._options.skip_lines)
        rows = self._transposed(list(rows)) if self._options.transpose else rows
        head = list(islice(rows, SAMPLE_ROWS))
        sizes = ints(head[0].cells) if head and self.delimiter == " " else []
        is_word2vec = len(sizes) == 2 and any(len(row.cells) == sizes[1] + 1 for row in head[1:])
        table = Table(selection, self._columns(head[is_word2vec:]), self.delimiter)
        self._table = table if table.symbol_column == 0 else None
        malformed: list[int] = []  # for each short one, the number of rows before it
        for line, cells in chain(head, rows):
            if reason := self._why_no_row(line, cells := self._fitted(cells)):
                selection.leave_out("line", line, reason)
            elif len(cells) == self._width:
                table.add(line, cells)
            else:
                problem = f"the other rows have {self._width} fields, and this has {len(cells)}"
                error = self.fault(line, f"{problem}. Correct or quote them, or set skip_lines")
                pieces = cells + re.split(r'[\t;|, "]+', " ".join(cells))  # any may be the symbol
                if table.symbol_column is None or any(map(selection.wants, pieces)):
                    raise error
                selection.leave_out("line", line, "wrong number of fields, and not asked for")
                malformed.append(table.rows if len(cells) < self._width else -1)
        if table.rows in malformed[-1:]:  # no row came after it, so the file may be cut short
            raise error
        if is_word2vec and not table.rows <= sizes[0] <= table.rows + len(malformed):
            problem = f"{sizes[0]} rows are announced, and {table.rows} follow"
            raise self.fault(head[0].line, f"{problem}. Copy the file again, or remove that line")
        return table.vectors()

    def prepare(self, head: list[str]) -> None:
        """Take the first delimiter that yields about as many values as any other."""
        bare = [re.sub(r"\[[^][]*\]", "0", text).replace('"', "")[:300] for text in head]
        found = {m: count(map(str.strip, m.join(bare).split(m)), *VALUES) for m in "\t;|, "}
        usual = (mark for mark in found if 2 * found[mark] > max(found.values()))
        self.delimiter = self.delimiter or next(usual, ",")
        quoted = sum('"' in text for text in head)  # R quotes all symbols, and GloVe none
        self._has_quotes = self.delimiter != " " or 2 * quoted >= sum(map(bool, head))

    def split(self, line: int, text: str, rest: Iterator[tuple[int, str]]) -> list[str]:
        mark, text = self.delimiter, text.rstrip(" \n")
        text = text.replace("\t", " ").strip(" ") if mark == " " else text
        # Most lines of a large file are plain and unwanted, and need not be split.
        is_plain = '"' not in text and text.count(mark) == self._width - 1 and text[:1] != "#"
        if self._table and is_plain and self._table.passes_over(text.partition(mark)[0].strip()):
            return []
        cells = [c if mark == " " else c.strip() for c in text.split(mark) if c or mark != " "]
        if '"' not in text or not self._has_quotes:
            return cells
        if not count(cells[-1:], "number"):
            return super().split(line, text, rest)
        with suppress(InputError):  # the row ends here, so a stray quotation mark is a symbol's
            cells = super().split(line, text, iter(()))
        return cells

    def _transposed(self, rows: list[Row]) -> Iterator[Row]:
        if self.delimiter and rows[1:] and len(rows[0].cells) == len(rows[1].cells) - 1:
            rows[0].cells.insert(0, "")  # R leaves the corner out
        if self.delimiter and (odd := [n for n, c in rows if len(c) != len(rows[-1].cells)]):
            raise self.fault(odd[0], "it is not as wide as the last. Correct it, or set skip_lines")
        columns = enumerate(zip_longest(*(cells for _, cells in rows), fillvalue=""), 1)
        return (Row(number, list(cells)) for number, cells in columns if any(cells))

    def _columns(self, head: list[Row]) -> Columns:
        rows = [cells for _, cells in head if cells[1:] and count(cells, *VALUES)] or [[]]
        usual = multimode(map(len, rows))[-1]
        alike = [cells for _, cells in head if len(cells) == usual or not self.delimiter]
        self._width = max(map(len, map(trimmed, alike)), default=0)
        columns = zip(*(c for c in map(self._fitted, rows) if len(c) == self._width), strict=True)
        self._numeric = [i for i, c in enumerate(columns) if count(c, *VALUES) > count(c, "text")]
        head = [Row(line, self._fitted(cells)) for line, cells in head]
        self._header = self._find_header(head)
        starts = (line for line, cells in head if self._resembles_row(cells))
        self._start = self._header.line + 1 if self._header else next(starts, 0)
        sample = {n: c for n, c in head if len(c) == self._width and not self._why_no_row(n, c)}
        if not (sample and self._numeric):
            raise InputError(f"{self.path} has no rows of numbers. Write a vector on each line.")
        ends = [re.fullmatch(r"(\D+)[\t;|, ]-?[\d.,]+", cells[0]) for cells in sample.values()]
        if len({e[1] for e in ends if e}) == len(ends) > 1 and not self._options.delimiter:
            problem = f"every symbol ends in a number, as {sample[min(sample)][0]!r} does"
            raise self.fault(min(sample), f"{problem}. Use one delimiter, or set delimiter")
        names = self._names(self._header.cells) if self._header else []
        return Columns(f"{self.path}, line {min(sample)}", names, [*sample.values()], self._options)

    def _fitted(self, cells: list[str]) -> list[str]:
        """With the table's width, if only empty cells or a symbol such as `ice cream` differ."""
        words = len(cells) - self._width + 1
        is_phrase = self.delimiter == " " and words > 1 and cells[0] != "#"
        is_phrase &= all(cell == "." or count([cell], "text") for cell in cells[1:words])
        if is_phrase and count(cells[words:][:1], *VALUES):
            return [" ".join(cells[:words]), *cells[words:]]
        if not self.delimiter:  # a workbook does not store empty cells
            cells = cells + [""] * (self._width - len(cells))
        return cells if any(cells[self._width :]) else cells[: self._width]

    def _over(self, cells: list[str]) -> list[str]:
        """The filled cells in the columns of numbers."""
        places = self._numeric if len(cells) == self._width else range(1, len(cells))
        return [cells[i] for i in places if cells[i]]

    def _is_comment(self, cells: list[str]) -> bool:
        """`#` is also a symbol, and begins a hashtag."""
        return cells[0][:1] == "#" and 2 * count(over := self._over(cells), "text") >= len(over)

    def _why_no_row(self, line: int, cells: list[str]) -> str:
        if self._header and cells == self._header.cells:
            return "header"
        return "above the table" if line < self._start else "comment" * self._is_comment(cells)

    def _resembles_row(self, cells: list[str]) -> bool:
        """Even a faulty one, which is then reported."""
        over, fits = self._over(cells), len(cells) == self._width
        if not over or self._is_comment(cells):
            return fits and not over and self._options.empty is not None
        return count(over, *VALUES) > count(over, "text") * (not fits) or not count(over, "text")

    def _names(self, cells: list[str]) -> list[str]:
        if cells[0] == "#" and len(cells) == self._width + 1:  # NumPy's savetxt
            return cells[1:]
        if len(cells) == self._width - 1 and cells[0][:1] != "#":  # R leaves the corner out
            return ["" if self._has_quotes else "row names", *cells]
        return [cells[0].removeprefix("# "), *cells[1:]] if len(cells) == self._width else []

    def _find_header(self, head: list[Row]) -> Row | None:
        header, is_sure = None, False  # a comment or a short line counts only if no other does
        for row in head if self._options.header is not False else ():
            over, fits = self._over(self._names(row.cells)), len(row.cells) == self._width
            has_values = count(over, *VALUES) and not self._is_comment(row.cells)
            named = 0 if has_values else count(over, "text") + count({*over}, "quantity")
            if header and is_sure and not ((named or has_values) and row.line > header.line + 1):
                break  # but a line of words before a blank line may have been a title
            if has_values and (fits or _count_up(over)):
                return self._numbered_header(row, header, head)
            if named > fits * len(self._numeric) / 2:
                header, is_sure = row, fits and not self._is_comment(row.cells)
        return header

    def _numbered_header(self, row: Row, above: Row | None, head: list[Row]) -> Row | None:
        """The first line with numbers may be a header too."""
        over, top = self._over(names := self._names(row.cells)), list(filter(None, names))
        if above and self.delimiter != " " and re.fullmatch(SYMBOL, above.cells[0].lower()):
            return above
        corner = names[next(i for i, cell in enumerate(head[-1].cells) if cell) % len(names)]
        is_named = not corner or any(re.fullmatch(SYMBOL, name.lower()) for name in names)
        is_made_up = len(names) > len(over) > 1 and _count_up(top)
        if is_made_up or (is_named and (count(over, "text") or _count_up(over))):
            return row
        steps = {*np.diff(floats(over)).round(9)}
        below = [cell for later in head if later > row for cell in self._over(later.cells)]
        is_odd = ints(over) and (not ints(below) or min(ints(over)) > max(ints(below)))
        is_regular = _count_up(over) or (len(steps) == 1 and len(over) > 2)
        rises = steps and min(steps) > 0 and (is_named or is_odd or is_regular)
        if self._options.header or not (rises or count(over, "text")):
            return above or (row if self._options.header else None)
        problem = f"{', '.join(top[:4])}… could be column names, or a symbol and its vector"
        mend = "Set header to true or false" + ", and skip_lines to pass any title" * bool(above)
        raise self.fault(row.line, f"{problem}. {mend}")


def _count_up(names: list[str]) -> bool:
    return any(names == [str(first + i) for i in range(len(names))] for first in (0, 1))
