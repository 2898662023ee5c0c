"""The base of every group of settings."""

import re
from typing import Any, get_args

from pydantic import BaseModel, ConfigDict, ValidationInfo, field_validator


class SettingsGroup(BaseModel):
    """Immutable, hashable and strict about unknown keys."""

    model_config = ConfigDict(
        extra="forbid",
        frozen=True,
        allow_inf_nan=False,
        coerce_numbers_to_str=True,
        use_attribute_docstrings=True,
    )

    @field_validator("*", mode="before")
    @classmethod
    def _read_exponents(cls, value: Any, info: ValidationInfo) -> Any:
        """Pydantic takes "1e3" for a float, but not for an integer."""
        annotation = cls.model_fields[str(info.field_name)].annotation
        if isinstance(value, str) and int in (annotation, *get_args(annotation)):
            return float(value) if re.fullmatch(r"\d+(\.\d+)?[eE]\+?\d{1,2}", value) else value
        return value
