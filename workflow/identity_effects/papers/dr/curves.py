"""Accuracy by training size and dimension: Figures 1 and 2 and Table 1 of Kopparti and Weyde."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter
from matplotlib.transforms import ScaledTranslation

from identity_effects.files.results import Results
from identity_effects.foundation.cell_names import describe
from identity_effects.papers.dr import accuracies, published
from identity_effects.papers.dr.accuracies import LEARNERS
from identity_effects.reporting.plots import intervals, style

_DIMENSIONS = (2, 3, 5, 10, 20, 50, 100)


def training_size(inputs: Mapping[str, Path], title: str) -> Figure:
    figure, ax = _by_share(inputs, title)
    shares = [published.MID_FUSION_PERFECT_FROM, 0.5]
    ax.plot(shares, [1, 1], **_published("mid"), label="mid fusion, by the paper's text")
    style.legend_below(figure, *ax.get_legend_handles_labels())
    return figure


def split(inputs: Mapping[str, Path], title: str) -> Figure:
    figure, ax = _by_share(inputs, title)
    for fusion, ceiling in published.SPLIT_CEILINGS.items():
        label = f"{LEARNERS[fusion]}, published ceiling"
        ax.plot([0.75, 0.95], [ceiling] * 2, **_published(fusion), label=label)
    style.legend_below(figure, *ax.get_legend_handles_labels())
    return figure


def dimension(inputs: Mapping[str, Path], title: str) -> Figure:
    [results] = map(Results, inputs.values())
    figure, axes = _curves(results, accuracies.trials(results), "dimension", title)
    for fusion, rows in published.published(1).groupby("fusion", sort=False):
        look = _published(str(fusion))
        look.update(linestyle="", marker="x", markersize=3.5)
        label = f"{LEARNERS[str(fusion)]}, published"
        axes[0].plot(rows["row"].astype(int), rows["published_mean"], **look, label=label)
    for ax in axes:
        ax.set(xlabel="dimension", xscale="log")
        ax.set_xticks(_DIMENSIONS, map(str, _DIMENSIONS))
        ax.minorticks_off()
    style.legend_below(figure, *axes[0].get_legend_handles_labels())
    return figure


def _published(fusion: str) -> dict[str, Any]:
    """A thin rule with end marks, which no one takes for a measurement."""
    colour = style.series_style(list(LEARNERS).index(fusion))["color"]
    return {"color": colour, "linewidth": 0.8, "linestyle": ":", "marker": "|", "markersize": 8}


def _by_share(inputs: Mapping[str, Path], title: str) -> tuple[Figure, Axes]:
    """The figure, and its panel of test accuracies."""
    [results] = map(Results, inputs.values())
    trials = accuracies.trials(results)
    trials["share"] = trials.get("train_share", 1 - trials["test_share"])
    figure, axes = _curves(results, trials, "share", title, "train_share", "test_share")
    for ax in axes:
        ax.set_xlabel("share of the pairs that is trained on")
        ax.xaxis.set_major_formatter(PercentFormatter(1, decimals=0))
        ax.locator_params(axis="x", steps=[1, 5, 10], nbins=6)
    return figure, axes[0]


def _curves(
    results: Results, trials: pd.DataFrame, along: str, title: str, *made_of: str
) -> tuple[Figure, list[Axes]]:
    lines = accuracies.with_other_sweeps(results, ["fusion"], [along, *made_of])
    cells = accuracies.by_cell(trials, [*lines, along]).sort_values(along, kind="stable")
    title += accuracies.divergence_note(cells)
    figure, axes = style.panels(2, 2, title, 2.6, sharey=True)
    for ax, part, name in zip(axes, ("test", "train"), ("test set", "training set"), strict=True):
        for _, curve in cells.groupby(lines, sort=False):
            _draw_curve(ax, curve, along, part, curve.iloc[0][lines].to_dict())
        ax.axhline(0.5, color=style.GREY, linewidth=0.6, linestyle=":", zorder=0)
        ax.set_title(name)
    axes[0].set_ylim(min(0.45, axes[0].get_ylim()[0]), 1.03)
    axes[0].set_ylabel(f"accuracy in {results.trials} trials:\n{intervals.CAPTION}")
    axes[0].yaxis.set_major_formatter(PercentFormatter(1, decimals=0))
    return figure, axes


def _draw_curve(
    ax: Axes, curve: pd.DataFrame, along: str, part: str, levels: dict[str, Any]
) -> None:
    fusion = levels.pop("fusion")
    index = list(LEARNERS).index(fusion)
    look = style.series_style(index, markers=True)
    label = ", ".join(filter(None, [LEARNERS[fusion], describe(levels)]))
    mean, kept = curve[f"{part}_mean"], curve["trials"] - curve["diverged"]
    [line] = ax.plot(curve[along], mean, **look, label=label)
    ends = intervals.mean_interval(mean, curve[f"{part}_sd"], kept)
    whiskers = ax.vlines(curve[along], *ends, color=look["color"], linewidth=0.7)
    # A few points aside, on any scale, so that no learner's whiskers hide another's.
    aside = ScaledTranslation(2 * (index - 1) / 72, 0, ax.figure.dpi_scale_trans)
    for artist in (line, whiskers):
        artist.set_transform(ax.transData + aside)
