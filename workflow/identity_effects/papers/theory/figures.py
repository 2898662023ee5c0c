"""The gap between equal and unequal novel pairs, inside the theorems and outside them."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from identity_effects.analysis.selector import select_cells
from identity_effects.files.results import Results, select
from identity_effects.reporting.plots import style
from identity_effects.theory.coverage_tables import read_trials

_GAP = "gap: (YY + ZZ − YZ − ZY) / 2"
_FROM_ONE_HOT = ["one-hot", "blend", "distributed"]
_MEAN = "mean ± 2 standard errors"
_NAMES = {"feedforward": "feedforward", "lstm": "LSTM", "sgd": "SGD", "adam": "Adam"}


def against_input_scale(inputs: Mapping[str, Path]) -> Figure:
    title = "One-hot codes: the gap against the scale of the input weights"
    figure, [ax] = style.panels(1, 1, title, 2.6)
    lines = [
        (results, cells)
        for kind in ("lstm", "feedforward")
        for results in map(Results, inputs.values())
        if (cells := sorted(select_cells(results.cells, learner=kind), key=_input_scale))
    ]
    for index, (results, cells) in enumerate(lines):
        scales = np.array([_input_scale(cell) for cell in cells])
        apart = 0.006 * scales.max() * (index - (len(lines) - 1) / 2)
        gaps = [results.measure("gap", **cell["levels"]) for cell in cells]
        _means(ax, scales + apart, gaps, **style.series_style(index, markers=True))
    ax.set_xticks(sorted({_input_scale(cell) for _, cells in lines for cell in cells}))
    ax.set(xlabel="SD of the initial input weights (the paper's is 0.05)")
    _finish(ax)
    style.legend_below(figure, _mean_lines(ax), [_learner(cells[0]) for _, cells in lines])
    return figure


def against_span_share(inputs: Mapping[str, Path]) -> Figure:
    """`inputs` names one experiment's theory.csv."""
    [results] = (Results(path.parent) for path in inputs.values())
    trials = read_trials(results)
    figure, [ax, right] = style.panels(2, 2, "From one-hot to distributed codes", 2.6)
    labels: list[str] = []
    for index, kind in enumerate(dict.fromkeys(own["learner"]["kind"] for own in results.cells)):
        cells = select_cells(results.cells, encoding=_FROM_ONE_HOT, learner=kind)
        cells.sort(key=_mix)
        chosen, mixes = [select(trials, cell["levels"]) for cell in cells], list(map(_mix, cells))
        _means(ax, mixes, [own["gap"] for own in chosen], **style.series_style(index, markers=True))
        labels += map(_learner, cells[:1])
        if not index:  # the codes are the same for every learner
            _means(right, mixes, [own["share_in_span"] for own in chosen], color="k", marker="o")
    for own in (ax, right):
        own.set(xlabel="mix, from one-hot (0) to distributed (1)", xlim=(-0.03, 1.03))
    right.set(ylabel="share of the novel vectors in\nthe span of the training ones")
    right.set_ylim(-0.03, 1.03)
    _finish(ax)
    style.legend_below(figure, _mean_lines(ax), labels)
    return figure


def by_trial(inputs: Mapping[str, Path], title: str, encodings: Sequence[str]) -> Figure:
    """A feedforward network's gaps. `inputs` names one experiment's theory.csv."""
    [results] = (Results(path.parent) for path in inputs.values())
    trials = read_trials(results)
    figure, [ax] = style.panels(1, 1, title, 2.4)
    labels: list[str] = []
    cells = select_cells(results.cells, encoding=list(encodings), learner="feedforward")
    for place, cell in enumerate(cells):
        own = select(trials, cell["levels"])
        spread = np.linspace(-0.2, 0.2, len(own))
        ax.plot(place + spread, own["gap"], "o", color=style.SKY, markersize=3, mew=0)
        _means(ax, [place], [own["gap"]], color="black", marker="o", capsize=4)
        covered = (own["conclusion"] == "no gap").all()
        name = cell["levels"].get("encoding", cell["encoding"]["kind"])
        labels.append(f"{name}\n{_learner(cell)}\n{'no gap expected' if covered else 'no theorem'}")
    ax.set_xticks(range(len(labels)), labels)
    ax.set_xlim(-0.6, len(labels) - 0.4)
    _finish(ax)
    ax.set_ylabel(_GAP)
    style.legend_below(figure, [*ax.lines[:1], *_mean_lines(ax)[:1]], ["one trial", _MEAN])
    return figure


def _means(ax: Axes, places: Any, gaps: Sequence[pd.Series], **look: Any) -> None:
    errors = [2 * own.sem() for own in gaps]
    ax.errorbar(places, [own.mean() for own in gaps], errors, elinewidth=0.8, **look)


def _mean_lines(ax: Axes) -> list[Artist]:
    return [container[0] for container in ax.containers]


def _finish(ax: Axes) -> None:
    ax.axhline(0, color=style.GREY, linewidth=0.6, zorder=0)
    ax.set_ylabel(f"{_GAP}\n{_MEAN}")
    ax.grid(axis="y")


def _learner(cell: Mapping[str, Any]) -> str:
    names = (cell["learner"][setting] for setting in ("kind", "optimizer"))
    return ", ".join(_NAMES.get(name, name) for name in names)


def _mix(cell: Mapping[str, Any]) -> float:
    return cell["encoding"].get("mix", float(cell["encoding"]["kind"] == "distributed"))


def _input_scale(cell: Mapping[str, Any]) -> float:
    """The SD of the initial input weights."""
    own = cell["learner"].get("input_init_std")
    return cell["learner"]["init_std"] if own is None else own
