"""The symbols of a bare matrix, in any format, from a file of their own."""

import re
from pathlib import Path

from identity_effects.readers.small_tables import SAMPLE_ROWS, CellReader
from identity_effects.readers.vectors import formats
from identity_effects.readers.vectors.columns import SYMBOL, Columns, kind
from identity_effects.readers.vectors.options import FileOptions


def read_symbols_file(options: FileOptions) -> list[str]:
    """Line n names row n, or none if it is blank. Of several columns, one holds the symbols.

    It is picked as in any table, and the first line is a header if it names that column.
    """
    path, asked = Path(str(options.symbols_file)), FileOptions(symbol_column=options.symbol_column)
    reader = CellReader(path, encoding=options.text_encoding, max_bytes=formats.MAX_BYTES)
    lines = "".join(text for _, text in reader.lines()).rstrip(" \t\xa0\n").split("\n")
    if not any(all(mark in text for text in lines[:SAMPLE_ROWS]) for mark in "\t;,"):
        return [text.strip(" \t\xa0") for text in lines]
    rows = [row.cells for row in reader.rows()]
    rows = [(cells + [""] * len(rows[0]))[: len(rows[0])] for cells in rows]
    names = [c for c in rows[0] if re.fullmatch(SYMBOL, c.lower()) or c == asked.symbol_column]
    names = rows.pop(0) if rows[1:] and "text" in map(kind, names) else []
    column = Columns(f"{path}, line 1", names, rows[:SAMPLE_ROWS], asked).symbol()
    return [cells[column] for cells in rows]
