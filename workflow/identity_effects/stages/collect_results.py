"""Gathers an experiment's scores and curves into tidy tables."""

import json
from collections.abc import Iterator, Mapping
from functools import lru_cache
from pathlib import Path
from typing import Any

import pandas as pd

from identity_effects.analysis.collection import collect
from identity_effects.analysis.kept import as_written, item_table, trained_as
from identity_effects.core.trial import Curves
from identity_effects.core.trial_ranges import range_of
from identity_effects.engine.assignment import Assignment
from identity_effects.store import record, storage
from identity_effects.store.csv_tables import write_csv, write_csv_parts
from identity_effects.store.datasets import load_datasets
from identity_effects.store.trials import KIND, load_scores, load_trials, trials_in


def run(job: Assignment) -> None:
    versions: list[dict[str, str]] = []

    def curves_of(key: str) -> dict[int, Curves]:
        curves = {}
        if key in job.unkeyed["record"]:
            path, index, count = job.unkeyed["record"][key]
            cell = record.read(Path(path)).cells[index]
            curves = {number: cell.trial(number).curves for number in range(count)}
            versions.extend(origin["versions"] for origin in cell.origins[:count])
        for name, _ in job.unkeyed["files"].get(key, ()):
            file = storage.load(job.results / name, KIND)
            curves |= {number: trial.curves for number, trial in trials_in(file).items()}
            versions.append(file.versions)
        return curves

    experiment = {name: value for name, value in job.settings.items() if name != "from"}
    description, tables = collect(experiment, load_scores(job.inputs["scores"]), curves_of)
    description |= {
        "versions": storage.merge_versions(versions),
        "format_version": storage.FORMAT_VERSION,
        "code": job.code,
        "adopted": job.adoptions(),
    }
    description_path, *table_paths = job.outputs
    storage.write_text(description_path, json.dumps(description, indent=1, ensure_ascii=False))
    for path in table_paths:
        write_csv(path, tables[path.stem])
    if "items" in description["keep"]:
        items = as_written(description, _items(job, description))
        write_csv_parts(description_path.with_name("items.csv"), items)


def _items(job: Assignment, experiment: Mapping[str, Any]) -> Iterator[pd.DataFrame]:
    """A cell's trial at a time."""
    trials_at, datasets_at = lru_cache(8)(load_trials), lru_cache(1)(load_datasets)
    for cell in experiment["cells"]:
        for number in range(experiment["trials"]):
            files = job.unkeyed["files"][trained_as(cell, number)["key"]]
            file, source = next(pair for pair in files if number in range_of(pair[0]))
            outputs = trials_at(job.results / file)[number].outputs
            assert outputs is not None
            dataset = datasets_at(job.results / source)[number]
            yield item_table(dataset, outputs, cell["levels"], number)
