"""Reading a file of vectors, in whichever format it comes."""

from collections.abc import Sequence
from pathlib import Path

from identity_effects.files.vectors.arrays import read_hdf5, read_npz
from identity_effects.files.vectors.options import TextOptions, check_size, container
from identity_effects.files.vectors.selection import Selection
from identity_effects.files.vectors.text import read_text
from identity_effects.tasks.common.dataset import Codes


def read_codes(
    path: Path, symbols: Sequence[str] | None = None, options: TextOptions | None = None
) -> Codes:
    """The rows of the given symbols, or all rows, in file order and as float64."""
    check_size(path)
    selection = Selection(path, symbols)
    match container(path):
        case "npz":
            return read_npz(path, selection)
        case "hdf5":
            return read_hdf5(path, selection)
        case _:
            return read_text(path, selection, options or TextOptions())
