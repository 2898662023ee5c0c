"""Writes the record of a plan, from made-up results and timings."""

import json
from importlib import import_module
from types import SimpleNamespace

import pandas as pd

from identity_effects.engine.timings import TIMINGS
from identity_effects.reporting.tables import Table, write_table
from identity_effects.store import storage
from synthetic import World


def toy_paper(name, experiments, more=(), **record):
    """Its claims are that the gap lies above 0.5 in each of the experiments."""
    figure = {"kind": "curve", "x": "epoch", "experiments": min(experiments)}
    paper = {
        "title": f"The {name} paper",
        "citation": "Nobody wrote it.",
        "experiments": experiments,
        "claims": [
            {"name": label, "experiment": label, "measure": "gap", "above": 0.5}
            for label in experiments
        ],
        "figures": {
            f"{name}_{ordinal}": figure | {"caption": ordinal} for ordinal in ("first", "second")
        },
        "record": {"question": f"Does {name} hold?", "accuracies": list(experiments), **record},
    }
    return json.dumps(paper | dict(more))


def write_record(results, plan, measure, adoptions=(), tables=None):
    """Each trial costs 3 s and every other job 1 s. `tables` stand in for those so named."""
    world, record = World(results, measure, plan), plan.jobs["write_record", "record"]
    for job in record.needs:
        if job.rule == "draw_figure":
            storage.write_text(results / f"figures/{job.name}.png", job.name)
        elif job.rule == "write_table" and job.name in (tables or {}):
            for file in job.outputs:
                write_table(results / file, Table(pd.DataFrame(tables[job.name]), job.caption))
        elif job.rule == "write_table":
            table = world.table(job.name)
            for file in job.outputs:
                write_table(results / file, table)
    heading = {
        "key": "",
        "threads": 1,
        "commit": "c",
        "processor": "Abacus",
        "versions": {"x": "1"},
    }
    lines = [heading]
    for job in plan.jobs.values():
        if job.rule == "collect_results":
            trials = list(range(job.settings["trials"]))
            charges = [(cell["key"], trials, 3 * len(trials)) for cell in job.settings["cells"]]
        else:
            charges = []
        for work, parts, seconds in [*charges, (job.key, [0], 1)]:
            lines.append(
                {"work": work, "parts": parts, "at": 0, "seconds": 0, "cpu_seconds": seconds}
            )
    storage.write_text(results / TIMINGS / "all.jsonl", "\n".join(map(json.dumps, lines)))
    for job in (*(need for need in record.needs if need.rule == "export_accuracy"), record):
        assignment = SimpleNamespace(
            results=results,
            settings=job.settings,
            unkeyed=job.unkeyed,
            inputs={label: results / name for label, name in job.inputs.items()},
            outputs=[results / name for name in job.outputs],
            adoptions=lambda: adoptions,
        )
        import_module(f"identity_effects.stages.{job.rule}").run(assignment)
    return results / "record"
