"""A panel per claim, with the interval on which each test's verdict rests."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from matplotlib.figure import Figure

from identity_effects.analysis.claims import ALONE
from identity_effects.analysis.criteria import Criteria
from identity_effects.analysis.evidence import Evidence
from identity_effects.analysis.statements import Claim
from identity_effects.analysis.verdicts import CONTRADICTED
from identity_effects.reporting.plots import style
from identity_effects.store.results import Results


def draw(inputs: Mapping[str, Path], claims: Sequence[Any], criteria: Mapping[str, Any]) -> Figure:
    evidence = Evidence(
        {name: Results.load(path) for name, path in inputs.items()}, Criteria(**criteria)
    )
    tested = [claim for planned in claims if (claim := Claim(**planned)).contrasts]
    rows, tests = evidence.weigh(tested)
    figure, axes = style.panels(len(tested), 1, "Means and intervals on a fresh seed", 1.15)
    for ax, claim, row in zip(axes, tested, rows.to_dict("records"), strict=True):
        found = tests[tests["claim"] == claim.name]
        places = range(len(found))
        for threshold in claim.thresholds:
            ax.axvline(threshold, **style.CHANCE)
        against = found[["verdict"]] == CONTRADICTED
        ends = np.where(against, found[["mean_low", "mean_high"]], found[ALONE])
        ax.hlines(places, *ends.T, color=style.BLUE)
        ax.plot(found["mean"], places, "o", color=style.BLUE)
        # A test's label begins with its experiment, where the claim has several.
        names = (contrast.cell.rpartition(", ")[2] for contrast in claim.contrasts)
        ax.set_yticks(
            places, [f"{a}, {n:,} trials" for a, n in zip(names, found["n"], strict=True)]
        )
        ax.set(xlabel=row["measure"], ylim=(len(found) - 0.5, -0.5))
        style.shows(ax.xaxis, "difference")
        ax.set_title(style.wrapped(f"{claim.statement} ({row['verdict']})", 80), loc="left")
    return figure
