"""Labelled image sets, from an NPZ file, four IDX, NPZ or NPY files, or folders of pictures."""

import math
import re
import zipfile
import zlib
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from functools import cache
from itertools import chain
from pathlib import Path

import numpy as np

from identity_effects.core.twins import twins
from identity_effects.errors import InputError
from identity_effects.readers.images.array_files import npz_names, read_array, read_npz, read_shape
from identity_effects.readers.images.pictures import picture_files, read_picture, read_pictures

_USUAL_CHANNELS = 4  # grey, RGB or RGBA
_LARGEST_UNSCALED = 8  # standardised pixels stay below this
_RANGES_DIFFER_BY = 16
TRAINING = ""
"""In `ImageSet.twin_classes`, the training images of any class."""

# Each part, with the names that Keras and MNIST give it.
_PARTS = {
    ("train", "images"): ("x_train", "train-images-idx3-ubyte.gz"),
    ("train", "labels"): ("y_train", "train-labels-idx1-ubyte.gz"),
    ("test", "images"): ("x_test", "t10k-images-idx3-ubyte.gz"),
    ("test", "labels"): ("y_test", "t10k-labels-idx1-ubyte.gz"),
}
_SYNONYMS = {
    "train": {"train", "training"},
    "test": {"test", "testing", "t10k"},
    "images": {"x", "images", "image", "imgs", "img", "data"},
    "labels": {"y", "labels", "label", "targets", "target"},
}


@dataclass(frozen=True)
class ImageSet:
    """Images are (n, height, width, channels), and labels (n,) strings.

    Pixels are float32 of about unit size, or bytes that stand for 0 to 1.
    """

    train_images: np.ndarray
    train_labels: np.ndarray
    test_images: np.ndarray
    test_labels: np.ndarray

    def twin_classes(self, split: str) -> dict[str, str]:
        """The classes whose images in a split repeat another's, or in the test `TRAINING`'s."""
        if split == "train":
            return twins(self.train_images, self.train_labels.tolist())
        labels = self.test_labels.tolist() + [TRAINING] * len(self.train_labels)
        found = twins(chain(self.test_images, self.train_images), labels)
        return {name: other for name, other in found.items() if name != TRAINING}


def source_files(path: Path) -> list[Path]:
    """The files that `read_images` reads. None of them is opened."""
    if folders := picture_folders(path):
        return [file for folder in folders for file in picture_files(folder)]
    if path.is_file():
        return [path]
    if not path.is_dir():
        raise InputError(f"{path} does not exist. Name an NPZ file or a folder of images.")
    files = _array_files(path)
    if len(files) == 1 and (only := next(iter(files.values()))).suffix.lower() == ".npz":
        raise InputError(f"{path} is a folder with one NPZ file. Name {only} itself.")
    if not files:
        raise InputError(
            f"{path} has no images. Give it the folders train and test, each with a folder of PNG "
            "files for each class; or four IDX, NPZ or NPY files, named as MNIST's are."
        )
    return [files[_find(path, files, part, usual[1])] for part, usual in _PARTS.items()]


def picture_folders(path: Path) -> list[Path]:
    """Those of training and of the test, or none if the images come as arrays."""
    if not path.is_dir() or len(_array_files(path)) >= len(_PARTS):
        return []
    folders = {entry.name.lower(): entry for entry in path.iterdir() if entry.is_dir()}
    found = [folders.keys() & _SYNONYMS[split] for split in ("train", "test")]
    if any(found) and any(len(names) != 1 for names in found):
        raise InputError(f"{path} needs one folder named train, and one named test. Rename them.")
    return [folders[name] for names in found for name in names]


def extent(path: Path) -> tuple[int, int, int] | None:
    """The numbers of training images, of test images and of values in one, from headers alone."""
    if folders := picture_folders(path):
        train_files, test_files = map(picture_files, folders)
        return len(train_files), len(test_files), read_picture(train_files[0])[..., 0].size
    try:
        sources = source_files(path)[::2] if path.is_dir() else [path, path]
        names = [None, None] if path.is_dir() else _array_names(path)[::2]
        train, test = map(read_shape, sources, names)
        return train[0], test[0], math.prod(train[1:])
    except (ValueError, IndexError, EOFError, zipfile.BadZipFile, zlib.error):
        return None  # `read_images` names the fault


@cache
def class_count(path: Path) -> int | None:
    """Of the training images, from their labels alone."""
    try:
        if folders := picture_folders(path):
            return sum(entry.is_dir() for entry in folders[0].glob("[!._]*"))
        files = source_files(path)
        labels = read_array(files[1]) if files[1:] else read_npz(path, _array_names(path)[1])
        return len(np.unique(labels, axis=0))
    except (ValueError, EOFError, zipfile.BadZipFile, zlib.error):
        return None  # `read_images` names the fault


def read_images(path: Path, withheld: Collection[str] = ()) -> ImageSet:
    """The pixels are scaled by the range of the training images whose class is not `withheld`."""
    if folders := picture_folders(path):
        places, arrays = [str(folder) for folder in folders for _ in "xy"], read_pictures(folders)
    elif (files := source_files(path)) != [path]:
        places, arrays = [str(file) for file in files], [read_array(file) for file in files]
    else:
        names = _array_names(path)
        places = [f"{path}, array {name}," for name in names]
        arrays = [read_npz(path, name) for name in names]
    train, test = _as_images(arrays[0], places[0]), _as_images(arrays[2], places[2])
    if train.shape[1:] != test.shape[1:]:
        raise InputError(
            f"{places[2]} has images of {test.shape[1:]}, and the training images are "
            f"{train.shape[1:]}. Give both the same size."
        )
    train_labels = _as_labels(arrays[1], places[1], len(train))
    test_labels = _as_labels(arrays[3], places[3], len(test))
    _refuse_other_ranges(train, test, places[2])
    known = ~np.isin(train_labels, list(withheld))
    train, test = _scaled([train, test], *_range(train[known] if known.any() else train))
    return ImageSet(train, train_labels, test, test_labels)


def _array_files(folder: Path) -> dict[str, Path]:
    # Where a file lies there both zipped and unzipped, the zipped one sorts last and is taken.
    files = {
        file.name.removesuffix(".gz"): file for file in sorted(folder.iterdir()) if file.is_file()
    }
    names = [name for name in files if re.fullmatch(r"[^.].*(idx\d?|ubyte)(\.gz)?", name.lower())]
    # Kuzushiji-MNIST comes in both forms, and people keep both.
    names = names or [name for name in files if re.fullmatch(r"[^.].*\.np[yz]", name.lower())]
    return {name: files[name] for name in names}


def _array_names(npz: Path) -> list[str]:
    names = npz_names(npz)
    return [_find(npz, names, part, usual[0]) for part, usual in _PARTS.items()]


def _find(path: Path, names: Iterable[str], part: tuple[str, str], usual: str) -> str:
    split, content = part
    matches = []
    for name in names:
        found = set(re.findall(r"t10k|train(?:ing)?|test(?:ing)?|[xy](?=t)|[a-z]+", name.lower()))
        # "train_data_labels" holds labels, although "data" alone would mean images.
        held = [kind for kind in ("labels", "images") if found & _SYNONYMS[kind]]
        if found & _SYNONYMS[split] and held[:1] == [content]:
            matches.append(name)
    if not matches:
        raise InputError(f"{path} has no {split} {content}. Add them under the name {usual}.")
    if len(matches) > 1:
        raise InputError(f"{path} has several {split} {content}: {', '.join(matches)}. Keep one.")
    return matches[0]


def _as_images(array: np.ndarray, place: str) -> np.ndarray:
    if array.ndim not in (3, 4) or not array.size or array.dtype.kind not in "buif":
        raise InputError(
            f"{place} holds {array.dtype} of shape {array.shape}. "
            "Give numbers of shape (images, height, width) or (images, height, width, channels)."
        )
    if array.ndim == 3:
        array = array[..., None]
    elif array.shape[1] <= _USUAL_CHANNELS < array.shape[3]:  # channels first, as PyTorch has them
        array = array.transpose(0, 2, 3, 1)
    if array.dtype.kind == "f" and not (finite := np.isfinite(array).all(axis=(1, 2, 3))).all():
        raise InputError(f"{place} has NaN or infinity in image {finite.argmin()}. Remove it.")
    return array


def _range(images: np.ndarray) -> tuple[float, float]:
    return float(images.min()), float(images.max())


def _refuse_other_ranges(train: np.ndarray, test: np.ndarray, place: str) -> None:
    (low, high), (test_low, test_high) = _range(train), _range(test)
    narrow, wide = sorted([high - low, test_high - test_low])
    if wide > _RANGES_DIFFER_BY * narrow:
        raise InputError(
            f"{place} has pixels from {test_low:g} to {test_high:g}, and the training images from "
            f"{low:g} to {high:g}. Scale both alike."
        )


def _scaled(splits: list[np.ndarray], low: float, high: float) -> list[np.ndarray]:
    """The range decides, not the type: 0 and 1 are black and white in bytes too."""
    if low >= 0 and high <= 255 and high - low >= 128:
        if all(_are_bytes(images) for images in splits):
            return [np.ascontiguousarray(images, np.uint8) for images in splits]
        low, high = 0, 255
    elif low == high or (high - low >= 0.5 and max(high, -low) <= _LARGEST_UNSCALED):
        low, high = 0, 1
    shifted = (np.subtract(images, low, dtype=np.float32, order="C") for images in splits)
    return [images / (high - low) for images in shifted]


def _are_bytes(images: np.ndarray) -> bool:
    return images.dtype == np.uint8 or np.array_equal(images, images.clip(0, 255).astype(np.uint8))


def _as_labels(array: np.ndarray, place: str, count: int) -> np.ndarray:
    if array.ndim == 2 and array.shape[1] == 1:
        array = array[:, 0]
    elif array.ndim == 2 and np.isin(array, (0, 1)).all() and (array.sum(axis=1) == 1).all():
        array = array.argmax(axis=1)
    if array.shape != (count,):
        raise InputError(
            f"{place} has shape {array.shape}, for {count} images. "
            "Give one label, or one one-hot row, per image."
        )
    if array.dtype.kind == "S":
        return np.char.decode(array, "utf-8", "backslashreplace")
    if array.dtype.kind == "U":
        return array
    if (
        array.dtype.kind not in "buif"
        or not (np.isfinite(array) & (array == np.floor(array))).all()
    ):
        raise InputError(f"{place} has labels that are not whole numbers or text. Convert them.")
    return np.array([str(int(label)) for label in array.tolist()])
