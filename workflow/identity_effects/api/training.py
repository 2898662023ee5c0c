"""Trains in this process, by the same steps as the workflow."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import pandas as pd

from identity_effects.analysis.collection import best_of, collect
from identity_effects.analysis.kept import item_table
from identity_effects.api.tasks import Task, expanded
from identity_effects.api.trained import Trained
from identity_effects.config.serialised import description, serialise
from identity_effects.core.trial import Curves
from identity_effects.fingerprints.digests import planned_digest
from identity_effects.measures.common.scoring import score
from identity_effects.store import storage
from identity_effects.store.trials import CellScores
from identity_effects.tasks.common.facts import facts_of
from identity_effects.training.trained_network import TrainedNetwork, network_arrays


def train(
    task: Task,
    kind: Any = "feedforward",
    *,
    select: str | Sequence[str] = (),
    keep: str | Sequence[str] = (),
    **learner: Any,
) -> Trained:
    """Train every trial of the task. A list for a setting is a sweep, and becomes a column.

    `kind` is a name, a function that builds a model, a classifier, a mapping of settings, or a
    list of any of these. `learner` then holds the settings that they share.
    """
    written: Any = {"kind": kind, **learner}
    kinds = kind if isinstance(kind, list) else [kind]
    if any(isinstance(choice, Mapping) for choice in kinds):
        written = [
            learner | (dict(choice) if isinstance(choice, Mapping) else {"kind": choice})
            for choice in kinds
        ]
    settings = task.settings | {"learner": written, "select": select, "keep": keep}
    experiment = expanded(settings, int(task.seed))
    first = experiment.cells[0]
    experiment = replace(experiment, name=first.task.kind, trials=len(task.datasets_of(first)))
    planned_digest.cache_clear()  # a notebook outlives edits to its files
    parts = (serialise(cell, with_model_files=False) for cell in experiment.trained_cells)
    described = description(experiment, ((str(n), part, None) for n, part in enumerate(parts)))

    curves: dict[str, dict[int, Curves]] = {}
    scores: dict[str, CellScores] = {}
    items, networks = [], {}
    for cell, about in zip(experiment.cells, described["cells"], strict=True):
        datasets, learners = task.datasets_of(cell), [c.learner for c in cell.candidates or [cell]]
        keys = [tried["key"] for tried in about.get("candidates", [about])]
        facts, labels = facts_of(datasets.values()), datasets[min(datasets)].probe_labels
        scores |= {key: CellScores({}, facts, labels) for key in keys}
        for chosen in learners:
            chosen.fetch()
        for number, dataset in datasets.items():
            fitted = [settings.fit(dataset, task.seed, number) for settings in learners]
            trials = [model.trial(dataset) for model in fitted]
            for key, trial in zip(keys, trials, strict=True):
                curves.setdefault(key, {})[number] = trial.curves
                scores[key].by_trial[number] = score(trial, dataset)
            outputs = trials[best := best_of([trial.curves for trial in trials])].outputs
            assert outputs is not None
            if "items" in experiment.keep:
                items.append(item_table(dataset, outputs, cell.levels, number))
            if "weights" in experiment.keep:
                networks[keys[best], number] = (
                    TrainedNetwork(learners[best], fitted[best], dataset),
                    network_arrays(dataset, fitted[best], outputs),
                )
    described, tables = collect(described, scores, curves.__getitem__)
    packages = sorted({name for cell in experiment.cells for name in cell.learner.packages})
    versions = storage.library_versions(*packages)
    described |= {"versions": versions, "format_version": storage.FORMAT_VERSION}
    tables |= {"items": pd.concat(items, ignore_index=True)} if items else {}
    trained = Trained(described, tables)
    trained.kept = networks
    return trained
