"""The gap without and with DR units, for each code and learner."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
from matplotlib.figure import Figure

from identity_effects.analysis.intervals import Sample
from identity_effects.files.results import Results
from identity_effects.papers.dr.accuracies import LEARNERS, WORDS
from identity_effects.reporting.plots import style


def draw(inputs: Mapping[str, Path], title: str) -> Figure:
    [results] = map(Results, inputs.values())
    figure, [ax] = style.panels(1, 1, title, 2.8)
    groups: dict[str, int] = {}
    handles = {}
    for cell, levels, gaps in zip(
        results.cells, results.cell_levels, results.by_cell("gap"), strict=True
    ):
        fusion = cell["learner"].get("fusion", "none")
        index = list(LEARNERS).index(fusion)
        group = WORDS.cell({name: own for name, own in levels.items() if name != "fusion"})
        place = groups.setdefault(group, len(groups)) + 0.27 * (index - 1)
        look: dict[str, Any] = style.series_style(index, markers=True) | {"linestyle": ""}
        spread = np.linspace(-0.09, 0.09, len(gaps))
        ax.plot(place + spread, gaps, "o", color=look["color"], ms=1.8, mew=0, alpha=0.45)
        sample = Sample.of(gaps, 1, 0.05)
        ax.vlines(place, *sample.interval(), color="black", linewidth=0.9, zorder=3)
        [handles[LEARNERS[fusion]]] = ax.plot(place, sample.mean, **look, mec="black", mew=0.5)
    ax.set_xticks(range(len(groups)), [name.replace(", ", "\n") for name in groups])
    ax.set(xlim=(-0.5, len(groups) - 0.5), ylabel="gap: trials, and the mean with its 95% interval")
    ax.set_ylim(min(-0.05, ax.get_ylim()[0]), 1.05)
    ax.axhline(0, color=style.GREY, linewidth=0.6, zorder=0)
    style.legend_below(figure, list(handles.values()), list(handles))
    return figure
