"""How a network is trained: by default in TensorFlow, which is imported only then."""

import math
from abc import abstractmethod
from collections.abc import Collection, Mapping
from typing import Annotated, Any, ClassVar, Literal, Self

import numpy as np
from pydantic import Field, PositiveInt, model_validator

from identity_effects.core.dataset import Dataset
from identity_effects.core.learner import Learner, OnlyWith, Shape, Workload
from identity_effects.core.task import Task
from identity_effects.core.trial import Fitted
from identity_effects.training.devices import start_on_cpu
from identity_effects.training.network import Network
from identity_effects.training.runtime import start_tensorflow

NO_GRADIENT = (
    "the gradient is not finite at the first step, whatever the learning rate. The usual cause is "
    "a square root, norm, logarithm or division that meets 0, as the distance of an equal pair "
    "does; add a small number, as in sqrt(x + 1e-7)"
)
_WITH_ADAM = OnlyWith("optimizer", ("adam", "adamw"))
_MOST_UNWEIGHTED = 2  # the first paper's ratio of unequal to equal examples
_LARGEST_BATCH = 256
_FEWEST_EPOCHS = 100


class TrainingSettings(Learner):
    """Of any network. What has no default here gets one from its kind's `defaults`."""

    libraries: ClassVar[Literal["training", "torch", "reports"]] = "training"
    fewest_steps: ClassVar[int] = 1
    """Its default `epochs` are raised until they make so many."""

    optimizer: Literal["sgd", "adam", "adamw"]
    """All follow Keras's update rules."""
    learning_rate: float = Field(gt=0)
    """The step size."""
    beta_1: Annotated[float, _WITH_ADAM] = Field(0.9, ge=0, lt=1)
    """Adam's decay of the first moment."""
    beta_2: Annotated[float, _WITH_ADAM] = Field(0.999, ge=0, lt=1)
    """Adam's decay of the second moment. 1 would zero the bias correction, and so every step."""
    epsilon: Annotated[float, _WITH_ADAM] = Field(1e-7, gt=0)
    """Adam's guard against division by zero."""
    weight_decay: Annotated[float, OnlyWith("optimizer", ("adamw",))] = Field(0.004, ge=0)
    """Each step of AdamW shrinks every weight and bias by this share, times the learning rate."""
    loss: Literal["cross-entropy", "squared-error", "double-softmax"] = "cross-entropy"
    """What training minimises in a task of yes or no: the rating's cross-entropy or squared error,
    or the cross-entropy after a second softmax. Held-out losses stay cross-entropies."""
    penalty: Literal["none", "l1", "l2"] = "none"
    """On every weight matrix, not on biases: the sum of absolute values, or of squares."""
    penalty_strength: Annotated[float, OnlyWith("penalty", ("l1", "l2"))] = Field(0.001, ge=0)
    """The factor of the penalty in the loss."""
    class_weights: Literal["none", "balanced"] | Annotated[float, Field(gt=0)] = "none"
    """`balanced` gives every class the same total weight in the training loss. A number is the
    weight of a well-formed example, against 1 for an ill-formed one. If left out, it is `balanced`
    where one of yes and no has over twice the training examples of the other."""
    epochs: int = Field(ge=1, le=1_000_000)
    """Passes over the training set. If left out: the kind's default, or more where that makes too
    few steps."""
    batch_size: Annotated[int, Field(ge=1)] | Literal["full"]
    """Examples per step, reshuffled every epoch, or `full`. A default of `full` becomes 256 for a
    larger training set, except where a paper defines it."""
    steps_per_epoch: int | None = Field(None, ge=1, le=10_000)
    """An epoch is so many batches, each drawn afresh with replacement, and no longer a pass."""
    first_examples: int | None = Field(None, ge=1)
    """A growing training set: the first epoch passes over only so many examples."""
    added_examples: int | None = Field(None, ge=1)
    """Each further epoch passes over the examples so far and so many more, until none is left."""
    checkpoints: tuple[PositiveInt, ...] | PositiveInt | None = None
    """The epochs after which accuracy is taken, besides the last: a list, or n for every n-th. If
    left out, 1, 2, 3, 5, 7, 10, 15, 20, 30 and so on."""
    early_stopping: bool = False
    """Keep the weights of the checkpoint with the lowest validation loss, not the last ones."""

    @model_validator(mode="after")
    def _one_schedule(self) -> Self:
        if bool(self.first_examples) != bool(self.added_examples):
            raise ValueError("a growing training set needs `first_examples` and `added_examples`")
        if self.steps_per_epoch and (self.first_examples or self.batch_size == "full"):
            raise ValueError(
                "`steps_per_epoch` draws batches from the whole training set. Give a number as "
                "`batch_size`, and no `first_examples`"
            )
        return self

    @abstractmethod
    def build(self, shape: Shape) -> Network: ...

    def network_for(self, dataset: Dataset) -> Network:
        network = self.build(Shape(*dataset.shape))
        return network.at_every_step() if dataset.objective.at_every_step else network

    @property
    def dropout_rate(self) -> float:
        """That of the masks which the loop hands to the network."""
        return 0.0

    def start(self, threads: int) -> None:
        start_on_cpu(threads)

    def fit(self, dataset: Dataset, seed: int, trial: int) -> Fitted:
        start_tensorflow()
        from identity_effects.training.fitting import fit_network

        return fit_network(self, dataset, seed, trial)

    def weight_measures(self, weights: Mapping[str, np.ndarray], data: Dataset) -> dict[str, float]:
        """Those that need the trained weights, which are seldom kept."""
        return {}

    def restore(
        self, weights: Mapping[str, np.ndarray], dataset: Dataset, seed: int, trial: int
    ) -> Fitted:
        start_tensorflow()
        from identity_effects.training.fitting import FittedNetwork

        return FittedNetwork(self, dict(weights))

    @classmethod
    def describe_software(cls, versions: Mapping[str, str]) -> str:
        return f"Networks were trained in single precision with TensorFlow {versions['tensorflow']}"

    def suited_to(self, task: Task, written: Collection[str]) -> Self:
        suited = self.suited_schedule(task, written)
        if task.imbalance() > _MOST_UNWEIGHTED:
            suited["class_weights"] = "balanced"
        return self.model_copy(update={name: suited[name] for name in suited.keys() - set(written)})

    def suited_schedule(self, task: Task, written: Collection[str]) -> dict[str, Any]:
        """Enough steps for a small training set, and affordable ones for a large set.

        Each kind's `fewest_steps` is at least twice the steps from which two trials stayed above
        99% on their training set, in `alphabet` and `templates` with 5 and 32 Gaussian symbols, and
        no fewer than its authors'. The exception is `esbn` on `alphabet`, whose encoder holds it
        near 98%, after 4,000 steps as after 1,000.
        """
        examples, size, epochs = task.size()[0], self.batch_size, self.epochs
        if size == "full" and examples > _LARGEST_BATCH and "batch_size" not in written:
            size, epochs = _LARGEST_BATCH, min(epochs, _FEWEST_EPOCHS)
        steps = self.model_copy(update={"batch_size": size})._epoch_steps(examples)
        return {"batch_size": size, "epochs": max(epochs, math.ceil(self.fewest_steps / steps))}

    def _epoch_steps(self, examples: int) -> int:
        size = examples if self.batch_size == "full" else self.batch_size
        return self.steps_per_epoch or math.ceil(examples / size)

    def _growing_sizes(self, examples: int) -> range:
        """Of the epochs that pass over only a part of the training set."""
        sizes = range(self.first_examples or examples, examples, self.added_examples or 1)
        return sizes[: self.epochs]

    def steps(self, examples: int) -> int:
        growing = self._growing_sizes(examples)
        whole = (self.epochs - len(growing)) * self._epoch_steps(examples)
        return sum(map(self._epoch_steps, growing)) + whole

    def examples_shown(self, examples: int) -> int:
        if self.steps_per_epoch:
            return self.epochs * self.steps_per_epoch * int(self.batch_size)
        growing = self._growing_sizes(examples)
        return sum(growing) + (self.epochs - len(growing)) * examples

    def workload(self, shape: Shape, examples: int, symbols: int) -> Workload:
        size = examples if self.batch_size == "full" else self.batch_size
        return Workload(
            self.epochs,
            self.examples_shown(examples) // self.epochs,
            size if self.steps_per_epoch else min(size, examples),
            has_moments=self.optimizer != "sgd",
        )

    def stops_early(self) -> bool:
        return self.early_stopping

    def limited_to(self, epochs: int) -> Self | None:
        return self.model_copy(update={"epochs": epochs}) if self.epochs >= epochs else None

    def needs_yes_or_no(self) -> list[str]:
        settings = {
            f"`loss: {self.loss}`": self.loss != "cross-entropy",
            "a number as `class_weights`": not isinstance(self.class_weights, str),
        }
        return [setting for setting, is_used in settings.items() if is_used]

    def refuse_shape(self, shape: Shape) -> None:
        self.build(shape)

    def keras_model(self, dataset: Dataset, weights: Mapping[str, np.ndarray]) -> Any:
        from identity_effects.training.keras_export import as_keras_model

        return as_keras_model(self, dataset, weights)
