"""Sets the share of dead units beside the fit."""

from collections.abc import Mapping
from pathlib import Path

import numpy as np
import pandas as pd

from identity_effects.papers.dr.accuracies import LEARNERS, percent
from identity_effects.reporting.tables import Table
from identity_effects.store.results import Results

UNFITTED = 0.55
"""The training accuracy up to which a network did not fit, as in every study's readings."""


def explained_share(results: Results) -> np.ndarray:
    """(cells, trials): 1 if a trial has both no living unit and no fit, or neither."""
    shares = results.by_cell("dead_units")
    agrees = (shares == 1) == (results.by_cell("train_accuracy") <= UNFITTED)
    return np.where(np.isnan(shares), np.nan, agrees)


def table(inputs: Mapping[str, Path]) -> Table:
    [results] = map(Results.load, inputs.values())
    shares, train = results.by_cell("dead_units"), results.by_cell("train_accuracy")
    cells = pd.DataFrame(results.cell_levels)
    counts = {
        "trials": ~np.isnan(shares),
        "all_dead": shares == 1,
        "unfitted": train <= UNFITTED,
        "both": (shares == 1) & (train <= UNFITTED),
    }
    means = {"dead": shares, "train": train, "test": results.by_cell("test_accuracy")}
    data = cells.assign(
        **{name: pd.DataFrame(values).mean(axis=1) for name, values in means.items()},
        **{name: flags.sum(axis=1) for name, flags in counts.items()},
    )
    shown = data.assign(**{name: data[name].map(percent) for name in means})
    caption = (
        "The mean share of dead units in the first hidden layer, which no training pair activates "
        "after training, and the mean training and test accuracy, in percent. Then the trials "
        "that did not diverge, those in which all units are dead, those with a training accuracy "
        f"of at most {UNFITTED:.0%}, and those with both."
    )
    return Table(data, caption, shown.replace({"fusion": LEARNERS}))
