"""The test loss during training."""

from collections.abc import Mapping
from pathlib import Path

from matplotlib.figure import Figure

from identity_effects.files.results import Results, select
from identity_effects.foundation.cell_names import describe
from identity_effects.reporting.plots import arrangement, style

_MOST_POINTS = 500


def draw(inputs: Mapping[str, Path], title: str) -> Figure:
    [results] = map(Results, inputs.values())
    return plot(results, title)


def plot(results: Results, title: str) -> Figure:
    for_lines, for_panels = arrangement.split_lines(results, results.swept)
    lines = arrangement.combinations(results, for_lines)
    panels, title = arrangement.first_panels(arrangement.combinations(results, for_panels), title)
    columns = arrangement.columns_for(results, for_panels)
    figure, axes = style.panels(len(panels), columns, title, 2.0, sharey=True)
    for ax, panel in zip(axes, panels, strict=True):
        for index, line in enumerate(lines):
            curve = select(results.losses, panel | line)
            curve = curve.iloc[:: -max(1, len(curve) // _MOST_POINTS)]
            look, mean, sd = style.series_style(index), curve["test_mean"], curve["test_sd"]
            ax.plot(curve["epoch"], mean, **look)
            band = (mean - sd).clip(lower=0), mean + sd
            ax.fill_between(curve["epoch"], *band, color=look["color"], alpha=0.15, linewidth=0)
        diverged = select(results.measures, panel)["diverged"].sum()
        heading = describe(panel) + (f" ({diverged} diverged)" if diverged else "")
        ax.set(title=style.wrapped(heading), xlabel="epoch")
        ax.margins(x=0)
        ax.grid(axis="y")
    axes[0].set_ylim(bottom=0)
    for ax in axes[::columns]:
        ax.set_ylabel("test loss, mean ± SD")
    if for_lines:
        style.legend_below(figure, axes[0].get_lines(), [describe(line) for line in lines])
    return figure
