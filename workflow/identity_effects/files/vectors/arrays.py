"""Vectors from NPZ and HDF5 files."""

import zipfile
import zlib
from collections.abc import Mapping
from pathlib import Path

import numpy as np

from identity_effects.errors import InputError
from identity_effects.files import storage
from identity_effects.files.vectors.options import MAX_ARRAY_BYTES, check_bytes
from identity_effects.files.vectors.selection import Selection
from identity_effects.tasks.common.dataset import Codes

_NAMES = ("vectors", "symbols")


def read_npz(path: Path, selection: Selection) -> Codes:
    """Either the arrays `vectors` and `symbols`, or one array per symbol."""
    arrays = _load_npz(path)
    if all(name in arrays for name in _NAMES) or ("vectors" in arrays and len(arrays) <= 2):
        return _select(path, arrays, selection)
    if "arr_0" in arrays:
        raise InputError(
            f"{path}: its arrays have no names. Save it with np.savez(file, vectors=…, symbols=…)."
        )
    blocks = {name: np.atleast_2d(array) for name, array in arrays.items()}
    first = next(iter(blocks))
    for name, block in blocks.items():
        _check_matrix(path, name, block)
        if block.shape[1] != blocks[first].shape[1]:
            raise InputError(
                f"{path}: array {name!r} has dimension {block.shape[1]}, and {first!r} has "
                f"{blocks[first].shape[1]}. Give every symbol the same dimension."
            )
    symbols = np.repeat(list(blocks), [len(block) for block in blocks.values()])
    vectors = np.concatenate(list(blocks.values()))
    return _select(path, {"vectors": vectors, "symbols": symbols}, selection)


def read_hdf5(path: Path, selection: Selection) -> Codes:
    """The datasets `vectors` and `symbols`, from our sealed files or from anyone's plain ones."""
    import h5py

    with path.open("rb") as handle:
        if handle.read(len(storage.SEAL_PREFIX)) == storage.SEAL_PREFIX:
            return _select(path, storage.load(path, "encodings").arrays, selection)
    try:
        with h5py.File(path, "r", locking=False) as file:
            found = {
                name: file[name] for name in _NAMES if isinstance(file.get(name), h5py.Dataset)
            }
            check_bytes(path, sum(node.nbytes for node in found.values()), MAX_ARRAY_BYTES)
            arrays = {name: np.asarray(node[()]) for name, node in found.items()}
    except OSError as error:
        raise InputError(f"{path} is a damaged HDF5 file ({error}). Save it again.") from None
    return _select(path, arrays, selection)


def _load_npz(path: Path) -> dict[str, np.ndarray]:
    arrays = {}
    try:
        with zipfile.ZipFile(path) as archive:
            members = archive.infolist()
            if not members or not all(member.filename.endswith(".npy") for member in members):
                raise InputError(
                    f"{path} is a zip archive or a workbook, not an NPZ file. "
                    "Unpack it, or save the sheet as CSV."
                )
            check_bytes(path, sum(member.file_size for member in members), MAX_ARRAY_BYTES)
            for member in members:
                name = member.filename.removesuffix(".npy")
                try:
                    with archive.open(member) as handle:
                        arrays[name] = np.lib.format.read_array(handle, allow_pickle=False)
                except ValueError:
                    raise InputError(
                        f"{path}: array {name!r} holds Python objects, which are unsafe to load, "
                        "or is damaged. Save it again after .astype(str) or .astype(float)."
                    ) from None
    except (zipfile.BadZipFile, zlib.error, EOFError) as error:
        raise InputError(f"{path} is a damaged NPZ file ({error}). Save it again.") from None
    return arrays


def _select(path: Path, arrays: Mapping[str, np.ndarray], selection: Selection) -> Codes:
    for name in _NAMES:
        if name not in arrays:
            raise InputError(
                f"{path} has no array {name!r}. Save `vectors` (rows × dimension) and `symbols`."
            )
    vectors, symbols = arrays["vectors"], arrays["symbols"]
    _check_matrix(path, "vectors", vectors)
    if symbols.shape != vectors.shape[:1]:
        raise InputError(
            f"{path}: `symbols` has shape {symbols.shape}, and `vectors` has {len(vectors)} rows. "
            "Give one symbol per row."
        )
    names = [_as_text(symbol) for symbol in symbols.tolist()]
    rows = [row for row, name in enumerate(names) if selection.keeps(name, vectors.shape[1])]
    codes = selection.codes(vectors[rows])
    if len(unusable := np.flatnonzero(~np.isfinite(codes.vectors).all(axis=1))):
        row = rows[unusable[0]]
        raise InputError(
            f"{path}: the vector of {names[row]!r} (row {row}, counted from 0) holds NaN or "
            "infinity. Put numbers there, or remove the row."
        )
    return codes


def _check_matrix(path: Path, name: str, array: np.ndarray) -> None:
    if array.ndim != 2 or not array.size or array.dtype.kind not in "biuf":
        raise InputError(
            f"{path}: array {name!r} has shape {array.shape} and type {array.dtype}. "
            "Save real numbers, one vector per row, with the symbols in an array `symbols`."
        )


def _as_text(symbol: object) -> str:
    if isinstance(symbol, bytes):
        return symbol.decode(errors="replace")
    if isinstance(symbol, float) and symbol.is_integer():
        return str(int(symbol))
    return str(symbol)
