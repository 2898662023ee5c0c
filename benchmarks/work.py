"""What the benchmark runs, how much arithmetic that is, and how often the reproduction does it."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np

import cnn
from identity_effects.core.dataset import Codes, Dataset, Examples, join
from identity_effects.core.learner import Shape
from identity_effects.core.randomness import stream
from identity_effects.encodings import one_hot
from identity_effects.learners.common.kinds import make_learner
from identity_effects.readers.images import mnist
from identity_effects.readers.images.sets import ImageSet, read_images
from identity_effects.tasks import alphabet, digits, identity_rules
from identity_effects.tasks.common.symbols import LETTERS

Arrays = dict[str, np.ndarray]

CNN = "cnn"
CNN_EPOCHS = 100
CNN_FLOP = 60_000 * cnn.FLOP_PER_TRAIN_IMAGE + 10_000 * cnn.FLOP_PER_TEST_IMAGE
CNN_SLICE = 1536
"""Training images that are timed, with a sixth as many test images."""
LARGEST_TEST_LOSS = math.log(1e7)
"""Of one example, as in our trainer and in Keras, which keep probabilities above 1e-7."""
STACKS = ("feedforward", "lstm")
_PROBLEMS = 192
"""Of identity rules, for training and for the test: whole batches of 32 and of 96."""
_TRIALS = 40
_ENCODINGS = {"alphabet": 3, "digits": 4}


class Prepared(NamedTuple):
    """A contender that is ready for one cell."""

    train: Callable[[int], np.ndarray]
    """Trains for so many epochs from the given weights, and returns each epoch's test loss."""
    rate: Callable[[], np.ndarray] | None = None
    """The outputs that a checkpoint needs, on `checked(dataset)`."""
    least_epochs: int = 1
    """A timed run has a multiple of so many."""


@dataclass(frozen=True)
class Cell:
    task: str
    kind: str
    depth: int | None = None

    def __str__(self) -> str:
        return f"{self.task} {self.kind} {self.depth or ''}".strip()

    @property
    def learner(self) -> Any:
        return make_learner(self.kind, self.task, **{"depth": self.depth} if self.depth else {})

    @property
    def epochs_in_reproduction(self) -> int:
        return _ENCODINGS[self.task] * _TRIALS * self.learner.epochs if self.kind in STACKS else 0


CELLS = [
    *(Cell(task, kind, depth) for task in _ENCODINGS for kind in STACKS for depth in (1, 2, 3)),
    *(Cell("identity-rules", kind) for kind in ("transformer", "esbn", "corelnet", "relation-net")),
    Cell("alphabet", "siamese"),
]


def flop(learner: Any, dataset: Dataset) -> int:
    """One epoch's matrix products in the plain model, whatever a contender skips."""
    shape = Shape(*dataset.shape)
    forward = learner.cost(shape).multiply_adds
    inputs = shape.positions * shape.dimension
    if getattr(learner, "encoder", "none") == "random":  # frozen, so applied before training
        forward, on_input = forward - inputs * learner.encoder_units, 0
    else:  # the input needs no gradient
        on_input = inputs * learner.units * (4 if learner.kind == "lstm" else 1)
    return 2 * (len(dataset.train) * (3 * forward - on_input) + len(dataset.monitored) * forward)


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
    letters = one_hot.Settings().generator(LETTERS)
    if task == "alphabet":
        return alphabet.Settings().make_dataset(letters, 0, 0)
    if task == "identity-rules":
        settings = identity_rules.Settings(train_size=_PROBLEMS, test_size=_PROBLEMS, held_out=13)
        dataset = settings.make_dataset(letters, 0, 0)
        return replace(dataset, objective=settings.objective())
    from scipy.special import softmax

    from identity_effects.cnn.model import Model, initial_state

    some, rng = images(12_800, 512), np.random.default_rng(0)
    model = Model(initial_state(some.train_images.shape[1:], cnn.CLASSES, rng), cnn.RECIPE)
    model.train_epoch(some.train_images, some.train_labels.astype(np.int32), rng)
    codes = Codes(softmax(model.logits(some.test_images), axis=1), some.test_labels.astype(str))
    return digits.Settings().make_dataset(lambda _: codes, 0, 0)


def checked(dataset: Dataset) -> Examples:
    """The examples whose accuracy a trial measures at each checkpoint."""
    return join([dataset.train, dataset.tests["test"]])


def for_peers(learner: Any, dataset: Dataset, weights: Arrays) -> tuple[list[np.ndarray], Arrays]:
    """The data, already through any frozen encoder, and the weights that are trained.

    The data are the training inputs (examples, positions, dimension) and labels, the same for the
    test loss, and the inputs of a checkpoint.
    """
    weights = {name: array.astype(np.float32, order="C") for name, array in weights.items()}
    codes = dataset.codebook.astype(np.float32)
    if getattr(learner, "encoder", "none") == "random":
        codes = np.maximum(codes @ weights.pop("input_kernel"), 0)
    label = np.float32 if dataset.objective.name == "yes-no" else np.int64
    data = [
        array
        for examples in (dataset.train, dataset.monitored, checked(dataset))
        for array in (codes[examples.items], examples.labels.astype(label))
    ]
    return data[:-1], weights


def batches(learner: Any, dataset: Dataset) -> Iterator[np.ndarray]:
    """Each epoch's (steps, batch size) examples, in the order that our trainer takes them."""
    shuffler = stream(0, "batch order", 0)
    while True:
        yield shuffler.permutation(len(dataset.train)).reshape(-1, learner.batch_size)


def by_layer(weights: dict[str, Any], depth: int) -> list[list[Any]]:
    """A stack's weights in Keras's order, with the output layer last."""
    names = [
        [
            f"kernel_{layer}" if layer else "input_kernel",
            f"recurrent_kernel_{layer}",
            f"bias_{layer}",
        ]
        for layer in range(depth)
    ]
    return [
        [weights[name] for name in layer if name in weights]
        for layer in [*names, ["output_kernel", "output_bias"]]
    ]
