"""Reading a file of vectors, in whichever format it comes."""

from collections.abc import Sequence
from contextlib import suppress
from functools import cache
from pathlib import Path

import numpy as np

from identity_effects.core.dataset import Codes
from identity_effects.errors import InputError
from identity_effects.readers.vectors.arrays import read_arrays
from identity_effects.readers.vectors.formats import check_size, format_of
from identity_effects.readers.vectors.options import FileOptions
from identity_effects.readers.vectors.parquet import read_parquet
from identity_effects.readers.vectors.selection import (
    SeenEnoughError,
    Selection,
    Survey,
    Vocabulary,
)
from identity_effects.readers.vectors.text import TextTable


def read_codes(
    path: Path, symbols: Sequence[str] | None = None, options: FileOptions | None = None
) -> tuple[Codes, str]:
    """The rows of the given symbols, or all, in file order and as float64; and what was read."""
    selection = Selection(path, symbols)
    codes = selection.codes(_read(selection, options or FileOptions()))
    return codes, selection.note(codes)


def read_symbols(path: Path, options: FileOptions | None = None) -> list[str]:
    """Each symbol once, in file order. No number is converted."""
    vocabulary = Vocabulary(path)
    _read(vocabulary, options or FileOptions())
    return list(vocabulary.symbols)


@cache
def survey(path: Path, options: FileOptions) -> Survey:
    """For planning, from the start of the file. `read_codes` names any fault.

    It sees the first 2,500 symbols or 100,000 rows. Only a table in long form is read whole.
    """
    found = Survey(path)
    with suppress(SeenEnoughError, InputError):
        _read(found, options)
    return found


def _read(selection: Selection, options: FileOptions) -> np.ndarray:
    check_size(selection.path)
    if (kind := format_of(selection.path)) == "table":
        return TextTable(selection, options).vectors()
    if options.transpose:
        raise InputError(
            f"{selection.path}: transpose is for text and workbooks. Save a row for each symbol."
        )
    return (read_parquet if kind == "parquet" else read_arrays)(selection, options)
