"""A fixed pool of each class's images, in RGB, as pretrained models take them."""

import unicodedata
from collections.abc import Callable, Collection, Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np
from PIL import Image, ImageOps

from identity_effects.core.randomness import stream
from identity_effects.errors import InputError
from identity_effects.readers.images.pictures import picture_files, read_picture
from identity_effects.readers.images.sets import picture_folders, read_images


class Pool(NamedTuple):
    labels: np.ndarray
    images: Iterator[Image.Image]
    """Each is read when its turn comes."""


def read_pool(source: Path, split: str, classes: Collection[str] | None, each: int) -> Pool:
    """Up to `each` images of a class. They do not depend on which other classes are asked for."""
    labels, image_at = _split(source, split)
    known = sorted(set(labels.tolist()))
    if missing := sorted(set(classes or ()) - set(known)):
        raise InputError(f"{source} has no {split} images of {missing[0]!r}. Leave that class out.")
    rows = np.concatenate(
        [
            stream(0, f"pool {name}").permutation(np.flatnonzero(labels == name))[:each]
            for name in sorted(classes or known)
        ]
    )
    return Pool(labels[rows], map(image_at, rows))


def _split(source: Path, split: str) -> tuple[np.ndarray, Callable[[int], Image.Image]]:
    if folders := picture_folders(source):
        folder = folders[split == "test"]
        files = picture_files(folder)
        # Pictures of over 8 bits have no fixed white, and so are scaled together, as arrays are.
        if read_picture(files[0]).dtype == np.uint8:
            names = [unicodedata.normalize("NFC", f.relative_to(folder).parts[0]) for f in files]
            return np.array(names), lambda row: _from_file(files[row])
    both = read_images(source)
    train = both.train_images
    if train.shape[3] not in (1, 3, 4):
        raise InputError(f"{source} has {train.shape[3]} channels. Give grey, RGB or RGBA images.")
    levels = (0, 255) if train.dtype == np.uint8 else (min(0, train.min()), max(1, train.max()))
    images, labels = (
        (both.test_images, both.test_labels) if split == "test" else (train, both.train_labels)
    )

    def from_array(row: int) -> Image.Image:
        pixels = np.interp(images[row], levels, (0, 255)).round().astype(np.uint8)
        return _on_white(Image.fromarray(pixels[..., 0] if pixels.shape[2] == 1 else pixels))

    return labels, from_array


def _from_file(path: Path) -> Image.Image:
    if read_picture(path).dtype != np.uint8:
        raise InputError(f"{path} has over 8 bits a channel, and others have 8. Save all alike.")
    with Image.open(path) as image:
        return _on_white(ImageOps.exif_transpose(image))


def _on_white(image: Image.Image) -> Image.Image:
    white = Image.new("RGBA", image.size, "white")
    return Image.alpha_composite(white, image.convert("RGBA")).convert("RGB")
