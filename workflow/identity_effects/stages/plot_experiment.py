"""Draws the plots that every experiment gets."""

from identity_effects.engine.assignment import Assignment
from identity_effects.files.results import Results
from identity_effects.reporting.plots import accuracy, losses, ratings
from identity_effects.reporting.plots.style import house_style, save_figure

_PLOTS = {"ratings": ratings.plot, "losses": losses.plot, "accuracy": accuracy.plot}


def run(job: Assignment) -> None:
    results = Results(job.inputs["experiment"])
    with house_style():
        for stem, plot in _PLOTS.items():
            paths = [path for path in job.outputs if path.stem == stem]
            save_figure(plot(results, results.name), paths, job.settings["note"])
