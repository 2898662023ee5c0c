"""Our mean ratings against the published ones."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from matplotlib.figure import Figure

from identity_effects.papers.published_ratings import agreement, paper_ratings
from identity_effects.reporting.plots import style


def draw(inputs: Mapping[str, Path]) -> Figure:
    bars = agreement(paper_ratings(inputs))
    title = f"{bars['agrees'].sum()} of {len(bars)} bars agree with the published ones"
    figure, axes = style.panels(3, 3, title, 2.3, sharey=True)
    tasks = {"alphabet": "alphabet", "jamais_vu": "jamais vu digits", "deja_vu": "déjà vu digits"}
    for ax, (task, heading) in zip(axes, tasks.items(), strict=True):
        ax.axline((0, 0), slope=1, color=style.GREY, linewidth=0.6)
        handles = []
        for index, learner in enumerate(("feedforward", "lstm")):
            own = bars[bars["experiment"] == f"{task}_{learner}"]
            look: dict[str, Any] = style.series_style(index, markers=True) | {
                "linestyle": "",
                "markersize": 2.6,
            }
            handles += ax.plot(own["published_mean"], own["mean"], **look, alpha=0.7, mew=0)
        apart = bars[bars["experiment"].str.startswith(task) & ~bars["agrees"]]
        handles += ax.plot(apart["published_mean"], apart["mean"], "ko", ms=7, mfc="none", mew=0.7)
        ax.set(
            title=heading, xlabel="published mean rating", xlim=(-0.04, 1.04), ylim=(-0.04, 1.04)
        )
    axes[0].set_ylabel("our mean rating")
    style.legend_below(figure, handles, ["feedforward", "LSTM", "disagrees"])
    return figure
