"""Summarises an experiment's cells, and tests them against each other."""

from identity_effects.analysis.criteria import Criteria
from identity_effects.analysis.readings import read_cells
from identity_effects.analysis.sweeps import run_tests
from identity_effects.engine.assignment import Assignment
from identity_effects.reporting.experiment_tables import summary_table, tests_table
from identity_effects.reporting.findings import findings, findings_table
from identity_effects.reporting.tables import write_table
from identity_effects.store import storage
from identity_effects.store.results import Results


def run(job: Assignment) -> None:
    results, note = Results.load(job.inputs["experiment"]), job.settings["note"]
    criteria = Criteria(**job.settings["criteria"])
    readings, tests = read_cells(results, criteria), run_tests(results, criteria)
    tables = {
        "summary": summary_table(results, readings),
        "tests": tests_table(results, tests, criteria),
    }
    *table_paths, text_path, markdown_path = job.outputs
    for path in table_paths:
        write_table(path, tables[path.stem], note)
    storage.write_text(text_path, findings(results, readings, tests, criteria, note))
    storage.write_text(markdown_path, findings_table(results, readings, tests, criteria))
