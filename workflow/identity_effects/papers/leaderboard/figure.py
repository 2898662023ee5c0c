"""The leaderboard's three questions in one figure."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from identity_effects.papers.leaderboard.standings import (
    CHANCE,
    GAUSSIAN,
    LEARNED,
    ONE_HOT,
    OUTSIDE,
    OUTSIDE_MEANS,
    SAME_DIFFERENT,
    THEORY,
    TOO_LITTLE,
    Standings,
)
from identity_effects.reporting.plots import style
from identity_effects.reporting.tables import number

# A code and a measure for each column of panels, and the words under it.
_COLUMNS = (
    (ONE_HOT, "test_accuracy", "one-hot codes, held out"),
    (GAUSSIAN, "test_accuracy", "Gaussian codes, held out"),
    (GAUSSIAN, "near_miss_accuracy", "Gaussian codes, near misses"),
)
_COMPARED = {"DR": style.GREEN, "norm": style.PURPLE}
"""The additions that the last question is about, by the first word after a name's plus sign."""
_ROW_INCHES = 0.23


def draw(inputs: Mapping[str, Path]) -> Figure:
    standings = Standings(inputs)
    learners, pairs = standings.learners, _pairs(standings.learners)
    rows = [len(learners), max(len(pairs), 1)]
    figure = Figure(figsize=(10.6, 2.2 + _ROW_INCHES * sum(rows)))
    figure.suptitle("Which learners can tell that two unseen things are the same?")
    widths = (0.9, 4, 0.9, 1.9, 4, 4, 0.9, 1.6)
    grid = figure.add_gridspec(2, len(widths), height_ratios=rows, width_ratios=widths)
    overall, one_hot, one_hot_auc, theory, held_out, near, near_auc, learns = (
        _rows(figure.add_subplot(grid[0, column]), len(learners)) for column in range(len(widths))
    )
    overall.set_yticks(range(len(learners)), standings.marked(learners))
    _words(overall, "overall\n(%)", [number(100 * m, 1) for m in standings.overall["mean"]])
    _orderings(one_hot_auc, standings, ONE_HOT, "test_auc")
    _orderings(near_auc, standings, GAUSSIAN, "near_miss_auc")
    _words(theory, "what the\ntheorems say", list(standings.theory()))
    _words(learns, "on pairs\nit learns", list(standings.learns()))
    for ax, (code, measure, label) in zip((one_hot, held_out, near), _COLUMNS, strict=True):
        _accuracy_axis(ax, label)
        _dots(ax, standings, code, measure)
    _ask(one_hot, "a  Who breaks the one-hot barrier?")
    _ask(held_out, "b  Who learns identity, and who only similarity?")

    below = [_rows(figure.add_subplot(grid[1, column]), rows[1]) for column in (0, 1, 4, 5)]
    below[0].set_yticks(range(len(pairs)), list(pairs))
    _words(below[0], "", [])
    for ax, (code, measure, label) in zip(below[1:], _COLUMNS, strict=True):
        _accuracy_axis(ax, label)
        means = standings.accuracy(measure, task=SAME_DIFFERENT, code=code)["mean"]
        _changes(ax, pairs, 100 * means.reindex(learners))
    _ask(
        below[1],
        f"c  Is context norm a DR unit in disguise? Means on {SAME_DIFFERENT}, with and without",
    )
    left = min(ax.get_xlim()[0] for ax in (one_hot, held_out, near))
    for ax in (one_hot, held_out, near, *below[1:]):
        ax.set_xlim(left=left)
    _legend(figure, standings)
    return figure


def _pairs(learners: Sequence[str]) -> dict[str, tuple[str, str]]:
    """For each name such as `ESBN + norm`: the learner without the addition, and its colour."""
    return {
        name: (name.partition(" + ")[0], colour)
        for addition, colour in _COMPARED.items()
        for name in sorted(learners, key=lambda name: (not name.startswith("feedforward"), name))
        if f"{name.partition(' + ')[2]} ".startswith(f"{addition} ")
        and name.partition(" + ")[0] in learners
    }


def _rows(ax: Axes, count: int) -> Axes:
    ax.set(ylim=(count - 0.5, -0.5), yticks=[])
    ax.spines["left"].set_visible(False)
    ax.tick_params(axis="y", length=0, labelsize=8)
    for row in range(0, count, 2):
        ax.axhspan(row - 0.5, row + 0.5, color="#f2f2f2", linewidth=0, zorder=-1)
    return ax


def _words(ax: Axes, heading: str, words: Sequence[str]) -> None:
    ax.set(xticks=[], xlim=(0, 1))
    ax.set_xlabel(heading, fontsize=7.5)
    ax.spines["bottom"].set_visible(False)
    for row, word in enumerate(words):
        weight = "bold" if word in ("identity", THEORY["no gap"]) else "normal"
        colour = style.GREY if word in (TOO_LITTLE, THEORY["none"]) else "black"
        ax.text(0.5, row, word, ha="center", va="center", size=7.5, weight=weight, color=colour)


def _orderings(ax: Axes, standings: Standings, code: str, measure: str) -> None:
    means = standings.accuracy(measure, task=SAME_DIFFERENT, code=code)["mean"]
    _words(ax, "AUC\non pairs", [number(mean, 2) for mean in means.reindex(standings.learners)])


def _ask(ax: Axes, question: str) -> None:
    """It may run on over the next panels, so only the line's height takes part in the layout."""
    ax.set_title(" ")
    text = ax.annotate(question, (0, 1), (0, 6), "axes fraction", "offset points")
    text.set(size=9, weight="bold", in_layout=False)


def _accuracy_axis(ax: Axes, label: str) -> None:
    ax.set(xlim=(36, 103), xticks=range(50, 101, 10))
    ax.set_xlabel(f"{label} (%)", fontsize=7.5)
    style.shows(ax.xaxis, "test_accuracy", times=100)
    ax.axvline(100 * CHANCE, **style.CHANCE)


def _look(task: int) -> dict[str, Any]:
    return style.series_style(task, markers=True) | {"linestyle": ""}


def _dots(ax: Axes, standings: Standings, code: str, measure: str) -> None:
    for index, task in enumerate(standings.tasks):
        found, fit = (
            standings.accuracy(name, task=task, code=code).reindex(standings.learners)
            for name in (measure, "train_accuracy")
        )
        rows = np.arange(len(found)) + 0.4 * (index - (len(standings.tasks) - 1) / 2)
        look, percent = _look(index), 100 * found
        ax.hlines(rows, percent["low"], percent["high"], look["color"], linewidth=0.9)
        ax.plot(percent["mean"], rows, **look)
        ax.plot(percent["mean"].where(fit["mean"] < LEARNED), rows, **look, mfc="white")
        if percent["mean"].min() < ax.get_xlim()[0] + 2:
            ax.set_xlim(left=percent["mean"].min() - 2)


def _changes(ax: Axes, pairs: Mapping[str, tuple[str, str]], means: pd.Series) -> None:
    for row, (name, (plain, colour)) in enumerate(pairs.items()):
        without, added = means[plain], means[name]
        ax.hlines(row, without, added, colour, linestyles=":", linewidth=1)  # a change, no interval
        ax.plot(without, row, "|", color="black", markersize=8)
        ax.plot(added, row, "D", color=colour)


def _legend(figure: Figure, standings: Standings) -> None:
    def mark(marker: str, colour: str, **look: Any) -> Line2D:
        return Line2D([], [], marker=marker, color=colour, linestyle="", **look)

    entries = {task: Line2D([], [], **_look(index)) for index, task in enumerate(standings.tasks)}
    entries["95% interval"] = Line2D([], [], color=style.GREY, linewidth=0.9)
    entries[f"training accuracy below {LEARNED:.0%}"] = mark("o", style.GREY, mfc="white")
    entries["chance"] = Line2D([], [], **style.CHANCE)
    entries["without"] = mark("|", "black", markersize=8)
    entries["with DR units"] = mark("D", _COMPARED["DR"])
    entries["with context norm"] = mark("D", _COMPARED["norm"])
    if standings.outside:
        entries[f"{OUTSIDE} {OUTSIDE_MEANS}"] = mark("", "black")
    figure.legend(
        entries.values(),
        entries,
        loc="outside lower center",
        ncols=5 if standings.outside else len(entries),
        columnspacing=1.2,
        handletextpad=0.3,
    )
