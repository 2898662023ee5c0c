"""`identity-effects prune`: the stored work that no given study needs."""

import re
from argparse import Namespace
from collections import defaultdict
from collections.abc import Collection, Iterator
from contextlib import suppress
from pathlib import Path

from identity_effects.cli.snakemake_options import parse_settings
from identity_effects.config.loading import load_config
from identity_effects.core import registry
from identity_effects.core.jobs import KEY_PATTERN, Job, output_patterns
from identity_effects.engine import ownership
from identity_effects.engine.receipts import RECEIPTS, is_current
from identity_effects.errors import InputError
from identity_effects.locations import PROJECT
from identity_effects.planning.earlier_work import EarlierWork
from identity_effects.planning.plan import make_plan
from identity_effects.store import storage

_RANGE = r"\d+-\d+"
# With the encodings' `job_files`, all that may be deleted. `unit` is what stays or goes as a whole,
# and `name` is its job's.
_KNOWN = {
    "train_cells": [
        rf"(?P<unit>trials/{KEY_PATTERN})/{_RANGE}\.h5",
        rf"(?P<unit>trials/{KEY_PATTERN})/(?:items|weights)/\d+\.h5",
        rf"(?P<unit>trials/batches/(?P<name>[\w-]+_{KEY_PATTERN})\.txt)",
    ],
    "make_datasets": [rf"(?P<unit>datasets/(?P<name>[\w-]+_{KEY_PATTERN}_{_RANGE})\.h5)"],
    "take_from_record": [rf"(?P<unit>datasets/record/(?P<name>[\w-]+_{KEY_PATTERN})\.h5)"],
    "prepare_encoding": [rf"(?P<unit>datasets/codes/(?P<name>[\w-]+_{KEY_PATTERN})\.h5)"],
}


def prune(options: Namespace) -> None:
    for results, jobs in _jobs_by_folder(options).items():
        if not results.is_dir():
            raise InputError(f"{results} does not exist. Name the results folder with --output.")
        ownership.refuse_if_owned(results)
        if options.delete:
            ownership.acquire(results)
        _prune(results, jobs, options.delete)


def _jobs_by_folder(options: Namespace) -> dict[Path, list[Job]]:
    layers = [(study, {"papers": False}) for study in options.studies]
    for name, is_wanted in (("config.yaml", options.papers), ("quick.yaml", options.quick)):
        layers += [(PROJECT / "config" / name, {})] * is_wanted
    if not layers:
        raise InputError("name every study whose work is to stay, or --papers or --quick.")
    jobs: dict[Path, list[Job]] = defaultdict(list)
    for file, values in layers:
        for from_record in (False, True):  # what was trained with the record or without it stays
            amended = parse_settings(options.config) | values | {"from_record": from_record}
            config = load_config([file, *options.configfile], amended)
            folder = options.output or config.settings.results
            jobs[folder.resolve()] += make_plan(config).jobs.values()
    return jobs


def _prune(results: Path, jobs: Collection[Job], delete: bool) -> None:
    earlier = EarlierWork(jobs, results)
    needed = {work.folder for job in jobs for work in job.work}
    needed |= {name for job in jobs for name in job.outputs}
    known = list(_known_files(results))
    # A study may read stored codes as its encoding file.
    inputs = {file.resolve() for job in jobs for file in job.user_files}
    needed |= {unit for unit, path in known if path in inputs}
    # A file of trials is there from its first trial on, so only a receipt shows that it is whole.
    undone = (job for job in jobs if job.work and not is_current(job, results))
    adoptable = {folder for job in undone for work in job.work for folder in earlier.folders(work)}
    units = defaultdict(list)
    for unit, path in known:
        # Adopting compares the earlier data sets.
        is_awaited = unit in adoptable or (adoptable and unit.startswith("datasets/"))
        if unit not in needed and not is_awaited:
            units[unit].append(path)
    sizes = {unit: sum(path.stat().st_size for path in set(units[unit])) for unit in units}
    for unit in sorted(units):
        print(f"{sizes[unit] / 1e6:9.2f} MB  {unit}")
        for path in units[unit] if delete else ():
            _remove(path, results)
    if adoptable:
        print(f"Folders of work by earlier code that stay until it is redone: {len(adoptable)}")
    total = f"{sum(sizes.values()) / 1e6:.2f} MB in {results}"
    if not units:
        print(f"There is nothing to prune in {results}.")
    elif delete:
        print(f"Deleted {total}.")
    else:
        print(f"{total} is not needed by what you named. Add --delete to delete it.")


def _known_files(results: Path) -> Iterator[tuple[str, Path]]:
    """With their jobs' receipts and logs. Links are someone's own arrangement, and are left."""
    known = dict(_KNOWN)
    for kind in registry.kinds("encodings"):
        known |= registry.encoding(kind).job_files()
    tops = {results / output_patterns()[rule][0].partition("/")[0] for rule in known}
    for path in (path for top in tops for path in top.rglob("*")):
        name = path.relative_to(results).as_posix()
        for rule, patterns in known.items():
            match = next(filter(None, (re.fullmatch(form, name) for form in patterns)), None)
            if match and path.is_file() and path.resolve() == path and _is_ours(path):
                job = match.groupdict().get("name")
                records = [f"{RECEIPTS}/{rule}/{job}.json", f"logs/{rule}/{job}.log"] if job else []
                for file in filter(Path.is_file, [path, *map(results.joinpath, records)]):
                    yield match["unit"], file


def _is_ours(path: Path) -> bool:
    start = storage.SEAL_PREFIX if path.suffix == ".h5" else b"trials/"
    with path.open("rb") as file:
        return file.read(len(start)) == start


def _remove(path: Path, results: Path) -> None:
    path.unlink(missing_ok=True)
    with suppress(OSError):  # not empty
        for folder in path.relative_to(results).parents[:-2]:
            (results / folder).rmdir()
