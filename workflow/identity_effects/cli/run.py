"""`identity-effects run` and `reproduce`: the workflow, from any folder."""

import json
from argparse import Namespace
from contextlib import chdir
from pathlib import Path
from typing import Any

import yaml

from identity_effects.cli.samples import try_images
from identity_effects.config.loading import load_config
from identity_effects.engine.bridge import run_snakemake
from identity_effects.engine.fingerprints import digest
from identity_effects.engine.jobs import Job
from identity_effects.engine.receipts import is_current
from identity_effects.errors import InputError
from identity_effects.files import storage
from identity_effects.files.csv_tables import read_csv
from identity_effects.locations import PROJECT
from identity_effects.planning.plan import make_plan


def run_study(options: Namespace, others: list[str]) -> int:
    return _run(options.study, {"papers": False}, options, others)


def reproduce(options: Namespace, others: list[str]) -> int:
    file = PROJECT / "config" / ("quick.yaml" if options.quick else "config.yaml")
    return _run(file, {}, options, others)


def _run(file: Path, fixed: dict[str, Any], options: Namespace, others: list[str]) -> int:
    if options.directory:
        raise InputError("--directory is set by this command. Use --output.")
    # Working in the output folder keeps its name, whatever it holds, out of Snakemake's patterns.
    directory = options.output or Path()
    values = _parse_settings(options.config) | fixed | ({"results": "."} if options.output else {})
    values |= {"adopt": True} if options.adopt else {}
    files = [file, *options.configfile]
    config = load_config(files, values)
    for experiment in config.experiments.values():
        for cell in experiment.cells:
            try_images(cell, config.settings)
    jobs = list(make_plan(config).jobs.values())

    # Snakemake reads these, and only our own reader sees the user's files.
    layers = [*({"include": str(own.absolute())} for own in files), values]
    command = [*others, *_execution_options(options)]
    command += ["--snakefile", str(PROJECT / "workflow" / "Snakefile")]
    command += ["--directory", str(directory.resolve())]
    command += ["--configfile", *(_write_layer(layer, directory) for layer in layers if layer)]
    with chdir("."):  # Snakemake leaves for its --directory
        status = run_snakemake(command)
    dry_run = any(own in ("--dry-run", "--dryrun") or own.startswith("-n") for own in others)
    if status == 0 and not dry_run:
        _report(jobs, directory / config.settings.results, bool(config.papers))
    return status


def _parse_settings(entries: list[str]) -> dict[str, Any]:
    values = {}
    for entry in entries:
        name, equals, text = entry.partition("=")
        try:
            values[name] = yaml.load(text, Loader=yaml.BaseLoader)
        except yaml.YAMLError:
            equals = ""
        if not equals:
            raise InputError(f"--config {entry}: write KEY=VALUE, with the value in YAML.")
    if isinstance(values.get("mnist"), str):
        values["mnist"] = str(Path(values["mnist"]).absolute())
    return values


def _write_layer(settings: dict[str, Any], directory: Path) -> str:
    path = directory / ".snakemake" / "identity-effects" / f"study_{digest(settings)}.json"
    text = json.dumps(settings, ensure_ascii=False)
    if not path.is_file() or path.read_bytes() != text.encode():  # a live run's nodes may read it
        storage.write_text(path, text)
    return str(path.resolve())


def _execution_options(options: Namespace) -> list[str]:
    cores = options.cores or (None if options.profile or options.jobs else "all")
    chosen = {
        "--cores": cores,
        "--jobs": options.jobs,
        "--profile": options.profile and _find_profile(options.profile),
        "--workflow-profile": _find_profile(
            options.workflow_profile or str(PROJECT / "profiles/default")
        ),
    }
    return [part for flag, value in chosen.items() if value for part in (flag, value)]


def _find_profile(name: str) -> str:
    """`slurm` and `profiles/slurm` mean ours, unless the user has such a folder."""
    ours = PROJECT / "profiles" / name.removeprefix("profiles/")
    if Path(name).exists():
        return str(Path(name).resolve())
    return str(ours) if ours.is_dir() else name


def _report(jobs: list[Job], results: Path, papers: bool) -> None:
    print()
    for job in sorted(jobs, key=lambda job: job.name):
        if papers and job.rule == "write_table" and job.name.endswith("_claims"):
            if is_current(job, results):
                claims = read_csv(results / job.outputs[0], ["statement", "verdict"])
                for verdict, statement in zip(claims["verdict"], claims["statement"], strict=True):
                    print(f"{verdict:<13} {statement}")
        elif not papers and job.rule == "test_experiment" and is_current(job, results):
            print((results / job.name / "findings.txt").read_text(encoding="utf-8"), end="")
            print(f"  Tables, plots and methods: {results / job.name}\n")
    print(f"The files are in {results.resolve()}")
