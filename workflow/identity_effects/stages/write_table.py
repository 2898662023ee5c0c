"""Writes one table, in every format, with the function that the plan names."""

from pkgutil import resolve_name

from identity_effects.engine.assignment import Assignment
from identity_effects.reporting.tables import write_table


def run(job: Assignment) -> None:
    build = resolve_name(f"identity_effects.{job.settings['function']}")
    table = build(job.inputs, **job.settings["options"])
    for path in job.outputs:
        write_table(path, table, job.settings["note"])
