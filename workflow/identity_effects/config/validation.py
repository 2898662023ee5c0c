"""Turns a failed validation into one line with the key and the mend."""

import difflib
from collections.abc import Iterable, Mapping
from typing import Any, TypeVar, get_args

from pydantic import BaseModel, ValidationError

from identity_effects.config.reading import Document, Key
from identity_effects.core.settings import meaning

Model = TypeVar("Model", bound=BaseModel)


def suggest(name: object, known: Iterable[str]) -> str:
    known = sorted(known)
    close = difflib.get_close_matches(str(name), known, n=1)
    return f"Did you mean `{close[0]}`?" if close else f"Choose from: {', '.join(known)}."


def validate(model: type[Model], values: Mapping[str, Any], document: Document, key: Key) -> Model:
    """Build `model` from the values found under `key`. An empty value takes the default."""
    try:
        return model.model_validate(
            {k: v for k, v in values.items() if v is not None},
            context={"folder": document.resolve(key, ".")},
        )
    except ValidationError as failure:
        errors = failure.errors()
    # A misspelt key also leaves a required one missing, and is the better hint.
    first = min(errors, key=lambda error: error["type"] != "extra_forbidden")
    owner, place = _follow(model, first["loc"])
    if first["type"] == "extra_forbidden":
        name = first["loc"][-1]
        raise document.error(
            (*key, *first["loc"]), f"unknown key. {suggest(name, owner.model_fields)}"
        )
    if first["type"] == "value_error":
        raise document.error((*key, *place), str(first["ctx"]["error"]))
    description = meaning(owner, place[-1]) if place else ""
    hint = f" ({' '.join(description.split())})" if description else ""
    if first["type"] == "missing":
        raise document.error((*key, *place), f"is missing. Add it.{hint}")
    # A setting with several forms fails once for each.
    wanted = dict.fromkeys(
        _wanted(error["type"], error["msg"])
        for error in errors
        if _follow(model, error["loc"])[1] == place
    )
    got = repr(first["input"])[:60]
    raise document.error((*key, *place), f"{got} should {', or '.join(wanted)}.{hint}")


def _follow(model: type[BaseModel], location: Key) -> tuple[type[BaseModel], tuple[str, ...]]:
    """The settings named in pydantic's location, and the section that owns the last of them."""
    place: list[str] = []
    for index, part in enumerate(location):
        if not isinstance(part, str) or part not in model.model_fields:
            break
        place.append(part)
        annotation = model.model_fields[part].annotation
        inner = [
            option
            for option in (annotation, *get_args(annotation))
            if isinstance(option, type) and issubclass(option, BaseModel)
        ]
        if not inner or index == len(location) - 1:
            break
        model = inner[0]
    return model, tuple(place)


def _wanted(error_type: str, message: str) -> str:
    plain = {
        "int": "be a whole number",
        "float": "be a number",
        "bool": "be true or false",
        "tuple": "be a list",
        "dict": "be a group of `key: value` settings",
        "model": "be a group of `key: value` settings",
    }
    return plain.get(error_type.split("_")[0], message.partition(" should ")[2] or message)
