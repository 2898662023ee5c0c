"""Draws one figure with the function that the plan names."""

from pkgutil import resolve_name

from identity_effects.engine.assignment import Assignment
from identity_effects.reporting.plots.style import house_style, save_figure


def run(job: Assignment) -> None:
    draw = resolve_name(f"identity_effects.{job.settings['function']}")
    with house_style():
        save_figure(draw(job.inputs, **job.settings["options"]), job.outputs, job.settings["note"])
