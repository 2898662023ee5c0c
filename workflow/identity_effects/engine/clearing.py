"""Removes out-of-date files from a results folder, and protects the user's files.

A file is deleted only if a receipt holds its digest, so that the run which made it can make it
again. Stored work has its key in its name: it is never out of date, and no user's file is there.
"""

import os
import shutil
import sys
from collections import Counter
from collections.abc import Collection, Iterable, Mapping
from contextlib import suppress
from datetime import datetime
from pathlib import Path, PurePosixPath

from identity_effects.core.jobs import Job, reachable
from identity_effects.core.prose import listed
from identity_effects.engine.receipts import (
    RECEIPTS,
    Receipt,
    is_current,
    read_receipt,
    receipt_name,
)
from identity_effects.errors import InputError
from identity_effects.fingerprints.digests import file_digest
from identity_effects.locations import SET_ASIDE

STORING_RULES = (
    *("train_cnn", "encode_images", "prepare_encoding", "take_from_record"),
    *("make_datasets", "train_cells"),
)
_MOST_NAMED = 12


def refuse_users_files(results: Path, jobs: Collection[Job], also: Iterable[str] = ()) -> None:
    """Refuse a plan that would write over a file which no run wrote, or which the study reads."""
    receipts, inputs = _receipts(results), _inputs(jobs)
    written = _listed(receipts)
    is_used = any((results / name).is_dir() for name in (".owners", RECEIPTS, "trials/batches"))
    folders = {name.split("/")[0] for job in jobs for name in job.outputs if "/" in name}
    in_the_way = {*also, *(name for name in (*folders, "logs") if (results / name).is_file())}
    for job in jobs:
        at = receipt_name(job)
        has_log = os.path.lexists(results / _log(at))
        # A job that was killed has left a log and no receipt. Or the receipt is damaged.
        is_unfinished = at not in receipts and is_used and (has_log or (results / at).exists())
        if has_log and not is_used:
            in_the_way.add(_log(at))
        for name in _files(job) if job.rule not in STORING_RULES else ():
            path = results / name
            is_read = path.resolve() in inputs and not is_current(job, results, quietly=True)
            if is_read or (os.path.lexists(path) and not (name in written or is_unfinished)):
                in_the_way.add(name)
    if in_the_way:
        raise InputError(
            f"this run would replace files of yours in {results.resolve()}: "
            f"{listed(sorted(in_the_way))}. Nothing was changed. Move them, or choose another "
            "folder with --output (for snakemake, --config results=FOLDER)."
        )


def clear_for(results: Path, jobs: Collection[Job], running: Collection[Job]) -> None:
    """Before any job starts, so that a run which fails or stops early leaves nothing stale.

    Other targets keep their files, which agree with each other and may take hours to make again.
    """
    receipts, inputs = _receipts(results), _inputs(jobs)
    planned = {receipt_name(job): job for job in jobs if job.rule not in STORING_RULES}
    stale = {at for at, job in planned.items() if not is_current(job, results, quietly=True)}
    begun = set(running)
    due = {at for at in stale if begun.intersection(reachable([planned[at]], _tables_read))}
    outdated = _with_dependants(due, receipts)
    due |= outdated.keys() & planned.keys()
    coming = {name for at in due for name in _files(planned[at])}
    going = coming | _listed(outdated)
    going -= {name for name in going if (results / name).resolve() in inputs}
    _withdraw(results, going, outdated, coming)
    left = receipts.keys() - outdated.keys()
    for what, some in (
        ("Out of date, but not asked for", left & stale),
        ("Not of this study", left - planned.keys()),
    ):
        names = _listed({at: receipts[at] for at in some})
        _say(f"{what}, and left as it is", (name for name in names if (results / name).exists()))


def outdate(results: Path, names: Collection[str]) -> bool:
    """Void these receipts, and remove the tables and figures that rest on them. Says if any did."""
    outdated = _with_dependants(set(names), _receipts(results) if names else {})
    _withdraw(results, _listed(outdated), outdated)
    for name in names:
        (results / name).unlink(missing_ok=True)
    return bool(outdated)


def _withdraw(
    results: Path, names: set[str], receipts: Mapping[str, Receipt], coming: Collection[str] = ()
) -> None:
    """Remove the files, and then the receipts with their logs. `coming` will be made again."""
    # This release could not make again what an earlier one, which noted no sources, has made.
    recent = (receipt for receipt in receipts.values() if receipt.rests_on is not None)
    digests = {name: sha for receipt in recent for name, sha in receipt.files.items()}
    folder = results / SET_ASIDE / f"{datetime.now():%Y-%m-%d_%H%M%S_%f}"
    removed, moved = set(), set()
    for name in names:
        path = results / name
        with suppress(FileNotFoundError):  # another forced job may be doing the same
            if path.is_file() and not path.is_symlink() and file_digest(path) == digests.get(name):
                path.unlink()
                removed.add(name)
            elif os.path.lexists(path):
                (folder / name).parent.mkdir(parents=True, exist_ok=True)
                shutil.move(path, folder / name)
                moved.add(name)
    for at in receipts:
        (results / _log(at)).unlink(missing_ok=True)
        (results / at).unlink(missing_ok=True)
    _say("Out of date, and removed until made again", removed.intersection(coming))
    _say("Out of date, and removed", removed.difference(coming))
    _say(f"Edited, damaged or by an earlier release, and moved to {folder.resolve()}", moved)


def _tables_read(job: Job) -> list[Job]:
    return [need for need in job.needs if need.rule not in STORING_RULES]


def _receipts(results: Path) -> dict[str, Receipt]:
    """All but those of stored work, by their paths in the results folder."""
    rules = (path for path in (results / RECEIPTS).glob("*/") if path.name not in STORING_RULES)
    paths = (path for rule in rules for path in rule.glob("[!.]*.json"))
    found = {path.relative_to(results).as_posix(): read_receipt(path) for path in paths}
    return {at: receipt for at, receipt in found.items() if receipt}


def _with_dependants(names: set[str], receipts: Mapping[str, Receipt]) -> dict[str, Receipt]:
    """Those of the receipts that are named, or rest on one that is, directly or not."""
    sources = {at: _sources(at, receipts) for at in receipts}
    while more := {at for at in receipts.keys() - names if names.intersection(sources[at])}:
        names = names | more
    return {at: receipts[at] for at in names & receipts.keys()}


def _sources(at: str, receipts: Mapping[str, Receipt]) -> Collection[str]:
    """An earlier release's receipt names none, so the name of its job must tell."""
    if (noted := receipts[at].rests_on) is not None:
        return noted
    name, experiments = PurePosixPath(at).name, f"{RECEIPTS}/collect_results/"
    if name == "index.json" or name.startswith("study_claim"):
        return [other for other in receipts if other.startswith(experiments)]
    return [experiments + name]


def _listed(receipts: Mapping[str, Receipt]) -> set[str]:
    return {name for receipt in receipts.values() for name in receipt.files}


def _log(at: str) -> str:
    return f"logs{at.removeprefix(RECEIPTS).removesuffix('.json')}.log"


def _files(job: Job) -> tuple[str, ...]:
    return *job.outputs, *job.side_outputs


def _inputs(jobs: Iterable[Job]) -> set[Path]:
    return {file.resolve() for file in {file for job in jobs for file in job.user_files}}


def _say(what: str, files: Iterable[str]) -> None:
    paths = set(map(PurePosixPath, files))
    stems = Counter(path.with_suffix("") for path in paths)

    def short(path: PurePosixPath) -> str:
        if path.with_name("experiment.json") in paths:
            return f"{path.parent}/"
        return str(path.with_suffix(".*") if stems[path.with_suffix("")] > 1 else path)

    names = sorted(set(map(short, paths)))
    if len(names) > _MOST_NAMED:
        names[_MOST_NAMED - 1 :] = [f"{len(names) - _MOST_NAMED + 1} more"]
    if names:
        print(f"{what}: {listed(names)}", file=sys.stderr)
