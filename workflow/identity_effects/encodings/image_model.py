"""The features that a frozen, pretrained image model gives a fixed pool of each class's images."""

from collections.abc import Callable, Iterator, Mapping
from typing import Any, ClassVar, Literal

import numpy as np
from PIL.Image import Image
from pydantic import Field

from identity_effects.cnn.jobs import CnnJobs
from identity_effects.core.dataset import DIGITS, Codes
from identity_effects.core.encoding import StoredCells, StudySettings
from identity_effects.core.prose import listed, swept
from identity_effects.core.task import ShownImages, Task
from identity_effects.encodings.common.prepared import Prepared
from identity_effects.encodings.common.read_vectors import with_details
from identity_effects.errors import InputError
from identity_effects.fingerprints.digests import digest, planned_digest
from identity_effects.readers.images.pools import read_pool
from identity_effects.readers.images.sets import extent, source_files
from identity_effects.readers.models.whole import WholeModel

_EXEMPLARS = 100
# The dimension, and an image's seconds on one core. Plans must not depend on what is downloaded.
_SIZES = {"facebook/dinov2-small": (384, 0.23), "microsoft/resnet-50": (2048, 0.23)}
_GUESSED_SIZE = 1024, 1.0
_START_UP_SECONDS = 8
_CLASS_TOKEN = ("vit", "deit")
"""Their pooled output passes through a layer that was never trained, and often was not saved."""


class Settings(Prepared, WholeModel):
    reads_images: ClassVar[bool] = True
    packages: ClassVar[tuple[str, ...]] = ("torch", "transformers", "pillow")
    kind: Literal["image-model"] = "image-model"
    """A frozen image model's features."""
    exemplars: int = Field(_EXEMPLARS, ge=4, le=100_000)
    """So many images of each class are embedded, and every trial draws from them."""

    @staticmethod
    def compute(arguments: Mapping[str, Any], threads: int) -> Codes:
        pool = read_pool(
            arguments["source"], arguments["split"], arguments["classes"], arguments["exemplars"]
        )
        model = WholeModel(
            model=arguments["model"], revision=arguments["revision"], folder=arguments.get("folder")
        )
        # One by one is as fast on a CPU, and no image's rounding depends on the others.
        vectors = np.array(list(map(_embedder(model, threads), pool.images)))
        if not np.isfinite(vectors).all():
            raise InputError(f"{model.model} gives NaN or infinity. Check its weights.")
        return Codes(vectors, pool.labels)

    def job_arguments(self, task: Task) -> dict[str, Any]:
        source, images = _shown(task).source, "mnist"
        if source:
            files = source_files(source)
            images = digest([(str(f.relative_to(source)), planned_digest(f)) for f in files])
        return {
            "model": self.model,
            "revision": self.revision,
            "images": images,
            "split": _shown(task).split,
            "classes": _classes(task),
            "exemplars": self.exemplars,
        }

    def job_resources(self, task: Task, study: StudySettings) -> dict[str, Any]:
        shown, fetch, mnist = _shown(task), self.fetch_job(), CnnJobs(study, []).mnist
        count = len(_classes(task) or DIGITS) * self.exemplars
        if shown.source and (sizes := extent(shown.source)):
            most = sizes[shown.split == "test"]
            count = min(count, most) if _classes(task) else most
        paths = {"source": shown.source, "folder": self.folder}
        return {
            "needs": (fetch,) if shown.source else (fetch, mnist),
            "inputs": {} if shown.source else {"source": mnist.name},
            "unkeyed": {"paths": {name: str(path) for name, path in paths.items() if path}},
            "user_files": (
                *fetch.user_files,
                *(source_files(shown.source) if shown.source else ()),
            ),
            "seconds": _START_UP_SECONDS + count * _SIZES.get(self.model, _GUESSED_SIZE)[1],
            "megabytes": 4000,
            "libraries": "torch",
            "activity": "embedding images",
        }

    def problem_with(self, task: Task) -> str | None:
        if not (shown := task.image_set()):
            return "`image-model` encodes images. Use it with the task `digits`."
        if shown.withheld:
            return "no class can be kept from a pretrained model. Remove `encoder_sees_held_out`."
        if self.exemplars < shown.per_class:
            return f"each class needs {shown.per_class} images. Raise the encoding's `exemplars`."
        return None

    def stand_in(self, task: Task, study: StudySettings) -> Codes:
        shown, labels = _shown(task), np.repeat(_classes(task) or DIGITS, self.exemplars)
        if shown.source:
            labels = read_pool(shown.source, shown.split, _classes(task), self.exemplars).labels
        shape = len(labels), self.planned_dimension(0)
        return Codes(np.random.default_rng(0).standard_normal(shape), labels)

    def planned_dimension(self, symbols: int) -> int:
        return self.components or _SIZES.get(self.model, _GUESSED_SIZE)[0]

    def label(self) -> str:
        pool = self.exemplars != _EXEMPLARS and f"{self.exemplars} exemplars"
        return with_details(self.model.rpartition("/")[2], self, pool)

    @staticmethod
    def describe(settings: Mapping[str, Any]) -> str:
        text, steps = WholeModel.cite(settings), with_details("", settings).strip(" ()")
        return f"the pooled features of {text}" + f", {steps}" * bool(steps)

    @staticmethod
    def describe_jobs(cells: StoredCells) -> Iterator[str]:
        sets = listed((cell["images"] or "MNIST" for cell in cells), "or")
        is_test = (cell["task"]["scenario"] == "jamais-vu" for cell in cells)
        splits = listed(("test" if flag else "training" for flag in is_test), "or")
        yield (
            "Each image model was frozen, and got RGB images through its published preprocessing. "
            f"All trials drew from one random pool of up to {_pool(cells)} {splits} images of each "
            f"class of {sets}"
        )

    @staticmethod
    def scope(cells: StoredCells, unit: str) -> str:
        return f", on one pool of up to {_pool(cells)} images a class"

    @staticmethod
    def caveats(cells: StoredCells) -> Iterator[str]:
        yield (
            "a pretrained image model may have seen the held-out classes, or these very images, so "
            "they are new only to the learner."
        )
        if any(cell["task"]["scenario"] == "deja-vu" for cell in cells):
            yield "for `image-model`, `deja-vu` only picks the training images. It trains nothing."


def _embedder(model: WholeModel, threads: int) -> Callable[[Image], np.ndarray]:
    config, processor = model.load("AutoConfig"), model.load("AutoImageProcessor", backend="pil")
    has_token = config.model_type in _CLASS_TOKEN
    network = model.load("AutoModel", **({"add_pooling_layer": False} if has_token else {}))
    import torch  # `load` has said what to install

    torch.set_num_threads(threads)

    @torch.inference_mode()
    def embed(image: Image) -> np.ndarray:
        with_text = "vision_config" in config.sub_configs  # such as CLIP
        run = network.get_image_features if with_text else network
        outputs = run(**processor(images=image, return_tensors="pt"))
        features = outputs["last_hidden_state"][:, 0] if has_token else outputs.get("pooler_output")
        if features is None:
            raise InputError(
                f"{model.model} gives no single vector for an image. Name a model with a pooled "
                "output, such as facebook/dinov2-small."
            )
        return features.flatten().numpy().copy()

    return embed


def _shown(task: Task) -> ShownImages:
    shown = task.image_set()
    assert shown
    return shown


def _classes(task: Task) -> list[str] | None:
    """Those that a trial or a probe can use, or None for all."""
    if not (named := set(task.named_symbols() or ())):
        return None
    named.update(*(probe.symbols for probe in task.probes or ()))
    return None if not _shown(task).source and named == set(DIGITS) else sorted(named)


def _pool(cells: StoredCells) -> str:
    return f"{swept(cell['encoding'] for cell in cells)['exemplars']:,}"
