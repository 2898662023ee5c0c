import zipfile

import h5py
import numpy as np
import pytest

from identity_effects.errors import DamagedFileError, InputError
from identity_effects.files import storage
from identity_effects.files.vectors.reader import read_codes

SYMBOLS = ["NA", "007", "é", ","]
EYE = np.eye(4)


def save_ours(path):
    storage.save(path, "encodings", {"vectors": EYE, "symbols": np.array(SYMBOLS)}, {})


def save_plain_hdf5(path, symbols=SYMBOLS):
    with h5py.File(path, "w") as file:
        file["vectors"] = EYE.astype("float32")
        file["symbols"] = symbols


WRITERS = {
    "npz": lambda path: np.savez(path, vectors=EYE.astype(int), symbols=SYMBOLS),
    "npz per symbol": lambda path: np.savez(path, **dict(zip(SYMBOLS, EYE, strict=True))),
    "our hdf5": save_ours,
    "plain hdf5": save_plain_hdf5,
    "fixed-width strings": lambda path: save_plain_hdf5(path, np.char.encode(SYMBOLS)),
}


@pytest.fixture
def path(tmp_path):
    return tmp_path / "letters.npz"  # the content decides the format, not the name


@pytest.mark.parametrize("form", WRITERS)
def test_one_hot_vectors_read_as_the_identity_matrix(path, form):
    WRITERS[form](path)
    codes = read_codes(path)
    assert codes.symbols.tolist() == SYMBOLS
    np.testing.assert_array_equal(codes.vectors, EYE, strict=True)
    np.testing.assert_array_equal(read_codes(path, [",", "007"]).vectors, EYE[[1, 3]])


@pytest.mark.parametrize("form", WRITERS)
def test_a_file_cut_short_is_refused(path, form):
    WRITERS[form](path)
    path.write_bytes(path.read_bytes()[:-40])
    with pytest.raises(InputError, match="damaged"):
        read_codes(path)


def test_a_changed_number_breaks_the_seal(path):
    save_ours(path)
    path.write_bytes(path.read_bytes().replace(EYE.tobytes(), (2 * EYE).tobytes()))
    with pytest.raises(DamagedFileError):
        read_codes(path)


def test_exemplars_and_numeric_labels(path):
    np.savez(path, a=EYE[:3], b=EYE[3])
    assert read_codes(path).symbols.tolist() == ["a", "a", "a", "b"]
    np.savez(path, vectors=EYE, symbols=[7.0, 1.0, 7.0, 2.0])
    np.testing.assert_array_equal(read_codes(path, ["7"]).vectors, EYE[[0, 2]])


@pytest.mark.parametrize(
    ("arrays", "message"),
    [
        ({"vectors": EYE, "words": SYMBOLS}, "no array 'symbols'"),
        ({"vectors": EYE, "symbols": SYMBOLS[:3]}, "one symbol per row"),
        ({"vectors": EYE[0], "symbols": SYMBOLS}, r"shape \(4,\)"),
        ({"vectors": EYE, "symbols": np.array(SYMBOLS, dtype=object)}, "Python objects"),
        ({"a": [1, 0], "b": [np.nan, 1]}, r"'b' \(row 1, counted from 0\) holds NaN"),
        ({"a": [1, 0], "b": [0, 1, 0]}, "'b' has dimension 3, and 'a' has 2"),
        ({"arr_0": EYE}, "no names"),
    ],
)
def test_faults_are_reported_with_their_cause(path, arrays, message):
    np.savez(path, **arrays)
    with pytest.raises(InputError, match=message):
        read_codes(path)


def test_a_workbook_is_told_from_an_npz_file(path):
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr("xl/workbook.xml", "")
    with pytest.raises(InputError, match="save the sheet as CSV"):
        read_codes(path)
