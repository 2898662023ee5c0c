"""Accuracy against the size of the training set: Figures 1 and 2 of Kopparti and Weyde."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from identity_effects.files.results import Results
from identity_effects.foundation.cell_names import describe
from identity_effects.papers.dr import accuracies, published
from identity_effects.papers.dr.accuracies import LEARNERS
from identity_effects.reporting.plots import style


def training_size(inputs: Mapping[str, Path], title: str) -> Figure:
    figure, ax = _curves(inputs, title)
    shares = [published.MID_FUSION_PERFECT_FROM, 0.5]
    ax.plot(shares, [1, 1], **_published("mid"), label="mid fusion, published")
    style.legend_below(figure, *ax.get_legend_handles_labels())
    return figure


def split(inputs: Mapping[str, Path], title: str) -> Figure:
    figure, ax = _curves(inputs, title)
    for fusion, ceiling in published.SPLIT_CEILINGS.items():
        label = f"{LEARNERS[fusion]}, published ceiling"
        ax.plot([0.75, 0.95], [ceiling] * 2, **_published(fusion), label=label)
    style.legend_below(figure, *ax.get_legend_handles_labels())
    return figure


def _published(fusion: str) -> dict[str, Any]:
    colour = style.series_style(list(LEARNERS).index(fusion))["color"]
    return {"color": colour, "linewidth": 5, "alpha": 0.3, "solid_capstyle": "butt", "zorder": 1}


def _curves(inputs: Mapping[str, Path], title: str) -> tuple[Figure, Axes]:
    """The figure, and its panel of test accuracies."""
    [results] = map(Results, inputs.values())
    trials = accuracies.trials(results)
    trials["share"] = trials.get("train_share", 1 - trials["test_share"])
    lines = accuracies.with_other_sweeps(results, ["fusion"], ["train_share", "test_share"])
    cells = accuracies.by_cell(trials, [*lines, "share"]).sort_values("share", kind="stable")
    title += accuracies.divergence_note(cells)
    figure, axes = style.panels(2, 2, title, 2.6, sharey=True)
    for ax, part, name in zip(axes, ("test", "train"), ("test set", "training set"), strict=True):
        for _, curve in cells.groupby(lines, sort=False):
            _draw_curve(ax, curve, part, curve.iloc[0][lines].to_dict())
        ax.axhline(0.5, color=style.GREY, linewidth=0.6, linestyle=":", zorder=0)
        ax.set(title=name, xlabel="share of the pairs that is trained on")
        ax.xaxis.set_major_formatter(PercentFormatter(1, decimals=0))
        ax.locator_params(axis="x", steps=[1, 5, 10], nbins=6)
    axes[0].set_ylim(min(0.45, axes[0].get_ylim()[0]), 1.03)
    axes[0].set_ylabel(f"accuracy, mean ± SD of {results.trials} trials")
    axes[0].yaxis.set_major_formatter(PercentFormatter(1, decimals=0))
    return figure, axes[0]


def _draw_curve(ax: Axes, curve: pd.DataFrame, part: str, levels: dict[str, Any]) -> None:
    fusion = levels.pop("fusion")
    look = style.series_style(list(LEARNERS).index(fusion), markers=True)
    label = ", ".join(filter(None, [LEARNERS[fusion], describe(levels)]))
    points = curve["share"], curve[f"{part}_mean"]
    ax.plot(*points, **look, label=label)
    ax.errorbar(*points, curve[f"{part}_sd"], fmt="none", color=look["color"], linewidth=0.7)
