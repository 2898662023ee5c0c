"""The items and weights that a cell keeps. Each file is tied to the outcome that came with it."""

from collections.abc import Mapping
from typing import Any

from identity_effects.analysis.items import item_arrays
from identity_effects.engine.assignment import Assignment
from identity_effects.engine.fingerprints import digest
from identity_effects.errors import DamagedFileError
from identity_effects.files import storage
from identity_effects.files.kept import KINDS, kept_file
from identity_effects.foundation.progress import say
from identity_effects.tasks.common.dataset import Dataset
from identity_effects.training.outcome import Finished, Outcome
from identity_effects.training.stored_network import network_arrays


class KeptFiles:
    def __init__(self, job: Assignment, cell: Mapping[str, Any]) -> None:
        self._job, self._key, self._label = job, cell["key"], cell["label"]
        self._trials: Mapping[str, int] = job.settings.get("keep", {}).get(self._key, {})

    def lacking(self, outcomes: Mapping[int, Outcome]) -> list[int]:
        """The stored trials that must be trained again."""
        return [
            trial
            for trial, outcome in sorted(outcomes.items())
            if not all(self._is_stored(what, trial, outcome) for what in self._wanted(trial))
        ]

    def announce(self, trials: list[int]) -> None:
        if trials:
            say(
                f"{self._label}: training {len(trials)} stored trials again, "
                f"to keep their {' and '.join(self._trials)}"
            )

    def save(self, trial: int, dataset: Dataset, finished: Finished) -> None:
        for what in self._wanted(trial):
            if what == "items":
                arrays = item_arrays(dataset, finished.outputs)
            else:
                arrays = network_arrays(dataset, finished)
            path = self._job.results / kept_file(self._key, what, trial)
            header = self._header(trial, finished.outcome)
            storage.save(path, KINDS[what], arrays, header, self._job.code)

    def repeats(self, trial: int, stored: Outcome, again: Outcome) -> bool:
        if not (same := _signature(stored) == _signature(again)):
            say(
                f"Warning: {self._label}: trial {trial} did not repeat exactly, as on another "
                "processor. Its new numbers replace the old, to agree with what is kept."
            )
        return same

    def _wanted(self, trial: int) -> list[str]:
        return [what for what, trials in self._trials.items() if trial < trials]

    def _is_stored(self, what: str, trial: int, outcome: Outcome) -> bool:
        path = self._job.results / kept_file(self._key, what, trial)
        try:
            stored = storage.load(path, KINDS[what])
        except (FileNotFoundError, DamagedFileError):
            return False
        return stored.code == self._job.code and stored.settings == self._header(trial, outcome)

    def _header(self, trial: int, outcome: Outcome) -> dict[str, Any]:
        return {"key": self._key, "trial": trial, "outcome": _signature(outcome)}


def _signature(outcome: Outcome) -> str:
    return digest([outcome.ratings, outcome.accuracy, float(outcome.train_loss[-1])])
