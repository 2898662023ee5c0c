"""What the benchmark runs, how much arithmetic that is, and how often the reproduction does it."""

from collections.abc import Callable
from dataclasses import dataclass
from types import ModuleType
from typing import Any

import numpy as np

import cnn
from identity_effects.encodings import one_hot
from identity_effects.files.images import mnist
from identity_effects.files.images.sets import ImageSet, read_images
from identity_effects.learners.common.kinds import make_learner
from identity_effects.learners.settings import Learner
from identity_effects.tasks import alphabet, digits
from identity_effects.tasks.common.dataset import Codes, Dataset

Arrays = dict[str, np.ndarray]
Train = Callable[[int], np.ndarray]
"""Trains for so many epochs from the given weights, and returns each epoch's test loss."""

EPOCHS_PER_SCAN = 20
"""Every timed run is a multiple of this, so that JAX compiles one length only."""
CNN = "cnn"
CNN_EPOCHS = 100
CNN_FLOP = 60_000 * cnn.FLOP_PER_TRAIN_IMAGE + 10_000 * cnn.FLOP_PER_TEST_IMAGE
CNN_SLICE = 3072
"""Training images that are timed, with a sixth as many test images."""
_TRIALS = 40
_ENCODINGS = {"alphabet": 3, "digits": 4}


@dataclass(frozen=True)
class Cell:
    task: str
    kind: str
    depth: int

    def __str__(self) -> str:
        return f"{self.task} {self.kind} {self.depth}"

    @property
    def learner(self) -> Learner:
        return Learner(**make_learner(self.kind, self.task, depth=self.depth).model_dump())

    @property
    def epochs_in_reproduction(self) -> int:
        return _ENCODINGS[self.task] * _TRIALS * self.learner.epochs

    def flop(self, dataset: Dataset) -> int:
        """One epoch's matrix products in the plain model, whatever a contender skips."""
        units, dimension = self.learner.units, dataset.codebook.shape[1]
        if self.kind == "lstm":  # two steps, of which the second has a recurrent product
            first = 2 * dimension * 4 * units
            rest = (3 * self.depth - 2) * units * 4 * units + units
        else:
            first, rest = 2 * dimension * units, (self.depth - 1) * units**2 + units
        training = len(dataset.train) * (2 * first + 3 * rest)  # the input needs no gradient
        return 2 * (training + len(dataset.monitored) * (first + rest))


CELLS = [
    Cell(task, kind, depth)
    for task in _ENCODINGS
    for kind in ("feedforward", "lstm")
    for depth in (1, 2, 3)
]


def images(train: int, test: int) -> ImageSet:
    """The first images of MNIST."""
    whole = read_images(mnist.fetch())
    return ImageSet(
        whole.train_images[:train],
        whole.train_labels[:train],
        whole.test_images[:test],
        whole.test_labels[:test],
    )


def make_dataset(task: str) -> Dataset:
    """Trial 0. Our speed depends on the data, so digits are encoded by a briefly trained CNN."""
    if task == "alphabet":
        encode = one_hot.encoder(_defaults(one_hot), list("ABCDEFGHIJKLMNOPQRSTUVWXYZ"))
        return alphabet.make_dataset(_defaults(alphabet), encode, 0, 0)
    from scipy.special import softmax

    from identity_effects.cnn.model import Model, initial_state

    some, rng = images(12_800, 512), np.random.default_rng(0)
    model = Model(initial_state(some.train_images.shape[1:], cnn.CLASSES, rng), cnn.RECIPE)
    model.train_epoch(some.train_images, some.train_labels.astype(np.int32), rng)
    codes = Codes(softmax(model.logits(some.test_images), axis=1), some.test_labels)
    return digits.make_dataset(_defaults(digits), lambda _: codes, 0, 0)


def _defaults(module: ModuleType) -> Any:
    return module.Settings()


def as_arrays(dataset: Dataset) -> list[np.ndarray]:
    """Training inputs (examples, 2, dimension) and labels, then the same for the test loss."""
    return [
        array.astype(np.float32)
        for examples in (dataset.train, dataset.monitored)
        for array in (dataset.codebook[examples.items], examples.labels)
    ]


def by_layer(weights: Arrays, depth: int) -> list[list[np.ndarray]]:
    """Each layer's float32 weights in Keras's order, with the output layer last."""
    names = [
        [
            f"kernel_{layer}" if layer else "input_kernel",
            f"recurrent_kernel_{layer}",
            f"bias_{layer}",
        ]
        for layer in range(depth)
    ]
    return [
        [weights[name].astype(np.float32, order="C") for name in layer if name in weights]
        for layer in [*names, ["output_kernel", "output_bias"]]
    ]
