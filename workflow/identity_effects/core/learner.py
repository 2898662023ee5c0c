"""What a learner is: its settings, how it is fitted, and what it tells the planner and reports."""

from abc import ABC, abstractmethod
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from typing import Any, ClassVar, Literal, NamedTuple, Self

import numpy as np

from identity_effects.core.dataset import Dataset
from identity_effects.core.jobs import Job
from identity_effects.core.prose import Swept
from identity_effects.core.settings import SettingsGroup
from identity_effects.core.task import Task
from identity_effects.core.trial import Fitted
from identity_effects.errors import InputError


class Shape(NamedTuple):
    positions: int
    dimension: int
    outputs: int = 1
    """One for yes or no, k for a choice among k, and the dimension for the next item."""


class Cost(NamedTuple):
    """Rough, for time limits and memory requests."""

    weights: int
    multiply_adds: int
    """Of one example's forward pass."""
    activations: int
    """The numbers that one example keeps for the backward pass."""
    operations_per_second: float = 2.5e10


class Workload(NamedTuple):
    """Of one trial, for the same purpose."""

    epochs: int
    examples_per_epoch: int
    batch_size: int
    has_moments: bool = False
    """Whether the optimizer keeps running averages of the gradients."""
    step_seconds: float | None = None
    """Where a step takes another time than its `Cost` suggests."""


class InputLayer(NamedTuple):
    """The one weight matrix, "input_kernel", through which a network sees its input."""

    per_position: bool
    """Whether each position meets the same matrix, or the whole string meets it once."""
    gaussian_std: float | None
    """None if its entries start from another distribution that is symmetric about 0."""


@dataclass(frozen=True)
class OnlyWith:
    """Marks a setting that has an effect only where another takes one of these values."""

    setting: str
    values: tuple[object, ...]
    implied: bool = False
    """Whether giving the marked setting makes the first value the other's default."""


class Learner(SettingsGroup, ABC):
    """The class `Settings` of a module in `learners/`. Only `kind` and `fit` have no default."""

    libraries: ClassVar[Literal["training", "torch", "reports"]] = "reports"
    """Those that are imported before its jobs start. Only "training" has TensorFlow."""
    packages: ClassVar[tuple[str, ...]] = ()
    """The optional ones that it is fitted with. Their versions are stored with its trials."""

    kind: str

    @abstractmethod
    def fit(self, dataset: Dataset, seed: int, trial: int) -> Fitted:
        """It depends on the seed and the trial's number, and not on which others are fitted."""

    def restore(
        self, weights: Mapping[str, np.ndarray], dataset: Dataset, seed: int, trial: int
    ) -> Fitted:
        """From what `keep` stored. Fitting again from the seed takes the place of a pickle."""
        return self.fit(dataset, seed, trial)

    def start(self, threads: int) -> None:
        """Set a job's process up. It is called before each series of trials."""

    def confirm_reads(self, keyed: Collection[str]) -> None:
        """Refuse a trial that has read a file which its key lacks."""

    @classmethod
    def from_stored(cls, values: Mapping[str, Any]) -> Self:
        """Among the values may be some that this kind lacks."""
        return cls(**{name: values[name] for name in cls.model_fields if name in values})

    @classmethod
    def condition_of(cls, name: str) -> OnlyWith | None:
        marks = cls.model_fields[name].metadata
        return next((mark for mark in marks if isinstance(mark, OnlyWith)), None)

    def applies(self, name: str) -> bool:
        if name not in type(self).model_fields:
            return False
        condition = self.condition_of(name)
        return condition is None or getattr(self, condition.setting) in condition.values

    def takes_any_length(self) -> bool:
        """Whether it reads sequences of different lengths, and the padding changes no output."""
        return False

    def answers_each_step(self) -> bool:
        """Whether it can give outputs after each item that depend on no later one."""
        return False

    # The rest can change no number, and so `fingerprints.reach` leaves it out of a trial's key.

    def without_written_defaults(self) -> Self:
        """The same learner, spelt as briefly as possible, for a key."""
        return self

    def in_effect(self) -> dict[str, Any]:
        """The settings that the methods paragraph states."""
        return {
            name: value
            for name, value in self.model_dump(mode="json").items()
            if value is not None and self.applies(name)
        }

    @classmethod
    def defaults(cls, task: str) -> dict[str, Any]:
        """On this kind of task, in place of the fields' defaults."""
        return {}

    def suited_to(self, task: Task, written: Collection[str]) -> Self:
        """With the defaults that depend on the training set. The `written` settings stay."""
        return self

    @classmethod
    def describe(cls, settings: Swept) -> str:
        """For the methods paragraph, after "The learner was"."""
        return f"{settings['kind']}"

    @classmethod
    def describe_software(cls, versions: Mapping[str, str]) -> str:
        """A sentence of the methods paragraph, or nothing."""
        return ""

    def cost(self, shape: Shape) -> Cost:
        """By default about that of a forest, or of a kernel on a thousand examples."""
        inputs = shape.positions * shape.dimension
        return Cost(inputs, 10_000 * inputs, inputs)

    def examples_shown(self, examples: int) -> int:
        """In all epochs together, given a training set of this size."""
        return examples

    def steps(self, examples: int) -> int | None:
        """Updates of the weights in all epochs together, if it is fitted by such."""
        return None

    def workload(self, shape: Shape, examples: int, symbols: int) -> Workload:
        """Given so many training examples, over so many vectors if that is known, or else 0."""
        return Workload(1, examples, examples)

    def gpus(self) -> int:
        """That its jobs ask a scheduler for."""
        return 0

    def input_layer(self) -> InputLayer | str:
        """How it sees its input, or why that puts it outside every theorem."""
        return "this model may read its input other than through one weight matrix"

    def stops_early(self) -> bool:
        """Whether the validation split bears on the result."""
        return False

    def limited_to(self, epochs: int) -> Self | None:
        """For a scaled-down run. None if it stays below the limit anyway."""
        return None

    def problem_with(self, task: Task) -> str | None:
        return None

    def fetch_job(self) -> Job | None:
        """The job that downloads what it needs, if anything."""
        return None

    def fetch(self) -> None:
        """What that job does."""

    def needs_yes_or_no(self) -> list[str]:
        """Its settings that suit no other kind of task, as a message would name them."""
        return []

    def runs_users_code(self) -> bool:
        """Then the files that the code reads are in its key, and no stored file may name it."""
        return False

    def refuse_shape(self, shape: Shape) -> None:
        """Raise an InputError if it cannot read such examples."""

    def rehearse(self, dataset: Dataset, seed: int = 0) -> None:
        """For `check`: raise in seconds what fitting would."""

    def keras_model(self, dataset: Dataset, weights: Mapping[str, np.ndarray]) -> Any:
        raise InputError("this learner is no network, and has no Keras model.")

    def torch_model(self, fitted: Fitted) -> Any:
        raise InputError("this learner is no PyTorch model. For another network, use to_keras().")
