"""Stores the outcomes of one cell's trials in one HDF5 file."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np

from identity_effects.files import storage
from identity_effects.training.outcome import Outcome

KIND = "trials"


def save_outcomes(
    path: Path,
    outcomes: Mapping[int, Outcome],
    settings: Mapping[str, Any],
    code: str,
    versions: Mapping[str, str] | None = None,
) -> None:
    trials = sorted(outcomes)
    rows = [outcomes[trial] for trial in trials]
    probes, splits = list(rows[0].ratings), list(rows[0].accuracy)
    arrays = {
        "trials": np.array(trials),
        "probes": np.array(probes),
        "splits": np.array(splits),
        "ratings": np.array([[row.ratings[probe] for probe in probes] for row in rows]),
        "accuracy": np.array([[row.accuracy[split] for split in splits] for row in rows]),
        "auc": np.array([[row.auc[split] for split in splits] for row in rows]),
        "train_loss": np.stack([row.train_loss for row in rows]),
        "test_loss": np.stack([row.test_loss for row in rows]),
    }
    for name in rows[0].measures:
        arrays[f"measures/{name}"] = np.array([row.measures[name] for row in rows], float)
    for split in rows[0].accuracy_by_checkpoint:
        curves = [row.accuracy_by_checkpoint[split] for row in rows]
        arrays |= {
            "checkpoints": rows[0].checkpoints,
            f"accuracy_by_checkpoint/{split}": np.stack(curves),
        }
    storage.save(path, KIND, arrays, settings, code, versions)


def load_outcomes(path: Path) -> dict[int, Outcome]:
    arrays = storage.load(path, KIND).arrays

    def by_name(values: str, names: str, row: int) -> dict[str, float]:
        return dict(zip(arrays[names].tolist(), arrays[values][row].tolist(), strict=True))

    def group(prefix: str, row: int) -> dict[str, Any]:
        return {
            name.removeprefix(prefix): values[row]
            for name, values in arrays.items()
            if name.startswith(prefix)
        }

    return {
        trial: Outcome(
            ratings=by_name("ratings", "probes", row),
            accuracy=by_name("accuracy", "splits", row),
            auc=by_name("auc", "splits", row),
            train_loss=arrays["train_loss"][row],
            test_loss=arrays["test_loss"][row],
            measures=group("measures/", row),
            checkpoints=arrays.get("checkpoints", np.empty(0, int)),
            accuracy_by_checkpoint=group("accuracy_by_checkpoint/", row),
        )
        for row, trial in enumerate(arrays["trials"].tolist())
    }
