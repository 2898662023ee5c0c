"""A map of where each learner learns equality, coloured by how it succeeds or fails."""

from collections.abc import Mapping
from pathlib import Path

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Patch, Rectangle

from identity_effects.files.results import Results
from identity_effects.papers.dr import accuracies, equality_map
from identity_effects.reporting.plots import style

# Fill and text. Warm colours are at chance and cool ones are not; all five differ in grey print.
_COLOURS = {
    "not fitted": ("#7A2E00", "white"),
    "memorised": (style.ORANGE, "black"),
    "partial": ("#F2F2F2", "black"),
    "similarity": ("#A9D8F3", "black"),
    "identity": (style.BLUE, "white"),
    "diverged": ("white", "black"),
}
_SHORT = {"batch_size": "batch", "learning_rate": "rate"}


def draw(inputs: Mapping[str, Path], title: str) -> Figure:
    [results] = map(Results, inputs.values())
    cells, settings = equality_map.cells(results), equality_map.training_settings(results)
    # Columns are grouped by the first setting, and keep each sweep's own order.
    order = cells[settings].apply(lambda column: pd.factorize(column)[0]).sort_values(settings)
    cells["column"] = [
        "\n".join(f"{_SHORT.get(name, name)} {cell[name]}" for name in settings)
        for cell in cells.to_dict("records")
    ]
    columns = list(dict.fromkeys(cells.loc[order.index, "column"]))
    rows = sorted(set(cells["dimension"]))
    learners = cells.groupby("fusion", sort=False)
    title += accuracies.divergence_note(cells)
    figure, axes = style.panels(learners.ngroups, 1, title, 0.8 + 0.22 * len(rows))
    figure.set_figwidth(max(style.PAGE_WIDTH, 0.6 + 0.8 * len(columns)))
    for ax, (fusion, own) in zip(axes, learners, strict=True):
        _draw_cells(ax, own, columns, rows)
        ax.set_title(accuracies.LEARNERS[str(fusion)], loc="left", fontweight="bold")
    key = f"mean test accuracy of {results.trials} trials, rounded to whole percent"
    axes[0].set_title(key, loc="right", fontsize=7.5)
    handles = [Patch(fc=_COLOURS[name][0], ec=style.GREY, lw=0.3) for name in equality_map.OUTCOMES]
    figure.legend(
        handles[::-1], [*equality_map.OUTCOMES.values()][::-1], loc="outside lower center", ncols=2
    )
    return figure


def _draw_cells(ax: Axes, cells: pd.DataFrame, columns: list[str], rows: list[int]) -> None:
    for cell in cells.to_dict("records"):
        x, y = columns.index(cell["column"]), rows.index(cell["dimension"])
        fill, ink = _COLOURS[cell["outcome"]]
        ax.add_patch(Rectangle((x - 0.5, y - 0.5), 1, 1, facecolor=fill, edgecolor="white"))
        text = accuracies.percent(cell["test_mean"], digits=0)
        ax.text(x, y, text, color=ink, ha="center", va="center", fontsize=7)
    ax.set_xticks(range(len(columns)), columns)
    ax.set_yticks(range(len(rows)), [str(row) for row in rows])
    ax.set(xlim=(-0.5, len(columns) - 0.5), ylim=(len(rows) - 0.5, -0.5), ylabel="dimension")
    ax.tick_params(length=0)
    ax.spines[:].set_visible(False)
