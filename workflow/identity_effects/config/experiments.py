"""Expands an experiment's sweeps into cells, each with every setting spelt out."""

import itertools
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Mapping
from typing import Any

from identity_effects.config.cells import Cell, Experiment
from identity_effects.config.entry import Entry, Scale
from identity_effects.config.learners import expand_learners
from identity_effects.config.probes import with_probes
from identity_effects.config.reading import Document, Key
from identity_effects.config.selection import with_selection
from identity_effects.config.sweeps import MAX_CELLS, Levels, level_of, refuse_too_many, sweep
from identity_effects.config.validation import suggest, validate
from identity_effects.core import registry
from identity_effects.core.encoding import Encoding
from identity_effects.core.objectives import Completion, YesOrNo
from identity_effects.core.prose import describe
from identity_effects.core.task import Task

MAX_TRAININGS = 200_000


def expand(
    name: str, document: Document, scale: Scale, seed: int = 0, for_data: bool = False
) -> Experiment:
    """`for_data` says that only its data sets are wanted, so that any learner will do."""
    key: Key = ("experiments", name)
    written = document.tree["experiments"][name]
    if not isinstance(written, Mapping):
        raise document.error(key, "should be a group of settings, such as `task: alphabet`.")
    entry = validate(Entry, written, document, key)
    tasks = list(_tasks(entry, document, (*key, "task")))
    encodings = _encodings(entry, tasks[0][0], document, (*key, "encoding"))
    refuse_too_many(len(tasks) * len(encodings), document, key)
    for (task, _), (encoding, _) in itertools.product(tasks, encodings):
        if encoding and (problem := _problem(task, encoding)):
            raise document.error(key, problem)
    learners = expand_learners(
        entry, [task for task, _ in tasks], encodings[0][0], scale, document, key
    )
    refuse_too_many(len(tasks) * len(encodings) * len(learners), document, key)
    for (task, _), (by_task, _) in itertools.product(tasks, learners):
        problem = by_task[0].problem_with(task) or task.problem_with_learner(by_task[0])
        if problem and not for_data:
            raise document.error((*key, "learner"), problem)
    if entry.keep and isinstance(tasks[0][0].objective(), Completion):
        raise document.error((*key, "keep"), "a prompted model has nothing to keep. Remove it.")
    codes = [encoding for encoding, _ in encodings if encoding]
    tasks = [
        (with_probes(task, codes, entry.probes, document, (*key, "probes")), levels)
        for task, levels in tasks
    ]
    for setting, problem in tasks[0][0].idle_settings(tasks[0][1], codes).items():
        raise document.error((*key, "task", setting), problem)
    task_columns = {*tasks[0][1], *encodings[0][1], "encoding", "trial"}
    if clashes := task_columns & set(learners[0][1]):
        raise document.error(key, f"two sweeps would share the column `{min(clashes)}`. Keep one.")
    cells = tuple(
        Cell(
            task.suited_to(encoding) if encoding else task,
            encoding,
            by_task[index],
            task_levels | encoding_levels | learner_levels,
        )
        for index, (task, task_levels) in enumerate(tasks)
        for encoding, encoding_levels in encodings
        for by_task, learner_levels in learners
    )
    _refuse_what_needs_yes_or_no(cells, document, (*key, "learner"))
    names = Counter(tuple(cell.levels.items()) for cell in cells)
    if twins := [dict(levels) for levels, count in names.items() if count > 1]:
        raise document.error(
            key,
            f"two cells would both be called {describe(twins[0])}. "
            "Remove the repeated value, or give each encoding or learner its own `name`.",
        )
    swept = list(learners[0][1])
    tuned = [setting for setting in swept if entry.contest and setting != "kind"]
    cells = with_selection(cells, [*entry.select, *tuned], swept, document, key)
    cells = _without(cells, entry.leave_out, document, (*key, "leave_out"))
    trials = entry.trials or tasks[0][0].default_trials
    return Experiment(
        name,
        min(trials, scale.trials or trials),
        cells,
        str(document.error(key, "")),
        entry.keep,
        entry.plot,
        ". ".join(filter(None, [scale.label, entry.note])),
        entry.leave_out,
        seed if entry.seed is None else entry.seed,
    )


def _problem(task: Task, encoding: Encoding) -> str | None:
    suited = task.suited_to(encoding)
    problem = suited.problem_with(encoding) or encoding.problem_with(suited)
    assumed = (
        f" `{name}` is {value} if left out." for name, value in suited if value != dict(task)[name]
    )
    return problem and problem + "".join(assumed)


def _refuse_what_needs_yes_or_no(cells: Iterable[Cell], document: Document, key: Key) -> None:
    for cell in (cell for cell in cells if not isinstance(cell.objective, YesOrNo)):
        swept = ["a sweep of `output`"] * ("output" in cell.levels)
        for misfit in (*cell.learner.needs_yes_or_no(), *swept):
            raise document.error(key, f"{misfit} needs a task of yes or no. Remove it.")


def _without(
    cells: tuple[Cell, ...], names: Collection[str], document: Document, key: Key
) -> tuple[Cell, ...]:
    known = {describe(cell.levels): cell for cell in cells}
    if strangers := [name for name in names if name not in known]:
        raise document.error(
            key, f"no cell is called {strangers[0]!r}. {suggest(strangers[0], known)}"
        )
    if names and set(names) == set(known):
        raise document.error(key, "leaves no cell. Remove the experiment instead.")
    return tuple(cell for cell in cells if describe(cell.levels) not in names)


def refuse_too_large(study: Collection[Experiment], document: Document, key: Key) -> None:
    if sum(len(experiment.trained_cells) for experiment in study) > MAX_CELLS:
        raise document.error(key, f"takes the study past {MAX_CELLS:,} cells. Split the study.")
    if (
        trainings := sum(len(experiment.trained_cells) * experiment.trials for experiment in study)
    ) > MAX_TRAININGS:
        raise document.error(
            key,
            f"takes the study to {trainings:,} cells × trials, and the limit is "
            f"{MAX_TRAININGS:,}. Lower `trials`, or split the study.",
        )


def _tasks(entry: Entry, document: Document, key: Key) -> Iterator[tuple[Task, Levels]]:
    written = {"kind": entry.task} if isinstance(entry.task, str) else entry.task
    model = registry.task(_kind("tasks", written.get("kind"), document, key))
    if "probes" in written:
        raise document.error((*key, "probes"), "belongs to the experiment. Move it beside `task`.")
    for values, swept in sweep(model.model_fields, written, document, key):
        task = validate(model, values, document, key)
        yield task, {name: level_of(getattr(task, name)) for name in swept}


def _encodings(
    entry: Entry, task: Task, document: Document, key: Key
) -> list[tuple[Encoding | None, Levels]]:
    if not task.default_encoding:
        if entry.encoding is not None:
            raise document.error(
                key, f"the task `{task.kind}` makes its own vectors. Remove this key."
            )
        return [(None, {})]
    listed = isinstance(entry.encoding, list)
    choices = entry.encoding if listed else [entry.encoding]
    if entry.encoding is None:
        choices = [task.default_encoding]
    if not choices:
        raise document.error(key, "is an empty list. Name at least one encoding.")
    found = []
    for index, choice in enumerate(choices):
        place = (*key, index) if listed else key
        written = _spell_out_encoding(choice)
        name = written.pop("name", None)
        model = registry.encoding(_kind("encodings", written.get("kind"), document, place))
        for values, _ in sweep(model.model_fields, written, document, place):
            encoding = validate(model, values, document, place)
            found.append((encoding, name or encoding.label()))
    separate = [encoding.separate_levels() for encoding, _ in found]
    variants = {tuple(levels.items()) for levels in separate if levels}
    names = Counter(
        name for name, _ in dict.fromkeys(pair for levels in separate for pair in levels.items())
    )
    columns = [name for name, count in names.items() if count > 1]
    swept = listed or len(found) > max(len(variants), 1)
    return [
        (
            encoding,
            ({"encoding": str(label)} if swept else {})
            | {name: levels.get(name, "") for name in columns},
        )
        for (encoding, label), levels in zip(found, separate, strict=True)
    ]


def _spell_out_encoding(choice: object) -> dict[str, Any]:
    if isinstance(choice, Mapping):
        return {"kind": "file", **choice} if "file" in choice else dict(choice)
    kind, _, suffix = str(choice).rpartition("-")
    if kind in registry.kinds("encodings") and (
        short := registry.encoding(kind).from_suffix(suffix)
    ):
        return {"kind": kind, **short}
    return {"kind": choice}


def _kind(family: str, kind: object, document: Document, key: Key) -> str:
    known = registry.kinds(family)
    if not isinstance(kind, str):
        raise document.error(key, f"needs one `kind`. {suggest('', known)}")
    if kind not in known:
        is_file = family == "encodings" and "." in kind
        hint = f"For a file, write {{file: {kind}}}." if is_file else suggest(kind, known)
        raise document.error(key, f"there is no {kind!r}. {hint}")
    return kind
