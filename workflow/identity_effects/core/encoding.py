"""What an encoding is: its settings, its codes, and the jobs that it needs first."""

from abc import abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar, NamedTuple, Self

from identity_effects.core.dataset import Codes, Encode
from identity_effects.core.jobs import Job
from identity_effects.core.settings import SettingsGroup

if TYPE_CHECKING:
    from identity_effects.core.task import Task

StoredCells = Sequence[Mapping[str, Any]]
"""Cells as an experiment's results record them."""
StudySettings = Mapping[str, Any]
"""The top-level settings, by name."""

# For an encoding that cannot tell. Word vectors are often this long.
_GUESSED_DIMENSION = 300


class Use(NamedTuple):
    task: "Task"
    encoding: "Encoding"


@dataclass(frozen=True)
class Supply:
    """What the workflow makes for one use of an encoding, before its data sets."""

    files: Mapping[str, tuple[Job, str]] = field(default_factory=dict)
    """By the name under which `encoder` gets it: a job, and one of that job's outputs."""
    settings: Mapping[str, Any] | None = None
    """What decides the files, without any digest of code. Earlier work is found by it."""
    recipe: Mapping[str, Any] | None = None
    """What the results record under `encoder`, for `describe_jobs`."""


class Encoding(SettingsGroup):
    """The `Settings` of a module in `encodings`. Only `encoder` must be written."""

    generated: ClassVar[bool] = False
    """Whether it makes up a vector for any name, instead of reading vectors."""
    replaces_last: ClassVar[int] = 0
    """So many of the last symbols get special vectors, and must be the held-out ones."""
    defaults_to_vocabulary: ClassVar[bool] = False
    """Whether a task that names no symbols gets the whole `vocabulary`."""
    reads_images: ClassVar[bool] = False
    """Whether it encodes the task's `image_set`."""
    needs_jobs: ClassVar[bool] = False
    """Whether `encoder` reads files that `plan_jobs` names."""
    kind: str

    @abstractmethod
    def encoder(self, symbols: Sequence[str] | None, files: Mapping[str, Path]) -> Encode:
        """For these symbols, or for its own. `files` are those of its `Supply`."""

    def vocabulary(self) -> list[str] | None:
        """The symbols that it has vectors for, if a task may draw from them."""
        return None

    def exemplar_count(self) -> int | None:
        """Of each symbol, if it generates several."""
        return None

    def source(self) -> Path | str | None:
        """What an error in the data should name."""
        return None

    # Settings

    @classmethod
    def from_suffix(cls, suffix: str) -> dict[str, Any] | None:
        """The settings that the short name `KIND-SUFFIX` stands for."""
        return None

    def problem_with(self, task: "Task") -> str | None:
        if self.reads_images and not task.image_set():
            return f"`{self.label()}` encodes images. Use it with the task `digits`."
        return None

    def problem_with_count(self, symbols: int) -> str | None:
        """Why it cannot generate vectors for so many symbols."""
        return None

    def without_written_defaults(self, symbols: int) -> Self:
        """The same encoding of so many symbols, spelt as briefly as possible, for a key."""
        return self

    # Planning

    @classmethod
    def plan_jobs(cls, uses: Sequence[Use], study: StudySettings) -> dict[Use, Supply]:
        """It gets every use of this kind in the study, so that they can share jobs."""
        return dict.fromkeys(uses, Supply())

    @staticmethod
    def job_files() -> dict[str, list[str]]:
        """For rules of its own, patterns of the files that `prune` may delete."""
        return {}

    def stand_in(self, task: "Task", study: StudySettings) -> Codes:
        """With `needs_jobs`: codes to try the task on first. It raises what the jobs would."""
        raise NotImplementedError

    def planned_dimension(self, symbols: int) -> int:
        return symbols if self.generated else _GUESSED_DIMENSION

    def planned_symbols(self) -> int | None:
        """How many it brings to a task that names none. It may stop counting past the limit."""
        return None

    def planned_exemplars(self) -> int:
        """The most that a symbol has."""
        return self.exemplar_count() or 1

    def trial_seed(self, seed: int) -> int:
        """The seed of its cells, given the experiment's."""
        return seed

    # Reports

    def label(self) -> str:
        """Its name in tables, which must tell the encodings of a sweep apart."""
        changed = self.model_dump(exclude={"kind", *self.separate_levels()}, exclude_defaults=True)
        details = ", ".join(
            f"{name} {value.stem if isinstance(value, Path) else value}"
            for name, value in changed.items()
        )
        return f"{self.kind} ({details})" if details else self.kind

    def separate_levels(self) -> dict[str, Any]:
        """Settings that the label leaves out. Where they vary, each is a column of the results."""
        return {}

    @staticmethod
    def describe(settings: Mapping[str, Any]) -> str:
        """It completes "Symbols were encoded as"."""
        return f"{settings['kind']} codes"

    @staticmethod
    def describe_jobs(cells: StoredCells) -> Iterable[str]:
        """Further sentences for the methods, on an experiment's cells of this kind."""
        return ()

    @staticmethod
    def caveats(cells: StoredCells) -> Iterable[str]:
        """What a reader of those cells' findings should know."""
        return ()

    @staticmethod
    def scope(cells: StoredCells, unit: str) -> str:
        """Words to end a verdict's scope, if the codes are not drawn anew in each trial."""
        return ""
