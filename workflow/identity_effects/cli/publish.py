"""`identity-effects publish`: puts finished trials into the record, and makes its pages from it."""

import shutil
import subprocess
import sys
from argparse import Namespace
from collections.abc import Iterable, Iterator, Mapping, Sequence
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

    published, whole = PROJECT / PUBLISHED, _whole_papers()
    shutil.rmtree(made := _WORKING_FOLDER / "record", ignore_errors=True)
    command = [sys.executable, "-m", "identity_effects", "reproduce", "record", "--from-record"]
    command += ["--output", str(_WORKING_FOLDER), "--config", f"papers=[{','.join(whole)}]"]
    if whole and (status := subprocess.run(command, stdout=subprocess.DEVNULL).returncode):
        return status
    readme = _new_readme(made, whole.values())
    if only_check:
        with TemporaryDirectory() as scratch:
            merge(made, published, new := Path(scratch, "new"))
            if stale := differences(new, published) + [str(_README)] * bool(readme):
                raise InputError(
                    f"these are not what the record's trials give: {listed(stale)}. Run "
                    "`identity-effects publish`, and commit what it writes."
                )
    else:
        with _replacing(published) as new:
            merge(made, published, new)
            refuse_too_large(new, "pages")
        if readme:
            storage.write_text(_README, readme)
    print(f"The pages of {listed([*whole] or ['no paper'])} follow from the record's trials.")
    return 0


def _whole_papers() -> dict[str, Mapping[str, Any]]:
    """Those whose trials are all in the record, by name and as the plan describes them."""
    from identity_effects.record.publishing import papers_in

    whole = {}
    for name in dict.fromkeys([*load_config().settings.default_papers, *papers.names()]):
        plan = _plan([name], True)
        if not (lacking := _lacking(plan)):
            [whole[name]] = plan.jobs["write_record", "record"].settings["papers"]
        elif name in papers_in(PROJECT / PUBLISHED):
            raise InputError(
                f"the page of {name} needs {lacking}, which the record lacks. Train and publish "
                f"{name}."
            )
        else:
            print(f"{name} waits for {lacking}.")
    return whole


def _new_readme(pages: Path, whole: Iterable[Mapping[str, Any]]) -> str:
    """Empty if its findings are those of the pages already."""
    from identity_effects.record.headlines import with_headlines

    old = _README.read_text("utf-8") if _README.is_file() else ""
    new = with_headlines(old, pages, Path(PUBLISHED).as_posix(), whole)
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
