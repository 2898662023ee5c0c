"""What a run found, and which of its cells it could not train."""

import sys
from collections.abc import Collection, Iterable, Mapping
from pathlib import Path

from identity_effects.config.loading import Config
from identity_effects.core.jobs import Job, with_needs
from identity_effects.core.prose import describe
from identity_effects.core.trial_ranges import range_of
from identity_effects.engine.forecast import holds_all_trials
from identity_effects.engine.receipts import is_current


def print_findings(
    config: Config, jobs: Collection[Job], results: Path, failed: bool = False
) -> None:
    """Each cell's and the verdicts, then where to look. Those of papers are left to their page."""
    page = _page(jobs, results)
    for job in sorted([] if config.papers and page else jobs, key=lambda job: job.id):
        is_claims = job.rule == "write_table" and job.name.endswith("_claims")
        is_findings = job.rule == "test_experiment" and not config.papers
        if not (is_claims or is_findings) or not is_current(job, results):
            continue
        print()
        if is_findings:
            print((results / job.name / "findings.txt").read_text(encoding="utf-8"), end="")
            print(f"  Tables, plots and methods: {results / job.name}")
        else:
            _print_verdicts(results / job.outputs[0])
    if page or not failed:
        print(f"\n{where_to_look(jobs, results)}")
    sys.stdout.flush()


def where_to_look(jobs: Iterable[Job], results: Path) -> str:
    """The line that a run ends with."""
    page = _page(jobs, results)
    return f"All of it on one page: {page}" if page else f"The files are in {results.resolve()}"


def _page(jobs: Iterable[Job], results: Path) -> Path | None:
    """None after a run of other targets."""
    current = (job for job in jobs if job.rule == "write_page" and is_current(job, results))
    return next(((results / job.outputs[0]).resolve() for job in current), None)


def _print_verdicts(table: Path) -> None:
    from identity_effects.store.csv_tables import read_csv

    claims = read_csv(table, ["statement", "verdict"])
    width = claims["verdict"].str.len().max()
    for verdict, statement in zip(claims["verdict"], claims["statement"], strict=True):
        print(f"{verdict:<{width}}  {statement}")


def failed_cells(
    jobs: Mapping[tuple[str, str], Job], failures: Collection[Job], results: Path
) -> dict[str, list[str]]:
    """By experiment, the names of the cells that these jobs have kept from being trained."""
    failed_ids = {job.id for job in failures}
    untrained = {
        cell["key"]
        for job in jobs.values()
        if job.rule == "train_cells" and failed_ids & {need.id for need in with_needs([job])}
        for cell in job.unkeyed["cells"]
        if _has_failed(job, cell, failed_ids, results)
    }
    found = {
        job.name: [
            describe(cell["levels"])
            for cell in job.settings["cells"]
            if untrained & {candidate["key"] for candidate in cell.get("candidates", [cell])}
        ]
        for job in jobs.values()
        if job.rule == "collect_results"
    }
    return {name: cells for name, cells in found.items() if cells}


def _has_failed(
    job: Job, cell: Mapping[str, str], failed: set[tuple[str, str]], results: Path
) -> bool:
    """A job that waited in vain for one cell's data has not failed the others."""
    if job.id in failed:
        return not holds_all_trials(results, cell["file"], len(range_of(cell["file"])))
    data = [need for need in job.needs if job.inputs[cell["file"]] in need.outputs]
    return any(need.id in failed for need in with_needs(data))
