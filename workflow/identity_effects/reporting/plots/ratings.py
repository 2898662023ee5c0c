"""Each probe's rating: the mean, its SD, and the single trials, which are often bimodal."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import Patch

from identity_effects.files.results import Results, select
from identity_effects.foundation.cell_names import describe
from identity_effects.reporting.plots import arrangement, style

_BARS: dict[int, dict[str, Any]] = {1: {"facecolor": style.SKY}, 0: {"facecolor": "#F6D591"}}
_TRIALS: dict[str, Any] = {
    "marker": "o",
    "markersize": 1.5,
    "markeredgewidth": 0,
    "color": "#333333",
    "ls": "",
}
_PUBLISHED: dict[str, Any] = {
    "marker": "D",
    "markersize": 3.6,
    "mfc": "white",
    "mec": style.VERMILION,
    "ls": "",
}


def plot(results: Results, title: str, published: pd.DataFrame | None = None) -> Figure:
    """`published` has the swept settings, `probe` and `mean`."""
    cells, title = arrangement.first_panels(arrangement.combinations(results, results.swept), title)
    columns = arrangement.columns_for(results, results.swept)
    figure, axes = style.panels(
        len(cells), columns, title, 1.9 if len(cells) > 1 else 2.8, sharey=True
    )
    for ax, cell in zip(axes, cells, strict=True):
        ratings = select(results.ratings, cell)
        probes = draw_ratings(ax, ratings, results.probe_labels)
        diverged = ratings.loc[ratings["rating"].isna(), "trial"].nunique()
        ax.set_title(
            style.wrapped(describe(cell) + (f" ({diverged} diverged)" if diverged else ""))
        )
        if published is not None:
            means = select(published, cell).set_index("probe")["mean"].reindex(probes)
            ax.plot(range(len(probes)), means, **_PUBLISHED, zorder=5, clip_on=False)
    for ax in axes[::columns]:
        ax.set_ylabel("rating")
    legend: dict[str, Artist] = {
        "well formed": Patch(**_BARS[1]),
        "ill formed": Patch(**_BARS[0], hatch="////", hatchcolor="white"),
        f"{results.trials} trials, and SD": Line2D([], [], **dict[str, Any](_TRIALS, markersize=3)),
    }
    if published is not None:
        legend["published mean"] = Line2D([], [], **_PUBLISHED)
    style.legend_below(figure, list(legend.values()), list(legend))
    return figure


def draw_ratings(ax: Axes, ratings: pd.DataFrame, labels: Mapping[str, int]) -> list[str]:
    """One cell's bars. Returns the probes, from left to right."""
    probes = list(dict.fromkeys(ratings["probe"]))
    by_trial = ratings.pivot(index="trial", columns="probe", values="rating")[probes]
    places = np.arange(len(probes))
    ax.bar(
        places,
        by_trial.mean(),
        color=[_BARS[labels[probe]]["facecolor"] for probe in probes],
        hatch=[None if labels[probe] else "////" for probe in probes],
        hatchcolor="white",
    )
    ax.errorbar(places, by_trial.mean(), by_trial.std(), fmt="none", color="black", linewidth=0.7)
    spread = np.linspace(-0.3, 0.3, len(by_trial) + 2)[1:-1, None]
    ax.plot((places + spread).ravel(), by_trial.to_numpy().ravel(), **_TRIALS, alpha=0.6)
    crowded = len(probes) * max(map(len, probes)) > 24
    ax.set_xticks(places, probes, rotation=90 if crowded else 0)
    ax.set(xlim=(-0.6, len(probes) - 0.4), ylim=(-0.03, 1.03), yticks=[0, 0.5, 1])
    return probes
