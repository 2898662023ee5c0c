"""Settings with each user's file given by name and content, so that moving it reruns nothing."""

from importlib.util import find_spec
from pathlib import Path
from typing import Any

from pydantic import BaseModel

from identity_effects.engine.fingerprints import code_digest, planned_digest, sources
from identity_effects.errors import InputError
from identity_effects.foundation import registry
from identity_effects.learners.settings import Learner


def keyed(settings: BaseModel | None, leave_out: tuple[str, ...] = ()) -> dict[str, Any] | None:
    if settings is None:
        return None
    values = settings.model_dump(mode="json", exclude=set(leave_out))
    for name, value in settings:
        if isinstance(value, Path) and name in values:
            values[name] = {"name": value.name, "content": planned_digest(value)}
    return values


def paths_in(settings: BaseModel | None) -> tuple[Path, ...]:
    return tuple(value for _, value in settings or () if isinstance(value, Path))


def keyed_learner(learner: Learner) -> dict[str, Any]:
    values = learner.model_dump(mode="json")
    if files := model_sources(learner):
        values |= {"kind": Path(learner.kind).name, "content": code_digest(files)}
    return values


def learner_module(learner: Learner) -> str:
    is_users = ":" in learner.kind
    return registry.module_name("learners", "own.keras_model" if is_users else learner.kind)


def model_sources(learner: Learner) -> tuple[Path, ...]:
    """The user's module that builds the model, and those of theirs that it imports."""
    module = learner.kind.rpartition(":")[0]
    if not module:
        return ()
    if module.endswith(".py"):
        return sources([Path(module)], Path(module).parent)
    package, *inner = module.split(".")
    if package == "__main__":
        raise InputError(
            f"jobs cannot import {learner.kind}. Put the function in a file of its own."
        )
    spec = find_spec(package)
    origin = Path(spec.origin) if spec and spec.origin else None
    if origin is None or origin.name != "__init__.py":
        return (origin,) if origin else ()
    named = origin.parent.joinpath(*inner)
    files = filter(Path.is_file, (origin, named / "__init__.py", named.with_suffix(".py")))
    return sources(files, origin.parent)
