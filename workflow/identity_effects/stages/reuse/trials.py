"""The trials of one cell and range that need no training."""

import math
import random
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, fields, is_dataclass
from pathlib import Path
from typing import Any

import numpy as np

from identity_effects.core.dataset import Dataset
from identity_effects.core.ledger import charge
from identity_effects.core.progress import say
from identity_effects.core.trial import Trial
from identity_effects.core.trial_ranges import overlapping
from identity_effects.engine.assignment import Assignment
from identity_effects.errors import DamagedFileError
from identity_effects.measures.common.scoring import score
from identity_effects.store import storage
from identity_effects.store.datasets import load_datasets
from identity_effects.store.trials import KIND, trials_in

_TRIALS_PER_SAMPLE = 20


@dataclass(frozen=True)
class _File:
    path: Path
    header: storage.Stored
    trials: dict[int, Trial]


class StoredTrials:
    """They keep the library versions that made them, and any note on their adoption."""

    def __init__(self, job: Assignment, path: Path, numbers: range, label: str) -> None:
        self._job, self._path, self._numbers, self._label = job, path, numbers, label
        self.trials: dict[int, Trial] = {}
        self.versions: dict[str, str] = {}
        self.adopted: list[dict[str, Any]] = []
        self._trained = 0
        self.is_saved = False
        for file in self._files(path.parent):
            if job.may_reuse(file.path):
                self._take(file, [number for number in file.trials if number in self.missing])
                self.is_saved |= file.path == path and len(file.trials) == len(numbers)

    @property
    def missing(self) -> list[int]:
        return [number for number in self._numbers if number not in self.trials]

    def add(self, number: int, trial: Trial, dataset: Dataset, packages: Sequence[str]) -> bool:
        """Whether this changes what is stored, which training again for `keep` seldom does."""
        charge(self._path.parent.name, [number])
        self._trained += 1
        earlier = self.trials.get(number)
        if earlier and not _is_repeat(earlier, trial, dataset):
            say(
                f"Warning: {self._label}: trial {number} did not repeat exactly, as on another "
                "processor. Its new numbers replace the old, to agree with what is kept."
            )
        elif earlier and earlier.outputs is not None:
            return False
        self.trials[number] = trial
        self.versions = storage.merge_versions([self.versions, storage.library_versions(*packages)])
        return True

    def report(self) -> None:
        """To the log, and to the job's receipt."""
        self._job.adopted += self.adopted
        say(f"{self._label}: trained {self._trained} of {len(self._numbers)} trials")
        if diverged := sorted(n for n, trial in self.trials.items() if trial.has_diverged):
            say(f"Warning: {self._label}: trials {diverged} diverged (NaN).")

    def adopt(
        self, train: Callable[[Sequence[int]], None], datasets: Mapping[int, Dataset], data: str
    ) -> None:
        """Take over trials by other code if a sample of them repeats. `train` must `add` to this.

        `data` is the key of the data sets.
        """
        folder = self._path.parent.relative_to(self._job.results).as_posix()
        for earlier in self._job.earlier.get(folder, ()):
            for file in self._files(self._job.results / earlier):
                if not set(self.missing) & file.trials.keys():
                    continue
                has_same_data = self._has_same_data(file, datasets, data)
                if has_same_data and self._repeats(file, train, datasets):
                    self._take_over(file, folder, earlier, datasets)
                else:
                    say(f"{self._label}: {file.path} does not repeat, and is not adopted.")

    def _repeats(
        self, file: _File, train: Callable[[Sequence[int]], None], datasets: Mapping[int, Dataset]
    ) -> bool:
        theirs = list(file.trials)
        random.Random(self._path.parent.name).shuffle(theirs)
        # Those that are at hand cost nothing, and NaN proves little.
        theirs.sort(key=lambda n: (n not in self.trials, file.trials[n].has_diverged))
        sample = theirs[: math.ceil(len(theirs) / _TRIALS_PER_SAMPLE)]
        train([number for number in sample if number not in self.trials])
        return all(
            _is_repeat(file.trials[number], self.trials[number], datasets[number])
            for number in file.trials.keys() & self.trials.keys()
        )

    def _has_same_data(self, file: _File, datasets: Mapping[int, Dataset], data: str) -> bool:
        """Compared for every trial, as far as the earlier data sets are still there."""
        theirs = file.header.settings["data"]
        paths = overlapping(self._job.results / "datasets", self._numbers, f"*_{theirs}_")
        for path in paths if theirs != data else ():
            try:
                earlier = load_datasets(path)
            except DamagedFileError:
                continue
            if not all(_same(earlier[n], datasets[n]) for n in file.trials if n in earlier):
                return False
        return True

    def _take_over(
        self, file: _File, folder: str, earlier: str, datasets: Mapping[int, Dataset]
    ) -> None:
        repeated = sorted(self.trials.keys() & file.trials.keys())
        kept = [number for number in self.missing if number in file.trials]
        if not kept:  # the sample was all of them
            return
        first, lacking = repeated[0], []
        if scores := file.trials[first].scores:
            taken = score(self.trials[first], datasets[first]).measures
            lacking = sorted(taken.keys() - scores.measures.keys())
        self._take(file, kept)
        self.trials |= file.trials  # the sample too, so that no measure is left to a few trials
        note = {"work": folder, "from": earlier, "trials": kept, "repeated": repeated}
        self.adopted.append(note | ({"lacking": lacking} if lacking else {}))
        without = f" They lack {', '.join(lacking)}." if lacking else ""
        say(f"{self._label}: adopted {len(kept)} trials, as {repeated} repeated.{without}")

    def _take(self, file: _File, numbers: Sequence[int]) -> None:
        if numbers:
            self.trials |= {number: file.trials[number] for number in numbers}
            self.versions = storage.merge_versions([self.versions, file.header.versions])
            notes = file.header.settings.get("adopted", ())
            self.adopted += [note for note in notes if note not in self.adopted]

    def _files(self, folder: Path) -> Iterator[_File]:
        """The one for these trials, perhaps unfinished, and then those for other ranges."""
        paths = overlapping(folder, self._numbers)
        for path in sorted(paths, key=lambda path: (path.name != self._path.name, path)):
            try:
                header = storage.load(path, KIND)
            except DamagedFileError:
                say(f"{path} is damaged, and is not used.")
                continue
            # The first release wrote no key, but its folders are only ever adopted from.
            unstated = folder != self._path.parent and folder.name
            if header.settings.get("key", unstated) == folder.name:
                trials = trials_in(header)
                yield _File(path, header, {n: trials[n] for n in self._numbers if n in trials})
            else:
                say(f"{path} holds another cell's trials, and is not used.")


def _is_repeat(old: Trial, new: Trial, dataset: Dataset) -> bool:
    """Bit for bit: in the losses, and in the outputs or else the ratings and accuracies."""

    def compared(trial: Trial) -> dict[str, Any]:
        losses = {"train": trial.curves.train_loss, "test": trial.curves.test_loss}
        if old.outputs is not None and new.outputs is not None:
            return losses | {"outputs": trial.outputs, "curves": trial.curves}
        scores = score(trial, dataset)
        accuracies = [scores.measures[f"{split}_accuracy"] for split in ("train", "test")]
        return losses | {"ratings": scores.ratings, "accuracies": accuracies}

    return _same(compared(old), compared(new))


def _same(old: Any, new: Any) -> bool:
    if is_dataclass(old):
        names = [field.name for field in fields(old)]
        return type(old) is type(new) and all(
            _same(getattr(old, name), getattr(new, name)) for name in names
        )
    if isinstance(old, Mapping):
        return old.keys() == new.keys() and all(_same(old[name], new[name]) for name in old)
    return np.array_equal(old, new, equal_nan=np.asarray(old).dtype.kind == "f")
