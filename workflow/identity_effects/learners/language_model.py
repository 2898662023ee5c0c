"""A causal language model that is prompted, and not trained."""

from collections.abc import Mapping
from functools import lru_cache
from typing import ClassVar, Literal

import numpy as np
from pydantic import Field

from identity_effects.core.dataset import Dataset
from identity_effects.core.learner import Cost, Learner, Shape, Workload
from identity_effects.core.objectives import Completion
from identity_effects.core.prose import Swept, listed
from identity_effects.core.randomness import stream
from identity_effects.core.task import Task
from identity_effects.core.trial import Curves, Fitted, Trial
from identity_effects.learners.common.prompting import Reader
from identity_effects.readers.models.whole import WholeModel

_MULTIPLY_ADDS_PER_SECOND = 3e10


class Settings(WholeModel, Learner):
    libraries: ClassVar[Literal["torch"]] = "torch"
    packages: ClassVar[tuple[str, ...]] = ("torch", "transformers")
    kind: Literal["language-model"] = "language-model"
    """A pretrained causal model, for the task `in-context`."""
    parameters: int = Field(125_000_000, ge=1)
    """About how many it has. This only sizes its jobs' time and memory."""

    def start(self, threads: int) -> None:
        _reader(self).use_threads(threads)

    def fit(self, dataset: Dataset, seed: int, trial: int) -> Fitted:
        return Prompted(_reader(self), seed, trial)

    def places(self) -> tuple[str, ...]:
        return ("parameters",)  # nor does it belong in the key

    def problem_with(self, task: Task) -> str | None:
        if isinstance(task.objective(), Completion):
            return None
        return (
            "`language-model` is prompted, and needs the task `in-context`. To train a network on "
            "a model's token embeddings, take the encoding `pretrained`."
        )

    def in_effect(self) -> dict[str, str]:
        return {"kind": self.kind, "model": self.cite(dict(self))}

    @classmethod
    def describe(cls, settings: Swept) -> str:
        return (
            f"the causal language model {listed(settings['model'], 'or')}, in float32 and with no "
            "further training. Symbols were drawn from its tokens that consist of ASCII letters "
            "alone. An answer was exact if greedy decoding gave the right token and then a line "
            "break or the end of the text. By forced choice, it was right if that token was "
            "likelier than the line's other symbol"
        )

    @classmethod
    def describe_software(cls, versions: Mapping[str, str]) -> str:
        if "transformers" not in versions:
            return ""
        return (
            f"Language models ran on Transformers {versions['transformers']} and PyTorch "
            f"{versions['torch']}"
        )

    def cost(self, shape: Shape) -> Cost:
        # With no gradients or copies, four of its weights take the memory of one that is trained.
        return Cost(self.parameters // 4, 2 * shape.positions * self.parameters, 0)

    def workload(self, shape: Shape, examples: int, symbols: int) -> Workload:
        seconds = self.cost(shape).multiply_adds / _MULTIPLY_ADDS_PER_SECOND
        return Workload(1, examples, 1, step_seconds=seconds)


@lru_cache(maxsize=1)
def _reader(settings: Settings) -> Reader:
    return Reader(settings)


class Prompted(Fitted):
    def __init__(self, reader: Reader, seed: int, trial: int) -> None:
        self._reader, self._seed, self._trial = reader, seed, trial

    def tokens(self, items: np.ndarray) -> np.ndarray:
        """In place of each prompt's placeholders. A shorter prompt is the start of a longer one."""
        streams = stream(self._seed, "symbols", self._trial).spawn(len(items))
        return np.array(
            [
                self._reader.draw(row.max() + 1, rng)[row]
                for row, rng in zip(items, streams, strict=True)
            ]
        )

    def outputs(self, dataset: Dataset, items: np.ndarray) -> np.ndarray:
        return self._reader.answers(self.tokens(items))[:, -1]

    def trial(self, dataset: Dataset) -> Trial:
        """Its curves run along the shots, since one pass answers every line."""
        test, objective = dataset.tests["test"], Completion()
        by_shots = self._reader.answers(self.tokens(test.items)).swapaxes(0, 1)
        losses = [objective.held_out_losses(outputs, test, dataset).mean() for outputs in by_shots]
        scores = {"test": objective.accuracy, "choice": objective.choice_accuracy}
        curves = Curves(
            np.full(len(by_shots), np.nan, np.float32),
            np.array(losses, np.float32),
            np.arange(1, len(by_shots) + 1),
            {
                name: np.array([score(outputs, test, dataset) for outputs in by_shots])
                for name, score in scores.items()
            },
        )
        last = by_shots[-1]
        probes = [last[test.labels == probe.labels[0]] for probe in dataset.probes.values()]
        return Trial(curves, np.concatenate([last, *probes]))
