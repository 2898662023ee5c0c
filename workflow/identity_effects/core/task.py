"""What a task is: its settings, its objective and its data sets."""

from abc import abstractmethod
from collections.abc import Collection, Sequence
from pathlib import Path
from typing import Any, ClassVar, Literal, NamedTuple, Self

import numpy as np
from pydantic import Field
from pydantic.json_schema import SkipJsonSchema

from identity_effects.core.dataset import YES_OR_NO, Codes, Dataset
from identity_effects.core.encoding import Encoding
from identity_effects.core.objectives import Objective
from identity_effects.core.prose import Swept
from identity_effects.core.randomness import stream
from identity_effects.core.settings import SettingsGroup
from identity_effects.errors import InputError

MAX_EXAMPLES = 200_000


class Probe(SettingsGroup):
    """One of the user's own."""

    name: str
    sequences: tuple[tuple[str, ...], ...]
    label: int

    @property
    def symbols(self) -> list[str]:
        return [symbol for sequence in self.sequences for symbol in sequence]


class ShownImages(NamedTuple):
    """The images whose classes are a task's symbols."""

    source: Path | None
    """None stands for MNIST."""
    split: Literal["train", "test"]
    withheld: tuple[str, ...]
    """The classes that an encoder may not learn from."""
    per_class: int
    """The fewest that the task needs."""


class Task(SettingsGroup):
    """The `Settings` of a module in `tasks`. One over named symbols starts from `SymbolTask`."""

    default_encoding: ClassVar[str | None] = "one-hot"
    """None if the task makes its own vectors, and takes no encoding."""
    default_trials: ClassVar[int] = 40
    kind: str
    train_size: int | None = Field(None, ge=2, le=MAX_EXAMPLES)
    """Training examples; all the task's if left out. A smaller set is part of a larger one."""
    probes: SkipJsonSchema[tuple[Probe, ...] | None] = None  # users write them beside the task

    @abstractmethod
    def make_dataset(self, encode: Any, seed: int, trial: int) -> Dataset:
        """`encode` is an `Encode`, or None if the task takes no encoding."""

    @abstractmethod
    def size(self) -> tuple[int, int]:
        """Training examples, and positions per example, as far as the settings tell."""

    @abstractmethod
    def novel_probes(self) -> tuple[list[str], list[str]]:
        """The well-formed and the ill-formed probes whose difference is the gap."""

    @staticmethod
    @abstractmethod
    def describe(settings: Swept) -> str:
        """The first sentence of the methods."""

    def explain_probes(self) -> str:
        """What their names mean, for the caption of a figure that shows them."""
        return ""

    def objective(self) -> Objective:
        return YES_OR_NO

    def trained_on(self, classes: np.ndarray, seed: int, trial: int) -> np.ndarray:
        """The places of the `train_size` examples to keep. Each class keeps its share, and one."""
        if (self.train_size or 0) > len(classes):
            raise InputError(
                f"`train_size` is {self.train_size:,}, and there are {len(classes):,} training "
                "examples. Lower it."
            )
        rng, turns = stream(seed, "train size", trial), np.empty(len(classes))
        # Ties go by class, so that every trial has as many of each.
        for label in np.unique(classes):
            members = np.flatnonzero(classes == label)
            turns[members] = rng.permutation(len(members)) / len(members)
        return np.sort(np.lexsort((classes, turns))[: self.train_size])

    # Symbols, for a task that takes an encoding

    def symbol_splits(self, codes: Codes, seed: int, trial: int) -> dict[str, list[str]]:
        """The symbols of each split in a trial. Every such task must tell."""
        raise NotImplementedError

    def named_symbols(self) -> tuple[str, ...] | None:
        """None leaves the choice to the encoding."""
        return None

    def with_symbols(self, encoding: Encoding, seed: int) -> Self:
        """With those named that it takes from the encoding. This may read the encoding's files."""
        return self

    def generated_symbols(self, encoding: Encoding) -> tuple[str, ...]:
        """Those that it asks of an encoding which gives a vector to any name."""
        return self.named_symbols() or ()

    def image_set(self) -> ShownImages | None:
        return None

    def source(self, encoding: Encoding | None) -> Path | str | None:
        """What an error in the data should name."""
        return encoding.source() if encoding else None

    # The user's probes and claims

    def option_names(self) -> tuple[str, ...]:
        """Of a choice, if users know its answers by anything but their numbers."""
        return ()

    def conditions(self) -> tuple[str, ...]:
        """The probes that users have named in the task, whether held out or not."""
        return ()

    def lengths_differ(self) -> bool:
        return False

    def symbol_separator(self) -> str | None:
        """In a written sequence, if not spaces or commas."""
        return None

    # Settings

    def suited_to(self, encoding: Encoding) -> Self:
        """With the defaults spelt out that depend on the encoding."""
        return self

    def follows_a_protocol(self) -> bool:
        """Whether it is the task of a paper that says how long its networks are trained."""
        return False

    def imbalance(self) -> float:
        """Of yes and no: training examples of the commoner label for each one of the rarer."""
        return 1

    def problem_with(self, encoding: Encoding) -> str | None:
        """Why it cannot use the encoding, as far as can be told without reading a file."""
        return None

    def problem_with_learner(self, learner: Any) -> str | None:
        return None

    def idle_settings(
        self, swept: Collection[str], encodings: Sequence[Encoding]
    ) -> dict[str, str]:
        """Settings that are given or swept in vain with these encodings, each with its error."""
        return {}

    def how_to_add_validation(self) -> str | None:
        """A sentence for the user, or None if the task has a validation split."""
        return "This task has none. Choose another task."

    def without_written_defaults(self, encoding: Any) -> tuple[Self, Any]:
        """The same task and encoding, spelt as briefly as possible, for a key."""
        return self, encoding

    # Planning

    def planned_size(self, encoding: Encoding | None) -> tuple[int, int]:
        """`size`, with what the encoding's files add to the settings."""
        return self.size()

    def planned_dimension(self, encoding: Encoding | None) -> int:
        """Of its vectors. A task that makes its own must tell."""
        assert encoding
        return encoding.planned_dimension(len(self.generated_symbols(encoding)))

    def counted_symbols(self) -> int | None:
        """How many it trains on, if the user has said so."""
        return None
