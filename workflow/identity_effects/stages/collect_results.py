"""Gathers an experiment's trials into tidy tables."""

import json

from identity_effects.analysis.collection import collect
from identity_effects.analysis.kept import item_tables
from identity_effects.engine.assignment import Assignment
from identity_effects.files import storage
from identity_effects.files.csv_tables import write_csv, write_csv_parts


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
    items_path = description_path.with_name("items.csv")
    if "items" in description["keep"]:
        write_csv_parts(items_path, item_tables(description, job.results))
    else:  # one of an earlier run would pass for this one's
        items_path.unlink(missing_ok=True)
