"""Puts some papers' part of a record into the published one, and keeps the others'."""

import shutil
import tempfile
from collections.abc import Mapping, Sequence, Set
from dataclasses import replace
from pathlib import Path

from identity_effects.errors import InputError
from identity_effects.files import storage
from identity_effects.files.csv_tables import read_csv
from identity_effects.reporting.record.front_page import write_front, written_by
from identity_effects.reporting.record.summary import Summary

LIMIT_BYTES = 15_000_000


def papers_in(published: Path) -> list[str]:
    return sorted(path.stem for path in published.glob("*.json"))


def publish(
    record: Path,
    published: Path,
    papers: Sequence[str],
    commit: str,
    front: Mapping[str, Set[str]],
) -> None:
    """`record` must be what `commit` gives, and its pages then say so.

    `front` has the papers of a new front page, in order, with the keys that `commit` gives their
    cells. Nothing then stays but their files. If it is empty, only what `papers` had published is
    removed.
    """
    ours = [Summary.read(record, name) for name in papers]
    earlier = [Summary.read(published, name) for name in papers_in(published)]
    others = [own for own in earlier if own.name not in papers and (not front or own.name in front)]
    _refuse_clashes(ours, others)
    if front:
        staying = {file for own in others for file in own.files}
    else:
        staying = set(_sizes(published))
        staying -= {file for own in earlier if own.name in papers for file in own.files}
    published.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix=".publishing", dir=published.parent) as scratch:
        new = Path(scratch, "new")
        for file in staying:
            _copy(published / file, new / file)
        ours = [_bring(own, record, new, commit) for own in ours]
        if front:
            shown = {own.name: own for own in (*ours, *others)}
            outdated = [own for own in others if not front[own.name] <= _trained(new, own.commit)]
            write_front(new, [shown[name] for name in front], commit, outdated=outdated)
        _refuse_too_large(new)
        if published.exists():
            published.rename(Path(scratch, "old"))
        new.rename(published)


def _bring(paper: Summary, record: Path, folder: Path, commit: str) -> Summary:
    """A commit that changes no key does not rewrite the record, so the page may name an older."""
    for file in paper.files:
        _copy(record / file, folder / file)
    page = folder / f"{paper.name}.md"
    text = page.read_text("utf-8").replace(written_by(paper.commit), written_by(commit))
    storage.write_text(page, text)
    (current := replace(paper, commit=commit)).write(folder)
    return current


def _trained(folder: Path, commit: str) -> set[str]:
    """The cells that a commit published. One that papers share is listed for the first only."""
    names = [name for name in papers_in(folder) if Summary.read(folder, name).commit == commit]
    tables = (read_csv(folder / f"{name}_costs.csv", ["name"]) for name in names)
    return {key for own in tables for key in own.query("rule == 'train_cells'")["name"]}


def _copy(source: Path, destination: Path) -> None:
    destination.parent.mkdir(parents=True, exist_ok=True)
    shutil.copyfile(source, destination)


def _sizes(folder: Path) -> dict[str, int]:
    files = (path for path in folder.rglob("*") if path.is_file())
    return {path.relative_to(folder).as_posix(): path.stat().st_size for path in files}


def _refuse_clashes(ours: Sequence[Summary], others: Sequence[Summary]) -> None:
    for other in others:
        if shared := {file for own in ours for file in own.files} & set(other.files):
            raise InputError(f"{min(shared)} is published for {other.name} already. Rename it.")


def _refuse_too_large(folder: Path) -> None:
    sizes = _sizes(folder)
    if (total := sum(sizes.values())) > LIMIT_BYTES:
        largest = sorted(sizes, key=lambda file: -sizes[file])[:3]
        named = ", ".join(f"{own} ({sizes[own] / 1e6:.1f} MB)" for own in largest)
        raise InputError(
            f"the record would take {total / 1e6:.1f} MB, and may take {LIMIT_BYTES / 1e6:.0f}. "
            f"The largest files are {named}. Keep fewer figures, or fewer experiments under "
            "`record` in a paper's file."
        )
