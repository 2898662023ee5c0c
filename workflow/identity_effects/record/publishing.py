"""Puts new pages in place of the published ones, and keeps the user's files among them."""

import json
import shutil
from pathlib import Path

import pandas as pd

from identity_effects.core.prose import listed
from identity_effects.errors import InputError

_LIMIT_BYTES = {"pages": 15_000_000, "trials": 30_000_000}
_OF_ALL_PAPERS = {"README.md", "stages.csv"}


def papers_in(published: Path) -> list[str]:
    costs = published.glob("*_costs.csv")
    names = (path.name.removesuffix("_costs.csv") for path in costs)
    return sorted(name for name in names if (published / f"{name}.json").is_file())


def merge(made: Path, published: Path, new: Path) -> None:
    """`new` gets the files of `made`, and those of `published` that no paper there lists."""
    summaries = (published / f"{name}.json" for name in papers_in(published))
    earlier = _OF_ALL_PAPERS.union(*(json.loads(path.read_bytes())["files"] for path in summaries))
    if users := (_contents(made).keys() & _contents(published).keys()) - earlier:
        raise InputError(
            f"publishing would replace files of yours in {published}: {listed(sorted(users))}. "
            "Move them."
        )
    shutil.copytree(published, new, symlinks=True)
    for file in earlier:
        (new / file).unlink(missing_ok=True)
    for file, path in _contents(made).items():
        (new / file).parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(path, new / file)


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


def _contents(folder: Path) -> dict[str, Path]:
    files = (path for path in folder.rglob("*") if path.is_file())
    return {path.relative_to(folder).as_posix(): path for path in files}
