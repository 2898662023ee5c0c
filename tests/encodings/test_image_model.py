import subprocess
import sys

import numpy as np
import pytest
from PIL import Image

from identity_effects.config.loading import load_config
from identity_effects.encodings.image_model import Settings
from identity_effects.errors import InputError
from identity_effects.planning.plan import make_plan
from identity_effects.readers.images.pools import read_pool

PINNED = {"kind": "image-model", "model": "any/model", "revision": "0" * 40}
LAYERS = {"hidden_size": 8, "num_hidden_layers": 1, "num_attention_heads": 2}
PATCHES = LAYERS | {"intermediate_size": 8, "image_size": 8, "patch_size": 4}


def as_arrays(path, images, labels):
    np.savez(path, x_train=images[::-1], y_train=labels, x_test=images, y_test=labels)
    return path


def as_pictures(folder, pictures, **options):
    for split in ("train", "test"):
        for name, picture in pictures.items():
            (folder / split / name).parent.mkdir(parents=True, exist_ok=True)
            picture.save(folder / split / name, **options)
    return folder


def pixels_of(source, classes=None, each=100, split="test"):
    return [np.asarray(image) for image in read_pool(source, split, classes, each).images]


@pytest.fixture
def numbered(tmp_path):
    """Image n is of class n % 4, and all its pixels are 5 n."""
    images = np.tile(5 * np.arange(40, dtype=np.uint8)[:, None, None], (1, 6, 6))
    return as_arrays(tmp_path / "numbered.npz", images, np.arange(40) % 4)


def test_a_pool_depends_on_no_other_class_and_is_part_of_a_larger_one(numbered):
    def numbers(*arguments):
        return [int(image[0, 0, 0]) // 5 for image in pixels_of(numbered, *arguments)]

    assert numbers(["2"], 3) == numbers(None, 5)[10:13] != [2, 6, 10]
    assert sorted(numbers()) == list(range(40))
    labels = read_pool(numbered, "test", None, 5).labels
    assert labels.tolist() == [str(n % 4) for n in numbers(None, 5)]
    assert {n % 4 for n in numbers(["0"], 5, "train")} == {3}
    with pytest.raises(InputError, match="has no test images of '7'"):
        numbers(["7"])


@pytest.mark.parametrize(("low", "high"), [(0, 1), (-1, 1), (0, 255), (0, 65535)])
def test_arrays_of_any_range_give_the_same_bytes(tmp_path, low, high):
    image = np.arange(256).reshape(16, 16)
    source = as_arrays(tmp_path / "a.npz", low + (high - low) * image[None] / 255, [0])
    np.testing.assert_array_equal(pixels_of(source), [np.dstack([image] * 3)])


def test_pictures_may_differ_in_size_and_mode_and_are_taken_as_a_viewer_shows_them(tmp_path):
    exif = Image.Exif()
    exif[0x0112] = 6  # turned by a quarter
    pictures = {
        "a/grey.png": Image.new("L", (3, 5), 40),
        "b/colour.png": Image.new("RGB", (7, 2), (1, 2, 3)),
        "c/clear.png": Image.new("RGBA", (4, 4), (0, 0, 0, 0)),
    }
    found = pixels_of(as_pictures(tmp_path, pictures, exif=exif))
    assert [image.shape for image in found] == [(3, 5, 3), (7, 2, 3), (4, 4, 3)]
    assert [image[0, 0].tolist() for image in found] == [[40] * 3, [1, 2, 3], [255] * 3]


def test_pictures_of_16_bits_are_scaled_and_not_clipped(tmp_path):
    deep = Image.fromarray(np.array([[0, 800, 4000]], np.uint16))
    [image] = pixels_of(as_pictures(tmp_path / "deep", {"a/1.png": deep}))
    assert image[0, :, 0].tolist() == [0, 51, 255]
    mixed = as_pictures(tmp_path / "mixed", {"a/1.png": Image.new("L", (3, 1)), "b/1.png": deep})
    with pytest.raises(InputError, match="Save all alike"):
        pixels_of(mixed)


def saved_model(folder, kind):
    """The library's own features of a batch, by a tiny random model that is saved in the folder."""
    library = pytest.importorskip("transformers")
    library.set_seed(0)
    if kind == "resnet":
        config = library.ResNetConfig(embedding_size=4, hidden_sizes=[8], depths=[1])
        model = library.ResNetForImageClassification(config)
        model.classifier[1].register_forward_pre_hook(lambda _, inputs: seen.append(inputs[0]))
    elif kind == "vit":
        model = library.ViTForImageClassification(library.ViTConfig(**PATCHES))
        model.classifier.register_forward_pre_hook(lambda _, inputs: seen.append(inputs[0]))
    elif kind == "dinov2":
        model = library.Dinov2Model(library.Dinov2Config(**PATCHES, hidden_dropout_prob=0.5))
        model.register_forward_hook(lambda _, __, outputs: seen.append(outputs.pooler_output))
    elif kind == "clip":
        text = LAYERS | {"intermediate_size": 8, "vocab_size": 4}
        model = library.CLIPModel(library.CLIPConfig(text_config=text, vision_config=PATCHES))
        model.visual_projection.register_forward_hook(lambda _, __, outputs: seen.append(outputs))
    else:
        model = library.ViTMAEModel(library.ViTMAEConfig(**PATCHES))
    processor = library.ViTImageProcessorPil(size={"height": 8, "width": 8}, image_mean=0.3)
    model.eval().save_pretrained(folder)
    processor.save_pretrained(folder)
    seen = []

    def features(images):
        run = model.get_image_features if kind == "clip" else model
        run(**processor(images=images, return_tensors="pt"))
        return seen.pop().detach().numpy()

    return features


def embedding_jobs(**experiments):
    plan = make_plan(load_config(values={"papers": False, "experiments": experiments}))
    return [job for job in plan.jobs.values() if job.rule == "prepare_encoding"]


def computed(model, images):
    task = {"kind": "digits", "images": str(images), "images_per_class": 2}
    [job] = embedding_jobs(a={"task": task, "encoding": {"kind": "image-model", "model": model}})
    paths = {name: type(images)(path) for name, path in job.unkeyed["paths"].items()}
    return Settings.compute(job.settings["arguments"] | paths, 1)


@pytest.mark.integration
@pytest.mark.parametrize("kind", ["dinov2", "resnet", "vit", "clip"])
def test_the_codes_are_those_of_the_librarys_forward_pass(tmp_path, kind):
    features = saved_model(tmp_path / "model", kind)
    images = np.random.default_rng(0).integers(256, size=(5, 9, 12, 3), dtype=np.uint8)
    codes = computed(str(tmp_path / "model"), as_arrays(tmp_path / "a.npz", images, range(5)))
    assert codes.symbols.tolist() == list("01234")
    expected = features(list(map(Image.fromarray, images)))
    np.testing.assert_allclose(codes.vectors, expected, atol=1e-5)


@pytest.mark.integration
def test_a_model_without_a_pooled_output_is_refused(tmp_path, numbered):
    saved_model(tmp_path / "model", "mae")
    with pytest.raises(InputError, match="gives no single vector for an image"):
        computed(str(tmp_path / "model"), numbered)


def test_only_the_model_and_the_images_decide_what_is_embedded(numbered):
    def keys(task=(), encoding=(), **entry):
        entry |= {"task": {"kind": "digits", **dict(task)}, "encoding": PINNED | dict(encoding)}
        return {job.key for job in embedding_jobs(a=entry)}

    [first] = keys()
    same = {"images_per_class": [3, 20], "held_out": ["0", "1"], "symbols": list("9876543210")}
    assert keys(same, {"centre": [True, False]}, trials=99, seed=3, learner="cosine") == {first}
    others = [
        keys({"scenario": "deja-vu"}),
        keys({"symbols": list("01289")}),
        keys(encoding={"revision": "1" * 40}),
        keys(encoding={"exemplars": 20}),
        keys({"images": str(numbered)}),
    ]
    assert len({first}.union(*others)) == 6


@pytest.mark.parametrize(
    ("task", "message"),
    [
        ("alphabet", "Use it with the task `digits`"),
        ({"kind": "digits", "symbols": list("01289"), "images_per_class": 99}, "needs 101 images"),
        (
            {"kind": "digits", "held_out": ["8", "9"], "encoder_sees_held_out": False},
            "no class can be kept from a pretrained model",
        ),
    ],
)
def test_a_task_that_it_cannot_serve_is_refused(task, message):
    with pytest.raises(InputError, match=message):
        embedding_jobs(a={"task": task, "encoding": PINNED})


def test_the_methods_and_findings_say_what_was_embedded_and_what_may_have_been_seen():
    encoding = Settings(**PINNED, exemplars=30, centre=True).model_dump()
    cells = [{"encoding": encoding, "task": {"scenario": "deja-vu"}, "images": None}]
    assert Settings.describe(encoding).endswith("any/model (revision 0000000), centred")
    assert "up to 30 training images of each class of MNIST" in next(Settings.describe_jobs(cells))
    seen, picked = Settings.caveats(cells)
    assert "may have seen" in seen and "only picks the training images" in picked


def test_the_study_is_planned_without_the_hub_pytorch_or_a_cnn():
    code = """
import sys
sys.modules.update(dict.fromkeys(["torch", "transformers", "huggingface_hub", "tensorflow"]))
from identity_effects.config.loading import load_config
from identity_effects.planning.plan import make_plan
rules = [rule for rule, _ in make_plan(load_config(values={"papers": ["image_models"]})).jobs]
assert rules.count("prepare_encoding") == 2 and "train_cnn" not in rules
"""
    subprocess.run([sys.executable, "-c", code], check=True)
