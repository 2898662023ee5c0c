"""Each probe's rating: the mean, its interval, and the single trials, which are often bimodal."""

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
from identity_effects.reporting.plots import arrangement, intervals, style
from identity_effects.reporting.plots.look import PLAIN, Look

_BARS: dict[int | None, dict[str, Any]] = {
    1: {"label": "well formed", "facecolor": style.SKY, "hatch": None},
    0: {"label": "ill formed", "facecolor": "#F6D591", "hatch": "////"},
    None: {"label": "no right answer", "facecolor": "#CCCCCC", "hatch": None},
}
_MOST_DOTS = 200
# Of an upright label.
_FITTING_CHARACTERS, _INCHES_PER_CHARACTER = 4, 0.055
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


def plot(
    results: Results, title: str, published: pd.DataFrame | None = None, look: Look = PLAIN
) -> Figure:
    """`published` has the swept settings, `probe` and `mean`."""
    cells, title = arrangement.first_panels(arrangement.combinations(results, results.swept), title)
    columns = arrangement.columns_for(results, results.swept)
    figure, axes = style.panels(
        len(cells), columns, title, 1.9 if len(cells) > 1 else 2.8, sharey=True
    )
    longest = _FITTING_CHARACTERS
    for ax, cell in zip(axes, cells, strict=True):
        ratings = select(results.ratings, cell)
        probes = _draw_bars(ax, ratings, results.probe_labels)
        words = _words(results, cell)
        names = [style.wrapped(look.label(own, words.get(own)), 18) for own in probes]
        crowded = len(names) * max(map(len, names)) > 72 / min(columns, len(cells))
        ax.set_xticks(range(len(names)), names, rotation=90 if crowded else 0)
        if crowded:
            longest = max(longest, *(len(line) for name in names for line in name.splitlines()))
        diverged = ratings.loc[ratings["rating"].isna(), "trial"].nunique()
        ax.set_title(
            style.wrapped(look.cell(cell) + (f" ({diverged} diverged)" if diverged else ""))
        )
        if published is not None:
            means = select(published, cell).set_index("probe")["mean"].reindex(probes)
            ax.plot(range(len(probes)), means, **_PUBLISHED, zorder=5, clip_on=False)
    room = _INCHES_PER_CHARACTER * (longest - _FITTING_CHARACTERS)
    figure.set_figheight(figure.get_figheight() + room * len(axes[::columns]))
    for ax in axes[::columns]:
        ax.set_ylabel(look.label("rating"))
    legend: dict[str, Artist] = {
        bar["label"]: Patch(**bar, hatchcolor="white")
        for label, bar in _BARS.items()
        if label in results.probe_labels.values()
    }
    legend["95% interval of the mean"] = Line2D([], [], color="black", linewidth=1.2)
    shown = f"the first {_MOST_DOTS} of " if results.trials > _MOST_DOTS else ""
    dot = dict[str, Any](_TRIALS, markersize=3)
    legend[f"{shown}{results.trials} trials"] = Line2D([], [], **dot)
    if published is not None:
        legend["published mean"] = Line2D([], [], **_PUBLISHED)
    style.legend_below(figure, list(legend.values()), list(legend))
    return figure


def _words(results: Results, levels: Mapping[str, Any]) -> dict[str, str]:
    """Each probe in the task's own symbols, where its name by role does not spell them already."""
    cell = next(own for own in results.cells if own["levels"] == levels)
    words = cell.get("data", {}).get("probe_words", {})
    return {
        probe: (" · " if " " in "".join(word) else " ").join(word) + "'" * probe.endswith("'")
        for probe, word in words.items()
        if "".join(word) != probe.rstrip("'")
    }


def _draw_bars(ax: Axes, ratings: pd.DataFrame, labels: Mapping[str, int | None]) -> list[str]:
    """One cell's bars. Returns the probes, from left to right."""
    probes = list(dict.fromkeys(ratings["probe"]))
    by_trial = ratings.pivot(index="trial", columns="probe", values="rating")[probes]
    places = np.arange(len(probes))
    ax.bar(
        places,
        by_trial.mean(),
        color=[_BARS[labels[probe]]["facecolor"] for probe in probes],
        hatch=[_BARS[labels[probe]]["hatch"] for probe in probes],
        hatchcolor="white",
    )
    interval = intervals.mean_interval(by_trial.mean(), by_trial.std(), by_trial.count())
    ax.vlines(places, *interval, "black", linewidth=1.2, zorder=4)
    dots = by_trial.to_numpy()[:_MOST_DOTS]
    spread = np.linspace(-0.3, 0.3, len(dots) + 2)[1:-1, None]
    ax.plot((places + spread).ravel(), dots.ravel(), **_TRIALS, alpha=0.6)
    ax.set(xlim=(-0.6, len(probes) - 0.4), ylim=(-0.03, 1.03), yticks=[0, 0.5, 1])
    return probes
