"""The definitions in this package that a stage can reach, and their digest.

Definitions are numbered as they are met, and refer to each other by number. So the digest does not
depend on what a function is called, or on which module holds it.

- A class counts whole, and so do the names of parameters, which callers may use.
- Of a module that is imported on the way, whatever its import does besides defining names counts,
  and so do data files that are named like it. All of it counts if `getattr` or `globals` could
  reach into it.
- Of a task, encoding or learner, every public name counts. Data sets and training leave out the
  methods that only describe or plan, and the fields and validators of settings, whose values are
  in the key.
- Text counts unless it goes straight to `raise`, `assert`, `print` or `warnings.warn`.
- The function that makes the files of `keep: weights` counts only for the cells that keep them.
"""

import ast
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

from identity_effects.fingerprints.digests import data_files, digest, planned_digest
from identity_effects.fingerprints.modules import Module, files_behind, module_at
from identity_effects.fingerprints.remembered import Remembered
from identity_effects.fingerprints.syntax import Reference, dotted
from identity_effects.locations import PACKAGE

# These cannot change a number, or do so only through settings that are keyed themselves.
_EXEMPT = (
    *("engine/", "fingerprints/", "stages/reuse/", "errors.py", "locations.py", "store/storage.py"),
    *("core/ledger.py", "core/progress.py", "core/registry.py"),
)
# The methods by which tasks, encodings and learners tell the planner, the theory and the reports.
_DESCRIPTIVE = frozenset(
    {
        *("caveats", "conditions", "cost", "counted_symbols", "default_symbols", "defaults"),
        *("describe", "describe_jobs", "describe_software", "examples_shown", "exemplar_count"),
        *("from_suffix", "generated_symbols", "how_to_add_validation", "idle_settings"),
        *("image_set", "input_layer", "job_arguments", "job_resources", "keras_model", "label"),
        *("limited_to", "needs_yes_or_no", "novel_probes", "option_names", "plan_jobs"),
        *("planned_exemplars", "planned_size", "planned_symbols", "planned_training_symbols"),
        *("planned_dimension", "problem_with", "problem_with_count", "problem_with_learner"),
        *("recognises", "refuse_shape", "rehearse", "runs_users_code", "separate_levels", "size"),
        *("stand_in", "stops_early", "trial_seed", "try_model", "without_written_defaults"),
        *("follows_a_protocol", "imbalance", "in_effect", "job_files", "places", "scope"),
        *("suited_schedule", "suited_to", "workload", "fetch", "fetch_job", "explain_probes"),
    }
)
# With these, code can get at any name of its module.
_REFLECTIVE = {"globals", "locals", "eval", "__name__"}

Definition = tuple[Module, ast.stmt]
Target = Definition | str
"""Text stands for something outside the package."""


@dataclass(frozen=True)
class Code:
    digest: str
    files: tuple[Path, ...]


@cache
def stage_code(rule: str, modules: tuple[str, ...] = (), numbers_only: bool = False) -> Code:
    """What the stage's `run` reaches, and every public name of the `modules` that it loads by name.

    "module:name" stands for that one function.
    `numbers_only` is for stages that are given all their settings as keyed values. It leaves out
    how settings are declared and validated, and the methods that only describe.
    """
    job = rule, modules, numbers_only
    code, names = _remembered().value(repr(job), lambda: _work_out(*job))
    return Code(code, tuple(map(_file, names)))


_remembered = cache(lambda: Remembered(PACKAGE))
_file = cache(PACKAGE.joinpath)


def _work_out(rule: str, modules: tuple[str, ...], numbers_only: bool) -> tuple[str, list[str]]:
    """The digest, and the files behind it."""
    idle = _DESCRIPTIVE if numbers_only else frozenset()
    walk = _walked(rule, modules, numbers_only, idle)
    while idle & walk.methods:  # a stage that does call one of them depends on it
        idle -= walk.methods
        walk = _walked(rule, modules, numbers_only, idle)
    data = data_files(dict.fromkeys(module.path for (module, _), _ in walk.numbers))
    files = sorted({*data, *(module.path for module in walk.modules)})
    names = [str(file).removeprefix(f"{PACKAGE}/") for file in files]
    return digest([walk.records, list(map(planned_digest, data))]), names


def _walked(
    rule: str, modules: tuple[str, ...], numbers_only: bool, idle: frozenset[str]
) -> "_Walk":
    walk = _Walk(numbers_only, idle)
    walk.start(_module(f"stages.{rule}"), "run")
    for path, _, function in (name.partition(":") for name in modules):
        module = _module(path)
        passed_on = module.aliases.keys() - module.mentioned - {"annotations"}
        public = sorted(name for name in {*module.definitions, *passed_on} if name[0] != "_")
        for name in [function] if function else public:
            walk.start(module, name)
    return walk


class _Walk:
    def __init__(self, numbers_only: bool, idle: frozenset[str]) -> None:
        """`idle` are the methods of settings that do not count."""
        self._numbers_only, self._idle = numbers_only, idle
        self._waiting: list[tuple[Definition, bool]] = []
        self.numbers: dict[tuple[Definition, bool], int] = {}
        """By definition, and whether it is a class of settings that counts without its fields."""
        self.modules: set[Module] = set()
        self.methods: set[str] = set()
        self.records: list[Any] = []

    def start(self, module: Module, name: str) -> None:
        self._enter(module)
        if name in module.definitions or name in module.aliases:
            self.records.append([name, *map(self._meet, _resolve(module, Reference((name,))))])
        while self._waiting:
            self._record(*self._waiting.pop())

    def _record(self, definition: Definition, without_fields: bool) -> None:
        module, statement = definition
        idle = self._idle if _is_settings(definition) else frozenset()
        summary = module.summary(statement, without_fields, idle)
        # Code that makes settings of its own relies on their defaults, and on those inherited.
        with_fields = _is_settings(definition) and not without_fields
        called = {call[-1] for call in summary.calls}
        record: list[Any] = [summary.digest]
        for reference in summary.references:
            is_made = with_fields or reference.parts[-1] in called
            record.append([self._meet(target, is_made) for target in _resolve(module, reference)])
        if _is_settings(definition):  # it makes objects of its fields' classes
            types = (target for name in summary.field_types for target in _classes(module, name))
            record += [
                self._meet(target, with_fields) for target in types if not isinstance(target, str)
            ]
        self.records.append(record)
        self.methods |= {
            call[-1] for call in summary.calls if call[1:] and call[0] not in ("np", "tf")
        }
        self._enter(module)
        self._import(module, summary.imports)

    def _meet(self, target: Target, is_made: bool = False) -> int | str:
        if isinstance(target, str):
            return target
        met = target, self._numbers_only and not is_made and _is_settings(target)
        if met not in self.numbers:
            self.numbers[met] = len(self.numbers)
            self._waiting.append(met)
        return self.numbers[met]

    def _enter(self, module: Module) -> None:
        if module not in self.modules:
            self.modules.add(module)
            self._import(module, module.imports)
            for statement in module.effects:
                self._meet((module, statement))

    def _import(self, module: Module, imports: list[Reference]) -> None:
        for reference in imports:
            for path in files_behind(reference.parts, _root(module, reference)):
                if _counts(path):
                    self._enter(module_at(path))


@cache
def _resolve(module: Module, reference: Reference) -> tuple[Target, ...]:
    """All that a name, with the attributes taken from it, may stand for."""
    (name, *rest), level = reference
    if level is not None:
        return _resolve_import(module, reference)
    if name in _REFLECTIVE:
        return _everything(module)
    found: list[Target] = [(module, node) for node in module.definitions.get(name, ())]
    for alias in module.aliases.get(name, ()):
        found += _resolve_import(module, alias._replace(parts=(*alias.parts, *rest)))
    return tuple(found) or (name,)


def _resolve_import(importer: Module, reference: Reference) -> tuple[Target, ...]:
    root, parts = _root(importer, reference), reference.parts
    files = files_behind(parts, root)
    if not files or not files[-1].is_relative_to(PACKAGE):
        return (".".join(parts),)
    if not _counts(path := files[-1]):
        return (parts[-1],)
    rest = parts[len(path.relative_to(root).parts) - (path.name == "__init__.py") :]
    if not rest or rest[0] in ("*", "__dict__"):  # as for getattr(module, name)
        return _everything(module_at(path))
    return _resolve(module_at(path), Reference(rest))


def _everything(module: Module) -> tuple[Target, ...]:
    """With their names, which now matter."""
    return (*module.definitions, *((module, statement) for statement in module.statements))


def _classes(module: Module, reference: Reference, depth: int = 8) -> Iterator[Target]:
    """Those that a name stands for, also through aliases."""
    for target in _resolve(module, reference):
        if isinstance(target, str) or isinstance(target[1], ast.ClassDef):
            yield target
        elif depth and isinstance(target[1], ast.Assign):
            for aliased in target[0].summary(target[1]).references:
                yield from _classes(target[0], aliased, depth - 1)


@cache
def _is_settings(target: Target) -> bool:
    if isinstance(target, str):
        return target == "pydantic.BaseModel"
    module, statement = target
    bases = map(Reference, filter(None, map(dotted, getattr(statement, "bases", ()))))
    return any(
        _is_settings(parent)
        for base in bases
        for parent in _classes(module, base)
        if parent != target
    )


def _module(name: str) -> Module:
    parts = tuple(name.removeprefix(f"{PACKAGE.name}.").split("."))
    return module_at(files_behind(parts, PACKAGE)[-1])


def _root(module: Module, reference: Reference) -> Path:
    return module.path.parents[reference.level - 1] if reference.level else PACKAGE.parent


@cache
def _counts(path: Path) -> bool:
    is_ours = path.is_relative_to(PACKAGE)
    return is_ours and not path.relative_to(PACKAGE).as_posix().startswith(_EXEMPT)
