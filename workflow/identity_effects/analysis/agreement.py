"""How well our means agree with published ones.

A frame has a row per value: `n`, `mean` and `sd`, and the same as `published_n` and so on.
"""

import numpy as np
import pandas as pd

STANDARD_ERRORS = 3
# Covers the error of reading a value from a plot, and values whose SD is 0.
SLACK = 0.02


def with_verdicts(values: pd.DataFrame) -> pd.DataFrame:
    """Adds `tolerance` and `agrees`."""
    tolerance = STANDARD_ERRORS * np.sqrt(_sampling_variance(values)) + SLACK
    return values.assign(
        tolerance=tolerance, agrees=(values["mean"] - values["published_mean"]).abs() <= tolerance
    )


def closeness(values: pd.DataFrame) -> dict[str, float]:
    """The root-mean-square error and the correlation."""
    ours, theirs = (values[name].astype(float) for name in ("mean", "published_mean"))
    varies = ours.std() > 0 and theirs.std() > 0
    return {
        "error": float(np.sqrt(((ours - theirs) ** 2).mean())),
        "correlation": ours.corr(theirs) if varies else np.nan,
    }


def closeness_by_sampling(values: pd.DataFrame) -> dict[str, float]:
    """What `closeness` would be about, if both sides were samples of the same experiment."""
    noise = _sampling_variance(values).mean()
    spread = values["mean"].var() + values["published_mean"].var()
    return {
        "error": float(np.sqrt(noise)),
        "correlation": 1 - noise / spread if spread > 0 else np.nan,
    }


def _sampling_variance(values: pd.DataFrame) -> pd.Series:
    ours, theirs = (
        values[f"{side}sd"].astype(float).fillna(0) ** 2 / values[f"{side}n"].astype(float)
        for side in ("", "published_")
    )
    return ours + theirs
