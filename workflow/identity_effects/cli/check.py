"""`identity-effects check`"""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from identity_effects.analysis.criteria import too_few_trials
from identity_effects.config.cells import Cell, Experiment
from identity_effects.config.loading import Config, load_config
from identity_effects.config.model import Settings
from identity_effects.config.reading import Document
from identity_effects.config.samples import first_dataset, sample_dataset
from identity_effects.core.progress import format_duration
from identity_effects.core.prose import counted, describe
from identity_effects.planning import cost
from identity_effects.planning.memory import refuse_cell, refuse_what_cannot_fit
from identity_effects.planning.plan import make_plan
from identity_effects.tasks.common.symbols import SPLITS
from identity_effects.theory.coverage import conclude, examine


def check_study(study: Path) -> None:
    """It reads the study's data files and tries its models, so that faults show before a run."""
    document = Document()
    document.add_file(study)
    written = document.tree
    enters = "entrants" in written and bool(written.get("papers") or "experiments" not in written)
    # The time is that from scratch, the CNN's included.
    config = load_config([study], {"from_record": False} | ({} if enters else {"papers": False}))
    refuse_what_cannot_fit(config.experiments.values(), config.settings.memory_gb)
    jobs = make_plan(config).jobs.values()
    total = sum(cost.START_UP_SECONDS if job.rule == "train_cells" else job.seconds for job in jobs)
    experiments = list(config.experiments.values())
    if enters:
        experiments, total = _without_rivals(config, study), 0
    for experiment in experiments:
        rows: list[tuple[str, ...]] = [("cell", *SPLITS, "steps", "time", "theory")]
        settings = config.settings.model_copy(update={"seed": experiment.seed})
        for cell in experiment.cells:
            tried = cell.candidates or [cell]
            seconds = sum(_try(candidate, experiment, settings) for candidate in tried)
            total += seconds
            name = describe(cell.levels) or experiment.name
            sizes = _sizes(cell, settings)
            rows.append((name, *sizes, format_duration(seconds), _theory(cell, settings)))
        cells, trials = counted(len(experiment.cells), "cell"), counted(experiment.trials, "trial")
        print(f"{experiment.name}: {cells} of {trials}")
        _print_table(rows)
        if problem := too_few_trials(experiment.cells, experiment.trials, settings.statistics):
            print(f"  Warning: {problem}")
    what = "Without its rivals" if enters else "From scratch"
    print(f"{study} is valid. {what} it takes roughly {format_duration(total)} on one core.")


def _without_rivals(config: Config, study: Path) -> list[Experiment]:
    """Of the papers' experiments, only the entrants' cells."""
    without, experiments = load_config([study], {"entrants": []}).experiments, []
    for name, experiment in config.experiments.items():
        rivals = [] if name in config.users_experiments else without[name].cells
        kinds = {cell.levels.get("kind") for cell in rivals}
        if cells := tuple(c for c in experiment.cells if c.levels.get("kind") not in kinds):
            experiments.append(replace(experiment, cells=cells))
    return experiments


def _print_table(rows: Sequence[Sequence[str]]) -> None:
    """Without the columns that have only a heading."""
    names, *numbers, notes = (column for column in zip(*rows, strict=True) if any(column[1:]))
    for row, (name, note) in enumerate(zip(names, notes, strict=True)):
        middle = (column[row].rjust(max(map(len, column))) for column in numbers)
        print("", name.ljust(max(map(len, names))), *middle, note, sep="  ")


def _sizes(cell: Cell, settings: Settings) -> list[str]:
    """The examples of each split, and the steps of training: with `select`, the most."""
    splits = sample_dataset(cell, settings).splits
    steps = (tried.learner.steps(len(splits["train"])) or 0 for tried in cell.candidates or [cell])
    counts = [*(len(splits.get(split, ())) for split in SPLITS), max(steps)]
    return [f"{count:,}" if count else "" for count in counts]


def _theory(cell: Cell, settings: Settings) -> str:
    dataset = first_dataset(cell, settings)
    if dataset is None and not cell.task.image_set():
        return "not known until the encoding's job has run"
    learners = [candidate.learner for candidate in cell.candidates or [cell]]
    return conclude(learners, examine(dataset)).summary


def _try(cell: Cell, experiment: Experiment, settings: Settings) -> float:
    """Raise what training the cell would. Returns about how many seconds that takes."""
    dataset = first_dataset(cell, settings)
    refuse_cell(experiment, cell, settings.memory_gb, dataset)
    cell.learner.rehearse(sample_dataset(cell, settings), settings.seed)
    return cost.COMPILE_SECONDS + experiment.trials * cost.trial(cell, dataset)
