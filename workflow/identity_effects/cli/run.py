"""`identity-effects run` and `reproduce`: the workflow, from any folder."""

import signal
import sys
from argparse import Namespace
from collections.abc import Iterator
from contextlib import chdir, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

from identity_effects.cli.outcome import failed_cells, print_findings
from identity_effects.cli.snakemake_options import (
    execution_options,
    parse_settings,
    seen_from,
    write_layer,
)
from identity_effects.config import papers
from identity_effects.config.loading import Config, load_config
from identity_effects.config.reading import TYPED_IN
from identity_effects.config.samples import stand_in_dataset
from identity_effects.core.prose import counted
from identity_effects.engine import warm_start
from identity_effects.engine.clearing import refuse_users_files
from identity_effects.engine.ownership import end_local_jobs, refuse_if_owned
from identity_effects.engine.receipts import is_current
from identity_effects.errors import InputError
from identity_effects.locations import PROJECT
from identity_effects.planning.memory import refuse_what_cannot_fit
from identity_effects.planning.plan import make_plan

if TYPE_CHECKING:
    from identity_effects.cli.display import Display

_FORCING = ("--force", "-f", "-F", "-R")


def run_study(options: Namespace, others: list[str]) -> int:
    return _Run(options.study, {"papers": False}, options, others).finish(others)


def reproduce(options: Namespace, others: list[str]) -> int:
    file = PROJECT / "config" / ("quick.yaml" if options.quick else "config.yaml")
    return _Run(file, {}, options, others).finish(others)


class _Run:
    def __init__(
        self, file: Path, fixed: dict[str, Any], options: Namespace, others: list[str]
    ) -> None:
        if options.directory:
            raise InputError("--directory is set by this command. Use --output.")
        self._options, self._files = options, [file, *options.configfile]
        # Working in the output folder keeps its name, whatever that is, from Snakemake.
        self._directory = options.output or Path()
        self._values = parse_settings(options.config) | fixed
        self._values |= {"results": "."} if options.output else {}
        self._values |= {"adopt": True} if options.adopt else {}
        self._values |= {"from_record": True} if options.from_record else {}
        config = load_config(self._files, self._values)
        running = [paper.name for paper in config.papers]
        named = {*others} & {*papers.names()} - {*running, *config.experiments}
        if named and "papers" not in fixed:
            self._values["papers"] = [*running, *sorted(named)]
            config = load_config(self._files, self._values)
        self._config = config
        self._results = self._directory / config.settings.results
        if self._is_plain(others) and not (options.from_record or self._results.exists()):
            cells = (cell for each in config.experiments.values() for cell in each.cells)
            if any(cell.learner.libraries == "training" for cell in cells):
                warm_start.begin_import("training")  # a first run's longest wait
        refuse_what_cannot_fit(config.experiments.values(), config.settings.memory_gb)
        for experiment in config.experiments.values():
            for cell in experiment.cells:
                stand_in_dataset(cell, config.settings)
        self._jobs = make_plan(config).jobs

    def finish(self, others: list[str]) -> int:
        """`others` are Snakemake's options and targets."""
        refuse_users_files(self._results, self._jobs.values(), _users_log(self._results))
        if self._is_plain(others):
            planned = self._jobs.values()
            due = [job for job in planned if not is_current(job, self._results, quietly=True)]
            if not due:
                return self._show_finished()
            warm_start.prepare(due)  # while Snakemake is still starting
        if self._options.output:
            others = list(seen_from(self._directory, others))
        with _noting_interruption() as interruptions:
            status, display = self._snakemake(others)
            was_refused = status == 2 and not display.tracker  # in one line, before any job
            if (was_refused or not display.ran) and not interruptions:
                return status
            causes = display.causes() if status else []
            config, jobs = self._config, self._jobs
            if status and not interruptions and not config.papers:
                failed = failed_cells(jobs, display.faulty_jobs(), self._results)
                config = self._salvage(failed, others)
                jobs = make_plan(config).jobs
            print_findings(config, jobs.values(), self._results, failed=bool(status))
        if interruptions:
            print(
                "Stopped. What was finished is stored: run the same command to resume.",
                file=sys.stderr,
            )
            return 128 + interruptions[0]  # as a shell reports a signal
        if status:
            print(*causes, sep="\n", file=sys.stderr)
        return status

    def _is_plain(self, others: list[str]) -> bool:
        """Whether all of the plan is to be run here, so that the receipts say what will happen."""
        options = self._options
        return not (others or options.profile or options.workflow_profile or options.verbose)

    def _show_finished(self) -> int:
        """Without Snakemake, whose import alone takes longer than all of this."""
        refuse_if_owned(self._results)
        print("Nothing to do: every result is current.")
        print_findings(self._config, self._jobs.values(), self._results)
        return 0

    def _salvage(self, failed: dict[str, list[str]], others: list[str]) -> Config:
        """Run the study again without the cells that failed, and label what lacks them."""
        experiments = self._config.experiments
        amended: dict[str, Any] = dict.fromkeys(failed)
        for name, cells in failed.items():
            if len(cells) < len(experiments[name].cells):
                left_out = [*experiments[name].left_out, *cells]
                note = f"Incomplete: {counted(len(cells), 'cell')} failed"
                amended[name] = {"leave_out": left_out, "note": note}
        is_forced = any(word.startswith(_FORCING) for word in others)  # all would be trained twice
        if is_forced or not any(amended.values()):
            return self._config
        amendment: dict[str, Any] = {"experiments": amended, "claims": [], "figures": None}
        self._snakemake(others, amendment)
        return load_config(self._layers(amendment))

    def _layers(self, *amendments: dict[str, Any]) -> list[Path]:
        """Snakemake reads these, and only our own reader sees the user's files."""
        layers: list[dict[str, Any]] = [{"include": str(file.absolute())} for file in self._files]
        layers += [self._values | {TYPED_IN: str(Path.cwd())}, *amendments]
        return [Path(write_layer(layer, self._directory)) for layer in layers]

    def _snakemake(self, others: list[str], *amendments: dict[str, Any]) -> tuple[int, "Display"]:
        from identity_effects.cli.display import Display
        from identity_effects.engine.bridge import run_snakemake

        command = [*others, "--keep-going", *execution_options(self._options)]
        command += ["--snakefile", str(PROJECT / "workflow" / "Snakefile")]
        command += ["--directory", str(self._directory.resolve())]
        command += ["--configfile", *map(str, self._layers(*amendments))]
        display = Display(self._results, self._options.verbose, continues=bool(amendments))
        with display, chdir("."):  # Snakemake leaves for its --directory
            return run_snakemake(command, display), display


def _users_log(results: Path) -> list[str]:
    """The command's own log is empty, or names the settings that `write_layer` has written."""
    name = "logs/snakemake.log"
    text = (results / name).read_bytes() if (results / name).is_file() else b""
    return [name] if text and b"identity-effects/study_" not in text else []


@contextmanager
def _noting_interruption() -> Iterator[list[int]]:
    """Snakemake takes an interruption for itself, and ends as after any failure."""
    seen: list[int] = []

    def note(number: int, _: object) -> None:
        seen.append(number)
        if number == signal.SIGTERM:  # unlike Ctrl-C, it may have reached this process alone
            signal.signal(number, signal.SIG_IGN)
            end_local_jobs()
        raise KeyboardInterrupt  # upon which Snakemake cancels the jobs that it has submitted

    before = {number: signal.signal(number, note) for number in (signal.SIGINT, signal.SIGTERM)}
    try:
        yield seen
    except KeyboardInterrupt:
        seen.append(signal.SIGINT)
    finally:
        for number, handler in before.items():
            signal.signal(number, handler)
