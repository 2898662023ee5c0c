"""Vectors from a Parquet table, with a column for each dimension or one column of lists."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from identity_effects.errors import InputError
from identity_effects.files.vectors.columns import Columns
from identity_effects.files.vectors.options import FileOptions
from identity_effects.files.vectors.selection import Selection
from identity_effects.files.vectors.table import Table
from identity_effects.files.vectors.text import SAMPLE_LINES

_BATCH_ROWS = 2048
_BUFFER_BYTES = 2**16


def read_parquet(selection: Selection, options: FileOptions) -> np.ndarray:
    import pyarrow as pa
    import pyarrow.parquet as pq

    try:
        with pq.ParquetFile(selection.path, pre_buffer=False, buffer_size=_BUFFER_BYTES) as file:
            return _read(file, selection, options)
    except (pa.ArrowException, OSError) as error:
        raise InputError(
            f"{selection.path} is a damaged Parquet file ({str(error).strip()}). Save it again."
        ) from None


def _read(file: Any, selection: Selection, options: FileOptions) -> np.ndarray:
    first = next(file.iter_batches(SAMPLE_LINES, use_threads=False), None)
    if first is None:
        raise InputError(f"{selection.path}: it has no rows. Name another file.")
    order = _order(first, selection, options)
    sample = dict(enumerate(_as_text(first.select(order)), 1))
    names = [first.schema.names[i] for i in order]
    dimensions = len(sample[1]) - len(names) + 1
    if _holds_lists(first.schema.types[order[-1]]):
        names[-1:] = [f"{names[-1]}[{i}]" for i in range(dimensions)]
        settled = {"symbol_column": names[0], "ignore_columns": ""}
        options = options.model_copy(update=settled)
    whole = {number: row for number, row in sample.items() if len(row) == len(names)}
    table = Table(selection, options, names, whole, unit="row")
    symbol, start = table.roles.symbol, 1
    for batch in file.iter_batches(_BATCH_ROWS, use_threads=False):
        batch = batch.select(order)
        rows = list(range(len(batch)))
        if symbol is not None and symbol < len(order):
            cells = map(_cell, batch.column(symbol).to_pylist())
            rows = [row for row, cell in enumerate(cells) if not table.passes_over(cell)]
        for row, fields in zip(rows, _as_text(batch.take(np.array(rows, int))), strict=True):
            if len(fields) != len(names):
                raise InputError(
                    f"{selection.path}, row {start + row}: its list is not as long as the first "
                    f"row's, {dimensions}. Give every symbol the same dimension."
                )
            table.add(start + row, fields)
        start += len(batch)
    return table.vectors()


def _order(batch: Any, selection: Selection, options: FileOptions) -> list[int]:
    """The columns to read. One of lists comes last, and is the whole vector."""
    names, types = batch.schema.names, batch.schema.types
    lists = [i for i, kind in enumerate(types) if _holds_lists(kind)]
    if not lists:
        return list(range(len(names)))
    chosen = [i for i in lists if options.array in (None, names[i])]
    if len(chosen) != 1:
        choices = ", ".join(repr(names[i]) for i in lists)
        raise InputError(f"{selection.path}: set array to the column of the vectors: {choices}.")
    if len(lists) == len(names) and not options.symbols_file:
        raise InputError(f"{selection.path} has no column of symbols. Set symbols_file.")
    cells = [
        [""] * len(batch) if i in lists else map(_cell, column.to_pylist())
        for i, column in enumerate(batch.columns)
    ]
    rows = list(zip(*cells, strict=True))
    symbol = Columns(f"{selection.path}, row 1", names, rows, options).symbol()
    if symbol in lists:
        raise InputError(f"{selection.path}: symbol_column names a column of lists. Name another.")
    for i, name in enumerate(names):
        if i not in (symbol, *chosen):
            selection.leave_out("column", repr(name), f"beside the vectors {names[chosen[0]]!r}")
    return chosen if symbol is None else [symbol, *chosen]


def _holds_lists(kind: Any) -> bool:
    return hasattr(kind, "value_field")


def _as_text(batch: Any) -> Iterator[list[str]]:
    for *others, last in zip(*(column.to_pylist() for column in batch.columns), strict=True):
        yield list(map(_cell, [*others, *(last if isinstance(last, list) else [last])]))


def _cell(value: object) -> str:
    if isinstance(value, bytes):
        return value.decode(errors="replace")
    return "" if value is None else str(value)
