"""Puts the pages of some papers among the published ones, and keeps the others'."""

import shutil
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import pandas as pd

from identity_effects.core.prose import listed
from identity_effects.errors import InputError
from identity_effects.record.answers import answered
from identity_effects.reporting.record.front_page import write_front
from identity_effects.reporting.record.paper_page import with_links
from identity_effects.reporting.record.summary import Summary
from identity_effects.store import storage

_LIMIT_BYTES = {"pages": 15_000_000, "trials": 30_000_000}


def papers_in(published: Path) -> list[str]:
    costs = published.glob("*_costs.csv")
    names = (path.name.removesuffix("_costs.csv") for path in costs)
    return sorted(name for name in names if (published / f"{name}.json").is_file())


def merge(made: Path, published: Path, new: Path, planned: Mapping[str, Any]) -> None:
    """`new` becomes a copy of `published` with the papers of `made`, and a new front page.

    `planned` has all papers that exist, in order and as the plan describes them. A file that no
    paper lists is the user's, and stays.
    """
    ours = [Summary.read(made, name) for name in papers_in(made)]
    earlier = [Summary.read(published, name) for name in papers_in(published)]
    others = [old for old in earlier if old.name in {*planned} - {*papers_in(made)}]
    for other in others:
        if shared := _files(ours) & set(other.files):
            raise InputError(f"{min(shared)} is published for {other.name} already. Rename it.")
    if users := _files(ours) & _contents(published).keys() - _files(earlier):
        raise InputError(
            f"publishing would replace files of yours in {published}: {listed(sorted(users))}. "
            "Move them."
        )
    shutil.copytree(published, new, symlinks=True)
    for file in _files(earlier) - _files(others):
        (new / file).unlink(missing_ok=True)
    for file in _files(ours):
        (new / file).parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(made / file, new / file)
    for paper in ours:
        page = new / f"{paper.name}.md"
        storage.write_text(page, with_links(page.read_text("utf-8"), papers_in(new)))
    others = [answered(new, old, planned[old.name]) if old.earlier_rules else old for old in others]
    write_front(new, sorted([*ours, *others], key=lambda paper: [*planned].index(paper.name)))


def differences(new: Path, published: Path) -> list[str]:
    """Text must be the same. Pictures and a table's last digits depend on the machine."""
    ours, theirs = _contents(new), _contents(published)
    return sorted(
        name
        for name in ours.keys() | theirs.keys()
        if name not in ours.keys() & theirs.keys() or not _agree(ours[name], theirs[name])
    )


def _agree(one: Path, other: Path) -> bool:
    if one.suffix == ".png" or one.read_bytes() == other.read_bytes():
        return True
    if one.suffix != ".csv":
        return False
    try:
        pd.testing.assert_frame_equal(pd.read_csv(one), pd.read_csv(other), rtol=1e-6, atol=1e-9)
    except (AssertionError, ValueError):
        return False
    return True


def refuse_too_large(folder: Path, what: str) -> None:
    sizes = {name: path.stat().st_size for name, path in _contents(folder).items()}
    if (total := sum(sizes.values())) > _LIMIT_BYTES[what]:
        largest = sorted(sizes, key=lambda file: -sizes[file])[:3]
        named = ", ".join(f"{file} ({sizes[file] / 1e6:.1f} MB)" for file in largest)
        raise InputError(
            f"the record's {what} would take {total / 1e6:.1f} MB, and may take "
            f"{_LIMIT_BYTES[what] / 1e6:.0f}. The largest files are {named}. Keep fewer."
        )


def _files(papers: Sequence[Summary]) -> set[str]:
    return {file for paper in papers for file in paper.files}


def _contents(folder: Path) -> dict[str, Path]:
    files = (path for path in folder.rglob("*") if path.is_file())
    return {path.relative_to(folder).as_posix(): path for path in files}
