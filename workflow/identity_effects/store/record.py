"""The record's files: an experiment's scored trials, or a copy of what a costly job made.

All of an experiment's numbers lie in two flat arrays, since arrays for each cell would take more
room than their content.
"""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path
from typing import Any

import numpy as np

from identity_effects.core.trial import Curves, Scores, Trial
from identity_effects.errors import DamagedFileError, InputError
from identity_effects.store import storage

_KIND = "record"
_TIMES = ("seconds", "cpu_seconds")
Payment = Mapping[str, Any]
"""Of a trial, epoch or job: its times, `threads`, `commit`, `processor` and `versions`, and whether
it was `adopted`. A trial's has its `code`, and the others their `rule`, `work` and `part`."""


@dataclass(frozen=True)
class RecordedCell:
    """Its trials count from 0, and hold scores and thinned curves."""

    about: dict[str, Any]
    """Its `settings`, `facts` and `probe_labels`, and the names of the rows below."""
    scores: np.ndarray
    """(values, trials): the ratings, the measures, those of training, and the two times."""
    curves: np.ndarray
    """(values, trials): both losses at the kept `epochs`, and the accuracies at the checkpoints."""
    origins: Sequence[Mapping[str, Any]]
    """Of each trial: its payment without the times."""

    @classmethod
    def of(
        cls,
        about: Mapping[str, Any],
        trials: Sequence[Trial],
        epochs: Sequence[int],
        payments: Sequence[Payment],
    ) -> "RecordedCell":
        """`trials` must have scores. Of their losses, those after the `epochs` are kept."""
        scores = [trial.scores for trial in trials if trial.scores]
        curves, places = [trial.curves for trial in trials], np.subtract(epochs, 1)
        names = {
            "probes": list(scores[0].ratings),
            "measures": list({name: 0 for row in scores for name in row.measures}),
            "training_measures": list({name: 0 for row in curves for name in row.measures}),
            "splits": list(curves[0].accuracy),
            "checkpoints": curves[0].checkpoints.tolist(),
            "epochs": list(epochs),
        }
        values = [
            [scored.ratings[name] for name in names["probes"]]
            + [scored.measures.get(name, np.nan) for name in names["measures"]]
            + [curve.measures.get(name, np.nan) for name in names["training_measures"]]
            + [round(paid[name], 3) for name in _TIMES]
            for scored, curve, paid in zip(scores, curves, payments, strict=True)
        ]
        points = [
            np.concatenate(
                [curve.train_loss[places], curve.test_loss[places]]
                + [curve.accuracy[split] for split in names["splits"]]
            )
            for curve in curves
        ]
        return cls(
            {**about, **names},
            np.array(values, float).T,
            np.array(points, np.float32).T,
            [{name: paid[name] for name in paid.keys() - _TIMES} for paid in payments],
        )

    def __len__(self) -> int:
        return len(self.origins)

    def payment(self, number: int) -> Payment:
        times = zip(_TIMES, self.scores[-2:, number].tolist(), strict=True)
        return {**self.origins[number], **dict(times)}

    def trial(self, number: int) -> Trial:
        about, values = self.about, iter(self.scores[:, number].tolist())
        ratings, measures, of_training = (
            {name: next(values) for name in about[names]}
            for names in ("probes", "measures", "training_measures")
        )
        epochs, checkpoints = np.array(about["epochs"]), np.array(about["checkpoints"], int)
        kept, accuracies = np.split(self.curves[:, number], [2 * len(epochs)])
        losses = np.full((2, epochs[-1]), np.nan, np.float32)
        losses[:, epochs - 1] = kept.reshape(2, -1)
        by_split = accuracies.reshape(len(about["splits"]), len(checkpoints))
        accuracy = dict(zip(about["splits"], by_split, strict=True))
        curves = Curves(losses[0], losses[1], checkpoints, accuracy, of_training, epochs)
        return Trial(curves, scores=Scores(ratings, measures))


@dataclass(frozen=True)
class RecordFile:
    path: Path
    stored: storage.Stored

    @cached_property
    def cells(self) -> list[RecordedCell]:
        arrays, origins = self.stored.arrays, self.stored.settings.get("origins")
        if origins is None:
            return []
        cells, starts = [], dict.fromkeys(("scores", "curves"), 0)
        for about, shapes, made in json.loads(arrays["cells"].tobytes()):
            parts = []
            for (name, start), shape in zip(starts.items(), shapes, strict=True):
                starts[name] += shape[0] * shape[1]
                parts.append(arrays[name][start : starts[name]].reshape(shape))
            cells.append(RecordedCell(about, parts[0], parts[1], [origins[n] for n in made]))
        return cells

    @property
    def copied(self) -> dict[str, Any] | None:
        """Of a job's file: the job's `settings` and `code`, and the file's `kind` and `header`."""
        return self.stored.settings.get("copied")

    @property
    def payments(self) -> list[Payment]:
        """For the jobs behind the file or behind its cells' encodings, such as the CNN's epochs."""
        return self.stored.settings["payments"]

    def restore(self, target: Path) -> None:
        """Writes the file that it is a copy of."""
        assert self.copied
        kind, header, code = (self.copied[name] for name in ("kind", "header", "code"))
        versions = storage.merge_versions(paid["versions"] for paid in self.payments)
        storage.save(target, kind, self.stored.arrays, header, code, versions)


def save_cells(path: Path, cells: Sequence[RecordedCell], payments: Sequence[Payment]) -> None:
    origins: dict[str, int] = {}
    listed = []
    for cell in cells:
        made = (json.dumps(origin, sort_keys=True) for origin in cell.origins)
        numbers = [origins.setdefault(origin, len(origins)) for origin in made]
        listed.append([cell.about, [cell.scores.shape, cell.curves.shape], numbers])
    arrays = {
        "cells": np.frombuffer(json.dumps(listed, sort_keys=True).encode(), np.uint8),
        "scores": np.concatenate([cell.scores.ravel() for cell in cells]),
        "curves": np.concatenate([cell.curves.ravel() for cell in cells]),
    }
    _save(path, arrays, {"origins": list(map(json.loads, origins)), "payments": payments})


def save_copy(
    path: Path,
    arrays: Mapping[str, np.ndarray],
    copied: Mapping[str, Any],
    payments: Sequence[Payment],
) -> None:
    _save(path, arrays, {"copied": copied, "payments": payments})


def _save(path: Path, arrays: Mapping[str, np.ndarray], settings: Mapping[str, Any]) -> None:
    """A file that has this content is left alone, since another HDF5 may lay it out otherwise."""
    try:
        old = storage.load(path, _KIND)
        is_same = old.settings == json.loads(json.dumps(settings)) and old.arrays.keys() == {
            *arrays
        }
        if is_same and all(old.arrays[n].tobytes() == arrays[n].tobytes() for n in arrays):
            return
    except (FileNotFoundError, DamagedFileError):
        pass
    storage.save(path, _KIND, arrays, settings, tightly=True)


@cache
def read(path: Path) -> RecordFile:
    try:
        return RecordFile(path, storage.load(path, _KIND))
    except DamagedFileError:
        raise InputError(
            f"{path} is damaged: its checksum does not match. Restore it with git, or install "
            "identity-effects again."
        ) from None
