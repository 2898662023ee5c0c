"""Labelled image sets, from one NPZ file or from a folder of four IDX, NPZ or NPY files."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from identity_effects.errors import InputError
from identity_effects.files.images.array_files import npz_names, read_array, read_npz

_USUAL_CHANNELS = 4  # grey, RGB or RGBA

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
    """Images are (n, height, width, channels), uint8 or float32. Labels are (n,) strings."""

    train_images: np.ndarray
    train_labels: np.ndarray
    test_images: np.ndarray
    test_labels: np.ndarray


def source_files(path: Path) -> list[Path]:
    """The files that `read_images` reads. None of them is opened."""
    if path.is_file():
        return [path]
    if not path.is_dir():
        raise InputError(f"{path} does not exist. Name an NPZ file, or a folder of four files.")
    # Where a file lies there both zipped and unzipped, the zipped one sorts last and is taken.
    files = {
        file.name.removesuffix(".gz"): file for file in sorted(path.iterdir()) if file.is_file()
    }
    names = [name for name in files if re.fullmatch(r"[^.].*(idx\d?|ubyte)(\.gz)?", name.lower())]
    # Kuzushiji-MNIST comes in both forms, and people keep both.
    names = names or [name for name in files if re.fullmatch(r"[^.].*\.np[yz]", name.lower())]
    if len(names) == 1 and names[0].lower().endswith(".npz"):
        raise InputError(f"{path} is a folder with one NPZ file. Name {files[names[0]]} itself.")
    return [files[_find(path, names, part, usual[1])] for part, usual in _PARTS.items()]


def read_images(path: Path) -> ImageSet:
    """Each of the four arrays may take up to `array_files.MAX_ARRAY_BYTES`."""
    files = source_files(path)
    if path.is_dir():
        places, arrays = [str(file) for file in files], [read_array(file) for file in files]
    else:
        held = npz_names(path)
        names = [_find(path, held, part, usual[0]) for part, usual in _PARTS.items()]
        places = [f"{path}, array {name}," for name in names]
        arrays = [read_npz(path, name) for name in names]
    train_images, test_images = _as_images(arrays[0], places[0]), _as_images(arrays[2], places[2])
    train_form, test_form = (f"{x.shape[1:]} {x.dtype}" for x in (train_images, test_images))
    if train_form != test_form:
        raise InputError(
            f"{places[2]} has images of {test_form}, and the training images are {train_form}. "
            "Give both the same size and type."
        )
    train_labels = _as_labels(arrays[1], places[1], len(train_images))
    test_labels = _as_labels(arrays[3], places[3], len(test_images))
    return ImageSet(train_images, train_labels, test_images, test_labels)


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
    if array.dtype.kind in "bf":
        with np.errstate(over="ignore"):
            array = np.ascontiguousarray(array, np.float32)
        if not (finite := np.isfinite(array).all(axis=(1, 2, 3))).all():
            raise InputError(f"{place} has NaN or infinity in image {finite.argmin()}. Remove it.")
        return array
    if array.min() < 0 or array.max() > 255:
        raise InputError(
            f"{place} has pixels from {array.min()} to {array.max()}. "
            "Give integers from 0 to 255, or floats scaled to about 0 to 1."
        )
    return np.ascontiguousarray(array, np.uint8)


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
