"""Loss and accuracy during training."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.ticker import MaxNLocator

from identity_effects.files.results import Results, select
from identity_effects.reporting.plots import arrangement, intervals, style
from identity_effects.reporting.plots.look import PLAIN, Look

_MOST_POINTS = 500
_TRAINING: dict[str, Any] = {"linewidth": 0.5, "alpha": 0.7, "markerfacecolor": "none"}


def draw(inputs: Mapping[str, Path], title: str, look: Look = PLAIN) -> Figure:
    """The test loss alone."""
    [results] = map(Results, inputs.values())
    return _by_epoch(results, title, look, "test loss", "test", None)


def plot(results: Results, title: str, look: Look = PLAIN) -> Figure:
    return _by_epoch(results, title, look, "loss", "test", "train")


def plot_accuracy(results: Results, title: str, look: Look = PLAIN) -> Figure:
    return _by_epoch(results, title, look, "accuracy", "test_accuracy", "train_accuracy")


def _by_epoch(
    results: Results, title: str, look: Look, quantity: str, test: str, train: str | None
) -> Figure:
    """`test` and `train` begin the names of columns of `losses`."""
    for_lines, for_panels = arrangement.split_lines(results, results.swept)
    lines = arrangement.combinations(results, for_lines)
    panels, title = arrangement.first_panels(arrangement.combinations(results, for_panels), title)
    columns = arrangement.columns_for(results, for_panels)
    figure, axes = style.panels(len(panels), columns, title, 2.0, sharey=True)
    is_accuracy = quantity == "accuracy"
    for ax, panel in zip(axes, panels, strict=True):
        curves, trials = select(results.losses, panel), select(results.measures, panel)
        for index, line in enumerate(lines):
            _draw_line(ax, select(curves, line), index, test, train, 1 if is_accuracy else np.inf)
        diverged = trials["diverged"].sum()
        heading = look.cell(panel) + (f" ({diverged} diverged)" if diverged else "")
        ax.set(title=style.wrapped(heading), xlabel=look.label("epoch"))
        _scale_epochs(ax, curves["epoch"].max(), logarithmic=is_accuracy)
        if is_accuracy and "test_majority" in trials:
            ax.axhline(trials["test_majority"].mean(), **style.CHANCE)
        ax.grid(not is_accuracy, axis="y")
    axes[0].set_ylim(*((-0.03, 1.03) if is_accuracy else (0, None)))
    for ax in axes[::columns]:
        ax.set_ylabel(f"{look.label(quantity)}\n{intervals.CAPTION}")
    legend = {
        look.cell(line): Line2D([], [], **style.series_style(index))
        for index, line in enumerate(lines)
        if for_lines
    }
    if train:
        black: dict[str, Any] = {"color": "black"}
        black |= {"marker": "o", "linestyle": ""} if results.losses["epoch"].max() == 1 else {}
        legend["held out" if is_accuracy else "test"] = Line2D([], [], **black)
        legend["training"] = Line2D([], [], **black | _TRAINING)
    if is_accuracy:
        legend["chance when held out"] = Line2D([], [], **style.CHANCE)
    if legend:
        style.legend_below(figure, list(legend.values()), list(legend))
    return figure


def _draw_line(
    ax: Axes, curve: pd.DataFrame, index: int, test: str, train: str | None, highest: float
) -> None:
    if f"{test}_mean" not in curve:
        return
    curve = curve.dropna(subset=f"{test}_mean")
    curve = curve.iloc[:: -max(1, len(curve) // _MOST_POINTS)]
    series = style.series_style(index, markers=len(curve) == 1)
    epochs, mean = curve["epoch"], curve[f"{test}_mean"]
    band = intervals.mean_interval(mean, curve[f"{test}_sd"], curve["trials"], highest)
    if len(curve) == 1:  # a point, which needs room beside the others
        epochs = epochs + 0.03 * index
        ax.vlines(epochs, *band, series["color"], linewidth=0.7)
    ax.plot(epochs, mean, **series)
    ax.fill_between(epochs, *band, color=series["color"], alpha=0.18, linewidth=0)
    if train:
        ax.plot(epochs, curve[f"{train}_mean"], **series | _TRAINING)


def _scale_epochs(ax: Axes, last: int, logarithmic: bool) -> None:
    if last == 1:
        ax.set(xlim=(0.5, 1.5), xticks=[1])
    elif logarithmic and last >= 10:  # as the checkpoints are spaced
        ax.set(xscale="log", xlim=(1, last))
        ax.xaxis.set_major_formatter("{x:g}")
        ax.minorticks_off()
    else:
        ax.set_xlim(1 if last < 10 else 0, last)
        ax.xaxis.set_major_locator(MaxNLocator("auto", integer=True, steps=[1, 2, 5, 10]))
