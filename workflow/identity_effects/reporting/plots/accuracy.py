"""Accuracy and AUC across a sweep."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from identity_effects.files.results import Results
from identity_effects.foundation.cell_names import describe
from identity_effects.reporting.plots import arrangement, style

_MEASURES = {
    "train_accuracy": "training accuracy",
    "test_accuracy": "held-out accuracy",
    "test_auc": "held-out AUC",
}


def plot(results: Results, title: str) -> Figure:
    """The longest sweep runs along the axis. Each row of panels holds the three measures."""
    along = sorted(results.swept, key=lambda name: (name != "fusion", len(results.levels(name))))[
        -1:
    ]
    rest = [name for name in results.swept if name not in along]
    for_lines, for_rows = arrangement.split_lines(results, rest)
    lines, places = (arrangement.combinations(results, own) for own in (for_lines, along))
    panels, title = arrangement.first_panels(
        [
            row | {"measure": measure}
            for row in arrangement.combinations(results, for_rows)
            for measure in _MEASURES
        ],
        title,
    )
    figure, axes = style.panels(len(panels), len(_MEASURES), title, 2.1, sharey=True)
    for ax, panel in zip(axes, panels, strict=True):
        measure = panel.pop("measure")
        handles = _draw(ax, results, measure, [panel | line for line in lines], places)
        ax.set_title(style.wrapped(", ".join(filter(None, [_MEASURES[measure], describe(panel)]))))
        ax.set_xlabel("".join(along).replace("_", " "))
    for ax in axes[:: len(_MEASURES)]:
        ax.set_ylabel("mean ± SD")
    if for_lines:
        style.legend_below(figure, handles, [describe(line) for line in lines])
    return figure


def _draw(
    ax: Axes,
    results: Results,
    measure: str,
    lines: Sequence[Mapping[str, Any]],
    places: Sequence[Mapping[str, Any]],
) -> list[Artist]:
    levels = [next(iter(place.values()), "") for place in places]
    ordered = not any(isinstance(level, str) for level in levels)
    handles: list[Artist] = []
    for index, line in enumerate(lines):
        values = [results.measure(measure, **line, **place) for place in places]
        look: dict[str, Any] = style.series_style(index, markers=True) | (
            {} if ordered else {"linestyle": ""}
        )
        x = np.arange(len(places)) + 0.3 * (index - (len(lines) - 1) / 2) / len(lines)
        means, sds = [own.mean() for own in values], [own.std() for own in values]
        handles.append(ax.errorbar(x, means, sds, elinewidth=0.7, **look).lines[0])
    names = [style.wrapped(str(level), 20) for level in levels]
    ax.set_xticks(range(len(names)), names, rotation=90 if sum(map(len, names)) > 24 else 0)
    ax.axhline(0.5, color=style.GREY, linewidth=0.6, linestyle=":", zorder=0)
    ax.set(xlim=(-0.5, len(names) - 0.5), ylim=(-0.03, 1.03))
    return handles
