"""`identity-effects publish`: puts finished trials into the record, and makes its pages from it."""

import shutil
import subprocess
import sys
from argparse import Namespace
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from identity_effects.config import papers
from identity_effects.config.loading import Config, load_config
from identity_effects.core.jobs import with_needs
from identity_effects.core.prose import listed
from identity_effects.engine.checkout import PUBLISHED, UNKNOWN, checkout
from identity_effects.errors import InputError
from identity_effects.locations import PROJECT, RECORD
from identity_effects.planning.from_record import COPIED
from identity_effects.planning.plan import Plan, make_plan
from identity_effects.store import record, storage

_WORKING_FOLDER = PROJECT / ".snakemake" / "pages"
_README = PROJECT / "README.md"


def publishable(config: Config) -> list[str]:
    """The papers of a run. It is asked before the run, so that a refusal costs no training."""
    settings = config.settings
    if not config.papers:
        raise InputError("only papers are published, and this run has none. Set `papers`.")
    if settings.quick or any(settings.scale.model_dump().values()):
        raise InputError("only the full run is published. Leave out `quick` and `scale`.")
    _refuse_uncommitted()
    return [paper.name for paper in config.papers]


def publish(options: Namespace) -> int:
    if not (PROJECT / PUBLISHED).is_dir():
        raise InputError("the record is published from a clone of the repository. Run this in one.")
    if options.papers:
        _ship(options.papers, options.output or Path("results"))
    return _make_pages(options.check)


def _ship(names: Sequence[str], results: Path) -> None:
    from identity_effects.record.packing import pack
    from identity_effects.record.publishing import refuse_too_large

    _refuse_uncommitted()
    # The run may or may not have taken from the record.
    files = pack(_plan(names, True), results) | pack(_plan(names, False), results)
    with _replacing(RECORD) as new:
        shutil.copytree(RECORD, new) if RECORD.exists() else new.mkdir()
        for name, write in files.items():
            write(new / name)
        refuse_too_large(new, "trials")
    record.read.cache_clear()
    print(f"In {RECORD}: {listed(sorted(files))}." if files else f"{results} has no new trials.")


def _make_pages(only_check: bool) -> int:
    from identity_effects.record.publishing import differences, merge, refuse_too_large
    from identity_effects.reporting.record.summary import Summary

    published = PROJECT / PUBLISHED
    order = list(dict.fromkeys([*load_config().settings.default_papers, *papers.names()]))
    whole, planned = [], {}
    for name in order:
        plan = _plan([name], True)
        [planned[name]] = plan.jobs["write_record", "record"].settings["papers"]
        if not (lacking := _lacking(plan)):
            whole.append(name)
        elif (published / f"{name}.json").exists() and not Summary.read(
            published, name
        ).earlier_rules:
            raise InputError(f"the record no longer has {lacking}. Train and publish {name}.")
        else:
            print(f"{name} waits for {lacking}.")
    shutil.rmtree(made := _WORKING_FOLDER / "record", ignore_errors=True)
    command = [sys.executable, "-m", "identity_effects", "reproduce", "record", "--from-record"]
    command += ["--output", str(_WORKING_FOLDER), "--config", f"papers=[{','.join(whole)}]"]
    if whole and (status := subprocess.run(command, stdout=subprocess.DEVNULL).returncode):
        return status
    if only_check:
        with TemporaryDirectory() as scratch:
            merge(made, published, Path(scratch, "new"), planned)
            stale = differences(Path(scratch, "new"), published)
            stale += [str(_README)] * bool(_new_readme(Path(scratch, "new"), planned))
            if stale:
                raise InputError(
                    f"these are not what the record's trials give: {listed(stale)}. Run "
                    "`identity-effects publish`, and commit what it writes."
                )
    else:
        with _replacing(published) as new:
            merge(made, published, new, planned)
            refuse_too_large(new, "pages")
        if text := _new_readme(published, planned):
            storage.write_text(_README, text)
    print(f"The pages of {listed(whole or ['no paper'])} follow from the record's trials.")
    return 0


def _new_readme(pages: Path, planned: Mapping[str, Any]) -> str:
    """Empty if its findings are those of the pages already."""
    from identity_effects.record.answers import with_findings
    from identity_effects.record.publishing import papers_in

    headlines = {
        name: paper["headline"]
        for name, paper in planned.items()
        if paper["headline"] and name in papers_in(pages)
    }
    old = _README.read_text("utf-8") if _README.is_file() else ""
    new = with_findings(old, pages, Path(PUBLISHED).as_posix(), headlines)
    return new * (new != old)


def _plan(names: Sequence[str], from_record: bool) -> Plan:
    return make_plan(load_config(values={"papers": list(names), "from_record": from_record}))


def _lacking(plan: Plan) -> str:
    names = [name for name, cells in plan.trainings.items() if any(cell.to_train for cell in cells)]
    behind = with_needs([plan.jobs["write_record", "record"]])
    return ", ".join(names or sorted({job.rule for job in behind if job.rule in COPIED}))


@contextmanager
def _replacing(folder: Path) -> Iterator[Path]:
    """Yields a name that takes the folder's place if the block succeeds."""
    with TemporaryDirectory(prefix=".publishing", dir=folder.parent) as scratch:
        yield Path(scratch, "new")
        if folder.exists():
            folder.rename(Path(scratch, "old"))
        Path(scratch, "new").rename(folder)


def _refuse_uncommitted() -> None:
    tree = checkout()
    if tree.commit == UNKNOWN:
        raise InputError(f"the record must name its commit, and git finds none in {PROJECT}.")
    if tree.changed:
        files = ", ".join(tree.changed[:3]) + ", …" * (len(tree.changed) > 3)
        raise InputError(f"only a clean tree is published. Commit or undo the changes to {files}.")
