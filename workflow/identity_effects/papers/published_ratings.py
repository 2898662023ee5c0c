"""The bars that Brugiapaglia, Liu and Tupper published, and whether ours agree with them.

The CSV file beside this module has the mean and SD over 40 trials of 384 bars, measured from the
pixels of the plots in the authors' repository, mattjliu/Identity-Effects-Experiments.
"""

from collections.abc import Mapping
from pathlib import Path

import numpy as np
import pandas as pd

from identity_effects.files.results import Results
from identity_effects.reporting.tables import Table

PUBLISHED_TRIALS = 40
STANDARD_ERRORS = 3
# Covers the error of reading bars from pixels, and bars whose SD is 0.
SLACK = 0.02
BAR = ["experiment", "encoding", "depth", "probe"]


def published() -> pd.DataFrame:
    """The columns of `BAR`, then `mean` and `sd`."""
    return pd.read_csv(Path(__file__).with_suffix(".csv"), dtype={"probe": str})


def agreement(ratings: pd.DataFrame) -> pd.DataFrame:
    """One row per bar that both have. `ratings` has the columns of `BAR`, and `rating`."""
    ours = ratings.groupby(BAR, sort=False)["rating"].agg(n="count", mean="mean", sd="std")
    theirs = published().rename(columns={"mean": "published_mean", "sd": "published_sd"})
    bars = ours.reset_index().merge(theirs, on=BAR)
    variance = bars["sd"].fillna(0) ** 2 / bars["n"] + bars["published_sd"] ** 2 / PUBLISHED_TRIALS
    bars["tolerance"] = STANDARD_ERRORS * np.sqrt(variance.astype(float)) + SLACK
    bars["agrees"] = (bars["mean"] - bars["published_mean"]).abs() <= bars["tolerance"]
    return bars


def paper_ratings(inputs: Mapping[str, Path]) -> pd.DataFrame:
    """The ratings of those experiments that sweep what the paper does, in one table."""
    columns = ["experiment", "encoding", "depth", "trial", "probe", "rating"]
    frames = [
        results.ratings.assign(experiment=name)[columns]
        for name, folder in inputs.items()
        if set((results := Results(folder)).swept) == {"encoding", "depth"}
    ]
    return pd.concat(frames, ignore_index=True) if frames else pd.DataFrame(columns=columns)


def agreement_table(inputs: Mapping[str, Path]) -> Table:
    bars = agreement(paper_ratings(inputs))
    return Table(
        bars,
        f"{bars['agrees'].sum()} of {len(bars)} bars agree with the published ones: the means "
        f"differ by at most {STANDARD_ERRORS} standard errors of their difference, plus {SLACK}.",
    )
