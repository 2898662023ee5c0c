"""The user's own lists of training, validation and test sequences.

The labels decide what is learned: yes or no, one of several classes or, where every training
sequence is well formed, the last item. Each condition of the test sequences is a probe.
"""

from collections import defaultdict
from itertools import chain
from pathlib import Path
from typing import Any, Literal, Self

import numpy as np
from pydantic import Field

from identity_effects.errors import InputError
from identity_effects.files.stimuli import Stimulus, read_stimuli
from identity_effects.foundation.prose import Swept, listed
from identity_effects.foundation.randomness import stream
from identity_effects.tasks.common.dataset import Dataset, Encode, Examples
from identity_effects.tasks.common.labels import canonical, truth_of
from identity_effects.tasks.common.lexicon import rows_for
from identity_effects.tasks.common.objectives import Choice, NextItem, Objective, YesOrNo
from identity_effects.tasks.common.symbols import MAX_SYMBOLS, is_generated
from identity_effects.tasks.common.task_settings import TaskSettings

NEEDS_ENCODING = True
DEFAULT_ENCODING = "one-hot"
MAX_PROBES = 50
_VERDICTS = ("ill formed", "well formed")


class Settings(TaskSettings):
    kind: Literal["stimuli"] = "stimuli"
    file: Path
    """CSV, TSV or xlsx, with the columns split, sequence, label and, if you like, condition."""
    sheet: str | None = None
    """Of a workbook in which several are filled."""
    separator: str | None = Field(None, min_length=1)
    """What stands between two symbols, if not spaces. With `none`, each character is a symbol."""
    positive: str | None = None
    """The label of the well-formed sequences, if it is no word for yes. Any other is ill formed."""

    _list: "_StimulusList"

    def model_post_init(self, context: Any) -> None:
        """No validator, since the code of those is left out of a data set's key."""
        self._list = _StimulusList(self)

    @property
    def symbols(self) -> tuple[str, ...]:
        return self._list.symbols

    def option_names(self) -> tuple[str, ...]:
        return self._list.options

    def how_to_add_validation(self) -> str | None:
        if self._list.rows["validation"]:
            return None
        return f"Add rows with the split validation to {self.file.name}."

    def problem_with(self, encoding: Any) -> str | None:
        if (count := len(self.symbols)) > MAX_SYMBOLS:
            return (
                f"{self.file} has {count:,} symbols, and the limit is {MAX_SYMBOLS:,}. Use fewer."
            )
        if encoding.kind == "cnn" or hasattr(encoding, "replaces_last"):
            return f"`{encoding.kind}` cannot encode a list of stimuli. Choose another encoding."
        return encoding.problem_with(count) if is_generated(encoding) else None

    def with_generated_symbols(self, encoding: Any) -> Self:
        return self


class _StimulusList:
    """The file's rows and the numbers of their labels, by split."""

    def __init__(self, settings: Settings) -> None:
        self._path, self._positive = settings.file, settings.positive
        stimuli = read_stimuli(settings.file, settings.sheet, settings.separator)
        self.rows = {
            split: [own for own in stimuli if own.split == split]
            for split in ("train", "validation", "test")
        }
        # Those of the test come last, so that editing it leaves the others their codes.
        sequences = (own.sequence for rows in self.rows.values() for own in rows)
        self.symbols = tuple(dict.fromkeys(chain.from_iterable(sequences)))
        self.options = self._options()
        self._is_unlabelled = not any(canonical(own.label) for own in self.rows["train"])
        self.labels = {
            split: np.array([self._number(own) for own in rows], dtype=np.int8)
            for split, rows in self.rows.items()
        }
        self.objective: Objective = NextItem() if self.labels["train"].all() else YesOrNo()
        if self.options:
            self.objective = Choice(len(self.options))
        self._refuse_missing_classes()
        self.probes = self._probes()

    def _options(self) -> tuple[str, ...]:
        """The classes, if training has more than two. A misspelt yes or no makes no third one."""
        names = sorted({canonical(own.label) for own in self.rows["train"]} - {""})
        verdicts = [name for name in names if truth_of(name) is not None]
        has_word = any(name.isalpha() and len(name) > 1 for name in verdicts)
        all_verdicts = verdicts == names and not {"0", "-1"} <= set(names)
        is_choice = len(names) > 2 and not (self._positive or has_word or all_verdicts)
        return tuple(names) if is_choice else ()

    def _number(self, stimulus: Stimulus) -> int:
        label, place = canonical(stimulus.label), f"{self._path}, row {stimulus.line}"
        if not label and self._is_unlabelled and stimulus.split != "test":
            return 1
        if not label:
            raise InputError(f"{place}: the label is missing. Add it.")
        if self.options and label not in self.options:
            raise InputError(
                f"{place}: no train row is labelled {stimulus.label!r}. Correct it, or add some."
            )
        if self.options:
            return self.options.index(label)
        truth = label == canonical(self._positive) if self._positive else truth_of(label)
        if truth is None:
            raise InputError(
                f"{place}: the label {stimulus.label!r} says neither yes nor no. Write 1 or 0, or "
                "name the well-formed label as the task's `positive`. Of three or more classes, "
                "none may be a word for yes or no."
            )
        return truth

    def _refuse_missing_classes(self) -> None:
        names = [repr(name) for name in self.options] or list(_VERDICTS)
        if self._positive:
            names = [f"other than {self._positive!r}", repr(self._positive)]
        for split, labels in self.labels.items():
            needed = range(len(names)) if split == "test" else [1] * (not self.options)
            if len(labels) and (missing := [own for own in needed if own not in labels]):
                raise InputError(
                    f"{self._path}: no {split} row is labelled {names[missing[0]]}. Add some, or "
                    "correct the labels."
                )

    def _probes(self) -> dict[str, list[int]]:
        """The places of each among the test rows. One holds no two labels of yes or no."""
        groups: dict[str, dict[str, list[int]]] = defaultdict(lambda: defaultdict(list))
        spelling: dict[str, str] = {}
        for place, (own, label) in enumerate(
            zip(self.rows["test"], self.labels["test"], strict=True)
        ):
            name = (self.options or _VERDICTS)[label]
            condition = own.condition if canonical(own.condition) else name
            condition = spelling.setdefault(condition.casefold(), condition)
            groups[condition]["" if self.options else name].append(place)
        probes = {
            f"{condition}, {name}" if len(parts) > 1 else condition: places
            for condition, parts in groups.items()
            for name, places in parts.items()
        }
        if max(len(probes), len(self.options)) > MAX_PROBES:
            raise InputError(
                f"{self._path} has more than {MAX_PROBES} test conditions or labels. Merge some."
            )
        return probes


def objective(settings: Settings) -> Objective:
    return settings._list.objective


def describe(settings: Swept) -> str:
    files = listed((own["name"] for own in settings["file"]), "or")
    return (
        f"Networks were trained on the training sequences listed in {files}, and were tested on "
        "the test sequences listed there"
    )


def size(settings: Settings) -> tuple[int, int]:
    train = settings._list.rows["train"]
    return settings.train_size or len(train), len(train[0].sequence)


def novel_probes(settings: Settings) -> tuple[list[str], list[str]]:
    own = settings._list
    good = [name for name, at in own.probes.items() if own.options or own.labels["test"][at[0]]]
    return good, [name for name in own.probes if name not in good]


def make_dataset(settings: Settings, encode: Encode, seed: int, trial: int) -> Dataset:
    codes, own = encode(stream(seed, "encoding", trial)), settings._list
    splits = {
        split: Examples(
            rows_for(
                codes, [row.sequence for row in rows], stream(seed, f"{split} exemplars", trial)
            ),
            own.labels[split],
        )
        for split, rows in own.rows.items()
        if rows
    }
    probes = {name: splits["test"].at(places) for name, places in own.probes.items()}
    return Dataset(
        codes.vectors,
        codes.symbols,
        splits["train"],
        {"test": splits["test"]},
        probes,
        tuple(probes),
        splits.get("validation"),
    )
