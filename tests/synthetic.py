"""Experiment folders with known ratings, written by the real collection code."""

import itertools
import json
from functools import cache
from pkgutil import resolve_name

import numpy as np
import pandas as pd

from identity_effects.analysis.collection import tidy
from identity_effects.config.loading import load_config
from identity_effects.core.trial import Curves, Scores
from identity_effects.planning.plan import make_plan
from identity_effects.store.csv_tables import write_csv
from identity_effects.store.results import Results


def write_experiment(folder, sweep, gap, trials=20, loss=lambda levels: 1.0):
    """`gap(levels, trial)` is YY − YZ, and `loss(levels)` the test loss."""
    novel = [["YY"], ["YZ"]]
    cells, tables = [], []
    for values in itertools.product(*sweep.values()):
        levels = dict(zip(sweep, values, strict=True))
        outcomes = []
        for trial in range(trials):
            half = gap(levels, trial) / 2
            scores = {"train_accuracy": 1.0, "test_accuracy": 0.5 + half}
            scores |= {"train_auc": 1.0, "test_auc": 0.5 + half}
            curve = np.full(3, loss(levels) + 0 * half, dtype=np.float32)
            ratings = {"YY": 0.5 + half, "YZ": 0.5 - half}
            outcomes.append((Curves(curve, curve), Scores(ratings, scores)))
        cells.append({"levels": levels, "encoding": None, "novel_probes": novel})
        tables.append(tidy(outcomes, novel, levels))
    for name in tables[0]:
        write_csv(folder / f"{name}.csv", pd.concat(of_cell[name] for of_cell in tables))
    description = {
        "name": folder.name,
        "seed": 0,
        "trials": trials,
        "swept": list(sweep),
        "cells": cells,
        "probe_labels": {"YY": 1, "YZ": 0},
        "versions": {},
    }
    (folder / "experiment.json").write_text(json.dumps(description))
    return Results.load(folder)


def write_measures(folder, description, measure):
    """`measure(settings)` gives those of a trial's measures that are not perfect or 0."""
    folder.mkdir(parents=True)
    text = json.dumps({**description, "probe_labels": {}, "versions": {}})
    (folder / "experiment.json").write_text(text)
    rows = [
        cell["levels"]
        | {"trial": trial, "diverged": False, "gap": 0.0}
        | dict.fromkeys(["train_accuracy", "test_accuracy", "near_miss_accuracy"], 1.0)
        | measure(
            cell.get("task", {}) | cell.get("learner", {}) | cell["levels"] | {"trial": trial}
        )
        for cell in description["cells"]
        for trial in range(description["trials"])
    ]
    measures = pd.DataFrame(rows, dtype=object)
    write_csv(folder / "measures.csv", measures)
    if probes := [name for name in measures if name.isupper()]:
        keys = [*description["swept"], "trial"]
        write_csv(folder / "ratings.csv", measures.melt(keys, probes, "probe", "rating"))
    return Results.load(folder)


def measured(folder, cells, measure, trials=20, **about_each_cell):
    """Results with these levels, which need not be a full grid."""
    description = {"name": folder.name, "seed": 0, "trials": trials, "swept": list(cells[0])}
    description["cells"] = [
        {"levels": levels, "encoding": None, **about_each_cell} for levels in cells
    ]
    return write_measures(folder, description, measure)


@cache
def plan_of(overrides="{}"):
    return make_plan(load_config(values={"experiments": json.loads(overrides)}))


class World:
    """A plan's tables and figures, made of results that `write_measures` stores on demand."""

    def __init__(self, folder, measure, plan=None, **overrides):
        self.folder, self.measure = folder, measure
        self.plan = plan or plan_of(json.dumps(overrides))

    def table(self, name):
        return self.product("write_table", name)

    def figure(self, name):
        return self.product("draw_figure", name)

    def verdicts(self, name):
        return self.table(name).data.set_index("claim")["verdict"]

    def product(self, rule, name):
        job = self.plan.jobs[rule, name]
        inputs = {label: self._stored(path) for label, path in job.inputs.items()}
        build = resolve_name(f"identity_effects.{job.settings['function']}")
        return build(inputs, **job.settings["options"])

    def _stored(self, name):
        if not (self.folder / name).exists():
            description = self.plan.jobs["collect_results", name].settings
            write_measures(self.folder / name, description, self.measure)
        return self.folder / name
