"""From scored trials to an experiment's description and tidy tables."""

import math
import warnings
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from functools import reduce
from typing import Any

import numpy as np
import pandas as pd

from identity_effects.core.dataset import YES_OR_NO
from identity_effects.core.objectives import Objective, restore_objective
from identity_effects.core.trial import Curves, Scores
from identity_effects.measures.common.answered import gap
from identity_effects.store.trials import CellScores


def collect(
    experiment: Mapping[str, Any],
    scores: Mapping[str, CellScores],
    curves_of: Callable[[str], Mapping[int, Curves]],
) -> tuple[dict[str, Any], dict[str, pd.DataFrame]]:
    """`scores` and `curves_of` go by the key of a cell, or of one of its candidates."""
    parts: dict[str, list[pd.DataFrame]] = defaultdict(list)
    labels: dict[str, int | None] = {}
    cells, numbers = [], range(experiment["trials"])
    for cell in experiment["cells"]:
        candidates = cell.get("candidates", [{"key": cell["key"], "levels": {}}])
        curves = [curves_of(candidate["key"]) for candidate in candidates]
        chosen = [best_of([by_trial[number] for by_trial in curves]) for number in numbers]
        trials = [
            (curves[best][number], scores[candidates[best]["key"]].by_trial[number])
            for number, best in enumerate(chosen)
        ]
        labels |= scores[cell["key"]].probe_labels
        about = {"data": scores[cell["key"]].facts}
        cells.append(cell | about | ({"chosen": chosen} if "candidates" in cell else {}))
        objective = restore_objective({"name": cell["objective"], **cell["objective_settings"]})
        choices = [candidates[best]["levels"] for best in chosen]
        frames = tidy(trials, cell["novel_probes"], cell["levels"], objective, choices)
        for name, frame in frames.items():
            parts[name].append(frame)
    tables = {name: pd.concat(frames, ignore_index=True) for name, frames in parts.items()}
    return {**experiment, "cells": cells, "probe_labels": labels}, tables


def best_of(candidates: Sequence[Curves]) -> int:
    """By the validation loss and nothing else. A tie goes to the earlier candidate."""
    losses = [curves.measures.get("validation_loss", math.nan) for curves in candidates]
    return min(range(len(losses)), key=lambda index: (math.isnan(losses[index]), losses[index]))


def tidy(
    trials: Sequence[tuple[Curves, Scores]],
    novel_probes: Sequence[Sequence[str]],
    levels: Mapping[str, Any],
    objective: Objective = YES_OR_NO,
    choices: Sequence[Mapping[str, Any]] = (),
) -> dict[str, pd.DataFrame]:
    """One cell's tables. `novel_probes` names the well-formed and the ill-formed ones.

    `choices` has the levels that each trial selected.
    """
    ratings, accuracy, measures = [], [], []
    for number, (curves, scores) in enumerate(trials):
        ratings += [(number, *rating) for rating in scores.ratings.items()]
        accuracy += [(number, s, scores.measures[f"{s}_accuracy"]) for s in ("train", "test")]
        measures.append({"trial": number, **_measures(curves, scores, novel_probes, objective)})
    tables = {
        "ratings": pd.DataFrame(ratings, columns=["trial", "probe", "rating"]),
        "accuracy": pd.DataFrame(accuracy, columns=["trial", "split", "accuracy"]),
        "measures": pd.DataFrame(measures),
        "losses": _loss_curves([curves for curves, _ in trials]),
    }
    selected = pd.DataFrame(list(choices), dtype=object).add_prefix("selected_")
    tables["measures"][list(selected)] = selected
    for frame in tables.values():
        for position, (setting, level) in enumerate(levels.items()):
            # As objects, so that a level of 1 is not written 1.0 beside one of 0.5.
            frame.insert(position, setting, pd.Series([level] * len(frame), dtype=object))
    return tables


def _measures(
    curves: Curves, scores: Scores, novel_probes: Sequence[Sequence[str]], objective: Objective
) -> dict[str, Any]:
    good, bad = (
        float(np.mean([scores.ratings[name] for name in names])) if names else np.nan
        for names in novel_probes
    )
    last = int(curves.measures.get("stopping_epoch", 0)) - 1
    of_splits = {k: v for k, v in scores.measures.items() if k.endswith(("_accuracy", "_auc"))}
    return {
        "diverged": bool(np.isnan(list(scores.ratings.values())).any()),
        "gap": gap(good, bad, objective),
        "train_loss": float(curves.train_loss[last]),
        "test_loss": float(curves.test_loss[last]),
        **of_splits,
        **dict(sorted((scores.measures | curves.measures).items())),
    }


def _loss_curves(trials: Sequence[Curves]) -> pd.DataFrame:
    """`trials` counts those that have not diverged by that epoch, and are in its means.

    Accuracy is measured at checkpoints only, and is NaN between them. With trials from the record,
    only the epochs that it keeps have a row.
    """
    epochs = max(len(trial.train_loss) for trial in trials)
    curves: dict[str, np.ndarray] = defaultdict(lambda: np.full((len(trials), epochs), np.nan))
    for row, trial in enumerate(trials):
        tested = np.isfinite(trial.test_loss) | np.isnan(trial.test_loss).all()  # or never taken
        # A prompted model has a test loss alone.
        is_prompted = np.isnan(trial.train_loss).all() and np.isfinite(trial.test_loss).all()
        finite = np.flatnonzero((np.isfinite(trial.train_loss) | is_prompted) & tested)
        curves["train"][row, finite] = trial.train_loss[finite]
        curves["test"][row, finite] = trial.test_loss[finite]
        for split, accuracy in sorted(trial.accuracy.items()):
            curves[f"{split}_accuracy"][row, trial.checkpoints - 1] = accuracy
    columns = {
        "epoch": np.arange(1, epochs + 1),
        "trials": np.isfinite(np.fmax(curves["train"], curves["test"])).sum(axis=0),
    }
    with warnings.catch_warnings(action="ignore", category=RuntimeWarning):  # too few trials: NaN
        for name, values in curves.items():
            columns[f"{name}_mean"] = np.nanmean(values, axis=0).astype(np.float32)
            columns[f"{name}_sd"] = np.nanstd(values, axis=0, ddof=1).astype(np.float32)
    thinned = [trial.kept_epochs for trial in trials if trial.kept_epochs is not None]
    kept = reduce(np.intersect1d, thinned, columns["epoch"]) - 1
    return pd.DataFrame({name: column[kept] for name, column in columns.items()})
