"""What is held out shapes no training input, and is not trained on under another name."""

import json
import string

import numpy as np
import pytest
from safetensors.numpy import save_file
from scipy.special import softmax

from identity_effects.core import registry
from identity_effects.encodings import glyphs
from identity_effects.errors import InputError
from identity_effects.store import storage
from identity_effects.tasks.common.datasets import make_datasets
from identity_effects.tasks.common.facts import easier_test, facts_of, unlike_lengths

NAMES = list(glyphs.GLYPHS[:18])  # these suit every encoding
KNOWN, VALIDATION, HELD_OUT = NAMES[:8], NAMES[8:13], NAMES[13:]
TASKS = {kind: registry.task(kind) for kind in registry.kinds("tasks")}
FITTED = {"centre": True, "components": 3, "whiten": True, "normalise": True}
SMALL = {"images_per_class": 2, "strings": 12, "test_size": 24}
VARIANTS = {
    "file": [{}, FITTED, {"hide_held_out": True, "temperature": 2}],
    "cnn": [{"epoch": 2, "temperature": "cnn-1", "hide_held_out": True}],
    "pretrained": [FITTED],
    "glyphs": [FITTED],
    "image-model": [FITTED],
}
WITH_EXEMPLARS = ("file", "cnn", "image-model", "noisy-one-hot")
CASES = [
    pytest.param(task, encoding, settings, id=f"{task} {encoding} {' '.join(settings)}")
    for task, model in TASKS.items()
    for encoding in registry.kinds("encodings")
    for settings in VARIANTS.get(encoding, [{}])
    if model.default_encoding and (task != "digits" or encoding in WITH_EXEMPLARS)
]


def datasets(task, encoding=None, trials=1, seed=0, **files):
    task, encoding = (
        values and registry.load(family, values["kind"]).Settings(**values)
        for family, values in (("tasks", task), ("encodings", encoding))
    )
    return [dataset for _, dataset in make_datasets(task, encoding, seed, range(trials), **files)]


def training_inputs(dataset):
    return dataset.codebook[dataset.train.items], dataset.train.labels


def unseen_inputs(dataset):
    rows = dataset.tests["test"].items
    return dataset.symbols[rows].tolist(), dataset.codebook[rows].tolist()


class World:
    """A user's data. Two versions differ in the vectors, exemplars and examples of `unseen`."""

    def __init__(self, folder, version, unseen):
        self.folder, self.version, self.unseen = folder / str(version), version, unseen
        self.folder.mkdir(exist_ok=True)

    def numbers(self, name, rows, width):
        is_changed = self.version * (name in self.unseen)
        rng = np.random.default_rng([NAMES.index(name), is_changed])
        return rng.normal(size=(rows + is_changed * rng.integers(1, 5) * (rows > 1), width))

    def probabilities(self, sharpness=1):
        logits = [
            self.numbers(name, 5, 18) / 2 + 3 * np.eye(18)[at] for at, name in enumerate(NAMES)
        ]
        symbols = np.repeat(NAMES, [len(rows) for rows in logits])
        return {"vectors": softmax(sharpness * np.vstack(logits), axis=1), "symbols": symbols}

    def encoding(self, kind, monkeypatch):
        """The settings and the workflow's files that the encoding reads this world from."""
        if kind == "file":
            np.savez(self.folder / "v.npz", **self.probabilities())
            return {"file": self.folder / "v.npz"}, {}
        if kind == "cnn":
            files = {"matched": self.folder / "1.h5", "softmax": self.folder / "2.h5"}
            for epoch, path in enumerate(files.values(), 1):
                arrays = self.probabilities(epoch)
                arrays["vectors"] = arrays["vectors"] ** np.linspace(1, epoch, 18)
                storage.save(path, "encodings", arrays, {"classes": NAMES})
            return {}, files
        if kind == "image-model":
            storage.save(self.folder / "codes.h5", "encodings", self.probabilities(), {})
            return {"model": "any/model", "revision": "0" * 40}, {"codes": self.folder / "codes.h5"}
        if kind == "pretrained":
            vocabulary = {name: row for row, name in enumerate(NAMES)}
            model = {"type": "BPE", "vocab": vocabulary, "merges": []}
            tokenizer = json.dumps({"version": "1.0", "model": model})
            (self.folder / "tokenizer.json").write_text(tokenizer)
            matrix = np.vstack([self.numbers(name, 1, 18) for name in NAMES])
            save_file({"wte": matrix}, self.folder / "model.safetensors")
            return {"model": str(self.folder), "leading_space": False}, {}
        if kind == "glyphs":
            monkeypatch.setattr(glyphs, "image", lambda name: self.numbers(name, 1, 18))
        return {}, {}

    def task(self, kind, held_out, validation):
        if kind == "stimuli":
            splits = {"train": KNOWN, "validation": VALIDATION, "test": HELD_OUT}
            rows = [
                f"{split},{a} {b},{int(a == b)}\n"
                for split, names in splits.items()
                for a in names[: None if split == "train" else 2 + self.version]
                for b in names
            ]
            path = self.folder / "list.csv"
            path.write_text("split,sequence,label\n" + "".join(rows), "utf-8")
            return {"kind": kind, "file": path}
        small = {name: SMALL[name] for name in SMALL.keys() & TASKS[kind].model_fields}
        splits = {"symbols": NAMES, "held_out": held_out, "validation_symbols": validation}
        return {"kind": kind, **small, **splits}


@pytest.mark.parametrize(("kind", "encoding", "settings"), CASES)
def test_changing_only_the_unseen_data_changes_no_training_input(
    tmp_path, monkeypatch, kind, encoding, settings
):
    reads = encoding in VARIANTS
    assert reads or registry.encoding(encoding).generated, (
        "an encoding that reads its vectors needs a place in VARIANTS and `World.encoding`"
    )

    def first(version, unseen, seed, *splits):
        world = World(tmp_path, version, unseen)
        source, files = world.encoding(encoding, monkeypatch)
        task, codes = world.task(kind, *splits), {"kind": encoding, **settings, **source}
        if kind == "digits" and encoding in ("cnn", "image-model"):
            task["images"] = "mine.npz"
        if not reads and version and kind != "stimuli":
            # Made-up codes have no data but the symbols' names, and the number of test examples.
            names = NAMES[:13] + list("vwxyz")
            task |= {"symbols": names, "held_out": splits[0] and names[13:]}
            task |= {"test_size": 48} if "test_size" in task else {}
        return datasets(task, codes, seed=seed, **files)[0]

    ways = [(HELD_OUT, VALIDATION), (HELD_OUT, None), (5, 5)]
    for seed, splits in enumerate(ways[: 3 if reads and kind != "stimuli" else 1]):
        before = first(0, (), seed, *splits)
        trained, *others = (set(before.symbols[split.rows]) for split in before.splits.values())
        after = first(1, set().union(*others) - trained, seed, *splits)
        np.testing.assert_equal(training_inputs(after), training_inputs(before))
        assert unseen_inputs(after) != unseen_inputs(before)


@pytest.mark.parametrize(
    "kind",  # `in-context` trains nothing
    [kind for kind, task in TASKS.items() if not task.default_encoding and kind != "in-context"],
)
def test_a_task_with_vectors_of_its_own_trains_on_the_same_whatever_is_tested(kind):
    before, after = {
        "hierarchical": ({}, {"test_size": 9, "validation_size": 9}),
        "sequential": ({}, {"held_out": 9, "validation_symbols": 9}),
        "vectors": (
            {"values": "continuous", "pairs": 400},
            {"values": "continuous", "pairs": 400, "distance": 3},
        ),
    }[kind]
    for seed in range(3):
        [one], [other] = (datasets({"kind": kind, **s}, seed=seed) for s in (before, after))
        np.testing.assert_equal(training_inputs(one), training_inputs(other))
        assert not np.array_equal(one.codebook, other.codebook)


@pytest.mark.parametrize("encoding", ["file", "cnn"])
def test_with_fit_on_all_the_unseen_data_does_shape_training(tmp_path, monkeypatch, encoding):
    inputs = []
    for version in range(2):
        world = World(tmp_path, version, HELD_OUT)
        source, files = world.encoding(encoding, monkeypatch)
        settings = FITTED if encoding == "file" else VARIANTS["cnn"][0]
        codes = {"kind": encoding, "fit_on": "all", **settings, **source}
        [dataset] = datasets(world.task("alphabet", HELD_OUT, None), codes, **files)
        inputs.append(training_inputs(dataset)[0])
    assert not np.allclose(*inputs)


def of_letters(tmp_path, vectors, rows=1, task=None, trials=1, **settings):
    symbols = np.repeat(list(string.ascii_uppercase), rows)
    np.savez(tmp_path / "v.npz", vectors=vectors, symbols=symbols)
    encoding = {"kind": "file", "file": tmp_path / "v.npz", **settings}
    return datasets({"kind": "alphabet", **(task or {})}, encoding, trials)


@pytest.mark.parametrize("kind", ["file", "adversarial"])
def test_symbols_with_one_vector_are_refused_unless_meant(tmp_path, kind):
    vectors = np.eye(26, 30)
    vectors[5] = np.where(vectors[0], 1 + 1e-12, -0.0)
    task = {"symbols": list(string.ascii_uppercase)}
    with pytest.raises(InputError, match=r"v\.npz: .*'A' and 'F'\..*allow_twins"):
        of_letters(tmp_path, vectors, task=task, kind=kind)
    of_letters(tmp_path, vectors, task=task, kind=kind, allow_twins=True)


def test_twins_that_a_transform_makes_are_refused(tmp_path):
    vectors = np.random.default_rng(0).normal(size=(26, 4))
    vectors[25] = 3 * vectors[0]
    of_letters(tmp_path, vectors)
    with pytest.raises(InputError, match=r"'A' and 'Z'\. The transforms"):
        of_letters(tmp_path, vectors, normalise=True)
    with pytest.raises(InputError, match=r"'Y' and 'Z'\. The transforms"):
        of_letters(tmp_path, np.diag(np.arange(1.0, 27)), components=24)


def test_twins_are_judged_by_symbol_and_only_in_the_trials_splits(tmp_path):
    vectors = np.random.default_rng(0).normal(size=(26, 20, 3))
    vectors[0], vectors[25, :2] = 1, 1  # all of A's rows are one vector, and two of Z's are too
    of_letters(tmp_path, vectors.reshape(-1, 3), 20)
    vectors[25, 2] = 1
    with pytest.raises(InputError, match="'A' and 'Z'"):
        of_letters(tmp_path, vectors.reshape(-1, 3), 20)
    [dataset] = of_letters(tmp_path, vectors.reshape(-1, 3), 20, {"train_symbols": 3})
    assert "A" not in dataset.symbols


def test_the_refusal_names_a_column_that_was_left_out(tmp_path):
    rows = "p,lips,0,1\nt,gums,0,1\nb,lips,1,1\nm,lips,1,0\ns,gums,0,0\n"
    (tmp_path / "v.csv").write_text(f"symbol,place,voiced,stop\n{rows}")
    with pytest.raises(InputError, match="'place'"):
        datasets({"kind": "alphabet"}, {"kind": "file", "file": tmp_path / "v.csv"})


@pytest.mark.parametrize("held_out", [None, 2])
def test_one_more_row_of_one_symbol_leaves_the_training_set_its_size(tmp_path, held_out):
    found = of_letters(tmp_path, np.eye(27), [1] * 25 + [2], {"held_out": held_out}, trials=30)
    assert {len(dataset.train) for dataset in found} == {72}


@pytest.mark.parametrize("rows", [1, 5, 9])
def test_a_test_of_exact_copies_is_called_easier(tmp_path, rows):
    found = of_letters(tmp_path, np.eye(120 + 2 * rows), [5] * 24 + [rows] * 2, trials=2)
    warning = easier_test(facts_of(found))
    assert "100% of test cases, and in 0% of training" in warning if rows == 1 else not warning


@pytest.mark.parametrize(
    ("dimension", "settings", "is_unlike"),
    [
        (300, {"centre": True, "components": 10}, True),
        (25, {"whiten": True}, True),
        (300, {"centre": True, "components": 10, "normalise": True}, False),
        (300, {"centre": True, "whiten": True}, False),
    ],
)
def test_a_fit_that_shrinks_or_stretches_the_held_out_is_said(
    tmp_path, dimension, settings, is_unlike
):
    vectors = np.random.default_rng(0).normal(size=(26, dimension))
    [dataset] = of_letters(tmp_path, vectors, **settings)
    lengths, is_new = np.linalg.norm(dataset.codebook, axis=1), np.isin(dataset.symbols, [*"YZ"])
    warning = unlike_lengths(facts_of([dataset]))
    ratio = lengths[is_new].mean() / lengths[~is_new].mean()
    assert f"are {ratio:.2g} times as long" in warning if is_unlike else not warning


@pytest.mark.parametrize(("fit_on", "rows"), [("known", 4), ("all", 6)])
def test_a_symbol_that_only_a_probe_has_is_transformed_but_not_fitted_on(tmp_path, fit_on, rows):
    vectors = np.random.default_rng(0).normal(size=(26, 3))
    probe = {"name": "p", "sequences": [["Z", "A"]], "label": 0}
    task = {"symbols": list("ABCDEF"), "probes": [probe]}
    [dataset] = of_letters(tmp_path, vectors, task=task, centre=True, fit_on=fit_on)
    expected = vectors[[25, 0]] - vectors[:rows].mean(axis=0)
    np.testing.assert_allclose(dataset.codebook[dataset.probes["p"].items[0]], expected)
