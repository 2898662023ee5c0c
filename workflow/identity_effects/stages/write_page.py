"""Writes a run's HTML page."""

from identity_effects.engine.assignment import Assignment
from identity_effects.reporting.page import page
from identity_effects.reporting.record.folded import Folded
from identity_effects.store import storage


def run(job: Assignment) -> None:
    experiments, figures = (
        {job.results / name: caption for name, caption in job.settings[part]}
        for part in ("experiments", "figures")
    )
    claims, note = [job.results / name for name in job.settings["claims"]], job.settings["note"]
    papers = [Folded(job.inputs["record"], name, note) for name in job.settings["papers"]]
    storage.write_text(job.outputs[0], page(experiments, claims, figures, note, papers))
