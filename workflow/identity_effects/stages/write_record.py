"""Copies a run's figures and tables into one folder, with its raw ratings and a page on them."""

import shutil

import pandas as pd

from identity_effects.engine import timings
from identity_effects.engine.assignment import Assignment
from identity_effects.files import storage
from identity_effects.files.csv_tables import write_csv
from identity_effects.files.results import Results
from identity_effects.reporting.record import data
from identity_effects.reporting.record.page import page


def run(job: Assignment) -> None:
    readme, ratings, stages = job.outputs
    folder, settings = readme.parent, job.settings
    for name in settings["captions"]:
        with storage.replacing(folder / name) as temporary:
            shutil.copyfile(job.inputs[name], temporary)
    kept = {name: Results(job.inputs[name]) for name in settings["rated"] + settings["scored"]}
    write_csv(ratings, data.ratings([kept[name] for name in settings["rated"]]))
    trained_for = job.unkeyed["trained_for"]
    attempts = pd.DataFrame(timings.attempts(job.results, list(trained_for)), columns=data.ATTEMPT)
    attempts["experiment"] = attempts["key"].map(trained_for)
    write_csv(stages, data.stage_times(attempts, ["rule", "experiment"]))
    storage.write_text(readme, page(folder, settings, kept, attempts))
