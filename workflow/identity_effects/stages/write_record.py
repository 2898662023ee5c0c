"""Copies the papers' figures and tables into one folder, with their costs and pages on them."""

import shutil

from identity_effects.engine import timings
from identity_effects.engine.assignment import Assignment
from identity_effects.engine.checkout import checkout
from identity_effects.files import storage
from identity_effects.files.csv_tables import write_csv
from identity_effects.files.results import Results
from identity_effects.reporting.record import costs, data
from identity_effects.reporting.record.front_page import write_front
from identity_effects.reporting.record.paper_page import paper_page
from identity_effects.reporting.record.summary import summarise


def run(job: Assignment) -> None:
    readme, ratings, _ = job.outputs
    folder, note, commit = readme.parent, job.settings["note"], str(checkout())
    parts = costs.parts(job.unkeyed["work"], timings.payments(job.results), job.adoptions())
    write_csv(ratings, data.ratings([]))  # unless the paper that it belongs to is run
    summaries = []
    for paper in job.settings["papers"]:
        name, own = paper["name"], parts[parts["paper"] == paper["name"]]
        for file in paper["captions"]:
            with storage.replacing(folder / file) as temporary:
                shutil.copyfile(job.inputs[file], temporary)
        kept = {label: Results(job.inputs[label]) for label in paper["rated"] + paper["scored"]}
        if rated := [kept[label] for label in paper["rated"]]:
            write_csv(folder / paper["ratings_file"], data.ratings(rated))
        write_csv(folder / f"{name}_costs.csv", costs.by_name(own))
        summaries.append(summary := summarise(folder, paper, own, costs.by_stage(own), commit))
        summary.write(folder)
        storage.write_text(
            folder / f"{name}.md", paper_page(folder, paper, summary, kept, own, note)
        )
    write_front(folder, summaries, commit, note)
