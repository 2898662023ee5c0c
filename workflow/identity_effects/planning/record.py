"""The job that gathers the papers' results into one small folder."""

from collections.abc import Iterable, Iterator, Sequence
from pathlib import PurePosixPath
from typing import Any

from identity_effects.config.papers import Paper, names
from identity_effects.config.studies import Study
from identity_effects.core.jobs import Job, derived, reachable, with_needs
from identity_effects.core.prose import describe
from identity_effects.planning.from_record import COPIED
from identity_effects.planning.products import Catalogue

Reads = dict[str, tuple[Job, str]]


def add_record(catalogue: Catalogue) -> None:
    papers, work = [], {}
    reads: Reads = {}
    for study in catalogue.config.studies:
        if study.paper:
            paper, results = _part(catalogue, study, study.paper)
            papers.append(paper)
            reads |= results
            read = (job for job, _ in results.values())
            work[paper["name"]] = list(work_behind(read, [*study.paper.entry.experiments]))
    # Snakemake is told of README.md and stages.csv, and of the exports.
    files = {file for paper in papers for file in paper["files"]}
    files -= {paper["accuracy_file"] for paper in papers}
    record = derived(
        "write_record",
        "record",
        {"note": catalogue.config.settings.scale.label, "papers": papers},
        reads,
        unkeyed={"work": work},
        modules=tuple(name.partition(":")[0] for paper in papers for name in paper["sections"]),
        side_outputs=tuple(f"record/{file}" for file in sorted(files)),
    )
    catalogue.add(record, "record")


def _part(catalogue: Catalogue, study: Study, paper: Paper) -> tuple[dict[str, Any], Reads]:
    """What the paper's page shows, and the results that it is made of."""
    name, entry, settings = paper.name, paper.entry, catalogue.config.settings
    products = {
        file: job
        for job in sorted(catalogue.products[name], key=lambda job: job.name not in paper.figures)
        for file in job.outputs
        if file.startswith(("figures/", "tables/")) and file.endswith((".png", ".csv", ".md"))
    }
    rated, scored = (
        {e: (catalogue.collected[e], e) for e in kept if e in catalogue.collected}
        for kept in (entry.record.ratings, entry.record.accuracies)
    )
    reads = {file: (job, file) for file, job in products.items()} | rated | scored
    accuracy_file = f"{name}_accuracy.csv" if entry.record.accuracies else ""
    if accuracy_file:
        reads[accuracy_file] = (
            derived("export_accuracy", name, {}, scored, seconds=1),
            f"record/{accuracy_file}",
        )
    ratings_file = f"{name}_ratings.csv" if rated else ""
    figures = [f"figures/{entry.record.figure}.png", *(f for f in products if f.endswith(".png"))]
    collected = [job for job in with_needs(job for job, _ in reads.values()) if _is_collection(job)]
    data = filter(None, [ratings_file, accuracy_file, f"{name}_costs.csv"])
    return {
        **entry.record.model_dump(
            include={"question", "answer", "headline", "further", "sections"}
        ),
        "further_studies": sorted(entry.record.further.keys() & names()),
        "protocol": paper.protocol,
        "table": table if (table := f"tables/{entry.record.table}.md") in products else "",
        "name": name,
        "title": paper.title,
        "citation": entry.citation,
        "assumed": entry.assumed,
        "seeds": sorted({job.settings["seed"] for job in collected}) or [settings.seed],
        "claims": [stem for stem in study.claims if f"tables/{stem}_claims.csv" in products],
        "figure": next((file for file in figures if file in products), ""),
        "captions": {file: job.caption for file, job in products.items()},
        "rated": list(rated),
        "scored": list(scored),
        "ratings_file": ratings_file,
        "accuracy_file": accuracy_file,
        "files": [f"{name}.md", f"{name}.json", *data, *products],
    }, reads


def work_behind(jobs: Iterable[Job], order: Sequence[str] = ()) -> Iterator[dict[str, Any]]:
    """All that was trained for these jobs, in the names of `engine.timings.payments`.

    Trials are taken from the experiments, since the jobs that trained them may be planned no more.
    What the record supplies names its file under `record`.
    """
    place = {name: index for index, name in enumerate(order)}
    behind = reachable(jobs, _needs_for_numbers)
    for job in sorted(
        behind, key=lambda job: (place.get(job.name, len(place)), job.rule, job.name)
    ):
        if _is_collection(job):
            yield from _trials(job)
        elif job.rule == "take_from_record":
            yield {"record": [job.unkeyed["file"]]}
        elif job.rule == "train_cnn":
            earlier = (need.settings["epoch"] for need in job.needs if need.rule == job.rule)
            run, start = PurePosixPath(job.name).parent.name, max(earlier, default=0)
            yield _item(job.rule, run, run, start + 1, job.settings["epoch"] + 1)
        elif job.rule in (*COPIED, "prepare_encoding"):
            yield _item(job.rule, job.name, job.key, 0, 1)


def _needs_for_numbers(job: Job) -> Iterable[Job]:
    """The theory reads data sets even where nothing is trained on them."""
    return filter(_is_collection, job.needs) if job.rule == "apply_theorems" else job.needs


def _trials(collection: Job) -> Iterator[dict[str, Any]]:
    for cell in collection.settings["cells"]:
        for tried in cell.get("candidates", [cell]):
            key, name = tried["key"], describe(cell["levels"] | tried["levels"])
            item = _item(
                "train_cells", name, key, 0, collection.settings["trials"], collection.name
            )
            yield item | {"record": collection.unkeyed["record"].get(key)}


def _item(
    rule: str, name: str, work: str, start: int, stop: int, experiment: str = ""
) -> dict[str, Any]:
    return {
        "rule": rule,
        "experiment": experiment,
        "name": name,
        "work": work,
        "parts": [start, stop],
        "record": None,
    }


def _is_collection(job: Job) -> bool:
    return job.rule == "collect_results"
