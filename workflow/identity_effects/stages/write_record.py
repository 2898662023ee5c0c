"""Copies the papers' figures and tables into one folder, with their costs and pages on them."""

import shutil

from identity_effects.engine import timings
from identity_effects.engine.assignment import Assignment
from identity_effects.reporting.record import costs, data
from identity_effects.reporting.record.front_page import write_front
from identity_effects.reporting.record.paper_page import paper_page, with_links
from identity_effects.reporting.record.summary import summarise
from identity_effects.store import storage
from identity_effects.store.csv_tables import write_csv
from identity_effects.store.results import Results


def run(job: Assignment) -> None:
    readme, _ = job.outputs
    folder, note = readme.parent, job.settings["note"]
    parts = costs.parts(job.unkeyed["work"], timings.payments(job.results), job.adoptions())
    summaries = []
    for paper in job.settings["papers"]:
        name, paid = paper["name"], parts[parts["paper"] == paper["name"]]
        for file in paper["captions"]:
            with storage.replacing(folder / file) as temporary:
                shutil.copyfile(job.inputs[file], temporary)
        kept = {
            label: Results.load(job.inputs[label]) for label in paper["rated"] + paper["scored"]
        }
        if rated := [kept[label] for label in paper["rated"]]:
            write_csv(folder / paper["ratings_file"], data.ratings(rated))
        write_csv(folder / f"{name}_costs.csv", costs.by_name(paid))
        summaries.append(summary := summarise(folder, paper, paid, costs.by_stage(paid)))
        summary.write(folder)
        page = paper_page(folder, paper, summary, kept, paid, note)
        studies = [other["name"] for other in job.settings["papers"]]
        storage.write_text(folder / f"{name}.md", with_links(page, studies))
    write_front(folder, summaries, note)
