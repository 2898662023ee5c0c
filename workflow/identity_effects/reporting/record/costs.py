"""What the training cost. Each trial, epoch and job counts once, for the first that needs it."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path, PurePosixPath
from typing import Any

import pandas as pd

from identity_effects.store import record

Part = tuple[str, int]
"""A cell and a trial, a run of the CNN and an epoch, or another job's key and 0."""
Rows = Sequence[Mapping[str, Any]]

STAGE = ["paper", "rule", "experiment"]
PAID = ["seconds", "cpu_seconds", "threads", "commit", "processor", "versions", "adopted"]
_UNTIMED = {"seconds": 0.0, "cpu_seconds": 0.0, "untimed": True}


def parts(work: Mapping[str, Rows], payments: Mapping[Part, Any], adoptions: Rows) -> pd.DataFrame:
    """A row for each part of each paper's `work`. It counts for the first paper that needs it."""
    origins = _origins(adoptions)
    counted_for: dict[Part, str] = {}
    rows: dict[tuple[str, Part], dict[str, Any]] = {}
    for paper, items in work.items():
        for row in _paid(items, payments, origins):
            part = row["work"], row["part"]
            about = {"paper": paper, "counted_for": counted_for.setdefault(part, paper)}
            rows.setdefault((paper, part), {"untimed": False, "taken": False, **row, **about})
    about_parts = [*STAGE, "name", "work", "part", "counted_for", "untimed", "taken"]
    frame = pd.DataFrame(list(rows.values()), columns=[*about_parts, *PAID])
    flags = dict.fromkeys(["adopted", "untimed", "taken"], bool)
    return frame.astype(flags | {"seconds": float, "cpu_seconds": float})


def _paid(
    items: Rows, payments: Mapping[Part, Any], origins: Mapping[Part, list[str]]
) -> Iterator[dict[str, Any]]:
    for item in (item for item in items if "work" in item):
        file, index, count = item["record"] or ("", 0, 0)
        for number in range(*item["parts"]):
            part = item["work"], number
            if number < count:
                paid = {**record.read(Path(file)).cells[index].payment(number), "taken": True}
            else:
                made = next(filter(None, map(payments.get, _lineage(part, origins))), _UNTIMED)
                paid = {**made, "adopted": part in origins}
            yield {**paid, **item, "part": number}
    for file in dict.fromkeys(item["record"][0] for item in items if item["record"]):
        for shared in record.read(Path(file)).payments:
            yield {**shared, "experiment": "", "taken": True}


def _counted(parts: pd.DataFrame) -> pd.DataFrame:
    return parts[parts["paper"] == parts["counted_for"]]


def by_name(parts: pd.DataFrame) -> pd.DataFrame:
    """A row for each cell, run of the CNN and other job that counts for its paper."""
    rows = _counted(parts).groupby([*STAGE, "name"], sort=False)
    table = rows.agg(
        parts=("work", "size"),
        adopted=("adopted", "sum"),
        untimed=("untimed", "sum"),
        seconds=("seconds", "sum"),
        cpu_seconds=("cpu_seconds", "sum"),
        threads=("threads", "max"),
        commits=("commit", lambda commits: " ".join(commits.dropna().unique())),
    )
    return table.round(2).astype({"threads": "Int64"}).reset_index()


def by_stage(parts: pd.DataFrame) -> pd.DataFrame:
    """In whole seconds, so that every total is the sum of the rows that are shown."""
    times = _counted(parts).groupby(STAGE)[["seconds", "cpu_seconds"]].sum()
    times = times.sort_values("cpu_seconds", ascending=False, kind="stable").round().astype(int)
    return times.reset_index()


def _origins(adoptions: Rows) -> dict[Part, list[str]]:
    """For each adopted part, the work that it was taken from."""
    origins = defaultdict(list)
    for note in adoptions:
        work, origin = (PurePosixPath(note[field]).name for field in ("work", "from"))
        for number in note["trials"] if "trials" in note else range(1, note["epochs"] + 1):
            origins[work, number].append(origin)
    return dict(origins)


def _lineage(part: Part, origins: Mapping[Part, list[str]]) -> Iterable[Part]:
    """The part, and then the same by each earlier code that it was adopted from."""
    found = [part]
    for descendant in found:
        found += [
            (work, part[1]) for work in origins.get(descendant, ()) if (work, part[1]) not in found
        ]
    return found
