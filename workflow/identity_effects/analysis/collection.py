"""From stored trials to an experiment's description and tidy tables."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from identity_effects.files import storage
from identity_effects.files import trials as trial_files
from identity_effects.tasks.common.dataset import YES_OR_NO
from identity_effects.tasks.common.objectives import Objective, restore_objective
from identity_effects.training.outcome import Outcome


def collect(
    experiment: Mapping[str, Any], files: Sequence[Sequence[Path]]
) -> tuple[dict[str, Any], dict[str, pd.DataFrame]]:
    """`files` holds each cell's trial files, which may have more trials than the experiment."""
    parts: dict[str, list[pd.DataFrame]] = {}
    labels: dict[str, int] = {}
    versions: list[dict[str, str]] = []
    for cell, paths in zip(experiment["cells"], files, strict=True):
        stored = {t: own for path in paths for t, own in trial_files.load_outcomes(path).items()}
        outcomes = {trial: stored[trial] for trial in range(experiment["trials"])}
        headers = [storage.load(path, trial_files.KIND) for path in paths]
        versions += [header.versions for header in headers]
        cell_labels = headers[0].settings["probe_labels"]
        labels |= {probe: cell_labels[probe] for probe in outcomes[0].ratings}
        objective = restore_objective({"name": cell["objective"], **cell["objective_settings"]})
        for name, frame in tidy(outcomes, cell["novel_probes"], cell["levels"], objective).items():
            parts.setdefault(name, []).append(frame)
    tables = {name: pd.concat(frames, ignore_index=True) for name, frames in parts.items()}
    return {
        **experiment,
        "probe_labels": labels,
        "versions": storage.merge_versions(versions),
    }, tables


def tidy(
    outcomes: Mapping[int, Outcome],
    novel_probes: Sequence[Sequence[str]],
    levels: Mapping[str, Any],
    objective: Objective = YES_OR_NO,
) -> dict[str, pd.DataFrame]:
    """One cell's tables. `novel_probes` names the well-formed and the ill-formed ones."""
    ratings = [(t, *item) for t, own in outcomes.items() for item in own.ratings.items()]
    accuracy = [
        (trial, split, own.accuracy[split])
        for trial, own in outcomes.items()
        for split in ("train", "test")
    ]
    tables = {
        "ratings": pd.DataFrame(ratings, columns=["trial", "probe", "rating"]),
        "accuracy": pd.DataFrame(accuracy, columns=["trial", "split", "accuracy"]),
        "measures": pd.DataFrame(
            {"trial": trial, **_measures(own, novel_probes, objective)}
            for trial, own in outcomes.items()
        ),
        "losses": _loss_curves(list(outcomes.values())),
    }
    for frame in tables.values():
        for position, (setting, level) in enumerate(levels.items()):
            # As objects, so that a level of 1 is not written 1.0 beside one of 0.5.
            frame.insert(position, setting, pd.Series([level] * len(frame), dtype=object))
    return tables


def _measures(
    outcome: Outcome, novel_probes: Sequence[Sequence[str]], objective: Objective
) -> dict[str, Any]:
    good, bad = (
        float(np.mean([outcome.ratings[name] for name in names])) if names else np.nan
        for names in novel_probes
    )
    last = int(outcome.measures.get("stopping_epoch", 0)) - 1
    return {
        "diverged": bool(np.isnan(list(outcome.ratings.values())).any()),
        "gap": objective.gap(good, bad),
        "train_loss": float(outcome.train_loss[last]),
        "test_loss": float(outcome.test_loss[last]),
        **{f"{split}_accuracy": value for split, value in outcome.accuracy.items()},
        **{f"{split}_auc": value for split, value in outcome.auc.items()},
        **dict(sorted(outcome.measures.items())),
    }


def _loss_curves(outcomes: Sequence[Outcome]) -> pd.DataFrame:
    """`trials` counts those that have not diverged by that epoch, and are in its means."""
    train = pd.DataFrame([own.train_loss for own in outcomes], dtype=float)
    test = pd.DataFrame([own.test_loss for own in outcomes], dtype=float)
    finite = np.isfinite(train) & np.isfinite(test)
    curves = {"epoch": np.arange(1, train.shape[1] + 1), "trials": finite.sum()}
    for name, losses in (("train", train.where(finite)), ("test", test.where(finite))):
        curves |= {f"{name}_mean": losses.mean(), f"{name}_sd": losses.std()}
    # Accuracy is measured at checkpoints only, and is NaN between them.
    measured = [own for own in outcomes if own.accuracy_by_checkpoint]
    for split in sorted(measured[0].accuracy_by_checkpoint) if measured else ():
        rows = [own.accuracy_by_checkpoint[split] for own in measured]
        accuracy = pd.DataFrame(rows, columns=measured[0].checkpoints - 1)
        accuracy = accuracy.reindex(columns=train.columns)
        curves |= {
            f"{split}_accuracy_mean": accuracy.mean(),
            f"{split}_accuracy_sd": accuracy.std(),
        }
    return pd.DataFrame(curves).astype(dict.fromkeys(list(curves)[2:], np.float32))
