"""Draws the plots that every experiment gets."""

from collections.abc import Callable

from matplotlib.figure import Figure

from identity_effects.engine.assignment import Assignment
from identity_effects.files.results import Results
from identity_effects.reporting.plots import accuracy, losses, ratings
from identity_effects.reporting.plots.look import Look
from identity_effects.reporting.plots.style import house_style, resize, save_figure

_PLOTS: dict[str, Callable[..., Figure]] = {
    "ratings": ratings.plot,
    "losses": losses.plot,
    "accuracy": accuracy.plot,
    "accuracy_by_epoch": losses.plot_accuracy,
}


def run(job: Assignment) -> None:
    results, look = Results(job.inputs["experiment"]), Look(**job.settings["look"])
    with house_style():
        for stem, plot in _PLOTS.items():
            figure = plot(results, results.name if look.title is None else look.title, look=look)
            if look.size:
                resize(figure, *look.size)
            paths = [path for path in job.outputs if path.stem == stem]
            save_figure(figure, paths, job.settings["note"])
