"""Gathers an experiment's trials into tidy tables."""

import json

from identity_effects.analysis.collection import collect
from identity_effects.engine.assignment import Assignment
from identity_effects.files import storage
from identity_effects.files.csv_tables import write_csv


def run(job: Assignment) -> None:
    files = [[job.results / name for name in names] for names in job.unkeyed["files"]]
    description, tables = collect(job.settings, files)
    description_path, *table_paths = job.outputs
    description["format_version"] = storage.FORMAT_VERSION
    description["code"] = job.code
    description["adopted"] = job.adoptions()
    storage.write_text(description_path, json.dumps(description, indent=1, ensure_ascii=False))
    for path in table_paths:
        write_csv(path, tables[path.stem])
