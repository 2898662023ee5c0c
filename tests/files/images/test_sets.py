"""Image sets as people save them read like clean ones, and wrong ones are named."""

import gzip
import struct
from dataclasses import astuple

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from identity_effects.errors import DamagedFileError, InputError
from identity_effects.files.images import array_files
from identity_effects.files.images.sets import read_images, source_files

PIXELS = np.random.default_rng(0).integers(0, 256, (9, 6, 7), np.uint8)
LABELS = np.array([0, 1, 11, 1, 0, 11, 1, 11, 0], np.uint8)
PARTS = (PIXELS[:6], LABELS[:6], PIXELS[6:], LABELS[6:])
KERAS = ("x_train", "y_train", "x_test", "y_test")
MNIST = [f"{s}-{c}-ubyte.gz" for s in ("train", "t10k") for c in ("images-idx3", "labels-idx1")]


def write_idx(folder, names=MNIST, pack=gzip.compress):
    for name, array in zip(names, PARTS, strict=True):
        header = bytes([0, 0, 8, array.ndim]) + struct.pack(f">{array.ndim}I", *array.shape)
        (folder / name).write_bytes(pack(header + array.tobytes()))
    return folder


def write_npz(folder, names=KERAS, **changes):
    np.savez(folder / "set.npz", **(dict(zip(names, PARTS, strict=True)) | changes))
    return folder / "set.npz"


def assert_clean(images):
    expected = [part[..., None] if part.ndim == 3 else part.astype(str) for part in PARTS]
    np.testing.assert_equal(astuple(images), expected)
    assert images.train_images.dtype == np.uint8


@pytest.mark.parametrize("pack", [gzip.compress, bytes])
@pytest.mark.parametrize(
    "names",
    [
        MNIST,
        [name.replace("-idx", ".idx").removesuffix(".gz") for name in MNIST],
        [f"emnist-letters-{name.replace('t10k', 'test')}" for name in MNIST],
        [name.upper() for name in MNIST],
    ],
)
def test_idx_folders(tmp_path, names, pack):
    (tmp_path / "train-images.png").touch()
    (tmp_path / f"._{names[0]}").touch()
    assert_clean(read_images(write_idx(tmp_path, names, pack)))
    assert source_files(tmp_path) == [tmp_path / name for name in names]


@pytest.mark.parametrize(
    "names",
    [
        KERAS,
        ("X_train", "Y_train", "X_test", "Y_test"),
        ("train_images", "train_labels", "test_images", "test_labels"),
        ("trainX", "trainY", "testX", "testY"),
        ("xtrain", "ytrain", "xtest", "ytest"),
        ("training_data", "training_targets", "testing_data", "testing_targets"),
    ],
)
def test_npz_names(tmp_path, names):
    assert_clean(read_images(write_npz(tmp_path, names, val_images=PIXELS)))


@pytest.mark.parametrize(
    "changes",
    [
        {"y_train": np.eye(12)[LABELS[:6]]},
        {"y_train": LABELS[:6, None]},
        {"y_train": LABELS[:6].astype(float)},
        {"y_train": LABELS[:6].astype(bytes)},
        {"x_train": PIXELS[:6].astype(np.int64)},
        {"x_train": PIXELS[:6, None]},
    ],
)
def test_npz_forms(tmp_path, changes):
    assert_clean(read_images(write_npz(tmp_path, **changes)))


def test_colour_floats_and_text_labels_are_kept(tmp_path):
    colour = np.random.default_rng(0).normal(size=(3, 6, 7, 3))
    labels = np.array(["007", "NA", "é"])
    path = write_npz(tmp_path, x_train=colour, x_test=colour, y_train=labels, y_test=labels)
    np.testing.assert_equal(astuple(read_images(path)), [colour.astype(np.float32), labels] * 2)


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"x_train": PIXELS[:6].reshape(6, -1)}, r"x_train.*\(6, 42\)"),
        ({"x_train": PIXELS[:0]}, r"x_train.*\(0, 6, 7\)"),
        ({"x_train": PIXELS[:6].astype(int) - 300}, "x_train.*0 to 255"),
        ({"x_train": np.where(np.arange(6)[:, None, None] == 4, np.nan, PIXELS[:6])}, "image 4"),
        ({"x_test": PIXELS[6:, :5]}, "x_test.*same size"),
        ({"x_test": PIXELS[6:] / 255}, "x_test.*same size and type"),
        ({"y_test": LABELS}, "y_test.*for 3 images"),
        ({"y_test": np.ones((3, 4))}, "y_test.*one-hot"),
        ({"y_test": np.array([0, 1.5, np.nan])}, "y_test.*whole numbers"),
        ({"y_test": np.array([{}, {}, {}])}, "y_test.*Python objects"),
        ({"train_images": PIXELS}, "several train images: x_train, train_images"),
    ],
)
def test_wrong_arrays_are_named(tmp_path, changes, message):
    with pytest.raises(InputError, match=message):
        read_images(write_npz(tmp_path, **changes))


def test_missing_parts_are_named(tmp_path):
    with pytest.raises(InputError, match="does not exist"):
        source_files(tmp_path / "typo")
    (write_idx(tmp_path) / MNIST[3]).unlink()
    with pytest.raises(InputError, match=r"no test labels.*t10k-labels"):
        source_files(tmp_path)
    with pytest.raises(InputError, match=r"no test labels.*y_test"):
        read_images(write_npz(tmp_path, (*KERAS[:3], "other")))
    with pytest.raises(InputError, match="name their folder"):
        read_images(tmp_path / MNIST[0])


@settings(derandomize=True, max_examples=60, deadline=None)
@given(st.sampled_from(["gzip", "plain", "npz"]), st.floats(0, 1, exclude_max=True))
def test_a_truncated_file_is_never_read(tmp_path_factory, form, share):
    folder = write_idx(
        tmp_path_factory.mktemp("set"), pack=gzip.compress if form == "gzip" else bytes
    )
    file = write_npz(folder) if form == "npz" else folder / MNIST[0]
    file.write_bytes(file.read_bytes()[: int(share * file.stat().st_size)])
    with pytest.raises(DamagedFileError, match=file.name):
        read_images(file if form == "npz" else folder)


def test_a_flipped_bit_is_noticed(tmp_path):
    npz = write_npz(write_idx(tmp_path))
    for file, source in [(npz, npz), (tmp_path / MNIST[0], tmp_path)]:
        content = bytearray(file.read_bytes())
        content[230] ^= 1
        file.write_bytes(content)
        with pytest.raises(DamagedFileError, match=file.name):
            read_images(source)


def test_the_size_limit(tmp_path, monkeypatch):
    monkeypatch.setattr(array_files, "MAX_ARRAY_BYTES", PARTS[0].nbytes - 1)
    for source in (write_npz(tmp_path), write_idx(tmp_path)):
        with pytest.raises(InputError, match="the limit is"):
            read_images(source)


@pytest.mark.parametrize(("suffix", "save"), [("npz", np.savez_compressed), ("npy", np.save)])
def test_a_set_split_over_four_files(tmp_path, suffix, save):
    names = [f"k49-{s}-{c}.{suffix}" for s in ("train", "test") for c in ("imgs", "labels")]
    for name, part in zip(names, PARTS, strict=True):
        save(tmp_path / name, part)
    assert_clean(read_images(tmp_path))
    assert source_files(tmp_path) == [tmp_path / name for name in names]
    assert source_files(write_idx(tmp_path)) == [tmp_path / name for name in MNIST]


def test_a_folder_with_one_npz_file_points_to_it(tmp_path):
    with pytest.raises(InputError, match=r"Name .*set\.npz itself"):
        read_images(write_npz(tmp_path).parent)
