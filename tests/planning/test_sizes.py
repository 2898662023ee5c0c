"""The plan knows the sizes of the user's files: they are those of the data set that is made."""

import numpy as np
import pandas as pd
import pytest
from PIL import Image

from identity_effects.config.loading import load_config
from identity_effects.config.samples import sample_dataset
from identity_effects.planning import cost
from identity_effects.planning.plan import make_plan
from identity_effects.readers.vectors.options import FileOptions
from identity_effects.readers.vectors.reader import survey


def study(**experiment):
    return load_config(values={"papers": False, "experiments": {"e": experiment}})


def assert_planned_as_made(**experiment):
    config = study(**experiment)
    [cell] = config.experiments["e"].cells
    dataset = sample_dataset(cell, config.settings)
    assert cost._shape(cell) == (*dataset.train.items.shape, dataset.codebook.shape[1])
    assert cost.trial(cell) == cost.trial(cell, dataset)


def write_vectors(path, symbols, dimension, exemplars=1):
    names = [f"w{number}x" for number in range(symbols)] * exemplars
    vectors = np.random.default_rng(0).standard_normal((len(names), dimension)).round(3)
    table = pd.DataFrame(vectors, pd.Index(names, name="word")).add_prefix("d")
    if path.suffix == ".npz":
        np.savez(path, vectors=vectors, symbols=names)
    elif path.suffix == ".parquet":
        table.reset_index().to_parquet(path)
    else:
        table.to_csv(path, sep="," if path.suffix == ".csv" else " ", header=path.suffix == ".csv")
    return str(path)


@pytest.mark.parametrize("suffix", ["csv", "txt.gz", "npz", "parquet"])
@pytest.mark.parametrize(("symbols", "dimension"), [(8, 700), (90, 5), (2600, 4)])
def test_a_files_symbols_and_dimension(tmp_path, suffix, symbols, dimension):
    file = write_vectors(tmp_path / f"codes.{suffix}", symbols, dimension)
    assert_planned_as_made(task="alphabet", encoding={"file": file})


@pytest.mark.parametrize(
    "task",
    [
        "alphabet",
        "templates",
        {"kind": "alphabet", "train_symbols": 5},
        {"kind": "alphabet", "held_out": 4, "validation_symbols": 3},
        {"kind": "digits", "images_per_class": 2},
    ],
)
def test_a_file_of_exemplars(tmp_path, task):
    file = write_vectors(tmp_path / "codes.csv", 14, 6, exemplars=12)
    assert_planned_as_made(task=task, encoding={"file": file})


def test_only_the_start_of_a_large_vocabulary_is_read(tmp_path):
    write_vectors(path := tmp_path / "codes.txt", 9000, 3)
    assert 2000 < survey(path, FileOptions()).rows.total() < 3000


def write_images(path, classes, each, side=6):
    shape = 2, classes * each, side, side
    images, labels = (
        np.random.default_rng(0).integers(256, size=shape),
        np.arange(shape[1]) % classes,
    )
    if path.suffix:
        np.savez(path, x_train=images[0], y_train=labels, x_test=images[1], y_test=labels)
        return str(path)
    for split, part in zip(("train", "test"), images, strict=True):
        for number, (image, label) in enumerate(zip(part, labels, strict=True)):
            (folder := path / split / f"class{label}").mkdir(parents=True, exist_ok=True)
            Image.fromarray(image.astype(np.uint8)).save(folder / f"{number}.png")
    return str(path)


@pytest.mark.parametrize("name", ["images.npz", "pictures"])
def test_an_image_sets_classes(tmp_path, name):
    images = write_images(tmp_path / name, classes=17, each=4)
    assert_planned_as_made(task={"kind": "digits", "images": images, "images_per_class": 2})


def test_the_cnns_jobs_ask_for_memory_to_hold_the_images(tmp_path):
    images = write_images(tmp_path / "images.npz", classes=10, each=30, side=60)
    ours, mnist = (
        {
            job.rule: job.megabytes
            for job in make_plan(study(task={"kind": "digits", "images": source})).jobs.values()
        }
        for source in (images, None)
    )
    for rule in ("train_cnn", "encode_images"):
        assert ours[rule] - mnist[rule] > (tmp_path / "images.npz").stat().st_size / 1e6
