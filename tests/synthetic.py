"""Experiment folders with known ratings, written by the real collection code."""

import itertools
import json

import numpy as np
import pandas as pd

from identity_effects.analysis.collection import tidy
from identity_effects.files.csv_tables import write_csv
from identity_effects.files.results import Results
from identity_effects.training.outcome import Outcome


def write_experiment(folder, sweep, gap, trials=20, loss=lambda levels: 1.0):
    """`gap(levels, trial)` is YY − YZ, and `loss(levels)` the test loss."""
    novel = [["YY"], ["YZ"]]
    cells, tables = [], []
    for values in itertools.product(*sweep.values()):
        levels = dict(zip(sweep, values, strict=True))
        outcomes = {}
        for trial in range(trials):
            half = gap(levels, trial) / 2
            scores = {"train": 1.0, "test": 0.5 + half}
            curve = np.full(3, loss(levels) + 0 * half, dtype=np.float32)
            outcomes[trial] = Outcome(
                {"YY": 0.5 + half, "YZ": 0.5 - half}, scores, scores, curve, curve
            )
        cells.append({"levels": levels, "novel_probes": novel})
        tables.append(tidy(outcomes, novel, levels))
    for name in tables[0]:
        write_csv(folder / f"{name}.csv", pd.concat(own[name] for own in tables))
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
    return Results(folder)
