"""Identity rules in a prompt (Yang et al., 2025): lines such as A^B^A, the last one unfinished.

An example is all the lines of one prompt. Its symbols are placeholders, for which a language model
draws tokens of its own. Its label is 0 if each line repeats its first symbol, and 1 if its second.
"""

from typing import Any, ClassVar, Literal, Self

import numpy as np
from pydantic import Field, model_validator
from pydantic.json_schema import SkipJsonSchema

from identity_effects.core.dataset import Dataset, Examples
from identity_effects.core.encoding import Encoding
from identity_effects.core.objectives import Completion, Objective
from identity_effects.core.prose import Swept, listed
from identity_effects.core.task import Task

_PATTERNS = ("ABA", "ABB")


class Settings(Task):
    default_encoding: ClassVar[None] = None
    kind: Literal["in-context"] = "in-context"
    pattern: Literal["ABA", "ABB", "both"] = "both"
    """The rule of a prompt's lines. With `both`, the prompts take the two in turn."""
    shots: int = Field(10, ge=1, le=100)
    """Whole lines before the unfinished one. Every smaller number is on the learning curve."""
    prompts: int = Field(10, ge=1, le=1000)
    """Per trial, each with new symbols."""
    train_size: SkipJsonSchema[None] = None

    @model_validator(mode="before")
    @classmethod
    def _has_no_training_set(cls, values: Any) -> Any:
        if values.get("train_size") is not None:
            raise ValueError("nothing is trained here. In place of `train_size`, set `shots`.")
        return values

    @model_validator(mode="after")
    def _is_balanced(self) -> Self:
        if self.prompts % len(self._patterns()):
            raise ValueError("`pattern: both` needs as many of each rule. Make `prompts` even.")
        return self

    def _patterns(self) -> list[str]:
        return list(_PATTERNS) if self.pattern == "both" else [self.pattern]

    def objective(self) -> Objective:
        return Completion()

    def make_dataset(self, encode: None, seed: int, trial: int) -> Dataset:
        labels = np.resize([_PATTERNS.index(name) for name in self._patterns()], self.prompts)
        firsts = 2 * np.arange(self.shots + 1)
        items = np.array([np.c_[firsts, firsts + 1, firsts + label].ravel() for label in labels])
        test = Examples(items, labels.astype(np.int8))
        probes = {
            name: test.at(np.flatnonzero(labels == _PATTERNS.index(name)))
            for name in self._patterns()
        }
        placeholders, nothing = np.zeros((2 * len(firsts), 1)), test.at(np.arange(0))
        return Dataset(
            placeholders, np.array([], dtype=str), nothing, {"test": test}, probes, tuple(probes)
        )

    def size(self) -> tuple[int, int]:
        return self.prompts, 3 * (self.shots + 1)

    def planned_dimension(self, encoding: Encoding | None) -> int:
        return 1

    def novel_probes(self) -> tuple[list[str], list[str]]:
        return self._patterns(), []

    def explain_probes(self) -> str:
        return (
            "ABA and ABB are the prompts with that rule. A rating is the probability of the right "
            "symbol, given one of the line's two."
        )

    def problem_with_learner(self, learner: Any) -> str | None:
        if learner.kind == "language-model":
            return None
        return (
            "the task `in-context` has no training set, and needs `{kind: language-model, model: "
            "...}`. To train a network on ABA and ABB, take the task `templates`."
        )

    @staticmethod
    def describe(settings: Swept) -> str:
        rules = (name.replace("both", "ABA and ABB in turn") for name in settings["pattern"])
        return (
            f"Each prompt had {settings['shots']} whole line{'s' * (settings['shots'] != [1])} of "
            "three symbols joined by ^, and then one that lacked its last symbol. Every line had "
            f"two new symbols, and all the lines of a prompt had one rule: {listed(rules, 'or')}. "
            f"A trial had {settings['prompts']:,} prompt{'s' * (settings['prompts'] != [1])}"
        )
