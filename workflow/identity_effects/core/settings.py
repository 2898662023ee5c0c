"""The base of every group of settings."""

import ast
import inspect
import re
from decimal import Decimal
from functools import cache
from itertools import pairwise
from typing import Any, get_args

from pydantic import BaseModel, ConfigDict, GetJsonSchemaHandler, ValidationInfo, field_validator


class SettingsGroup(BaseModel):
    """Immutable, hashable and strict about unknown keys."""

    model_config = ConfigDict(
        extra="forbid", frozen=True, allow_inf_nan=False, coerce_numbers_to_str=True
    )

    def applies(self, name: str) -> bool:
        """Whether the setting has an effect, given the others."""
        return name in type(self).model_fields

    def places(self) -> tuple[str, ...]:
        """Settings that only say where something lies, whose content others put into the key."""
        return ()

    @field_validator("*", mode="before")
    @classmethod
    def _read_exponents(cls, value: Any, info: ValidationInfo) -> Any:
        """Pydantic takes "1e3" for a float, but not for an integer."""
        annotation = cls.model_fields[str(info.field_name)].annotation
        if not isinstance(value, str) or not re.fullmatch(r"\d+(\.\d+)?[eE]\+?\d{1,3}", value):
            return value
        number = Decimal(value)
        return int(number) if _takes_integers(annotation) and number == int(number) else value

    @classmethod
    def __get_pydantic_json_schema__(cls, core_schema: Any, handler: GetJsonSchemaHandler) -> Any:
        schema = handler(core_schema)
        for name, described in handler.resolve_ref_schema(schema).get("properties", {}).items():
            if text := meaning(cls, name):
                described["description"] = text
        return schema


def meaning(model: type[BaseModel], name: str) -> str:
    """The docstring under a setting. Pydantic would read them all at import, which is slow."""
    declaring = next(base for base in model.__mro__ if name in inspect.get_annotations(base))
    return _docstrings(declaring).get(name, "")


@cache
def _docstrings(model: type) -> dict[str, str]:
    (definition,) = ast.parse(inspect.getsource(model)).body
    assert isinstance(definition, ast.ClassDef)
    found = {}
    for pair in pairwise(definition.body):
        match pair:
            case ast.AnnAssign(ast.Name(name)), ast.Expr(ast.Constant(str(text))):
                found[name] = inspect.cleandoc(text)
    return found


def _takes_integers(annotation: Any) -> bool:
    """Also among alternatives, and with limits."""
    return annotation is int or any(map(_takes_integers, get_args(annotation)))
