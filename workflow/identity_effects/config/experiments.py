"""Expands an experiment's sweeps into cells, each with every setting spelt out."""

import itertools
import math
import re
from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, get_args, get_origin

from pydantic import BaseModel

from identity_effects.config.entry import Entry, Scale
from identity_effects.config.learners import locate, refuse_idle_settings
from identity_effects.config.reading import Document, Key
from identity_effects.config.validation import suggest, validate
from identity_effects.foundation import registry
from identity_effects.foundation.cell_names import describe
from identity_effects.learners.settings import Learner, paper_values

MAX_CELLS = 2000
MAX_TRAININGS = 200_000
Level = str | int | float


@dataclass(frozen=True)
class Cell:
    task: Any
    """The `Settings` of the task's module."""
    encoding: Any
    """The `Settings` of the encoding's module; None if the task makes its own vectors."""
    learner: Learner
    levels: dict[str, Level]
    """The value of each swept setting."""


@dataclass(frozen=True)
class Experiment:
    name: str
    trials: int
    cells: tuple[Cell, ...]

    @property
    def swept(self) -> list[str]:
        return list(self.cells[0].levels)


def expand(name: str, document: Document, scale: Scale) -> Experiment:
    key: Key = ("experiments", name)
    written = document.tree["experiments"][name]
    if not isinstance(written, Mapping):
        raise document.error(key, "should be a group of settings, such as `task: alphabet`.")
    entry = validate(Entry, written, document, key)
    tasks = list(_tasks(entry, document, (*key, "task")))
    kind = tasks[0][0].kind
    encodings = _encodings(entry, kind, document, (*key, "encoding"))
    learners = _learners(entry, kind, scale, document, (*key, "learner"))
    _refuse_too_many(len(tasks) * len(encodings) * len(learners), document, key)
    for (task, _), (encoding, _) in itertools.product(tasks, encodings):
        if encoding is not None and (problem := task.problem_with(encoding)):
            raise document.error(key, problem)
    if kind == "digits" and not any(encoding.kind == "cnn" for encoding, _ in encodings):
        _refuse_image_settings(*tasks[0], document, (*key, "task"))
    cells = tuple(
        Cell(task, encoding, learner, task_levels | encoding_levels | learner_levels)
        for task, task_levels in tasks
        for encoding, encoding_levels in encodings
        for learner, learner_levels in learners
    )
    seen: list[dict[str, Level]] = []
    for cell in cells:
        if cell.levels in seen:
            raise document.error(
                key,
                f"two cells would both be called {describe(cell.levels)}. "
                "Remove the repeated value, or give each encoding its own `name`.",
            )
        seen.append(cell.levels)
    trials = entry.trials or (10 if kind == "vectors" else 40)
    return Experiment(name, min(trials, scale.trials or trials), cells)


def refuse_too_large(study: Collection[Experiment], document: Document, key: Key) -> None:
    if sum(len(own.cells) for own in study) > MAX_CELLS:
        raise document.error(key, f"takes the study past {MAX_CELLS:,} cells. Split the study.")
    if (trainings := sum(len(own.cells) * own.trials for own in study)) > MAX_TRAININGS:
        raise document.error(
            key,
            f"takes the study to {trainings:,} cells × trials, and the limit is "
            f"{MAX_TRAININGS:,}. Lower `trials`, or split the study.",
        )


def _refuse_image_settings(task: Any, swept: Iterable[str], document: Document, key: Key) -> None:
    for name in ("images", "scenario", "encoder_sees_held_out"):
        if name in swept or (name == "images" and task.images):
            raise document.error(
                (*key, name), "has no effect without a `cnn-N` encoding. Remove it."
            )


def _tasks(entry: Entry, document: Document, key: Key) -> Iterator[tuple[Any, dict[str, Level]]]:
    written = {"kind": entry.task} if isinstance(entry.task, str) else entry.task
    model = _model("tasks", written.get("kind"), document, key)
    for values, swept in _sweep(model, written, document, key):
        task = validate(model, values, document, key)
        yield task, {name: _level(getattr(task, name)) for name in swept}


def _encodings(
    entry: Entry, task: str, document: Document, key: Key
) -> list[tuple[Any, dict[str, Level]]]:
    module = registry.load("tasks", task)
    if not module.NEEDS_ENCODING:
        if entry.encoding is not None:
            raise document.error(key, f"the task `{task}` makes its own vectors. Remove this key.")
        return [(None, {})]
    listed = isinstance(entry.encoding, list)
    choices = entry.encoding if listed else [entry.encoding]
    if entry.encoding is None:
        choices = [module.DEFAULT_ENCODING]
    if not choices:
        raise document.error(key, "is an empty list. Name at least one encoding.")
    found = []
    for index, choice in enumerate(choices):
        place = (*key, index) if listed else key
        written = _spell_out_encoding(choice)
        name = written.pop("name", None)
        model = _model("encodings", written.get("kind"), document, place)
        for values, _ in _sweep(model, written, document, place):
            encoding: Any = validate(model, values, document, place)
            found.append(
                (encoding, name or registry.load("encodings", values["kind"]).label(encoding))
            )
    swept = listed or len(found) > 1
    return [(encoding, {"encoding": str(label)} if swept else {}) for encoding, label in found]


def _spell_out_encoding(choice: object) -> dict[str, Any]:
    if isinstance(choice, Mapping):
        return {"kind": "file", **choice} if "file" in choice else dict(choice)
    if snapshot := re.fullmatch(r"cnn-(\d+)", str(choice)):
        return {"kind": "cnn", "epoch": snapshot[1]}
    return {"kind": choice}


def _learners(
    entry: Entry, task: str, scale: Scale, document: Document, key: Key
) -> list[tuple[Learner, dict[str, Level]]]:
    written = entry.learner if isinstance(entry.learner, dict) else {"kind": entry.learner}
    written = {name: value for name, value in written.items() if value is not None}
    found: list[tuple[Learner, dict[str, Level]]] = []
    for values, swept in _sweep(Learner, written, document, key):
        defaults = paper_values(task, values.get("kind", "feedforward"))
        if "init_std" in values:
            defaults["init"] = "gaussian"
        asked = validate(Learner, defaults | values, document, key)
        capped = asked.model_copy(
            update={"epochs": min(asked.epochs, scale.epochs or asked.epochs)}
        )
        levels = {name: _level(getattr(capped, name)) for name in swept}
        learner = capped.model_copy(update={"kind": locate(asked.kind, document, (*key, "kind"))})
        # The cap on epochs can make two levels one.
        if not scale.epochs or asked.epochs < scale.epochs or (learner, levels) not in found:
            found.append((learner, levels))
    refuse_idle_settings(written, [learner for learner, _ in found], document, key)
    return found


def _model(family: str, kind: object, document: Document, key: Key) -> type[BaseModel]:
    known = registry.kinds(family)
    if not isinstance(kind, str):
        raise document.error(key, f"needs one `kind`. {suggest('', known)}")
    if kind not in known:
        is_file = family == "encodings" and "." in kind
        hint = f"For a file, write {{file: {kind}}}." if is_file else suggest(kind, known)
        raise document.error(key, f"there is no {kind!r}. {hint}")
    return registry.load(family, str(kind)).Settings


def _sweep(
    model: type[BaseModel], written: Mapping[str, Any], document: Document, key: Key
) -> Iterator[tuple[dict[str, Any], list[str]]]:
    """Every combination of the listed values, with paths resolved, and the swept names.

    Names come in the model's order, so that reordering keys changes nothing.
    """
    swept = [name for name in model.model_fields if _is_sweep(model, name, written.get(name))]
    for name in swept:
        if not written[name]:
            raise document.error((*key, name), "is an empty list. Give at least one value.")
    _refuse_too_many(math.prod(len(written[name]) for name in swept), document, key)
    for combination in itertools.product(*(written[name] for name in swept)):
        values = {**written, **dict(zip(swept, combination, strict=True))}
        for name in model.model_fields:
            if values.get(name) is not None and Path in _types(model, name):
                values[name] = document.resolve((*key, name), values[name])
        yield values, swept


def _is_sweep(model: type[BaseModel], name: str, value: object) -> bool:
    if not isinstance(value, list):
        return False
    takes_list = tuple in _types(model, name)
    return not takes_list or (bool(value) and all(isinstance(item, list) for item in value))


def _types(model: type[BaseModel], name: str) -> list[Any]:
    annotation = model.model_fields[name].annotation
    return [get_origin(option) or option for option in (annotation, *get_args(annotation))]


def _level(value: object) -> Level:
    if isinstance(value, bool) or value is None:
        return str(value).lower()
    if isinstance(value, Path):
        return value.stem
    if isinstance(value, tuple):
        return " ".join(value)
    return value if isinstance(value, int | float) else str(value)


def _refuse_too_many(cells: int, document: Document, key: Key) -> None:
    if cells > MAX_CELLS:
        raise document.error(
            key, f"makes {cells:,} cells, and a study may have {MAX_CELLS:,}. Shorten the sweeps."
        )
