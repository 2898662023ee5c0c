"""`identity-effects run` and `reproduce`: the workflow, from any folder."""

import signal
import sys
from argparse import Namespace
from collections.abc import Iterator
from contextlib import chdir, contextmanager
from pathlib import Path
from typing import Any

from identity_effects.cli.display import Display
from identity_effects.cli.outcome import failed_cells, print_findings
from identity_effects.cli.samples import try_images
from identity_effects.cli.snakemake_options import (
    execution_options,
    parse_settings,
    seen_from,
    write_layer,
)
from identity_effects.config.loading import Config, load_config
from identity_effects.config.reading import TYPED_IN
from identity_effects.engine.bridge import run_snakemake
from identity_effects.errors import InputError
from identity_effects.foundation.prose import counted
from identity_effects.locations import PROJECT
from identity_effects.planning.memory import refuse_what_cannot_fit
from identity_effects.planning.plan import make_plan

_INTERRUPTED = 130
_FORCING = ("--force", "-f", "-F", "-R")


def run_study(options: Namespace, others: list[str]) -> int:
    return _Run(options.study, {"papers": False}, options).finish(others)


def reproduce(options: Namespace, others: list[str]) -> int:
    file = PROJECT / "config" / ("quick.yaml" if options.quick else "config.yaml")
    return _Run(file, {}, options).finish(others)


class _Run:
    def __init__(self, file: Path, fixed: dict[str, Any], options: Namespace) -> None:
        if options.directory:
            raise InputError("--directory is set by this command. Use --output.")
        self._options, self._files = options, [file, *options.configfile]
        # Working in the output folder keeps its name, whatever that is, from Snakemake.
        self._directory = options.output or Path()
        self._values = parse_settings(options.config) | fixed
        self._values |= {"results": "."} if options.output else {}
        self._values |= {"adopt": True} if options.adopt else {}
        self._config = config = load_config(self._files, self._values)
        refuse_what_cannot_fit(config.experiments.values(), config.settings.memory_gb)
        for experiment in config.experiments.values():
            for cell in experiment.cells:
                try_images(cell, config.settings)
        self._results = self._directory / config.settings.results

    def finish(self, others: list[str]) -> int:
        """`others` are Snakemake's options and targets."""
        if self._options.output:
            others = list(seen_from(self._directory, others))
        with _noting_interruption() as interruptions:
            status, display = self._snakemake(others)
            if not display.ran:
                return status
            causes = display.causes() if status else []
            config = self._config
            if status and not interruptions and not self._config.papers:
                jobs = make_plan(config).jobs
                failures = display.tracker.failed() if display.tracker else []
                config = self._salvage(failed_cells(jobs, failures, self._results), others)
            print_findings(config, make_plan(config).jobs.values(), self._results)
        if interruptions:
            print(
                "Stopped. What was finished is stored: run the same command to resume.",
                file=sys.stderr,
            )
            return _INTERRUPTED
        if status:
            print(*causes, sep="\n", file=sys.stderr)
        else:
            print(f"The files are in {self._results.resolve()}")
        return status

    def _salvage(self, failed: dict[str, list[str]], others: list[str]) -> Config:
        """Run the study again without the cells that failed, and label what lacks them."""
        experiments, written = self._config.experiments, self._config.settings.experiments
        amended: dict[str, Any] = dict.fromkeys(failed)
        for name, cells in failed.items():
            if len(cells) < len(experiments[name].cells):
                left_out = [*_as_list(written[name].get("leave_out")), *cells]
                note = f"Incomplete: {counted(len(cells), 'cell')} failed"
                amended[name] = {"leave_out": left_out, "note": note}
        is_forced = any(own.startswith(_FORCING) for own in others)  # it would all be trained twice
        if is_forced or not any(amended.values()):
            return self._config
        amendment = {"experiments": amended, "claims": []}
        self._snakemake(others, amendment)
        return load_config(self._layers(amendment))

    def _layers(self, *amendments: dict[str, Any]) -> list[Path]:
        """Snakemake reads these, and only our own reader sees the user's files."""
        layers: list[dict[str, Any]] = [{"include": str(own.absolute())} for own in self._files]
        layers += [self._values | {TYPED_IN: str(Path.cwd())}, *amendments]
        return [Path(write_layer(layer, self._directory)) for layer in layers]

    def _snakemake(self, others: list[str], *amendments: dict[str, Any]) -> tuple[int, Display]:
        command = [*others, "--keep-going", *execution_options(self._options)]
        command += ["--snakefile", str(PROJECT / "workflow" / "Snakefile")]
        command += ["--directory", str(self._directory.resolve())]
        command += ["--configfile", *map(str, self._layers(*amendments))]
        display = Display(self._results, self._options.verbose, continues=bool(amendments))
        with display, chdir("."):  # Snakemake leaves for its --directory
            return run_snakemake(command, display), display


def _as_list(value: Any) -> list[Any]:
    return [value] if isinstance(value, str) else list(value or ())


@contextmanager
def _noting_interruption() -> Iterator[list[int]]:
    """Snakemake takes Ctrl-C for itself, and ends as after any failure."""
    seen: list[int] = []

    def note(number: int, _: object) -> None:
        seen.append(number)
        raise KeyboardInterrupt

    before = signal.signal(signal.SIGINT, note)
    try:
        yield seen
    except KeyboardInterrupt:
        seen.append(signal.SIGINT)
    finally:
        signal.signal(signal.SIGINT, before)
