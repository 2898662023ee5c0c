"""The commit that the project stands at."""

import subprocess
from dataclasses import dataclass
from pathlib import Path

from identity_effects.locations import PROJECT

PUBLISHED = "docs/reproduction"
UNKNOWN = "unknown"


@dataclass(frozen=True)
class Checkout:
    commit: str = UNKNOWN
    changed: tuple[str, ...] = ()
    """The files of `config/` and `workflow/` that differ from it."""

    def __str__(self) -> str:
        return self.commit + "-dirty" * bool(self.changed)


def is_clean(commit: str) -> bool:
    """`commit` is a `Checkout` as text."""
    return commit != UNKNOWN and not commit.endswith("-dirty")


def checkout(project: Path = PROJECT) -> Checkout:
    if not (project / ".git").exists():
        return Checkout()
    command = ["git", "--no-optional-locks", "status", "--porcelain=v2", "--branch", "--no-renames"]
    command += ["--untracked-files=normal", "--", "config", "workflow"]
    try:
        status = subprocess.check_output(command, cwd=project, stderr=subprocess.DEVNULL, text=True)
    except (OSError, subprocess.CalledProcessError):
        return Checkout()
    commit, changed = UNKNOWN, []
    for line in status.splitlines():
        kind, rest = line.split(" ", 1)
        if kind == "#":
            commit = rest.split()[1][:7] if rest.startswith("branch.oid") else commit
        elif kind != "?":
            changed.append(rest.split(" ", 7 if kind == "1" else 9)[-1])
        else:
            changed.append(rest)
    return Checkout(commit, tuple(changed))
