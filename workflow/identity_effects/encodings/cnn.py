"""The softmax outputs of the image classifier after some epochs."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cache, lru_cache
from itertools import starmap
from pathlib import Path
from typing import Any, ClassVar, Literal

import numpy as np
from pydantic import Field, field_validator

from identity_effects.cnn.jobs import STORED_FILES, CnnJobs, Run
from identity_effects.cnn.limits import check_size
from identity_effects.cnn.recipe import Recipe, select
from identity_effects.core.dataset import DIGITS, Codes, Encode, Roles
from identity_effects.core.encoding import Encoding, StoredCells, StudySettings, Supply, Use
from identity_effects.core.progress import say_once
from identity_effects.core.prose import listed, swept
from identity_effects.core.randomness import seed_of_run
from identity_effects.core.task import ShownImages, Task
from identity_effects.encodings.common import probabilities
from identity_effects.encodings.common.probabilities import COLDEST, HOTTEST, Probabilities
from identity_effects.errors import InputError
from identity_effects.readers.images.sets import TRAINING, read_images
from identity_effects.store import storage

_SCENARIOS = {"jamais-vu": "test", "deja-vu": "training"}
_MNIST_SHAPE = (28, 28, 1)


class Settings(Probabilities, Encoding):
    reads_images: ClassVar[bool] = True
    needs_jobs: ClassVar[bool] = True
    kind: Literal["cnn"] = "cnn"
    epoch: int = Field(ge=1, le=10_000)
    """The snapshot; `cnn-12` is short for `{kind: cnn, epoch: 12}`."""
    run: int = Field(1, ge=1, le=1000)
    """Which of several independently trained CNNs. Each run after the first makes a seed from
    `seed` and its number, for the CNN and for its trials, so pair cells only within a run."""
    temperature: float | str = Field(1.0, union_mode="left_to_right")  # type: ignore[assignment]
    """p^(1/T), renormalised. `cnn-N` stands for the T that gives the mean entropy of the same
    CNN after epoch N."""
    fit_on: Literal["known", "all"] = "known"
    """`known` takes those entropies without a trial's held-out and validation classes."""

    @field_validator("temperature")
    @classmethod
    def _number_or_snapshot(cls, value: float | str) -> float | str:
        is_snapshot = re.fullmatch(r"cnn-([1-9]\d{0,3}|10000)", str(value))
        if not is_snapshot and (isinstance(value, str) or not COLDEST <= value <= HOTTEST):
            raise ValueError(
                f"should be a number from {COLDEST:g} to {HOTTEST:g}, or a snapshot such as cnn-1."
            )
        return value

    def label(self) -> str:
        """Without the run, which is a column of its own."""
        return _with_changes(f"cnn-{self.epoch}", self)

    @staticmethod
    def describe(settings: Mapping[str, Any]) -> str:
        outputs = f"a convolutional network's softmax outputs after epoch {settings['epoch']}"
        return _with_changes(outputs, settings)

    def encoder(self, symbols: Sequence[str] | None, files: Mapping[str, Path]) -> Encode:
        softmax = files["softmax"]
        stored = storage.load(softmax, "encodings")
        _refuse_twin_images(stored.settings.get("twins", {}), symbols)
        vectors, labels = stored.arrays["vectors"].astype(np.float64), stored.arrays["symbols"]
        wanted = slice(None) if symbols is None else np.isin(labels, symbols)
        codes = Codes(vectors[wanted], labels[wanted])

        @lru_cache(maxsize=1)
        def tempered(unseen: frozenset[str]) -> np.ndarray:
            if isinstance(heat := self.temperature, str):
                target = (
                    storage.load(files["matched"], "encodings").arrays["vectors"].astype(np.float64)
                )
                known = ~np.isin(labels, list(unseen))
                entropy = probabilities.mean_entropy(target[known])
                heat = probabilities.temperature_for(vectors[known], entropy, softmax)
                say_once(f"{softmax}: temperature {heat:.4g} gives {entropy:.4g} nats.")
            return probabilities.at_temperature(vectors, heat, softmax)[wanted]

        def for_trial(roles: Roles) -> np.ndarray:
            warm = tempered(roles.unseen if self.fit_on == "known" else frozenset())
            if not self.hide_held_out:
                return warm
            coordinates = {name: place for place, name in enumerate(stored.settings["classes"])}
            return probabilities.hidden(replace(codes, vectors=warm), coordinates, roles.unseen)

        return lambda _: replace(codes, for_trial=for_trial)

    @classmethod
    def from_suffix(cls, suffix: str) -> dict[str, Any] | None:
        return {"epoch": suffix} if suffix.isdecimal() else None

    def problem_with(self, task: Task) -> str | None:
        if not (shown := task.image_set()):
            return "`cnn-N` encodes images. Use it with the task `digits`."
        if self.hide_held_out and shown.withheld:
            return "a CNN that never saw a class has no output to hide. Leave `hide_held_out` out."
        return None

    @classmethod
    def plan_jobs(cls, uses: Sequence[Use], study: StudySettings) -> dict[Use, Supply]:
        wanted = {use: _snapshots(*use) for use in uses}
        jobs = CnnJobs(study, [pair for pairs in wanted.values() for pair in pairs])
        supplies = {}
        for use, pairs in wanted.items():
            split = ("train", "test").index(_shown(use.task).split)
            files = {
                name: (job, job.outputs[split])
                for name, job in zip(
                    ("softmax", "matched"), starmap(jobs.softmax, pairs), strict=False
                )
            }
            run = jobs.snapshots[pairs[0]].settings
            supplies[use] = Supply(files, run, run["recipe"])
        return supplies

    @staticmethod
    def job_files() -> dict[str, list[str]]:
        return STORED_FILES

    def stand_in(self, task: Task, study: StudySettings) -> Codes:
        shown = _shown(task)
        labels, twins = _classes(shown, study["cnn"])
        try:
            _refuse_twin_images(twins, task.named_symbols())
        except InputError as error:
            raise InputError(f"{shown.source}: {error}") from None
        outputs = len({*labels} - {*shown.withheld})
        return Codes(np.random.default_rng(0).dirichlet(np.ones(outputs), len(labels)), labels)

    def planned_dimension(self, symbols: int) -> int:
        return symbols

    def trial_seed(self, seed: int) -> int:
        return seed_of_run(seed, self.run)

    def separate_levels(self) -> dict[str, Any]:
        """So that claims can pair on the run."""
        return {"run": self.run}

    @staticmethod
    def describe_jobs(cells: StoredCells) -> Iterator[str]:
        recipe = swept(cell["encoder"] for cell in cells)
        first = recipe["train_images"]
        yield (
            "The convolutional network had two 3 × 3 convolutions of 32 and 64 filters, max "
            "pooling, a dense layer of 128 units and dropout. It learned the classes of "
            f"{f'the first {first:,}' if first else 'the'} training images with Adadelta (learning "
            f"rate {recipe['learning_rate']:g}, ρ = {recipe['rho']:g}) in batches of "
            f"{recipe['batch_size']}"
        )
        task = swept(cell["task"] | {"images": cell["images"]} for cell in cells)
        sets = listed((name or "MNIST" for name in task["images"]), "or")
        parts = listed((_SCENARIOS[name] for name in task["scenario"]), "or")
        saw = listed(("saw" if saw else "never saw" for saw in task["encoder_sees_held_out"]), "or")
        yield f"The pairs were made of {parts} images of {sets}, and it {saw} the held-out classes"
        runs = {cell["encoding"].get("run", 1) for cell in cells}
        if runs != {1}:
            yield (
                f"Each of its runs ({listed(map(str, sorted(runs)))}) was trained independently, "
                "and had trials of its own, from a seed that the run's number decides"
            )

    @staticmethod
    def scope(cells: StoredCells, unit: str) -> str:
        runs = len({cell["encoding"].get("run", 1) for cell in cells})
        over = "over" if unit == "run" else "on these"
        return f", {over} {runs} CNNs" if runs > 1 else ", on a single CNN"

    @staticmethod
    def caveats(cells: StoredCells) -> Iterator[str]:
        if any(cell["task"]["encoder_sees_held_out"] for cell in cells):
            yield (
                "with `encoder_sees_held_out: true`, the CNN was trained on the held-out classes, "
                "so they are new only to the learner."
            )


def _shown(task: Task) -> ShownImages:
    shown = task.image_set()
    assert shown
    return shown


def _snapshots(task: Task, encoding: Encoding) -> list[tuple[Run, int]]:
    """Those that a use reads: its own, and any whose entropy it takes."""
    assert isinstance(encoding, Settings)
    shown, heat = _shown(task), encoding.temperature
    matched = [int(heat.removeprefix("cnn-"))] if isinstance(heat, str) else []
    run = Run(shown.source, shown.withheld, encoding.run)
    return [(run, epoch) for epoch in (encoding.epoch, *matched)]


@cache
def _classes(shown: ShownImages, recipe: Recipe) -> tuple[np.ndarray, dict[str, str]]:
    """The labels of the images and their twin classes, if the CNN takes the images."""
    if not shown.source:
        check_size(_MNIST_SHAPE, recipe.batch_size, "MNIST")
        return np.array(DIGITS * shown.per_class), {}
    images = select(read_images(shown.source), recipe)
    check_size(images.train_images.shape[1:], recipe.batch_size, str(shown.source))
    labels = images.train_labels if shown.split == "train" else images.test_labels
    return labels, images.twin_classes(shown.split)


def _refuse_twin_images(twins: Mapping[str, str], symbols: Sequence[str] | None) -> None:
    """`twins` is an image set's `twin_classes`."""
    for name, other in twins.items():
        if symbols and not {name, other} <= {*symbols, TRAINING}:
            continue
        if other == TRAINING:
            raise InputError(
                f"over a tenth of the test images of class {name!r} are training images too. Give "
                "new ones, or set `scenario: deja-vu` to pair the training images."
            )
        raise InputError(
            f"over a tenth of the images of class {name!r} are in class {other!r} too. Keep each "
            "image in one class, or leave a class out of `symbols`."
        )


def _with_changes(text: str, settings: Settings | Mapping[str, Any]) -> str:
    fit = ["fitted on all classes"] * (dict(settings).get("fit_on") == "all")
    changes = ", ".join(probabilities.changes(settings) + fit)
    return f"{text} ({changes})" if changes else text
